// The kernel behind every reduction of a whole input. See docs/design-reduce.md.
#pragma once

#include <cub_ext/agent/reduce/part.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/mailbox.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
struct reduce_memory {
  using aggregate = typename Problem::aggregate;
  using staged = typename Problem::staged;
  static constexpr int row_bytes = Problem::shape.threads() * bytes_of<staged>;  ///< An item for each lane.

  uninitialized<aggregate> totals[Problem::shape.warps];
  uninitialized<aggregate> before;  ///< In the last block, the total of all sections but the last.
  std::uint64_t load_barriers[Problem::shape.warps];
  /// Last, as a launch leaves out what its lanes do not need.
  alignas(128) alignas(staged) unsigned char stage[larger(Problem::most_staged * row_bytes, 1)];
};

/// Whether a grid has one wave of blocks that take the parts in turn, and then one block that gathers all sections.
/// Otherwise it has a block for each part, and one that gathers after each section.
template <class Problem>
inline constexpr bool takes_parts_in_turn =
    decltype(Problem::size)::is_on_device || !fits_in_shared<reduce_memory<Problem>>;

/// Each part has a mailbox, and so has each section but the last.
template <class Aggregate>
struct reduce_mailboxes {
  mailbox<Aggregate>*parts, *sections;
  mailbox_tag tag;
};

/// A warp waits for `count` mailboxes, at least one, and erases them. Lane 0 gets their total. Each lane takes `Each`,
/// in one trip.
template <int Each, class T, class Combine>
CUB_EXT_DEVICE uninitialized<T> gather_as_warp(mailbox<T>* boxes, int count, mailbox_tag tag, Combine combine,
                                               int lane) {
  const int first = lane * Each;
  maybe<T> values[Each] = {};
  for (bool are_there = first >= count; !are_there;) {
    are_there = true;
#pragma unroll
    for (int index = 0; index < Each; ++index) {
      values[index] = boxes[smaller(first + index, count - 1)].peek(tag);
      are_there &= values[index].present;
    }
    if (!are_there) pause_polling();
  }
  __syncwarp();
  mailbox<T>::erase_together(boxes, count, lane, warp_threads);
#pragma unroll
  for (int index = 1; index < Each; ++index) {
    if (first + index < count) values[0].append(values[index].get(), combine);
  }
  detail::fold_lanes(values[0].value, combine, lane, divide_up(count, Each));
  return values[0].value;
}

/// The first warp of a block combines the totals of the first `warps`, for its lane 0.
template <class Reduction, class T>
CUB_EXT_DEVICE maybe<T> fold_warps(Reduction& reduction, const uninitialized<T>* totals, int warps, int lane) {
  const auto combine = detail::combiner(reduction);
  maybe<T> total{{}, warps > 0};
  if (lane < warps) total.value = totals[lane];
  detail::fold_few_lanes(total.value, combine, lane, warps);
  return total;
}

/// A block's work in the reduction kernel.
template <class Problem, class Memory>
class reducing_block {
  using aggregate = typename Problem::aggregate;
  using planner = typename Problem::planner;
  static constexpr int each = planner::parts_for_a_thread;
  static constexpr int warp_parts = each * warp_threads;

 public:
  CUB_EXT_DEVICE reducing_block(Problem& problem, const reduce_mailboxes<aggregate>& boxes, Memory& memory)
      : problem_(problem), boxes_(boxes), memory_(memory), own_(thread_rank() / warp_threads) {}

  /// Publishes the total of a `part`, even if it is empty, and then of any others that are this block's turn. A block
  /// that has no `others` in its grid has the whole input, and writes the result.
  CUB_EXT_DEVICE void reduce_parts(std::int64_t size, int part, int others) {
    const bool is_alone = others == 0;
    constexpr bool uses_copies = fits_in_shared<Memory> && Problem::has_stage;
    copy_group<warp_threads, uses_copies> warp(lane_rank(), memory_.load_barriers + own_);
    const reduction_plan plan = planner::plan(size);
    const std::int64_t part_items = planner::part_items(plan);
#pragma unroll 1
    for (;; __syncthreads()) {
      const std::int64_t first = part * part_items;
      const std::int64_t count = smaller(size - first, part_items);
      const bool has_total =
          problem_.reduce_part(warp, own_, memory_.stage, plan, first, count, size, memory_.totals[own_]);
      const int warps = __syncthreads_count(has_total && warp.rank == 0);
      if (own_ == 0) {
        const maybe<aggregate> total = detail::fold_warps(problem_.reduction, memory_.totals, warps, warp.rank);
        if (warp.rank == 0 && is_alone) problem_.reduction.finish(total);
        if (warp.rank == 0 && !is_alone) boxes_.parts[part].publish(total.get(), boxes_.tag);
      }
      part += others;  // All blocks but the last take parts.
      if (!takes_parts_in_turn<Problem> || is_alone || part * part_items >= size) return;
    }
  }

  /// Erases what the blocks from `first` to `end` publish, which have no part.
  CUB_EXT_DEVICE void hear_from_idle(int first, int end) const {
#pragma unroll 1
    for (int block = first + thread_rank(); block < end; block += planner::threads)
      boxes_.parts[block].receive(boxes_.tag);
  }

  /// Publishes the total of a `section` of so many `parts` in all. For the last section it writes the result.
  CUB_EXT_DEVICE void gather(int section, int parts) {
    const auto combine = detail::combiner(problem_.reduction);
    const int lane = lane_rank();
    const int first = section * planner::section_parts;
    const int count = smaller(parts - first, planner::section_parts);
    const bool is_last = first + count == parts;
    const bool has_before = is_last && section > 0;
    // The last warp takes the earlier sections too. It is the likeliest to have no parts.
#pragma unroll 1
    for (int turn = has_before && own_ == Problem::shape.warps - 1 ? 0 : 1; turn < 2; ++turn) {
      const int own_count = turn == 0 ? section : smaller(count - own_ * warp_parts, warp_parts);
      if (own_count <= 0) break;
      auto* const own_boxes = turn == 0 ? boxes_.sections : boxes_.parts + (first + own_ * warp_parts);
      const auto total = detail::gather_as_warp<each>(own_boxes, own_count, boxes_.tag, combine, lane);
      if (lane == 0) (turn == 0 ? memory_.before : memory_.totals[own_]) = total;
    }
    __syncthreads();
    if (own_ > 0) return;
    maybe<aggregate> total = detail::fold_warps(problem_.reduction, memory_.totals, divide_up(count, warp_parts), lane);
    if (lane > 0) return;
    if (has_before) total.set(combine(memory_.before.get(), total.get()));
    if (is_last) {
      problem_.reduction.finish(total);
    } else {
      boxes_.sections[section].publish(total.get(), boxes_.tag);
    }
  }

 private:
  Problem& problem_;
  const reduce_mailboxes<aggregate>& boxes_;
  Memory& memory_;
  int own_;
};

/// A grid of one block does everything.
///
/// Invariant: a block waits only for earlier ones, and the last hears from all before it writes the result. So one
/// resident block at a time finishes the call, and the result may overwrite the input or a size on the device. Every
/// block reads that size for itself, and could otherwise read the result.
template <class Problem, class Memory = reduce_memory<Problem>>
__global__ void CUB_EXT_PADDED_BOUNDS(Problem::shape.threads(),
                                      Problem::shape.resident.blocks_of(shared_bytes_for<Memory>))
    reduce_kernel(Problem problem, reduce_mailboxes<typename Problem::aggregate> boxes, int known_parts,
                  Memory* spill) {
  using planner = typename Problem::planner;
  if (threadIdx.x >= planner::threads) return;
  reducing_block<Problem, Memory> own(problem, boxes, detail::block_memory(spill));
  const auto block = static_cast<int>(blockIdx.x);
  const auto last = static_cast<int>(gridDim.x) - 1;
  wait_for_previous_grid();
  const std::int64_t size = problem.size.get();
  if constexpr (takes_parts_in_turn<Problem>) {
    if (block < last || last == 0) return own.reduce_parts(size, block, last);
    const int parts = planner::parts(size);
    own.hear_from_idle(parts, last);
#pragma unroll 1
    for (int section = 0; section == 0 || section * planner::section_parts < parts; ++section) {
      own.gather(section, parts);
      __syncthreads();
    }
  } else {
    const int section = block / (planner::section_parts + 1);
    const bool gathers = last > 0 && (block == last || block % (planner::section_parts + 1) == planner::section_parts);
    if (!gathers) return own.reduce_parts(size, block - section, last);
    own.gather(section, known_parts);
  }
}

/// The same for an input that is sure to be one block's, and needs no stage. So short a call is mostly the fetching of
/// its instructions.
template <class Problem>
__global__ void __launch_bounds__(Problem::shape.threads()) lone_reduce_kernel(Problem problem) {
  auto* const totals = reinterpret_cast<uninitialized<typename Problem::aggregate>*>(dynamic_shared());
  const int own = thread_rank() / warp_threads;
  copy_group<warp_threads, false> warp(lane_rank(), nullptr);
  wait_for_previous_grid();
  const auto size = static_cast<int>(problem.size.get());
  const bool has_total =
      problem.reduce_part(warp, own, nullptr, Problem::planner::lone_plan(size), 0, size, size, totals[own]);
  const int warps = __syncthreads_count(has_total && warp.rank == 0);
  if (own > 0) return;
  const auto total = detail::fold_warps(problem.reduction, totals, warps, warp.rank);
  if (warp.rank == 0) problem.reduction.finish(total);
}

CUB_EXT_DETAIL_END

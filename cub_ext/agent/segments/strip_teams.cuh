// Teams of warps that each fold a segment in strips, from where it lies. See docs/design-segments.md.
#pragma once

#include <cub_ext/agent/segments/direct_kernel.cuh>

CUB_EXT_DETAIL_BEGIN

/// A team is as many of a block's warps as leaves one for each segment, or else a single warp that takes several.
template <class Problem>
class strip_teams {
  using accumulator = typename Problem::accumulator;
  using begin_offset = value_of<decltype(Problem::line.begins)>;
  using end_offset = value_of<decltype(Problem::line.ends)>;
  static constexpr int block_warps = Problem::shape.warps;
  static constexpr int strip = strip_items<typename Problem::item>;
  static_assert(is_power_of_two(block_warps) && block_warps * most_direct_strips <= warp_threads * warp_threads);

 public:
  /// Starts to load the offsets that this warp of one of the `blocks` needs first. Block -1 takes nothing.
  CUB_EXT_DEVICE strip_teams(Problem& problem, int block, int blocks, int own, int segments)
      : segments_(segments), warps_(blocks * block_warps) {
#pragma unroll
    for (int team_warps = 2; team_warps <= block_warps; team_warps *= 2)
      team_bits_ += segments * team_warps <= warps_ ? 1 : 0;
    segment_ = block < 0 ? segments : (block * block_warps + own) >> team_bits_;
    first_of_block_ = (larger(block, 0) * block_warps) >> team_bits_;
    if (segments == 0) return;
    load_offsets(problem);
    first_begin_ = problem.line.begins[0];
    last_end_ = problem.line.ends[segments - 1];
  }

  /// The longest segment that a team takes if some are shared out anyway.
  CUB_EXT_DEVICE unsigned surely_direct() const { return least_direct_strips * team_items(); }

  /// The same if that spares the call its line. It estimates the call's items as if the segments were contiguous.
  CUB_EXT_DEVICE unsigned most_direct() const {
    const auto strips = static_cast<std::uint64_t>(detail::length_between(first_begin_, last_end_)) / strip;
    // If the mean segment nearly fills the room, some are likely to be too long for it.
    const auto room = (static_cast<std::uint64_t>(segments_) * most_direct_strips) << team_bits_;
    if (!detail::all_blocks_look<Problem>(segments_) && strips > room - room / 4) return surely_direct();
    const std::uint64_t more = strips >> larger(31 - __clz(warps_) - direct_strip_bits, 0);
    return static_cast<unsigned>(smaller<std::uint64_t>(least_direct_strips + more, most_direct_strips)) * team_items();
  }

  /// The whole block calls this.
  template <class Warp>
  CUB_EXT_DEVICE void take(Problem& problem, Warp& warp, int own, direct_memory<Problem>& memory) {
    if (first_of_block_ >= segments_) return;
    const int team_warps = 1 << team_bits_;
    const int member = own & (team_warps - 1);
    uninitialized<accumulator>* const totals = memory.totals + (own - member) * most_direct_strips;
    for (;;) {
      const auto length = detail::length_between(begin_, end_);
      const bool is_taken = segment_ < segments_ && length <= problem.most_direct;
      const int count = is_taken ? static_cast<int>(length) : 0;
      const auto items = problem.in + (count > 0 ? static_cast<std::int64_t>(begin_) : 0);
      // Integers have the same total in any order.
      const bool is_for_a_lane = !std::is_integral_v<accumulator> && count <= most_items_for_a_lane;
      const int strips = is_for_a_lane ? 0 : divide_up(count, strip);
#pragma unroll 1
      for (int index = member; index < strips; index += team_warps) {
        const accumulator folded = detail::fold_strip(problem.reduction, items, index * strip, count, 0, warp.rank);
        if (warp.rank == 0) totals[index].set(folded);
      }
      if (team_warps > 1) __syncthreads();
      warp.sync();
      if (is_taken && member == 0) {
        maybe<accumulator> total{{}, count > 0};
        if (strips > 0) total.value = fold_totals(problem, totals, strips, warp.rank);
        if (is_for_a_lane && count > 0) total.value = fold_short(problem, warp, memory.stages[own], items, count);
        if (warp.rank == 0) problem.reduction.put(segment_, total);
      }
      segment_ += warps_;  // Teams of several warps have no second segment.
      if (segment_ >= segments_) return;
      load_offsets(problem);
      warp.sync();
    }
  }

 private:
  /// The items of one strip for each of a team's warps.
  CUB_EXT_DEVICE int team_items() const { return strip << team_bits_; }

  CUB_EXT_DEVICE void load_offsets(Problem& problem) {
    begin_ = problem.line.begins[smaller(segment_, segments_ - 1)];
    end_ = problem.line.ends[smaller(segment_, segments_ - 1)];
  }

  /// Gives lane 0 the root of the binary tree over the strips' totals.
  static CUB_EXT_DEVICE uninitialized<accumulator> fold_totals(Problem& problem,
                                                               const uninitialized<accumulator>* totals, int strips,
                                                               int lane) {
    auto& op = problem.reduction.op;
    uninitialized<accumulator> root = totals[smaller(lane, strips - 1)];
    int nodes = strips;
    if (strips > warp_threads) {
      constexpr accumulator identity = detail::identity_of<decltype(problem.reduction.op), accumulator>();
      nodes = divide_up(strips, warp_threads);
#pragma unroll 2
      for (int node = 0; node < nodes; ++node) {
        const int index = node * warp_threads + lane;
        const accumulator leaf = index < strips ? totals[index].get() : identity;
        const accumulator folded = detail::warp_all_reduce<warp_threads>(leaf, op, lane, warp_threads);
        if (lane == node) root.set(folded);
      }
    }
    detail::fold_few_lanes(root, op, lane, nodes);
    return root;
  }

  /// Lane 0 folds a short segment from left to right, as a lane of any other kernel would.
  template <class Warp, class Items>
  static CUB_EXT_DEVICE uninitialized<accumulator> fold_short(Problem& problem, Warp& warp,
                                                              typename Problem::stage& staged, Items items, int count) {
    using item = typename Problem::item;
    warp.template copy<item, most_items_for_a_lane / warp_threads * bytes_of<item> / 2>(
        count, 0, [&](std::ptrdiff_t index) { return static_cast<item>(items[index]); },
        [&](std::ptrdiff_t index, const item& loaded) { staged.places()[index].set(loaded); });
    warp.sync();
    uninitialized<accumulator> total = {};
    const item* const own = staged.items();
    if (warp.rank == 0) detail::fold_as_lane(total, problem.reduction, own, count, 0, 0, true);
    return total;
  }

  int segments_, warps_;
  int team_bits_ = 0;
  int segment_ = 0, first_of_block_ = 0;
  begin_offset begin_{}, first_begin_{};
  end_offset end_{}, last_end_{};
};

CUB_EXT_DETAIL_END

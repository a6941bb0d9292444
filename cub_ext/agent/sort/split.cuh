// A level's split of its long segments: one kernel finds each item's bucket among the splitters, and one scatters.
#pragma once

#include <cub_ext/agent/bucket/indexed_items.cuh>
#include <cub_ext/agent/bucket/problems/splitters.cuh>
#include <cub_ext/agent/bucket/scatter.cuh>
#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// Writes each item's bucket, so that it is compared once for each level. A block has a stretch of the level's tiles.
///
/// Invariant: the finish before this kernel has zeroed the buckets' totals, and chosen the splitters. This kernel
/// zeroes the states of the split that follows it. Its blocks share nothing but the totals, to which they only add.
template <class Problem>
__global__ void CUB_EXT_BOUNDS(most_buckets, 4) classify_kernel(Problem problem, sort_work work, int level) {
  using order = typename Problem::order_type;
  using tree_type = splitter_tree<order>;
  constexpr bool has_batches = tree_type::holds_keys && !order::looks_up;
  constexpr int rows = has_batches ? detail::classified_rows(bytes_of<typename order::projection>) : 1;
  constexpr int batch = rows * warp_threads;
  follow_previous_kernel();
  auto& tree = *reinterpret_cast<tree_type*>(dynamic_shared());
  const std::int64_t tile_items = work.shape.tile_items;
  const std::int64_t steps = work.control->levels[level].tiles * (tile_items / most_buckets);
  const std::int64_t share = divide_up<std::int64_t>(steps, gridDim.x * rows) * rows * most_buckets;
  const std::int64_t stop = smaller((blockIdx.x + 1) * share, steps * most_buckets);

  // `at` counts items as if all tiles were full.
  for (std::int64_t at = blockIdx.x * share; at < stop;) {
    const long_segment segment = work.segments(level)[work.segment_of_tile[at / tile_items]];
    const int buckets = work.buckets_for(segment.size);
    const std::int64_t origin = segment.first_tile * tile_items;
    const std::int64_t begin = at - origin;
    at = smaller(stop, origin + round_up(segment.size, tile_items));
    const std::int64_t end = smaller(at - origin, segment.size);
    if (begin >= end) continue;
    for (std::int64_t state = divide_up(begin, tile_items) * buckets + threadIdx.x;
         state < divide_up(end, tile_items) * buckets; state += most_buckets)
      work.states[segment.first_state + state] = 0;

    const auto keys = detail::view_of(problem.keys, work.source(level), segment.begin);
    const splitter_ties ties = tree.build(problem.order, keys, work.splitters(level) + segment.first_bucket, buckets);
    if (begin == 0 && thread_rank() < buckets)
      work.is_all_equal[segment.first_bucket + threadIdx.x] = threadIdx.x > 0 && tree.tied_node[threadIdx.x - 1] != 0;
    [[maybe_unused]] unsigned splitter_batches[most_buckets / warp_threads];
#pragma unroll
    for (int index = 0; index < most_buckets / warp_threads; ++index)
      splitter_batches[index] =
          static_cast<unsigned>(static_cast<std::uint64_t>(tree.places[index * warp_threads + lane_rank()]) / batch);

    std::uint8_t* const bucket_of_item = work.bucket_of_item + segment.first_item;
    for (std::int64_t first = begin + warp_rank() * batch; first < end; first += most_buckets * rows) {
      const std::int64_t place = first + lane_rank();
      const auto classify = [&](auto is_careful) {
        int found[rows];
        tree.template find<decltype(is_careful)::value>(problem.order, keys, place, end - 1, buckets, ties, found);
#pragma unroll
        for (int row = 0; row < rows; ++row) {
          if (decltype(is_careful)::value && place + row * warp_threads >= end) break;
          bucket_of_item[place + row * warp_threads] = static_cast<std::uint8_t>(found[row]);
          atomicAdd(tree.counts + found[row], 1U);
        }
      };
      if constexpr (has_batches) {
        bool is_plain = first + batch <= end;
        if constexpr (!order::has_digits) {
#pragma unroll
          for (const unsigned other : splitter_batches)
            is_plain &= other != static_cast<unsigned>(static_cast<std::uint64_t>(first) / batch);
          is_plain = __all_sync(all_lanes, is_plain);
        }
        if (is_plain) {
          classify(std::false_type{});
        } else {
          classify(std::true_type{});
        }
      } else {
        classify(std::true_type{});
      }
    }
    __syncthreads();
    const unsigned long long count = tree.counts[threadIdx.x];
    if (count > 0) atomicAdd(work.bucket_totals + segment.first_bucket + threadIdx.x, count);
  }
}

template <class Problem, bool IsGuest>
using split_items = indexed_items<typename Problem::template pass<stored_buckets>, IsGuest>;

/// Hands each segment's buckets on to the next level, and scatters its items into them. It is the sort's `pass`-th.
template <class Problem, bool IsGuest, class Items = split_items<Problem, IsGuest>>
__global__ void __launch_bounds__(Items::bounded_threads, 1)
    split_kernel(Problem problem, sort_work work, int level, int pass) {
  follow_previous_kernel();
  const level_counts& counts = work.control->levels[level];
  const auto tiles = static_cast<int>(counts.tiles);
  if (tiles == 0) return;
  shared_carver carver{dynamic_shared()};
  const int tile_items = work.shape.tile_items;
  const scatter_layout<Items> layout(carver, tile_items);
  const long_segment* const segments = work.segments(level);

  auto* const bounds = reinterpret_cast<std::int64_t*>(layout.counters);
  const int bucket = thread_rank();
  for (unsigned index = gridDim.x - 1 - blockIdx.x; index < counts.segments; index += gridDim.x) {
    const long_segment segment = segments[index];
    const bool exists = bucket < work.buckets_for(segment.size);
    const unsigned long long total = exists ? work.bucket_totals[segment.first_bucket + bucket] : 0;
    const bool all_equal = exists && work.is_all_equal[segment.first_bucket + bucket];
    work.add_buckets(level + 1, segment.begin, total, all_equal, layout.shared->segment_sums, bounds);
  }

  const auto tile_at = [&](int number) {
    const long_segment segment = segments[work.segment_of_tile[number]];
    const int ordinal = number - segment.first_tile;
    const int buckets = work.buckets_for(segment.size);
    const std::int64_t offset = std::int64_t{ordinal} * tile_items;
    return scatter_tile{segment.begin + offset,
                        segment.begin,
                        segment.first_item + offset,
                        work.bucket_totals + segment.first_bucket,
                        work.states + segment.first_state + std::int64_t{ordinal} * buckets,
                        static_cast<int>(smaller<std::int64_t>(segment.size - offset, tile_items)),
                        buckets,
                        number,
                        ordinal};
  };
  const column_buffer from = work.source(level);
  std::uint64_t* const anchors = work.anchors + std::int64_t{pass} * work.anchors_per_pass;
  Items items(problem.pass_by(stored_buckets{work.bucket_of_item}), from, next_buffer(from), layout.stage);
  detail::scatter_tiles(items, layout, {anchors, work.shape.chain_tiles, tiles},
                        work.control->tickets + most_digits + level, tile_at);
}

CUB_EXT_DETAIL_END

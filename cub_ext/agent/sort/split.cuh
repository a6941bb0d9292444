// A level's split of its long segments: one kernel finds each item's bucket among the splitters, and one scatters.
#pragma once

#include <cub_ext/agent/sort/scatter.cuh>
#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// A segment's splitters, as a binary tree whose root is node 1.
///
/// A key belongs to the bucket that ends with the first splitter that does not precede it. If it equals that one and
/// the next, it goes between the two, into a bucket that needs no more sorting.
template <class Problem>
struct splitter_tree {
  using order = typename Problem::order_type;
  using projection = typename order::projection;
  static constexpr bool holds_keys = is_staged<projection>;

  uninitialized<std::conditional_t<holds_keys, projection, no_storage>> keys[most_buckets];
  std::int64_t places[most_buckets];
  unsigned counts[most_buckets];
  std::uint8_t
      tied_node[most_buckets];  ///< For a bucket whose splitter equals the next: that splitter's node. Or zero.

  static CUB_EXT_DEVICE int node_of(int splitter, int buckets) {
    return (splitter + 1 + buckets) >> __ffs(splitter + 1);
  }

  /// Calls `use` with the splitter at `node`.
  template <class Keys, class Use>
  CUB_EXT_DEVICE bool with_splitter(int node, [[maybe_unused]] order& by, [[maybe_unused]] const Keys& segment,
                                    Use use) {
    if constexpr (holds_keys) {
      return use(keys[node].get());
    } else {
      auto&& key = segment[places[node]];
      auto&& splitter = by.project(key);
      return use(splitter);
    }
  }

  /// The block builds the tree, and learns whether any splitters are equal.
  template <class Keys>
  CUB_EXT_DEVICE bool build(order& by, const Keys& segment, const std::int64_t* splitters, int buckets) {
    const int bucket = thread_rank();
    counts[bucket] = 0;
    places[bucket < buckets - 1    ? node_of(bucket, buckets)
           : bucket == buckets - 1 ? 0
                                   : bucket] = bucket < buckets - 1 ? splitters[bucket] : -1;
    if constexpr (holds_keys) {
      if (bucket < buckets - 1) {
        auto&& key = segment[splitters[bucket]];
        keys[node_of(bucket, buckets)].set(by.project(key));
      }
    }
    __syncthreads();
    const bool is_tied =
        bucket < buckets - 2 && with_splitter(
                                    node_of(bucket, buckets), by, segment,
                                    [&](auto& own) {
                                      return with_splitter(node_of(bucket + 1, buckets), by, segment,
                                                           [&](auto& next) { return !by.precedes(own, next); });
                                    });
    tied_node[bucket] = static_cast<std::uint8_t>(is_tied ? node_of(bucket, buckets) : 0);
    return __syncthreads_count(is_tied) > 0;
  }

  /// The buckets of `Rows` items a warp apart. If it `IsCareful`, they may lie past `last`, or be splitters themselves,
  /// which a user's comparator must not see beside their own copies.
  template <bool IsCareful, int Rows, class Keys>
  CUB_EXT_DEVICE void find(order& by, const Keys& segment, std::int64_t first, std::int64_t last, int buckets,
                           bool has_ties, int (&found)[Rows]) {
    const auto place = [&](int row) {
      return IsCareful ? smaller(first + row * warp_threads, last) : first + row * warp_threads;
    };
    [[maybe_unused]] uninitialized<std::conditional_t<holds_keys, projection, no_storage>> own[Rows];
    const auto compare = [&](int row, int node, bool splitter_is_first) {
      const auto with = [&](auto& key) {
        return with_splitter(node, by, segment, [&](auto& splitter) {
          return splitter_is_first ? by.precedes(splitter, key) : by.precedes(key, splitter);
        });
      };
      if (IsCareful && order::is_users && places[node] == place(row)) return false;
      if constexpr (holds_keys) {
        return with(own[row].get());
      } else {
        auto&& item = segment[place(row)];
        auto&& key = by.project(item);
        return with(key);
      }
    };
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if constexpr (holds_keys) {
        auto&& key = segment[place(row)];
        own[row].set(by.project(key));
      }
      found[row] = 1;
    }
#pragma unroll 1
    for (int width = 1; width < buckets; width *= 2) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) found[row] = 2 * found[row] + compare(row, found[row], true);
    }
#pragma unroll
    for (int& bucket : found) bucket -= buckets;
    if (!has_ties) return;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const int tied = tied_node[found[row]];
      found[row] += tied != 0 && !compare(row, tied, false);
    }
  }
};

/// Writes each item's bucket, so that it is compared once for each level. A block has a stretch of the level's tiles.
template <class Problem>
__global__ void CUB_EXT_BOUNDS(most_buckets, 4) classify_kernel(Problem problem, sort_work work, int level) {
  using tree_type = splitter_tree<Problem>;
  using order = typename Problem::order_type;
  constexpr bool has_batches = tree_type::holds_keys && !order::looks_up;
  constexpr int rows = !has_batches                               ? 1
                       : sizeof(typename order::projection) <= 8  ? 8
                       : sizeof(typename order::projection) <= 16 ? 4
                                                                  : 2;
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
    const bool has_ties = tree.build(problem.order, keys, work.splitters(level) + segment.first_bucket, buckets);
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
        tree.template find<decltype(is_careful)::value>(problem.order, keys, place, end - 1, buckets, has_ties, found);
#pragma unroll
        for (int row = 0; row < rows; ++row) {
          if (decltype(is_careful)::value && place + row * warp_threads >= end) break;
          bucket_of_item[place + row * warp_threads] = static_cast<std::uint8_t>(found[row]);
          atomicAdd(tree.counts + found[row], 1U);
        }
      };
      if constexpr (has_batches) {
        bool is_plain = first + batch <= end;
        if constexpr (order::is_users) {
#pragma unroll
          for (const unsigned other : splitter_batches)
            is_plain &= other != static_cast<unsigned>(static_cast<std::uint64_t>(first) / batch);
          is_plain = __all_sync(all_lanes, is_plain);
        }
        is_plain ? classify(std::false_type{}) : classify(std::true_type{});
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
using split_items = indexed_items<Problem, const std::uint8_t*, IsGuest>;

/// Hands each segment's buckets on to the next level, and scatters its items into them. It is the sort's `pass`-th.
template <class Problem, bool IsGuest, class Items = split_items<Problem, IsGuest>>
__global__ void __launch_bounds__(Items::budget.bounded_threads, 1)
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
  const sort_buffer from = work.source(level);
  std::uint64_t* const anchors = work.anchors + std::int64_t{pass} * work.anchors_per_pass;
  Items items(problem, from, next_buffer(from), layout.stage, work.bucket_of_item);
  detail::scatter_tiles(items, layout, {anchors, work.shape.chain_tiles, tiles},
                        work.control->tickets + most_digits + level, tile_at);
}

CUB_EXT_DETAIL_END

// Exact sums of more groups than L2 has room for. The items are sorted by *ranges* of neighbouring groups, and one
// block sums and rounds a range in shared memory. Only a *crowded* range, which blocks share, has global totals.
#pragma once

#include <cub_ext/agent/scatter/kernel.cuh>
#include <cub_ext/tile/search.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int range_groups = 1 << group_range_bits;

CUB_EXT_HOST_DEVICE constexpr group_table_shape range_table_shape() {
  return {item_limbs, range_groups, /*copy_bits=*/0, /*open_slots=*/0};
}

/// A block of `range_groups` threads looks at a sample of `count` indices, of which there is at least one.
template <class Indices>
CUB_EXT_DEVICE bool seem_skewed(Indices indices, std::int64_t count) {
  struct sample {
    unsigned of[range_groups];
  };
  auto& drawn = detail::static_shared<sample>();
  const value_of<Indices> index = indices[detail::drawn_position(count)];
  drawn.of[thread_rank()] = static_cast<unsigned>(index);
  __syncthreads();
  int equals = 0;
  for (const unsigned other : drawn.of) equals += other == static_cast<unsigned>(index) ? 1 : 0;
  return __syncthreads_count(equals > 1) * skewed_sample_ratio >= range_groups;
}

/// One block decides whether the items are sorted, from how many limbs a sample of them uses. `Items` is a
/// `group_indices`.
template <class Items, class Values>
__global__ void __launch_bounds__(range_groups)
    choose_sum_route_kernel(Items items, Values values, std::int64_t cached_bytes, scatter_state* state) {
  wait_for_previous_grid();
  const std::int64_t size = items.size.get();
  const std::int64_t groups = items.groups.get();
  if (size > 0 && detail::seem_skewed(items.indices, size)) cached_bytes *= skewed_limb_factor;
  auto& census = detail::static_shared<limb_census>();
  census.take(values, 0, size);
  if (thread_rank() != 0) return;
  int busy_limbs = 0;
  for (const unsigned drawn : census.of) busy_limbs += drawn * busy_limb_ratio >= range_groups ? 1 : 0;
  const std::int64_t busy_bytes = larger(busy_limbs, 1) * groups * bytes_of<exact_sums::word>;
  state->is_sorted = busy_bytes > cached_bytes || size < least_items_for_atomics * groups;
  state->sorted_items = state->is_sorted ? size : 0;
}

/// An index that names no group is sorted by the same bits as the others, and skipped in the range where it lands.
struct group_ranges {
  const scatter_state* state;
  std::int64_t* offsets;  ///< One more than there are ranges.
  std::int64_t count;     ///< A power of two.
  int lone_items;         ///< A range of more is crowded.

  template <class Index>
  CUB_EXT_DEVICE std::int64_t range_of(Index index) const {
    return static_cast<std::int64_t>(static_cast<unsigned>(index) >> group_range_bits) & (count - 1);
  }

  CUB_EXT_DEVICE bool is_crowded(std::int64_t range) const { return offsets[range + 1] - offsets[range] > lone_items; }

  /// Whether a group has a total in global memory.
  CUB_EXT_DEVICE bool has(std::int64_t group) const { return !state->is_sorted || is_crowded(range_of(group)); }
};

/// The for-each problem that narrows wide indices before their sort. One that names no group still names none.
template <class Items>
struct narrowing_indices {
  Items items;
  unsigned* narrow;

  struct placed_index {
    std::int64_t position;
    typename Items::index index;
  };

  CUB_EXT_DEVICE placed_index read(std::int64_t position) {
    return {position, static_cast<typename Items::index>(items.indices[position])};
  }

  CUB_EXT_DEVICE void visit(const placed_index& item) const {
    // The top bit puts an index past all groups. The others keep skipped items spread over the ranges.
    constexpr unsigned past_all_groups = 1U << 31;
    const bool fits = detail::names_group(item.index, past_all_groups);
    narrow[item.position] = static_cast<unsigned>(item.index) | (fits ? 0 : past_all_groups);
  }
};

/// The for-each problem that fills the offsets.
template <class Index>
struct finding_ranges {
  group_ranges ranges;
  const Index* sorted;

  CUB_EXT_DEVICE void visit(std::int64_t range) const {
    const auto is_earlier = [&](std::int64_t position) { return ranges.range_of(sorted[position]) < range; };
    ranges.offsets[range] = detail::bisect<std::int64_t>(0, ranges.state->sorted_items, is_earlier);
  }
};

/// The sorted items, and what a block does with some that are in one range.
template <class Index, class Value, class Results>
struct range_sums {
  group_ranges ranges;
  indexed_values<const Index*, const Value*> items;
  exact_totals totals;
  Results results;
  unsigned long long* skipped;

  /// Sums the items of `range` from `begin` up to `end`. They are all its items unless it is crowded.
  CUB_EXT_DEVICE void sum(std::int64_t range, std::int64_t begin, std::int64_t end) {
    const auto first_group = static_cast<unsigned>(range * range_groups);
    const bool is_crowded = ranges.is_crowded(range);
    group_table<exact_totals> table(totals, range_table_shape(), 0, first_group);
    table.clear(/*salt=*/0);
    const auto count = static_cast<int>(end - begin);
    detail::report_skipped(detail::add_to_table(table, items, begin, count), skipped);
    if (is_crowded) {
      table.flush();
    } else if (first_group + threadIdx.x < items.groups) {
      results.put(first_group + threadIdx.x, table.exact_sum_of(thread_rank()));
    }
  }
};

/// The sorted items are cut into `cells` of `lone_items`. A crowded range is longer than a cell, so it has the first or
/// the last item of each cell that it meets. Two blocks for each cell take those parts, and then one takes each range
/// that is not crowded.
template <class Index, class Value, class Results, class Groups>
__global__ void CUB_EXT_BOUNDS(range_groups, group_range_blocks)
    sum_ranges_kernel(range_sums<Index, Value, Results> sums, Groups groups, std::int64_t cells) {
  wait_for_previous_grid();
  const group_ranges& ranges = sums.ranges;
  if (!ranges.state->is_sorted) return;
  sums.items.groups = static_cast<unsigned>(groups.get());
  std::int64_t range = blockIdx.x - 2 * cells;
  std::int64_t begin = 0;
  std::int64_t end = ranges.state->sorted_items;
  if (range >= 0) {
    if (ranges.is_crowded(range)) return;
  } else {
    begin = std::int64_t{blockIdx.x / 2} * ranges.lone_items;
    end = smaller(end, begin + ranges.lone_items);
    if (begin >= end) return;
    const bool takes_last = blockIdx.x % 2 == 1;
    const std::int64_t first_range = ranges.range_of(sums.items.indices[begin]);
    range = takes_last ? ranges.range_of(sums.items.indices[end - 1]) : first_range;
    if (!ranges.is_crowded(range) || (takes_last && range == first_range)) return;
  }
  sums.sum(range, larger(begin, ranges.offsets[range]), smaller(end, ranges.offsets[range + 1]));
}

CUB_EXT_DETAIL_END

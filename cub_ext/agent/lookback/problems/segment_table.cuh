// Segments given by their offsets. A scan lays them end to end, and cuts that line into tiles of equal length.
//
// Only every `segment_group`-th segment's place on the line is stored. A warp tile finds its group there and adds up
// the rest.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int segment_group = segments_per_lane * warp_threads;

template <class Begins, class Ends>
struct segment_table {
  Begins begins;
  Ends ends;
  std::int64_t count;
  std::int64_t* group_starts;  ///< And after the last group's, the length of the line.

  CUB_EXT_HOST_DEVICE std::int64_t groups() const { return divide_up<std::int64_t>(count, segment_group); }

  /// Skips the groups that have only empty segments. @pre A later one has items.
  CUB_EXT_DEVICE std::int64_t next_group(std::int64_t group) const {
    const std::int64_t reached = group_starts[group + 1];
    const auto is_reached = [&](std::int64_t next) { return group_starts[next] <= reached; };
    return gallop<std::int64_t>(group + 2, groups(), group + 2, 1, is_reached) - 1;
  }

  /// A segment that ends before it begins is empty.
  CUB_EXT_DEVICE std::int64_t length(std::int64_t segment) const {
    if (segment >= count) return 0;
    return larger<std::int64_t>(static_cast<std::int64_t>(ends[segment]) - static_cast<std::int64_t>(begins[segment]),
                                0);
  }
};

/// Fills in a table's `group_starts`, and saves a launch by zeroing the memory that the scan of the items needs.
template <class Table>
struct group_starts_problem {
  using aggregate = std::int64_t;
  static constexpr int groups_per_warp = 2;
  static constexpr int lanes_per_group = warp_threads / groups_per_warp;
  static constexpr tile_shape shape{8, groups_per_warp * segments_per_lane};
  struct stage {};
  using summary = lane_total<aggregate>;

  Table table;
  host_size size;
  word_pair* to_zero;
  int pairs_to_zero;

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, aggregate later) const { return earlier + later; }
  CUB_EXT_DEVICE maybe<aggregate> seed() const { return just<aggregate>(0); }

  /// The whole warp reads each group, and the lane whose items begin it reports its length.
  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& /*staged*/) const {
    if (warp.tile == 0) {
      for (int pair = static_cast<int>(threadIdx.x); pair < pairs_to_zero; pair += shape.warps * warp_threads)
        to_zero[pair] = {};
    }
    aggregate sums[groups_per_warp] = {};
#pragma unroll
    for (int row = 0; row < shape.items; ++row) {
      sums[row / segments_per_lane] += table.length(warp.offset + row * warp_threads + warp.lane());
    }
    aggregate mine = 0;
#pragma unroll
    for (int group = 0; group < groups_per_warp; ++group) {
      const aggregate sum =
          shuffle(warp_inclusive_scan(sums[group], cuda::std::plus<>{}, warp.lane()), warp_threads - 1);
      if (warp.lane() == group * lanes_per_group) mine = sum;
    }
    return {just(mine).value};
  }

  template <class Warp>
  CUB_EXT_DEVICE void emit(Warp& warp, stage& /*staged*/, const summary& /*mine*/,
                           const prefixes<aggregate>& known) const {
    if (warp.lane() % lanes_per_group != 0 || warp.lane_items() == 0) return;
    table.group_starts[(warp.offset + warp.lane_offset()) / segment_group] = known.before_lane.get();
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) const {
    table.group_starts[table.groups()] = total.get();
  }
};

CUB_EXT_DETAIL_END

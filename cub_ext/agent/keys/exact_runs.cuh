// Exact sums of groups whose rows lie together.
//
// The rows are cut into *cells*, and a warp sums the groups that start in its cell. At most one of them goes on into
// later cells. That group has the cell's total in global memory, to which each of its warps adds its part.
#pragma once

#include <cub_ext/agent/keys/tuning.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/exact_sums.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/tile/search.cuh>
#include <cub_ext/tile/shape.cuh>
#include <cub_ext/warp/word_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// A sum of floats in a `double`, which knows whether it ever rounded. Most short sums never do, and take a tenth of
/// the instructions of an `exact_sum`. Subnormal floats are left to that, as a build may flush them in a conversion.
struct checked_sum {
  double sum = -0.0;
  bool is_exact = true;

  /// The difference from the larger operand is exact, so it shows any error. An infinity or a NaN fails too.
  CUB_EXT_DEVICE void add(double amount) {
    const double before = sum;
    sum = __dadd_rn(before, amount);
    is_exact &= __dadd_rn(sum, -before) == amount && __dadd_rn(sum, -amount) == before;
  }

  CUB_EXT_DEVICE void add_item(float item) {
    constexpr std::uint32_t least_normal = 1U << float_format<float>::fraction_bits;
    const std::uint32_t magnitude = detail::from_bytes<std::uint32_t>(&item) & ~float_format<float>::sign;
    is_exact &= magnitude == 0 || magnitude >= least_normal;
    add(item);
  }

  /// Gives every lane the sum of all.
  CUB_EXT_DEVICE void add_up_lanes() {
    for (int flip = 1; flip < warp_threads; flip *= 2) add(__shfl_xor_sync(all_lanes, sum, flip));
    is_exact = __all_sync(all_lanes, is_exact) != 0;
  }

  /// Whether a conversion to `float` gives the exact sum, rounded once.
  CUB_EXT_DEVICE bool converts() const {
    constexpr double least_normal = 0x1p-126;
    return is_exact && (sum == 0 || sum >= least_normal || sum <= -least_normal);
  }
};

/// Gives every lane the sum of all. They have too few items for a limb to wrap.
CUB_EXT_DEVICE void add_up_lanes(exact_sum& own) {
  static_assert(most_exact_cell_rows <= most_items_without_carry);
  own.marks = detail::warp_any_bits(own.marks);
#pragma unroll
  for (std::int64_t& limb : own.limbs) {
    if (__all_sync(all_lanes, limb == 0) != 0) continue;
    own.marks |= bit_of(exact_mark::other_zero);  // The lanes may cancel.
    limb = detail::warp_sum(limb);
  }
}

/// How many cells a number of rows makes, as a size. A small call has short cells, since it lasts as long as one cell.
template <class Size>
struct exact_cells {
  static constexpr bool is_on_device = true;

  Size rows;
  int bits;  ///< A cell has 2 to this power of rows.
  std::int64_t capacity;

  explicit exact_cells(Size rows)
      : rows(rows), bits(bits_for(rows.capacity)), capacity(divide_up(rows.capacity, std::int64_t{1} << bits)) {}

  CUB_EXT_DEVICE std::int64_t get() const { return (rows.get() + (1 << bits) - 1) >> bits; }

  /// Fewer rows may make more cells, and storage for one size must serve those too.
  std::int64_t most_for_storage() const {
    const auto shortest = divide_up<std::int64_t>(rows.capacity, least_exact_cell_rows);
    return larger(smaller<std::int64_t>(shortest, exact_cells_before_growth), capacity);
  }

 private:
  static int bits_for(std::int64_t most_rows) {
    const auto wanted = divide_up<std::int64_t>(most_rows, exact_cells_before_growth);
    return detail::bit_width(
        static_cast<int>(clamp<std::int64_t>(wanted, least_exact_cell_rows, most_exact_cell_rows)) - 1);
  }
};

/// Group g has the `values` from `starts[g]` up to `starts[g + 1]`, at least one. Only the first `groups` are summed.
///
/// As a step, it rounds the total of each cell once all warps have ended.
template <class Values, class Result, class Out>
struct exact_runs {
  static constexpr bool tries_double = std::is_same_v<value_of<Values>, float> && std::is_same_v<Result, float>;
  static constexpr std::int64_t no_group = -1;

  Values values;
  const std::uint32_t* starts;
  device_size<const std::int64_t*> groups;
  int cell_bits;
  exact_sums totals;
  std::int64_t* owners;  ///< For each cell, the group that has its total.
  Out out;

  CUB_EXT_DEVICE std::int64_t read(std::int64_t cell) const { return owners[cell]; }

  CUB_EXT_DEVICE void visit(std::int64_t cell, std::int64_t owner) {
    if (owner != no_group) out[owner] = totals.get(cell).template rounded<Result>();
  }

  /// The whole warp calls this.
  CUB_EXT_DEVICE void sum_cell(std::int64_t cell) {
    const std::int64_t count = groups.get();
    const std::int64_t begin = cell << cell_bits;
    const std::int64_t end = smaller<std::int64_t>(begin + (1 << cell_bits), starts[count]);
    if (lane_rank() == 0) owners[cell] = no_group;
    if (begin >= end) return;

    const auto is_earlier = [&](std::int64_t group) { return starts[group] < begin; };
    const std::int64_t first = detail::search_as_warp(0, count, lane_rank(), is_earlier);
    if (starts[first] > begin)
      add_to_total(starts[first - 1] >> cell_bits, begin, smaller<std::int64_t>(starts[first], end));
    for (std::int64_t group = first + lane_rank();; group += warp_threads) {
      const std::uint32_t from = starts[smaller(group, count)];
      const std::uint32_t to = starts[smaller(group + 1, count)];
      const bool starts_here = from < end;
      const bool is_short = starts_here && to - from <= most_rows_for_a_lane;
      if (is_short) out[group] = sum_of</*AsWarp=*/false>(from, to);
      for (unsigned lanes = __ballot_sync(all_lanes, starts_here && !is_short); lanes != 0; lanes &= lanes - 1) {
        const int lane = __ffs(static_cast<int>(lanes)) - 1;
        sum_long_group(group - lane_rank() + lane, __shfl_sync(all_lanes, from, lane), __shfl_sync(all_lanes, to, lane),
                       cell);
      }
      if (__all_sync(all_lanes, starts_here) == 0) return;
    }
  }

 private:
  CUB_EXT_DEVICE void sum_long_group(std::int64_t group, std::int64_t from, std::int64_t to, std::int64_t cell) {
    const std::int64_t cell_end = (cell + 1) << cell_bits;
    if (to > cell_end) {
      if (lane_rank() == 0) owners[cell] = group;
      add_to_total(cell, from, cell_end);
    } else {
      const Result sum = sum_of</*AsWarp=*/true>(from, to);
      if (lane_rank() == 0) out[group] = sum;
    }
  }

  /// A short group was summed whole by its lane, so nobody reads what is added for it here.
  CUB_EXT_DEVICE void add_to_total(std::int64_t cell, std::int64_t from, std::int64_t to) {
    const exact_sum part = exact_sum_of</*AsWarp=*/true>(from, to);
    if (lane_rank() == 0) totals.merge(cell, part);
  }

  template <bool AsWarp>
  CUB_EXT_DEVICE exact_sum exact_sum_of(std::int64_t from, std::int64_t to) {
    exact_sum sum{};
#pragma unroll 1
    for (std::int64_t row = from + (AsWarp ? lane_rank() : 0); row < to; row += AsWarp ? warp_threads : 1)
      sum.add(static_cast<value_of<Values>>(values[row]));
    if constexpr (AsWarp) detail::add_up_lanes(sum);
    return sum;
  }

  template <bool AsWarp>
  CUB_EXT_DEVICE Result sum_of(std::int64_t from, std::int64_t to) {
    if constexpr (tries_double) {
      checked_sum quick;
#pragma unroll 4
      for (std::int64_t row = from + (AsWarp ? lane_rank() : 0); row < to; row += AsWarp ? warp_threads : 1)
        quick.add_item(values[row]);
      if constexpr (AsWarp) quick.add_up_lanes();
      if (quick.converts()) return static_cast<float>(quick.sum);
    }
    return exact_sum_of<AsWarp>(from, to).template rounded<Result>();
  }
};

/// Invariant: warps meet only in the atomics of `exact_sums`, which an earlier kernel cleared and a later one reads.
template <class Runs, class Cells>
__global__ void CUB_EXT_BOUNDS(exact_run_threads, exact_run_blocks) exact_runs_kernel(Runs runs, Cells num_cells) {
  wait_for_previous_grid();
  const std::int64_t cells = num_cells.get();
  const std::int64_t warps = std::int64_t{gridDim.x} * block_warps();
  for (std::int64_t cell = std::int64_t{blockIdx.x} * block_warps() + warp_rank(); cell < cells; cell += warps)
    runs.sum_cell(cell);
}

CUB_EXT_DETAIL_END

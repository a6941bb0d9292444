// Sorts bytes that come alone by counting them. Equal ones are identical, so none needs to move: the sorted keys follow
// from how many there are of each.
#pragma once

#include <cub_ext/agent/sort/bare_keys.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int byte_values = 256;

/// Whether a problem's keys are integers of one byte, and come alone. A floating-point type has two zeros, which tie.
template <class Problem, bool = Problem::order_type::has_digits, class Key = typename Problem::key>
inline constexpr bool may_count_keys = false;
template <class Problem, class Key>
inline constexpr bool may_count_keys<Problem, true, Key> =
    may_go_bare<Problem> && sizeof(Key) == 1 && std::is_integral_v<Key>;

/// They are counted if all their bits count.
template <class Problem>
CUB_EXT_HOST_DEVICE bool counts_keys([[maybe_unused]] const Problem& problem) {
  if constexpr (may_count_keys<Problem>) {
    return problem.order.ties_are_identical();
  } else {
    return false;
  }
}

/// One warp's share of `write_counted_keys`.
template <class Problem, class Place>
CUB_EXT_DEVICE void write_counted_stretch(Problem& problem, std::int64_t begin, Place size, const std::int64_t* starts,
                                          int warp, int warps) {
  constexpr int rows = 4;  // Whose searches are under way together. Within a run of equal keys they need none.
  const auto keys = detail::view_of(problem.keys, column_buffer::output, begin);
  const auto start_of = [&](unsigned projection) { return static_cast<Place>(starts[projection]); };
  const auto projection_at = [&](Place place) {
    unsigned found = 0;
#pragma unroll
    for (int step = byte_values / 2; step > 0; step /= 2) found += start_of(found + step) <= place ? step : 0;
    return found;
  };
  const auto stretch = round_up<Place>(divide_up<Place>(size, warps), warp_threads);
  const Place end = smaller((warp + 1) * stretch, size);
  Place run_end = 0;
  unsigned projections[rows] = {};
#pragma unroll 1
  for (Place first = warp * stretch + lane_rank(); first < end; first += rows * warp_threads) {
    if (first + (rows - 1) * warp_threads < run_end) {
#pragma unroll
      for (unsigned& projection : projections) projection = projections[rows - 1];
    } else {
#pragma unroll
      for (int row = 0; row < rows; ++row) projections[row] = projection_at(first + row * warp_threads);
      const unsigned next = projections[rows - 1] + 1;
      run_end = next < byte_values ? start_of(next) : size;
    }
    const auto rest = static_cast<int>(smaller<Place>(end - first, rows * warp_threads));
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if (row * warp_threads < rest) keys.write(first + row * warp_threads, problem.order.key_of(projections[row]));
    }
  }
}

/// So many `warps` write a sorted range of `size` keys, which begins at `begin` in the output. Each of the
/// `byte_values` projections has its first place in `starts`.
template <class Problem>
CUB_EXT_DEVICE void write_counted_keys(Problem& problem, std::int64_t begin, std::int64_t size,
                                       const std::int64_t* starts, int warp, int warps) {
  if (size <= INT_MAX / 2) {
    detail::write_counted_stretch(problem, begin, static_cast<int>(size), starts, warp, warps);
  } else {
    detail::write_counted_stretch(problem, begin, size, starts, warp, warps);
  }
}

CUB_EXT_DETAIL_END

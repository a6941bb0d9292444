// Builds the for-each problem for the points of multidimensional extents.
#pragma once

#include <cuda/std/limits>
#include <cuda/std/mdspan>

#include <cub_ext/dispatch/for_each.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Layout, class Extents, class Function>
auto on_points(const Extents& extents, Function function) {
  constexpr bool is_row_major = std::is_same_v<Layout, cuda::std::layout_right>;
  static_assert(is_row_major || std::is_same_v<Layout, cuda::std::layout_left>,
                "the layout must be layout_left or layout_right");
  return on_indices<typename Extents::index_type, with_coordinates<is_row_major, Extents, Function>>{
      {extents, function}};
}

/// The number of points in `extents`, or -1 if their index type cannot hold it.
template <class Extents>
std::int64_t count_points(const Extents& extents) {
  constexpr auto most =
      smaller<std::uint64_t>((cuda::std::numeric_limits<typename Extents::index_type>::max)(), INT64_MAX);
  std::uint64_t points = 1;
  for (std::size_t axis = 0; axis != Extents::rank(); ++axis) {
    const auto extent = static_cast<std::uint64_t>(extents.extent(axis));
    if (extent == 0) return 0;
    points = points > most / extent ? most + 1 : points * extent;
  }
  return points > most ? -1 : static_cast<std::int64_t>(points);
}

CUB_EXT_DETAIL_END

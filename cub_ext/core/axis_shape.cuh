// How a dense array lies along one of its axes.
#pragma once

#include <cub_ext/core/sizes.cuh>

namespace cub_ext {

/// A dense array of any rank, seen along one axis. Item `(o, i, j)` lies at `(o * length + i) * inner + j`.
///
/// The items that differ only in `i` are a *line*, so there are `outer * inner` lines. For a row-major matrix, the
/// lines of `{1, height, width}` are its columns, and those of `{height, width, 1}` its rows.
struct AxisShape {
  constexpr AxisShape(std::int64_t outer, std::int64_t length, std::int64_t inner)
      : outer(outer), length(length), inner(inner) {}

  std::int64_t outer;   ///< The product of the extents whose indices change more slowly than the axis's.
  std::int64_t length;  ///< The extent of the axis.
  std::int64_t inner;   ///< The product of the extents whose indices change faster.
};

}  // namespace cub_ext

CUB_EXT_DETAIL_BEGIN

/// Negative if the shape is invalid, as `items_in` is.
inline std::int64_t lines_of(const AxisShape& shape) { return items_in(shape.outer, shape.inner); }
inline std::int64_t items_of(const AxisShape& shape) { return items_in(lines_of(shape), shape.length); }

CUB_EXT_DETAIL_END

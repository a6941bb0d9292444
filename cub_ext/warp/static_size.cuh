// The sizes of the ranges that a lane may pass in place of one item.
#pragma once

#include <cub_ext/core/config.cuh>

namespace cub_ext::detail {

/// The size of an array, a span or a one-dimensional `mdspan`, or `Otherwise` if its type does not say.
template <class Range, int Otherwise, class = void>
inline constexpr std::size_t static_size = std::is_array_v<Range> ? std::extent_v<Range> : Otherwise;

template <template <class, std::size_t> class Range, class T, std::size_t Size, int Otherwise>
inline constexpr std::size_t static_size<Range<T, Size>, Otherwise> = Size;

template <class Range, int Otherwise>
inline constexpr std::size_t
    static_size<Range, Otherwise, std::enable_if_t<Range::extents_type::rank() == 1 && Range::rank_dynamic() == 0>> =
        Range::static_extent(0);

/// Whether a range's type says that it has items, and how many. A span whose size is dynamic gives the greatest.
template <class Range>
inline constexpr bool has_static_size = static_size<Range, 0> > 0 && static_size<Range, 0> != ~std::size_t{0};

}  // namespace cub_ext::detail

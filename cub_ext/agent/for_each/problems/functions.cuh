// Calls a user's function on indices, references, copies or coordinates.
#pragma once

#include <cuda/std/utility>

#include <cub_ext/agent/for_each/kernel.cuh>
#include <cub_ext/core/originals.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Index, class Function>
struct on_indices {
  Function function;

  CUB_EXT_DEVICE Index read(std::int64_t index) const { return static_cast<Index>(index); }
  CUB_EXT_DEVICE void visit(Index index) { static_cast<void>(function(index)); }
};

template <class It, class Function>
struct on_references {
  It items;
  Function function;

  CUB_EXT_DEVICE void visit(std::int64_t index) { static_cast<void>(function(detail::raw_reference(items[index], 0))); }
};

/// Loads several items before it calls a function that cannot tell them from their copies.
template <class It, class Function>
struct on_copies {
  It items;
  Function function;

  CUB_EXT_DEVICE original_or_value<needs_originals<Function, It>, It> read(std::int64_t index) {
    return detail::original_or_copy<needs_originals<Function, It>>(items, index);
  }

  template <class Item>
  CUB_EXT_DEVICE void visit(const Item& item) {
    static_cast<void>(detail::call_on_items(function, item));
  }
};

template <class Index, class Function>
inline constexpr bool is_uneven<on_indices<Index, Function>> = true;
template <class It, class Function>
inline constexpr bool is_uneven<on_references<It, Function>> = true;
template <class It, class Function>
inline constexpr bool is_uneven<on_copies<It, Function>> = true;

/// Calls `function(index, coordinates...)`, in row-major or in column-major order.
template <bool IsRowMajor, class Extents, class Function>
struct with_coordinates {
  using index_type = typename Extents::index_type;

  Extents extents;
  Function function;

  CUB_EXT_DEVICE void operator()(index_type index) { call(index, cuda::std::make_index_sequence<Extents::rank()>{}); }

  template <std::size_t... Axes>
  CUB_EXT_DEVICE void call(index_type index, cuda::std::index_sequence<Axes...> /*axes*/) {
    using natural = std::make_unsigned_t<index_type>;
    constexpr int rank = sizeof...(Axes);
    constexpr int slowest = IsRowMajor || rank == 0 ? 0 : rank - 1;
    [[maybe_unused]] natural coordinates[rank + 1] = {};
    coordinates[slowest] = static_cast<natural>(index);
#pragma unroll
    for (int step = 1; step < rank; ++step) {
      const int axis = IsRowMajor ? rank - step : step - 1;
      const auto extent = static_cast<natural>(extents.extent(axis));
      coordinates[axis] = coordinates[slowest] % extent;
      coordinates[slowest] /= extent;
    }
    static_cast<void>(function(index, static_cast<index_type>(coordinates[Axes])...));
  }
};

/// For `with_coordinates`: copies a point of one `mdspan` to another.
template <class In, class Out>
struct copy_point {
  In in;
  Out out;

  template <class Index, class... Coordinates>
  CUB_EXT_DEVICE void operator()(Index /*index*/, Coordinates... coordinates) const {
    out.accessor().access(out.data_handle(), out.mapping()(coordinates...)) =
        in.accessor().access(in.data_handle(), in.mapping()(coordinates...));
  }
};

CUB_EXT_DETAIL_END

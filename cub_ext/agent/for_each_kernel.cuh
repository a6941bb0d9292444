// The kernel that calls a function for each index, and the functions that turn an index into an item.
#pragma once

#include <thrust/detail/raw_reference_cast.h>
#include <cuda/std/utility>

#include <cub_ext/util/iterators.cuh>
#include <cub_ext/util/seam.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

inline constexpr int for_each_threads = 256;
inline constexpr int for_each_items = 4;

/// `work.read(index)` comes first for all of a thread's indices, so that its loads are in flight together.
template <class Work, class Size>
__global__ void __launch_bounds__(for_each_threads) for_each_kernel(Work work, Size size) {
  wait_for_previous_grid();
  const std::int64_t first = std::int64_t{blockIdx.x} * for_each_threads * for_each_items + threadIdx.x;
  const std::int64_t remaining = size.get() - first;
  if (remaining > (for_each_items - 1) * for_each_threads) {
    uninitialized<decltype(work.read(first))> items[for_each_items];
#pragma unroll
    for (int step = 0; step < for_each_items; ++step) items[step].set(work.read(first + step * for_each_threads));
#pragma unroll
    for (auto& item : items) work.visit(item.get());
  } else {
#pragma unroll 1
    for (int step = 0; step < remaining; step += for_each_threads) {
      auto item = work.read(first + step);
      work.visit(item);
    }
  }
}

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

  CUB_EXT_DEVICE std::int64_t read(std::int64_t index) const { return index; }
  CUB_EXT_DEVICE void visit(std::int64_t index) {
    static_cast<void>(function(thrust::raw_reference_cast(items[index])));
  }
};

template <class It, class Function>
struct on_copies {
  It items;
  Function function;

  CUB_EXT_DEVICE value_of<It> read(std::int64_t index) { return static_cast<value_of<It>>(items[index]); }
  CUB_EXT_DEVICE void visit(value_of<It>& item) { static_cast<void>(function(item)); }
};

/// Calls `function(index, coordinates...)`, in row-major order.
template <class Extents, class Function>
struct with_coordinates {
  using index_type = typename Extents::index_type;

  Extents extents;
  Function function;

  CUB_EXT_DEVICE void operator()(index_type index) { call(index, cuda::std::make_index_sequence<Extents::rank()>{}); }

  template <std::size_t... Axes>
  CUB_EXT_DEVICE void call(index_type index, cuda::std::index_sequence<Axes...> /*axes*/) {
    using natural = std::make_unsigned_t<index_type>;
    [[maybe_unused]] natural coordinates[sizeof...(Axes) + 1] = {static_cast<natural>(index)};
#pragma unroll
    for (int axis = static_cast<int>(sizeof...(Axes)) - 1; axis > 0; --axis) {
      const auto extent = static_cast<natural>(extents.extent(axis));
      coordinates[axis] = coordinates[0] % extent;
      coordinates[0] /= extent;
    }
    static_cast<void>(function(index, static_cast<index_type>(coordinates[Axes])...));
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

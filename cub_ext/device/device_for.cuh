#pragma once

#include <cuda/std/mdspan>

#include <cub_ext/dispatch/for_each.cuh>

namespace cub_ext {

/// Calls a function once for each index or item, in no particular order, and ignores what it returns.
///
/// A call enqueues its work on `stream` and returns without waiting; a negative size gives `cudaErrorInvalidValue`.
/// Each has a twin that takes temporary storage as the other classes do, and asks for one byte.
struct DeviceFor {
  /// Calls `op(i)` for each `i` below `shape`.
  template <class Shape, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t Bulk(Shape shape, Operator op, cudaStream_t stream = nullptr) {
    using index = std::conditional_t<std::is_integral_v<Shape>, Shape, std::int64_t>;
    return detail::for_each(detail::on_indices<index, Operator>{op}, shape, stream);
  }

  template <class Shape, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t Bulk(void* d_temp_storage, std::size_t& temp_storage_bytes, Shape shape,
                                          Operator op, cudaStream_t stream = nullptr) {
    return detail::without_storage(d_temp_storage, temp_storage_bytes, [&] { return Bulk(shape, op, stream); });
  }

  /// Calls `op` with a reference to each item.
  template <class It, class Size, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachN(It first, Size num_items, Operator op, cudaStream_t stream = nullptr) {
    return detail::for_each(detail::on_references<decltype(detail::unwrap(first)), Operator>{detail::unwrap(first), op},
                            num_items, stream);
  }

  template <class It, class Size, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachN(void* d_temp_storage, std::size_t& temp_storage_bytes, It first,
                                              Size num_items, Operator op, cudaStream_t stream = nullptr) {
    return detail::without_storage(d_temp_storage, temp_storage_bytes,
                                   [&] { return ForEachN(first, num_items, op, stream); });
  }

  /// The same from `first` to `last`.
  template <class It, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEach(It first, It last, Operator op, cudaStream_t stream = nullptr) {
    return ForEachN(first, last - first, op, stream);
  }

  template <class It, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEach(void* d_temp_storage, std::size_t& temp_storage_bytes, It first, It last,
                                             Operator op, cudaStream_t stream = nullptr) {
    return detail::without_storage(d_temp_storage, temp_storage_bytes,
                                   [&] { return ForEach(first, last, op, stream); });
  }

  /// Calls `op` with a copy of each item, which lets several loads be in flight.
  template <class It, class Size, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachCopyN(It first, Size num_items, Operator op,
                                                  cudaStream_t stream = nullptr) {
    return detail::for_each(detail::on_copies<decltype(detail::unwrap(first)), Operator>{detail::unwrap(first), op},
                            num_items, stream);
  }

  template <class It, class Size, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachCopyN(void* d_temp_storage, std::size_t& temp_storage_bytes, It first,
                                                  Size num_items, Operator op, cudaStream_t stream = nullptr) {
    return detail::without_storage(d_temp_storage, temp_storage_bytes,
                                   [&] { return ForEachCopyN(first, num_items, op, stream); });
  }

  /// The same from `first` to `last`.
  template <class It, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachCopy(It first, It last, Operator op, cudaStream_t stream = nullptr) {
    return ForEachCopyN(first, last - first, op, stream);
  }

  template <class It, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachCopy(void* d_temp_storage, std::size_t& temp_storage_bytes, It first,
                                                 It last, Operator op, cudaStream_t stream = nullptr) {
    return detail::without_storage(d_temp_storage, temp_storage_bytes,
                                   [&] { return ForEachCopy(first, last, op, stream); });
  }

  /// Calls `op(index, coordinates...)` for each point; the last coordinate runs fastest. Fails if `Index` cannot count
  /// them.
  template <class Index, std::size_t... Extents, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachInExtents(const cuda::std::extents<Index, Extents...>& extents, Operator op,
                                                      cudaStream_t stream = nullptr) {
    using function = detail::with_coordinates<cuda::std::extents<Index, Extents...>, Operator>;
    return detail::for_each(detail::on_indices<Index, function>{{extents, op}}, detail::count_points(extents), stream);
  }

  template <class Index, std::size_t... Extents, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachInExtents(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                      const cuda::std::extents<Index, Extents...>& extents, Operator op,
                                                      cudaStream_t stream = nullptr) {
    return detail::without_storage(d_temp_storage, temp_storage_bytes,
                                   [&] { return ForEachInExtents(extents, op, stream); });
  }
};

}  // namespace cub_ext

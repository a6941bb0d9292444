// Launches the for-each kernel.
#pragma once

#include <cuda/std/limits>

#include <cub_ext/agent/for_each_kernel.cuh>
#include <cub_ext/util/operands.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

template <class Work, class Size>
cudaError_t for_each(const Work& work, Size num_items, cudaStream_t stream) {
  const auto size = as_size(num_items);
  if (size.capacity <= 0) return size.capacity == 0 ? cudaSuccess : cudaErrorInvalidValue;
  const std::int64_t blocks = divide_up<std::int64_t>(size.capacity, for_each_threads * for_each_items);
  return launch(for_each_kernel<Work, decltype(as_size(num_items))>,
                {blocks, for_each_threads, 0, stream, launch_order::beside_previous}, work, size);
}

/// The number of points in `extents`, or -1 if their index type cannot hold it.
template <class Extents>
std::int64_t count_points(const Extents& extents) {
  constexpr auto most =
      smaller<std::uint64_t>(cuda::std::numeric_limits<typename Extents::index_type>::max(), INT64_MAX);
  std::uint64_t points = 1;
  for (std::size_t axis = 0; axis != Extents::rank(); ++axis) {
    const auto extent = static_cast<std::uint64_t>(extents.extent(axis));
    if (extent == 0) return 0;
    points = points > most / extent ? most + 1 : points * extent;
  }
  return points > most ? -1 : static_cast<std::int64_t>(points);
}

/// The two phases of a call that needs no storage.
template <class Call>
cudaError_t without_storage(void* storage, std::size_t& bytes, Call call) {
  if (storage != nullptr) return call();
  bytes = 1;
  return cudaSuccess;
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

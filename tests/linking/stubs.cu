// nvcc's launch stubs must declare each type once. Whether they do depends on the order of a file's first calls.
#include <cub_ext/device/device_group_by.cuh>
#include <cub_ext/device/device_scatter.cuh>

cudaError_t group_and_then_scatter(int* keys, float* values, std::int64_t* count, int size) {
  std::size_t bytes = 0;
  const auto sums = cub_ext::per_group::sum(values, values);
  const cudaError_t status = cub_ext::DeviceGroupBy::Aggregate(nullptr, bytes, keys, keys, sums, count, size);
  if (status != cudaSuccess) return status;
  return cub_ext::DeviceScatter::Sum(nullptr, bytes, keys, values, values, size, size);
}

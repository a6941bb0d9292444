// In relocatable code a kernel may call CUB. That call stays CUB's, and the storage that the host asked for serves it.
#include <cub/device/device_scan.cuh>

#include "program.cuh"

using test::device_buffer;

namespace {

__global__ void scan_in_kernel(void* storage, std::size_t bytes, int* items, int size, cudaError_t* status) {
  *status = cub::DeviceScan::InclusiveSum(storage, bytes, items, items, size);
}

}  // namespace

TEST_CASE("The host and a kernel make the same call", "[overlay]") {
  constexpr int size = 100000;
  const device_buffer<int> items(std::vector(size, 0));
  const device_buffer<cudaError_t> status(1);
  const int one = 1;
  REQUIRE_CUDA(cudaMemcpy(items.data(), &one, sizeof one, cudaMemcpyHostToDevice));
  REQUIRE_OURS(cub::DeviceScan::InclusiveSum, items.data(), items.data(), size);

  std::size_t bytes = 0;
  REQUIRE_CUDA(cub::DeviceScan::InclusiveSum(nullptr, bytes, items.data(), items.data(), size));
  const device_buffer<char> storage(bytes);
  scan_in_kernel<<<1, 1>>>(storage.data(), bytes, items.data(), size, status.data());
  REQUIRE_CUDA(status.front());
  REQUIRE(items.to_host().back() == size);
}

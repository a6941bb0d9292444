// Two translation units, built for different architectures, share the same templates.
#include <cstdio>
#include <vector>

#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/version.cuh>

static_assert(CUB_EXT_VERSION >= 100);

cudaError_t scan_as_older(void* storage, std::size_t& bytes, int* items, int size);

cudaError_t scan_twice(std::vector<int>& items) {
  const auto size = static_cast<int>(items.size());
  int* on_device = nullptr;
  void* storage = nullptr;
  std::size_t bytes = 0;
  CUB_EXT_TRY(scan_as_older(nullptr, bytes, on_device, size));
  CUB_EXT_TRY(cudaMalloc(&storage, bytes));
  CUB_EXT_TRY(cudaMalloc(&on_device, size * sizeof(int)));
  CUB_EXT_TRY(cudaMemcpy(on_device, items.data(), size * sizeof(int), cudaMemcpyHostToDevice));
  CUB_EXT_TRY(scan_as_older(storage, bytes, on_device, size));
  CUB_EXT_TRY(cub_ext::DeviceScan::InclusiveSum(storage, bytes, on_device, size));
  return cudaMemcpy(items.data(), on_device, size * sizeof(int), cudaMemcpyDeviceToHost);
}

int main() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("Skipped: there is no GPU.");
    return 77;
  }
  for (const int size : {100000, 30000000}) {
    std::vector<int> items(size);
    items[0] = 1;
    if (scan_twice(items) != cudaSuccess) return 1;
    for (int index = 0; index < size; ++index) {
      if (items[index] != index + 1) return 1;
    }
  }
}

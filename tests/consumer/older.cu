// The same call as in main.cu, built for another architecture.
#include <cub_ext/device/device_scan.cuh>

cudaError_t scan_as_older(void* storage, std::size_t& bytes, int* items, int size) {
  return cub_ext::DeviceScan::InclusiveSum(storage, bytes, items, size);
}

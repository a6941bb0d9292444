// Must not compile: the host would launch a reduction of `int`, which the device does not have.
#include <cub_ext/device/device_reduce.cuh>

cudaError_t sum(const float* in, float* out) {
  return cub_ext::DeviceReduce::Reduce(in, out, 5, [] __device__(float a, float b) { return a + b; }, 0.0F);
}

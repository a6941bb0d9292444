// On a GPU, the linker sends the runtime's launches through here, to be counted if the kernel is ours.
//
// With CUB_EXT_SHARED_KILOBYTES set, the device also seems to offer a block only so much shared memory, as smaller GPUs
// do, and a launch of ours that asks for more fails.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

namespace test {

std::int64_t& launch_count() {
  thread_local std::int64_t count = 0;
  return count;
}

}  // namespace test

namespace {

int most_shared_bytes() {
  const char* const kilobytes = std::getenv("CUB_EXT_SHARED_KILOBYTES");
  return kilobytes != nullptr ? std::stoi(kilobytes) * 1024 : INT_MAX;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): these are the linker's names.
extern "C" cudaError_t __real_cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**);

extern "C" cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                                  void** arguments) {
  const char* name = "";
  if (cudaFuncGetName(&name, kernel) == cudaSuccess && std::strstr(name, "cub_ext") != nullptr) {
    ++test::launch_count();
    if (config->dynamicSmemBytes > static_cast<std::size_t>(most_shared_bytes())) return cudaErrorInvalidValue;
  }
  return __real_cudaLaunchKernelExC(config, kernel, arguments);
}

extern "C" cudaError_t __real_cudaDeviceGetAttribute(int*, cudaDeviceAttr, int);

extern "C" cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, attribute, device);
  if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin) *value = std::min(*value, most_shared_bytes());
  return status;
}
// NOLINTEND(bugprone-reserved-identifier)

// On a GPU, the linker sends the runtime's launches through here, to be counted if the kernel is ours.
#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>

namespace test {

std::int64_t& launch_count() {
  thread_local std::int64_t count = 0;
  return count;
}

}  // namespace test

// NOLINTBEGIN(bugprone-reserved-identifier): these are the linker's names.
extern "C" cudaError_t __real_cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**);

extern "C" cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                                  void** arguments) {
  const char* name = "";
  if (cudaFuncGetName(&name, kernel) == cudaSuccess && std::strstr(name, "cub_ext") != nullptr) ++test::launch_count();
  return __real_cudaLaunchKernelExC(config, kernel, arguments);
}
// NOLINTEND(bugprone-reserved-identifier)

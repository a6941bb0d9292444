// Usage: libraries global|local LIBRARY...
//
// Loads each library and calls it. `global` binds symbols as linking does, and `local` as Python's extensions do.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdio>
#include <string>
#include <vector>

#include <cub_ext/device/one_call_arguments.cuh>

namespace {

bool scans(void* library, int size) {
  std::vector<int> items(size);
  items[0] = 1;
  void* on_device = nullptr;
  cudaMalloc(&on_device, size * sizeof(int));
  cudaMemcpy(on_device, items.data(), size * sizeof(int), cudaMemcpyHostToDevice);
  reinterpret_cast<void (*)(void*, int, const cub_ext::env&)>(dlsym(library, "scan_twice"))(on_device, size, {});
  cudaMemcpy(items.data(), on_device, size * sizeof(int), cudaMemcpyDeviceToHost);
  return cudaFree(on_device) == cudaSuccess && items[size / 2] == size / 2 + 1 && items.back() == size;
}

int fail(const char* library, const char* why) { return std::printf("%s: %s\n", library, why) > 0 ? 1 : 2; }

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): an exception fails the test.
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess) {
    std::puts("Skipped: this test needs a GPU, and there is none.");
    return 77;
  }
  cudaMemPool_t first_pool = nullptr;
  for (int index = 2; index < argc; ++index) {
    void* library = dlopen(argv[index], RTLD_NOW | (argv[1] == std::string("global") ? RTLD_GLOBAL : RTLD_LOCAL));
    if (library == nullptr) return fail(argv[index], dlerror());
    if (!scans(library, 100000) || !scans(library, 20000000)) return fail(argv[index], "a wrong result");
    cudaMemPool_t pool = reinterpret_cast<cudaMemPool_t (*)()>(dlsym(library, "scratch_pool"))();
    if (first_pool == nullptr) first_pool = pool;
    if (pool != first_pool) return fail(argv[index], "a pool of its own");
  }
  return first_pool != nullptr ? 0 : 1;
}

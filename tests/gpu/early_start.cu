// Calls between kernels of others that use dependent launch: one that lets ours start early, and one that never waits.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub_ext/device/one_call.cuh>

#include "support/draws.cuh"

using namespace test;
namespace args = cub_ext::args;

namespace {

constexpr int table_size = 256;

/// Reads the table through the read-only path or through a texture. Index 0 is known before the kernel starts.
struct look_up {
  const int* table;
  cudaTextureObject_t texture;
  bool uses_texture;

  __device__ int operator()(int index) const {
    return uses_texture ? min(tex1Dfetch<int>(texture, 0), tex1Dfetch<int>(texture, index % table_size))
                        : min(__ldg(table), __ldg(table + index % table_size));
  }
};

struct store_look_up {
  look_up read;
  int* out;

  __device__ void operator()(int index) const { out[index] = read(index); }
};

/// Lets the next grid start, keeps the old table in every multiprocessor's cache, and then changes it.
__global__ void rewrite_late(look_up read, int* table, int value, unsigned* arrived) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  int least = 0;
  for (const long long start = clock64(); clock64() - start < 60000;)
    least = min(least, read(static_cast<int>(threadIdx.x + clock() / 1024 % table_size)));
  __syncthreads();
  if (__syncthreads_or(threadIdx.x == 0 && atomicInc(arrived, gridDim.x - 1) == gridDim.x - 1) != 0)
    table[threadIdx.x] = value + least;
}

/// Like CCCL 3.0.1's merge sort built for an older GPU, this may start early and does not wait.
__global__ void count_wrong(const volatile int* result, int expected, int* wrong) {
  if (*result != expected) ++*wrong;
}

}  // namespace

TEST_CASE("Read-only loads and textures see what the kernel before wrote, and the kernel after sees the results") {
  const bool uses_texture = GENERATE(false, true);
  const int size = GENERATE(1000, 500000);
  CAPTURE(uses_texture, size);
  const device_buffer<int> table(std::vector<int>(table_size), /*shift=*/64);  // Textures start at 512 bytes.
  const device_buffer<int> out(2 * size), wrong(std::vector<int>(3));
  const device_buffer<unsigned> arrived(std::vector<unsigned>(1));
  struct arena {  // The pool's allocations would come between the kernels.
    device_buffer<char> memory{1000000};
    void* allocate(cudaStream_t /*stream*/, std::size_t /*bytes*/, std::size_t /*alignment*/) { return memory.data(); }
    void deallocate(cudaStream_t /*stream*/, void* /*memory*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {}
  } scratch;
  const cub_ext::env where({}, scratch);

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {table.data(), cudaCreateChannelDesc<int>(), table_size * sizeof(int)};
  const cudaTextureDesc sampling{};
  look_up read{table.data(), 0, uses_texture};
  REQUIRE_CUDA(cudaCreateTextureObject(&read.texture, &resource, &sampling, nullptr));
  const auto items = args::counted(thrust::make_transform_iterator(thrust::counting_iterator<int>(0), read), size);

  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t one_thread{1, 1, 0, nullptr, &early, 1};
  for (int value = 1; value < 600; ++value) {
    rewrite_late<<<132, table_size>>>(read, table.data(), value, arrived.data());
    const int kind = value % 3;
    if (kind == 0) cub_ext::inclusive_scan(items, out, {}, where);
    if (kind == 1) cub_ext::merge(items, items, out, {}, where);
    if (kind == 2) REQUIRE_CUDA(cub_ext::DeviceFor::Bulk(size, store_look_up{read, out.data()}));
    REQUIRE_CUDA(cudaLaunchKernelEx(&one_thread, count_wrong, out.data() + size - 1, kind == 0 ? value * size : value,
                                    wrong.data() + kind));
  }
  REQUIRE(wrong.to_host() == std::vector{0, 0, 0});
  REQUIRE_CUDA(cudaDestroyTextureObject(read.texture));
}

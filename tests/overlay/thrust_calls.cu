// Thrust's calls reach our kernels, and their memory comes from the cache unless the program has its own allocator.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/sort.h>
#include <thrust/universal_vector.h>

#include <thread>
#if THRUST_VERSION >= 300500
#include <cuda/iterator>
#endif

// Some libraries have a namespace `cuda` of their own, which a program may open before it includes an algorithm.
namespace library::cuda {}
using namespace library;

#include <thrust/set_operations.h>

#include "../support/streams.cuh"
#include "program.cuh"

namespace stock = THRUST_NS_QUALIFIER;
using namespace test;

namespace {

/// Names no allocator, as CUSP's does not.
struct derived_policy : stock::cuda::execution_policy<derived_policy> {};

struct counting_allocator {
  using value_type = char;
  device_buffer<char> block{std::size_t{1} << 20};
  int allocations = 0;

  char* allocate(std::size_t /*bytes*/) {
    ++allocations;
    return block.data();
  }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) {}
};

struct halved_product {
  __host__ __device__ double operator()(int a, int b) const { return a * b / 2.0; }
};

struct copy_first {
  template <class Pair>
  __device__ void operator()(Pair pair) const {
    ::cuda::std::get<1>(pair) = ::cuda::std::get<0>(pair);
  }
};

bool is_allocated(const void* memory) {
  cudaPointerAttributes attributes{};
  REQUIRE_CUDA(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type == cudaMemoryTypeDevice;
}

template <class... Policy>
void require_our_kernels(const Policy&... policy) {
  stock::device_vector<int> items(std::vector{3, 1, 2});
  require_launches(1, 2, [&] { stock::sort(policy..., items.begin(), items.end()); });
  require_launches(1, 1, [&] { stock::inclusive_scan(policy..., items.begin(), items.end(), items.begin()); });
  require_launches(
      1, 1, [&] { REQUIRE(stock::inner_product(policy..., items.begin(), items.end(), items.begin(), 0) == 46); });
}

__global__ void sort_in_kernel(int* items) { stock::sort(stock::device, items, items + 3); }

__global__ void write_late(int* item) {
  for (int nap = 0; nap < 20; ++nap) __nanosleep(1000000);
  *item = 1;
}

}  // namespace

TEST_CASE("Every CUDA policy, and none, reaches our kernels", "[overlay]") {
  counting_allocator allocator;
  require_our_kernels();
  require_our_kernels(stock::device);
  require_our_kernels(stock::cuda::par_nosync);
  require_our_kernels(derived_policy{});
  require_our_kernels(stock::cuda::par(allocator));
  REQUIRE(allocator.allocations == 3);
}

TEST_CASE("A call inside a kernel runs in its thread", "[overlay]") {
  stock::device_vector<int> items(std::vector{3, 1, 2});
  require_launches(0, 0, [&] { sort_in_kernel<<<1, 1>>>(items.data().get()); });
  REQUIRE(items[0] == 1);
}

TEST_CASE("An inner product keeps the type of its terms, if Thrust's does", "[overlay]") {
  const stock::device_vector<int> ones(4, 1);
  REQUIRE(stock::inner_product(ones.begin(), ones.end(), ones.begin(), 0, stock::plus<double>{}, halved_product{}) ==
          (THRUST_VERSION >= 200800 ? 2 : 0));
}

#if THRUST_VERSION >= 300500
TEST_CASE("A function gets the references of libcu++'s zip of vectors", "[overlay]") {
  stock::device_vector<int> from(std::vector{1, 2});
  stock::device_vector<int> to(2);
  const auto pairs = ::cuda::make_zip_iterator(from.begin(), to.begin());
  stock::for_each_n(pairs, 2, copy_first{});
  REQUIRE(from == to);
}
#endif

TEST_CASE("Vectors and temporary buffers come from the cache", "[overlay][cache]") {
  constexpr std::size_t bytes = std::size_t{8} << 20;
  const void* const of_vector = stock::device_vector<char>(bytes).data().get();
  REQUIRE(is_allocated(of_vector));
  derived_policy policy;
  const auto buffer = stock::get_temporary_buffer<char>(policy, bytes - 1000);
  REQUIRE(stock::raw_pointer_cast(buffer.first) == of_vector);
  stock::return_temporary_buffer(policy, buffer.first, buffer.second);
  REQUIRE(is_allocated(of_vector));
}

TEST_CASE("The types of vectors have the names that they have without the overlay", "[overlay]") {
  REQUIRE(std::strstr(typeid(stock::universal_vector<int>).name(), "cub_ext") == nullptr);
  REQUIRE(std::strstr(typeid(stock::cuda::memory_resource).name(), "cub_ext") == nullptr);
}

TEST_CASE("A vector may die while another stream uses it", "[overlay][cache]") {
  const own_stream stream;
  {
    stock::device_vector<int> dying(1000);
    write_late<<<1, 1, 0, stream>>>(dying.data().get());
  }
  REQUIRE_CUDA(cudaStreamQuery(stream));
}

TEST_CASE("A vector that dies leaves another thread's capture alone", "[overlay][cache]") {
  const own_stream stream;
  const device_buffer<int> item(1);
  cudaGraph_t graph = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  write_late<<<1, 1, 0, stream>>>(item.data());
  std::thread([] { const stock::device_vector<int> dying(1000); }).join();
  REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
  REQUIRE_CUDA(cudaGraphDestroy(graph));
}

TEST_CASE("A vector from the cache can be shared with another process", "[overlay][cache]") {
  stock::device_vector<int>(1000).clear();
  stock::device_vector<int> reused(1000);
  cudaIpcMemHandle_t handle{};
  REQUIRE_CUDA(cudaIpcGetMemHandle(&handle, reused.data().get()));
}

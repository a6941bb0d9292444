// The cache between `cudaMalloc` and `cudaFree`: what it keeps, and when it gives that back.
#include <cub_ext/device/one_call.cuh>

#include "support/harness.cuh"

using namespace test;
using cub_ext::detail::cached_allocate;
using cub_ext::detail::cached_free;

namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20;

/// Starts with nothing kept. The simulator's device gets a size that a test can fill.
struct empty_device {
  empty_device() {
#ifndef __CUDACC__
    simulator::current_features().device_bytes = 4096 * megabyte;
#endif
    cub_ext::release_scratch();
  }

  static std::size_t budget() { return device_memory_sizes().total / 32; }
};

void* allocated(std::size_t bytes) {
  void* memory = nullptr;
  REQUIRE_CUDA(cached_allocate(&memory, bytes));
  return memory;
}

bool exists(void* memory) { return cub_ext::detail::block_at(memory).address != nullptr; }

/// Allocates a block, and frees it again.
void* used(std::size_t bytes) {
  void* const memory = allocated(bytes);
  REQUIRE_CUDA(cached_free(memory));
  return memory;
}

/// Takes all of the device's free memory but so many bytes.
class ballast {
 public:
  explicit ballast(std::size_t left_bytes) {
    REQUIRE_CUDA(cudaMalloc(&memory_, device_memory_sizes().free - left_bytes));
  }
  ballast(const ballast&) = delete;
  ballast& operator=(const ballast&) = delete;
  ~ballast() { cudaFree(memory_); }

 private:
  void* memory_ = nullptr;
};

}  // namespace

TEST_CASE_METHOD(empty_device, "A block serves a request that it fits closely, once", "[cache]") {
  void* const kept = used(32 * megabyte);
  for (const std::size_t bytes : {16 * megabyte, 32 * megabyte + 1}) {
    void* const other = allocated(bytes);
    REQUIRE(other != kept);
    REQUIRE_CUDA(cudaFree(other));
  }
  REQUIRE(allocated(31 * megabyte) == kept);
  void* const second = allocated(31 * megabyte);
  REQUIRE(second != kept);
  REQUIRE_CUDA(cudaFree(kept));
  REQUIRE_CUDA(cudaFree(second));
}

TEST_CASE_METHOD(empty_device, "Code without the cache frees its blocks, and gives it its own", "[cache]") {
  void* const ours = allocated(64 * megabyte);
  REQUIRE_CUDA(cudaFree(ours));
  void* theirs = nullptr;  // This may have the same address.
  REQUIRE_CUDA(cudaMalloc(&theirs, 20 * megabyte));
  REQUIRE_CUDA(cached_free(theirs));
  REQUIRE(cached_free(theirs) == cudaErrorInvalidValue);
  REQUIRE(used(64 * megabyte) != theirs);
  REQUIRE(used(20 * megabyte) == theirs);
}

TEST_CASE_METHOD(empty_device, "The oldest blocks leave when the budget or the places run out", "[cache][overlap]") {
  const std::size_t bytes = GENERATE_COPY(budget() / 8, std::size_t{1000});
  std::vector<void*> blocks(bytes == 1000 ? 300 : 12);
  for (void*& block : blocks) block = allocated(bytes);
  for (void* block : blocks) REQUIRE_CUDA(cached_free(block));
  const auto& kept = cub_ext::detail::kept_on(0);
  REQUIRE(kept.cached_bytes <= budget());
  REQUIRE(kept.cached_bytes == kept.cached_count * bytes);
  REQUIRE(kept.cached_count < static_cast<int>(blocks.size()));
  REQUIRE(used(bytes) == blocks.back());
  REQUIRE(!exists(used(budget() + megabyte)));
}

TEST_CASE_METHOD(empty_device, "The pool and the cache share one budget", "[cache][overlap]") {
  const device_buffer<int> ones(std::vector(3, 1));
  cub_ext::inclusive_scan(ones, ones);
  void* const blocks[] = {allocated(budget() / 3), allocated(budget() / 3)};
  for (void* block : blocks) REQUIRE_CUDA(cached_free(block));
  const auto& kept = cub_ext::detail::kept_on(0);
  REQUIRE((kept.cached_bytes > 0 && kept.pool_bytes > 0));
  REQUIRE(kept.cached_bytes + kept.pool_bytes <= budget());
}

TEST_CASE_METHOD(empty_device, "Nothing is kept on a device that is nearly full", "[cache][overlap]") {
  void* const earlier = used(20 * megabyte);
  void* const later = allocated(40 * megabyte);
  const ballast full(budget() / 2);
  REQUIRE(exists(earlier));
  REQUIRE_CUDA(cached_free(later));
  REQUIRE((!exists(earlier) && !exists(later)));
  REQUIRE(cub_ext::detail::kept_on(0).pool_bytes == 0);
}

TEST_CASE_METHOD(empty_device, "What is kept goes back before an allocation fails", "[cache][overlap]") {
  const bool is_scratch = GENERATE(false, true);
  const std::size_t bytes = budget() / 3;
  used(bytes);
  const ballast full(bytes);
  void* memory = nullptr;
  const auto allocate = [&](std::size_t wanted) {
    return is_scratch ? cub_ext::detail::allocate_scratch(&memory, wanted, nullptr) : cached_allocate(&memory, wanted);
  };
  REQUIRE_CUDA(allocate(bytes * 3 / 2));
  REQUIRE_CUDA(cudaFree(memory));
  REQUIRE(allocate(bytes * 3) == cudaErrorMemoryAllocation);
  cudaGetLastError();
}

TEST_CASE_METHOD(empty_device, "A reset leaves no block in the cache", "[cache][overlap]") {
  used(20 * megabyte);
  REQUIRE_CUDA(cudaDeviceReset());
  void* theirs = nullptr;  // This may have the address of the block that was kept.
  REQUIRE_CUDA(cudaMalloc(&theirs, 20 * megabyte));
  void* const ours = used(20 * megabyte);
  REQUIRE((ours != theirs && exists(ours)));
  cub_ext::release_scratch();
  REQUIRE((exists(theirs) && !exists(ours)));
  REQUIRE_CUDA(cudaFree(theirs));
}

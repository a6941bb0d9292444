// What every test needs, on the GPU and on the simulator alike: guarded buffers, two-phase calls and schedules.
#pragma once

#include <algorithm>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <vector>

#include <cub_ext/runtime/launch.cuh>
#include <cub_ext/runtime/secret.cuh>
#include <cub_ext/tile/mailbox.cuh>

// nvcc 13.0 can loop for ever over the diagnostic pragmas that Catch2 puts around each test and assertion.
#ifdef __NVCC__
#undef CATCH_INTERNAL_START_WARNINGS_SUPPRESSION
#undef CATCH_INTERNAL_STOP_WARNINGS_SUPPRESSION
#undef CATCH_INTERNAL_SUPPRESS_UNUSED_VARIABLE_WARNINGS
#define CATCH_INTERNAL_START_WARNINGS_SUPPRESSION
#define CATCH_INTERNAL_STOP_WARNINGS_SUPPRESSION
#define CATCH_INTERNAL_SUPPRESS_UNUSED_VARIABLE_WARNINGS
#endif

#define REQUIRE_CUDA(...) REQUIRE((__VA_ARGS__) == cudaSuccess)

namespace test {

#ifdef __CUDACC__
inline constexpr bool on_gpu = true;
#else
inline constexpr bool on_gpu = false;
#endif

inline constexpr unsigned char garbage = 0xa5;

/// Device memory between guard bytes, which are checked when it goes out of scope. It starts full of garbage.
template <class T>
class device_buffer {
 public:
  /// The first item lies `shift` items past an aligned address.
  explicit device_buffer(std::size_t size, std::size_t shift = 0)
      : size_(size), front_(guard_bytes + shift * sizeof(T)) {
    REQUIRE_CUDA(cudaMalloc(&memory_, front_ + bytes() + guard_bytes));
    REQUIRE_CUDA(cudaMemset(memory_, garbage, front_ + bytes() + guard_bytes));
    wait_until_filled();
  }

  explicit device_buffer(const std::vector<T>& items, std::size_t shift = 0) : device_buffer(items.size(), shift) {
    from_host(items);
  }

  device_buffer(const device_buffer&) = delete;
  device_buffer& operator=(const device_buffer&) = delete;

  ~device_buffer() {
    CHECK(is_garbage(memory_, front_));
    CHECK(is_garbage(static_cast<const void*>(data() + size_), guard_bytes));
    cudaFree(memory_);
  }

  T* data() const { return reinterpret_cast<T*>(static_cast<unsigned char*>(memory_) + front_); }
  std::size_t size() const { return size_; }

  /// Overwrites every item.
  void from_host(const std::vector<T>& items) const {
    REQUIRE(items.size() == size_);
    REQUIRE_CUDA(cudaMemcpy(static_cast<void*>(data()), static_cast<const void*>(items.data()), bytes(),
                            cudaMemcpyHostToDevice));
    wait_until_filled();
  }

  /// The first `count` items.
  std::vector<T> to_host(std::size_t count) const {
    REQUIRE(count <= size_);
    std::vector<cub_ext::detail::uninitialized<T>> items(count);
    REQUIRE_CUDA(cudaMemcpy(items.data(), data(), count * sizeof(T), cudaMemcpyDeviceToHost));
    const auto* first = reinterpret_cast<const T*>(items.data());
    return std::vector<T>(first, first + count);
  }

  std::vector<T> to_host() const { return to_host(size_); }
  T front() const { return to_host(1).front(); }

  /// Whether the items from `first` on were never written.
  bool untouched_from(std::size_t first) const { return is_garbage(data() + first, (size_ - first) * sizeof(T)); }

 private:
  static constexpr std::size_t guard_bytes = 256;

  /// A memset or a copy to the device may return before it ends, and a test's own streams do not wait for either.
  static void wait_until_filled() { REQUIRE_CUDA(cudaStreamSynchronize(nullptr)); }

  static bool is_garbage(const void* first, std::size_t count) {
    std::vector<unsigned char> copy(count);
    return cudaMemcpy(copy.data(), first, count, cudaMemcpyDeviceToHost) == cudaSuccess &&
           std::all_of(copy.begin(), copy.end(), [](unsigned char byte) { return byte == garbage; });
  }

  std::size_t bytes() const { return size_ * sizeof(T); }

  std::size_t size_;
  std::size_t front_;
  void* memory_ = nullptr;
};

/// What `run_two_phase` does just before the call that launches.
inline std::function<void()>& before_launch() {
  static std::function<void()> action = [] {};
  return action;
}

/// Calls `call(storage, bytes)` for the size, then with exactly that much garbage at an odd address, and waits.
/// The call must leave no value in a mailbox, since the next would take it for its own.
template <class Call>
void run_two_phase(Call call) {
  std::size_t bytes = 0;
  REQUIRE_CUDA(call(nullptr, bytes));
  REQUIRE(bytes > 0);
  const device_buffer<unsigned char> storage(bytes, /*shift=*/5);
  std::vector<unsigned char> stale(bytes, garbage);  // Looks like a ring's full mailboxes, as after an earlier call.
  for (std::size_t index = 0; index < bytes; ++index) {
    const std::size_t place = reinterpret_cast<std::uintptr_t>(storage.data() + index) % 8;
    if (place >= 4) stale[index] = place == 4 ? 1 : 0;
  }
  storage.from_host(stale);
  before_launch()();
  REQUIRE_CUDA(call(storage.data(), bytes));
  REQUIRE_CUDA(cudaDeviceSynchronize());
  REQUIRE_CUDA(cudaMemcpy(stale.data(), storage.data(), stale.size(), cudaMemcpyDeviceToHost));
  std::uint64_t secret = 0;
  REQUIRE_CUDA(cub_ext::detail::get_secret(secret));
  const cub_ext::detail::mailbox_tag tag = cub_ext::detail::secret_tag(secret);
  int full_mailboxes = 0;
  for (std::size_t pair = -reinterpret_cast<std::uintptr_t>(storage.data()) % 16; pair + 16 <= stale.size();
       pair += 16) {
    std::uint64_t words[2];
    std::memcpy(words, &stale[pair], sizeof words);
    full_mailboxes += words[0] >> 32 == tag.first && words[1] >> 32 == tag.second;
  }
  REQUIRE(full_mailboxes == 0);
}

/// Runs `body` under each of the simulator's schedules, with each kind of load. A GPU runs it twice.
template <class Body>
void for_each_schedule(Body body) {
#ifdef __CUDACC__
  body();
  body();
#else
  using simulator::block_order;
  const simulator::schedule schedules[] = {{block_order::lowest_first, 1, false, 11},
                                           {block_order::highest_first, 5, true, 12},
                                           {block_order::one_starved, 3, true, 13},
                                           {block_order::random, 40, false, 14, false}};
  for (const simulator::schedule& schedule : schedules) {
    CAPTURE(schedule.order, schedule.resident_blocks, schedule.bulk_copies, schedule.seed, schedule.async_loads);
    simulator::current_schedule() = schedule;
    body();
  }
  simulator::current_schedule() = {};
#endif
}

/// Launches a test's own kernel and waits for it.
template <class... Parameters, class... Arguments>
void run_kernel(void (*kernel)(Parameters...), int blocks, dim3 threads, const Arguments&... arguments) {
  REQUIRE_CUDA(cub_ext::detail::launch(kernel, {blocks, threads}, arguments...));
  REQUIRE_CUDA(cudaDeviceSynchronize());
}

struct memory_sizes {
  std::size_t free = 0;
  std::size_t total = 0;
};

inline memory_sizes device_memory_sizes() {
  memory_sizes bytes;
  REQUIRE_CUDA(cudaMemGetInfo(&bytes.free, &bytes.total));
  return bytes;
}

inline bool has_free_bytes(std::size_t needed) { return device_memory_sizes().free >= needed; }

}  // namespace test

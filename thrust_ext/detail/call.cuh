// What all our Thrust algorithms do: take scratch, call down, wait, and throw.
#pragma once

#include <mutex>
#include <vector>

#include <cub_ext/util/iterators.cuh>
#include <thrust_ext/detail/policy.cuh>

namespace thrust_ext::detail {

using cub_ext::detail::throw_on_error;
using cub_ext::detail::value_of;

inline constexpr std::size_t page_bytes = 4096;

/// Host memory that kernels write to, so that a result needs no copy. Pages are kept for reuse and never freed.
template <std::size_t Bytes>
class result_pages {
 public:
  result_pages() {
    const std::lock_guard<std::mutex> lock(mutex());
    if (spare().empty()) spare().push_back(new pages);
    // Asked each time, since `cudaDeviceReset` drops the registration.
    cudaPointerAttributes attributes{};
    throw_on_error(cudaPointerGetAttributes(&attributes, spare().back()), "finding a place for the result");
    on_device_ = attributes.devicePointer;
    if (attributes.type == cudaMemoryTypeUnregistered) {
      throw_on_error(cudaHostRegister(spare().back(), Bytes, cudaHostRegisterPortable | cudaHostRegisterMapped),
                     "pinning a place for the result");
      throw_on_error(cudaHostGetDevicePointer(&on_device_, spare().back(), 0), "mapping a place for the result");
    }
    on_host_ = spare().back();
    spare().pop_back();
  }

  result_pages(const result_pages&) = delete;
  result_pages& operator=(const result_pages&) = delete;

  ~result_pages() {
    const std::lock_guard<std::mutex> lock(mutex());
    spare().push_back(on_host_);
  }

  void* on_device() const { return on_device_; }
  const void* on_host() const { return on_host_; }

 private:
  struct alignas(page_bytes) pages {
    unsigned char bytes[Bytes];
  };

  static std::mutex& mutex() {
    static std::mutex one;
    return one;
  }

  static std::vector<pages*>& spare() {
    static auto& list = *new std::vector<pages*>;
    return list;
  }

  pages* on_host_ = nullptr;
  void* on_device_ = nullptr;
};

template <class Policy>
void wait_if(bool wanted, const Policy& policy, const char* name) {
  if (wanted) throw_on_error(cudaStreamSynchronize(get_stream(policy)), name);
}

/// Runs `call(storage, bytes, stream)`, and waits if the policy asks for it.
template <class Policy, class Call>
void run(const Policy& policy, const char* name, Call call, bool must_wait = false) {
  cudaStream_t stream = get_stream(policy);
  cub_ext::detail::call_with_scratch(scratch_resource(policy), stream, name,
                                     [&](void* storage, std::size_t& bytes) { return call(storage, bytes, stream); });
  wait_if(must_wait || must_perform_optional_stream_synchronization(policy), policy, name);
}

/// Runs `call(storage, bytes, stream, result)`, waits, and returns the `T` that it wrote to `result`.
template <class T, class Policy, class Call>
T run_for(const Policy& policy, const char* name, Call call) {
  const result_pages<cub_ext::detail::round_up(sizeof(T), page_bytes)> result;
  run(
      policy, name,
      [&](void* storage, std::size_t& bytes, cudaStream_t stream) {
        return call(storage, bytes, stream, static_cast<T*>(result.on_device()));
      },
      /*must_wait=*/true);
  return cub_ext::detail::from_bytes<T>(result.on_host());
}

template <class It>
std::int64_t length(It first, It last) {
  return static_cast<std::int64_t>(last - first);
}

template <class T>
struct equal_to_value {
  T value;

  template <class Item>
  CUB_EXT_HOST_DEVICE bool operator()(const Item& item) const {
    return item == value;
  }
};

}  // namespace thrust_ext::detail

/// Calls `cub_ext::function` under `policy`.
#define THRUST_EXT_RUN(function, ...)                                                 \
  run(policy, __func__, [&](void* storage, std::size_t& bytes, cudaStream_t stream) { \
    return cub_ext::function(storage, bytes, __VA_ARGS__, stream);                    \
  })

/// The same, for a call that writes a `Result` to the pointer `result`, which is one of its arguments.
#define THRUST_EXT_RUN_FOR(Result, function, ...)                                                               \
  run_for<Result>(policy, __func__, [&](void* storage, std::size_t& bytes, cudaStream_t stream, auto* result) { \
    return cub_ext::function(storage, bytes, __VA_ARGS__, stream);                                              \
  })

#define THRUST_EXT_COUNT(...) THRUST_EXT_RUN_FOR(std::int64_t, __VA_ARGS__)

#ifdef __CUDA_ARCH__
// The host's call stays in the source, since only kernels that this pass sees get compiled.
#define THRUST_EXT_CHOOSE(name)                \
  if (false) detail::name(self, arguments...); \
  return thrust::name(thrust::seq, arguments...)
#else
#define THRUST_EXT_CHOOSE(name) return detail::name(self, arguments...)
#endif

#ifdef __NVCC__
#define THRUST_EXT_ANY_SPACE _Pragma("nv_exec_check_disable")
#else
#define THRUST_EXT_ANY_SPACE
#endif

/// Sends every arity of `thrust::name` to `detail::name`, or inside a kernel to the sequential one.
///
/// Thrust finds this by argument-dependent lookup, and it beats the stock overloads by taking the policy's exact type.
#define THRUST_EXT_ROUTE(name)                                                  \
  THRUST_EXT_ANY_SPACE                                                          \
  template <class Resource, class... Arguments>                                 \
  CUB_EXT_HOST_DEVICE auto name(policy<Resource>& self, Arguments... arguments) \
      -> decltype(thrust::name(thrust::seq, arguments...)) {                    \
    THRUST_EXT_CHOOSE(name);                                                    \
  }

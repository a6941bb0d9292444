// What all our Thrust algorithms do: take scratch, call down, wait, and throw.
#pragma once

#include <cub_ext/core/iterators.cuh>
#include <thrust_ext/detail/policy.cuh>
#include <thrust_ext/detail/result.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

using cub_ext::detail::throw_on_error;
using cub_ext::detail::value_of;

template <class Predicate>
struct negated {
  Predicate predicate;

  template <class... Items>
  CUB_EXT_DEVICE bool operator()(Items&... items) {
    return !static_cast<bool>(predicate(items...));
  }
};

/// Ends a call that needed no scratch and returned `status`: throws, or waits if the policy asks for it.
template <class Policy>
void finish(const Policy& policy, cudaError_t status, const char* name) {
  detail::throw_on_error(status, name);
  if (must_perform_optional_stream_synchronization(policy))
    detail::throw_on_error(cudaStreamSynchronize(get_stream(policy)), name);
}

/// Runs `call(storage, bytes, stream)`, and waits if the policy asks for it.
///
/// An allocator may hand its memory out again at once, so it gets it back after the wait.
template <class Policy, class Call>
void run(const Policy& policy, const char* name, Call call, bool must_wait = false) {
  constexpr bool is_pool = std::is_same_v<std::decay_t<decltype(scratch_resource(policy))>, pool_resource>;
  const bool waits = must_wait || must_perform_optional_stream_synchronization(policy);
  cudaStream_t stream = get_stream(policy);
  const auto phase = [&](void* storage, std::size_t& bytes) {
    const cudaError_t status = call(storage, bytes, stream);
    const cudaError_t waited = storage != nullptr && waits && !is_pool ? cudaStreamSynchronize(stream) : cudaSuccess;
    return status != cudaSuccess ? status : waited;
  };
  if (!is_pool || !waits) return cub_ext::detail::call_with_scratch(scratch_resource(policy), stream, name, phase);
  cub_ext::detail::waiting_resource resource;
  cub_ext::detail::call_with_scratch(resource, stream, name, phase);
  detail::throw_on_error(resource.waited, name);
}

/// Runs `call(storage, bytes, stream, result)`, waits, and returns the `T` that it wrote to the raw memory at `result`.
/// Where kernels cannot write to the host, that is after the call's own storage, and is copied from there.
template <class T, class Policy, class Call>
T run_for(const Policy& policy, const char* name, Call call) {
  using cub_ext::detail::round_up;
  const result_pages<round_up(sizeof(T), page_bytes)> pages;
  const std::size_t extra = pages.on_device() != nullptr ? 0 : sizeof(T) + alignof(T);
  const auto call_with_result = [&](void* storage, std::size_t& bytes, cudaStream_t stream) {
    void* result = pages.on_device();
    if (storage != nullptr && extra > 0) {
      const auto end = reinterpret_cast<std::uintptr_t>(storage) + bytes;
      result = static_cast<char*>(storage) + (bytes - sizeof(T) - end % alignof(T));
    }
    std::size_t own_bytes = storage != nullptr ? bytes - extra : 0;
    CUB_EXT_TRY(call(storage, own_bytes, stream, static_cast<T*>(result)));
    bytes = own_bytes + extra;
    if (storage == nullptr || extra == 0) return cudaSuccess;
    return cudaMemcpyAsync(pages.on_host(), result, sizeof(T), cudaMemcpyDeviceToHost, stream);
  };
  detail::run(policy, name, call_with_result, /*must_wait=*/true);
  return cub_ext::detail::from_bytes<T>(pages.on_host());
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

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail

/// Calls `cub_ext::function` under `policy`.
#define THRUST_EXT_RUN(function, ...)                                                         \
  detail::run(policy, __func__, [&](void* storage, std::size_t& bytes, cudaStream_t stream) { \
    return cub_ext::function(storage, bytes, __VA_ARGS__, stream);                            \
  })

/// The same, for a call that writes a `Result` to the pointer `result`, which is one of its arguments.
#define THRUST_EXT_RUN_FOR(Result, function, ...)                                                     \
  detail::run_for<Result>(policy, __func__,                                                           \
                          [&](void* storage, std::size_t& bytes, cudaStream_t stream, auto* result) { \
                            return cub_ext::function(storage, bytes, __VA_ARGS__, stream);            \
                          })

#define THRUST_EXT_COUNT(...) THRUST_EXT_RUN_FOR(std::int64_t, __VA_ARGS__)

// What all our Thrust algorithms do: take scratch, call down, wait, and throw.
#pragma once

#include <new>

#include <thrust_ext/detail/functions.cuh>
#include <thrust_ext/detail/result.cuh>
#include <thrust_ext/detail/waiting.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

using cub_ext::detail::throw_on_error;

/// Ends a call that needed no scratch and returned `status`: throws, or waits if the policy asks for it.
template <class Policy>
void finish(const Policy& policy, cudaError_t status, const char* name) {
  detail::throw_on_error(status, name);
  detail::throw_on_error(detail::wait(policy, wait_reason::policy), name);
}

/// Runs `call(storage, bytes, stream)` with the policy's scratch, and waits.
///
/// An allocator may hand its memory out again at once, so it gets it back after the wait.
template <class Policy, class Call>
void run(const Policy& policy, const char* name, Call call, wait_reason reason = wait_reason::policy) {
  constexpr bool is_pool = std::is_same_v<std::decay_t<decltype(scratch_resource(policy))>, pool_resource>;
  // A `waiting_resource` passes its memory on to calls in any stream, so it must do the waiting itself.
  const bool resource_waits = is_pool && !has_own_waits<Policy> && detail::is_waiting(policy, reason);
  cudaStream_t stream = get_stream(policy);
  const auto phase = [&](void* storage, std::size_t& bytes) {
    const cudaError_t status = call(storage, bytes, stream);
    const cudaError_t waited = storage != nullptr && !resource_waits ? detail::wait(policy, reason) : cudaSuccess;
    return status != cudaSuccess ? status : waited;
  };
  if (!resource_waits) return cub_ext::detail::call_with_scratch(scratch_resource(policy), stream, name, phase);
  cub_ext::detail::waiting_resource resource;
  cub_ext::detail::call_with_scratch(resource, stream, name, phase);
  detail::throw_on_error(resource.waited, name);
}

/// Runs a faster plan for an algorithm that needs no scratch in Thrust. Returns false, having done nothing, if there is
/// no room for scratch. So it does in a captured stream, where an allocation could fail the capture or limit the graph.
template <class Policy, class Call>
bool try_run(const Policy& policy, const char* name, Call call) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  detail::throw_on_error(cudaStreamIsCapturing(get_stream(policy), &capture), name);
  if (capture != cudaStreamCaptureStatusNone) return false;
  try {
    detail::run(policy, name, call);
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

/// Runs `call(storage, bytes, stream, result)`, which constructs a `T` in the raw memory at `result`, and returns a
/// copy of that. Where kernels cannot write to the host, `result` follows the call's own storage, and its bytes are
/// copied.
///
/// A kernel constructed that `T`, so a kernel destroys it.
template <class T, class Policy, class Call>
T run_for(const Policy& policy, const char* name, Call call) {
  using cub_ext::detail::round_up;
  const result_pages<round_up(sizeof(T), page_bytes)> pages;
  const bool is_direct = pages.on_device() != nullptr;
  const std::size_t extra = is_direct ? 0 : sizeof(T) + alignof(T);
  const auto call_with_result = [&](void* storage, std::size_t& bytes, cudaStream_t stream) {
    void* result = pages.on_device();
    if (storage != nullptr && !is_direct) {
      const auto end = reinterpret_cast<std::uintptr_t>(storage) + bytes;
      result = static_cast<char*>(storage) + (bytes - sizeof(T) - end % alignof(T));
    }
    std::size_t own_bytes = storage != nullptr ? bytes - extra : 0;
    CUB_EXT_TRY(call(storage, own_bytes, stream, static_cast<T*>(result)));
    bytes = own_bytes + extra;
    if (storage == nullptr || is_direct) return cudaSuccess;
    CUB_EXT_TRY(cudaMemcpyAsync(pages.on_host(), result, sizeof(T), cudaMemcpyDeviceToHost, stream));
    return detail::destroy_on_device<T>(result, stream);
  };
  detail::run(policy, name, call_with_result, wait_reason::result);
  T copy = *std::launder(static_cast<const T*>(pages.on_host()));
  if (is_direct && !std::is_trivially_destructible_v<T>) {
    detail::throw_on_error(detail::destroy_on_device<T>(pages.on_device(), get_stream(policy)), name);
    detail::throw_on_error(cudaStreamSynchronize(get_stream(policy)), name);
  }
  return copy;
}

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

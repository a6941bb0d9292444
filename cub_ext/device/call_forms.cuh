// What the forms of every `Device*` call share.
//
// A public header states each call once, with the caller's storage and a stream. Its file in forms/ holds three more
// overloads of that call, which tools/call_forms.py writes:
//
//     Call(d_temp_storage, temp_storage_bytes, parameters..., cudaStream_t stream = nullptr)   In the header.
//     Call(d_temp_storage, temp_storage_bytes, parameters..., Env&& env)
//     Call(parameters..., const env& env = {})                                                 Takes `{}` and 0 too.
//     Call(parameters..., Env&& env)
//
// `&Call<Types...>` must name one function, the first. So each other overload either has to deduce its `Env`, or takes
// no explicit template arguments: `int&...` stands before them. The defaults of `Env` fail their own conditions, and
// are there only because a parameter before `env` may have a default.
//
// A call's template parameters start with CUB's, in CUB's order. They must keep overloads apart even where a literal 0
// is a size or a stream. So they end with `if_size<Size, Others...>`, which names the parameters in whose places
// another overload has a size. The second parameter is always one, since `temp_storage_bytes` may stand there.
#pragma once

#include <cub_ext/core/sizes.cuh>
#include <cub_ext/device/environment.cuh>
#include <cub_ext/runtime/storage_layout.cuh>
#include <cub_ext/runtime/trace.cuh>
#include <cub_ext/runtime/two_phases.cuh>

CUB_EXT_DETAIL_BEGIN

/// An environment may hold `plan_thresholds`, as those of the tests do.
template <class Env>
using own_thresholds = decltype(std::declval<Env&>().cub_ext_thresholds());

/// For a call that has its storage, and so has no use for a memory resource in `env`.
template <class Env>
call_context context_in(Env& env, void* storage, std::size_t& bytes) {
  detail::check_requirements<Env>();
  call_context call{storage, bytes, detail::stream_in(env), detail::accepts_any_order<Env>()};
  if constexpr (has<own_thresholds, Env>) call.thresholds = &env.cub_ext_thresholds();
  return call;
}

/// Storage from an environment's memory resource, or else from the pool.
class env_storage {
 public:
  env_storage(const env& where) : where_(where) {}

  cudaError_t allocate(void*& storage, std::size_t bytes) const {
    if (where_.source_ == nullptr) return pool_storage{where_.stream_}.allocate(storage, bytes);
    const bool is_allocated =
        returns_normally([&] { storage = where_.allocate_(where_.source_, where_.stream_, bytes, scratch_alignment); });
    return is_allocated ? cudaSuccess : cudaErrorMemoryAllocation;
  }

  cudaError_t deallocate(void* storage, std::size_t bytes) const {
    if (where_.source_ == nullptr) return pool_storage{where_.stream_}.deallocate(storage, bytes);
    const bool is_freed = returns_normally(
        [&] { where_.deallocate_(where_.source_, where_.stream_, storage, bytes, scratch_alignment); });
    return is_freed ? cudaSuccess : cudaErrorMemoryAllocation;
  }

 private:
  /// Runs a step of the caller's resource. As in CUB, an exception from it becomes an error code.
  template <class Step>
  static bool returns_normally(Step step) {
#ifdef __cpp_exceptions
    try {
      step();
    } catch (...) {
      cudaGetLastError();
      return false;
    }
#else
    step();
#endif
    return true;
  }

  const env& where_;
};

using call_phases = two_phases<env_storage>;

CUB_EXT_DETAIL_END

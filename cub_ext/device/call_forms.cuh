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

/// Takes a call through its two phases: the query of its size, and the run in storage from its environment.
///
/// A lambda would be shorter, but GCC warns where one in a public function holds a functor that is less visible.
class call_phases {
 public:
  explicit call_phases(const env& where) : where_(where) {}

  bool remain() const { return !is_done_; }
  void* storage() const { return storage_; }
  std::size_t& bytes() { return bytes_; }
  cudaError_t status() const { return status_; }

  /// Takes what a phase returned. Storage is allocated after the query, and given back after the run.
  void finish(cudaError_t returned) {
    const bool was_query = storage_ == nullptr;
    if (was_query) {
      status_ = returned == cudaSuccess ? allocate() : returned;
      is_done_ = status_ != cudaSuccess;
    } else {
      const cudaError_t freed = deallocate();
      status_ = returned == cudaSuccess ? freed : returned;
      is_done_ = true;
    }
  }

 private:
  static constexpr std::size_t alignment = alignof(std::max_align_t);

  cudaError_t allocate() {
    if (where_.source_ == nullptr) return reported(allocate_scratch(&storage_, bytes_, where_.stream_));
    returns_normally([this] { storage_ = where_.allocate_(where_.source_, where_.stream_, bytes_, alignment); });
    return storage_ != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
  }

  cudaError_t deallocate() {
    if (where_.source_ == nullptr) return reported(free_scratch(storage_, where_.stream_));
    const bool is_freed =
        returns_normally([this] { where_.deallocate_(where_.source_, where_.stream_, storage_, bytes_, alignment); });
    return is_freed ? cudaSuccess : cudaErrorMemoryAllocation;
  }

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
  void* storage_ = nullptr;
  std::size_t bytes_ = 0;
  cudaError_t status_ = cudaSuccess;
  bool is_done_ = false;
};

CUB_EXT_DETAIL_END

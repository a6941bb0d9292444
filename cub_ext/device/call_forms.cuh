// Gives a public call its forms, so that it states its arguments once.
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
  call_context call{storage, bytes, detail::stream_in(env), detail::accepts_any_order<Env>()};
  if constexpr (has<own_thresholds, Env>) call.thresholds = &env.cub_ext_thresholds();
  return call;
}

/// Takes a call through both of its phases, with storage from its environment.
///
/// A lambda would be shorter, but GCC warns where one in a public function holds a functor that is less visible.
class call_phases {
 public:
  explicit call_phases(const environment& env) : env_(env) {}

  call_context context() { return {storage_, bytes_, env_.stream(), env_.waives_order()}; }
  cudaError_t status() const { return status_; }

  /// Takes what a phase returned, and says whether another follows.
  bool go_on(cudaError_t returned) {
    const bool was_query = storage_ == nullptr;
    const bool exchanges = !was_query || returned == cudaSuccess;
    const cudaError_t exchanged = exchanges ? env_.exchange(storage_, bytes_) : cudaSuccess;
    status_ = returned != cudaSuccess ? returned : exchanged;
    return was_query && status_ == cudaSuccess;
  }

 private:
  const environment& env_;
  void* storage_ = nullptr;
  std::size_t bytes_ = 0;
  cudaError_t status_ = cudaSuccess;
};

CUB_EXT_DETAIL_END

#define CUB_EXT_UNPACK(...) __VA_ARGS__

/// Defines two forms of `Name` as the expression that comes last, in which `call` is a `call_context`.
///
///     Name(d_temp_storage, temp_storage_bytes, parameters..., env = {})
///     Name(parameters..., env = {})
///
/// With a null `d_temp_storage`, the first only sets `temp_storage_bytes`. The second takes its storage from the memory
/// resource in `env`, or from our pool. Both enqueue their work on the stream in `env`, and return without waiting. A
/// negative size or too little storage gives `cudaErrorInvalidValue` before any launch.
///
/// `types` start with CUB's template parameters, in CUB's order. They must keep overloads apart even where a literal 0
/// is a size or a stream. So they end with `if_size<Size, Others...>`, which names the parameters in whose places
/// another overload has a size. The second is always one, since the first form has `temp_storage_bytes` there.
#define CUB_EXT_CALL(Name, types, parameters, ...) CUB_EXT_CALL_AFTER((), Name, types, parameters, __VA_ARGS__)

/// The same after template parameters that the caller always `names`, each of which ends with a comma.
///
/// `&Name<Types...>` must name one function, the one with storage and a stream. So each other overload either has to
/// deduce its `Env`, or takes no explicit `types`: `int&...` stands before them. The defaults of `Env` fail their own
/// conditions, and are there only because a parameter before `env` may have a default.
#define CUB_EXT_CALL_AFTER(names, Name, types, parameters, ...)                                             \
  CUB_EXT_STORAGE_FORM(names, Name, types, parameters, __VA_ARGS__)                                         \
  template <CUB_EXT_UNPACK names int&..., CUB_EXT_UNPACK types>                                             \
  CUB_EXT_ABI_TAG static cudaError_t Name(CUB_EXT_UNPACK parameters, const detail::environment& env = {}) { \
    CUB_EXT_BOTH_PHASES(env, __VA_ARGS__)                                                                   \
  }                                                                                                         \
  template <CUB_EXT_UNPACK names CUB_EXT_UNPACK types, class Env = void*, detail::if_environment<Env> = 0>  \
  CUB_EXT_ABI_TAG static cudaError_t Name(CUB_EXT_UNPACK parameters, Env&& env = {}) {                      \
    const detail::environment given(env);                                                                   \
    CUB_EXT_BOTH_PHASES(given, __VA_ARGS__)                                                                 \
  }

#define CUB_EXT_BOTH_PHASES(env, ...)                       \
  for (detail::call_phases phases(env);;) {                 \
    const detail::call_context call = phases.context();     \
    if (!phases.go_on(__VA_ARGS__)) return phases.status(); \
  }

#define CUB_EXT_STORAGE_FORM(names, Name, types, parameters, ...)                                                      \
  template <CUB_EXT_UNPACK names CUB_EXT_UNPACK types>                                                                 \
  CUB_EXT_ABI_TAG static cudaError_t Name(void* d_temp_storage, std::size_t& temp_storage_bytes,                       \
                                          CUB_EXT_UNPACK parameters, cudaStream_t stream = nullptr) {                  \
    const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};                                       \
    return __VA_ARGS__;                                                                                                \
  }                                                                                                                    \
  template <CUB_EXT_UNPACK names CUB_EXT_UNPACK types, class Env = cudaStream_t, detail::if_more_than_stream<Env> = 0> \
  CUB_EXT_ABI_TAG static cudaError_t Name(void* d_temp_storage, std::size_t& temp_storage_bytes,                       \
                                          CUB_EXT_UNPACK parameters, Env&& env = {}) {                                 \
    const detail::call_context call = detail::context_in(env, d_temp_storage, temp_storage_bytes);                     \
    return __VA_ARGS__;                                                                                                \
  }

/// The same forms for a call that needs no storage, and so allocates none. Its `call` is then in the second phase.
#define CUB_EXT_CALL_WITHOUT_STORAGE(Name, types, parameters, ...)                                    \
  CUB_EXT_STORAGE_FORM((), Name, types, parameters, __VA_ARGS__)                                      \
  template <CUB_EXT_UNPACK types>                                                                     \
  CUB_EXT_ABI_TAG static cudaError_t Name(CUB_EXT_UNPACK parameters, cudaStream_t stream = nullptr) { \
    std::size_t bytes = 1;                                                                            \
    const detail::call_context call{&bytes, bytes, stream};                                           \
    return __VA_ARGS__;                                                                               \
  }                                                                                                   \
  template <CUB_EXT_UNPACK types, class Env, detail::if_more_than_stream<Env> = 0>                    \
  CUB_EXT_ABI_TAG static cudaError_t Name(CUB_EXT_UNPACK parameters, Env&& env) {                     \
    std::size_t bytes = 1;                                                                            \
    const detail::call_context call = detail::context_in(env, &bytes, bytes);                         \
    return __VA_ARGS__;                                                                               \
  }

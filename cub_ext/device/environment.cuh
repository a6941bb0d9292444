// How a call finds its stream, its memory resource and its requirements in its last argument.
#pragma once

#if __has_include(<cuda/__execution/require.h>)  // From CCCL 3.1 on. The public headers compile far slower.
#include <cuda/__execution/determinism.h>
#include <cuda/__execution/require.h>
#include <cuda/__memory_resource/get_memory_resource.h>
#include <cuda/__stream/get_stream.h>
#define CUB_EXT_HAS_EXECUTION_ENV
#endif

#if __has_include(<cuda/__execution/tie_break.h>)  // From CCCL 3.5 on.
#include <cuda/__execution/output_ordering.h>
#include <cuda/__execution/tie_break.h>
#define CUB_EXT_HAS_ORDER_REQUIREMENTS
#endif

#include <cub_ext/core/operators.cuh>
#include <cub_ext/runtime/pool.cuh>

CUB_EXT_DETAIL_BEGIN

template <template <class> class Expression, class T, class = void>
inline constexpr bool has = false;
template <template <class> class Expression, class T>
inline constexpr bool has<Expression, T, std::void_t<Expression<T>>> = true;

/// As `cuda::stream_ref` has.
template <class T>
using stream_handle = std::enable_if_t<std::is_same_v<decltype(std::declval<T&>().get()), cudaStream_t>>;

template <class T>
using stream_member = std::enable_if_t<std::is_convertible_v<decltype(std::declval<T&>().stream()), cudaStream_t> ||
                                       has<stream_handle, decltype(std::declval<T&>().stream())>>;

/// As a `cuda::mr` resource has, or a reference to one.
template <class T>
using stream_ordered_memory = decltype(std::declval<std::remove_const_t<T>&>().deallocate(
    cudaStream_t{}, std::declval<std::remove_const_t<T>&>().allocate(cudaStream_t{}, 1, 1), 1, 1));

template <class T>
inline constexpr bool is_execution_env = false;

#ifdef CUB_EXT_HAS_EXECUTION_ENV
template <class T>
using stream_query = decltype(cuda::get_stream(std::declval<T&>()));
template <class T>
using resource_query = decltype(cuda::mr::__get_memory_resource(std::declval<T&>()));
template <class T>
using determinism_query =
    decltype(cuda::execution::determinism::__get_determinism(cuda::execution::__get_requirements(std::declval<T&>())));

template <class T>
inline constexpr bool answers_queries = has<stream_query, T> || has<resource_query, T> || has<determinism_query, T>;

template <class... Parts>
inline constexpr bool is_execution_env<cuda::std::execution::env<Parts...>> = true;
template <class Query, class Value>
inline constexpr bool is_execution_env<cuda::std::execution::prop<Query, Value>> = true;
#else
template <class T>
inline constexpr bool answers_queries = false;
#endif

#ifdef CUB_EXT_HAS_ORDER_REQUIREMENTS
template <class T>
using unsorted_query =
    std::enable_if_t<std::is_same_v<std::decay_t<decltype(cuda::execution::output_ordering::__get_output_ordering(
                                        cuda::execution::__get_requirements(std::declval<T&>())))>,
                                    cuda::execution::output_ordering::unsorted_t>>;
template <class T>
using later_ties_query =
    std::enable_if_t<std::is_same_v<std::decay_t<decltype(cuda::execution::tie_break::__get_tie_break(
                                        cuda::execution::__get_requirements(std::declval<T&>())))>,
                                    cuda::execution::tie_break::prefer_larger_index_t>>;
#endif

struct callable {
  void operator()();
};
template <class T>
struct beside_callable : T, callable {};
template <class T>
using only_call_operator = decltype(&beside_callable<T>::operator());

template <class T>
inline constexpr bool is_environment =
    std::is_convertible_v<T&, cudaStream_t> || has<stream_handle, T> || has<stream_member, T> ||
    has<stream_ordered_memory, T> || is_execution_env<std::remove_const_t<T>> || answers_queries<T>;

/// A function object may have a stream too. Of a final class nobody can tell, so it passes for one.
template <class T>
constexpr bool may_be_operator() {
  if constexpr (std::is_convertible_v<T, cudaStream_t> || std::is_integral_v<T> || is_execution_env<T> ||
                has<stream_handle, T> || has<stream_ordered_memory, T>) {
    return false;
  } else if constexpr (is_environment<T> && !std::is_final_v<T>) {
    return !has<only_call_operator, T>;
  } else {
    return true;
  }
}

/// Keeps an environment out of the place of an operator that another overload lacks.
template <class Operator>
using if_not_environment = std::enable_if_t<detail::may_be_operator<Operator>(), int>;

/// Does the same for an operator that has a default, with one error.
template <class Operator>
auto as_operator([[maybe_unused]] const Operator& op) {
  static_assert(detail::may_be_operator<Operator>(),
                "the stream is in an operator's place: pass {} for the default operator before it");
  if constexpr (detail::may_be_operator<Operator>()) {
    return op;
  } else {
    return cuda::std::equal_to<>{};
  }
}

/// Whether an environment is more than what passes for a `cudaStream_t`.
template <class Env>
using if_more_than_stream =
    std::enable_if_t<is_environment<std::decay_t<Env>> && !std::is_convertible_v<Env, cudaStream_t> &&
                         !detail::may_be_operator<std::decay_t<Env>>(),
                     int>;

/// What a call takes from its last argument. It refers to its argument, and so must not outlive the call.
class environment {
 public:
  environment(cudaStream_t stream = nullptr) : stream_(stream) {}

  template <class Argument, class Env = std::remove_reference_t<Argument>,
            std::enable_if_t<!std::is_same_v<std::remove_const_t<Env>, environment>, int> = 0,
            std::enable_if_t<is_environment<Env>, int> = 0>
  environment(Argument&& env) {
    if constexpr (std::is_convertible_v<Env&, cudaStream_t>) {
      stream_ = env;
    } else if constexpr (has<stream_handle, Env>) {
      stream_ = env.get();
    } else if constexpr (has<stream_member, Env>) {
      stream_ = environment(env.stream()).stream();
#ifdef CUB_EXT_HAS_EXECUTION_ENV
    } else if constexpr (has<stream_query, Env>) {
      stream_ = cuda::get_stream(env).get();
#endif
    }
    if constexpr (has<stream_ordered_memory, Env>) {
      draw_from<itself>(env);
#ifdef CUB_EXT_HAS_EXECUTION_ENV
    } else if constexpr (has<resource_query, Env>) {
      draw_from<cuda::mr::__get_memory_resource_t>(env);
    }
    if constexpr (has<determinism_query, Env>) {
      using namespace cuda::execution::determinism;
      using wanted = determinism_query<Env>;
      static_assert(std::is_same_v<wanted, not_guaranteed_t> || std::is_same_v<wanted, run_to_run_t> ||
                        std::is_same_v<wanted, gpu_to_gpu_t>,
                    "the determinisms that cub_ext gives are not_guaranteed, run_to_run and gpu_to_gpu");
#endif
    }
#ifdef CUB_EXT_HAS_ORDER_REQUIREMENTS
    static_assert(!has<later_ties_query, Env>, "cub_ext breaks ties towards the smaller index, and not the larger");
    waives_order_ = has<unsorted_query, Env>;
#endif
  }

  cudaStream_t stream() const { return stream_; }
  bool waives_order() const { return waives_order_; }

  /// Allocates if `memory` is null, and otherwise gives it back. As in CUB, a resource's exception becomes an error.
  cudaError_t exchange(void*& memory, std::size_t bytes) const {
    if (argument_ == nullptr)
      return reported(memory == nullptr ? allocate_scratch(&memory, bytes, stream_) : free_scratch(memory, stream_));
#ifdef __cpp_exceptions
    try {
#endif
      memory = exchange_(argument_, stream_, memory, bytes);
#ifdef __cpp_exceptions
    } catch (...) {
      memory = nullptr;
      cudaGetLastError();
    }
#endif
    return memory != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
  }

 private:
  struct itself {
    template <class T>
    T& operator()(T& resource) const {
      return resource;  // NOLINT(bugprone-return-const-ref-from-parameter): it is the caller's argument.
    }
  };

  template <class Query, class Env>
  void draw_from(Env& env) {
    argument_ = const_cast<std::remove_const_t<Env>*>(&env);
    exchange_ = [](void* argument, cudaStream_t stream, void* memory, std::size_t bytes) -> void* {
      const Query query{};
      auto&& found = query(*static_cast<Env*>(argument));
      auto& resource = const_cast<std::decay_t<decltype(found)>&>(found);
      if (memory == nullptr) return resource.allocate(stream, bytes, alignof(std::max_align_t));
      resource.deallocate(stream, memory, bytes, alignof(std::max_align_t));
      return memory;
    };
  }

  cudaStream_t stream_ = nullptr;
  bool waives_order_ = false;
  void* argument_ = nullptr;
  void* (*exchange_)(void*, cudaStream_t, void*, std::size_t) = nullptr;
};

CUB_EXT_DETAIL_END

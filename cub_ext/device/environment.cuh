// How a call finds its stream, its memory resource and its requirements in its last argument.
#pragma once

#include <cuda/version>

// The version decides what is included, so that a CCCL which lacks one of these headers stops the build. Before 3.4,
// requirements have no public header. The one for `get_memory_resource` would slow every build by a sixth.
#if CCCL_VERSION >= 3001000
#include <cuda/__memory_resource/get_memory_resource.h>

#include <cuda/stream>
#endif
#if CCCL_VERSION >= 3004000
#include <cuda/execution.determinism.h>
#include <cuda/execution.output_ordering.h>
#include <cuda/execution.require.h>
#elif CCCL_VERSION >= 3001000
#include <cuda/__execution/determinism.h>
#include <cuda/__execution/require.h>
#if CCCL_VERSION >= 3002000
#include <cuda/__execution/output_ordering.h>
#endif
#endif
#if CCCL_VERSION >= 3005000
#include <cuda/execution.tie_break.h>
#endif

#include <cub_ext/core/operators.cuh>
#include <cub_ext/core/sizes.cuh>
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

/// As Thrust's CUDA policies have, and ours. Asking for `on` first keeps other types from a user's own `get_stream`.
template <class T>
using policy_stream = decltype(void(std::declval<T&>().on(cudaStream_t{})), get_stream(std::declval<T&>()));

/// As a `cuda::mr` resource has, or a reference to one.
template <class T>
using stream_ordered_memory = decltype(std::declval<std::remove_const_t<T>&>().deallocate(
    cudaStream_t{}, std::declval<std::remove_const_t<T>&>().allocate(cudaStream_t{}, 1, 1), 1, 1));

// ---- Requirements.

template <class... Types>
struct type_list {
  template <class T>
  static constexpr bool contains = (std::is_same_v<T, Types> || ...);
};

#if CCCL_VERSION >= 3001000
template <class Query, class Value>
Query query_of(const cuda::std::execution::prop<Query, Value>&);

template <class... Parts>
type_list<Parts...> list_of_parts(const cuda::std::execution::env<Parts...>&);

/// `cuda::execution::require` makes a property whose value is an `env` of the requirements. Its query has no public
/// name.
using one_requirement = decltype(cuda::execution::require(cuda::execution::determinism::run_to_run));
using requirements_query = decltype(detail::query_of(std::declval<one_requirement>()));

template <class Env>
using stated_requirements = decltype(std::declval<const Env&>().query(requirements_query{}));

template <class Env>
using requirements_of = decltype(detail::list_of_parts(std::declval<stated_requirements<Env>>()));

static_assert(requirements_of<one_requirement>::contains<cuda::execution::determinism::run_to_run_t>,
              "cub_ext cannot read the requirements of this CCCL");

/// The requirements that every call meets.
using met_requirements = type_list<
#if CCCL_VERSION >= 3002000
    cuda::execution::output_ordering::sorted_t, cuda::execution::output_ordering::unsorted_t,
#endif
#if CCCL_VERSION >= 3005000
    cuda::execution::output_ordering::stable_sorted_t, cuda::execution::tie_break::unspecified_t,
    cuda::execution::tie_break::prefer_smaller_index_t,
#endif
    cuda::execution::determinism::not_guaranteed_t, cuda::execution::determinism::run_to_run_t,
    cuda::execution::determinism::gpu_to_gpu_t>;

template <class... Requirements>
constexpr void check_requirements(type_list<Requirements...> /*required*/) {
  static_assert((met_requirements::contains<Requirements> && ...),
                "cub_ext meets any determinism and any output ordering, and breaks ties towards the smaller index, but "
                "this environment requires something else");
}
#endif

/// Whether an environment accepts unsorted output. The build stops here if it requires what no call gives.
template <class Env>
constexpr bool accepts_any_order() {
#if CCCL_VERSION >= 3001000
  if constexpr (has<stated_requirements, Env>) {
    detail::check_requirements(requirements_of<Env>{});
#if CCCL_VERSION >= 3002000
    if (requirements_of<Env>::template contains<cuda::execution::output_ordering::unsorted_t>) return true;
#endif
  }
#endif
  return false;
}

// ---- Telling environments from operators.

struct callable {
  void operator()();
};
template <class T>
struct beside_callable : T, callable {};
template <class T>
using only_call_operator = decltype(&beside_callable<T>::operator());

/// Whether `T` is a class that surely has no call operator. Of a final class nobody can tell.
template <class T>
constexpr bool cannot_be_called() {
  if constexpr (std::is_class_v<T> && !std::is_final_v<T>) {
    return has<only_call_operator, T>;
  } else {
    return false;
  }
}

#if CCCL_VERSION >= 3001000
template <class T>
using stream_query = decltype(cuda::get_stream(std::declval<T&>()));
template <class T>
using resource_query = decltype(cuda::mr::get_memory_resource(std::declval<T&>()));

template <class T>
inline constexpr bool answers_queries = has<stream_query, T> || has<resource_query, T> || has<stated_requirements, T>;

/// A property is no operator, although it may inherit a call operator from its query.
template <class T>
inline constexpr bool is_property = false;
template <class Query, class Value>
inline constexpr bool is_property<cuda::std::execution::prop<Query, Value>> = true;
#else
template <class T>
inline constexpr bool answers_queries = false;
template <class T>
inline constexpr bool is_property = false;
#endif

/// As in newer CUB, any class may be an environment, even one that holds nothing, such as `cuda::execution::gpu`. An
/// older CCCL has no queries with which to find what an unknown class holds.
template <class T>
constexpr bool is_other_environment() {
  if constexpr (CCCL_VERSION >= 3001000 && detail::cannot_be_called<T>()) {
    return !is_iterator<T> && !is_size<T> && !std::is_same_v<T, keep_first>;
  } else {
    return is_property<T>;
  }
}

template <class T>
inline constexpr bool is_environment =
    std::is_convertible_v<T&, cudaStream_t> || has<stream_handle, T> || has<stream_member, T> ||
    has<policy_stream, T> || has<stream_ordered_memory, T> || answers_queries<T> ||
    detail::is_other_environment<std::remove_const_t<T>>();

/// A function object may have a member `stream()` too, and passes for an operator all the same.
template <class T>
constexpr bool may_be_operator() {
  if constexpr (std::is_convertible_v<T, cudaStream_t> || std::is_integral_v<T> || has<stream_handle, T> ||
                has<stream_ordered_memory, T> || is_property<T>) {
    return false;
  } else if constexpr (std::is_final_v<T>) {
    return has<stream_member, T> || !is_environment<T>;
  } else {
    return !is_environment<T> || !detail::cannot_be_called<T>();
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

template <class Env>
using if_environment =
    std::enable_if_t<is_environment<std::decay_t<Env>> && !detail::may_be_operator<std::decay_t<Env>>(), int>;

/// Whether an environment is more than what passes for a `cudaStream_t`.
template <class Env>
using if_more_than_stream = std::enable_if_t<!std::is_convertible_v<Env, cudaStream_t>, if_environment<Env>>;

// ---- Reading an environment.

/// The stream in an environment, or else the default one.
template <class Env>
cudaStream_t stream_in([[maybe_unused]] Env& env) {
  if constexpr (std::is_convertible_v<Env&, cudaStream_t>) {
    return env;
  } else if constexpr (has<stream_handle, Env>) {
    return env.get();
  } else if constexpr (has<stream_member, Env>) {
    auto&& stream = env.stream();
    return detail::stream_in(stream);
#if CCCL_VERSION >= 3001000
  } else if constexpr (has<stream_query, Env>) {
    return cuda::get_stream(env).get();
#endif
  } else if constexpr (has<policy_stream, Env>) {
    return get_stream(env);
  } else {
    return nullptr;
  }
}

/// What a call that is given no storage takes from its last argument. It refers to that argument, and so must not
/// outlive the call.
class environment {
 public:
  environment(cudaStream_t stream = nullptr) : stream_(stream) {}

  template <class Argument, class Env = std::remove_reference_t<Argument>,
            std::enable_if_t<!std::is_same_v<std::remove_const_t<Env>, environment>, int> = 0,
            std::enable_if_t<is_environment<Env>, int> = 0>
  environment(Argument&& env) : stream_(detail::stream_in(env)), waives_order_(detail::accepts_any_order<Env>()) {
    if constexpr (has<stream_ordered_memory, Env>) {
      draw_from<itself>(env);
#if CCCL_VERSION >= 3001000
    } else if constexpr (has<resource_query, Env>) {
      draw_from<cuda::mr::get_memory_resource_t>(env);
#endif
    }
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

// `cub_ext::env`, and how a call finds its stream, its memory resource and its requirements in its last argument.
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
constexpr bool meets_all(type_list<Requirements...> /*required*/) {
  return (met_requirements::contains<Requirements> && ...);
}
#endif

/// Whether every call gives what an environment requires.
template <class Env>
constexpr bool meets_requirements_of() {
#if CCCL_VERSION >= 3001000
  if constexpr (has<stated_requirements, Env>) {
    if (!detail::meets_all(requirements_of<Env>{})) return false;
  }
#endif
  return true;
}

/// Stops the build if an environment requires what no call gives.
template <class Env>
constexpr void check_requirements() {
  static_assert(detail::meets_requirements_of<Env>(),
                "cub_ext meets any determinism and any output ordering, and breaks ties towards the smaller index, but "
                "this environment requires something else");
}

/// Whether an environment accepts unsorted output.
template <class Env>
constexpr bool accepts_any_order() {
#if CCCL_VERSION >= 3002000
  if constexpr (has<stated_requirements, Env>) {
    if (requirements_of<Env>::template contains<cuda::execution::output_ordering::unsorted_t>) return true;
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

class env_storage;

CUB_EXT_DETAIL_END

namespace cub_ext {
namespace detail {

/// The pool as a memory resource that throws. scratch.cuh defines it, so that other headers need no exceptions.
struct pool_resource;

}  // namespace detail

/// Where a call runs, and where its temporary storage comes from: by default the library's stream-ordered pool.
///
/// It holds a memory resource by reference, so it must not outlive the object that it was made from.
class env {
 public:
  /// Whether `Env` is an environment, and requires nothing that our calls do not give.
  template <class Env>
  static constexpr bool can_serve = detail::is_environment<Env> && detail::meets_requirements_of<Env>();

  /// Runs on `stream`, with storage from the pool.
  env(cudaStream_t stream = nullptr) : stream_(stream) {}

  /// Takes the stream and the memory resource that `source` holds. It may be a `cuda::stream_ref`, a Thrust policy, a
  /// `cuda::mr` resource or, from CCCL 3.1 on, any class that answers CCCL's queries.
  template <class Source, class Env = std::remove_reference_t<Source>,
            std::enable_if_t<!std::is_base_of_v<env, Env>, int> = 0,
            std::enable_if_t<detail::is_environment<Env>, int> = 0>
  CUB_EXT_ABI_TAG env(Source&& source) : stream_(detail::stream_in(source)) {
    detail::check_requirements<Env>();
    if constexpr (detail::has<detail::stream_ordered_memory, Env>) {
      draw_from<itself>(source);
#if CCCL_VERSION >= 3001000
    } else if constexpr (detail::has<detail::resource_query, Env>) {
      draw_from<cuda::mr::get_memory_resource_t>(source);
#endif
    }
  }

  /// Runs on the stream of `where`, with storage from `resource`. A resource has `allocate(stream, bytes, alignment)`
  /// and `deallocate(stream, memory, bytes, alignment)`, as CCCL's memory resources do.
  template <class Resource>
  env(const env& where, Resource& resource) : stream_(where.stream_) {
    draw_from<itself>(resource);
  }

  /// The stream on which calls enqueue their work.
  cudaStream_t stream() const { return stream_; }

  /// Allocates in the order of `stream`, from the resource or else from the pool, and throws if that fails. It needs
  /// scratch.cuh, which the one-call API includes.
  template <class Pool = detail::pool_resource>
  CUB_EXT_ABI_TAG void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) const {
    if (source_ == nullptr) return Pool::allocate(stream, bytes, alignment);
    return allocate_(source_, stream, bytes, alignment);
  }

  /// Gives back what `allocate` returned, in the order of `stream`.
  template <class Pool = detail::pool_resource>
  CUB_EXT_ABI_TAG void deallocate(cudaStream_t stream, void* memory, std::size_t bytes, std::size_t alignment) const {
    if (source_ == nullptr) return Pool::deallocate(stream, memory, bytes, alignment);
    deallocate_(source_, stream, memory, bytes, alignment);
  }

 private:
  friend class detail::env_storage;

  /// The query that finds the resource in a source that is one.
  struct itself {
    template <class T>
    T& operator()(T& resource) const {
      return resource;  // NOLINT(bugprone-return-const-ref-from-parameter): it is the caller's argument.
    }
  };

  /// Makes storage come from the resource that `Query` finds in `source`.
  template <class Query, class Source>
  void draw_from(Source& source) {
    source_ = const_cast<std::remove_const_t<Source>*>(&source);
    allocate_ = [](void* held, cudaStream_t stream, std::size_t bytes, std::size_t alignment) -> void* {
      const Query query{};
      auto&& found = query(*static_cast<Source*>(held));
      return const_cast<std::decay_t<decltype(found)>&>(found).allocate(stream, bytes, alignment);
    };
    deallocate_ = [](void* held, cudaStream_t stream, void* memory, std::size_t bytes, std::size_t alignment) {
      const Query query{};
      auto&& found = query(*static_cast<Source*>(held));
      const_cast<std::decay_t<decltype(found)>&>(found).deallocate(stream, memory, bytes, alignment);
    };
  }

  // Libraries of different releases pass this type to each other, so these members never change.
  cudaStream_t stream_;
  void* source_ = nullptr;
  void* (*allocate_)(void*, cudaStream_t, std::size_t, std::size_t) = nullptr;
  void (*deallocate_)(void*, cudaStream_t, void*, std::size_t, std::size_t) = nullptr;
};

}  // namespace cub_ext

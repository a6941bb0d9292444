// Guesses from its type whether a user's function, iterator or item leads to other memory.
#pragma once

#include <cub_ext/core/arguments.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T, class... Numbers>
constexpr bool is_all_numbers();

template <class Key, class Value>
struct pair_as_aggregate {
  Key key;
  Value value;
};

/// A `KeyValuePair` is no aggregate, and counts as one number if an aggregate of its members is all numbers.
template <class T>
inline constexpr bool counts_as_number = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class Key, class Value>
inline constexpr bool counts_as_number<KeyValuePair<Key, Value>> =
    detail::is_all_numbers<pair_as_aggregate<Key, Value>>();

struct any_number {
  template <class T, std::enable_if_t<counts_as_number<T>, int> = 0>
  operator T() const;
};

struct any_member {
  template <class T>
  operator T() const;
};

template <class T, class Void, class... Members>
inline constexpr bool takes_members = false;
template <class T, class... Members>
inline constexpr bool takes_members<T, std::void_t<decltype(T{Members{}...})>, Members...> = true;

/// Whether `T` is an aggregate of up to eight numbers, and so holds no pointer.
template <class T, class... Numbers>
constexpr bool is_all_numbers() {
  if constexpr (!std::is_aggregate_v<T> || sizeof...(Numbers) > 8) {
    return false;
  } else if constexpr (takes_members<T, void, Numbers..., any_number>) {
    return detail::is_all_numbers<T, Numbers..., any_number>();
  } else {
    return !takes_members<T, void, Numbers..., any_member>;
  }
}

template <class T>
constexpr bool may_hold_pointer();

/// Whether any of a zip's columns may.
template <template <class...> class Tuple, class... Columns>
constexpr bool may_hold_pointer_among(const Tuple<Columns...>* /*tuple*/) {
  return (detail::may_hold_pointer<Columns>() || ...);
}

template <class T>
constexpr bool may_hold_pointer() {
  if constexpr (is_zip_iterator<T>) {
    using columns = std::decay_t<decltype(std::declval<T>().get_iterator_tuple())>;
    return detail::may_hold_pointer_among(static_cast<const columns*>(nullptr));
  } else if constexpr (is_transform_iterator<T>) {
    return detail::may_hold_pointer<std::decay_t<decltype(std::declval<T>().base())>>() ||
           detail::may_hold_pointer<std::decay_t<decltype(std::declval<T>().functor())>>();
  } else if constexpr (std::is_class_v<T> && alignof(T) >= alignof(void*)) {
    return !is_thrust_pointer<T> && !is_contiguous<T> && !counts_as_number<T> && !detail::is_all_numbers<T>();
  } else {
    return false;
  }
}

/// Whether any of these functions, iterators or items may lead to other memory. It is a guess, on which only speed and
/// the shapes of tiles depend. Plain pointers and zips of them do not count: the library streams through them.
template <class... Types>
inline constexpr bool may_read_memory = (detail::may_hold_pointer<Types>() || ...);

/// nvcc adds a pointer of its own to every `__host__ __device__` lambda that captures something.
template <class Function>
inline constexpr bool has_hidden_pointer =
#ifdef __CUDACC_EXTENDED_LAMBDA__
    __nv_is_extended_host_device_lambda_closure_type(Function) && may_read_memory<Function>;
#else
    false;
#endif

/// Whether such a lambda's own captures may lead to other memory. Only the host's pass can tell, where nvcc names them
/// in the lambda's type. So no kernel's type may depend on this: the host chooses between two that are both compiled.
template <class Function>
inline constexpr bool captures_may_read_memory = true;
template <template <bool, bool, bool, class, class, class...> class Wrapper, bool IsMutable, bool Converts,
          bool NeverThrows, class Tag, class Signature, class... Captures>
inline constexpr bool captures_may_read_memory<Wrapper<IsMutable, Converts, NeverThrows, Tag, Signature, Captures...>> =
    (... || std::is_pointer_v<std::remove_all_extents_t<Captures>>) ||
    may_read_memory<std::remove_cv_t<std::remove_all_extents_t<Captures>>...>;

CUB_EXT_DETAIL_END

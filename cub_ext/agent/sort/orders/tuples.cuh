// Tuples and pairs of numbers, as keys of a radix sort.
#pragma once

#include <cuda/std/utility>

#include <cub_ext/agent/sort/orders/radix.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Field>
inline constexpr bool is_radix_number = cuda::std::is_integral_v<Field> || is_float_key<Field>;

/// For a tuple or a pair of numbers, or of references to them, the `values` that it holds and their `bits`.
template <class Key>
struct number_tuple {
  static constexpr bool value = false;
  static constexpr bool has_only_built_in = false;
  static constexpr int bits = 0;
};

template <class... Fields>
struct number_tuple<cuda::std::tuple<Fields...>> {
  using values = cuda::std::tuple<std::decay_t<Fields>...>;
  static constexpr bool value = sizeof...(Fields) > 0 && (is_radix_number<std::decay_t<Fields>> && ...);
  /// The small floating-point types are classes, and a program may give them a `<` of its own.
  static constexpr bool has_only_built_in = value && (std::is_arithmetic_v<Fields> && ...);
  static constexpr int bits = 8 * (0 + ... + bytes_of<Fields>);
};

template <class First, class Second>
struct number_tuple<cuda::std::pair<First, Second>> : number_tuple<cuda::std::tuple<First, Second>> {};

/// The decomposer of such a key.
struct tuple_fields {
  template <class... Fields>
  CUB_EXT_DEVICE cuda::std::tuple<Fields&...> operator()(cuda::std::tuple<Fields...>& key) const {
    return tie(key, std::index_sequence_for<Fields...>{});
  }

  template <class First, class Second>
  CUB_EXT_DEVICE cuda::std::tuple<First&, Second&> operator()(cuda::std::pair<First, Second>& key) const {
    return {key.first, key.second};
  }

 private:
  template <class... Fields, std::size_t... Index>
  static CUB_EXT_DEVICE cuda::std::tuple<Fields&...> tie(cuda::std::tuple<Fields...>& key,
                                                         std::index_sequence<Index...> /*indices*/) {
    return cuda::std::tuple<Fields&...>(cuda::std::get<Index>(key)...);
  }
};

CUB_EXT_DETAIL_END

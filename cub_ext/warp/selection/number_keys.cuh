// The order of numbers, in the fewest instructions. A selection does little else with most of its keys.
#pragma once

#include <cub_ext/core/nan_greatest.cuh>
#include <cub_ext/platform/platform.cuh>

namespace cub_ext::detail {

template <class Key>
inline constexpr bool is_small_number = (cuda::std::is_integral_v<Key> || is_float_key<Key>) && sizeof(Key) <= 8;

/// It agrees with a radix sort's order, or if `HasOneNan`, with `nan_greatest`.
template <class Key, bool IsDescending, bool HasOneNan = false>
struct number_keys {
  using projection = unsigned_of<larger<std::size_t>(sizeof(Key), 4)>;
  static constexpr bool is_numeric = true;
  static constexpr bool is_strict = true;
  static constexpr int bits = 8 * bytes_of<Key>;

  /// What a floating-point zero projects to.
  static constexpr projection zero =
      !HasOneNan     ? projection{1} << (bits - 1)
      : IsDescending ? (~projection{0} >> (8 * bytes_of<projection> - bits)) - greatest_magnitude<Key>
                     : greatest_magnitude<Key>;

  /// An unsigned number of as many bits as the key, which rises in this order.
  static CUB_EXT_DEVICE projection project(const Key& key) {
    constexpr projection sign = projection{1} << (bits - 1);
    constexpr projection all_bits = sign | (sign - 1);
    if constexpr (is_float_key<Key>) {
      // A sign and a magnitude become one signed number, in which both zeros are the same.
      const auto raw = detail::from_bytes<cuda::std::make_signed_t<unsigned_of<sizeof(Key)>>>(&key);
      const cuda::std::make_signed_t<projection> extended = raw;  // NOLINT(*-signed-char-misuse): the sign is wanted.
      const auto if_negative = static_cast<projection>(extended >> (8 * bytes_of<projection> - 1));
      const projection magnitude = static_cast<projection>(extended) & (sign - 1);
      if constexpr (HasOneNan) {
        // Counted from minus infinity, the negative NaNs wrap around, and join the positive ones.
        constexpr auto infinity = static_cast<projection>(greatest_magnitude<Key>);
        const auto rising = smaller<projection>((magnitude ^ if_negative) - if_negative + infinity, 2 * infinity + 1);
        return IsDescending ? all_bits - rising : rising;
      } else {
        // Hidden from the compiler, these three make one addition.
        const projection flipped = detail::opaque(magnitude ^ if_negative);
        const projection middle = detail::opaque(sign);
        return IsDescending ? middle + if_negative - flipped : middle + flipped - if_negative;
      }
    } else {
      return projection{detail::ordered_bits(key)} ^ (IsDescending ? all_bits : 0);
    }
  }
};

template <class Order>
inline constexpr bool orders_floats = false;
template <class Key, bool IsDescending, bool HasOneNan>
inline constexpr bool orders_floats<number_keys<Key, IsDescending, HasOneNan>> = is_float_key<Key>;

}  // namespace cub_ext::detail

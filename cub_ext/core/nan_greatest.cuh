// The order of NumPy and of `torch.topk`, in which every NaN is the greatest number.
#pragma once

#include <cuda/std/functional>

#include <cub_ext/core/radix_keys.cuh>

namespace cub_ext {
namespace detail {

/// The bits of the greatest magnitude that is no NaN.
template <class Key>
inline constexpr std::uint64_t greatest_magnitude = std::is_same_v<Key, double>          ? 0x7ff0000000000000
                                                    : std::is_same_v<Key, float>         ? 0x7f800000
                                                    : std::is_same_v<Key, __nv_bfloat16> ? 0x7f80
                                                    : std::is_same_v<Key, __half>        ? 0x7c00
                                                    : std::is_same_v<Key, __nv_fp8_e5m2> ? 0x7c
                                                                                         : 0x7e;

/// Turns every NaN into the one that a radix sort puts last.
template <class Key>
CUB_EXT_HOST_DEVICE Key with_one_nan(const Key& key) {
  if constexpr (is_float_key<Key>) {
    using word = unsigned_of<sizeof(Key)>;
    constexpr auto magnitude = static_cast<word>(static_cast<word>(~word{0}) >> 1);
    const auto bits = detail::from_bytes<word>(&key);
    const word found = (bits & magnitude) > static_cast<word>(greatest_magnitude<Key>) ? magnitude : bits;
    return detail::from_bytes<Key>(&found);
  } else {
    return key;
  }
}

}  // namespace detail

/// The order of numbers in which all NaNs are equal, and greater than infinity. Both zeros are equal too.
///
/// It is a comparator: `nan_greatest<>{}` ascends, and `nan_greatest<cuda::std::greater<>>{}` descends. Sorts and top-k
/// know it, and order the keys by their bits. `nan_greatest<>{}` also serves as the decomposer of a radix sort.
template <class Compare = cuda::std::less<>>
struct nan_greatest {
  static_assert(std::is_same_v<Compare, cuda::std::less<>> || std::is_same_v<Compare, cuda::std::greater<>>,
                "nan_greatest takes cuda::std::less<> or cuda::std::greater<>");

  template <class Key>
  CUB_EXT_HOST_DEVICE bool operator()(const Key& a, const Key& b) const {
    return Compare{}(detail::ordered_bits(detail::with_one_nan(a)), detail::ordered_bits(detail::with_one_nan(b)));
  }

  template <class Key, class Own = Compare, std::enable_if_t<std::is_same_v<Own, cuda::std::less<>>, int> = 0>
  CUB_EXT_HOST_DEVICE cuda::std::tuple<Key> operator()(const Key& key) const {
    return cuda::std::tuple<Key>(detail::with_one_nan(key));
  }
};

}  // namespace cub_ext

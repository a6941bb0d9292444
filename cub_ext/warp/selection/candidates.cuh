// A *candidate* is a key with its position. No two are equal, and of equal keys the earlier precedes the later.
#pragma once

#include <cub_ext/core/uninitialized.cuh>

namespace cub_ext::detail {

template <class Key, class Position>
struct alignas(larger(alignof(Key), sizeof(Key) <= 8 ? 2 * larger(sizeof(Key), sizeof(Position)) : sizeof(Position)))
    candidate {
  /// The position of a bound that follows every candidate with its key.
  static constexpr auto no_position = static_cast<Position>(~std::make_unsigned_t<Position>{0} >> 1);

  Position position;
  uninitialized<Key> key;
};

/// The order of candidates. `Order` is a sort's order, and candidates hold its projections. `Position` is `int` or
/// `std::int64_t`, and also counts them.
template <class Order, class Position>
struct candidate_order {
  using key = typename Order::projection;
  using position = Position;
  using candidate = detail::candidate<key, Position>;
  static constexpr bool is_numeric = Order::is_numeric;

  Order order;

  static CUB_EXT_DEVICE candidate make(const key& own, Position place) {
    candidate made;
    made.position = place;
    made.key.set(own);
    return made;
  }

  /// A bound that follows all candidates.
  static CUB_EXT_DEVICE candidate last() {
    candidate made{candidate::no_position, {}};
    if constexpr (is_numeric) made.key.set(~key{0});
    return made;
  }

  /// A comparator is called once, and never with a key beside itself or with that of `last()`.
  CUB_EXT_DEVICE bool precedes(candidate a, candidate b) {
    if constexpr (is_numeric && sizeof(candidate) == 8) {
      return detail::from_bytes<std::uint64_t>(&a) < detail::from_bytes<std::uint64_t>(&b);
    } else if constexpr (is_numeric) {
      return (a.key.get() < b.key.get()) | ((a.key.get() == b.key.get()) & (a.position < b.position));
    } else {
      if (a.position == b.position || a.position == candidate::no_position) return false;
      if (b.position == candidate::no_position) return true;
      const bool is_earlier = a.position < b.position;
      candidate later = is_earlier ? b : a;
      candidate earlier = is_earlier ? a : b;
      return order.precedes(later.key.get(), earlier.key.get()) != is_earlier;
    }
  }
};

/// Makes the greatest under `Less` come first.
template <class Less>
struct reversed_less {
  Less less;

  template <class Key>
  CUB_EXT_DEVICE bool operator()(Key& a, Key& b) {
    return static_cast<bool>(less(b, a));
  }
};

}  // namespace cub_ext::detail

// What a search for needles in a sorted range looks for, and where it puts what it finds.
#pragma once

#include <functional>

#include <cub_ext/core/contract.cuh>
#include <cub_ext/core/originals.cuh>
#include <cub_ext/tile/merge_path.cuh>

CUB_EXT_DETAIL_BEGIN

/// What a search finds for each needle: a `bound`, and an `end` that lies at or after it.
enum class sought : std::uint8_t {
  lower,     ///< Both are the lower bound.
  upper,     ///< Both are the upper bound.
  both,      ///< The lower bound and the upper.
  presence,  ///< The lower bound, and one more if that item matches.
};

/// Calls a user's comparator as the standard searches do. It never compares two needles, or two items. Each may be an
/// `original`.
template <sought What, class Less>
struct needle_order {
  using comparator = Less;
  Less less;

  /// Whether the item lies before the needle's bound.
  template <class Item, class Needle>
  CUB_EXT_DEVICE bool operator()(const Item& item, const Needle& needle) {
    if constexpr (What == sought::upper) {
      return matches(item, needle);
    } else {
      return static_cast<bool>(detail::call_on_items(less, item, needle));
    }
  }

  /// @pre The item does not lie before the needle's lower bound.
  template <class Item, class Needle>
  CUB_EXT_DEVICE bool matches(const Item& item, const Needle& needle) {
    return !static_cast<bool>(detail::call_on_items(less, needle, item));
  }

  /// The `end` that goes with a `bound` among `size` items, which `item_at` reads.
  template <class Index, class ItemAt, class Needle>
  CUB_EXT_DEVICE Index end_from(Index bound, [[maybe_unused]] ItemAt item_at, [[maybe_unused]] Index size,
                                [[maybe_unused]] const Needle& needle) {
    if constexpr (What == sought::both) {
      return detail::gallop<Index>(bound, size, bound, 1, [&](Index at) { return matches(item_at(at), needle); });
    } else if constexpr (What == sought::presence) {
      return bound + (bound < size && matches(item_at(bound), needle) ? 1 : 0);
    } else {
      return bound;
    }
  }
};

template <sought What, class Less>
inline constexpr bool keeps_types<needle_order<What, Less>> = true;

/// Compares an integer key of any type with a number that is not negative.
struct key_below_number {
  template <class Key>
  CUB_EXT_DEVICE bool operator()(Key key, std::int64_t number) const {
    using wide = std::conditional_t<std::is_signed_v<Key>, std::int64_t, std::uint64_t>;
    return static_cast<wide>(key) < static_cast<wide>(number);
  }
};

template <class Key>
inline constexpr bool is_strict_order<key_below_number, Key> = true;

template <>
struct by_value<key_below_number> : ignores_addresses {};
template <class T>
struct by_value<std::less<T>> : ignores_addresses {};
template <class T>
struct by_value<std::greater<T>> : ignores_addresses {};

template <class Results>
struct bounds_contract {
  static const std::int64_t needle, bound, end;

  CUB_EXT_REQUIRE_MEMBER(Results, sought, wanted);
  /// Takes what was found for the needle with that index.
  CUB_EXT_REQUIRE_MEMBER(Results, void, put(needle, bound, end));
};

/// One bound for each needle, or whether it is present.
template <sought What, class Out>
struct one_result {
  static constexpr sought wanted = What;
  Out out;

  CUB_EXT_DEVICE void put(std::int64_t needle, std::int64_t bound, [[maybe_unused]] std::int64_t end) {
    if constexpr (What == sought::presence) {
      out[needle] = end > bound;
    } else {
      out[needle] = bound;
    }
  }
};

template <class LowerOut, class UpperOut>
struct both_bounds {
  static constexpr sought wanted = sought::both;
  LowerOut lower_out;
  UpperOut upper_out;

  CUB_EXT_DEVICE void put(std::int64_t needle, std::int64_t bound, std::int64_t end) {
    lower_out[needle] = bound;
    upper_out[needle] = end;
  }
};

CUB_EXT_DETAIL_END

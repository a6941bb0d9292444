// The order of a user's comparator.
#pragma once

#include <cub_ext/core/may_read_memory.cuh>
#include <cub_ext/core/operators.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Key, class Less, bool LooksUp = may_read_memory<Key, Less>>
struct comparator_order {
  using projection = Key;
  static constexpr bool is_numeric = false;
  static constexpr bool has_digits = false;
  static constexpr bool is_strict = is_strict_order<Less, Key>;
  static constexpr bool runs_users_code = !is_strict;
  static constexpr bool looks_up = LooksUp;

  Less less;

  CUB_EXT_DEVICE Key& project(Key& key) const { return key; }
  CUB_EXT_DEVICE bool precedes(Key& a, Key& b) { return static_cast<bool>(less(a, b)); }
  CUB_EXT_DEVICE bool operator()(Key& a, Key& b) { return precedes(a, b); }
};

CUB_EXT_DETAIL_END

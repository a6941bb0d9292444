// Searches and joins as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_find.cuh>
#include <cub_ext/device/device_join.cuh>
#include <cub_ext/device/one_call/macros.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// `DeviceFind::FindIf`.
template <class In, class Index, class Predicate>
void find_if(In&& in, Index&& index, Predicate predicate, const env& where = {}) {
  CUB_EXT_ONE_CALL(DeviceFind::FindIf, detail::start_of(in), CUB_EXT_HOLDING(index, 1), predicate, detail::size_of(in));
}

/// `DeviceFind::SortedKeysToOffsets`.
template <class Keys, class Offsets, class KeyCount>
void sorted_keys_to_offsets(Keys&& keys, Offsets&& offsets, KeyCount num_keys, const env& where = {}) {
  const std::int64_t needed = detail::one_more_than(num_keys).capacity;
  CUB_EXT_ONE_CALL(DeviceFind::SortedKeysToOffsets, detail::start_of(keys), CUB_EXT_HOLDING(offsets, needed),
                   detail::size_of(keys), num_keys);
}

#define CUB_EXT_BOUND(function, Name)                                                                              \
  template <class Range, class Values, class Out, class Less = cuda::std::less<>>                                  \
  void function(Range&& range, Values&& values, Out&& out, Less less = {}, const env& where = {}) {                \
    CUB_EXT_ONE_CALL(DeviceFind::Name, CUB_EXT_KEYS(range), CUB_EXT_KEYS(values), CUB_EXT_AS_LONG_AS(out, values), \
                     detail::operator_of(less));                                                                   \
  }

#define CUB_EXT_BOTH_BOUNDS(function, Name)                                                                            \
  template <class Range, class Values, class Lower, class Upper, class Less = cuda::std::less<>>                       \
  void function(Range&& range, Values&& values, Lower&& lower, Upper&& upper, Less less = {}, const env& where = {}) { \
    CUB_EXT_ONE_CALL(DeviceFind::Name, CUB_EXT_KEYS(range), CUB_EXT_KEYS(values), CUB_EXT_AS_LONG_AS(lower, values),   \
                     CUB_EXT_AS_LONG_AS(upper, values), detail::operator_of(less));                                    \
  }

#define CUB_EXT_JOIN_PAIRS(function, Name)                                                                       \
  template <class Left, class Right, class LeftOut, class RightOut, class Count, class Less = cuda::std::less<>> \
  void function(Left&& left, Right&& right, LeftOut&& left_indices, RightOut&& right_indices, Count&& count,     \
                Less less = {}, const env& where = {}) {                                                         \
    CUB_EXT_ONE_CALL(DeviceJoin::Name, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices),   \
                     detail::sink_of(right_indices), CUB_EXT_HOLDING(count, 1), detail::operator_of(less));      \
  }

#define CUB_EXT_JOIN_ROWS(function, Name)                                                                      \
  template <class Left, class Right, class Out, class Count, class Less = cuda::std::less<>>                   \
  void function(Left&& left, Right&& right, Out&& left_indices, Count&& count, Less less = {},                 \
                const env& where = {}) {                                                                       \
    CUB_EXT_ONE_CALL(DeviceJoin::Name, CUB_EXT_KEYS(left), CUB_EXT_KEYS(right), detail::sink_of(left_indices), \
                     CUB_EXT_HOLDING(count, 1), detail::operator_of(less));                                    \
  }

CUB_EXT_BOUND(lower_bound, LowerBound)
CUB_EXT_BOUND(upper_bound, UpperBound)
CUB_EXT_BOTH_BOUNDS(equal_range, EqualRange)
CUB_EXT_BOUND(lower_bound_sorted_values, LowerBoundSortedValues)
CUB_EXT_BOUND(upper_bound_sorted_values, UpperBoundSortedValues)
CUB_EXT_BOTH_BOUNDS(equal_range_sorted_values, EqualRangeSortedValues)
CUB_EXT_JOIN_PAIRS(inner_join, Inner)
CUB_EXT_JOIN_PAIRS(left_join, Left)
CUB_EXT_JOIN_ROWS(semi_join, Semi)
CUB_EXT_JOIN_ROWS(anti_join, Anti)

#undef CUB_EXT_BOTH_BOUNDS
#undef CUB_EXT_BOUND
#undef CUB_EXT_JOIN_PAIRS
#undef CUB_EXT_JOIN_ROWS

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext

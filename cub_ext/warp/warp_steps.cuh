// Shuffles of any type, and the warp scan that the agents and the block collectives share.
#pragma once

#include <cub_ext/warp/thread_steps.cuh>

namespace cub_ext::detail {

/// Passes each 32-bit word of `value` through `move`.
template <class T, class Move>
CUB_EXT_DEVICE T move_words(const T& value, Move move) {
  constexpr int count = divide_up(bytes_of<T>, 4);
  std::uint32_t words[count];
  words[count - 1] = 0;
  memcpy(words, static_cast<const void*>(&value), sizeof(T));
#pragma unroll(unroll_words<count>)
  for (int word = 0; word < count; ++word) words[word] = move(words[word]);
  return detail::from_bytes<T>(words);
}

template <class T>
CUB_EXT_DEVICE T shuffle(const T& value, int source, unsigned members = all_lanes, int width = warp_threads) {
  return detail::move_words(value, [=](std::uint32_t word) { return __shfl_sync(members, word, source, width); });
}

template <class T>
CUB_EXT_DEVICE T shuffle_up(const T& value, int distance, unsigned members = all_lanes) {
  return detail::move_words(value, [=](std::uint32_t word) { return __shfl_up_sync(members, word, distance); });
}

template <class T>
CUB_EXT_DEVICE T shuffle_down(const T& value, int distance, unsigned members = all_lanes) {
  return detail::move_words(value, [=](std::uint32_t word) { return __shfl_down_sync(members, word, distance); });
}

template <class T>
CUB_EXT_DEVICE T shuffle_xor(const T& value, int flip, unsigned members = all_lanes) {
  return detail::move_words(value, [=](std::uint32_t word) { return __shfl_xor_sync(members, word, flip); });
}

/// Inclusive scan over a group of `Lanes` adjacent lanes, of which this is number `lane`.
///
/// Lane k's result depends on lanes 0 to k alone, in a fixed grouping. Lanes from `valid` on take part in the shuffles,
/// but `op` never sees their values, and their results are unspecified.
template <int Lanes = warp_threads, class T, class Operator>
CUB_EXT_DEVICE void warp_scan_in_place(uninitialized<T>& value, Operator&& op, [[maybe_unused]] int lane,
                                       [[maybe_unused]] int valid = Lanes,
                                       [[maybe_unused]] unsigned members = all_lanes) {
#pragma unroll(sizeof(T) <= 64 ? 5 : 1)
  for (int distance = 1; distance < Lanes; distance *= 2) {
    if constexpr (Lanes == warp_threads && is_integer_sum<std::decay_t<Operator>, T>) {
      value.set(detail::add_lane_below(value.get(), distance));
    } else {
      const uninitialized<T> earlier = detail::shuffle_up(value, distance, members);
      if (lane >= distance && lane < valid) value.set(static_cast<T>(op(earlier.get(), value.get())));
    }
  }
}

template <int Lanes = warp_threads, class T, class Operator>
CUB_EXT_DEVICE T warp_inclusive_scan(const T& value, Operator&& op, int lane, int valid = Lanes,
                                     unsigned members = all_lanes) {
  uninitialized<T> result;
  result.set(value);
  detail::warp_scan_in_place<Lanes>(result, op, lane, valid, members);
  return result.get();
}

/// Given a lane's `own` value and its `inclusive` scan, folds the values of the earlier lanes into `prefix`.
template <class T, class Operator>
CUB_EXT_DEVICE void append_earlier_lanes(maybe<T>& prefix, [[maybe_unused]] const T& own, const T& inclusive,
                                         Operator& op, [[maybe_unused]] int lane,
                                         [[maybe_unused]] unsigned members = all_lanes) {
  if constexpr (is_integer_sum<Operator, T>) {
    prefix.append(static_cast<T>(inclusive - own), op);
  } else {
    const T earlier = detail::shuffle_up(inclusive, 1, members);
    if (lane > 0) prefix.append(earlier, op);
  }
}

}  // namespace cub_ext::detail

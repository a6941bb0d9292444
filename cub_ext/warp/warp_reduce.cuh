// WarpReduce: sums and reductions over the lanes of a warp, by shuffles.
#pragma once

#include <cub_ext/warp/logical_warp.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

namespace cub_ext {

/// Reduces one `T` per lane, within each logical warp of `Lanes` adjacent lanes.
///
/// The whole logical warp makes each call. `op` must be associative, and need not commute. Only the first lane of the
/// logical warp, or of each segment, gets a result.
template <class T, int Lanes = detail::warp_threads>
class WarpReduce {
  static_assert(detail::check_item<T>());
  using plus = cuda::std::plus<>;

 public:
  using TempStorage = detail::no_storage;

  WarpReduce() = default;
  CUB_EXT_DEVICE explicit WarpReduce(TempStorage& /*storage*/) {}

  /// Only the first `valid` lanes count. It is the same positive number in every lane.
  template <class Operator>
  CUB_EXT_DEVICE T Reduce(T input, Operator op, int valid = Lanes) {
    return detail::warp_reduce<Lanes>(input, op, warp_.lane, valid, warp_.members);
  }

  /// A segment starts at lane 0 and at each lane whose flag is true.
  template <class Operator, class Flag>
  CUB_EXT_DEVICE T HeadSegmentedReduce(T input, Flag is_head, Operator op) {
    return reduce_segments(input, flagged_lanes(is_head) >> 1, op);
  }

  /// A segment ends with the last lane and with each lane whose flag is true.
  template <class Operator, class Flag>
  CUB_EXT_DEVICE T TailSegmentedReduce(T input, Flag is_tail, Operator op) {
    return reduce_segments(input, flagged_lanes(is_tail), op);
  }

  CUB_EXT_DEVICE T Sum(T input, int valid = Lanes) { return Reduce(input, plus{}, valid); }

  template <class Flag>
  CUB_EXT_DEVICE T HeadSegmentedSum(T input, Flag is_head) {
    return HeadSegmentedReduce(input, is_head, plus{});
  }

  template <class Flag>
  CUB_EXT_DEVICE T TailSegmentedSum(T input, Flag is_tail) {
    return TailSegmentedReduce(input, is_tail, plus{});
  }

 private:
  template <class Flag>
  CUB_EXT_DEVICE unsigned flagged_lanes(const Flag& flag) const {
    return __ballot_sync(warp_.members, static_cast<bool>(flag)) >> warp_.first;
  }

  template <class Operator>
  CUB_EXT_DEVICE T reduce_segments(const T& input, unsigned tails, Operator& op) const {
    const int end = warp_.lane + __ffs(static_cast<int>((tails | 1U << (Lanes - 1)) >> warp_.lane));
    return detail::warp_reduce_until<Lanes>(input, op, warp_.lane, end, warp_.members);
  }

  detail::logical_warp<Lanes> warp_;
};

}  // namespace cub_ext

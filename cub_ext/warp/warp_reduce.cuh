// WarpReduce: sums and reductions over the lanes of a warp, by shuffles.
#pragma once

#include <cub_ext/warp/logical_warp.cuh>
#include <cub_ext/warp/reduce_steps.cuh>
#include <cub_ext/warp/static_size.cuh>

namespace cub_ext {

/// Reduces one `T` per lane, or a range of a fixed size per lane, within each logical warp of `Lanes` adjacent lanes.
///
/// The whole logical warp makes each call. `op` must be associative, and need not commute. Only the first lane of the
/// logical warp, or of each segment, gets a result, except from the calls whose names start with `All`.
template <class T, int Lanes = detail::warp_threads>
class WarpReduce {
  using plus = cuda::std::plus<>;
  using minimum = detail::minimum<>;
  using maximum = detail::maximum<>;

  /// An item may be a range itself.
  template <class Range>
  using if_range = std::enable_if_t<detail::has_static_size<Range> && !std::is_convertible_v<const Range&, T>, int>;

 public:
  using TempStorage = detail::no_storage;

  WarpReduce() = default;
  CUB_EXT_DEVICE WarpReduce(TempStorage& /*storage*/) {}

  /// Only the first `valid` lanes count. It is the same positive number in every lane.
  template <class Operator>
  CUB_EXT_DEVICE T Reduce(T input, Operator op, int valid = Lanes) {
    return detail::warp_reduce<Lanes>(input, op, warp_.lane, valid, warp_.members);
  }

  /// Each lane first combines its own range, from left to right and in the type that `op` returns for its items.
  template <class Range, class Operator, if_range<Range> = 0>
  CUB_EXT_DEVICE T Reduce(const Range& inputs, Operator op) {
    return Reduce(reduce_range(inputs, op), op);
  }

  /// Gives every lane of the logical warp what `Reduce` gives the first. Only the first `valid` lanes' inputs count.
  template <class Operator>
  CUB_EXT_DEVICE T AllReduce(T input, Operator op, int valid = Lanes) {
    return detail::warp_all_reduce<Lanes>(input, op, warp_.lane, valid, warp_.first, warp_.members);
  }

  /// Gives every lane of the logical warp the total of all the lanes' ranges.
  template <class Range, class Operator, if_range<Range> = 0>
  CUB_EXT_DEVICE T AllReduce(const Range& inputs, Operator op) {
    return AllReduce(reduce_range(inputs, op), op);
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
  CUB_EXT_DEVICE T Min(T input, int valid = Lanes) { return Reduce(input, minimum{}, valid); }
  CUB_EXT_DEVICE T Max(T input, int valid = Lanes) { return Reduce(input, maximum{}, valid); }

  template <class Range, if_range<Range> = 0>
  CUB_EXT_DEVICE T Sum(const Range& inputs) {
    return Reduce(inputs, plus{});
  }

  template <class Range, if_range<Range> = 0>
  CUB_EXT_DEVICE T Min(const Range& inputs) {
    return Reduce(inputs, minimum{});
  }

  template <class Range, if_range<Range> = 0>
  CUB_EXT_DEVICE T Max(const Range& inputs) {
    return Reduce(inputs, maximum{});
  }

  CUB_EXT_DEVICE T AllSum(T input, int valid = Lanes) { return AllReduce(input, plus{}, valid); }
  CUB_EXT_DEVICE T AllMin(T input, int valid = Lanes) { return AllReduce(input, minimum{}, valid); }
  CUB_EXT_DEVICE T AllMax(T input, int valid = Lanes) { return AllReduce(input, maximum{}, valid); }

  template <class Range, if_range<Range> = 0>
  CUB_EXT_DEVICE T AllSum(const Range& inputs) {
    return AllReduce(inputs, plus{});
  }

  template <class Range, if_range<Range> = 0>
  CUB_EXT_DEVICE T AllMin(const Range& inputs) {
    return AllReduce(inputs, minimum{});
  }

  template <class Range, if_range<Range> = 0>
  CUB_EXT_DEVICE T AllMax(const Range& inputs) {
    return AllReduce(inputs, maximum{});
  }

  template <class Flag>
  CUB_EXT_DEVICE T HeadSegmentedSum(T input, Flag is_head) {
    return HeadSegmentedReduce(input, is_head, plus{});
  }

  template <class Flag>
  CUB_EXT_DEVICE T TailSegmentedSum(T input, Flag is_tail) {
    return TailSegmentedReduce(input, is_tail, plus{});
  }

 private:
  template <class Range, class Operator>
  static CUB_EXT_DEVICE T reduce_range(const Range& inputs, Operator& op) {
    constexpr int count = static_cast<int>(detail::static_size<Range, 0>);
    detail::result_of<Operator, decltype(inputs[0]), decltype(inputs[0])> total = inputs[0];
#pragma unroll
    for (int item = 1; item < count; ++item) total = op(total, inputs[item]);
    return static_cast<T>(total);
  }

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

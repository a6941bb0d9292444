// WarpReduceBatched: several reductions over the lanes of a warp, which share their shuffles.
#pragma once

#include <cub_ext/warp/logical_warp.cuh>
#include <cub_ext/warp/reduce_steps.cuh>
#include <cub_ext/warp/static_size.cuh>

namespace cub_ext {

/// Each lane has one `T` of each of `Batches` batches, and each batch is reduced over a logical warp of `Lanes`.
///
/// `op` must be associative, and need not commute. A lane has room for `Batches / Lanes` results, rounded up. Those
/// past the last batch are unspecified. With `SyncPhysicalWarp`, which is faster, the whole physical warp makes the
/// call.
template <class T, int Batches, int Lanes = detail::warp_threads, bool SyncPhysicalWarp = false>
class WarpReduceBatched {
  static_assert(detail::is_power_of_two(Lanes), "a batched reduction needs a power of two of lanes");
  static_assert(Batches >= 0, "the number of batches cannot be negative");
  static constexpr int results = detail::divide_up(Batches, Lanes);
  using plus = cuda::std::plus<>;

 public:
  using TempStorage = detail::no_storage;

  WarpReduceBatched() = default;
  CUB_EXT_DEVICE WarpReduceBatched(TempStorage& /*storage*/) {}

  /// Lane i gets the result of batch i.
  template <class Inputs, class Operator>
  [[nodiscard]] CUB_EXT_DEVICE T Reduce(const Inputs& inputs, Operator op) {
    static_assert(results == 1, "with no batch, or more than there are lanes, use ReduceToStriped or ReduceToBlocked");
    return result<0, 1>(inputs, op);
  }

  template <class Inputs, class Outputs, class Operator>
  CUB_EXT_DEVICE void ReduceToStriped(const Inputs& inputs, Outputs& outputs, Operator op) {
    reduce<Lanes, 1>(inputs, outputs, op);
  }

  template <class Inputs, class Outputs, class Operator>
  CUB_EXT_DEVICE void ReduceToBlocked(const Inputs& inputs, Outputs& outputs, Operator op) {
    reduce<1, results>(inputs, outputs, op);
  }

  template <class Inputs>
  [[nodiscard]] CUB_EXT_DEVICE T Sum(const Inputs& inputs) {
    return Reduce(inputs, plus{});
  }

  template <class Inputs, class Outputs>
  CUB_EXT_DEVICE void SumToStriped(const Inputs& inputs, Outputs& outputs) {
    ReduceToStriped(inputs, outputs, plus{});
  }

  template <class Inputs, class Outputs>
  CUB_EXT_DEVICE void SumToBlocked(const Inputs& inputs, Outputs& outputs) {
    ReduceToBlocked(inputs, outputs, plus{});
  }

 private:
  /// Output i of lane l is batch `i * OutputStride + l * LaneStride`. All are read before any is written.
  template <int OutputStride, int LaneStride, int Output = 0, class Inputs, class Outputs, class Operator>
  CUB_EXT_DEVICE void reduce([[maybe_unused]] const Inputs& inputs, [[maybe_unused]] Outputs& outputs,
                             [[maybe_unused]] Operator& op) {
    static_assert(detail::static_size<Outputs, results> == results, "a lane has Batches / Lanes outputs, rounded up");
    if constexpr (Output < results) {
      const T total = result<Output * OutputStride, LaneStride>(inputs, op);
      reduce<OutputStride, LaneStride, Output + 1>(inputs, outputs, op);
      outputs[Output] = total;
    }
  }

  /// Lane l gets the total of batch `First + l * Stride`.
  template <int First, int Stride, class Inputs, class Operator>
  CUB_EXT_DEVICE T result(const Inputs& inputs, Operator& op) {
    static_assert(detail::static_size<Inputs, Batches> == Batches, "a lane has one input for each batch");
    if constexpr (Lanes == detail::warp_threads && detail::reduces_in_one_instruction<Operator, T> && Batches <= 8) {
      T mine = inputs[0];
#pragma unroll
      for (int batch = 0; batch < Batches; ++batch) {
        const T total = detail::warp_reduce<Lanes, T>(inputs[batch], op, warp_.lane, Lanes);
        if (batch == 0 || batch == warp_.lane) mine = total;
      }
      return mine;
    } else {
      return fold<Lanes, First, Stride>(inputs, op);
    }
  }

  /// The same within each group of `Width` lanes. Its two halves each fold twice as many batches as they have lanes,
  /// and swap what the other keeps, so that one shuffle serves two batches.
  template <int Width, int First, int Stride, class Inputs, class Operator>
  CUB_EXT_DEVICE T fold(const Inputs& inputs, [[maybe_unused]] Operator& op) {
    if constexpr (Width == 1) {
      return inputs[First];
    } else {
      constexpr int half = Width / 2;
      constexpr int second = First + half * Stride;
      const T low = fold<half, First, Stride>(inputs, op);
      T high = low;
      if constexpr (second < Batches) high = fold<half, second, Stride>(inputs, op);
      const bool is_later = (warp_.lane & half) != 0;
      const T theirs =
          detail::shuffle_xor(T(is_later ? low : high), half, SyncPhysicalWarp ? detail::all_lanes : warp_.members);
      if constexpr (detail::commutes<Operator, T>) {
        return static_cast<T>(op(T(is_later ? high : low), theirs));
      } else {
        return static_cast<T>(op(T(is_later ? theirs : low), T(is_later ? high : theirs)));
      }
    }
  }

  detail::logical_warp<Lanes> warp_;
};

}  // namespace cub_ext

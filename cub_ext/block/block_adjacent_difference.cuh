// BlockAdjacentDifference: combines each item of a tile with its neighbour.
#pragma once

#include <cub_ext/block/neighbours.cuh>

namespace cub_ext {

/// Writes `op(item, neighbour)` for each item of a blocked tile, and copies one that has no neighbour. Only the first
/// thread's `predecessor` counts, and the last one's `successor`. Items from place `valid` on are copied, and are no
/// neighbours.
///
/// The whole block makes each call, and synchronises before it uses the storage again. `input` and `output` may be one
/// array.
template <class T, int DimX, int DimY = 1, int DimZ = 1>
class BlockAdjacentDifference {
 public:
  struct TempStorage : detail::aliased<TempStorage> {
    detail::neighbours<T, detail::block_size<DimX, DimY, DimZ>()> ends;
  };

  CUB_EXT_DEVICE BlockAdjacentDifference() : BlockAdjacentDifference(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockAdjacentDifference(TempStorage& storage) : storage_(storage) {}

  template <int Items, class Output, class Operator>
  CUB_EXT_DEVICE void SubtractLeft(const T (&input)[Items], Output (&output)[Items], Operator op) {
    left(input, output, op, Items, {});
  }

  template <int Items, class Output, class Operator>
  CUB_EXT_DEVICE void SubtractLeft(const T (&input)[Items], Output (&output)[Items], Operator op, T predecessor) {
    left<false>(input, output, op, Items, detail::adjacent(predecessor));
  }

  template <int Items, class Output, class Operator>
  CUB_EXT_DEVICE void SubtractLeftPartialTile(const T (&input)[Items], Output (&output)[Items], Operator op,
                                              int valid) {
    left(input, output, op, valid - thread_ * Items, {});
  }

  template <int Items, class Output, class Operator>
  CUB_EXT_DEVICE void SubtractLeftPartialTile(const T (&input)[Items], Output (&output)[Items], Operator op, int valid,
                                              T predecessor) {
    left(input, output, op, valid - thread_ * Items, detail::adjacent(predecessor));
  }

  template <int Items, class Output, class Operator>
  CUB_EXT_DEVICE void SubtractRight(const T (&input)[Items], Output (&output)[Items], Operator op) {
    right(input, output, op, Items + 1, {});
  }

  template <int Items, class Output, class Operator>
  CUB_EXT_DEVICE void SubtractRight(const T (&input)[Items], Output (&output)[Items], Operator op, T successor) {
    right<false>(input, output, op, Items + 1, detail::adjacent(successor));
  }

  template <int Items, class Output, class Operator>
  CUB_EXT_DEVICE void SubtractRightPartialTile(const T (&input)[Items], Output (&output)[Items], Operator op,
                                               int valid) {
    right(input, output, op, valid - thread_ * Items, {});
  }

 private:
  // `valid` counts from the thread's first item. Each item is overwritten after its last use.

  template <bool Copies = true, int Items, class Output, class Operator>
  CUB_EXT_DEVICE void left(const T (&input)[Items], Output (&output)[Items], Operator& op, int valid,
                           detail::adjacent_item<T> previous) {
    storage_.ends.template offer<true, false>(thread_, input);
    previous = storage_.ends.before(thread_, previous);
#pragma unroll
    for (int item = Items - 1; item > 0; --item)
      subtract<Copies>(item < valid, output[item], op, input[item], input[item - 1]);
    subtract_beside<Copies>(valid > 0, output[0], op, input[0], previous);
    storage_.ends.template withdraw<true, false>(thread_);
  }

  template <bool Copies = true, int Items, class Output, class Operator>
  CUB_EXT_DEVICE void right(const T (&input)[Items], Output (&output)[Items], Operator& op, int valid,
                            detail::adjacent_item<T> next) {
    storage_.ends.template offer<false, true>(thread_, input);
    next = storage_.ends.after(thread_, next);
#pragma unroll
    for (int item = 0; item + 1 < Items; ++item)
      subtract<Copies>(item + 1 < valid, output[item], op, input[item], input[item + 1]);
    subtract_beside<Copies>(Items < valid, output[Items - 1], op, input[Items - 1], next);
    storage_.ends.template withdraw<false, true>(thread_);
  }

  /// For the item whose neighbour is another thread's, if it has one at all.
  template <bool Copies, class Output, class Operator>
  CUB_EXT_DEVICE static void subtract_beside(bool is_valid, Output& output, Operator& op, const T& item,
                                             const detail::adjacent_item<T>& beside) {
    const bool has_value = detail::exchanges_as_bytes<T> || beside.present;  // An absent `maybe` still has its bytes.
    subtract<Copies>(is_valid && beside.present, output, op, item, has_value ? beside.get() : item);
  }

  /// Unless the call `Copies` some item, an `Output` need not take a `T`.
  template <bool Copies, class Output, class Operator>
  CUB_EXT_DEVICE static void subtract(bool has_neighbour, Output& output, Operator& op, const T& item,
                                      const T& neighbour) {
    if (has_neighbour) {
      T own = item;  // An operator may take references that are not const.
      T other = neighbour;
      output = op(own, other);
    } else if constexpr (Copies) {
      output = item;
    }
  }

  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext

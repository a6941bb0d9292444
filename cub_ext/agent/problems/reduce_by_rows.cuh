// Reductions by built-in operators that commute, so that a lane may take an item from each row and not a strip.
//
// Iterators then need no stage, which would hold their items at their widest and so limit the loads in flight.
#pragma once

#include <cuda/std/limits>

#include <cub_ext/agent/problems/reduce.cuh>
#include <cub_ext/block/reduce_steps.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

template <class Reduction>
inline constexpr bool goes_by_rows = false;
template <class Accumulator, class Out, class Operator, class Transform, class Initial, class Empty>
inline constexpr bool goes_by_rows<fold<Accumulator, Out, Operator, Transform, Initial, Empty>> =
    commutes<Operator, Accumulator>;

template <class Operator, class T>
CUB_EXT_DEVICE constexpr T identity_of() {
  if (is_built_in<cuda::minimum, Operator, T>) return cuda::std::numeric_limits<T>::max();
  if (is_built_in<cuda::maximum, Operator, T>) return cuda::std::numeric_limits<T>::lowest();
  return static_cast<T>(-0.0);  // Adding 0.0 would lose the sign of -0.0.
}

/// Carries out a `fold`. Floating-point items keep one shape, and so one grouping, whether or not they are staged.
template <class Fold, class In, class Size, int ItemBytes>
struct reduce_by_rows_problem : Fold, total_only {
  using aggregate = typename Fold::aggregate;
  using item = value_of<In>;
  static constexpr bool is_staged = std::is_pointer_v<In>;
  /// Unstaged 8-byte items are often widened 4-byte ones, of which more must be in flight.
  static constexpr bool has_long_tiles = !is_staged && ItemBytes == 8 && std::is_integral_v<aggregate>;
  static constexpr tile_shape shape = shape_of_columns(large_tile, has_long_tiles ? 4 : ItemBytes);
  using stage = std::conditional_t<is_staged, column<item, shape.items>, char>[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
  };

  In in;
  Size size;

  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    if constexpr (is_staged) {
      chunk.template fetch<whole_strip_batch>(staged[chunk.warp], in, /*prefetches=*/false);
      chunk.finish_loads();
      return reduce_rows(chunk, staged[chunk.warp].items());
    } else {
      return reduce_rows(chunk, in + smaller(chunk.offset, chunk.size));
    }
  }

 private:
  template <class Chunk, class It>
  CUB_EXT_DEVICE summary reduce_rows(const Chunk& chunk, It items) {
    constexpr aggregate identity = identity_of<decltype(Fold::op), aggregate>();
    aggregate total = identity;
    const auto read = [&](std::ptrdiff_t index) {
      auto value = static_cast<item>(items[index]);
      return static_cast<aggregate>(this->transform(value));
    };
    if (chunk.is_whole()) {
#pragma unroll
      for (int row = 0; row < shape.items; ++row)
        total = combine_unfused(total, read(std::ptrdiff_t{chunk.lane()} + row * warp_threads));
      return {just(total).value};
    }
    chunk.template copy<aggregate, smaller(usual_batch, shape.items)>(
        chunk.count, 0, read,
        [&](std::ptrdiff_t /*index*/, aggregate later) { total = combine_unfused(total, later); });
    // The kernel asks only the lanes that would have a strip.
    total = warp_reduce<warp_threads>(total, this->op, chunk.lane(), warp_threads);
    return {just(chunk.lane() == 0 ? total : identity).value};
  }

  /// A sum must not fuse with an iterator's multiplication, or its bits would differ from those of stored products.
  CUB_EXT_DEVICE aggregate combine_unfused(aggregate earlier, aggregate later) {
    if constexpr (std::is_same_v<aggregate, float>) {
      return __fadd_rn(earlier, later);
    } else if constexpr (std::is_same_v<aggregate, double>) {
      return __dadd_rn(earlier, later);
    } else {
      return this->combine(earlier, later);
    }
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

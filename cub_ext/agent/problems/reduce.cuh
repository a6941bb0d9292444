// Reductions, in input order: the lookback's total, with nothing written for the tiles.
#pragma once

#include <cub_ext/agent/lookback_kernel.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// Nothing else in a reduction needs registers, so plain loads bring a whole strip in one trip to memory.
inline constexpr int whole_strip_batch = shape_of_columns(large_tile, 4).items;

/// A reduction has `aggregate`, `combine`, `seed` and `finish` as any problem does. Its `reduce_strip(chunk, column)`
/// gives the aggregate of the lane's staged items, unless there are none.
///
/// Tiles are shaped for items of `ItemBytes`.
template <class Reduction, class In, class Size, int ItemBytes>
struct reduce_problem : Reduction, total_only {
  using aggregate = typename Reduction::aggregate;
  /// Large aggregates shorten the strips, to keep the unrolled code small.
  static constexpr tile_shape shape =
      shape_of_columns(large_tile, larger(ItemBytes, sizeof(aggregate) > 32 ? bytes_of<aggregate> : 0));
  using stage = column<value_of<In>, shape.items>[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
  };

  In in;
  Size size;

  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    chunk.template fetch<whole_strip_batch>(staged[chunk.warp], in, /*prefetches=*/false);
    chunk.finish_loads();
    return {this->reduce_strip(chunk, staged[chunk.warp])};
  }
};

struct unchanged {
  template <class T>
  CUB_EXT_DEVICE T operator()(const T& item) const {
    return item;
  }
};

/// Makes a transform fit for an iterator.
template <class Item, class Transform>
struct item_transform {
  mutable Transform transform;

  using result_type = result_of<Transform, Item&>;
  CUB_EXT_DEVICE result_type operator()(Item item) const { return transform(item); }
};

/// Folds the transformed items into the initial value, if there is one. Writes `empty` if there is neither.
template <class Accumulator, class Out, class Operator, class Transform, class Initial, class Empty>
struct fold {
  using aggregate = Accumulator;

  Out out;
  Operator op;
  Transform transform;
  Initial initial;
  Empty empty;

  template <class Chunk, class Item, int Items>
  CUB_EXT_DEVICE uninitialized<aggregate> reduce_strip(const Chunk& chunk, column<Item, Items>& stage) {
    const auto step = combiner(*this);
    maybe<aggregate> running;
    walk_strip(chunk, stage,
               [&](int /*index*/, Item item) { running.append(static_cast<aggregate>(transform(item)), step); });
    return running.value;
  }

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return static_cast<aggregate>(op(earlier, later));
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return initial.template get<aggregate>(); }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) {
    const maybe<aggregate> result = total.present ? total : empty.template get<aggregate>();
    *out = result.get();
    initial.put(result.get());
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

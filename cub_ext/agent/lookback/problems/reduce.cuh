// Reductions, in input order: the lookback's total, with nothing written for the tiles.
#pragma once

#include <cuda/std/limits>

#include <cub_ext/agent/lookback/contract.cuh>
#include <cub_ext/agent/lookback/scanner_client.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Reduction, class Aggregate = typename Reduction::aggregate>
inline constexpr bool tiles_grow = Reduction::order == arrangement::blocked && sizeof(Aggregate) > widest_for_one_fill;

/// A reduction has `aggregate`, `combine`, `seed` and `finish` as any problem does, and the `order` in which lanes may
/// take items. A blocked one has `reduce_lane(warp, stage)`, and a striped one `reduce_rows<Items>(warp, items)`.
///
/// Tiles are shaped for items of `ItemBytes`. Floating-point items keep one shape, and so one grouping, whether or not
/// they are staged.
template <class Reduction, class In, class Size, int ItemBytes>
struct reduce_problem : Reduction, std::conditional_t<tiles_grow<Reduction>, growing_tiles, total_only> {
  using aggregate = typename Reduction::aggregate;
  static constexpr bool is_blocked = Reduction::order == arrangement::blocked;
  /// A stage would hold an iterator's items at their widest, and so limit the loads in flight.
  static constexpr bool is_staged = is_blocked || std::is_pointer_v<In>;
  /// Unstaged 8-byte items are often widened 4-byte ones, of which more must be in flight. Large aggregates leave a
  /// lane fewer items, to keep the unrolled code small.
  static constexpr int shaped_bytes = !is_staged && ItemBytes == 8 && std::is_integral_v<aggregate>
                                          ? 4
                                          : larger(ItemBytes, sizeof(aggregate) > 32 ? bytes_of<aggregate> : 0);
  static constexpr tile_shape shape = shape_for(reduction_tile_for(shaped_bytes), shaped_bytes);
  using stage = std::conditional_t<is_staged, staged_items<value_of<In>, shape.items>, char>[shape.warps];
  using summary = lane_total<aggregate>;

  In in;
  Size size;

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    if constexpr (tiles_grow<Reduction>) {
      return summarize_fills(warp, staged);
    } else {
      return summarize_fill(warp, staged);
    }
  }

  /// Lane 0 starts each fill from the total of those before. Only the first may be short.
  template <class Warp>
  CUB_EXT_DEVICE summary summarize_fills(Warp& warp, stage& staged) {
    const auto combine = detail::combiner(*this);
    int remaining = warp.count;
    warp.count = (remaining - 1) % Warp::capacity + 1;
    maybe<aggregate> before{};
#pragma unroll 1
    for (;; warp.offset += warp.count, warp.count = Warp::capacity) {
      summary own = summarize_fill(warp, staged);
      if (before.present) own.total.set(combine(before.get(), own.total.get()));
      remaining -= warp.count;
      if (remaining == 0) return own;
      detail::fold_lanes(own.total, combine, warp.lane(), divide_up(warp.count, int{shape.items}));
      before = {own.total, warp.lane() == 0};
      warp.hand_over_stage();
    }
  }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize_fill(Warp& warp, stage& staged) {
    if constexpr (is_staged) {
      constexpr int batch = detail::reduction_load_batch(shape.items * bytes_of<value_of<In>>);
      warp.template fetch<batch>(staged[warp.index], in, std::is_pointer_v<In> ? 0 : reduction_prefetch_warp_tiles);
      warp.finish_loads();
    }
    if constexpr (is_blocked) {
      return {this->reduce_lane(warp, staged[warp.index])};
    } else if constexpr (is_staged) {
      return {this->template reduce_rows<shape.items>(warp, staged[warp.index].items())};
    } else {
      return {this->template reduce_rows<shape.items>(warp, in + smaller(warp.offset, warp.size))};
    }
  }
};

template <class Operator, class T>
CUB_EXT_DEVICE constexpr T identity_of() {
  if (is_built_in<cuda::minimum, Operator, T>) return (cuda::std::numeric_limits<T>::max)();
  if (is_built_in<cuda::maximum, Operator, T>) return cuda::std::numeric_limits<T>::lowest();
  return static_cast<T>(-0.0);  // Adding 0.0 would lose the sign of -0.0.
}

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
  static constexpr arrangement order = commutes<Operator, Accumulator> ? arrangement::striped : arrangement::blocked;

  Out out;
  Operator op;
  Transform transform;
  Initial initial;
  Empty empty;

  template <class Warp, class Item, int Items>
  CUB_EXT_DEVICE uninitialized<aggregate> reduce_lane(const Warp& warp, staged_items<Item, Items>& stage) {
    const auto step = detail::combiner(*this);
    maybe<aggregate> running;
    detail::visit_items<arrangement::blocked>(
        warp, stage, [&](int /*index*/, Item item) { running.append(static_cast<aggregate>(transform(item)), step); });
    return running.value;
  }

  template <int Items, class Warp, class It>
  CUB_EXT_DEVICE uninitialized<aggregate> reduce_rows(const Warp& warp, It items) {
    constexpr aggregate identity = detail::identity_of<Operator, aggregate>();
    aggregate total = identity;
    const auto read = [&](std::ptrdiff_t index) {
      auto value = static_cast<value_of<It>>(items[index]);
      return static_cast<aggregate>(transform(value));
    };
    if (warp.is_whole()) {
#pragma unroll
      for (int row = 0; row < Items; ++row)
        total = combine_unfused(total, read(std::ptrdiff_t{warp.lane()} + row * warp_threads));
      return detail::just(total).value;
    }
    warp.template copy<aggregate, smaller(load_batch, Items)>(
        warp.count, 0, read, [&](std::ptrdiff_t /*index*/, aggregate later) { total = combine_unfused(total, later); });
    // The kernel asks only the lanes that would have blocked items.
    total = detail::warp_reduce<warp_threads>(total, op, warp.lane(), warp_threads);
    return detail::just(warp.lane() == 0 ? total : identity).value;
  }

  /// A sum must not fuse with an iterator's multiplication, or its bits would differ from those of stored products.
  CUB_EXT_DEVICE aggregate combine_unfused(aggregate earlier, aggregate later) {
    if constexpr (std::is_same_v<aggregate, float>) {
      return __fadd_rn(earlier, later);
    } else if constexpr (std::is_same_v<aggregate, double>) {
      return __dadd_rn(earlier, later);
    } else {
      return combine(earlier, later);
    }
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

CUB_EXT_DETAIL_END

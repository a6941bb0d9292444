// Reductions, in input order: the lookback's total, with nothing written for the tiles.
#pragma once

#include <cuda/std/limits>

#include <cub_ext/agent/lookback/contract.cuh>
#include <cub_ext/agent/lookback/scanner_client.cuh>
#include <cub_ext/core/originals.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/tile/unfused.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Reduction, class Aggregate = typename Reduction::aggregate>
inline constexpr bool tiles_grow = Reduction::order == arrangement::blocked && sizeof(Aggregate) > widest_for_one_fill;

/// A reduction has `aggregate`, `combine`, `seed` and `finish` as any problem does, and the `order` in which lanes may
/// take items. A blocked one has `reduce_lane(warp, stage)`, and a striped one `reduce_rows<Items>(warp, items)`. If it
/// says that it `reads_originals<In>()`, its items are not staged, and a blocked one has `reduce_originals`.
///
/// Tiles are shaped for items of `ItemBytes`. Floating-point items keep one shape, and so one grouping, whether or not
/// they are staged.
template <class Reduction, class In, class Size, int ItemBytes>
struct reduce_problem : Reduction,
                        std::conditional_t<tiles_grow<Reduction>, growing_tiles, total_only>,
                        shrinking_stage {
  using aggregate = typename Reduction::aggregate;
  static constexpr bool is_blocked = Reduction::order == arrangement::blocked;
  /// A stage would hold an iterator's items at their widest, and so limit the loads in flight.
  static constexpr bool is_staged = is_blocked || std::is_pointer_v<In>;
  /// Whether a small call needs no stage. Narrow items would take too many loads.
  static constexpr bool can_skip_stage = !is_blocked && sizeof(value_of<In>) >= 4;
  /// Unstaged 8-byte items are often widened 4-byte ones, of which more must be in flight. Large aggregates leave a
  /// lane fewer items, to keep the unrolled code small.
  static constexpr int shaped_bytes = !is_staged && ItemBytes == 8 && std::is_integral_v<aggregate>
                                          ? 4
                                          : larger(ItemBytes, sizeof(aggregate) > 32 ? bytes_of<aggregate> : 0);
  /// Whether the stage holds narrower items than those that it is shaped for.
  static constexpr bool is_narrow = is_blocked && 2 * bytes_of<value_of<In>> <= ItemBytes;
  static constexpr tile_shape shape =
      shape_for(reduction_tile_for(shaped_bytes, is_narrow), shaped_bytes).joining(reduction_guest_kilobytes);
  /// Look-ups that load into a stage, or for a warp that is not whole, may each wait for the one before. A small call
  /// lasts as long as one thread's, so more threads share them.
  static constexpr bool takes_help = !std::is_pointer_v<In> && may_read_memory<In> && moves_as_bytes<value_of<In>> &&
                                     !tiles_grow<Reduction> && shape.items > most_items_without_help;
  using warp_stage = std::conditional_t<is_staged || takes_help, staged_items<value_of<In>, shape.items>, char>;
  using stage = warp_stage[shape.warps];
  using summary = lane_total<aggregate>;

  In in;
  Size size;
  int staged_warps = shape.warps;  ///< With fewer, the warps take turns at their stages. With none, they need none.
  bool is_helped = false;

  int shrink_stage(int most_bytes) {
    if (is_staged) staged_warps = can_skip_stage ? 0 : clamp(most_bytes / bytes_of<warp_stage>, 1, int{shape.warps});
    if (takes_help && !is_staged) staged_warps = 1;
    is_helped = takes_help;
    return staged_warps * bytes_of<warp_stage>;
  }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    if constexpr (takes_help && !Reduction::template reads_originals<In>()) {
      if (is_helped) return summarize_with_help(warp, staged);
    }
    if constexpr (!is_blocked && (!is_staged || Reduction::template reads_originals<In>())) {
      return summarize_unstaged(warp);
    } else if constexpr (can_skip_stage) {
      return staged_warps == 0 ? summarize_unstaged(warp) : summarize_fills(warp, staged[warp.index]);
    } else {
      return summarize_in_turns(warp, staged);
    }
  }

 private:
  /// In each turn, the whole block loads the items of as many warps as the stage holds. Whole warps that need no stage
  /// read their own.
  template <class Warp>
  CUB_EXT_DEVICE summary summarize_with_help(Warp& warp, stage& staged) {
    const std::int64_t tile_offset = warp.tile * shape.tile_items();
    const auto tile_count = static_cast<int>(smaller<std::int64_t>(warp.size - tile_offset, shape.tile_items()));
    const int first_helped = is_staged ? 0 : tile_count / Warp::capacity;
    summary own{};
    if constexpr (!is_staged) {
      if (warp.index < first_helped && warp.is_whole()) own = summarize_unstaged(warp);
    }
#pragma unroll 1
    for (int first = first_helped; first * Warp::capacity < tile_count; first += staged_warps) {
      const int skipped = first * Warp::capacity;
      if (first > first_helped) __syncthreads();
      load_as_block(staged[0].places(), in + (tile_offset + skipped),
                    smaller(tile_count - skipped, staged_warps * Warp::capacity));
      __syncthreads();
      if (warp.count > 0 && warp.index >= first && warp.index < first + staged_warps)
        own = summarize_staged(warp, staged[warp.index - first]);
    }
    return own;
  }

  /// The last threads take the first items, since they are helpers and have none of their own.
  template <class Item, class It>
  static CUB_EXT_DEVICE void load_as_block(uninitialized<Item>* places, It items, int count) {
    const int threads = block_threads();
#pragma unroll 1
    for (int first = threads - 1 - thread_rank(); first < count; first += helped_load_batch * threads) {
      uninitialized<Item> loaded[helped_load_batch] = {};
#pragma unroll
      for (int row = 0; row < helped_load_batch; ++row) {
        if (first + row * threads < count) loaded[row].set(static_cast<Item>(items[first + row * threads]));
      }
#pragma unroll
      for (int row = 0; row < helped_load_batch; ++row) {
        if (first + row * threads < count) places[first + row * threads] = loaded[row];
      }
    }
  }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize_staged(Warp& warp, warp_stage& staged) {
    if constexpr (is_blocked) {
      return {this->reduce_lane(warp, staged)};
    } else {
      return {this->template reduce_rows<shape.items>(warp, staged.items())};
    }
  }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize_unstaged(Warp& warp) {
    return {this->template reduce_rows<shape.items>(warp, in + smaller(warp.offset, warp.size))};
  }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize_in_turns(Warp& warp, stage& staged) {
    if (warp.index >= staged_warps && warp.count > 0) warp.prefetch(in + warp.offset, warp.count);
    summary own{};
#pragma unroll 1
    for (int first = 0;; first += staged_warps) {
      // The compiler would otherwise work out an iterator's every address before this loop, and spill them.
      if constexpr (!std::is_pointer_v<In>) {
        warp.rank = static_cast<int>(detail::opaque(static_cast<unsigned>(warp.rank)) % warp_threads);
      }
      if (warp.index >= first && warp.index < first + staged_warps)
        own = summarize_fills(warp, staged[warp.index - first]);
      if (first + staged_warps >= shape.warps) return own;
      warp.hand_over_stage();
      __syncthreads();
    }
  }

  /// Where tiles grow, lane 0 starts each fill from the total of those before. Only the first may be short.
  template <class Warp>
  CUB_EXT_DEVICE summary summarize_fills(Warp& warp, warp_stage& staged) {
    if constexpr (tiles_grow<Reduction>) {
      const auto combine = detail::combiner(*this);
      int remaining = warp.count;
      if (is_narrow && remaining > Warp::capacity) warp.prefetch(in + warp.offset, remaining);
      warp.count = (remaining - 1) % Warp::capacity + 1;
      maybe<aggregate> before{};
#pragma unroll 1
      for (;; warp.offset += warp.count, warp.count = Warp::capacity) {
        summary own = summarize_fill(warp, staged);
        if (before.present) own.total.set(combine(before.get(), own.total.get()));
        remaining -= warp.count;
        if (remaining == 0) return own;
        detail::fold_lanes(own.total, combine, warp.rank, divide_up(warp.count, int{shape.items}));
        before = {own.total, warp.rank == 0};
        warp.hand_over_stage();
      }
    } else {
      return summarize_fill(warp, staged);
    }
  }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize_fill(Warp& warp, warp_stage& staged) {
    if constexpr (Reduction::template reads_originals<In>()) {
      if (warp.count == 0) return {};
      warp.prefetch(in + warp.offset, warp.count);
      return {this->reduce_originals(warp, staged, in + warp.offset)};
    } else {
      constexpr int batch = detail::reduction_load_batch(shape.items * bytes_of<value_of<In>>);
      warp.template fetch<batch>(staged, in, std::is_pointer_v<In> ? 0 : reduction_prefetch_warp_tiles);
      warp.finish_loads();
      return summarize_staged(warp, staged);
    }
  }
};

template <class Operator, class T>
CUB_EXT_DEVICE constexpr T identity_of() {
  if (is_built_in<minimum, Operator, T>) return (cuda::std::numeric_limits<T>::max)();
  if (is_built_in<maximum, Operator, T>) return cuda::std::numeric_limits<T>::lowest();
  return static_cast<T>(-0.0);  // Adding 0.0 would lose the sign of -0.0.
}

struct unchanged {
  template <class T>
  CUB_EXT_DEVICE T operator()(const T& item) const {
    return item;
  }
};

template <>
struct by_value<unchanged> : ignores_addresses {};

/// What the transform iterator `It` makes of an item beneath it. No operator can tell that from a stored item.
template <class It, class Function>
struct widening {
  Function function;

  template <class Item>
  CUB_EXT_DEVICE value_of<It> operator()(Item&& item) {
    return detail::unfused<value_of<It>>(static_cast<typename It::reference>(function(item)));
  }
};

template <class It, class Function>
struct by_value<widening<It, Function>> : by_value<Function> {};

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

  template <class In>
  static CUB_EXT_DEVICE constexpr bool reads_originals() {
    return !std::is_same_v<Transform, unchanged> && needs_originals<Transform, In>;
  }

  template <class Warp, class Item, int Items>
  CUB_EXT_DEVICE uninitialized<aggregate> reduce_lane(const Warp& warp, staged_items<Item, Items>& stage) {
    const auto step = detail::combiner(*this);
    maybe<aggregate> running;
    detail::visit_items<arrangement::blocked>(
        warp, stage, [&](int /*index*/, Item item) { running.append(static_cast<aggregate>(transform(item)), step); });
    return running.value;
  }

  /// Groups as `reduce_lane` does, but transforms the items where they lie, and stages the results. Those may be wider
  /// than the items, so each round takes as many of every lane's as fit.
  template <class Warp, class Item, int Items, class It>
  CUB_EXT_DEVICE uninitialized<aggregate> reduce_originals(const Warp& warp, staged_items<Item, Items>& stage,
                                                           It items) {
    constexpr int fitting =
        alignof(aggregate) > stage_alignment<Item> ? 0 : Items * bytes_of<Item> / bytes_of<aggregate>;
    constexpr int most = smaller(fitting, most_original_bytes / larger(bytes_of<aggregate>, 4));
    constexpr int rounds = divide_up(Items, (larger(most, 1) - 1) | 1);
    constexpr int each = divide_up(Items, rounds) | 1;  // An odd number meets no bank conflicts.
    const auto step = detail::combiner(*this);
    const auto read = [&](int place) { return static_cast<aggregate>(detail::call_on_item(transform, items, place)); };
    auto* const results = reinterpret_cast<uninitialized<aggregate>*>(stage.bytes);
    maybe<aggregate> running;
#pragma unroll 1
    for (int first = 0; first < Items; first += each) {
      const int own = smaller(warp.lane_items() - first, each);
      if constexpr (each == 1) {
        if (own > 0) running.append(read(warp.lane_offset() + first), step);
      } else {
        uninitialized<aggregate> loaded[each] = {};
#pragma unroll
        for (int row = 0; row < each; ++row) {
          const unsigned slot = row * warp_threads + warp.rank;
          const auto index = static_cast<int>(first + slot % each);
          const auto place = static_cast<int>(slot / each * Items + index);
          if (index < Items && place < warp.count) loaded[row].set(read(place));
        }
        warp.sync();
#pragma unroll
        for (int row = 0; row < each; ++row) results[row * warp_threads + warp.rank] = loaded[row];
        warp.sync();
#pragma unroll
        for (int index = 0; index < each; ++index) {
          if (index < own) running.append(results[warp.rank * each + index].get(), step);
        }
      }
    }
    return running.value;
  }

  template <int Items, class Warp, class It>
  CUB_EXT_DEVICE uninitialized<aggregate> reduce_rows(const Warp& warp, It items) {
    constexpr aggregate identity = detail::identity_of<Operator, aggregate>();
    aggregate total = identity;
    const auto read = [&](std::ptrdiff_t index) {
      return static_cast<aggregate>(detail::call_on_item(transform, items, index));
    };
    if (warp.is_whole()) {
#pragma unroll
      for (int row = 0; row < Items; ++row)
        total = combine_unfused(total, read(std::ptrdiff_t{warp.rank} + row * warp_threads));
      return detail::just(total).value;
    }
    warp.template copy<aggregate, smaller(load_batch, Items)>(
        warp.count, 0, read, [&](std::ptrdiff_t /*index*/, aggregate later) { total = combine_unfused(total, later); });
    // The kernel asks only the lanes that would have blocked items.
    total = detail::warp_reduce<warp_threads>(total, op, warp.rank, warp_threads);
    return detail::just(warp.rank == 0 ? total : identity).value;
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

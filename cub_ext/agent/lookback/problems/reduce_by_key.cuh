// Reduces each run of equal keys to its last key and one value.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/tile/compaction.cuh>
#include <cub_ext/tile/runs.cuh>

CUB_EXT_DETAIL_BEGIN

/// Compares keys in the type in which they will be written to `KeysOut`.
template <class KeysOut>
struct equal_as_output {
  using output = typename decltype(detail::as_sink(std::declval<KeysOut>()))::iterator;

  template <class T>
  CUB_EXT_DEVICE bool operator()(T& a, T& b) const {
    using key = output_value_of<output, T>;
    if constexpr (std::is_same_v<T, key> || !std::is_convertible_v<T, key>) {
      return static_cast<bool>(a == b);
    } else {
      return static_cast<bool>(static_cast<key>(a) == static_cast<key>(b));
    }
  }
};

template <class KeysOut>
inline constexpr bool is_standard_equality<equal_as_output<KeysOut>> = true;

template <class Accumulator, class Keys, class KeySink, class Values, class ValueSink, class Counter, class Operator,
          class Equal, class Size>
struct reduce_by_key_problem {
  using key = value_of<Keys>;
  using item = value_of<Values>;
  using aggregate = run_state<Accumulator, std::int64_t>;
  static constexpr tile_budget budget = sizeof(Accumulator) > 8 ? wide_keyed_tile
                                                                : detail::keyed_tile_for<Accumulator, Equal>();
  static constexpr tile_shape shape =
      detail::shape_for(detail::leaving_cache(budget, may_read_memory<Keys, Values, Operator>), bytes_of<key>,
                        bytes_of<item>, sizeof(item) == sizeof(Accumulator) ? 0 : bytes_of<Accumulator>);

  /// Where tiles leave room for L1, few warps are resident, and each has registers for many look-ups.
  template <class It>
  static constexpr int batch_of =
      may_read_memory<It> && sizeof(Accumulator) <= 8 && shape.warps <= keyed_tile.warps
          ? smaller(shape.items * divide_up(bytes_of<value_of<It>>, 4), int{keyed_lookup_batch})
          : load_batch;

  struct warp_stage {
    staged_items<key, shape.items> keys;
    staged_pair<item, Accumulator, shape.items> values;
  };
  using stage = warp_stage[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
    bit_set<shape.items> ends;
  };

  using prepared = selection<shape.items>;

  Keys keys;
  KeySink keys_out;
  Values values;
  ValueSink values_out;
  Counter counter;
  Operator op;
  Equal equal;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return aggregate::combine(earlier, later, op);
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return detail::just(aggregate::of(counter.start(), {})); }

  /// Replaces each value by the partial result of its run within the lane's items.
  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    warp_stage& mine = staged[warp.index];
    warp.template fetch<batch_of<Keys>>(mine.keys, keys, /*ahead=*/0);
    warp.template fetch<batch_of<Values>>(mine.values.in, values, /*ahead=*/0);
    const auto next = detail::load_key_after(warp, keys);
    warp.finish_loads();
    const auto ends = detail::find_run_ends<call_order<key, Equal>>(warp, mine.keys, next, equal);
    maybe<Accumulator> running;
    detail::transform_items(warp, mine.values, [&](int index, const item& value) {
      running.append(static_cast<Accumulator>(value), op);
      running.present = !ends.has(index);
      return running.get();
    });
    return {detail::just(aggregate::of(ends.count(), running)).value, ends};
  }

  /// Only a lane's first run can have begun in an earlier lane, and only the warp's first in an earlier warp.
  template <class Warp>
  CUB_EXT_DEVICE prepared prepare(Warp& warp, stage& staged, const summary& mine, const warp_sums<aggregate>& sums) {
    auto& results = staged[warp.index].values.out;
    const auto runs = detail::selection_of(mine.ends, sums, [](const aggregate& sum) { return sum.ends; });
    if (const int first_end = mine.ends.lowest(); first_end >= 0)
      prepend(sums.before_lane, results.places()[warp.lane_offset() + first_end]);
    detail::pack_kept(warp, staged[warp.index].keys, runs);
    detail::pack_kept(warp, results, runs);
    return runs;
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& staged, const prepared& runs, const prefixes<aggregate>& known) {
    auto& results = staged[warp.index].values.out;
    if (const int first_end = runs.flags.lowest(); runs.rank == 0 && first_end >= 0)
      prepend(known.before_warp, results.places()[runs.is_worth_packing() ? 0 : warp.lane_offset() + first_end]);
    detail::write_kept(warp, staged[warp.index].keys, runs, keys_out, known.before_warp.get().ends);
    detail::write_kept(warp, results, runs, values_out, known.before_warp.get().ends);
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) { counter.put(total.get().ends); }

 private:
  CUB_EXT_DEVICE void prepend(const maybe<aggregate>& earlier, uninitialized<Accumulator>& result) {
    if (!earlier.present || !earlier.get().is_open) return;
    result.set(static_cast<Accumulator>(op(earlier.get().value.get(), result.get())));
  }
};

CUB_EXT_DETAIL_END

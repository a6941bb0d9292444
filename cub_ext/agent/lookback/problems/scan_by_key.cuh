// Prefix scans over each run of equal keys, or each segment.
#pragma once

#include <cub_ext/agent/lookback/problems/scan.cuh>
#include <cub_ext/tile/runs.cuh>

CUB_EXT_DETAIL_BEGIN

/// Cuts a scan into runs of equal keys.
///
/// Runs are found by their ends, so a tile reads the key after its last. That key's own tile writes only after this
/// one has published, which is what lets the output be the keys.
template <class Keys, class Equal, class Accumulator>
struct keyed_runs : stages<value_of<Keys>> {
  static constexpr tile_budget budget =
      detail::leaving_cache(detail::keyed_tile_for<Accumulator, Equal>(), may_read_memory<Keys>);
  static constexpr bool leaves_gaps = false;

  Keys keys;
  Equal equal;

  template <class Warp, class Own, class T, int Items, class In>
  CUB_EXT_DEVICE bit_set<Items> load(Warp& warp, Own& own, staged_items<T, Items>& values, In in) {
    warp.fetch(own, keys);
    warp.fetch(values, in);
    const auto next = detail::load_key_after(warp, keys);
    warp.finish_loads();
    return detail::find_run_ends<call_order<value_of<Keys>, Equal>>(warp, own, next, equal);
  }

  template <class Warp, class Own, class Staged, class Out>
  CUB_EXT_DEVICE void store(const Warp& warp, Own& /*own*/, Staged& results, Out out) {
    warp.deliver(out, results);
  }
};

/// What cuts a scan into runs, and knows where their items lie.
template <class Runs, class Scan>
struct runs_contract : staging_contract<Runs> {
  CUB_EXT_REQUIRE_MEMBER(Runs, tile_budget, budget);
  /// Whether `load` may lower `warp.count`, because some of the places that the kernel counted hold no item.
  CUB_EXT_REQUIRE_MEMBER(Runs, bool, leaves_gaps);

  static warp_tile<1, true> warp;
  static typename Runs::template stage<1> own;
  static staged_pair<typename Scan::item, typename Scan::result, 1> values;
  static Scan scan;

  /// Loads the warp's values, waits for them, and returns which of the lane's items end a run.
  CUB_EXT_REQUIRE_MEMBER(Runs, bit_set<1>, load(warp, own, values.in, scan.in));
  CUB_EXT_REQUIRE_MEMBER(Runs, void, store(warp, own, values.out, scan.out));
};

/// A scan that starts again after each of the `Runs`.
template <class Scan, class Runs, class Size>
struct run_scan_problem {
  static_assert(holds<runs_contract<Runs, Scan>>);
  using accumulator = typename Scan::accumulator;
  using aggregate = run_state<accumulator, bool>;
  static constexpr tile_shape shape = Scan::shape_with(Runs::budget, Runs::staged_bytes);

  struct warp_stage {
    typename Runs::template stage<shape.items> runs;
    staged_pair<typename Scan::item, typename Scan::result, shape.items> values;
  };
  using stage = warp_stage[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
    bit_set<shape.items> ends;
    int count;
  };

  Scan values;
  Runs runs;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return aggregate::template combine<Runs::leaves_gaps>(earlier, later, values.op);
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return detail::just(aggregate::of(false, values.start())); }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    warp_stage& mine = staged[warp.index];
    const int places = warp.count;
    const auto ends = runs.load(warp, mine.runs, mine.values.in, values.in);
    const summary summed{
        detail::just(aggregate::of(ends.count() > 0, values.reduce(warp, mine.values, ends, values.start()))).value,
        ends, warp.count};
    warp.count = places;
    return summed;
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& staged, const summary& summed, const prefixes<aggregate>& known) {
    warp_stage& mine = staged[warp.index];
    if constexpr (Runs::leaves_gaps) warp.count = summed.count;
    values.scan(warp, mine.values, summed.ends, values.start(), known.before_lane.get().open());
    runs.store(warp, mine.runs, mine.values.out, values.out);
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& /*total*/, std::int64_t /*size*/) {}
};

CUB_EXT_DETAIL_END

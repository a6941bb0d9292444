// Prefix scans.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/core/initial_values.cuh>
#include <cub_ext/tile/arrangement.cuh>

CUB_EXT_DETAIL_BEGIN

enum class scan_kind : std::uint8_t { inclusive, exclusive };

/// Stands in for a `bit_set` of run ends where nothing is cut into runs.
struct no_run_ends {
  CUB_EXT_DEVICE bool has(int /*index*/) const { return false; }
};

/// Reduces and scans a lane's values. After the end of a run it starts again from the initial value.
template <scan_kind Kind, class Accumulator, class In, class Out, class Operator, class Initial>
struct lane_scan {
  using accumulator = Accumulator;
  using item = value_of<In>;

  In in;
  Out out;
  Operator op;
  Initial initial;

  /// Results are staged in the output's type where that lets them leave by a bulk copy. Only an integer scan may take
  /// its shape from that choice: the grouping of other types must not depend on the kind of iterator.
  static constexpr bool is_exact = std::is_integral_v<Accumulator>;
  using output = std::conditional_t<std::is_pointer_v<Out>, value_of<Out>, Accumulator>;
  using result =
      std::conditional_t<std::is_convertible_v<Accumulator, output> && std::is_trivially_copyable_v<output> &&
                             (sizeof(output) == sizeof(item) || (is_exact && std::is_arithmetic_v<output>)),
                         output, Accumulator>;

  static constexpr bool has_costly_lanes = sizeof(Accumulator) == 4 && sizeof(item) == 4 &&
                                           !std::is_same_v<Operator, cuda::std::plus<>> &&
                                           !is_built_in<cuda::std::plus, Operator, Accumulator>;

  /// For a scan without runs.
  static constexpr tile_budget whole_budget = is_exact && may_read_memory<Out> ? lookup_tile
                                              : has_costly_lanes               ? operator_tile
                                                                               : usual_tile;

  static constexpr tile_shape shape_with(tile_budget plain, int key_bytes) {
    const tile_budget budget = detail::leaving_cache(plain, may_read_memory<In, Operator>);
    if (!is_exact) return detail::shape_for(budget, key_bytes, larger(bytes_of<item>, bytes_of<Accumulator>));
    return detail::shape_for(budget, key_bytes, bytes_of<item>, sizeof(result) == sizeof(item) ? 0 : bytes_of<result>);
  }

  CUB_EXT_DEVICE maybe<Accumulator> start() const { return initial.template get<Accumulator>(); }

  /// The partial result of the run that is open at the end of the lane's items.
  template <int Items, class Warp, class Ends>
  CUB_EXT_DEVICE maybe<Accumulator> reduce(const Warp& warp, staged_pair<item, result, Items>& stage, const Ends& ends,
                                           const maybe<Accumulator>& restart) {
    maybe<Accumulator> running;
    detail::visit_items<arrangement::blocked>(warp, stage.in, [&](int index, const item& value) {
      running.append(static_cast<Accumulator>(value), op);
      if (ends.has(index)) running = restart;
    });
    return running;
  }

  /// Leaves the lane's results in `stage.out`.
  template <int Items, class Warp, class Ends>
  CUB_EXT_DEVICE void scan(const Warp& warp, staged_pair<item, result, Items>& stage, const Ends& ends,
                           const maybe<Accumulator>& restart, maybe<Accumulator> running) {
    if constexpr (!Initial::may_be_absent || Kind == scan_kind::exclusive)
      running.present = true;  // It is; now the compiler knows.
    detail::transform_items(warp, stage, [&](int index, const item& value) {
      if constexpr (Kind == scan_kind::inclusive) running.append(static_cast<Accumulator>(value), op);
      const auto written = static_cast<result>(running.get());
      if constexpr (Kind == scan_kind::exclusive) running.append(static_cast<Accumulator>(value), op);
      if (ends.has(index)) running = restart;
      return written;
    });
  }
};

template <class Scan, class Size>
struct scan_problem {
  using aggregate = typename Scan::accumulator;
  static constexpr tile_shape shape = Scan::shape_with(Scan::whole_budget, 0);
  using stage = staged_pair<typename Scan::item, typename Scan::result, shape.items>[shape.warps];
  using summary = lane_total<aggregate>;

  Scan values;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return static_cast<aggregate>(values.op(earlier, later));
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return values.start(); }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    warp.fetch(staged[warp.index].in, values.in);
    warp.finish_loads();
    return {values.reduce(warp, staged[warp.index], no_run_ends{}, {}).value};
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& staged, const summary& /*summary*/, const prefixes<aggregate>& known) {
    values.scan(warp, staged[warp.index], no_run_ends{}, {}, known.before_lane);
    warp.deliver(values.out, staged[warp.index].out);
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) {
    if (total.present) values.initial.put(total.get());
  }
};

/// An exclusive sum that writes its total both after the last offset and on its own.
template <class Scan, class Size, class Total>
struct offsets_problem : scan_problem<Scan, Size> {
  Total total_out;

  CUB_EXT_DEVICE void finish(const maybe<std::int64_t>& total, std::int64_t size) {
    this->values.out[size] = total.get();
    *total_out = total.get();
  }
};

CUB_EXT_DETAIL_END

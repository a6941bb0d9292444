// Prefix scans, over a whole input or over each run of equal keys.
#pragma once

#include <cub_ext/tile/runs.cuh>
#include <cub_ext/util/operands.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

enum class scan_kind : std::uint8_t { inclusive, exclusive };

/// Stands in for a `bit_set` of run ends where nothing is cut into runs.
struct no_run_ends {
  CUB_EXT_DEVICE bool has(int /*index*/) const { return false; }
};

/// Reduces and scans one strip of values. After the end of a run it starts again from the initial value.
template <scan_kind Kind, class Accumulator, class In, class Out, class Operator, class Initial>
struct strip_scan {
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

  static constexpr tile_shape shape_with(int key_bytes) {
    const tile_budget budget = key_bytes > 0 ? keyed_tile : usual_tile;
    if (!is_exact) return shape_of_columns(budget, key_bytes, larger(bytes_of<item>, bytes_of<Accumulator>));
    return shape_of_columns(budget, key_bytes, bytes_of<item>, sizeof(result) == sizeof(item) ? 0 : bytes_of<result>);
  }

  CUB_EXT_DEVICE maybe<Accumulator> start() const { return initial.template get<Accumulator>(); }

  /// The partial result of the run that is open at the end of the strip.
  template <int Items, class Chunk, class Ends>
  CUB_EXT_DEVICE maybe<Accumulator> reduce(const Chunk& chunk, column_pair<item, result, Items>& stage,
                                           const Ends& ends, const maybe<Accumulator>& restart) {
    maybe<Accumulator> running;
    walk_strip(chunk, stage.in, [&](int index, const item& value) {
      running.append(static_cast<Accumulator>(value), op);
      if (ends.has(index)) running = restart;
    });
    return running;
  }

  /// Leaves the strip's results in `stage.out`.
  template <int Items, class Chunk, class Ends>
  CUB_EXT_DEVICE void scan(const Chunk& chunk, column_pair<item, result, Items>& stage, const Ends& ends,
                           const maybe<Accumulator>& restart, maybe<Accumulator> running) {
    if constexpr (!std::is_base_of_v<no_initial, Initial> || Kind == scan_kind::exclusive)
      running.present = true;  // It is; now the compiler knows.
    rewrite_strip(chunk, stage, [&](int index, const item& value) {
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
  static constexpr tile_shape shape = Scan::shape_with(0);
  using stage = column_pair<typename Scan::item, typename Scan::result, shape.items>[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
  };

  Scan values;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return static_cast<aggregate>(values.op(earlier, later));
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return values.start(); }

  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    chunk.fetch(staged[chunk.warp].in, values.in);
    chunk.finish_loads();
    return {values.reduce(chunk, staged[chunk.warp], no_run_ends{}, {}).value};
  }

  template <class Chunk>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& staged, const summary& /*summary*/, const prefixes<aggregate>& known) {
    values.scan(chunk, staged[chunk.warp], no_run_ends{}, {}, known.before_strip);
    chunk.deliver(values.out, staged[chunk.warp].out);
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

/// Cuts a scan into runs of equal keys.
///
/// Runs are found by their ends, so a tile reads the key after its last. That key's own tile writes only after this
/// one has published, which is what lets the output be the keys.
template <class Keys, class Equal>
struct keyed_runs {
  static constexpr int staged_bytes = bytes_of<value_of<Keys>>;
  template <int Items>
  using stage = column<value_of<Keys>, Items>;

  Keys keys;
  Equal equal;

  /// Loads the chunk's values, and returns the items of the lane's strip that end a run.
  template <int Items, class Chunk, class Column, class In>
  CUB_EXT_DEVICE bit_set<Items> load(Chunk& chunk, stage<Items>& own, Column& values, In in) {
    chunk.fetch(own, keys);
    chunk.fetch(values, in);
    const auto next = load_key_after(chunk, keys);
    chunk.finish_loads();
    return find_run_ends(chunk, own, next, equal);
  }

  template <int Items, class Chunk, class Column, class Out>
  CUB_EXT_DEVICE void store(const Chunk& chunk, stage<Items>& /*own*/, Column& results, Out out) {
    chunk.deliver(out, results);
  }
};

/// A scan that starts again after each of the `Runs`, which also know where their items lie.
template <class Scan, class Runs, class Size>
struct run_scan_problem {
  using accumulator = typename Scan::accumulator;
  using aggregate = run_state<accumulator, bool>;
  static constexpr tile_shape shape = Scan::shape_with(Runs::staged_bytes);

  struct chunk_stage {
    typename Runs::template stage<shape.items> runs;
    column_pair<typename Scan::item, typename Scan::result, shape.items> values;
  };
  using stage = chunk_stage[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
    bit_set<shape.items> ends;
  };

  Scan values;
  Runs runs;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return aggregate::combine(earlier, later, values.op);
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return just(aggregate::of(false, values.start())); }

  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    chunk_stage& mine = staged[chunk.warp];
    const auto ends = runs.template load<shape.items>(chunk, mine.runs, mine.values.in, values.in);
    return {just(aggregate::of(ends.count() > 0, values.reduce(chunk, mine.values, ends, values.start()))).value, ends};
  }

  template <class Chunk>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& staged, const summary& summed, const prefixes<aggregate>& known) {
    chunk_stage& mine = staged[chunk.warp];
    values.scan(chunk, mine.values, summed.ends, values.start(), known.before_strip.get().open());
    runs.template store<shape.items>(chunk, mine.runs, mine.values.out, values.out);
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& /*total*/, std::int64_t /*size*/) {}
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

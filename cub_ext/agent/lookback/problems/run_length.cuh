// Run-length encoding. A run is written where it ends, and its length is the distance from the end before it.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/tile/compaction.cuh>
#include <cub_ext/tile/runs.cuh>

CUB_EXT_DETAIL_BEGIN

enum class run_field : std::uint8_t { offset, length };

/// An output with one number for each reported run.
template <run_field Field, class Sink>
struct run_numbers {
  using number = output_value_of<typename Sink::iterator, std::int64_t>;
  static constexpr bool can_pack = points_to<typename Sink::iterator, number>;

  Sink& sink;
  number* packed = nullptr;

  static CUB_EXT_DEVICE number of(std::int64_t start, std::int64_t end) {
    return static_cast<number>(Field == run_field::offset ? start : end - start);
  }
  static CUB_EXT_DEVICE int packed_bytes(int count) { return round_up(count * bytes_of<number>, vector_bytes); }

  CUB_EXT_DEVICE void take_room(unsigned char*& free, int count) {
    packed = reinterpret_cast<number*>(free);
    free += packed_bytes(count);
  }

  CUB_EXT_DEVICE void put(std::int64_t position, std::int64_t start, std::int64_t end) {
    if (sink.room(position, 1) > 0) sink.items[position] = of(start, end);
  }
};

/// One lane's runs: `ends` are all of them, and `written` those that the call reports.
template <int Items>
struct lane_runs {
  bit_set<Items> ends;
  selection<Items> written;
  std::int64_t first;  ///< Where the first of the warp tile's reported runs goes.
  std::int64_t lane_start;
  std::int64_t first_start;  ///< Of the first run that ends among the lane's items.

  /// Writes each of some `run_numbers`. They are packed in the stage, whose keys they overwrite, if they fit.
  template <class Warp, class Staged, class... Outputs>
  CUB_EXT_DEVICE void write(const Warp& warp, Staged& stage, Outputs... outputs) const {
    if constexpr ((Outputs::can_pack && ...)) {
      if (written.is_worth_packing() && (Outputs::packed_bytes(written.count) + ...) <= Staged::capacity_bytes) {
        warp.finish_stores();
        warp.sync();
        unsigned char* free = stage.bytes;
        (outputs.take_room(free, written.count), ...);
        for_each_written([&](int slot, std::int64_t start, std::int64_t end) {
          ((outputs.packed[slot] = Outputs::of(start, end)), ...);
        });
        return (detail::write_packed(warp, outputs.packed, written.count, outputs.sink, first), ...);
      }
    }
    for_each_written(
        [&](int slot, std::int64_t start, std::int64_t end) { (outputs.put(first + slot, start, end), ...); });
  }

  template <class Visit>
  CUB_EXT_DEVICE void for_each_written(Visit visit) const {
    int slot = written.rank;
    std::int64_t start = first_start;
    ends.for_each([&](int index) {
      const std::int64_t end = lane_start + index + 1;
      if (written.flags.has(index)) visit(slot++, start, end);
      start = end;
    });
  }
};

/// Reports every run, by its last key.
template <class Sink>
struct all_runs {
  static constexpr bool writes_keys = true;
  Sink keys_out;

  template <class Warp, class Keys>
  CUB_EXT_DEVICE std::nullptr_t load_previous(const Warp& /*warp*/, Keys /*keys*/) const {
    return {};
  }

  template <class Warp, class Staged, int Items>
  CUB_EXT_DEVICE bit_set<Items> choose(const Warp& /*warp*/, Staged& /*keys*/, const bit_set<Items>& ends,
                                       std::nullptr_t /*previous*/) const {
    return ends;
  }

  template <class Warp, class Staged, int Items, class Lengths>
  CUB_EXT_DEVICE void write(const Warp& warp, Staged& keys, const lane_runs<Items>& runs, Lengths lengths) {
    detail::write_kept(warp, keys, runs.written, keys_out, runs.first);
    runs.write(warp, keys, lengths);
  }
};

/// Reports the runs of two items or more, by their offset.
template <class Sink>
struct nontrivial_runs {
  static constexpr bool writes_keys = false;
  Sink offsets_out;

  template <class Warp, class Keys>
  CUB_EXT_DEVICE auto load_previous(const Warp& warp, Keys keys) const {
    return detail::load_key_before(warp, keys);
  }

  template <class Warp, class Staged, int Items, class Key>
  CUB_EXT_DEVICE bit_set<Items> choose(const Warp& warp, Staged& keys, const bit_set<Items>& ends,
                                       const maybe<Key>& previous) const {
    bool starts_run = detail::shuffle_up(ends.has(Items - 1), 1);
    if (warp.rank == 0) starts_run = !previous.present || !(previous.get() == *keys.items());
    return ends.without(ends.shifted_up(starts_run));
  }

  template <class Warp, class Staged, int Items, class Lengths>
  CUB_EXT_DEVICE void write(const Warp& warp, Staged& keys, const lane_runs<Items>& runs, Lengths lengths) {
    runs.write(warp, keys, run_numbers<run_field::offset, Sink>{offsets_out}, lengths);
  }
};

struct run_totals {
  std::int64_t written;
  std::int64_t last_end;  ///< The position after the last run that ended, or 0.
};

template <class Keys, class Report, class LengthSink, class Counter, class Size>
struct run_length_problem {
  using aggregate = run_totals;
  static constexpr tile_shape shape = detail::shape_for(
      detail::leaving_cache(usual_tile, may_read_memory<Keys, value_of<Keys>>), bytes_of<value_of<Keys>>);
  using stage = staged_items<value_of<Keys>, shape.items>[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
    bit_set<shape.items> ends, written;
  };

  struct prepared {
    bit_set<shape.items> ends;
    selection<shape.items> written;
  };

  Keys keys;
  Report report;
  LengthSink lengths_out;
  Counter counter;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) const {
    return {earlier.written + later.written, larger(earlier.last_end, later.last_end)};
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return just(aggregate{counter.start(), 0}); }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    warp.fetch(staged[warp.index], keys, /*ahead=*/0);
    const auto previous = report.load_previous(warp, keys);
    const auto next = detail::load_key_after(warp, keys);
    warp.finish_loads();
    cuda::std::equal_to<> equal;
    const auto ends = detail::find_run_ends<call_order<value_of<Keys>>>(warp, staged[warp.index], next, equal);
    const auto written = report.choose(warp, staged[warp.index], ends, previous);
    const int last = ends.highest();
    return {just(aggregate{written.count(), last < 0 ? 0 : warp.offset + warp.lane_offset() + last + 1}).value, ends,
            written};
  }

  template <class Warp>
  CUB_EXT_DEVICE prepared prepare(Warp& warp, stage& staged, const summary& mine, const warp_sums<aggregate>& sums) {
    const auto written = detail::selection_of(mine.written, sums, [](const aggregate& sum) { return sum.written; });
    if constexpr (Report::writes_keys) detail::pack_kept(warp, staged[warp.index], written);
    return {mine.ends, written};
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& staged, const prepared& mine, const prefixes<aggregate>& known) {
    const lane_runs<shape.items> runs{mine.ends, mine.written, known.before_warp.get().written,
                                      warp.offset + warp.lane_offset(), known.before_lane.get().last_end};
    report.write(warp, staged[warp.index], runs, run_numbers<run_field::length, LengthSink>{lengths_out});
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) { counter.put(total.get().written); }
};

CUB_EXT_DETAIL_END

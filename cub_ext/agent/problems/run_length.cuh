// Run-length encoding. A run is written where it ends, and its length is the distance from the end before it.
#pragma once

#include <cub_ext/block/warp_steps.cuh>
#include <cub_ext/tile/compaction.cuh>
#include <cub_ext/tile/runs.cuh>
#include <cub_ext/util/operands.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

enum class run_fact : std::uint8_t { offset, length };

/// An output with one number for each reported run.
template <run_fact Fact, class Sink>
struct run_numbers {
  using number = output_value_of<typename Sink::iterator, std::int64_t>;
  static constexpr bool can_pack = points_to<typename Sink::iterator, number>;

  Sink& sink;
  number* packed = nullptr;

  static CUB_EXT_DEVICE number of(std::int64_t start, std::int64_t end) {
    return static_cast<number>(Fact == run_fact::offset ? start : end - start);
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
struct strip_runs {
  bit_set<Items> ends;
  share<Items> written;
  std::int64_t first;  ///< Where the first of the chunk's reported runs goes.
  std::int64_t strip_offset;
  std::int64_t first_start;  ///< Of the first run that ends in the strip.

  /// Writes each of some `run_numbers`. They are packed in the stage, whose keys they overwrite, if they fit.
  template <class Chunk, class Column, class... Outputs>
  CUB_EXT_DEVICE void write(const Chunk& chunk, Column& stage, Outputs... outputs) const {
    if constexpr ((Outputs::can_pack && ...)) {
      if (written.is_worth_packing() && (Outputs::packed_bytes(written.count) + ...) <= Column::capacity_bytes) {
        chunk.finish_stores();
        chunk.sync();
        unsigned char* free = stage.bytes;
        (outputs.take_room(free, written.count), ...);
        for_each_written([&](int slot, std::int64_t start, std::int64_t end) {
          ((outputs.packed[slot] = Outputs::of(start, end)), ...);
        });
        return (write_packed(chunk, outputs.packed, written.count, outputs.sink, first), ...);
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
      const std::int64_t end = strip_offset + index + 1;
      if (written.marks.has(index)) visit(slot++, start, end);
      start = end;
    });
  }
};

/// Reports every run, by its last key.
template <class Sink>
struct all_runs {
  static constexpr bool writes_keys = true;
  Sink keys_out;

  template <class Chunk, class Keys>
  CUB_EXT_DEVICE no_initial load_previous(const Chunk& /*chunk*/, Keys /*keys*/) const {
    return {};
  }

  template <class Chunk, class Column, int Items>
  CUB_EXT_DEVICE bit_set<Items> choose(const Chunk& /*chunk*/, Column& /*keys*/, const bit_set<Items>& ends,
                                       no_initial /*previous*/) const {
    return ends;
  }

  template <class Chunk, class Column, int Items, class Lengths>
  CUB_EXT_DEVICE void write(const Chunk& chunk, Column& keys, const strip_runs<Items>& runs, Lengths lengths) {
    write_kept(chunk, keys, runs.written, keys_out, runs.first);
    runs.write(chunk, keys, lengths);
  }
};

/// Reports the runs of two items or more, by their offset.
template <class Sink>
struct nontrivial_runs {
  static constexpr bool writes_keys = false;
  Sink offsets_out;

  template <class Chunk, class Keys>
  CUB_EXT_DEVICE auto load_previous(const Chunk& chunk, Keys keys) const {
    return load_key_before(chunk, keys);
  }

  template <class Chunk, class Column, int Items, class Key>
  CUB_EXT_DEVICE bit_set<Items> choose(const Chunk& chunk, Column& keys, const bit_set<Items>& ends,
                                       const maybe<Key>& previous) const {
    bool starts_run = shuffle_up(ends.has(Items - 1), 1);
    if (chunk.lane() == 0) starts_run = !previous.present || !(previous.get() == *keys.items());
    return ends.without(ends.shifted_up(starts_run));
  }

  template <class Chunk, class Column, int Items, class Lengths>
  CUB_EXT_DEVICE void write(const Chunk& chunk, Column& keys, const strip_runs<Items>& runs, Lengths lengths) {
    runs.write(chunk, keys, run_numbers<run_fact::offset, Sink>{offsets_out}, lengths);
  }
};

struct run_totals {
  std::int64_t written;
  std::int64_t last_end;  ///< The position after the last run that ended, or 0.
};

template <class Keys, class Report, class LengthSink, class Counter, class Size>
struct run_length_problem {
  using aggregate = run_totals;
  static constexpr tile_shape shape = shape_of_columns(usual_tile, bytes_of<value_of<Keys>>);
  using stage = column<value_of<Keys>, shape.items>[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
    bit_set<shape.items> ends, written;
  };

  struct prepared {
    bit_set<shape.items> ends;
    share<shape.items> written;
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

  template <class Chunk>
  CUB_EXT_DEVICE summary summarize(Chunk& chunk, stage& staged) {
    chunk.fetch(staged[chunk.warp], keys, /*prefetches=*/false);
    const auto previous = report.load_previous(chunk, keys);
    const auto next = load_key_after(chunk, keys);
    chunk.finish_loads();
    cuda::std::equal_to<> equal;
    const auto ends = find_run_ends(chunk, staged[chunk.warp], next, equal);
    const auto written = report.choose(chunk, staged[chunk.warp], ends, previous);
    const int last = ends.highest();
    return {just(aggregate{written.count(), last < 0 ? 0 : chunk.offset + chunk.strip_start() + last + 1}).value, ends,
            written};
  }

  template <class Chunk>
  CUB_EXT_DEVICE prepared prepare(Chunk& chunk, stage& staged, const summary& mine, const chunk_sums<aggregate>& sums) {
    const auto written = share_of(mine.written, sums, [](const aggregate& sum) { return sum.written; });
    if constexpr (Report::writes_keys) pack_kept(chunk, staged[chunk.warp], written);
    return {mine.ends, written};
  }

  template <class Chunk>
  CUB_EXT_DEVICE void emit(Chunk& chunk, stage& staged, const prepared& mine, const prefixes<aggregate>& known) {
    const strip_runs<shape.items> runs{mine.ends, mine.written, known.before_chunk.get().written,
                                       chunk.offset + chunk.strip_start(), known.before_strip.get().last_end};
    report.write(chunk, staged[chunk.warp], runs, run_numbers<run_fact::length, LengthSink>{lengths_out});
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t /*size*/) { counter.put(total.get().written); }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

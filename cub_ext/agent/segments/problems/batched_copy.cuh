// Copies many ranges. A line has a place for each *unit* of a range, which is what a lane moves at once.
#pragma once

#include <cub_ext/agent/segments/line_kernel.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// The most that the units of some ranges need. Each is a loop of its own, and the earlier ones are cheaper.
enum class unit_kind : std::uint8_t { single, aligned_vector, shifted_vector };

/// A range whose units are its items.
template <class In, class Out>
struct item_range {
  static constexpr int rows = clamp(copy_shape.items * vector_bytes / bytes_of<value_of<In>>, 1, copy_shape.items);
  static constexpr int single_rows = sizeof(value_of<In>) <= 4 ? 2 * rows : rows;
  /// Other items are assigned from where they lie.
  static constexpr bool holds_items = moves_as_bytes<value_of<In>>;
  using unit = uninitialized<std::conditional_t<holds_items, value_of<In>, char>>;

  /// The range as a warp sees it, for which unit `skipped` has the index zero.
  struct view {
    In from;
    Out to;
    std::int64_t skipped;

    CUB_EXT_DEVICE value_of<In> item_at(int index) const {
      In source = from;
      return static_cast<value_of<In>>(source[skipped + index]);
    }
    CUB_EXT_DEVICE void read([[maybe_unused]] int index, [[maybe_unused]] unit& item, unit_kind /*most*/) const {
      if constexpr (holds_items) item.set(item_at(index));
    }
    CUB_EXT_DEVICE void write(int index, [[maybe_unused]] unit& item, unit_kind /*most*/) const {
      Out destination = to;
      if constexpr (holds_items) {
        destination[skipped + index] = item.get();
      } else {
        destination[skipped + index] = item_at(index);
      }
    }
    CUB_EXT_DEVICE unit_kind kind() const { return unit_kind::single; }
  };

  In from;
  Out to;
  std::int64_t size;

  CUB_EXT_DEVICE std::int64_t units() const { return size; }
  CUB_EXT_DEVICE view seen_from(std::int64_t skipped, int /*count*/) const { return {from, to, skipped}; }
};

/// A range whose units are the aligned vectors of its destination, and the single bytes around them. So neighbouring
/// lanes write neighbouring memory however short the ranges are. No access leaves the two ranges.
struct byte_range {
  static constexpr int rows = copy_shape.items, single_rows = 2 * rows;
  static constexpr int words = vector_bytes / 4;
  using vector = item_vector<std::uint32_t, words>;

  template <class T>
  static CUB_EXT_DEVICE T* at(std::uintptr_t address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): a view may start before its range.
  }

  /// Loads that shared a register would wait for each other.
  ///
  /// A shifted vector covers three aligned words. Its other four bytes are an aligned pair, which is `whole.words[0]`,
  /// and either its `first_pair` or its first `byte` and its `last_byte`.
  struct unit {
    vector whole;
    std::uint32_t first_pair, byte, last_byte;
  };

  struct alignas(vector_bytes) view {
    std::uintptr_t from, to;  ///< Of index zero.
    int first_vector, vectors;

    CUB_EXT_DEVICE void read(int index, unit& loaded, unit_kind most) const {
      if (most == unit_kind::single) {
        loaded.byte = *at<const unsigned char>(from + static_cast<unsigned>(index));
        return;
      }
      const std::uintptr_t source = from + offset_of(index);
      if (most == unit_kind::aligned_vector) {
        if (!is_vector(index)) loaded.byte = *at<const unsigned char>(source);
        if (is_vector(index)) loaded.whole = *at<const vector>(source);
        return;
      }
      const bool is_odd = source % 2 != 0;
      const std::uintptr_t aligned = source - source % 4;
      if (!is_vector(index) || is_odd) loaded.byte = *at<const unsigned char>(source);
      if (is_vector(index) && is_odd) loaded.last_byte = *at<const unsigned char>(source + vector_bytes - 1);
      if (is_vector(index) && !is_odd) loaded.first_pair = *at<const std::uint16_t>(source);
      if (is_vector(index))
        loaded.whole.words[0] = *at<const std::uint16_t>(aligned + (source % 4 < 2 ? 2 : vector_bytes));
#pragma unroll
      for (int word = 1; word < words; ++word) {
        if (is_vector(index)) loaded.whole.words[word] = at<const std::uint32_t>(aligned)[word];
      }
    }

    CUB_EXT_DEVICE void write(int index, unit& loaded, unit_kind most) const {
      if (most == unit_kind::single) {
        *at<unsigned char>(to + static_cast<unsigned>(index)) = static_cast<unsigned char>(loaded.byte);
        return;
      }
      const std::uintptr_t destination = to + offset_of(index);
      if (most == unit_kind::shifted_vector) join_pieces(loaded, 8 * static_cast<unsigned>((from - to) % 4));
      if (is_vector(index)) *at<vector>(destination) = loaded.whole;
      if (!is_vector(index)) *at<unsigned char>(destination) = static_cast<unsigned char>(loaded.byte);
    }

    /// Puts together a vector whose source begins `shift` bits into a word.
    static CUB_EXT_DEVICE void join_pieces(unit& loaded, unsigned shift) {
      auto& own = loaded.whole.words;
      const std::uint32_t pair = own[0];
      const bool pair_is_early = shift < 16;
      const std::uint32_t beyond = pair_is_early ? loaded.last_byte : pair | loaded.last_byte << 16;
      own[0] = (loaded.first_pair | loaded.byte) << shift | (pair_is_early ? pair << 16 : 0);
#pragma unroll
      for (int word = 0; word < words; ++word)
        own[word] = detail::straddling_word(own[word], word + 1 < words ? own[word + 1] : beyond, shift);
    }

    CUB_EXT_DEVICE unit_kind kind() const {
      if (vectors == 0) return unit_kind::single;
      return (from - to) % vector_bytes == 0 ? unit_kind::aligned_vector : unit_kind::shifted_vector;
    }

    CUB_EXT_DEVICE bool is_vector(int index) const {
      return static_cast<unsigned>(index - first_vector) < static_cast<unsigned>(vectors);
    }
    CUB_EXT_DEVICE unsigned offset_of(int index) const {
      return index + (vector_bytes - 1) * clamp(index - first_vector, 0, vectors);
    }
  };

  std::uintptr_t from, to;
  std::int64_t size;

  CUB_EXT_DEVICE int head() const { return static_cast<int>((0 - to) % vector_bytes); }
  CUB_EXT_DEVICE std::int64_t vectors() const {
    return static_cast<std::int64_t>(size > head() ? static_cast<std::uint64_t>(size - head()) / vector_bytes : 0);
  }
  CUB_EXT_DEVICE std::int64_t units() const { return size - (vector_bytes - 1) * vectors(); }

  CUB_EXT_DEVICE view seen_from(std::int64_t skipped, int count) const {
    const std::int64_t offset = skipped + (vector_bytes - 1) * clamp<std::int64_t>(skipped - head(), 0, vectors());
    const auto first = static_cast<int>(clamp<std::int64_t>(head() - skipped, 0, count));
    const auto end = static_cast<int>(clamp<std::int64_t>(head() + vectors() - skipped, 0, count));
    return {from + offset, to + offset, first, end - first};
  }
};

/// Sizes count items of `ItemBytes`, which move as bytes. If that is zero, they count items that are assigned.
template <int ItemBytes, class Inputs, class Outputs, class Sizes>
struct copied_ranges {
  using range = std::conditional_t<ItemBytes == 0, item_range<value_of<Inputs>, value_of<Outputs>>, byte_range>;

  Inputs inputs;
  Outputs outputs;
  Sizes sizes;

  CUB_EXT_DEVICE range at(std::int64_t index) {
    const auto size = larger<std::int64_t>(static_cast<std::int64_t>(sizes[index]), 0);
    const value_of<Inputs> from = inputs[index];
    const value_of<Outputs> to = outputs[index];
    if constexpr (ItemBytes == 0) {
      return {from, to, size};
    } else {
      return {reinterpret_cast<std::uintptr_t>(from), reinterpret_cast<std::uintptr_t>(to), size * ItemBytes};
    }
  }

  CUB_EXT_DEVICE std::int64_t operator()(std::int64_t index) { return at(index).units(); }
};

/// A warp takes 32 ranges at a time, and moves their units in rows.
template <class Line, class Ranges>
struct batched_copy_problem {
  using range = typename Ranges::range;
  using view = typename range::view;
  static constexpr tile_shape shape{copy_shape.warps, range::rows,
                                    range::rows == copy_shape.items ? copy_shape.resident : residency{}};
  static constexpr int padding = line_group;

  struct stage {
    uninitialized<view> views[warp_threads];  ///< Of the ranges that have units in the span.
  };

  Line line;
  Ranges ranges;

  CUB_EXT_DEVICE line_plan plan(std::int64_t places, std::int64_t /*groups*/, int warps) const {
    const std::int64_t span = divide_up<std::int64_t>(places, std::int64_t{warps} * copy_spans_per_warp);
    return {places, round_up<std::int64_t>(smaller<std::int64_t>(span, most_copy_span), least_copy_span)};
  }

  template <class Warp>
  CUB_EXT_DEVICE void visit(Warp& warp, stage& staged, const group_part& part) {
    const std::int64_t end = smaller(part.items, part.to);
    if (part.from >= end) return;
    int first = 0;
    std::int64_t place = 0;  // Of range `first`.
    if (part.from > 0) {
      const group_lengths<Line> lengths(line, part, warp.rank);
      const int lane = __popc(__ballot_sync(all_lanes, lengths.start <= part.from)) - 1;
      first = lane * lengths.per_lane;
      place = detail::shuffle(lengths.start, lane);
    }
    for (; first < part.segments && place < end; first += warp_threads) {
      const range own = ranges.at(part.first_segment() + smaller(first + warp.rank, part.segments - 1));
      const std::int64_t units = first + warp.rank < part.segments ? own.units() : 0;
      const std::int64_t through = place + detail::warp_inclusive_scan(units, cuda::std::plus<>{}, warp.rank);
      const std::int64_t origin = larger(place, part.from);
      place = detail::shuffle(through, warp_threads - 1);
      if (place <= origin) continue;
      const auto count = static_cast<int>(smaller(place, end) - origin);
      const auto start = static_cast<int>(clamp<std::int64_t>(through - units - origin, 0, count));
      const bool has_units = start < smaller<std::int64_t>(through - origin, count);
      const view seen = own.seen_from(origin - (through - units), count);
      const int slot = __popc(__ballot_sync(all_lanes, has_units) & ((1U << warp.rank) - 1));
      warp.sync();
      if (has_units) staged.views[slot].set(seen);
      warp.sync();
      copy_as_needed(warp.rank, staged, has_units ? seen.kind() : unit_kind::single, has_units ? start : INT_MAX,
                     count);
    }
  }

 private:
  /// Moves `count` units. Those of the lane's range begin at `start`, and are at most of the kind `own`.
  static CUB_EXT_DEVICE void copy_as_needed(int lane, stage& staged, [[maybe_unused]] unit_kind own, int start,
                                            int count) {
    if constexpr (std::is_same_v<range, byte_range>) {
      if (__ballot_sync(all_lanes, own == unit_kind::shifted_vector) != 0)
        return copy<unit_kind::shifted_vector, range::rows>(lane, staged, start, count);
      if (__ballot_sync(all_lanes, own == unit_kind::aligned_vector) != 0)
        return copy<unit_kind::aligned_vector, range::rows>(lane, staged, start, count);
    }
    copy<unit_kind::single, range::single_rows>(lane, staged, start, count);
  }

  /// The lanes mark where in a row their ranges begin, so that counting the marks up to a unit gives its range.
  template <unit_kind Most, int Rows>
  static CUB_EXT_DEVICE void copy(int lane, stage& staged, int start, int count) {
    cuda::std::plus<> plus;
    int last_slot = -1;
#pragma unroll 1
    for (int batch = 0; batch < count; batch += Rows * warp_threads) {
      typename range::unit loaded[Rows] = {};
      int owners[Rows];
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        const auto starting_lane = static_cast<unsigned>(start - batch - row * warp_threads);
        const unsigned own = starting_lane < warp_threads ? 1U << starting_lane : 0;
        const unsigned starts = detail::warp_reduce<warp_threads>(own, plus, lane, warp_threads);
        owners[row] = last_slot + __popc(starts << (warp_threads - 1 - lane));
        last_slot += __popc(starts);
      }
      const auto for_each_row = [&](auto step) {
#pragma unroll
        for (int row = 0; row < Rows; ++row) {
          const int index = batch + row * warp_threads + lane;
          if (index < count) step(staged.views[owners[row]].get(), index, loaded[row]);
        }
      };
      for_each_row([](const view seen, int index, auto& unit) { seen.read(index, unit, Most); });
      for_each_row([](const view seen, int index, auto& unit) { seen.write(index, unit, Most); });
    }
  }
};

CUB_EXT_DETAIL_END

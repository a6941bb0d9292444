// The ways in which a selection or a partition decides where each item goes.
//
// A marker sorts items into `parts` parts and the rest. Its `mark` is called while the chunk's items are on their way,
// starts what loads it needs itself, and waits for them all.
#pragma once

#include <cub_ext/block/warp_steps.cuh>
#include <cub_ext/tile/runs.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

template <int Items, int Parts = 1>
struct marks {
  bit_set<Items> of[Parts];
};

/// For markers that stage nothing of their own.
template <int Parts = 1>
struct plain_marker {
  static constexpr int parts = Parts;
  static constexpr int staged_bytes = 0;
  template <int Items>
  struct stage {};
};

struct to_bool {
  template <class T>
  CUB_EXT_DEVICE bool operator()(const T& flag) const {
    return static_cast<bool>(flag);
  }
};

/// Turns marks by rows, in which bit r of lane l is for item `32 * r + l` of the chunk, into the marks of strips.
template <int Items>
CUB_EXT_DEVICE bit_set<Items> rows_to_strips(const bit_set<Items>& by_rows, int lane) {
  bit_set<Items> rows;  // Word w of lane l is row 32 * w + l.
#pragma unroll
  for (int row = 0; row < Items; ++row) {
    const unsigned votes = __ballot_sync(all_lanes, by_rows.has(row));
    if (lane == row % warp_threads) rows.words[row / warp_threads] = votes;
  }
  const auto fetch_row = [&](int row) {
    std::uint32_t found = 0;
#pragma unroll
    for (int word = 0; word < bit_set<Items>::word_count; ++word) {
      const std::uint32_t held = shuffle(rows.words[word], row % warp_threads);
      if (row / warp_threads == word) found = held;
    }
    return found;
  };
  const int start = lane * Items;
  std::uint32_t next = fetch_row(start / 32);
  const auto strip = bit_set<Items>::from_words([&](int word) {
    const std::uint32_t low = next;
    next = fetch_row(start / 32 + word + 1);
    return __funnelshift_r(low, next, start % 32);
  });
  return strip.within(bit_set<Items>::below(Items));
}

/// Marks the staged items of `In` for which `predicate` holds.
///
/// Computed integers may be indices through which the predicate reads memory, so a warp tests consecutive ones
/// together.
template <class In, int Items, class Chunk, class T, class Predicate>
CUB_EXT_DEVICE marks<Items> mark_where(Chunk& chunk, column<T, Items>& tested, Predicate& predicate) {
  chunk.finish_loads();
  bit_set<Items> found;
  const auto test = [&](int index, T item) { found.add_if(static_cast<bool>(predicate(item)), index); };
  if constexpr (!std::is_pointer_v<In> && std::is_integral_v<T> && sizeof(T) >= 4) {
    const int rows = (chunk.count - chunk.lane() + warp_threads - 1) / warp_threads;
    for_each_packet<Items, 1>(rows == Items, rows, [&](int row, int /*valid*/) {
      test(row, tested.items()[row * warp_threads + chunk.lane()]);
    });
    return {{rows_to_strips(found, chunk.lane())}};
  } else {
    walk_strip(chunk, tested, test);
    return {{found}};
  }
}

template <class Predicate>
struct item_marker : plain_marker<> {
  Predicate predicate;

  template <int Items, class Chunk, class Column, class In>
  CUB_EXT_DEVICE marks<Items> mark(Chunk& chunk, stage<Items>& /*own*/, Column& items, In /*in*/) {
    return mark_where<In>(chunk, items, predicate);
  }
};

/// `second` sees only the items that `first` refused.
template <class First, class Second>
struct three_way_marker : plain_marker<2> {
  First first;
  Second second;

  template <int Items, class Chunk, class Column, class In>
  CUB_EXT_DEVICE marks<Items, 2> mark(Chunk& chunk, stage<Items>& /*own*/, Column& items, In /*in*/) {
    chunk.finish_loads();
    marks<Items, 2> found;
    walk_strip(chunk, items, [&](int index, value_of<In> item) {
      const auto is_first = static_cast<bool>(first(item));
      found.of[0].add_if(is_first, index);
      found.of[1].add_if(!is_first && static_cast<bool>(second(item)), index);
    });
    return found;
  }
};

template <class Flags, class Predicate>
struct flag_marker {
  static constexpr int parts = 1;
  static constexpr int staged_bytes = bytes_of<value_of<Flags>>;
  template <int Items>
  using stage = column<value_of<Flags>, Items>;

  Flags flags;
  Predicate predicate;

  template <int Items, class Chunk, class Column, class In>
  CUB_EXT_DEVICE marks<Items> mark(Chunk& chunk, stage<Items>& own, Column& /*items*/, In /*in*/) {
    chunk.fetch(own, flags);
    return mark_where<Flags>(chunk, own, predicate);
  }
};

/// Reads a bitmap, and of it only the bytes that hold the chunk's bits.
struct bit_marker {
  static constexpr int parts = 1;
  static constexpr int staged_bytes = 0;
  template <int Items>
  struct alignas(vector_bytes) stage {
    std::uint32_t words[Items + 8];  ///< With room for any alignment, and for reading a word ahead.
  };

  const unsigned char* bytes;
  std::int64_t offset;

  template <int Items, class Chunk, class Column, class In>
  CUB_EXT_DEVICE marks<Items> mark(Chunk& chunk, stage<Items>& own, Column& /*items*/, In /*in*/) {
    const unsigned char* const from = bytes + ((offset + chunk.offset) >> 3);
    const auto skipped = static_cast<int>((offset + chunk.offset) & 7);
    if (chunk.count > 0) {
      chunk.template load_bytes<vector_bytes>(reinterpret_cast<unsigned char*>(own.words) + misalignment(from), from,
                                              divide_up(skipped + chunk.count, 8));
    }
    chunk.finish_loads();
    const int first = misalignment(from) * 8 + skipped + chunk.strip_start();
    const shifted_words words{own.words + first / 32, static_cast<unsigned>(first % 32)};
    const auto bits = bit_set<Items>::from_words([&](int word) { return words[word]; });
    return {{bits.within(bit_set<Items>::below(chunk.strip_count()))}};
  }
};

/// Keeps the first item of each run.
///
/// In place, the item before a chunk may be written while it is read here, but only with its own value: an earlier tile
/// reaches that position only if nothing was dropped so far.
template <class Equal>
struct unique_marker : plain_marker<> {
  Equal equal;

  template <int Items, class Chunk, class Column, class In>
  CUB_EXT_DEVICE marks<Items> mark(Chunk& chunk, stage<Items>& /*own*/, Column& items, In in) {
    const auto previous = load_key_before(chunk, in);
    chunk.finish_loads();
    return {{find_run_starts(chunk, items, previous, equal)}};
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

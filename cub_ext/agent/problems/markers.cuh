// The ways in which a selection or a partition decides where each item goes.
//
// A marker sorts items into `parts` parts and the rest. Its `mark` is called while the chunk's items are on their way,
// starts what loads it needs itself, and waits for them all.
#pragma once

#include <cub_ext/tile/runs.cuh>

namespace cub_ext::detail {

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

template <int Items, class Chunk, class T, class Predicate>
CUB_EXT_DEVICE marks<Items> mark_where(Chunk& chunk, column<T, Items>& tested, Predicate& predicate) {
  chunk.finish_loads();
  marks<Items> found;
  walk_strip<Items>(tested.strip(chunk.lane()), chunk.strip_count(),
                    [&](int index, T item) { found.of[0].add_if(static_cast<bool>(predicate(item)), index); });
  return found;
}

template <class Predicate>
struct item_marker : plain_marker<> {
  Predicate predicate;

  template <int Items, class Chunk, class Column, class In>
  CUB_EXT_DEVICE marks<Items> mark(Chunk& chunk, stage<Items>& /*own*/, Column& items, In /*in*/) {
    return mark_where(chunk, items, predicate);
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
    walk_strip<Items>(items.strip(chunk.lane()), chunk.strip_count(), [&](int index, value_of<In> item) {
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
    return mark_where(chunk, own, predicate);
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

}  // namespace cub_ext::detail

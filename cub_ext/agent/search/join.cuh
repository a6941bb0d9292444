// The two halves of a join into pairs: a search notes each left row's matches, and an expansion lists them.
#pragma once

#include <cub_ext/tile/bounds.cuh>

CUB_EXT_DETAIL_BEGIN

/// For each left row, its first match and how many pairs it gives. `Word` is unsigned, and holds any right index.
template <class Word, bool KeepsUnmatched>
struct match_table {
  static constexpr sought wanted = sought::both;
  static constexpr Word no_match = ~Word{0};

  Word* firsts;
  Word* counts;

  CUB_EXT_DEVICE void put(std::int64_t row, std::int64_t bound, std::int64_t end) const {
    const bool stands_alone = KeepsUnmatched && end == bound;
    firsts[row] = stands_alone ? no_match : static_cast<Word>(bound);
    counts[row] = stands_alone ? 1 : static_cast<Word>(end - bound);
  }
};

template <class Word, class LeftSink, class RightSink>
struct listing_pairs {
  std::int64_t limit;
  const Word* firsts;
  LeftSink left;
  RightSink right;

  struct pair {
    std::int64_t row;
    Word first_match, rank;
  };

  CUB_EXT_DEVICE pair read(std::int64_t row, std::int64_t rank) const {
    return {row, firsts[row], static_cast<Word>(rank)};
  }

  CUB_EXT_DEVICE void visit(std::int64_t item, const pair& found) {
    const auto match = found.first_match == ~Word{0} ? -1 : static_cast<std::int64_t>(found.first_match + found.rank);
    if (left.room(item, 1) > 0) left.items[item] = found.row;
    if (right.room(item, 1) > 0) right.items[item] = match;
  }
};

CUB_EXT_DETAIL_END

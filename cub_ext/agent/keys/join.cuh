// What a join of unsorted keys keeps in its index, and how a left row's answer becomes pairs.
#pragma once

#include <cub_ext/agent/keys/index.cuh>

CUB_EXT_DETAIL_BEGIN

/// An answer without this bit is the only right row that has the key. With it, the other bits say where the key's run
/// starts among the sorted right rows. So a key that is unique on the right costs no further read.
inline constexpr std::uint32_t repeated_key = std::uint32_t{1} << 31;

/// The right rows, sorted by their keys' hashes.
struct right_runs {
  const std::uint32_t* rows;
  std::uint32_t* lengths;  ///< Of a run, at its first position.

  template <class Code>
  CUB_EXT_DEVICE void note_run(const Code* sorted, std::int64_t first, std::int64_t size) const {
    const auto is_same = [&](std::int64_t at) { return !(sorted[first] < sorted[at]); };
    const auto end = detail::gallop<std::int64_t>(first + 1, size, first + 1, 1, is_same);
    lengths[first] = static_cast<std::uint32_t>(end - first);
  }

  CUB_EXT_DEVICE std::uint32_t at(std::int64_t first) const {
    return lengths[first] == 1 ? rows[first] : repeated_key | static_cast<std::uint32_t>(first);
  }

  CUB_EXT_DEVICE std::uint32_t matches_of(std::uint32_t answer) const {
    if (answer == no_answer) return 0;
    return answer < repeated_key ? 1 : lengths[answer - repeated_key];
  }

  /// The right row of that `rank` among the matches, or -1 if there are none.
  CUB_EXT_DEVICE std::int64_t match_of(std::uint32_t answer, std::uint32_t rank) const {
    if (answer == no_answer) return -1;
    return answer < repeated_key ? answer : rows[answer - repeated_key + rank];
  }
};

/// A join needs no order of keys, so it takes their hashes for their codes. Sorted so, they fill the table in order.
template <class Keys>
struct hash_at {
  using coding = key_coding<value_of<Keys>>;
  using code = typename coding::packed;

  code_at<Keys> code_of;
  scrambler<typename coding::word> scramble;

  CUB_EXT_DEVICE code operator()(std::int64_t row) {
    if constexpr (coding::fits_word) {
      return scramble(static_cast<code>(code_of(row)));
    } else {
      return code_of(row);
    }
  }
};

/// The step that prepares the sort of the right side.
template <class Codes>
struct listing_right_rows {
  Codes codes;
  value_of<Codes>* codes_out;
  std::uint32_t* rows_out;

  CUB_EXT_DEVICE value_of<Codes> read(std::int64_t row) const { return codes[row]; }

  CUB_EXT_DEVICE void visit(std::int64_t row, const value_of<Codes>& code) const {
    codes_out[row] = code;
    rows_out[row] = static_cast<std::uint32_t>(row);
  }
};

/// Takes a look-up's answers, and keeps only whether there was one.
template <class Flags>
struct presence_writer {
  Flags flags;

  CUB_EXT_DEVICE void operator()(std::int64_t row, std::uint32_t answer) { flags[row] = answer != no_answer; }
};

/// How many pairs a left row gives.
template <bool KeepsUnmatched>
struct pairs_at {
  const std::uint32_t* answers;
  right_runs runs;

  CUB_EXT_DEVICE std::uint32_t operator()(std::int64_t row) const {
    return larger<std::uint32_t>(runs.matches_of(answers[row]), KeepsUnmatched ? 1 : 0);
  }
};

/// What the expansion does with a pair.
template <class LeftSink, class RightSink>
struct listing_matches {
  std::int64_t limit;
  const std::uint32_t* answers;
  right_runs runs;
  LeftSink left;
  RightSink right;

  struct pair {
    std::int64_t row;
    std::uint32_t answer, rank;
  };

  CUB_EXT_DEVICE pair read(std::int64_t row, std::int64_t rank) const {
    return {row, answers[row], static_cast<std::uint32_t>(rank)};
  }

  CUB_EXT_DEVICE void visit(std::int64_t item, const pair& found) {
    if (left.room(item, 1) > 0) left.items[item] = found.row;
    if (right.room(item, 1) > 0) right.items[item] = runs.match_of(found.answer, found.rank);
  }
};

CUB_EXT_DETAIL_END

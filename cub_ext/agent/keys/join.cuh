// What a join of unsorted keys keeps in its index, and how a left row's answer becomes pairs.
#pragma once

#include <cub_ext/agent/keys/index.cuh>

CUB_EXT_DETAIL_BEGIN

/// An answer without this bit is the only right row that has the key. With it, the other bits say where the key's run
/// starts among the sorted right rows. So a key that is unique on the right costs no further read.
inline constexpr std::uint32_t repeated_key = std::uint32_t{1} << 31;

/// What the kernels of a join tell each other.
struct join_control {
  std::int64_t right_rows;
  std::int64_t pairs;  ///< Both ways of listing append to this.
  std::uint32_t has_repeated_keys;
};

/// The right rows, sorted by their keys' hashes.
struct right_runs {
  const std::uint32_t* rows;
  std::uint32_t* lengths;  ///< Of a run, at its first position.
  join_control* control;

  template <class Code>
  CUB_EXT_DEVICE std::uint32_t note_run(const Code* sorted, std::int64_t first, std::int64_t size) const {
    const auto is_same = [&](std::int64_t at) { return !(sorted[first] < sorted[at]); };
    const auto end = detail::gallop<std::int64_t>(first + 1, size, first + 1, 1, is_same);
    const auto length = static_cast<std::uint32_t>(end - first);
    lengths[first] = length;
    // Invariant: all writers store the same value, and only later kernels act on it.
    if (length > 1 && detail::load_relaxed(&control->has_repeated_keys) == 0)
      detail::store_relaxed(&control->has_repeated_keys, 1U);
    return answer_for(first, length);
  }

  CUB_EXT_DEVICE std::uint32_t at(std::int64_t first) const { return answer_for(first, lengths[first]); }

  CUB_EXT_DEVICE std::uint32_t answer_for(std::int64_t first, std::uint32_t length) const {
    return length == 1 ? rows[first] : repeated_key | static_cast<std::uint32_t>(first);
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

/// The step that comes first. `Counter` is that of the pairs, or `no_values`.
template <class Size, class Counter>
struct starting_join {
  Size right_size;
  Counter count;
  join_control* control;

  CUB_EXT_DEVICE join_control read(std::int64_t /*index*/) const {
    join_control fresh{right_size.get(), 0, 0};
    if constexpr (are_given<Counter>) fresh.pairs = count.start();
    return fresh;
  }

  CUB_EXT_DEVICE void visit(std::int64_t /*index*/, const join_control& fresh) const { *control = fresh; }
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

/// Pairs are listed by an expansion if a right key repeats, and otherwise by a selection, which takes half the time.
/// Both are launched. This is the size of one of them.
template <class Size>
struct listed_left_rows {
  static constexpr bool is_on_device = true;
  std::int64_t capacity;
  Size size;
  const join_control* control;
  bool is_for_repeats;

  CUB_EXT_DEVICE std::int64_t get() const {
    return (control->has_repeated_keys != 0) == is_for_repeats ? size.get() : 0;
  }
};

/// The selection reads answers as signed numbers, each of which is a right row or -1.
template <bool KeepsUnmatched>
struct gives_pair {
  CUB_EXT_DEVICE bool operator()(std::int32_t right_row) const { return KeepsUnmatched || right_row >= 0; }
};

/// The step that comes last.
template <class Counter>
struct writing_pair_count {
  Counter count;
  const join_control* control;

  CUB_EXT_DEVICE std::int64_t read(std::int64_t /*index*/) const { return control->pairs; }
  CUB_EXT_DEVICE void visit(std::int64_t /*index*/, std::int64_t pairs) { count.put(pairs); }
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

// The totals of groups in global memory, for operators on integers that commute, and so can be atomics in any order.
#pragma once

#include <cub_ext/core/contract.cuh>
#include <cub_ext/tile/exact_sums.cuh>

CUB_EXT_DETAIL_BEGIN

/// A group's total has one or more *places*, each an integer. An item makes a `term`: an `amount` for one `place`. All
/// integers start as zero, in global memory and in a block's table alike.
template <class Totals, class Value>
struct group_totals_contract {
  CUB_EXT_REQUIRE_TYPE(Totals, term);
  /// How amounts combine: `adding` or `keeping_greatest`.
  CUB_EXT_REQUIRE_TYPE(Totals, operation);
  /// How many places take amounts.
  CUB_EXT_REQUIRE_MEMBER(Totals, int, places);
  /// Whether a term may be an `exact_mark` instead.
  CUB_EXT_REQUIRE_MEMBER(Totals, bool, has_marks);

  static const Value value;
  static const typename Totals::term term;
  static const std::int64_t position;
  static const unsigned group;

  /// What the item at `position` adds to its group.
  CUB_EXT_REQUIRE_MEMBER(Totals, typename Totals::term, term_of(group, value, position));
  /// The same without a branch, for a value that `is_usual`. Its term is no mark. Totals that have marks must
  /// also take any other value and group here, for a term that is not used.
  CUB_EXT_REQUIRE_MEMBER(Totals, typename Totals::term, usual_term_of(group, value, position));
  CUB_EXT_REQUIRE_MEMBER(Totals, bool, is_usual(value));
  /// Any thread adds a term to a group's total.
  CUB_EXT_REQUIRE_MEMBER(Totals, void, add(group, term));
  CUB_EXT_REQUIRE_MEMBER(Totals, void, clear(group));
};

/// So many `count` integers in shared memory. An operation lays out their words as it likes.
struct shared_integers {
  unsigned* words;
  int count;
};

template <class Word>
struct adding {
  using word = Word;

  static CUB_EXT_DEVICE word combine(word a, word b) { return a + b; }
  static CUB_EXT_DEVICE void apply(word* total, word amount) { atomicAdd(total, amount); }

  /// Returns false if the integer is then surely not zero.
  static CUB_EXT_DEVICE bool apply(shared_integers integers, int entry, word amount) {
    unsigned* const lower = integers.words + entry;
    if constexpr (sizeof(word) == 4) {
      return atomicAdd(lower, amount) + amount == 0;
    } else {
      return detail::add_to_halves(lower, lower + integers.count, amount) == 0;
    }
  }

  static CUB_EXT_DEVICE word read(shared_integers integers, int entry) {
    if constexpr (sizeof(word) == 4) {
      return integers.words[entry];
    } else {
      return word{integers.words[integers.count + entry]} << 32 | integers.words[entry];
    }
  }
};

template <class Word>
struct keeping_greatest {
  using word = Word;

  static CUB_EXT_DEVICE word combine(word a, word b) { return larger(a, b); }
  static CUB_EXT_DEVICE void apply(word* total, word amount) { atomicMax(total, amount); }

  static CUB_EXT_DEVICE void apply(shared_integers integers, int entry, word amount) {
    atomicMax(reinterpret_cast<word*>(integers.words) + entry, amount);
  }

  static CUB_EXT_DEVICE word read(shared_integers integers, int entry) {
    return reinterpret_cast<const word*>(integers.words)[entry];
  }
};

/// Totals of one place. `make(group, value, position)` is an item's amount.
template <class Operation, class Make>
struct word_totals {
  using operation = Operation;
  using word = typename Operation::word;
  static constexpr int places = 1;
  static constexpr bool has_marks = false;

  struct term {
    int place;
    word amount;
  };

  word* words;
  Make make;

  template <class Value>
  CUB_EXT_DEVICE term term_of(unsigned group, const Value& value, std::int64_t position) const {
    return {0, make(group, value, position)};
  }

  template <class Value>
  CUB_EXT_DEVICE term usual_term_of(unsigned group, const Value& value, std::int64_t position) const {
    return term_of(group, value, position);
  }

  template <class Value>
  static CUB_EXT_DEVICE bool is_usual(const Value& /*value*/) {
    return true;
  }

  CUB_EXT_DEVICE void add(unsigned group, term added) const { Operation::apply(words + group, added.amount); }
  CUB_EXT_DEVICE void clear(unsigned group) const { words[group] = 0; }
  CUB_EXT_DEVICE word get(unsigned group) const { return words[group]; }
};

/// Exact sums, whose places are limbs.
struct exact_totals : exact_sums {
  using operation = adding<word>;
  using term = exact_term;
  static constexpr int places = item_limbs;
  static constexpr bool has_marks = true;

  template <class Value>
  static CUB_EXT_DEVICE term term_of(unsigned /*group*/, const Value& value, std::int64_t /*position*/) {
    return detail::exact_term_of(value);
  }

  template <class Value>
  static CUB_EXT_DEVICE term usual_term_of(unsigned /*group*/, const Value& value, std::int64_t /*position*/) {
    return float_fields<Value>(value).normal_term();
  }

  template <class Value>
  static CUB_EXT_DEVICE bool is_usual(const Value& value) {
    return float_fields<Value>(value).is_normal();
  }
};

CUB_EXT_DETAIL_END

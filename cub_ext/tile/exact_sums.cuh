// Exact sums that many threads add to with atomics, in global or in shared memory. core/exact_sum.cuh has the numbers.
#pragma once

#include <cub_ext/core/exact_sum.cuh>
#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// A view of `count` sums in `words_each * count` words, which are empty if all words are zero. Any threads `add` items
/// or `merge` sums. After a barrier or in a later kernel, `get(sum).rounded<T>()` is the result.
///
/// The words lie limb by limb, so that a cache holds only the limbs in use.
///
/// Invariant: additions commute, and each sees what its limb held before. So exactly one thread sees each wrap and
/// carries it, and a limb that got amounts is either not zero or has left a mark.
struct exact_sums {
  using word = unsigned long long;
  static constexpr int words_each = exact_limbs + 1;

  word* words;
  std::int64_t count;

  CUB_EXT_DEVICE void clear(std::int64_t sum) const {
#pragma unroll
    for (int index = 0; index < words_each; ++index) words[index * count + sum] = 0;
  }

  CUB_EXT_DEVICE void add_marks(std::int64_t sum, unsigned marks) const {
    atomicOr(words + exact_limbs * count + sum, word{marks});
  }

  /// The term's amount may be any total of amounts.
  CUB_EXT_DEVICE void add(std::int64_t sum, exact_term term) const {
    if (term.is_mark()) {
      add_marks(sum, term.mark_bit());
      return;
    }
    // The first addition stays out of the loop. In a loop around an atomic, the compiler lets a warp's lanes drift
    // apart.
    limb_addition addition = add_to_limb(sum, term);
#pragma unroll 1
    while (addition.wraps != 0) {
      term = addition.carry_from(term.place);
      addition = add_to_limb(sum, term);
    }
  }

  template <class T>
  CUB_EXT_DEVICE void add(std::int64_t sum, const T& item) const {
    add(sum, detail::exact_term_of(item));
  }

  CUB_EXT_DEVICE void merge(std::int64_t sum, const exact_sum& other) const {
    if (other.marks != 0) add_marks(sum, other.marks);
#pragma unroll
    for (int limb = 0; limb < exact_limbs; ++limb) {
      if (other.limbs[limb] != 0) add(sum, exact_term{limb, other.limbs[limb]});
    }
  }

  CUB_EXT_DEVICE exact_sum get(std::int64_t sum) const {
    exact_sum found{};
#pragma unroll
    for (int limb = 0; limb < exact_limbs; ++limb)
      found.limbs[limb] = static_cast<std::int64_t>(words[limb * count + sum]);
    found.marks = static_cast<unsigned>(words[exact_limbs * count + sum]);
    return found;
  }

 private:
  CUB_EXT_DEVICE limb_addition add_to_limb(std::int64_t sum, exact_term term) const {
    const word before = atomicAdd(words + term.place * count + sum, static_cast<word>(term.amount));
    const limb_addition addition(static_cast<std::int64_t>(before), term.amount);
    if (addition.result == 0) add_marks(sum, bit_of(exact_mark::other_zero));
    return addition;
  }
};

/// Adds to a 64-bit integer in shared memory that is kept as two halves, whose atomics are native. Returns the lower
/// half as this addition left it. The halves agree once all additions have ended.
CUB_EXT_DEVICE unsigned add_to_halves(unsigned* lower, unsigned* upper, std::uint64_t amount) {
  const auto lower_amount = static_cast<unsigned>(amount);
  const std::uint64_t with_carry = amount + atomicAdd(lower, lower_amount);
  atomicAdd(upper, static_cast<unsigned>(with_carry >> 32));
  return static_cast<unsigned>(with_carry);
}

CUB_EXT_DETAIL_END

// The calls that are slow to compile. Each type has its own source file, so that they build side by side.
#pragma once

#include "calls.hpp"

namespace cub_ext_python {

/// For `float`, `int32_t` and `int64_t`, in a radix sort's order. `out` may be `in`, and `positions` may be null.
template <class Key>
void sort_keys(const context& where, const Key* in, Key* out, std::int64_t* positions, std::int64_t rows,
               std::int64_t length, bool descending);

/// For items of 2, 4 and 8 bytes. `Word` is the unsigned integer of their size.
template <class Word>
struct selections {
  static void top_k(const context& where, array in, array values, std::int64_t* positions, std::int64_t rows,
                    int length, int k, bool largest);

  static void at_ranks(const context& where, array in, array values, std::int64_t* positions, std::int64_t rows,
                       int length, const int* ranks, int rank_count);
};

void greatest_floats(const context& where, const float* in, float* values, std::int64_t* positions, std::int64_t rows,
                     int length, int k);

/// For `int32_t` and `int64_t`. The arguments are those of `unique`.
template <class Key>
void group_keys(const context& where, const Key* in, Key* distinct, std::int64_t* counts, std::int64_t* inverse,
                std::int64_t* total, std::int64_t count, std::int64_t capacity);

/// The two halves of `scan`.
void scan_sums(const context& where, array in, array out, AxisShape shape);
void scan_others(const context& where, array in, array out, AxisShape shape, operation op);

/// `index_reduce` by a sort of the rows' numbers, which serves every width, type and operation.
void index_reduce_rows(const context& where, array in, const std::int64_t* indices, array out, std::int64_t rows,
                       std::int64_t width, std::int64_t groups, operation op, bool is_strict);

}  // namespace cub_ext_python

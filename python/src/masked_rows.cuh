// Arg-sorts *masked* rows, in which nearly all keys are one *filler*. Logits are such rows once all but the best few
// have become minus infinity. Only the *exceptions* need ranking, and the fillers between them keep their order.
//
// The device decides whether all rows are masked. If they are not, these steps write nothing, and the usual sort runs.
#pragma once

#include <algorithm>
#include <cmath>

#include <cub_ext/core/radix_keys.cuh>
#include <cub_ext/device/device_for.cuh>
#include <cub_ext/tile/search.cuh>

#include "support.cuh"

namespace cub_ext_python {

/// The steps take about 10 microseconds to find that rows are not masked, so only a long sort tries them. One block
/// sorts a shorter row, with as little traffic as they have. The simulator has smaller arrays to test them with.
inline bool may_be_masked(std::int64_t rows, std::int64_t length) {
#ifdef CUB_EXT_SIMULATOR
  constexpr std::int64_t least_length = 1 << 9, least_items = 1 << 11;
#else
  constexpr std::int64_t least_length = 1 << 15, least_items = 1 << 23;
#endif
  return length >= least_length && length <= INT32_MAX && rows * length >= least_items;
}

/// Ranking compares all pairs of a row's exceptions. With this many, that is about eight comparisons for each key.
inline int most_exceptions(std::int64_t length) {
  constexpr int longest_loop = 2048;
  return std::min(static_cast<int>(std::sqrt(8.0 * static_cast<double>(length))), longest_loop);
}

/// What the steps share. A thread that reads or writes keys has `keys_per_thread`, which lie `threads_per_row` apart.
template <class Key>
struct masked_rows {
  using word = cub_ext::detail::unsigned_of<sizeof(Key)>;
  static constexpr int keys_per_thread = 8;

  struct verdict {
    int fails_sample;  ///< Some row's sample has no filler.
    int fails;         ///< That, or some row has exceptions that we cannot rank.
  };

  struct row_state {
    Key filler;
    int exceptions;
    int before_fillers;  ///< How many of the exceptions precede the fillers in the result.
  };

  struct exception {
    Key key;
    int position;
  };

  const Key* in;
  Key* out;
  std::int64_t* positions;
  std::int64_t length, threads_per_row;
  int capacity;
  bool descending;

  verdict* found;
  row_state* states;
  exception* exceptions;  ///< Each row has room for `capacity`, which come in any order.
  int* fillers_before;    ///< For a row's exceptions in the order of the input, how many fillers precede each.

  static CUB_EXT_DEVICE bool have_same_bits(Key first, Key second) {
    return cub_ext::detail::from_bytes<word>(&first) == cub_ext::detail::from_bytes<word>(&second);
  }

  CUB_EXT_DEVICE word order_of(Key key) const {
    const word ascending = cub_ext::detail::ordered_bits(key);
    return descending ? ~ascending : ascending;
  }
};

/// For each row: takes the key that most of a sample have.
template <class Key>
struct choosing_filler : masked_rows<Key> {
  static constexpr int samples = 8, least_fillers = 6;

  CUB_EXT_DEVICE void operator()(std::int64_t row) const {
    Key drawn[samples];
    for (int index = 0; index < samples; ++index)
      drawn[index] = this->in[row * this->length + (2 * index + 1) * this->length / (2 * samples)];
    const Key filler = this->have_same_bits(drawn[0], drawn[1]) ? drawn[0] : drawn[2];
    int fillers = 0;
    for (const Key key : drawn) fillers += this->have_same_bits(key, filler) ? 1 : 0;
    this->states[row] = {filler, 0, 0};
    if (fillers < least_fillers) *this->found = {1, 1};
  }
};

template <class Key>
struct listing_exceptions : masked_rows<Key> {
  using masked_rows<Key>::keys_per_thread;

  CUB_EXT_DEVICE void operator()(std::int64_t thread) const {
    const std::int64_t row = thread / this->threads_per_row;
    const std::int64_t first = thread % this->threads_per_row;
    const Key filler = this->states[row].filler;
    Key keys[keys_per_thread];
#pragma unroll
    for (int step = 0; step < keys_per_thread; ++step) {
      const std::int64_t position = first + step * this->threads_per_row;
      keys[step] = position < this->length ? this->in[row * this->length + position] : filler;
    }
#pragma unroll
    for (int step = 0; step < keys_per_thread; ++step) {
      if (!this->have_same_bits(keys[step], filler))
        list(row, keys[step], first + step * this->threads_per_row, filler);
    }
  }

  CUB_EXT_DEVICE void list(std::int64_t row, Key key, std::int64_t position, Key filler) const {
    volatile int& fails = this->found->fails;
    if (fails != 0) return;  // This only saves atomics, so it may see the failure late.
    const int slot = atomicAdd(&this->states[row].exceptions, 1);
    const bool is_other_zero = this->order_of(key) == this->order_of(filler);
    if (slot >= this->capacity || is_other_zero) {
      fails = 1;
      return;
    }
    this->exceptions[row * this->capacity + slot] = {key, static_cast<int>(position)};
    if (this->order_of(key) < this->order_of(filler)) atomicAdd(&this->states[row].before_fillers, 1);
  }
};

/// For each slot of each row's list: counts the exceptions that precede its own, in the input and in the result.
template <class Key>
struct placing_exceptions : masked_rows<Key> {
  CUB_EXT_DEVICE void operator()(std::int64_t slot) const {
    const std::int64_t row = slot / this->capacity;
    const auto state = this->states[row];
    if (slot % this->capacity >= state.exceptions) return;
    const auto own = this->exceptions[slot];
    const auto order = this->order_of(own.key);
    int earlier = 0;
    int rank = 0;
    for (int index = 0; index < state.exceptions; ++index) {
      const auto other = this->exceptions[row * this->capacity + index];
      const bool is_earlier = other.position < own.position;
      const auto other_order = this->order_of(other.key);
      earlier += is_earlier ? 1 : 0;
      rank += other_order < order || (other_order == order && is_earlier) ? 1 : 0;
    }
    this->fillers_before[row * this->capacity + earlier] = own.position - earlier;
    const std::int64_t passed_fillers = rank < state.before_fillers ? 0 : this->length - state.exceptions;
    this->out[row * this->length + passed_fillers + rank] = own.key;
    this->positions[row * this->length + passed_fillers + rank] = own.position;
  }
};

/// Filler number n of a row stood after n others, and after each exception that at most n fillers precede.
template <class Key>
struct placing_fillers : masked_rows<Key> {
  CUB_EXT_DEVICE void operator()(std::int64_t thread) const {
    const std::int64_t row = thread / this->threads_per_row;
    const auto state = this->states[row];
    const int* const fillers_before = this->fillers_before + row * this->capacity;
    const std::int64_t fillers = this->length - state.exceptions;
    const std::int64_t first_place = row * this->length + state.before_fillers;
    for (std::int64_t number = thread % this->threads_per_row; number < fillers; number += this->threads_per_row) {
      const auto precedes = [&](int exception) { return fillers_before[exception] <= number; };
      this->out[first_place + number] = state.filler;
      this->positions[first_place + number] = number + cub_ext::detail::bisect(0, state.exceptions, precedes);
    }
  }
};

/// A size on the device that depends on a flag there.
struct size_by_flag {
  const int* flag;
  std::int64_t if_clear, if_set;

  CUB_EXT_HOST_DEVICE std::int64_t operator()(std::int64_t /*index*/) const { return *flag == 0 ? if_clear : if_set; }

  auto deferred() const {
    return args::deferred(computed_by(*this), args::bounds(std::int64_t{0}, std::max(if_clear, if_set)));
  }
};

/// Calls `sort_rows(count)` with a count on the device, which is zero if the rows were masked and are sorted now.
template <class Key, class SortRows>
// NOLINTNEXTLINE(readability-non-const-parameter): the steps write the positions.
void sort_if_masked(const context& where, const Key* in, Key* out, std::int64_t* positions, std::int64_t rows,
                    std::int64_t length, bool descending, SortRows sort_rows) {
  using job = masked_rows<Key>;
  const int capacity = most_exceptions(length);
  const std::int64_t slots = rows * capacity;
  const temporary found(where, dtype::uint8, sizeof(typename job::verdict));
  const temporary states(where, dtype::uint8, rows * sizeof(typename job::row_state));
  const temporary exceptions(where, dtype::uint8, slots * sizeof(typename job::exception));
  const temporary fillers_before(where, dtype::int32, slots);
  const job shared{in,
                   out,
                   positions,
                   length,
                   cub_ext::detail::divide_up<std::int64_t>(length, job::keys_per_thread),
                   capacity,
                   descending,
                   found.as<typename job::verdict>(),
                   states.as<typename job::row_state>(),
                   exceptions.as<typename job::exception>(),
                   fillers_before.as<int>()};

  const auto run_unless = [&](const int* flag, std::int64_t count, auto step) {
    check(cub_ext::DeviceFor::Bulk(size_by_flag{flag, count, 0}.deferred(), step, where.stream));
  };
  const std::int64_t threads = rows * shared.threads_per_row;
  check(cudaMemsetAsync(shared.found, 0, sizeof *shared.found, where.stream));
  check(cub_ext::DeviceFor::Bulk(rows, choosing_filler<Key>{shared}, where.stream));
  run_unless(&shared.found->fails_sample, threads, listing_exceptions<Key>{shared});
  run_unless(&shared.found->fails, slots, placing_exceptions<Key>{shared});
  run_unless(&shared.found->fails, threads, placing_fillers<Key>{shared});
  sort_rows(size_by_flag{&shared.found->fails, 0, rows}.deferred());
}

}  // namespace cub_ext_python

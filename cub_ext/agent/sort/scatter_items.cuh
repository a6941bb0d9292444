// The items of a pass: a tile in registers while it is counted, and the one before it in order in shared memory.
//
// Each ordered item has a 32-bit handle, which knows its `bucket`, and has a `rank` that must not fall along the tile.
// Where a warp's rows have no item, they are padded with the last bucket.
#pragma once

#include <cub_ext/agent/sort/block_steps.cuh>
#include <cub_ext/agent/sort/bucket_lookback.cuh>
#include <cub_ext/agent/sort/columns.cuh>
#include <cub_ext/agent/sort/problems/radix.cuh>

CUB_EXT_DETAIL_BEGIN

/// Calls `body(first, last)` for each batch of rows up to `rows`, which is one less than a multiple of `row_batch`. A
/// branch around each row would cost as much as its work.
template <int MostRows, class Body>
CUB_EXT_DEVICE void for_each_batch(int rows, Body body) {
#pragma unroll
  for (int last = row_batch - 1; last <= MostRows; last += row_batch) {
    if (last > rows) break;
    body(larger(last - row_batch, 0), last);
  }
}

template <int MostRows, class Body>
CUB_EXT_DEVICE void for_each_row(int rows, Body body) {
  detail::for_each_batch<MostRows>(rows, [&](int first, int last) {
#pragma unroll
    for (int step = 0; step < row_batch; ++step) {
      if (first + step < last) body(first + step);
    }
  });
}

/// Sets every one of `loaded`, so that no register stays in use for an earlier tile.
template <class T, int Rows, class Read>
CUB_EXT_DEVICE void load_rows(thread_rows own, T (&loaded)[Rows], T padding, Read read) {
  if (own.in_warp() == Rows * warp_threads) {
#pragma unroll
    for (int row = 0; row < Rows; ++row) loaded[row] = read(row * warp_threads);
  } else {
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      loaded[row] = padding;
      if (own.has(row)) loaded[row] = read(row * warp_threads);
    }
  }
}

/// One column's part. Items that are not staged go straight from one buffer to the other.
template <class Column, int Rows, bool IsStaged = (Column::staged_bytes > 0)>
struct scattered_column {
  using item = typename Column::item;

  uninitialized<item>* ordered;
  uninitialized<item> held[Rows];

  CUB_EXT_DEVICE void load(Column& column, sort_buffer from, const scatter_tile& tile, thread_rows own) {
    const auto items = detail::view_of(column, from, tile.begin + own.first);
    detail::load_rows(own, held, {}, [&](int offset) {
      uninitialized<item> found;
      found.set(items[offset]);
      return found;
    });
  }

  CUB_EXT_DEVICE void put(int row, unsigned place) { ordered[place] = held[row]; }

  CUB_EXT_DEVICE void write(Column& column, sort_buffer /*from*/, sort_buffer to, std::int64_t /*source*/, int place,
                            std::int64_t position) const {
    detail::view_of(column, to).write(position, ordered[place].get());
  }
};

template <class Column, int Rows>
struct scattered_column<Column, Rows, false> {
  uninitialized<typename Column::item>* ordered;

  CUB_EXT_DEVICE void load(Column& /*column*/, sort_buffer /*from*/, const scatter_tile& /*tile*/,
                           thread_rows /*own*/) {}
  CUB_EXT_DEVICE void put(int /*row*/, unsigned /*place*/) {}

  CUB_EXT_DEVICE void write([[maybe_unused]] Column& column, [[maybe_unused]] sort_buffer from,
                            [[maybe_unused]] sort_buffer to, [[maybe_unused]] std::int64_t source, int /*place*/,
                            [[maybe_unused]] std::int64_t position) const {
    if constexpr (Column::exists) detail::view_of(column, to).write(position, detail::view_of(column, from)[source]);
  }
};

/// A handle is a bucket above the item's place in its tile. `Buckets` points to each item's bucket, or reads its key.
template <class Problem, class Buckets>
class indexed_items {
  using key_column = typename Problem::keys_type;
  using value_column = typename Problem::values_type;
  static constexpr bool buckets_are_stored = std::is_pointer_v<Buckets>;

 public:
  static constexpr scatter_budget budget =
      detail::indexed_scatter(key_column::staged_bytes, value_column::staged_bytes);
  static constexpr int most_rows = budget.rows;
  static constexpr int narrowest_bytes =
      smaller(bytes_of<typename Problem::key>, Problem::has_values ? bytes_of<typename Problem::value> : INT_MAX);

  struct stage {
    uninitialized<typename Problem::key>* keys;
    uninitialized<typename Problem::value>* values;

    CUB_EXT_HOST_DEVICE stage(shared_carver& carver, int items)
        : keys(carver.take<uninitialized<typename Problem::key>>(key_column::staged_bytes > 0 ? items : 0)),
          values(carver.take<uninitialized<typename Problem::value>>(value_column::staged_bytes > 0 ? items : 0)) {}
  };

  Problem& problem;
  sort_buffer from, to;

  CUB_EXT_DEVICE indexed_items(Problem& problem, sort_buffer from, sort_buffer to, stage staged, Buckets buckets)
      : problem(problem), from(from), to(to), buckets_(buckets) {
    keys_.ordered = staged.keys;
    values_.ordered = staged.values;
  }

  /// Starts to load what `find_buckets` needs.
  CUB_EXT_DEVICE void start_loads(const scatter_tile& tile, thread_rows own) {
    if constexpr (buckets_are_stored) {
      const Buckets stored = buckets_ + tile.begin + own.first;
      detail::load_rows(own, stored_, 0U, [&](int offset) { return stored[offset]; });
    } else {
      keys_.load(problem.keys, from, tile, own);
    }
  }

  /// Starts to load the rest too. Returns a bucket whose items must be ranked by votes, or -1.
  CUB_EXT_DEVICE int find_buckets(const scatter_tile& tile, thread_rows own, int rows) {
#pragma unroll
    for (unsigned& four : packed_) four = 0;
    detail::for_each_row<most_rows>(rows, [&](int row) {
      unsigned bucket = 0;
      if constexpr (buckets_are_stored) {
        bucket = stored_[row];
      } else if constexpr (key_column::staged_bytes > 0) {
        bucket = buckets_(keys_.held[row].get());
      } else {
        bucket = buckets_(detail::view_of(problem.keys, from, tile.begin)[own.has(row) ? own.place(row) : 0]);
      }
      packed_[row / 4] += bucket << row % 4 * 8;
    });
    // Segments that overlap overwrite each other's buckets.
    const unsigned existing = buckets_are_stored ? (tile.buckets - 1) * 0x01010101U : ~0U;
    const int real_rows = (own.end - own.first + warp_threads - 1) / warp_threads;
#pragma unroll
    for (int word = 0; word < words; ++word) {
      const int real = clamp(real_rows - 4 * word, 0, 4);
      packed_[word] = detail::opaque((packed_[word] & existing) | static_cast<unsigned>(~0ULL << 8 * real));
    }
    if constexpr (buckets_are_stored) keys_.load(problem.keys, from, tile, own);
    values_.load(problem.values, from, tile, own);
    return -1;
  }

  CUB_EXT_DEVICE unsigned bucket_of_row(int row) const { return __byte_perm(packed_[row / 4], 0, 0x4440 + row % 4); }

  /// Comes between counting and ordering, or the compiler would keep a register for every row's bucket.
  CUB_EXT_DEVICE void forget_buckets() {
#pragma unroll
    for (unsigned& four : packed_) four = detail::opaque(four);
  }

  /// Puts a row's item at `place` of the ordered tile, and returns its handle.
  CUB_EXT_DEVICE unsigned put(int row, thread_rows own, unsigned place) {
    keys_.put(row, place);
    values_.put(row, place);
    return (bucket_of_row(row) << 16) + own.place(row);
  }

  CUB_EXT_DEVICE unsigned bucket(unsigned handle) const { return handle >> 16; }
  CUB_EXT_DEVICE unsigned rank(unsigned handle) const { return handle; }
  CUB_EXT_DEVICE unsigned least_handle() const { return 0; }

  CUB_EXT_DEVICE void write(std::int64_t tile_begin, int place, unsigned handle, std::int64_t position) const {
    keys_.write(problem.keys, from, to, tile_begin + (handle & 0xffff), place, position);
    values_.write(problem.values, from, to, tile_begin + (handle & 0xffff), place, position);
  }

 private:
  static constexpr int words = divide_up(most_rows, 4);

  Buckets buckets_;
  scattered_column<key_column, most_rows> keys_;
  scattered_column<value_column, most_rows> values_;
  unsigned stored_[buckets_are_stored ? most_rows : 1];
  unsigned packed_[words];
};

/// A handle is the key itself, for a pass by a digit where keys of up to 32 bits come alone and `ties_are_identical`.
///
/// All that such a pass must keep is the order of the digits before it, and that of the two zeros.
template <class Problem>
class bare_keys {
  using key = typename Problem::key;
  using digit_reader = typename Problem::order_type::digit_reader;
  static constexpr unsigned sign = 1U << (8 * sizeof(key) - 1);

 public:
  static constexpr scatter_budget budget = key_scatter;
  static constexpr int most_rows = budget.rows;
  static constexpr int narrowest_bytes = bytes_of<key>;

  struct stage {
    CUB_EXT_HOST_DEVICE stage(shared_carver& /*carver*/, int /*items*/) {}
  };

  Problem& problem;
  sort_buffer from, to;

  /// `sorted_bits` are those of this digit and of the ones before it.
  CUB_EXT_DEVICE bare_keys(Problem& problem, sort_buffer from, sort_buffer to, digit_reader digit, unsigned sorted_bits)
      : problem(problem), from(from), to(to), digit_(digit), sorted_bits_(sorted_bits) {}

  CUB_EXT_DEVICE void start_loads(const scatter_tile& tile, thread_rows own) {
    const auto keys = detail::view_of(problem.keys, from, tile.begin + own.first);
    detail::load_rows(own, handles_, extreme_handle(true), [&](int offset) {
      const key item = keys[offset];
      return detail::from_bytes<unsigned_of<sizeof(key)>>(&item);
    });
  }

  CUB_EXT_DEVICE int find_buckets(const scatter_tile& /*tile*/, thread_rows /*own*/, [[maybe_unused]] int rows) const {
    if constexpr (is_float_key<key>) {
      bool has_negative_zero = false;
      detail::for_each_row<most_rows>(rows, [&](int row) { has_negative_zero |= handles_[row] == sign; });
      return __ballot_sync(all_lanes, has_negative_zero) != 0 ? static_cast<int>(bucket(0)) : -1;
    } else {
      return -1;
    }
  }

  CUB_EXT_DEVICE unsigned bucket_of_row(int row) const { return bucket(handles_[row]); }

  CUB_EXT_DEVICE void forget_buckets() {
#pragma unroll
    for (unsigned& handle : handles_) handle = detail::opaque(handle);
  }

  CUB_EXT_DEVICE unsigned put(int row, thread_rows /*own*/, unsigned /*place*/) const { return handles_[row]; }
  CUB_EXT_DEVICE unsigned bucket(unsigned handle) const { return digit_(detail::from_bytes<key>(&handle)); }

  CUB_EXT_DEVICE unsigned rank(unsigned handle) const {
    return problem.order.project(detail::from_bytes<key>(&handle), sorted_bits_);
  }

  CUB_EXT_DEVICE unsigned least_handle() const { return extreme_handle(false); }

  CUB_EXT_DEVICE void write(std::int64_t /*tile_begin*/, int /*place*/, unsigned handle, std::int64_t position) const {
    detail::view_of(problem.keys, to).write(position, detail::from_bytes<key>(&handle));
  }

 private:
  /// Whatever the type and the direction, the first and the last key are among these four.
  CUB_EXT_DEVICE unsigned extreme_handle(bool is_last) const {
    const unsigned others[] = {0, sign - 1, sign};
    unsigned found = sign + (sign - 1);
#pragma unroll
    for (const unsigned other : others) found = (rank(other) > rank(found)) == is_last ? other : found;
    return found;
  }

  digit_reader digit_;
  unsigned sorted_bits_;
  unsigned handles_[most_rows];
};

CUB_EXT_DETAIL_END

// The items of a pass: a tile in registers while it is counted, and the one before it in order in shared memory.
//
// Each ordered item has a 32-bit handle whose top byte is its bucket. But for their `unordered_bits`, handles must
// rise. Where a warp's rows have no item, they are padded with the last bucket.
#pragma once

#include <cub_ext/agent/sort/bucket_lookback.cuh>
#include <cub_ext/agent/sort/columns.cuh>
#include <cub_ext/agent/sort/problems/radix.cuh>
#include <cub_ext/tile/block_steps.cuh>
#include <cub_ext/tile/shared_carver.cuh>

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

/// One column's part. Items that are not staged go straight from one buffer to the other.
template <class Column, int Rows, bool IsStaged = (Column::staged_bytes > 0)>
struct scattered_column {
  using item = typename Column::item;

  uninitialized<item>* ordered;
  uninitialized<item> held[Rows] = {};

  using source = column_view<Column>;

  static CUB_EXT_DEVICE source source_at(Column& column, sort_buffer from, std::int64_t position) {
    return {column, from, position};
  }
  CUB_EXT_DEVICE void load(const source& items, int row) { held[row].set(items[row * warp_threads]); }
  CUB_EXT_DEVICE void put(int row, unsigned place) { ordered[place] = held[row]; }

  struct writer {
    column_view<Column> target;
    const uninitialized<item>* items;

    CUB_EXT_DEVICE void write(int place, unsigned /*handle*/, std::int64_t shift) const {
      target.write(place + shift, items[place].get());
    }
    CUB_EXT_DEVICE void advance(int places) { target.advance(places), items += places; }
  };

  CUB_EXT_DEVICE writer writer_at(Column& column, sort_buffer /*from*/, sort_buffer to, std::int64_t /*begin*/,
                                  int place) const {
    return {detail::view_of(column, to, place), ordered + place};
  }
};

template <class Column, int Rows>
struct scattered_column<Column, Rows, false> {
  uninitialized<typename Column::item>* ordered;

  static CUB_EXT_DEVICE no_storage source_at(Column& /*column*/, sort_buffer /*from*/, std::int64_t /*position*/) {
    return {};
  }
  CUB_EXT_DEVICE void load(no_storage /*items*/, int /*row*/) {}
  CUB_EXT_DEVICE void put(int /*row*/, unsigned /*place*/) {}

  struct writer {
    Column& column;
    sort_buffer from, to;
    std::int64_t begin, position;

    CUB_EXT_DEVICE void write([[maybe_unused]] int place, [[maybe_unused]] unsigned handle,
                              [[maybe_unused]] std::int64_t shift) const {
      if constexpr (Column::exists)
        detail::view_of(column, to, position)
            .write(place + shift, detail::view_of(column, from, begin)[handle & 0xffff]);
    }
    CUB_EXT_DEVICE void advance(int places) { position += places; }
  };

  CUB_EXT_DEVICE writer writer_at(Column& column, sort_buffer from, sort_buffer to, std::int64_t begin,
                                  int place) const {
    return {column, from, to, begin, place};
  }
};

/// A handle is a bucket above the item's place in its tile. `Buckets` points to each item's bucket, or reads its key.
template <class Problem, class Buckets, bool IsGuest>
class indexed_items {
  using key_column = typename Problem::keys_type;
  using value_column = typename Problem::values_type;
  static constexpr bool buckets_are_stored = std::is_pointer_v<Buckets>;

 public:
  static constexpr scatter_budget budget = detail::fitted_scatter(
      detail::indexed_scatter(key_column::staged_bytes, value_column::staged_bytes),
      round_up(key_column::staged_bytes, 4) + value_column::staged_bytes, IsGuest, Problem::most_threads);
  static constexpr int most_rows = budget.rows;
  static constexpr int narrowest_bytes =
      smaller(bytes_of<typename Problem::key>, Problem::has_values ? bytes_of<typename Problem::value> : INT_MAX);

  struct stage {
    uninitialized<typename Problem::key>* keys;
    uninitialized<typename Problem::value>* values;
    word_pair* buckets;  ///< Of the next tile. Each warp has the vectors that hold its own.
    int vectors_per_warp;

    CUB_EXT_HOST_DEVICE stage(shared_carver& carver, int items)
        : keys(carver.take<uninitialized<typename Problem::key>>(key_column::staged_bytes > 0 ? items : 0)),
          values(carver.take<uninitialized<typename Problem::value>>(value_column::staged_bytes > 0 ? items : 0)),
          buckets(
              carver.take<word_pair>(buckets_are_stored ? items / vector_bytes + budget.threads / warp_threads : 0)),
          vectors_per_warp(items / budget.threads * (warp_threads / vector_bytes) + 1) {}
  };

  Problem& problem;
  sort_buffer from, to;

  CUB_EXT_DEVICE indexed_items(Problem& problem, sort_buffer from, sort_buffer to, stage staged, Buckets buckets)
      : problem(problem),
        from(from),
        to(to),
        buckets_(buckets),
        staged_buckets_(staged.buckets + warp_rank() * staged.vectors_per_warp) {
    keys_.ordered = staged.keys;
    values_.ordered = staged.values;
  }

  /// Starts to load a tile. Returns what loads one of its rows, in place of a row that has been `put`.
  CUB_EXT_DEVICE auto start_loads(const scatter_tile& tile, thread_rows own) {
    if constexpr (buckets_are_stored) {
      const std::uint8_t* const first = buckets_ + tile.first_stored + own.first - lane_rank();
      const auto* const vectors = reinterpret_cast<const word_pair*>(first - detail::misalignment(first));
      const int bytes = own.in_warp() > 0 ? detail::misalignment(first) + own.in_warp() : 0;
#pragma unroll 1
      for (int vector = lane_rank(); vector * vector_bytes < bytes; vector += warp_threads) {
        if (has_async_loads()) {
          start_async_load<vector_bytes>(staged_buckets_ + vector, vectors + vector);
        } else {
          staged_buckets_[vector] = vectors[vector];
        }
      }
    }
    return [this, keys = keys_.source_at(problem.keys, from, tile.begin + own.first),
            values = values_.source_at(problem.values, from, tile.begin + own.first)](int row) {
      keys_.load(keys, row);
      values_.load(values, row);
    };
  }

  CUB_EXT_DEVICE void find_buckets(const scatter_tile& tile, thread_rows own, int rows) {
    [[maybe_unused]] const std::uint8_t* stored = nullptr;
    if constexpr (buckets_are_stored) {
      finish_staging();
      __syncwarp();
      stored = reinterpret_cast<const std::uint8_t*>(staged_buckets_) +
               detail::misalignment(buckets_ + tile.first_stored) + lane_rank();
    }
#pragma unroll
    for (unsigned& four : packed_) four = 0;
    detail::for_each_row<most_rows>(rows, [&](int row) {
      unsigned bucket = 0;
      if constexpr (buckets_are_stored) {
        bucket = stored[row * warp_threads];
      } else if constexpr (key_column::staged_bytes > 0) {
        bucket = buckets_(keys_.held[row].get());
      } else {
        bucket = buckets_(detail::view_of(problem.keys, from, tile.begin)[own.has(row) ? own.place(row) : 0]);
      }
      packed_[row / 4] += bucket << row % 4 * 8;
    });
    const int real_rows = (own.end - own.first + warp_threads - 1) / warp_threads;
#pragma unroll
    for (int word = 0; word < words; ++word) {
      const int real = clamp(real_rows - 4 * word, 0, 4);
      packed_[word] = detail::opaque(packed_[word] | static_cast<unsigned>(~0ULL << 8 * real));
    }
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
    return __byte_perm(own.place(row), packed_[row / 4], 0x4210 + (row % 4 << 12));
  }

  static constexpr unsigned unordered_bits = 0;

  /// Writes the item at a place, counted from its own, to the position that is `shift` further.
  struct writer {
    typename scattered_column<key_column, most_rows>::writer keys;
    typename scattered_column<value_column, most_rows>::writer values;

    CUB_EXT_DEVICE void write(int place, unsigned handle, std::int64_t shift) const {
      keys.write(place, handle, shift);
      values.write(place, handle, shift);
    }
    CUB_EXT_DEVICE void advance(int places) { keys.advance(places), values.advance(places); }
  };

  CUB_EXT_DEVICE writer writer_at(std::int64_t tile_begin, int place) const {
    return {keys_.writer_at(problem.keys, from, to, tile_begin, place),
            values_.writer_at(problem.values, from, to, tile_begin, place)};
  }

 private:
  static constexpr int words = divide_up(most_rows, 4);

  Buckets buckets_;
  word_pair* staged_buckets_;
  scattered_column<key_column, most_rows> keys_;
  scattered_column<value_column, most_rows> values_;
  unsigned packed_[words] = {};
};

/// For a pass by a digit, where keys of up to 32 bits come alone and those that tie are identical. All that it must
/// keep is the order of the digits before it. A handle is the key's projection, rotated so that the digit is on top.
template <class Problem, bool IsGuest>
class bare_keys {
  using key = typename Problem::key;

 public:
  static constexpr scatter_budget budget =
      detail::fitted_scatter(key_scatter, bytes_of<key>, IsGuest, Problem::most_threads);
  static constexpr int most_rows = budget.rows;
  static constexpr int narrowest_bytes = bytes_of<key>;

  struct stage {
    CUB_EXT_HOST_DEVICE stage(shared_carver& /*carver*/, int /*items*/) {}
  };

  Problem& problem;
  sort_buffer from, to;
  unsigned unordered_bits;

  /// The digits from `low_bit` up to the one at `bit` are in order already.
  CUB_EXT_DEVICE bare_keys(Problem& problem, sort_buffer from, sort_buffer to, int low_bit, int bit)
      : problem(problem),
        from(from),
        to(to),
        unordered_bits((1U << (32 - digit_bits - bit + low_bit)) - 1),
        rotation_(bit + digit_bits) {}

  CUB_EXT_DEVICE auto start_loads(const scatter_tile& tile, thread_rows own) {
    return [this, keys = detail::view_of(problem.keys, from, tile.begin + own.first)](int row) {
      const key item = keys[row * warp_threads];
      handles_[row] = detail::from_bytes<unsigned_of<sizeof(key)>>(&item);
    };
  }

  CUB_EXT_DEVICE void find_buckets(const scatter_tile& /*tile*/, thread_rows own, int rows) {
    detail::for_each_row<most_rows>(rows, [&](int row) {
      // Reading part of a handle's bytes would move the array to local memory.
      const auto bits = static_cast<unsigned_of<sizeof(key)>>(handles_[row]);
      const unsigned number = problem.order.project(detail::from_bytes<key>(&bits));
      handles_[row] = __funnelshift_r(number, number, rotation_);
    });
    if (own.in_warp() < rows * warp_threads)
      detail::for_each_row<most_rows>(rows, [&](int row) { handles_[row] = own.has(row) ? handles_[row] : ~0U; });
  }

  CUB_EXT_DEVICE unsigned bucket_of_row(int row) const { return __byte_perm(handles_[row], 0, 0x4443); }

  CUB_EXT_DEVICE void forget_buckets() {
#pragma unroll
    for (unsigned& handle : handles_) handle = detail::opaque(handle);
  }

  CUB_EXT_DEVICE unsigned put(int row, thread_rows /*own*/, unsigned /*place*/) const { return handles_[row]; }

  struct writer {
    column_view<typename Problem::keys_type> target;
    const typename Problem::order_type& order;
    unsigned rotation;

    CUB_EXT_DEVICE void write(int place, unsigned handle, std::int64_t shift) const {
      target.write(place + shift, order.key_of(__funnelshift_r(handle, handle, rotation)));
    }
    CUB_EXT_DEVICE void advance(int places) { target.advance(places); }
  };

  CUB_EXT_DEVICE writer writer_at(std::int64_t /*tile_begin*/, int place) const {
    return {detail::view_of(problem.keys, to, place), problem.order, 32 - rotation_};
  }

 private:
  unsigned rotation_;
  unsigned handles_[most_rows] = {};
};

CUB_EXT_DETAIL_END

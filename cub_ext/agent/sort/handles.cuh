// What a pass orders in shared memory: a 32-bit handle for each item.
//
// A handle knows its `bucket`, and has a `rank` that must not fall along the ordered tile. Where a warp has no
// item, `load` gives it a handle of the last bucket.
#pragma once

#include <cub_ext/agent/sort/block_steps.cuh>
#include <cub_ext/agent/sort/bucket_lookback.cuh>
#include <cub_ext/agent/sort/columns.cuh>
#include <cub_ext/agent/sort/problems/radix.cuh>

CUB_EXT_DETAIL_BEGIN

/// Calls `body(first, last)` for each batch of rows up to `rows`, which is one less than a multiple of four. A branch
/// around each row would cost as much as its work.
template <class Body>
CUB_EXT_DEVICE void for_each_batch(int rows, Body body) {
#pragma unroll
  for (int last = row_batch - 1; last <= most_scatter_rows; last += row_batch) {
    if (last > rows) break;
    body(larger(last - row_batch, 0), last);
  }
}

template <class Body>
CUB_EXT_DEVICE void for_each_row(int rows, Body body) {
  detail::for_each_batch(rows, [&](int first, int last) {
#pragma unroll
    for (int step = 0; step < row_batch; ++step) {
      if (first + step < last) body(first + step);
    }
  });
}

/// A bucket above an item's place in its tile. Keys and values wait in shared memory, and are gathered from there.
///
/// `Buckets` points to each item's bucket, or is a function of its key.
template <class Problem, class Buckets>
class indexed_handles {
  using key = typename Problem::key;
  using value = typename Problem::value;
  static constexpr bool stages_keys = Problem::keys_type::staged_bytes > 0;
  static constexpr bool stages_values = Problem::values_type::staged_bytes > 0;

 public:
  struct stage {
    uninitialized<key>* keys;
    uninitialized<value>* values;

    CUB_EXT_HOST_DEVICE stage(shared_carver& carver, int items)
        : keys(carver.take<uninitialized<key>>(stages_keys ? items : 0)),
          values(carver.take<uninitialized<value>>(stages_values ? items : 0)) {}
  };

  Problem& problem;
  stage staged;
  sort_buffer from, to;
  Buckets buckets;

  /// Returns a bucket whose items must be ranked by votes, or -1.
  CUB_EXT_DEVICE int load(const scatter_tile& tile, thread_rows own, int rows, unsigned (&handles)[most_scatter_rows]) {
    const auto keys = detail::view_of(problem.keys, from, tile.begin);
    const auto same = [](int place) { return place; };
    if constexpr (stages_keys)
      keys.stage(own.first, own.end, [&](int place) { return staged.keys + swizzled(place); }, same);
    if constexpr (std::is_pointer_v<Buckets>) {
      const Buckets stored = buckets + tile.begin + own.first;
      detail::for_each_row(rows, [&](int row) { handles[row] = own.has(row) ? stored[row * warp_threads] : 0; });
      stage_values(tile, own);
      const unsigned mask = tile.buckets - 1;
      detail::for_each_row(rows, [&](int row) { handles[row] = handle_of(handles[row] & mask, own, row); });
    } else {
      finish_staging();
      stage_values(tile, own);
      detail::for_each_row(rows, [&](int row) {
        if constexpr (stages_keys) {
          handles[row] = handle_of(buckets(staged.keys[swizzled(own.place(row))].get()), own, row);
        } else {
          handles[row] = handle_of(buckets(keys[own.has(row) ? own.place(row) : 0]), own, row);
        }
      });
    }
    return -1;
  }

  CUB_EXT_DEVICE unsigned bucket(unsigned handle) const { return handle >> 16; }
  CUB_EXT_DEVICE unsigned rank(unsigned handle) const { return handle; }

  CUB_EXT_DEVICE void write(std::int64_t tile_begin, unsigned handle, std::int64_t position) const {
    const auto place = static_cast<int>(handle & 0xffff);
    write(problem.keys, staged.keys, tile_begin, place, position);
    if constexpr (Problem::has_values) write(problem.values, staged.values, tile_begin, place, position);
  }

 private:
  static CUB_EXT_DEVICE unsigned handle_of(unsigned bucket, thread_rows own, int row) {
    return ((own.has(row) ? bucket : most_buckets - 1) << 16) + own.place(row);
  }

  /// Regular keys make a bucket gather places a power of two apart, which would all lie in one bank.
  static CUB_EXT_DEVICE int swizzled(int place) { return place ^ ((place >> 5 ^ place >> 10) & (warp_threads - 1)); }

  CUB_EXT_DEVICE void stage_values([[maybe_unused]] const scatter_tile& tile, [[maybe_unused]] thread_rows own) {
    if constexpr (stages_values) {
      detail::view_of(problem.values, from, tile.begin)
          .stage(
              own.first, own.end, [&](int place) { return staged.values + swizzled(place); },
              [](int place) { return place; });
    }
  }

  template <class Column, class Item>
  CUB_EXT_DEVICE void write(Column& column, [[maybe_unused]] uninitialized<Item>* items,
                            [[maybe_unused]] std::int64_t tile_begin, int place, std::int64_t position) const {
    if constexpr (Column::staged_bytes > 0) {
      detail::view_of(column, to).write(position, items[swizzled(place)].get());
    } else {
      detail::view_of(column, to).write(position, detail::view_of(column, from, tile_begin)[place]);
    }
  }
};

/// The key itself, for a pass by a digit where keys of up to 32 bits come alone and `ties_are_identical`.
///
/// All that such a pass must keep is the order of the digits before it, and that of the two zeros.
template <class Problem>
class key_handles {
  using key = typename Problem::key;
  using bits = unsigned_of<sizeof(key)>;

 public:
  struct stage {
    CUB_EXT_HOST_DEVICE stage(shared_carver& /*carver*/, int /*items*/) {}
  };

  Problem& problem;
  sort_buffer from, to;
  typename Problem::order_type::digit_reader digit;
  unsigned sorted_bits;  ///< Of this digit and those before it.

  CUB_EXT_DEVICE int load(const scatter_tile& tile, thread_rows own, int rows, unsigned (&handles)[most_scatter_rows]) {
    constexpr unsigned sign = 1U << (8 * sizeof(key) - 1);
    const auto keys = detail::view_of(problem.keys, from, tile.begin + own.first);
    unsigned padding = sign + (sign - 1);  // One of these four is the last key in order.
    for (const unsigned other : {0U, sign - 1, sign}) padding = bucket(other) > bucket(padding) ? other : padding;
    detail::for_each_row(rows, [&](int row) {
      handles[row] = padding;
      if (own.has(row)) {
        const key item = keys[row * warp_threads];
        handles[row] = detail::from_bytes<bits>(&item);
      }
    });
    if constexpr (is_float_key<key>) {
      bool has_negative_zero = false;
      detail::for_each_row(rows, [&](int row) { has_negative_zero |= handles[row] == sign; });
      return __ballot_sync(all_lanes, has_negative_zero) != 0 ? static_cast<int>(bucket(0)) : -1;
    } else {
      return -1;
    }
  }

  CUB_EXT_DEVICE unsigned bucket(unsigned handle) const { return digit(detail::from_bytes<key>(&handle)); }
  CUB_EXT_DEVICE unsigned rank(unsigned handle) const { return projected(handle) & sorted_bits; }

  CUB_EXT_DEVICE void write(std::int64_t /*tile_begin*/, unsigned handle, std::int64_t position) const {
    detail::view_of(problem.keys, to).write(position, detail::from_bytes<key>(&handle));
  }

 private:
  CUB_EXT_DEVICE unsigned projected(unsigned handle) const {
    return problem.order.project(detail::from_bytes<key>(&handle));
  }
};

CUB_EXT_DETAIL_END

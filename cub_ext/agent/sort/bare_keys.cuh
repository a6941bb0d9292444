// The items of a pass by a digit, where keys are their own handles. That saves a stage, so tiles are twice as large.
#pragma once

#include <cub_ext/agent/bucket/items.cuh>
#include <cub_ext/agent/sort/problem.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether a problem's keys come alone and fit a handle. Keys that tie must also be identical, which is known later.
template <class Problem, class Key = typename Problem::key>
inline constexpr bool may_go_bare = !Problem::has_values && Problem::order_type::is_whole_key && sizeof(Key) <= 4;

/// A handle is the key's projection, rotated so that the digit is on top. Identical keys need no stable order, so the
/// pass must keep only the order of the digits before this one. The bits of the later digits are `unordered_bits`.
template <class Problem, bool IsGuest>
class bare_keys {
  using key = typename Problem::key;

 public:
  static constexpr scatter_budget budget = detail::fitted_scatter(key_scatter, 1, IsGuest, Problem::most_threads);
  static constexpr int bounded_threads = detail::bounded_scatter_threads(budget, IsGuest, Problem::most_threads);
  static constexpr int padding_label = digit_values - 1;
  static constexpr int narrowest_bytes = bytes_of<key>;
  static constexpr bool scrambles = false;  // On an H200, sorts would take 1.04 to 1.1 of the time.

  struct stage {
    CUB_EXT_HOST_DEVICE stage(shared_carver& /*carver*/, int /*items*/) {}
  };

  Problem& problem;
  column_buffer from, to;
  unsigned unordered_bits;

  /// The digits from `low_bit` up to the one at `bit` are in order already.
  CUB_EXT_DEVICE bare_keys(Problem& problem, column_buffer from, column_buffer to, int low_bit, int bit)
      : problem(problem),
        from(from),
        to(to),
        unordered_bits((1U << (32 - digit_bits - bit + low_bit)) - 1),
        rotation_(bit + digit_bits) {}

  /// With a prefetch, a sort of 16 million keys takes 1.04 of the time on an H200.
  static CUB_EXT_DEVICE void prefetch(const scatter_tile& /*tile*/) {}

  CUB_EXT_DEVICE auto start_loads(const scatter_tile& tile, thread_rows own) {
    return [this, keys = detail::view_of(problem.keys, from, tile.begin + own.first)](int row) {
      const key item = keys[row * warp_threads];
      handles_[row] = detail::from_bytes<unsigned_of<sizeof(key)>>(&item);
    };
  }

  CUB_EXT_DEVICE void find_buckets(const scatter_tile& /*tile*/, thread_rows own, int rows) {
    detail::for_each_row<budget.rows>(rows, [&](int row) {
      // Reading part of a handle's bytes would move the array to local memory.
      const auto bits = static_cast<unsigned_of<sizeof(key)>>(handles_[row]);
      const unsigned number = problem.order.project(detail::from_bytes<key>(&bits));
      handles_[row] = __funnelshift_r(number, number, rotation_);
    });
    if (own.in_warp() < rows * warp_threads)
      detail::for_each_row<budget.rows>(rows, [&](int row) { handles_[row] = own.has(row) ? handles_[row] : ~0U; });
  }

  CUB_EXT_DEVICE unsigned label_of_row(int row) const { return label_of_handle(handles_[row]); }
  static CUB_EXT_DEVICE unsigned label_of_handle(unsigned handle) { return top_byte(handle) >> (8 - digit_bits); }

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
  unsigned handles_[budget.rows] = {};
};

CUB_EXT_DETAIL_END

// One block sorts a segment of numbers that is longer than its tile, by a pass over it for each digit that varies.
#pragma once

#include <cub_ext/agent/sort/counted_keys.cuh>
#include <cub_ext/agent/sort/finish_tile.cuh>
#include <cub_ext/agent/tile_sort/numbers.cuh>
#include <cub_ext/agent/tile_sort/order_by_buckets.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether a block sorts a segment of any length from the buffer `from` without the spare one.
template <class Problem>
CUB_EXT_HOST_DEVICE bool needs_no_spare([[maybe_unused]] const Problem& problem, [[maybe_unused]] column_buffer from,
                                        [[maybe_unused]] bool input_is_apart) {
  if constexpr (has_staged_numbers<Problem>) {
    const bool has_one_digit = problem.order.end_bit - problem.order.begin_bit <= ranked_digit_bits;
    return detail::counts_keys(problem) || (has_one_digit && from == column_buffer::input && input_is_apart);
  } else {
    return false;
  }
}

template <class Problem, class Layout>
class long_digit_sort {
  using number = typename Layout::number;
  static constexpr int buckets = 1 << ranked_digit_bits;

 public:
  CUB_EXT_DEVICE long_digit_sort(Problem& problem, const Layout& memory, std::int64_t size)
      : problem_(problem), memory_(memory), size_(size), shifts_(memory.digit_shifts) {}

  /// The whole block calls this. It ends with a barrier.
  CUB_EXT_DEVICE void run(buffer_place from, bool input_is_apart, buffer_place spare) const {
    const buffer_place output{column_buffer::output, from.begin};
    number differing = differing_bits(from);
    const bool may_skip_spare = from.buffer == column_buffer::input && input_is_apart;
    bool goes_to_output =
        from.buffer == column_buffer::spare || (may_skip_spare && detail::digits_over(differing) % 2 == 1);
    while (differing != 0) {
      const int bit = detail::lowest_bit(differing);
      differing = detail::bits_above(differing, bit, ranked_digit_bits);
      const buffer_place to = goes_to_output ? output : spare;
      count_digits(from, bit);
      scatter(from, to, bit);
      from = to;
      goes_to_output = !goes_to_output;
    }
    if (from.buffer != column_buffer::output) problem_.copy(from, output, size_);
    __syncthreads();
  }

  /// The same for a problem that `counts_keys`, at any size. It needs no spare buffer.
  CUB_EXT_DEVICE void run_counted(buffer_place from) const {
    static_assert(buckets == byte_values);
    count_digits(from, 0);
    detail::write_counted_keys(problem_, from.begin, size_, shifts_, warp_rank(), block_warps());
    __syncthreads();
  }

 private:
  /// Calls `use(number)` for the thread's share of the keys from `begin` up to `end`.
  template <class Use>
  CUB_EXT_DEVICE void read_numbers(buffer_place from, std::int64_t begin, std::int64_t end, Use use) const {
    constexpr int rows = 8;
    constexpr int batch = rows * warp_threads;
#pragma unroll 1
    for (std::int64_t first = begin + warp_rank() * batch; first < end; first += rows * blockDim.x) {
      const auto keys = detail::view_of(problem_.keys, from.buffer, from.begin + first + lane_rank());
      const auto read = [&](auto has) {
        number found[rows] = {};
#pragma unroll
        for (int row = 0; row < rows; ++row) {
          if (has(row)) found[row] = problem_.order.project(keys[row * warp_threads]);
        }
#pragma unroll
        for (int row = 0; row < rows; ++row) {
          if (has(row)) use(found[row]);
        }
      };
      if (end - first >= batch) {
        read([](int /*row*/) { return true; });
      } else {
        read([rest = static_cast<int>(end - first) - lane_rank()](int row) { return row * warp_threads < rest; });
      }
    }
  }

  /// A sort by one digit does not look.
  CUB_EXT_DEVICE number differing_bits(buffer_place from) const {
    const auto& order = problem_.order;
    if (order.end_bit - order.begin_bit <= ranked_digit_bits)
      return order.end_bit > order.begin_bit ? number{1} << order.begin_bit : 0;
    const number any = problem_.order.project(detail::view_of(problem_.keys, from.buffer, from.begin)[0]);
    number differing = 0;
    read_numbers(from, 0, size_, [&](number own) { differing |= own ^ any; });
    memory_.shared->differing.give(detail::warp_any_bits(differing));
    __syncthreads();
    return memory_.shared->differing.take_any_bits();
  }

  /// Leaves where each bucket starts in `shifts_`.
  CUB_EXT_DEVICE void count_digits(buffer_place from, int bit) const {
    constexpr std::int64_t most_counted = INT_MAX;
    constexpr int lane_buckets = buckets / warp_threads;
    unsigned* const counts = memory_.counters;
    for (int bucket = thread_rank(); bucket < buckets; bucket += block_threads()) shifts_[bucket] = 0;
    for (std::int64_t begin = 0; begin < size_; begin += most_counted) {
      for (int bucket = thread_rank(); bucket < buckets; bucket += block_threads()) counts[bucket] = 0;
      __syncthreads();
      read_numbers(from, begin, smaller(begin + most_counted, size_),
                   [&](number own) { atomicAdd(counts + detail::digit_at(own, bit), 1U); });
      __syncthreads();
      if (warp_rank() == 0) {
        const int first = lane_rank() * lane_buckets;
        unsigned sum = 0;
        for (int bucket = first; bucket < first + lane_buckets; ++bucket) sum += counts[bucket];
        unsigned before = detail::warp_inclusive_scan(sum, cuda::std::plus<>{}, lane_rank()) - sum;
        for (int bucket = first; bucket < first + lane_buckets; ++bucket) {
          shifts_[bucket] += before;
          before += counts[bucket];
        }
      }
      __syncthreads();
    }
  }

  /// Between tiles, a bucket's shift is the position of its next item. While a tile is written, it is an item's
  /// position less its place in the tile's order.
  CUB_EXT_DEVICE void scatter(buffer_place from, buffer_place to, int bit) const {
    const int most = block_threads() * Layout::items;
    const bool is_narrow = problem_.order.end_bit - bit <= narrow_digit_bits;
    const auto digit_of = [&](unsigned place) {
      return detail::digit_at(problem_.order.project(memory_.keys[place].get()), bit);
    };
#pragma unroll 1
    for (std::int64_t begin = 0; begin < size_; begin += most) {
      const auto count = static_cast<int>(smaller<std::int64_t>(size_ - begin, most));
      detail::stage_items(problem_, memory_, {from.buffer, from.begin + begin}, thread_rows(count, Layout::items),
                          [](int place) { return place; });
      if (threadIdx.x == 0 && begin + most < size_) {
        const auto next_count = static_cast<int>(smaller<std::int64_t>(size_ - begin - most, most));
        problem_.prefetch(from.buffer, from.begin + begin + most, next_count);
      }
      finish_staging();
      __syncthreads();

      const bucket_ordering<Layout> ordering(memory_, count);
      ordering.run([&](unsigned place) { return bucketed_item{place, digit_of(place)}; }, is_narrow);
      for (int bucket = thread_rank(); bucket < buckets; bucket += block_threads())
        shifts_[bucket] -= ordering.start_of(bucket);
      __syncthreads();
#pragma unroll 4
      for (int place = thread_rank(); place < count; place += block_threads()) {
        const unsigned item = ordering.order()[place];
        const std::int64_t position = shifts_[digit_of(item)] + place;
        detail::view_of(problem_.keys, to.buffer, to.begin).write(position, memory_.keys[item].get());
        if constexpr (Problem::has_values)
          detail::view_of(problem_.values, to.buffer, to.begin).write(position, memory_.values[item].get());
      }
      __syncthreads();
      for (int bucket = thread_rank(); bucket < buckets; bucket += block_threads())
        shifts_[bucket] += bucket + 1 < buckets ? ordering.start_of(bucket + 1) : count;
    }
    __syncthreads();
  }

  Problem& problem_;
  const Layout& memory_;
  std::int64_t size_;
  std::int64_t* shifts_;
};

CUB_EXT_DETAIL_END

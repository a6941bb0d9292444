// A radix sort's passes, from the lowest digit that its plan covers to the highest.
#pragma once

#include <cub_ext/agent/bucket/indexed_items.cuh>
#include <cub_ext/agent/bucket/scatter.cuh>
#include <cub_ext/agent/sort/bare_keys.cuh>
#include <cub_ext/agent/sort/counted_keys.cuh>
#include <cub_ext/agent/sort/orders/radix.cuh>
#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/agent/tile_sort/numbers.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// Which buffers the passes use. Digits in which all keys agree have none, so the host does not know their number.
struct digit_route {
  column_buffer start;
  bool input_is_apart;  ///< From the output.

  /// In a small sort, a pass by the *leading digit* and a finish take the place of three passes or more. That digit has
  /// the top bits in which the first and last few keys differ. It serves if no keys differ above it, and none of its
  /// buckets has more items than this. Zero in other sorts.
  unsigned fullest_finished;

  /// Where the items are after `done` of `passes`. That is the output in the end, if the first pass has a choice.
  CUB_EXT_HOST_DEVICE column_buffer after(int done, int passes) const {
    if (done == 0) return start;
    const bool goes_to_output = start == column_buffer::input && input_is_apart && passes % 2 == 1;
    const column_buffer first = goes_to_output ? column_buffer::output : next_buffer(start);
    return done % 2 == 1 ? first : next_buffer(first);
  }
};

/// The digits that are counted: those that passes cover, and the leading digit. If that ends where the key's bits do,
/// it takes the place of the top digit, and may overlap the one below. If it is no other digit either, it is one more.
struct counted_digits {
  int low_bit, covered;
  int leading_bit;   ///< Negative if the sort has no leading digit.
  int leading = -1;  ///< Its number.

  CUB_EXT_DEVICE counted_digits(const sort_control& control, int end_bit, int leading_bit)
      : low_bit(control.low_bit), covered(control.digits), leading_bit(leading_bit) {
    if (leading_bit < 0) return;
    const int offset = leading_bit - low_bit;
    if (leading_bit + digit_bits == end_bit) {
      leading = covered - 1;
    } else if (offset % digit_bits == 0) {
      leading = offset / digit_bits;
    } else {
      leading = covered;
    }
  }

  CUB_EXT_DEVICE int count() const { return larger(covered, leading + 1); }
  CUB_EXT_DEVICE int bit_of(int digit) const { return digit == leading ? leading_bit : low_bit + digit * digit_bits; }

  /// Whether these `bits` of a digit reach above the leading one.
  CUB_EXT_DEVICE bool lie_above_leading(int digit, std::uint64_t bits) const {
    return leading >= 0 && bits << bit_of(digit) >> leading_bit >= digit_values;
  }
};

/// The tiles of the passes by digits.
///
/// Invariant: passes take turns at two sets of states. The kernel that counts clears the first pass's set, and each
/// pass clears the next one's. A pass starts only when the one before it has ended, so no block still reads a set that
/// is being cleared.
struct digit_tiles {
  std::uint32_t* states;
  std::int64_t states_per_set;
  int items;
  int bare_items;  ///< At least as many.
  int row_items;   ///< In one row of a tile of every block.
  int threads;

  /// A size on the device may be far below its capacity. Smaller tiles then keep all blocks busy.
  CUB_EXT_DEVICE void shrink_for(std::int64_t size) {
    if (size > INT_MAX / 2) return;
    const int enough = threads * (divide_up(static_cast<int>(size), row_items) | (row_batch - 1));
    items = smaller(items, enough);
    bare_items = smaller(bare_items, enough);
  }

  CUB_EXT_DEVICE int count(std::int64_t size) const { return static_cast<int>(divide_up<std::int64_t>(size, items)); }

  CUB_EXT_DEVICE std::uint32_t* set_of(int pass) const { return states + pass % 2 * states_per_set; }

  CUB_EXT_DEVICE void clear_set(int pass, std::int64_t size) const {
    auto* const set = reinterpret_cast<uninitialized<word_pair>*>(set_of(pass));
    const std::int64_t vectors = std::int64_t{count(size)} * (digit_values / 4);
#pragma unroll 1
    for (std::int64_t index = blockIdx.x * blockDim.x + threadIdx.x; index < vectors; index += gridDim.x * blockDim.x)
      set[index] = {};
  }
};

template <class Problem, class Number = typename Problem::order_type::projection>
inline constexpr int count_batch = clamp(64 / bytes_of<Number>, 1, 16);

/// Where the leading digit starts, or -1 if the `route` has none. The ends serve as a sample: they are as good as any
/// of keys in no order, and they are the extremes of ordered ones.
///
/// Invariant: every warp of the count reads the same keys here, which nothing writes meanwhile, so all agree.
template <class Problem>
CUB_EXT_DEVICE int find_leading_bit([[maybe_unused]] Problem& problem, [[maybe_unused]] const digit_route& route,
                                    [[maybe_unused]] std::int64_t size) {
  if constexpr (Problem::order_type::is_numeric && Problem::order_type::bits > 2 * digit_bits) {
    if (route.fullest_finished == 0) return -1;
    const auto keys = detail::view_of(problem.keys, route.start);
    const auto from_end = smaller<std::int64_t>(lane_rank(), size - 1);
    const auto first = problem.order.project(keys[from_end]);
    const auto last = problem.order.project(keys[size - 1 - from_end]);
    const auto differing = detail::warp_any_bits(first | last) & detail::warp_any_bits(~(first & last));
    const int end_bit = 8 * bytes_of<decltype(differing)> - detail::leading_zeros(differing);
    return larger(end_bit - digit_bits, problem.order.begin_bit);
  } else {
    return -1;
  }
}

/// Counts every digit in one read. Each counter has a power of two of `copies`, so that lanes seldom share a bank.
template <class Problem>
__global__ void __launch_bounds__(count_threads<Problem>, 1)
    count_digits_kernel(Problem problem, sort_control* control, digit_route route, digit_tiles tiles, int copies) {
  constexpr int threads = count_threads<Problem>;
  constexpr int batch = count_batch<Problem>;
  constexpr int last_batch = smaller(batch, 4);
  follow_previous_kernel();
  auto& order = problem.order;
  const std::int64_t size = control->size;
  if (control->digits == 0) return;
  tiles.shrink_for(size);
  tiles.clear_set(0, size);
  const auto share = round_up<std::int64_t>(divide_up<std::int64_t>(size, gridDim.x), threads);
  const std::int64_t items = smaller(size - blockIdx.x * share, share);
  if (items <= 0) return;
  auto* const counters = reinterpret_cast<unsigned*>(dynamic_shared());
  const auto any_key = order.project(detail::view_of(problem.keys, route.start)[0]);
  const counted_digits counted(*control, order.end_bit, detail::find_leading_bit(problem, route, size));
  const int digits = counted.count();
  if (blockIdx.x == 0 && threadIdx.x == 0) control->leading_bit = counted.leading_bit;
  for (int index = thread_rank(); index < digits * digit_values * copies; index += threads) counters[index] = 0;
  __syncthreads();

  bool has_negative_zero = false;
  const auto project = [&](const typename Problem::key& key) {
    if constexpr (sizeof(key) <= 4 && !Problem::has_values) has_negative_zero |= detail::is_negative_zero(key);
    return order.project(key);
  };
  unsigned* const own = counters + (thread_rank() & (copies - 1));
  auto keys = detail::view_of(problem.keys, route.start, blockIdx.x * share + threadIdx.x);
  std::int64_t remaining = items;
  const auto count = [&](auto batch_size, auto has) {
    constexpr int rows = decltype(batch_size)::value;
    typename Problem::order_type::projection numbers[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row) numbers[row] = project(keys[has(row) ? row * threads : -thread_rank()]);
#pragma unroll 1
    for (int digit = 0; digit < digits; ++digit) {
      unsigned* const table = own + digit * digit_values * copies;
      const int bit = counted.bit_of(digit);
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        if (has(row)) atomicAdd(table + order.digit(numbers[row], bit) * copies, 1U);
      }
    }
    keys.advance(rows * threads);
    remaining -= rows * threads;
  };
  // NOLINTNEXTLINE(*-infinite-loop): it counts down.
  while (remaining >= batch * threads) count(std::integral_constant<int, batch>{}, [](int) { return true; });
  while (remaining > 0) {  // NOLINT(*-infinite-loop): it counts down.
    count(std::integral_constant<int, last_batch>{},
          [own_items = static_cast<int>(remaining) - thread_rank()](int row) { return row * threads < own_items; });
  }
  if (__syncthreads_count(has_negative_zero) > 0 && threadIdx.x == 0) atomicOr(&control->negative_zeros, 1U);

  // All blocks' flags queue for one word, so as few threads as can tell set them.
#pragma unroll 1
  for (int index = thread_rank(); index < digits * digit_values; index += threads) {
    const int digit = index / digit_values;
    const unsigned bucket = index % digit_values;
    unsigned long long sum = 0;
    for (int copy = 0; copy < copies; ++copy) sum += counters[index * copies + ((copy + index) & (copies - 1))];
    const unsigned differing = bucket ^ order.digit(any_key, counted.bit_of(digit));
    if (differing == 0 && static_cast<std::int64_t>(sum) < items && digit < counted.covered)
      atomicOr(&control->varying, 1U << digit);
    if (sum == 0) continue;
    unsigned long long* const total = &control->digit_totals[digit][bucket];
    bool fails_to_lead = false;
    if (digit == counted.leading) {
      const unsigned long long before = atomicAdd(total, sum);
      fails_to_lead = before <= route.fullest_finished && before + sum > route.fullest_finished;
    } else {
      atomicAdd(total, sum);
      fails_to_lead = counted.lie_above_leading(digit, differing);
    }
    if (fails_to_lead) atomicOr(&control->leading_fails, 1U);
  }
}

template <class Problem, bool IsGuest>
using digit_items = indexed_items<typename Problem::template pass<typename Problem::order_type::buckets>, IsGuest>;

/// Which digits get a pass. Every block of every pass works this out alike, from what the count left in the control.
struct digit_schedule {
  unsigned digits;  ///< A bit for each.
  bool finishes;    ///< Whether a finish follows one pass by the leading digit. See `digit_route`.

  CUB_EXT_DEVICE digit_schedule(const sort_control& control, const counted_digits& counted) : digits(control.varying) {
    finishes = counted.leading >= 0 && control.leading_fails == 0 && __popc(digits) > 2;
    if (finishes) digits = 1U << counted.leading;
  }

  CUB_EXT_DEVICE int passes() const { return __popc(digits); }

  CUB_EXT_DEVICE int digit_of(int pass) const {
    unsigned rest = digits;
    for (int earlier = 0; earlier < pass; ++earlier) rest &= rest - 1;
    return __ffs(static_cast<int>(rest)) - 1;
  }
};

/// The grid copies all items to the output.
template <class Problem>
CUB_EXT_DEVICE void copy_to_output(Problem& problem, column_buffer from, std::int64_t size, const digit_tiles& tiles) {
  for (int tile = static_cast<int>(blockIdx.x); tile < tiles.count(size); tile += static_cast<int>(gridDim.x)) {
    const std::int64_t begin = std::int64_t{tile} * tiles.items;
    problem.copy({from, begin}, {column_buffer::output, begin}, smaller<std::int64_t>(size - begin, tiles.items));
  }
}

/// One block makes jobs of the buckets of a `digit`, whose pass leaves them in `buffer`.
CUB_EXT_DEVICE void list_buckets(const sort_work& work, int digit, column_buffer buffer) {
  shared_carver carver{dynamic_shared()};
  auto& sums = *carver.take<warp_words<unsigned long long>>(1);
  auto* const bounds = carver.take<std::int64_t>(most_buckets + 1);
  const unsigned long long total = threadIdx.x < digit_values ? work.control->digit_totals[digit][threadIdx.x] : 0;
  work.add_buckets(/*level=*/0, /*begin=*/0, total, /*all_equal=*/false, sums, bounds);
  if (threadIdx.x == 0) work.control->start = buffer;
  __syncthreads();
}

/// Takes the place of the pass if the problem `counts_keys`. The grid writes the keys from their one digit's totals.
template <class Problem>
CUB_EXT_DEVICE void write_from_totals(Problem& problem, const sort_control& control) {
  shared_carver carver{dynamic_shared()};
  auto& sums = *carver.take<warp_words<unsigned long long>>(1);
  auto* const starts = carver.take<std::int64_t>(byte_values);
  const bool has_value = threadIdx.x < byte_values;
  const unsigned long long in_warp = sums.give_sum(has_value ? control.digit_totals[0][threadIdx.x] : 0);
  __syncthreads();
  const auto start = static_cast<std::int64_t>(in_warp + sums.take_sum(warp_rank()));
  if (has_value) starts[threadIdx.x] = start;
  __syncthreads();
  const auto warp = static_cast<int>(blockIdx.x) * block_warps() + warp_rank();
  detail::write_counted_keys(problem, 0, control.size, starts, warp, static_cast<int>(gridDim.x) * block_warps());
}

/// Scatters by the `pass`-th digit in which keys differ. The launch after the last such digit copies the items to the
/// output if they are not there yet, and later ones do nothing.
template <class Problem, bool IsGuest, class Items = digit_items<Problem, IsGuest>>
__global__ void __launch_bounds__(Items::bounded_threads, 1)
    digit_pass_kernel(Problem problem, sort_work work, digit_route route, digit_tiles tiles, int pass, bool ends_sort) {
  follow_previous_kernel(ends_sort);
  sort_control& control = *work.control;
  if constexpr (may_count_keys<Problem> && digit_values == byte_values) {
    if (detail::counts_keys(problem)) {
      if (pass == 0) detail::write_from_totals(problem, control);
      return;
    }
  }
  const std::int64_t size = control.size;
  const counted_digits counted(control, problem.order.end_bit, control.leading_bit);
  tiles.shrink_for(size);
  const digit_schedule schedule(control, counted);
  const int passes = schedule.passes();
  const column_buffer from = route.after(pass, passes);
  if (pass >= passes) {
    const bool is_sorted = !schedule.finishes && control.digits_suffice;
    if (pass == passes && is_sorted && from != column_buffer::output)
      detail::copy_to_output(problem, from, size, tiles);
    return;
  }
  if (pass + 1 < passes) tiles.clear_set(pass + 1, size);
  const int digit = schedule.digit_of(pass);
  const int bit = counted.bit_of(digit);
  const column_buffer to = route.after(pass + 1, passes);
  if (schedule.finishes && blockIdx.x == gridDim.x - 1) list_buckets(work, digit, to);

  shared_carver carver{dynamic_shared()};
  const auto scatter = [&](auto& items, const auto& layout, int tile_items) {
    const auto tile_at = [&](int number) {
      return detail::tile_of_whole(number, tile_items, size, digit_values, control.digit_totals[digit],
                                   tiles.set_of(pass));
    };
    std::uint64_t* const anchors = work.anchors + std::int64_t{pass} * work.anchors_per_pass;
    const auto count = static_cast<int>(divide_up<std::int64_t>(size, tile_items));
    detail::scatter_tiles(items, layout, {anchors, work.shape.chain_tiles, count}, control.tickets + pass, tile_at);
  };
  if constexpr (may_go_bare<Problem>) {
    if (problem.order.ties_are_identical() && control.negative_zeros == 0 && bit + digit_bits <= 32) {
      using bare = bare_keys<Problem, IsGuest>;
      bare items(problem, from, to, schedule.finishes ? bit : counted.low_bit, bit);
      return scatter(items, scatter_layout<bare>(carver, tiles.bare_items), tiles.bare_items);
    }
  }
  const scatter_layout<Items> layout(carver, tiles.items);
  Items items(problem.pass_by(problem.order.buckets_at(bit)), from, to, layout.stage);
  scatter(items, layout, tiles.items);
}

/// How far apart `cut_runs_kernel` tries to cut: four pieces are to fit a pack.
CUB_EXT_HOST_DEVICE int cut_spacing(const sort_shape& shape) { return shape.pack_items * 2 / 9; }

/// After passes that did not suffice: cuts the items between runs that agree in those digits, and hands the pieces on.
template <class Problem>
__global__ void __launch_bounds__(most_buckets + warp_threads)
    cut_runs_kernel(Problem problem, sort_work work, digit_route route) {
  follow_previous_kernel();
  sort_control& control = *work.control;
  if (control.digits_suffice || control.digits == 0) return;
  const std::int64_t size = control.size;
  const int low_bit = control.low_bit;
  const column_buffer buffer = route.after(__popc(control.varying), __popc(control.varying));
  if (blockIdx.x == 0 && threadIdx.x == 0) control.start = buffer;
  const auto keys = detail::view_of(problem.keys, buffer);
  auto* const bounds = reinterpret_cast<std::int64_t*>(dynamic_shared());
  const std::int64_t spacing = cut_spacing(work.shape);
  for (std::int64_t first = blockIdx.x * most_buckets; first * spacing < size; first += gridDim.x * most_buckets) {
    const std::int64_t place = (first + threadIdx.x) * spacing;
    if (threadIdx.x <= most_buckets) bounds[threadIdx.x] = size;
    if (threadIdx.x <= most_buckets && place < size) {
      const auto prefix = problem.order.project(keys[place]) >> low_bit;
      bounds[threadIdx.x] = detail::gallop<std::int64_t>(
          0, place, larger<std::int64_t>(place - spacing, 0), spacing,
          [&](std::int64_t index) { return problem.order.project(keys[index]) >> low_bit < prefix; });
    }
    __syncthreads();
    if (threadIdx.x < most_buckets) work.add_buckets(0, bounds, false);
    __syncthreads();
  }
}

CUB_EXT_DETAIL_END

// A radix sort's passes, from the lowest digit that its plan covers to the highest.
#pragma once

#include <cub_ext/agent/sort/scatter.cuh>
#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// Which buffers the passes use. Digits in which all keys agree have none, so the host does not know their number.
struct digit_route {
  sort_buffer start;
  bool input_is_apart;  ///< From the output.

  /// Where the items are after `done` of `passes`. That is the output in the end, if the first pass has a choice.
  CUB_EXT_HOST_DEVICE sort_buffer after(int done, int passes) const {
    if (done == 0) return start;
    const bool goes_to_output = start == sort_buffer::input && input_is_apart && passes % 2 == 1;
    const sort_buffer first = goes_to_output ? sort_buffer::output : next_buffer(start);
    return done % 2 == 1 ? first : next_buffer(first);
  }
};

/// Passes take turns at two sets of states, and each clears the set of the next.
struct digit_tiles {
  std::uint32_t* states;
  std::int64_t states_per_set;
  int items;
  int bare_items;  ///< At least as many.

  CUB_EXT_DEVICE int count(std::int64_t size) const { return static_cast<int>(divide_up<std::int64_t>(size, items)); }

  CUB_EXT_DEVICE void clear_set(int pass, std::int64_t size) const {
    auto* const set = reinterpret_cast<uninitialized<word_pair>*>(states + pass % 2 * states_per_set);
    const std::int64_t vectors = std::int64_t{count(size)} * (most_buckets / 4);
    for (std::int64_t index = blockIdx.x * blockDim.x + threadIdx.x; index < vectors; index += gridDim.x * blockDim.x)
      set[index] = {};
  }
};

template <class Problem, class Number = typename Problem::order_type::projection>
inline constexpr int count_batch = clamp(64 / bytes_of<Number>, 1, 16);

/// Counts every digit in one read. Each counter has a power of two of `copies`, so that lanes seldom share a bank.
template <class Problem>
__global__ void __launch_bounds__(count_threads)
    count_digits_kernel(Problem problem, sort_control* control, digit_tiles tiles, int copies) {
  constexpr int batch = count_batch<Problem>;
  follow_previous_kernel();
  auto& order = problem.order;
  const std::int64_t size = control->size;
  const int low_bit = control->low_bit;
  const int digits = control->digits;
  if (digits == 0) return;
  tiles.clear_set(0, size);
  const std::int64_t first = std::int64_t{blockIdx.x} * batch * count_threads;
  if (first >= size) return;
  auto* const counters = reinterpret_cast<unsigned*>(dynamic_shared());
  for (int index = thread_rank(); index < digits * most_buckets * copies; index += count_threads) counters[index] = 0;
  const sort_buffer start = control->start;
  const auto any_key = order.project(detail::view_of(problem.keys, start)[0]);
  __syncthreads();

  bool has_negative_zero = false;
  const auto project = [&](const typename Problem::key& key) {
    if constexpr (sizeof(key) <= 4 && !Problem::has_values) has_negative_zero |= detail::is_negative_zero(key);
    return order.project(key);
  };
  unsigned* const own = counters + (thread_rank() & (copies - 1));
  for (std::int64_t begin = first; begin < size; begin += std::int64_t{gridDim.x} * batch * count_threads) {
    const auto keys = detail::view_of(problem.keys, start, begin + threadIdx.x);
    if (size - begin < batch * count_threads) {
#pragma unroll 1
      for (int index = 0; index + thread_rank() < size - begin; index += count_threads) {
        const auto number = project(keys[index]);
#pragma unroll 1
        for (int digit = 0; digit < digits; ++digit)
          atomicAdd(own + (digit * most_buckets + order.digit(number, low_bit + digit * digit_bits)) * copies, 1U);
      }
      break;
    }
    typename Problem::order_type::projection numbers[batch];
#pragma unroll
    for (int row = 0; row < batch; ++row) numbers[row] = project(keys[row * count_threads]);
#pragma unroll 1
    for (int digit = 0; digit < digits; ++digit) {
      unsigned* const table = own + digit * most_buckets * copies;
#pragma unroll
      for (const auto& number : numbers)
        atomicAdd(table + order.digit(number, low_bit + digit * digit_bits) * copies, 1U);
    }
  }
  if (__syncthreads_count(has_negative_zero) > 0 && threadIdx.x == 0) atomicOr(&control->negative_zeros, 1U);

  for (int index = thread_rank(); index < digits * most_buckets; index += count_threads) {
    const int digit = index / most_buckets;
    const unsigned bucket = index % most_buckets;
    unsigned long long sum = 0;
    for (int copy = 0; copy < copies; ++copy) sum += counters[index * copies + ((copy + index) & (copies - 1))];
    if (sum > 0) atomicAdd(&control->digit_totals[digit][bucket], sum);
    const bool differs = sum > 0 && bucket != order.digit(any_key, low_bit + digit * digit_bits);
    if (__ballot_sync(all_lanes, differs) != 0 && lane_rank() == 0) atomicOr(&control->varying, 1U << digit);
  }
}

template <class Problem>
using digit_items = indexed_items<Problem, typename Problem::order_type::digit_reader>;

template <class Problem, class Key = typename Problem::key>
inline constexpr bool may_go_bare = !Problem::has_values && Problem::order_type::is_whole_key && sizeof(Key) <= 4;

/// The `pass`-th digit in which keys differ. The launch after the last such copies, if the items are not yet home.
template <class Problem>
__global__ void __launch_bounds__(digit_items<Problem>::budget.threads, 1)
    digit_pass_kernel(Problem problem, sort_work work, digit_route route, digit_tiles tiles, int pass, bool is_last) {
  follow_previous_kernel(is_last);
  sort_control& control = *work.control;
  const std::int64_t size = control.size;
  unsigned varying = control.varying;
  const int low_bit = control.low_bit;
  const int passes = __popc(varying);
  const sort_buffer from = route.after(pass, passes);
  if (pass >= passes) {
    if (pass > passes || !control.digits_suffice || from == sort_buffer::output) return;
    for (int tile = static_cast<int>(blockIdx.x); tile < tiles.count(size); tile += static_cast<int>(gridDim.x)) {
      const std::int64_t begin = std::int64_t{tile} * tiles.items;
      problem.copy(from, sort_buffer::output, begin, smaller<std::int64_t>(size - begin, tiles.items));
    }
    return;
  }
  if (pass + 1 < passes) tiles.clear_set(pass + 1, size);
  for (int earlier = 0; earlier < pass; ++earlier) varying &= varying - 1;
  const int digit = __ffs(static_cast<int>(varying)) - 1;
  const int bit = low_bit + digit * digit_bits;
  const sort_buffer to = route.after(pass + 1, passes);

  shared_carver carver{dynamic_shared()};
  const auto scatter = [&](auto& items, const auto& layout, int tile_items) {
    const auto tile_at = [&](int number) {
      const std::int64_t begin = std::int64_t{number} * tile_items;
      std::uint32_t* const states =
          tiles.states + pass % 2 * tiles.states_per_set + std::int64_t{number} * most_buckets;
      const auto count = static_cast<int>(smaller<std::int64_t>(size - begin, tile_items));
      return scatter_tile{begin, 0, size, control.digit_totals[digit], states, count, most_buckets, number, number};
    };
    std::uint64_t* const anchors = work.anchors + std::int64_t{pass} * work.anchors_per_pass;
    const auto count = static_cast<int>(divide_up<std::int64_t>(size, tile_items));
    detail::scatter_tiles(items, layout, {anchors, work.shape.chain_tiles, count}, control.tickets + pass, tile_at);
  };
  if constexpr (may_go_bare<Problem>) {
    if (problem.order.ties_are_identical() && control.negative_zeros == 0 && bit + digit_bits <= 32) {
      bare_keys<Problem> items(problem, from, to, low_bit, bit);
      return scatter(items, scatter_layout<bare_keys<Problem>>(carver, tiles.bare_items), tiles.bare_items);
    }
  }
  const scatter_layout<digit_items<Problem>> layout(carver, tiles.items);
  digit_items<Problem> items(problem, from, to, layout.stage, problem.order.digit_at(bit));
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
  const sort_buffer buffer = route.after(__popc(control.varying), __popc(control.varying));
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

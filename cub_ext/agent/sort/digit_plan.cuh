// Decides from a sample which digits of a radix sort's keys get a pass of their own. Only speed depends on it.
#pragma once

#include <cub_ext/agent/sort/finish_tile.cuh>
#include <cub_ext/core/hash.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int plan_threads = 1024;

/// Whether a sort may choose its digits from a sample, and leave the rest to finishes.
template <class Problem>
inline constexpr bool may_plan = (Problem::order_type::bits > 3 * digit_bits) &&
                                 finish_layout<Problem, no_segments>::spreads && Problem::most_threads >= plan_threads;

/// Whether a sort may split long segments by splitters. Narrow keys need not: a block's passes finish the few long runs
/// that their sample lets through. That spares them a byte of storage for each item.
template <class Problem, class Segments>
CUB_EXT_HOST_DEVICE constexpr bool may_split() {
  if constexpr (Problem::order_type::has_digits && !Segments::exist) {
    constexpr int plain_bits = detail::most_plain_digits(finish_layout<Problem, Segments>::spreads) * digit_bits;
    return Problem::order_type::bits > plain_bits || (may_plan<Problem> && !has_staged_numbers<Problem>);
  } else {
    return true;
  }
}

struct plan_memory {
  static constexpr int samples = 4 * plan_threads;
  static constexpr int table_bits = 2 * digit_bits;

  unsigned seen[(1 << table_bits) / 8];  ///< Four bits count the samples with each prefix.
  unsigned values[plan_threads / 32];    ///< A bit for each hash of a whole key.
  unsigned differing[2];
  warp_words<unsigned> repeats;
};

/// The whole block returns how many pairs of its samples share an entry of the table, or a great number if 16 share
/// one.
template <int Count, class EntryOf>
CUB_EXT_DEVICE unsigned count_repeats(plan_memory& shared, const std::uint64_t (&samples)[Count], EntryOf entry_of) {
  for (int word = thread_rank(); word < static_cast<int>(std::extent_v<decltype(shared.seen)>); word += plan_threads)
    shared.seen[word] = 0;
  __syncthreads();
  unsigned repeats = 0;
#pragma unroll
  for (const std::uint64_t sample : samples) {
    const unsigned entry = entry_of(sample);
    const unsigned earlier = atomicAdd(shared.seen + entry / 8, 1U << entry % 8 * 4) >> entry % 8 * 4 & 15U;
    repeats += earlier < 15 ? earlier : 1U << 19;
  }
  shared.repeats.give(detail::warp_sum(repeats));
  __syncthreads();
  return shared.repeats.take_sum(block_warps());
}

/// The whole block returns the lowest bit that passes should cover: `begin_bit` if they should do all the work, and
/// `end_bit` if splitters should. Between those, it is one above which keys are spread so thinly that blocks can
/// finish.
template <class Problem>
CUB_EXT_DEVICE int choose_low_bit(Problem& problem, const sort_work& work, column_buffer start, std::int64_t size,
                                  std::int64_t split_size) {
  constexpr int per_thread = plan_memory::samples / plan_threads;
  constexpr int run_length = 8;  // So many equal neighbours queue for their slot in a finish.
  auto& order = problem.order;
  auto& shared = *reinterpret_cast<plan_memory*>(dynamic_shared());
  const auto keys = detail::view_of(problem.keys, start);
  const std::uint64_t first = order.project(keys[0]);
  std::uint64_t samples[per_thread];
  // Ordered keys have their extremes at their ends, and a digit that only a few keys change costs a whole pass.
  std::uint64_t differing = order.project(keys[size - 1]) ^ first;
  const unsigned seed = unforeseeable_number();
  bool is_in_run = false;
#pragma unroll
  for (int index = 0; index < per_thread; ++index) {
    const std::int64_t place =
        detail::sample_place(index * plan_threads + thread_rank(), size / plan_memory::samples, seed);
    samples[index] = order.project(keys[place]);
    differing |= samples[index] ^ first;
    if (index == 0) is_in_run = samples[0] == order.project(keys[place + run_length]);
  }
  if (lane_rank() == 0) shared.values[warp_rank()] = 0;
  if (threadIdx.x == 0) shared.differing[0] = shared.differing[1] = 0;
  const bool has_runs = __syncthreads_count(is_in_run) > plan_threads / 4;
  for (int flip = 1; flip < warp_threads; flip *= 2) differing |= detail::shuffle_xor(differing, flip);
  if (lane_rank() < 2) atomicOr(shared.differing + lane_rank(), static_cast<unsigned>(differing >> 32 * lane_rank()));
#pragma unroll
  for (const std::uint64_t sample : samples) {
    const auto entry = static_cast<unsigned>(hash_of(sample) >> 54) % plan_threads;
    atomicOr(shared.values + entry / 32, 1U << entry % 32);
  }
  __syncthreads();
  const int values = __syncthreads_count((shared.values[warp_rank()] >> lane_rank() & 1U) != 0);
  differing = std::uint64_t{shared.differing[1]} << 32 | shared.differing[0];
  int varying = 0;
  for (int bit = order.begin_bit; bit < order.end_bit; bit += digit_bits)
    varying += (differing >> bit) % digit_values != 0;
  constexpr bool splits = detail::may_split<Problem, no_segments>();
  if (splits && varying > 2 && values <= most_buckets / 4) return order.end_bit;  // A level gives each value a bucket.
  if (varying <= (has_runs ? 4 : 3)) return order.begin_bit;

  // Two of `samples` keys share a bucket about as often as the mean item's bucket is large, over `size`.
  constexpr float pairs = 0.5F * plan_memory::samples * plan_memory::samples;
  constexpr float by_chance = pairs / (1 << plan_memory::table_bits);
  const float allowed = pairs * static_cast<float>(work.shape.finish_items) / static_cast<float>(size);
  constexpr int item_bytes =
      bytes_of<typename Problem::key> + (Problem::has_values ? bytes_of<typename Problem::value> : 0);
  const int least_digits = allowed > 1.1F * by_chance ? 2 : 3;
  const int most_digits = item_bytes > widest_for_third_pass && size >= split_size ? least_digits : 3;
#pragma unroll 1
  for (int digits = least_digits; digits <= most_digits && digits + 1 < varying; ++digits) {
    const int low_bit = 64 - __clzll(static_cast<long long>(differing)) - digits * digit_bits;
    const unsigned repeats = detail::count_repeats(shared, samples, [&](std::uint64_t sample) {
      const auto prefix = static_cast<unsigned>(sample >> low_bit);
      return digits == 2 ? prefix % (1U << plan_memory::table_bits) : hash_of(prefix) >> (32 - plan_memory::table_bits);
    });
    // A third pass costs about what levels do, so it must leave no bucket long. Hashes also meet by chance, give or
    // take a tenth.
    if (static_cast<float>(repeats) <= (digits == 2 ? allowed : by_chance + larger(allowed / 8, 0.4F * by_chance)))
      return low_bit;
  }
  return varying == 4 || size < split_size ? order.begin_bit : order.end_bit;
}

/// Starts a radix sort. Unless it `chooses`, passes cover all the bits. `split_size` is `least_split_size`.
template <class Problem, class Size>
__global__ void __launch_bounds__(Problem::most_threads)
    plan_kernel(Problem problem, sort_work work, Size size, column_buffer start, int passes,
                [[maybe_unused]] bool chooses, [[maybe_unused]] std::int64_t split_size) {
  follow_previous_kernel();
  work.clear(passes);
  const std::int64_t count = size.get();
  const int end_bit = problem.order.end_bit;
  int low_bit = problem.order.begin_bit;
  if constexpr (may_plan<Problem>) {
    const bool is_few = count < larger(plan_memory::samples, work.shape.finish_items);
    if (chooses) low_bit = is_few ? end_bit : detail::choose_low_bit(problem, work, start, count, split_size);
  }
  if (threadIdx.x > 0) return;
  sort_control& control = *work.control;
  control.size = count;
  control.seed = unforeseeable_number();
  control.start = start;
  control.low_bit = low_bit;
  control.digits = divide_up(end_bit - low_bit, digit_bits);
  control.digits_suffice = low_bit == problem.order.begin_bit;
  if (!control.digits_suffice && control.digits == 0) work.add_range(0, 0, count);
}

CUB_EXT_DETAIL_END

// Finds a bound that about k of a segment's candidates do not exceed, a digit in each round, and then collects those.
//
// The first round also notes the least key of each row of 32, so that later ones read only the rows that matter.
#pragma once

#include <cub_ext/agent/sort/problems/top_k.cuh>
#include <cub_ext/agent/sort/work.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the rounds so far have found. It starts as zeros.
template <class Candidate>
struct select_state {
  Candidate cleared;         ///< The bits that are clear in the bound: its digits so far, and then ones.
  unsigned long long below;  ///< How many candidates have lesser digits so far.
  unsigned arrivals;         ///< Of the segment's blocks, at the end of this round.
  bool has_rounds, is_found;
};

template <class Candidate>
struct select_work {
  std::int64_t segments;
  int parts;  ///< Blocks for each segment. With one, a launch has all the rounds, and needs neither of the next two.
  select_state<Candidate>* states;
  unsigned long long* bins;
  std::uint16_t* least_of_row;  ///< Null for short segments.
  std::int64_t rows_per_segment;
  std::int64_t slack;  ///< How many more than k will do. If none, candidates go straight to the outputs.
  std::int64_t room;   ///< For each segment's candidates.
  Candidate* candidates;
  unsigned long long* counts;
};

inline constexpr int bins_per_thread = 4;

/// A digit of the candidates: their bits from `low` up to `high`, which lie in one word. An empty one collects.
struct select_round {
  int low, high;

  /// The round below the bit `top`, which skips the bits that positions do not need.
  CUB_EXT_HOST_DEVICE select_round(int top, int position_bits, int threads)
      : low(0), high(top == 64 ? position_bits : top) {
    int width = 0;
    while (2 << width <= threads * bins_per_thread) ++width;
    if (high > 0) low = larger(high - width, (high - 1) / 32 * 32);
  }
};

template <class Problem>
class radix_select {
  using candidate = typename Problem::candidate;
  using state = select_state<candidate>;
  static constexpr int batch = clamp(64 / bytes_of<typename decltype(Problem::keys)::item>, 1, 8);

 public:
  /// A counter for each bin follows it, and one more.
  struct memory {
    state known;
    unsigned long long count;
    warp_words<unsigned long long> sums;
  };

  CUB_EXT_DEVICE radix_select(Problem& problem, const select_work<candidate>& work, std::int64_t segment, int part)
      : problem_(problem),
        work_(work),
        segment_(segment),
        size_(problem.sizes.at(segment)),
        k_(smaller(problem.ks.at(segment), size_)),
        part_(part) {}

  /// The block runs `round`, and if it has the segment to itself, all that follow.
  CUB_EXT_DEVICE void run(select_round round) {
    const bool is_alone = work_.parts == 1;
    if (threadIdx.x == 0) {
      shared().known = is_alone ? state{} : work_.states[segment_];
      shared().count = 0;
    }
    __syncthreads();
    for (; round.high > 0 && !shared().known.is_found && k_ > 0 && size_ > k_ + work_.slack;
         round = {round.low, problem_.position_bits, block_threads()}) {
      count(round);
      if (!is_alone) return;
    }
    if (k_ > 0 && (is_alone || round.high == 0)) collect();
    __syncthreads();
    if (is_alone && threadIdx.x == 0 && work_.slack > 0) work_.counts[segment_] = shared().count;
  }

 private:
  static CUB_EXT_DEVICE memory& shared() { return *reinterpret_cast<memory*>(dynamic_shared()); }
  static CUB_EXT_DEVICE unsigned top_bits(const candidate& own) {
    return own >> (64 + Problem::key_bits - 16) & 0xffff;
  }

  static CUB_EXT_DEVICE candidate bound() {
    candidate found = shared().known.cleared;
#pragma unroll
    for (std::uint32_t& word : found.words) word = ~word;
    return found;
  }

  /// Calls `use(candidates, exist)` for batches of the block's rows that may have one within the bound. The whole warp
  /// does.
  template <class Use>
  CUB_EXT_DEVICE void for_each_batch(bool notes_rows, Use use) {
    auto keys = problem_.keys.input(segment_);
    const bool has_notes = work_.least_of_row != nullptr && shared().known.has_rounds;
    const unsigned limit = top_bits(bound());
    const int span = work_.least_of_row != nullptr ? warp_threads : batch;
    const std::int64_t rows = divide_up<std::int64_t>(size_, warp_threads);
    const std::int64_t step = std::int64_t{work_.parts} * block_warps() * span;
    for (std::int64_t first = (std::int64_t{part_} * block_warps() + warp_rank()) * span; first < rows; first += step) {
      const std::int64_t note = segment_ * work_.rows_per_segment + first + lane_rank();
      const bool is_row = lane_rank() < smaller<std::int64_t>(span, rows - first);
      unsigned wanted = __ballot_sync(all_lanes, is_row && (!has_notes || work_.least_of_row[note] <= limit));
      const std::int64_t origin = first * warp_threads + lane_rank();
      const auto remaining = static_cast<int>(smaller<std::int64_t>(size_ - origin, warp_threads * warp_threads));
      const bool is_dense = __all_sync(all_lanes, remaining > (span - 1) * warp_threads) && __popc(wanted) == span;
      unsigned own_least = 0;
      const auto take = [&](auto density, int first_row) {
        constexpr bool are_dense = decltype(density)::value;
        int found[batch];
        bool exist[batch];
        uninitialized<typename decltype(Problem::keys)::item> items[batch] = {};
#pragma unroll
        for (int index = 0; index < batch; ++index) {
          found[index] = are_dense ? first_row + index : __ffs(static_cast<int>(wanted)) - 1;
          exist[index] = are_dense || (wanted != 0 && found[index] * warp_threads < remaining);
          if (!are_dense) wanted &= wanted - 1;
          if (exist[index])
            items[index].set(
                static_cast<typename decltype(Problem::keys)::item>(keys[origin + found[index] * warp_threads]));
        }
        candidate own[batch];
#pragma unroll
        for (int index = 0; index < batch; ++index)
          own[index] = problem_.candidate_of(items[index].get(), origin + found[index] * warp_threads);
        use(own, exist);
        if (!notes_rows) return;
#pragma unroll
        for (int index = 0; index < batch; ++index) {
          const unsigned least = ~detail::warp_greatest(exist[index] ? ~top_bits(own[index]) : 0);
          own_least = lane_rank() == found[index] ? least : own_least;
        }
      };
#pragma unroll 1
      for (int row = 0; is_dense && row < span; row += batch) take(std::true_type{}, row);
#pragma unroll 1
      while (!is_dense && wanted != 0) take(std::false_type{}, 0);
      if (notes_rows && is_row) work_.least_of_row[note] = static_cast<std::uint16_t>(own_least);
    }
  }

  CUB_EXT_DEVICE void count(select_round round) {
    auto* const counters = reinterpret_cast<unsigned*>(dynamic_shared() + sizeof(memory));
    const int bins = block_threads() * bins_per_thread;
    for (int bin = thread_rank(); bin < bins; bin += block_threads()) counters[bin] = 0;
    __syncthreads();
    const candidate limit = bound();
    const int word = round.low / 32;
    const int shift = round.low % 32;
    const unsigned undecided = ~0U >> (32 * word + 32 - round.high);
    for_each_batch(work_.least_of_row != nullptr && !shared().known.has_rounds, [&](auto& own, auto& exist) {
#pragma unroll
      for (int index = 0; index < batch; ++index) {
        unsigned differing = 0;
        unsigned digits = 0;
#pragma unroll
        for (int other = 0; other < Problem::words; ++other) {
          if (other == word) digits = own[index].words[other];
          differing |= ~own[index].words[other] & limit.words[other] &
                       (other > word    ? ~0U
                        : other == word ? ~undecided
                                        : 0);
          differing |= own[index].words[other] & ~limit.words[other];
        }
        // The others count in a bin that nobody reads, which is quicker than a branch.
        atomicAdd(counters + (exist[index] && differing == 0 ? (digits & undecided) >> shift : bins), 1U);
      }
    });
    __syncthreads();

    unsigned long long counts[bins_per_thread];
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; ++bin) counts[bin] = counters[thread_rank() * bins_per_thread + bin];
    if (work_.parts > 1 && !gather(counts)) return;
    choose(counts, round);
    if (work_.parts > 1 && threadIdx.x == 0) work_.states[segment_] = shared().known;
  }

  /// Adds the block's counts to the segment's. The last block to do so gets their sums, and leaves zeros.
  CUB_EXT_DEVICE bool gather(unsigned long long (&counts)[bins_per_thread]) {
    unsigned long long* const bins = work_.bins + (segment_ * block_threads() + thread_rank()) * bins_per_thread;
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; ++bin) {
      if (counts[bin] > 0) atomicAdd(bins + bin, counts[bin]);
    }
    memory_fence();
    __syncthreads();
    const bool is_last =
        threadIdx.x == 0 && atomicAdd(&work_.states[segment_].arrivals, 1U) + 1 == static_cast<unsigned>(work_.parts);
    if (is_last) memory_fence();
    if (__syncthreads_count(is_last) == 0) return false;
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; ++bin) counts[bin] = detail::load_relaxed(bins + bin);
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; ++bin) bins[bin] = 0;
    return true;
  }

  /// Puts into the bound the digit of the k-th candidate.
  CUB_EXT_DEVICE void choose(const unsigned long long (&counts)[bins_per_thread], select_round round) {
    state& known = shared().known;
    const auto k = static_cast<unsigned long long>(k_);
    unsigned long long sum = 0;
#pragma unroll
    for (const unsigned long long count : counts) sum += count;
    unsigned long long below = known.below + shared().sums.give_sum(sum);
    __syncthreads();
    below += shared().sums.take_sum(warp_rank());
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; below += counts[bin++]) {
      if (below >= k || below + counts[bin] < k) continue;
      const unsigned digit = thread_rank() * bins_per_thread + bin;
      known.cleared.words[round.low / 32] |= (~digit & ((1U << (round.high - round.low)) - 1)) << round.low % 32;
      known.below = below;
      known.arrivals = 0;
      known.has_rounds = true;
      known.is_found = below + counts[bin] <= k + work_.slack;
    }
    __syncthreads();
  }

  CUB_EXT_DEVICE void collect() {
    const candidate limit = bound();
    for_each_batch(false, [&](auto& own, auto& exist) {
      unsigned chosen = 0;
#pragma unroll
      for (int index = 0; index < batch; ++index) chosen |= exist[index] && !(limit < own[index]) ? 1U << index : 0;
      if (__ballot_sync(all_lanes, chosen != 0) == 0) return;
      const unsigned through =
          detail::warp_inclusive_scan(static_cast<unsigned>(__popc(chosen)), cuda::std::plus<>{}, lane_rank());
      unsigned long long first = 0;
      if (lane_rank() == warp_threads - 1) {
        first = work_.parts == 1 ? atomicAdd(&shared().count, 1ULL * through)
                                 : atomicAdd(work_.counts + segment_, 1ULL * through);
      }
      auto rank = static_cast<std::int64_t>(detail::shuffle(first, warp_threads - 1) + through - __popc(chosen));
#pragma unroll
      for (int index = 0; index < batch; ++index) {
        if ((chosen >> index & 1) == 0 || rank >= k_ + work_.slack) continue;
        if (work_.slack > 0) {
          work_.candidates[segment_ * work_.room + rank++] = own[index];
        } else {
          problem_.write(segment_, rank++, own[index]);
        }
      }
    });
  }

  Problem& problem_;
  const select_work<candidate>& work_;
  std::int64_t segment_, size_, k_;
  int part_;
};

template <class Problem>
__global__ void __launch_bounds__(select_threads, 2)
    radix_select_kernel(Problem problem, select_work<typename Problem::candidate> work, select_round round) {
  follow_previous_kernel(round.high == 0 || work.parts == 1);
  for (std::int64_t segment = blockIdx.x / work.parts; segment < work.segments; segment += gridDim.x / work.parts)
    radix_select<Problem>(problem, work, segment, static_cast<int>(blockIdx.x % work.parts)).run(round);
}

CUB_EXT_DETAIL_END

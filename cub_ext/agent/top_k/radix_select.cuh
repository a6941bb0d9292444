// A block's two steps on candidates: finding a bound that k of them do not exceed, and collecting those within one.
#pragma once

#include <cub_ext/agent/top_k/tuning.cuh>
#include <cub_ext/tile/block_steps.cuh>
#include <cub_ext/tile/shared_carver.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int bins_per_thread = 4;

template <class Candidate>
struct select_memory {
  Candidate cleared;         ///< The bits that are clear in the bound: its digits so far, and then ones.
  unsigned long long below;  ///< How many candidates have lesser digits so far.
  bool is_found;
  unsigned long long count, first_rank;
  warp_words<unsigned long long> sums;
  warp_words<unsigned> appended;
};

template <class Candidate>
CUB_EXT_DEVICE Candidate complement(Candidate candidate) {
#pragma unroll
  for (std::uint32_t& word : candidate.words) word = ~word;
  return candidate;
}

/// A thread's part in a tile of candidates that starts at `begin`. Rows past the end repeat the last candidate.
template <int Rows>
struct candidate_rows : thread_rows {
  std::int64_t begin;
  int count;

  CUB_EXT_DEVICE candidate_rows(std::int64_t begin, std::int64_t size)
      : thread_rows(static_cast<int>(smaller<std::int64_t>(size - begin, INT_MAX)), Rows),
        begin(begin),
        count(static_cast<int>(smaller<std::int64_t>(size - begin, INT_MAX))) {}

  CUB_EXT_DEVICE std::int64_t index(int row) const { return begin + smaller(place(row), count - 1); }
};

/// Narrows a bound, a digit in each round, until at least `k` and at most `k + slack` candidates do not exceed it.
template <class Problem>
class radix_select {
  using candidate = typename Problem::candidate;

 public:
  /// There is a counter for each bin, and one more.
  CUB_EXT_DEVICE radix_select(select_memory<candidate>& shared, unsigned* counters, int position_bits)
      : shared_(shared), counters_(counters), position_bits_(position_bits) {}

  /// `source(rows, candidates)` reads a thread's `candidate_rows`.
  template <class Source>
  CUB_EXT_DEVICE candidate operator()(Source& source, std::int64_t size, std::int64_t k, std::int64_t slack,
                                      bool are_alike) {
    __syncthreads();
    if (size <= k + slack) return detail::complement(candidate{});
    candidate cleared{};
    int high = are_alike ? skip_common_bits(source, size, cleared) : 64 + Problem::key_bits;
    if (threadIdx.x == 0) {
      shared_.cleared = cleared;
      shared_.below = 0;
      shared_.is_found = false;
    }
    __syncthreads();
    const int width = 31 - __clz(block_threads() * bins_per_thread);
    while (high > 0 && !shared_.is_found) {
      const int low = larger(high - width, (high - 1) / 32 * 32);
      unsigned long long counts[bins_per_thread] = {};
      for (std::int64_t begin = 0; begin < size; begin += INT_MAX)
        count(source, begin, smaller<std::int64_t>(size, begin + INT_MAX), low, high, counts);
      choose(counts, low, high, k, slack);
      high = low == 64 ? position_bits_ : low;
    }
    return detail::complement(shared_.cleared);
  }

 private:
  /// Returns the bit from which on all keys agree. Those of their bits that are clear are then set in `cleared`.
  template <class Source>
  CUB_EXT_DEVICE int skip_common_bits(Source& source, std::int64_t size, candidate& cleared) {
    candidate own[select_rows];
    source(candidate_rows<select_rows>(0, 1), own);
    const candidate first = own[0];
    candidate differing{};
    for (std::int64_t begin = 0; begin + warp_rank() * select_rows * warp_threads < size;
         begin += block_threads() * select_rows) {
      source(candidate_rows<select_rows>(begin, size), own);
#pragma unroll
      for (const candidate& other : own) {
#pragma unroll
        for (int word = 2; word < Problem::words; ++word)
          differing.words[word] |= other.words[word] ^ first.words[word];
      }
    }
    int high = position_bits_;
#pragma unroll
    for (int word = 2; word < Problem::words; ++word)
      high = differing.words[word] != 0 ? 32 * word + 32 - __clz(static_cast<int>(differing.words[word])) : high;
    shared_.appended.give(detail::warp_greatest<unsigned>(high));
    __syncthreads();
    high = static_cast<int>(shared_.appended.take_greatest());
#pragma unroll
    for (int word = 2; word < Problem::words; ++word)
      cleared.words[word] = ~first.words[word] & static_cast<unsigned>(~0ULL << clamp(high - 32 * word, 0, 32));
    return high;
  }

  /// Counts, among the candidates that agree with the bound above `high`, the digits from `low` up to there.
  template <class Source>
  CUB_EXT_DEVICE void count(Source& source, std::int64_t begin, std::int64_t end, int low, int high,
                            unsigned long long (&counts)[bins_per_thread]) {
    const int bins = block_threads() * bins_per_thread;
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; ++bin) counters_[thread_rank() * bins_per_thread + bin] = 0;
    const candidate limit = detail::complement(shared_.cleared);
    __syncthreads();
    const int word = low / 32;
    const unsigned undecided = ~0U >> (32 * word + 32 - high);
    for (; begin + warp_rank() * select_rows * warp_threads < end; begin += block_threads() * select_rows) {
      const candidate_rows<select_rows> rows(begin, end);
      candidate own[select_rows];
      source(rows, own);
#pragma unroll
      for (int row = 0; row < select_rows; ++row) {
        unsigned differing = 0;
        unsigned digits = 0;
#pragma unroll
        for (int other = 0; other < Problem::words; ++other) {
          digits = other == word ? own[row].words[other] : digits;
          differing |= (own[row].words[other] ^ limit.words[other]) & (other > word    ? ~0U
                                                                       : other == word ? ~undecided
                                                                                       : 0);
        }
        // The others count in a bin that nobody reads, which is quicker than a branch.
        atomicAdd(counters_ + (rows.has(row) && differing == 0 ? (digits & undecided) >> low % 32 : bins), 1U);
      }
    }
    __syncthreads();
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; ++bin) counts[bin] += counters_[thread_rank() * bins_per_thread + bin];
  }

  /// Puts into the bound the digit of the k-th candidate.
  CUB_EXT_DEVICE void choose(const unsigned long long (&counts)[bins_per_thread], int low, int high,
                             unsigned long long k, unsigned long long slack) {
    unsigned long long sum = 0;
#pragma unroll
    for (const unsigned long long count : counts) sum += count;
    unsigned long long below = shared_.below + shared_.sums.give_sum(sum);
    __syncthreads();
    below += shared_.sums.take_sum(warp_rank());
#pragma unroll
    for (int bin = 0; bin < bins_per_thread; below += counts[bin++]) {
      if (below >= k || below + counts[bin] < k) continue;
      const unsigned digit = thread_rank() * bins_per_thread + bin;
      shared_.cleared.words[low / 32] |= (~digit & ((1U << (high - low)) - 1)) << low % 32;
      shared_.below = below;
      shared_.is_found = below + counts[bin] <= k + slack;
    }
    __syncthreads();
  }

  select_memory<candidate>& shared_;
  unsigned* counters_;
  int position_bits_;
};

/// The block draws ranks from `counter` for the rows in each thread's mask, and calls `put(rank, row)` for each.
template <class Candidate, class Put>
CUB_EXT_DEVICE void append_rows(select_memory<Candidate>& shared, unsigned mask, unsigned long long* counter, Put put) {
  if (__syncthreads_count(mask != 0) == 0) return;
  const unsigned in_warp = detail::warp_sum<unsigned>(__popc(mask));
  shared.appended.give(in_warp);
  __syncthreads();
  const unsigned before = shared.appended.take_sum(warp_rank());
  if (thread_rank() == block_threads() - 1) shared.first_rank = atomicAdd(counter, 0ULL + before + in_warp);
  __syncthreads();
  auto rank = static_cast<std::int64_t>(shared.first_rank + before);
#pragma unroll 1
  for (unsigned rest = detail::warp_greatest(mask); rest != 0; rest = detail::warp_greatest(mask)) {
    const int row = 31 - __clz(static_cast<int>(rest));
    const bool has_row = mask >> row != 0;
    const unsigned lanes = __ballot_sync(all_lanes, has_row);
    if (has_row) put(rank + __popc(lanes & ((1U << lane_rank()) - 1)), row);
    rank += __popc(lanes);
    mask &= ~(1U << row);
  }
}

CUB_EXT_DETAIL_END

// Top-k in one read: a sample gives a bound, a filter keeps what lies within it, and a block selects among those.
// Short segments need only the last. See docs/design-sort.md.
#pragma once

#include <cmath>
#include <cub_ext/tile/shape.cuh>

#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/agent/top_k/problem.cuh>
#include <cub_ext/agent/top_k/radix_select.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Candidate>
struct select_work {
  std::int64_t segments;
  std::int64_t stretch;  ///< Of items, for each sample. Zero if there is no filter.
  float deviations;      ///< The margin of safety, in standard deviations.
  bool is_grouped;       ///< Whether `draw_groups_kernel` draws the samples.
  bool sorts;
  bool finishes;      ///< Whether the block that selects also writes. If not, a sort of the candidates follows.
  int ranked;         ///< The most that it then puts in order.
  std::int64_t room;  ///< For each segment's candidates.
  Candidate* candidates;
  Candidate* bounds;  ///< Two for each segment. What precedes the first goes straight to the outputs.
  unsigned long long *counts, *written;

  /// How far the number of samples among the first k may lie from `k / stretch`.
  CUB_EXT_HOST_DEVICE double sample_margin(std::int64_t k) const {
    return deviations * (::sqrt(expected_samples(k)) + 0.75);
  }

  CUB_EXT_HOST_DEVICE double expected_samples(std::int64_t k) const {
    return static_cast<double>(k) / static_cast<double>(stretch);
  }
};

/// How many candidates beyond k are cheaper to sort than to rule out.
CUB_EXT_HOST_DEVICE std::int64_t slack_for(std::int64_t k) { return k / 16 + 32; }

template <class Candidate>
struct select_layout {
  select_memory<Candidate>* shared;
  unsigned* counters;
  Candidate* ranked;

  CUB_EXT_HOST_DEVICE select_layout(shared_carver& carver, int threads, int most_ranked)
      : shared(carver.take<select_memory<Candidate>>(1)),
        counters(carver.take<unsigned>(threads * bins_per_thread + 1)),
        ranked(carver.take<Candidate>(most_ranked)) {}
};

/// What one block does for one segment, before the filter or after it.
template <class Problem>
class segment_selection {
  using candidate = typename Problem::candidate;

 public:
  CUB_EXT_DEVICE segment_selection(Problem& problem, const select_work<candidate>& work,
                                   const select_layout<candidate>& memory, std::int64_t segment)
      : problem_(problem),
        work_(work),
        memory_(memory),
        select_(*memory.shared, memory.counters, problem.position_bits),
        segment_(segment),
        size_(problem.sizes.at(segment)),
        k_(smaller(problem.ks.at(segment), size_)),
        kept_(work.candidates + segment * work.room) {}

  CUB_EXT_DEVICE void find_bounds() {
    std::int64_t samples = size_ > work_.room && k_ > 0 ? size_ / work_.stretch : 0;
    if (work_.is_grouped) samples = smaller<std::int64_t>(samples, sample_groups);
    const unsigned seed = unforeseeable_number();
    for (std::int64_t begin = 0; begin < samples && !work_.is_grouped; begin += block_threads() * select_rows) {
      const candidate_rows<select_rows> rows(begin, samples);
      candidate drawn[select_rows];
      read_items(drawn,
                 [&](int row) { return detail::sample_place(static_cast<int>(rows.index(row)), work_.stretch, seed); });
#pragma unroll
      for (int row = 0; row < select_rows; ++row) {
        if (rows.has(row)) kept_[rows.index(row)] = drawn[row];
      }
    }
    auto source = [&](const auto& rows, auto& own) { read_kept(own, rows); };
    const double margin = work_.sample_margin(k_);
#pragma unroll 1
    for (int upper = 0; upper < 2; ++upper) {
      const auto rank = static_cast<std::int64_t>(work_.expected_samples(k_) + (upper == 1 ? margin + 1 : -margin));
      const bool exists = upper == 1 ? k_ > 0 : !work_.sorts && !work_.is_grouped && rank > 0 && rank < samples;
      const candidate bound =
          exists ? select_(source, samples, rank, 0, work_.is_grouped || Problem::key_bits > 32) : candidate{};
      if (threadIdx.x == 0) work_.bounds[2 * segment_ + upper] = bound;
    }
    if (threadIdx.x == 0) work_.counts[segment_] = work_.written[segment_] = 0;
  }

  /// Where the sample misled the filter, which is rare, the block starts again from the segment's items.
  CUB_EXT_DEVICE void finish() {
    const bool has_filter = work_.stretch > 0;
    auto written = static_cast<std::int64_t>(has_filter ? work_.written[segment_] : 0);
    auto size = static_cast<std::int64_t>(has_filter ? work_.counts[segment_] : 0);
    const bool has_kept = has_filter && written <= k_ && written + size >= k_ && size <= work_.room;
    if (has_kept && !work_.finishes) return;
    written = has_kept ? written : 0;
    size = written == k_ ? 0 : has_kept ? size : size_;
    const std::int64_t k = k_ - written;
    const std::int64_t most = work_.sorts ? k + slack_for(k) : k;
    const std::int64_t room = !work_.sorts ? k : smaller(most, work_.finishes ? work_.ranked : work_.room);

    auto source = [&](const auto& rows, auto& own) {
      has_kept ? read_kept(own, rows) : read_items(own, [&](int row) { return rows.index(row); });
    };
    const candidate bound = select_(source, size, k, room - k, has_kept);
    select_memory<candidate>& shared = *memory_.shared;
    if (threadIdx.x == 0) shared.count = 0;
    for (std::int64_t begin = 0; begin < size; begin += block_threads() * select_rows) {
      const candidate_rows<select_rows> rows(begin, size);
      candidate read[select_rows];
      source(rows, read);
      unsigned mask = 0;
#pragma unroll
      for (int row = 0; row < select_rows; ++row) mask |= rows.has(row) && !(bound < read[row]) ? 1U << row : 0;
      detail::append_rows(shared, mask, &shared.count, [&](std::int64_t rank, int row) {
        const std::int64_t index = rows.index(row);
        const candidate own =
            has_kept ? kept_[index] : problem_.candidate_of(problem_.keys.input(segment_)[index], index);
        if (rank >= room) return;
        if (work_.sorts) {
          (work_.finishes ? memory_.ranked : kept_)[rank] = own;
        } else {
          problem_.write(segment_, written + rank, own);
        }
      });
    }
    __syncthreads();
    const std::int64_t count = smaller(static_cast<std::int64_t>(shared.count), room);
    if (work_.finishes) {
      if (work_.sorts) write_ranked(static_cast<int>(count));
    } else if (threadIdx.x == 0) {
      work_.counts[segment_] = work_.sorts ? count : 0;
      work_.written[segment_] = work_.sorts ? 0 : k_;
    }
  }

 private:
  CUB_EXT_DEVICE void read_kept(candidate (&own)[select_rows], const candidate_rows<select_rows>& rows) const {
#pragma unroll
    for (int row = 0; row < select_rows; ++row) own[row] = kept_[rows.index(row)];
  }

  template <class PositionOf>
  CUB_EXT_DEVICE void read_items(candidate (&own)[select_rows], PositionOf position_of) {
    auto keys = problem_.keys.input(segment_);
    uninitialized<typename Problem::key> items[select_rows];
#pragma unroll
    for (int row = 0; row < select_rows; ++row) items[row].set(keys[position_of(row)]);
#pragma unroll
    for (int row = 0; row < select_rows; ++row) own[row] = problem_.candidate_of(items[row].get(), position_of(row));
  }

  /// A few lanes share each candidate, and count those that precede it.
  CUB_EXT_DEVICE void write_ranked(int count) {
    constexpr int lanes = 4;
    for (int first = 0; first < count; first += block_threads() / lanes) {
      const int index = first + thread_rank() / lanes;
      const candidate own = memory_.ranked[smaller(index, count - 1)];
      int rank = 0;
#pragma unroll 4
      for (int other = thread_rank() % lanes; index < count && other < count; other += lanes)
        rank += memory_.ranked[other] < own ? 1 : 0;
      for (int flip = 1; flip < lanes; flip *= 2) rank += detail::shuffle_xor(rank, flip);
      if (threadIdx.x % lanes == 0 && index < count && rank < k_) problem_.write(segment_, rank, own);
    }
  }

  Problem& problem_;
  const select_work<candidate>& work_;
  const select_layout<candidate>& memory_;
  radix_select<Problem> select_;
  std::int64_t segment_, size_, k_;
  candidate* kept_;
};

template <class Problem>
__global__ void __launch_bounds__(smaller(most_select_threads, most_block_threads<true>))
    select_kernel(Problem problem, select_work<typename Problem::candidate> work, bool draws_samples) {
  detail::follow_previous_kernel(!draws_samples && work.finishes);
  shared_carver carver{dynamic_shared()};
  const select_layout<typename Problem::candidate> memory(carver, block_threads(), work.ranked);
  for (std::int64_t segment = blockIdx.x; segment < work.segments; segment += gridDim.x) {
    segment_selection<Problem> selection(problem, work, memory, segment);
    draws_samples ? selection.find_bounds() : selection.finish();
  }
}

/// One multiprocessor takes two cycles for each scattered read, so a long segment is sampled by many. A warp keeps the
/// least of its group of samples. The few least of all seldom share a group, since their places are independent.
template <class Problem>
__global__ void __launch_bounds__(filter_threads)
    draw_groups_kernel(Problem problem, select_work<typename Problem::candidate> work) {
  follow_previous_kernel();
  const int group = static_cast<int>(blockIdx.x) * block_warps() + warp_rank();
  const std::int64_t size = problem.sizes.at(0);
  const std::int64_t samples = size / work.stretch;
  const std::uint64_t seed = std::uint64_t{unforeseeable_number()} << 32;
  auto keys = problem.keys.input(0);
  auto least = detail::complement(typename Problem::candidate{});
  const auto offer = [&](const auto& other) { least = other < least ? other : least; };
#pragma unroll 4
  for (int sample = lane_rank() * sample_groups + group; sample < samples; sample += warp_threads * sample_groups) {
    const std::uint64_t noise = noise_of(seed + sample);
    const auto position =
        static_cast<std::int64_t>(static_cast<double>(noise >> 12) * 0x1p-52 * static_cast<double>(size));
    offer(problem.candidate_of(keys[position], position));
  }
  for (int flip = 1; flip < warp_threads; flip *= 2) offer(detail::shuffle_xor(least, flip));
  if (lane_rank() == 0) work.candidates[group] = least;
}

/// A mask of the rows that may lie within the bound. They all get the first one's position, so only keys are compared.
template <class Problem, class Keys, int Rows>
CUB_EXT_DEVICE unsigned possible_rows(Problem& problem, Keys keys, const candidate_rows<Rows>& rows,
                                      const typename Problem::candidate& bound) {
  const std::int64_t first = rows.index(0);
  uninitialized<typename Problem::key> items[Rows] = {};
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    if (rows.has(row)) items[row].set(keys[first + row * warp_threads]);
  }
  unsigned possible = 0;
#pragma unroll
  for (int row = 0; row < Rows; ++row)
    possible |= bound < problem.candidate_of(items[row].get(), first) ? 0 : 1U << row;
  return possible & ((1U << divide_up(larger(rows.end - rows.first, 0), warp_threads)) - 1);
}

/// Each segment has `parts` blocks.
template <class Problem>
__global__ void CUB_EXT_BOUNDS(filter_threads, 4)
    filter_kernel(Problem problem, select_work<typename Problem::candidate> work, int parts) {
  using candidate = typename Problem::candidate;
  constexpr int tile_rows = detail::filter_rows(Problem::key_bits);
  constexpr int tile_items = filter_threads * tile_rows;
  follow_previous_kernel();
  auto& shared = *reinterpret_cast<select_memory<candidate>*>(dynamic_shared());
  const std::int64_t segment = blockIdx.x / parts;
  const std::int64_t size = problem.sizes.at(segment);
  const std::int64_t k = smaller(problem.ks.at(segment), size);
  const candidate sure = work.bounds[2 * segment];
  const candidate bound = work.bounds[2 * segment + 1];
  auto keys = problem.keys.input(segment);
  for (std::int64_t tile = blockIdx.x % parts; tile * tile_items < size; tile += parts) {
    const candidate_rows<tile_rows> rows(tile * tile_items, size);
    const auto candidate_at = [&](int row) { return problem.candidate_of(keys[rows.index(row)], rows.index(row)); };
    unsigned kept = 0;
    unsigned written = 0;
#pragma unroll 1
    for (unsigned rest = detail::possible_rows(problem, keys, rows, bound); rest != 0; rest &= rest - 1) {
      const int row = __ffs(static_cast<int>(rest)) - 1;
      const candidate own = candidate_at(row);
      written |= own < sure ? 1U << row : 0;
      kept |= own < sure || bound < own ? 0 : 1U << row;
    }
    detail::append_rows(shared, kept, work.counts + segment, [&](std::int64_t rank, int row) {
      if (rank < work.room) work.candidates[segment * work.room + rank] = candidate_at(row);
    });
    if (work.sorts) continue;
    detail::append_rows(shared, written, work.written + segment, [&](std::int64_t rank, int row) {
      if (rank < k) problem.write(segment, rank, candidate_at(row));
    });
  }
}

/// For the for-each kernel: fills each segment's outputs from its sorted candidates.
template <class Problem>
struct write_top_k {
  Problem problem;
  select_work<typename Problem::candidate> work;
  std::int64_t most_each;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    const std::int64_t segment = index / most_each;
    const std::int64_t place = index - segment * most_each;
    const std::int64_t rank = place + static_cast<std::int64_t>(work.written[segment]);
    if (rank < smaller(problem.ks.at(segment), problem.sizes.at(segment)))
      problem.write(segment, rank, work.candidates[segment * work.room + place]);
  }
};

CUB_EXT_DETAIL_END

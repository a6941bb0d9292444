// One block's work on one segment of a top-k: the bounds before the filter, and the selection after it.
#pragma once

#include <cub_ext/agent/top_k/problem.cuh>
#include <cub_ext/agent/top_k/radix_select.cuh>
#include <cub_ext/agent/top_k/work.cuh>
#include <cub_ext/tile/sample.cuh>

CUB_EXT_DETAIL_BEGIN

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
      const bool exists = upper == 1 ? k_ > 0 : !work_.needs_order() && !work_.is_grouped && rank > 0 && rank < samples;
      const candidate bound =
          exists ? select_(source, samples, rank, 0, work_.is_grouped || Problem::key_bits > 32) : candidate{};
      if (threadIdx.x == 0) work_.bounds[2 * segment_ + upper] = bound;
    }
    if (threadIdx.x == 0) work_.counts[segment_] = work_.written[segment_] = 0;
  }

  /// Selects the first k of the candidates that the filter kept, or of all items if it kept none.
  CUB_EXT_DEVICE void finish() {
    const pool from = choose_pool();
    if (from.is_filtered && work_.is_sorted_after) return;
    const std::int64_t k = k_ - from.written;
    const std::int64_t room = room_for(k);
    auto source = [&](const auto& rows, auto& own) { read_pool(from, own, rows); };
    const candidate bound = select_(source, from.size, k, room - k, from.is_filtered);
    hand_on(collect(from, bound, room));
  }

 private:
  /// The candidates among which the block selects.
  struct pool {
    bool is_filtered;  ///< If not, they are all of the segment's items.
    std::int64_t size;
    std::int64_t written;  ///< How many results are in the outputs already.
  };

  /// Where the sample misled the filter, which is rare, the block starts again from the segment's items.
  CUB_EXT_DEVICE pool choose_pool() const {
    if (work_.has_filter()) {
      const auto written = static_cast<std::int64_t>(work_.written[segment_]);
      const auto kept = static_cast<std::int64_t>(work_.counts[segment_]);
      const bool has_succeeded = written <= k_ && written + kept >= k_ && kept <= work_.room;
      if (has_succeeded) return {true, written == k_ ? 0 : kept, written};
    }
    return {false, k_ == 0 ? 0 : size_, 0};
  }

  /// How many candidates may be collected. Putting them in order also drops those beyond k.
  CUB_EXT_DEVICE std::int64_t room_for(std::int64_t k) const {
    if (work_.end == selection_end::written) return k;
    return smaller(k + slack_for(k), work_.end == selection_end::ranked ? work_.ranked : work_.room);
  }

  CUB_EXT_DEVICE void read_pool(const pool& from, candidate (&own)[select_rows],
                                const candidate_rows<select_rows>& rows) {
    if (from.is_filtered) {
      read_kept(own, rows);
    } else {
      read_items(own, [&](int row) { return rows.index(row); });
    }
  }

  /// Takes the candidates within the `bound` to where the plan wants them. Returns how many there were.
  CUB_EXT_DEVICE std::int64_t collect(const pool& from, const candidate& bound, std::int64_t room) {
    select_memory<candidate>& shared = *memory_.shared;
    if (threadIdx.x == 0) shared.count = 0;
    for (std::int64_t begin = 0; begin < from.size; begin += block_threads() * select_rows) {
      const candidate_rows<select_rows> rows(begin, from.size);
      candidate read[select_rows];
      read_pool(from, read, rows);
      unsigned mask = 0;
#pragma unroll
      for (int row = 0; row < select_rows; ++row) mask |= rows.has(row) && !(bound < read[row]) ? 1U << row : 0;
      detail::append_rows(shared, mask, &shared.count, [&](std::int64_t rank, int row) {
        const std::int64_t index = rows.index(row);
        const candidate own =
            from.is_filtered ? kept_[index] : problem_.candidate_of(problem_.keys.input(segment_)[index], index);
        if (rank >= room) return;
        if (work_.end == selection_end::written) {
          problem_.write(segment_, from.written + rank, own);
        } else {
          (work_.end == selection_end::ranked ? memory_.ranked : kept_)[rank] = own;
        }
      });
    }
    __syncthreads();
    return smaller(static_cast<std::int64_t>(shared.count), room);
  }

  /// Writes the `count` collected candidates in order, or tells the sort that follows what is left for it.
  CUB_EXT_DEVICE void hand_on(std::int64_t count) {
    if (work_.end == selection_end::ranked) write_ranked(static_cast<int>(count));
    if (!work_.is_sorted_after || threadIdx.x > 0) return;
    const bool is_written = work_.end == selection_end::written;
    work_.counts[segment_] = is_written ? 0 : count;
    work_.written[segment_] = is_written ? k_ : 0;
  }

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

CUB_EXT_DETAIL_END

// Finds each query's window from a sample of its pool. The two ends have samples of their own, and a block each.
#pragma once

#include <cub_ext/agent/top_k/filter_work.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/tile/sample.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

/// One end of a window.
template <class Problem>
class window_end {
  using order = typename Problem::order_type;
  using position = typename order::position;
  using candidate = typename order::candidate;

 public:
  CUB_EXT_DEVICE window_end(Problem& problem, const filter_work<order>& work, unsigned number)
      : problem_(problem),
        work_(work),
        query_(problem, work.slot_list, number / work.shape.sides),
        is_low_(number % work.shape.sides == 1),
        pool_(query_.pool_after(problem, work.previous)),
        samples_(work.samples + std::int64_t{number} * work.shape.samples) {
    const bool keeps_all = pool_.size <= smaller<std::int64_t>(query_.room_in(work.own), most_unsampled_candidates);
    if (pool_.k == 0 || keeps_all) return;
    stretch_ = work.shape.stretch_for(pool_.size);
    draws_ = static_cast<int>(pool_.size / stretch_);
    const float mean = static_cast<float>(pool_.k) / static_cast<float>(stretch_);
    const float share_after = static_cast<float>(pool_.size - pool_.k) / static_cast<float>(pool_.size);
    const float margin = work.shape.margin_for(mean * share_after);
    slack_ = static_cast<int>(bound_slack * margin);
    rank_ = is_low_ ? static_cast<int>(mean - margin) - slack_ : static_cast<int>(mean + margin) + 1;
  }

  /// Otherwise the window is open at this end.
  CUB_EXT_DEVICE bool has_bound() const { return rank_ > 0 && rank_ <= sample_size(); }

  /// A thread draws every `step`-th sample from `first` on.
  CUB_EXT_DEVICE void draw(int first, int step) {
    constexpr int batch = 4;
#pragma unroll 1
    for (; first < draws_; first += batch * step) {
      candidate drawn[batch];
      draw_each(drawn, [&](int turn) { return smaller(first + turn * step, draws_ - 1); });
#pragma unroll
      for (int turn = 0; turn < batch; ++turn) {
        if (first + turn * step < draws_) samples_[first + turn * step] = drawn[turn];
      }
    }
  }

  /// A warp keeps the first of one group's draws. Each round of stretches gives one to every group, turned by an amount
  /// of its own, so that the few first of all seldom share a group whatever the keys' period is.
  CUB_EXT_DEVICE void draw_group(int group) {
    constexpr int batch = 4;
    if (group >= draws_) return;
    const auto precedes = [&](const candidate& a, const candidate& b) { return problem_.order.precedes(a, b); };
    const int whole_rounds = draws_ / sample_groups;
    candidate first = order::last();
#pragma unroll 1
    for (int round = lane_rank(); round <= whole_rounds; round += batch * warp_threads) {
      candidate drawn[batch];
      const auto index_of = [&](int turn) {
        const int own_round = round + turn * warp_threads;
        const unsigned turned = own_round < whole_rounds ? noise_of(static_cast<unsigned>(own_round)) >> 16 : 0;
        return own_round * sample_groups + static_cast<int>((group + turned) % sample_groups);
      };
      draw_each(drawn, [&](int turn) { return smaller(index_of(turn), draws_ - 1); });
#pragma unroll
      for (int turn = 0; turn < batch; ++turn) {
        if (index_of(turn) < draws_ && precedes(drawn[turn], first)) first = drawn[turn];
      }
    }
    first = select_group<warp_threads, candidate>::first_of_lanes(first, precedes);
    if (lane_rank() == 0) samples_[group] = first;
  }

  template <class Group>
  CUB_EXT_DEVICE candidate find_bound(Group& block, const select_memory<order>& memory) {
    using select = selector<order, Group, candidate_source<candidate>, list_held_items<order>>;
    return select(problem_.order, block, {samples_}, sample_size(), memory).find_bound(rank_, slack_);
  }

  /// The whole block calls this. The upper end also starts the window's other members.
  CUB_EXT_DEVICE void publish(const candidate& bound) {
    if (!is_low_ && query_.query == 0 && work_.previous.windows == nullptr) problem_.start_slot(query_.slot);
    if (threadIdx.x > 0) return;
    query_window<order>& window = query_.window_in(work_.own);
    if (is_low_) {
      window.low = bound;
      window.has_low = has_bound() ? 1 : 0;
      return;
    }
    if (work_.shape.sides == 1) {
      window.low = bound;
      window.has_low = 0;
    }
    window.high = bound;
    window.pool = pool_;
    window.taken = 0;
    window.kept = 0;
  }

 private:
  CUB_EXT_DEVICE int sample_size() const { return smaller(draws_, work_.shape.samples); }

  /// Draws are seeded by the GPU's clock, so no input can be chosen against them.
  template <int Batch, class IndexOf>
  CUB_EXT_DEVICE void draw_each(candidate (&drawn)[Batch], IndexOf index_of) {
    const unsigned seed = unforeseeable_number();
    std::int64_t places[Batch];
#pragma unroll
    for (int turn = 0; turn < Batch; ++turn) places[turn] = detail::sample_place(index_of(turn), stretch_, seed);
    if (work_.previous.windows != nullptr) {
      const candidate* const list = query_.list_in(work_.previous);
#pragma unroll
      for (int turn = 0; turn < Batch; ++turn) drawn[turn] = list[places[turn]];
      return;
    }
    auto source = problem_.source_of(query_.entry.segment);
    uninitialized<typename Problem::source_type::item> items[Batch];
#pragma unroll
    for (int turn = 0; turn < Batch; ++turn) items[turn].set(source.items[places[turn]]);
#pragma unroll
    for (int turn = 0; turn < Batch; ++turn)
      drawn[turn] = order::make(problem_.order.order.project(items[turn].get()), static_cast<position>(places[turn]));
  }

  Problem& problem_;
  const filter_work<order>& work_;
  filtered_query<Problem> query_;
  bool is_low_;
  candidate_pool<position> pool_;
  candidate* samples_;
  position stretch_ = 0;
  int draws_ = 0;
  int rank_ = 0;  ///< Of the bound in the sample, counted from one.
  int slack_ = 0;
};

/// Each end has `parts` blocks.
template <class Problem>
__global__ void __launch_bounds__(filter_threads)
    draw_kernel(Problem problem, filter_work<typename Problem::order_type> work, int parts) {
  follow_previous_kernel();
  window_end<Problem> end(problem, work, blockIdx.x / parts);
  if (!end.has_bound()) return;
  const int thread = static_cast<int>(blockIdx.x % parts) * filter_threads + thread_rank();
  if (work.shape.is_grouped()) {
    end.draw_group(thread / warp_threads);
  } else {
    end.draw(thread, parts * filter_threads);
  }
}

template <class Problem>
__global__ void CUB_EXT_GUEST_BOUNDS(detail::most_select_threads<typename Problem::order_type>())
    window_kernel(Problem problem, filter_work<typename Problem::order_type> work) {
  using order = typename Problem::order_type;
  follow_previous_kernel();
  shared_carver carver{dynamic_shared()};
  const select_layout<order> layout(carver, block_threads(), /*room=*/0);
  select_group<whole_block, typename order::candidate> block(thread_rank(), layout.messages);
  window_end<Problem> end(problem, work, blockIdx.x);
  auto bound = order::last();
  if (end.has_bound()) {
    if (!work.shape.draws_apart) end.draw(thread_rank(), block_threads());
    __syncthreads();
    bound = end.find_bound(block, layout.memory);
  }
  end.publish(bound);
}

CUB_EXT_DETAIL_END

// Reserves and launches what a selection's plan says, and chooses its order and the width of its positions.
#pragma once

#include <cub_ext/agent/top_k/filter_kernels.cuh>
#include <cub_ext/agent/top_k/segment_kernels.cuh>
#include <cub_ext/agent/top_k/windows.cuh>
#include <cub_ext/dispatch/orders.cuh>
#include <cub_ext/dispatch/selection_plan.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
class selection_launch {
  using order = typename Problem::order_type;
  using candidate = typename order::candidate;
  static_assert(holds<selection_contract<Problem>>);

 public:
  selection_launch(storage_layout& space, const selection_plan& plan, const selection_request& request)
      : plan_(plan), segments_(request.segments), slots_(plan.slot_list) {
    // Room for claims is taken whether or not there are any, so that the storage serves fewer segments too.
    auto* const claimed = space.take<unsigned long long>(request.is_ragged && plan.filters.count > 0 ? 1 : 0);
    slots_.entries = space.take<slot_entry>(request.is_ragged ? slots_.count : 0);
    if (plan.claims_slots()) slots_.claimed = claimed;

    const std::int64_t queries = std::int64_t{slots_.count} * request.queries;
    space.require(2 * queries <= max_grid_blocks);
    if (plan.warps.grid.blocks > 0) space.require(warp_blocks() <= max_grid_blocks);
    if (plan.blocks.grid.blocks > 0 && !request.is_ragged) space.require(segments_ <= max_grid_blocks);
    samples_ = space.take<candidate>(plan.filters.samples);
    for (int filter = 0; filter < plan.filters.reserved; ++filter) {
      const std::int64_t room = plan.filters.each[filter].unit_room;
      results_[filter] = {space.take<query_window<order>>(queries),
                          space.take<candidate>(room * slots_.units * request.queries), room};
    }
  }

  const slot_table& slot_list() const { return slots_; }

  /// `is_last` says that no kernel of the call follows.
  cudaError_t operator()(const Problem& problem, bool is_last, cudaStream_t stream) const {
    if constexpr (order::is_numeric) {
      if (plan_.lane_bits > 0) {
        const auto blocks = divide_up<std::int64_t>(segments_ << plan_.lane_bits, warp_kernel_threads);
        return detail::launch(lane_select_kernel<Problem>,
                              {blocks, warp_kernel_threads, 0, stream, launch_order::beside_previous}, problem,
                              segments_, plan_.lane_bits, is_last);
      }
    }
    const bool has_filters = plan_.filters.count > 0;
    const bool has_blocks = plan_.blocks.grid.blocks > 0;
    if (plan_.warps.grid.blocks > 0) {
      CUB_EXT_TRY(detail::launch(warp_select_kernel<Problem>, plan_.warps.grid.on(stream, warp_blocks()), problem,
                                 work_of(plan_.warps, is_last && !has_filters && !has_blocks)));
    }
    if (has_blocks) {
      CUB_EXT_TRY(detail::launch(block_select_kernel<Problem>, plan_.blocks.grid.on(stream, segments_), problem,
                                 work_of(plan_.blocks, is_last && !has_filters)));
    }
    if (!has_filters) return cudaSuccess;
    const std::int64_t queries = std::int64_t{slots_.count} * problem.queries;
    for (int filter = 0; filter < plan_.filters.count; ++filter)
      CUB_EXT_TRY(run_filter(problem, filter, queries, stream));
    return detail::launch(finish_list_kernel<Problem>, plan_.filters.finish.grid.on(stream, queries), problem, slots_,
                          results_[plan_.filters.count - 1], plan_.filters.finish.room, is_last);
  }

 private:
  std::int64_t warp_blocks() const {
    return divide_up<std::int64_t>(segments_, larger(plan_.warps.grid.threads / warp_threads, 1));
  }

  segment_work work_of(const group_plan& groups, bool is_last) const {
    return {segments_, plan_.longest_for_warp, slots_, groups.room, groups.group_bytes, is_last};
  }

  cudaError_t run_filter(const Problem& problem, int number, std::int64_t queries, cudaStream_t stream) const {
    const filter_plan& filter = plan_.filters.each[number];
    const filter_work<order> work{filter.shape, slots_, number == 0 ? filter_result<order>{} : results_[number - 1],
                                  results_[number], samples_};
    const std::int64_t ends = queries * filter.shape.sides;
    if (filter.shape.draws_apart) {
      const looping_grid drawing{INT_MAX, filter_threads};
      CUB_EXT_TRY(detail::launch(draw_kernel<Problem>, drawing.on(stream, ends * filter.draw_parts), problem, work,
                                 filter.draw_parts));
    }
    CUB_EXT_TRY(detail::launch(window_kernel<Problem>, filter.windows.on(stream, ends), problem, work));

    const bool takes = filter.shape.sides == 2 && problem.needs_each_taken(number == 0);
    const int bytes = detail::carved_bytes<filter_layout<Problem>>(number == 0 ? problem.queries : 1, takes);
    const looping_grid filtering{INT_MAX, filter_threads, bytes, larger(bytes, max_shared_bytes)};
    const std::int64_t jobs = number == 0 ? slots_.count : queries;
    return detail::launch(number == 0 ? filter_kernel<Problem, true> : filter_kernel<Problem, false>,
                          filtering.on(stream, jobs * filter.blocks_each), problem, work);
  }

  const selection_plan& plan_;
  std::int64_t segments_;
  slot_table slots_;
  candidate* samples_;
  filter_result<order> results_[most_filters];
};

/// Whether every value of a size's type fits an `int`.
template <class Size>
inline constexpr bool is_narrow_size =
    std::is_integral_v<Size> && sizeof(Size) + (std::is_unsigned_v<Size> ? 1 : 0) <= 4;
template <class It, class Bounds>
inline constexpr bool is_narrow_size<args::deferred<It, Bounds>> = is_narrow_size<value_of<It>>;
template <class It, class Bounds>
inline constexpr bool is_narrow_size<args::deferred_sequence<It, Bounds>> = is_narrow_size<value_of<It>>;

/// Returns `run(order, longest)` with a `candidate_order` whose positions are as narrow as the `longest` segment
/// allows. The wide kernels are compiled only where the type of the sizes could need them.
template <bool IsNarrow, class Order, class Run>
cudaError_t with_candidate_order([[maybe_unused]] const call_context& call, const Order& order, std::int64_t longest,
                                 Run run) {
  if constexpr (!IsNarrow) {
    if (longest > thresholds_of(call).narrow_items) return run(candidate_order<Order, std::int64_t>{order}, longest);
  }
  return run(candidate_order<Order, int>{order}, smaller<std::int64_t>(longest, INT_MAX));
}

/// Whether the segments have fewer than 2^44 items in all, as those of a sort must.
inline bool is_selectable(std::int64_t segments, std::int64_t longest) {
  constexpr std::int64_t most = (std::int64_t{1} << 44) - 1;
  return segments >= 0 && longest >= 0 && segments <= most && longest <= most / larger<std::int64_t>(segments, 1);
}

CUB_EXT_DETAIL_END

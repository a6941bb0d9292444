// Selects each segment's candidates, sorts them, and writes the first k.
#pragma once

#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/radix_sort.cuh>
#include <cub_ext/dispatch/top_k_plan.cuh>

CUB_EXT_DETAIL_BEGIN

template <class K>
inline constexpr bool waives_order = false;
template <class K>
inline constexpr bool waives_order<args::any_order<K>> = true;

template <class Inputs, class Outputs>
auto make_batched_column(Inputs inputs, Outputs outputs) {
  return batched_column<decltype(detail::unwrap(inputs)), decltype(detail::unwrap(outputs))>{
      detail::unwrap_input(inputs), detail::unwrap_input(outputs)};
}

template <class In, class Out>
auto batch_of_one(In input, Out output) {
  return detail::make_batched_column(for_every_segment<decltype(detail::unwrap(input))>{detail::unwrap_input(input)},
                                     for_every_segment<decltype(detail::unwrap(output))>{detail::unwrap(output)});
}

/// Whether a size or a k is one for each segment. CCCL's types are added where they are known.
template <class Number, class = void>
inline constexpr bool is_sequence = false;
template <class It, class Bounds>
inline constexpr bool is_sequence<args::deferred_sequence<It, Bounds>> = true;

template <class It>
inline constexpr bool may_be_unbounded<args::deferred_sequence<It>> = true;

/// A k needs no bounds, so neither does this.
template <class Number>
auto as_segment_numbers(Number number) {
  if constexpr (waives_order<Number>) {
    return detail::as_segment_numbers(number.k);
  } else if constexpr (std::is_unsigned_v<Number>) {
    return segment_numbers<host_size, false>{{static_cast<std::int64_t>(smaller<std::uint64_t>(number, INT64_MAX))}};
  } else if constexpr (is_sequence<Number> && !is_cccl_argument<Number>) {
    return segment_numbers<decltype(detail::as_any_size(number.each)), true>{detail::as_any_size(number.each)};
  } else {
    return segment_numbers<decltype(detail::as_any_size(number)), is_sequence<Number>>{detail::as_any_size(number)};
  }
}

template <class Count>
std::int64_t as_host_size(Count count) {
  static_assert(!decltype(detail::as_any_size(count))::is_on_device,
                "the number of segments comes from the host: give the unused ones a size of zero on the device");
  return detail::as_any_size(count).capacity;
}

template <class Candidate>
inline constexpr bool is_strict_order<ascending_candidates, Candidate> = true;

/// Both phases of the sort of the candidates, with its own storage.
template <bool IsBatch, class Candidate>
cudaError_t sort_candidates(call_context call, const select_work<Candidate>& work) {
  const auto problem = detail::make_sort_problem(detail::make_column(work.candidates), no_values{},
                                                 comparator_order<Candidate, ascending_candidates>{});
  if constexpr (IsBatch) {
    const sort_segments<candidate_offsets, candidate_offsets> segments{{work.room, nullptr}, {work.room, work.counts}};
    return detail::sort_each_segment(call, problem, host_size{work.segments * work.room}, host_size{work.segments},
                                     segments, {column_buffer::output}, work.room);
  } else {
    return detail::sort_whole(call, problem, detail::make_device_size(work.counts, 0, work.room),
                              {column_buffer::output});
  }
}

template <class Problem>
cudaError_t select_candidates(const top_k_plan& plan, const Problem& problem,
                              const select_work<typename Problem::candidate>& work, cudaStream_t stream) {
  const launch_shape selecting = plan.selecting.on(stream, work.segments);
  if (work.has_filter()) {
    if (work.is_grouped)
      CUB_EXT_TRY(detail::launch(draw_groups_kernel<Problem>, plan.drawing.on(stream), problem, work));
    CUB_EXT_TRY(detail::launch(select_kernel<Problem>, selecting, problem, work, selection_step::find_bounds));
    CUB_EXT_TRY(detail::launch(filter_kernel<Problem>, plan.filtering.on(stream, work.segments * plan.filter_parts),
                               problem, work, plan.filter_parts));
  }
  return detail::launch(select_kernel<Problem>, selecting, problem, work, selection_step::finish);
}

/// Both phases of a top-k.
template <bool IsBatch, class Problem>
cudaError_t run_top_k(call_context call, const Problem& problem, const top_k_request& request) {
  using candidate = typename Problem::candidate;
  device_properties device{};
  CUB_EXT_TRY(describe(device));
  const top_k_plan plan = detail::plan_top_k<Problem>(request, device, thresholds_of(call));

  storage_layout space(call);
  if (!request.may_filter()) {  // The storage must serve fewer segments too.
    top_k_request fewer = request;
    fewer.segments = most_filtered_ragged_segments;
    space.take_for([&](call_context query) { return detail::run_top_k<IsBatch>(query, problem, fewer); });
  }
  const selection_shape& shape = plan.shape;
  const std::int64_t counted = shape.has_filter() || shape.is_sorted_after ? shape.segments : 0;
  const select_work<candidate> work{shape, space.take<candidate>(shape.segments * shape.room),
                                    space.take<candidate>(2 * counted), space.take<unsigned long long>(counted),
                                    space.take<unsigned long long>(counted)};
  const auto sort = [&](call_context nested) {
    return shape.is_sorted_after ? detail::sort_candidates<IsBatch>(nested, work) : cudaSuccess;
  };
  nested_storage for_sort = space.take_for(sort);
  if (!space.ready()) return space.status();
  if (request.segments == 0 || request.most_k == 0) return cudaSuccess;

  CUB_EXT_TRY(detail::select_candidates(plan, problem, work, call.stream));
  if (!shape.is_sorted_after) return cudaSuccess;
  CUB_EXT_TRY(sort(for_sort.call()));
  const std::int64_t most_each = smaller(request.most_k, shape.room);
  return detail::for_each(write_top_k<Problem>{problem, work, most_each}, shape.segments * most_each, call.stream);
}

template <bool Greatest, bool IsBatch, class Keys, class Values, class Sizes, class K, class Decomposer>
cudaError_t top_k(call_context call, Keys keys, Values values, Sizes sizes, K k, std::int64_t segments,
                  Decomposer decomposer) {
  static_assert(is_cccl_deferred<Sizes> || !may_be_unbounded<Sizes>,
                "a size on the device needs a capacity: args::deferred{count, args::bounds(0, capacity)}");
  using order = radix_order<typename Keys::item, Decomposer>;
  using problem_type = top_k_problem<Keys, Values, order, decltype(detail::as_segment_numbers(sizes)),
                                     decltype(detail::as_segment_numbers(k))>;
  problem_type problem{keys, values, order(Greatest, decomposer), detail::as_segment_numbers(sizes),
                       detail::as_segment_numbers(k)};
  const std::int64_t longest = problem.sizes.size.capacity;
  const std::int64_t most_k = smaller(problem.ks.size.capacity, longest);
  if (most_k < 0 || !detail::is_sortable_size(longest) || !detail::is_sortable_size(segments) ||
      (longest > 0 && !detail::is_sortable_size(segments > INT64_MAX / longest ? -1 : segments * longest)))
    return cudaErrorInvalidValue;
  while (std::int64_t{1} << problem.position_bits < longest) ++problem.position_bits;
  const bool needs_order = !waives_order<K> && !call.waives_order;
  return detail::run_top_k<IsBatch>(call, problem, {segments, longest, most_k, needs_order, is_sequence<Sizes>});
}

/// The values of a top-k that writes positions, which are refused if their type cannot hold them.
template <bool Greatest, bool IsBatch, class Position, class Keys, class Positions, class Sizes, class K,
          class Decomposer>
cudaError_t arg_top_k(call_context call, Keys keys, Positions positions, Sizes sizes, K k, std::int64_t segments,
                      Decomposer decomposer) {
  if (!detail::can_number<Position>(detail::as_segment_numbers(sizes).size.capacity)) return cudaErrorInvalidValue;
  return detail::top_k<Greatest, IsBatch>(call, keys,
                                          detail::make_batched_column(for_every_segment<own_positions>{}, positions),
                                          sizes, k, segments, decomposer);
}

CUB_EXT_DETAIL_END

// Selects each segment's candidates, sorts them, and writes the first k.
#pragma once

#include <cub_ext/agent/top_k/kernels.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/radix_sort.cuh>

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
  const auto problem = detail::make_sort_problem(detail::make_column(work.candidates), no_column{},
                                                 comparator_order<Candidate, ascending_candidates>{});
  if constexpr (IsBatch) {
    const sort_segments<candidate_offsets, candidate_offsets> segments{{work.room, nullptr}, {work.room, work.counts}};
    return detail::sort_segments_by_levels(call, problem, host_size{work.segments * work.room},
                                           host_size{work.segments}, segments, {sort_buffer::output}, work.room);
  } else {
    return detail::sort_by_levels(call, problem, detail::make_device_size(work.counts, 0, work.room),
                                  {sort_buffer::output});
  }
}

/// Everything but the storage. Neither the room nor the need for a sort falls as `longest` or `most_k` grows.
template <class Candidate>
select_work<Candidate> plan_selection(std::int64_t segments, std::int64_t longest, std::int64_t most_k, bool sorts,
                                      bool may_filter) {
  select_work<Candidate> work{};
  work.segments = segments;
  work.deviations = limits_of_sorts.deviations;
  work.sorts = sorts;
  work.finishes = !sorts || most_k <= most_ranked_items;
  const std::int64_t selected = smaller(most_k + slack_for(most_k), longest);
  if (may_filter && longest >= smaller(least_filtered_items, limits_of_sorts.filtered_items)) {
    work.stretch = clamp<std::int64_t>(longest / 512, 2, static_cast<std::int64_t>(std::sqrt(longest) / 2));
    const double margin = work.sample_margin(most_k);
    const double stretches =
        margin + 2 + (sorts ? work.expected_samples(most_k) : smaller(work.expected_samples(most_k), margin));
    const auto items = [&](double count) {
      return static_cast<std::int64_t>(count * static_cast<double>(work.stretch));
    };
    work.room =
        clamp(items(stretches + work.deviations * (std::sqrt(stretches) + 2.2)), longest / work.stretch, longest);
    work.finishes &= items(stretches) <= smaller(most_lone_candidates, limits_of_sorts.lone_candidates);

    // Denser samples leave fewer candidates. Groups serve only if the bound is among the first few of them.
    select_work<Candidate> dense = work;
    dense.stretch = larger<std::int64_t>(work.stretch / grouped_density, 1);
    dense.is_grouped = true;
    if (segments == 1 && work.room >= sample_groups &&
        longest >= smaller(least_grouped_items, limits_of_sorts.filtered_items) &&
        dense.expected_samples(most_k) + dense.sample_margin(most_k) < sample_groups / 16.0)
      work = dense;
  }
  if (sorts && work.finishes) work.ranked = static_cast<int>(selected);
  if (sorts && !work.finishes) work.room = larger(work.room, selected);
  return work;
}

template <class Problem>
cudaError_t select_candidates(const Problem& problem, const select_work<typename Problem::candidate>& work,
                              cudaStream_t stream) {
  using candidate = typename Problem::candidate;
  device_properties device{};
  CUB_EXT_TRY(describe(device));
  const std::int64_t longest = problem.sizes.size.capacity;
  const std::int64_t candidates = work.stretch > 0 ? work.room : longest;
  const int items_per_thread = work.segments > device.multiprocessors ? 2 * select_rows : select_rows;
  int threads = 2 * warp_threads;
  while (threads < select_threads && threads * items_per_thread < candidates) threads *= 2;
  if (work.stretch > 0 && !work.is_grouped && longest / work.stretch > select_threads * select_rows)
    threads = most_select_threads;
  const looping_grid selecting{INT_MAX, threads, detail::carved_bytes<select_layout<candidate>>(threads, work.ranked),
                               max_shared_bytes};
  if (work.stretch > 0) {
    const std::int64_t tiles =
        divide_up<std::int64_t>(longest, filter_threads * detail::filter_rows(Problem::key_bits));
    const auto parts = static_cast<int>(
        smaller(tiles, divide_up<std::int64_t>(device.multiprocessors * filter_blocks, work.segments)));
    const looping_grid filtering{INT_MAX, filter_threads, bytes_of<select_memory<candidate>>};
    if (work.is_grouped) {
      const looping_grid drawing{sample_groups * warp_threads / filter_threads, filter_threads, 0};
      CUB_EXT_TRY(detail::launch(draw_groups_kernel<Problem>, drawing.on(stream), problem, work));
    }
    CUB_EXT_TRY(detail::launch(select_kernel<Problem>, selecting.on(stream, work.segments), problem, work, true));
    CUB_EXT_TRY(
        detail::launch(filter_kernel<Problem>, filtering.on(stream, work.segments * parts), problem, work, parts));
  }
  return detail::launch(select_kernel<Problem>, selecting.on(stream, work.segments), problem, work, false);
}

template <bool Greatest, bool IsBatch, class Keys, class Values, class Sizes, class K, class Decomposer>
cudaError_t top_k(call_context call, Keys keys, Values values, Sizes sizes, K k, std::int64_t segments,
                  Decomposer decomposer) {
  static_assert(is_cccl_deferred<Sizes> || !may_be_unbounded<Sizes>,
                "a size on the device needs a capacity: args::deferred{count, args::bounds(0, capacity)}");
  using order = radix_order<typename Keys::item, Decomposer>;
  using problem_type = top_k_problem<Keys, Values, order, decltype(detail::as_segment_numbers(sizes)),
                                     decltype(detail::as_segment_numbers(k))>;
  using candidate = typename problem_type::candidate;
  problem_type problem{keys, values, order(Greatest, decomposer), detail::as_segment_numbers(sizes),
                       detail::as_segment_numbers(k)};
  const std::int64_t longest = problem.sizes.size.capacity;
  const std::int64_t most_k = smaller(problem.ks.size.capacity, longest);
  if (most_k < 0 || !detail::is_sortable_size(longest) || !detail::is_sortable_size(segments) ||
      (longest > 0 && !detail::is_sortable_size(segments > INT64_MAX / longest ? -1 : segments * longest)))
    return cudaErrorInvalidValue;
  while (std::int64_t{1} << problem.position_bits < longest) ++problem.position_bits;
  const bool may_filter = !is_sequence<Sizes> || segments <= most_filtered_ragged_segments;
  auto work =
      detail::plan_selection<candidate>(segments, longest, most_k, !waives_order<K> && !call.waives_order, may_filter);

  storage_layout space(call);
  if (!may_filter) {  // The storage must serve fewer segments too.
    std::size_t bytes = 0;
    CUB_EXT_TRY(detail::top_k<Greatest, IsBatch>({nullptr, bytes, call.stream, call.waives_order}, keys, values, sizes,
                                                 k, most_filtered_ragged_segments, decomposer));
    space.take<char>(static_cast<std::int64_t>(bytes));
  }
  const std::int64_t counted = work.stretch > 0 || !work.finishes ? segments : 0;
  work.counts = space.take<unsigned long long>(counted);
  work.written = space.take<unsigned long long>(counted);
  work.bounds = space.take<candidate>(2 * counted);
  work.candidates = space.take<candidate>(segments * work.room);
  std::size_t sort_bytes = 0;
  if (!work.finishes) CUB_EXT_TRY(detail::sort_candidates<IsBatch>({nullptr, sort_bytes, call.stream}, work));
  void* const sort_storage = space.take<char>(static_cast<std::int64_t>(sort_bytes));
  if (!space.ready()) return space.status();
  if (segments == 0 || most_k == 0) return cudaSuccess;

  CUB_EXT_TRY(detail::select_candidates(problem, work, call.stream));
  if (work.finishes) return cudaSuccess;
  CUB_EXT_TRY(detail::sort_candidates<IsBatch>({sort_storage, sort_bytes, call.stream}, work));
  const std::int64_t most_each = smaller(most_k, work.room);
  return detail::for_each(write_top_k<problem_type>{problem, work, most_each}, segments * most_each, call.stream);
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

// Selects each segment's candidates, sorts them, and writes the first k.
#pragma once

#include <cub_ext/agent/sort/radix_select.cuh>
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

template <class Problem>
cudaError_t select_candidates(const Problem& problem, const select_work<typename Problem::candidate>& work, int threads,
                              int blocks, cudaStream_t stream) {
  const int shared_bytes =
      bytes_of<typename radix_select<Problem>::memory> + (threads * bins_per_thread + 1) * bytes_of<unsigned>;
  const launch_shape shape =
      looping_grid{work.parts > 1 ? INT_MAX : blocks, threads, shared_bytes}.on(stream, work.segments * work.parts);
  for (select_round round(64 + Problem::key_bits, problem.position_bits, threads);;
       round = {round.low, problem.position_bits, threads}) {
    CUB_EXT_TRY(detail::launch(radix_select_kernel<Problem>, shape, problem, work, round));
    if (work.parts == 1 || round.high == 0) return cudaSuccess;
  }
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
  if (most_k < 0 || !is_sortable_size(longest) || !is_sortable_size(segments) ||
      (longest > 0 && !is_sortable_size(segments > INT64_MAX / longest ? -1 : segments * longest)))
    return cudaErrorInvalidValue;
  while (std::int64_t{1} << problem.position_bits < longest) ++problem.position_bits;
  device_properties device{};
  CUB_EXT_TRY(describe(device));

  int threads = 2 * warp_threads;
  while (threads < select_threads && threads * 16 < longest) threads *= 2;
  const int blocks = device.multiprocessors * select_blocks * (select_threads / threads);
  const std::int64_t part_items = smaller(least_part_items, limits_of_sorts.part_items);
  const bool sorts = !waives_order<K> && !call.waives_order;
  select_work<candidate> work{};
  work.segments = segments;
  work.parts = static_cast<int>(clamp<std::int64_t>(blocks / larger<std::int64_t>(segments, 1), 1,
                                                    larger<std::int64_t>(longest / part_items, 1)));
  if (longest < 4 * part_items) work.parts = 1;
  work.rows_per_segment = longest >= part_items ? divide_up<std::int64_t>(longest, warp_threads) : 0;
  work.slack = sorts ? most_k / 16 + 8 : 0;
  work.room = sorts ? smaller(most_k + work.slack, longest) : 0;

  storage_layout space(call);
  const std::int64_t shared_segments = longest < 4 * part_items ? 0 : smaller<std::int64_t>(segments, blocks / 2);
  work.states = space.take<select_state<candidate>>(shared_segments);
  work.bins = space.take<unsigned long long>(shared_segments * threads * bins_per_thread);
  work.counts = space.take<unsigned long long>(sorts ? segments : shared_segments);
  work.least_of_row = space.take<std::uint16_t>(segments * work.rows_per_segment);
  work.candidates = space.take<candidate>(segments * work.room);
  std::size_t sort_bytes = 0;
  if constexpr (!waives_order<K>) {
    if (sorts) CUB_EXT_TRY(detail::sort_candidates<IsBatch>({nullptr, sort_bytes, call.stream}, work));
  }
  [[maybe_unused]] void* const sort_storage = space.take<char>(static_cast<std::int64_t>(sort_bytes));
  if (!space.ready()) return space.status();
  if (segments == 0 || most_k == 0) return cudaSuccess;

  const auto zeroed_bytes =
      static_cast<std::size_t>(reinterpret_cast<char*>(work.least_of_row) - reinterpret_cast<char*>(work.states));
  if (work.parts > 1) CUB_EXT_TRY(reported(cudaMemsetAsync(work.states, 0, zeroed_bytes, call.stream)));
  if (work.rows_per_segment == 0) work.least_of_row = nullptr;
  CUB_EXT_TRY(detail::select_candidates(problem, work, threads, blocks, call.stream));
  if constexpr (!waives_order<K>) {
    if (!sorts) return cudaSuccess;
    CUB_EXT_TRY(detail::sort_candidates<IsBatch>({sort_storage, sort_bytes, call.stream}, work));
    return detail::for_each(write_top_k<problem_type>{problem, work.candidates, work.room, most_k}, segments * most_k,
                            call.stream);
  } else {
    return cudaSuccess;
  }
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

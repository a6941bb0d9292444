// Builds the problem of a list of ranks or quantiles, checks the list, and runs it.
#pragma once

#include <array>
#include <cuda/std/array>

#include <cub_ext/agent/top_k/problems/ranks.cuh>
#include <cub_ext/dispatch/selection.cuh>

CUB_EXT_DETAIL_BEGIN

/// Says what a caller's list of ranks or fractions holds, and makes the kernels' form of it.
template <class List>
struct list_form {
  using number = List;
  static host_list<List, 1> of(List list) { return {{list}}; }
};

template <class Number, std::size_t Count>
struct array_form {
  using number = std::conditional_t<(Count > 0), Number, void>;

  template <class Array>
  static host_list<Number, Count> of(const Array& list) {
    host_list<Number, Count> made{};
    for (std::size_t index = 0; index < Count; ++index) made.numbers[index] = list[index];
    return made;
  }
};

template <class Number, std::size_t Count>
struct list_form<std::array<Number, Count>> : array_form<Number, Count> {};
template <class Number, std::size_t Count>
struct list_form<cuda::std::array<Number, Count>> : array_form<Number, Count> {};

template <bool IsSequence, class It>
auto make_device_list(It numbers, std::int64_t count) {
  return device_list<decltype(detail::unwrap(numbers)), IsSequence>{detail::unwrap(numbers), count};
}

template <class It>
struct list_form<args::deferred<It>> {
  using number = value_of<It>;
  static auto of(args::deferred<It> list) { return detail::make_device_list<false>(list.where, 1); }
};

template <class It>
struct list_form<args::deferred_sequence<It>> {
  using number = value_of<It>;
  static auto of(args::deferred_sequence<It> list) { return detail::make_device_list<true>(list.each.where, 1); }
};

template <class It>
struct list_form<args::deferred_list<It>> {
  using number = value_of<It>;
  static auto of(args::deferred_list<It> list) { return detail::make_device_list<false>(list.where, list.count); }
};

template <class Number, int Count, class Test>
bool all_on_host(const host_list<Number, Count>& list, Test test) {
  bool passes = true;
  for (const Number number : list.numbers) passes = passes && test(number);
  return passes;
}

template <class It, bool IsSequence, class Test>
bool all_on_host(const device_list<It, IsSequence>& /*list*/, Test /*test*/) {
  return true;
}

/// The segments of a call, and whether the type of their sizes `IsNarrow`.
template <class Segments, bool IsNarrow>
struct ranked_segments {
  Segments each;
  std::int64_t count;
};

template <class Size>
auto one_segment(Size size) {
  using segments = segments_end_to_end<decltype(detail::as_size(size))>;
  return ranked_segments<segments, is_narrow_size<Size>>{{detail::as_size(size)}, 1};
}

template <class Size>
auto segments_of_size(std::int64_t count, Size size) {
  return ranked_segments<segments_end_to_end<host_size>, is_narrow_size<Size>>{{detail::as_size(size)}, count};
}

template <class Size, class Begins, class Ends>
auto segments_between(Size num_items, std::int64_t count, Begins begins, Ends ends) {
  using segments = offset_segments<decltype(detail::unwrap(begins)), decltype(detail::unwrap(ends))>;
  constexpr bool is_narrow = is_narrow_size<Size> || is_narrow_size<value_of<Ends>>;
  return ranked_segments<segments, is_narrow>{
      {detail::unwrap(begins), detail::unwrap(ends), detail::as_size(num_items).capacity}, count};
}

/// Both phases. Filters take a few queries at a time, so storage does not grow with a long list.
template <class Problem>
cudaError_t run_ranks(call_context call, Problem problem, std::int64_t segments, std::int64_t longest) {
  device_properties device{};
  CUB_EXT_TRY(describe(device));
  const auto queries = static_cast<int>(problem.answers.list.size());
  selection_request request{segments, longest, /*most_k=*/longest, /*most_ranked=*/0};
  request.queries = clamp(queries, 1, detail::most_filtered_ranks(bytes_of<typename Problem::order_type::candidate>));
  request.is_ragged = Problem::is_ragged;
  request.shares_bound = Problem::is_ragged;
  const selection_plan plan = detail::plan_selection<Problem>(request, device, thresholds_of(call));
  storage_layout space(call);
  const selection_launch<Problem> select(space, plan, request);
  if (!space.ready()) return space.status();
  if (segments == 0 || longest == 0) return cudaSuccess;

  const int at_a_time = plan.filters.count > 0 ? request.queries : queries;
  for (; problem.first_query < queries; problem.first_query += problem.queries) {
    problem.queries = smaller(at_a_time, queries - problem.first_query);
    CUB_EXT_TRY(select(problem, /*is_last=*/problem.first_query + problem.queries == queries, call.stream));
  }
  return cudaSuccess;
}

template <class Keys, class Segments, bool IsNarrow, class Answers, class Order>
cudaError_t answer_ranks(call_context call, Keys keys, ranked_segments<Segments, IsNarrow> segments, Answers answers,
                         Order order) {
  const std::int64_t queries = answers.list.size();
  const std::int64_t longest = segments.each.longest();
  const bool are_sizes_valid = Segments::is_ragged
                                   ? detail::is_selectable(segments.count, 1) && detail::is_selectable(1, longest)
                                   : detail::is_selectable(segments.count, longest);
  if (!are_sizes_valid || queries < 0 || queries > INT_MAX) return cudaErrorInvalidValue;
  const auto run = [&](auto of_candidates, std::int64_t most) {
    using problem = rank_problem<decltype(detail::unwrap(keys)), Segments, decltype(of_candidates), Answers>;
    return detail::run_ranks(call, problem{detail::unwrap_input(keys), segments.each, of_candidates, answers},
                             segments.count, most);
  };
  return detail::with_candidate_order<IsNarrow>(call, detail::selection_order_of<value_of<Keys>, false>(order), longest,
                                                run);
}

/// `positions_out` may be `no_values`.
template <class Keys, class KeysOut, class PositionsOut, class Segments, class Ranks, class Order>
cudaError_t select_ranks(call_context call, Keys keys, KeysOut keys_out, PositionsOut positions_out, Segments segments,
                         Ranks ranks, Order order) {
  const std::int64_t longest = segments.each.longest();
  const auto list = list_form<Ranks>::of(ranks);
  const auto is_in_range = [&](auto rank) {
    return !(rank < decltype(rank){}) && static_cast<std::uint64_t>(rank) < static_cast<std::uint64_t>(longest);
  };
  if (segments.count != 0 && !detail::all_on_host(list, is_in_range)) return cudaErrorInvalidValue;
  if constexpr (are_given<PositionsOut>) {
    if (!detail::can_number<output_value_of<PositionsOut, std::int64_t>>(longest)) return cudaErrorInvalidValue;
  }
  using answers = items_at_ranks<decltype(list_form<Ranks>::of(ranks)), decltype(detail::unwrap(keys_out)),
                                 decltype(detail::unwrap(positions_out))>;
  return detail::answer_ranks(call, keys, segments,
                              answers{list, detail::unwrap(keys_out), detail::unwrap(positions_out)}, order);
}

template <class Keys, class Out, class Segments, class Fractions>
cudaError_t find_quantiles(call_context call, Keys keys, Out out, Segments segments, Fractions fractions,
                           quantile_method method) {
  const auto list = list_form<Fractions>::of(fractions);
  const auto is_in_range = [](double fraction) { return fraction >= 0 && fraction <= 1; };
  if (!detail::all_on_host(list, is_in_range) || method > quantile_method::midpoint) return cudaErrorInvalidValue;
  using answers = quantiles_at<decltype(list_form<Fractions>::of(fractions)), decltype(detail::unwrap(out))>;
  return detail::answer_ranks(call, keys, segments, answers{list, detail::unwrap(out), method}, nan_greatest<>{});
}

CUB_EXT_DETAIL_END

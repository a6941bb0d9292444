// Launches each kind of aggregate, on both routes of a grouping. Every function here takes both phases.
#pragma once

#include <cub_ext/agent/keys/exact_runs.cuh>
#include <cub_ext/agent/keys/groups.cuh>
#include <cub_ext/core/aggregates.cuh>
#include <cub_ext/dispatch/group_totals.cuh>
#include <cub_ext/dispatch/key_index.cuh>
#include <cub_ext/dispatch/segmented_reduce.cuh>

CUB_EXT_DETAIL_BEGIN

enum class aggregate_kind : std::uint8_t { count, integer_sum, exact_sum, least, greatest, ordered, group_number };

/// Every aggregate in one form. `Result` is the type that it computes in, and `Values` and `Operator` may be
/// `no_values`.
template <aggregate_kind Kind, class Result, class Values, class Out, class Operator = no_values>
struct group_aggregate {
  using result = Result;
  static constexpr aggregate_kind kind = Kind;
  static constexpr bool has_values = are_given<Values>;

  /// Whether it can be computed while the keys are found.
  static constexpr bool adds_integers = Kind == aggregate_kind::count || Kind == aggregate_kind::integer_sum;

  /// The shared memory that a group's total takes in a scatter.
  static constexpr int window_bytes = Kind == aggregate_kind::group_number ? 0
                                      : Kind == aggregate_kind::exact_sum  ? exact_window_bytes
                                                                           : bytes_of<atomic_word<Result>>;

  Values values;
  Out out;  ///< As the caller gave it.
  Operator op = {};

  auto iterator() const { return detail::as_sink(out).items; }

  /// As many of the `groups` as the output has room for.
  own_size with_room(own_size groups) const { return {detail::as_sink(out).most(groups.capacity), 0, groups.where}; }
};

template <class Out, class Fallback>
using sink_value_of = output_value_of<typename decltype(detail::as_sink(std::declval<Out>()))::iterator, Fallback>;

template <aggregate_kind Kind, class Result, class Values, class Out, class Operator = no_values>
auto make_aggregate(Values values, Out out, Operator op = {}) {
  const auto in = detail::unwrap_input(values);
  return group_aggregate<Kind, Result, std::decay_t<decltype(in)>, Out, Operator>{in, out, op};
}

template <class Out, class Given = sink_value_of<Out, std::int64_t>>
auto as_aggregate(const per_group::count<Out>& given) {
  using result = std::conditional_t<is_word_integer<Given>, Given, std::int64_t>;
  return group_aggregate<aggregate_kind::count, result, no_values, Out>{{}, given.d_out};
}

template <class Values, class Out>
auto as_aggregate(const per_group::sum<Values, Out>& given) {
  using value = value_of<Values>;
  using result = sink_value_of<Out, value>;
  if constexpr (has_exact_sum<value> && has_exact_sum<result>) {
    return detail::make_aggregate<aggregate_kind::exact_sum, result>(given.d_values, given.d_out);
  } else if constexpr (std::is_integral_v<value> && is_word_integer<result>) {
    return detail::make_aggregate<aggregate_kind::integer_sum, result>(given.d_values, given.d_out);
  } else {
    return detail::make_aggregate<aggregate_kind::ordered, result>(given.d_values, given.d_out, cuda::std::plus<>{});
  }
}

template <class Values, class Out>
auto as_aggregate(const per_group::minimum<Values, Out>& given) {
  using result = sink_value_of<Out, value_of<Values>>;
  return detail::make_aggregate<aggregate_kind::least, result>(given.d_values, given.d_out);
}

template <class Values, class Out>
auto as_aggregate(const per_group::maximum<Values, Out>& given) {
  using result = sink_value_of<Out, value_of<Values>>;
  return detail::make_aggregate<aggregate_kind::greatest, result>(given.d_values, given.d_out);
}

template <class Values, class Out, class Operator>
auto as_aggregate(const per_group::reduce<Values, Out, Operator>& given) {
  using result = accumulator_of<Values, Operator>;
  return detail::make_aggregate<aggregate_kind::ordered, result>(given.d_values, given.d_out, given.op);
}

template <class Out>
auto as_aggregate(const per_row::group_number<Out>& given) {
  using result = output_value_of<Out, std::int64_t>;
  return group_aggregate<aggregate_kind::group_number, result, no_values, Out>{{}, given.d_out};
}

/// What a row adds to a count or to a sum of integers, in a type that wraps around.
template <class Aggregate, class Values>
auto amounts_of([[maybe_unused]] Values values) {
  using word = atomic_word<typename Aggregate::result>;
  if constexpr (!Aggregate::has_values) {
    return computed<word, same_value<word>>{{1}};
  } else if constexpr (std::is_pointer_v<Values> && sizeof(value_of<Values>) == sizeof(word)) {
    return reinterpret_cast<const word*>(values);
  } else {
    return computed<word, converted_at<word, Values>>{{values}};
  }
}

/// Both phases of launches that need no storage.
template <class Launch>
cudaError_t without_storage(call_context call, Launch launch) {
  return call.runs() ? launch() : cudaSuccess;
}

// ---- The route of a sort.

template <class Code>
struct sorted_groups {
  const keys_setting& setting;
  const Code* codes;
  const std::uint32_t* rows;    ///< Where each came from, if the sort moved those.
  const std::uint32_t* starts;  ///< Of each group, and then the end of the last.
  own_size num_rows, num_groups;
};

template <class Result, class Code, class Values, class Out>
cudaError_t sum_runs_exactly(call_context call, const sorted_groups<Code>& sorted, Values values, own_size groups,
                             Out out) {
  const exact_cells cells(sorted.num_rows);
  const std::int64_t room = cells.most_for_storage();
  storage_layout space(call);
  const exact_sums totals{space.take<exact_sums::word>(exact_sums::words_each * room), cells.capacity};
  auto* const owners = space.take<std::int64_t>(room);
  if (!space.ready()) return space.status();

  const keys_setting& setting = sorted.setting;
  const exact_runs<Values, Result, Out> runs{values, sorted.starts, groups, cells.bits, totals, owners, out};
  const auto kernel = exact_runs_kernel<std::decay_t<decltype(runs)>, std::decay_t<decltype(cells)>>;
  const looping_grid grid{INT_MAX, exact_run_threads};
  const auto blocks = divide_up<std::int64_t>(cells.capacity, exact_run_threads / warp_threads);
  CUB_EXT_TRY(setting.run_step(clearing_groups<exact_sums>{totals}, cells));
  CUB_EXT_TRY(detail::launch(kernel, grid.on(call.stream, blocks), runs, cells));
  return setting.run_step(runs, cells);
}

/// The `values` are in the sorted order.
template <class Aggregate, class Code, class Values>
cudaError_t aggregate_sorted(call_context call, const Aggregate& aggregate, const sorted_groups<Code>& sorted,
                             [[maybe_unused]] Values values) {
  using result = typename Aggregate::result;
  using output = decltype(aggregate.iterator());
  constexpr aggregate_kind kind = Aggregate::kind;
  const output out = aggregate.iterator();
  [[maybe_unused]] const own_size groups = aggregate.with_room(sorted.num_groups);
  [[maybe_unused]] const auto segments = detail::segments_of(groups, sorted.starts, sorted.starts + call.runs());

  if constexpr (kind == aggregate_kind::group_number) {
    const computed<std::uint32_t, later_start_at<Code>> starts{{sorted.codes}};
    const written_by<std::uint32_t, unsorting_writer<output>> numbers{{out, sorted.rows}};
    return detail::scan<scan_kind::inclusive>(call, starts, numbers, cuda::std::plus<>{}, no_initial{},
                                              sorted.num_rows);
  } else if constexpr (kind == aggregate_kind::count) {
    const computed<std::int64_t, length_at> lengths{{sorted.starts}};
    return detail::without_storage(call, [&] { return sorted.setting.copy(lengths, out, groups); });
  } else if constexpr (kind == aggregate_kind::integer_sum) {
    return detail::fold_segments<atomic_word<result>>(call, detail::amounts_of<Aggregate>(values), out, segments,
                                                      cuda::std::plus<>{}, no_initial{}, no_initial{});
  } else if constexpr (kind == aggregate_kind::exact_sum) {
    return detail::sum_runs_exactly<result>(call, sorted, values, groups, out);
  } else if constexpr (kind == aggregate_kind::ordered) {
    return detail::fold_segments<result>(call, values, out, segments, aggregate.op, no_initial{}, no_initial{});
  } else {
    const segment_merit<result, kind == aggregate_kind::least, output> extreme{out};
    return detail::reduce_segments(call, values, extreme, segments);
  }
}

// ---- The route of a table.

struct numbered_groups {
  const keys_setting& setting;
  const group_control* control;
  const std::uint32_t* numbers;  ///< Of each row's group.
  own_size num_rows, num_groups;
};

/// A scatter's plan follows from its bound on the groups, which may be far above their count. So it is launched for
/// two bounds, and only the tighter that holds has rows.
template <class Values, class Totals, class Results>
cudaError_t scatter_in_tiers(const numbered_groups& numbered, Values values, own_size groups, const Totals& totals,
                             const Results& results, scatter_state* state) {
  const keys_setting& setting = numbered.setting;
  CUB_EXT_TRY(setting.run_step(clearing_groups<Totals>{totals}, groups));
  const std::int64_t bounds[] = {most_copied_groups, numbered.num_groups.capacity};
  std::int64_t fewest = 0;
  for (const std::int64_t most : bounds) {
    if (fewest >= numbered.num_groups.capacity) break;
    const rows_in_tier rows{numbered.num_rows.capacity, numbered.control, fewest, most};
    const own_size bounded{smaller(most, groups.capacity), 0, groups.where};
    const auto items = detail::indices_of(numbered.numbers, rows, bounded);
    CUB_EXT_TRY(detail::add_to_groups(setting.stream, items, values, totals, state));
    fewest = most;
  }
  return setting.run_step(writing_groups<Totals, Results>{totals, results}, groups);
}

/// For any aggregate of a group but an ordered one.
template <class Aggregate>
cudaError_t aggregate_numbered(call_context call, const Aggregate& aggregate, const numbered_groups& numbered) {
  using result = typename Aggregate::result;
  using word = atomic_word<result>;
  using output = group_output<decltype(aggregate.iterator()), /*Combines=*/false>;
  const output out{aggregate.iterator()};
  const own_size groups = aggregate.with_room(numbered.num_groups);
  constexpr bool is_exact = Aggregate::kind == aggregate_kind::exact_sum;
  using total = std::conditional_t<is_exact, exact_sums::word, word>;

  storage_layout space(call);
  auto* const state = space.take<scatter_state>(1);
  auto* const words = space.take<total>(groups.capacity * (is_exact ? exact_sums::words_each : 1));
  if (!space.ready()) return space.status();
  if (groups.capacity == 0) return cudaSuccess;

  if constexpr (is_exact) {
    return detail::scatter_in_tiers(numbered, aggregate.values, groups, exact_totals{{words, groups.capacity}},
                                    rounded_results<result, output>{out}, state);
  } else if constexpr (Aggregate::adds_integers) {
    return detail::scatter_in_tiers(numbered, detail::amounts_of<Aggregate>(aggregate.values), groups,
                                    word_totals<adding<word>, own_value<word>>{words, {}},
                                    integer_results<result, output>{out}, state);
  } else {
    constexpr bool seeks_least = Aggregate::kind == aggregate_kind::least;
    return detail::scatter_in_tiers(numbered, aggregate.values, groups,
                                    word_totals<keeping_greatest<word>, merit_of<result, seeks_least>>{words, {}},
                                    extreme_results<result, seeks_least, output>{out}, state);
  }
}

CUB_EXT_DETAIL_END

// Launches the scatters that may sort, and picks each sum's method. group_totals.cuh has the others.
//
// Every function takes its indices and sizes as `indices_of(d_indices, num_items, num_groups)`.
#pragma once

#include <cub_ext/agent/scatter/ranges.cuh>
#include <cub_ext/agent/scatter/sorted.cuh>
#include <cub_ext/dispatch/bounds.cuh>
#include <cub_ext/dispatch/fold_rules.cuh>
#include <cub_ext/dispatch/group_totals.cuh>
#include <cub_ext/dispatch/segmented_reduce.cuh>
#include <cub_ext/dispatch/segmented_row_reduce.cuh>
#include <cub_ext/dispatch/sort_arrays.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Exact sums.

/// Both phases, for so many groups that their limbs may not fit in L2. The device decides whether to sort.
template <class Items, class Values, class Results>
cudaError_t sum_many_groups(call_context call, const Items& items, Values values, const Results& results) {
  // On an H200, a pass that narrows 2^26 indices of 64 bits costs about half of what it saves their sort.
  constexpr bool narrows = sizeof(typename Items::index) > sizeof(unsigned);
  using index = std::conditional_t<narrows, unsigned, typename Items::index>;
  using value = value_of<Values>;
  const plan_thresholds thresholds = thresholds_of(call);
  const std::int64_t size = items.size.capacity;
  const std::int64_t groups = items.groups.capacity;
  const int end_bit = larger(detail::bit_width(groups - 1), group_range_bits + 1);
  const std::int64_t range_count = std::int64_t{1} << (end_bit - group_range_bits);

  storage_layout space(call);
  auto* const state = space.take<scatter_state>(1);
  const exact_totals totals = detail::reserve_exact_totals(space, groups);
  const group_ranges ranges{state, space.take<std::int64_t>(range_count + 1), range_count, thresholds.lone_range_items};
  auto* const narrow_indices = space.take<unsigned>(narrows ? size : 0);
  const auto unsorted_indices = [&] {
    if constexpr (narrows) {
      return static_cast<const unsigned*>(narrow_indices);
    } else {
      return items.indices;
    }
  }();
  auto* const sorted_indices = space.take<index>(size);
  auto* const sorted_values = space.take<value>(size);
  const auto sort = [&](call_context nested) {
    const radix_order<index, whole_key> order(/*descending=*/false, {}, group_range_bits, end_bit);
    const auto problem = detail::make_sort_problem(detail::make_column(unsorted_indices, sorted_indices),
                                                   detail::make_column(values, sorted_values), order);
    const device_size<const std::int64_t*> sorted_size{size, 0, nested.runs() ? &state->sorted_items : nullptr};
    return detail::sort_whole(nested, problem, sorted_size,
                              {column_buffer::input, /*has_spare=*/false, /*input_is_apart=*/true});
  };
  nested_storage for_sort = space.take_for(sort);
  if (!space.ready()) return space.status();

  constexpr std::int64_t most_unsorted_groups =
      skewed_limb_factor * most_cached_limb_bytes / bytes_of<exact_sums::word>;
  static_assert(most_unsorted_groups < group_table<exact_totals>::most_cached_groups);
  const cudaStream_t stream = call.stream;
  CUB_EXT_TRY(detail::launch(choose_sum_route_kernel<Items, Values>,
                             {1, range_groups, 0, stream, launch_order::beside_previous}, items, values,
                             thresholds.cached_limb_bytes, state));
  if constexpr (narrows) {
    const device_size<const std::int64_t*> sorted_size{size, 0, &state->sorted_items};
    CUB_EXT_TRY(detail::for_each(narrowing_indices<Items>{items, narrow_indices}, sorted_size, stream));
  }
  CUB_EXT_TRY(sort(for_sort.call()));
  CUB_EXT_TRY(detail::for_each(finding_ranges<index>{ranges, sorted_indices}, range_count + 1, stream));
  CUB_EXT_TRY(detail::clear_totals(stream, totals, groups, state, ranges));
  CUB_EXT_TRY(detail::add_to_groups(stream, items, values, totals, state, /*may_be_sorted=*/true));

  const auto cells = divide_up<std::int64_t>(size, ranges.lone_items);
  const range_sums<index, value, Results> sums{
      ranges, {sorted_indices, sorted_values, 0}, totals, results, &state->skipped};
  const launch_shape grid{2 * cells + range_count, range_groups, group_table<exact_totals>::bytes(range_table_shape()),
                          stream, launch_order::beside_previous};
  CUB_EXT_TRY(detail::launch(sum_ranges_kernel<index, value, Results, decltype(Items::groups)>, grid, sums,
                             items.groups, cells));
  return detail::write_results(stream, items, totals, results, state, ranges);
}

template <class Items, class Values, class Results>
cudaError_t scatter_exact_sum(call_context call, const Items& items, Values values, const Results& results) {
  if (!detail::can_total(items)) return cudaErrorInvalidValue;
  // Narrower indices reach so few groups that their limbs always fit.
  if constexpr (sizeof(typename Items::index) >= 4) {
    const std::int64_t limb_bytes = items.groups.capacity * item_limbs * bytes_of<exact_sums::word>;
    if (limb_bytes > thresholds_of(call).cached_limb_bytes)
      return detail::sum_many_groups(call, items, values, results);
  }
  return detail::sum_few_groups(call, items, values, results);
}

// ---- Any operator.

/// Both phases. Sorts a `Moved` made of each of the `values` by group, and calls `reduce(context, sorted, offsets)`.
template <class Moved, class Items, class Values, class Reduce>
cudaError_t with_sorted_groups(call_context call, const Items& items, Values values, Reduce reduce) {
  if (!items.are_valid()) return cudaErrorInvalidValue;
  storage_layout space(call);
  auto* const keys = space.take<unsigned>(items.size.capacity);
  auto* const moved = space.take<Moved>(items.size.capacity);
  auto* const offsets = space.take<std::int64_t>(items.groups.capacity + 1);
  const auto sort = [&](call_context nested) {
    const radix_order<unsigned, whole_key> order(/*descending=*/false, {}, 0,
                                                 larger(detail::bit_width(items.groups.capacity), 1));
    const auto problem = detail::make_sort_problem(detail::make_column(keys), detail::make_column(moved), order);
    return detail::sort_whole(nested, problem, items.size, {column_buffer::output});
  };
  const auto find_offsets = [&](call_context nested) {
    return detail::keys_to_offsets(nested, static_cast<const unsigned*>(keys), items.size, offsets, items.groups);
  };
  const auto reduce_groups = [&](call_context nested) {
    return reduce(nested, static_cast<const Moved*>(moved), static_cast<const std::int64_t*>(offsets));
  };
  nested_storage nested = space.take_for(sort, find_offsets, reduce_groups);
  if (!space.ready()) return space.status();

  const writing_group_pairs<Items, Values, Moved> pairs{items, values, keys, moved};
  CUB_EXT_TRY(detail::for_each(pairs, items.size, call.stream));
  CUB_EXT_TRY(sort(nested.call()));
  CUB_EXT_TRY(find_offsets(nested.call()));
  CUB_EXT_TRY(reduce_groups(nested.call()));
  if constexpr (Items::counts_skipped) {
    return detail::for_each(writing_sorted_skipped<Items>{items, offsets}, 1, call.stream);
  } else {
    return cudaSuccess;
  }
}

template <class Items, class Values, class Out, class Operator, class Initial>
cudaError_t scatter_reduce(call_context call, const Items& items, Values values, Out out, Operator op,
                           const Initial& initial) {
  using accumulator = accumulator_of<Values, Operator, decltype(detail::as_initial(initial))>;
  const auto in = input_traits<Values>::items(values);
  const auto fold = detail::make_segment_fold<accumulator>(out, op, detail::as_initial(initial), no_initial{});
  const auto reduce = [&](call_context nested, auto sorted, const std::int64_t* offsets) {
    const std::int64_t* const ends = nested.runs() ? offsets + 1 : offsets;
    return detail::reduce_segments(nested, detail::as_operands<accumulator>(sorted), fold,
                                   detail::segments_of(items.groups, offsets, ends));
  };
  return detail::with_sorted_groups<value_of<decltype(in)>>(call, items, in, reduce);
}

template <class Items, class Values, class Out>
cudaError_t scatter_sum(call_context call, const Items& items, Values values, Out out) {
  using value = value_of<Values>;
  using sum = typename group_result<Values, Out>::type;
  if constexpr (has_exact_sum<value> && has_exact_sum<sum>) {
    return detail::scatter_exact_sum(call, items, detail::unwrap_input(values),
                                     detail::rounded_results_for<Values>(out));
  } else if constexpr (std::is_integral_v<value> && is_word_integer<sum>) {
    return detail::scatter_integer_sum<sum>(call, items, detail::unwrap_input(values), detail::as_group_output(out));
  } else {
    return detail::scatter_reduce(call, items, values, out, cuda::std::plus<>{}, sum{});
  }
}

// ---- Whole rows. Only their numbers are sorted.

template <class Items, class In, class Fold>
cudaError_t scatter_rows(call_context call, const Items& items, In in, std::int64_t width, const Fold& fold) {
  if (!detail::can_number<std::uint32_t>(items.size.capacity)) return cudaErrorInvalidValue;
  const auto reduce = [&](call_context nested, const std::uint32_t* row_numbers, const std::int64_t* offsets) {
    return detail::reduce_row_segments(nested, in, row_numbers, fold,
                                       detail::segments_of_rows(items.size.capacity, width, items.groups, offsets));
  };
  return detail::with_sorted_groups<std::uint32_t>(call, items, indices<std::uint32_t>{}, reduce);
}

/// `Rule` is an `operator_rule` or an `extreme_rule`.
template <class Items, class Values, class Out, class Rule>
cudaError_t scatter_row_reduce(call_context call, const Items& items, Values values, Out out, std::int64_t width,
                               const Rule& rule) {
  const auto reduce = [&](auto operands, const auto& fold) {
    return detail::scatter_rows(call, items, operands, width, fold);
  };
  return detail::with_fold(values, out, rule, reduce);
}

/// Rows of 16-bit floats are summed as `float`.
template <class Values, class Out, class Sum = typename group_result<Values, Out>::type>
using row_sum_of = std::conditional_t<is_16_bit_float<Sum>, float, Sum>;

template <class Items, class Values, class Out>
cudaError_t scatter_row_sum(call_context call, const Items& items, Values values, Out out, std::int64_t width) {
  const auto rule = detail::make_operator_rule(cuda::std::plus<>{}, row_sum_of<Values, Out>{});
  return detail::scatter_row_reduce(call, items, values, out, width, rule);
}

template <extreme Which, class Items, class Values, class Out, class Positions>
cudaError_t scatter_row_arg_extreme(call_context call, const Items& items, Values values, Out out, Positions positions,
                                    std::int64_t width) {
  using item = item_of<Values>;
  using fold = extreme_row_fold<Which == extreme::first_least, item, decltype(detail::as_group_output(out)),
                                decltype(detail::unwrap(positions))>;
  if (!detail::can_position<Positions>(items.size.capacity)) return cudaErrorInvalidValue;
  const auto operands = detail::as_operands<typename fold::accumulator>(input_traits<Values>::items(values));
  const item limit = detail::opposite_limit<Which, item>();
  return detail::scatter_rows(call, items, operands, width,
                              fold{detail::as_group_output(out), detail::unwrap(positions), limit});
}

CUB_EXT_DETAIL_END

// Plans and launches the scatters that need no sort, and the exact sum of a whole input.
#pragma once

#include <cub_ext/agent/scatter/kernel.cuh>
#include <cub_ext/agent/scatter/results.cuh>
#include <cub_ext/core/computed.cuh>
#include <cub_ext/dispatch/for_each.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Indices, class Size, class Groups>
auto indices_of(Indices indices, Size num_items, Groups num_groups) {
  return group_indices<decltype(detail::unwrap(indices)), no_skipped_count, decltype(detail::as_size(num_items)),
                       decltype(detail::as_size(num_groups))>{
      detail::unwrap_input(indices), {}, detail::as_size(num_items), detail::as_size(num_groups)};
}

template <class Indices, class Count, class Size, class Groups>
auto indices_of(args::count_skipped<Indices, Count> given, Size num_items, Groups num_groups) {
  const auto plain = detail::indices_of(given.indices, num_items, num_groups);
  return group_indices<decltype(plain.indices), decltype(detail::unwrap(given.count)), decltype(plain.size),
                       decltype(plain.groups)>{plain.indices, detail::unwrap(given.count), plain.size, plain.groups};
}

template <class Out>
auto as_group_output(Out out) {
  return group_output<decltype(detail::unwrap(out)), false>{detail::unwrap(out)};
}

template <class Out>
auto as_group_output(args::combine_into<Out> out) {
  return group_output<decltype(detail::unwrap(out.where)), true>{detail::unwrap(out.where)};
}

/// The type of the results that `Out` gets of `Values`. CUDA 12.4 mistranslates this as an alias.
template <class Values, class Out>
struct group_result {
  using output = decltype(detail::as_group_output(std::declval<Out>()));
  using type = output_value_of<typename output::iterator, value_of<Values>>;
};

/// Whether the sizes of a `group_indices` are valid for a call that keeps totals by atomics.
template <class Items>
bool can_total(const Items& items) {
  return items.are_valid() && items.size.capacity <= most_exact_items;
}

inline exact_totals reserve_exact_totals(storage_layout& space, std::int64_t groups) {
  return {{space.take<exact_sums::word>(exact_sums::words_each * groups), groups}};
}

/// The window gets as many places as fit, and only then copies. The cache gets the rest, but no more than a block's
/// `items` can use.
template <class Totals>
group_table_shape plan_group_table(std::int64_t groups, std::int64_t items, int room) {
  using table = group_table<Totals>;
  const auto window_bytes = [&](int places) { return groups * (places * table::entry_bytes + table::mark_bytes); };
  room -= table::idle_bytes + vector_bytes;  // A table's size is rounded up.
  if (window_bytes(Totals::places) <= room) {
    const std::int64_t most_bytes = smaller(room, most_repeated_window_bytes);
    int copy_bits = 0;
    for (int copies = 2; copies <= warp_threads; copies *= 2) {
      if (copies * window_bytes(Totals::places) <= most_bytes && copies * groups <= items) ++copy_bits;
    }
    return {Totals::places, static_cast<int>(groups), copy_bits, /*open_slots=*/0};
  }

  constexpr int least_cache_bytes = (least_open_cache_slots + reserved_cache_slots) * table::slot_bytes;
  int places = Totals::places;
  while (places > 0 && window_bytes(places) > room - least_cache_bytes) --places;
  const std::int64_t cache_bytes = room - (places > 0 ? window_bytes(places) : 0);
  const std::int64_t open_slots = smaller(cache_bytes / table::slot_bytes - reserved_cache_slots, 2 * items);
  return {places, places > 0 ? static_cast<int>(groups) : 0, /*copy_bits=*/0, static_cast<int>(open_slots)};
}

/// Adds the `items`, a `group_indices`, and their `values` to cleared `totals`.
template <class Items, class Values, class Totals>
cudaError_t add_to_groups(cudaStream_t stream, const Items& items, Values values, const Totals& totals,
                          scatter_state* state, bool may_be_sorted = false) {
  static_assert(holds<group_totals_contract<Totals, value_of<Values>>>);
  constexpr int most_threads = table_threads_for<decltype(Items::indices), Values>;
  const std::int64_t size = items.size.capacity;
  if (size == 0) return cudaSuccess;
  const auto kernel = add_to_groups_kernel<most_threads, Items, Values, Totals>;
  device_properties device{};
  CUB_EXT_TRY(describe(device));
  CUB_EXT_TRY(detail::leave_room_for(kernel, device));

  const bool is_guest = size <= most_guest_scatter_items;
  const int threads = is_guest ? smaller(most_threads, guest_group_table_threads) : most_threads;
  const int room =
      is_guest ? smaller(device.shared_bytes - reserved_shared_bytes, guest_group_table_bytes) : device.shared_bytes;
  const auto least_blocks = divide_up<std::int64_t>(size, most_items_without_carry);
  const auto batches = divide_up<std::int64_t>(size, threads * pair_batch);
  const std::int64_t blocks = smaller(batches, round_up<std::int64_t>(least_blocks, device.multiprocessors));
  const auto shape = detail::plan_group_table<Totals>(items.groups.capacity, divide_up(size, blocks), room);
  const launch_shape grid{blocks,
                          static_cast<unsigned>(threads),
                          group_table<Totals>::bytes(shape),
                          stream,
                          launch_order::beside_previous,
                          {},
                          device.shared_bytes};
  return detail::launch(kernel, grid, items, values, totals, shape, state, may_be_sorted);
}

template <class Totals, class Which = every_group>
cudaError_t clear_totals(cudaStream_t stream, const Totals& totals, std::int64_t groups, scatter_state* state,
                         Which which = {}) {
  return detail::for_each(clearing_totals<Totals, Which>{totals, groups, state, which}, groups + 1, stream);
}

/// Writes a call's results, and then its count of skipped items.
template <class Items, class Totals, class Results, class Which = every_group>
cudaError_t write_results(cudaStream_t stream, const Items& items, const Totals& totals, const Results& results,
                          [[maybe_unused]] const scatter_state* state, Which which = {}) {
  CUB_EXT_TRY(detail::for_each(writing_results<Totals, Results, Which>{totals, results, which}, items.groups, stream));
  if constexpr (Items::counts_skipped) {
    return detail::for_each(writing_skipped<decltype(Items::skipped)>{state, items.skipped}, 1, stream);
  } else {
    return cudaSuccess;
  }
}

/// The launches of a scatter that reads its items once.
template <class Items, class Values, class Totals, class Results>
cudaError_t total_groups(cudaStream_t stream, const Items& items, Values values, const Totals& totals,
                         const Results& results, scatter_state* state) {
  CUB_EXT_TRY(detail::clear_totals(stream, totals, items.groups.capacity, state));
  CUB_EXT_TRY(detail::add_to_groups(stream, items, values, totals, state));
  return detail::write_results(stream, items, totals, results, state);
}

/// Both phases of exact sums that never sort their items.
template <class Items, class Values, class Results>
cudaError_t sum_few_groups(call_context call, const Items& items, Values values, const Results& results) {
  if (!detail::can_total(items)) return cudaErrorInvalidValue;
  storage_layout space(call);
  auto* const state = space.take<scatter_state>(1);
  const exact_totals totals = detail::reserve_exact_totals(space, items.groups.capacity);
  if (!space.ready()) return space.status();
  return detail::total_groups(call.stream, items, values, totals, results, state);
}

/// Both phases of a scatter whose totals are one word each.
template <class Operation, class Make, class Items, class Values, class Results>
cudaError_t scatter_words(call_context call, const Items& items, Values values, const Results& results) {
  storage_layout space(call);
  space.require(detail::can_total(items));
  auto* const state = space.take<scatter_state>(1);
  const word_totals<Operation, Make> totals{space.take<typename Operation::word>(items.groups.capacity), {}};
  if (!space.ready()) return space.status();
  return detail::total_groups(call.stream, items, values, totals, results, state);
}

template <class Result, class Items, class Values, class Output>
cudaError_t scatter_integer_sum(call_context call, const Items& items, Values values, Output out) {
  using word = atomic_word<Result>;
  return detail::scatter_words<adding<word>, own_value<word>>(call, items, values,
                                                              integer_results<Result, Output>{out});
}

template <class Items, class Out>
cudaError_t scatter_count(call_context call, const Items& items, Out out) {
  const auto output = detail::as_group_output(out);
  using count = output_value_of<decltype(output.where), std::int64_t>;
  return detail::scatter_integer_sum<count>(call, items, computed<unsigned, same_value<unsigned>>{{1}}, output);
}

template <bool SeeksLeast, class Items, class Values, class Out>
cudaError_t scatter_extreme(call_context call, const Items& items, Values values, Out out) {
  using output = decltype(detail::as_group_output(out));
  using number = typename group_result<Values, Out>::type;
  return detail::scatter_words<keeping_greatest<atomic_word<number>>, merit_of<number, SeeksLeast>>(
      call, items, detail::unwrap_input(values),
      extreme_results<number, SeeksLeast, output>{detail::as_group_output(out)});
}

/// Whether an output holds the positions of so many `items`, and -1. In an unsigned type, that is the greatest number.
template <class Positions>
bool can_position(std::int64_t items) {
  using position = output_value_of<Positions, std::int64_t>;
  return detail::can_number<position>(smaller(items, INT64_MAX - 1) + std::is_unsigned_v<position>);
}

/// One pass finds each group's extreme, and a second the first item that has it.
template <bool SeeksLeast, class Items, class Values, class Out, class Positions>
cudaError_t scatter_arg_extreme(call_context call, const Items& items, Values values, Out out, Positions positions) {
  using output = decltype(detail::as_group_output(out));
  using number = typename group_result<Values, Out>::type;
  using merits = merit_of<number, SeeksLeast>;
  const std::int64_t groups = items.groups.capacity;
  storage_layout space(call);
  space.require(detail::can_total(items));
  space.require(detail::can_position<Positions>(items.size.capacity));
  auto* const state = space.take<scatter_state>(1);
  const word_totals<keeping_greatest<typename merits::word>, merits> best{space.take<typename merits::word>(groups),
                                                                          {}};
  const word_totals<keeping_greatest<unsigned long long>, position_if_best<merits>> first{
      space.take<unsigned long long>(groups), {best.words}};
  if (!space.ready()) return space.status();

  CUB_EXT_TRY(detail::clear_totals(call.stream, best, groups, state));
  CUB_EXT_TRY(detail::add_to_groups(call.stream, items, detail::unwrap_input(values), best, state));
  CUB_EXT_TRY(detail::clear_totals(call.stream, first, groups, state));
  CUB_EXT_TRY(detail::add_to_groups(call.stream, items, detail::unwrap_input(values), first, state));
  const position_results<extreme_results<number, SeeksLeast, output>, decltype(detail::unwrap(positions))> results{
      {detail::as_group_output(out)}, best.words, detail::unwrap(positions)};
  return detail::write_results(call.stream, items, first, results, state);
}

/// A whole input as the items of one group.
template <class Size>
auto one_group_of(Size num_items) {
  return detail::indices_of(computed<int, no_offset>{}, num_items, 1);
}

/// Makes `total`, which has one group, the exact sum of the `items`.
template <class Items, class In>
cudaError_t add_up_exactly(cudaStream_t stream, const Items& items, In in, exact_totals total, scatter_state* state) {
  CUB_EXT_TRY(detail::clear_totals(stream, total, 1, state));
  return detail::add_to_groups(stream, items, detail::unwrap_input(in), total, state);
}

template <class In, class Out>
auto rounded_results_for(Out out) {
  using output = decltype(detail::as_group_output(out));
  return rounded_results<typename group_result<In, Out>::type, output>{detail::as_group_output(out)};
}

template <class In, class Out, class Size>
cudaError_t reduce_exactly(call_context call, In in, Out out, Size num_items) {
  return detail::sum_few_groups(call, detail::one_group_of(num_items), detail::unwrap_input(in),
                                detail::rounded_results_for<In>(out));
}

CUB_EXT_DETAIL_END

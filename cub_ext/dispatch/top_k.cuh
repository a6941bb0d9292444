// Builds a top-k's problem and runs it. Where a block cannot put the results in order, a sort of them follows.
#pragma once

#include <cub_ext/agent/sort/computed_keys.cuh>
#include <cub_ext/agent/top_k/copy_chosen.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/radix_sort.cuh>
#include <cub_ext/dispatch/selection.cuh>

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

/// Whether a sort can take a column's output as it is: one array of small plain items.
template <class Column>
inline constexpr bool is_plain_output = std::is_same_v<Column, no_values>;
template <class Inputs, class Item>
inline constexpr bool is_plain_output<batched_column<Inputs, for_every_segment<Item*>>> =
    moves_as_bytes<Item> && sizeof(Item) <= 16;

/// The order of an order's projections.
template <class Order>
auto order_of_projections(const Order& order) {
  if constexpr (Order::has_digits) {
    using fields = std::conditional_t<Order::is_numeric, whole_key, integer_words>;
    return radix_order<typename Order::projection, fields>(/*descending=*/false, {}, 0, Order::bits);
  } else {
    return order;
  }
}

/// The steps after a selection that ends `bounded`: a copy of the chosen items, and their sort.
template <class Problem, bool IsBatch>
class sorted_results {
  using order = typename Problem::order_type;
  using keys_type = decltype(Problem::keys);
  using values_type = decltype(Problem::values);
  static constexpr bool is_in_place = is_plain_output<keys_type> && is_plain_output<values_type> &&
                                      std::is_same_v<value_of<decltype(keys_type::outputs)>, typename keys_type::item*>;
  using target = std::conditional_t<is_in_place, into_outputs, into_storage<order>>;

 public:
  /// Whether the host knows the size and k, which are then those of every segment.
  static constexpr bool is_known = !decltype(Problem::sizes)::is_on_device && !decltype(Problem::ks)::is_on_device;

  /// It gives the problem its `bounds`.
  sorted_results(storage_layout& space, Problem& problem, const selection_request& request, int slot_count,
                 const device_properties& device)
      : problem_(problem), segments_(request.segments), pitch_(request.most_k) {
    problem.bounds = reserve_bounds(space, request, slot_count, device);
    counts_ = space.take<std::int64_t>(segments_);
    if constexpr (!is_in_place) {
      target_ = {space.take<typename order::key>(segments_ * pitch_),
                 space.take<typename order::position>(segments_ * pitch_), pitch_};
    }
    for_sort_ = space.take_for([&](call_context nested) { return sort(nested); });
  }

  cudaError_t operator()(const slot_table& slot_list, cudaStream_t stream) {
    if constexpr (!decltype(order::order)::is_strict)
      CUB_EXT_TRY(for_each_result(filling_target<target>{target_}, stream));
    const looping_grid copying{INT_MAX, filter_threads, bytes_of<copy_layout<Problem>>};
    const std::int64_t jobs = std::int64_t{slot_list.count} * problem_.bounds.parts + segments_;
    CUB_EXT_TRY(detail::launch(copy_chosen_kernel<Problem, target>, copying.on(stream, jobs), problem_, target_,
                               slot_list, segments_, counts_));
    return sort_and_write(stream);
  }

  /// In the place of the selection and of the steps after it, where all items are results.
  cudaError_t take_all(cudaStream_t stream) {
    CUB_EXT_TRY(for_each_result(filling_target<target>{target_}, stream));
    return sort_and_write(stream);
  }

 private:
  cudaError_t sort_and_write([[maybe_unused]] cudaStream_t stream) {
    CUB_EXT_TRY(sort(for_sort_.call()));
    if constexpr (!is_in_place) CUB_EXT_TRY(for_each_result(writing_sorted<order>{target_}, stream));
    return cudaSuccess;
  }

  /// The slots' parts together fill the GPU. Where sizes differ, those of a few slots must do so.
  static bound_table<typename order::candidate> reserve_bounds(storage_layout& space, const selection_request& request,
                                                               int slot_count, const device_properties& device) {
    using table = bound_table<typename order::candidate>;
    constexpr int filter_tile = filter_threads * detail::filter_items(bytes_of<typename keys_type::item>);
    const std::int64_t enough_parts = std::int64_t{device.multiprocessors} * copying_blocks;
    const int most_sharing = request.is_ragged ? few_long_segments : INT_MAX;
    const auto parts_each = divide_up<std::int64_t>(enough_parts, clamp(slot_count, 1, most_sharing));
    const auto part_items = larger<std::int64_t>(filter_tile, divide_up(request.longest, parts_each));

    table bounds;
    bounds.part_bits = detail::bit_width(part_items - 1);
    bounds.parts = static_cast<int>(divide_up(request.longest, std::int64_t{1} << bounds.part_bits));
    bounds.entries = space.take<typename table::entry>(request.segments);
    const std::int64_t most_parts = enough_parts + slot_count * divide_up<std::int64_t>(enough_parts, most_sharing);
    bounds.tallies = space.take<unsigned long long>(slot_count > 0 ? most_parts : 0);
    return bounds;
  }

  template <class Step>
  cudaError_t for_each_result(Step step, cudaStream_t stream) const {
    return detail::for_each(each_result<Problem, Step>{problem_, step, pitch_}, segments_ * pitch_, stream);
  }

  auto sort_problem() const {
    const auto by_keys = detail::as_sort_order(problem_.order.order);
    if constexpr (!is_in_place) {
      return detail::make_sort_problem(detail::make_column(target_.keys), detail::make_column(target_.positions),
                                       detail::order_of_projections(by_keys));
    } else if constexpr (are_given<values_type>) {
      return detail::make_sort_problem(detail::make_column(problem_.keys.outputs.iterator),
                                       detail::make_column(problem_.values.outputs.iterator), by_keys);
    } else {
      return detail::make_sort_problem(detail::make_column(problem_.keys.outputs.iterator), no_values{}, by_keys);
    }
  }

  cudaError_t sort(call_context call) const {
    const sort_start start{column_buffer::output};
    if constexpr (IsBatch && is_known) {
      return detail::sort_each_row(call, sort_problem(), host_size{segments_}, pitch_, start);
    } else if constexpr (IsBatch) {
      const sort_segments<result_offsets, result_offsets> offsets{{pitch_, nullptr}, {pitch_, counts_}};
      return detail::sort_each_segment(call, sort_problem(), host_size{segments_ * pitch_}, host_size{segments_},
                                       offsets, start, pitch_);
    } else if constexpr (is_known) {
      return detail::sort_whole(call, sort_problem(), host_size{pitch_}, start);
    } else {
      return detail::sort_whole(call, sort_problem(), detail::make_device_size(counts_, 0, pitch_), start);
    }
  }

  const Problem& problem_;
  std::int64_t segments_, pitch_;
  std::int64_t* counts_;
  target target_{};
  nested_storage for_sort_{};
};

/// Where any order will do, the results are still put in order if they are few of many, since that is the quickest way
/// to drop the others.
inline selection_end end_of_top_k(std::int64_t longest, std::int64_t most_k, std::int64_t most_ranked,
                                  bool needs_order) {
  if (most_k > most_ranked) return needs_order ? selection_end::bounded : selection_end::written;
  const bool takes_much =
      !detail::is_few(most_k, warp_threads) && large_k_ratio * most_k > longest && longest <= least_list_limit;
  return takes_much && !needs_order ? selection_end::written : selection_end::ranked;
}

/// Both phases of a top-k.
template <bool IsBatch, class Problem>
cudaError_t run_top_k(call_context call, Problem problem, std::int64_t segments, std::int64_t longest,
                      bool needs_order) {
  device_properties device{};
  CUB_EXT_TRY(describe(device));
  const plan_thresholds thresholds = thresholds_of(call);
  const std::int64_t most_k = smaller(problem.ks.size.capacity, longest);
  const std::int64_t most_ranked =
      smaller(most_ranked_bytes / bytes_of<typename Problem::order_type::candidate>, thresholds.ranked_results);
  problem.end = end_of_top_k(longest, most_k, most_ranked, needs_order);

  selection_request request{segments, longest, most_k, smaller(most_k, most_ranked)};
  request.keeps_first = problem.end == selection_end::ranked;
  request.needs_bounds = problem.end == selection_end::bounded;
  request.is_ragged = Problem::is_ragged;
  const selection_plan plan = detail::plan_selection<Problem>(request, device, thresholds);
  storage_layout space(call);
  const selection_launch<Problem> select(space, plan, request);
  const bool is_empty = segments == 0 || most_k == 0;
  if (problem.end != selection_end::bounded) {
    if (!space.ready()) return space.status();
    return is_empty ? cudaSuccess : select(problem, /*is_last=*/true, call.stream);
  }

  sorted_results<Problem, IsBatch> sort(space, problem, request, plan.slot_list.count, device);
  if (!space.ready()) return space.status();
  if (is_empty) return cudaSuccess;
  if constexpr (sorted_results<Problem, IsBatch>::is_known) {
    if (most_k == longest) return sort.take_all(call.stream);
  }
  CUB_EXT_TRY(select(problem, /*is_last=*/false, call.stream));
  return sort(select.slot_list(), call.stream);
}

/// `order` is a decomposer or a comparator.
template <bool Greatest, bool IsBatch, class Keys, class Values, class Sizes, class K, class Order>
cudaError_t top_k(call_context call, Keys keys, Values values, Sizes sizes, K k, std::int64_t segments, Order order) {
  static_assert(is_cccl_deferred<Sizes> || !may_be_unbounded<Sizes>,
                "a size on the device needs a capacity: args::deferred{count, args::bounds(0, capacity)}");
  const auto each_size = detail::as_segment_numbers(sizes);
  const auto each_k = detail::as_segment_numbers(k);
  if (each_k.size.capacity < 0 || !detail::is_selectable(segments, each_size.size.capacity))
    return cudaErrorInvalidValue;
  const bool needs_order = !waives_order<K> && !call.waives_order;
  const auto run = [&](auto of_candidates, std::int64_t longest) {
    using problem = top_k_problem<Keys, Values, decltype(of_candidates), decltype(detail::as_segment_numbers(sizes)),
                                  decltype(detail::as_segment_numbers(k))>;
    return detail::run_top_k<IsBatch>(call, problem{keys, values, of_candidates, each_size, each_k}, segments, longest,
                                      needs_order);
  };
  return detail::with_candidate_order<is_narrow_size<Sizes>>(
      call, detail::selection_order_of<typename Keys::item, Greatest>(order), each_size.size.capacity, run);
}

/// The values of a top-k that writes positions, which are refused if their type cannot hold them.
template <bool Greatest, bool IsBatch, class Position, class Keys, class Positions, class Sizes, class K, class Order>
cudaError_t arg_top_k(call_context call, Keys keys, Positions positions, Sizes sizes, K k, std::int64_t segments,
                      Order order) {
  if (!detail::can_number<Position>(detail::as_segment_numbers(sizes).size.capacity)) return cudaErrorInvalidValue;
  return detail::top_k<Greatest, IsBatch>(call, keys,
                                          detail::make_batched_column(for_every_segment<own_positions>{}, positions),
                                          sizes, k, segments, order);
}

CUB_EXT_DETAIL_END

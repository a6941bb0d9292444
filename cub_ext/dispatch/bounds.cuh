// Chooses how to find the bounds of needles in a sorted range, and launches that.
#pragma once

#include <cub_ext/agent/search/lookups.cuh>
#include <cub_ext/agent/search/sorted_bounds.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/merge.cuh>

CUB_EXT_DETAIL_BEGIN

/// The type in which an output holds row indices.
template <class Out, class Value = output_value_of<typename decltype(detail::as_sink(std::declval<Out>()))::iterator,
                                                   std::int64_t>>
using row_index_of = std::conditional_t<std::is_integral_v<Value>, Value, std::int64_t>;

template <class Out, class Size>
bool can_index(Size rows) {
  return detail::can_hold<row_index_of<Out>>(detail::as_size(rows).capacity);
}

template <sought What, class Out>
auto make_one_result(Out out) {
  return one_result<What, decltype(detail::unwrap(out))>{detail::unwrap(out)};
}

template <class LowerOut, class UpperOut>
auto make_both_bounds(LowerOut lower, UpperOut upper) {
  return both_bounds<decltype(detail::unwrap(lower)), decltype(detail::unwrap(upper))>{detail::unwrap(lower),
                                                                                       detail::unwrap(upper)};
}

template <class Results, class Range, class Size, class Less>
auto make_searched_range(Range range, Size size, Less less) {
  return searched_range<decltype(detail::unwrap(range)), decltype(detail::as_size(size)),
                        needle_order<Results::wanted, Less>>{
      detail::unwrap_input(range), detail::as_size(size), {less}};
}

template <class Range, class Needles, class Size, class Results, class Way>
cudaError_t look_up(const Range& range, Needles needles, Size count, Results results, Way way, cudaStream_t stream) {
  if (range.size.capacity < 0) return cudaErrorInvalidValue;
  return detail::for_each(lookup_problem<Needles, Range, Results, Way>{needles, range, results, way}, count, stream);
}

/// Whether `find_bounds` may be quicker than `bisect_bounds` for so many needles.
inline bool bounds_gain_from_storage(std::int64_t needles) { return needles >= least_guided_needles; }

/// For needles in any order, without storage.
template <class Range, class RangeSize, class Needles, class Size, class Results, class Less>
cudaError_t bisect_bounds(Range items, RangeSize num_items, Needles values, Size num_values, Results results, Less less,
                          cudaStream_t stream) {
  return detail::look_up(detail::make_searched_range<Results>(items, num_items, less), detail::unwrap_input(values),
                         num_values, results, by_bisection{}, stream);
}

/// Has no `bits` where the range or the needles are too few to pay for it. Its storage never shrinks as they grow.
template <class Item>
sampled_index<Item> reserve_index(storage_layout& space, std::int64_t items, std::int64_t needles) {
  sampled_index<Item> index{nullptr, 0, 5};
  while (bytes_of<Item> << index.shift < bytes_per_sample) ++index.shift;
  const std::int64_t finest = items >> index.shift;
  const std::int64_t most = smaller<std::int64_t>(needles / 4, most_sample_bytes / bytes_of<Item>);
  while (finest >> index.bits > 0 && most >> index.bits > 1) ++index.bits;
  if (items < least_guided_bytes / bytes_of<Item>) return {};
  if (index.bits < index.least_bits || !bounds_gain_from_storage(needles)) return {};
  while (items >> index.shift >> index.bits > 0) ++index.shift;
  index.samples = space.take<uninitialized<Item>>(index.start_of(0) + smaller<std::int64_t>(finest, 1 << index.bits) +
                                                  index.node_items);
  return index;
}

/// For needles in any order.
template <class Range, class RangeSize, class Needles, class Size, class Results, class Less>
cudaError_t find_bounds(call_context call, Range items, RangeSize num_items, Needles values, Size num_values,
                        Results results, Less less) {
  auto range = detail::make_searched_range<Results>(items, num_items, less);
  auto needles = detail::unwrap_input(values);
  auto count = detail::as_size(num_values);
  storage_layout space(call);
  space.require(range.size.capacity >= 0 && count.capacity >= 0);
  const std::int64_t guides = count.capacity / needles_per_guide + 2;
  const bool are_dense =
      range.size.capacity / larger(most_bytes_per_window_needle / bytes_of<value_of<Range>>, 1) <= count.capacity;
  const by_guides<value_of<Range>> way{
      space.take<std::int64_t>(guides),
      detail::reserve_index<value_of<Range>>(space, range.size.capacity, count.capacity), space.take<bool>(1),
      are_dense};
  if (!space.ready()) return space.status();
  if (way.index.bits == 0) return detail::look_up(range, needles, num_values, results, by_bisection{}, call.stream);

  CUB_EXT_TRY(detail::for_each(
      guides_problem<decltype(needles), decltype(count), decltype(range)>{needles, count, range, way.guides}, guides,
      call.stream));
  CUB_EXT_TRY(detail::for_each(sampling_problem<decltype(count), decltype(range)>{count, range, way},
                               range.size.capacity >> way.index.shift, call.stream));
  return detail::look_up(range, needles, num_values, results, way, call.stream);
}

/// Whether the results of a search for `count` needles may lie where the `needles` do. Those in temporary storage
/// cannot.
template <class Needles, class Results>
bool may_overwrite(item_span<Needles> /*needles*/, const Results& /*results*/) {
  return false;
}

template <class Needles, sought What, class Out>
bool may_overwrite(item_span<Needles> needles, const one_result<What, Out>& results) {
  return !is_computed<Needles> && !detail::are_apart(needles, detail::span_of(results.out, needles.count));
}

template <class Needles, class LowerOut, class UpperOut>
bool may_overwrite(item_span<Needles> needles, const both_bounds<LowerOut, UpperOut>& results) {
  return !detail::is_apart_from(needles, detail::span_of(results.lower_out, needles.count),
                                detail::span_of(results.upper_out, needles.count));
}

/// For sorted needles. Storage is that of the merge either way, so that it never shrinks as an input grows.
template <class Range, class RangeSize, class Needles, class Size, class Results, class Less>
cudaError_t find_sorted_bounds(call_context call, Range items, RangeSize num_items, Needles values, Size num_values,
                               Results results, Less less) {
  if constexpr (!moves_as_bytes<value_of<Range>> || !moves_as_bytes<value_of<Needles>>) {
    return detail::find_bounds(call, items, num_items, values, num_values, results, less);
  } else {
    auto range = detail::make_searched_range<Results>(items, num_items, less);
    auto needles = detail::unwrap_input(values);
    auto sizes = detail::make_two_sizes(num_values, num_items);
    using inputs = sorted_inputs<decltype(needles), decltype(range.items), decltype(range.order), decltype(sizes)>;
    const sorted_bounds_problem<inputs, Results> merging{{needles, range.items, range.order, sizes}, results};
    constexpr int ratio = larger(bytes_per_sorted_needle / bytes_of<value_of<Range>>, 16);
    if (call.storage == nullptr || sizes.first.capacity > sizes.second.capacity / ratio)
      return detail::run_merge_path(call, merging,
                                    detail::may_overwrite(detail::span_of(needles, sizes.first.capacity), results));
    std::size_t needed = 0;
    CUB_EXT_TRY(detail::run_merge_path({nullptr, needed, call.stream}, merging));
    if (call.bytes < needed) return cudaErrorInvalidValue;
    return detail::look_up(range, needles, num_values, results, by_bisection{}, call.stream);
  }
}

template <class Keys, class Size, class Offsets, class KeyCount>
cudaError_t keys_to_offsets(call_context call, Keys keys, Size size, Offsets offsets, KeyCount num_keys) {
  static_assert(std::is_integral_v<value_of<Keys>>, "keys must be integers");
  if (!detail::can_index<Offsets>(size)) return cudaErrorInvalidValue;
  return detail::find_sorted_bounds(call, keys, size, indices<std::int64_t>{}, detail::one_more_than(num_keys),
                                    detail::make_one_result<sought::lower>(offsets), key_below_number{});
}

CUB_EXT_DETAIL_END

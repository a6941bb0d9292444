// Top-k, ranks and quantiles as one call. Include one_call.cuh instead.
#pragma once

#include <cub_ext/device/device_batched_topk.cuh>
#include <cub_ext/device/device_rank.cuh>
#include <cub_ext/device/device_segmented_rank.cuh>
#include <cub_ext/device/one_call/sort.cuh>
#include <cub_ext/dispatch/nth_element.cuh>

CUB_EXT_DETAIL_BEGIN

namespace needs {

template <class In, class Out>
using picked_range = picked<iterator_of<In>, iterator_of<Out>>;

/// Each item of both ranges is an iterator.
template <class In, class Out>
using picked_ranges = picked<item<iterator_of<In>>, item<iterator_of<Out>>>;

template <class In, class Out, class Less>
using ordered_range = all_of<picked_range<In, Out>, selection_order<iterator_of<In>, Less>>;

template <class In, class Out, class Less>
using ordered_ranges = all_of<picked_ranges<In, Out>, selection_order<item<iterator_of<In>>, Less>>;

}  // namespace needs

/// The most items that a top-k of `keys` writes.
template <class Keys, class K>
std::int64_t most_written(const Keys& keys, K k) {
  return smaller(detail::capacity_of(keys), detail::as_segment_numbers(k).size.capacity);
}

template <class List>
std::int64_t length_of(List list) {
  return list_form<List>::of(list).size();
}

CUB_EXT_DETAIL_END

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Writes the `k` greatest `keys`, to `keys_out`, the greatest first. With another comparator as `less`, it takes those
/// that a sort by it would put first. Of equal keys, the earlier comes first. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class KeysOut, class K, class Less = cuda::std::greater<>>
void top_k(Keys&& keys, KeysOut&& keys_out, K k, Less less = {}, const env& where = {}) {
  using needs = detail::needs::ordered_range<Keys, KeysOut, Less>;
  if constexpr (needs::value) {
    const std::int64_t most = detail::most_written(keys, k);
    CUB_EXT_ONE_DISPATCH((detail::top_k<false, false>),
                         detail::batch_of_one(detail::start_of(keys), CUB_EXT_HOLDING(keys_out, most)),
                         detail::no_values{}, detail::size_of(keys), k, 1, detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Writes the `k` greatest `keys`, to `keys_out`, the greatest first, and their `values` to
/// `values_out`. With another comparator as `less`, it takes those that a sort by it would put first. Of equal keys,
/// the earlier comes first. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class KeysOut, class ValuesOut, class K, class Less = cuda::std::greater<>>
void top_k_by_key(Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out, K k, Less less = {},
                  const env& where = {}) {
  using needs = detail::needs::all_of<detail::needs::ordered_range<Keys, KeysOut, Less>,
                                      detail::needs::picked_range<Values, ValuesOut>>;
  if constexpr (needs::value) {
    const std::int64_t most = detail::most_written(keys, k);
    CUB_EXT_ONE_DISPATCH((detail::top_k<false, false>),
                         detail::batch_of_one(detail::start_of(keys), CUB_EXT_HOLDING(keys_out, most)),
                         detail::batch_of_one(CUB_EXT_AS_LONG_AS(values, keys), CUB_EXT_HOLDING(values_out, most)),
                         detail::size_of(keys), k, 1, detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Writes the `k` greatest keys of each segment, the greatest first. `keys` and `keys_out` hold an iterator for each
/// segment. `sizes` and `k` are each one number for all, or an `args::deferred_sequence`. With another comparator as
/// `less`, it takes those that a sort by it would put first. Of equal keys, the earlier comes first. No output overlaps
/// an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class KeysOut, class Sizes, class K, class Less = cuda::std::greater<>>
void batched_top_k(Keys&& keys, KeysOut&& keys_out, Sizes sizes, K k, Less less = {}, const env& where = {}) {
  using needs = detail::needs::ordered_ranges<Keys, KeysOut, Less>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_DISPATCH((detail::top_k<false, true>),
                         detail::make_batched_column(detail::start_of(keys), CUB_EXT_AS_LONG_AS(keys_out, keys)),
                         detail::no_values{}, sizes, k, detail::as_host_size(detail::size_of(keys)),
                         detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Writes the `k` greatest keys of each segment, the greatest first, and their values. `keys`, `values` and their
/// outputs hold an iterator for each segment. `sizes` and `k` are each one number for all, or an
/// `args::deferred_sequence`. With another comparator as `less`, it takes those that a sort by it would put first. Of
/// equal keys, the earlier comes first. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Values, class KeysOut, class ValuesOut, class Sizes, class K,
          class Less = cuda::std::greater<>>
void batched_top_k_by_key(Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out, Sizes sizes, K k,
                          Less less = {}, const env& where = {}) {
  using needs = detail::needs::all_of<detail::needs::ordered_ranges<Keys, KeysOut, Less>,
                                      detail::needs::picked_ranges<Values, ValuesOut>>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_DISPATCH(
        (detail::top_k<false, true>),
        detail::make_batched_column(detail::start_of(keys), CUB_EXT_AS_LONG_AS(keys_out, keys)),
        detail::make_batched_column(CUB_EXT_AS_LONG_AS(values, keys), CUB_EXT_AS_LONG_AS(values_out, keys)), sizes, k,
        detail::as_host_size(detail::size_of(keys)), detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Rearranges `keys` as `std::nth_element` does: the one that a sort by `less` would put at `rank` goes there, lesser
/// ones before it and greater ones after it. `rank` is an integer below the size, or `args::deferred`, which is
/// clamped.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Rank, class Less = cuda::std::less<>>
void nth_element(Keys&& keys, Rank rank, Less less = {}, const env& where = {}) {
  using needs = detail::needs::all_of<detail::needs::number<Rank>, detail::needs::moved_range<Keys>,
                                      detail::needs::ordered_range<Keys, Keys, Less>>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_DISPATCH(detail::nth_element, CUB_EXT_KEYS(keys), rank, detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Writes to `keys_out` the keys that a stable sort by `less` would put at the `ranks`, which are as for
/// `DeviceRank::Select`. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class KeysOut, class Ranks, class Less = cuda::std::less<>>
void select_ranks(Keys&& keys, KeysOut&& keys_out, Ranks ranks, Less less = {}, const env& where = {}) {
  using needs =
      detail::needs::all_of<detail::needs::ordered_range<Keys, KeysOut, Less>, detail::needs::rank_list<Ranks>>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_CALL(DeviceRank::Select, detail::start_of(keys), CUB_EXT_HOLDING(keys_out, detail::length_of(ranks)),
                     detail::size_of(keys), ranks, detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Writes to `keys_out` the keys that a stable sort by `less` would put at the `ranks`, and their positions to
/// `positions_out`. The ranks are as for `DeviceRank::Select`. No output overlaps an input.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class KeysOut, class Positions, class Ranks, class Less = cuda::std::less<>>
void arg_select_ranks(Keys&& keys, KeysOut&& keys_out, Positions&& positions_out, Ranks ranks, Less less = {},
                      const env& where = {}) {
  using needs =
      detail::needs::all_of<detail::needs::ordered_range<Keys, KeysOut, Less>, detail::needs::rank_list<Ranks>>;
  if constexpr (needs::value) {
    const std::int64_t count = detail::length_of(ranks);
    CUB_EXT_ONE_CALL(DeviceRank::ArgSelect, detail::start_of(keys), CUB_EXT_HOLDING(keys_out, count),
                     CUB_EXT_HOLDING(positions_out, count), detail::size_of(keys), ranks, detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Writes the median of `keys`, which are numbers, to `out`. Of an even number of keys, that is the mean of the middle
/// two.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Out>
void median(Keys&& keys, Out&& out, const env& where = {}) {
  using needs = detail::needs::quantiles<detail::iterator_of<Keys>, detail::iterator_of<Out>>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_CALL(DeviceRank::Median, detail::start_of(keys), CUB_EXT_HOLDING(out, 1), detail::size_of(keys));
  } else {
    detail::refuse<needs>();
  }
}

/// Writes to `out` the quantiles of `keys`, which are numbers, at the `fractions`, as `DeviceRank::Quantiles` does.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Out, class Fractions>
void quantiles(Keys&& keys, Out&& out, Fractions fractions, quantile_method method = quantile_method::linear,
               const env& where = {}) {
  using needs = detail::needs::quantiles<detail::iterator_of<Keys>, detail::iterator_of<Out>, Fractions>;
  if constexpr (needs::value) {
    CUB_EXT_ONE_CALL(DeviceRank::Quantiles, detail::start_of(keys), CUB_EXT_HOLDING(out, detail::length_of(fractions)),
                     detail::size_of(keys), fractions, method);
  } else {
    detail::refuse<needs>();
  }
}

/// Writes to `keys_out`, for each segment in turn, the keys that a stable sort of it by `less` would put at the
/// `ranks`, which are as for `DeviceSegmentedRank::Select`. Segment i is the keys from `begins[i]` up to `ends[i]`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class KeysOut, class Begins, class Ends, class Ranks, class Less = cuda::std::less<>>
void segmented_select_ranks(Keys&& keys, KeysOut&& keys_out, Begins&& begins, Ends&& ends, Ranks ranks, Less less = {},
                            const env& where = {}) {
  using needs = detail::needs::all_of<detail::needs::ordered_range<Keys, KeysOut, Less>,
                                      detail::needs::rank_list<Ranks>, detail::needs::offset_ranges<Begins, Ends>>;
  if constexpr (needs::value) {
    const std::int64_t count = detail::length_of(ranks) * detail::capacity_of(begins);
    CUB_EXT_ONE_CALL(DeviceSegmentedRank::Select, detail::start_of(keys), CUB_EXT_HOLDING(keys_out, count),
                     detail::capacity_of(keys), detail::size_of(begins), detail::start_of(begins),
                     CUB_EXT_AS_LONG_AS(ends, begins), ranks, detail::as_operator(less));
  } else {
    detail::refuse<needs>();
  }
}

/// Writes to `out`, for each segment in turn, its quantiles at the `fractions`, as `DeviceSegmentedRank::Quantiles`
/// does. Segment i is the keys from `begins[i]` up to `ends[i]`.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Keys, class Out, class Begins, class Ends, class Fractions>
void segmented_quantiles(Keys&& keys, Out&& out, Begins&& begins, Ends&& ends, Fractions fractions,
                         quantile_method method = quantile_method::linear, const env& where = {}) {
  using needs =
      detail::needs::all_of<detail::needs::quantiles<detail::iterator_of<Keys>, detail::iterator_of<Out>, Fractions>,
                            detail::needs::offset_ranges<Begins, Ends>>;
  if constexpr (needs::value) {
    const std::int64_t count = detail::length_of(fractions) * detail::capacity_of(begins);
    CUB_EXT_ONE_CALL(DeviceSegmentedRank::Quantiles, detail::start_of(keys), CUB_EXT_HOLDING(out, count),
                     detail::capacity_of(keys), detail::size_of(begins), detail::start_of(begins),
                     CUB_EXT_AS_LONG_AS(ends, begins), fractions, method);
  } else {
    detail::refuse<needs>();
  }
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext

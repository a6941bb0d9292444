// What the host can see of the memory behind an iterator. A plan that needs two arguments to be apart asks here.
#pragma once

#include <cuda/std/utility>  // Declares `tuple`, whose own header is slow to compile.

#include <cub_ext/core/outputs.cuh>

CUB_EXT_DETAIL_BEGIN

/// The first `count` items of an iterator.
template <class It>
struct item_span {
  It first;
  std::int64_t count;
};

template <class It>
auto span_of(It first, std::int64_t count) {
  return item_span<decltype(detail::unwrap(first))>{detail::unwrap(first), count};
}

/// Where a call may write up to `count` items. One that appends may write them at any distance from the start.
template <class Sink, class Counter>
auto span_of(const Sink& sink, std::int64_t count, const Counter& /*counter*/) {
  constexpr std::int64_t beyond_any_device = std::int64_t{1} << 48;
  return detail::span_of(sink.items, sink.most(Counter::appends ? beyond_any_device : count));
}

template <class It, class = void>
inline constexpr bool is_counting_iterator = false;
template <class It>
inline constexpr bool is_counting_iterator<It, std::enable_if_t<std::is_arithmetic_v<value_of<It>>>> =
    std::is_class_v<It> && !is_transform_iterator<It> && std::is_constructible_v<It, value_of<It>> &&
    alignof(It) == alignof(value_of<It>) && sizeof(It) == sizeof(value_of<It>);

/// Whether `It` counts or discards, and so touches no memory. An output without a value type may write anywhere.
template <class It>
inline constexpr bool touches_no_memory =
    is_counting_iterator<It> || (!std::is_void_v<value_of<It>> && detail::is_placeholder<value_of<It>>());

template <class It>
constexpr bool repeats_items();

template <class... Columns>
constexpr bool repeats_columns(const cuda::std::tuple<Columns...>* /*columns*/) {
  return (detail::repeats_items<decltype(detail::unwrap(std::declval<Columns>()))>() && ...);
}

/// Whether an input is known to give the same item at each read. Another may draw a random one.
template <class It>
constexpr bool repeats_items() {
  if constexpr (is_zip_iterator<It>) {
    using columns = std::decay_t<decltype(std::declval<It>().get_iterator_tuple())>;
    return detail::repeats_columns(static_cast<const columns*>(nullptr));
  } else {
    return std::is_pointer_v<It> || is_counting_iterator<It>;
  }
}

template <class Columns, class Holds, std::size_t... Index>
bool holds_for_each(const Columns& columns, std::int64_t count, Holds holds,
                    std::index_sequence<Index...> /*indices*/) {
  using cuda::std::get;
  return (holds(detail::span_of(get<Index>(columns), count)) && ...);
}

/// Whether `holds(span)` for the span of each column of a zip.
template <class Zip, class Holds>
bool holds_for_columns(item_span<Zip> zip, Holds holds) {
  using columns = std::decay_t<decltype(zip.first.get_iterator_tuple())>;
  return detail::holds_for_each(zip.first.get_iterator_tuple(), zip.count, holds,
                                std::make_index_sequence<cuda::std::tuple_size<columns>::value>{});
}

/// Whether the spans are known to share no memory. Where an iterator computes its addresses, they are not.
template <class First, class Second>
bool are_apart([[maybe_unused]] item_span<First> a, [[maybe_unused]] item_span<Second> b) {
  if constexpr (touches_no_memory<First> || touches_no_memory<Second>) {
    return true;
  } else if constexpr (is_zip_iterator<First>) {
    return detail::holds_for_columns(a, [&](auto column) { return detail::are_apart(column, b); });
  } else if constexpr (is_zip_iterator<Second>) {
    return detail::are_apart(b, a);
  } else if constexpr (std::is_pointer_v<First> && std::is_pointer_v<Second>) {
    const auto ends_before = [](auto earlier, auto later) {
      const auto begin = reinterpret_cast<std::uintptr_t>(earlier.first);
      const auto bytes = static_cast<std::uintptr_t>(earlier.count) * sizeof(*earlier.first);
      return begin + bytes <= reinterpret_cast<std::uintptr_t>(later.first);
    };
    return ends_before(a, b) || ends_before(b, a);
  } else {
    return false;
  }
}

/// Whether `input` is known to be apart from each of the `outputs`.
template <class Input, class... Outputs>
bool is_apart_from([[maybe_unused]] Input input, Outputs... outputs) {
  return (detail::are_apart(input, outputs) && ...);
}

CUB_EXT_DETAIL_END

// Turns the arrays that CUB's sorts take into columns.
#pragma once

#include <cub_ext/agent/sort/orders/radix.cuh>
#include <cub_ext/dispatch/sort.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Buffer>
using if_double_buffer = std::enable_if_t<std::is_same_v<decltype(std::declval<Buffer&>().selector), int>, int>;

/// Keys or values that go from one array to another, which may be the same one.
template <class T, class In = const T*>
struct two_arrays {
  static constexpr bool has_spare = false;
  using item = T;
  In input;
  T* output;

  auto column(bool /*swaps*/) const { return moved_column<In, T*>{input, output, nullptr}; }
  void swap() const {}

  bool is_in_place() const {
    if constexpr (std::is_pointer_v<In>) return input == output;
    return false;
  }
};

/// Keys or values in a `DoubleBuffer`. If the sort `swaps`, it ends in the other array.
template <class T>
struct double_buffer {
  static constexpr bool has_spare = true;
  using item = T;
  T* current;
  T* alternate;
  int& selector;

  auto column(bool swaps) const {
    return moved_column<const T*, T*>{nullptr, swaps ? alternate : current, swaps ? current : alternate};
  }
  void swap() const { selector ^= 1; }
};

template <class T>
two_arrays<T> arrays_of(const T* input, T* output) {
  return {input, output};
}

template <class T, template <class> class Buffer>
double_buffer<T> arrays_of(Buffer<T>& buffer) {
  return {buffer.Current(), buffer.Alternate(), buffer.selector};
}

/// As in CUB, values of an empty type, such as `NullType`, are none.
template <class... Arrays>
auto values_of(Arrays&... arrays) {
  if constexpr (std::is_empty_v<typename decltype(detail::arrays_of(arrays...))::item>) {
    return no_values{};
  } else {
    return detail::arrays_of(arrays...);
  }
}

/// Whether one column's input is apart from one column's output, which may be the same column's.
template <class Read, class Written>
bool reads_apart([[maybe_unused]] const Read& read, [[maybe_unused]] const Written& written,
                 [[maybe_unused]] std::int64_t size) {
  if constexpr (!are_given<Read> || !are_given<Written>) {
    return true;
  } else {
    return detail::are_apart(detail::span_of(read.input, size), detail::span_of(written.output, size));
  }
}

/// CUB's passes read all of the input before they write any output, so the arrays may overlap in any way. Ours need
/// each output to be its own input, or apart from both inputs.
template <class Keys, class Values>
sort_start start_in_input(const Keys& keys, const Values& values, std::int64_t size) {
  const bool keys_are_apart = detail::reads_apart(keys, keys, size);
  const bool values_are_apart = detail::reads_apart(values, values, size);
  const bool columns_cross = !detail::reads_apart(keys, values, size) || !detail::reads_apart(values, keys, size);
  bool are_shifted = !keys_are_apart && !keys.is_in_place();
  if constexpr (are_given<Values>) are_shifted |= !values_are_apart && !values.is_in_place();
  sort_start start{column_buffer::input};
  start.copies_input = columns_cross || are_shifted;
  start.input_is_apart = keys_are_apart && values_are_apart && !columns_cross;
  return start;
}

/// Runs `sort(problem, start)`. If the arrays are a `DoubleBuffer`'s and it `may_swap`, the result is in the other one.
template <class Keys, class Values, class Order, class Sort>
cudaError_t sort_arrays(call_context call, Keys keys, Values values, [[maybe_unused]] std::int64_t size, Order order,
                        bool may_swap, Sort sort) {
  const bool swaps = Keys::has_spare && may_swap;
  sort_start start{swaps ? column_buffer::spare : column_buffer::output, true};
  if constexpr (!Keys::has_spare) start = detail::start_in_input(keys, values, size);
  if constexpr (are_given<Values>) {
    CUB_EXT_TRY(sort(detail::make_sort_problem(keys.column(swaps), values.column(swaps), order), start));
  } else {
    CUB_EXT_TRY(sort(detail::make_sort_problem(keys.column(swaps), values, order), start));
  }
  if (swaps && call.storage != nullptr) {
    keys.swap();
    if constexpr (are_given<Values>) values.swap();
  }
  return cudaSuccess;
}

/// `bits` is a `begin_bit` and an `end_bit`, or nothing.
template <bool Descending, class Keys, class Values, class Size, class Count, class Begins, class Ends, class... Bits>
cudaError_t segmented_sort(call_context call, Keys keys, Values values, Size size, Count count, Begins begins,
                           Ends ends, Bits... bits) {
  const radix_order<typename Keys::item, whole_key> order(Descending, {}, bits...);
  const auto segments = detail::make_sort_segments(begins, ends);
  if (!order.valid()) return cudaErrorInvalidValue;
  return detail::sort_arrays(
      call, keys, values, detail::as_size(size).capacity, order, false, [&](auto problem, sort_start start) {
        return detail::sort_each_segment(call, problem, detail::as_size(size), detail::as_size(count), segments, start);
      });
}

template <bool Descending, class Key, class Values, class Count>
cudaError_t row_sort(call_context call, two_arrays<Key> keys, Values values, Count num_rows, std::int64_t length) {
  const auto rows = detail::as_size(num_rows);
  const radix_order<Key, whole_key> order(Descending, {});
  return detail::sort_arrays(
      call, keys, values, detail::items_in(rows.capacity, length), order, /*may_swap=*/false,
      [&](auto problem, sort_start start) { return detail::sort_each_row(call, problem, rows, length, start); });
}

template <bool Descending, class Key, class Position, class Count>
cudaError_t row_arg_sort(call_context call, two_arrays<Key> keys, Position* positions, Count rows,
                         std::int64_t length) {
  if (!detail::can_number<Position>(length)) return cudaErrorInvalidValue;
  const two_arrays<Position, positions_in_rows> values{{length}, positions};
  return detail::row_sort<Descending>(call, keys, values, rows, length);
}

CUB_EXT_DETAIL_END

// Turns the two ways to name an axis into one: iterators with an `AxisShape`, and `mdspan`s with the axis's number.
#pragma once

#include <cub_ext/core/axis_shape.cuh>
#include <cub_ext/dispatch/extents.cuh>

CUB_EXT_DETAIL_BEGIN

/// What a call takes as an array, which is an iterator unless a specialisation says otherwise.
template <class Array>
struct array_traits {
  static constexpr bool is_span = false;
  static constexpr bool is_dense = true;
  using iterator = Array;

  static iterator start(const Array& array) { return array; }
};

template <class Element, class Extents, class Layout, class Accessor>
struct array_traits<cuda::std::mdspan<Element, Extents, Layout, Accessor>> {
  static constexpr bool is_span = true;
  static constexpr bool is_row_major = std::is_same_v<Layout, cuda::std::layout_right>;
  static constexpr bool is_dense = (is_row_major || std::is_same_v<Layout, cuda::std::layout_left>) &&
                                   std::is_base_of_v<cuda::std::default_accessor<Element>, Accessor>;
  using span = cuda::std::mdspan<Element, Extents, Layout, Accessor>;
  using iterator = Element*;

  static iterator start(const span& array) { return array.data_handle(); }
  static span span_in(const span& array) { return array; }
};

template <class Accumulator, class Array>
struct array_traits<args::accumulated_input<Accumulator, Array>> : array_traits<Array> {
  using input = args::accumulated_input<Accumulator, Array>;
  using iterator = args::accumulated_input<Accumulator, typename array_traits<Array>::iterator>;

  static iterator start(const input& array) { return {array_traits<Array>::start(array.items)}; }
  static Array span_in(const input& array) { return array.items; }
};

template <class Array>
using array_iterator = typename array_traits<Array>::iterator;

template <class Array>
array_iterator<Array> array_start(const Array& array) {
  return array_traits<Array>::start(array);
}

/// Whether a call's outputs have an item for each item of its input, or for each line.
enum class axis_result : std::uint8_t { each_item, each_line };

inline constexpr AxisShape invalid_shape{-1, -1, -1};

/// The extent of the dimension that is so many `steps` from the one whose index changes most slowly.
template <class Span>
std::int64_t extent_from_slowest(const Span& span, int steps) {
  constexpr auto rank = static_cast<int>(Span::rank());
  return static_cast<std::int64_t>(span.extent(array_traits<Span>::is_row_major ? steps : rank - 1 - steps));
}

/// Whether `out` has the extents and the order of the results for `in`. A reduction's axis has an extent of one, or is
/// left out. An iterator is taken on trust.
template <class In, class Out>
bool fits_results([[maybe_unused]] const In& in, [[maybe_unused]] int axis_steps, [[maybe_unused]] axis_result result,
                  [[maybe_unused]] const Out& out) {
  if constexpr (array_traits<Out>::is_span) {
    constexpr auto rank = static_cast<int>(Out::rank());
    const bool drops_axis = result == axis_result::each_line && Out::rank() + 1 == In::rank();
    if (!drops_axis && Out::rank() != In::rank()) return false;
    if (rank > 1 && array_traits<Out>::is_row_major != array_traits<In>::is_row_major) return false;
    if constexpr (rank > 0) {
      for (int steps = 0; steps < rank; ++steps) {
        const int source = drops_axis && steps >= axis_steps ? steps + 1 : steps;
        const bool is_reduced = result == axis_result::each_line && source == axis_steps;
        const std::int64_t expected = is_reduced ? 1 : detail::extent_from_slowest(in, source);
        if (detail::extent_from_slowest(out, steps) != expected) return false;
      }
    }
  }
  return true;
}

/// The shape of a call's input, or an invalid one if it has no such axis or an output does not fit.
template <class Input, class Axis, class... Outputs>
AxisShape shape_along([[maybe_unused]] const Input& input, const Axis& axis, [[maybe_unused]] axis_result result,
                      [[maybe_unused]] const Outputs&... outputs) {
  if constexpr (std::is_same_v<Axis, AxisShape>) {
    return axis;
  } else {
    const auto in = array_traits<Input>::span_in(input);
    constexpr auto rank = static_cast<int>(decltype(in)::rank());
    const auto number = static_cast<std::int64_t>(axis);
    if (number < 0 || number >= rank) return invalid_shape;
    const auto axis_steps = static_cast<int>(array_traits<Input>::is_row_major ? number : rank - 1 - number);
    if (!(detail::fits_results(in, axis_steps, result, outputs) && ...)) return invalid_shape;
    AxisShape shape{1, detail::extent_from_slowest(in, axis_steps), 1};
    for (int steps = 0; steps < rank; ++steps) {
      if (steps < axis_steps) shape.outer = detail::items_in(shape.outer, detail::extent_from_slowest(in, steps));
      if (steps > axis_steps) shape.inner = detail::items_in(shape.inner, detail::extent_from_slowest(in, steps));
    }
    return shape;
  }
}

CUB_EXT_DETAIL_END

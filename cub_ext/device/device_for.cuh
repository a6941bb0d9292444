#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/extents.cuh>

#define CUB_EXT_FOR_CALL(Name, types, parameters, ...) \
  CUB_EXT_CALL_WITHOUT_STORAGE(Name, types, parameters, detail::for_each(call, __VA_ARGS__))

namespace cub_ext {

/// Calls a function once for each index or item, in no particular order, and ignores what it returns.
///
/// Each call has the forms in call_forms.cuh, but needs no storage: it asks for one byte, and allocates none.
struct DeviceFor {
  /// Calls `op(i)` for each `i` below `shape`.
  CUB_EXT_FOR_CALL(Bulk, (class Shape, class Operator), (Shape shape, Operator op),
                   detail::on_indices<std::conditional_t<std::is_integral_v<Shape>, Shape, std::int64_t>, Operator>{op},
                   shape)

  /// Calls `op` with a reference to each item.
  CUB_EXT_FOR_CALL(ForEachN, (class It, class Size, class Operator), (It first, Size num_items, Operator op),
                   detail::on_items<detail::on_references>(first, op), num_items)

  /// The same from `first` to `last`.
  CUB_EXT_FOR_CALL(ForEach, (class It, class Operator), (It first, It last, Operator op),
                   detail::on_items<detail::on_references>(first, op), last - first)

  /// Calls `op` on each item. If `op` takes it by value, several loads are in flight before the first call.
  CUB_EXT_FOR_CALL(ForEachCopyN, (class It, class Size, class Operator), (It first, Size num_items, Operator op),
                   detail::on_items<detail::on_copies>(first, op), num_items)

  /// `ForEachCopyN` of the items from `first` to `last`.
  CUB_EXT_FOR_CALL(ForEachCopy, (class It, class Operator), (It first, It last, Operator op),
                   detail::on_items<detail::on_copies>(first, op), last - first)

  /// Calls `op(index, coordinates...)` for each point; the last coordinate runs fastest. Fails if `Index` cannot count
  /// them.
  CUB_EXT_FOR_CALL(ForEachInExtents, (class Index, std::size_t... Extents, class Operator),
                   (const cuda::std::extents<Index, Extents...>& extents, Operator op),
                   detail::on_points<cuda::std::layout_right>(extents, op), detail::count_points(extents))

  /// The same in the order of a mapping of `layout_right`, or of `layout_left`, where the first coordinate runs
  /// fastest.
  CUB_EXT_FOR_CALL(ForEachInLayout, (class Mapping, class Operator), (const Mapping& layout_mapping, Operator op),
                   detail::on_points<typename Mapping::layout_type>(layout_mapping.extents(), op),
                   detail::count_points(layout_mapping.extents()))
};

}  // namespace cub_ext

#undef CUB_EXT_FOR_CALL

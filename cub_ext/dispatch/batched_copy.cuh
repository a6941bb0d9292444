// Builds the batched copies from a call's arguments.
#pragma once

#include <cub_ext/agent/merge_path/problems/batched_copy.cuh>
#include <cub_ext/dispatch/expand.cuh>

CUB_EXT_DETAIL_BEGIN

/// The size of an item if ranges from `In` to `Out` can move as bytes, and otherwise zero.
template <class In, class Out>
inline constexpr int plain_item_bytes = 0;
template <class In, class T>
inline constexpr int plain_item_bytes<In, T*> = points_to<In, T> && std::is_trivially_copyable_v<T> ? bytes_of<T> : 0;

template <int ItemBytes, class Inputs, class Outputs, class Sizes, class Count>
cudaError_t batched_copy(call_context call, Inputs inputs, Outputs outputs, Sizes sizes, Count count) {
  static_assert(std::is_integral_v<value_of<Sizes>>, "the sizes of ranges must be integers");
  static_assert(ItemBytes == 0 || (std::is_pointer_v<value_of<Inputs>> && std::is_pointer_v<value_of<Outputs>>),
                "the buffers of a memcpy must be plain pointers: DeviceCopy takes any iterators");
  using ranges_type = copied_ranges<ItemBytes, decltype(detail::unwrap(inputs)), decltype(detail::unwrap(outputs)),
                                    decltype(detail::unwrap(sizes))>;
  const ranges_type ranges{detail::unwrap_input(inputs), detail::unwrap_input(outputs), detail::unwrap_input(sizes)};
  const auto size = detail::as_size(count);
  storage_layout space(call);
  space.require(size.capacity >= 0);
  const counts_expansion start(space, computed<std::int64_t, ranges_type>{ranges}, size,
                               detail::as_counter(space.take<std::int64_t>(1)), copying<ranges_type>{ranges});
  if (!space.ready()) return space.status();
  return size.capacity > 0 ? start(call.stream) : cudaSuccess;
}

CUB_EXT_DETAIL_END

// Builds the batched copies from a call's arguments.
#pragma once

#include <cub_ext/agent/segments/problems/batched_copy.cuh>
#include <cub_ext/dispatch/line.cuh>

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
  using units = computed<std::int64_t, ranges_type>;
  using measuring = measuring_launch<computed<int, no_offset>, units, decltype(detail::as_size(count)), zeroing_draws>;
  auto* const drawn = space.take<unsigned>(1);
  const measuring measure(space, {}, units{ranges}, size);
  const line_launch<batched_copy_problem<typename measuring::line_type, ranges_type>> start(space);
  if (!space.ready()) return space.status();
  if (size.capacity == 0) return cudaSuccess;
  CUB_EXT_TRY(measure({drawn}, call.stream));
  return start({measure.line(), ranges}, {0, true, 1, drawn}, call.stream);
}

CUB_EXT_DETAIL_END

// Partitions in place: the selected items close up while the rejected ones go to temporary storage, and then rejoin.
#pragma once

#include <cub_ext/agent/for_each/problems/rejoin.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/select.cuh>

CUB_EXT_DETAIL_BEGIN

template <rejected_order Order, class Test, class Data, class Count, class Size>
cudaError_t partition_in_place(call_context call, Test test, Data data, Count count, Size num_items) {
  auto size = detail::as_size(num_items);
  storage_layout space(call);
  auto* const rejected = space.take<value_of<Data>>(size.capacity);
  auto* const sides = space.take<std::int64_t>(2);
  auto split = detail::make_select_problem(test, detail::as_counter(count), size,
                                           detail::make_transfer<selected_and_rejected>(data, data, rejected));
  const lookback_launch<two_sided<decltype(split)>> start(space, size.capacity);
  if (!space.ready()) return space.status();
  CUB_EXT_TRY(start({split, sides}, call.stream));
  using join = rejoin<Order, decltype(detail::unwrap(data))>;
  return detail::for_each(join{rejected, detail::unwrap(data), sides},
                          divide_up<std::int64_t>(size.capacity, join::piece_items) * warp_threads, call.stream);
}

CUB_EXT_DETAIL_END

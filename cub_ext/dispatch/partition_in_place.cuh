// Partitions in place: the selected items close up while the rejected ones go to temporary storage, and then rejoin.
#pragma once

#include <cub_ext/agent/for_each/problems/rejoin.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/select.cuh>

CUB_EXT_DETAIL_BEGIN

/// `in` is `data`, or stands for it.
template <rejected_order Order, class Test, class In, class Data, class Counter, class Size>
cudaError_t partition_and_rejoin(call_context call, Test test, In in, Data data, Counter counter, Size size) {
  storage_layout space(call);
  auto* const rejected = space.take<value_of<In>>(size.capacity);
  auto* const sides = space.take<std::int64_t>(2);
  auto split = detail::make_select_problem(test, counter, size,
                                           detail::make_transfer<selected_and_rejected>(in, data, rejected));
  const lookback_launch<two_sided<decltype(split)>> start(space, size.capacity);
  if (!space.ready()) return space.status();
  CUB_EXT_TRY(start({split, sides}, call.stream));
  using join = rejoin<Order, value_of<In>, Data>;
  return detail::for_each(join{rejected, data, sides},
                          divide_up<std::int64_t>(size.capacity, join::piece_items) * warp_threads, call.stream);
}

template <rejected_order Order, class Test, class Data, class Count, class Size>
cudaError_t partition_in_place(call_context call, Test test, Data data, Count count, Size size) {
  using item = value_of<Data>;
  const auto run = [&](call_context nested, auto items) {
    return detail::partition_and_rejoin<Order>(nested, detail::for_movable_items<item>(test), items,
                                               detail::movable_output<item>(detail::unwrap(data)),
                                               detail::as_counter(count), detail::as_size(size));
  };
  return detail::with_movable_items<item>(call, data, size, run, detail::output_span(data, size, count));
}

CUB_EXT_DETAIL_END

// Builds the selection and partition problems from a call's arguments.
#pragma once

#include <cub_ext/agent/lookback/problems/select.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/dispatch/lookback.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Predicate>
item_test<Predicate> by_item(Predicate predicate) {
  return {{}, predicate};
}

template <class First, class Second>
three_way_test<First, Second> by_items(First first, Second second) {
  return {{}, first, second};
}

template <class Flags, class Predicate = to_bool>
auto by_flag(Flags flags, Predicate predicate = {}) {
  return flag_test<decltype(detail::unwrap(flags)), Predicate>{{}, detail::unwrap_input(flags), predicate};
}

template <class Predicate = to_bool>
bitmask_test by_flag(args::bitmask mask, Predicate /*predicate*/ = {}) {
  static_assert(std::is_same_v<Predicate, to_bool>, "a bit mask takes no predicate: pass it to a Flagged call");
  return {{}, static_cast<const unsigned char*>(mask.bytes), mask.offset};
}

template <class Equal>
unique_test<Equal> by_run(Equal equal) {
  return {{}, equal};
}

template <template <class...> class Destination, class In, class... Outputs>
auto make_transfer(In in, Outputs... outputs) {
  using destination = Destination<decltype(detail::as_sink(outputs))...>;
  return staged_transfer<decltype(detail::unwrap(in)), destination>{
      {}, detail::unwrap_input(in), {{}, detail::as_sink(outputs)...}};
}

template <class Test, class Counter, class Size, class Items, class Values = no_transfer>
auto make_select_problem(Test test, Counter counter, Size size, Items items, Values values = {}) {
  static_assert(!Counter::appends || !decltype(items.destination)::writes_rest,
                "a partition cannot append: it has several outputs and no count for the last");
  return select_problem<Test, Counter, Size, Items, Values>{test, counter, size, items, values};
}

/// Sends the items of `in` to `outputs`, as `Destination` arranges them.
template <template <class...> class Destination, class Test, class In, class Count, class Size, class... Outputs>
cudaError_t select(call_context call, Test test, In in, Count count, Size size, Outputs... outputs) {
  const auto items = detail::make_transfer<Destination>(in, outputs...);
  return detail::run_lookback(
      call, detail::make_select_problem(test, detail::as_counter(count), detail::as_size(size), items),
      detail::can_write(size, count, outputs...));
}

template <class In, class Out>
bool is_same_place(const In& in, const Out& out) {
  if constexpr (std::is_pointer_v<In> && std::is_pointer_v<Out>) {
    return static_cast<const void*>(in) == static_cast<const void*>(out);
  } else {
    return false;
  }
}

/// A selection by flags. Items of a word or more are read only if they are kept, unless the output is the input,
/// or the call is so small that a second wait for memory costs more than it can save.
template <class Test, class In, class Out, class Count, class Size>
cudaError_t select_flagged(call_context call, Test test, In in, Out out, Count count, Size size) {
  if constexpr (sizeof(value_of<In>) < 4) {
    return detail::select<selected_only>(call, test, in, count, size, out);
  } else {
    const gathered_transfer<decltype(detail::unwrap(in)), decltype(detail::as_sink(out))> items{
        {}, detail::unwrap_input(in), {{}, detail::as_sink(out)}};
    auto gathered = detail::make_select_problem(test, detail::as_counter(count), detail::as_size(size), items);
    auto staged = detail::make_select_problem(test, gathered.counter, gathered.size,
                                              detail::make_transfer<selected_only>(in, out));
    const std::int64_t capacity = gathered.size.capacity;
    storage_layout space(call);
    space.require(detail::can_write(size, count, out));
    const lookback_launch<decltype(gathered)> gather(space, capacity);
    const lookback_launch<decltype(staged)> stream_through(space, capacity);
    if (!space.ready()) return space.status();
    bool is_small = false;
    CUB_EXT_TRY(stream_through.find_if_small(capacity, is_small));
    const bool gathers = !is_small && !detail::is_same_place(items.in, items.destination.selected.items);
    return gathers ? gather(gathered, call.stream) : stream_through(staged, call.stream);
  }
}

template <class Keys, class Values, class KeysOut, class ValuesOut, class Count, class Size, class Equal>
cudaError_t unique_by_key(call_context call, Keys keys, Values values, KeysOut keys_out, ValuesOut values_out,
                          Count count, Size size, Equal equal) {
  const auto problem = detail::make_select_problem(
      detail::by_run(equal), detail::as_counter(count), detail::as_size(size),
      detail::make_transfer<selected_only>(keys, keys_out), detail::make_transfer<selected_only>(values, values_out));
  return detail::run_lookback(call, problem, detail::can_write(size, count, keys_out, values_out));
}

CUB_EXT_DETAIL_END

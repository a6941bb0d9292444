// Builds the selection and partition problems from a call's arguments.
#pragma once

#include <cub_ext/agent/lookback/problems/select.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/dispatch/stand_ins.cuh>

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
  using iterator = decltype(detail::unwrap(flags));
  if constexpr (moves_as_bytes<value_of<Flags>>) {
    return flag_test<iterator, Predicate>{{}, detail::unwrap_input(flags), predicate};
  } else {
    return detail::by_flag(applied<iterator, Predicate, bool>{detail::unwrap_input(flags), predicate});
  }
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

/// The same test for what `with_movable_items` gives in the place of items of type `T`. Flags stay as they are.
template <class T, class Test>
Test for_movable_items(Test test) {
  return test;
}

template <class T, class Predicate>
auto for_movable_items(item_test<Predicate> test) {
  return detail::by_item(detail::movable_test<T>(test.predicate));
}

template <class T, class First, class Second>
auto for_movable_items(three_way_test<First, Second> test) {
  return detail::by_items(detail::movable_test<T>(test.first), detail::movable_test<T>(test.second));
}

template <class T, class Equal>
auto for_movable_items(unique_test<Equal> test) {
  return detail::by_run(detail::movable_test<T>(test.equal));
}

template <template <class...> class Destination, class In, class... Outputs>
auto make_transfer(In in, Outputs... outputs) {
  using destination = Destination<decltype(detail::as_sink(outputs))...>;
  return staged_transfer<decltype(detail::unwrap(in)), destination>{
      {}, detail::unwrap_input(in), {{}, detail::as_sink(outputs)...}};
}

template <class Test, class Counter, class Size, class Items, class Values = no_values>
auto make_select_problem(Test test, Counter counter, Size size, Items items, Values values = {}) {
  static_assert(!Counter::appends || !decltype(items.destination)::writes_rest,
                "a partition cannot append: it has several outputs and no count for the last");
  return select_problem<Test, Counter, Size, Items, Values>{test, counter, size, items, values};
}

/// Sends the items of `in` to `outputs`, as `Destination` arranges them.
template <template <class...> class Destination, class Test, class In, class Count, class Size, class... Outputs>
cudaError_t select(call_context call, Test test, In in, Count count, Size size, Outputs... outputs) {
  using item = value_of<In>;
  const auto run = [&](call_context nested, auto items) {
    const auto problem = detail::make_select_problem(
        detail::for_movable_items<item>(test), detail::as_counter(count), detail::as_size(size),
        detail::make_transfer<Destination>(items, detail::movable_output<item>(outputs)...));
    return detail::run_lookback(nested, problem, detail::can_write(size, count, outputs...));
  };
  return detail::with_movable_items<item>(call, in, size, run, detail::output_span(outputs, size, count)...);
}

/// A selection by flags. Items of a word or more are read only if they are kept, unless the call may write where
/// they lie, or is so small that a second wait for memory costs more than it can save.
template <class Test, class In, class Out, class Count, class Size>
cudaError_t select_flagged(call_context call, Test test, In in, Out out, Count count, Size size) {
  if constexpr (sizeof(value_of<In>) < 4 || !moves_as_bytes<value_of<In>>) {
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
    const bool gathers =
        !is_small && detail::is_apart_from(detail::span_of(in, capacity), detail::output_span(out, size, count),
                                           detail::span_of(gathered.counter.where, 1));
    return gathers ? gather(gathered, call.stream) : stream_through(staged, call.stream);
  }
}

template <class Keys, class Values, class KeysOut, class ValuesOut, class Count, class Size, class Equal>
cudaError_t unique_by_key(call_context call, Keys keys, Values values, KeysOut keys_out, ValuesOut values_out,
                          Count count, Size size, Equal equal) {
  using key = value_of<Keys>;
  using value = value_of<Values>;
  const auto key_span = detail::output_span(keys_out, size, count);
  const auto value_span = detail::output_span(values_out, size, count);
  const auto run_with_keys = [&](call_context outer, auto movable_keys) {
    const auto run = [&](call_context nested, auto movable_values) {
      const auto problem = detail::make_select_problem(
          detail::by_run(detail::movable_test<key>(equal)), detail::as_counter(count), detail::as_size(size),
          detail::make_transfer<selected_only>(movable_keys, detail::movable_output<key>(keys_out)),
          detail::make_transfer<selected_only>(movable_values, detail::movable_output<value>(values_out)));
      return detail::run_lookback(nested, problem, detail::can_write(size, count, keys_out, values_out));
    };
    return detail::with_movable_items<value>(outer, values, size, run, key_span, value_span);
  };
  return detail::with_movable_items<key>(call, keys, size, run_with_keys, key_span, value_span);
}

CUB_EXT_DETAIL_END

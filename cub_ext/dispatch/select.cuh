// Builds the selection and partition problems from a call's arguments.
#pragma once

#include <cub_ext/agent/problems/select.cuh>
#include <cub_ext/dispatch/lookback.cuh>
#include <cub_ext/util/operands.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

template <class Predicate>
item_marker<Predicate> by_item(Predicate predicate) {
  return {{}, predicate};
}

template <class Flags, class Predicate = to_bool>
auto by_flag(Flags flags, Predicate predicate = {}) {
  return flag_marker<decltype(unwrap(flags)), Predicate>{unwrap_input(flags), predicate};
}

template <class Predicate = to_bool>
bit_marker by_flag(args::bitmask mask, Predicate /*predicate*/ = {}) {
  static_assert(std::is_same_v<Predicate, to_bool>, "a bit mask takes no predicate: pass it to a Flagged call");
  return {static_cast<const unsigned char*>(mask.bytes), mask.offset};
}

template <class Equal>
unique_marker<Equal> by_run(Equal equal) {
  return {{}, equal};
}

template <template <class...> class Destination, class In, class... Outputs>
auto make_channel(In in, Outputs... outputs) {
  using destination = Destination<decltype(as_sink(outputs))...>;
  return channel<decltype(unwrap(in)), destination>{unwrap_input(in), {as_sink(outputs)...}};
}

template <class Marker, class Counter, class Size, class Items, class Values = no_channel>
auto make_select_problem(Marker marker, Counter counter, Size size, Items items, Values values = {}) {
  static_assert(!Counter::appends || decltype(items.destination)::rest_step == 0,
                "a partition cannot append: it has several outputs and no count for the last");
  return select_problem<Marker, Counter, Size, Items, Values>{marker, counter, size, items, values};
}

/// Sends the items of `in` to `outputs`, as `Destination` arranges them.
template <template <class...> class Destination, class Marker, class In, class Count, class Size, class... Outputs>
cudaError_t select(void* storage, std::size_t& bytes, Marker marker, In in, Count count, Size size, cudaStream_t stream,
                   Outputs... outputs) {
  const auto items = make_channel<Destination>(in, outputs...);
  return run_lookback(storage, bytes, make_select_problem(marker, as_counter(count), as_size(size), items), stream,
                      can_write(size, count, outputs...));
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
template <class Marker, class In, class Out, class Count, class Size>
cudaError_t select_flagged(void* storage, std::size_t& bytes, Marker marker, In in, Out out, Count count, Size size,
                           cudaStream_t stream) {
  if constexpr (sizeof(value_of<In>) < 4) {
    return select<selected_only>(storage, bytes, marker, in, count, size, stream, out);
  } else {
    const gathering_channel<decltype(unwrap(in)), decltype(as_sink(out))> items{unwrap_input(in), {as_sink(out)}};
    auto gathered = make_select_problem(marker, as_counter(count), as_size(size), items);
    auto staged = make_select_problem(marker, gathered.counter, gathered.size, make_channel<selected_only>(in, out));
    const std::int64_t capacity = gathered.size.capacity;
    scratch space(storage, bytes);
    space.require(can_write(size, count, out));
    const lookback_launch<decltype(gathered)> gather(space, capacity);
    const lookback_launch<decltype(staged)> stream_through(space, capacity);
    if (!space.ready()) return space.status();
    bool is_small = false;
    CUB_EXT_TRY(stream_through.find_if_small(capacity, is_small));
    const bool gathers = !is_small && !is_same_place(items.in, items.destination.selected.items);
    return gathers ? gather(gathered, stream) : stream_through(staged, stream);
  }
}

template <class Keys, class Values, class KeysOut, class ValuesOut, class Count, class Size, class Equal>
cudaError_t unique_by_key(void* storage, std::size_t& bytes, Keys keys, Values values, KeysOut keys_out,
                          ValuesOut values_out, Count count, Size size, Equal equal, cudaStream_t stream) {
  const auto problem =
      make_select_problem(by_run(equal), as_counter(count), as_size(size), make_channel<selected_only>(keys, keys_out),
                          make_channel<selected_only>(values, values_out));
  return run_lookback(storage, bytes, problem, stream, can_write(size, count, keys_out, values_out));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

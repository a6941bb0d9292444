// Sorts by a key function: one kernel computes the keys, and a radix sort of pairs follows.
#pragma once

#include <cub_ext/agent/sort/computed_keys.cuh>
#include <cub_ext/dispatch/sort.cuh>

CUB_EXT_DETAIL_BEGIN

/// The two steps that every such sort has. Keys are kept as unsigned numbers that hold the direction too, so all key
/// functions whose results are as wide share the sort's kernels.
template <class Items, class KeyOf, class Size>
class keyed_sort {
  using computed = computed_key<result_of<KeyOf, value_of<Items>&>>;
  using number = typename computed::order::projection;
  using number_order = radix_order<number, std::conditional_t<computed::order::is_numeric, whole_key, integer_words>>;

 public:
  keyed_sort(storage_layout& space, Items items, Size size, KeyOf key_of, bool descending)
      : items_(items),
        size_(size),
        key_of_(key_of),
        descending_(descending),
        numbers_(space.take<number>(size.capacity)) {}

  template <class Copies, class Positions>
  cudaError_t compute_keys(Copies copies, bool needs_copies, Positions positions, cudaStream_t stream) const {
    const computing_keys<Items, KeyOf, computed, Copies, Positions> problem{
        items_, key_of_, {descending_, {}}, numbers_, copies, positions, needs_copies};
    return detail::for_each(problem, size_, stream);
  }

  /// Both phases of the sort of the keys, with `values` in place.
  template <class Values>
  cudaError_t sort(call_context call, Values values) const {
    const number_order order(/*descending=*/false, {}, 0, computed::order::bits);
    const auto problem = detail::make_sort_problem(detail::make_column(numbers_), detail::make_column(values), order);
    return detail::sort_whole(call, problem, size_, {column_buffer::output});
  }

 private:
  Items items_;
  Size size_;
  KeyOf key_of_;
  bool descending_;
  number* numbers_;
};

template <class Items, class Position, class Size, class KeyOf>
cudaError_t arg_sort_by(call_context call, Items items, Position* positions, Size num_items, KeyOf key_of,
                        bool descending) {
  const auto size = detail::as_size(num_items);
  storage_layout space(call);
  space.require(detail::can_number<Position>(size.capacity));
  const keyed_sort steps(space, detail::unwrap(items), size, key_of, descending);
  nested_storage for_sort = space.take_for([&](call_context nested) { return steps.sort(nested, positions); });
  if (!space.ready()) return space.status();
  CUB_EXT_TRY(steps.compute_keys(no_values{}, false, positions, call.stream));
  return steps.sort(for_sort.call(), positions);
}

/// The items go through the sort's passes, in the output.
template <class Items, class Output, class Size, class KeyOf>
cudaError_t sort_items_by(call_context call, Items items, Output output, Size size, KeyOf key_of, bool descending) {
  storage_layout space(call);
  const keyed_sort steps(space, items, size, key_of, descending);
  nested_storage for_sort = space.take_for([&](call_context nested) { return steps.sort(nested, output); });
  if (!space.ready()) return space.status();
  bool is_in_place = false;
  if constexpr (std::is_pointer_v<Output> && points_to<Items, value_of<Output>>) is_in_place = items == output;
  CUB_EXT_TRY(steps.compute_keys(output, !is_in_place, no_values{}, call.stream));
  return steps.sort(for_sort.call(), output);
}

/// Only the items' positions go through the passes, and a gather follows.
template <class Items, class Output, class Size, class KeyOf>
cudaError_t sort_positions_by(call_context call, Items items, Output output, Size size, KeyOf key_of, bool descending) {
  using item = value_of<Items>;
  storage_layout space(call);
  space.require(detail::can_number<std::uint32_t>(size.capacity));
  const keyed_sort steps(space, items, size, key_of, descending);
  auto* const positions = space.take<std::uint32_t>(size.capacity);
  auto* const copies = space.take<uninitialized<item>>(size.capacity);
  nested_storage for_sort = space.take_for([&](call_context nested) { return steps.sort(nested, positions); });
  if (!space.ready()) return space.status();

  const auto* const copied = reinterpret_cast<const item*>(copies);
  const item* source = copied;
  if constexpr (points_to<Items, item>) {
    if (detail::are_apart(detail::span_of(items, size.capacity), detail::span_of(output, size.capacity)))
      source = items;
  }
  CUB_EXT_TRY(steps.compute_keys(item_room<item>{copies}, source == copied, positions, call.stream));
  CUB_EXT_TRY(steps.sort(for_sort.call(), positions));
  return detail::for_each(gathering_items<item, Output>{source, positions, output}, size, call.stream);
}

template <class Items, class Output, class Size, class KeyOf>
cudaError_t sort_by(call_context call, Items items, Output output, Size num_items, KeyOf key_of, bool descending) {
  using item = value_of<Items>;
  const auto size = detail::as_size(num_items);
  if constexpr (moves_as_bytes<item> && sizeof(item) > widest_item_beside_key) {
    return detail::sort_positions_by(call, detail::unwrap(items), detail::unwrap(output), size, key_of, descending);
  } else {
    return detail::sort_items_by(call, detail::unwrap(items), detail::unwrap(output), size, key_of, descending);
  }
}

CUB_EXT_DETAIL_END

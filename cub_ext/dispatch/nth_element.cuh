// `nth_element` in place: finds the key at the rank, and partitions around it.
#pragma once

#include <cub_ext/agent/top_k/problems/pivot.cuh>
#include <cub_ext/dispatch/partition_in_place.cuh>
#include <cub_ext/dispatch/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

/// The first partition puts the greater keys last. The second keeps their order, and puts the lesser ones first.
template <class Keys, class Size, class Rank, class Less>
cudaError_t nth_element(call_context call, Keys keys, Size size, Rank rank, Less less) {
  using key = value_of<Keys>;
  storage_layout space(call);
  auto* const pivot = space.take<key>(1);
  auto* const count = space.take<std::int64_t>(1);
  const auto find = [&](call_context nested) {
    return detail::select_ranks(nested, keys, pivot, no_values{}, detail::one_segment(size), rank, less);
  };
  const auto partition = [&](call_context nested, bool wants_earlier = false) {
    auto order = detail::selection_order_of<key, false>(less);
    const beside_pivot<key, decltype(order)> test{pivot, order, wants_earlier};
    return detail::partition_in_place<rejected_order::kept>(nested, detail::by_item(test), keys, count, size);
  };
  nested_storage for_steps = space.take_for(find, partition);
  if (!space.ready()) return space.status();
  CUB_EXT_TRY(find(for_steps.call()));
  CUB_EXT_TRY(partition(for_steps.call(), /*wants_earlier=*/false));
  return partition(for_steps.call(), /*wants_earlier=*/true);
}

CUB_EXT_DETAIL_END

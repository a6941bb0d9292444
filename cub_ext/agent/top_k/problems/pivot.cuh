// The two tests by which `nth_element` partitions around the key that it found.
#pragma once

#include <cub_ext/core/uninitialized.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether a key precedes the pivot, or else whether it does not follow it.
template <class Key, class Order>
struct beside_pivot {
  const Key* pivot;
  mutable Order order;
  bool wants_earlier;

  CUB_EXT_DEVICE bool operator()(Key key) const {
    Key other = *pivot;
    auto own = order.project(key);
    auto of_pivot = order.project(other);
    if constexpr (Order::is_numeric) {
      return wants_earlier ? own < of_pivot : own <= of_pivot;
    } else {
      return wants_earlier ? order.precedes(own, of_pivot) : !order.precedes(of_pivot, own);
    }
  }
};

CUB_EXT_DETAIL_END

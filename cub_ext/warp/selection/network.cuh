// A group's sorting network over candidates in shared memory. Its work does not depend on their keys.
#pragma once

#include <cub_ext/warp/selection/candidates.cuh>
#include <cub_ext/warp/selection/group.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Order, class Group>
class candidate_network {
  using candidate = typename Order::candidate;

 public:
  CUB_EXT_DEVICE candidate_network(Order& order, Group& group, candidate* candidates, int count)
      : order_(order), group_(group), candidates_(candidates), count_(count) {}

  /// A bitonic network in which every exchange puts the earlier candidate first, so places past the count need none.
  /// It only exchanges, and so loses no candidate even to an inconsistent comparator.
  CUB_EXT_DEVICE void sort() {
#pragma unroll 1
    for (int half = 1; half < count_; half *= 2) {
#pragma unroll 1
      for (int distance = half; distance > 0; distance /= 4) {
        exchange_twice(distance, distance == half ? 2 * half - 1 : distance);
        group_.synchronise();
      }
    }
  }

 private:
  /// Two steps of the network, on four places at a time. In the first, each place that lacks the bit `distance` meets
  /// the one that differs from it by `flip`. In the second, places that are half the distance apart meet, if there are
  /// any.
  CUB_EXT_DEVICE void exchange_twice(int distance, int flip) {
    const int near_bit = distance > 1 ? distance / 2 : 2;
    const int below = smaller(near_bit, distance) - 1;
#pragma unroll 1
    for (int four = group_.rank();; four += group_.threads()) {
      const int first = (four & below) | (four & ~below) << 2;
      if (first >= count_) return;
      const int opposite = smaller(first ^ flip, first ^ near_bit ^ flip);
      const int places[] = {first, first | near_bit, opposite, opposite | near_bit};
      candidate held[4];
#pragma unroll
      for (int turn = 0; turn < 4; ++turn)
        held[turn] = places[turn] < count_ ? candidates_[places[turn]] : Order::last();
      const bool is_mirrored = flip != distance;
      if (is_mirrored) exchange(held[2], held[3]);
      order_pair(held[0], held[2]);
      order_pair(held[1], held[3]);
      if (is_mirrored) exchange(held[2], held[3]);
      if (distance > 1) {
        order_pair(held[0], held[1]);
        order_pair(held[2], held[3]);
      }
#pragma unroll
      for (int turn = 0; turn < 4; ++turn) {
        if (places[turn] < count_) candidates_[places[turn]] = held[turn];
      }
    }
  }

  static CUB_EXT_DEVICE void exchange(candidate& a, candidate& b) {
    const candidate kept = a;
    a = b;
    b = kept;
  }

  CUB_EXT_DEVICE void order_pair(candidate& earlier, candidate& later) {
    if (order_.precedes(later, earlier)) exchange(earlier, later);
  }

  Order& order_;
  Group& group_;
  candidate* candidates_;
  int count_;
};

CUB_EXT_DETAIL_END

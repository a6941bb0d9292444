// One warp's or one block's selection among candidates. The public collectives and the device calls all use this.
// See docs/design-top-k.md.
#pragma once

#include <cub_ext/warp/selection/bounds.cuh>
#include <cub_ext/warp/selection/ordering.cuh>

namespace cub_ext::detail {

/// A group's shared memory, beside its messages.
template <class Order>
struct select_memory {
  thread_bins<bin_counter<typename Order::position>>* bins;  ///< For numbers: one for each thread, and one more.
  typename Order::candidate* collected;
  std::uint16_t* members;  ///< For numbers.
  int room;                ///< Of the last two: `room_for` the greatest k that is put in order.
};

/// The whole group makes each call, with a `k` from one to the number of candidates. It synchronises before another
/// call uses the same memory.
template <class Tiles>
class selector {
  using order = typename Tiles::order_type;
  using group = typename Tiles::group_type;

 public:
  using candidate = typename Tiles::candidate;
  using position = typename Tiles::position;

  CUB_EXT_DEVICE selector(Tiles& tiles, const select_memory<order>& memory) : tiles_(tiles), memory_(memory) {}

  static CUB_EXT_DEVICE int threads() { return group::threads(); }
  CUB_EXT_DEVICE bool is_first_thread() const { return tiles_.group.rank() == 0; }

  /// A bound within which lie at least `k` candidates, and at most `k + slack`. At least `k` lie within `known`.
  CUB_EXT_DEVICE candidate find_bound(position k, position slack, const candidate& known = order::last()) {
    if (tiles_.size - k <= slack) return known;
    if constexpr (order::is_numeric) {
      return detail::bound_by_bins(tiles_, memory_.bins, k, slack, known);
    } else {
      return detail::bound_by_pivots(tiles_, k, slack, known);
    }
  }

  /// Some thread calls `emit(rank, position)` for each of the first `k`. Unless they are wanted `in_order`, the ranks
  /// are dealt out in any way, and the result is a bound within which exactly those candidates lie.
  ///
  /// A comparator that is inconsistent still gets a call for each rank, and the last calls name different candidates.
  template <class Emit>
  CUB_EXT_DEVICE candidate select(position k, bool in_order, Emit emit) {
    const position room = in_order ? memory_.room : k;
    const position slack = in_order ? slack_for(static_cast<int>(k)) : 0;
    const bool tries_threads = in_order && is_few(k, group::threads()) && tiles_.size > warp_threads;
    candidate bound = order::last();
    position count = 0;
#pragma unroll 1
    for (int attempt = tries_threads ? by_threads : by_narrowing; attempt <= without_bound; ++attempt) {
      if (attempt == by_threads) {
        bound = detail::bound_by_threads(tiles_, static_cast<int>(k));
      } else {
        bound = attempt == by_narrowing ? find_bound(k, slack, bound) : order::last();
      }
      count = take(bound, room, [&](position slot, int item) {
        if (in_order) {
          memory_.collected[slot] = tiles_.read(item);
        } else {
          emit(slot, tiles_.read_position(item));
        }
      });
      group::synchronise();
      if (count >= k && (count <= room || attempt != by_threads)) break;
    }
    if (in_order) {
      candidate_ordering<order, group>(tiles_.order, tiles_.group, memory_.collected,
                                       static_cast<int>(smaller(count, room)), memory_.bins, memory_.members)
          .run(static_cast<int>(k), emit);
    }
    return bound;
  }

  /// The position of the last candidate `within` the bound, or else of the first beyond it. If there is none, it is
  /// `no_position`.
  CUB_EXT_DEVICE position next_to(const candidate& bound, bool within) {
    const auto is_nearer = [&](const candidate& a, const candidate& b) {
      if (a.position == candidate::no_position) return false;
      return b.position == candidate::no_position || tiles_.order.precedes(within ? b : a, within ? a : b);
    };
    candidate nearest = order::last();
    tiles_.for_each_tile([&] {
      const unsigned mask = tiles_.within(bound) ^ (within ? 0 : tiles_.valid());
      tiles_.for_each_item([&](int item) {
        if ((mask >> item & 1U) != 0 && is_nearer(tiles_.candidate_of(item), nearest))
          nearest = tiles_.candidate_of(item);
      });
    });
    return tiles_.group.first(nearest, is_nearer).position;
  }

 private:
  /// The attempts at a bound. Only an inconsistent comparator needs the last.
  static constexpr int by_threads = 0, by_narrowing = 1, without_bound = 2;

  /// Calls `put(slot, item)` for the candidates within the bound, while there is `room`. Returns how many there are.
  template <class Put>
  CUB_EXT_DEVICE position take(const candidate& bound, position room, Put put) {
    position count = 0;
    tiles_.for_each_tile([&] {
      const unsigned mask = tiles_.within(bound);
      const auto counts = tiles_.group.sum_of_warps(detail::warp_sum<unsigned>(__popc(mask)));
      const position first_slot = count + static_cast<position>(counts.prefix);
      count += static_cast<position>(counts.total);
      if (first_slot >= room) return;
      tiles_.group.deal_slots(mask, first_slot, [&](position slot, int item) {
        if (slot < room) put(slot, item);
      });
    });
    return count;
  }

  Tiles& tiles_;
  select_memory<order> memory_;
};

}  // namespace cub_ext::detail

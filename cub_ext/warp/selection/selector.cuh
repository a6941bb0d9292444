// One warp's or one block's selection among candidates. The public collectives and the device calls all use this.
// See docs/design-top-k.md.
#pragma once

#include <cub_ext/warp/selection/bounds.cuh>
#include <cub_ext/warp/selection/ordering.cuh>

CUB_EXT_DETAIL_BEGIN

/// The whole group makes each call, with a `k` from one to the number of candidates. It synchronises before another
/// call uses the same memory.
///
/// A thread holds `Items` candidates at a time. If all fit with `FewItems`, the first few are found by code that does
/// nothing else, and so has the registers for more.
template <class Order, class Group, class Source, int Items, int FewItems = 0>
class selector {
  using tiles = candidate_tiles<Order, Group, Source, Items>;

 public:
  using candidate = typename Order::candidate;
  using position = typename Order::position;

  /// @pre `size` is positive.
  CUB_EXT_DEVICE selector(Order& order, Group& group, Source source, position size, const select_memory<Order>& memory)
      : tiles_(order, group, source, size), source_(source), memory_(memory) {}

  static CUB_EXT_DEVICE int threads() { return Group::threads(); }
  CUB_EXT_DEVICE bool is_first_thread() const { return tiles_.group.rank() == 0; }

  /// A bound within which lie at least `k` candidates, and at most `k + slack`. At least `k` lie within `known`.
  CUB_EXT_DEVICE candidate find_bound(position k, position slack, const candidate& known = Order::last()) {
    if (tiles_.size - k <= slack) return known;
    if constexpr (Order::is_numeric) {
      return detail::bound_by_bins(tiles_, memory_.bins, k, slack, known);
    } else {
      return detail::bound_by_pivots(tiles_, k, slack, known);
    }
  }

  /// Some thread calls `deliver(rank, position)` for each of the first `k`. Unless they are wanted `in_order`, the
  /// ranks are dealt out in any way, and the result is a bound within which exactly those candidates lie.
  ///
  /// A comparator that is inconsistent still gets a call for each rank, and the last calls name different candidates.
  template <class Deliver>
  CUB_EXT_DEVICE candidate select(position k, bool in_order, Deliver deliver) {
    const position room = in_order ? memory_.room : k;
    candidate bound = Order::last();
    position count = 0;
    int attempt = in_order && detail::is_few(k, threads()) ? by_threads : by_narrowing;
    if constexpr (FewItems > 0) {
      if (attempt == by_threads && tiles_.size <= FewItems * threads()) {
        count = collect_few<FewItems>(static_cast<int>(k), bound);
        attempt = count <= room ? finished : by_narrowing;
      }
    }
#pragma unroll 1
    while (attempt != finished) {
      if (attempt == by_threads) {
        bound = detail::bound_by_threads(tiles_, static_cast<int>(k));
      } else if (attempt == by_narrowing) {
        bound = find_bound(k, in_order ? slack_for(static_cast<int>(k)) : 0, bound);
      } else {
        bound = Order::last();
      }
      count = take(bound, room, in_order, deliver);
      const bool is_enough = count >= k && (count <= room || attempt != by_threads);
      attempt = is_enough ? finished : attempt + 1;
    }
    if (in_order) {
      candidate_ordering<Order, Group>(tiles_.order, tiles_.group, memory_, static_cast<int>(smaller(count, room)))
          .run(static_cast<int>(k), deliver);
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
    candidate nearest = Order::last();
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
  static constexpr int by_threads = 0, by_narrowing = 1, without_bound = 2, finished = 3;

  /// The first attempt, for numbers that fit one tile. Returns how many candidates lie within the `bound` that it
  /// finds.
  template <int Held>
  CUB_EXT_DEVICE int collect_few(int k, candidate& bound) {
    if constexpr (Held > larger(FewItems / few_tile_ratio, 1)) {
      if (tiles_.size <= Held / 2 * threads()) return collect_few<Held / 2>(k, bound);
    }
    Group& group = tiles_.group;
    candidate_tiles<Order, Group, Source, Held, /*IsWhole=*/true> tile(tiles_.order, group, source_, tiles_.size);
    tile.load(0);
    bound = detail::bound_by_threads(tile, k);
    unsigned mask = tile.up_to(bound.key.get());
    auto counts = count_in(mask);
    if (static_cast<int>(counts.total) > smaller(most_by_chance(k), memory_.room)) {
      mask = without_late_ties(tile, k, bound.key.get(), mask, static_cast<int>(counts.total));
      counts = count_in(mask);
    }
    if (static_cast<int>(counts.total) <= memory_.room) {
      group.deal_slots(mask, counts.prefix,
                       [&](unsigned slot, int item) { memory_.collected[slot] = tile.read(item); });
    }
    Group::synchronise();
    return static_cast<int>(counts.total);
  }

  /// Of the `count` items in the `mask`, drops the ties with the `limit` that the first k do not need. It guesses that
  /// ties are spread evenly, and doubles the stretch that it keeps until that has enough.
  template <class Tile>
  CUB_EXT_DEVICE unsigned without_late_ties(Tile& tile, int k, typename Order::key limit, unsigned mask, int count) {
    const unsigned lesser = tile.below(limit);
    const auto lesser_count = static_cast<int>(count_in(lesser).total);
    if (lesser_count >= k) return lesser;
    const auto size = static_cast<int>(tile.size);
#pragma unroll 1
    for (int stretch = (k - lesser_count) * size / (count - lesser_count) + 1; stretch < size; stretch *= 2) {
      const unsigned early = lesser | (mask & tile.among_first(stretch));
      if (static_cast<int>(count_in(early).total) >= k) return early;
    }
    return mask;
  }

  CUB_EXT_DEVICE prefix_and_total<unsigned> count_in(unsigned mask) {
    return tiles_.group.sum_of_warps(detail::warp_sum<unsigned>(__popc(mask)));
  }

  /// Collects or delivers the candidates within the bound, while there is `room`. Returns how many there are.
  template <class Deliver>
  CUB_EXT_DEVICE position take(const candidate& bound, position room, bool collects, Deliver deliver) {
    position count = 0;
    tiles_.for_each_tile([&] {
      const unsigned mask = tiles_.within(bound);
      const auto counts = count_in(mask);
      const position first_slot = count + static_cast<position>(counts.prefix);
      count += static_cast<position>(counts.total);
      if (first_slot >= room) return;
      tiles_.group.deal_slots(mask, first_slot, [&](position slot, int item) {
        if (slot >= room) return;
        if (collects) {
          memory_.collected[slot] = tiles_.read(item);
        } else {
          deliver(slot, tiles_.read_position(item));
        }
      });
    });
    Group::synchronise();
    return count;
  }

  tiles tiles_;
  Source source_;
  select_memory<Order> memory_;
};

CUB_EXT_DETAIL_END

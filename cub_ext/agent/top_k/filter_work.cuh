// What the kernels of a filter leave for each other. A filter shrinks each query's *pool* of candidates: a sample gives
// a window that almost surely holds the k-th, and one read keeps what lies in it. That is the next filter's pool.
//
// Invariant: each kernel starts only when the one before it has ended, so no table needs a fence. The kernel that finds
// a window zeroes its two counters. The filter's blocks draw places from them, and so never write the same place. They
// go on counting past the room, which is how later kernels learn that the sample misled them.
#pragma once

#include <cmath>

#include <cub_ext/agent/top_k/contract.cuh>

CUB_EXT_DETAIL_BEGIN

/// The part of a filter's plan that its kernels see.
struct filter_shape {
  int samples;                   ///< The most for each side of a window. If they are grouped, the number of groups.
  std::int64_t grouped_stretch;  ///< Of items, for each draw of a grouped sample. Zero for a plain one.
  bool draws_apart;              ///< Whether `draw_kernel` draws the samples.
  int sides;                     ///< With one, windows have no lower end.
  float deviations;              ///< The margin of safety, in standard deviations.

  CUB_EXT_HOST_DEVICE bool is_grouped() const { return grouped_stretch > 0; }

  /// Of candidates, for each draw.
  template <class Position>
  CUB_EXT_HOST_DEVICE Position stretch_for(Position size) const {
    return is_grouped() ? static_cast<Position>(grouped_stretch) : divide_up<Position>(size, samples);
  }

  /// How far the number of draws among the first k may lie from its mean, if it has this variance.
  CUB_EXT_HOST_DEVICE float margin_for(float variance) const { return deviations * (::sqrtf(variance) + margin_floor); }
};

/// A pool whose k is zero has nothing for a filter: the query is empty, or an earlier filter has failed.
template <class Position>
struct candidate_pool {
  Position size = 0;
  Position k = 0;
  Position taken = 0;  ///< By earlier filters.
};

template <class Order>
struct candidate_window {
  typename Order::candidate low;   ///< What lies within this is taken.
  typename Order::candidate high;  ///< What lies only within this is kept.
  candidate_pool<typename Order::position> pool;
  int has_low;
};

template <class Order>
struct query_window : candidate_window<Order> {
  using position = typename Order::position;
  using candidate_window<Order>::pool;

  unsigned long long taken, kept;

  /// What the filter has left. It has succeeded if it kept the k-th, and the one after that if there is one.
  CUB_EXT_DEVICE candidate_pool<position> rest(std::int64_t room) const {
    const auto k = static_cast<unsigned long long>(pool.k);
    const unsigned long long needed = pool.k < pool.size ? k + 1 : k;
    if (taken >= k || taken + kept < needed || kept > static_cast<unsigned long long>(room)) return {};
    return {static_cast<position>(kept), static_cast<position>(k - taken), static_cast<position>(pool.taken + taken)};
  }
};

/// What a filter writes. Each table has a part for each query of each slot.
template <class Order>
struct filter_result {
  query_window<Order>* windows = nullptr;
  typename Order::candidate* kept = nullptr;
  std::int64_t unit_room = 0;  ///< For the candidates that one query keeps.
};

template <class Order>
struct filter_work {
  filter_shape shape;
  slot_table slot_list;
  filter_result<Order> previous;  ///< Null for the first filter, whose pools are the segments' items.
  filter_result<Order> own;
  typename Order::candidate* samples;  ///< For each side of each window.
};

/// One query of a segment that has a slot.
template <class Problem>
struct filtered_query {
  using order = typename Problem::order_type;
  using position = typename order::position;

  int slot, query;
  int queries;  ///< Of each slot.
  slot_entry entry;

  /// Takes the query's number among those of all slots.
  CUB_EXT_DEVICE filtered_query(const Problem& problem, const slot_table& slot_list, unsigned number)
      : slot(static_cast<int>(number / problem.queries)),
        query(static_cast<int>(number % problem.queries)),
        queries(problem.queries),
        entry(slot_list[slot]) {}

  /// A later query of the same slot.
  CUB_EXT_DEVICE filtered_query sibling(int distance) const {
    filtered_query other = *this;
    other.query += distance;
    return other;
  }

  CUB_EXT_DEVICE query_window<order>& window_in(const filter_result<order>& result) const {
    return result.windows[slot * queries + query];
  }

  CUB_EXT_DEVICE std::int64_t room_in(const filter_result<order>& result) const {
    return entry.units * result.unit_room;
  }

  CUB_EXT_DEVICE typename order::candidate* list_in(const filter_result<order>& result) const {
    return result.kept + (entry.first_unit * queries + query * entry.units) * result.unit_room;
  }

  CUB_EXT_DEVICE candidate_pool<position> whole_segment(Problem& problem) const {
    if (entry.segment < 0) return {};
    const auto size = static_cast<position>(problem.size_of(entry.segment));
    return {size, static_cast<position>(problem.k_of(entry.segment, query, size)), 0};
  }

  CUB_EXT_DEVICE candidate_pool<position> pool_after(Problem& problem, const filter_result<order>& previous) const {
    return previous.windows == nullptr ? whole_segment(problem) : window_in(previous).rest(room_in(previous));
  }

  CUB_EXT_DEVICE selection_job<position> job_for(const candidate_pool<position>& pool) const {
    return {entry.segment, query, slot, pool.taken, pool.k};
  }
};

CUB_EXT_DETAIL_END

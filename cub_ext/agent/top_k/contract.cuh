// What a problem must have for the kernels of top-k. A top-k and a list of ranks are the two problems.
#pragma once

#include <cub_ext/agent/top_k/tuning.cuh>
#include <cub_ext/core/contract.cuh>
#include <cub_ext/tile/shared_carver.cuh>
#include <cub_ext/warp/selection/selector.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int no_slot = -1;

/// A *query* asks about the first k candidates of a segment. This is what is left of one.
template <class Position>
struct selection_job {
  std::int64_t segment;
  int query;
  int slot;        ///< Where filters keep the segment's tables, or `no_slot` if none has a part in the result.
  Position taken;  ///< How many candidates the filters found to be among the first k.
  Position k;      ///< How many of the others are.
};

template <class Problem>
struct selection_contract {
  /// A `candidate_order`.
  CUB_EXT_REQUIRE_TYPE(Problem, order_type);
  CUB_EXT_REQUIRE_MEMBER(Problem, typename Problem::order_type, order);
  /// A constant: whether segments have sizes of their own.
  CUB_EXT_REQUIRE_MEMBER(Problem, bool, is_ragged);
  /// How many queries each segment has.
  CUB_EXT_REQUIRE_MEMBER(Problem, int, queries);

  static const std::int64_t segment;
  static const int query, slot;
  static const typename Problem::order_type::position size;

  /// The `item_source` of a segment, and its type.
  CUB_EXT_REQUIRE_TYPE(Problem, source_type);
  CUB_EXT_REQUIRE_MEMBER(Problem, typename Problem::source_type, source_of(segment));
  CUB_EXT_REQUIRE_MEMBER(Problem, std::int64_t, size_of(segment));
  /// At most the size. Zero means that there is nothing to do.
  CUB_EXT_REQUIRE_MEMBER(Problem, std::int64_t, k_of(segment, query, size));
  /// A block calls this before the segment in a slot is filtered.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, start_slot(slot));

  /// Whether a filter must pass on each candidate that it finds to be among the first k. It is told if it is the first.
  CUB_EXT_REQUIRE_MEMBER(Problem, bool, needs_each_taken(true));
  /// If not, a warp only says how many of them a tile has. It gives the slot, a position in the tile and that number.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, count_taken(slot, size, query));
  /// A constant: whether it may want the first few in order.
  CUB_EXT_REQUIRE_MEMBER(Problem, bool, orders_few);

  // Two more members are templates:
  //
  // `take(job, rank, taken, count)`: a warp passes on `count` candidates, which may have the ranks from `rank` on.
  //
  // `finish(selector, job)`: a group ends the job. If that has `no_slot`, it undoes whatever was taken.
};

/// The shared memory of one group that selects.
template <class Order>
struct select_layout {
  using candidate = typename Order::candidate;

  warp_message<candidate>* messages;
  select_memory<Order> memory;

  CUB_EXT_HOST_DEVICE select_layout(shared_carver& carver, int threads, int room)
      : messages(carver.take<warp_message<candidate>>(select_group<whole_block, candidate>::messages_for(threads))),
        memory{carver.take<thread_bins<bin_counter<typename Order::position>>>(Order::is_numeric ? threads + 1 : 0),
               carver.take<candidate>(room), carver.take<std::uint16_t>(Order::is_numeric ? 2 * room : 0), room} {}
};

/// The filters' lists come in *units*. A segment has one, or where all share one bound, some in proportion to its size.
struct slot_entry {
  std::int64_t segment;  ///< Negative if the slot is not used.
  int first_unit, units;
};

/// Which segments are filtered. Each has a *slot* in the filters' tables.
///
/// Invariant: where slots are claimed, the warps' kernel zeroes `claimed`, the blocks' kernel draws slots and units
/// from it, and only later kernels read the tables. The counts may pass what there is. Those who drew too late finish
/// their segments themselves.
struct slot_table {
  int count = 0;
  int units = 0;
  std::int64_t least_size = INT64_MAX;    ///< Of a segment that claims a slot.
  std::int64_t unit_items = INT64_MAX;    ///< It claims a unit for each so many items.
  unsigned long long* claimed = nullptr;  ///< Units above slots. If null, each segment has the slot with its number.
  slot_entry* entries = nullptr;

  CUB_EXT_DEVICE int in_use() const {
    return claimed == nullptr ? count : static_cast<int>(smaller<unsigned>(static_cast<unsigned>(*claimed), count));
  }

  CUB_EXT_DEVICE slot_entry operator[](int slot) const {
    if (claimed == nullptr) return {slot, slot, 1};
    return slot < in_use() ? entries[slot] : slot_entry{-1, 0, 0};
  }

  /// Returns whether the filters will take the segment.
  CUB_EXT_DEVICE bool claim(std::int64_t segment, std::int64_t size) const {
    const auto wanted = static_cast<unsigned long long>(divide_up(size, unit_items));
    const unsigned long long before = atomicAdd(claimed, wanted << 32 | 1);
    const auto slot = static_cast<unsigned>(before);
    if (slot >= static_cast<unsigned>(count)) return false;
    const bool fits = (before >> 32) + wanted <= static_cast<unsigned long long>(units);
    entries[slot] = {fits ? segment : -1, static_cast<int>(before >> 32), static_cast<int>(wanted)};
    return fits;
  }
};

CUB_EXT_DETAIL_END

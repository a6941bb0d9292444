// The line of segments that may lie anywhere, or have only lengths. A first pass measures where their groups start.
#pragma once

#include <cub_ext/agent/lookback/problems/segment_table.cuh>
#include <cub_ext/agent/merge_path/line.cuh>

CUB_EXT_DETAIL_BEGIN

static_assert(segment_group == line_group);

template <class Begins, class Ends>
struct measured_line : segment_table<Begins, Ends, Begins> {
  std::int64_t* stored_count;  ///< The call's own results may overwrite a size on the device.

  CUB_EXT_DEVICE std::int64_t open() { return this->count = *stored_count; }
  CUB_EXT_DEVICE std::int64_t item_of(std::int64_t group) const { return this->group_starts[group].items; }

  /// The table pads every group but the last.
  CUB_EXT_DEVICE std::int64_t place_of(std::int64_t group) const {
    return this->group_starts[group].places + (group * line_group >= this->count ? 1 : 0);
  }

  CUB_EXT_DEVICE bool is_contiguous(std::int64_t group) const {
    return this->group_starts[group].breaks == this->group_starts[group + 1].breaks;
  }

  template <class Warp>
  CUB_EXT_DEVICE void prefetch(const Warp& warp, std::int64_t group) const {
    segment_table<Begins, Ends, Begins>::prefetch(warp, group * line_group, line_group);
  }
};

struct no_counter {
  CUB_EXT_DEVICE std::int64_t start() const { return 0; }
  CUB_EXT_DEVICE void put(std::int64_t /*count*/) const {}
};

/// Fills in the table for a size of any kind. Items are numbered from the `counter`'s start, and counted there.
template <class Table, class Size, class Counter>
struct measuring_problem : group_starts_problem<Table> {
  using base = group_starts_problem<Table>;

  Size size;
  Counter counter;
  std::int64_t* stored_count;

  CUB_EXT_DEVICE maybe<line_position> seed() const { return detail::just(line_position{0, counter.start(), 0}); }

  template <class Warp>
  CUB_EXT_DEVICE typename base::summary summarize(Warp& warp, typename base::stage& staged) {
    this->table.count = warp.size;
    return base::summarize(warp, staged);
  }

  CUB_EXT_DEVICE void finish(const maybe<line_position>& total, std::int64_t segments) {
    base::finish(total, segments);
    *stored_count = segments;
    counter.put(total.get().items);
  }
};

CUB_EXT_DETAIL_END

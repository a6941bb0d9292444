// Sorts short segments of numbers. Each warp works alone, on a *batch* of as many segments as its lanes hold.
//
// A warp shares no item and no table with another, so this kernel has no barrier and no protocol between blocks.
#pragma once

#include <cub_ext/agent/sort/bare_keys.cuh>
#include <cub_ext/agent/sort/finish_tile.cuh>
#include <cub_ext/agent/sort/orders/radix.cuh>
#include <cub_ext/agent/tile_sort/network.cuh>
#include <cub_ext/agent/tile_sort/numbers.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

inline constexpr int batch_items = lane_entries * warp_threads;
static_assert(longest_short_segment <= batch_items);

/// A lane's items in a batch. They are neighbours in one segment.
struct lane_part {
  std::int64_t position = 0;
  int count = 0;
  int segment_size = 0;
  lane_group group{0, 1};
};

/// Deals a warp's segments out to its lanes. It reads their offsets a *window* of up to 32 at a time.
/// The grid's warps take windows in turn, so that a cluster of longer segments is shared among many.
template <class Segments>
class batch_dealer {
 public:
  CUB_EXT_DEVICE batch_dealer(Segments& segments, std::int64_t count, int window, int longest)
      : segments_(segments),
        next_(std::int64_t{blockIdx.x} * window),
        end_(count),
        window_(window),
        longest_(longest) {}

  bool has_left_any = false;  ///< Whether this lane has met a segment that is not short.

  /// Lanes with items come first. If the first has none, all segments are dealt. A window whose segments are all tiny
  /// is not dealt: each lane calls `sort_tiny(position, size)` for its own.
  template <class SortTiny>
  CUB_EXT_DEVICE lane_part next_batch(SortTiny sort_tiny) {
    lane_part part;
    for (int filled = 0; filled < warp_threads;) {
      if (dealt_ == wanted_) {
        if (next_ >= end_) break;
        read_window();
        if (detail::warp_greatest(size_) <= longest_tiny_segment) {
          sort_tiny(begin_, static_cast<int>(size_));
        } else {
          count_wanted_lanes();
        }
        continue;
      }
      const unsigned room = dealt_ + warp_threads - filled;
      const unsigned reach = detail::warp_greatest(through_ <= room ? through_ : 0);
      const lane_part found = part_at(dealt_ + larger(lane_rank() - filled, 0));
      if (lane_rank() >= filled && dealt_ + lane_rank() - filled < reach) part = found;
      filled += static_cast<int>(reach - dealt_);
      dealt_ = reach;
      if (dealt_ < wanted_) break;
    }
    return part;
  }

 private:
  CUB_EXT_DEVICE void read_window() {
    const bool exists = lane_rank() < window_ && next_ + lane_rank() < end_;
    const segment_range own = exists ? segments_.at(next_ + lane_rank()) : segment_range{};
    next_ += std::int64_t{gridDim.x} * window_;
    begin_ = own.begin;
    size_ = detail::is_short(own, longest_) ? static_cast<unsigned>(own.size) : 0;
    has_left_any |= size_ < own.size;
  }

  CUB_EXT_DEVICE void count_wanted_lanes() {
    through_ = detail::warp_inclusive_scan(divide_up<unsigned>(size_, lane_entries), cuda::std::plus<>{}, lane_rank());
    wanted_ = __shfl_sync(all_lanes, through_, warp_threads - 1);
    dealt_ = 0;
  }

  /// The part of the `index`-th lane that the window wants.
  CUB_EXT_DEVICE lane_part part_at(unsigned index) const {
    int segment = 0;
#pragma unroll
    for (int step = warp_threads / 2; step > 0; step /= 2)
      segment += __shfl_sync(all_lanes, through_, segment + step - 1) <= index ? step : 0;
    const unsigned size = __shfl_sync(all_lanes, size_, segment);
    const unsigned lanes = divide_up<unsigned>(size, lane_entries);
    const unsigned rank = index + lanes - __shfl_sync(all_lanes, through_, segment);
    const unsigned skipped = rank * lane_entries;
    return {detail::shuffle(begin_, segment) + skipped,
            static_cast<int>(smaller<unsigned>(size - skipped, lane_entries)),
            static_cast<int>(size),
            {static_cast<int>(rank), static_cast<int>(lanes)}};
  }

  Segments& segments_;
  std::int64_t next_, end_;
  int window_, longest_;
  std::int64_t begin_ = 0;  ///< This and the next two are of the lane's segment in the window.
  unsigned size_ = 0;
  unsigned through_ = 0;  ///< How many lanes it and the earlier ones want.
  unsigned wanted_ = 0, dealt_ = 0;
};

/// A batch's items lie end to end, in *slots*. A spare slot after every 32 keeps the lanes' parts in different banks.
template <class Problem>
struct batch_memory {
  static constexpr int slot_count = batch_items + batch_items / warp_threads;

  uninitialized<typename Problem::key> keys[slot_count];
  uninitialized<typename Problem::value> values[Problem::has_values ? slot_count : 1];
  typename Problem::order_type::projection numbers[slot_count];
  std::uint16_t origins[slot_count];  ///< For each slot of the order so far, the slot of its item.

  static CUB_EXT_DEVICE unsigned slot_of(unsigned place) { return place + place / warp_threads; }
};

/// A batch's items stay where they are, and their `origins` are put in order: by counting, or by networks.
template <class Problem>
class batch_sort {
  using key = typename Problem::key;
  using number = typename Problem::order_type::projection;
  using memory_type = batch_memory<Problem>;
  static constexpr int slot_bits = 10;
  static constexpr int round_bits = 32 - slot_bits;
  static_assert(memory_type::slot_count < 1 << slot_bits);

 public:
  CUB_EXT_DEVICE batch_sort(Problem& problem, memory_type& memory, lane_part part)
      : problem_(problem), memory_(memory), part_(part) {
    const int through = detail::warp_inclusive_scan(part.count, cuda::std::plus<>{}, lane_rank());
    first_ = through - part.count;
    count_ = __shfl_sync(all_lanes, through, warp_threads - 1);
    longest_ = static_cast<int>(detail::warp_greatest<unsigned>(part.segment_size));
    const bool follows = detail::shuffle_up(part.position + part.count, 1) == part.position && lane_rank() > 0;
    stretch_starts_ = __ballot_sync(all_lanes, part.count > 0 && !follows);
  }

  CUB_EXT_DEVICE void run(column_buffer from) {
    load(from);
    const bool counts = is_quicker_to_count();
    const bool is_bare = !counts && sort_bare_keys();
    if (counts) {
      rank_by_counting();
    } else if (!is_bare) {
      sort_by_rounds();
    }
    __syncwarp();
    store(is_bare);
    __syncwarp();
  }

 private:
  /// Calls `body(position, first_place, count)` for each *stretch*: neighbouring lanes whose items lie end to end.
  template <class Body>
  CUB_EXT_DEVICE void for_each_stretch(Body body) const {
#pragma unroll 1
    for (unsigned rest = stretch_starts_; rest != 0;) {
      const int lane = __ffs(static_cast<int>(rest)) - 1;
      rest &= rest - 1;
      const int first = __shfl_sync(all_lanes, first_, lane);
      const int end = rest == 0 ? count_ : __shfl_sync(all_lanes, first_, __ffs(static_cast<int>(rest)) - 1);
      body(detail::shuffle(part_.position, lane), first, end - first);
    }
  }

  /// Calls `body(item, slot, exists)` for the lane's entries.
  template <class Body>
  CUB_EXT_DEVICE void for_each_entry(Body body) const {
#pragma unroll
    for (int item = 0; item < lane_entries; ++item) body(item, memory_type::slot_of(first_ + item), item < part_.count);
  }

  CUB_EXT_DEVICE void load(column_buffer from) const {
    for_each_stretch([&](std::int64_t position, int first, int count) {
      const unsigned own_slot = memory_type::slot_of(first + lane_rank());
      const auto stage = [&](auto& column, auto* items) {
        detail::view_of(column, from, position + lane_rank())
            .stage(
                0, count - lane_rank(), [&](int step) { return items + own_slot + memory_type::slot_of(step); },
                [](int step) { return step; });
      };
      stage(problem_.keys, memory_.keys);
      if constexpr (Problem::has_values) stage(problem_.values, memory_.values);
    });
    finish_staging();
    __syncwarp();
  }

  /// Counting costs each item its segment's length. A network costs the same however few of its entries are used.
  CUB_EXT_DEVICE bool is_quicker_to_count() const {
    const auto steps =
        static_cast<int>(detail::warp_sum<unsigned>(part_.count * (part_.segment_size + counting_overhead)));
    const int rounds = may_go_bare<Problem> && problem_.order.ties_are_identical()
                           ? 1
                           : divide_up(problem_.order.end_bit - problem_.order.begin_bit, round_bits);
    const int levels = 32 - __clz((longest_ - 1) / lane_entries);
    return steps * detail::counting_step_cost(bytes_of<number>) < rounds * network_round_cost(levels);
  }

  /// Fills in the `numbers`, at `index_of(place)`. Returns the bits in which this lane's differ from the first.
  template <class IndexOf>
  CUB_EXT_DEVICE number project_keys(IndexOf index_of) const {
    const number first = problem_.order.project(memory_.keys[0].get());
    number differing = 0;
#pragma unroll 4
    for (int row = 0; row < count_ - lane_rank(); row += warp_threads) {
      const number own = problem_.order.project(memory_.keys[memory_type::slot_of(row) + lane_rank()].get());
      memory_.numbers[index_of(row) + lane_rank()] = own;
      differing |= own ^ first;
    }
    __syncwarp();
    return differing;
  }

  /// How many of `size` numbers go before the one at `index`.
  static CUB_EXT_DEVICE unsigned count_preceding(const number* others, int size, int index) {
    constexpr int batch = 4;
    const number own = others[index];
    const auto precedes = [&](unsigned step) { return detail::is_before(others[step], step, own, index); };
    unsigned count = 0;
#pragma unroll 1
    for (; size >= batch; size -= batch) {
#pragma unroll
      for (int step = 0; step < batch; ++step) detail::add_in_place_if(precedes(step), count, 1);
      others += batch;
      index = larger(index - batch, 0);
    }
#pragma unroll
    for (int step = 0; step < batch - 1; ++step) detail::add_in_place_if(precedes(step) & (step < size), count, 1);
    return count;
  }

  /// An item's rank is how many of its segment precede it. Lanes take the items row by row, whatever the segments.
  CUB_EXT_DEVICE void rank_by_counting() const {
    project_keys([](int place) { return place; });
    const int segment_first = first_ - part_.group.rank * lane_entries;
    const unsigned bounds = segment_first << 16 | part_.segment_size;
    int earlier_lanes = 0;
#pragma unroll 1
    for (int row = 0; row < count_; row += warp_threads) {
      // A bit for each place of the row at which a lane's part starts.
      const bool starts_here = part_.count > 0 && static_cast<unsigned>(first_ - row) < warp_threads;
      const unsigned starts = detail::warp_any_bits(starts_here ? 1U << (first_ - row) : 0U);
      const int holder = earlier_lanes + __popc(starts & detail::first_lanes(lane_rank() + 1)) - 1;
      earlier_lanes += __popc(starts);
      const unsigned found = __shfl_sync(all_lanes, bounds, holder);
      const unsigned place = row + lane_rank();
      if (place >= static_cast<unsigned>(count_)) break;

      const unsigned first = found >> 16;
      const unsigned rank = first + count_preceding(memory_.numbers + first, found & 0xffff, place - first);
      memory_.origins[memory_type::slot_of(rank)] = static_cast<std::uint16_t>(memory_type::slot_of(place));
    }
  }

  /// Keys of up to 32 bits that come alone are their own entries, and need one round. That takes keys whose ties are
  /// identical. Returns whether they are, and have been sorted in their slots.
  CUB_EXT_DEVICE bool sort_bare_keys() const {
    if constexpr (may_go_bare<Problem>) {
      if (!problem_.order.ties_are_identical()) return false;
      unsigned entries[lane_entries] = {};
      bool has_negative_zero = false;
      for_each_entry([&](int item, unsigned slot, bool exists) {
        const key own = memory_.keys[exists ? slot : 0].get();
        has_negative_zero |= detail::is_negative_zero(own);
        entries[item] = exists ? problem_.order.project(own) : no_entry;
      });
      if (!__all_sync(all_lanes, !has_negative_zero)) return false;
      detail::sort_in_groups(entries, part_.group, longest_);
      __syncwarp();
      for_each_entry([&](int item, unsigned slot, bool exists) {
        if (exists) memory_.keys[slot].set(problem_.order.key_of(entries[item]));
      });
    }
    return may_go_bare<Problem>;
  }

  /// A network sorts a 32-bit entry for each item: some bits of its key, above its slot in the order so far. That is
  /// stable, so a *round* for each 22 bits in which keys differ, lowest first, sorts any keys.
  CUB_EXT_DEVICE void sort_by_rounds() const {
    constexpr unsigned slot_mask = (1U << slot_bits) - 1;
    number differing = detail::warp_any_bits(project_keys([](int place) { return memory_type::slot_of(place); }));
    unsigned entries[lane_entries];  // Between rounds, the slots of the lane's items.
    for_each_entry([&](int item, unsigned slot, bool /*exists*/) { entries[item] = slot; });
#pragma unroll 1
    for (bool is_first = true; is_first || differing != 0; is_first = false) {
      const int bit = differing == 0 ? 0 : detail::lowest_bit(differing);
      differing = detail::bits_above(differing, bit, round_bits);
      for_each_entry([&](int item, unsigned slot, bool exists) {
        const unsigned origin = entries[item];
        entries[item] = no_entry;
        if (exists) entries[item] = (static_cast<unsigned>(memory_.numbers[origin] >> bit) << slot_bits) + slot;
      });
      detail::sort_in_groups(entries, part_.group, longest_);
      for_each_entry([&](int item, unsigned /*slot*/, bool /*exists*/) { entries[item] &= slot_mask; });
      if (!is_first) {
        for_each_entry([&](int item, unsigned /*slot*/, bool exists) {
          if (exists) entries[item] = memory_.origins[entries[item]];
        });
      }
      __syncwarp();
      for_each_entry([&](int item, unsigned slot, bool exists) {
        if (exists) memory_.origins[slot] = static_cast<std::uint16_t>(entries[item]);
      });
      __syncwarp();
    }
  }

  CUB_EXT_DEVICE void store(bool is_bare) const {
    for_each_stretch([&](std::int64_t position, int first, int count) {
      const unsigned own_slot = memory_type::slot_of(first + lane_rank());
      const auto output = [&](auto& column) {
        return detail::view_of(column, column_buffer::output, position + lane_rank());
      };
#pragma unroll 4
      for (int step = 0; step < count - lane_rank(); step += warp_threads) {
        const unsigned slot = own_slot + memory_type::slot_of(step);
        const unsigned origin = is_bare ? slot : memory_.origins[slot];
        output(problem_.keys).write(step, memory_.keys[origin].get());
        if constexpr (Problem::has_values) output(problem_.values).write(step, memory_.values[origin].get());
      }
    });
  }

  Problem& problem_;
  memory_type& memory_;
  lane_part part_;
  int first_;    ///< The place of the lane's first item in the batch.
  int count_;    ///< Of the batch's items.
  int longest_;  ///< Of its segments.
  unsigned stretch_starts_;
};

/// One thread sorts a segment of up to `longest_tiny_segment` items, in its registers.
template <class Problem>
CUB_EXT_DEVICE void sort_tiny_segment(Problem& problem, buffer_place from, int size) {
  constexpr int most = longest_tiny_segment;
  const auto move = [&](auto& column, const auto& items, const int (&ranks)[most]) {
#pragma unroll
    for (int item = 0; item < most; ++item) {
      if (item < size) detail::view_of(column, column_buffer::output, from.begin).write(ranks[item], items[item].get());
    }
  };
  uninitialized<typename Problem::key> keys[most] = {};
  [[maybe_unused]] uninitialized<typename Problem::value> values[most] = {};
#pragma unroll
  for (int item = 0; item < most; ++item) {
    if (item >= size) continue;
    keys[item].set(detail::view_of(problem.keys, from.buffer, from.begin)[item]);
    if constexpr (Problem::has_values) values[item].set(detail::view_of(problem.values, from.buffer, from.begin)[item]);
  }
  int ranks[most];
#pragma unroll
  for (int later = 0; later < most; ++later) {
    ranks[later] = later;
#pragma unroll
    for (int earlier = 0; earlier < later; ++earlier) {
      const int exchanges = later < size && problem.order(keys[later].get(), keys[earlier].get()) ? 1 : 0;
      ranks[later] -= exchanges;
      ranks[earlier] += exchanges;
    }
  }
  move(problem.keys, keys, ranks);
  if constexpr (Problem::has_values) move(problem.values, values, ranks);
}

struct short_segments_launch {
  int longest;
  int window;
  column_buffer from;
  unsigned* has_longer;  ///< Is set if any segment is left. Null if none can be, and this kernel ends the sort.
};

/// Sorts the segments that `is_short` to the output, and leaves all others alone. A block is one warp.
template <class Problem, class Segments, class Count>
__global__ void CUB_EXT_BOUNDS(2 * warp_threads, short_segment_warps / 2)
    short_segments_kernel(Problem problem, Segments segments, Count count, short_segments_launch launch) {
  follow_previous_kernel(/*is_last=*/launch.has_longer == nullptr);
  auto& memory = *reinterpret_cast<batch_memory<Problem>*>(dynamic_shared());
  const auto sort_tiny = [&](std::int64_t position, int size) {
    detail::sort_tiny_segment(problem, {launch.from, position}, size);
  };
  batch_dealer<Segments> dealer(segments, count.get(), launch.window, launch.longest);
  while (true) {
    const lane_part part = dealer.next_batch(sort_tiny);
    if (__all_sync(all_lanes, part.count == 0)) break;
    batch_sort<Problem>(problem, memory, part).run(launch.from);
  }
  if (dealer.has_left_any && launch.has_longer != nullptr) detail::store_relaxed(launch.has_longer, 1U);
}

CUB_EXT_DETAIL_END

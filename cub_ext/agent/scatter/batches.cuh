// How a block's threads bring their items to its table.
#pragma once

#include <cub_ext/agent/scatter/items.cuh>
#include <cub_ext/agent/scatter/table.cuh>

CUB_EXT_DETAIL_BEGIN

/// Merges a thread's consecutive terms of one group and place, which spares a crowded entry most of its atomics.
template <class Totals>
class term_run {
  using term = typename Totals::term;

 public:
  CUB_EXT_DEVICE void append(const group_table<Totals>& table, unsigned group, term added) {
    const bool continues = group == group_ && added.place == term_.place;
    if (continues) {
      added.amount = static_cast<decltype(term::amount)>(Totals::operation::combine(term_.amount, added.amount));
    } else {
      finish(table);
    }
    group_ = group;
    term_ = added;
    is_repeated_ = continues;
  }

  CUB_EXT_DEVICE void finish(const group_table<Totals>& table) const {
    if (group_ != no_group) table.add(group_, term_, is_repeated_);
  }

 private:
  static constexpr unsigned no_group = ~0U;

  unsigned group_ = no_group;
  term term_{};
  bool is_repeated_ = false;
};

/// The items of a call, of which those count whose index is below `groups`.
template <class Indices, class Values>
struct indexed_values {
  Indices indices;
  Values values;
  unsigned groups;
};

/// A thread's items of its warp's stretch. They lie a warp apart.
template <class Indices, class Values>
class item_batch {
  using value = value_of<Values>;

 public:
  static constexpr int steps = std::is_pointer_v<Indices> == std::is_pointer_v<Values> ? pair_batch : single_batch;

  /// The first is at `position`, and only the `remaining` items from there on exist.
  CUB_EXT_DEVICE item_batch(const indexed_values<Indices, Values>& items, std::int64_t position, int remaining)
      : position_(position), groups_(items.groups) {
    Indices indices = items.indices + position;
    Values values = items.values + position;
    const auto load = [&](int step) {
      indices_[step] = indices[step * warp_threads];
      values_[step].set(static_cast<value>(values[step * warp_threads]));
      pending_ |= 1U << step;
    };
    if (remaining > (steps - 1) * warp_threads) {
#pragma unroll
      for (int step = 0; step < steps; ++step) load(step);
    } else {
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        if (step * warp_threads < remaining) load(step);
      }
    }
  }

  /// Whether the items seem to be of one group, as sorted ones are.
  CUB_EXT_DEVICE bool seems_one_run() const {
    return indices_[0] == indices_[steps / 2] && indices_[0] == indices_[steps - 1];
  }

  /// Adds the usual items that the window has room for. Most inputs need no other code than this, which is short.
  template <class Totals>
  CUB_EXT_DEVICE void add_usual(const group_table<Totals>& table) {
    unsigned added = 0;
    bool needs_marks = false;
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const bool is_usual = is_pending(step) && has_group(step) && Totals::is_usual(values_[step].get());
      if (!Totals::has_marks && !is_usual) continue;
      const auto term = table.totals().usual_term_of(group(step), values_[step].get(), position_of(step));
      const bool is_added = is_usual && table.window_has(term.place);
      needs_marks |= table.add_to_window_if(is_added, group(step), term);
      added |= is_added ? 1U << step : 0;
    }
    pending_ ^= added;
    if (!needs_marks) return;
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      if ((added & 1U << step) != 0) table.mark(group(step), exact_mark::other_zero);
    }
  }

  /// Marks the groups of an exact sum's zeros, which are many in sparse data. On an H200, values of which half are zero
  /// take 1.4 to 1.8 times as long if `add_rest` does that.
  template <class Totals>
  CUB_EXT_DEVICE void add_zeros([[maybe_unused]] const group_table<Totals>& table) {
    if constexpr (Totals::has_marks) {
      if (pending_ == 0) return;
      unsigned added = 0;
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        const float_fields<value> fields(values_[step].get());
        if (!is_pending(step) || !has_group(step) || !fields.is_zero()) continue;
        table.mark(group(step), fields.is_negative() ? exact_mark::negative_zero : exact_mark::other_zero);
        added |= 1U << step;
      }
      pending_ ^= added;
    }
  }

  /// Adds all other items, and returns how many it skipped.
  template <class Totals>
  CUB_EXT_DEVICE unsigned add_rest(const group_table<Totals>& table, term_run<Totals>& run) {
    if (pending_ == 0) return 0;
    unsigned skipped = 0;
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      if (!is_pending(step)) continue;
      if (has_group(step)) {
        run.append(table, group(step), table.totals().term_of(group(step), values_[step].get(), position_of(step)));
      } else {
        ++skipped;
      }
    }
    return skipped;
  }

 private:
  CUB_EXT_DEVICE bool is_pending(int step) const { return (pending_ & 1U << step) != 0; }
  CUB_EXT_DEVICE bool has_group(int step) const { return detail::names_group(indices_[step], groups_); }
  CUB_EXT_DEVICE unsigned group(int step) const { return static_cast<unsigned>(indices_[step]); }
  CUB_EXT_DEVICE std::int64_t position_of(int step) const { return position_ + step * warp_threads; }

  std::int64_t position_;
  unsigned groups_;
  unsigned pending_ = 0;  ///< A bit for each item that is still to be added.
  value_of<Indices> indices_[steps] = {};
  uninitialized<value> values_[steps] = {};
};

/// The block adds `count` items from `begin` on to its table. Returns how many this thread skipped.
template <class Totals, class Indices, class Values>
CUB_EXT_DEVICE unsigned add_to_table(const group_table<Totals>& table, const indexed_values<Indices, Values>& items,
                                     std::int64_t begin, int count) {
  using batch_type = item_batch<Indices, Values>;
  constexpr int warp_items = batch_type::steps * warp_threads;
  term_run<Totals> run;
  unsigned skipped = 0;
#pragma unroll 1
  for (int first = warp_rank() * warp_items; first < count; first += block_warps() * warp_items) {
    batch_type batch(items, begin + first + lane_rank(), count - first - lane_rank());
    const bool would_queue = !table.keeps_lanes_apart() && batch.seems_one_run();
    if (table.has_window() && !would_queue) {
      batch.add_usual(table);
      batch.add_zeros(table);
    }
    skipped += batch.add_rest(table, run);
    __syncwarp();  // Lanes that went different ways load together again.
  }
  run.finish(table);
  return skipped;
}

CUB_EXT_DETAIL_END

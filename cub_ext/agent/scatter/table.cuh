// A block's table of partial totals in shared memory. See docs/design-scatter.md.
#pragma once

#include <cub_ext/agent/scatter/totals.cuh>
#include <cub_ext/agent/scatter/tuning.cuh>
#include <cub_ext/core/hash.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

/// The *window* has an entry for some neighbouring places of every group. A *cache* follows, whose slots go to the
/// first other places that ask for them.
struct group_table_shape {
  int window_places;  ///< Zero if there is no window.
  int window_groups;
  int copy_bits;   ///< A group has 2 to this power of columns in the window, so that lanes seldom share a bank.
  int open_slots;  ///< Of the cache. Zero if the window has every place, and there is no cache.

  CUB_EXT_HOST_DEVICE constexpr int columns() const { return window_groups << copy_bits; }
  CUB_EXT_HOST_DEVICE constexpr int window_entries() const { return window_places * columns(); }
  CUB_EXT_HOST_DEVICE constexpr int slot_count() const {
    return open_slots > 0 ? open_slots + reserved_cache_slots : 0;
  }
};

/// Invariant: a table takes at most `most_items_without_carry` items, so that no limb in it overflows. An entry of an
/// exact sum that got amounts is not zero, or has left a mark, or has an owner.
template <class Totals>
class group_table {
  using operation = typename Totals::operation;
  using word = typename operation::word;
  using term = typename Totals::term;

 public:
  static constexpr int entry_bytes = bytes_of<word>;
  static constexpr int mark_bytes = Totals::has_marks ? bytes_of<unsigned> : 0;
  static constexpr int slot_bytes = entry_bytes + bytes_of<unsigned>;

  /// Lanes that have nothing to add may reach so far past the entries.
  static constexpr int idle_bytes = warp_threads * bytes_of<unsigned>;

  /// The cache tells places apart in the low bits of an owner. That leaves room for so many groups.
  static constexpr int place_bits = Totals::has_marks ? 5 : 0;
  static constexpr std::int64_t most_cached_groups = UINT32_MAX >> place_bits;

  static CUB_EXT_HOST_DEVICE constexpr int bytes(group_table_shape shape) {
    const int used =
        shape.window_entries() * entry_bytes + shape.columns() * mark_bytes + shape.slot_count() * slot_bytes;
    return round_up(used + idle_bytes, vector_bytes);
  }

  /// The window starts at `lowest_place`. Its first column is that of `first_group`.
  CUB_EXT_DEVICE group_table(const Totals& totals, group_table_shape shape, int lowest_place, unsigned first_group)
      : totals_(totals),
        shape_(shape),
        lowest_place_(Totals::places > 1 ? lowest_place : 0),
        first_group_(first_group),
        own_copy_(thread_rank() & ((1 << shape.copy_bits) - 1)),
        entries_{reinterpret_cast<unsigned*>(dynamic_shared()), shape.window_entries() + shape.slot_count()},
        marks_(entries_.words + entries_.count * (entry_bytes / bytes_of<unsigned>)),
        owners_(marks_ + (Totals::has_marks ? shape.columns() : 0)) {}

  /// The block calls this. Two totals that share a slot under one `salt` seldom do under another.
  CUB_EXT_DEVICE void clear(unsigned salt) {
    salt_ = salt;
    auto* const pairs = reinterpret_cast<word_pair*>(entries_.words);
    for (int pair = thread_rank(); pair < bytes(shape_) / vector_bytes; pair += block_threads()) pairs[pair] = {};
    __syncthreads();
  }

  CUB_EXT_DEVICE const Totals& totals() const { return totals_; }
  CUB_EXT_DEVICE bool has_window() const { return shape_.window_places > 0; }

  /// Whether lanes that add to one group mostly have columns of their own.
  CUB_EXT_DEVICE bool keeps_lanes_apart() const { return shape_.copy_bits >= least_uncrowded_copy_bits; }

  CUB_EXT_DEVICE bool window_has(int place) const {
    return static_cast<unsigned>(place - lowest_place_) < static_cast<unsigned>(shape_.window_places);
  }

  /// Adds a term that the window has room for, if it is `wanted`. Returns true if the group then needs the mark
  /// `other_zero`, to show that it had an item other than -0.
  ///
  /// An exact sum's lanes add zero to some word where they want nothing. Without a branch, a thread's atomics overlap.
  CUB_EXT_DEVICE bool add_to_window_if(bool wanted, unsigned group, term added) const {
    if constexpr (Totals::has_marks) {
      const unsigned entry = (added.place - lowest_place_) * shape_.columns() + column_of(group);
      const bool may_be_zero =
          operation::apply(entries_, wanted ? static_cast<int>(entry) : lane_rank(), wanted ? added.amount : 0);
      return wanted && may_be_zero;
    } else {
      if (wanted && added.amount != 0) operation::apply(entries_, static_cast<int>(column_of(group)), added.amount);
      return false;
    }
  }

  /// @pre The table has a window.
  CUB_EXT_DEVICE void mark(unsigned group, exact_mark which) const {
    atomicOr(marks_ + column_of(group), bit_of(which));
  }

  /// Takes any term. It `is_repeated` if it was merged from several.
  CUB_EXT_DEVICE void add(unsigned group, term added, bool is_repeated) const {
    if (window_has(added.place)) {
      if (add_to_window_if(true, group, added)) mark(group, exact_mark::other_zero);
      return;
    }
    if constexpr (Totals::has_marks) {
      if (added.is_mark() && has_window()) {
        atomicOr(marks_ + column_of(group), added.mark_bit());
        return;
      }
    }
    const bool has_effect = Totals::has_marks || added.amount != 0;
    if (has_effect && shape_.open_slots > 0) add_to_cache(group, added, is_repeated);
  }

  /// The block adds the table to the totals, after a barrier.
  CUB_EXT_DEVICE void flush() const {
    for (int entry = thread_rank(); entry < shape_.window_places * shape_.window_groups; entry += block_threads())
      flush_copies(entry);
    if constexpr (Totals::has_marks) {
      for (int group = thread_rank(); group < shape_.window_groups; group += block_threads()) flush_marks(group);
    }
    for (int slot = thread_rank(); slot < shape_.slot_count(); slot += block_threads()) {
      if (owners_[slot] == no_owner) continue;
      const unsigned name = owners_[slot] - 1;
      const auto place = static_cast<int>(name % (1U << place_bits));
      add_to_totals(name >> place_bits, place, operation::read(entries_, shape_.window_entries() + slot));
    }
  }

  /// @pre The table holds exact sums, and its window has one copy of every place.
  CUB_EXT_DEVICE exact_sum exact_sum_of(int group) const {
    exact_sum found{};
#pragma unroll
    for (int limb = 0; limb < item_limbs; ++limb)
      found.limbs[limb] = static_cast<std::int64_t>(operation::read(entries_, limb * shape_.columns() + group));
    found.marks = marks_[group];
    return found;
  }

 private:
  static constexpr unsigned no_owner = 0;

  CUB_EXT_DEVICE unsigned column_of(unsigned group) const {
    return ((group - first_group_) << shape_.copy_bits) + own_copy_;
  }

  CUB_EXT_DEVICE bool claims(int slot, unsigned owner) const {
    const unsigned found = atomicCAS(owners_ + slot, no_owner, owner);
    return found == no_owner || found == owner;
  }

  /// A crowded total, whose atomics would queue in global memory, mostly comes early enough for an open slot. If it
  /// comes late, some thread soon meets it twice in a row, and may claim a reserved one.
  CUB_EXT_DEVICE void add_to_cache(unsigned group, term added, bool is_repeated) const {
    const unsigned owner = (group << place_bits | static_cast<unsigned>(added.place)) + 1;
    const unsigned hash = noise_of(owner ^ salt_);
    auto slot = static_cast<int>(__umulhi(hash, shape_.open_slots));
    if (!claims(slot, owner)) {
      slot = shape_.open_slots + static_cast<int>(__umulhi(hash_of(hash), reserved_cache_slots));
      const bool has_slot = is_repeated ? claims(slot, owner) : peek_shared(owners_ + slot) == owner;
      if (!has_slot) {
        totals_.add(group, added);
        return;
      }
    }
    operation::apply(entries_, shape_.window_entries() + slot, added.amount);
  }

  CUB_EXT_DEVICE void add_to_totals(unsigned group, int place, word amount) const {
    totals_.add(group, term{place, static_cast<decltype(term::amount)>(amount)});
  }

  /// Neighbouring threads start at different copies, and so in different banks.
  CUB_EXT_DEVICE int copy_of(int entry, int step) const {
    return entry << shape_.copy_bits | ((entry + step) & ((1 << shape_.copy_bits) - 1));
  }

  CUB_EXT_DEVICE void flush_copies(int entry) const {
    word total = 0;
    bool has_amounts = false;
    for (int step = 0; step < 1 << shape_.copy_bits; ++step) {
      const word amount = operation::read(entries_, copy_of(entry, step));
      total = operation::combine(total, amount);
      has_amounts = has_amounts || amount != 0;
    }
    if (has_amounts)
      add_to_totals(first_group_ + entry % shape_.window_groups, lowest_place_ + entry / shape_.window_groups, total);
  }

  CUB_EXT_DEVICE void flush_marks(int group) const {
    unsigned marks = 0;
    for (int step = 0; step < 1 << shape_.copy_bits; ++step) marks |= marks_[copy_of(group, step)];
    if (marks != 0) totals_.add_marks(first_group_ + group, marks);
  }

  Totals totals_;
  group_table_shape shape_;
  int lowest_place_;
  unsigned first_group_;
  int own_copy_;
  unsigned salt_ = 0;
  shared_integers entries_;
  unsigned* marks_;
  unsigned* owners_;
};

CUB_EXT_DETAIL_END

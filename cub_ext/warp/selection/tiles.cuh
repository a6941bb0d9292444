// The candidates among which a group selects, a tile at a time in its registers.
#pragma once

#include <cub_ext/warp/selection/candidates.cuh>
#include <cub_ext/warp/selection/group.cuh>

CUB_EXT_DETAIL_BEGIN

/// A *source* of candidates whose positions are their indices, and whose keys are the projections of `items`.
template <class It, class Item>
struct item_source {
  static constexpr bool is_in_order = true;
  using item = Item;
  It items;
};

/// A source that stores candidates, in any order.
template <class Candidate>
struct candidate_source {
  static constexpr bool is_in_order = false;
  using item = Candidate;
  const Candidate* items;
};

/// Tiles are striped over the group, so that sorted keys spread over its threads. A thread names a set of its `Items`
/// by a mask. Its places past the end repeat its last candidate, which changes no extreme and needs no branch.
///
/// A source that fits one tile is read only once, however often it is visited. If that is known, the tile `IsWhole`:
/// its owner loads it, and visits have no loop.
template <class Order, class Group, class Source, int Items, bool IsWhole = false>
class candidate_tiles {
  static constexpr bool is_pointer = std::is_pointer_v<decltype(Source::items)>;

 public:
  using order_type = Order;
  using group_type = Group;
  using key = typename Order::key;
  using position = typename Order::position;
  using candidate = typename Order::candidate;
  static constexpr bool is_in_order = Source::is_in_order;
  static constexpr int items = Items;

  Order& order;
  Group& group;
  const position size;

  /// @pre `size` is positive.
  CUB_EXT_DEVICE candidate_tiles(Order& order, Group& group, Source source, position size)
      : order(order), group(group), size(size), source_(source) {}

  /// Takes the tile that starts at index `begin`, which is less than the size.
  CUB_EXT_DEVICE void load(position begin) {
    const int threads = group.threads();
    begin_ = begin;
    count_ = static_cast<int>(IsWhole ? size : smaller<position>(size - begin, threads * Items));
    const int own_count = own_among_first(count_);
    valid_ = first_items(own_count);
    first_ = begin + smaller(group.rank(), count_ - 1);
    last_offset_ = larger(own_count - 1, 0) * threads;

    // All loads start before the first is used. The compiler would compute a pointer anew for each.
    if constexpr (is_pointer) {
      const auto address = reinterpret_cast<std::uintptr_t>(source_.items + first_);
      own_ = reinterpret_cast<decltype(own_)>(detail::opaque(address));  // NOLINT(performance-no-int-to-ptr)
    }
    uninitialized<typename Source::item> loaded[Items];
    if (Group::has_fixed_size && count_ == threads * Items) {
#pragma unroll
      for (int item = 0; item < Items; ++item) loaded[item].set(item_at(item * threads));
    } else {
      for_each_item([&](int item) { loaded[item].set(item_at(offset_of(item))); });
    }
    for_each_item([&](int item) {
      if constexpr (is_in_order) {
        keys_[item].set(order.order.project(loaded[item].get()));
      } else {
        keys_[item] = loaded[item].get().key;
        positions_[item] = loaded[item].get().position;
      }
    });
  }

  template <class Visit>
  CUB_EXT_DEVICE void for_each_tile(Visit visit) {
    if constexpr (IsWhole) {
      visit();
    } else {
      position begin = 0;
#pragma unroll 1
      do {
        if (begin != begin_) load(begin);
        visit();
        begin += count_;
      } while (begin < size);
    }
  }

  /// Unrolled, so `visit` may pass its item to `key_of` and its siblings.
  template <class Visit>
  CUB_EXT_DEVICE void for_each_item(Visit visit) const {
#pragma unroll
    for (int item = 0; item < Items; ++item) visit(item);
  }

  /// The thread's items that are no repeats. A thread that has none repeats another's candidate.
  CUB_EXT_DEVICE unsigned valid() const { return valid_; }
  CUB_EXT_DEVICE bool is_valid(int item) const { return (valid_ >> item & 1U) != 0; }

  CUB_EXT_DEVICE const key& key_of(int item) const { return keys_[item].get(); }

  CUB_EXT_DEVICE position position_of(int item) const {
    if constexpr (is_in_order) {
      return first_ + offset_of(item);
    } else {
      return positions_[item];
    }
  }

  CUB_EXT_DEVICE candidate candidate_of(int item) const { return Order::make(key_of(item), position_of(item)); }

  /// The same for an item that is known only at run time. Reading it again is quicker than searching the registers.
  CUB_EXT_DEVICE candidate read(int item) {
    uninitialized<typename Source::item> loaded;
    loaded.set(item_at(item * group.threads()));
    if constexpr (is_in_order) {
      return Order::make(order.order.project(loaded.get()), read_position(item));
    } else {
      return loaded.get();
    }
  }

  CUB_EXT_DEVICE position read_position(int item) {
    if constexpr (is_in_order) {
      return first_ + item * group.threads();
    } else {
      return read(item).position;
    }
  }

  /// The valid items that pass the `test`.
  template <class Test>
  CUB_EXT_DEVICE unsigned where(Test test) const {
    unsigned mask = 0;
    for_each_item([&](int item) { detail::add_in_place_if(test(item), mask, 1U << item); });
    return mask & valid_;
  }

  /// The valid items whose key is at most the `limit`.
  CUB_EXT_DEVICE unsigned up_to(const key& limit) const {
    return where([&](int item) { return key_of(item) <= limit; });
  }

  CUB_EXT_DEVICE unsigned below(const key& limit) const {
    return where([&](int item) { return key_of(item) < limit; });
  }

  /// The thread's items among the first `count` of the tile, which has at least so many.
  CUB_EXT_DEVICE unsigned among_first(int count) const { return first_items(own_among_first(count)); }

  /// The valid items that do not follow the `bound`.
  CUB_EXT_DEVICE unsigned within(const candidate& bound) {
    if constexpr (is_in_order && Order::is_numeric) {
      // A tie with the bound is within it up to its position. All tiles but one lie on one side of that.
      const key limit = bound.key.get();
      const bool has_only_late = bound.position < begin_;
      if (has_only_late && limit == 0) return 0;
      const unsigned mask = up_to(has_only_late ? limit - 1 : limit);
      if (has_only_late || bound.position - begin_ >= count_ - 1) return mask;
      return mask & (among_first(static_cast<int>(bound.position - begin_) + 1) | below(limit));
    } else {
      return where([&](int item) { return !order.precedes(bound, candidate_of(item)); });
    }
  }

 private:
  static CUB_EXT_DEVICE unsigned first_items(int count) {
    return static_cast<unsigned>((std::uint64_t{1} << count) - 1);
  }

  CUB_EXT_DEVICE decltype(auto) item_at(int offset) {
    if constexpr (is_pointer) {
      return own_[offset];
    } else {
      return source_.items[std::int64_t{first_} + offset];
    }
  }

  CUB_EXT_DEVICE int own_among_first(int count) const {
    return group.per_thread(count - group.rank() + group.threads() - 1);
  }

  CUB_EXT_DEVICE int offset_of(int item) const { return smaller(item * group.threads(), last_offset_); }

  Source source_;
  position begin_ = -1;
  position first_ = 0;  ///< The index of the thread's first item.
  std::conditional_t<is_pointer, decltype(Source::items), const void*> own_ = nullptr;  ///< Points to that item.
  int count_ = 0;
  int last_offset_ = 0;
  unsigned valid_ = 0;
  uninitialized<key> keys_[Items];
  position positions_[is_in_order ? 1 : Items];
};

CUB_EXT_DETAIL_END

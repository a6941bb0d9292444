// Finds where runs of equal keys start and end in a warp tile, and combines values that are cut into runs.
#pragma once

#include <cub_ext/tile/arrangement.cuh>

CUB_EXT_DETAIL_BEGIN

/// The key just outside a warp tile, in the one lane that needs it. Load it before waiting for the warp tile itself.
template <class Key, class It>
CUB_EXT_DEVICE maybe<Key> load_neighbour(It keys, std::int64_t position, bool wanted) {
  maybe<Key> key;
  if (wanted) key.set(static_cast<Key>(keys[position]));
  return key;
}

template <class Warp, class It>
CUB_EXT_DEVICE maybe<value_of<It>> load_key_before(const Warp& warp, It keys) {
  return detail::load_neighbour<value_of<It>>(keys, warp.offset - 1,
                                              warp.rank == 0 && warp.offset > 0 && warp.count > 0);
}

template <class Warp, class It>
CUB_EXT_DEVICE maybe<value_of<It>> load_key_after(const Warp& warp, It keys) {
  const std::int64_t end = warp.offset + Warp::capacity;
  return detail::load_neighbour<value_of<It>>(keys, end, warp.rank == warp_threads - 1 && end < warp.size);
}

/// Which of the lane's blocked items differ from their neighbour on `Side`, -1 or 1, or have none. It compares in
/// striped order. `outside` is the neighbour of the warp's first or last item.
template <int Side, class Warp, class Key, int Items, class Equal>
CUB_EXT_DEVICE bit_set<Items> compare_striped(const Warp& warp, staged_items<Key, Items>& keys,
                                              const maybe<Key>& outside, Equal& equal) {
  bit_set<Items> differing;
  detail::visit_items<arrangement::striped>(warp, keys, [&](int row, Key key) {
    const int place = row * warp_threads + warp.rank + Side;
    const bool is_inside =
        Side < 0 ? row > 0 || place >= 0 : (warp.is_whole() && row < Items - 1) || place < warp.count;
    maybe<Key> other = outside;
    if (is_inside) other.set(keys.items()[place]);
    differing.add_if(!other.present || !(Side < 0 ? equal(other.value.get(), key) : equal(key, other.value.get())),
                     row);
  });
  return detail::to_blocked<arrangement::striped>(differing, warp.rank);
}

// NOLINTBEGIN(performance-unnecessary-value-param): in blocked order, the neighbour is overwritten.
/// Which of the lane's blocked items start a run. The input's first does because of its place.
template <arrangement Order, class Warp, class Key, int Items, class Equal>
CUB_EXT_DEVICE bit_set<Items> find_run_starts(const Warp& warp, staged_items<Key, Items>& keys, maybe<Key> previous,
                                              Equal& equal) {
  if constexpr (Order == arrangement::striped) {
    return detail::compare_striped<-1>(warp, keys, previous, equal);
  } else {
    if (warp.rank > 0 && warp.lane_items() > 0) previous.set(keys.of_thread(warp.rank)[-1]);
    bit_set<Items> starts;
    detail::visit_items<Order>(warp, keys, [&](int index, Key key) {
      starts.add_if(!previous.present || !equal(previous.value.get(), key), index);
      previous.set(key);
    });
    return starts;
  }
}

/// Which of the lane's blocked items end a run. The input's last does because of its place.
template <arrangement Order, class Warp, class Key, int Items, class Equal>
CUB_EXT_DEVICE bit_set<Items> find_run_ends(const Warp& warp, staged_items<Key, Items>& keys, maybe<Key> next,
                                            Equal& equal) {
  if constexpr (Order == arrangement::striped) {
    return detail::compare_striped<1>(warp, keys, next, equal);
  } else {
    const int count = warp.lane_items();
    bit_set<Items> ends;
    if (count == 0) return ends;
    if (warp.lane_offset() + Items < warp.count) next.set(keys.of_thread(warp.rank)[Items]);
    uninitialized<Key> previous;
    detail::visit_items<Order>(warp, keys, [&](int index, Key key) {
      if (index > 0) ends.add_if(!equal(previous.get(), key), index - 1);
      previous.set(key);
    });
    ends.add_if(!next.present || !equal(previous.get(), next.value.get()), count - 1);
    return ends;
  }
}
// NOLINTEND(performance-unnecessary-value-param)

/// The members are not a `maybe`, whose padding would double the mailbox of a keyed scan.
template <class T, class Count, bool = sizeof(Count) == 8 && sizeof(T) % 8 == 0>
struct run_members {
  uninitialized<T> value;
  bool is_open;
  Count ends;
};

/// After a value that fills its last word, the flag shares a word with the count. That shortens the scanner's rounds.
template <class T, class Count>
struct run_members<T, Count, true> {
  uninitialized<T> value;
  bool is_open : 1;
  Count ends : 63;
};

/// Sums up a stretch of items: how many runs end in it, and the partial result of the run that is open at its end.
template <class T, class Count>
struct run_state : run_members<T, Count> {
  static CUB_EXT_DEVICE run_state of(Count ends, const maybe<T>& open) { return {{open.value, open.present, ends}}; }
  CUB_EXT_DEVICE maybe<T> open() const { return {this->value, this->is_open}; }

  /// `op` sees two values only if they belong to one run. A stretch that `MayBeEmpty` has no ends and no open run.
  template <bool MayBeEmpty = false, class Operator>
  static CUB_EXT_DEVICE run_state combine(const run_state& earlier, const run_state& later, Operator& op) {
    if (MayBeEmpty && !later.ends && !later.is_open) return earlier;
    run_state result{{later.value, later.is_open, static_cast<Count>(earlier.ends + later.ends)}};
    if (!later.ends && earlier.is_open) result.value.set(static_cast<T>(op(earlier.value.get(), later.value.get())));
    return result;
  }
};

CUB_EXT_DETAIL_END

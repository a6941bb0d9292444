// The top-k of a tile in registers, which `BlockTopK` and `WarpTopK` share.
#pragma once

#include <cub_ext/warp/logical_warp.cuh>
#include <cub_ext/warp/selection/number_keys.cuh>
#include <cub_ext/warp/selection/selector.cuh>

namespace cub_ext::detail {

template <class Key, class Less>
struct compared_keys {
  using projection = Key;
  static constexpr bool is_numeric = false;

  Less less;

  static CUB_EXT_DEVICE Key& project(Key& key) { return key; }
  CUB_EXT_DEVICE bool precedes(Key& a, Key& b) { return static_cast<bool>(less(a, b)); }
};

/// Finds the first `k` of a blocked tile of `Items` keys for each of `Threads` threads, and leaves them in order at the
/// tile's start. Of equal keys, the earlier comes first. The tile's other places keep what they had.
///
/// `k` is cut to `MostK`, and to the number of `valid` keys, which are the tile's first. Each call returns the `k` that
/// it used. All threads make each call with the same `k` and `valid`, and synchronise before they use the storage
/// again.
template <class Key, class Value, int Threads, int Items, int MostK>
class tile_top_k {
  static constexpr int tile_items = Threads * Items;
  static constexpr int room = room_for(MostK, Threads);
  static constexpr bool is_number = is_small_number<Key>;

  static_assert(Threads % warp_threads == 0, "a top-k takes whole warps");
  static_assert(Items > 0 && MostK > 0 && MostK <= tile_items, "a top-k chooses from one key to all of its tile");
  static_assert(room <= 1 << 16, "a top-k puts at most 58,000 keys in order");
  static_assert(has_trivial_copies<Key> && has_trivial_copies<Value>, "a top-k moves its keys and values as bytes");

  template <class Projection, bool IsNumeric>
  struct selection_storage {
    using held = candidate<Projection, int>;
    warp_message<held> messages[select_group<Threads, held>::messages_for(Threads)];
    thread_bins<unsigned> bins[IsNumeric ? Threads + 1 : 1];
    held collected[room];
    std::uint16_t indices[IsNumeric ? 2 * room : 1];
  };

  template <class Less>
  using if_comparator = std::enable_if_t<!std::is_convertible_v<Less, int> && !std::is_pointer_v<Less>, int>;

 public:
  struct TempStorage : aliased<TempStorage> {
    union {
      uninitialized<Key> keys[tile_items];
      uninitialized<Value> values[tile_items];
    } staged;
    union {
      selection_storage<std::conditional_t<is_number, typename number_keys<Key, false>::projection, Key>, is_number>
          numbers;
      selection_storage<Key, false> compared;
    } selection;
    int chosen[MostK];
  };

  /// The greatest keys, the greatest first. Keys are integers or floating-point numbers, in a radix sort's order.
  CUB_EXT_DEVICE int Max(Key (&keys)[Items], int k, int valid = tile_items) {
    return choose_numbers</*IsDescending=*/true>(keys, k, valid);
  }

  /// The least keys, the least first.
  CUB_EXT_DEVICE int Min(Key (&keys)[Items], int k, int valid = tile_items) {
    return choose_numbers</*IsDescending=*/false>(keys, k, valid);
  }

  /// Each value goes with its key.
  CUB_EXT_DEVICE int Max(Key (&keys)[Items], Value (&values)[Items], int k, int valid = tile_items) {
    return move_values(values, Max(keys, k, valid));
  }

  CUB_EXT_DEVICE int Min(Key (&keys)[Items], Value (&values)[Items], int k, int valid = tile_items) {
    return move_values(values, Min(keys, k, valid));
  }

  /// The same four for keys of any type, in the order of `less`. It sees only valid keys.
  template <class Less, if_comparator<Less> = 0>
  CUB_EXT_DEVICE int Max(Key (&keys)[Items], int k, Less less, int valid = tile_items) {
    return Min(keys, k, reversed_less<Less>{less}, valid);
  }

  template <class Less, if_comparator<Less> = 0>
  CUB_EXT_DEVICE int Min(Key (&keys)[Items], int k, Less less, int valid = tile_items) {
    return choose(keys, k, valid, compared_keys<Key, Less>{less}, storage_.selection.compared);
  }

  template <class Less, if_comparator<Less> = 0>
  CUB_EXT_DEVICE int Max(Key (&keys)[Items], Value (&values)[Items], int k, Less less, int valid = tile_items) {
    return move_values(values, Max(keys, k, less, valid));
  }

  template <class Less, if_comparator<Less> = 0>
  CUB_EXT_DEVICE int Min(Key (&keys)[Items], Value (&values)[Items], int k, Less less, int valid = tile_items) {
    return move_values(values, Min(keys, k, less, valid));
  }

 protected:
  CUB_EXT_DEVICE tile_top_k(TempStorage& storage, int rank) : storage_(storage), rank_(rank) {}

 private:
  static CUB_EXT_DEVICE void synchronise() { select_group<Threads, int>::synchronise(); }

  template <bool IsDescending>
  CUB_EXT_DEVICE int choose_numbers(Key (&keys)[Items], int k, int valid) {
    static_assert(is_number, "without a comparator, a top-k takes integers or floating-point numbers of up to 64 bits");
    return choose(keys, k, valid, number_keys<Key, IsDescending>{}, storage_.selection.numbers);
  }

  template <class Order, class Storage>
  CUB_EXT_DEVICE int choose(Key (&keys)[Items], int k, int valid, Order key_order, Storage& selection) {
    using order_type = candidate_order<Order, int>;
    using group_type = select_group<Threads, typename order_type::candidate>;
    using source = item_source<const Key*, Key>;
    constexpr int held = smaller(Items, detail::held_keys(bytes_of<typename order_type::key>));

    const int size = smaller(valid, tile_items);
    const int count = smaller(smaller(k, MostK), size);
    if (count <= 0) return 0;
    stage(keys, storage_.staged.keys);
    order_type order{key_order};
    group_type group(rank_, selection.messages);
    selector<order_type, group_type, source, held>(order, group, source{&storage_.staged.keys[0].get()}, size,
                                                   {selection.bins, selection.collected, selection.indices, room})
        .select(count, /*in_order=*/true, [&](int rank, int position) { storage_.chosen[rank] = position; });
    synchronise();
    fetch_chosen(keys, storage_.staged.keys, count);
    return count;
  }

  CUB_EXT_DEVICE int move_values(Value (&values)[Items], int count) {
    synchronise();
    stage(values, storage_.staged.values);
    fetch_chosen(values, storage_.staged.values, count);
    return count;
  }

  template <class T>
  CUB_EXT_DEVICE void stage(const T (&items)[Items], uninitialized<T>* staged) const {
#pragma unroll
    for (int item = 0; item < Items; ++item) staged[rank_ * Items + item].set(items[item]);
    synchronise();
  }

  template <class T>
  CUB_EXT_DEVICE void fetch_chosen(T (&items)[Items], const uninitialized<T>* staged, int count) const {
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      const int rank = rank_ * Items + item;
      if (rank < count) items[item] = staged[storage_.chosen[rank]].get();
    }
  }

  TempStorage& storage_;
  int rank_;
};

}  // namespace cub_ext::detail

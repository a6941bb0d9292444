// BlockRadixSort: a stable sort of a block's keys, or keys and values.
#pragma once

#include <cub_ext/block/block_exchange.cuh>
#include <cub_ext/block/block_scan.cuh>
#include <cub_ext/block/radix_rank.cuh>
#include <cub_ext/core/radix_keys.cuh>

namespace cub_ext {

/// Sorts a blocked tile of `Items` keys per thread. Equal keys keep their order, in descending sorts too.
///
/// The whole block makes each call, and synchronises before it uses the storage again. In each method, `order` is
/// `[decomposer][, begin_bit[, end_bit]]`. Only the bits from `begin_bit` up to `end_bit` count; by default, all.
/// A key that is not a number needs a decomposer, which returns a `cuda::std::tuple` of references to its fields, the
/// most significant first. -0.0 equals +0.0, and NaNs order by their bits.
///
/// @pre `0 <= begin_bit <= end_bit`, which is at most the key's number of bits.
///
/// The four parameters after `Value` tune CUB's sort, and have no effect here.
template <class Key, int DimX, int Items, class Value = NullType, int RadixBits = 4, bool MemoizeOuterScan = true,
          BlockScanAlgorithm InnerScanAlgorithm = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig SharedMemConfig = cudaSharedMemBankSizeFourByte, int DimY = 1, int DimZ = 1>
class BlockRadixSort {
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();

  template <class T>
  using exchange = BlockExchange<T, DimX, Items, false, DimY, DimZ>;

  /// Between passes nothing is read by rows, so a plain array saves the arithmetic that keeps rows out of conflict.
  template <class T>
  union staging {
    typename exchange<T>::TempStorage first_and_last;
    detail::exchange_tile<T, threads * Items, 1> between_passes;
  };

 public:
  struct TempStorage : detail::aliased<TempStorage> {
    union {
      detail::radix_ranker<threads> ranker;
      staging<Key> keys;
      staging<Value> values;
    };
  };

  CUB_EXT_DEVICE BlockRadixSort() : BlockRadixSort(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockRadixSort(TempStorage& storage) : storage_(storage) {}

  template <class... Order>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Order... order) {
    sort<false, false>(keys, order_of(order...));
  }

  template <class... Order>
  CUB_EXT_DEVICE void Sort(Key (&keys)[Items], Value (&values)[Items], Order... order) {
    sort<false, false>(keys, order_of(order...), values);
  }

  template <class... Order>
  CUB_EXT_DEVICE void SortDescending(Key (&keys)[Items], Order... order) {
    sort<true, false>(keys, order_of(order...));
  }

  template <class... Order>
  CUB_EXT_DEVICE void SortDescending(Key (&keys)[Items], Value (&values)[Items], Order... order) {
    sort<true, false>(keys, order_of(order...), values);
  }

  template <class... Order>
  CUB_EXT_DEVICE void SortBlockedToStriped(Key (&keys)[Items], Order... order) {
    sort<false, true>(keys, order_of(order...));
  }

  template <class... Order>
  CUB_EXT_DEVICE void SortBlockedToStriped(Key (&keys)[Items], Value (&values)[Items], Order... order) {
    sort<false, true>(keys, order_of(order...), values);
  }

  /// The same for generic code, whose tags say in which direction to sort, and whether to leave the values alone.
  template <bool Descending, bool KeysOnly, class Decomposer = detail::whole_key>
  CUB_EXT_DEVICE void SortBlockedToStriped(Key (&keys)[Items], [[maybe_unused]] Value (&values)[Items], int begin_bit,
                                           int end_bit, cuda::std::bool_constant<Descending> /*is_descending*/,
                                           cuda::std::bool_constant<KeysOnly> /*is_keys_only*/,
                                           Decomposer decomposer = {}) {
    if constexpr (KeysOnly) {
      sort<Descending, true>(keys, order_of(decomposer, begin_bit, end_bit));
    } else {
      sort<Descending, true>(keys, order_of(decomposer, begin_bit, end_bit), values);
    }
  }

  template <class... Order>
  CUB_EXT_DEVICE void SortDescendingBlockedToStriped(Key (&keys)[Items], Order... order) {
    sort<true, true>(keys, order_of(order...));
  }

  template <class... Order>
  CUB_EXT_DEVICE void SortDescendingBlockedToStriped(Key (&keys)[Items], Value (&values)[Items], Order... order) {
    sort<true, true>(keys, order_of(order...), values);
  }

 private:
  enum class move : std::uint8_t { to_warp_striped, between_passes, to_striped, to_blocked };

  template <class Decomposer>
  struct key_order {
    Decomposer decomposer;
    int begin_bit;
    int end_bit;
  };

  template <class Decomposer, class = std::enable_if_t<!std::is_convertible_v<Decomposer, int>>>
  CUB_EXT_DEVICE static key_order<Decomposer> order_of(Decomposer decomposer, int begin_bit = 0,
                                                       int end_bit = detail::fields_of<Key, Decomposer>::bits) {
    static_assert(
        cuda::std::is_invocable_v<Decomposer&, Key&>,
        "after the keys come values of the sort's Value type, a decomposer that takes a Key&, or bit numbers");
    return {decomposer, begin_bit, end_bit};
  }

  CUB_EXT_DEVICE static key_order<detail::whole_key> order_of(int begin_bit = 0, int end_bit = 8 * sizeof(Key)) {
    return {{}, begin_bit, end_bit};
  }

  /// `values` is one array or none.
  template <bool Descending, bool ToStriped, class Decomposer, class... Values>
  CUB_EXT_DEVICE void sort(Key (&keys)[Items], key_order<Decomposer> order, Values&... values) {
    int ranks[Items];

    // Votes order the lanes of one item, so between passes the tile is warp-striped.
    move_all<move::to_warp_striped>(ranks, keys, values...);
#pragma unroll 1
    for (int bit = order.begin_bit;; bit += detail::ranked_digit_bits) {
      __syncthreads();
      rank<Descending>(keys, order, bit, ranks);
      __syncthreads();
      if (bit + detail::ranked_digit_bits >= order.end_bit) break;
      move_all<move::between_passes>(ranks, keys, values...);
    }
    move_all<ToStriped ? move::to_striped : move::to_blocked>(ranks, keys, values...);
  }

  /// Moves the keys and then the values, which take turns in the storage.
  template <move Kind, class... Values>
  CUB_EXT_DEVICE void move_all(int (&ranks)[Items], Key (&keys)[Items], Values&... values) {
    move_items<Kind>(ranks, keys, storage_.keys);
    ((__syncthreads(), move_items<Kind>(ranks, values, storage_.values)), ...);
  }

  template <move Kind, class T>
  CUB_EXT_DEVICE void move_items([[maybe_unused]] int (&ranks)[Items], T (&items)[Items], staging<T>& storage) {
    if constexpr (Kind == move::to_warp_striped) {
      exchange_in(storage).BlockedToWarpStriped(items);
    } else if constexpr (Kind == move::between_passes) {
      move_between_passes(ranks, items, storage.between_passes);
    } else if constexpr (Kind == move::to_striped) {
      exchange_in(storage).ScatterToStriped(items, ranks);
    } else {
      exchange_in(storage).ScatterToBlocked(items, ranks);
    }
  }

  template <class T, class Tile>
  CUB_EXT_DEVICE void move_between_passes(const int (&ranks)[Items], T (&items)[Items], Tile& tile) {
    const auto warp_striped = detail::warp_striped_layout<Items>(thread_.rank, thread_.lanes());
    if constexpr (detail::exchanges_as_bytes<T>) {
      tile.write(detail::scattered(ranks), items);
      __syncthreads();
      tile.read(warp_striped, items);
    } else {
      tile.exchange(items, detail::scattered(ranks), items, warp_striped, [] { __syncthreads(); });
    }
  }

  template <bool Descending, class Decomposer>
  CUB_EXT_DEVICE void rank(Key (&keys)[Items], key_order<Decomposer>& order, int bit, int (&ranks)[Items]) {
    using fields = detail::fields_of<Key, Decomposer>;
    const unsigned mask = (1U << detail::clamp(order.end_bit - bit, 0, detail::ranked_digit_bits)) - 1;
    unsigned digits[Items];
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      const unsigned word = fields::word_at(order.decomposer(keys[item]), detail::smaller(bit, fields::bits - 1));
      digits[item] = (Descending ? ~word : word) & mask;
    }
    storage_.ranker.rank(thread_, digits, ranks);
  }

  template <class T>
  CUB_EXT_DEVICE static exchange<T> exchange_in(staging<T>& storage) {
    return exchange<T>(storage.first_and_last);
  }

  TempStorage& storage_;
  detail::block_thread<threads> thread_ = detail::this_thread<DimX, DimY, DimZ>();
};

}  // namespace cub_ext

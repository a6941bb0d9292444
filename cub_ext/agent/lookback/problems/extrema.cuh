// Reductions that find where the least and the greatest items are.
#pragma once

#include <cub_ext/agent/lookback/scanner_client.cuh>
#include <cub_ext/core/arguments.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T>
struct located {
  T value;
  std::int64_t index;
};

enum class extreme : std::uint8_t { first_least, first_greatest, last_greatest };

template <extreme Which>
struct keep_extreme {
  template <class T>
  CUB_EXT_DEVICE T operator()(T earlier, T later) const {
    return (Which == extreme::first_least ? later < earlier : earlier < later) ? later : earlier;
  }
};

/// The extreme of the lane's items of one- or two-byte integers, and its index there.
///
/// One instruction puts an item at the top of a word, above its index, and another chooses both. That is a third of
/// what it takes to widen, compare and select.
template <extreme Which, class Warp, class T, int Items>
CUB_EXT_DEVICE located<T> find_narrow_extreme(const Warp& warp, staged_items<T, Items>& stage) {
  using word = std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>;
  constexpr int width = vector_bytes / bytes_of<T>;
  constexpr unsigned index_mask = 0xffff;
  constexpr unsigned flip = Which == extreme::first_greatest ? index_mask : 0;
  static_assert(Items % width == 0);
  const auto choose = [](word a, word b) { return Which == extreme::first_least ? smaller(a, b) : larger(a, b); };
  maybe<word> best{};
  detail::for_each_vector<Items, width>(warp.is_whole(), warp.lane_items(), [&](int first, int valid) {
    const auto items = *reinterpret_cast<const item_vector<T, width>*>(stage.of_thread(warp.rank) + first);
#pragma unroll
    for (int index = 0; index < width; ++index) {
      if (index < valid) best.append(static_cast<word>(items.get_above(index, (first + index) ^ flip)), choose);
    }
  });
  return {static_cast<T>(best.get() >> (32 - 8 * sizeof(T))), (best.get() & index_mask) ^ flip};
}

template <class ValueOut, class IndexOut>
struct two_outputs {
  ValueOut value_out;
  IndexOut index_out;

  template <class T>
  CUB_EXT_DEVICE void put(const located<T>& found) {
    *value_out = found.value;
    *index_out = found.index;
  }
};

template <class Pair, class Out>
struct pair_output {
  Out out;

  template <class T>
  CUB_EXT_DEVICE void put(const located<T>& found) {
    *out = Pair{static_cast<decltype(Pair::key)>(found.index), found.value};
  }
};

/// Items are compared as `Value`. For an empty input it reports `empty`, if there is one, at index 1 as CUB does.
template <extreme Which, class Value, class Less, class Target, class Empty>
struct extremum {
  using aggregate = located<Value>;
  static constexpr arrangement order = arrangement::blocked;

  Less less;
  Target target;
  Empty empty;

  template <class In>
  static CUB_EXT_DEVICE constexpr bool reads_originals() {
    return false;
  }

  template <class Warp, class Item, int Items>
  CUB_EXT_DEVICE uninitialized<aggregate> reduce_lane(const Warp& warp, staged_items<Item, Items>& stage) {
    maybe<aggregate> found;
    if constexpr (std::is_same_v<Item, Value> && std::is_integral_v<Item> && sizeof(Item) <= 2 &&
                  is_built_in<cuda::std::less, Less, Value>) {
      found.set(detail::find_narrow_extreme<Which>(warp, stage));
    } else {
      const auto step = detail::combiner(*this);
      detail::visit_items<arrangement::blocked>(
          warp, stage, [&](int index, const Item& item) { found.append({static_cast<Value>(item), index}, step); });
    }
    std::int64_t& index = found.value.get().index;
    index = warp.offset + warp.lane_offset() + static_cast<int>(index);
    return found.value;
  }

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, aggregate later) {
    const bool replaces = Which == extreme::first_greatest
                              ? static_cast<bool>(less(earlier.value, later.value))
                              : static_cast<bool>(less(later.value, earlier.value)) == (Which == extreme::first_least);
    return replaces ? later : earlier;
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return {}; }

  CUB_EXT_DEVICE void finish(maybe<aggregate> total, std::int64_t /*size*/) {
    if (const maybe<Value> limit = empty.template get<Value>(); !total.present && limit.present)
      total.set({limit.get(), 1});
    if (total.present) target.put(total.get());
  }
};

/// Two reductions without seeds, in one pass.
template <class First, class Second>
struct both_reductions {
  static constexpr arrangement order = arrangement::blocked;
  struct aggregate {
    typename First::aggregate first;
    typename Second::aggregate second;
  };

  First first;
  Second second;

  template <class In>
  static CUB_EXT_DEVICE constexpr bool reads_originals() {
    return false;
  }

  template <class Warp, class Staged>
  CUB_EXT_DEVICE uninitialized<aggregate> reduce_lane(const Warp& warp, Staged& stage) {
    if (warp.lane_items() == 0) return {};
    return detail::just(aggregate{first.reduce_lane(warp, stage).get(), second.reduce_lane(warp, stage).get()}).value;
  }

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return {first.combine(earlier.first, later.first), second.combine(earlier.second, later.second)};
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return {}; }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total, std::int64_t size) {
    if (!total.present) return;
    first.finish(detail::just(total.get().first), size);
    second.finish(detail::just(total.get().second), size);
  }
};

CUB_EXT_DETAIL_END

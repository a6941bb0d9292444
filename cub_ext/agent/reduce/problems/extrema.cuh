// Reductions that find where the least and the greatest items are.
#pragma once

#include <cub_ext/agent/reduce/lanes.cuh>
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

template <class T>
inline constexpr bool is_narrow_integer = std::is_integral_v<T> && sizeof(T) <= 2;

/// The extreme of the lane's items of one- or two-byte integers, and its index there.
///
/// One instruction puts an item at the top of a word, above its index, and another chooses both. That is a third of
/// what it takes to widen, compare and select.
template <extreme Which, class T, int Items, int Width>
CUB_EXT_DEVICE located<T> find_narrow_extreme(const staged_lane<T, Items, Width>& lane) {
  using word = std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>;
  constexpr unsigned index_mask = 0xffff;
  constexpr unsigned flip = Which == extreme::first_greatest ? index_mask : 0;
  const auto choose = [](word a, word b) { return Which == extreme::first_least ? smaller(a, b) : larger(a, b); };
  constexpr int shift = 32 - 8 * bytes_of<T>;
  maybe<word> best{};
  const auto visit = [&](int first, const item_vector<T, Width>& items) {
#pragma unroll
    for (int index = 0; index < Width; ++index)
      best.append(static_cast<word>(items.get_above(index, (first + index) ^ flip)), choose);
  };
  const auto visit_one = [&](int rank, T item) {
    best.append(static_cast<word>(static_cast<std::uint32_t>(item) << shift | (rank ^ flip)), choose);
  };
  lane.visit_vectors(visit, visit_one);
  return {static_cast<T>(best.get() >> shift), (best.get() & index_mask) ^ flip};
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
struct extremum : ordered_reduction {
  using aggregate = located<Value>;
  template <class Item>
  static constexpr bool folds_staged =
      std::is_same_v<Item, Value> && is_narrow_integer<Item> && is_built_in<cuda::std::less, Less, Value>;

  Less less;
  Target target;
  Empty empty;

  template <class Item>
  CUB_EXT_DEVICE aggregate lift(const Item& item, int rank) const {
    return {static_cast<Value>(item), rank};
  }

  template <class Lane>
  CUB_EXT_DEVICE uninitialized<aggregate> fold_staged(const Lane& lane) const {
    return detail::just(detail::find_narrow_extreme<Which>(lane)).value;
  }

  /// The cast tells the compiler that a lane needs no high word.
  CUB_EXT_DEVICE void place(aggregate& total, std::int64_t first) const {
    total.index = first + static_cast<int>(total.index);
  }

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, aggregate later) {
    const bool replaces = Which == extreme::first_greatest
                              ? static_cast<bool>(less(earlier.value, later.value))
                              : static_cast<bool>(less(later.value, earlier.value)) == (Which == extreme::first_least);
    return replaces ? later : earlier;
  }

  CUB_EXT_DEVICE void finish(maybe<aggregate> total) {
    if (const maybe<Value> limit = empty.template get<Value>(); !total.present && limit.present)
      total.set({limit.get(), 1});
    if (total.present) target.put(total.get());
  }
};

/// Two reductions in one pass.
template <class First, class Second>
struct both_reductions : ordered_reduction {
  template <class Item>
  static constexpr bool folds_staged = First::template folds_staged<Item> && Second::template folds_staged<Item>;

  struct aggregate {
    typename First::aggregate first;
    typename Second::aggregate second;
  };

  First first;
  Second second;

  template <class Item>
  CUB_EXT_DEVICE aggregate lift(const Item& item, int rank) const {
    return {first.lift(item, rank), second.lift(item, rank)};
  }

  template <class Lane>
  CUB_EXT_DEVICE uninitialized<aggregate> fold_staged(const Lane& lane) const {
    return detail::just(aggregate{first.fold_staged(lane).get(), second.fold_staged(lane).get()}).value;
  }

  CUB_EXT_DEVICE void place(aggregate& total, std::int64_t offset) const {
    first.place(total.first, offset);
    second.place(total.second, offset);
  }

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return {first.combine(earlier.first, later.first), second.combine(earlier.second, later.second)};
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total) {
    if (!total.present) return;
    first.finish(detail::just(total.get().first));
    second.finish(detail::just(total.get().second));
  }
};

CUB_EXT_DETAIL_END

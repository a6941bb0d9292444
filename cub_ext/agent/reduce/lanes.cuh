// How one lane of a reduction folds its items.
#pragma once

#include <cub_ext/agent/reduce/contract.cuh>
#include <cub_ext/agent/reduce/tuning.cuh>
#include <cub_ext/core/iterators.cuh>
#include <cub_ext/tile/commutative.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/tile/unfused.cuh>

CUB_EXT_DETAIL_BEGIN

/// Calls `visit(first, rows)` on the rows from `first` up to `end`, in batches of `Batch`, of half as many, and so on.
/// `rows` is an integral constant.
///
/// So no load needs a predicate of its own. A look-up that branches would otherwise wait for the one before it.
template <int Batch, bool Repeats = true, class Index, class Visit>
CUB_EXT_DEVICE void for_each_batch(Index first, Index end, Visit visit) {
#pragma unroll 1
  while (first + Batch <= end) {
    visit(first, std::integral_constant<int, Batch>{});
    first += Batch;
    if (!Repeats) break;
  }
  if constexpr (Batch > 1) {
    static_assert(is_power_of_two(Batch));
    if (first < end) detail::for_each_batch<Batch / 2, false>(first, end, visit);
  }
}

/// A lane's consecutive items in a stage, at most `Items`. If there are `Width` or more, they are aligned as a vector
/// of so many.
template <class Item, int Items, int Width = vector_items<Item, Items>>
struct staged_lane {
  const Item* items;
  int count;

  /// Calls `visit(rank, vector)` on the whole vectors, and then `visit_one(rank, item)` on the rest.
  ///
  /// A whole lane is unrolled. The compiler then knows how many items an aggregate has, and divides by constants.
  template <class Visit, class VisitOne>
  CUB_EXT_DEVICE void visit_vectors(Visit visit, VisitOne visit_one) const {
    const auto visit_at = [&](int first) {
      const item_vector<Item, Width> vector = *reinterpret_cast<const item_vector<Item, Width>*>(items + first);
      visit(first, vector);
    };
    if (Items > Width && count == Items) {
#pragma unroll
      for (int first = 0; first < Items; first += Width) visit_at(first);
      return;
    }
    int rank = 0;
#pragma unroll 1
    for (; rank + Width <= count; rank += Width) visit_at(rank);
    if constexpr (Width > 1) {
#pragma unroll 1
      for (; rank < count; ++rank) visit_one(rank, items[rank]);
    }
  }

  /// Calls `visit(rank, item)` in order.
  template <class Visit>
  CUB_EXT_DEVICE void visit(Visit visit) const {
    if constexpr (is_huge<Item>) {
#pragma unroll 1
      for (int rank = 0; rank < count; ++rank) visit(rank, items[rank]);
    } else {
      const auto visit_each = [&](int first, const item_vector<Item, Width>& vector) {
#pragma unroll
        for (int index = 0; index < Width; ++index) visit(first + index, vector.get(index));
      };
      visit_vectors(visit_each, visit);
    }
  }
};

template <class Reduction, class Item, int Items>
CUB_EXT_DEVICE auto fold_staged_lane(Reduction& reduction, const staged_lane<Item, Items>& lane) {
  if constexpr (Reduction::template folds_staged<Item>) {
    return reduction.fold_staged(lane);
  } else {
    const auto combine = detail::combiner(reduction);
    maybe<typename Reduction::aggregate> total{};
    lane.visit([&](int rank, Item item) { total.append(reduction.lift(item, rank), combine); });
    return total.value;
  }
}

/// The aggregate of `items[rank]`, with the bits that it would have after a stage.
template <class Reduction, class In>
CUB_EXT_DEVICE auto lift_unstaged(Reduction& reduction, In items, int rank) {
  using item = value_of<In>;
  if constexpr (Reduction::template reads_originals<In>) {
    return reduction.lift_in_place(items, rank);
  } else if constexpr (std::is_pointer_v<In> || !moves_as_bytes<item>) {
    item copy = items[rank];
    return reduction.lift(copy, rank);
  } else {
    item copy = detail::unfused<item>(items[rank]);
    return reduction.lift(copy, rank);
  }
}

/// Folds `count` consecutive items from where they lie, `Batch` loads at a time.
template <int Batch, class Reduction, class In>
CUB_EXT_DEVICE auto fold_unstaged_lane(Reduction& reduction, In items, int count) {
  using aggregate = typename Reduction::aggregate;
  const auto combine = detail::combiner(reduction);
  maybe<aggregate> total{};
  detail::for_each_batch<Batch>(0, count, [&](int first, auto rows) {
    constexpr int batch = decltype(rows)::value;
    uninitialized<aggregate> lifted[batch];
#pragma unroll
    for (int index = 0; index < batch; ++index)
      lifted[index].set(detail::lift_unstaged(reduction, items, first + index));
#pragma unroll
    for (int index = 0; index < batch; ++index) total.append(lifted[index].get(), combine);
  });
  return total.value;
}

/// Folds so many `rows` of items that lie `Stride` apart, for an operator that commutes.
template <int Batch, int Stride, class Reduction, class In, class Index>
CUB_EXT_DEVICE void fold_striped_lane(Reduction& reduction, typename Reduction::aggregate& total, In items,
                                      Index rows) {
  detail::for_each_batch<Batch>(Index{0}, rows, [&](Index first, auto batch_rows) {
    const auto batch = items + first * Stride;
#pragma unroll
    for (int row = 0; row < decltype(batch_rows)::value; ++row)
      total = detail::combine_unfused(reduction.op, total, reduction.lift_in_place(batch, row * Stride));
  });
}

/// Writes an item to a stage in the widest words that its size allows. Narrower ones would meet in the same banks.
template <class T>
CUB_EXT_DEVICE void put_staged(uninitialized<T>* stage, int index, const uninitialized<T>& item) {
  if constexpr (is_huge<T> || sizeof(T) <= 4) {
    stage[index] = item;
  } else {
    item_vector<uninitialized<T>, 1> words;
    words.set(0, item);
    reinterpret_cast<item_vector<uninitialized<T>, 1>*>(stage)[index] = words;
  }
}

/// A warp stages `read(index)` for `count` items, of which a lane has at most `Items`. They are there after a barrier.
template <int Items, class T, class Read>
CUB_EXT_DEVICE void stage_striped(uninitialized<T>* stage, int lane, int count, Read read) {
  constexpr int trips = divide_up(Items, larger(detail::most_loading_bytes(bytes_of<T>) / larger(bytes_of<T>, 4), 1));
  constexpr int batch = Items / trips;
  const auto stage_rows = [&](int first, auto rows) {
    uninitialized<T> loaded[decltype(rows)::value];
    const std::ptrdiff_t own = first * warp_threads + lane;
#pragma unroll
    for (int row = 0; row < decltype(rows)::value; ++row) loaded[row].set(read(own + row * warp_threads));
#pragma unroll
    for (int row = 0; row < decltype(rows)::value; ++row)
      detail::put_staged(stage, static_cast<int>(own) + row * warp_threads, loaded[row]);
  };
  const int rows = (count - lane + warp_threads - 1) / warp_threads;
  int done = 0;
  if constexpr (batch > 1) {
#pragma unroll 1
    for (; done + batch <= rows; done += batch) stage_rows(done, std::integral_constant<int, batch>{});
  }
  constexpr int short_batch = smaller(short_lane_batch, 1 << larger(bit_width(batch - 1) - 1, 0));
  detail::for_each_batch<short_batch>(done, rows, stage_rows);
}

CUB_EXT_DETAIL_END

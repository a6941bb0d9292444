// The two orders in which the lanes of a warp visit its staged items.
#pragma once

#include <cub_ext/tile/bit_set.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/tile/stage.cuh>
#include <cub_ext/warp/warp_steps.cuh>

CUB_EXT_DETAIL_BEGIN

enum class arrangement : std::uint8_t {
  blocked,  ///< Lane l has the `Items` items from `l * Items` on, and reads them in vectors.
  striped,  ///< Lane l has items l, l + 32 and so on. What a user's function reads through neighbours then coalesces.
};

/// Calls `visit(first, valid)` for each vector of `Width` items that holds some of a lane's first `count`.
///
/// A short input waits for its last warp, which is not whole. If that path `UnrollsRest`, its full vectors have fixed
/// indices, which makes flags much cheaper.
template <int Items, int Width, bool UnrollsRest = true, class Visit>
CUB_EXT_DEVICE void for_each_vector(bool is_whole, int count, Visit visit) {
  if (is_whole) {
#pragma unroll
    for (int first = 0; first < Items; first += Width) visit(first, Width);
  } else if constexpr (UnrollsRest && Width > 1) {
#pragma unroll
    for (int first = 0; first < Items; first += Width) {
      if (first + Width > count) break;
      visit(first, Width);
    }
    if (count % Width != 0) visit(count - count % Width, count % Width);
  } else {
#pragma unroll 1
    for (int first = 0; first < count; first += Width) visit(first, count - first);
  }
}

/// Calls `visit(index, item)` on the lane's items, in order. `index` counts them from zero.
template <arrangement Order, class Warp, class T, int Items, class Visit>
CUB_EXT_DEVICE void visit_items(const Warp& warp, staged_items<T, Items>& stage, Visit visit) {
  if constexpr (Order == arrangement::striped) {
    const int rows = (warp.count - warp.rank + warp_threads - 1) / warp_threads;
    detail::for_each_vector<Items, 1>(warp.is_whole(), rows, [&](int row, int /*valid*/) {
      visit(row, stage.items()[row * warp_threads + warp.rank]);
    });
  } else if constexpr (Items == 1) {
    if (warp.lane_items() > 0) visit(0, *stage.of_thread(warp.rank));
  } else {
    const T* const own = stage.of_thread(warp.rank);
    constexpr int width = vector_items<T, Items>;
    detail::for_each_vector<Items, width>(warp.is_whole(), warp.lane_items(), [&](int first, int valid) {
      const item_vector<T, width> items = *reinterpret_cast<const item_vector<T, width>*>(own + first);
#pragma unroll
      for (int index = 0; index < width; ++index) {
        if (index == 0 || index < valid) visit(first + index, items.get(index));
      }
    });
  }
}

/// Whether `test_blocked` suits these lanes. A vector of narrow items makes its loop too large to be unrolled.
template <class T, int Items>
inline constexpr bool suits_one_mask = sizeof(T) >= 4 && Items > 1 && Items <= 64;

/// Which of the lane's blocked items `test` holds for.
///
/// The loop is small, so that the compiler unrolls it for a cheap test and not for a costly one, which would overflow
/// the instruction cache. Only the compiler knows which it is.
template <class Warp, class T, int Items, class Test>
CUB_EXT_DEVICE bit_set<Items> test_blocked(const Warp& warp, staged_items<T, Items>& stage, Test& test) {
  constexpr int width = vector_items<T, Items>;
  const int whole_lanes = warp.count / Items;
  std::uint64_t mask = 0;
  if (warp.rank < whole_lanes) {
    const auto* const own = reinterpret_cast<const item_vector<T, width>*>(stage.of_thread(warp.rank));
    for (int vector = 0; vector < Items / width; ++vector) {
      const item_vector<T, width> items = own[vector];
      unsigned bits = 0;
#pragma unroll
      for (int index = 0; index < width; ++index) {
        T item = items.get(index);
        if (static_cast<bool>(test(item))) bits |= 1U << index;
      }
      mask |= std::uint64_t{bits} << vector * width;
    }
  }
  // The whole warp tests the items of a lane that is not full.
#pragma unroll 1
  for (int first = 0; whole_lanes * Items + first < warp.count; first += warp_threads) {
    const int place = whole_lanes * Items + first + warp.rank;
    const auto holds_for = [&](T item) { return static_cast<bool>(test(item)); };
    const std::uint64_t bits = __ballot_sync(all_lanes, place < warp.count && holds_for(stage.items()[place]));
    if (warp.rank == whole_lanes) mask |= bits << first;
  }
  return bit_set<Items>::from_words([&](int word) { return static_cast<std::uint32_t>(mask >> 32 * word); });
}

/// Visits `stage.in` in blocked order, and writes what `visit` returns to `stage.out`.
template <class Warp, class T, class Result, int Items, class Visit>
CUB_EXT_DEVICE void transform_items(const Warp& warp, staged_pair<T, Result, Items>& stage, Visit visit) {
  const T* const own = stage.in.of_thread(warp.rank);
  Result* const results = stage.out.of_thread(warp.rank);
  if constexpr (Items == 1) {
    if (warp.lane_items() == 0) return;
    const Result result = visit(0, *own);
    reinterpret_cast<uninitialized<Result>*>(results)->set(result);
  } else {
    constexpr int width = larger(vector_items<T, Items>, vector_items<Result, Items>);
    constexpr bool unrolls = sizeof(T) >= 4;  // A second copy of a longer loop would spill registers.
    detail::for_each_vector<Items, width, unrolls>(warp.is_whole(), warp.lane_items(), [&](int first, int valid) {
      const item_vector<T, width> items = *reinterpret_cast<const item_vector<T, width>*>(own + first);
      item_vector<Result, width> written{};
#pragma unroll
      for (int index = 0; index < width; ++index) {
        if (index == 0 || index < valid) written.set(index, visit(first + index, items.get(index)));
      }
      *reinterpret_cast<item_vector<Result, width>*>(results + first) = written;
    });
  }
}

/// Takes a flag for each item that the lane visited in `Order`, and returns those of its blocked items.
template <arrangement Order, int Items>
CUB_EXT_DEVICE bit_set<Items> to_blocked(const bit_set<Items>& flags, int lane) {
  if (Order == arrangement::blocked) return flags;
  bit_set<Items> rows;  // Word w of lane l is row 32 * w + l.
#pragma unroll
  for (int row = 0; row < Items; ++row) {
    const unsigned votes = __ballot_sync(all_lanes, flags.has(row));
    if (lane == row % warp_threads) rows.words[row / warp_threads] = votes;
  }
  const auto fetch_row = [&](int row) {
    std::uint32_t found = 0;
#pragma unroll
    for (int word = 0; word < bit_set<Items>::word_count; ++word) {
      const std::uint32_t held = detail::shuffle(rows.words[word], row % warp_threads);
      if (row / warp_threads == word) found = held;
    }
    return found;
  };
  const int start = lane * Items;
  std::uint32_t next = fetch_row(start / 32);
  const auto own = bit_set<Items>::from_words([&](int word) {
    const std::uint32_t low = next;
    next = fetch_row(start / 32 + word + 1);
    return __funnelshift_r(low, next, start % 32);
  });
  return own.within(bit_set<Items>::below(Items));
}

CUB_EXT_DETAIL_END

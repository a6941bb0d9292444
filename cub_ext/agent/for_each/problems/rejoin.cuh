// The second step of a partition in place: copies the rejected items back from temporary storage.
#pragma once

#include <cub_ext/agent/for_each/tuning.cuh>
#include <cub_ext/tile/copy_group.cuh>

CUB_EXT_DETAIL_BEGIN

enum class rejected_order : std::uint8_t { kept, reversed };

/// Each warp's 32 indices copy one piece of the rejected items back.
template <rejected_order Order, class Item, class Data>
struct rejoin {
  using item = Item;
  static constexpr int piece_items = larger(rejoin_bytes / bytes_of<item>, warp_threads);

  const item* rejected;
  Data data;
  const std::int64_t* sides;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    const copy_group<warp_threads, false> warp(static_cast<int>(index % warp_threads), nullptr);
    const std::int64_t first = index / warp_threads * piece_items;
    const auto count = static_cast<int>(clamp<std::int64_t>(sides[1] - first, 0, piece_items));
    if (count == 0) return;
    Data to = data + (sides[0] + first);
    if constexpr (Order == rejected_order::kept) {
      warp.store(to, rejected + first, count);
    } else {
      const item* const last = rejected + (sides[1] - first - 1);
      warp.template copy<item>(
          count, 0, [&](std::ptrdiff_t slot) -> const item& { return last[-slot]; },
          [&](std::ptrdiff_t slot, const item& value) { to[slot] = value; });
    }
  }
};

CUB_EXT_DETAIL_END

// Partitions in place: the selected items close up while the rejected ones go to temporary storage, and then rejoin.
#pragma once

#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/select.cuh>

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

/// A partition that also leaves in `sides` how many items were selected and how many rejected.
template <class Partition>
struct two_sided : Partition {
  std::int64_t* sides;

  CUB_EXT_DEVICE void finish(const maybe<part_counts<1>>& total, std::int64_t size) {
    sides[0] = total.get().of[0];
    sides[1] = size - total.get().of[0];
    Partition::finish(total, size);
  }
};

enum class rejected_order : std::uint8_t { kept, reversed };

/// A for-each function, in which each warp's 32 indices copy one piece of the rejected items back.
template <rejected_order Order, class Data>
struct rejoin {
  using item = value_of<Data>;
  static constexpr int piece_items = larger(2048 / bytes_of<item>, warp_threads);

  const item* rejected;
  Data data;
  const std::int64_t* sides;

  CUB_EXT_DEVICE void operator()(std::int64_t index) {
    const team<warp_threads, false> warp(static_cast<int>(index % warp_threads), nullptr);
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

template <rejected_order Order, class Marker, class Data, class Count, class Size>
cudaError_t partition_in_place(void* storage, std::size_t& bytes, Marker marker, Data data, Count count, Size num_items,
                               cudaStream_t stream) {
  auto size = as_size(num_items);
  scratch space(storage, bytes);
  auto* const rejected = space.take<value_of<Data>>(size.capacity);
  auto* const sides = space.take<std::int64_t>(2);
  auto split =
      make_select_problem(marker, as_counter(count), size, make_channel<selected_and_rejected>(data, data, rejected));
  const lookback_launch<two_sided<decltype(split)>> start(space, size.capacity);
  if (!space.ready()) return space.status();
  CUB_EXT_TRY(start({split, sides}, stream));
  using join = rejoin<Order, decltype(unwrap(data))>;
  return for_each(on_indices<std::int64_t, join>{{rejected, unwrap(data), sides}},
                  divide_up<std::int64_t>(size.capacity, join::piece_items) * warp_threads, stream);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

// Moves the strips of a tile between an array and its block's stage.
#pragma once

#include <cub_ext/agent/axes/tiling.cuh>
#include <cub_ext/agent/axes/tuning.cuh>
#include <cub_ext/tile/copy_group.cuh>

CUB_EXT_DETAIL_BEGIN

using axis_block = copy_group<axis_threads, true>;

/// Finds the items of strips by their numbers.
class strip_places {
 public:
  CUB_EXT_DEVICE explicit strip_places(const tile_strips& strips) : strips_(strips), by_items_(strips.items) {}

  CUB_EXT_DEVICE int count() const { return strips_.count * strips_.items; }

  /// Counted from the tile's first item.
  CUB_EXT_DEVICE std::int64_t in_array(int number) const {
    return number + by_items_.divide(number) * (strips_.stride - strips_.items);
  }

  CUB_EXT_DEVICE int in_stage(int number) const {
    return number + by_items_.divide(number) * (strips_.pitch - strips_.items);
  }

 private:
  tile_strips strips_;
  small_divisor by_items_;
};

/// Whether each of the strips that begin at `first` is a whole number of aligned vectors.
template <class T>
CUB_EXT_DEVICE bool are_whole_vectors(const T* first, const tile_strips& strips) {
  const std::int64_t all_bytes = (strips.items | strips.pitch | strips.stride) * bytes_of<T>;
  return detail::misalignment(first) == 0 && all_bytes % vector_bytes == 0;
}

/// Such strips of `T`, with vectors as their items.
template <class T>
CUB_EXT_DEVICE tile_strips in_vectors(const tile_strips& strips) {
  return {0, strips.count, strips.items * bytes_of<T> / vector_bytes, strips.stride * bytes_of<T> / vector_bytes,
          strips.pitch * bytes_of<T> / vector_bytes};
}

template <class T, class It>
CUB_EXT_DEVICE void load_strips(const axis_block& block, T* stage, It first, const tile_strips& strips) {
  const strip_places places(strips);
  if constexpr (points_to<It, T> && alignof(T) == sizeof(T) && sizeof(T) >= 4 && sizeof(T) <= vector_bytes) {
    if (has_async_loads()) {
#pragma unroll 4
      for (int number = block.rank; number < places.count(); number += axis_threads)
        detail::start_async_load<sizeof(T)>(stage + places.in_stage(number), first + places.in_array(number));
      return;
    }
  }
  auto* const room = reinterpret_cast<uninitialized<T>*>(stage);
  block.copy<T, axis_load_batch>(
      places.count(), 0,
      [&](std::ptrdiff_t number) { return static_cast<T>(first[places.in_array(static_cast<int>(number))]); },
      [&](std::ptrdiff_t number, const T& item) { room[places.in_stage(static_cast<int>(number))].set(item); });
}

template <class T, class It>
CUB_EXT_DEVICE void store_strips(const axis_block& block, It first, const T* stage, const tile_strips& strips) {
  const strip_places places(strips);
#pragma unroll(sizeof(T) <= vector_bytes ? 4 : 1)
  for (int number = block.rank; number < places.count(); number += axis_threads)
    first[places.in_array(number)] = stage[places.in_stage(number)];
}

/// Where in a `stage` with a spare vector the tile of an `array` begins. One strip of plain memory keeps its alignment,
/// so that a bulk copy can move it.
template <class T, class It>
CUB_EXT_DEVICE T* place_in_stage(T* stage, [[maybe_unused]] It array, [[maybe_unused]] const tile_strips& strips) {
  if constexpr (points_to<It, T>) {
    const int lead = strips.count == 1 ? detail::misalignment(array + strips.first) : 0;
    return reinterpret_cast<T*>(reinterpret_cast<unsigned char*>(stage) + lead);
  } else {
    return stage;
  }
}

/// The whole block loads a tile to where `place_in_stage` says, and waits for it.
template <class T, class It>
CUB_EXT_DEVICE void load_tile(axis_block& block, T* stage, It array, const tile_strips& strips) {
  const auto first = array + strips.first;
  if (strips.count == 1) {
    block.load<axis_load_batch>(stage, first, strips.items);
  } else if constexpr (points_to<It, T>) {
    if (detail::are_whole_vectors(first, strips)) {
      detail::load_strips(block, reinterpret_cast<word_pair*>(stage), reinterpret_cast<const word_pair*>(first),
                          detail::in_vectors<T>(strips));
    } else {
      detail::load_strips(block, stage, first, strips);
    }
  } else {
    detail::load_strips(block, stage, first, strips);
  }
  axis_block::finish_item_loads();
  block.finish_loads();
}

/// The whole block stores the tile that its threads have written to the `stage`.
template <class T, class It>
CUB_EXT_DEVICE void store_tile(const axis_block& block, It array, const T* stage, const tile_strips& strips) {
  const auto first = array + strips.first;
  block.hand_over_stage();
  if (strips.count == 1) {
    block.store(first, stage, strips.items);
    block.finish_stores();
    return;
  }
  if constexpr (points_to_bytes<It, T>) {
    if (detail::are_whole_vectors(first, strips)) {
      detail::store_strips(block, reinterpret_cast<word_pair*>(first), reinterpret_cast<const word_pair*>(stage),
                           detail::in_vectors<T>(strips));
      return;
    }
  }
  detail::store_strips(block, first, stage, strips);
}

CUB_EXT_DETAIL_END

// Moves the strips of a tile between an array and its block's stage.
#pragma once

#include <cub_ext/agent/axes/tiling.cuh>
#include <cub_ext/agent/axes/tuning.cuh>
#include <cub_ext/tile/copy_group.cuh>

CUB_EXT_DETAIL_BEGIN

using axis_block = copy_group<axis_threads, true>;

/// Items at one place in every few strips. They are counted from the tile's first item.
struct strided_places {
  std::int64_t in_array, array_step;
  int in_stage, stage_step;
  int count;

  CUB_EXT_DEVICE void next() {
    in_array += array_step;
    in_stage += stage_step;
    --count;
  }
};

/// Calls `visit(places)` for this thread's items of the `strips`. Neighbouring threads have neighbouring items.
/// In the array, the items of a strip lie `step` apart.
template <class Visit>
CUB_EXT_DEVICE void for_own_places(const axis_block& block, const tile_strips& strips, int step, Visit visit) {
  const small_divisor by_items(strips.items);
  const int together = larger(by_items.divide(axis_threads), 1);
  const int first_strip = by_items.divide(block.rank);
  if (first_strip >= together) return;
  const int count = small_divisor(together).divide(strips.count - first_strip + together - 1);
#pragma unroll 1
  for (int place = block.rank - first_strip * strips.items; place < strips.items; place += axis_threads) {
    visit(strided_places{first_strip * strips.stride + place * step, together * strips.stride,
                         first_strip * strips.pitch + place, together * strips.pitch, count});
  }
}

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

/// Loads through registers, several items at a time.
template <class T, class It>
CUB_EXT_DEVICE void load_places(T* stage, It first, strided_places places) {
  constexpr int batch = clamp(4 * axis_load_batch / bytes_of<T>, 1, axis_load_batch);
  auto* const room = reinterpret_cast<uninitialized<T>*>(stage);
#pragma unroll 1
  while (places.count > 0) {
    strided_places read = places;
    uninitialized<T> items[batch] = {};
#pragma unroll
    for (uninitialized<T>& item : items) {
      if (read.count > 0) item.set(static_cast<T>(first[read.in_array]));
      read.next();
    }
#pragma unroll
    for (const uninitialized<T>& item : items) {
      if (places.count > 0) room[places.in_stage] = item;
      places.next();
    }
  }
}

template <class T, class It>
CUB_EXT_DEVICE void load_strips(const axis_block& block, T* stage, It first, const tile_strips& strips) {
  detail::for_own_places(block, strips, 1, [&](strided_places places) {
    if constexpr (points_to<It, T> && alignof(T) == sizeof(T) && sizeof(T) >= 4 && sizeof(T) <= vector_bytes) {
      if (has_async_loads()) {
#pragma unroll 4
        for (; places.count > 0; places.next())
          detail::start_async_load<sizeof(T)>(stage + places.in_stage, first + places.in_array);
        return;
      }
    }
    detail::load_places(stage, first, places);
  });
}

/// Gives the four bytes that begin at any byte, from the two aligned words around them.
struct words_at_any_byte {
  const unsigned char* bytes;

  CUB_EXT_DEVICE std::uint32_t operator[](std::int64_t byte) const {
    const int shift = misalignment(bytes + byte) % 4;
    return shifted_words{reinterpret_cast<const std::uint32_t*>(bytes + byte - shift), 8U * shift}[0];
  }
};

/// Loads strips of narrow items as words, however the rows are aligned. That also reads up to four bytes before and
/// after each strip. On an H200, a reduction of bytes 1,001 wide takes 1.5 times as long item by item.
template <class T>
CUB_EXT_DEVICE void load_strips_as_words(const axis_block& block, T* stage, const T* first, const tile_strips& strips) {
  const tile_strips in_words{0, strips.count, strips.items * bytes_of<T> / 4, strips.stride * bytes_of<T>,
                             strips.pitch * bytes_of<T> / 4};
  const words_at_any_byte words{reinterpret_cast<const unsigned char*>(first)};
  detail::for_own_places(block, in_words, 4, [&](strided_places places) {
    detail::load_places(reinterpret_cast<std::uint32_t*>(stage), words, places);
  });
}

template <class T, class It>
CUB_EXT_DEVICE void store_strips(const axis_block& block, It first, const T* stage, const tile_strips& strips) {
  detail::for_own_places(block, strips, 1, [&](strided_places places) {
#pragma unroll(sizeof(T) <= vector_bytes ? 4 : 1)
    for (; places.count > 0; places.next()) first[places.in_array] = stage[places.in_stage];
  });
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

/// The whole block starts to load a tile to where `place_in_stage` says. If it `may_read_around`, a word before and
/// after each strip lies in the array, and nobody writes there.
template <class T, class It>
CUB_EXT_DEVICE void start_loading(const axis_block& block, T* stage, It array, const tile_strips& strips,
                                  [[maybe_unused]] bool may_read_around) {
  const auto first = array + strips.first;
  if (strips.count <= most_long_strips) {
#pragma unroll 1
    for (int strip = 0; strip < strips.count; ++strip)
      block.load<axis_load_batch>(stage + strip * strips.pitch, first + strip * strips.stride, strips.items);
  } else if constexpr (points_to<It, T>) {
    if (detail::are_whole_vectors(first, strips)) {
      detail::load_strips(block, reinterpret_cast<word_pair*>(stage), reinterpret_cast<const word_pair*>(first),
                          detail::in_vectors<T>(strips));
    } else if (sizeof(T) < 4 && may_read_around && (strips.items | strips.pitch) * sizeof(T) % 4 == 0) {
      detail::load_strips_as_words(block, stage, first, strips);
    } else {
      detail::load_strips(block, stage, first, strips);
    }
  } else {
    detail::load_strips(block, stage, first, strips);
  }
}

/// The whole block stores the tile that its threads have written to the `stage`.
template <class T, class It>
CUB_EXT_DEVICE void store_tile(const axis_block& block, It array, const T* stage, const tile_strips& strips) {
  const auto first = array + strips.first;
  static_assert(axis_stores == store_method::plain, "a bulk store needs a fence before it, and a wait after it");
  block.sync();
  if (strips.count <= most_long_strips) {
#pragma unroll 1
    for (int strip = 0; strip < strips.count; ++strip)
      block.store(first + strip * strips.stride, stage + strip * strips.pitch, strips.items);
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

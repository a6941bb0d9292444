// A column of a pass or of a sort, and the three buffers between which its items move.
#pragma once

#include <cub_ext/agent/bucket/tuning.cuh>
#include <cub_ext/core/iterators.cuh>
#include <cub_ext/tile/copy_group.cuh>

CUB_EXT_DETAIL_BEGIN

enum class column_buffer : std::uint8_t { input, output, spare };

struct buffer_place {
  column_buffer buffer;
  std::int64_t begin;
};

/// Where items go from `buffer`, unless the input is known to lie apart from the output.
CUB_EXT_HOST_DEVICE column_buffer next_buffer(column_buffer buffer) {
  return buffer == column_buffer::spare ? column_buffer::output : column_buffer::spare;
}

/// The input of an arg-sort's values.
struct own_positions {
  using value_type = std::int64_t;
  CUB_EXT_HOST_DEVICE std::int64_t operator[](std::int64_t position) const { return position; }
};

/// The same in rows of one length.
struct positions_in_rows {
  using value_type = std::int64_t;
  std::int64_t length;

  /// A remainder of 32 bits takes a fifth of the instructions.
  CUB_EXT_HOST_DEVICE std::int64_t operator[](std::int64_t position) const {
    if ((position | length) > UINT32_MAX) return position % length;
    return static_cast<std::uint32_t>(position) % static_cast<std::uint32_t>(length);
  }
};

template <class In>
inline constexpr bool gives_positions = std::is_same_v<In, own_positions> || std::is_same_v<In, positions_in_rows>;

/// Whether the spare buffer is filled with objects before a sort assigns to them, and they are destroyed after it.
template <class T>
inline constexpr bool needs_objects_in_spare = !moves_as_bytes<T> && !std::is_trivially_destructible_v<T>;

/// Keys, or values that travel with them. A sort in place starts in its output, and has a null pointer as its input.
template <class In, class Out>
struct moved_column {
  using item = value_of<Out>;
  static constexpr int staged_bytes = is_staged<item> ? bytes_of<item> : 0;
  static constexpr bool runs_users_code =
      !moves_as_bytes<item> || !std::is_pointer_v<Out> || !(std::is_pointer_v<In> || gives_positions<In>);

  In input;
  Out output;
  item* spare;
};

/// One of a column's buffers, from an offset on. If all are plain memory, this is only a pointer.
template <class Column>
class column_view {
  using item = typename Column::item;
  static constexpr bool input_is_plain = points_to<decltype(Column::input), item>;
  static constexpr bool output_is_plain = std::is_same_v<decltype(Column::output), item*>;

 public:
  CUB_EXT_DEVICE column_view(Column& column, column_buffer buffer, std::int64_t offset)
      : column_(&column), memory_(column.spare), offset_(offset), buffer_(buffer) {
    if constexpr (input_is_plain) memory_ = buffer == column_buffer::input ? const_cast<item*>(column.input) : memory_;
    if constexpr (output_is_plain) memory_ = buffer == column_buffer::output ? column.output : memory_;
    if (is_plain()) memory_ += offset;
  }

  CUB_EXT_DEVICE std::conditional_t<input_is_plain && output_is_plain, item&, item> operator[](
      std::int64_t index) const {
    if constexpr (!input_is_plain) {
      if (buffer_ == column_buffer::input) return static_cast<item>(column_->input[offset_ + index]);
    }
    if constexpr (!output_is_plain) {
      if (buffer_ == column_buffer::output) return static_cast<item>(column_->output[offset_ + index]);
    }
    return memory_[index];
  }

  CUB_EXT_DEVICE void advance(int items) {
    offset_ += items;
    if (is_plain()) memory_ += items;
  }

  CUB_EXT_DEVICE void write(std::int64_t index, const item& value) const {
    if constexpr (!output_is_plain) {
      if (buffer_ == column_buffer::output) {
        column_->output[offset_ + index] = value;
        return;
      }
    }
    if constexpr (moves_as_bytes<item>) {
      reinterpret_cast<uninitialized<item>*>(memory_)[index].set(value);
    } else if (buffer_ == column_buffer::spare && !needs_objects_in_spare<item>) {
      ::new (static_cast<void*>(memory_ + index)) item(value);
    } else {
      memory_[index] = value;
    }
  }

  /// Starts to copy a thread's items to shared memory: `(*this)[index_of(at)]` to `place_of(at)`, for `at` from `first`
  /// up to `end` in steps of a warp. They are there after `finish_staging`.
  template <class PlaceOf, class IndexOf>
  CUB_EXT_DEVICE void stage(int first, int end, PlaceOf place_of, IndexOf index_of) const {
    if constexpr (alignof(item) == sizeof(item) && sizeof(item) >= 4 && sizeof(item) <= vector_bytes) {
      if (is_plain() && has_async_loads()) {
#pragma unroll 4
        for (int at = first; at < end; at += warp_threads)
          detail::start_async_load<sizeof(item)>(place_of(at), memory_ + index_of(at));
        return;
      }
    }
    constexpr int batch = clamp(32 / bytes_of<item>, 2, 8);
#pragma unroll 1
    for (int at = first; at < end; at += batch * warp_threads) {
      uninitialized<item> items[batch] = {};
#pragma unroll
      for (int row = 0; row < batch; ++row) {
        if (at + row * warp_threads < end) items[row].set((*this)[index_of(at + row * warp_threads)]);
      }
#pragma unroll
      for (int row = 0; row < batch; ++row) {
        if (at + row * warp_threads < end) *place_of(at + row * warp_threads) = items[row];
      }
    }
  }

  /// One thread asks L2 for the first `count` items.
  CUB_EXT_DEVICE void prefetch(int count) const {
    if (is_staged<item> && is_plain()) copy_group<warp_threads, false>(0, nullptr).prefetch(memory_, count);
  }

 private:
  CUB_EXT_DEVICE bool is_plain() const {
    return (input_is_plain || buffer_ != column_buffer::input) && (output_is_plain || buffer_ != column_buffer::output);
  }

  Column* column_;
  item* memory_;
  std::int64_t offset_;
  column_buffer buffer_;
};

template <class Column>
CUB_EXT_DEVICE column_view<Column> view_of(Column& column, column_buffer buffer, std::int64_t offset = 0) {
  return {column, buffer, offset};
}

/// Waits for what this thread has started to `stage`.
CUB_EXT_DEVICE void finish_staging() {
  if (has_async_loads()) wait_for_async_loads();
}

CUB_EXT_DETAIL_END

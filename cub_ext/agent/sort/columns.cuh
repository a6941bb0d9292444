// The three buffers between which a sort moves its keys and values.
#pragma once

#include <cub_ext/agent/sort/tuning.cuh>
#include <cub_ext/core/iterators.cuh>
#include <cub_ext/tile/copy_group.cuh>

CUB_EXT_DETAIL_BEGIN

enum class sort_buffer : std::uint8_t { input, output, spare };

struct buffer_place {
  sort_buffer buffer;
  std::int64_t begin;
};

/// Where items go from `buffer`, unless the input is known to lie apart from the output.
CUB_EXT_HOST_DEVICE sort_buffer next_buffer(sort_buffer buffer) {
  return buffer == sort_buffer::spare ? sort_buffer::output : sort_buffer::spare;
}

/// The input of an arg-sort's values.
struct own_positions {
  using value_type = std::int64_t;
  CUB_EXT_HOST_DEVICE std::int64_t operator[](std::int64_t position) const { return position; }
};

/// Whether the spare buffer is filled with objects before a sort assigns to them, and they are destroyed after it.
template <class T>
inline constexpr bool needs_objects_in_spare = !moves_as_bytes<T> && !std::is_trivially_destructible_v<T>;

/// Keys or values. A sort in place starts in its output, and has a null pointer as its input.
template <class In, class Out>
struct sort_column {
  using item = value_of<Out>;
  static constexpr bool exists = true;
  static constexpr int staged_bytes = is_staged<item> ? bytes_of<item> : 0;
  static constexpr bool runs_users_code =
      !moves_as_bytes<item> || !std::is_pointer_v<Out> || !(std::is_pointer_v<In> || std::is_same_v<In, own_positions>);

  In input;
  Out output;
  item* spare;
};

/// The values of a sort of keys alone.
struct no_column {
  using item = no_storage;
  static constexpr bool exists = false;
  static constexpr int staged_bytes = 0;
  static constexpr bool runs_users_code = false;
};

/// One of a column's buffers, from an offset on. If all are plain memory, this is only a pointer.
template <class Column>
class column_view {
  using item = typename Column::item;
  static constexpr bool input_is_plain = points_to<decltype(Column::input), item>;
  static constexpr bool output_is_plain = std::is_same_v<decltype(Column::output), item*>;

 public:
  CUB_EXT_DEVICE column_view(Column& column, sort_buffer buffer, std::int64_t offset)
      : column_(&column), memory_(column.spare), offset_(offset), buffer_(buffer) {
    if constexpr (input_is_plain) memory_ = buffer == sort_buffer::input ? const_cast<item*>(column.input) : memory_;
    if constexpr (output_is_plain) memory_ = buffer == sort_buffer::output ? column.output : memory_;
    if (is_plain()) memory_ += offset;
  }

  CUB_EXT_DEVICE std::conditional_t<input_is_plain && output_is_plain, item&, item> operator[](
      std::int64_t index) const {
    if constexpr (!input_is_plain) {
      if (buffer_ == sort_buffer::input) return static_cast<item>(column_->input[offset_ + index]);
    }
    if constexpr (!output_is_plain) {
      if (buffer_ == sort_buffer::output) return static_cast<item>(column_->output[offset_ + index]);
    }
    return memory_[index];
  }

  CUB_EXT_DEVICE void advance(int items) {
    offset_ += items;
    if (is_plain()) memory_ += items;
  }

  CUB_EXT_DEVICE void write(std::int64_t index, const item& value) const {
    if constexpr (!output_is_plain) {
      if (buffer_ == sort_buffer::output) {
        column_->output[offset_ + index] = value;
        return;
      }
    }
    if constexpr (moves_as_bytes<item>) {
      reinterpret_cast<uninitialized<item>*>(memory_)[index].set(value);
    } else if (buffer_ == sort_buffer::spare && !needs_objects_in_spare<item>) {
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
    return (input_is_plain || buffer_ != sort_buffer::input) && (output_is_plain || buffer_ != sort_buffer::output);
  }

  Column* column_;
  item* memory_;
  std::int64_t offset_;
  sort_buffer buffer_;
};

template <class Column>
CUB_EXT_DEVICE column_view<Column> view_of(Column& column, sort_buffer buffer, std::int64_t offset = 0) {
  return {column, buffer, offset};
}

CUB_EXT_DEVICE void finish_staging() {
  if (has_async_loads()) wait_for_async_loads();
}

/// What the sort kernels work on. `Order` is one of those in problems/.
template <class Keys, class Values, class Order>
struct sort_problem {
  using key = typename Keys::item;
  using value = typename Values::item;
  using keys_type = Keys;
  using values_type = Values;
  using order_type = Order;
  static constexpr bool has_values = Values::exists;
  static constexpr bool runs_users_code = Keys::runs_users_code || Values::runs_users_code || Order::runs_users_code;

  Keys keys;
  Values values;
  Order order;

  CUB_EXT_DEVICE void prefetch(sort_buffer from, std::int64_t begin, int count) {
    detail::view_of(keys, from, begin).prefetch(count);
    if constexpr (has_values) detail::view_of(values, from, begin).prefetch(count);
  }

  /// The block copies `count` items of both columns.
  CUB_EXT_DEVICE void copy(buffer_place from, buffer_place to, std::int64_t count) {
    copy(keys, from, to, count);
    if constexpr (has_values) copy(values, from, to, count);
  }

 private:
  template <class Column>
  static CUB_EXT_DEVICE void copy(Column& column, buffer_place from, buffer_place to, std::int64_t count) {
    const auto source = detail::view_of(column, from.buffer, from.begin);
    const auto target = detail::view_of(column, to.buffer, to.begin);
    if constexpr (moves_as_bytes<typename Column::item>) {
      constexpr int batch = clamp(32 / bytes_of<typename Column::item>, 1, 8);
#pragma unroll 1
      for (std::int64_t first = threadIdx.x; first < count; first += batch * blockDim.x) {
        uninitialized<typename Column::item> items[batch] = {};
#pragma unroll
        for (int row = 0; row < batch; ++row) {
          if (first + row * blockDim.x < count) items[row].set(source[first + row * blockDim.x]);
        }
#pragma unroll
        for (int row = 0; row < batch; ++row) {
          if (first + row * blockDim.x < count) target.write(first + row * blockDim.x, items[row].get());
        }
      }
    } else {
      for (std::int64_t index = threadIdx.x; index < count; index += blockDim.x) target.write(index, source[index]);
    }
  }
};

CUB_EXT_DETAIL_END

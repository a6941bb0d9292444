// How kernels take an output whose length depends on the data, and its count.
#pragma once

#include <cub_ext/core/sizes.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Sinks: outputs whose length depends on the data. `room` says how many of `count` items fit at position `first`,
// and `most` how many fit from the start.

template <class It>
struct open_sink {
  using iterator = It;
  It items;

  bool valid() const { return true; }
  std::int64_t most(std::int64_t count) const { return count; }
  CUB_EXT_DEVICE int room(std::int64_t /*first*/, int count) const { return count; }
};

template <class It>
struct bounded_sink {
  using iterator = It;
  It items;
  std::int64_t capacity;

  bool valid() const { return capacity >= 0; }
  std::int64_t most(std::int64_t count) const { return smaller(count, capacity); }
  CUB_EXT_DEVICE int room(std::int64_t first, int count) const {
    return static_cast<int>(clamp<std::int64_t>(capacity - first, 0, count));
  }
};

template <class It>
auto as_sink(It items) {
  return open_sink<decltype(detail::unwrap(items))>{detail::unwrap(items)};
}

template <class It>
auto as_sink(args::bounded<It> output) {
  return bounded_sink<decltype(detail::unwrap(output.items))>{detail::unwrap(output.items), output.capacity};
}

// ---- Counts. `start` is the position of the first output item; `put` takes the position after the last.

template <class It, bool Appends>
struct counter {
  static constexpr bool appends = Appends;
  It where;

  CUB_EXT_DEVICE std::int64_t start() const {
    if constexpr (Appends) {
      const value_of<It> count = *where;
      return larger<std::int64_t>(static_cast<std::int64_t>(count), 0);
    } else {
      return 0;
    }
  }

  CUB_EXT_DEVICE void put(std::int64_t count, int slot = 0) { where[slot] = count; }
};

template <class It>
auto as_counter(It count) {
  return counter<decltype(detail::unwrap(count)), false>{detail::unwrap(count)};
}

template <class It>
auto as_counter(args::append<It> count) {
  return counter<decltype(detail::unwrap(count.count)), true>{detail::unwrap(count.count)};
}

/// Whether a size is read from where the count is written, which calls that append and set operations refuse.
template <class Size, class Counter>
bool is_read_from(const Size& /*size*/, const Counter& /*count*/) {
  return false;
}

template <class Size, class Count, bool Appends>
bool is_read_from(const device_size<Size*>& size, const counter<Count*, Appends>& count) {
  return size.where != nullptr && static_cast<const void*>(size.where) == count.where;
}

/// The checks on the arguments of a call that writes at most one item for each that it reads.
template <class Size, class Count, class... Outputs>
bool can_write(Size size, Count count, Outputs... outputs) {
  const auto target = detail::as_counter(count);
  return (detail::as_sink(outputs).valid() && ...) &&
         !(target.appends && detail::is_read_from(detail::as_size(size), target));
}

CUB_EXT_DETAIL_END

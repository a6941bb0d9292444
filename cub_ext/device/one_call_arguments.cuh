// How the one-call API takes ranges.
#pragma once

#include <stdexcept>
#include <string>

#include <cub_ext/core/sizes.cuh>
#include <cub_ext/device/environment.cuh>
#include <cub_ext/device/scratch.cuh>

namespace cub_ext {

namespace args {

/// A range made of any iterator and any size, also a deferred one.
template <class It, class Size>
struct counted {
  counted(It first, Size size) : first(first), count(size) {}
  It data() const { return first; }
  Size size() const { return count; }

  It first;
  Size count;
};

/// The first `*count` items of a contiguous range, where `count` is on the device.
template <class Range, class It>
auto first(Range&& range, It count) {
  return counted(range.data(), deferred(count, bounds(0, static_cast<std::int64_t>(range.size()))));
}

}  // namespace args

namespace detail {
inline namespace CUB_EXT_ABI {

template <class T, class = void>
inline constexpr bool is_range = false;
template <class T>
inline constexpr bool
    is_range<T, std::void_t<decltype(std::declval<T&>().data()), decltype(std::declval<T&>().size())>> = true;

template <class Range>
auto size_of(const Range& range) {
  static_assert(is_range<Range>, "the input needs a size: pass a range, or args::counted(iterator, size)");
  return range.size();
}

template <class Range>
std::int64_t capacity_of(const Range& range) {
  return detail::as_size(detail::size_of(range)).capacity;
}

/// Where an argument starts. If it is a range, it must have `needed` items.
template <class Argument>
auto start_of(Argument& argument, [[maybe_unused]] std::int64_t needed = 0, [[maybe_unused]] const char* function = "",
              [[maybe_unused]] const char* name = "") {
  if constexpr (is_range<Argument>) {
    if (detail::capacity_of(argument) < needed && needed > 0) {
      throw std::length_error(std::string("cub_ext::") + function + ": `" + name + "` has " +
                              std::to_string(detail::capacity_of(argument)) + " items, but needs " +
                              std::to_string(needed));
    }
    return argument.data();
  } else {
    return argument;
  }
}

/// An output whose length depends on the data. Nothing is written past the end of a range.
template <class Output>
auto sink_of(Output& output) {
  if constexpr (is_range<Output>) {
    return args::bounded(output.data(), detail::capacity_of(output));
  } else {
    return output;
  }
}

}  // namespace CUB_EXT_ABI
}  // namespace detail
}  // namespace cub_ext

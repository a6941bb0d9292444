// How kernels take a number of items, from the host or from the device.
#pragma once

#include <cub_ext/core/arguments.cuh>
#include <cub_ext/core/contract.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Size>
struct size_contract {
  /// The most that the size can be, for the host. A negative one marks an invalid size.
  CUB_EXT_REQUIRE_MEMBER(Size, std::int64_t, capacity);
  /// The size itself, for kernels.
  CUB_EXT_REQUIRE_MEMBER(Size, std::int64_t, get());
  /// Whether `get` reads memory, which the call's own results may overwrite.
  CUB_EXT_REQUIRE_MEMBER(Size, bool, is_on_device);
};

struct host_size {
  static constexpr bool is_on_device = false;
  std::int64_t capacity;
  CUB_EXT_HOST_DEVICE std::int64_t get() const { return capacity; }
};

template <class It>
struct device_size {
  static constexpr bool is_on_device = true;
  std::int64_t capacity;
  std::int64_t lowest;
  It where;

  CUB_EXT_DEVICE std::int64_t get() const {
    const value_of<It> count = *where;
    if (count > 0 && static_cast<std::uint64_t>(count) > static_cast<std::uint64_t>(capacity)) return capacity;
    return larger(static_cast<std::int64_t>(count), lowest);
  }
};

template <class Size>
host_size as_size(Size size) {
  return {static_cast<std::int64_t>(size)};
}

template <class It, class Bounds>
auto as_size(args::deferred<It, Bounds> size) {
  static_assert(std::is_same_v<Bounds, args::bounds>,
                "a size on the device needs a capacity: args::deferred{count, args::bounds(0, capacity)}");
  static_assert(std::is_integral_v<value_of<It>>, "a size on the device must be an integer");
  const auto [lowest, highest] = size.limits;
  const auto where = unwrap(size.where);
  return device_size<std::decay_t<decltype(where)>>{lowest <= highest ? highest : -1, larger<std::int64_t>(lowest, 0),
                                                    where};
}

template <class Size>
inline constexpr bool is_size = std::is_convertible_v<Size, std::int64_t>;
template <class It, class Bounds>
inline constexpr bool is_size<args::deferred<It, Bounds>> = true;

/// Tells overloads apart: `Size` is a size, and none of `Others` is one.
template <class Size, class... Others>
using if_size = std::enable_if_t<is_size<Size> && !(is_size<Others> || ...), int>;

CUB_EXT_DETAIL_END

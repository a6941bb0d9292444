// How kernels take a number of items, from the host or from the device.
#pragma once

#include <limits>

#include <cub_ext/core/arguments.cuh>
#include <cub_ext/core/cccl_arguments.cuh>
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

template <class It>
auto make_device_size(It count, std::int64_t lowest, std::int64_t highest) {
  static_assert(std::is_integral_v<value_of<It>>, "a size on the device must be an integer");
  const auto where = detail::unwrap(count);
  return device_size<std::decay_t<decltype(where)>>{lowest <= highest ? highest : -1, larger<std::int64_t>(lowest, 0),
                                                    where};
}

/// The items of equal segments. Negative if either size is, or if arithmetic on their positions could overflow.
inline std::int64_t items_in(std::int64_t segments, std::int64_t items_each) {
  constexpr std::int64_t most = INT64_MAX / 64;
  const bool is_valid = segments >= 0 && items_each >= 0 && items_each < most / larger<std::int64_t>(segments, 1);
  return is_valid ? segments * items_each : -1;
}

/// The capacity of a size for which the caller gave no upper bound.
inline constexpr std::int64_t no_capacity = INT64_MAX;

/// Whether the type of a size leaves open that it has `no_capacity`.
template <class Size>
inline constexpr bool may_be_unbounded = is_cccl_deferred<Size>;
template <class It>
inline constexpr bool may_be_unbounded<args::deferred<It>> = true;

template <class Size, class = void>
inline constexpr bool is_in_kernel_form = false;
template <class Size>
inline constexpr bool is_in_kernel_form<Size, std::void_t<decltype(Size::is_on_device)>> = true;

template <class Count>
std::int64_t widen_bound(Count bound) {
  const bool is_too_large = bound > 0 && static_cast<std::uint64_t>(bound) > INT64_MAX;
  return is_too_large ? INT64_MAX : static_cast<std::int64_t>(bound);
}

/// A `cuda::args::deferred` without bounds has those of its type. For types of under 4 bytes, they serve as a capacity.
template <class Size>
auto from_cccl_deferred(const Size& size) {
  using wrapper = cccl_argument<Size>;
  const auto highest = wrapper::highest(size);
  const bool is_open = sizeof highest >= 4 && highest == (std::numeric_limits<decltype(highest)>::max)();
  const std::int64_t capacity = is_open ? no_capacity : detail::widen_bound(highest);
  return detail::make_device_size(wrapper::held(size), detail::widen_bound(wrapper::lowest(size)), capacity);
}

/// For a call that can do without a capacity.
template <class Size>
auto as_any_size(Size size) {
  if constexpr (is_in_kernel_form<Size>) {
    return size;
  } else if constexpr (is_cccl_deferred<Size>) {
    return detail::from_cccl_deferred(size);
  } else if constexpr (is_cccl_argument<Size>) {
    return host_size{static_cast<std::int64_t>(cccl_argument<Size>::held(size))};
  } else {
    return host_size{static_cast<std::int64_t>(size)};
  }
}

template <class It, class Bounds>
auto as_any_size(args::deferred<It, Bounds> size) {
  if constexpr (std::is_same_v<Bounds, args::bounds>) {
    return detail::make_device_size(size.where, size.limits.lowest, size.limits.highest);
  } else {
    return detail::make_device_size(size.where, 0, no_capacity);
  }
}

/// A size that is already in the kernels' form, plus one: how many offsets that many segments have.
template <class Size>
struct one_more {
  static constexpr bool is_on_device = Size::is_on_device;
  std::int64_t capacity;
  Size size;

  CUB_EXT_DEVICE std::int64_t get() const { return size.get() + 1; }
};

/// How many groups of `Width` items such a size makes.
template <class Size, int Width>
struct in_groups {
  static constexpr bool is_on_device = Size::is_on_device;
  std::int64_t capacity;
  Size size;

  CUB_EXT_DEVICE std::int64_t get() const { return (size.get() + Width - 1) / Width; }
};

template <int Width, class Size>
in_groups<Size, Width> groups_of(Size size) {
  return {size.capacity > 0 ? (size.capacity - 1) / Width + 1 : size.capacity, size};
}

/// A `cuda::args::deferred` has one type with and without bounds at run time. Without, it is an invalid size here.
template <class Size>
auto as_size(Size size) {
  static_assert(is_cccl_deferred<Size> || !may_be_unbounded<Size>,
                "a size on the device needs a capacity: args::deferred{count, args::bounds(0, capacity)}");
  auto known = detail::as_any_size(size);
  if (is_cccl_deferred<Size> && known.capacity == no_capacity) known.capacity = -1;
  return known;
}

template <class Size>
auto one_more_than(Size size) {
  auto known = detail::as_size(size);
  return one_more<decltype(known)>{known.capacity >= 0 && known.capacity < INT64_MAX ? known.capacity + 1 : -1, known};
}

template <class Integer>
bool can_hold(std::uint64_t number) {
  return number <= static_cast<std::uint64_t>((std::numeric_limits<Integer>::max)());
}

/// Whether `Position` can number so many items.
template <class Position>
bool can_number(std::int64_t size) {
  static_assert(std::is_integral_v<Position> && !std::is_same_v<Position, bool>, "positions must be integers");
  return size <= 0 || detail::can_hold<Position>(size - 1);
}

template <class Size, class = void>
inline constexpr bool is_size = is_cccl_argument<Size>;
template <class Size>
inline constexpr bool is_size<Size, std::void_t<decltype(static_cast<std::int64_t>(std::declval<Size&>()))>> = true;
template <class It, class Bounds>
inline constexpr bool is_size<args::deferred<It, Bounds>> = true;

/// An iterator may convert to `bool`.
template <class T>
inline constexpr bool is_only_size = is_size<T> && !is_iterator<T>;

/// Tells overloads apart: `Size` is a size, and none of `Others` is one.
template <class Size, class... Others>
using if_size = std::enable_if_t<is_only_size<Size> && !(is_only_size<Others> || ...), int>;

CUB_EXT_DETAIL_END

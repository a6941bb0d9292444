// An optional value that is copied as bytes.
#pragma once

#include <cub_ext/core/uninitialized.cuh>

namespace cub_ext::detail {

/// A value that may be absent: operators have no identity to stand in for an empty range.
template <class T>
struct maybe {
  uninitialized<T> value;
  bool present = false;

  CUB_EXT_HOST_DEVICE const T& get() const { return value.get(); }

  CUB_EXT_HOST_DEVICE void set(const T& item) {
    value.set(item);
    present = true;
  }

  /// Folds `item` in from the right.
  template <class Operator>
  CUB_EXT_HOST_DEVICE void append(const T& item, Operator& op) {
    if (present) {
      value.set(static_cast<T>(op(get(), item)));
    } else {
      value.set(item);
    }
    present = true;
  }
};

template <class T>
CUB_EXT_HOST_DEVICE maybe<T> just(const T& value) {
  maybe<T> result;
  result.set(value);
  return result;
}

}  // namespace cub_ext::detail

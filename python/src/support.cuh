// The few steps that most calls share.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub_ext/device/device_transform.cuh>

#include "calls.hpp"
#include "storage.hpp"

namespace cub_ext_python {

namespace args = cub_ext::args;

/// Calls `function` with an unsigned integer of so many `bytes`. Items that only move share kernels by their size.
template <class Function>
void with_word(int bytes, Function function) {
  if (bytes == 1) return function(std::uint8_t{});
  if (bytes == 2) return function(std::uint16_t{});
  if (bytes == 4) return function(std::uint32_t{});
  function(std::uint64_t{});
}

inline thrust::counting_iterator<std::int64_t> all_positions() { return thrust::counting_iterator<std::int64_t>(0); }

/// The iterator whose item i is `function(i)`.
template <class Function>
auto computed_by(Function function) {
  return thrust::make_transform_iterator(all_positions(), function);
}

struct unchanged {
  template <class T>
  CUB_EXT_HOST_DEVICE T operator()(T item) const {
    return item;
  }
};

/// Writes `function(i)` to `out[i]`. As an input, the function has several of its loads in flight.
template <class T, class Function>
void tabulate(const context& where, T* out, std::int64_t count, Function function) {
  check(cub_ext::DeviceTransform::Transform(computed_by(function), out, count, unchanged{}, where.stream));
}

/// Writes `function(in[i])` to `out[i]`.
template <class In, class Out, class Function>
void transform_items(const context& where, const In* in, Out* out, std::int64_t count, Function function) {
  check(cub_ext::DeviceTransform::Transform(in, out, count, function, where.stream));
}

}  // namespace cub_ext_python

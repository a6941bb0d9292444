// The operators of scans and reductions.
#pragma once

#include "calls.hpp"
#include "codes.cuh"
#include "numbers.cuh"

namespace cub_ext_python {

/// Orders floating-point numbers, or integers of either sign that are held as `uint64_t`.
class item_order {
 public:
  explicit item_order(dtype type) : flip_(type == dtype::uint64 ? 0 : coder<std::uint64_t>::sign) {}

  template <class T>
  CUB_EXT_HOST_DEVICE bool operator()(T first, T second) const {
    if constexpr (std::is_floating_point_v<T>) {
      return first < second;
    } else {
      return (first ^ flip_) < (second ^ flip_);
    }
  }

 private:
  std::uint64_t flip_;
};

/// A minimum or a maximum. A NaN beats every number, and the later item wins a tie.
struct extreme {
  item_order less;
  bool is_maximum;

  extreme(operation op, dtype type) : less(type), is_maximum(op == operation::maximum) {}

  template <class T>
  CUB_EXT_HOST_DEVICE bool keeps_earlier(T earlier, T later) const {
    const bool is_better = is_maximum ? less(later, earlier) : less(earlier, later);
    return is_better || (is_nan(earlier) && !is_nan(later));
  }
};

/// A sum, a product, a minimum or a maximum. Kernels that wait for memory have time to choose, so the four share them.
class any_operator {
 public:
  any_operator(operation op, dtype type) : op_(op), extreme_(op, type) {}

  template <class T>
  CUB_EXT_HOST_DEVICE T operator()(T earlier, T later) const {
    const T combined = op_ == operation::sum ? earlier + later : earlier * later;
    const T chosen = extreme_.keeps_earlier(earlier, later) ? earlier : later;
    return op_ <= operation::product ? combined : chosen;
  }

 private:
  operation op_;
  extreme extreme_;
};

/// The type in which `any_operator` combines items.
inline dtype accumulator_of(dtype type) {
  if (!is_floating(type)) return dtype::int64;
  return type == dtype::float64 ? dtype::float64 : dtype::float32;
}

/// Calls `function` with a value of the C++ type that holds an `accumulator_of`. Unsigned integers wrap around.
template <class Function>
void with_accumulator(dtype accumulator, Function function) {
  if (accumulator == dtype::float32) return function(float{});
  if (accumulator == dtype::float64) return function(double{});
  function(std::uint64_t{});
}

}  // namespace cub_ext_python

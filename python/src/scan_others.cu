// Cumulative products, extremes and logarithms of sums of exponentials.
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cuda/std/cmath>

#include "operators.cuh"
#include "scan_lines.cuh"
#include "support.cuh"
#include "typed.hpp"

namespace cub_ext_python {
namespace {

struct log_add_exp {
  template <class T>
  CUB_EXT_HOST_DEVICE T operator()(T first, T second) const {
    const T distance = first == second ? T{0} : cuda::std::fabs(first - second);  // Infinities may be equal.
    return (first < second ? second : first) + cuda::std::log1p(cuda::std::exp(-distance));
  }
};

template <class T>
struct placed {
  T value;
  int position;
};

template <class T>
struct placed_item {
  const T* items;
  std::uint64_t length, inner;
  bool is_one_line;

  CUB_EXT_HOST_DEVICE placed<T> operator()(std::int64_t index) const {
    return {items[index], static_cast<int>(is_one_line ? index : index / inner % length)};
  }
};

struct placed_extreme {
  extreme order;

  template <class T>
  CUB_EXT_HOST_DEVICE placed<T> operator()(placed<T> earlier, placed<T> later) const {
    return order.keeps_earlier(earlier.value, later.value) ? earlier : later;
  }
};

template <class T>
struct as_tuple {
  CUB_EXT_HOST_DEVICE thrust::tuple<T, std::int64_t> operator()(placed<T> item) const {
    return {item.value, item.position};
  }
};

}  // namespace

void scan_others(const context& where, array in, array out, AxisShape shape, operation op) {
  const dtype accumulator = accumulator_of(out.type);
  const input_as items(where, in, accumulator, items_of(shape));
  const output_as results(where, out, accumulator, items_of(shape));
  with_accumulator(accumulator, [&](auto zero) {
    using item = decltype(zero);
    if constexpr (std::is_floating_point_v<item>) {
      if (op == operation::log_sum_exp)
        return scan_lines(where, items.as<const item>(), results.as<item>(), shape, log_add_exp{});
    }
    scan_lines(where, items.as<const item>(), results.as<item>(), shape, any_operator(op, out.type));
  });
  results.finish();
}

void scan_extremes(const context& where, array in, array values, array positions, AxisShape shape, operation op) {
  if (items_of(shape) == 0) return;
  const dtype accumulator = accumulator_of(in.type);
  const input_as items(where, in, accumulator, items_of(shape));
  const output_as results(where, values, accumulator, items_of(shape));
  with_accumulator(accumulator, [&](auto zero) {
    using item = decltype(zero);
    const placed_item<item> read{items.as<item>(), static_cast<std::uint64_t>(shape.length),
                                 static_cast<std::uint64_t>(shape.inner), items_of(shape) == shape.length};
    const auto both = thrust::make_zip_iterator(results.as<item>(), positions.as<std::int64_t>());
    scan_lines(where, computed_by(read), thrust::make_transform_output_iterator(both, as_tuple<item>{}), shape,
               placed_extreme{extreme(op, in.type)});
  });
  results.finish();
}

}  // namespace cub_ext_python

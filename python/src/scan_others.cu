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
struct alignas(8) placed {
  T value;
  int position;
};

/// Flips bits of an item so that the wanted extreme is the greatest `T`. A second flip undoes the first.
template <class T>
class flipping {
  using word = cub_ext::detail::unsigned_of<sizeof(T)>;

 public:
  flipping(operation op, dtype type) {
    const bool is_minimum = op == operation::minimum;
    if (is_floating(type)) {
      flipped_ = is_minimum ? coder<word>::sign : 0;
    } else {
      const bool is_signed = is_signed_integer(type) || bytes_of(type) < static_cast<int>(sizeof(T));
      flipped_ = (is_minimum ? ~word{0} : 0) ^ (is_signed ? coder<word>::sign : 0);
    }
  }

  CUB_EXT_HOST_DEVICE T operator()(T item) const {
    const word bits = from_bytes<word>(&item) ^ flipped_;
    return from_bytes<T>(&bits);
  }

 private:
  word flipped_;
};

/// For a single line, whose items a scan reads fastest through a zip of a pointer and their positions.
template <class T>
struct placed_in_line {
  flipping<T> flip;

  CUB_EXT_HOST_DEVICE placed<T> operator()(thrust::tuple<T, int> item) const {
    return {flip(thrust::get<0>(item)), thrust::get<1>(item)};
  }
};

template <class T>
struct placed_along_axis {
  flipping<T> flip;
  const T* items;
  std::uint64_t length, inner;

  CUB_EXT_HOST_DEVICE placed<T> operator()(std::int64_t index) const {
    return {flip(items[index]), static_cast<int>(index / inner % length)};
  }
};

/// A NaN beats every number, and the later item wins a tie. A choice of direction here would cost a fifth more time.
struct greatest_placed {
  template <class T>
  CUB_EXT_HOST_DEVICE placed<T> operator()(placed<T> earlier, placed<T> later) const {
    return earlier.value <= later.value || is_nan(later.value) ? later : earlier;
  }
};

template <class T>
struct as_tuple {
  flipping<T> flip;

  CUB_EXT_HOST_DEVICE thrust::tuple<T, std::int64_t> operator()(placed<T> item) const {
    return {flip(item.value), item.position};
  }
};

/// Converts the items to `held`, whose bits a `T` has.
template <class T>
void scan_extremes_as(dtype held, const context& where, array in, array values, array positions, AxisShape shape,
                      operation op) {
  const input_as items(where, in, held, items_of(shape));
  const output_as results(where, values, held, items_of(shape));
  const flipping<T> flip(op, in.type);
  const auto both = thrust::make_zip_iterator(results.as<T>(), positions.as<std::int64_t>());
  const auto out = thrust::make_transform_output_iterator(both, as_tuple<T>{flip});
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    if (items_of(shape) == shape.length) {
      const auto numbered = thrust::make_zip_iterator(items.as<const T>(), thrust::counting_iterator<int>(0));
      const auto line = thrust::make_transform_iterator(numbered, placed_in_line<T>{flip});
      return cub_ext::DeviceScan::InclusiveScan(storage, bytes, line, out, greatest_placed{}, shape.length,
                                                where.stream);
    }
    const placed_along_axis<T> read{flip, items.as<T>(), static_cast<std::uint64_t>(shape.length),
                                    static_cast<std::uint64_t>(shape.inner)};
    return cub_ext::DeviceAxisScan::InclusiveScan(storage, bytes, computed_by(read), out, shape, greatest_placed{},
                                                  where.stream);
  });
  results.finish();
}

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
  const auto run = [&](auto* method, dtype held) { method(held, where, in, values, positions, shape, op); };
  if (in.type == dtype::float64) return run(&scan_extremes_as<double>, dtype::float64);
  if (is_floating(in.type)) return run(&scan_extremes_as<float>, dtype::float32);
  if (bytes_of(in.type) == 8) return run(&scan_extremes_as<std::uint64_t>, dtype::int64);
  run(&scan_extremes_as<std::uint32_t>, dtype::int32);
}

}  // namespace cub_ext_python

// Reductions of segments, and of a whole array.
#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/device/device_segmented_reduce.cuh>
#include <cub_ext/device/device_segmented_row_reduce.cuh>

#include "operators.cuh"
#include "support.cuh"

namespace cub_ext_python {
namespace {

/// A bound or a length, between 0 and `rows`. Lengths have a zero in front of them.
struct clamped_bound {
  const std::int64_t* bounds;
  std::int64_t rows;
  bool are_lengths;

  CUB_EXT_HOST_DEVICE std::int64_t operator()(std::int64_t index) const {
    const std::int64_t source = are_lengths ? index - 1 : index;
    const std::int64_t bound = source < 0 ? 0 : bounds[source];
    if (bound < 0) return 0;
    return bound < rows ? bound : rows;
  }
};

struct next_offset {
  std::int64_t rows;
  bool are_lengths;

  CUB_EXT_HOST_DEVICE std::int64_t operator()(std::int64_t earlier, std::int64_t later) const {
    if (are_lengths) return earlier + later < rows ? earlier + later : rows;
    return earlier < later ? later : earlier;
  }
};

template <class Sum>
struct mean_of_group {
  const Sum* sums;
  const std::int64_t* counts;
  std::uint64_t width;
  bool are_offsets;
  Sum of_nothing;

  CUB_EXT_HOST_DEVICE Sum operator()(std::int64_t index) const {
    const std::uint64_t group = index / width;
    const std::int64_t count = are_offsets ? counts[group + 1] - counts[group] : counts[group];
    return count == 0 ? of_nothing : sums[index] / static_cast<Sum>(count);
  }
};

template <class T>
struct summary {
  T least, greatest, sum;
};

template <class T>
struct summary_of_item {
  CUB_EXT_HOST_DEVICE summary<T> operator()(T item) const { return {item, item, item}; }
};

struct joined_summary {
  extreme minimum, maximum;

  template <class T>
  CUB_EXT_HOST_DEVICE summary<T> operator()(summary<T> first, summary<T> second) const {
    return {minimum.keeps_earlier(first.least, second.least) ? first.least : second.least,
            maximum.keeps_earlier(first.greatest, second.greatest) ? first.greatest : second.greatest,
            first.sum + second.sum};
  }
};

template <class T>
summary<T> summary_of_nothing() {
  if constexpr (std::is_floating_point_v<T>) {
    return {std::numeric_limits<T>::infinity(), -std::numeric_limits<T>::infinity(), 0};
  } else {
    return {INT64_MAX, static_cast<T>(INT64_MIN), 0};
  }
}

template <class T>
number as_number(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return floating_number(value);
  } else {
    return signed_number(static_cast<std::int64_t>(value));
  }
}

}  // namespace

void make_offsets(const context& where, array bounds, array offsets, std::int64_t segments, std::int64_t rows,
                  bool are_lengths) {
  const input_as given(where, bounds, dtype::int64, are_lengths ? segments : segments + 1);
  const auto clamped = computed_by(clamped_bound{given.as<std::int64_t>(), rows, are_lengths});
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceScan::InclusiveScan(storage, bytes, clamped, offsets.as<std::int64_t>(),
                                              next_offset{rows, are_lengths}, segments + 1, where.stream);
  });
}

void segment_reduce(const context& where, array in, array offsets, array out, std::int64_t rows, std::int64_t width,
                    std::int64_t segments, operation op, number initial) {
  if (segments == 0 || width == 0) return;
  const dtype accumulator = accumulator_of(out.type);
  const input_as items(where, in, accumulator, rows * width);
  const output_as results(where, out, accumulator, segments * width);
  const auto* const begins = offsets.as<const std::int64_t>();
  const auto reduce = [&](auto start, auto combine) {
    using item = decltype(start);
    with_storage(where, [&](void* storage, std::size_t& bytes) {
      if (width == 1) {
        return cub_ext::DeviceSegmentedReduce::Reduce(storage, bytes, items.as<const item>(), results.as<item>(),
                                                      segments, begins, begins + 1, combine, start, where.stream);
      }
      return cub_ext::DeviceSegmentedRowReduce::Reduce(storage, bytes, items.as<const item>(), results.as<item>(), rows,
                                                       width, segments, begins, combine, start, where.stream);
    });
  };
  if (op == operation::sum && accumulator == dtype::float32) {
    reduce(value_as<float>(initial), cuda::std::plus<>{});
  } else {
    with_accumulator(accumulator,
                     [&](auto zero) { reduce(value_as<decltype(zero)>(initial), any_operator(op, out.type)); });
  }
  results.finish();
}

void average(const context& where, array sums, array counts, array out, std::int64_t groups, std::int64_t width,
             bool are_offsets, double of_nothing) {
  const output_as means(where, out, sums.type, groups * width);
  const auto divide = [&](auto zero) {
    using sum = decltype(zero);
    const mean_of_group<sum> mean{sums.as<sum>(), counts.as<std::int64_t>(), static_cast<std::uint64_t>(width),
                                  are_offsets, static_cast<sum>(of_nothing)};
    tabulate(where, means.as<sum>(), groups * width, mean);
  };
  if (sums.type == dtype::float32) {
    divide(float{});
  } else {
    divide(double{});
  }
  means.finish();
}

std::tuple<number, number, number> summarize(const context& where, array in, std::int64_t count) {
  const dtype accumulator = accumulator_of(in.type);
  const input_as items(where, in, accumulator, count);
  const temporary result(where, accumulator, 3);
  const joined_summary join{extreme(operation::minimum, accumulator), extreme(operation::maximum, accumulator)};
  std::tuple<number, number, number> numbers;
  with_accumulator(accumulator, [&](auto zero) {
    using item = decltype(zero);
    with_storage(where, [&](void* storage, std::size_t& bytes) {
      return cub_ext::DeviceReduce::TransformReduce(storage, bytes, items.as<const item>(), result.as<summary<item>>(),
                                                    count, join, summary_of_item<item>{}, summary_of_nothing<item>(),
                                                    where.stream);
    });
    summary<item> found{};
    download(where, &found, result.data, sizeof found);
    numbers = {as_number(found.least), as_number(found.greatest), as_number(found.sum)};
  });
  return numbers;
}

}  // namespace cub_ext_python

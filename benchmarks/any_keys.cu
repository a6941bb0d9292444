// Groupings and joins of keys in any order, on even and on skewed keys.
//
// A grouping's peer is CUB's sort and its unique or keyed reduction. In the rows "beside our sort", it is ours. A
// join's peer sorts the right side with CUB, and finds each left key by bisection.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/device/device_group_by.cuh>
#include <cub_ext/device/device_hash_join.cuh>
#include <cub_ext/device/device_radix_sort.cuh>
#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_select.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;
namespace per_group = cub_ext::per_group;

constexpr int rows = (1 << 26) - 12345;

/// Different numbers give different keys, which look arbitrary.
__device__ unsigned key_numbered(std::uint64_t number) {
  auto key = static_cast<unsigned>(number) * 0x2c1b3c6dU;
  key = (key ^ key >> 15) * 0x297a2d39U;
  return key ^ key >> 15;
}

enum class spread : std::uint8_t { even, zipf, late, with_nulls };

/// With `late`, the second half of the rows has four keys that the first has not. With `with_nulls`, a tenth of the
/// rows have one more key.
struct drawn_key {
  int kinds;
  spread shape;

  __device__ unsigned operator()(std::int64_t row) const {
    const std::uint64_t bits = random_bits(row);
    if (shape == spread::zipf)
      return key_numbered(static_cast<std::uint64_t>(pow(kinds, static_cast<double>(bits >> 11) * 0x1p-53)));
    if (shape == spread::with_nulls && random_bits(bits) % 10 == 0) return key_numbered(kinds);
    return key_numbered(shape == spread::late && row > rows / 2 ? kinds + bits % 4 : bits % kinds);
  }
};

call one_after_another(const call& first, const call& second) {
  return [=] {
    first();
    second();
  };
}

void group(const std::string& name, drawn_key draw) {
  const buffer<unsigned> keys(rows, draw), sorted_keys(rows), keys_out(rows);
  const buffer<int> integers(rows, uniform<int>{16, 1}), sorted_integers(rows), integer_sums(rows);
  const buffer<std::int64_t> count(1);
  const auto beside_both = [](row timed, const call& with_our_sort) {
    measure(timed);
    timed.name += ", beside our sort";
    timed.peer = with_our_sort;
    measure(timed);
  };

  const call sort_keys = CUB(DeviceRadixSort::SortKeys, keys.data(), sorted_keys.data(), rows);
  beside_both(
      {"group by/distinct/" + name,
       OURS(DeviceGroupBy::Distinct, keys.data(), keys_out.data(), count.data(), rows),
       one_after_another(sort_keys, CUB(DeviceSelect::Unique, sorted_keys.data(), keys_out.data(), count.data(), rows)),
       {keys_out, count},
       counted(4.0 * rows, 4, count)},
      one_after_another(OURS(DeviceRadixSort::SortKeys, keys.data(), sorted_keys.data(), rows),
                        OURS(DeviceSelect::Unique, sorted_keys.data(), keys_out.data(), count.data(), rows)));
  measure({"group by/count/" + name,
           OURS(DeviceGroupBy::Count, keys.data(), keys_out.data(), integer_sums.data(), count.data(), rows),
           one_after_another(sort_keys, CUB(DeviceRunLengthEncode::Encode, sorted_keys.data(), keys_out.data(),
                                            integer_sums.data(), count.data(), rows)),
           {keys_out, integer_sums, count},
           counted(4.0 * rows, 8, count)});

  // Whole numbers whose sums stay under 2^24, so that CUB's sums of floats are exact too.
  const buffer<float> floats(rows, one_in<float>{61}), sorted_floats(rows), float_sums(rows);
  const auto sum = [&](const std::string& type, const auto& values, const auto& sorted, const auto& sums) {
    beside_both({"group by/sum of " + type + "/" + name,
                 OURS(DeviceGroupBy::Aggregate, keys.data(), keys_out.data(),
                      per_group::sum(values.data(), sums.data()), count.data(), rows),
                 one_after_another(CUB(DeviceRadixSort::SortPairs, keys.data(), sorted_keys.data(), values.data(),
                                       sorted.data(), rows),
                                   CUB(DeviceReduce::ReduceByKey, sorted_keys.data(), keys_out.data(), sorted.data(),
                                       sums.data(), count.data(), cuda::std::plus<>{}, rows)),
                 {keys_out, sums, count},
                 counted(8.0 * rows, 8, count)},
                one_after_another(OURS(DeviceRadixSort::SortPairs, keys.data(), sorted_keys.data(), values.data(),
                                       sorted.data(), rows),
                                  OURS(DeviceReduce::ReduceByKey, sorted_keys.data(), keys_out.data(), sorted.data(),
                                       sums.data(), count.data(), cuda::std::plus<>{}, rows)));
  };
  sum("i32", integers, sorted_integers, integer_sums);
  sum("f32", floats, sorted_floats, float_sums);
}

/// Every second key that the left side draws from.
struct right_key {
  __device__ unsigned operator()(std::int64_t row) const { return key_numbered(2 * row); }
};

struct own_row {
  __device__ int operator()(std::int64_t row) const { return static_cast<int>(row); }
};

struct lower_bound_at {
  const unsigned* left;
  const unsigned* sorted_right;
  int right_rows;

  __device__ int operator()(std::int64_t row) const {
    const unsigned key = left[row];
    return cub_ext::detail::bisect(0, right_rows, [&](int at) { return sorted_right[at] < key; });
  }
};

/// Whether a left key is at its lower bound.
struct is_found {
  const unsigned* left;
  const unsigned* sorted_right;
  const int* bounds;
  int right_rows;

  __device__ bool operator()(std::int64_t row) const {
    return bounds[row] < right_rows && sorted_right[bounds[row]] == left[row];
  }
};

struct matching_row {
  const int* left_rows;
  const std::int64_t* count;
  const int* bounds;
  const int* sorted_rows;
  const int* before;

  __device__ int operator()(std::int64_t pair) const {
    return pair < *count ? sorted_rows[bounds[left_rows[pair]]] : before[pair];
  }
};

/// The right keys are distinct, and half of the left ones have a match.
void join(const std::string& name, int right_rows, spread shape) {
  const buffer<unsigned> left(rows, drawn_key{2 * right_rows, shape}), right(right_rows, right_key{});
  const buffer<unsigned> sorted_right(right_rows);
  const buffer<int> row_numbers(right_rows, own_row{}), sorted_rows(right_rows), bounds(rows);
  const buffer<int> left_out(rows), right_out(rows);
  const buffer<bool> flags(rows);
  const buffer<std::int64_t> count(1);
  const is_found found{left.data(), sorted_right.data(), bounds.data(), right_rows};
  const call search =
      one_after_another(CUB(DeviceRadixSort::SortPairs, right.data(), sorted_right.data(), row_numbers.data(),
                            sorted_rows.data(), right_rows),
                        [&] { fill(bounds, lower_bound_at{left.data(), sorted_right.data(), right_rows}); });
  const call list_left =
      CUB(DeviceSelect::If, thrust::counting_iterator<int>(0), left_out.data(), count.data(), rows, found);
  const call list_right = [&] {
    fill(right_out, matching_row{left_out.data(), count.data(), bounds.data(), sorted_rows.data(), right_out.data()});
  };
  measure({"hash join/inner/" + name,
           OURS(DeviceHashJoin::Inner, left.data(), rows, right.data(), right_rows, left_out.data(), right_out.data(),
                count.data()),
           one_after_another(search, one_after_another(list_left, list_right)),
           {left_out, right_out, count},
           counted(4.0 * rows + 4.0 * right_rows, 8, count)});
  measure({"hash join/contains/" + name,
           OURS(DeviceHashJoin::Contains, left.data(), rows, right.data(), right_rows, flags.data()),
           one_after_another(search, [&] { fill(flags, found); }),
           {flags},
           exactly(5.0 * rows + 4.0 * right_rows)});
}

}  // namespace

void bench::run_all() {
  group("2 keys", {2, spread::even});
  for (const int kinds : {100, 10000, 1000000, 1 << 25}) {
    group(std::to_string(kinds) + " keys", {kinds, spread::even});
    join(std::to_string(kinds) + " right rows", kinds, spread::even);
  }
  group("1000000 keys, Zipf", {1000000, spread::zipf});
  group("33554432 keys, Zipf", {1 << 25, spread::zipf});
  group("33554432 keys, with nulls", {1 << 25, spread::with_nulls});
  group("100000 keys, then 4 others", {100000, spread::late});
  join("1000000 right rows, Zipf", 1000000, spread::zipf);
}

// Merges and set operations by the comparators, and into the iterators, that real programs pass.
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/set_operations.h>

#include <cub/device/device_merge.cuh>

#include <cub_ext/cub_ext.cuh>

#include "support/columns.cuh"
#include "support/warm_thrust.cuh"

namespace {

using namespace bench;

constexpr int half = 1 << 23;

struct bucket {
  __host__ __device__ unsigned operator()(int key) const { return random_bits(key) % 1000003; }
};

/// Two lists of row numbers, each sorted by a column in which neighbours lie `stride` rows apart.
void by_column(const std::string& rows_are, unsigned stride) {
  const buffer<int> column(2 * half);
  const buffer<int> rows(2 * half, [stride, column = column.data()] __device__(std::int64_t index) {
    const auto row = static_cast<int>(static_cast<unsigned>(index) * stride % (2 * half));
    column[row] = rising{index < half ? 1U : 2U}(index % half);
    return row;
  });
  const buffer<int> out(2 * half);
  const buffer<std::int64_t> count(1);
  int* const second = rows.data() + half;
  const column_less less{column.data()};
  measure({"functor/merge/by a column, rows " + rows_are,
           OURS_AND_CUB(DeviceMerge::MergeKeys, rows.data(), half, second, half, out.data(), less),
           {out},
           exactly(24.0 * half)});
  const auto stock = [&] {
    return thrust::set_union(warm_thrust(), rows.data(), second, second, second + half, out.data(), less) - out.data();
  };
  measure(with_returned_count(
      {"functor/union/by a column, rows " + rows_are,
       OURS(DeviceSetOperations::Union, rows.data(), half, second, half, out.data(), count.data(), less),
       {},
       {out},
       counted(16.0 * half, 4, count)},
      stock, count));
}

/// The strings are sorted numbers of eight digits.
void by_strings() {
  const buffer<int> rows(half, own_index{});
  const buffer<int> offsets(half + 1, [] __device__(std::int64_t row) { return 8 * row; });
  const buffer<char> letters(8 * half, [] __device__(std::int64_t index) {
    int number = rising{index < 4 * half ? 1U : 2U}(index / 8 % (half / 2));
    for (auto place = index % 8; place < 7; ++place) number /= 10;
    return '0' + number % 10;
  });
  const buffer<int> out(half);
  measure({"functor/merge/by strings",
           OURS_AND_CUB(DeviceMerge::MergeKeys, rows.data(), half / 2, rows.data() + half / 2, half / 2, out.data(),
                        string_less{offsets.data(), letters.data()}),
           {out},
           exactly(20.0 * half)});
}

void into_iterator() {
  const buffer<int> first(2 * half, rising{1});
  const buffer<int> second(2 * half, rising{2});
  const buffer<unsigned> out(4 * half);
  measure({"functor/merge/into a hashing iterator",
           OURS_AND_CUB(DeviceMerge::MergeKeys, first.data(), 2 * half, second.data(), 2 * half,
                        thrust::make_transform_output_iterator(out.data(), bucket{})),
           {out},
           exactly(32.0 * half)});
}

}  // namespace

void bench::run_all() {
  by_column("in order", 1);
  by_column("anywhere", 2654435761U);
  by_strings();
  into_iterator();
}

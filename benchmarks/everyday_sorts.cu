// Sorts of the sizes and keys that applications have most.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include <cub_ext/device/device_merge_sort.cuh>
#include <cub_ext/device/device_radix_sort.cuh>
#include <cub_ext/device/device_segmented_sort.cuh>

#include "support/lengths.cuh"
#include "support/sort_keys.cuh"

namespace {

using namespace bench;

template <class Key>
struct random_below {
  std::uint64_t limit;
  int stream = 0;
  __device__ Key operator()(std::int64_t index) const { return random_bits(random_bits(index) + stream) % limit; }
};

struct log_normal {
  __device__ float operator()(std::int64_t index) const { return expf(sort_key<float>{keys::normal, 0}(index)); }
};

template <class Key, class Make>
void pairs(const std::string& kind, int size, Make make) {
  const std::string name = "everyday sort/" + kind + "/" + std::to_string(size);
  if (!wanted(name)) return;
  const unsorted<Key> data(size, true, make);
  data.measure(name, OURS_AND_CUB(DeviceRadixSort::SortPairs, data.in.data(), data.out.data(), data.values_in.data(),
                                  data.values_out.data(), size));
}

/// The entries of a sparse matrix, by row and column, in place. Thrust gives CUB's merge sort the same arguments.
void zipped_pairs(int size) {
  const std::string name = "everyday sort/two zipped ints/" + std::to_string(size);
  if (!wanted(name)) return;
  const std::uint64_t side = size / 16;
  const buffer<int> rows(size);
  const buffer<int> columns(size);
  const buffer<unsigned> values(size);
  const auto entries = thrust::make_zip_iterator(rows.data(), columns.data());
  row timed{name,
            OURS_AND_CUB(DeviceMergeSort::StableSortPairs, entries, values.data(), size, cuda::std::less<>{}),
            {rows, columns, values},
            exactly(0),
            timing::compute};
  timed.restore = [&] {
    fill(rows, random_below<int>{side, 0});
    fill(columns, random_below<int>{side, 1});
    fill(values, position{});
  };
  measure(timed);
}

struct score_of {
  const float* scores;
  __host__ __device__ float operator()(unsigned row) const { return scores[row]; }
};

struct by_score {
  score_of score;
  __host__ __device__ bool operator()(unsigned a, unsigned b) const { return score(a) < score(b); }
};

/// The peer has no key function, so it compares.
void rows_by_score(int size) {
  const std::string name = "everyday sort/row numbers by a score/" + std::to_string(size);
  if (!wanted(name)) return;
  const buffer<float> scores(size, sort_key<float>{keys::normal, size});
  const unsorted<unsigned> rows(size, false, position{});
  const score_of score{scores.data()};
  rows.measure(name, OURS(DeviceRadixSort::SortBy, rows.in.data(), rows.out.data(), size, score),
               CUB(DeviceMergeSort::StableSortKeysCopy, rows.in.data(), rows.out.data(), size, by_score{score}));
}

/// The peer needs offsets.
void equal_rows(int length, int size) {
  const std::string name = "everyday sort/rows of " + std::to_string(length) + "/" + std::to_string(size);
  if (!wanted(name)) return;
  const segment_list list(size / length, one_length{length});
  const unsorted<unsigned> data(list.items, true, keys::uniform);
  const int* const begins = list.offsets.data();
  data.measure(name,
               OURS(DeviceSegmentedSort::SortPairs, data.in.data(), data.out.data(), data.values_in.data(),
                    data.values_out.data(), list.count, length),
               CUB(DeviceSegmentedSort::StableSortPairs, data.in.data(), data.out.data(), data.values_in.data(),
                   data.values_out.data(), list.items, list.count, begins, begins + 1));
}

}  // namespace

void bench::run_all() {
  for (const int size : {30000, 100000, 400000, 1000000}) {
    pairs<std::uint32_t>("u32, uniform", size, keys::uniform);
    pairs<std::uint32_t>("u32, 100 values", size, random_below<std::uint32_t>{100});
    pairs<float>("f32, log-normal", size, log_normal{});
    pairs<std::uint64_t>("u64, uniform", size, keys::uniform);
  }
  for (const int size : {400000, 2500000, 20000000}) {
    pairs<std::uint32_t>("u32, 18 bits", size, random_below<std::uint32_t>{1 << 18});
    pairs<std::uint32_t>("u32, 22 bits", size, random_below<std::uint32_t>{1 << 22});
    zipped_pairs(size);
    rows_by_score(size);
  }
  for (const int length : {32, 128, 4096}) equal_rows(length, 1 << 26);
}

// Items far wider than a vector: small matrices, the sums of a least-squares fit, and whole records.
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include <cub_ext/cub_ext.cuh>

#include "support/columns.cuh"

namespace {

using namespace bench;

constexpr cuda::std::plus<> plus;

/// Products of a row's seven numbers, as when point clouds are aligned.
template <int Count>
struct products {
  const unsigned* rows;

  __host__ __device__ counters<Count> operator()(int row) const {
    const unsigned* const own = rows + std::int64_t{7} * row;
    counters<Count> made{};
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int index = 0; index < Count; ++index) made.of[index] = own[index % 7] * own[index / 7];
    return made;
  }
};

struct by_first {
  template <int Count>
  __host__ __device__ bool operator()(const counters<Count>& a, const counters<Count>& b) const {
    return a.of[0] < b.of[0];
  }
};

template <int Count>
struct wide_items {
  using item = counters<Count>;

  explicit wide_items(int size) : words(std::int64_t{Count} * size, uniform<unsigned>{1 << 30}), out(size) {}

  const item* in() const { return reinterpret_cast<const item*>(words.data()); }

  void measure(const std::string& name, const call& ours, const call& peer) const {
    bench::measure(
        {"wide/" + name + "/" + std::to_string(out.size()) + " of " + std::to_string(sizeof(item)) + " bytes",
         ours,
         peer,
         {out},
         exactly(0),
         timing::compute});
  }

  buffer<unsigned> words;
  buffer<item> out;
};

template <int Count>
void sums(int size) {
  const wide_items<Count> items(size);
  const counters<Count> zero{};
  const auto* const in = items.in();
  auto* const out = items.out.data();
  items.measure("reduce", OURS_AND_CUB(DeviceReduce::Reduce, in, out, size, plus, zero));
  if constexpr (Count <= 100) {
    const buffer<int> offsets(size / 100 + 1, [] __device__(std::int64_t index) { return own_index{}(100 * index); });
    items.measure("scan", OURS_AND_CUB(DeviceScan::InclusiveScan, in, out, plus, size));
    items.measure("segments of 100", OURS_AND_CUB(DeviceSegmentedReduce::Reduce, in, out, size / 100, offsets.data(),
                                                  offsets.data() + 1, plus, zero));
  }
  if constexpr (Count <= 7 * 7) {
    items.measure("sums of products", OURS_AND_CUB(DeviceReduce::TransformReduce, row_numbers, out, size, plus,
                                                   products<Count>{items.words.data()}, zero));
  }
}

void sorts(int size) {
  const wide_items<16> items(size);
  const buffer<unsigned> keys(size);
  items.measure("merge sort",
                OURS_AND_CUB(DeviceMergeSort::SortKeysCopy, items.in(), items.out.data(), size, by_first{}));
  items.measure("radix sort of values", OURS_AND_CUB(DeviceRadixSort::SortPairs, items.words.data(), keys.data(),
                                                     items.in(), items.out.data(), size));
}

}  // namespace

void bench::run_all() {
  for (const int size : {10000, 1000000}) {
    sums<29>(size);
    sums<43>(size);
    sums<100>(size);
    sums<256>(size);
  }
  for (const int size : {2000, 5000, 20000, 1000000}) sorts(size);
}

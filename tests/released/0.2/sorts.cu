// The sorts and top-k, from the three front ends.
#include "forms.cuh"

using namespace released;
namespace args = cub_ext::args;

namespace {

struct by_remainder {
  __host__ __device__ bool operator()(int a, int b) const { return a % 4 < b % 4; }
};

struct two_halves {
  std::uint16_t low, high;
};

struct high_then_low {
  __host__ __device__ cuda::std::tuple<std::uint16_t&, std::uint16_t&> operator()(two_halves& key) const {
    return {key.high, key.low};
  }
};

two_halves* as_halves(int* items) { return reinterpret_cast<two_halves*>(items); }

#define KEYS p.values, p.x, 5
#define PAIRS p.values, p.x, p.b, p.y, 5

void radix_sorts() {
  SHORT(x, (2, 4, 5, 9, 9), DeviceRadixSort::SortKeys, KEYS);
  GIVES(x, (4, 2, 5, 9, 9), DeviceRadixSort::SortKeys, KEYS, 0, 1);
  SHORT(x, (9, 9, 5, 4, 2), DeviceRadixSort::SortKeysDescending, KEYS);
  SHORT(y, (4, 3, 1, 4, 6), DeviceRadixSort::SortPairs, PAIRS);
  GIVES(y, (4, 6, 1, 3, 4), DeviceRadixSort::SortPairsDescending, PAIRS, 0, 32);
  SHORT(y, (3, 1, 0, 2, 4), DeviceRadixSort::ArgSort, p.values, p.x, p.y, 5);
  SHORT(y, (2, 4, 0, 1, 3), DeviceRadixSort::ArgSortDescending, p.values, p.x, p.y, 5);
  GIVES(x, (2, 4, 5, 9, 9), DeviceRadixSort::SortKeys, as_halves(p.values), as_halves(p.x), 5, high_then_low{});
  GIVES(x, (4, 2, 5, 9, 9), DeviceRadixSort::SortKeys, as_halves(p.values), as_halves(p.x), 5, high_then_low{}, 0, 1);

  pointers p;
  cub_ext::DoubleBuffer<int> keys(p.values, p.x);
  cub_ext::DoubleBuffer<int> values(p.b, p.y);
  EXPECT(cub_ext::DeviceRadixSort::SortPairs(keys, values, 5) == cudaSuccess);
  EXPECT(keys.Current() == keys.d_buffers[keys.selector] && keys.Alternate() != keys.Current());
  EXPECT(starts_with(keys.Current() == p.x ? p.v.x : p.v.values, {2, 4, 5, 9, 9}));
  EXPECT(starts_with(values.Current() == p.y ? p.v.y : p.v.b, {4, 3, 1, 4, 6}));
}

void merge_sorts() {
  GIVES(values, (4, 5, 9, 9, 2), DeviceMergeSort::SortKeys, p.values, 5, by_remainder{});
  GIVES(values, (4, 5, 9, 9, 2), DeviceMergeSort::StableSortKeys, p.values, 5, by_remainder{});
  GIVES(x, (4, 5, 9, 9, 2), DeviceMergeSort::SortKeysCopy, KEYS, by_remainder{});
  GIVES(x, (4, 5, 9, 9, 2), DeviceMergeSort::StableSortKeysCopy, KEYS, by_remainder{});
  GIVES(b, (3, 1, 4, 6, 4), DeviceMergeSort::SortPairs, p.values, p.b, 5, by_remainder{});
  GIVES(b, (3, 1, 4, 6, 4), DeviceMergeSort::StableSortPairs, p.values, p.b, 5, by_remainder{});
  GIVES(y, (3, 1, 4, 6, 4), DeviceMergeSort::SortPairsCopy, p.values, p.b, p.x, p.y, 5, by_remainder{});
}

void segmented_sorts() {
#define SEGMENTS 2, p.offsets, p.offsets + 1
  GIVES(x, (4, 5, 2, 9, 9), DeviceSegmentedSort::SortKeys, KEYS, SEGMENTS);
  GIVES(x, (4, 5, 2, 9, 9), DeviceSegmentedSort::StableSortKeys, KEYS, SEGMENTS);
  GIVES(y, (1, 3, 4, 6, 4), DeviceSegmentedSort::SortPairsDescending, PAIRS, SEGMENTS);
  GIVES(y, (1, 3, 4, 6, 4), DeviceSegmentedSort::StableSortPairsDescending, PAIRS, SEGMENTS);
  GIVES(x, (5, 4, 9, 9, 2), DeviceSegmentedSort::SortKeysDescending, KEYS, SEGMENTS);
  GIVES(x, (5, 4, 9, 9, 2), DeviceSegmentedSort::StableSortKeysDescending, KEYS, SEGMENTS);
  GIVES(y, (3, 1, 4, 4, 6), DeviceSegmentedSort::SortPairs, PAIRS, SEGMENTS);
  GIVES(y, (3, 1, 4, 4, 6), DeviceSegmentedSort::StableSortPairs, PAIRS, SEGMENTS);
  SHORT(x, (5, 4, 9, 9, 2), DeviceSegmentedRadixSort::SortKeysDescending, KEYS, SEGMENTS);
  SHORT(y, (3, 1, 4, 4, 6), DeviceSegmentedRadixSort::SortPairs, PAIRS, SEGMENTS);
  SHORT(x, (4, 5, 2, 9, 9), DeviceSegmentedRadixSort::SortKeys, KEYS, SEGMENTS);
  GIVES(y, (1, 3, 4, 6, 4), DeviceSegmentedRadixSort::SortPairsDescending, PAIRS, SEGMENTS, 0, 8);
}

/// Two segments, of two items and of three, each with its own place in the outputs.
struct batch {
  explicit batch(pointers& p) : keys{p.values, p.values + 2}, values{p.b, p.b + 2}, x{p.x, p.x + 2}, y{p.y, p.y + 2} {}

  thrust::device_vector<int*> keys, values, x, y;
  ints sizes{2, 3};
};

void top_k() {
  GIVES(x, (9, 9, 5, 0), DeviceTopK::MaxKeys, KEYS, 3);
  GIVES(x, (2, 4, 5, 9, 9, 0), DeviceTopK::MinKeys, KEYS, 7);
  GIVES(x, (9, 9, 0), DeviceTopK::MaxKeys, KEYS, args::any_order(2));
  GIVES(x, (9, 9, 0), DeviceTopK::MaxKeys, KEYS, args::deferred(p.offsets + 1, args::bounds(0, 4)));
  GIVES(y, (4, 6, 1, 0), DeviceTopK::MaxPairs, PAIRS, 3);
  GIVES(y, (4, 3, 0), DeviceTopK::MinPairs, PAIRS, 2);
  GIVES(y, (2, 4, 0), DeviceTopK::ArgMax, p.values, p.x, p.y, 5, 2);
  GIVES(y, (3, 1, 0), DeviceTopK::ArgMin, p.values, p.x, p.y, 5, 2);

#define SIZES args::deferred_sequence(raw(in.sizes), args::bounds(0, 3))
#define BATCHED(Name, ...) \
  batch in(p);             \
  EXPECT(cub_ext::DeviceBatchedTopK::Name(raw(in.keys), raw(in.x), __VA_ARGS__, 2, 2) == cudaSuccess)
  LEAVES(x, (5, 4, 9, 9, 0), BATCHED(MaxKeys, SIZES));
  LEAVES(x, (4, 5, 2, 9, 0), BATCHED(MinKeys, 2));
  LEAVES(y, (1, 3, 4, 6, 0), BATCHED(MaxPairs, raw(in.values), raw(in.y), SIZES));
  LEAVES(y, (0, 1, 0, 2, 0), BATCHED(ArgMax, raw(in.y), SIZES));
  LEAVES(x, (5, 4, 9, 9, 0), batch in(p); cub_ext::batched_top_k(in.keys, in.x, SIZES, 2));
  LEAVES(y, (1, 3, 4, 6, 0), batch in(p); cub_ext::batched_top_k_by_key(in.keys, in.values, in.x, in.y, SIZES, 2));
}

void one_call() {
#define RANGES args::counted(v.offsets.data(), 2), v.offsets.data() + 1
  LEAVES(values, (2, 4, 5, 9, 9), cub_ext::sort(v.values));
  LEAVES(values, (4, 5, 9, 2, 9), cub_ext::sort(args::first(v.values, p.offsets + 1), {}, cudaStreamLegacy));
  LEAVES(b, (3, 1, 4, 6, 4), cub_ext::sort_by_key(v.values, v.b, by_remainder{}));
  LEAVES(values, (4, 5, 2, 9, 9), cub_ext::segmented_sort(v.values, RANGES));
  LEAVES(b, (1, 3, 4, 6, 4), cub_ext::segmented_sort_by_key(v.values, v.b, RANGES, cuda::std::greater<>{}));
  LEAVES(x, (9, 9, 5, 0), cub_ext::top_k(v.values, v.x, 3));
  LEAVES(x, (2, 4, 0), cub_ext::top_k(v.values, v.x, 2, cuda::std::less<>{}));
  LEAVES(y, (4, 6, 1, 0), cub_ext::top_k_by_key(v.values, v.b, v.x, v.y, 3));
}

void thrust_calls() {
  using thrust_ext::par;
  LEAVES(values, (2, 4, 5, 9, 9), thrust::sort(par, ALL(values)));
  LEAVES(values, (4, 5, 9, 9, 2), thrust::stable_sort(par, ALL(values), by_remainder{}));
  LEAVES(b, (4, 3, 1, 4, 6), thrust::sort_by_key(par, ALL(values), AT(b)));
  LEAVES(b, (3, 1, 4, 6, 4), thrust::stable_sort_by_key(par, ALL(values), AT(b), by_remainder{}));
}

}  // namespace

int main() {
  return run([] {
    for (const auto family : {radix_sorts, merge_sorts, segmented_sorts, top_k, one_call, thrust_calls}) family();
  });
}

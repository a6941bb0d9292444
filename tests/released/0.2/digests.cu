// The bits of release 0.2's floating-point results. No operator here both multiplies and adds, so no compiler can fuse
// anything, and a GPU and the simulator give the same digests.
//
// Reductions and segmented sums have later bits, with the upgrade step in CHANGELOG.md.
#include <cub_ext/cub_ext.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "../program.cuh"

using namespace released;
using cub_ext::DeviceReduce;
using cub_ext::DeviceScan;
using cub_ext::DeviceSegmentedReduce;
using cub_ext::DeviceSegmentedScan;

namespace {

constexpr cuda::std::plus<> plus{};

struct own_sum {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

/// The library shapes some tiles differently for a function that holds a pointer.
struct sum_with_pointer {
  const int* unused = nullptr;
  __host__ __device__ float operator()(float a, float b) const { return a + b; }
};

struct equal_with_pointer {
  const int* unused = nullptr;
  __host__ __device__ bool operator()(int a, int b) const { return a == b; }
};

struct negated {
  __host__ __device__ float operator()(float item) const { return -item; }
};

template <class T, int Count>
struct numbers {
  T at[Count];

  __host__ __device__ numbers operator+(const numbers& other) const {
    numbers sum = *this;
    for (int index = 0; index < Count; ++index) sum.at[index] += other.at[index];
    return sum;
  }
};

using indexed = cub_ext::KeyValuePair<std::int64_t, double>;

struct sum_of_values {
  __host__ __device__ indexed operator()(const indexed& a, const indexed& b) const {
    return {b.key, a.value + b.value};
  }
};

/// The same numbers with any compiler and any standard library.
class random_numbers {
 public:
  int below(int limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((state_ >> 33) % limit);
  }

  /// Fractions of mixed sign and size, whose sum depends on how it is grouped.
  template <class T>
  void draw(T& fraction) {
    const int numerator = below(2001) - 1000;
    const int denominator = 1 + below(997);
    fraction = static_cast<T>(numerator) / static_cast<T>(denominator);
  }

  template <class T, int Count>
  void draw(numbers<T, Count>& item) {
    for (T& fraction : item.at) draw(fraction);
  }

  void draw(indexed& item) {
    item.key = below(1000);
    draw(item.value);
  }

 private:
  std::uint64_t state_ = 1;
};

/// The arrays of one call. Each run of equal keys is also a segment. Runs have from one item to many tiles of them.
template <class T>
struct problem {
  explicit problem(int size) : size(size), results(size), run_keys(size), run_count(1) {
    random_numbers random;
    std::vector<T> drawn(size);
    for (T& item : drawn) random.draw(item);
    std::vector<int> key_of_item;
    std::vector<int> starts{0};
    for (; starts.back() < size; ++segments) {
      const int longest = 1 << random.below(17);
      starts.push_back(std::min(starts.back() + 1 + random.below(longest), size));
      key_of_item.resize(starts.back(), segments);
    }
    items = drawn;
    item_keys = key_of_item;
    offsets = starts;
    in = raw(items);
    keys = raw(item_keys);
    begins = raw(offsets);
    ends = begins + 1;
  }

  int size;
  int segments = 0;
  thrust::device_vector<T> items, results;
  ints item_keys, offsets, run_keys, run_count;
  T* in = nullptr;
  T* out = raw(results);
  int *keys = nullptr, *begins = nullptr, *ends = nullptr;
  int* keys_out = raw(run_keys);
  int* count = raw(run_count);
};

/// Less than a warp, less than a tile, a few tiles, and many.
constexpr int usual_sizes[] = {29, 1000, 40001, 600007};

/// A reduction of wide items puts more of them in each tile from about 16 MB on.
template <class T>
constexpr int wide_sizes[] = {29, 1000, 40001, 40000000 / sizeof(T)};

/// Runs `call` at each size, and compares the FNV-1a hash of all outputs. What a call does not write is zero.
template <class T>
void check(int line, std::uint64_t expected, const int (&sizes)[4], void (*call)(problem<T>&)) {
  std::uint64_t digest = 0xcbf29ce484222325;
  for (const int size : sizes) {
    problem<T> arrays(size);
    call(arrays);
    std::vector<unsigned char> bytes(size * sizeof(T));
    EXPECT(cudaMemcpy(bytes.data(), arrays.out, bytes.size(), cudaMemcpyDeviceToHost) == cudaSuccess);
    for (const unsigned char byte : bytes) digest = (digest ^ byte) * 0x100000001b3;
  }
  expect(digest == expected, "the bits are those of release 0.2", line);
}

}  // namespace

#define CALL_AT(sizes, T, digest, ...) \
  check<T>(__LINE__, digest, sizes, [](problem<T>& p) { EXPECT(__VA_ARGS__ == cudaSuccess); })
#define CALL(T, digest, ...) CALL_AT(usual_sizes, T, digest, __VA_ARGS__)
#define WIDE(T, digest, ...) CALL_AT(wide_sizes<T>, T, digest, __VA_ARGS__)
#define THRUST(T, digest, ...) check<T>(__LINE__, digest, usual_sizes, [](problem<T>& p) { __VA_ARGS__; })
#define ALL(array) thrust_ext::par, p.array, p.array + p.size

namespace {

using floats_3 = numbers<float, 3>;
using doubles_3 = numbers<double, 3>;
using floats_9 = numbers<float, 9>;
using floats_32 = numbers<float, 32>;

void scans() {
  CALL(float, 0xff48c62636a03061, DeviceScan::InclusiveSum(p.in, p.out, p.size));
  CALL(double, 0x5c80959df184a67b, DeviceScan::ExclusiveSum(p.in, p.out, p.size));
  CALL(float, 0x43a9552a1e0f29ce, DeviceScan::InclusiveScan(p.in, p.out, own_sum{}, p.size));
  CALL(double, 0x912d5c593026690e, DeviceScan::ExclusiveScan(p.in, p.out, own_sum{}, 0.1, p.size));
  CALL(float, 0x600bc1d189ab65d7, DeviceScan::InclusiveScanInit(p.in, p.out, sum_with_pointer{}, 0.1F, p.size));
  CALL(floats_3, 0x1900cb2d77eb8144, DeviceScan::InclusiveScan(p.in, p.out, own_sum{}, p.size));
  CALL(indexed, 0xeb4d692eb6db1593, DeviceScan::InclusiveScan(p.in, p.out, sum_of_values{}, p.size));
}

void keyed_calls() {
  CALL(float, 0x56e272696dcf7acd, DeviceScan::InclusiveSumByKey(p.keys, p.in, p.out, p.size));
  CALL(double, 0x7203860d8f011ed9, DeviceScan::ExclusiveScanByKey(p.keys, p.in, p.out, own_sum{}, 0.1, p.size));
  CALL(float, 0x56e272696dcf7acd, DeviceScan::InclusiveScanByKey(p.keys, p.in, p.out, own_sum{}, p.size));
  CALL(float, 0x38f78b8fa31ec977, DeviceScan::InclusiveSumByKey(p.keys, p.in, p.out, p.size, equal_with_pointer{}));
#define BY_KEY(op) DeviceReduce::ReduceByKey(p.keys, p.keys_out, p.in, p.out, p.count, op, p.size)
  CALL(double, 0xddbc716bc331fcd7, BY_KEY(plus));
  CALL(float, 0x4fc25ef512e66dbb, BY_KEY(own_sum{}));
  CALL(doubles_3, 0x78e97430a83d96e3, BY_KEY(own_sum{}));
  CALL(indexed, 0x583f3bb0fadcf2a7, BY_KEY(sum_of_values{}));
}

void reductions() {
  CALL(float, 0x19ee7afe5579f851, DeviceReduce::Sum(p.in, p.out, p.size));
  CALL(double, 0xd665888b9ee93f97, DeviceReduce::Sum(p.in, p.out, p.size));
  CALL(float, 0xf22eb3fc617f4452, DeviceReduce::Reduce(p.in, p.out, p.size, own_sum{}, 0.1F));
  CALL(float, 0x67ca423a842daa4e, DeviceReduce::TransformReduce(p.in, p.out, p.size, plus, negated{}, 0.1F));
  CALL(indexed, 0x60d557c4a97e0172, DeviceReduce::Reduce(p.in, p.out, p.size, sum_of_values{}, indexed{0, 0.1}));
  CALL(floats_3, 0x1ded7f620cd26092, DeviceReduce::Reduce(p.in, p.out, p.size, own_sum{}, floats_3{}));
  WIDE(doubles_3, 0x8139568564c425b9, DeviceReduce::Reduce(p.in, p.out, p.size, own_sum{}, doubles_3{}));
  WIDE(floats_9, 0x86bffa6b4edd4cf9, DeviceReduce::Reduce(p.in, p.out, p.size, own_sum{}, floats_9{}));
  WIDE(floats_32, 0x40c5de0205e48813, DeviceReduce::Reduce(p.in, p.out, p.size, own_sum{}, floats_32{}));
}

void segments() {
#define SCANNED p.in, p.out, p.begins, p.ends, p.segments
#define REDUCED p.in, p.out, p.segments, p.begins, p.ends
  CALL(float, 0x86598d4feba50213, DeviceSegmentedScan::InclusiveSegmentedSum(SCANNED));
  CALL(double, 0x11314bd1d562a917, DeviceSegmentedScan::ExclusiveSegmentedScan(SCANNED, own_sum{}, 0.1));
  CALL(float, 0xbb323cf50cb92c7e, DeviceSegmentedReduce::Sum(REDUCED));
  CALL(float, 0xbdba8ec1d33754d1, DeviceSegmentedReduce::Sum(p.in, p.out, 3, p.size / 3));
  CALL(float, 0x73e5267f65e43576, DeviceSegmentedReduce::Sum(p.in, p.out, p.size / 27, 27));
  CALL(double, 0xa6a73551f369c9d8, DeviceSegmentedReduce::Reduce(REDUCED, own_sum{}, 0.1));
  CALL(floats_3, 0x06875a39caeecc70, DeviceSegmentedReduce::Reduce(REDUCED, own_sum{}, floats_3{}));
}

void thrust_calls() {
  THRUST(float, 0xff48c62636a03061, thrust::inclusive_scan(ALL(in), p.out));
  THRUST(float, 0x43a9552a1e0f29ce, thrust::inclusive_scan(ALL(in), p.out, own_sum{}));
  THRUST(double, 0x912d5c593026690e, thrust::exclusive_scan(ALL(in), p.out, 0.1, own_sum{}));
  THRUST(float, 0xf2734e18c8ce58e1, thrust::transform_inclusive_scan(ALL(in), p.out, negated{}, plus));
  THRUST(float, 0x56e272696dcf7acd, thrust::inclusive_scan_by_key(ALL(keys), p.in, p.out));
  THRUST(double, 0xddbc716bc331fcd7, thrust::reduce_by_key(ALL(keys), p.in, p.keys_out, p.out));
  THRUST(float, 0x19ee7afe5579f851, p.results[0] = thrust::reduce(ALL(in)));
  THRUST(double, 0x26a00d2f373c5fa4, p.results[0] = thrust::reduce(ALL(in), 0.1, own_sum{}));
}

}  // namespace

int main() {
  return run([] {
    for (const auto family : {scans, keyed_calls, reductions, segments, thrust_calls}) family();
  });
}

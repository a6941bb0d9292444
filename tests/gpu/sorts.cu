// Sorts in graphs, on a crowded device, past 32-bit sizes, and beside CUB's.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_radix_sort.cuh>

#include <cub_ext/cub_ext.cuh>

#include "../support/sorts.cuh"
#include "../support/streams.cuh"

using namespace test;
namespace args = cub_ext::args;
using word = std::uint64_t;

namespace {

struct own_less {
  template <class T>
  __host__ __device__ bool operator()(T a, T b) const {
    return a < b;
  }
};

__host__ __device__ word mixed(word number) {
  number = (number ^ number >> 31) * 0x9e3779b97f4a7c15;
  return (number ^ number >> 29) * 0xbf58476d1ce4e5b9 >> 7;
}

/// Fills the keys, or adds up a hash of each and counts those that are out of order.
template <class Key>
__global__ void visit(Key* keys, std::int64_t size, bool fills, unsigned long long* sum_and_descents) {
  unsigned long long sum = 0;
  for (std::int64_t index = blockIdx.x * blockDim.x + threadIdx.x; index < size; index += gridDim.x * blockDim.x) {
    if (fills) keys[index] = static_cast<Key>(mixed(index));
    sum += mixed(keys[index]);
    if (!fills && index > 0 && keys[index] < keys[index - 1]) atomicAdd(sum_and_descents + 1, 1);
  }
  atomicAdd(sum_and_descents, fills ? sum : 0 - sum);
}

/// Fills the values and adds up a hash of each pair, or takes those hashes away again.
__global__ void visit_pairs(const std::uint32_t* keys, std::uint8_t* values, std::int64_t size, bool fills,
                            unsigned long long* sum) {
  unsigned long long own = 0;
  for (std::int64_t index = blockIdx.x * blockDim.x + threadIdx.x; index < size; index += gridDim.x * blockDim.x) {
    if (fills) values[index] = static_cast<std::uint8_t>(index);
    own += mixed(word{keys[index]} << 8 | values[index]);
  }
  atomicAdd(sum, fills ? own : 0 - own);
}

/// Keys for each plan: uniform, of few values, of few digits, skewed, and two fields.
__global__ void fill_with_kind(word* keys, int* numbers, int size, int kind) {
  for (auto index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); index < size;
       index += static_cast<int>(gridDim.x * blockDim.x)) {
    const word any = mixed(index + 1);
    const word kinds[] = {any << 7, mixed(any % 40), any % (1 << 22), any >> any % 50, any % 5000 << 32 | any >> 30};
    keys[index] = kinds[kind];
    numbers[index] = index;
  }
}

template <class T>
__global__ void count_differences(const T* a, const T* b, int size, int* count) {
  for (auto index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); index < size;
       index += static_cast<int>(gridDim.x * blockDim.x)) {
    if (a[index] != b[index]) atomicAdd(count, 1);
  }
}

}  // namespace

TEST_CASE("Sorts and a top-k replay from a graph on new data, also with one multiprocessor", "[sorts][overlap]") {
  const int capacity = GENERATE(5000, 2000000);
  constexpr int segments = 2000;
  constexpr int k = 100;
  std::vector<int> bounds(segments + 1);
  const own_stream stream;
  const device_buffer<word> in(capacity), by_digits(capacity), by_less(capacity), in_segments(capacity), least(k);
  const device_buffer<int> count(1), offsets(bounds);
  const auto size = args::deferred(count.data(), args::bounds(0, capacity));

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  REQUIRE_CUDA(cub_ext::DeviceRadixSort::SortKeys(in.data(), by_digits.data(), size, 0, 64, stream.handle));
  REQUIRE_CUDA(cub_ext::DeviceMergeSort::SortKeysCopy(in.data(), by_less.data(), size, own_less{}, stream.handle));
  REQUIRE_CUDA(cub_ext::DeviceSegmentedSort::SortKeys(in.data(), in_segments.data(), size, segments, offsets.data(),
                                                      offsets.data() + 1, stream.handle));
  REQUIRE_CUDA(cub_ext::DeviceTopK::MinKeys(in.data(), least.data(), size, k, stream.handle));
  REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
  REQUIRE_CUDA(cudaGraphInstantiate(&replay, graph));

  draw random(1);
  for (const int items : {capacity, 0, capacity / 100, capacity - 1}) {
    CAPTURE(capacity, items);
    auto keys = key_bits(random, items, 64);
    REQUIRE_CUDA(cudaMemcpyAsync(in.data(), keys.data(), items * sizeof(word), cudaMemcpyHostToDevice, stream));
    REQUIRE_CUDA(cudaMemcpyAsync(count.data(), &items, sizeof items, cudaMemcpyHostToDevice, stream));
    for (int segment = 0; segment <= segments; ++segment)
      bounds[segment] = std::min(capacity / (segments + 1 - segment), items);
    REQUIRE_CUDA(
        cudaMemcpyAsync(offsets.data(), bounds.data(), bounds.size() * sizeof(int), cudaMemcpyHostToDevice, stream));
    {
      const occupant others(items == capacity ? 1 : -1);
      REQUIRE_CUDA(cudaGraphLaunch(replay, stream));
      REQUIRE_CUDA(cudaStreamSynchronize(stream));
    }
    auto found = in_segments.to_host(items);
    std::copy_n(keys.begin(), bounds[0], found.begin());
    for (int segment = 0; segment < segments; ++segment)
      std::sort(keys.begin() + bounds[segment], keys.begin() + bounds[segment + 1]);
    REQUIRE(first_difference(found, keys) == -1);
    std::sort(keys.begin(), keys.end());
    REQUIRE(first_difference(by_digits.to_host(items), keys) == -1);
    REQUIRE(first_difference(by_less.to_host(items), keys) == -1);
    keys.resize(std::min(items, k));
    REQUIRE(least.to_host(keys.size()) == keys);
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}

TEST_CASE("Every plan for 8-byte keys gives CUB's order, from the sizes at which a sample and levels begin",
          "[sorts][plans]") {
  const int size = GENERATE(1 << 23, (1 << 26) + 12345);
  const int kind = GENERATE(0, 1, 2, 3, 4);
  CAPTURE(size, kind);
  const device_buffer<word> keys(size);
  const device_buffer<word> ours(size);
  const device_buffer<word> theirs(size);
  const device_buffer<int> numbers(size);
  const device_buffer<int> our_order(size);
  const device_buffer<int> their_order(size);
  const device_buffer<int> differences(std::vector{0});
  fill_with_kind<<<1024, 256>>>(keys.data(), numbers.data(), size, kind);
  const auto run = [](auto call) {
    std::size_t bytes = 0;
    REQUIRE_CUDA(call(nullptr, bytes));
    const device_buffer<char> storage(bytes);
    REQUIRE_CUDA(call(storage.data(), bytes));
    REQUIRE_CUDA(cudaDeviceSynchronize());
  };
  run([&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keys.data(), theirs.data(), numbers.data(),
                                           their_order.data(), size);
  });
  run([&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceRadixSort::SortPairs(storage, bytes, keys.data(), ours.data(), numbers.data(),
                                               our_order.data(), size);
  });
  count_differences<<<1024, 256>>>(ours.data(), theirs.data(), size, differences.data());
  count_differences<<<1024, 256>>>(our_order.data(), their_order.data(), size, differences.data());
  REQUIRE(differences.front() == 0);
}

TEST_CASE("Sorts count past 2^31 and 2^32", "[sorts][large]") {
  using key = std::uint32_t;
  const std::int64_t size = GENERATE((1LL << 31) - 1, (1LL << 32) - 1, (1LL << 32) + 9);
  CAPTURE(size);
  if (!has_free_bytes(12ULL * size)) SKIP("This needs 52 GB of free device memory.");
  const device_buffer<key> keys(size);
  const device_buffer<std::int64_t> offsets(std::vector<std::int64_t>{0, size});
  const device_buffer<unsigned long long> results{std::vector<unsigned long long>(2)};
  const auto require_sorts = [&](auto sort) {
    run_kernel(visit<key>, 2048, 256, keys.data(), size, true, results.data());
    sort();
    run_kernel(visit<key>, 2048, 256, keys.data(), size, false, results.data());
    require_only(results, {0, 0});
  };
  require_sorts([&] { cub_ext::sort(keys); });
  require_sorts([&] { cub_ext::sort(keys, own_less{}); });
  require_sorts([&] { cub_ext::segmented_sort(keys, args::counted(offsets.data(), 1), offsets.data() + 1); });
  const device_buffer<std::uint8_t> values(size);
  const auto require_sorts_pairs = [&](auto... less) {
    require_sorts([&] {
      run_kernel(visit_pairs, 2048, 256, keys.data(), values.data(), size, true, results.data());
      cub_ext::sort_by_key(keys, values, less...);
      run_kernel(visit_pairs, 2048, 256, keys.data(), values.data(), size, false, results.data());
    });
  };
  require_sorts_pairs();
  require_sorts_pairs(own_less{});
  const device_buffer<std::int64_t> greatest(2), positions(2);
  RUN(DeviceTopK::ArgMax, thrust::counting_iterator<std::int64_t>(0), greatest.data(), positions.data(), size, 2);
  require_only(positions, {size - 1, size - 2});
  RUN(DeviceRank::ArgSelect, thrust::counting_iterator<std::int64_t>(5), greatest.data(), positions.data(), size,
      std::array<std::int64_t, 2>{size / 2, size - 3});
  require_only(positions, {size / 2, size - 3});
  require_only(greatest, {size / 2 + 5, size + 2});
}

TEST_CASE("CUB's DoubleBuffer gets CUB's bits, NaNs and zeros too", "[sorts]") {
  for_each_draw([](draw& random) {
    const std::size_t size = sort_size(random, 8);
    const auto bits = key_bits(random, size, 64);
    const int begin_bit = random.chance(2) ? 0 : static_cast<int>(random.below(64));
    const int end_bit = random.chance(2) ? 64 : begin_bit + 1 + static_cast<int>(random.below(64 - begin_bit));
    CAPTURE(size, begin_bit, end_bit);
    const auto result_of = [&](auto library) {
      const device_buffer<word> keys[2] = {device_buffer<word>(bits), device_buffer<word>(size)};
      cub::DoubleBuffer<double> buffer(reinterpret_cast<double*>(keys[0].data()),
                                       reinterpret_cast<double*>(keys[1].data()));
      run_two_phase([&](void* storage, std::size_t& bytes) {
        return decltype(library)::SortKeys(storage, bytes, buffer, static_cast<int>(size), begin_bit, end_bit);
      });
      return keys[buffer.selector].to_host();
    };
    REQUIRE(first_difference(result_of(cub_ext::DeviceRadixSort{}), result_of(cub::DeviceRadixSort{})) == -1);
  });
}

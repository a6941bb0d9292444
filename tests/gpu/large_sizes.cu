// Sizes at and past the limits of 32-bit indices. Inputs are computed, and outputs are checked as they are written.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>

#include <cub_ext/cub_ext.cuh>

#include "support/draws.cuh"
#include "support/repeated.cuh"

using namespace test;
using index_type = std::int64_t;

/// Item i is `(i / divisor % modulus) * scale + shift`.
struct formula {
  index_type divisor = 1, scale = 1, shift = 0, modulus = INT64_MAX;

  __host__ __device__ index_type operator()(index_type index) const {
    return index / divisor % modulus * scale + shift;
  }
};

/// Counts the writes that differ from a formula, and every thousandth write.
struct compare_write {
  formula expected;
  unsigned long long* results;

  __device__ void operator()(index_type index, index_type value) const {
    if (value != expected(index)) atomicAdd(results, 1);
    if (index % 1000 == 0) atomicAdd(results + 1, 1);
  }
};

struct is_multiple {
  index_type of;
  __device__ bool operator()(index_type item) const { return item % of == 0; }
};

struct second_of {
  template <class T>
  __device__ T operator()(T /*item*/, T neighbour) const {
    return neighbour;
  }
};

/// Passes an item's place, as its segment and rank give it, to an output.
template <class Output>
struct write_place {
  Output out;
  index_type each;
  __device__ void operator()(index_type item, index_type segment, index_type rank) const {
    out[item] = segment * each + rank;
  }
};

template <class Holds>
__global__ void count_failures(index_type size, Holds holds, unsigned long long* failures) {
  for (index_type index = blockIdx.x * blockDim.x + threadIdx.x; index < size; index += gridDim.x * blockDim.x) {
    if (!holds(index)) atomicAdd(failures, 1);
  }
}

namespace {

template <class Holds>
void require_each(index_type size, Holds holds) {
  const device_buffer<unsigned long long> failures{std::vector<unsigned long long>(1)};
  run_kernel(count_failures<Holds>, 2048, 256, size, holds, failures.data());
  REQUIRE(failures.front() == 0);
}

auto computed(formula rule) { return thrust::make_transform_iterator(thrust::counting_iterator<index_type>(0), rule); }

/// `call(output)` must write `count` items that follow `expected`.
template <class Call>
void require_writes(formula expected, index_type count, Call call) {
  const device_buffer<unsigned long long> results{std::vector<unsigned long long>(2)};
  call(write_only<compare_write>{{expected, results.data()}});
  require_only(results, {0, static_cast<unsigned long long>((count + 999) / 1000)});
}

}  // namespace

TEST_CASE("Every kernel counts past 2^31 and 2^32", "[large]") {
  const index_type size = GENERATE((1LL << 31) - 2048, (1LL << 31) - 1, (1LL << 32) + 12346);
  CAPTURE(size);
  const auto ones = repeated<index_type>(1);
  const auto nowhere = thrust::make_discard_iterator();
  const device_buffer<index_type> count(1);
  const index_type half = size / 2;
  require_writes({}, size, [&](auto out) { RUN(DeviceScan::ExclusiveSum, ones, out, size); });
  require_writes({1, 1, 1, 100}, size,
                 [&](auto out) { RUN(DeviceScan::InclusiveSumByKey, computed({100}), ones, out, size); });
  require_writes({}, size,
                 [&](auto out) { RUN(DeviceSelect::If, computed({}), out, count.data(), size, is_multiple{1}); });
  REQUIRE(count.front() == size);
  require_writes({1, 0, size}, 1,
                 [&](auto out) { RUN(DeviceRunLengthEncode::Encode, ones, nowhere, out, count.data(), size); });
  require_writes({}, 2 * half, [&](auto out) {
    RUN(DeviceMerge::MergeKeys, computed({1, 2}), half, computed({1, 2, 1}), half, out);
  });
  require_writes({1, 2, 1}, size - (size + 1) / 2, [&](auto out) {
    RUN(DeviceSetOperations::Difference, computed({}), size, computed({1, 2}), size, out, count.data());
  });
  REQUIRE(count.front() == size - (size + 1) / 2);
  const device_buffer<index_type> offsets(std::vector<index_type>{0, size});
  require_writes({}, size, [&](auto out) {
    RUN(DeviceSegmentedScan::ExclusiveSegmentedSum, ones, out, offsets.data(), offsets.data() + 1, 1);
  });
  RUN(DeviceReduce::ArgMax, computed({size - 1}), nowhere, count.data(), size);
  REQUIRE(count.front() == size - 1);
  RUN(DeviceReduce::ArgMax, ones, nowhere, count.data(), size);
  REQUIRE(count.front() == 0);
}

TEST_CASE("Searches, expansions and segments count past 2^31 and 2^32", "[large]") {
  const index_type size = GENERATE((1LL << 31) - 1, (1LL << 32) + 12346);
  CAPTURE(size);
  const device_buffer<index_type> count(1);
  RUN(DeviceFind::FindIf, computed({1, 1, 1}), count.data(), is_multiple{size - 1}, size);
  REQUIRE(count.front() == size - 2);
  require_writes({}, size, [&](auto out) { RUN(DeviceFind::LowerBound, computed({}), size, computed({}), size, out); });
  require_writes({1, 1, 1}, size, [&](auto out) {
    RUN(DeviceFind::UpperBoundSortedValues, computed({}), size, computed({}), size, out);
  });
  // One item in each segment, and then all in one.
  for (const index_type each : {index_type{1}, size}) {
    require_writes({each}, size, [&](auto out) {
      RUN(DeviceExpand::Repeat, computed({}), computed({1, 0, each}), out, count.data(), size / each);
    });
    REQUIRE(count.front() == size);
    require_writes({}, size, [&](auto out) {
      RUN(DeviceExpand::ForEach, computed({1, each}), size / each, write_place<decltype(out)>{out, each});
    });
    require_writes({1, 0, each}, size / each, [&](auto out) {
      RUN(DeviceSegmentedReduce::Sum, computed({1, 0, 1}), out, size / each, computed({1, each}),
          computed({1, each, each}));
    });
  }
  constexpr index_type rows = 70000;  // All match.
  require_writes({1, 1, 0, rows}, rows * rows, [&](auto out) {
    RUN(DeviceJoin::Inner, computed({1, 0}), rows, computed({1, 0}), rows, thrust::make_discard_iterator(), out,
        count.data());
  });
}

TEST_CASE("Offsets of keys, joins, transforms and histograms take more than 2^32 items", "[large]") {
  constexpr index_type size = (1LL << 32) + 3 * 4096;
  const device_buffer<index_type> count(1);
  for (const index_type each : {1, 4096}) {
    require_writes({1, each}, size / each + 1,
                   [&](auto out) { RUN(DeviceFind::SortedKeysToOffsets, computed({each}), out, size, size / each); });
  }
  require_writes({1, 4096}, size / 4096, [&](auto out) {
    RUN(DeviceJoin::Inner, computed({1, 4096}), size / 4096, computed({}), size, thrust::make_discard_iterator(), out,
        count.data());
  });
  require_writes({1, 1, 1}, size, [&](auto out) {
    RUN(DeviceTransform::Transform, cuda::std::tuple(computed({}), repeated<index_type>(1)), out, size,
        cuda::std::plus<>{});
  });
  // With one bin, its count passes 2^32 too.
  for (const int bins : {1, 256, 4096}) {
    const device_buffer<unsigned long long> counts(bins);
    RUN(DeviceHistogram::HistogramEven, computed({size / bins}), counts.data(), bins + 1, 0, bins, size);
    require_only(counts, std::vector<unsigned long long>(bins, size / bins));
  }
  if (!has_free_bytes(2 * size)) SKIP("This needs 9 GB of free device memory.");
  require_writes({1, 4096}, size / 4096, [&](auto out) {
    REQUIRE_CUDA(cub_ext::DeviceJoin::Semi(computed({}), size, computed({1, 4096}), size / 4096, out, count.data()));
  });
}

TEST_CASE("Bytes in memory are transformed, copied, filtered and gathered past 2^32", "[large]") {
  using byte = std::uint8_t;
  constexpr index_type size = (1LL << 32) + 1000;
  constexpr int period = 251;  // An index that wraps around finds another value.
  if (!has_free_bytes(2 * size + (1LL << 30))) SKIP("This needs 10 GB of free device memory.");
  const device_buffer<byte> source(size), target(size);
  const device_buffer<std::uint32_t> validity(size / 32 + 1);
  const device_buffer<index_type> count(1);
  byte* const in = source.data();
  byte* const out = target.data();
  const std::uint32_t* const valid = validity.data();
  RUN(DeviceTransform::Transform, computed({1, 1, 0, period}), in, size, cuda::std::identity{});
  require_each(size, [=] __device__(index_type index) { return in[index] == index % period; });
  RUN(DeviceTransform::Transform, in, out, size, cuda::std::bit_not<byte>{});
  require_each(size, [=] __device__(index_type index) { return out[index] == 255 - in[index]; });

  const device_buffer<byte*> inputs(std::vector{in, in + size - 99}), outputs(std::vector{out, out + size - 99});
  const device_buffer<index_type> sizes(std::vector<index_type>{size - 99, 99});
  RUN(DeviceMemcpy::Batched, inputs.data(), outputs.data(), sizes.data(), 2);
  require_each(size, [=] __device__(index_type index) { return out[index] == in[index]; });
  RUN(DeviceAdjacentDifference::SubtractLeftCopy, in, out, size, second_of{});
  require_each(size - 1, [=] __device__(index_type index) { return out[index + 1] == in[index]; });
  RUN(DeviceAdjacentDifference::SubtractRight, out, size, second_of{});
  require_each(size - 1, [=] __device__(index_type index) { return out[index] == in[index]; });

  const cub_ext::Column columns[] = {{in, out, 1, /*d_validity_in=*/in, validity.data()}};
  const auto is_row = [=] __device__(index_type index, index_type row) {
    return out[index] == in[row] && (valid[index / 32] >> index % 32 & 1) == (in[row / 8] >> row % 8 & 1U);
  };
  RUN(DeviceColumns::Gather, columns, computed({1, -1, size - 1}), size, size);
  require_each(size, [=] __device__(index_type index) { return is_row(index, size - 1 - index); });
  RUN(DeviceColumns::Filter, columns, computed({2}), count.data(), size);
  REQUIRE(count.front() == size - 2);
  require_each(size - 2, [=] __device__(index_type index) { return is_row(index, index + 2); });
}

TEST_CASE("Bytes in memory are scanned and selected in place past 2^32", "[large]") {
  constexpr index_type size = (1LL << 32) + 1000;
  if (!has_free_bytes(size + (1LL << 30))) SKIP("This needs 5 GB of free device memory.");
  const device_buffer<std::uint8_t> data(size);
  const device_buffer<index_type> result(1);
  REQUIRE_CUDA(cudaMemset(data.data(), 1, size));
  RUN(DeviceScan::ExclusiveSum, data.data(), size);
  RUN(DeviceSelect::If, data.data(), result.data(), size, is_multiple{2});
  REQUIRE(result.front() == size / 2);
  RUN(DeviceReduce::Sum, data.data(), result.data(), size / 2);
  REQUIRE(result.front() == size / 256 * (127 * 128) + (size % 256 / 2) * (size % 256 / 2 - 1));
}

TEST_CASE("A keyed scan may overwrite its keys while thousands of tiles run", "[large]") {
  constexpr int size = 1 << 26;
  const device_buffer<int> keys(std::vector<int>(size, 7));
  RUN(DeviceScan::ExclusiveSumByKey, keys.data(), repeated(1), keys.data(), size);
  const auto sums = keys.to_host();
  REQUIRE(std::all_of(sums.begin(), sums.end(), [&](const int& sum) { return sum == &sum - sums.data(); }));
}

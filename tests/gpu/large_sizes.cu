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

namespace {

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

TEST_CASE("Bytes in memory are scanned and selected in place past 2^32", "[large]") {
  constexpr index_type size = (1LL << 32) + 1000;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  REQUIRE_CUDA(cudaMemGetInfo(&free_bytes, &total_bytes));
  if (free_bytes < size + (1LL << 30)) SKIP("This needs 5 GB of free device memory.");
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

// Groupings and hash joins of more than 2^32 rows.
#include <cub_ext/device/device_group_by.cuh>
#include <cub_ext/device/device_hash_join.cuh>

#include "support/sorts.cuh"

using namespace test;

namespace {

constexpr std::int64_t past_32_bits = (std::int64_t{1} << 32) + 54321;

/// All keys are 7, but for a 200 at the start and a 3 at the end.
struct long_column {
  long_column() : keys(past_32_bits) {
    REQUIRE_CUDA(cudaMemset(keys.data(), 7, past_32_bits));
    REQUIRE_CUDA(cudaMemset(keys.data(), 200, 1));
    REQUIRE_CUDA(cudaMemset(keys.data() + past_32_bits - 1, 3, 1));
  }

  device_buffer<std::uint8_t> keys;
};

}  // namespace

TEST_CASE("A group may have more than 2^32 rows, on both routes", "[large]") {
  if (!has_free_bytes(5 * past_32_bits)) SKIP("The device has too little memory.");
  planning plan;
  if (GENERATE(false, true)) plan.thresholds.tabled_rows = INT64_MAX;
  const long_column in;
  const device_buffer<std::uint8_t> distinct(3);
  const device_buffer<std::int64_t> counts(3), groups(1);
  REQUIRE_CUDA(
      cub_ext::DeviceGroupBy::Count(in.keys.data(), distinct.data(), counts.data(), groups.data(), past_32_bits, plan));
  REQUIRE(groups.front() == 3);
  REQUIRE(distinct.to_host() == std::vector<std::uint8_t>{3, 7, 200});
  REQUIRE(counts.to_host() == std::vector<std::int64_t>{1, past_32_bits - 2, 1});
}

TEST_CASE("The left side of a hash join may have more than 2^32 rows", "[large]") {
  if (!has_free_bytes(6 * past_32_bits)) SKIP("The device has too little memory.");
  const long_column left;
  const device_buffer<std::uint8_t> right(std::vector<std::uint8_t>{3, 200, 3});
  const device_buffer<std::int64_t> lefts(3), rights(3), pairs(1);
  const bool has_repeats = GENERATE(false, true);
  REQUIRE_CUDA(cub_ext::DeviceHashJoin::Inner(left.keys.data(), past_32_bits, right.data(), has_repeats ? 3 : 2,
                                              lefts.data(), rights.data(), pairs.data()));
  REQUIRE(pairs.front() == (has_repeats ? 3 : 2));
  REQUIRE(lefts.to_host(2) == std::vector<std::int64_t>{0, past_32_bits - 1});
  REQUIRE(rights.to_host(2) == std::vector<std::int64_t>{1, 0});
}

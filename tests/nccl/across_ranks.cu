// Ranks as processes on one GPU, which NCCL takes for as many hosts joined by the loopback interface. The simulator has
// a stand-in for NCCL.
//
// Each rank is this program again, running the hidden test case.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <numeric>

#include <cub_ext/nccl/across_ranks.cuh>

#include "support/big_sum.cuh"
#include "support/draws.cuh"

using namespace test;

#define RUN_ACROSS(function, ...)                                                                  \
  run_two_phase([&](void* storage, std::size_t& bytes) {                                           \
    const auto status = cub_ext::AcrossRanks::function(storage, bytes, __VA_ARGS__, communicator); \
    REQUIRE(status.nccl == ncclSuccess);                                                           \
    return status.cuda;                                                                            \
  })

namespace {

void scan_reduce_and_select(int rank, int ranks, ncclComm_t communicator) {
  // Bit r of the pattern says whether rank r has any items.
  for (unsigned pattern = 0; pattern < 1U << ranks; pattern += ranks > 3 ? 7 : 1) {
    CAPTURE(rank, pattern);
    draw random(pattern);
    std::vector<std::ptrdiff_t> starts{0};
    for (int other = 0; other < ranks; ++other)
      starts.push_back(starts.back() + (pattern >> other & 1) * (1 + static_cast<int>(random.below(50000))));
    const auto whole = random.items<std::uint32_t>(starts.back());
    const auto shard_of = [&](const auto& items) {
      return std::vector(items.begin() + starts[rank], items.begin() + starts[rank + 1]);
    };
    const std::uint32_t initial = format<std::uint32_t>::make(5, 3);
    const device_buffer<std::uint32_t> in(shard_of(whole));
    const device_buffer<std::uint32_t> out(in.size());
    const witness user;
    auto expected = whole;

    RUN_ACROSS(InclusiveScan, in.data(), out.data(), compose{user.get()}, in.size());
    std::inclusive_scan(whole.begin(), whole.end(), expected.begin(), compose{});
    require_only(out, shard_of(expected));
    RUN_ACROSS(ExclusiveScan, in.data(), out.data(), compose{user.get()}, initial, in.size());
    std::exclusive_scan(whole.begin(), whole.end(), expected.begin(), initial, compose{});
    require_only(out, shard_of(expected));

    const device_buffer<std::uint32_t> total(1);
    RUN_ACROSS(Reduce, in.data(), total.data(), in.size(), compose{user.get()}, initial);
    require_only(total, {std::accumulate(whole.begin(), whole.end(), initial, compose{})});

    const device_buffer<std::uint32_t> kept(in.size());
    const device_buffer<std::ptrdiff_t> counts(3);
    RUN_ACROSS(SelectIf, in.data(), kept.data(), counts.data(), counts.data() + 1, counts.data() + 2, in.size(),
               key_below{5});
    const auto before = [&](int other) {
      return std::count_if(whole.begin(), whole.begin() + starts[other], key_below{5});
    };
    require_only(counts, {before(rank + 1) - before(rank), before(rank), before(ranks)});
    expected = shard_of(whole);
    expected.erase(std::stable_partition(expected.begin(), expected.end(), key_below{5}), expected.end());
    require_only(kept, expected);
  }
}

/// Every rank makes the same whole input, of shards that are empty, tiny or large.
struct shards {
  std::vector<std::int64_t> starts{0};

  shards(draw& random, int ranks) {
    const std::size_t longest[] = {1, 40, 3000, 30000};
    for (int rank = 0; rank < ranks; ++rank)
      starts.push_back(starts.back() + static_cast<std::int64_t>(random.below(longest[random.below(4)])));
  }

  std::int64_t total() const { return starts.back(); }

  template <class T>
  std::vector<T> of(int rank, const std::vector<T>& whole) const {
    return {whole.begin() + starts[rank], whole.begin() + starts[rank + 1]};
  }
};

void sum_exactly(draw& random, int rank, int ranks, ncclComm_t communicator) {
  const shards layout(random, ranks);
  auto whole = random.fractions<float>(layout.total());
  if (whole.size() > 1) {  // The first and the last shard that have items cancel.
    whole.front() = 1e30F;
    whole.back() = -1e30F;
  }
  big_sum expected;
  for (const float item : whole) expected.add(item);
  const device_buffer<float> in(layout.of(rank, whole));
  const device_buffer<float> total(1);
  RUN_ACROSS(ExactSum, in.data(), total.data(), in.size());
  REQUIRE(telling_bits(total.front()) == telling_bits(expected.rounded(binary32)));
}

/// Where this rank's `count` items start in a result that must have `total`.
std::int64_t start_in_result(std::int64_t count, std::int64_t total, int rank, int ranks, ncclComm_t communicator) {
  const device_buffer<std::int64_t> counts(std::vector(ranks, count));
  REQUIRE(ncclAllGather(counts.data() + rank, counts.data(), sizeof count, ncclChar, communicator, nullptr) ==
          ncclSuccess);
  const auto all = counts.to_host();
  REQUIRE(std::accumulate(all.begin(), all.end(), std::int64_t{0}) == total);
  return std::accumulate(all.begin(), all.begin() + rank, std::int64_t{0});
}

void sort_keys(draw& random, int rank, int ranks, ncclComm_t communicator) {
  const shards layout(random, ranks);
  const std::size_t distinct = random.run_length();
  std::vector<std::uint32_t> whole(layout.total());
  for (std::uint32_t& key : whole) key = format<std::uint32_t>::make(random.below(distinct), random.below(1 << 15));
  if (random.chance(3)) std::sort(whole.rbegin(), whole.rend(), by_key{});
  const std::vector<std::uint32_t> own = layout.of(rank, whole);
  const device_buffer<std::uint32_t> in(own);
  const auto size = static_cast<std::int64_t>(own.size());
  const std::int64_t capacity = cub_ext::AcrossRanks::SortCapacity(layout.total(), ranks);
  const device_buffer<std::uint32_t> out(capacity);
  const witness user;
  std::int64_t count = -1;
  const auto sort = [&](void* storage, std::size_t bytes, std::int64_t items, std::int64_t room) {
    const auto status = cub_ext::AcrossRanks::SortKeys(storage, bytes, in.data(), out.data(), count, items, room,
                                                       by_key{user.get()}, communicator);
    REQUIRE(status.nccl == ncclSuccess);
    return status.cuda;
  };

  // One rank's slip fails on all, and leaves the communicator fit for the next call.
  std::size_t bytes = 0;
  REQUIRE(cub_ext::AcrossRanks::SortKeys(nullptr, bytes, in.data(), out.data(), count, size, capacity, by_key{},
                                         communicator));
  const device_buffer<unsigned char> storage(bytes);
  const bool slips = static_cast<int>(random.below(ranks)) == rank;
  REQUIRE(sort(storage.data(), slips ? bytes - 1 : bytes, size, capacity) == cudaErrorInvalidValue);
  std::size_t asked = 0;
  const auto query = cub_ext::AcrossRanks::SortKeys(nullptr, asked, in.data(), out.data(), count, slips ? -1 : size,
                                                    capacity, by_key{}, communicator);
  REQUIRE(query.cuda == (slips ? cudaErrorInvalidValue : cudaSuccess));
  REQUIRE(sort(asked > 0 ? storage.data() : nullptr, asked, slips ? -1 : size, capacity) == cudaErrorInvalidValue);
  REQUIRE(sort(storage.data(), bytes, size, slips ? -1 : capacity) == cudaErrorInvalidValue);
  REQUIRE(sort(storage.data(), bytes, size, 0) == (whole.empty() ? cudaSuccess : cudaErrorInvalidValue));
  const std::int64_t needed = count;
  REQUIRE(needed <= capacity);
  REQUIRE(sort(storage.data(), bytes, size, needed - (slips ? 1 : 0)) == cudaErrorInvalidValue);
  REQUIRE(out.untouched_from(0));

  RUN_ACROSS(SortKeys, in.data(), out.data(), count, size, needed, by_key{user.get()});
  REQUIRE(count == needed);
  std::stable_sort(whole.begin(), whole.end(), by_key{});
  const auto first = whole.begin() + start_in_result(count, layout.total(), rank, ranks, communicator);
  require_only(out, std::vector(first, first + count));
  require_only(in, own);
}

/// In place, descending, with both zeros and NaNs, which come first.
void sort_pairs(draw& random, int rank, int ranks, ncclComm_t communicator) {
  const shards layout(random, ranks);
  std::vector<float> whole = random.fractions<float>(layout.total());
  const float special[] = {0.0F, -0.0F, std::numeric_limits<float>::quiet_NaN()};
  for (float& key : whole) key = random.chance(3) ? special[random.below(3)] : key;
  std::vector<std::int64_t> rows(whole.size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::int64_t size = layout.starts[rank + 1] - layout.starts[rank];
  const std::int64_t capacity = cub_ext::AcrossRanks::SortCapacity(layout.total(), ranks);
  const auto with_room = [&](auto items) {
    items.resize(std::max(size, capacity));
    return items;
  };
  const device_buffer<float> keys(with_room(layout.of(rank, whole)));
  const device_buffer<std::int64_t> values(with_room(layout.of(rank, rows)));
  std::int64_t count = -1;
  RUN_ACROSS(SortPairs, keys.data(), keys.data(), values.data(), values.data(), count, size, capacity,
             cuda::std::greater<>{});

  std::stable_sort(rows.begin(), rows.end(), [&](std::int64_t a, std::int64_t b) {
    return whole[a] > whole[b] || (std::isnan(whole[a]) && !std::isnan(whole[b]));
  });
  const auto first = rows.begin() + start_in_result(count, layout.total(), rank, ranks, communicator);
  REQUIRE(first_difference(values.to_host(count), std::vector(first, first + count)) == -1);
  const auto has_key_of = [&](float key, std::int64_t row) {
    return cub_ext::detail::from_bytes<std::uint32_t>(&key) == cub_ext::detail::from_bytes<std::uint32_t>(&whole[row]);
  };
  const std::vector<float> found = keys.to_host(count);
  REQUIRE(std::equal(found.begin(), found.end(), first, has_key_of));
}

}  // namespace

TEST_CASE("One rank's part", "[.rank]") {
  const auto rank = static_cast<int>(from_environment("CUB_EXT_RANK", 0));
  const auto ranks = static_cast<int>(from_environment("CUB_EXT_RANKS", 1));
  ncclUniqueId id{};
  std::ifstream(std::getenv("CUB_EXT_ID_FILE"), std::ios::binary).read(id.internal, sizeof id.internal);
  ncclComm_t communicator = nullptr;
  REQUIRE(ncclCommInitRank(&communicator, ranks, id, rank) == ncclSuccess);
  scan_reduce_and_select(rank, ranks, communicator);
  for (unsigned seed = 0; seed < from_environment("CUB_EXT_DRAWS", 6); ++seed) {
    CAPTURE(rank, ranks, seed);
    draw random(seed * 8 + ranks);
    sort_keys(random, rank, ranks, communicator);
    sort_pairs(random, rank, ranks, communicator);
    sum_exactly(random, rank, ranks, communicator);
  }
  REQUIRE(ncclCommDestroy(communicator) == ncclSuccess);
}

TEST_CASE("Ranks with unequal and empty shards agree with one pass over the whole input", "[nccl]") {
  const int ranks = GENERATE(1, 2, 3, 5);
  setenv("NCCL_SOCKET_IFNAME", "lo", 1);
  setenv("NCCL_IB_DISABLE", "1", 1);
  ncclUniqueId id{};
  REQUIRE(ncclGetUniqueId(&id) == ncclSuccess);
  const auto id_file = std::filesystem::temp_directory_path() / ("cub_ext_nccl_" + std::to_string(getpid()));
  std::ofstream(id_file, std::ios::binary).write(id.internal, sizeof id.internal);
  setenv("CUB_EXT_ID_FILE", id_file.c_str(), 1);
  setenv("CUB_EXT_RANKS", std::to_string(ranks).c_str(), 1);
  std::vector<pid_t> children(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    setenv("CUB_EXT_RANK", std::to_string(rank).c_str(), 1);
    setenv("NCCL_HOSTID", ("rank" + std::to_string(rank)).c_str(), 1);
    std::string program = "/proc/self/exe";
    std::string filter = "[.rank]";
    char* const arguments[] = {program.data(), filter.data(), nullptr};
    REQUIRE(posix_spawn(&children[rank], program.c_str(), nullptr, nullptr, arguments, environ) == 0);
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
  }
  std::filesystem::remove(id_file);
}

TEST_CASE("An NCCL error is returned", "[nccl]") {
  std::size_t bytes = 0;
  std::uint32_t* const nothing = nullptr;
  const auto status = cub_ext::AcrossRanks::InclusiveScan(nullptr, bytes, nothing, nothing, compose{}, 0, ncclComm_t{});
  REQUIRE(status.nccl == ncclInvalidArgument);
  REQUIRE_FALSE(status);
}

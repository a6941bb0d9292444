// Two and three ranks as processes on one GPU, which NCCL takes for as many hosts joined by the loopback interface.
//
// Each rank is this program again, running the hidden test case.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <numeric>

#include <cub_ext/nccl/across_ranks.cuh>

#include "support/draws.cuh"

using namespace test;

#define RUN_ACROSS(function, ...)                                                                  \
  run_two_phase([&](void* storage, std::size_t& bytes) {                                           \
    const auto status = cub_ext::AcrossRanks::function(storage, bytes, __VA_ARGS__, communicator); \
    REQUIRE(status.nccl == ncclSuccess);                                                           \
    return status.cuda;                                                                            \
  })

TEST_CASE("One rank's part", "[.rank]") {
  const auto rank = static_cast<int>(from_environment("CUB_EXT_RANK", 0));
  const auto ranks = static_cast<int>(from_environment("CUB_EXT_RANKS", 1));
  ncclUniqueId id{};
  std::ifstream(std::getenv("CUB_EXT_ID_FILE"), std::ios::binary).read(id.internal, sizeof id.internal);
  ncclComm_t communicator = nullptr;
  REQUIRE(ncclCommInitRank(&communicator, ranks, id, rank) == ncclSuccess);

  // Bit r of the pattern says whether rank r has any items.
  for (unsigned pattern = 0; pattern < 1U << ranks; ++pattern) {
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
  REQUIRE(ncclCommDestroy(communicator) == ncclSuccess);
}

TEST_CASE("Ranks with unequal and empty shards agree with one pass over the whole input", "[nccl]") {
  const int ranks = GENERATE(2, 3);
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

// The sorts across GPUs, on a communicator of one rank.
#include <cub_ext/nccl/across_ranks.cuh>

#include "../program.cuh"

using namespace released;
using cub_ext::AcrossRanks;

namespace {

template <class Call>
void run_both_phases(Call call) {
  std::size_t bytes = 0;
  EXPECT(call(nullptr, bytes));
  thrust::device_vector<char> storage(bytes);
  EXPECT(call(raw(storage), bytes));
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
}

}  // namespace

int main() {
  return run([] {
    ncclComm_t ranks = nullptr;
    EXPECT(ncclCommInitAll(&ranks, 1, nullptr) == ncclSuccess);
    const std::int64_t capacity = AcrossRanks::SortCapacity(5, 1);
    const cuda::std::less<> less;
    std::int64_t sorted = 0;
    arrays v;
    run_both_phases([&](void* storage, std::size_t& bytes) {
      return AcrossRanks::SortKeys(storage, bytes, raw(v.values), raw(v.z), sorted, 5, capacity, less, ranks);
    });
    EXPECT(sorted == 5 && starts_with(v.z, {2, 4, 5, 9, 9}));
    run_both_phases([&](void* storage, std::size_t& bytes) {
      return AcrossRanks::SortPairs(storage, bytes, raw(v.values), raw(v.x), raw(v.b), raw(v.y), sorted, 5, capacity,
                                    less, ranks, cudaStreamLegacy);
    });
    EXPECT(starts_with(v.y, {4, 3, 1, 4, 6}));
    EXPECT(ncclCommDestroy(ranks) == ncclSuccess);
  });
}

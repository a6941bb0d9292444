// The calls across GPUs, on a communicator of one rank.
#include <cub_ext/nccl/across_ranks.cuh>

#include "program.cuh"

// NOLINTBEGIN(modernize-use-nullptr): 0 is one of the spellings.

using namespace released;

namespace {

using call = cub_ext::rank_status (*)(void*, std::size_t&, arrays&, ncclComm_t);

void check(int line, ncclComm_t ranks, const std::vector<int>& expected, std::initializer_list<call> spellings) {
  for (const call function : spellings) {
    arrays fresh;
    std::size_t bytes = 0;
    expect(static_cast<bool>(function(nullptr, bytes, fresh, ranks)), "the query succeeds", line);
    thrust::device_vector<char> storage(bytes);
    const cub_ext::rank_status status = function(raw(storage), bytes, fresh, ranks);
    expect(status.cuda == cudaSuccess && status.nccl == ncclSuccess, "the call succeeds", line);
    expect(starts_with(fresh.x, expected), "the result is right", line);
  }
}

constexpr cuda::std::plus<> plus{};

}  // namespace

#define LIST(...) {__VA_ARGS__}
#define ONE(function, ...)                                                    \
  [](void* storage, std::size_t& bytes, arrays& v, ncclComm_t communicator) { \
    return cub_ext::AcrossRanks::function(storage, bytes, __VA_ARGS__);       \
  }
#define GIVES(expected, ...)            \
  check(__LINE__, ranks, LIST expected, \
        {ONE(__VA_ARGS__), ONE(__VA_ARGS__, 0), ONE(__VA_ARGS__, nullptr), ONE(__VA_ARGS__, {})})

int main() {
  return run([] {
    ncclComm_t ranks = nullptr;
    EXPECT(ncclCommInitAll(&ranks, 1, nullptr) == ncclSuccess);
    GIVES((1, 2, 4, 7, 10), InclusiveScan, raw(v.a), raw(v.x), plus, 5, communicator);
    GIVES((3, 4, 5, 7, 10), ExclusiveScan, raw(v.a), raw(v.x), plus, 3, 5, communicator);
    GIVES((13), Reduce, raw(v.a), raw(v.x), 5, plus, 3, communicator);
    GIVES((5, 9, 9, 0), SelectIf, raw(v.values), raw(v.x), raw(v.count), raw(v.y), raw(v.z), 5, is_odd{}, communicator);
    EXPECT(ncclCommDestroy(ranks) == ncclSuccess);
  });
}

// NOLINTEND(modernize-use-nullptr)

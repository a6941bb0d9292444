// The guarantee that runs the kernels of every call. It is a program of its own, which the simulator's sanitizers
// build.
#include <array>

#include "support/call_buffers.cuh"

using namespace test;

TEST_CASE("Every call gives the same results whatever its storage holds, and however its blocks take turns",
          "[guarantees]") {
  using pair = std::array<std::uint64_t, 2>;
  const pair stale[] = {{0, 0},
                        {~0ULL, ~0ULL},
                        {0x0000000100000005, 0x0000000100000005},  // A ring's first tile.
                        {0xe7037ed100000005, 0x47b7560a00000000},  // Version 0.2's full mailboxes.
                        {0xd1b54a32d192ed02, 0x9fb21c651e98df24}};
  const std::size_t turns = std::min<std::size_t>(std::size(stale), from_environment("CUB_EXT_DRAWS", 24));
  const std::int64_t size = GENERATE(0, 25000);
  const call_inputs inputs(size);
  unsigned seed = 0;
  for (const listed_call& call : every_call()) {
    const std::vector<std::uint32_t> expected = usual_results(call, inputs);
    for (std::size_t turn = 0; turn < turns; ++turn) {
      const pair& words = stale[turn];
      CAPTURE(call.name, size, words[0]);
      const call_buffers buffers(inputs);
      std::size_t bytes = storage_bytes(call, buffers.arrays(), size);
      const device_buffer<pair> storage(std::vector<pair>(bytes / sizeof(pair) + 1, words));
      draw schedule(++seed);
      disturb(schedule);
#ifdef CUB_EXT_THREAD_SANITIZER  // It follows 8,128 threads at most, and a sort's block has 1,024.
      int& resident_blocks = simulator::current_schedule().resident_blocks;
      resident_blocks = std::min(resident_blocks, 5);
#endif
      before_launch()();
      REQUIRE_CUDA(call.run(storage.data(), bytes, buffers.arrays(), size, nullptr));
      REQUIRE_CUDA(cudaDeviceSynchronize());
      REQUIRE(first_difference(buffers.results(), expected) == -1);
    }
  }
}

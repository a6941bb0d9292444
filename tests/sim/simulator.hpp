// Runs CUDA kernels on the CPU: one fiber per thread, under a chosen schedule of blocks.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace simulator {

/// Which resident block runs next.
enum class block_order : std::uint8_t {
  lowest_first,
  highest_first,
  random,
  one_starved,  ///< Random, but one block runs only when no other can.
};

/// The simulated device, for the launches of one host thread.
struct schedule {
  block_order order = block_order::random;
  int resident_blocks = 6;  ///< Of all grids together.
  bool bulk_copies = true;
  unsigned seed = 1;
  bool async_loads = true;
  unsigned polls_before_leaving = 8;
  bool starts_in_order = true;  ///< If not, the blocks of a grid start in a random order.
  bool lanes_in_order = false;  ///< If not, the lanes of a warp take their turns upwards or downwards.
};

schedule& current_schedule();

/// What the simulated runtime can do.
struct runtime_features {
  bool memory_pools = true;
  bool pool_can_grow = true;
  bool host_registration = true;
  std::size_t device_bytes = std::size_t{1} << 40;
};

runtime_features& current_features();

/// How many grids this host thread has launched.
std::int64_t& launch_count();

/// Grids on a stream from here wait until the host does. Those on any other handle run at once.
///
/// Streams then start in the order in which they were made, each a block after the one before. A free slot goes to the
/// stream with the highest `priority`, which as in CUDA is the lowest number.
cudaStream_t make_stream(int priority);
void destroy_stream(cudaStream_t stream);
bool is_busy(cudaStream_t stream);

cudaError_t launch_grid(unsigned blocks, dim3 threads, int shared_bytes, cudaStream_t stream,
                        std::function<void()> kernel);

/// Runs all waiting grids to their end. A deadlock or a broken rule is printed and gives `cudaErrorLaunchFailure`.
cudaError_t run_grids();

/// Whether the last grid of some stream let the next one start early, which the last kernel of a call must not.
bool has_released_unknown_grid();

// ---- For the running fiber.

struct position {
  uint3 thread, block;
  dim3 block_size, grid_size;
};
const position& where();
int lane();

struct warp_result {
  std::uint64_t value;  ///< What lane `source` gave.
  unsigned votes;       ///< The members that gave anything but zero.
  unsigned matches;     ///< If `source` is `match_all`, the members that gave the same as this lane.
};
inline constexpr int match_all = -1;
warp_result meet_warp(unsigned members, std::uint64_t value, int source);

/// Returns how many threads voted.
int meet_block(bool vote);
void sync_warp(unsigned members);

/// Polling: `sleep_until_news` returns once something was published since the block's first unanswered poll, or
/// when all other threads wait too.
void note_poll();
void note_publication();
void sleep_until_news();

void release_next_grid();

/// Fails the launch. The fiber never runs again.
void trap();

unsigned char* dynamic_shared();
void* static_shared(const void* key, std::size_t bytes);

/// Bulk copies check their alignment, and land only when they are waited for. A thread that has waited for some loads
/// may have used their memory, so it needs a fence before it starts more on the same barrier.
void start_async_load(void* to, const void* from, int bytes);
void finish_async_loads();
void fence_before_bulk_copy();
void start_bulk_load(void* to, const void* from, int bytes, const void* barrier);
void finish_bulk_loads(const void* barrier);
void start_bulk_store(void* to, const void* from, int bytes);
void finish_bulk_stores();

}  // namespace simulator

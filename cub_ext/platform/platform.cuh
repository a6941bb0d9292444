// All PTX, polling and shared memory. The tests' simulator has its own side of these, and of runtime/launch.cuh.
#pragma once

#include <cub_ext/core/maybe.cuh>

CUB_EXT_DETAIL_BEGIN

/// The most shared memory that a block can have on every supported GPU.
inline constexpr int max_shared_bytes = 64 * 1024;

/// The carve-out that a kernel gets on Hopper if it asks for half. CUB's scans can join it.
inline constexpr int most_guest_kilobytes = 132;

/// The most threads of a block, in a kernel that `RunsUsersCode` or not.
///
/// In relocatable code a function may be compiled on its own, with up to 255 registers, and a kernel whose bounds leave
/// fewer fails to link. That goes for a user's function in another file, and with `-G` for ours too.
template <bool RunsUsersCode>
#if defined(__CUDACC_RDC__) && defined(__CUDACC_DEBUG__)
inline constexpr int most_block_threads = 256;
#elif defined(__CUDACC_RDC__)
inline constexpr int most_block_threads = RunsUsersCode ? 256 : 1024;
#else
inline constexpr int most_block_threads = 1024;
#endif

/// How a stage leaves shared memory on a GPU that has bulk copies.
enum class store_method : std::uint8_t { bulk, plain };

/// Two words that travel in one access. Each is atomic; the pair is not.
struct alignas(vector_bytes) word_pair {
  std::uint64_t first, second;
};

CUB_EXT_DETAIL_END

#ifdef CUB_EXT_SIMULATOR
#include <tests/sim/platform.hpp>
#else
#include <cub_ext/platform/asynchronous.cuh>
#include <cub_ext/platform/instructions.cuh>
#endif

// All PTX, polling and shared memory. Nothing above this knows whether a GPU or the tests' simulator runs the kernels.
#pragma once

#include <cub_ext/core/maybe.cuh>

CUB_EXT_DETAIL_BEGIN

/// The most shared memory that a block can have on every supported GPU.
inline constexpr int max_shared_bytes = 64 * 1024;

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

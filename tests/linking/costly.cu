// A function that needs more registers than a block of 512 threads has for each.
#include <cstdint>

__device__ volatile std::uint32_t zeros[160];

/// Returns `item`.
__device__ std::uint32_t costly_copy(std::uint32_t item) {
  std::uint32_t held[160];
#pragma unroll
  for (int index = 0; index < 160; ++index) held[index] = zeros[index];
#pragma unroll
  for (const std::uint32_t zero : held) item = (item ^ zero) + zeros[0] * item;
  return item;
}

// Where a block draws its samples.
#pragma once

#include <cub_ext/core/hash.cuh>
#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// The place of sample number `index`. The items are cut into equal stretches, and each sample comes from its own.
CUB_EXT_DEVICE std::int64_t sample_place(int index, std::int64_t stretch, unsigned seed) {
  const unsigned noise = noise_of(seed + index);
  return index * stretch + __umulhi(noise, static_cast<unsigned>(smaller<std::int64_t>(stretch, UINT32_MAX)));
}

CUB_EXT_DETAIL_END

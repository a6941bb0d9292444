// Random bits that no input and no earlier contents of storage can be chosen against.
#pragma once

#include <sys/random.h>

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// Gives the same 64 bits for the life of the process. The operating system draws them on the first call.
inline cudaError_t get_secret(std::uint64_t& bits) {
  struct drawn_bits {
    std::uint64_t bits = 0;
    bool are_random = getentropy(&bits, sizeof bits) == 0;
  };
  static const drawn_bits secret;
  bits = secret.bits;
  return secret.are_random ? cudaSuccess : cudaErrorOperatingSystem;
}

CUB_EXT_DETAIL_END

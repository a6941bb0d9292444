// The hash of all tables, and the noise from which samples are drawn.
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// Fibonacci hashing: a product with 2^32 or 2^64 over the golden ratio. Use the top bits of the result.
CUB_EXT_HOST_DEVICE constexpr std::uint32_t hash_of(std::uint32_t word) { return word * 0x9e3779b1U; }
CUB_EXT_HOST_DEVICE constexpr std::uint64_t hash_of(std::uint64_t word) { return word * 0x9e3779b97f4a7c15U; }

/// The hashes of consecutive words are evenly spaced. Their noise looks independent. Use the top bits of the result.
CUB_EXT_HOST_DEVICE constexpr std::uint32_t noise_of(std::uint32_t word) {
  std::uint32_t noise = hash_of(word);
  noise = (noise ^ noise >> 15) * 0x85ebca6bU;
  return (noise ^ noise >> 13) * 0xc2b2ae35U;
}

CUB_EXT_HOST_DEVICE constexpr std::uint64_t noise_of(std::uint64_t word) {
  const std::uint64_t noise = hash_of(word);
  return (noise ^ noise >> 32) * 0xbf58476d1ce4e5b9U;
}

CUB_EXT_DETAIL_END

// CUDA's built-in variables and intrinsics, on the simulator.
#pragma once

#include <cstring>

#include "simulator.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.

#undef __launch_bounds__
#define __launch_bounds__(...)
#define threadIdx (::simulator::where().thread)
#define blockIdx (::simulator::where().block)
#define blockDim (::simulator::where().block_size)
#define gridDim (::simulator::where().grid_size)

inline void __syncthreads() { simulator::meet_block(false); }
inline int __syncthreads_count(int vote) { return simulator::meet_block(vote != 0); }
inline void __syncwarp(unsigned members = ~0U) { simulator::sync_warp(members); }

inline unsigned __ballot_sync(unsigned members, int vote) { return simulator::meet_warp(members, vote, 0).votes; }
inline int __all_sync(unsigned members, int vote) { return __ballot_sync(members, vote == 0 ? 1 : 0) == 0 ? 1 : 0; }
inline unsigned __match_any_sync(unsigned members, std::uint64_t value) {
  return simulator::meet_warp(members, value, simulator::match_all).matches;
}

template <class T>
T __shfl_sync(unsigned members, T value, int source, int width = 32) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = simulator::meet_warp(members, bits, (simulator::lane() & -width) | (source & (width - 1))).value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
T __shfl_up_sync(unsigned members, T value, int distance, int width = 32) {
  const int lane = simulator::lane() % width;
  return __shfl_sync(members, value, lane >= distance ? lane - distance : lane, width);
}

template <class T>
T __shfl_down_sync(unsigned members, T value, int distance, int width = 32) {
  const int lane = simulator::lane() % width;
  return __shfl_sync(members, value, lane + distance < width ? lane + distance : lane, width);
}

template <class T>
T __shfl_xor_sync(unsigned members, T value, int flip, int width = 32) {
  return __shfl_sync(members, value, simulator::lane() ^ flip, width);
}

template <class T, class Operator>
T reduce_lanes(unsigned members, T value, Operator op) {
  for (int flip = 1; flip < 32; flip *= 2) value = op(value, __shfl_xor_sync(members, value, flip));
  return value;
}

// Only for whole warps.
template <class T>
T __reduce_add_sync(unsigned members, T value) {
  return static_cast<T>(reduce_lanes<unsigned>(members, value, [](unsigned a, unsigned b) { return a + b; }));
}

template <class T>
T __reduce_min_sync(unsigned members, T value) {
  return reduce_lanes(members, value, [](T a, T b) { return b < a ? b : a; });
}

inline unsigned __reduce_or_sync(unsigned members, unsigned value) {
  return reduce_lanes(members, value, [](unsigned a, unsigned b) { return a | b; });
}

template <class T>
T __reduce_max_sync(unsigned members, T value) {
  return reduce_lanes(members, value, [](T a, T b) { return a < b ? b : a; });
}

inline float __fadd_rn(float a, float b) { return a + b; }
inline double __dadd_rn(double a, double b) { return a + b; }

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }

inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
inline unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned>(std::uint64_t{a} * b >> 32); }

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> (shift % 32));
}

/// For selectors below 8 in each of the four digits.
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  const auto pick = [&](int place) {
    return static_cast<unsigned>(bytes >> (selector >> 4 * place & 7) * 8 & 0xff) << 8 * place;
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

template <class T>
T atomicAdd(T* address, T value) {
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

template <class T>
T atomicCAS(T* address, T expected, T value) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class T>
T atomicMax(T* address, T value) {
  T seen = atomicAdd(address, T{});
  while (seen < value &&
         !__atomic_compare_exchange_n(address, &seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return seen;
}

template <class T>
T atomicAnd(T* address, T value) {
  return __atomic_fetch_and(address, value, __ATOMIC_RELAXED);
}

template <class T>
T atomicExch(T* address, T value) {
  return __atomic_exchange_n(address, value, __ATOMIC_RELAXED);
}

template <class T>
T atomicOr(T* address, T value) {
  return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
}

// NOLINTEND(bugprone-reserved-identifier)

// The simulator's side of cub_ext/util/seam_warp.cuh.
namespace cub_ext::detail {

inline int lane_id() { return simulator::lane(); }
inline constexpr bool has_warp_reductions = true;

template <class T>
T add_lane_below(T sum, int distance) {
  const T below = __shfl_up_sync(~0U, sum, distance);
  return lane_id() < distance ? sum : static_cast<T>(static_cast<std::uint64_t>(sum) + below);
}

template <class T>
T opaque(T value) {
  return value;
}

template <int Bits>
unsigned matching_lanes(unsigned label, unsigned lanes) {
  return __match_any_sync(lanes, label % (1U << Bits));
}

}  // namespace cub_ext::detail

// Instructions that the compiler would not choose by itself. Include platform.cuh instead.
#pragma once

#include <cub_ext/core/integers.cuh>

namespace cub_ext::detail {

CUB_EXT_DEVICE int lane_id() {
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return static_cast<int>(lane % warp_threads);
}

/// One predicated instruction, where the compiler would add and then select.
CUB_EXT_DEVICE void add_in_place_if(bool wanted, unsigned& sum, unsigned amount) {
  asm("{.reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, %2;}" : "+r"(sum) : "r"(unsigned{wanted}), "r"(amount));
}

/// `threadIdx.x`, but the compiler keeps no register for what it made of that before.
CUB_EXT_DEVICE unsigned thread_index_afresh() {
  unsigned index = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
  return index % 1024;
}

/// A number that no input can be chosen against.
CUB_EXT_DEVICE unsigned unforeseeable_number() {
  unsigned cycles = 0;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles));
  return cycles;
}

/// Off by at most two units in the last place, for a divisor under 2^126.
CUB_EXT_DEVICE float quick_quotient(float dividend, float divisor) { return __fdividef(dividend, divisor); }

/// Ends the grid with `cudaErrorLaunchFailure`, for a fault that only the device can see.
CUB_EXT_DEVICE void trap() { __trap(); }

/// Whether one instruction reduces a warp's 32-bit integers, as in `__reduce_add_sync`.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
inline constexpr bool has_warp_reductions = true;
#else
inline constexpr bool has_warp_reductions = false;
#endif

/// One step of a whole warp's scan of integers: adds the `sum` of the lane `distance` below, if there is one. The
/// shuffle's own predicate guards the addition, which saves a comparison and a selection.
template <class T>
CUB_EXT_DEVICE T add_lane_below(T sum, int distance) {
  auto bits = static_cast<unsigned_of<larger<std::size_t>(sizeof(T), 4)>>(sum);
  if constexpr (sizeof(T) <= 4) {  // NOLINT(bugprone-branch-clone): the assembly differs.
    asm volatile(
        "{.reg .pred p; .reg .b32 sum; shfl.sync.up.b32 sum|p, %0, %1, 0, -1;"
        "@p add.u32 sum, sum, %0; mov.b32 %0, sum;}"
        : "+r"(bits)
        : "r"(distance));
  } else {
    asm volatile(
        "{.reg .pred p; .reg .b32 low, high; .reg .b64 sum; mov.b64 {low, high}, %0;"
        "shfl.sync.up.b32 low, low, %1, 0, -1; shfl.sync.up.b32 high|p, high, %1, 0, -1;"
        "mov.b64 sum, {low, high}; @p add.u64 sum, sum, %0; mov.b64 %0, sum;}"
        : "+l"(bits)
        : "r"(distance));
  }
  return static_cast<T>(bits);
}

/// Hides how an integer was computed. The compiler regroups chains of additions, and then repeats their shared parts.
template <class T>
CUB_EXT_DEVICE T opaque(T value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4) asm("" : "+r"(value));
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) asm("" : "+l"(value));
  return value;
}

/// The lanes whose `label` has the same low `Bits` bits as this lane's. All the warp's lanes call it, with their mask.
///
/// It takes a vote per bit, as the match instruction slows down with each distinct label. The logic unit bounds its
/// speed, so one instruction merges two votes, and the multiplier inverts them. For that, `lanes` should come from a
/// vote: given a constant, the compiler goes back to the logic unit.
template <int Bits>
CUB_EXT_DEVICE unsigned matching_lanes(unsigned label, unsigned lanes) {
  static_assert(Bits % 2 == 0, "votes are merged in pairs");
  const unsigned minus_one = 0U - (lanes & 1U);
  unsigned agree[Bits];
#pragma unroll
  for (int bit = 0; bit < Bits; ++bit) {
    asm volatile(
        "{.reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
        "vote.sync.ballot.b32 %0, p, -1; @!p mad.lo.u32 %0, %0, %3, %3;}"
        : "=r"(agree[bit])
        : "r"(label), "r"(1U << bit), "r"(minus_one));
  }
#pragma unroll
  for (int bit = 0; bit < Bits; bit += 2) {
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(lanes) : "r"(agree[bit]), "r"(agree[bit + 1]));
  }
  return lanes;
}

}  // namespace cub_ext::detail

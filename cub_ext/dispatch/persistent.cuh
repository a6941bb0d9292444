// Reserves storage for the persistent lookback kernel and launches it.
#pragma once

#include <cub_ext/agent/persistent_kernel.cuh>
#include <cub_ext/dispatch/lookback.cuh>

namespace cub_ext::detail {

template <class Problem>
class persistent_launch {
  using layout = lookback_layout<Problem>;
  static constexpr int ring_bits = sizeof(typename Problem::aggregate) <= 32 ? 10 : 7;
  static constexpr int most_blocks = (1 << ring_bits) - decltype(layout::memory::scanning)::group_tiles;

 public:
  explicit persistent_launch(scratch& space)
      : states_(reserve_states<typename Problem::aggregate>(space, 1 << ring_bits, ring_bits)),
        spill_(space.take<typename layout::memory>(layout::in_shared ? 0 : most_blocks)) {}

  cudaError_t operator()(const Problem& problem, cudaStream_t stream) const {
    const auto kernel = persistent_lookback_kernel<Problem>;
    kernel_facts facts{};
    CUB_EXT_TRY(describe_lookback<layout>(kernel, facts));
    if (!facts.can_start_all_at_once) return cudaErrorNotSupported;
    for (int blocks = smaller(facts.resident_blocks, most_blocks);; blocks /= 2) {
      const cudaError_t status =
          launch(kernel, {blocks, layout::threads, layout::shared_bytes, stream, launch_order::all_at_once}, problem,
                 states_, spill_);
      if (status != cudaErrorCooperativeLaunchTooLarge || blocks < 4) return status;
      cudaGetLastError();  // The process has only a part of the device, as under MPS.
    }
  }

 private:
  tile_states<typename Problem::aggregate> states_;
  typename layout::memory* spill_;
};

}  // namespace cub_ext::detail

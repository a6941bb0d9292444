// Reserves storage for the persistent lookback kernel and launches it.
#pragma once

#include <cub_ext/agent/lookback/persistent_kernel.cuh>
#include <cub_ext/dispatch/lookback.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
class persistent_launch {
  using layout = lookback_layout<Problem>;
  using aggregate = typename Problem::aggregate;
  using states = ring_states<aggregate>;

 public:
  explicit persistent_launch(storage_layout& space)
      : states_{space.take<typename states::memory>(1), space.take<scanner_handover<aggregate>>(1)},
        spill_(space.take<typename layout::memory>(layout::in_shared ? 0 : states::most_blocks)) {}

  /// What the kernel before this one must zero.
  word_pair* to_zero() const { return reinterpret_cast<word_pair*>(states_.ring); }
  static constexpr int pairs_to_zero = sizeof(typename states::memory) / sizeof(word_pair);

  /// The grid fills the device, but one block at a time would do.
  cudaError_t operator()(const Problem& problem, cudaStream_t stream) const {
    const auto kernel = persistent_lookback_kernel<Problem>;
    kernel_properties properties{};
    CUB_EXT_TRY(describe(kernel, layout::threads, layout::shared_bytes, properties));
    const int blocks = clamp(properties.resident_blocks, 1, states::most_blocks);
    return launch(kernel, {blocks, layout::threads, layout::shared_bytes, stream, launch_order::beside_previous},
                  problem, states_, spill_);
  }

 private:
  states states_;
  typename layout::memory* spill_;
};

CUB_EXT_DETAIL_END

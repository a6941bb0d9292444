// Reserves storage for the lookback kernels and launches them.
#pragma once

#include <cub_ext/agent/lookback/persistent_kernel.cuh>
#include <cub_ext/dispatch/secret_tag.cuh>
#include <cub_ext/runtime/launch.cuh>
#include <cub_ext/runtime/storage_layout.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem, class Layout = lookback_layout<Problem>>
launch_shape lookback_grid(std::int64_t blocks = 0, cudaStream_t stream = nullptr) {
  return {blocks,
          Layout::threads,
          Layout::shared_bytes,
          stream,
          launch_order::beside_previous,
          {Layout::resident_blocks, Problem::shape.resident.shared_percent()}};
}

template <class Size>
size_snapshot<Size> reserve_snapshot([[maybe_unused]] storage_layout& space, [[maybe_unused]] std::int64_t blocks) {
  if constexpr (Size::is_on_device) {
    return {nullptr, space.take<mailbox<std::int64_t>>(blocks)};
  } else {
    return {};
  }
}

/// `Size` is deduced. If a class's private alias named it, nvcc could declare that type twice in its launch stubs.
template <class Size>
cudaError_t copy_size(const Size& size, std::int64_t* copy, cudaStream_t stream) {
  return detail::launch(copy_size_kernel<Size>, {1, 1, 0, stream, launch_order::beside_previous}, size, copy);
}

template <class Problem>
class lookback_launch {
  using layout = lookback_layout<Problem>;
  using aggregate = typename Problem::aggregate;
  using size = decltype(Problem::size);
  using length = typename layout::length;

 public:
  lookback_launch(storage_layout& space, std::int64_t capacity) {
    const std::int64_t tiles = length::most_tiles_up_to(capacity);
    states_ = {space.take<mailbox<aggregate>>(tiles),
               space.take<padded_mailbox<aggregate>>(tiles),
               space.take<scanner_handover<aggregate>>(1),
               {}};
    snapshot_ = detail::reserve_snapshot<size>(space, tiles + 1);
    size_copy_ = space.take<std::int64_t>(size::is_on_device ? 1 : 0);
    spill_ = space.take<typename layout::memory>(layout::in_shared ? 0 : tiles + 1);
    space.require(capacity >= 0 && tiles < max_grid_blocks);
  }

  /// The latency of a small call counts for more than its traffic.
  static cudaError_t find_if_small(std::int64_t capacity, bool& is_small) {
    kernel_properties properties{};
    CUB_EXT_TRY(detail::describe(lookback_kernel<Problem>, detail::lookback_grid<Problem>(), properties));
    is_small = layout::whole_length::tiles(capacity) <= std::int64_t{small_call_waves} * properties.resident_blocks;
    return cudaSuccess;
  }

  /// One launch, unless the size is on the device and there are too many blocks for one to tell the others.
  cudaError_t operator()(const Problem& problem, cudaStream_t stream) const {
    const length each = length::for_size(problem.size.capacity);
    const std::int64_t tiles = each.tiles(problem.size.capacity);
    bool is_small = true;
    if (size::is_on_device) CUB_EXT_TRY(find_if_small(problem.size.capacity, is_small));
    tile_states<aggregate> states = states_;
    CUB_EXT_TRY(detail::get_secret_tag(states.tag));
    size_snapshot<size> snapshot = snapshot_;
    if constexpr (size::is_on_device) {
      if (!is_small) {
        snapshot.from_previous_grid = size_copy_;
        CUB_EXT_TRY(detail::copy_size(problem.size, size_copy_, stream));
      }
    }
    const launch_shape grid = detail::lookback_grid<Problem>(tiles == 1 ? 1 : tiles + 1, stream);
    return detail::launch_padded(lookback_kernel<Problem>, grid, Problem::shape.resident.guest_kilobytes, problem, each,
                                 states, snapshot, spill_, usual_stores());
  }

 private:
  tile_states<aggregate> states_;
  size_snapshot<size> snapshot_;
  std::int64_t* size_copy_;
  typename layout::memory* spill_;
};

template <class Problem>
class persistent_launch {
  using layout = lookback_layout<Problem>;
  using aggregate = typename Problem::aggregate;
  using states = ring_states<aggregate>;

 public:
  explicit persistent_launch(storage_layout& space)
      : states_{space.take<typename states::memory>(1), space.take<scanner_handover<aggregate>>(1), {}},
        spill_(space.take<typename layout::memory>(layout::in_shared ? 0 : states::most_blocks)) {}

  /// What the kernel before this one must zero.
  word_pair* to_zero() const { return reinterpret_cast<word_pair*>(states_.ring); }
  static constexpr int pairs_to_zero = sizeof(typename states::memory) / sizeof(word_pair);

  /// The grid fills the device, but one block at a time would do.
  cudaError_t operator()(const Problem& problem, cudaStream_t stream) const {
    const auto kernel = persistent_lookback_kernel<Problem>;
    kernel_properties properties{};
    CUB_EXT_TRY(detail::describe(kernel, detail::lookback_grid<Problem>(), properties));
    const int blocks = clamp(properties.resident_blocks, 1, states::most_blocks);
    states tagged = states_;
    CUB_EXT_TRY(detail::get_secret_tag(tagged.tag));
    return detail::launch(kernel, detail::lookback_grid<Problem>(blocks, stream), problem, tagged, spill_,
                          usual_stores());
  }

 private:
  states states_;
  typename layout::memory* spill_;
};

/// Both phases of a call that is one problem, if its arguments are `valid`.
template <class Problem>
cudaError_t run_lookback(call_context call, const Problem& problem, bool valid = true) {
  storage_layout space(call);
  space.require(valid);
  const lookback_launch<Problem> start(space, problem.size.capacity);
  return space.ready() ? start(problem, call.stream) : space.status();
}

CUB_EXT_DETAIL_END

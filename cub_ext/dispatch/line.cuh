// Reserves storage for the line kernel and for the pass that measures a line, and launches them.
#pragma once

#include <cub_ext/agent/segments/line_kernel.cuh>
#include <cub_ext/agent/segments/line_table.cuh>
#include <cub_ext/core/computed.cuh>
#include <cub_ext/dispatch/lookback.cuh>

CUB_EXT_DETAIL_BEGIN

/// How large a grid a line gets. One block at a time would do.
struct line_grid {
  std::int64_t warps;  ///< For how many the host knows that there is work.
  bool fills_device;   ///< Whether there may be more.
  int most_waves = 1;
  unsigned* drawn = nullptr;  ///< A zeroed counter, if there is one, from which warps draw their spans.
};

template <class Problem, class Memory>
launch_shape line_blocks(cudaStream_t stream) {
  return {0,
          Problem::shape.threads(),
          shared_bytes_for<Memory>,
          stream,
          launch_order::beside_previous,
          {resident_line_blocks<Problem, Memory>, Problem::shape.resident.shared_percent()}};
}

template <class Problem>
class line_launch {
  using memory = line_memory<Problem>;

 public:
  explicit line_launch(storage_layout& space)
      : spill_(space.take<memory>(fits_in_shared<memory> ? 0 : most_spilling_blocks)) {}

  cudaError_t operator()(const Problem& problem, line_grid wanted, cudaStream_t stream) const {
    constexpr tile_shape shape = Problem::shape;
    launch_shape grid = detail::line_blocks<Problem, memory>(stream);
    kernel_properties properties{};
    CUB_EXT_TRY(detail::describe(line_kernel<Problem>, grid, properties));
    const std::int64_t wave = fits_in_shared<memory> ? larger(properties.resident_blocks, 1) : most_spilling_blocks;
    grid.blocks = clamp(divide_up<std::int64_t>(wanted.warps, shape.warps), wanted.fills_device ? wave : 1,
                        fits_in_shared<memory> ? wave * wanted.most_waves : wave);
    if (grid.blocks > wave) grid.blocks -= grid.blocks % wave;
    return detail::launch(line_kernel<Problem>, grid, problem, wanted.drawn, spill_);
  }

 private:
  memory* spill_;
};

template <class Begins, class Ends, class Size, class Extra>
class measuring_launch {
 public:
  using line_type = measured_line<Begins, Ends>;

  measuring_launch(storage_layout& space, Begins begins, Ends ends, Size size)
      : line_{begins, ends, space.take<std::int64_t>(1), space.take<std::int64_t>(size.capacity / line_group + 2),
              space.take<bool>(size.capacity / line_group + 1)},
        size_(size),
        start_(space, size.capacity) {}

  const line_type& line() const { return line_; }
  cudaError_t operator()(Extra extra, cudaStream_t stream) const { return start_({{line_, extra}, size_}, stream); }

 private:
  line_type line_;
  Size size_;
  lookback_launch<measuring_problem<line_table<line_type, Extra>, Size>> start_;
};

template <class Offsets, class Size>
offsets_line<Offsets, Size> make_offsets_line(Offsets offsets, Size size) {
  return {offsets, offsets + 1, size};
}

CUB_EXT_DETAIL_END

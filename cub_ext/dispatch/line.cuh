// Reserves storage for the line kernel and for the pass that measures a line, and launches them.
#pragma once

#include <cub_ext/agent/lookback/problems/measured_line.cuh>
#include <cub_ext/agent/merge_path/line_kernel.cuh>
#include <cub_ext/core/computed.cuh>
#include <cub_ext/dispatch/lookback.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
class line_launch {
  using memory = line_memory<Problem>;

 public:
  explicit line_launch(storage_layout& space)
      : spill_(space.take<memory>(fits_in_shared<memory> ? 0 : most_spilling_blocks)) {}

  /// The grid fills the device, unless the host knows that there are `most_spans`. One block at a time would do.
  cudaError_t operator()(const Problem& problem, cudaStream_t stream, std::int64_t most_spans = INT_MAX) const {
    constexpr tile_shape shape = Problem::shape;
    launch_shape grid{0,
                      shape.threads(),
                      shared_bytes_for<memory>,
                      stream,
                      launch_order::beside_previous,
                      {shape.resident.blocks_of(shared_bytes_for<memory>), shape.resident.shared_percent()}};
    kernel_properties properties{};
    CUB_EXT_TRY(detail::describe(line_kernel<Problem>, grid, properties));
    grid.blocks =
        clamp<std::int64_t>(divide_up<std::int64_t>(most_spans, shape.warps), 1,
                            fits_in_shared<memory> ? larger(properties.resident_blocks, 1) : most_spilling_blocks);
    return detail::launch(line_kernel<Problem>, grid, problem, spill_);
  }

 private:
  memory* spill_;
};

template <class Begins, class Ends, class Size, class Counter = no_counter>
class measuring_launch {
  using problem = measuring_problem<segment_table<Begins, Ends, Begins>, Size, Counter>;

 public:
  using line_type = measured_line<Begins, Ends>;

  /// With `shares_offsets`, the pass does not look for gaps between segments, and prefetches only `ends`.
  measuring_launch(storage_layout& space, Begins begins, Ends ends, bool shares_offsets, Size size)
      : line_{{begins, ends, begins, size.capacity, shares_offsets,
               space.take<line_position>(size.capacity / line_group + 2)},
              space.take<std::int64_t>(1)},
        size_(size),
        start_(space, size.capacity) {}

  const line_type& line() const { return line_; }

  cudaError_t operator()(cudaStream_t stream, int least_places, Counter counter = {}, word_pair* to_zero = nullptr,
                         int pairs_to_zero = 0) const {
    return start_({{line_, {}, least_places, to_zero, pairs_to_zero}, size_, counter, line_.stored_count}, stream);
  }

 private:
  line_type line_;
  Size size_;
  lookback_launch<problem> start_;
};

template <class Offsets, class Size>
offsets_line<Offsets, Size> make_offsets_line(Offsets offsets, Size size, int padding) {
  return {offsets, offsets + 1, size, padding};
}

CUB_EXT_DETAIL_END

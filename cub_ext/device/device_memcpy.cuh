#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/batched_copy.cuh>

namespace cub_ext {

/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceMemcpy {
  /// Copies `buffer_sizes[i]` bytes from the pointer `input_buffer_it[i]` to `output_buffer_it[i]`, at any alignments,
  /// with the work shared out by bytes. A negative size is zero. Inputs may overlap, and an output overlaps nothing.
  CUB_EXT_CALL(Batched,
               (class InputsIt, class OutputsIt, class SizesIt, class Size, detail::if_size<Size, OutputsIt> = 0),
               (InputsIt input_buffer_it, OutputsIt output_buffer_it, SizesIt buffer_sizes, Size num_buffers),
               detail::batched_copy<1>(call, input_buffer_it, output_buffer_it, buffer_sizes, num_buffers))
};

}  // namespace cub_ext

#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/batched_copy.cuh>

namespace cub_ext {

/// Copies many buffers of bytes in one call.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Batched<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> from{1, 2, 3}, to(3), bytes{8, 4};
/// thrust::device_vector<int*> inputs{from.data().get(), from.data().get() + 2};
/// thrust::device_vector<int*> outputs{to.data().get() + 1, to.data().get()};
/// const cudaError_t status = cub_ext::DeviceMemcpy::Batched(inputs.begin(), outputs.begin(), bytes.begin(), 2);
/// // Now `to` is 3 1 2.
/// ```
struct DeviceMemcpy {
  /// Copies many buffers of bytes, at any alignments, with the work shared out by bytes.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param input_buffer_it For each buffer, a pointer to its bytes.
  /// @param output_buffer_it For each buffer, a pointer to where they go.
  /// @param buffer_sizes For each buffer, its number of bytes. A negative one is zero.
  /// @param num_buffers How many buffers there are: an integer, or `args::deferred` with bounds.
  /// @note Inputs may overlap each other, and an output overlaps nothing.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputsIt, class OutputsIt, class SizesIt, class Size, detail::if_size<Size, OutputsIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Batched(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                             InputsIt input_buffer_it, OutputsIt output_buffer_it, SizesIt buffer_sizes,
                                             Size num_buffers, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::integers<SizesIt>,
                                        detail::needs::buffers<InputsIt, OutputsIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceMemcpy::Batched", num_buffers);
      return detail::batched_copy<1>(call, input_buffer_it, output_buffer_it, buffer_sizes, num_buffers);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_memcpy.inc>
};

}  // namespace cub_ext

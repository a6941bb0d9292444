#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/batched_copy.cuh>
#include <cub_ext/dispatch/copy_points.cuh>

namespace cub_ext {

/// Copies many ranges of items, or an `mdspan`, in one call.
///
/// Each call may take an environment in the stream's place, and has a form with and one without `d_temp_storage,
/// temp_storage_bytes`. Without them, `Batched` allocates its own storage. `can_serve::Batched<Arguments...>` and its
/// siblings say whether a call takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> from{1, 2, 3}, to(3), sizes{2, 1};
/// thrust::device_vector<int*> inputs{from.data().get(), from.data().get() + 2};
/// thrust::device_vector<int*> outputs{to.data().get() + 1, to.data().get()};
/// const cudaError_t status = cub_ext::DeviceCopy::Batched(inputs.begin(), outputs.begin(), sizes.begin(), 2);
/// // Now `to` is 3 1 2.
/// ```
struct DeviceCopy {
  /// Copies many ranges of items between any iterators, with the work shared out by items.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param input_it For each range, an iterator to its items.
  /// @param output_it For each range, an iterator to where they go.
  /// @param sizes For each range, its number of items. A negative one is zero.
  /// @param num_ranges How many ranges there are: an integer, or `args::deferred` with bounds.
  /// @note Inputs may overlap each other, and an output overlaps nothing.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputsIt, class OutputsIt, class SizesIt, class Size, detail::if_size<Size, OutputsIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Batched(void* d_temp_storage, std::size_t& temp_storage_bytes, InputsIt input_it,
                                             OutputsIt output_it, SizesIt sizes, Size num_ranges,
                                             cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::integers<SizesIt>,
                                        detail::needs::ranges<InputsIt, OutputsIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceCopy::Batched", num_ranges);
      return detail::batched_copy<detail::plain_item_bytes<detail::value_of<InputsIt>, detail::value_of<OutputsIt>>>(
          call, input_it, output_it, sizes, num_ranges);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Copies each element of one `mdspan` to another, whatever their layouts.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param mdspan_in The elements, on the device.
  /// @param mdspan_out Gets them. It has the same extents.
  /// @note The two do not overlap.
  /// @return `cudaErrorInvalidValue` if the extents differ. Otherwise the status of the launches.
  template <class... In, class... Out>
  CUB_EXT_ABI_TAG static cudaError_t Copy(cuda::std::mdspan<In...> mdspan_in, cuda::std::mdspan<Out...> mdspan_out,
                                          cudaStream_t stream = nullptr) {
    using needs = detail::needs::points<cuda::std::mdspan<In...>, cuda::std::mdspan<Out...>>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceCopy::Copy", mdspan_in.size());
      return detail::copy_points(call, mdspan_in, mdspan_out);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_copy.inc>
};

}  // namespace cub_ext

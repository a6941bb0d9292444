#pragma once

#include <cub_ext/core/computed.cuh>
#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/transform.cuh>

namespace cub_ext {

/// Writes one result for each index.
///
/// Each call may take an environment in the stream's place. It may also take `d_temp_storage, temp_storage_bytes`
/// first, as other calls do, and then asks for one byte. `can_serve::Transform<Arguments...>` and its siblings say
/// whether a call takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> a{1, 2}, b{10, 20}, sums(2);
/// const auto inputs = cuda::std::make_tuple(a.begin(), b.begin());
/// const cudaError_t status = cub_ext::DeviceTransform::Transform(inputs, sums.begin(), 2, cuda::std::plus<>{});
/// // Now `sums` is 11 22.
/// ```
struct DeviceTransform {
  /// Writes for each index `transform_op` of the inputs' items there, in no particular order.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param inputs An iterator, or a `cuda::std::tuple` of any number of them. Their items are the function's
  ///   arguments.
  /// @param output An iterator, or a `cuda::std::tuple` of them, for which `transform_op` returns a tuple of as many
  ///   results.
  /// @param num_items How many indices there are: an integer, or `args::deferred` with bounds.
  /// @param transform_op Makes the result for one index.
  /// @note An output may be exactly an input. No other overlap is allowed.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Inputs, class Outputs, class Size, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t Transform(Inputs inputs, Outputs output, Size num_items, Operator transform_op,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::transform<Inputs, Outputs, Size, Operator>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTransform::Transform", num_items);
      return detail::transform(call, inputs, output, num_items, transform_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes `transform_op` of the inputs' items at each index where `predicate` holds for them. Elsewhere the output
  /// stays as it is.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param inputs An iterator, or a `cuda::std::tuple` of any number of them. Their items are the function's
  ///   arguments.
  /// @param output An iterator, or a `cuda::std::tuple` of them, for which `transform_op` returns a tuple of as many
  ///   results.
  /// @param num_items How many indices there are: an integer, or `args::deferred` with bounds.
  /// @param predicate Takes the same arguments as `transform_op`.
  /// @param transform_op Makes the result for one index.
  /// @note An output may be exactly an input. No other overlap is allowed.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Inputs, class Outputs, class Size, class Predicate, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t TransformIf(Inputs inputs, Outputs output, Size num_items, Predicate predicate,
                                                 Operator transform_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::transform<Inputs, Outputs, Size, Operator>,
                                        detail::needs::mapped<Inputs, Predicate>>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTransform::TransformIf", num_items);
      return detail::transform(call, inputs, output, num_items, transform_op, predicate);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes for each index `transform_op` of the inputs' items there. It gets the items themselves, so it may use their
  /// addresses.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param inputs An iterator, or a `cuda::std::tuple` of any number of them. Their items are the function's
  ///   arguments.
  /// @param output Gets a result for each index.
  /// @param num_items How many indices there are: an integer, or `args::deferred` with bounds.
  /// @param transform_op Makes the result for one index.
  /// @note An output may be exactly an input. No other overlap is allowed.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Inputs, class OutputIt, class Size, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t TransformStableArgumentAddresses(Inputs inputs, OutputIt output, Size num_items,
                                                                      Operator transform_op,
                                                                      cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::indexable<OutputIt>>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTransform::TransformStableArgumentAddresses", num_items);
      return detail::transform_by_reference(call, detail::unwrap_all(inputs), output, num_items, transform_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes what `generator()` returns at each index, in no particular order.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param output Gets a result for each index.
  /// @param num_items How many indices there are: an integer, or `args::deferred` with bounds.
  /// @param generator Is called once for each index.
  /// @note `generator` does not read the output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class OutputIt, class Size, class Generator>
  CUB_EXT_ABI_TAG static cudaError_t Generate(OutputIt output, Size num_items, Generator generator,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::transform<cuda::std::tuple<>, OutputIt, Size, Generator>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTransform::Generate", num_items);
      return detail::transform(call, cuda::std::tuple<>{}, output, num_items, generator);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes `value` at each index.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param output Gets the copies.
  /// @param num_items How many indices there are: an integer, or `args::deferred` with bounds.
  /// @param value What is written.
  /// @note The call reads no input, so nothing can overlap.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class OutputIt, class Size, class Value>
  CUB_EXT_ABI_TAG static cudaError_t Fill(OutputIt output, Size num_items, Value value, cudaStream_t stream = nullptr) {
    using needs = detail::needs::fill<OutputIt, Size, Value>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceTransform::Fill", num_items);
      return detail::transform(call, cuda::std::tuple<>{}, output, num_items, detail::same_value<Value>{value});
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_transform.inc>
};

}  // namespace cub_ext

#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/device/needs/scatter.cuh>
#include <cub_ext/dispatch/group_totals.cuh>
#include <cub_ext/dispatch/reduce.cuh>
#include <cub_ext/dispatch/runs.cuh>

namespace cub_ext {

/// Reductions, in input order: operators must be associative, but need no identity and need not commute. Floating-point
/// results have the same bits on every run.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Sum<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> in{3, 1, 4}, sum(1);
/// const cudaError_t status = cub_ext::DeviceReduce::Sum(in.begin(), sum.begin(), 3);
/// // Now `sum` is 8.
/// ```
struct DeviceReduce {
  /// Writes `init` combined with all items, in order. Partial results have the type that `reduction_op` returns for
  /// `init` and an item.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the result, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred`, which needs no bounds here.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param init What the reduction starts from, and the result for no items.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Operator, class Initial, class Size,
            detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_items, Operator reduction_op, Initial init,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::reduce<InputIt, OutputIt, Size, Operator, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::Reduce", num_items);
      return detail::reduce(call, d_in, d_out, num_items, reduction_op, detail::unchanged{}, init);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes `init` combined with `transform_op` of each item, in order. Partial results have the type that
  /// `reduction_op` returns for `init` and a transformed item.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the result, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred`, which needs no bounds here.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param transform_op Turns an item into what is combined. It sees each item once.
  /// @param init What the reduction starts from, and the result for no items.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Operator, class Transform, class Initial, class Size,
            detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t TransformReduce(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                                     InputIt d_in, OutputIt d_out, Size num_items,
                                                     Operator reduction_op, Transform transform_op, Initial init,
                                                     cudaStream_t stream = nullptr) {
    using needs = detail::needs::transform_reduce<InputIt, OutputIt, Size, Operator, Transform, Initial>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::TransformReduce", num_items);
      return detail::reduce(call, d_in, d_out, num_items, reduction_op, transform_op, init);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the sum of the items, starting from a zero of the output's type.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the result, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred`, which needs no bounds here.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Sum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::sum<InputIt, OutputIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::Sum", num_items);
      return detail::reduce(call, d_in, d_out, num_items, cuda::std::plus<>{}, detail::unchanged{},
                            detail::output_value_of<OutputIt, detail::item_of<InputIt>>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the least item, or `numeric_limits::max()` if there is none.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the result, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred`, which needs no bounds here.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Min(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::extreme_value<InputIt, OutputIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::Min", num_items);
      return detail::extreme_value<detail::extreme::first_least>(call, d_in, d_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the greatest item, or `numeric_limits::lowest()` if there is none.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets the result, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred`, which needs no bounds here.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Max(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                         OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::extreme_value<InputIt, OutputIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::Max", num_items);
      return detail::extreme_value<detail::extreme::first_greatest>(call, d_in, d_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first least item and its index. Items are compared by `compare_op`, in the type of their output. An
  /// empty input gives `numeric_limits::max()` and index 1, or writes nothing if the type has no limits.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_min_out Gets the least item, on the device.
  /// @param d_index_out Gets that item's index, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first argument comes before its second.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class ValueOutputIt, class IndexOutputIt, class Less, class Size,
            detail::if_size<Size, ValueOutputIt> = 0, detail::if_not_environment<Less> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            ValueOutputIt d_min_out, IndexOutputIt d_index_out, Size num_items,
                                            Less compare_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::extreme_and_index<InputIt, ValueOutputIt, IndexOutputIt, Size, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMin", num_items);
      return detail::find_extreme<detail::extreme::first_least>(call, d_in, d_min_out, d_index_out, num_items,
                                                                compare_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first least item and its index. Items are compared by `<`, in the type of their output. An empty input
  /// gives `numeric_limits::max()` and index 1, or writes nothing if the type has no limits.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_min_out Gets the least item, on the device.
  /// @param d_index_out Gets that item's index, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class ValueOutputIt, class IndexOutputIt, class Size,
            detail::if_size<Size, IndexOutputIt, ValueOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            ValueOutputIt d_min_out, IndexOutputIt d_index_out, Size num_items,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::extreme_and_index<InputIt, ValueOutputIt, IndexOutputIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMin", num_items);
      return detail::find_extreme<detail::extreme::first_least>(call, d_in, d_min_out, d_index_out, num_items,
                                                                cuda::std::less<>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the index of the first least item and that item, as one pair. An empty input gives index 1 and
  /// `numeric_limits::max()`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a `KeyValuePair` whose key is the index, on the device.
  /// @param num_items How many items there are.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, detail::if_size<int, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMin(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, int num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::extreme_pair<InputIt, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMin", num_items);
      return detail::find_extreme_pair<detail::extreme::first_least>(call, d_in, d_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first greatest item and its index. Items are compared by `compare_op`, in the type of their output. An
  /// empty input gives `numeric_limits::lowest()` and index 1, or writes nothing if the type has no limits.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_max_out Gets the greatest item, on the device.
  /// @param d_index_out Gets that item's index, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first argument comes before its second.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class ValueOutputIt, class IndexOutputIt, class Less, class Size,
            detail::if_size<Size, ValueOutputIt> = 0, detail::if_not_environment<Less> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            ValueOutputIt d_max_out, IndexOutputIt d_index_out, Size num_items,
                                            Less compare_op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::extreme_and_index<InputIt, ValueOutputIt, IndexOutputIt, Size, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMax", num_items);
      return detail::find_extreme<detail::extreme::first_greatest>(call, d_in, d_max_out, d_index_out, num_items,
                                                                   compare_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first greatest item and its index. Items are compared by `<`, in the type of their output. An empty
  /// input gives `numeric_limits::lowest()` and index 1, or writes nothing if the type has no limits.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_max_out Gets the greatest item, on the device.
  /// @param d_index_out Gets that item's index, on the device.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class ValueOutputIt, class IndexOutputIt, class Size,
            detail::if_size<Size, IndexOutputIt, ValueOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            ValueOutputIt d_max_out, IndexOutputIt d_index_out, Size num_items,
                                            cudaStream_t stream = nullptr) {
    using needs = detail::needs::extreme_and_index<InputIt, ValueOutputIt, IndexOutputIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMax", num_items);
      return detail::find_extreme<detail::extreme::first_greatest>(call, d_in, d_max_out, d_index_out, num_items,
                                                                   cuda::std::less<>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the index of the first greatest item and that item, as one pair. An empty input gives index 1 and
  /// `numeric_limits::lowest()`.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_out Gets a `KeyValuePair` whose key is the index, on the device.
  /// @param num_items How many items there are.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, detail::if_size<int, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, int num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::extreme_pair<InputIt, OutputIt>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMax", num_items);
      return detail::find_extreme_pair<detail::extreme::first_greatest>(call, d_in, d_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first least item and the first greatest item, and their indices. Items are compared by `compare_op`, in
  /// their own type. An empty input writes nothing.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_min_out Gets the least item, on the device.
  /// @param d_min_index_out Gets the least item's index.
  /// @param d_max_out Gets the greatest item.
  /// @param d_max_index_out Gets the greatest item's index.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first argument comes before its second.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Less, class Size,
            detail::if_size<Size, MinIt> = 0, detail::if_not_environment<Less> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMinMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                               MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out,
                                               MaxIndexIt d_max_index_out, Size num_items, Less compare_op,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::extremes<InputIt, MinIt, MinIndexIt, MaxIt, MaxIndexIt, Size, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMinMax", num_items);
      return detail::find_extremes<detail::extreme::first_greatest>(call, d_in, d_min_out, d_min_index_out, d_max_out,
                                                                    d_max_index_out, num_items, compare_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first least item and the first greatest item, and their indices. Items are compared by `<`, in their
  /// own type. An empty input writes nothing.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_min_out Gets the least item, on the device.
  /// @param d_min_index_out Gets the least item's index.
  /// @param d_max_out Gets the greatest item.
  /// @param d_max_index_out Gets the greatest item's index.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Size,
            detail::if_size<Size, MinIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMinMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                               MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out,
                                               MaxIndexIt d_max_index_out, Size num_items,
                                               cudaStream_t stream = nullptr) {
    using needs = detail::needs::extremes<InputIt, MinIt, MinIndexIt, MaxIt, MaxIndexIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMinMax", num_items);
      return detail::find_extremes<detail::extreme::first_greatest>(call, d_in, d_min_out, d_min_index_out, d_max_out,
                                                                    d_max_index_out, num_items, cuda::std::less<>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first least item and the last greatest item, and their indices. Items are compared by `compare_op`, in
  /// their own type. An empty input writes nothing.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_min_out Gets the least item, on the device.
  /// @param d_min_index_out Gets the least item's index.
  /// @param d_max_out Gets the greatest item.
  /// @param d_max_index_out Gets the greatest item's index.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param compare_op Says whether its first argument comes before its second.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Less, class Size,
            detail::if_size<Size, MinIt> = 0, detail::if_not_environment<Less> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMinLastMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out,
                                                   MaxIndexIt d_max_index_out, Size num_items, Less compare_op,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::extremes<InputIt, MinIt, MinIndexIt, MaxIt, MaxIndexIt, Size, Less>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMinLastMax", num_items);
      return detail::find_extremes<detail::extreme::last_greatest>(call, d_in, d_min_out, d_min_index_out, d_max_out,
                                                                   d_max_index_out, num_items, compare_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the first least item and the last greatest item, and their indices. Items are compared by `<`, in their own
  /// type. An empty input writes nothing.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items.
  /// @param d_min_out Gets the least item, on the device.
  /// @param d_min_index_out Gets the least item's index.
  /// @param d_max_out Gets the greatest item.
  /// @param d_max_index_out Gets the greatest item's index.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note An output may be any item of the input.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class InputIt, class MinIt, class MinIndexIt, class MaxIt, class MaxIndexIt, class Size,
            detail::if_size<Size, MinIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ArgMinLastMax(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   MinIt d_min_out, MinIndexIt d_min_index_out, MaxIt d_max_out,
                                                   MaxIndexIt d_max_index_out, Size num_items,
                                                   cudaStream_t stream = nullptr) {
    using needs = detail::needs::extremes<InputIt, MinIt, MinIndexIt, MaxIt, MaxIndexIt, Size>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ArgMinLastMax", num_items);
      return detail::find_extremes<detail::extreme::last_greatest>(call, d_in, d_min_out, d_min_index_out, d_max_out,
                                                                   d_max_index_out, num_items, cuda::std::less<>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// For each run of equal neighbouring keys, writes its last key and its values combined in order. Keys are compared
  /// by `==`, in the type of their output. Partial results have the type that `reduction_op` returns for two values.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_unique_out Gets the last key of each run.
  /// @param d_values_in A value for each key.
  /// @param d_aggregates_out Gets the result of each run.
  /// @param d_num_runs_out Gets the number of runs, on the device.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_unique_out` may be exactly `d_keys_in`, and `d_aggregates_out` exactly `d_values_in`. Nothing else
  ///   overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class KeyOutputIt, class ValueIt, class ValueOutputIt, class CountIt, class Operator,
            class Size, detail::if_size<Size, KeyOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ReduceByKey(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys_in,
                                                 KeyOutputIt d_unique_out, ValueIt d_values_in,
                                                 ValueOutputIt d_aggregates_out, CountIt d_num_runs_out,
                                                 Operator reduction_op, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::reduce_runs<KeyIt, KeyOutputIt, ValueIt, ValueOutputIt, CountIt, Size, Operator>,
        detail::needs::equal_keys<KeyIt, KeyOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ReduceByKey", num_items);
      return detail::reduce_by_key(call, d_keys_in, d_unique_out, d_values_in, d_aggregates_out, d_num_runs_out,
                                   reduction_op, num_items, detail::equal_as_output<KeyOutputIt>{});
    } else {
      return detail::refuse<needs>();
    }
  }

  /// For each run of equal neighbouring keys, writes its last key and its values combined in order. `equality_op` sees
  /// keys in the input's type. Partial results have the type that `reduction_op` returns for two values.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys_in The keys.
  /// @param d_unique_out Gets the last key of each run.
  /// @param d_values_in A value for each key.
  /// @param d_aggregates_out Gets the result of each run.
  /// @param d_num_runs_out Gets the number of runs, on the device.
  /// @param reduction_op Combines two values. It must be associative, but need not commute.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param equality_op `equality_op(previous, current)` says whether two neighbouring keys belong to one run.
  /// @note `d_unique_out` may be exactly `d_keys_in`, and `d_aggregates_out` exactly `d_values_in`. Nothing else
  ///   overlaps.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class KeyIt, class KeyOutputIt, class ValueIt, class ValueOutputIt, class CountIt, class Operator,
            class Size, class Equal, detail::if_size<Size, KeyOutputIt> = 0, detail::if_not_environment<Equal> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ReduceByKey(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys_in,
                                                 KeyOutputIt d_unique_out, ValueIt d_values_in,
                                                 ValueOutputIt d_aggregates_out, CountIt d_num_runs_out,
                                                 Operator reduction_op, Size num_items, Equal equality_op,
                                                 cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<
        detail::needs::reduce_runs<KeyIt, KeyOutputIt, ValueIt, ValueOutputIt, CountIt, Size, Operator>,
        detail::needs::function_of<Equal, KeyIt, KeyIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ReduceByKey", num_items);
      return detail::reduce_by_key(call, d_keys_in, d_unique_out, d_values_in, d_aggregates_out, d_num_runs_out,
                                   reduction_op, num_items, equality_op);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes the exact sum of the items, rounded once to the nearest value of the output's type. So the result does not
  /// depend on their order. An empty input gives +0.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_in The items: `float`, `__half` or `__nv_bfloat16`.
  /// @param d_out Gets the sum, as one of those types. With `args::combine_into(d_out)`, what it holds is one more
  ///   item.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @note `d_out` may be any item of the input.
  /// @return `cudaErrorInvalidValue` if `num_items` is negative or over 2^40. Otherwise the status of the launches.
  template <class InputIt, class OutputIt, class Size, detail::if_size<Size, OutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t ExactSum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                              OutputIt d_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::exact_sum_into<InputIt, OutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceReduce::ExactSum", num_items);
      return detail::reduce_exactly(call, d_in, d_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_reduce.inc>
};

}  // namespace cub_ext

#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/keys.cuh>
#include <cub_ext/dispatch/group_by.cuh>

namespace cub_ext {

/// Groups rows by keys in any order. Results are in key order, as a sort and a keyed reduction would give them.
///
/// Keys that a radix sort would tie are one group. So -0.0 joins +0.0, which is the key written, and a NaN joins the
/// NaNs that have the same bits.
///
/// Each call may take an environment in the stream's place. Without its first two parameters, it allocates its own
/// temporary storage, as in the example. `can_serve::Count<Arguments...>` and its siblings say whether a call takes
/// arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> keys{7, 3, 7}, values{1, 2, 4}, distinct(2), sums(2), count(1);
/// const cub_ext::per_group::sum total(values.begin(), sums.begin());
/// const cudaError_t status =
///     cub_ext::DeviceGroupBy::Aggregate(keys.begin(), distinct.begin(), total, count.begin(), 3);
/// // Now `distinct` is 3 7, `sums` is 2 5, and `count` is 2.
/// ```
struct DeviceGroupBy {
  /// Writes each distinct key once, in ascending order.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys The keys, in any order: numbers, or tuples or pairs of them. A key may be read more than once.
  /// @param d_keys_out Gets the distinct keys, in the order of a radix sort. It may be `args::bounded`.
  /// @param d_num_groups_out Gets the number of distinct keys, on the device.
  /// @param num_items How many rows there are: an integer, or `args::deferred` with bounds.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if the size is negative. Otherwise the status of the launches.
  template <class KeyIt, class KeysOutputIt, class CountIt, class Size, detail::if_size<Size, KeysOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Distinct(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys,
                                              KeysOutputIt d_keys_out, CountIt d_num_groups_out, Size num_items,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::group_by<KeyIt, KeysOutputIt, CountIt, Size, cuda::std::tuple<>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceGroupBy::Distinct", num_items);
      return detail::group_by(call, d_keys, d_keys_out, d_num_groups_out, num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes each distinct key once, in ascending order, and how many rows have it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys The keys, in any order: numbers, or tuples or pairs of them. A key may be read more than once.
  /// @param d_keys_out Gets the distinct keys, in the order of a radix sort. It may be `args::bounded`.
  /// @param d_counts_out Gets the number of rows for each distinct key. It may be `args::bounded`.
  /// @param d_num_groups_out Gets the number of distinct keys, on the device.
  /// @param num_items How many rows there are: an integer, or `args::deferred` with bounds.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if the size is negative. Otherwise the status of the launches.
  template <class KeyIt, class KeysOutputIt, class CountsOutputIt, class CountIt, class Size,
            detail::if_size<Size, KeysOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Count(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys,
                                           KeysOutputIt d_keys_out, CountsOutputIt d_counts_out,
                                           CountIt d_num_groups_out, Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::group_by<KeyIt, KeysOutputIt, CountIt, Size, per_group::count<CountsOutputIt>>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceGroupBy::Count", num_items);
      return detail::group_by(call, d_keys, d_keys_out, d_num_groups_out, num_items, per_group::count(d_counts_out));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Writes each distinct key once, in ascending order, and one or several aggregates of the rows that have it.
  ///
  /// With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on `stream`, and returns
  /// without waiting. Too little storage gives `cudaErrorInvalidValue`.
  ///
  /// @param d_keys The keys, in any order: numbers, or tuples or pairs of them. A key may be read more than once.
  /// @param d_keys_out Gets the distinct keys, in the order of a radix sort. It may be `args::bounded`.
  /// @param aggregates One of `per_group::count`, `sum`, `minimum`, `maximum` and `reduce`, and
  ///   `per_row::group_number`, or a `cuda::std::tuple` of them. A count or a sum of integers is quickest in the first
  ///   place.
  /// @param d_num_groups_out Gets the number of distinct keys, on the device.
  /// @param num_items How many rows there are: an integer, or `args::deferred` with bounds. At most 2^32 - 1, unless
  ///   the only aggregate is a count or a sum of integers.
  /// @note No output overlaps an input or another output.
  /// @return `cudaErrorInvalidValue` if the size is negative or too large. Otherwise the status of the launches.
  template <class KeyIt, class KeysOutputIt, class Aggregates, class CountIt, class Size,
            detail::if_size<Size, KeysOutputIt> = 0>
  CUB_EXT_ABI_TAG static cudaError_t Aggregate(void* d_temp_storage, std::size_t& temp_storage_bytes, KeyIt d_keys,
                                               KeysOutputIt d_keys_out, Aggregates aggregates, CountIt d_num_groups_out,
                                               Size num_items, cudaStream_t stream = nullptr) {
    using needs = detail::needs::group_by<KeyIt, KeysOutputIt, CountIt, Size, Aggregates>;
    if constexpr (needs::value) {
      const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceGroupBy::Aggregate", num_items);
      return detail::group_by(call, d_keys, d_keys_out, d_num_groups_out, num_items, aggregates);
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_group_by.inc>
};

}  // namespace cub_ext

#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/device/needs/calls.cuh>
#include <cub_ext/dispatch/extents.cuh>

CUB_EXT_DETAIL_BEGIN

namespace needs {

template <class Layout>
struct dense_layout : std::bool_constant<std::is_same_v<Layout, cuda::std::layout_left> ||
                                         std::is_same_v<Layout, cuda::std::layout_right>> {
  static void explain() { static_assert(dense_layout::value, "the layout must be layout_left or layout_right"); }
};

}  // namespace needs

CUB_EXT_DETAIL_END

namespace cub_ext {

/// Calls a function once for each index or item.
///
/// Each call may take an environment in the stream's place. It may also take `d_temp_storage, temp_storage_bytes`
/// first, as other calls do, and then asks for one byte. `can_serve::ForEachN<Arguments...>` and its siblings say
/// whether a call takes arguments of those types.
///
/// ```cpp
/// thrust::device_vector<int> items{1, 2, 3};
/// const auto twice = [] __host__ __device__(int& item) { item *= 2; };
/// const cudaError_t status = cub_ext::DeviceFor::ForEachN(items.begin(), 3, twice);
/// // Now `items` is 2 4 6.
/// ```
struct DeviceFor {
  /// Calls `op(i)` once for each `i` below `shape`, in no particular order.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param shape How many indices there are: an integer, or `args::deferred` with bounds.
  /// @param op The function. What it returns is ignored.
  /// @note Calls run at the same time, so none may write what another reads or writes.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class Shape, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t Bulk(Shape shape, Operator op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::size<Shape>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFor::Bulk", shape);
      return detail::for_each(
          call, detail::on_indices<std::conditional_t<std::is_integral_v<Shape>, Shape, std::int64_t>, Operator>{op},
          shape);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Calls `op` once with a reference to each item, in no particular order.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param first The first item.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param op The function. What it returns is ignored.
  /// @note Calls run at the same time, so none may write what another reads or writes.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class Size, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachN(It first, Size num_items, Operator op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::indexable<It>>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFor::ForEachN", num_items);
      return detail::for_each(call, detail::on_items<detail::on_references>(first, op), num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Calls `op` once with a reference to each item, in no particular order.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param first The first item.
  /// @param last The end of the items.
  /// @param op The function. What it returns is ignored.
  /// @note Calls run at the same time, so none may write what another reads or writes.
  /// @return `cudaErrorInvalidValue` if `last` lies before `first`. Otherwise the status of the launches.
  template <class It, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEach(It first, It last, Operator op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::indexable<It>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFor::ForEach", last - first);
      return detail::for_each(call, detail::on_items<detail::on_references>(first, op), last - first);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Calls `op` once on each item, in no particular order. If `op` takes the item by value, several loads are in flight
  /// before the first call.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param first The first item.
  /// @param num_items How many items there are: an integer, or `args::deferred` with bounds.
  /// @param op The function. What it returns is ignored.
  /// @note Calls run at the same time, so none may write what another reads or writes.
  /// @return `cudaErrorInvalidValue` if a size is negative. Otherwise the status of the launches.
  template <class It, class Size, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachCopyN(It first, Size num_items, Operator op,
                                                  cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::input<It>>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFor::ForEachCopyN", num_items);
      return detail::for_each(call, detail::on_items<detail::on_copies>(first, op), num_items);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Calls `op` once on each item, in no particular order. If `op` takes the item by value, several loads are in flight
  /// before the first call.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param first The first item.
  /// @param last The end of the items.
  /// @param op The function. What it returns is ignored.
  /// @note Calls run at the same time, so none may write what another reads or writes.
  /// @return `cudaErrorInvalidValue` if `last` lies before `first`. Otherwise the status of the launches.
  template <class It, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachCopy(It first, It last, Operator op, cudaStream_t stream = nullptr) {
    using needs = detail::needs::input<It>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFor::ForEachCopy", last - first);
      return detail::for_each(call, detail::on_items<detail::on_copies>(first, op), last - first);
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Calls `op(index, coordinates...)` once for each point, in no particular order. As `index` rises, the last
  /// coordinate runs fastest.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param extents The number of points along each axis.
  /// @param op The function. What it returns is ignored.
  /// @note Calls run at the same time, so none may write what another reads or writes.
  /// @return `cudaErrorInvalidValue` if the index type cannot count the points. Otherwise the status of the launches.
  template <class Index, std::size_t... Extents, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachInExtents(const cuda::std::extents<Index, Extents...>& extents, Operator op,
                                                      cudaStream_t stream = nullptr) {
    using needs = std::true_type;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFor::ForEachInExtents", detail::count_points(extents));
      return detail::for_each(call, detail::on_points<cuda::std::layout_right>(extents, op),
                              detail::count_points(extents));
    } else {
      return detail::refuse<needs>();
    }
  }

  /// Calls `op(index, coordinates...)` once for each point, in no particular order. As `index` rises, the last
  /// coordinate runs fastest in `layout_right`, and the first in `layout_left`.
  ///
  /// Enqueues the work on `stream`, and returns without waiting. It allocates nothing.
  ///
  /// @param layout_mapping A mapping of `layout_right` or of `layout_left`.
  /// @param op The function. What it returns is ignored.
  /// @note Calls run at the same time, so none may write what another reads or writes.
  /// @return `cudaErrorInvalidValue` if the index type cannot count the points. Otherwise the status of the launches.
  template <class Mapping, class Operator>
  CUB_EXT_ABI_TAG static cudaError_t ForEachInLayout(const Mapping& layout_mapping, Operator op,
                                                     cudaStream_t stream = nullptr) {
    using needs = detail::needs::dense_layout<typename Mapping::layout_type>;
    if constexpr (needs::value) {
      std::size_t bytes = 1;
      const detail::call_context call{&bytes, bytes, stream};
      const detail::traced_call trace(call.runs(), "DeviceFor::ForEachInLayout", layout_mapping.required_span_size());
      return detail::for_each(call, detail::on_points<typename Mapping::layout_type>(layout_mapping.extents(), op),
                              detail::count_points(layout_mapping.extents()));
    } else {
      return detail::refuse<needs>();
    }
  }

#include <cub_ext/device/forms/device_for.inc>
};

}  // namespace cub_ext

// Every algorithm as one call that brings its own scratch, leaves its counts on the device, and never waits.
//
// The input that gives a call its size is a range: anything with `data()` and `size()`. Other arguments are ranges or
// iterators. A range that is known to be too short throws `std::length_error`, which names it. Where the length of an
// output depends on the data, nothing is written past the end of a range, and the count is the true one. CUDA errors
// throw `thrust::system_error`, and a lack of memory `std::bad_alloc`.
#pragma once

#include <cub_ext/device/device_for.cuh>
#include <cub_ext/device/one_call/axes.cuh>
#include <cub_ext/device/one_call/elementwise.cuh>
#include <cub_ext/device/one_call/merge.cuh>
#include <cub_ext/device/one_call/reduce.cuh>
#include <cub_ext/device/one_call/scan.cuh>
#include <cub_ext/device/one_call/scatter.cuh>
#include <cub_ext/device/one_call/search.cuh>
#include <cub_ext/device/one_call/segments.cuh>
#include <cub_ext/device/one_call/select.cuh>
#include <cub_ext/device/one_call/sort.cuh>
#include <cub_ext/device/one_call/top_k.cuh>

namespace cub_ext {
inline namespace CUB_EXT_ABI {

/// Calls `function` once with a reference to each of the `items`, in no particular order.
///
/// Enqueues the work on `where`, and returns without waiting. Throws on a CUDA error, or if a range is too short.
template <class Items, class Function>
void for_each(Items&& items, Function function, const env& where = {}) {
  detail::throw_on_error(DeviceFor::ForEachN(detail::start_of(items), detail::size_of(items), function, where.stream()),
                         __func__);
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext

#undef CUB_EXT_AS_LONG_AS
#undef CUB_EXT_HOLDING
#undef CUB_EXT_KEYS
#undef CUB_EXT_ONE_CALL
#undef CUB_EXT_ONE_DISPATCH
#undef CUB_EXT_PAIRS

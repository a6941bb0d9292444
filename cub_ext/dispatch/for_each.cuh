// Launches the for-each kernel.
#pragma once

#include <cub_ext/agent/for_each/kernel.cuh>
#include <cub_ext/agent/for_each/problems/functions.cuh>
#include <cub_ext/runtime/launch.cuh>
#include <cub_ext/runtime/storage_layout.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem, class Size>
cudaError_t for_each(const Problem& problem, Size num_items, cudaStream_t stream) {
  static_assert(holds<for_each_contract<Problem>>);
  const auto size = detail::as_size(num_items);
  if (size.capacity <= 0) return size.capacity == 0 ? cudaSuccess : cudaErrorInvalidValue;
  constexpr int most_in_pairs = is_uneven<Problem> ? uneven_small_size : for_each_small_size;
  const int thread_items = size.capacity > most_in_pairs             ? for_each_items
                           : size.capacity > for_each_small_size / 2 ? 2
                                                                     : 1;
  const int block_items = for_each_threads * thread_items;
  const std::int64_t blocks = divide_up<std::int64_t>(size.capacity, block_items);
  return detail::launch(for_each_kernel<Problem, decltype(detail::as_size(num_items))>,
                        {blocks, for_each_threads, 0, stream, launch_order::beside_previous}, problem, size,
                        block_items);
}

template <template <class, class> class Problem, class It, class Function>
auto on_items(It items, Function function) {
  return Problem<decltype(detail::unwrap(items)), Function>{detail::unwrap(items), function};
}

/// The two phases of a call that needs no storage.
template <class Problem, class Size>
cudaError_t for_each(call_context call, const Problem& problem, Size num_items) {
  if (call.storage != nullptr) return detail::for_each(problem, num_items, call.stream);
  call.bytes = 1;
  return detail::as_size(num_items).capacity >= 0 ? cudaSuccess : cudaErrorInvalidValue;
}

CUB_EXT_DETAIL_END

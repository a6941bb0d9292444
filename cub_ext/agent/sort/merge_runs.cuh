// Merges sorted runs where they lie in global memory: for small sorts, and as the last resort of large ones.
#pragma once

#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// A thread's part in merging each two runs of `run` among the `size` items at `begin`: the places from `first` up to
/// `last`, which lie in one run.
template <class Problem>
CUB_EXT_DEVICE void merge_places(Problem& problem, sort_buffer from, std::int64_t begin, std::int64_t size,
                                 std::int64_t run, std::int64_t first, std::int64_t last) {
  const auto keys = detail::view_of(problem.keys, from, begin);
  const auto precedes = [&](std::int64_t a, std::int64_t b) {
    auto&& left = keys[a];
    auto&& right = keys[b];
    return problem.order(left, right);
  };
  const std::int64_t low = first - first % (2 * run);
  const std::int64_t middle = smaller(low + run, size);
  const std::int64_t high = smaller(middle + run, size);
  std::int64_t earlier =
      detail::bisect(larger(low, first + middle - high), smaller(first, middle),
                     [&](std::int64_t index) { return !precedes(first + middle - 1 - index, index); });
  std::int64_t later = first + middle - earlier;
#pragma unroll 1
  for (std::int64_t place = first; place < smaller(last, size); ++place) {
    const std::int64_t taken = later < high && (earlier >= middle || precedes(later, earlier)) ? later++ : earlier++;
    detail::view_of(problem.keys, next_buffer(from), begin).write(place, keys[taken]);
    if constexpr (Problem::has_values)
      detail::view_of(problem.values, next_buffer(from), begin)
          .write(place, detail::view_of(problem.values, from, begin)[taken]);
  }
}

/// One block merges a range of the output that is sorted in runs. That takes O(n log n), whatever the samples were.
template <class Problem>
CUB_EXT_DEVICE void merge_runs(Problem& problem, std::int64_t begin, std::int64_t size, std::int64_t run) {
  constexpr int items = 8;  // Divides any `run`.
  sort_buffer from = sort_buffer::output;
  for (; run < size; run *= 2, from = next_buffer(from)) {
    for (std::int64_t first = threadIdx.x * items; first < size; first += blockDim.x * items)
      detail::merge_places(problem, from, begin, size, run, first, first + items);
    __syncthreads();
  }
  if (from != sort_buffer::output) problem.copy(from, sort_buffer::output, begin, size);
}

/// A thread for each item, which has the least latency.
template <class Problem>
__global__ void __launch_bounds__(most_buckets)
    merge_runs_kernel(Problem problem, sort_buffer from, int size, int run, bool is_last) {
  follow_previous_kernel(is_last);
  const auto place = static_cast<int>(blockIdx.x * most_buckets + threadIdx.x);
  if (place < size) detail::merge_places(problem, from, 0, size, run, place, place + 1);
}

CUB_EXT_DETAIL_END

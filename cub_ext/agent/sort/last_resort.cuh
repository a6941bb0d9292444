// Sorts a segment that is still long after the last level, in O(n log n) whatever the samples were.
#pragma once

#include <cub_ext/agent/sort/block_steps.cuh>
#include <cub_ext/agent/sort/columns.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// The block merges a range of the output, which is sorted in runs of `run` items.
template <class Problem>
CUB_EXT_DEVICE void merge_runs(Problem& problem, std::int64_t begin, std::int64_t size, std::int64_t run) {
  constexpr int items = 8;  // Divides any `run`.
  sort_buffer from = sort_buffer::output;
  for (; run < size; run *= 2, from = next_buffer(from)) {
    const auto keys = detail::view_of(problem.keys, from, begin);
    const auto precedes = [&](std::int64_t a, std::int64_t b) {
      auto&& first = keys[a];
      auto&& second = keys[b];
      return problem.order(first, second);
    };
    for (std::int64_t first = threadIdx.x * items; first < size; first += blockDim.x * items) {
      const std::int64_t low = first - first % (2 * run);
      const std::int64_t middle = smaller(low + run, size);
      const std::int64_t high = smaller(middle + run, size);
      std::int64_t earlier =
          detail::bisect(larger(low, first + middle - high), smaller(first, middle),
                         [&](std::int64_t index) { return !precedes(first + middle - 1 - index, index); });
      std::int64_t later = first + middle - earlier;
#pragma unroll 1
      for (std::int64_t place = first; place < smaller(first + items, high); ++place) {
        const std::int64_t taken =
            later < high && (earlier >= middle || precedes(later, earlier)) ? later++ : earlier++;
        detail::view_of(problem.keys, next_buffer(from), begin).write(place, keys[taken]);
        if constexpr (Problem::has_values)
          detail::view_of(problem.values, next_buffer(from), begin)
              .write(place, detail::view_of(problem.values, from, begin)[taken]);
      }
    }
    __syncthreads();
  }
  if (from != sort_buffer::output) problem.copy(from, sort_buffer::output, begin, size);
}

CUB_EXT_DETAIL_END

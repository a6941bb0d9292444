// The kernel for work that has no order, and what a problem must have to run on it.
#pragma once

#include <cub_ext/agent/for_each/tuning.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// A problem may have `read(index)`, which comes first for all of a thread's indices, so that its loads are in flight
/// together. Without it, the problem visits the index itself.
template <class Problem, class = void>
struct reader {
  using item = std::int64_t;
  static CUB_EXT_DEVICE item read(Problem& /*problem*/, std::int64_t index) { return index; }
};
template <class Problem>
struct reader<Problem, std::void_t<decltype(&Problem::read)>> {
  using item = decltype(std::declval<Problem&>().read(0));
  static CUB_EXT_DEVICE item read(Problem& problem, std::int64_t index) { return problem.read(index); }
};

template <class Problem>
struct for_each_contract {
  static typename reader<Problem>::item item;
  CUB_EXT_REQUIRE_MEMBER(Problem, void, visit(item));
};

/// A problem that has `visit_together` gets all of a thread's items at once, in blocks whose threads all have
/// `for_each_items`. Their indices lie `for_each_threads` apart.
template <class Problem, class = void>
inline constexpr bool visits_together = false;
template <class Problem>
inline constexpr bool visits_together<Problem, std::void_t<decltype(&Problem::visit_together)>> = true;

/// Whether a problem calls a user's function, which may take far longer for some items than for others.
template <class Problem>
inline constexpr bool is_uneven = false;

/// Visits `for_each_items` indices that lie `Distance` apart. A constant distance lets the compiler see that a
/// function's accesses to neighbouring items do not overlap.
template <int Distance, class Problem>
CUB_EXT_DEVICE void visit_several(Problem& problem, std::int64_t first) {
  uninitialized<typename reader<Problem>::item> items[for_each_items];
#pragma unroll
  for (int step = 0; step < for_each_items; ++step)
    items[step].set(reader<Problem>::read(problem, first + step * Distance));
  if constexpr (visits_together<Problem>) {
    problem.visit_together(items);
  } else {
#pragma unroll
    for (auto& item : items) problem.visit(item.get());
  }
}

/// Costly items often lie together. So blocks of uneven work form groups, and in each group that has all its items, a
/// thread's lie far apart. The others have blocks of consecutive items.
template <class Problem, class Size>
__global__ void __launch_bounds__(for_each_threads) for_each_kernel(Problem problem, Size size, int block_items) {
  wait_for_previous_grid();
  if constexpr (is_uneven<Problem>) {
    constexpr int distance = uneven_group_blocks * for_each_threads;
    const std::int64_t group_begin = std::int64_t{blockIdx.x / uneven_group_blocks} * for_each_items * distance;
    if (block_items == for_each_items * for_each_threads && group_begin + for_each_items * distance <= size.get()) {
      const unsigned own = blockIdx.x % uneven_group_blocks * for_each_threads + threadIdx.x;
      return detail::visit_several<distance>(problem, group_begin + own);
    }
  }
  const std::int64_t first = std::int64_t{blockIdx.x} * block_items + threadIdx.x;
  const std::int64_t remaining = smaller<std::int64_t>(size.get() - first, block_items);
  const bool is_whole = visits_together<Problem> ? remaining + threadIdx.x >= for_each_items * for_each_threads
                                                 : remaining > (for_each_items - 1) * for_each_threads;
  if (is_whole) {
    detail::visit_several<for_each_threads>(problem, first);
  } else {
#pragma unroll 1
    for (int step = 0; step < remaining; step += for_each_threads) {
      auto item = reader<Problem>::read(problem, first + step);
      problem.visit(item);
    }
  }
}

CUB_EXT_DETAIL_END

// The transitive closure of a graph, by semi-naive evaluation of
//
//   path(x, y) :- edge(x, y).
//   path(x, z) :- path(x, y), edge(y, z).
//
// It is plain Thrust code but for the expansion, so the policy alone decides whose kernels run.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/merge.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

#include <cub_ext/device/one_call.cuh>

#include "../../examples/road_graph.cuh"

namespace datalog {

using fact = std::uint64_t;  ///< `path(x, y)` is `x << 32 | y`.

/// Keeps its memory from one round to the next.
struct relation {
  thrust::device_vector<fact> storage;
  fact* begin = nullptr;
  fact* end = nullptr;

  /// Drops the facts, and makes room for `size` of them.
  fact* reset(std::size_t size) {
    if (storage.size() < size) storage = thrust::device_vector<fact>(size + size / 2);
    begin = storage.data().get();
    end = begin + size;
    return begin;
  }
  std::size_t size() const { return end - begin; }
};

struct empty_path {
  __host__ __device__ fact operator()(fact vertex) const { return vertex << 32 | vertex; }
};

/// The one after the last path has none, so that an exclusive scan ends with the total.
struct degree_of_head {
  const int* offsets;
  const fact* paths;
  std::size_t count;

  __host__ __device__ fact operator()(std::size_t index) const {
    if (index == count) return 0;
    const fact head = paths[index] % (1ULL << 32);
    return offsets[head + 1] - offsets[head];
  }
};

/// Extends a path by one of the edges that leave its head.
struct extend_path {
  const int *offsets, *targets;
  const fact* paths;
  fact* joined;

  __host__ __device__ void operator()(std::int64_t slot, std::int64_t path, std::int64_t rank) const {
    const fact head = paths[path] % (1ULL << 32);
    joined[slot] = paths[path] - head + targets[offsets[head] + rank];
  }
};

/// Thrust has no expansion. This one runs on the default stream.
struct expand_evenly {
  void operator()(const fact* slots, std::size_t paths, extend_path extend) const {
    cub_ext::expand(slots, paths, extend);
  }
};

struct closure {
  relation paths, fresh, slots, joined, merged;

  /// Leaves every path in `paths`, sorted. `sort(first, last)` returns where it has put those facts in order.
  template <class Policy, class Sort, class Expand = expand_evenly>
  void solve(const Policy& policy, const example::graph<thrust::device_vector>& edges, Sort sort, Expand expand = {}) {
    const int* const offsets = edges.offsets.data().get();
    const thrust::counting_iterator<int> indices(0);
    paths.reset(0);
    fresh.reset(edges.vertices());  // Paths of no length, which the first round extends to the edges.
    thrust::transform(policy, indices, indices + edges.vertices(), fresh.begin, empty_path{});
    while (fresh.size() > 0) {
      thrust::transform_exclusive_scan(
          policy, indices, indices + static_cast<std::ptrdiff_t>(fresh.size()) + 1, slots.reset(fresh.size() + 1),
          degree_of_head{offsets, fresh.begin, fresh.size()}, fact{0}, cuda::std::plus<>{});
      joined.reset(slots.storage[fresh.size()]);
      expand(slots.begin, fresh.size(), extend_path{offsets, edges.targets.data().get(), fresh.begin, joined.begin});
      const fact* const sorted = sort(joined.begin, joined.end);

      relation& distinct = slots;
      distinct.end = thrust::unique_copy(policy, sorted, sorted + joined.size(), distinct.reset(joined.size()));
      fresh.end = thrust::set_difference(policy, distinct.begin, distinct.end, paths.begin, paths.end,
                                         fresh.reset(distinct.size()));
      thrust::merge(policy, paths.begin, paths.end, fresh.begin, fresh.end, merged.reset(paths.size() + fresh.size()));
      std::swap(paths, merged);
    }
  }
};

template <class Policy>
auto sort_with(const Policy& policy) {
  return [=](fact* first, fact* last) {
    thrust::sort(policy, first, last);
    return first;
  };
}

}  // namespace datalog

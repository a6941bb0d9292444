// The transitive closure of a graph, by semi-naive evaluation of
//
//   path(x, y) :- edge(x, y).
//   path(x, z) :- path(x, y), edge(y, z).
//
// It is plain Thrust code, so the policy alone decides whose kernels run. Sorting stays with CUB under any policy.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/merge.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

#include "road_graph.cuh"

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

struct degree_of_head {
  const int* offsets;
  __host__ __device__ fact operator()(fact path) const {
    return offsets[path % (1ULL << 32) + 1] - offsets[path % (1ULL << 32)];
  }
};

struct extend_path {
  const int *offsets, *targets;
  const fact *paths, *slot_ends;
  fact* joined;

  __host__ __device__ void operator()(std::size_t index) const {
    const fact head = paths[index] % (1ULL << 32);
    fact* slot = joined + slot_ends[index];
    for (int edge = offsets[head + 1]; edge > offsets[head];) *--slot = paths[index] - head + targets[--edge];
  }
};

struct closure {
  relation paths, fresh, slot_ends, joined, merged;

  /// Leaves every path in `paths`, sorted. `sort(first, last)` returns where it has put those facts in order.
  template <class Policy, class Sort>
  void solve(const Policy& policy, const example::graph<thrust::device_vector>& edges, Sort sort) {
    const int* const offsets = edges.offsets.data().get();
    const thrust::counting_iterator<int> indices(0);
    paths.reset(0);
    fresh.reset(edges.vertices());  // Paths of no length, which the first round extends to the edges.
    thrust::transform(policy, indices, indices + edges.vertices(), fresh.begin, empty_path{});
    while (fresh.size() > 0) {
      thrust::transform_inclusive_scan(policy, fresh.begin, fresh.end, slot_ends.reset(fresh.size()),
                                       degree_of_head{offsets}, cuda::std::plus<>{});
      joined.reset(slot_ends.storage[fresh.size() - 1]);
      thrust::for_each_n(policy, indices, fresh.size(),
                         extend_path{offsets, edges.targets.data().get(), fresh.begin, slot_ends.begin, joined.begin});
      const fact* const sorted = sort(joined.begin, joined.end);

      relation& distinct = slot_ends;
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

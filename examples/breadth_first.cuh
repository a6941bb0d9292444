// Breadth-first search as a replayed CUDA graph. The sizes of the frontier and of its edges stay on the device.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub_ext/cub_ext.cuh>

#include "replay.cuh"
#include "road_graph.cuh"

namespace breadth_first {

struct degree_of {
  const int* offsets;
  __host__ __device__ int operator()(int vertex) const { return offsets[vertex + 1] - offsets[vertex]; }
};

/// Lists the neighbour at the end of an edge of a frontier's vertex, or -1 if another edge has reached it first.
struct visit_edge {
  const int *offsets, *targets, *frontier;
  int *distances, *reached;

  __device__ void operator()(std::int64_t slot, std::int64_t index, std::int64_t rank) const {
    const int vertex = frontier[index];
    const int target = targets[offsets[vertex] + rank];
    reached[slot] = atomicCAS(distances + target, -1, distances[vertex] + 1) == -1 ? target : -1;
  }
};

struct is_vertex {
  __device__ bool operator()(int vertex) const { return vertex >= 0; }
};

struct state {
  explicit state(const example::graph<std::vector>& on_host)
      : roads{on_host.offsets, on_host.targets},
        distances(roads.vertices()),
        frontier(roads.vertices()),
        slots(roads.vertices() + 1),
        reached(roads.targets.size()) {}

  void start_at(int source) {
    thrust::fill(distances.begin(), distances.end(), -1);
    distances[source] = 0;
    frontier[0] = source;
    sizes[0] = 1;
  }

  auto degrees() {
    return thrust::make_transform_iterator(frontier.data().get(), degree_of{roads.offsets.data().get()});
  }

  visit_edge visitor() {
    return {roads.offsets.data().get(), roads.targets.data().get(), frontier.data().get(), distances.data().get(),
            reached.data().get()};
  }

  example::graph<thrust::device_vector> roads;
  thrust::device_vector<int> distances, frontier, slots, reached;
  thrust::device_vector<std::int64_t> sizes = thrust::device_vector<std::int64_t>(2);  ///< Of `frontier` and `reached`.
};

class search : public state {
 public:
  using state::state;

  /// Leaves in `distances` the number of edges from `source` to each vertex, or -1.
  void run(int source) {
    for (start_at(source); sizes[0] > 0;) levels_();
  }

 private:
  static constexpr int levels_per_replay = 64;  ///< Levels past the last one find an empty frontier, and do nothing.

  void enqueue_level(const cub_ext::env& where) {
    namespace args = cub_ext::args;
    const auto frontier_size = args::first(frontier, sizes.data()).size();
    cub_ext::sizes_to_offsets(args::counted(degrees(), frontier_size), slots, sizes.data() + 1, where);
    cub_ext::expand(slots, frontier_size, visitor(), where);
    cub_ext::copy_if(args::first(reached, sizes.data() + 1), frontier.data(), sizes.data(), is_vertex{}, where);
  }

  example::replay levels_{[this](const cub_ext::env& where) {
    for (int level = 0; level < levels_per_replay; ++level) enqueue_level(where);
  }};
};

}  // namespace breadth_first

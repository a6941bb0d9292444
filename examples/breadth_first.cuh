// Breadth-first search as a replayed CUDA graph. The sizes of the frontier and of its edges stay on the device.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub_ext/cub_ext.cuh>

#include "road_graph.cuh"

namespace breadth_first {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw thrust::system_error(status, thrust::cuda_category());
}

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
  explicit search(const example::graph<std::vector>& on_host) : state(on_host) {
    namespace args = cub_ext::args;
    const args::deferred frontier_size(sizes.data(), args::bounds(0, roads.vertices()));
    const args::deferred reached_size(sizes.data() + 1, args::bounds(0, static_cast<std::int64_t>(reached.size())));
    cudaStream_t stream = cudaStreamPerThread;
    const auto scan = [&](void* storage, std::size_t& bytes) {
      check(cub_ext::DeviceScan::SizesToOffsets(storage, bytes, degrees(), slots.data(), sizes.data() + 1,
                                                frontier_size, stream));
    };
    const auto expand = [&](void* storage, std::size_t& bytes) {
      check(cub_ext::DeviceExpand::ForEach(storage, bytes, slots.data(), frontier_size, visitor(), stream));
    };
    const auto compact = [&](void* storage, std::size_t& bytes) {
      check(cub_ext::DeviceSelect::If(storage, bytes, reached.data(), frontier.data(), sizes.data(), reached_size,
                                      is_vertex{}, stream));
    };
    std::size_t bytes[3] = {};
    scan(nullptr, bytes[0]);
    expand(nullptr, bytes[1]);
    compact(nullptr, bytes[2]);
    storage_.resize(std::max({bytes[0], bytes[1], bytes[2]}));

    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    for (int level = 0; level < levels_per_replay; ++level) {
      scan(storage_.data().get(), bytes[0]);
      expand(storage_.data().get(), bytes[1]);
      compact(storage_.data().get(), bytes[2]);
    }
    cudaGraph_t levels = nullptr;
    check(cudaStreamEndCapture(stream, &levels));
    check(cudaGraphInstantiate(&replay_, levels));
    check(cudaGraphDestroy(levels));
  }

  search(const search&) = delete;
  search& operator=(const search&) = delete;
  ~search() { cudaGraphExecDestroy(replay_); }

  /// Leaves in `distances` the number of edges from `source` to each vertex, or -1.
  void run(int source) {
    for (start_at(source); sizes[0] > 0;) check(cudaGraphLaunch(replay_, nullptr));
  }

 private:
  static constexpr int levels_per_replay = 64;  ///< Levels past the last one find an empty frontier, and do nothing.

  thrust::device_vector<char> storage_;
  cudaGraphExec_t replay_ = nullptr;
};

}  // namespace breadth_first

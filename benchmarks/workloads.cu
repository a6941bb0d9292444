// A breadth-first search and a transitive closure, beside the same programs written with stock CUB or Thrust.
//
// The peers get their storage beforehand or from a pool, and read counts back through pinned memory.
#include <cub/device/device_for.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <thrust_ext/thrust_ext.cuh>

#include "../examples/breadth_first.cuh"
#include "../examples/columns.cuh"
#include "support/datalog.cuh"
#include "support/inputs.cuh"
#include "support/warm_thrust.cuh"

namespace {

using namespace bench;

constexpr std::int64_t storage_bytes = 64 << 20;

using example::raw;

template <class T>
output whole(thrust::device_vector<T>& items) {
  return {raw(items), items.size()};
}

template <class T>
int read_back(const T* on_device) {
  static T* pinned = nullptr;
  if (pinned == nullptr) check(cudaMallocHost(&pinned, sizeof(T)));
  check(cudaMemcpyAsync(pinned, on_device, sizeof(T), cudaMemcpyDeviceToHost));
  check(cudaStreamSynchronize(nullptr));
  return static_cast<int>(*pinned);
}

void compare(const std::string& name, const call& ours, const call& peer, const std::vector<output>& outputs) {
  measure({name, ours, peer, outputs, exactly(0), timing::compute});
}

/// Item i of a list whose length is on the device, or -1 past its end.
struct listed_or_none {
  const int *list, *length;
  __device__ int operator()(int index) const { return index < *length ? list[index] : -1; }
};

/// An expansion with a thread for each vertex, which suits these small degrees.
struct visit_neighbours {
  breadth_first::visit_edge graph;
  const int* slots;

  __device__ void operator()(std::int64_t index) const {
    const int vertex = graph.frontier[index];
    const int distance = graph.distances[vertex] + 1;
    int* slot = graph.reached + slots[index];
    for (int edge = graph.offsets[vertex], end = graph.offsets[vertex + 1]; edge < end; ++edge)
      *slot++ = atomicCAS(graph.distances + graph.targets[edge], -1, distance) == -1 ? graph.targets[edge] : -1;
  }
};

/// CUB needs each level's size on the host. A bound from the largest degree saves a second trip, for the edges. The
/// first row runs that loop on our kernels, and the second is the example, with its graph and its expansion.
void search(const std::string& name, int side) {
  if (!wanted(name + ", same loop") && !wanted(name + ", as a graph")) return;
  constexpr int largest_degree = 4;
  breadth_first::search ours(example::road_graph(side, false, 1));
  breadth_first::state& data = ours;
  const buffer<char> storage(storage_bytes);
  const auto loop = [&](auto scan, auto for_each, auto select) -> call {
    return [&] {
      data.start_at(0);
      data.slots[0] = 0;
      std::size_t bytes = storage.size();
      for (int size = 1; size > 0; size = read_back(raw(data.sizes))) {
        const auto reached = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                             listed_or_none{raw(data.reached), raw(data.slots) + size});
        check(decltype(scan)::InclusiveSum(storage.data(), bytes, data.degrees(), raw(data.slots) + 1, size));
        check(decltype(for_each)::Bulk(size, visit_neighbours{data.visitor(), raw(data.slots)}));
        check(decltype(select)::If(storage.data(), bytes, reached, raw(data.frontier), raw(data.sizes),
                                   largest_degree * size, breadth_first::is_vertex{}));
      }
    };
  };
  const call stock = loop(cub::DeviceScan{}, cub::DeviceFor{}, cub::DeviceSelect{});
  compare(name + ", same loop", loop(cub_ext::DeviceScan{}, cub_ext::DeviceFor{}, cub_ext::DeviceSelect{}), stock,
          {whole(data.distances)});
  compare(name + ", as a graph", [&] { ours.run(0); }, stock, {whole(data.distances)});
}

/// An expansion with a thread for each path, which suits these small degrees.
struct expand_by_paths {
  void operator()(const datalog::fact* slots, std::size_t paths, datalog::extend_path extend) const {
    check(cub::DeviceFor::Bulk(paths, [=] __device__(std::int64_t path) {
      const auto first = static_cast<std::int64_t>(slots[path]);
      const auto end = static_cast<std::int64_t>(slots[path + 1]);
      for (std::int64_t slot = first; slot < end; ++slot) extend(slot, path, slot - first);
    }));
  }
};

/// To time what is outside the sort, each round's sort is replaced by its result from an earlier run.
void fixpoint(const std::string& name, int side) {
  if (!wanted(name + ", whole") && !wanted(name + ", outside the sort")) return;
  const auto roads = example::road_graph(side, true, 1);
  const example::graph<thrust::device_vector> edges{roads.offsets, roads.targets};
  datalog::closure closure;
  std::vector<thrust::device_vector<datalog::fact>> sorted;
  closure.solve(warm_thrust(), edges, [&](datalog::fact* first, datalog::fact* last) {
    thrust::sort(warm_thrust(), first, last);
    return raw(sorted.emplace_back(thrust::device_pointer_cast(first), thrust::device_pointer_cast(last)));
  });
  closure.merged.reset(closure.paths.size());
  const buffer<datalog::fact> answer(static_cast<std::int64_t>(closure.paths.size()));
  const auto solve = [&](auto policy, auto expand, bool sorts) -> call {
    return [&, policy, expand, sorts] {
      std::size_t round = 0;
      closure.solve(
          policy, edges,
          [&](datalog::fact* first, datalog::fact* last) {
            return sorts ? datalog::sort_with(policy)(first, last) : raw(sorted[round++]);
          },
          expand);
      check(cudaMemcpyAsync(answer.data(), closure.paths.begin, answer.size() * sizeof(datalog::fact),
                            cudaMemcpyDeviceToDevice));
    };
  };
  compare(name + ", whole", solve(thrust_ext::par_nosync, datalog::expand_evenly{}, true),
          solve(warm_thrust(), expand_by_paths{}, true), {answer});
  compare(name + ", outside the sort", solve(thrust_ext::par_nosync, datalog::expand_evenly{}, false),
          solve(warm_thrust(), expand_by_paths{}, false), {answer});
}

}  // namespace

void bench::run_all() {
  search("workload/breadth-first search, 1M vertices", 1000);
  fixpoint("workload/transitive closure, 16K vertices", 128);
}

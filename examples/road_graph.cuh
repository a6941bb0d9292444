// A graph with a large diameter, like a road network's: a square grid that lacks one street in ten.
#pragma once

#include <random>
#include <vector>

namespace example {

/// The neighbours of vertex v are `targets[offsets[v]]` to `targets[offsets[v + 1] - 1]`, in ascending order.
template <template <class...> class Array>
struct graph {
  Array<int> offsets, targets;

  int vertices() const { return static_cast<int>(offsets.size()) - 1; }
};

/// With `one_way`, streets run only east and south.
inline graph<std::vector> road_graph(int side, bool one_way, unsigned seed) {
  std::mt19937 random(seed);
  graph<std::vector> made{{0}, {}};
  for (int vertex = 0; vertex < side * side; ++vertex) {
    const auto link = [&](bool possible, int target) {
      if (possible && random() % 10 != 0) made.targets.push_back(target);
    };
    link(!one_way && vertex >= side, vertex - side);
    link(!one_way && vertex % side > 0, vertex - 1);
    link(vertex % side < side - 1, vertex + 1);
    link(vertex + side < side * side, vertex + side);
    made.offsets.push_back(static_cast<int>(made.targets.size()));
  }
  return made;
}

/// The number of edges from `source` to each vertex, or -1, found on the CPU.
inline std::vector<int> distances_from(const graph<std::vector>& roads, int source) {
  std::vector<int> distances(roads.vertices(), -1);
  std::vector<int> queue{source};
  distances[source] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (int edge = roads.offsets[queue[next]]; edge < roads.offsets[queue[next] + 1]; ++edge) {
      const int target = roads.targets[edge];
      if (distances[target] >= 0) continue;
      distances[target] = distances[queue[next]] + 1;
      queue.push_back(target);
    }
  }
  return distances;
}

}  // namespace example

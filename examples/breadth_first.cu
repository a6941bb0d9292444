#include "breadth_first.cuh"

#include <algorithm>

#include "example.cuh"

int main() {
  return example::run([] {
    const auto roads = example::road_graph(/*side=*/500, /*one_way=*/false, /*seed=*/1);
    breadth_first::search search(roads);
    search.run(/*source=*/0);
    const auto distances = example::to_host(search.distances, roads.vertices());
    std::printf("The farthest of %d vertices is %d edges away.\n", roads.vertices(),
                *std::max_element(distances.begin(), distances.end()));
    return distances == example::distances_from(roads, 0);
  });
}

#include "datalog.cuh"

#include <thrust_ext/thrust_ext.cuh>

#include "example.cuh"

int main() {
  return example::run([] {
    const auto roads = example::road_graph(/*side=*/20, /*one_way=*/true, /*seed=*/1);
    datalog::closure found;
    found.solve(thrust_ext::par_nosync, {roads.offsets, roads.targets}, datalog::sort_with(thrust_ext::par_nosync));
    std::printf("%zu edges make %zu paths.\n", roads.targets.size(), found.paths.size());

    std::vector<datalog::fact> expected;
    for (int source = 0; source < roads.vertices(); ++source) {
      const auto distances = example::distances_from(roads, source);
      for (int target = 0; target < roads.vertices(); ++target) {
        if (distances[target] > 0) expected.push_back(static_cast<datalog::fact>(source) << 32 | target);
      }
    }
    return example::to_host(found.paths.storage, found.paths.size()) == expected;
  });
}

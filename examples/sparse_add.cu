#include "sparse_add.cuh"

#include <algorithm>
#include <map>

#include "example.cuh"

int main() {
  return example::run([] {
    const auto a = sparse::random_matrix(3000, /*seed=*/1);
    const auto b = sparse::random_matrix(3000, /*seed=*/2);
    const auto device_a = sparse::upload(a);
    const auto device_b = sparse::upload(b);
    auto sum = sparse::room_for_sum(device_a, device_b);
    thrust::device_vector<int> entries(1);
    sparse::add(device_a, device_b, sum, entries);
    std::printf("%zu entries and %zu entries add up to %d.\n", a.places.size(), b.places.size(), int{entries[0]});

    std::map<std::uint64_t, float> expected;
    for (const auto* term : {&a, &b}) {
      for (std::size_t entry = 0; entry < term->places.size(); ++entry)
        expected[term->places[entry]] += term->values[entry];
    }
    const auto places = example::to_host(sum.places, entries[0]);
    const auto values = example::to_host(sum.values, entries[0]);
    return std::equal(places.begin(), places.end(), expected.begin(), expected.end(),
                      [&](const auto& place, const auto& entry) {
                        return place == entry.first && values[&place - places.data()] == entry.second;
                      });
  });
}

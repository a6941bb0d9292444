// BlockTopK and WarpTopK give the first k of a stable sort.
#include <cub_ext/block/block.cuh>

#include "support/radix_case.cuh"

using namespace test;

namespace {

/// Groups of `Threads` each have a tile. A block has several only if they are warps.
template <class Key, int Threads, int Items, int MostK, int Groups = 1>
struct shape {
  using key = Key;
  using chooser = std::conditional_t<(Groups > 1), cub_ext::WarpTopK<Key, Items, MostK, int>,
                                     cub_ext::BlockTopK<Key, Threads, Items, MostK, int>>;
  static constexpr int threads = Threads, items = Items, most_k = MostK, groups = Groups, tile = Threads * Items;
};

struct by_bits {
  template <class Key>
  __host__ __device__ bool operator()(const Key& a, const Key& b) const {
    return cub_ext::detail::ordered_bits(a) < cub_ext::detail::ordered_bits(b);
  }
};

template <class Shape, class Key = typename Shape::key>
__global__ void choose(Key* keys, int* values, int* counts, int k, int valid, bool greatest, bool compares) {
  using chooser = typename Shape::chooser;
  const int thread = static_cast<int>(threadIdx.x);
  auto* const storage = reinterpret_cast<typename chooser::TempStorage*>(cub_ext::detail::dynamic_shared());
  chooser group(storage[thread / Shape::threads]);
  Key own[Shape::items];
  int payloads[Shape::items];
  cub_ext::LoadDirectBlocked(thread, keys, own);
  cub_ext::LoadDirectBlocked(thread, values, payloads);
  if (compares) {
    counts[thread] =
        greatest ? group.Max(own, payloads, k, by_bits{}, valid) : group.Min(own, payloads, k, by_bits{}, valid);
  } else {
    counts[thread] = greatest ? group.Max(own, payloads, k, valid) : group.Min(own, payloads, k, valid);
  }
  cub_ext::StoreDirectBlocked(thread, keys, own);
  cub_ext::StoreDirectBlocked(thread, values, payloads);
}

}  // namespace

TEMPLATE_TEST_CASE("A tile's first k move to its start in order, and its other places stay", "[block]",
                   (shape<float, 96, 7, 300>), (shape<std::int64_t, 64, 20, 40>), (shape<std::int8_t, 32, 4, 128, 3>)) {
  using key = typename TestType::key;
  constexpr int tile = TestType::tile, size = tile * TestType::groups, threads = size / TestType::items;
  for_each_draw([](draw& random) {
    const int valid = random.chance(2) ? tile : static_cast<int>(random.below(tile + 1));
    const auto k = static_cast<int>(random.below(TestType::most_k + 5) >> random.below(4));
    const bool compares = random.chance(3);
    radix_case<key> in(random, size);
    in.begin_bit = 0;
    in.end_bit = in.bits;
    CAPTURE(valid, k, compares, in.descending);
    std::vector<std::size_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    const device_buffer<key> keys(in.keys);
    const device_buffer<int> values(std::vector<int>(order.begin(), order.end()));
    const device_buffer<int> counts(threads);
    REQUIRE_CUDA(cub_ext::detail::launch(
        choose<TestType>, {1, threads, TestType::groups * sizeof(typename TestType::chooser::TempStorage)}, keys.data(),
        values.data(), counts.data(), k, valid, in.descending, compares));
    const int count = std::min({k, valid, TestType::most_k});
    for (std::size_t first = 0; first < size; first += tile)
      std::copy_n(in.order(first, first + valid).begin(), count, order.begin() + static_cast<std::ptrdiff_t>(first));
    require_only(counts, std::vector<int>(threads, count));
    require_only(values, std::vector<int>(order.begin(), order.end()));
    require_in_order(keys, in.keys, order);
  });
}

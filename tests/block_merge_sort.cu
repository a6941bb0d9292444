// BlockMergeSort and WarpMergeSort agree with std::stable_sort.
#include <cub_ext/block/block.cuh>

#include "support/sorts.cuh"

using namespace test;

namespace {

/// Groups of `Threads` each sort a tile. A block has several only if they are logical warps.
template <class Key, class Value, int Threads, int Items, int Groups = 1>
struct shape {
  using key = Key;
  using value = Value;
  using sorter = std::conditional_t<(Groups > 1), cub_ext::WarpMergeSort<Key, Items, Threads, Value>,
                                    cub_ext::BlockMergeSort<Key, Threads, Items, Value>>;
  static constexpr int threads = Threads, items = Items, groups = Groups, tile = Threads * Items;
};

/// Keys alone and pairs, with no barrier between them. Only whole tiles if `valid` is negative.
template <class Shape, class Key = typename Shape::key, class Value = typename Shape::value>
__global__ void sort(Key* alone, Key* keys, Value* values, int valid, Key filler, by_key less) {
  using sorter = typename Shape::sorter;
  const int thread = static_cast<int>(threadIdx.x);
  auto* const storage = reinterpret_cast<typename sorter::TempStorage*>(cub_ext::detail::dynamic_shared());
  sorter group(storage[thread / Shape::threads]);
  cub_ext::detail::item_array<Key, Shape::items> first, second;
  cub_ext::detail::item_array<Value, Shape::items> payloads;
  cub_ext::LoadDirectBlocked(thread, alone, first.get());
  cub_ext::LoadDirectBlocked(thread, keys, second.get());
  cub_ext::LoadDirectBlocked(thread, values, payloads.get());
  if (valid < 0) {
    group.Sort(first.get(), less);
    group.StableSort(second.get(), payloads.get(), less);
  } else {
    group.StableSort(first.get(), less, valid, filler);
    group.template StableSort<decltype(less), true>(second.get(), payloads.get(), less, valid, filler);
  }
  cub_ext::StoreDirectBlocked(thread, alone, first.get());
  cub_ext::StoreDirectBlocked(thread, keys, second.get());
  cub_ext::StoreDirectBlocked(thread, values, payloads.get());
}

using triple = record<std::uint32_t, 3>;

}  // namespace

TEMPLATE_TEST_CASE("Merge sorts of whole and partial tiles are stable, and compare only valid keys", "[block]",
                   (shape<std::uint32_t, std::uint64_t, 128, 8>), (shape<triple, std::uint16_t, 96, 3>),
                   (shape<std::uint32_t, triple, 50, 1>), (shape<std::uint64_t, std::uint32_t, 32, 5, 3>),
                   (shape<std::uint32_t, std::uint32_t, 4, 4, 16>)) {
  using key = typename TestType::key;
  using value = typename TestType::value;
  constexpr int size = TestType::tile * TestType::groups;
  for_each_draw([](draw& random) {
    const int valid = random.chance(3) ? -1 : static_cast<int>(random.below(TestType::tile + 1));
    const std::size_t count = valid < 0 ? TestType::tile : valid;
    CAPTURE(valid);
    const key filler(0);  // No real item.
    std::vector<key> items;
    for (const std::uint64_t bits : key_bits(random, size, format<key>::half))
      items.push_back(items.size() % TestType::tile < count ? format<key>::make(bits, 2 * items.size()) : key(2));
    const auto numbers = numbered<value>(size);
    const device_buffer<key> alone(items), keys(items);
    const device_buffer<value> values(numbers);
    const witness user;
    REQUIRE_CUDA(cub_ext::detail::launch(
        sort<TestType>, {1, size / TestType::items, TestType::groups * sizeof(typename TestType::sorter::TempStorage)},
        alone.data(), keys.data(), values.data(), valid, filler, by_key{user.get()}));
    std::vector<key> expected(size, filler);
    auto expected_values = values.to_host();
    for (std::size_t first = 0; first < size; first += TestType::tile) {
      const auto order = stable_order(count, [&](std::size_t a, std::size_t b) {
        return format<key>::key(items[first + a]) < format<key>::key(items[first + b]);
      });
      for (std::size_t place = 0; place < count; ++place) {
        expected[first + place] = items[first + order[place]];
        expected_values[first + place] = numbers[first + order[place]];
      }
    }
    require_only(alone, expected);
    require_only(keys, expected);
    require_only(values, expected_values);
  });
}

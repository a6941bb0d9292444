// Under a comparator that is no order, merges and sorts still keep every item exactly once.
#include <cmath>

#include <cub_ext/block/block.cuh>
#include <cub_ext/device/device_merge.cuh>
#include <cub_ext/device/device_merge_sort.cuh>
#include <cub_ext/device/one_call.cuh>

#include "support/sorts.cuh"

using namespace test;

namespace {

/// `a < b`, which NaNs make inconsistent, or that within a tolerance, or an answer that follows from nothing.
struct flawed_less {
  int flaw;

  __host__ __device__ bool operator()(float a, float b) const {
    if (flaw == 0) return a < b;
    if (flaw == 1) return a < b - 3;
    const auto bits = [](float key) { return cub_ext::detail::from_bytes<std::uint32_t>(&key); };
    return (bits(a) * 3ULL + bits(b)) * 0x9e3779b97f4a7c15 >> 63 != 0;
  }
};

/// Sorted or not, with anything from one NaN to mostly NaNs.
std::vector<float> keys_with_nans(draw& random, std::size_t size, bool are_sorted) {
  std::vector<float> keys = random.fractions<float>(size);
  if (are_sorted) std::sort(keys.begin(), keys.end());
  const std::size_t one_in = random.chance(3) ? size + 1 : std::size_t{2} << random.below(10);
  for (float& key : keys) key = random.chance(one_in) ? NAN : key;
  if (size > 0) keys[random.below(size)] = NAN;
  return keys;
}

/// Each number is there once, beside the key that it had. It lies in the same row of `row_size` as before.
template <class Number>
void require_each_once(const device_buffer<float>& found_keys, const device_buffer<Number>& found_numbers,
                       const std::vector<float>& keys, std::size_t row_size = SIZE_MAX) {
  std::vector<std::size_t> order;
  for (const Number& number : found_numbers.to_host()) order.push_back(first_word(number));
  std::vector<bool> is_seen(keys.size());
  std::size_t right = 0;
  for (; right < order.size(); ++right) {
    const std::size_t source = order[right];
    if (source >= keys.size() || is_seen[source] || source / row_size != right / row_size) break;
    is_seen[source] = true;
  }
  REQUIRE(right == keys.size());
  require_in_order(found_keys, keys, order);
}

template <class Number>
void check_merge(draw& random, std::size_t first_size, std::size_t second_size) {
  std::vector<float> keys = keys_with_nans(random, first_size, !random.chance(3));
  const std::vector<float> second = keys_with_nans(random, second_size, !random.chance(3));
  keys.insert(keys.end(), second.begin(), second.end());
  const device_buffer<float> in(keys, random.shift());
  const device_buffer<Number> numbers(numbered<Number>(keys.size()));
  const device_buffer<float> out(keys.size());
  const device_buffer<Number> numbers_out(keys.size());
  RUN(DeviceMerge::MergePairs, in.data(), numbers.data(), first_size, in.data() + first_size,
      numbers.data() + first_size, second_size, out.data(), numbers_out.data(),
      flawed_less{static_cast<int>(random.below(3))});
  require_each_once(out, numbers_out, keys);
}

/// Groups of `Threads` each sort a tile. A block has several only if they are logical warps.
template <int Threads, int Items, int Groups = 1>
struct tile_shape {
  using sorter = std::conditional_t<(Groups > 1), cub_ext::WarpMergeSort<float, Items, Threads, std::uint64_t>,
                                    cub_ext::BlockMergeSort<float, Threads, Items, std::uint64_t>>;
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int groups = Groups;
};

/// Each group sorts its `valid` pairs.
template <class Shape>
__global__ void sort_tiles(float* keys, std::uint64_t* numbers, int valid, flawed_less less) {
  using sorter = typename Shape::sorter;
  const int group = static_cast<int>(threadIdx.x) / Shape::threads;
  const int rank = static_cast<int>(threadIdx.x) % Shape::threads;
  const int first = group * valid;
  auto* const storage = reinterpret_cast<typename sorter::TempStorage*>(cub_ext::detail::dynamic_shared());
  float own_keys[Shape::items] = {};
  std::uint64_t own_numbers[Shape::items] = {};
  cub_ext::LoadDirectBlocked(rank, keys + first, own_keys, valid);
  cub_ext::LoadDirectBlocked(rank, numbers + first, own_numbers, valid);
  if (valid == Shape::threads * Shape::items) {
    sorter(storage[group]).Sort(own_keys, own_numbers, less);
  } else {
    sorter(storage[group]).Sort(own_keys, own_numbers, less, valid);
  }
  cub_ext::StoreDirectBlocked(rank, keys + first, own_keys, valid);
  cub_ext::StoreDirectBlocked(rank, numbers + first, own_numbers, valid);
}

}  // namespace

TEST_CASE("A merge keeps every item, also of unsorted inputs", "[merge]") {
  for_each_draw([](draw& random) { check_merge<std::uint32_t>(random, random.size<float>(), random.size<float>()); });
}

TEST_CASE("A merge keeps every item where most of its tiles are cut beforehand", "[merge]") {
  const std::size_t size = cub_ext::detail::self_searching_tiles * 60;  // A tile has 64 of these items.
  draw random(GENERATE(1, 2, 3));
  disturb(random);
  check_merge<bytes_400::item>(random, size, random.below(size));
}

TEMPLATE_TEST_CASE("A sort keeps every item", "[merge_sort]", bytes_4, bytes_48) {
  using number = typename TestType::item;
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::vector<float> keys = keys_with_nans(random, sort_size(random, sizeof(number)), random.chance(4));
    const device_buffer<float> sorted(keys);
    const device_buffer<number> numbers(numbered<number>(keys.size()));
    RUN(DeviceMergeSort::SortPairs, sorted.data(), numbers.data(), keys.size(),
        flawed_less{static_cast<int>(random.below(3))}, plan);
    require_each_once(sorted, numbers, keys);
  });
}

TEST_CASE("A segmented sort keeps every item in its own segment", "[segmented_sort]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t row_size = 1 + random.below(std::size_t{8} << random.below(9));
    const std::size_t rows = 1 + sort_size(random, 8) / row_size;
    const std::vector<float> keys = keys_with_nans(random, rows * row_size, false);
    std::vector<int> offsets(rows + 1);
    for (std::size_t row = 0; row <= rows; ++row) offsets[row] = static_cast<int>(row * row_size);
    const device_buffer<int> bounds(offsets);
    const device_buffer<float> sorted(keys);
    const device_buffer<std::uint32_t> numbers(numbered<std::uint32_t>(keys.size()));
    const flawed_less less{static_cast<int>(random.below(3))};
    run_two_phase([&](void* storage, std::size_t& bytes) {  // No call that takes storage has a comparator for segments.
      return cub_ext::detail::sort_segments_in_place(cub_ext::detail::context_in(plan, storage, bytes), sorted.data(),
                                                     numbers.data(), keys.size(), bounds.data(), rows,
                                                     bounds.data() + 1, less);
    });
    require_each_once(sorted, numbers, keys, row_size);
  });
}

TEMPLATE_TEST_CASE("A block's or a warp's sort keeps every item", "[block]", (tile_shape<256, 5>), (tile_shape<150, 3>),
                   (tile_shape<32, 4, 3>), (tile_shape<8, 7, 8>)) {
  constexpr int tile_items = TestType::threads * TestType::items;
  constexpr int storage_bytes = TestType::groups * sizeof(typename TestType::sorter::TempStorage);
  for_each_draw([](draw& random) {
    const int valid = random.chance(2) ? tile_items : 1 + static_cast<int>(random.below(tile_items));
    const std::vector<float> keys = keys_with_nans(random, std::size_t{TestType::groups} * valid, false);
    const device_buffer<float> sorted(keys);
    const device_buffer<std::uint64_t> numbers(numbered<std::uint64_t>(keys.size()));
    REQUIRE_CUDA(cub_ext::detail::launch(sort_tiles<TestType>, {1, TestType::threads * TestType::groups, storage_bytes},
                                         sorted.data(), numbers.data(), valid,
                                         flawed_less{static_cast<int>(random.below(3))}));
    require_each_once(sorted, numbers, keys, valid);
  });
}

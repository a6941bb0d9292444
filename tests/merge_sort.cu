#include <thrust/iterator/reverse_iterator.h>

#include <cub_ext/device/device_merge_sort.cuh>

#include "support/sorts.cuh"

using namespace test;

namespace {

template <class T>
std::vector<T> keyed_items(draw& random, std::size_t size) {
  std::vector<T> made;
  made.reserve(size);
  for (const std::uint64_t key : key_bits(random, size, format<T>::half))
    made.push_back(format<T>::make(key, 2 * made.size()));
  return made;
}

template <class T>
std::vector<std::size_t> order_by_key(const std::vector<T>& items) {
  return stable_order(
      items.size(), [&](std::size_t a, std::size_t b) { return format<T>::key(items[a]) < format<T>::key(items[b]); });
}

/// `>=`, which orders only distinct keys, or an answer that follows from nothing.
struct loose_order {
  bool is_erratic;
  witness::handle witnessed;

  __host__ __device__ bool operator()(std::uint64_t a, std::uint64_t b) const {
    witnessed.see(a, b);
    if (a == b) witnessed.add(1);
    return is_erratic ? (a * 3 + b) * 0x9e3779b97f4a7c15 >> 63 != 0 : a >= b;
  }
};

}  // namespace

TEMPLATE_TEST_CASE("Sorts by a comparator are stable", "[merge_sort]", bytes_4, bytes_12, bytes_200, bytes_400) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const auto items = keyed_items<item>(random, sort_size(random, sizeof(item)));
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> out(items.size(), random.shift());
    const witness user;
    const bool copies = random.chance(2);
    if (copies) {
      RUN(DeviceMergeSort::SortKeysCopy, in.data(), out.data(), items.size(), by_key{user.get()}, plan);
    } else {
      RUN(DeviceMergeSort::StableSortKeys, in.data(), items.size(), by_key{user.get()}, plan);
    }
    require_in_order(copies ? out : in, items, order_by_key(items));
  });
}

TEST_CASE("A tile that is in order, or in reversed runs, or nearly so, is sorted stably", "[merge_sort]") {
  using item = bytes_12::item;
  for_each_draw([](draw& random) {
    planning plan;
    plan.thresholds.merged_items = 0;
    const std::size_t size = 2 + random.below(2500);
    const std::size_t run = random.chance(3) ? 1 : 1 + random.below(size);
    const std::size_t overlap = random.below(3);  // One makes neighbouring runs tie, and two makes them cross.
    std::vector<std::uint64_t> keys(size);
    for (std::size_t index = 0; index < size; ++index)
      keys[index] = index / run * (run - std::min(overlap, run)) + run - index % run;
    if (random.chance(3)) keys[random.below(size)] = keys[random.below(size)];
    CAPTURE(size, run, overlap);
    std::vector<item> items;
    items.reserve(size);
    for (const std::uint64_t key : keys) items.push_back(format<item>::make(key, 2 * items.size()));
    const device_buffer<item> sorted(items);
    const witness user;
    RUN(DeviceMergeSort::StableSortKeys, sorted.data(), size, by_key{user.get()}, plan);
    require_in_order(sorted, items, order_by_key(items));
  });
}

struct descending {
  __host__ __device__ bool operator()(std::uint32_t a, std::uint32_t b) const { return a > b; }
};

TEST_CASE("Sorts are right on both sides of the sizes that have larger blocks", "[merge_sort]") {
  const bool has_small_blocks = !on_gpu || GENERATE(false, true);
  const std::size_t size = GENERATE(3, 8, 16, 30, 36) * (has_small_blocks ? 1000 : 128000);
  CAPTURE(size);
  draw random(size);
  planning plan;
  plan.thresholds.most_finish_threads = has_small_blocks ? 32 : 1024;
  plan.thresholds.merged_items = 0;
  auto keys = random.items<std::uint32_t>(size);
  const device_buffer items(keys);
  RUN(DeviceMergeSort::SortKeys, items.data(), size, descending{}, plan);
  std::sort(keys.begin(), keys.end(), descending{});
  require_only(items, keys);
}

TEST_CASE("Pairs go through any iterators, with a comparator that looks things up", "[merge_sort]") {
  using value = record<std::uint8_t, 3>;
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t capacity = sort_size(random, 64);
    auto keys = keyed_items<std::uint32_t>(random, capacity);
    const auto values = numbered<value>(capacity);
    const device_buffer<std::uint32_t> keys_in(keys);
    const device_buffer<value> values_in(values);
    keys.resize(capacity - random.below(capacity / 2 + 1));
    const device_buffer<std::uint32_t> keys_out(keys.size());
    const device_buffer<value> values_out(capacity);
    const device_buffer<std::size_t> count(std::vector{keys.size()});
    const witness user;
    RUN(DeviceMergeSort::SortPairsCopy, fancy_4::in(keys_in), values_in.data(),
        thrust::make_reverse_iterator(keys_out.data() + keys.size()), values_out.data(),
        cub_ext::args::deferred(count.data(), cub_ext::args::bounds(0, static_cast<std::int64_t>(capacity))),
        looking_up<by_key>{{user.get()}}, plan);
    auto order = order_by_key(keys);
    require_in_order(values_out, values, order);
    std::reverse(order.begin(), order.end());
    require_in_order(keys_out, keys, order);
  });
}

struct counted_at_most {
  unsigned* calls;

  __device__ bool operator()(std::uint32_t a, std::uint32_t b) const {
    atomicAdd(calls, 1U);
    return a <= b;
  }
};

TEST_CASE("Under `<=`, keys that equal a splitter need no more sorting", "[merge_sort]") {
  draw random(2);
  planning plan;
  plan.thresholds.merged_items = 0;
  std::vector<std::uint32_t> keys(100000);
  for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(random.below(3));
  const device_buffer<std::uint32_t> items(keys);
  const device_buffer<unsigned> calls(std::vector{0U});
  RUN(DeviceMergeSort::SortKeys, items.data(), keys.size(), counted_at_most{calls.data()}, plan);
  std::sort(keys.begin(), keys.end());
  require_only(items, keys);
  // One level takes nine comparisons for each key, and its sample a few. Sorting a bucket would take over ten more.
  REQUIRE(calls.to_host()[0] < 13 * keys.size());
}

TEST_CASE("A tile that is in order or reversed is not merged", "[merge_sort]") {
  const bool is_reversed = GENERATE(false, true);
  planning plan;
  plan.thresholds.merged_items = 0;
  std::vector<std::uint32_t> keys(1000);
  std::iota(keys.begin(), keys.end(), 0);
  const device_buffer<std::uint32_t> items(is_reversed ? std::vector(keys.rbegin(), keys.rend()) : keys);
  const device_buffer<unsigned> calls(std::vector{0U});
  RUN(DeviceMergeSort::SortKeys, items.data(), keys.size(), counted_at_most{calls.data()}, plan);
  require_only(items, keys);
  REQUIRE(calls.to_host()[0] < 2 * keys.size());
}

#ifdef __CUDACC__
TEST_CASE("The host sees whether a lambda captures a pointer, and sorts by either kind", "[merge_sort]") {
  draw random(4);
  auto keys = random.items<std::uint32_t>(150000);
  const device_buffer<std::uint32_t> items(keys);
  const device_buffer<int> stored_shift(std::vector{3});
  const int* const where = stored_shift.data();
  const int shift = stored_shift.to_host()[0] + 4;
  const auto by_number = [=] __host__ __device__(std::uint32_t a, std::uint32_t b) { return a >> shift < b >> shift; };
  const auto by_pointer = [=] __host__
                          __device__(std::uint32_t a, std::uint32_t b) { return a >> *where < b >> *where; };
  REQUIRE_FALSE(cub_ext::detail::captures_may_read_memory<std::decay_t<decltype(by_number)>>);
  REQUIRE(cub_ext::detail::captures_may_read_memory<std::decay_t<decltype(by_pointer)>>);

  RUN(DeviceMergeSort::SortKeys, items.data(), keys.size(), by_number);
  std::stable_sort(keys.begin(), keys.end(), by_number);
  require_only(items, keys);
  RUN(DeviceMergeSort::SortKeys, items.data(), keys.size(), by_pointer);
  std::stable_sort(keys.begin(), keys.end(), [](std::uint32_t a, std::uint32_t b) { return a >> 3 < b >> 3; });
  require_only(items, keys);
}
#endif

TEST_CASE("No key meets itself, and an inconsistent comparator loses none", "[merge_sort]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    std::vector<std::uint64_t> keys(sort_size(random, 8));
    for (std::size_t index = 0; index < keys.size(); ++index)
      keys[index] = format<std::uint64_t>::make(index * 2654435761, 1);
    const device_buffer<std::uint64_t> items(keys);
    const witness user;
    const bool is_erratic = random.chance(2);
    RUN(DeviceMergeSort::SortKeys, items.data(), keys.size(), loose_order{is_erratic, user.get()}, plan);
    std::sort(keys.begin(), keys.end(), std::greater<>{});
    if (is_erratic) {
      auto found = items.to_host();
      std::sort(found.begin(), found.end(), std::greater<>{});
      REQUIRE(first_difference(found, keys) == -1);
    } else {
      require_only(items, keys);
      REQUIRE(user.predicate_calls() == 0);
    }
  });
}

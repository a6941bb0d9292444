// Outputs that overlap inputs in the ways that work with CUB and Thrust at every size.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cub_ext/cub_ext.cuh>

#include "support/sorts.cuh"

using namespace test;
using word = std::uint32_t;

namespace {

/// Enough tiles that calls take their plans for large inputs, and that late tiles start after early ones have written.
std::size_t large_size(draw& random) { return on_gpu ? 3000000 + random.below(9000000) : 60000 + random.below(60000); }

void require_front(const device_buffer<word>& found, const std::vector<word>& expected) {
  REQUIRE(first_difference(found.to_host(expected.size()), expected) == -1);
}

/// Runs `body(draw)` under each schedule.
template <class Body>
void for_each_large_draw(Body body) {
  unsigned seed = 0;
  for_each_schedule([&] {
    draw random(++seed);
    body(random);
  });
}

}  // namespace

TEST_CASE("Arrays are apart only if the host can see it", "[aliasing]") {
  using cub_ext::detail::are_apart;
  using cub_ext::detail::span_of;
  word items[8] = {};
  const auto pairs = thrust::make_zip_iterator(items, items + 4);
  const auto read = thrust::make_transform_iterator(items, fancy_4::read{});
  CHECK(are_apart(span_of(items, 4), span_of(items + 4, 4)));
  CHECK(are_apart(span_of(pairs, 2), span_of(items + 2, 2)));
  CHECK(are_apart(span_of(thrust::counting_iterator<int>(0), 8), span_of(items, 8)));
  CHECK(are_apart(span_of(read, 8), span_of(thrust::make_discard_iterator(), 8)));
  CHECK_FALSE(are_apart(span_of(items + 4, 4), span_of(items, 5)));
  CHECK_FALSE(are_apart(span_of(items + 5, 1), span_of(pairs, 2)));
  CHECK_FALSE(are_apart(span_of(read, 4), span_of(items + 4, 4)));
  CHECK_FALSE(are_apart(span_of(items, 4), span_of(write_only<fancy_4::write>{{items + 4}}, 4)));
}

TEST_CASE("A selection by flags may write over its items, or before them, through any iterators", "[aliasing]") {
  const int form = GENERATE(0, 1, 2);
  for_each_large_draw([&](draw& random) {
    const std::size_t size = large_size(random);
    const std::size_t lead = form == 0 ? 3 : 0;
    const std::vector<word> items = numbered<word>(size + lead);
    std::vector<unsigned char> keeps(size);
    std::vector<word> expected;
    for (std::size_t index = 0; index < size; ++index) {
      keeps[index] = index > 0 && !random.chance(100) ? 1 : 0;
      if (keeps[index] != 0) expected.push_back(items[lead + index]);
    }
    const device_buffer<word> rows(items);
    const device_buffer<word> other(size);
    const device_buffer<unsigned char> flags(keeps);
    const device_buffer<std::int64_t> count(1);
    const auto both = thrust::make_zip_iterator(rows.data(), other.data());
    if (form == 0) RUN(DeviceSelect::Flagged, rows.data() + lead, flags.data(), rows.data(), count.data(), size);
    if (form == 1) RUN(DeviceSelect::Flagged, fancy_4::in(rows), flags.data(), rows.data(), count.data(), size);
    if (form == 2) RUN(DeviceSelect::Flagged, both, flags.data(), both, count.data(), size);
    require_front(rows, expected);
  });
}

TEST_CASE("An intersection or a difference may write over an input", "[aliasing]") {
  const bool intersects = GENERATE(false, true);
  const std::size_t ratio = GENERATE(1, 200);  // The second is a small input's look-ups, if it were apart.
  for_each_large_draw([&](draw& random) {
    const std::size_t size = large_size(random);
    const std::vector<word> first = random.sorted<word>(size / ratio, 300);
    const std::vector<word> second = random.sorted<word>(size, ratio == 1 ? 400 : 30000);
    std::vector<word> expected;
    const auto sink = std::back_inserter(expected);
    const device_buffer<word> a(first);
    const device_buffer<word> b(second);
    const device_buffer<std::int64_t> count(1);
    const device_buffer<word>& out = intersects && random.chance(2) ? b : a;
    if (intersects) {
      std::set_intersection(first.begin(), first.end(), second.begin(), second.end(), sink, by_key{});
      RUN(DeviceSetOperations::Intersection, a.data(), a.size(), b.data(), b.size(), out.data(), count.data(),
          by_key{});
    } else {
      std::set_difference(first.begin(), first.end(), second.begin(), second.end(), sink, by_key{});
      RUN(DeviceSetOperations::Difference, a.data(), a.size(), b.data(), b.size(), out.data(), count.data(), by_key{});
    }
    REQUIRE(count.front() == static_cast<std::int64_t>(expected.size()));
    require_front(out, expected);
  });
}

TEST_CASE("Bounds may replace their needles", "[aliasing]") {
  const bool are_sorted = GENERATE(false, true);
  for_each_large_draw([&](draw& random) {
    std::vector<word> items = numbered<word>(large_size(random) / 4);
    for (word& item : items) item = 9000000 + 3 * item;
    std::vector<word> needles(items.size());
    for (word& needle : needles) needle = static_cast<word>(9000000 + random.below(3 * items.size()));
    if (are_sorted) std::sort(needles.begin(), needles.end());
    const device_buffer<word> range(items);
    const device_buffer<word> values(needles);
    if (are_sorted) {
      RUN(DeviceFind::LowerBoundSortedValues, range.data(), range.size(), values.data(), values.size(), values.data(),
          cuda::std::less<>{});
    } else {
      RUN(DeviceFind::LowerBound, range.data(), range.size(), values.data(), values.size(), values.data(),
          cuda::std::less<>{});
    }
    for (word& needle : needles) needle = (needle - 9000000 + 2) / 3;
    require_front(values, needles);
  });
}

TEST_CASE("Runs may be written over their keys and values", "[aliasing]") {
  const bool reduces = GENERATE(false, true);
  for_each_large_draw([&](draw& random) {
    const std::vector<word> items = random.runs<word>(large_size(random), random.chance(2) ? 1 : 3, /*identical=*/true);
    std::vector<word> expected_keys;
    std::vector<word> expected_lengths;
    for (const word item : items) {
      if (expected_keys.empty() || expected_keys.back() != item) {
        expected_keys.push_back(item);
        expected_lengths.push_back(0);
      }
      ++expected_lengths.back();
    }
    const device_buffer<word> keys(items);
    const device_buffer<word> ones(std::vector<word>(items.size(), 1));
    const device_buffer<std::int64_t> count(1);
    if (reduces) {
      RUN(DeviceReduce::ReduceByKey, keys.data(), keys.data(), ones.data(), ones.data(), count.data(),
          cuda::std::plus<>{}, items.size());
    } else {
      RUN(DeviceRunLengthEncode::Encode, keys.data(), keys.data(), ones.data(), count.data(), items.size());
    }
    require_front(keys, expected_keys);
    require_front(ones, expected_lengths);
  });
}

TEST_CASE("A scan may write before its input, and a reduction into it", "[aliasing]") {
  for_each_large_draw([](draw& random) {
    const std::size_t size = large_size(random);
    const device_buffer<word> items(std::vector<word>(size + 1, 1));
    RUN(DeviceScan::ExclusiveSum, items.data() + 1, items.data(), size);
    require_front(items, numbered<word>(size));
    RUN(DeviceReduce::Max, items.data(), items.data() + size - 1, size - 1);
    REQUIRE(items.to_host()[size - 1] == size - 2);
  });
}

TEST_CASE("A segmented reduction may write over its begins or its ends", "[aliasing]") {
  const bool replaces_begins = GENERATE(false, true);
  for_each_large_draw([&](draw& random) {
    const std::size_t size = large_size(random);
    const std::size_t longest = random.chance(2) ? 8 : size / 4;
    std::vector<word> begins;
    std::vector<word> ends;
    std::vector<word> lengths;
    for (std::size_t begin = 0; begin < size; begin = ends.back()) {
      begins.push_back(static_cast<word>(begin));
      ends.push_back(static_cast<word>(std::min(size, begin + random.below(longest))));
      lengths.push_back(ends.back() - begins.back());
    }
    const device_buffer<word> ones(std::vector<word>(size, 1));
    const device_buffer<word> first(begins);
    const device_buffer<word> last(ends);
    const device_buffer<word>& out = replaces_begins ? first : last;
    RUN(DeviceSegmentedReduce::Sum, ones.data(), out.data(), lengths.size(), first.data(), last.data());
    require_front(out, lengths);
  });
}

TEST_CASE("A radix sort's outputs may overlap its inputs in any way", "[aliasing]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t size = sort_size(random, 8);
    std::vector<word> memory = random.items<word>(3 * size);
    const word limit = random.chance(2) ? 1U << 24 : 200;  // An odd number of passes.
    for (word& item : memory) item = item * 2654435761U % limit;
    const device_buffer<word> arrays(memory);

    // The inputs are the first two thirds. The outputs change places with them, or lie anywhere.
    const std::size_t shift = random.chance(2) ? 0 : random.below(size + 1);
    const std::size_t keys_at = shift + (random.chance(2) ? size : 0);
    const std::size_t values_at = 2 * shift + size - keys_at;
    RUN(DeviceRadixSort::SortPairs, arrays.data(), arrays.data() + keys_at, arrays.data() + size,
        arrays.data() + values_at, size, 0, 32, plan);
    std::vector<word> expected = memory;
    const auto order = stable_order(size, [&](std::size_t a, std::size_t b) { return memory[a] < memory[b]; });
    for (std::size_t rank = 0; rank < size; ++rank) {
      expected[keys_at + rank] = memory[order[rank]];
      expected[values_at + rank] = memory[size + order[rank]];
    }
    require_front(arrays, expected);
  });
}

TEST_CASE("Wide values may lie where a radix sort writes its keys", "[aliasing]") {
  using wide = record<word, 9>;
  constexpr std::size_t words_each = sizeof(wide) / sizeof(word);
  draw random(6);
  const std::size_t size = GENERATE(1, 700, 9000);
  const std::vector<word> memory = random.items<word>((words_each + 1) * size);
  const device_buffer<word> arrays(memory);

  // The keys come first and the values after them. In the output, the two have changed places.
  word* const start = arrays.data();
  RUN(DeviceRadixSort::SortPairs, start, start + words_each * size, reinterpret_cast<wide*>(start + size),
      reinterpret_cast<wide*>(start), size);
  std::vector<word> expected(memory.size());
  const auto order = stable_order(size, [&](std::size_t a, std::size_t b) { return memory[a] < memory[b]; });
  for (std::size_t rank = 0; rank < size; ++rank) {
    expected[words_each * size + rank] = memory[order[rank]];
    std::copy_n(&memory[size + order[rank] * words_each], words_each, &expected[rank * words_each]);
  }
  require_front(arrays, expected);
}

#include <numeric>

#include <cub_ext/device/device_segmented_scan.cuh>

#include "support/draws.cuh"

using namespace test;

namespace {

/// Segments that cover `size` items or, with gaps and in a shuffled order, some of them.
struct segments {
  segments(draw& random, std::size_t size, bool scattered) {
    const std::size_t mean = random.run_length();
    const std::size_t empty_streak = random.chance(3) ? 1500 : 2;
    std::vector<std::pair<int, int>> bounds;
    for (std::size_t begin = random.below(3); begin < size;) {
      const std::size_t end = std::min(size, begin + random.below(2 * mean + 1));
      if (!scattered || !random.chance(3)) bounds.emplace_back(begin, end);
      if (random.chance(1 + size / mean / 3))
        bounds.insert(bounds.end(), empty_streak, {end, end - (scattered ? 1 : 0)});
      begin = end;
    }
    for (std::size_t index = 1; scattered && index < bounds.size(); ++index)
      std::swap(bounds[index], bounds[random.below(index + 1)]);
    for (const auto& [begin, end] : bounds) {
      begins.push_back(begin);
      ends.push_back(end);
    }
  }

  std::vector<int> begins, ends;
};

}  // namespace

TEMPLATE_TEST_CASE("Each segment is scanned on its own, and what lies between them is left alone", "[segmented]",
                   bytes_1, bytes_4, bytes_12, bytes_200, bytes_400, fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    auto items = random.items<item>(random.size<item>());
    const segments cut(random, items.size(), random.chance(2));
    const device_buffer<item> data(items, random.shift());
    const device_buffer<int> begins(cut.begins);
    const device_buffer<int> ends(cut.ends);
    const witness user;
    RUN(DeviceSegmentedScan::InclusiveSegmentedScan, TestType::in(data), TestType::out(data), begins.data(),
        ends.data(), begins.size(), compose{user.get()});
    for (std::size_t index = 0; index < begins.size(); ++index) {
      item* const first = items.data() + cut.begins[index];
      std::inclusive_scan(first, std::max(first, items.data() + cut.ends[index]), first, compose{});
    }
    require_only(data, items);
  });
}

TEST_CASE("Results go to the output offsets, and each segment starts from the initial value", "[segmented]") {
  for_each_draw([](draw& random) {
    const auto items = random.items<std::uint64_t>(random.size<std::uint64_t>());
    const segments cut(random, items.size(), random.chance(2));
    const std::uint64_t initial = format<std::uint64_t>::make(5, 3);
    const bool exclusive = random.chance(2);
    std::vector<std::size_t> packed;
    std::vector<std::uint64_t> expected;
    for (std::size_t index = 0; index < cut.begins.size(); ++index) {
      packed.push_back(expected.size());
      const std::uint64_t* const first = items.data() + cut.begins[index];
      const std::uint64_t* const last = std::max(first, items.data() + cut.ends[index]);
      exclusive ? std::exclusive_scan(first, last, std::back_inserter(expected), initial, compose{})
                : std::inclusive_scan(first, last, std::back_inserter(expected), compose{}, initial);
    }
    const device_buffer<std::uint64_t> in(items);
    const device_buffer<std::uint64_t> out(items.size(), random.shift());
    const device_buffer<int> begins(cut.begins);
    const device_buffer<int> ends(cut.ends);
    const device_buffer<std::size_t> out_begins(packed);
    if (exclusive) {
      RUN(DeviceSegmentedScan::ExclusiveSegmentedScan, in.data(), out.data(), begins.data(), ends.data(),
          out_begins.data(), begins.size(), compose{}, initial);
    } else {
      RUN(DeviceSegmentedScan::InclusiveSegmentedScanInit, in.data(), out.data(), begins.data(), ends.data(),
          out_begins.data(), begins.size(), compose{}, initial);
    }
    require_only(out, expected);
  });
}

TEMPLATE_TEST_CASE("One array of offsets marks segments that follow each other", "[segmented]", bytes_1, bytes_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    auto items = random.items<item>(random.size<item>());
    const segments cut(random, items.size(), /*scattered=*/false);
    std::vector<unsigned> bounds(cut.begins.begin(), cut.begins.end());
    bounds.push_back(items.size());
    const device_buffer<item> data(items, random.shift());
    const device_buffer<unsigned> offsets(bounds);
    const witness user;
    RUN(DeviceSegmentedScan::InclusiveSegmentedScan, data.data(), data.data(), offsets.data(), offsets.data() + 1,
        cut.begins.size(), compose{user.get()});
    for (std::size_t index = 0; index < cut.begins.size(); ++index) {
      item* const first = items.data() + cut.begins[index];
      std::inclusive_scan(first, items.data() + cut.ends[index], first, compose{});
    }
    require_only(data, items);
  });
}

TEST_CASE("Few items among many empty segments are scanned, with or without padding", "[segmented]") {
  using item = std::uint32_t;
  for_each_draw([](draw& random) {
    const std::size_t one_in = std::size_t{1} << random.below(13);
    const auto padding = static_cast<int>(random.below(2));
    std::vector<int> begins(random.below(on_gpu ? 600000 : 60000));
    std::vector<int> ends;
    int size = 0;
    for (int& begin : begins) {
      begin = size;
      const int length = random.chance(one_in) ? static_cast<int>(1 + random.below(random.chance(900) ? 3000 : 3)) : 0;
      ends.push_back(size + length);
      size += length > 0 ? length + padding : 0;
    }
    auto items = random.items<item>(size);
    const device_buffer<item> data(items, random.shift());
    const device_buffer<int> begins_in(begins);
    const device_buffer<int> ends_in(ends);
    const witness user;
    RUN(DeviceSegmentedScan::InclusiveSegmentedScan, data.data(), data.data(), begins_in.data(), ends_in.data(),
        begins.size(), compose{user.get()});
    for (std::size_t index = 0; index < begins.size(); ++index)
      std::inclusive_scan(items.data() + begins[index], items.data() + ends[index], items.data() + begins[index],
                          compose{});
    require_only(data, items);
  });
}

TEST_CASE("Segmented sums take one array of offsets", "[segmented]") {
  const device_buffer<int> in(std::vector{1, 2, 3, 4, 5});
  const device_buffer<int> offsets(std::vector{0, 2, 2, 5});
  const device_buffer<int> out(5);
  RUN(DeviceSegmentedScan::ExclusiveSegmentedSum, in.data(), out.data(), offsets.data(), offsets.data() + 1, 3);
  require_only(out, {0, 1, 0, 3, 7});
  RUN(DeviceSegmentedScan::InclusiveSegmentedSum, in.data(), out.data(), offsets.data(), offsets.data() + 1, 3,
      nullptr);
  require_only(out, {1, 3, 3, 7, 12});
}

TEST_CASE("The ring of tile states is reused safely", "[segmented]") {
  using item = bytes_400::item;  // A tile has 64 of these, and the ring 128 slots.
  draw random(1);
  auto items = random.items<item>(64 * 270);
  const device_buffer<item> in(items);
  const device_buffer<int> offsets(std::vector{0, static_cast<int>(items.size())});
  std::inclusive_scan(items.begin(), items.end(), items.begin(), compose{});
  for_each_schedule([&] {
    const device_buffer<item> out(items.size());
    RUN(DeviceSegmentedScan::InclusiveSegmentedScan, bytes_400::in(in), out.data(), offsets.data(), offsets.data() + 1,
        1, compose{});
    require_only(out, items);
  });
}

#include <cub_ext/device/device_batched_topk.cuh>
#include <cub_ext/device/device_topk.cuh>

#include "support/radix_case.cuh"

using namespace test;
namespace args = cub_ext::args;

namespace {

template <class Key>
radix_case<Key> whole_keys(draw& random, std::size_t size, bool descending) {
  radix_case<Key> in(random, size);
  in.descending = descending;
  in.begin_bit = 0;
  in.end_bit = in.bits;
  return in;
}

/// From none to more than there are items.
std::size_t some_k(draw& random, std::size_t size) {
  return random.chance(6) ? size + random.below(3) : random.below(size + 1) >> random.below(10);
}

template <class Key>
std::vector<std::size_t> first_k(const radix_case<Key>& in, std::size_t first, std::size_t last, std::size_t k) {
  auto order = in.order(first, last);
  order.resize(std::min(k, order.size()));
  return order;
}

template <class Positions>
std::vector<std::size_t> ascending(const Positions& positions) {
  std::vector<std::size_t> copy(positions.begin(), positions.end());
  std::sort(copy.begin(), copy.end());
  return copy;
}

struct by_either {
  bool is_consistent;

  __host__ __device__ bool operator()(const reading& a, const reading& b) const {
    return is_consistent ? a.station < b.station : ((a.station * 31 + b.station * 17) & 64) != 0;
  }
};

template <class T>
struct rows_of {
  using value_type = T*;
  T* items;
  std::int64_t pitch;

  __host__ __device__ T* operator[](std::int64_t row) const { return items + row * pitch; }
};

}  // namespace

TEST_CASE("The k greatest are a stable sort's first, with the size and k on the device", "[top_k]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t capacity = sort_size(random, 4);
    const std::size_t size = random.chance(2) ? capacity : random.below(capacity + 1);
    const std::size_t k = some_k(random, size);
    CAPTURE(capacity, size, k);
    const auto in = whole_keys<float>(random, capacity, true);
    const device_buffer<float> keys(in.keys, random.shift());
    const device_buffer<float> out(k);
    const device_buffer<int> positions(k);
    const device_buffer<std::size_t> counts(std::vector{size, k});
    const auto most_k = static_cast<std::int64_t>(k + random.below(3) * k);
    RUN(DeviceTopK::ArgMax, keys.data(), out.data(), positions.data(),
        args::deferred(counts.data(), args::bounds(0, static_cast<std::int64_t>(capacity))),
        args::deferred(counts.data() + 1, args::bounds(0, most_k)), plan);
    const auto order = first_k(in, 0, size, k);
    require_in_order(out, in.keys, order);
    require_only(positions, std::vector<int>(order.begin(), order.end()));
  });
}

TEMPLATE_TEST_CASE("In any order, the k least are the same items", "[top_k]", std::int8_t, std::int64_t, reading) {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t size = sort_size(random, 4);
    const std::size_t k = some_k(random, size);
    CAPTURE(size, k);
    const auto in = whole_keys<TestType>(random, size, false);
    const device_buffer<TestType> keys(in.keys, random.shift());
    const device_buffer<TestType> out(k);
    const device_buffer<std::uint32_t> values(numbered<std::uint32_t>(size));
    const device_buffer<std::uint32_t> values_out(k);
    const auto select = [&](auto... decomposer) {
      RUN(DeviceTopK::MinPairs, keys.data(), out.data(), fancy_4::in(values), fancy_4::out(values_out), size,
          args::any_order(k), decomposer..., plan);
    };
    if constexpr (std::is_class_v<TestType>) {
      select(by_level_and_station{});
    } else {
      select();
    }
    const auto order = first_k(in, 0, size, k);
    const auto found = values_out.to_host(order.size());
    REQUIRE(values_out.untouched_from(order.size()));
    REQUIRE(first_difference(ascending(found), ascending(order)) == -1);
    require_in_order(out, in.keys, {found.begin(), found.end()});
  });
}

TEST_CASE("A few of many keys are found from groups of samples, whatever bits the keys share", "[top_k]") {
  for_each_draw([](draw& random) {
    planning plan = random_planning(random);
    plan.filter_short_segments();
    const std::size_t capacity = (on_gpu ? 530000 : 20000) + random.below(10000);
    const std::size_t size = random.chance(3) ? random.below(capacity) : capacity;
    const std::size_t k = 1 + random.below(40);
    CAPTURE(capacity, size, k);
    const auto in = whole_keys<std::int64_t>(random, capacity, false);
    const device_buffer<std::int64_t> keys(in.keys, random.shift());
    const device_buffer<std::int64_t> out(k);
    const device_buffer<int> positions(k);
    const device_buffer<std::size_t> count(std::vector{size});
    RUN(DeviceTopK::ArgMin, keys.data(), out.data(), positions.data(),
        args::deferred(count.data(), args::bounds(0, static_cast<std::int64_t>(capacity))), k, plan);
    const auto order = first_k(in, 0, size, k);
    require_in_order(out, in.keys, order);
    require_only(positions, std::vector<int>(order.begin(), order.end()));
  });
}

TEST_CASE("Each segment of a batch has its own size and k", "[top_k]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const std::size_t segments = random.chance(2) ? random.below(3)
                                                  : random.below(on_gpu             ? 600
                                                                 : random.chance(6) ? 300
                                                                                    : 12);
    const std::size_t pitch = sort_size(random, 4) / (segments / 2 + 1);
    const std::size_t most_k = some_k(random, pitch);
    CAPTURE(segments, pitch, most_k);
    const auto in = whole_keys<std::uint16_t>(random, segments * pitch, true);
    const device_buffer<std::uint16_t> keys(in.keys);
    const device_buffer<std::uint16_t> out(std::vector<std::uint16_t>(segments * most_k));
    const device_buffer<int> positions(std::vector<int>(segments * most_k));
    std::vector<std::uint16_t> expected(out.size());
    std::vector<int> expected_positions(out.size());
    std::vector<std::uint16_t*> starts, out_starts;
    std::vector<int*> position_starts;
    std::vector<std::size_t> sizes, ks;
    for (std::size_t segment = 0; segment < segments; ++segment) {
      starts.push_back(keys.data() + segment * pitch);
      out_starts.push_back(out.data() + segment * most_k);
      position_starts.push_back(positions.data() + segment * most_k);
      sizes.push_back(random.chance(2) ? pitch : random.below(pitch + 1));
      ks.push_back(random.chance(2) ? most_k : random.below(most_k + 1));
      std::size_t rank = segment * most_k;
      for (const std::size_t index : first_k(in, segment * pitch, segment * pitch + sizes.back(), ks.back())) {
        expected[rank] = in.keys[index];
        expected_positions[rank++] = static_cast<int>(index - segment * pitch);
      }
    }
    const device_buffer inputs(starts), outputs(out_starts);
    const device_buffer position_outputs(position_starts);
    const device_buffer device_sizes(sizes), device_ks(ks);
    RUN(DeviceBatchedTopK::ArgMax, inputs.data(), outputs.data(), position_outputs.data(),
        args::deferred_sequence(device_sizes.data(), args::bounds(0, static_cast<std::int64_t>(pitch))),
        args::deferred_sequence(device_ks.data(), args::bounds(0, static_cast<std::int64_t>(most_k))), segments, plan);
    require_only(out, expected);
    require_only(positions, expected_positions);
  });
}

TEST_CASE("Rows of one length give their first k, with every NaN as the greatest", "[top_k]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const int length = 1 + static_cast<int>(random.below(std::size_t{8} << random.below(on_gpu ? 14 : 10)));
    const int rows = 1 + static_cast<int>(random.below(std::min(on_gpu ? 3000000 / length : 8000 / length, 600) + 1));
    const int k = random.chance(6) ? length : 1 + static_cast<int>(random.below(length) >> random.below(7));
    CAPTURE(rows, length, k);
    auto in = whole_keys<float>(random, std::size_t{1} * rows * length, true);
    if (random.chance(3)) {
      for (float& key : in.keys) key = random.chance(20) ? key : -std::numeric_limits<float>::infinity();
    }
    const device_buffer<float> keys(in.keys, random.shift());
    const device_buffer<float> out(std::size_t{1} * rows * k);
    const device_buffer<int> positions(out.size());
    RUN(DeviceBatchedTopK::ArgMax, rows_of<float>{keys.data(), length}, rows_of<float>{out.data(), k},
        rows_of<int>{positions.data(), k}, length, k, rows, cub_ext::nan_greatest<>{}, plan);
    std::vector<std::size_t> order;
    std::vector<int> expected;
    for (std::size_t first = 0; first < in.keys.size(); first += length) {
      const auto own = stable_order(length, [&](std::size_t a, std::size_t b) {
        const float earlier = in.keys[first + a], later = in.keys[first + b];
        return !std::isnan(later) && (std::isnan(earlier) || earlier > later);
      });
      for (int rank = 0; rank < k; ++rank) {
        order.push_back(first + own[rank]);
        expected.push_back(static_cast<int>(own[rank]));
      }
    }
    require_only(positions, expected);
    require_in_order(out, in.keys, order);
  });
}

TEST_CASE("A comparator chooses as a stable sort by it would, and an inconsistent one still names items", "[top_k]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    const auto size = static_cast<int>(sort_size(random, 4) / 4);
    const auto k = static_cast<int>(std::min<std::size_t>(some_k(random, size), size));
    CAPTURE(size, k);
    const auto in = whole_keys<reading>(random, size, false);
    const device_buffer<reading> keys(in.keys);
    const device_buffer<reading> out(k);
    const device_buffer<int> positions(k);
    const bool is_consistent = !random.chance(4);
    RUN(DeviceTopK::ArgMax, keys.data(), out.data(), positions.data(), size, k, by_either{is_consistent}, plan);
    const auto found = positions.to_host();
    if (is_consistent) {
      auto order =
          stable_order(size, [&](std::size_t a, std::size_t b) { return in.keys[a].station > in.keys[b].station; });
      order.resize(k);
      REQUIRE(first_difference(found, std::vector<int>(order.begin(), order.end())) == -1);
    }
    REQUIRE(std::all_of(found.begin(), found.end(), [&](int position) { return position >= 0 && position < size; }));
    require_in_order(out, in.keys, {found.begin(), found.end()});
  });
}

TEST_CASE("Many segments, of which any may be long, need no storage each for a small k", "[top_k]") {
  const auto storage_for = [](std::size_t segments) {
    std::size_t bytes = 0;
    std::uint16_t** const rows = nullptr;
    REQUIRE_CUDA(cub_ext::DeviceBatchedTopK::ArgMax(
        nullptr, bytes, rows, rows, static_cast<int**>(nullptr),
        args::deferred_sequence(static_cast<std::size_t*>(nullptr), args::bounds(0, 1000000)),
        args::deferred_sequence(static_cast<std::size_t*>(nullptr), args::bounds(0, 10)), segments));
    return bytes;
  };
  for (std::size_t segments = 1; segments < 1000000; segments *= 2)
    REQUIRE(storage_for(segments) <= storage_for(2 * segments));
  REQUIRE(storage_for(1000000) < 30000000);
}

TEST_CASE("A top-k refuses a negative size or k, and positions that cannot number the items", "[top_k]") {
  const device_buffer<std::int8_t> items(200);
  std::int8_t* const first = items.data();
  const auto select = [&](int size, auto k) {
    return cub_ext::DeviceTopK::ArgMin(first, first + 150, first + 170, size, args::any_order(k));
  };
  REQUIRE(select(-1, 1) == cudaErrorInvalidValue);
  REQUIRE(select(9, -1) == cudaErrorInvalidValue);
  REQUIRE(select(129, 1) == cudaErrorInvalidValue);
  REQUIRE(items.untouched_from(0));
  REQUIRE_CUDA(select(128, 1));
  REQUIRE(items.to_host()[170] == 0);
  REQUIRE_CUDA(select(2, SIZE_MAX));
  REQUIRE(items.to_host()[170] + items.to_host()[171] == 1);
}

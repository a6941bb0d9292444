// DeviceFind and DeviceJoin.
#include <thrust/iterator/counting_iterator.h>

#include <cub_ext/device/one_call.cuh>

#include "support/draws.cuh"
#include "support/launches.cuh"

using namespace test;
namespace args = cub_ext::args;
using word = std::uint32_t;
using indices = std::vector<int>;

/// A needle's key counts in tens, and it has no order of its own.
struct needle {
  std::int64_t tens;
};

/// Takes an item and a needle, but never two of a kind.
struct across_scales {
  witness::handle witnessed{};

  template <class T>
  __host__ __device__ bool operator()(const T& item, needle sought) const {
    witnessed.see(item);
    return static_cast<std::int64_t>(format<T>::key(item)) * 10 < sought.tens;
  }
  template <class T>
  __host__ __device__ bool operator()(needle sought, const T& item) const {
    witnessed.see(item);
    return sought.tens < static_cast<std::int64_t>(format<T>::key(item)) * 10;
  }
};

struct key_is {
  std::uint64_t key;
  witness::handle witnessed;

  template <class T>
  __host__ __device__ bool operator()(const T& item) const {
    witnessed.see(item);
    witnessed.add(1);
    return format<T>::key(item) == key;
  }
};

namespace {

/// Sorted items, and sorted needles that may lie between them and off both ends. Either may be far fewer.
template <class T>
struct haystack {
  haystack(draw& random, std::size_t size, std::size_t count, std::uint64_t distinct)
      : items(random.sorted<T>(size, distinct)), needles(count) {
    for (needle& each : needles) each.tens = static_cast<std::int64_t>(random.below(2 * distinct + 4)) * 5 - 10;
    std::sort(needles.begin(), needles.end(), [](needle a, needle b) { return a.tens < b.tens; });
  }

  static haystack drawn(draw& random) {
    const std::size_t total = random.size<T>();
    const std::size_t part = random.below(total / (random.chance(3) ? 200 : 1) + 1);
    const std::size_t size = random.chance(2) ? part : total - part;
    return {random, size, total - size, std::min(1 + total / random.run_length(), format<T>::keys)};
  }

  std::pair<indices, indices> bounds() const {
    std::pair<indices, indices> found;
    for (const needle each : needles) {
      const auto [lower, upper] = std::equal_range(items.begin(), items.end(), each, across_scales{});
      found.first.push_back(static_cast<int>(lower - items.begin()));
      found.second.push_back(static_cast<int>(upper - items.begin()));
    }
    return found;
  }

  std::vector<T> items;
  std::vector<needle> needles;
};

/// A size on the device, with room to spare.
struct size_on_device {
  explicit size_on_device(std::size_t size)
      : cell(std::vector{static_cast<std::int64_t>(size)}), most(size + size / 2) {}
  auto get() const { return args::deferred(cell.data(), args::bounds(0, static_cast<std::int64_t>(most))); }

  device_buffer<std::int64_t> cell;
  std::size_t most;
};

template <class Kind>
void check_equal_range(const haystack<typename Kind::item>& in, bool is_sorted, std::size_t shift) {
  const witness user;
  const device_buffer items(in.items, shift);
  const device_buffer needles(in.needles, shift / 2);
  const device_buffer<int> lower(needles.size(), shift / 3);
  const device_buffer<int> upper(needles.size());
  const size_on_device size(items.size());
  const size_on_device count(needles.size());
  if (is_sorted) {
    RUN(DeviceFind::EqualRangeSortedValues, Kind::in(items), size.get(), needles.data(), count.get(), lower.data(),
        upper.data(), across_scales{user.get()});
  } else {
    RUN(DeviceFind::EqualRange, Kind::in(items), size.get(), needles.data(), count.get(), lower.data(), upper.data(),
        across_scales{user.get()});
  }
  const auto expected = in.bounds();
  require_only(lower, expected.first);
  require_only(upper, expected.second);
}

}  // namespace

TEMPLATE_TEST_CASE("Both bounds agree with std::equal_range", "[search]", bytes_3, bytes_4, bytes_12, bytes_400,
                   fancy_4) {
  for_each_draw([](draw& random) {
    auto in = haystack<typename TestType::item>::drawn(random);
    const bool is_sorted = !random.chance(4);
    if (!is_sorted) std::reverse(in.needles.begin(), in.needles.end());
    check_equal_range<TestType>(in, is_sorted, random.shift());
  });
}

TEST_CASE("Sorted needles in more tiles than search for themselves", "[search]") {
  draw random(1);
  const std::size_t size = cub_ext::detail::self_searching_tiles * 70;  // A tile has 128 of these items.
  check_equal_range<bytes_400>({random, size, size + 99, GENERATE(3U, 60000U)}, true, 0);
}

TEMPLATE_TEST_CASE("Many needles are guided by their neighbours, or by an index", "[search]", bytes_4, bytes_12) {
  draw random(2);
  haystack<typename TestType::item> in(random, cub_ext::detail::least_guided_bytes / 4 + 3,
                                       cub_ext::detail::least_guided_needles + 5, 30000);
  auto& needles = in.needles;
  const auto stir = [&](std::size_t first, std::size_t width, std::size_t swaps) {
    while (swaps-- > 0) std::swap(needles[first + random.below(width)], needles[first + random.below(width)]);
  };
  // Some needles are clustered, and a few are far from their neighbours. Where many are, there is an index.
  for (std::size_t first = 0; first < needles.size() / 2; first += 9000) stir(first, 5000, 5000);
  stir(0, needles.size(), 300);
  if (sizeof(typename TestType::item) > 4 || GENERATE(false, true))
    stir(needles.size() / 2, needles.size() / 4, 150000);
  require_launches(3, 3, [&] { check_equal_range<TestType>(in, false, 1); });
}

TEST_CASE("Many needles bisect a small range in step", "[search]") {
  draw random(3);
  check_equal_range<bytes_4>({random, GENERATE(0U, 1U, 6U, 1000U), cub_ext::detail::for_each_small_size + 700, 50},
                             false, 0);
}

TEST_CASE("Each single bound calls the comparator as the standard's does", "[search]") {
  for_each_draw([](draw& random) {
    const auto in = haystack<word>::drawn(random);
    const device_buffer items(in.items, random.shift());
    const device_buffer needles(in.needles, random.shift());
    const device_buffer<int> lower(needles.size());
    const device_buffer<int> upper(needles.size());
    const args::counted range(items.data(), items.size());
    const args::counted values(needles.data(), needles.size());
    if (random.chance(3)) {
      cub_ext::lower_bound(range, values, lower.data(), across_scales{});
      cub_ext::upper_bound(range, values, upper.data(), across_scales{});
    } else {
      cub_ext::lower_bound_sorted_values(range, values, lower.data(), across_scales{});
      cub_ext::upper_bound_sorted_values(range, values, upper.data(), across_scales{});
    }
    const auto expected = in.bounds();
    require_only(lower, expected.first);
    require_only(upper, expected.second);
  });
}

TEST_CASE("Sorted keys give offsets for absent keys too, and keys outside the range are in no segment", "[search]") {
  for_each_draw([](draw& random) {
    const auto num_keys = static_cast<int>(random.size<word>() / (random.chance(2) ? 1 : 1 + random.below(300)));
    indices keys(random.size<word>() / (random.chance(4) ? 100 : 1));
    for (int& key : keys) key = static_cast<int>(random.below(num_keys + 6)) - 3;
    std::sort(keys.begin(), keys.end());
    indices expected;
    for (int key = 0; key <= num_keys; ++key)
      expected.push_back(static_cast<int>(std::lower_bound(keys.begin(), keys.end(), key) - keys.begin()));
    const device_buffer in(keys, random.shift());
    const device_buffer<int> offsets(expected.size() + 1, random.shift());
    const size_on_device count(num_keys);
    cub_ext::sorted_keys_to_offsets(args::counted(in.data(), in.size()), offsets.data(), count.get());
    require_only(offsets, expected);
  });
}

TEMPLATE_TEST_CASE("FindIf gives the first item that passes, or the size", "[search]", bytes_1, bytes_4, bytes_12,
                   fancy_4) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    std::vector<item> items(random.size<item>(), format<item>::make(1, 1));
    std::size_t first = items.size();
    for (std::size_t hits = items.empty() ? 0 : random.below(3) * random.below(9); hits > 0; --hits) {
      const std::size_t place = random.chance(8) ? items.size() - 1 : random.below(items.size());
      items[place] = format<item>::make(2, 1);
      first = std::min(first, place);
    }
    const witness user;
    const device_buffer in(items, random.shift());
    const size_on_device size(items.size());
    RUN(DeviceFind::FindIf, TestType::in(in), size.cell.data(), key_is{2, user.get()}, size.get());
    REQUIRE(size.cell.front() == static_cast<std::int64_t>(first));
    REQUIRE(user.predicate_calls() <= items.size());
  });
}

struct is_past {
  std::int64_t limit;
  __host__ __device__ bool operator()(std::int64_t index) const { return index > limit; }
};

TEST_CASE("FindIf stops early", "[search]") {
  const device_buffer<std::int64_t> index(1);
  cub_ext::find_if(args::counted(thrust::counting_iterator<std::int64_t>(0), std::int64_t{1} << 50), index.data(),
                   is_past{9999});
  REQUIRE(index.front() == 10000);
}

TEST_CASE("Joins agree with nested loops over the matches, within their outputs' bounds", "[join]") {
  for_each_draw([](draw& random) {
    const auto in = haystack<word>::drawn(random);
    const auto [lower, upper] = in.bounds();
    const bool is_left = random.chance(2);
    const std::size_t capacity = random.below(random.chance(3) ? 100 : 100000);
    indices left_rows, right_rows, matched, unmatched;
    std::int64_t pairs = 0;
    for (int row = 0; row < static_cast<int>(lower.size()); ++row) {
      const int matches = upper[row] - lower[row];
      (matches > 0 ? matched : unmatched).push_back(row);
      pairs += std::max(matches, is_left ? 1 : 0);
      for (int rank = 0; rank < std::max(matches, is_left ? 1 : 0) && left_rows.size() < capacity; ++rank) {
        left_rows.push_back(row);
        right_rows.push_back(matches > 0 ? lower[row] + rank : -1);
      }
    }

    const witness user;
    const across_scales less{user.get()};
    const device_buffer left_keys(in.needles, random.shift());
    const device_buffer right_keys(in.items, random.shift());
    const device_buffer<int> left_out(capacity, random.shift());
    const device_buffer<int> right_out(capacity, random.shift());
    const device_buffer<int> rows_out(left_keys.size());
    const args::counted right(right_keys.data(), right_keys.size());
    const size_on_device size(left_keys.size());
    const size_on_device other_size(left_keys.size());
    const args::counted left(left_keys.data(), size.get());
    const args::counted other_left(left_keys.data(), other_size.get());
    if (is_left) {  // Each count overwrites its size.
      cub_ext::left_join(left, right, left_out, right_out, size.cell, less);
      cub_ext::anti_join(other_left, right, rows_out, other_size.cell, less);
    } else {
      cub_ext::inner_join(left, right, left_out, right_out, size.cell, less);
      cub_ext::semi_join(other_left, right, rows_out, other_size.cell, less);
    }
    REQUIRE(size.cell.front() == pairs);
    require_only(left_out, left_rows);
    require_only(right_out, right_rows);
    REQUIRE(other_size.cell.front() == static_cast<std::int64_t>((is_left ? unmatched : matched).size()));
    require_only(rows_out, is_left ? unmatched : matched);
  });
}

TEST_CASE("A join counts more than 2^32 pairs without listing them", "[join]") {
  const device_buffer keys(std::vector<word>(70000, 7));
  const device_buffer<int> left(3);
  const device_buffer<int> right(2);
  const device_buffer<std::int64_t> count(1);
  cub_ext::inner_join(keys, keys, left, right, count);
  REQUIRE(count.front() == 70000LL * 70000);
  require_only(left, {0, 0, 0});
  require_only(right, {0, 1});
}

TEST_CASE("Unsorted inputs give positions inside the inputs", "[search][unsorted]") {
  for_each_draw([](draw& random) {
    const device_buffer first(random.items<word>(random.size<word>()), random.shift());
    const device_buffer second(random.items<word>(random.size<word>()), random.shift());
    const device_buffer<int> left(indices(5000, 0));
    const device_buffer<int> right(indices(5000, 0));
    const device_buffer<std::int64_t> count(1);
    cub_ext::inner_join(first, second, left, right, count);
    REQUIRE(count.front() >= 0);
    const auto written = static_cast<std::size_t>(std::min<std::int64_t>(count.front(), 5000));
    const auto is_within = [](const indices& found, std::size_t size) {
      return std::all_of(found.begin(), found.end(), [=](int index) { return static_cast<std::size_t>(index) < size; });
    };
    REQUIRE(is_within(left.to_host(written), first.size()));
    REQUIRE(is_within(right.to_host(written), second.size()));
  });
}

TEST_CASE("The storage of a search is a small share of its inputs, and never shrinks as they grow", "[search]") {
  const word* const items = nullptr;
  const needle* const needles = nullptr;
  int* const out = nullptr;
  const auto bytes_for = [&](std::size_t size, std::size_t count) {
    std::size_t bytes = 0;
    REQUIRE_CUDA(cub_ext::DeviceFind::LowerBound(nullptr, bytes, items, size, needles, count, out, across_scales{}));
    return bytes;
  };
  for (std::size_t size = 1; size < std::size_t{1} << 36; size += size / 2 + 1) {
    for (const std::size_t count : {std::size_t{1000}, std::size_t{600000}, size}) {
      REQUIRE(bytes_for(size, count) < std::min<std::size_t>(size * sizeof(word) / 20, 11000000) + count / 100 + 65536);
      REQUIRE(bytes_for(size, count) <= std::min(bytes_for(size + size / 2 + 1, count), bytes_for(size, 2 * count)));
    }
  }
}

TEST_CASE("Negative sizes, too little storage and too narrow indices are refused before any launch", "[search]") {
  using cub_ext::DeviceFind;
  const word* const items = nullptr;
  const needle* const needles = nullptr;
  int* const out = nullptr;
  std::int64_t* const count = nullptr;
  const args::bounded rows(out, 0);
  const device_buffer<char> storage(1);
  std::size_t bytes = 1;
  constexpr std::size_t negative = SIZE_MAX;
  constexpr std::size_t few = 1;
  constexpr std::size_t many = std::size_t{1} << 31;
  constexpr across_scales less{};
  require_launches(0, 0, [&] {
    for (const cudaError_t status : {
             DeviceFind::LowerBound(items, negative, needles, few, out, less),
             DeviceFind::LowerBound(items, few, needles, negative, out, less, cudaStream_t{}),
             DeviceFind::LowerBoundSortedValues(items, negative, needles, few, out, less),
             DeviceFind::LowerBoundSortedValues(storage.data(), bytes, items, many, needles, negative, out, less),
             DeviceFind::LowerBoundSortedValues(storage.data(), bytes, items, many, needles, few, out, less),
             DeviceFind::FindIf(thrust::counting_iterator<std::int64_t>(0), count, is_past{0}, std::int64_t{-1}),
             DeviceFind::SortedKeysToOffsets(out, out, many, few),
             cub_ext::DeviceJoin::Inner(items, negative, items, few, rows, rows, count),
             cub_ext::DeviceJoin::Inner(items, few, items, many, rows, rows, count),
         }) {
      REQUIRE(status == cudaErrorInvalidValue);
    }
  });
}

// BlockRadixSort agrees with std::stable_sort, and the example of docs/block-collectives.md works.
#include <cuda_fp16.h>

#include <climits>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <tuple>

#include <cub_ext/block/block.cuh>

#include "support/harness.cuh"

// The simulator has no shared variables. A static one does as well while blocks run one at a time.
#ifndef __CUDACC__
#undef __shared__
#define __shared__ static  // NOLINT(bugprone-reserved-identifier)
#endif

namespace example {

constexpr int threads = 128;
constexpr int per_thread = 4;

// Sorts each tile of 512 items, and replaces it with its running sums.
__global__ void sort_and_sum(unsigned* data, int size) {
  using Load = cub_ext::BlockLoad<unsigned, threads, per_thread, cub_ext::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub_ext::BlockRadixSort<unsigned, threads, per_thread>;
  using Scan = cub_ext::BlockScan<unsigned, threads>;
  using Store = cub_ext::BlockStore<unsigned, threads, per_thread, cub_ext::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;

  const int first = static_cast<int>(blockIdx.x) * threads * per_thread;
  unsigned items[per_thread];
  Load(storage.load).Load(data + first, items, size - first, UINT_MAX);  // The filler sorts last.
  __syncthreads();
  Sort(storage.sort).Sort(items);
  __syncthreads();
  Scan(storage.scan).InclusiveSum(items, items);
  __syncthreads();
  Store(storage.store).Store(data + first, items, size - first);
}

}  // namespace example

namespace {

using cub_ext::detail::item_array;

enum method : std::uint8_t { ascending = 0, descending = 1, to_striped = 2 };

template <class Key, int Method, int Items, int X, int Y = 1>
struct shape {
  using key = Key;
  static constexpr int method = Method, items = Items, x = X, y = Y, threads = X * Y, size = threads * Items;
};

/// Sorts keys alone if `Value` is `NullType`. `order` is passed on.
template <class Shape, class Value, class... Order>
__global__ void sort(typename Shape::key* all_keys, [[maybe_unused]] Value* all_values, Order... order) {
  cub_ext::BlockRadixSort<typename Shape::key, Shape::x, Shape::items, Value, 4, true, cub_ext::BLOCK_SCAN_WARP_SCANS,
                          cudaSharedMemBankSizeFourByte, Shape::y>
      block;
  const int thread = static_cast<int>(threadIdx.x + Shape::x * threadIdx.y);
  const auto call = [&](auto&... arrays) {
    if constexpr (Shape::method == ascending) block.Sort(arrays..., order...);
    if constexpr (Shape::method == descending) block.SortDescending(arrays..., order...);
    if constexpr (Shape::method == to_striped) block.SortBlockedToStriped(arrays..., order...);
    if constexpr (Shape::method == (descending | to_striped)) block.SortDescendingBlockedToStriped(arrays..., order...);
  };
  const auto store = [&](auto* tile, auto& items) {
    if constexpr ((Shape::method & to_striped) != 0) {
      cub_ext::StoreDirectStriped<Shape::threads>(thread, tile, items);
    } else {
      cub_ext::StoreDirectBlocked(thread, tile, items);
    }
  };
  item_array<typename Shape::key, Shape::items> keys;
  cub_ext::LoadDirectBlocked(thread, all_keys, keys.get());
  if constexpr (std::is_same_v<Value, cub_ext::NullType>) {
    call(keys.get());
  } else {
    Value values[Shape::items];
    cub_ext::LoadDirectBlocked(thread, all_values, values);
    call(keys.get(), values);
    store(all_values, values);
  }
  store(all_keys, keys.get());
}

/// The values are the keys' first places, so they show any break in stability. Keys must keep their very bits.
template <class Shape, class Value = int, class Make, class Less, class... Order>
void check_sort(Make make, Less less, Order... order) {
  using Key = typename Shape::key;
  std::mt19937_64 random(Shape::size);
  std::vector<Key> input;
  input.reserve(Shape::size);
  for (int index = 0; index < Shape::size; ++index) input.push_back(make(random()));
  std::vector<int> expected(Shape::size);
  std::iota(expected.begin(), expected.end(), 0);
  const test::device_buffer<Key> keys(input);

  constexpr bool has_values = !std::is_same_v<Value, cub_ext::NullType>;
  using Stored = std::conditional_t<has_values, Value, int>;
  const test::device_buffer<Stored> values(std::vector<Stored>(expected.begin(), expected.end()));
  test::run_kernel(sort<Shape, Value, Order...>, 1, dim3(Shape::x, Shape::y), keys.data(),
                   reinterpret_cast<Value*>(values.data()), order...);

  std::stable_sort(expected.begin(), expected.end(), [&](int a, int b) {
    return (Shape::method & descending) != 0 ? less(input[b], input[a]) : less(input[a], input[b]);
  });
  if (has_values) CHECK(values.to_host() == std::vector<Stored>(expected.begin(), expected.end()));
  const std::vector<Key> result = keys.to_host();
  const auto bytes = [](const Key& key) { return static_cast<const void*>(&key); };
  CHECK(std::equal(result.begin(), result.end(), expected.begin(), [&](const Key& key, int index) {
    return std::memcmp(bytes(key), bytes(input[index]), sizeof(Key)) == 0;
  }));
}

/// 56 bits of fields, and no default constructor.
struct ticket {
  ticket(std::int8_t new_class, float new_price, std::uint16_t new_seat)
      : price(new_price), seat(new_seat), level(new_class) {}

  float price;
  std::uint16_t seat;
  std::int8_t level;
  std::uint8_t ignored = 0;
};

struct ticket_fields {
  __device__ cuda::std::tuple<std::int8_t&, float&, std::uint16_t&> operator()(ticket& key) const {
    return {key.level, key.price, key.seat};
  }
};

}  // namespace

TEMPLATE_TEST_CASE("BlockRadixSort is stable for any number of distinct keys", "[block]",
                   (shape<unsigned, ascending, 8, 256>), (shape<std::int64_t, descending, 3, 25, 4>),
                   (shape<std::int8_t, to_striped, 2, 1024>), (shape<std::int16_t, descending | to_striped, 5, 7>)) {
  const std::uint64_t distinct = GENERATE(1ULL, 3ULL, 300ULL, ~0ULL);
  CAPTURE(distinct);
  const auto make = [=](std::uint64_t bits) {
    return static_cast<typename TestType::key>(bits % distinct * 0x9e3779b97f4a7c15ULL);
  };
  check_sort<TestType>(make, std::less<>{});
}

TEST_CASE("BlockRadixSort sorts keys without values", "[block]") {
  const auto make = [](std::uint64_t bits) { return static_cast<__int128_t>(__uint128_t{bits} << 64 | bits >> 3); };
  check_sort<shape<__int128_t, descending, 2, 48>, cub_ext::NullType>(make, std::less<>{});
  check_sort<shape<char, to_striped, 3, 1>, cub_ext::NullType>([](std::uint64_t bits) { return char(bits); },
                                                               std::less<>{});
}

TEST_CASE("BlockRadixSort looks only at the bits in its range", "[block]") {
  const int begin = GENERATE(0, 5, 23, 32);
  const int end = std::min(32, begin + GENERATE(0, 1, 8, 9, 32));
  CAPTURE(begin, end);
  const auto bits_of = [=](int key) {
    return (static_cast<std::uint64_t>(std::int64_t{key} - INT_MIN) % (1ULL << end)) >> begin;
  };
  check_sort<shape<int, descending, 4, 64>, double>([](std::uint64_t bits) { return static_cast<int>(bits); },
                                                    [&](int a, int b) { return bits_of(a) < bits_of(b); }, begin, end);
}

TEMPLATE_TEST_CASE("BlockRadixSort takes both zeros as equal, and puts NaNs at the end of their sign", "[block]",
                   (shape<float, ascending, 4, 64>), (shape<double, descending, 2, 96>),
                   (shape<__half, ascending, 2, 32>)) {
  using Key = typename TestType::key;
  const auto make = [](std::uint64_t bits) {
    const double magnitudes[] = {0.0, 1e-40, 1.5, static_cast<double>(bits >> 54), HUGE_VAL, std::nan("")};
    const auto key = static_cast<Key>(magnitudes[bits / 2 % 6]);
    auto word = cub_ext::detail::from_bytes<cub_ext::detail::unsigned_of<sizeof(Key)>>(&key);
    word |= bits << (8 * sizeof(Key) - 1);
    return cub_ext::detail::from_bytes<Key>(&word);
  };
  const auto place = [](Key key) {
    const bool negative = reinterpret_cast<const signed char*>(&key)[sizeof(Key) - 1] < 0;
    const auto number = static_cast<double>(key);
    return std::isnan(number) ? std::pair(negative ? -1 : 1, 0.0) : std::pair(0, number);
  };
  check_sort<TestType>(make, [&](Key a, Key b) { return place(a) < place(b); });
}

TEST_CASE("BlockRadixSort orders a decomposer's fields, the first as most significant", "[block]") {
  const auto make = [](std::uint64_t bits) {
    const float prices[] = {-2.5F, -0.0F, 0.0F, 1.0F, 1.0000001F};
    ticket key(static_cast<std::int8_t>(bits % 3 - 1), prices[bits % 5], static_cast<std::uint16_t>(bits >> 8));
    key.ignored = static_cast<std::uint8_t>(bits >> 32);
    return key;
  };
  const auto without_low_bits = [](int dropped) {
    return [=](const ticket& a, const ticket& b) {
      return std::tuple(a.level, a.price, a.seat >> dropped) < std::tuple(b.level, b.price, b.seat >> dropped);
    };
  };
  check_sort<shape<ticket, ascending, 3, 64>, cub_ext::NullType>(make, without_low_bits(0), ticket_fields{});
  // Digits now straddle the fields.
  check_sort<shape<ticket, descending, 3, 64>>(make, without_low_bits(13), ticket_fields{}, 13, 56);
}

TEST_CASE("The documented kernel sorts and sums whole and partial tiles", "[block]") {
#ifndef __CUDACC__
  simulator::current_schedule().resident_blocks = 1;
#endif
  constexpr int tile = example::threads * example::per_thread;
  constexpr int size = 2 * tile + 77;
  std::vector<unsigned> expected(size);
  std::generate(expected.begin(), expected.end(), std::minstd_rand());
  const test::device_buffer<unsigned> data(expected);
  test::run_kernel(example::sort_and_sum, 3, example::threads, data.data(), size);
  for (int first = 0; first < size; first += tile) {
    const auto begin = expected.begin() + first;
    const auto end = begin + std::min(tile, size - first);
    std::sort(begin, end);
    std::partial_sum(begin, end, begin);
  }
  CHECK(data.to_host() == expected);
}

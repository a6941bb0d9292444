// BlockLoad, BlockStore, BlockExchange and BlockShuffle put each item where its layout says.
#include <numeric>
#include <random>
#include <set>

#include <cub_ext/block/block_load.cuh>
#include <cub_ext/block/block_shuffle.cuh>
#include <cub_ext/block/block_store.cuh>

#include "support/harness.cuh"

using cub_ext::detail::item_array;
using cub_ext::detail::static_shared;

/// An item of any size, without a default constructor.
template <class Word, int Words>
struct record {
  __host__ __device__ record(int number) {  // NOLINT(google-explicit-constructor): stands in for a number.
    for (int word = 0; word < Words; ++word) words[word] = static_cast<Word>(number * (word + 1) + word);
  }
  bool operator==(const record& other) const { return std::equal(words, words + Words, other.words); }

  Word words[Words];
};

template <class T, int Items, int X, int Y = 1, int Z = 1>
struct shape {
  using item = T;
  static constexpr int items = Items, x = X, y = Y, z = Z, threads = X * Y * Z, size = threads * Items;

  __device__ static int thread() { return static_cast<int>(threadIdx.x + X * (threadIdx.y + Y * threadIdx.z)); }

  // Each of these maps an index among all threads' items, thread by thread, to a place in the tile.
  static int blocked(int index) { return index; }
  static int striped(int index) { return index % Items * threads + index / Items; }
  static int warp_striped(int index) {
    const int first = index / Items / 32 * 32;
    return first * Items + index % Items * std::min(32, threads - first) + index / Items % 32;
  }

  template <class Number>
  static std::vector<T> tile(Number number) {
    std::vector<T> result;
    result.reserve(size);
    for (int index = 0; index < size; ++index) result.push_back(T(number(index)));
    return result;
  }

  template <class... Parameters, class... Arguments>
  static void run(void (*kernel)(Parameters...), const Arguments&... arguments) {
    test::run_kernel(kernel, 1, dim3(X, Y, Z), arguments...);
  }
};

namespace {

// ---- Exchanges.

enum class change : std::uint8_t {
  to_striped,
  from_striped,
  to_warps,
  from_warps,
  to_blocked,
  scatter,
  guarded,
  flagged
};

template <class Shape, bool TimeSliced>
__global__ void exchange(typename Shape::item* tile, const int* all_ranks, change what) {
  using T = typename Shape::item;
  cub_ext::BlockExchange<T, Shape::x, Shape::items, TimeSliced, Shape::y, Shape::z> block;
  item_array<T, Shape::items> room;
  auto& items = room.get();
  int ranks[Shape::items];
  int flags[Shape::items];
  cub_ext::LoadDirectBlocked(Shape::thread(), tile, items);
  cub_ext::LoadDirectBlocked(Shape::thread(), all_ranks, ranks);
  for (int item = 0; item < Shape::items; ++item) {
    flags[item] = ranks[item] < 0 ? 0 : 2;
    if (what == change::flagged && ranks[item] < 0) ranks[item] = 0;
  }
  if (what == change::to_striped) block.BlockedToStriped(items);
  if (what == change::from_striped) block.StripedToBlocked(items);
  if (what == change::to_warps) block.BlockedToWarpStriped(items);
  if (what == change::from_warps) block.WarpStripedToBlocked(items);
  if (what == change::to_blocked) block.ScatterToBlocked(items, ranks);
  if (what == change::scatter) block.ScatterToStriped(items, ranks);
  if (what == change::guarded) block.ScatterToStripedGuarded(items, ranks);
  if (what == change::flagged) block.ScatterToStripedFlagged(items, ranks, flags);
  cub_ext::StoreDirectBlocked(Shape::thread(), tile, items);
}

template <class Shape, bool TimeSliced>
void check_exchanges() {
  CAPTURE(TimeSliced);
  std::vector<int> ranks(Shape::size);
  std::iota(ranks.begin(), ranks.end(), 0);
  std::shuffle(ranks.begin(), ranks.end(), std::mt19937(1));
  const auto ranked = [&](int index) { return ranks[index]; };
  const auto after = [&](change what, auto from) {
    const test::device_buffer<typename Shape::item> tile(Shape::tile(from));
    Shape::run(exchange<Shape, TimeSliced>, tile.data(), test::device_buffer<int>(ranks).data(), what);
    return tile.to_host();
  };
  CHECK(after(change::to_striped, Shape::blocked) == Shape::tile(Shape::striped));
  CHECK(after(change::from_striped, Shape::striped) == Shape::tile(Shape::blocked));
  CHECK(after(change::to_warps, Shape::blocked) == Shape::tile(Shape::warp_striped));
  CHECK(after(change::from_warps, Shape::warp_striped) == Shape::tile(Shape::blocked));
  CHECK(after(change::to_blocked, ranked) == Shape::tile(Shape::blocked));
  CHECK(after(change::scatter, ranked) == Shape::tile(Shape::striped));

  const int kept = Shape::size / 2;
  std::replace_if(ranks.begin(), ranks.end(), [&](int rank) { return rank >= kept; }, -1);
  for (const change what : {change::guarded, change::flagged}) {
    auto result = after(what, ranked);
    for (int index = 0; index < Shape::size; ++index) {
      if (Shape::striped(index) >= kept) result[index] = Shape::striped(index);
    }
    CHECK(result == Shape::tile(Shape::striped));
  }
}

/// Leaves the tile's places in `storage`, in the order in which shared memory holds them.
template <class Shape>
__global__ void reveal_storage(typename Shape::item* places) {
  using T = typename Shape::item;
  using Exchange = cub_ext::BlockExchange<T, Shape::threads, Shape::items>;
  auto& storage = static_shared<typename Exchange::TempStorage>();
  T items[Shape::items];
  cub_ext::LoadDirectBlocked(Shape::thread(), places, items);
  Exchange(storage).BlockedToStriped(items);
  cub_ext::LoadDirectBlocked(Shape::thread(), reinterpret_cast<const T*>(&storage), items);
  cub_ext::StoreDirectBlocked(Shape::thread(), places, items);
}

// ---- Loads and stores.

inline constexpr int whole_tile = -1;
inline constexpr int filler = 77;

template <class Shape, cub_ext::BlockLoadAlgorithm Algorithm>
__global__ void load(const typename Shape::item* tile, typename Shape::item* out, int valid) {
  using T = typename Shape::item;
  cub_ext::BlockLoad<T, Shape::x, Shape::items, Algorithm, Shape::y, Shape::z> block;
  item_array<T, Shape::items> items;
  if (valid == whole_tile) {
    block.Load(tile, items.get());
  } else {
    block.Load(tile, items.get(), valid, filler);
  }
  cub_ext::StoreDirectBlocked(Shape::thread(), out, items.get());
}

template <class Shape, cub_ext::BlockStoreAlgorithm Algorithm>
__global__ void store(const typename Shape::item* in, typename Shape::item* tile, int valid) {
  using T = typename Shape::item;
  cub_ext::BlockStore<T, Shape::x, Shape::items, Algorithm, Shape::y, Shape::z> block;
  item_array<T, Shape::items> items;
  cub_ext::LoadDirectBlocked(Shape::thread(), in, items.get());
  if (valid == whole_tile) {
    block.Store(tile, items.get());
  } else {
    block.Store(tile, items.get(), valid);
  }
}

template <class Shape, int Algorithm>
void check_load_and_store() {
  using buffer = test::device_buffer<typename Shape::item>;
  const auto layout = Algorithm == cub_ext::BLOCK_LOAD_STRIPED ? Shape::striped : Shape::blocked;
  for (const int valid : {whole_tile, 0, 1, Shape::size / 2 + 1, Shape::size}) {
    for (const int shift : {0, 1}) {
      CAPTURE(Algorithm, valid, shift);
      const int count = valid == whole_tile ? Shape::size : valid;
      auto expected = Shape::tile(Shape::blocked);
      expected.erase(expected.begin() + count, expected.end());
      const buffer held(Shape::size);
      Shape::run(load<Shape, cub_ext::BlockLoadAlgorithm(Algorithm)>, buffer(expected, shift).data(), held.data(),
                 valid);
      CHECK(held.to_host() == Shape::tile([&](int index) { return layout(index) < count ? layout(index) : filler; }));
      const buffer stored(count, shift);
      Shape::run(store<Shape, cub_ext::BlockStoreAlgorithm(Algorithm)>, held.data(), stored.data(), valid);
      CHECK(stored.to_host() == expected);
    }
  }
}

struct squares {
  __device__ int operator[](int index) const { return index * index; }
};

__global__ void convert(double* out) {
  std::int64_t items[2];
  double converted[2];
  cub_ext::BlockLoad<std::int64_t, 40, 2, cub_ext::BLOCK_LOAD_VECTORIZE>().Load(squares{}, items);
  cub_ext::BlockExchange<std::int64_t, 40, 2>().BlockedToStriped(items, converted);
  cub_ext::StoreDirectStriped<40>(static_cast<int>(threadIdx.x), out, converted);
}

// ---- Shuffles.

enum class shuffle : std::uint8_t { select, offset, rotate, up, down };

/// Shuffles in place.
template <class Shape>
__global__ void shuffle_items(typename Shape::item* tile, typename Shape::item* pushed_out, shuffle what,
                              int argument) {
  using T = typename Shape::item;
  cub_ext::BlockShuffle<T, Shape::x, Shape::y, Shape::z> block;
  const int thread = Shape::thread();
  item_array<T, Shape::items> room;
  auto& items = room.get();
  cub_ext::LoadDirectBlocked(thread, tile, items);
  if (what == shuffle::select) block.Select(items[0], items[0], argument - 2 * thread);
  if (what == shuffle::offset) block.Offset(items[0], items[0], argument);
  if (what == shuffle::rotate) block.Rotate(items[0], items[0], argument);
  if (what == shuffle::up) block.Up(items, items, pushed_out[thread]);
  if (what == shuffle::down) block.Down(items, items, pushed_out[thread]);
  cub_ext::StoreDirectBlocked(thread, tile, items);
}

}  // namespace

TEMPLATE_TEST_CASE("BlockExchange moves each item to its place, with or without time slices", "[block]",
                   (shape<int, 8, 64>), (shape<std::uint64_t, 6, 8, 4, 3>), (shape<record<int, 3>, 4, 35, 2>),
                   (shape<record<std::uint8_t, 3>, 5, 64>), (shape<std::uint16_t, 1, 7>), (shape<int, 2, 32>)) {
  check_exchanges<TestType, false>();
  check_exchanges<TestType, true>();
}

TEMPLATE_TEST_CASE("BlockExchange's rows and stripes meet no bank twice", "[block]", (shape<int, 8, 32>),
                   (shape<int, 12, 32>), (shape<int, 16, 32>), (shape<int, 64, 32>), (shape<std::uint64_t, 12, 32>)) {
  using T = typename TestType::item;
  const test::device_buffer<T> buffer(TestType::tile(TestType::blocked));
  TestType::run(reveal_storage<TestType>, buffer.data());
  const std::vector<T> places = buffer.to_host();
  // One access serves as many lanes as fill the 128 bytes of the banks.
  const auto conflicts = [&](int first, int stride, int bytes) {
    std::set<std::size_t> banks;
    for (int lane = 0; lane < 128 / bytes; ++lane) {
      banks.insert((std::find(places.begin(), places.end(), T(first + lane * stride)) - places.begin()) * sizeof(T) %
                   128);
    }
    return 128 / bytes - static_cast<int>(banks.size());
  };
  for (int item = 0; item < TestType::items; ++item) {
    CHECK(conflicts(item * 32, 1, sizeof(T)) == 0);
    for (int lane = 0; lane < 32; lane += 8) CHECK(conflicts(lane * TestType::items + item, TestType::items, 16) == 0);
  }
}

TEMPLATE_TEST_CASE("BlockLoad and BlockStore keep to the valid items, at any alignment", "[block]",
                   (shape<int, 4, 16, 4>), (shape<record<std::uint16_t, 3>, 3, 45>)) {
  check_load_and_store<TestType, cub_ext::BLOCK_LOAD_DIRECT>();
  check_load_and_store<TestType, cub_ext::BLOCK_LOAD_STRIPED>();
  check_load_and_store<TestType, cub_ext::BLOCK_LOAD_VECTORIZE>();
  check_load_and_store<TestType, cub_ext::BLOCK_LOAD_TRANSPOSE>();
  if constexpr (TestType::threads % 32 == 0) {
    check_load_and_store<TestType, cub_ext::BLOCK_LOAD_WARP_TRANSPOSE>();
    check_load_and_store<TestType, cub_ext::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED>();
  }
}

TEST_CASE("Loads read any iterator, and loads and exchanges convert items", "[block]") {
  using Shape = shape<double, 2, 40>;
  const test::device_buffer<double> out(Shape::size);
  Shape::run(convert, out.data());
  CHECK(out.to_host() == Shape::tile([](int index) { return index * index; }));
}

TEMPLATE_TEST_CASE("BlockShuffle reads the named thread, or leaves the output alone", "[block]", (shape<int, 1, 25, 3>),
                   (shape<record<int, 3>, 1, 20>)) {
  constexpr int threads = TestType::threads;
  const auto check = [](shuffle what, int argument, auto source) {
    CAPTURE(what, argument);
    const test::device_buffer<typename TestType::item> tile(TestType::tile(TestType::blocked));
    TestType::run(shuffle_items<TestType>, tile.data(), nullptr, what, argument);
    CHECK(tile.to_host() == TestType::tile([&](int thread) {
            return source(thread) >= 0 && source(thread) < threads ? source(thread) : thread;
          }));
  };
  for (const int distance : {0, 1, 13, threads - 1, threads}) {
    check(shuffle::select, distance, [=](int thread) { return distance - 2 * thread; });
    check(shuffle::offset, distance, [=](int thread) { return thread + distance; });
    check(shuffle::offset, -distance, [=](int thread) { return thread - distance; });
    check(shuffle::rotate, distance, [=](int thread) { return (thread + distance) % threads; });
  }
}

TEMPLATE_TEST_CASE("BlockShuffle shifts a tile by one item, and gives everyone the item pushed out", "[block]",
                   (shape<int, 3, 70>), (shape<record<int, 3>, 1, 20>)) {
  using T = typename TestType::item;
  constexpr int last = TestType::size - 1;
  const bool up = GENERATE(true, false);
  const test::device_buffer<T> tile(TestType::tile(TestType::blocked));
  const test::device_buffer<T> pushed_out(TestType::threads);
  TestType::run(shuffle_items<TestType>, tile.data(), pushed_out.data(), up ? shuffle::up : shuffle::down, 0);
  CHECK(tile.to_host() == TestType::tile([=](int index) { return std::clamp(index + (up ? -1 : 1), 0, +last); }));
  CHECK(pushed_out.to_host() == std::vector<T>(TestType::threads, T(up ? last : 0)));
}

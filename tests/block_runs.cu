// BlockDiscontinuity, BlockAdjacentDifference, BlockRunLengthDecode, BlockHistogram and BlockRadixRank agree with
// loops.
#include <numeric>

#include <cub_ext/block/block.cuh>

#include "support/sorts.cuh"

using namespace test;
using cub_ext::detail::item_array;

namespace {

template <class T, int Items, int X, int Y = 1>
struct shape {
  using item = T;
  static constexpr int items = Items, x = X, y = Y, size = X * Y * Items;

  __device__ static int thread() { return static_cast<int>(threadIdx.x + X * threadIdx.y); }

  template <class... Parameters, class... Arguments>
  static void run(void (*kernel)(Parameters...), const Arguments&... arguments) {
    run_kernel(kernel, 1, dim3(X, Y), arguments...);
  }
};

using usual = shape<std::uint32_t, 4, 128>;
using ragged = shape<record<std::uint32_t, 3>, 3, 7, 10>;
using lone = shape<std::uint64_t, 1, 1>;

// ---- Neighbours. The input has one more item on each side of the tile.

struct differ {
  same_key same;

  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    return !same(a, b);
  }
};

struct every_fifth {
  template <class T>
  __device__ bool operator()(const T& /*a*/, const T& /*b*/, int place) const {
    return place % 5 == 2;
  }
};

template <class Shape, class Differ, class T = typename Shape::item>
__global__ void flag(const T* in, int* all_heads, int* all_tails, bool together, bool before, bool after, Differ op) {
  cub_ext::BlockDiscontinuity<T, Shape::x, Shape::y> block;
  item_array<T, Shape::items> room;
  auto& items = room.get();
  cub_ext::LoadDirectBlocked(Shape::thread(), in + 1, items);
  const T& first = in[0];
  const T& last = in[Shape::size + 1];
  int heads[Shape::items], tails[Shape::items];
  if (together) {
    if (!before && !after) block.FlagHeadsAndTails(heads, tails, items, op);
    if (!before && after) block.FlagHeadsAndTails(heads, tails, last, items, op);
    if (before && !after) block.FlagHeadsAndTails(heads, first, tails, items, op);
    if (before && after) block.FlagHeadsAndTails(heads, first, tails, last, items, op);
  } else {
    before ? block.FlagHeads(heads, items, op, first) : block.FlagHeads(heads, items, op);
    __syncthreads();
    after ? block.FlagTails(tails, items, op, last) : block.FlagTails(tails, items, op);
  }
  cub_ext::StoreDirectBlocked(Shape::thread(), all_heads, heads);
  cub_ext::StoreDirectBlocked(Shape::thread(), all_tails, tails);
}

/// In place. A whole tile if `valid` is negative.
template <class Shape, class T = typename Shape::item>
__global__ void subtract(const T* in, T* out, bool left, bool outside, int valid, compose op) {
  cub_ext::BlockAdjacentDifference<T, Shape::x, Shape::y> block;
  item_array<T, Shape::items> room;
  auto& items = room.get();
  cub_ext::LoadDirectBlocked(Shape::thread(), in + 1, items);
  if (left && valid < 0) {
    outside ? block.SubtractLeft(items, items, op, in[0]) : block.SubtractLeft(items, items, op);
  } else if (left) {
    outside ? block.SubtractLeftPartialTile(items, items, op, valid, in[0])
            : block.SubtractLeftPartialTile(items, items, op, valid);
  } else if (valid < 0) {
    outside ? block.SubtractRight(items, items, op, in[Shape::size + 1]) : block.SubtractRight(items, items, op);
  } else {
    block.SubtractRightPartialTile(items, items, op, valid);
  }
  cub_ext::StoreDirectBlocked(Shape::thread(), out, items);
}

// ---- Decoding.

template <class Shape, class T = typename Shape::item>
__global__ void decode(const T* all_values, const int* all_lengths, const int* all_starts, int total, T* out,
                       int* all_ranks) {
  constexpr int window = 5;
  using decoder = cub_ext::BlockRunLengthDecode<T, Shape::x, Shape::items, window, unsigned, Shape::y>;
  item_array<T, Shape::items> values;
  int numbers[Shape::items];
  cub_ext::LoadDirectBlocked(Shape::thread(), all_values, values.get());
  cub_ext::LoadDirectBlocked(Shape::thread(), all_lengths != nullptr ? all_lengths : all_starts, numbers);
  decoder block = all_lengths != nullptr ? decoder(values.get(), numbers, total) : decoder(values.get(), numbers);
  for (int first = 0; first < total; first += Shape::x * Shape::y * window) {
    item_array<T, window> items;
    int ranks[window];
    block.RunLengthDecode(items.get(), ranks, first);
    block.RunLengthDecode(items.get(), first);
    cub_ext::StoreDirectBlocked(Shape::thread(), out + first, items.get(), total - first);
    cub_ext::StoreDirectBlocked(Shape::thread(), all_ranks + first, ranks, total - first);
  }
}

// ---- Counting.

constexpr int bins = 100;

/// Counts the tile twice.
template <class Shape, cub_ext::BlockHistogramAlgorithm Algorithm, class Counter>
__global__ void count(const int* in, Counter* counters) {
  cub_ext::BlockHistogram<int, Shape::x, Shape::items, bins, Algorithm, Shape::y> block;
  int items[Shape::items];
  cub_ext::LoadDirectBlocked(Shape::thread(), in, items);
  block.Histogram(items, counters);
  __syncthreads();
  block.Composite(items, counters);
}

template <class Shape, int Bits, bool Descending>
__global__ void rank(const std::uint32_t* in, int* all_ranks, int* all_starts, unsigned first_bit) {
  using ranker = cub_ext::BlockRadixRank<Shape::x, Bits, Descending, true, cub_ext::BLOCK_SCAN_WARP_SCANS,
                                         cudaSharedMemBankSizeFourByte, Shape::y>;
  std::uint32_t keys[Shape::items];
  int ranks[Shape::items];
  int starts[ranker::BINS_TRACKED_PER_THREAD];
  cub_ext::LoadDirectBlocked(Shape::thread(), in, keys);
  ranker().RankKeys(keys, ranks, cub_ext::BFEDigitExtractor<float>(first_bit, Bits), starts);
  cub_ext::StoreDirectBlocked(Shape::thread(), all_ranks, ranks);
  cub_ext::StoreDirectBlocked(Shape::thread(), all_starts, starts, 1 << Bits);
}

template <class Shape, int Bits, bool Descending>
void check_ranks(draw& random) {
  CAPTURE(Bits, Descending);
  constexpr std::uint32_t minus_zero = 0x7fffffff;
  const auto first_bit = static_cast<unsigned>(random.below(33 - Bits));
  auto keys = random.runs<std::uint32_t>(Shape::size, random.run_length(), /*identical=*/true);
  keys[random.below(Shape::size)] = minus_zero;
  const auto place_of = [](unsigned digit) { return (Descending ? ~digit : digit) % (1U << Bits); };
  const auto place_at = [&](std::size_t index) {
    return place_of((keys[index] + (keys[index] == minus_zero)) >> first_bit);
  };
  const auto order = stable_order(Shape::size, [&](std::size_t a, std::size_t b) { return place_at(a) < place_at(b); });
  std::vector<int> expected(Shape::size), expected_starts(1 << Bits);
  for (int place = 0; place < Shape::size; ++place) {
    expected[order[place]] = place;
    for (unsigned digit = 0; digit < 1U << Bits; ++digit) expected_starts[digit] += place_at(place) < place_of(digit);
  }
  const device_buffer<int> ranks(Shape::size), starts(1 << Bits);
  Shape::run(rank<Shape, Bits, Descending>, device_buffer(keys).data(), ranks.data(), starts.data(), first_bit);
  require_only(ranks, expected);
  require_only(starts, expected_starts);
}

}  // namespace

TEMPLATE_TEST_CASE("Heads and tails are where neighbours differ", "[block]", usual, ragged, lone) {
  using T = typename TestType::item;
  constexpr int size = TestType::size;
  unsigned form = 0;
  for_each_draw([&](draw& random) {
    const bool together = form & 1, before = form & 2, after = form++ & 4;
    CAPTURE(together, before, after);
    const auto items = random.runs<T>(size + 2, 2);
    const auto check = [&](auto op, auto starts_run) {
      const device_buffer<int> heads(size), tails(size);
      TestType::run(flag<TestType, decltype(op)>, device_buffer(items).data(), heads.data(), tails.data(), together,
                    before, after, op);
      std::vector<int> expected(size + 1);
      for (int place = 0; place <= size; ++place)
        expected[place] = (place == 0 && !before) || (place == size && !after) || starts_run(place);
      require_only(heads, {expected.begin(), expected.end() - 1});
      require_only(tails, {expected.begin() + 1, expected.end()});
    };
    const witness user;
    check(differ{{user.get()}}, [&](int place) { return !same_key{}(items[place], items[place + 1]); });
    check(every_fifth{}, [](int place) { return place % 5 == 2; });
  });
}

TEMPLATE_TEST_CASE("Differences take the item first, and see only valid neighbours", "[block]", usual, ragged, lone) {
  using T = typename TestType::item;
  constexpr int size = TestType::size;
  unsigned form = 0;
  for_each_draw([&](draw& random) {
    const bool left = form & 1, partial = form & 2, outside = (form++ & 4) && (left || !partial);
    const int valid = partial ? static_cast<int>(random.below(size + 1)) : size;
    CAPTURE(left, partial, outside, valid);
    auto items = random.items<T>(size + 2);
    if (partial) std::fill(items.begin() + valid + 1, items.end(), T(0));  // No real items.
    std::vector<T> expected(items.begin() + 1, items.end() - 1);
    for (int place = 0; place < valid; ++place) {
      if (outside || place != (left ? 0 : valid - 1))
        expected[place] = compose{}(items[place + 1], items[left ? place : place + 2]);
    }
    const witness user;
    const device_buffer<T> out(size);
    TestType::run(subtract<TestType>, device_buffer(items).data(), out.data(), left, outside, partial ? valid : -1,
                  compose{user.get()});
    require_only(out, expected);
  });
}

TEMPLATE_TEST_CASE("Decoding repeats each value, also past empty runs", "[block]", usual, ragged, lone) {
  using T = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto values = random.items<T>(TestType::size);
    const std::size_t one_in = 1 + random.below(8), longest = 1 + random.below(12);
    std::vector<T> expected;
    std::vector<int> lengths, starts, expected_ranks;
    for (const T& value : values) {
      starts.push_back(static_cast<int>(expected.size()));
      lengths.push_back(random.chance(one_in) ? static_cast<int>(1 + random.below(longest)) : 0);
      expected.insert(expected.end(), lengths.back(), value);
      for (int rank = 0; rank < lengths.back(); ++rank) expected_ranks.push_back(rank);
    }
    const bool by_lengths = random.chance(2);
    const device_buffer<T> out(expected.size());
    const device_buffer<int> numbers(by_lengths ? lengths : starts), ranks(expected.size());
    TestType::run(decode<TestType>, device_buffer(values).data(), by_lengths ? numbers.data() : nullptr, numbers.data(),
                  by_lengths ? -1 : static_cast<int>(expected.size()), out.data(), ranks.data());
    require_only(out, expected);
    require_only(ranks, expected_ranks);
  });
}

TEMPLATE_TEST_CASE("A block's histogram counts the items that have a bin", "[block]", usual, ragged, lone) {
  for_each_draw([](draw& random) {
    const std::size_t distinct = 1 + random.below(bins + 10);
    std::vector<int> items(TestType::size);
    std::vector<unsigned> expected(bins);
    for (int& item : items) {
      item = bins + 4 - static_cast<int>(random.below(distinct));
      if (item >= 0 && item < bins) expected[item] += 2;
    }
    const device_buffer<int> in(items);
    const device_buffer<unsigned> words(bins);
    const device_buffer<std::uint16_t> halves(bins);
    TestType::run(count<TestType, cub_ext::BLOCK_HISTO_ATOMIC, unsigned>, in.data(), words.data());
    TestType::run(count<TestType, cub_ext::BLOCK_HISTO_SORT, std::uint16_t>, in.data(), halves.data());
    require_only(words, expected);
    require_only(halves, {expected.begin(), expected.end()});
  });
}

TEMPLATE_TEST_CASE("Ranks are places in the stable order of a digit", "[block]", usual, ragged, lone) {
  for_each_draw([](draw& random) {
    check_ranks<TestType, 1, false>(random);
    check_ranks<TestType, 4, true>(random);
    check_ranks<TestType, 6, true>(random);
    check_ranks<TestType, 7, false>(random);
  });
}

namespace {

struct by_references {
  __device__ int operator()(int& a, int& b) const { return a - b; }
  __device__ unsigned Digit(int& key) const { return key % 2; }
};

/// Writes five tiles.
__global__ void ported(const int* in, int* out) {
  using load = cub_ext::BlockLoad<int, usual::x, usual::items, cub_ext::BLOCK_LOAD_TRANSPOSE>;
  using histogram = cub_ext::BlockHistogram<int, usual::x, usual::items, usual::size>;
  union both {
    load::TempStorage loading;
    histogram::TempStorage counting;
  };
  auto& storage = cub_ext::detail::static_shared<both>();
  int items[usual::items], found[usual::items], earlier[usual::items];
  const auto store = [&](const int (&tile)[usual::items]) {
    cub_ext::StoreDirectBlocked(usual::thread(), out += usual::size, tile);
  };
  load(storage.loading).Load(in, items);
  histogram(storage.counting).Histogram(items, out);
  cub_ext::BlockAdjacentDifference<int, usual::x>().SubtractLeft(items, found, by_references{}, -1);
  store(found);
  cub_ext::BlockRadixRank<usual::x, 1, false>().RankKeys(items, found, by_references{});
  store(found);
  cub_ext::BlockDiscontinuity<int, usual::x>().FlagHeads(found, items, earlier, cuda::std::less<>{}, -1);
  store(found);
  store(earlier);
}

}  // namespace

TEST_CASE("A kernel may count on CUB's barriers, references and undocumented overloads", "[block]") {
  std::vector<int> items(usual::size), expected(std::size_t{5} * usual::size, 1);
  for (int index = 0; index < usual::size; ++index) {
    items[index] = index;
    expected[2 * usual::size + index] = index / 2 + index % 2 * usual::size / 2;
    expected[4 * usual::size + index] = index - 1;
  }
  for_each_schedule([&] {
    const device_buffer<int> out(expected.size());
    usual::run(ported, device_buffer(items).data(), out.data());
    require_only(out, expected);
  });
}

// The collectives that CUB runs through shared memory copy items by their own constructor and assignment.
#include <cuda_fp16.h>

#include <numeric>

#include <cub_ext/block/block.cuh>

#include "support/harness.cuh"

using namespace test;
using namespace cub_ext;

namespace {

struct ledger {
  int alive = 0;
  int faults = 0;
};

/// A number that points to itself and counts its copies. Any use of one whose bytes were copied is a fault.
class tracked {
 public:
  __device__ tracked(int value, ledger* book) : value_(value), book_(book) { atomicAdd(&book_->alive, 1); }
  __device__ tracked(const tracked& other) : tracked(other.value(), other.book_) {}

  __device__ tracked& operator=(const tracked& other) {  // NOLINT(*-self-assignment): it is harmless.
    check();
    value_ = other.value();
    return *this;
  }

  __device__ ~tracked() {
    check();
    self_ = nullptr;
    atomicAdd(&book_->alive, -1);
  }

  __device__ int value() const {
    check();
    return value_;
  }

  __device__ int& field() {
    check();
    return value_;
  }

 private:
  __device__ void check() const {
    if (self_ != this) atomicAdd(&book_->faults, 1);
  }

  int value_;
  ledger* book_;
  const tracked* self_ = this;
};

static_assert(detail::exchanges_as_bytes<__half2> && detail::exchanges_as_bytes<cuda::std::tuple<int, float>>);

constexpr int per_thread = 2;
using own_items = tracked[per_thread];

__device__ int rank() { return static_cast<int>(threadIdx.x); }

/// Gives place p of a blocked tile the number p, calls `step`, and writes the tile.
template <class Step>
__global__ void around(int* out, ledger* book, Step step) {
  own_items items = {{2 * rank(), book}, {2 * rank() + 1, book}};
  step(items, book);
  for (int item = 0; item < per_thread; ++item) out[2 * rank() + item] = items[item].value();
}

/// Afterwards, place p holds `expected(p)`, and all but `kept` copies are destroyed.
template <class Step, class Expected>
void check(int threads, Step step, Expected expected, int kept = 0) {
  std::vector<int> wanted(threads * per_thread);
  for (int place = 0; place < threads * per_thread; ++place) wanted[place] = expected(place);
  for_each_schedule([&] {
    const device_buffer<int> out(wanted.size());
    const device_buffer<ledger> book(std::vector<ledger>(1));
    run_kernel(around<Step>, 1, threads, out.data(), book.data(), step);
    CHECK(out.to_host() == wanted);
    CHECK(book.front().faults == 0);
    CHECK(book.front().alive == kept);
  });
}

template <int Threads, bool TimeSliced>
struct exchanges {
  using exchange = BlockExchange<tracked, Threads, per_thread, TimeSliced>;

  struct to_striped {
    __device__ void operator()(own_items& items, ledger* /*book*/) const { exchange().BlockedToStriped(items); }
  };

  struct to_warp_striped {
    __device__ void operator()(own_items& items, ledger* /*book*/) const { exchange().BlockedToWarpStriped(items); }
  };

  struct reverse {
    __device__ void operator()(own_items& items, ledger* /*book*/) const {
      const int ranks[] = {2 * Threads - 1 - 2 * rank(), 2 * Threads - 2 - 2 * rank()};
      exchange().ScatterToBlocked(items, ranks);
    }
  };
};

struct exchange_in_warp {
  __device__ void operator()(own_items& items, ledger* /*book*/) const {
    using exchange = WarpExchange<tracked, per_thread>;
    exchange(detail::static_shared<exchange::TempStorage>()).BlockedToStriped(items, items);
  }
};

/// Eight items for each thread have a padded tile. They go there and back, and the thread keeps the last two.
struct exchange_rows {
  __device__ void operator()(own_items& items, ledger* book) const {
    tracked row[] = {{0, book}, {0, book}, {0, book}, {0, book}, {0, book}, {0, book}, items[0], items[1]};
    BlockExchange<tracked, 64, 8> exchange;
    exchange.BlockedToStriped(row);
    __syncthreads();
    exchange.StripedToBlocked(row);
    items[0] = row[7];
    items[1] = row[6];
  }
};

template <int Threads>
struct shift_up_and_rotate {
  __device__ void operator()(own_items& items, ledger* book) const {
    BlockShuffle<tracked, Threads> shuffle;
    tracked last(0, book);
    shuffle.Up(items, items, last);
    if (rank() == 0) items[0] = last;
    __syncthreads();
    shuffle.Rotate(items[1], items[1], 1);
  }
};

struct difference {
  ledger* book;
  __device__ tracked operator()(const tracked& item, const tracked& other) const {
    return {item.value() - other.value(), book};
  }
};

struct subtract_left {
  __device__ void operator()(own_items& items, ledger* book) const {
    BlockAdjacentDifference<tracked, 64>().SubtractLeft(items, items, difference{book}, {-5, book});
  }
};

struct subtract_right {
  __device__ void operator()(own_items& items, ledger* book) const {
    BlockAdjacentDifference<tracked, 64>().SubtractRight(items, items, difference{book});
  }
};

struct threes_differ {
  __device__ bool operator()(const tracked& a, const tracked& b) const { return a.value() / 3 != b.value() / 3; }
};

/// Each item becomes the one before it, plus 1000 if it starts a run and 2000 if it ends one.
struct flag_runs {
  __device__ void operator()(own_items& items, ledger* book) const {
    BlockDiscontinuity<tracked, 64> runs;
    own_items earlier = {{0, book}, {0, book}};
    int heads[per_thread];
    int tails[per_thread];
    runs.FlagHeads(heads, items, earlier, threes_differ{}, {-1, book});
    __syncthreads();
    runs.FlagHeadsAndTails(heads, tails, items, threes_differ{});
    for (int item = 0; item < per_thread; ++item) {
      items[item].field() = earlier[item].value() + 1000 * heads[item] + 2000 * tails[item];
    }
  }
};

struct by_parity {
  __device__ bool operator()(const tracked& a, const tracked& b) const { return a.value() % 2 < b.value() % 2; }
};

template <class Sorter>
struct merge_keys {
  int valid;
  __device__ void operator()(own_items& items, ledger* book) const {
    Sorter(detail::static_shared<typename Sorter::TempStorage>()).Sort(items, by_parity{}, valid, {-1, book});
  }
};

struct merge_values {
  __device__ void operator()(own_items& items, ledger* /*book*/) const {
    int keys[] = {0, 1};
    BlockMergeSort<int, 64, per_thread, tracked>().Sort(keys, items, cuda::std::less<>{});
  }
};

/// Takes two passes.
struct radix_values {
  __device__ void operator()(own_items& items, ledger* /*book*/) const {
    int keys[] = {0, 256};
    BlockRadixSort<int, 64, per_thread, tracked>().Sort(keys, items, 0, 16);
  }
};

struct only_field {
  __device__ cuda::std::tuple<int&> operator()(tracked& key) const { return {key.field()}; }
};

struct radix_keys {
  __device__ void operator()(own_items& items, ledger* /*book*/) const {
    BlockRadixSort<tracked, 64, per_thread>().SortDescending(items, only_field{});
  }
};

struct repeat_twice {
  __device__ void operator()(own_items& items, ledger* /*book*/) const {
    const int lengths[] = {2, 2};
    int total = 0;
    BlockRunLengthDecode<tracked, 64, per_thread, per_thread>(items, lengths, total).RunLengthDecode(items);
  }
};

/// Has a destructor, and bytes that mean the same anywhere.
struct with_destructor {
  int value;
  __device__ ~with_destructor() { value = -1; }
  __device__ with_destructor operator+(const with_destructor& other) const { return {value + other.value}; }
};

__global__ void count_threads(int* out) {
  with_destructor through_me{1};
  BlockScan<with_destructor, 64>().InclusiveSum(through_me, through_me);
  const with_destructor total = BlockReduce<with_destructor, 64>().Sum(through_me);
  if (rank() == 0) *out = total.value;
}

/// The even numbers below `size`, then the odd ones, and then -1.
auto evens_first(int size) {
  return [=](int place) {
    const int evens = (size + 1) / 2;
    if (place >= size) return -1;
    return place < evens ? 2 * place : 2 * (place - evens) + 1;
  };
}

auto striped_over(int threads) {
  return [=](int place) { return place / (2 * threads) * 2 * threads + place / 2 % threads + place % 2 * threads; };
}

}  // namespace

TEMPLATE_TEST_CASE("BlockExchange constructs, assigns and destroys items", "[block]", (exchanges<64, false>),
                   (exchanges<64, true>)) {
  check(64, typename TestType::to_striped{}, striped_over(64));
  check(64, typename TestType::to_warp_striped{}, striped_over(32));
  check(64, typename TestType::reverse{}, [](int place) { return 127 - place; });
}

TEST_CASE("So do an exchange of long rows, and one within a warp", "[block]") {
  check(64, exchange_rows{}, [](int place) { return place ^ 1; });
  check(32, exchange_in_warp{}, striped_over(32));
}

TEMPLATE_TEST_CASE_SIG("BlockShuffle constructs, assigns and destroys items", "[block]", ((int Threads), Threads), 32,
                       64) {
  check(Threads, shift_up_and_rotate<Threads>{},
        [](int place) { return (place + (place % 2 == 0 ? -1 : 1) + 2 * Threads) % (2 * Threads); });
}

TEST_CASE("The neighbours that an operator sees are real objects", "[block]") {
  check(64, subtract_left{}, [](int place) { return place == 0 ? 5 : 1; });
  check(64, subtract_right{}, [](int place) { return place == 127 ? place : -1; });
  check(64, flag_runs{}, [](int place) {
    return place - 1 + (place % 3 == 0 ? 1000 : 0) + (place % 3 == 2 || place == 127 ? 2000 : 0);
  });
}

TEST_CASE("Sorts construct, assign and destroy keys and values, and stay stable", "[block]") {
  const int valid = GENERATE(0, 1, 37, 64);
  check(32, merge_keys<WarpMergeSort<tracked, per_thread>>{valid}, evens_first(valid));
  check(50, merge_keys<BlockMergeSort<tracked, 50, per_thread>>{valid + 36}, evens_first(valid + 36));
  check(64, merge_values{}, evens_first(128));
  check(64, radix_values{}, evens_first(128));
  check(64, radix_keys{}, [](int place) { return 127 - place; });
}

TEST_CASE("BlockRunLengthDecode constructs its values, which then stay in its storage", "[block]") {
  check(64, repeat_twice{}, [](int place) { return place / 2; }, /*kept=*/128);
}

TEST_CASE("Scans and reductions take items that have a destructor", "[block]") {
  const device_buffer<int> out(1);
  run_kernel(count_threads, 1, 64, out.data());
  CHECK(out.front() == 64 * 65 / 2);
}

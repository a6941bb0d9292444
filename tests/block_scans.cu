// The scans and reductions of blocks and warps combine the right items, in order, and nothing else.
#include <numeric>
#include <random>

#include <cub_ext/block/block_load.cuh>
#include <cub_ext/block/block_reduce.cuh>
#include <cub_ext/block/block_scan.cuh>
#include <cub_ext/block/block_store.cuh>
#include <cub_ext/warp/warp_reduce.cuh>
#include <cub_ext/warp/warp_scan.cuh>

#include "support/harness.cuh"

namespace {

using cub_ext::detail::item_array;
using cub_ext::detail::uninitialized;

/// The items from `first` up to `end`. It has no default constructor.
struct span {
  __host__ __device__ span(int from, int to) : first(from), end(to) {}
  bool operator==(const span& other) const { return first == other.first && end == other.end; }

  int first, end;
};

/// Counts a fault unless `b` follows `a`, which catches swapped operands and any call on padding, used or not.
struct join {
  __device__ span operator()(const span& a, const span& b) const {
    if (a.end != b.first || a.first >= a.end || b.first >= b.end) atomicAdd(faults, 1);
    return {a.first, b.end};
  }

  int* faults;
};

/// Gives a `join`, and checks that it never faulted.
struct checked_join {
  checked_join() : faults(std::vector<int>{0}) {}
  ~checked_join() { CHECK(faults.front() == 0); }
  join op() const { return {faults.data()}; }

  test::device_buffer<int> faults;
};

template <class Make>
auto tabulate(int size, Make make) {
  std::vector<decltype(make(0))> result;
  result.reserve(size);
  for (int index = 0; index < size; ++index) result.push_back(make(index));
  return result;
}

std::vector<span> unit_spans(int size) {
  return tabulate(size, [](int index) { return span(index, index + 1); });
}

/// Small whole numbers, whose floating-point sums are exact.
template <class T>
std::vector<T> random_numbers(int size) {
  std::mt19937 random(size);
  return tabulate(size, [&](int) { return static_cast<T>(static_cast<int>(random() % 201) - 100); });
}

template <int Algorithm, int Items, int X, int Y = 1, int Z = 1>
struct shape {
  static constexpr int items = Items, threads = X * Y * Z, size = threads * Items;

  template <class T>
  using scan = cub_ext::BlockScan<T, X, cub_ext::BlockScanAlgorithm(Algorithm), Y, Z>;
  template <class T>
  using reduce = cub_ext::BlockReduce<T, X, cub_ext::BlockReduceAlgorithm(Algorithm), Y, Z>;

  __device__ static int thread() { return static_cast<int>(threadIdx.x + X * (threadIdx.y + Y * threadIdx.z)); }

  /// A thread's one item as a scalar, or else its array.
  template <class T>
  __device__ static auto& operand(T (&mine)[Items]) {
    if constexpr (Items == 1) {
      return mine[0];
    } else {
      return mine;
    }
  }

  template <class... Parameters, class... Arguments>
  static void run(void (*kernel)(Parameters...), const Arguments&... arguments) {
    test::run_kernel(kernel, 1, dim3(X, Y, Z), arguments...);
  }
};

constexpr int raking = cub_ext::BLOCK_SCAN_RAKING;
constexpr int warp_scans = cub_ext::BLOCK_SCAN_WARP_SCANS;
constexpr int commutative_only = cub_ext::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY;
constexpr int raking_reduction = cub_ext::BLOCK_REDUCE_RAKING;
constexpr int warp_reductions = cub_ext::BLOCK_REDUCE_WARP_REDUCTIONS;

/// What comes before the first item, and whether the call asks for the aggregate.
enum class form : std::uint8_t { plain, aggregate, init, init_and_aggregate, callback };

bool is_seeded(form how) { return how >= form::init; }
bool gives_aggregate(form how) { return how == form::aggregate || how == form::init_and_aggregate; }

/// Keeps the aggregate. Only thread 0 returns the seed.
template <class T>
struct callback {
  __device__ T operator()(T aggregate) {
    seen = aggregate;
    return is_first ? seed : aggregate;
  }

  T& seen;
  T seed;
  bool is_first;
};

template <class Shape>
__global__ void scan_spans(span* tile, span* aggregates, join op, bool inclusive, form how) {
  typename Shape::template scan<span> block;
  item_array<span, Shape::items> room;
  cub_ext::LoadDirectBlocked(Shape::thread(), tile, room.get());
  auto& items = Shape::operand(room.get());
  span& aggregate = aggregates[Shape::thread()];
  const span init(-1, 0);
  callback<span> prefix{aggregate, init, Shape::thread() == 0};
  if (inclusive) {
    if (how == form::plain) block.InclusiveScan(items, items, op);
    if (how == form::aggregate) block.InclusiveScan(items, items, op, aggregate);
    if (how == form::init) block.InclusiveScan(items, items, init, op);
    if (how == form::init_and_aggregate) block.InclusiveScan(items, items, init, op, aggregate);
    if (how == form::callback) block.InclusiveScan(items, items, op, prefix);
  } else {
    if (how == form::plain) block.ExclusiveScan(items, items, op);
    if (how == form::aggregate) block.ExclusiveScan(items, items, op, aggregate);
    if (how == form::init) block.ExclusiveScan(items, items, init, op);
    if (how == form::init_and_aggregate) block.ExclusiveScan(items, items, init, op, aggregate);
    if (how == form::callback) block.ExclusiveScan(items, items, op, prefix);
  }
  cub_ext::StoreDirectBlocked(Shape::thread(), tile, room.get());
}

template <class Shape, class T>
__global__ void scan_numbers(const T* in, T* out, T* aggregates, bool inclusive, form how) {
  typename Shape::template scan<T> block;
  T inputs[Shape::items];
  T outputs[Shape::items] = {};
  cub_ext::LoadDirectBlocked(Shape::thread(), in, inputs);
  auto& input = Shape::operand(inputs);
  auto& output = Shape::operand(outputs);
  T& aggregate = aggregates[Shape::thread()];
  callback<T> prefix{aggregate, 5, Shape::thread() == 0};
  cuda::std::plus<> plus;
  if (inclusive) {
    if (how == form::plain) block.InclusiveSum(input, output);
    if (how == form::aggregate) block.InclusiveSum(input, output, aggregate);
    if (how == form::init) block.InclusiveScan(input, output, 5, plus);
    if (how == form::callback) block.InclusiveSum(input, output, prefix);
  } else {
    if (how == form::plain) block.ExclusiveSum(input, output);
    if (how == form::aggregate) block.ExclusiveSum(input, output, aggregate);
    if (how == form::init) block.ExclusiveScan(input, output, 5, plus);
    if (how == form::callback) block.ExclusiveSum(input, output, prefix);
  }
  cub_ext::StoreDirectBlocked(Shape::thread(), out, outputs);
}

template <class Shape, class T>
void check_sums() {
  const std::vector<T> input = random_numbers<T>(Shape::size);
  const test::device_buffer<T> in(input);
  for (const bool inclusive : {true, false}) {
    for (const form how : {form::plain, form::aggregate, form::init, form::callback}) {
      CAPTURE(inclusive, how);
      const test::device_buffer<T> out(Shape::size);
      const test::device_buffer<T> aggregates(Shape::threads);
      Shape::run(scan_numbers<Shape, T>, in.data(), out.data(), aggregates.data(), inclusive, how);
      std::vector<T> expected(Shape::size);
      const T init = is_seeded(how) ? 5 : 0;
      std::exclusive_scan(input.begin(), input.end(), expected.begin(), init);
      if (inclusive) std::inclusive_scan(input.begin(), input.end(), expected.begin(), std::plus<T>{}, init);
      CHECK(out.to_host() == expected);
      if (!gives_aggregate(how)) continue;
      CHECK(aggregates.to_host() == std::vector<T>(Shape::threads, std::accumulate(input.begin(), input.end(), T{})));
    }
  }
}

template <class Shape, class T, class Operator>
__global__ void reduce(const T* tile, T* total, T* totals, Operator op, int valid) {
  typename Shape::template reduce<T> block;
  item_array<T, Shape::items> room;
  cub_ext::LoadDirectBlocked(Shape::thread(), tile, room.get());
  auto& items = Shape::operand(room.get());
  uninitialized<T> result;
  if constexpr (std::is_same_v<Operator, cuda::std::plus<>>) {
    result.set(valid == 0 ? block.Sum(items) : block.Sum(room.get()[0], valid));
  } else {
    result.set(valid == 0 ? block.Reduce(items, op) : block.Reduce(room.get()[0], op, valid));
  }
  if (Shape::thread() == 0) *total = result.get();
  __syncthreads();
  if constexpr (std::is_same_v<Operator, cuda::std::plus<>>) {
    totals[Shape::thread()] = valid == 0 ? block.AllSum(items) : block.AllSum(room.get()[0], valid);
  } else {
    totals[Shape::thread()] = valid == 0 ? block.AllReduce(items, op) : block.AllReduce(room.get()[0], op, valid);
  }
}

/// `valid` is 0 for the call that has no such argument.
template <class Shape, class T, class Operator, class Oracle>
void check_reductions(const std::vector<T>& input, Operator op, Oracle oracle) {
  const test::device_buffer<T> tile(input);
  const test::device_buffer<T> total(1);
  const test::device_buffer<T> totals(Shape::threads);
  for (const int valid : {0, 1, 2, 31, 32, 33, Shape::threads - 1, Shape::threads, Shape::threads + 40}) {
    if (Shape::items > 1 && valid > 0) break;
    CAPTURE(valid);
    Shape::run(reduce<Shape, T, Operator>, tile.data(), total.data(), totals.data(), op, valid);
    const int count = valid == 0 ? Shape::size : std::min(valid, Shape::size);
    CHECK(total.front() == std::accumulate(input.begin() + 1, input.begin() + count, input[0], oracle));
    CHECK(totals.to_host() == std::vector<T>(Shape::threads, total.front()));
  }
}

// ---- Warps. Lanes that make up no whole logical warp stay out.

template <int Lanes>
inline constexpr int busy_lanes = 32 / Lanes * Lanes;

/// The rows of results that `scan_in_warps` writes.
enum result : std::uint8_t { inclusive, exclusive, seeded_inclusive, seeded_exclusive, aggregate, broadcast, results };

template <int Lanes>
__global__ void scan_in_warps(span* out, join op, bool both_at_once) {
  const int thread = static_cast<int>(threadIdx.x);
  if (thread >= busy_lanes<Lanes>) return;
  cub_ext::WarpScan<span, Lanes> warp;
  const auto at = [&](result row) -> span& { return out[row * busy_lanes<Lanes> + thread]; };
  const span mine(thread, thread + 1);
  const span init(-1, thread / Lanes * Lanes);
  if (both_at_once) {
    warp.Scan(mine, at(inclusive), at(exclusive), op);
    warp.Scan(mine, at(seeded_inclusive), at(seeded_exclusive), init, op);
    warp.InclusiveScan(mine, at(broadcast), init, op, at(aggregate));
  } else {
    warp.InclusiveScan(mine, at(inclusive), op);
    warp.ExclusiveScan(mine, at(exclusive), op, at(aggregate));
    warp.InclusiveScan(mine, at(seeded_inclusive), init, op);
    warp.ExclusiveScan(mine, at(seeded_exclusive), init, op);
  }
  at(broadcast) = warp.Broadcast(mine, Lanes / 2);
}

__global__ void sum_in_warps(int* inclusive_sums, int* exclusive_sums, int* totals) {
  const unsigned thread = threadIdx.x + threadIdx.y * blockDim.x;
  auto& storage = cub_ext::detail::static_shared<cub_ext::WarpScan<int>::TempStorage[2]>();
  cub_ext::WarpScan<int> warp(storage[thread / 32]);
  warp.ExclusiveSum(inclusive_sums[thread], exclusive_sums[thread], totals[thread]);
  warp.InclusiveSum(inclusive_sums[thread], inclusive_sums[thread]);
}

enum class cut : std::uint8_t { by_count, by_heads, by_tails };

template <int Lanes>
__global__ void reduce_in_warps(span* out, join op, cut how, int valid, unsigned flags) {
  const int thread = static_cast<int>(threadIdx.x);
  if (thread >= busy_lanes<Lanes>) return;
  cub_ext::WarpReduce<span, Lanes> warp;
  const span mine(thread, thread + 1);
  const unsigned flag = flags & 1U << thread;
  if (how == cut::by_count) out[thread] = warp.Reduce(thread % Lanes < valid ? mine : span(0, 0), op, valid);
  if (how == cut::by_heads) out[thread] = warp.HeadSegmentedReduce(mine, flag, op);
  if (how == cut::by_tails) out[thread] = warp.TailSegmentedReduce(mine, flag, op);
}

/// What a lane gets from the reductions that reach every lane.
struct lane_totals {
  span joined;
  int least, greatest_of_pairs;
  float sum, first_lanes_sum;
};

template <int Lanes>
__global__ void reduce_to_all_lanes(const int* items, lane_totals* out, join op, int valid) {
  const int thread = static_cast<int>(threadIdx.x);
  if (thread >= busy_lanes<Lanes>) return;
  const span mine = thread % Lanes < valid ? span(thread, thread + 1) : span(0, 0);
  const int pair[] = {items[2 * thread], items[2 * thread + 1]};
  const float fraction = static_cast<float>(pair[0]) / 7;
  cub_ext::WarpReduce<int, Lanes> integers;
  cub_ext::WarpReduce<float, Lanes> floats;
  out[thread] = {cub_ext::WarpReduce<span, Lanes>().AllReduce(mine, op, valid), integers.AllMin(pair[0], valid),
                 integers.AllMax(pair), floats.AllSum(fraction, valid), floats.Sum(fraction, valid)};
}

}  // namespace

TEMPLATE_TEST_CASE("Every form of BlockScan joins only neighbours, in order", "[block]", (shape<raking, 1, 16, 2, 3>),
                   (shape<raking, 3, 128>), (shape<warp_scans, 1, 70>), (shape<warp_scans, 2, 64>),
                   (shape<raking, 2, 5>)) {
  const bool is_inclusive = GENERATE(true, false);
  const form how = GENERATE(form::plain, form::aggregate, form::init, form::init_and_aggregate, form::callback);
  CAPTURE(is_inclusive, how);
  const test::device_buffer<span> tile(unit_spans(TestType::size));
  const test::device_buffer<span> aggregates(TestType::threads);
  TestType::run(scan_spans<TestType>, tile.data(), aggregates.data(), checked_join().op(), is_inclusive, how);

  std::vector<span> result = tile.to_host();
  if (!is_inclusive && !is_seeded(how)) result[0] = {0, 0};
  CHECK(result ==
        tabulate(TestType::size, [&](int index) { return span(is_seeded(how) ? -1 : 0, index + is_inclusive); }));
  const int told = gives_aggregate(how)    ? TestType::threads
                   : how == form::callback ? std::min(TestType::threads, 32)
                                           : 0;
  CHECK(aggregates.to_host(told) == std::vector<span>(told, {0, TestType::size}));
  CHECK(aggregates.untouched_from(told));
}

TEST_CASE("BlockScan's sums match the standard library's", "[block]") {
  check_sums<shape<raking, 1, 256>, int>();
  check_sums<shape<raking, 2, 64>, float>();
  check_sums<shape<warp_scans, 3, 100>, std::int64_t>();
  check_sums<shape<warp_scans, 1, 1024>, std::uint8_t>();
  check_sums<shape<raking, 1, 1>, double>();
}

TEMPLATE_TEST_CASE("BlockReduce joins only the valid items, in order", "[block]", (shape<raking_reduction, 1, 32, 3>),
                   (shape<raking_reduction, 3, 128>), (shape<warp_reductions, 1, 100>),
                   (shape<warp_reductions, 1, 5>)) {
  check_reductions<TestType>(unit_spans(TestType::size), checked_join().op(),
                             [](span a, span b) { return span(a.first, b.end); });
}

TEMPLATE_TEST_CASE("BlockReduce's sums and extrema match the standard library's", "[block]",
                   (shape<commutative_only, 1, 128>), (shape<warp_reductions, 1, 70>),
                   (shape<raking_reduction, 4, 64>)) {
  constexpr int size = TestType::size;
  const auto least = [](auto a, auto b) { return std::min(a, b); };
  const auto greatest = [](auto a, auto b) { return std::max(a, b); };
  check_reductions<TestType>(random_numbers<int>(size), cuda::std::plus<>{}, std::plus<>{});
  check_reductions<TestType>(random_numbers<double>(size), cuda::std::plus<>{}, std::plus<>{});
  check_reductions<TestType>(random_numbers<std::int8_t>(size), cuda::minimum<>{}, least);
  check_reductions<TestType>(random_numbers<unsigned>(size), cuda::maximum<unsigned>{}, greatest);
}

TEMPLATE_TEST_CASE_SIG("WarpScan scans each logical warp by itself", "[warp]", ((int Lanes), Lanes), 1, 7, 8, 32) {
  constexpr int lanes = busy_lanes<Lanes>;
  const test::device_buffer<span> out(std::size_t{results} * lanes);
  test::run_kernel(scan_in_warps<Lanes>, 1, 32, out.data(), checked_join().op(), GENERATE(true, false));
  const std::vector<span> all = out.to_host();
  for (int lane = 0; lane < lanes; ++lane) {
    CAPTURE(lane);
    const auto at = [&](result row) { return all[row * lanes + lane]; };
    const int first = lane / Lanes * Lanes;
    CHECK(at(inclusive) == span(first, lane + 1));
    CHECK((lane == first || at(exclusive) == span(first, lane)));
    CHECK(at(seeded_inclusive) == span(-1, lane + 1));
    CHECK(at(seeded_exclusive) == span(-1, lane));
    CHECK(at(aggregate) == span(first, first + Lanes));
    CHECK(at(broadcast) == span(first + Lanes / 2, first + Lanes / 2 + 1));
  }
}

TEST_CASE("WarpScan's sums start afresh in each warp of a two-dimensional block", "[warp]") {
  const std::vector<int> input = random_numbers<int>(64);
  const test::device_buffer<int> inclusive_sums(input);
  const test::device_buffer<int> exclusive_sums(64);
  const test::device_buffer<int> totals(64);
  test::run_kernel(sum_in_warps, 1, dim3(8, 8), inclusive_sums.data(), exclusive_sums.data(), totals.data());
  const auto sums_until = [&](auto end) {
    return tabulate(
        64, [&](int lane) { return std::accumulate(input.begin() + (lane & 32), input.begin() + end(lane), 0); });
  };
  CHECK(inclusive_sums.to_host() == sums_until([](int lane) { return lane + 1; }));
  CHECK(exclusive_sums.to_host() == sums_until([](int lane) { return lane; }));
  CHECK(totals.to_host() == sums_until([](int lane) { return (lane & 32) + 32; }));
}

TEMPLATE_TEST_CASE_SIG("WarpReduce gives each segment's total to its first lane", "[warp]", ((int Lanes), Lanes), 1, 7,
                       8, 32) {
  const cut how = GENERATE(cut::by_count, cut::by_heads, cut::by_tails);
  const unsigned flags = GENERATE(0U, ~0U, 0x80000001U, 0x12c08a46U);
  const int valid = how == cut::by_count ? Lanes - static_cast<int>(flags % Lanes) : Lanes;
  CAPTURE(how, flags);
  const test::device_buffer<span> out(32);
  test::run_kernel(reduce_in_warps<Lanes>, 1, 32, out.data(), checked_join().op(), how, valid, flags);
  const std::vector<span> totals = out.to_host();
  const std::uint64_t heads = how == cut::by_count ? 0 : std::uint64_t{flags} << (how == cut::by_tails ? 1 : 0);
  for (int first = 0, end = 1; first < busy_lanes<Lanes>; first = end++) {
    while (end % Lanes != 0 && (heads >> end & 1) == 0) ++end;
    CHECK(totals[first] == span(first, std::min(end, first + valid)));
  }
}

TEMPLATE_TEST_CASE_SIG("WarpReduce's All calls give every lane the first lane's total", "[warp]", ((int Lanes), Lanes),
                       1, 7, 8, 32) {
  const int valid = GENERATE(Lanes, Lanes / 2 + 1);
  const std::vector<int> input = random_numbers<int>(64);
  const test::device_buffer<int> items(input);
  const test::device_buffer<lane_totals> out(busy_lanes<Lanes>);
  test::run_kernel(reduce_to_all_lanes<Lanes>, 1, 32, items.data(), out.data(), checked_join().op(), valid);
  const std::vector<lane_totals> totals = out.to_host();
  for (int lane = 0; lane < busy_lanes<Lanes>; ++lane) {
    CAPTURE(valid, lane);
    const int first = lane / Lanes * Lanes;
    const std::vector<int> counted = tabulate(valid, [&](int rank) { return input[2 * (first + rank)]; });
    const auto pairs = input.begin() + 2 * first;
    CHECK(totals[lane].joined == span(first, first + valid));
    CHECK(totals[lane].least == *std::min_element(counted.begin(), counted.end()));
    CHECK(totals[lane].greatest_of_pairs == *std::max_element(pairs, pairs + 2 * Lanes));
    CHECK(totals[lane].sum == totals[first].first_lanes_sum);
  }
}

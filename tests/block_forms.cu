// The collectives and the small types take every spelling that CUB's take.
#include <cuda_fp16.h>

#include <cuda/std/array>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <sstream>

#include <cub_ext/block/block.cuh>
#include <cub_ext/core/may_read_memory.cuh>
#include <cub_ext/iterator/arg_index_input_iterator.cuh>

#include "support/harness.cuh"

using namespace test;
using namespace cub_ext;

namespace {

constexpr int threads = 64;
using plus = cuda::std::plus<>;

/// A kernel notes the line of any condition that fails in any thread. Each is followed by a barrier.
#define HOLDS(...)                                         \
  do {                                                     \
    if (!(__VA_ARGS__)) atomicExch(failed_line, __LINE__); \
    __syncthreads();                                       \
  } while (false)

template <class... Parameters, class... Arguments>
void require_all_hold(void (*kernel)(int*, Parameters...), Arguments... arguments) {
  const device_buffer<int> failed_line(std::vector{0});
  REQUIRE_CUDA(detail::launch(kernel, {1, threads, /*shared_bytes=*/4096}, failed_line.data(), arguments...));
  REQUIRE(failed_line.front() == 0);
}

__device__ int rank() { return static_cast<int>(threadIdx.x); }

struct seven {
  __device__ int operator()(int /*aggregate*/) const { return 7; }
};

__global__ void name_template_arguments(int* failed_line, const int* numbers) {
  BlockScan<int, threads> scan;
  int ones[] = {1, 1};
  int items[2];
  int total = 0;
  seven callback;
  scan.InclusiveSum<2>(ones, items);
  HOLDS(items[1] == 2 * rank() + 2);
  scan.ExclusiveSum<2>(ones, items, total);
  HOLDS(items[0] == 2 * rank() && total == 2 * threads);
  scan.ExclusiveSum<2, seven>(ones, items, callback);
  HOLDS(items[0] == 7 + 2 * rank());
  scan.InclusiveScan<2, plus>(ones, items, 3, {});
  HOLDS(items[0] == 4 + 2 * rank());
  scan.ExclusiveScan<2, plus, seven>(ones, items, {}, callback);
  HOLDS(items[1] == 8 + 2 * rank());
  scan.InclusiveSum<seven>(1, total, callback);
  HOLDS(total == 8 + rank());
  scan.ExclusiveScan<plus>({}, total, 3, {});
  HOLDS(total == 3);

  // Were the number of valid items taken for the fill's type, 100 would become `true`.
  BlockLoad<int, threads, 2>().Load<const int*, bool>(numbers, items, 100, false);
  HOLDS(items[1] == (rank() < 50 ? 2 * rank() + 1 : 0));
  WarpLoad<int, 2>().Load<const int*, bool>(numbers, items, 10, false);
  HOLDS(items[1] == (rank() % 32 < 5 ? 2 * (rank() % 32) + 1 : 0));
  LoadDirectBlocked<int, bool, 2>(rank(), numbers, items, 100, false);
  HOLDS(items[1] == (rank() < 50 ? 2 * rank() + 1 : 0));
  LoadDirectStriped<threads, int, 2>(rank(), numbers, items, 2 * threads);
  HOLDS(items[1] == rank() + threads);
}

__global__ void sort_in_newer_forms(int* failed_line) {
  int keys[] = {-2 * rank(), -2 * rank() - 1};
  int values[] = {keys[0], keys[1]};
  BlockMergeSort<int, threads, 2, int, 1, 1, /*Unroll=*/false> merge;
  merge.StableSort(keys, values, cuda::std::less<>{}, 100);
  HOLDS(rank() >= 50 || (keys[0] == 2 * rank() - 99 && values[1] == 2 * rank() - 98));
  merge.StableSort(keys, cuda::std::greater<>{}, 10);
  HOLDS(rank() >= 5 || keys[0] == -90 - 2 * rank());

  keys[0] = values[0] = 2 * rank();
  keys[1] = values[1] = 2 * rank() + 1;
  BlockRadixSort<int, threads, 2, int> radix;
  radix.SortBlockedToStriped(keys, values, 0, 8, cuda::std::true_type{}, cuda::std::true_type{});
  HOLDS(keys[0] == 2 * threads - 1 - rank() && values[0] == 2 * rank());
}

template <class Collective>
__device__ Collective converted() {
  auto& storage = detail::static_shared<typename Collective::TempStorage, Collective>();
  return storage.Alias();
}

template <class... Collectives>
constexpr bool convert_from_storage =
    // NOLINTNEXTLINE(readability-redundant-typename): C++17 needs it.
    (std::is_convertible_v<decltype(std::declval<typename Collectives::TempStorage&>().Alias()), Collectives> && ...);

static_assert(
    convert_from_storage<BlockAdjacentDifference<int, 32>, BlockDiscontinuity<int, 32>, BlockExchange<int, 32, 1>,
                         BlockHistogram<int, 32, 1, 8>, BlockLoad<int, 32, 1>, BlockRadixRank<32, 4, false>,
                         BlockRadixSort<int, 32, 1>, BlockReduce<int, 32>, BlockScan<int, 32>, BlockShuffle<int, 32>,
                         BlockStore<int, 32, 1, BLOCK_STORE_TRANSPOSE>, WarpLoad<int, 1>, WarpMergeSort<int, 1>,
                         WarpReduce<int>, WarpReduceBatched<int, 1>, WarpScan<int>, WarpStore<int, 1>>);

__global__ void convert_storage(int* failed_line) {
  const int total = converted<BlockReduce<int, threads>>().Sum(1);
  HOLDS(rank() > 0 || total == threads);
}

struct two_counts {
  int first, second;
  __device__ two_counts operator+(const two_counts& other) const {
    return {first + other.first, second + other.second};
  }
};

/// CUB's storage for these is aligned only as an item is.
__global__ void place_storage_like_items(int* failed_line, int skipped_items) {
  int* const start = reinterpret_cast<int*>(detail::dynamic_shared()) + skipped_items;
  using reduce = BlockReduce<two_counts, threads>;
  const two_counts total = reduce(*reinterpret_cast<reduce::TempStorage*>(start)).Sum({1, rank()}, 40);
  HOLDS(rank() > 0 || (total.first == 40 && total.second == 39 * 40 / 2));

  using exchange = WarpExchange<int, 4>;
  const int lane = rank() % 32;
  int items[] = {4 * lane, 4 * lane + 1, 4 * lane + 2, 4 * lane + 3};
  exchange(reinterpret_cast<exchange::TempStorage*>(start)[rank() / 32]).BlockedToStriped(items, items);
  HOLDS(items[0] == lane && items[3] == lane + 96);
}

template <int Lanes>
__global__ void reduce_ranges(int* failed_line) {
  const int lane = rank() % Lanes;
  WarpReduce<int, Lanes> warp;
  int items[] = {lane + 1, -lane, 3};
  const cuda::std::array<std::uint8_t, 2> bytes{200, 200};
  const cuda::std::mdspan<int, cuda::std::extents<int, 2>> first_two(items);
  HOLDS(warp.Min(5 - lane) == 6 - Lanes || lane > 0);
  HOLDS(warp.Max(lane) == Lanes - 1 || lane > 0);
  HOLDS(warp.Min(5 - lane, 3) == 3 || lane > 0);
  HOLDS(warp.Max(lane, 3) == 2 || lane > 0);
  HOLDS(warp.Sum(items) == 4 * Lanes || lane > 0);
  HOLDS(warp.Sum(bytes) == 400 * Lanes || lane > 0);
  HOLDS(warp.Min(cuda::std::span<int, 3>(items)) == 1 - Lanes || lane > 0);
  HOLDS(warp.Max(first_two) == Lanes || lane > 0);
  HOLDS(warp.Reduce(items, cuda::std::bit_or<>{}) == -1 || lane > 0);
}

/// Adds, and notes any operand that is not positive.
struct positive_sum {
  int* failed_line;
  __device__ int operator()(int a, int b) const {
    if (a <= 0 || b <= 0) atomicExch(failed_line, __LINE__);
    return a + b;
  }
};

template <int Lanes, class Operator>
__device__ void scan_valid_lanes(int* failed_line, int valid, Operator op) {
  constexpr int untouched = -9;
  const int lane = rank() % Lanes;
  const bool is_valid = lane < valid;
  const int input = is_valid ? 2 : 0;
  const int sum = 2 * (valid < Lanes ? valid : Lanes);
  WarpScan<int, Lanes> warp;
  int out = untouched;
  int other = untouched;
  int total = 0;
  const auto is = [&](int found, int expected) { return found == (is_valid ? expected : untouched); };
  const auto took_total = [&] { return valid <= 0 || cuda::std::exchange(total, 0) == sum; };
  warp.InclusiveScanPartial(input, out, op, valid);
  HOLDS(is(out, 2 * lane + 2));
  warp.InclusiveScanPartial(input, out, 7, op, valid);
  HOLDS(is(out, 2 * lane + 9));
  warp.InclusiveScanPartial(input, out, op, valid, total);
  HOLDS(is(out, 2 * lane + 2) && took_total());
  warp.InclusiveScanPartial(input, out, 7, op, valid, total);
  HOLDS(is(out, 2 * lane + 9) && took_total());
  warp.ExclusiveScanPartial(input, out, op, valid);
  HOLDS(is(out, 2 * lane) || (lane == 0 && is_valid));
  warp.ExclusiveScanPartial(input, out, 7, op, valid);
  HOLDS(is(out, 2 * lane + 7));
  warp.ExclusiveScanPartial(input, out, op, valid, total);
  HOLDS((is(out, 2 * lane) || (lane == 0 && is_valid)) && took_total());
  warp.ExclusiveScanPartial(input, out, 7, op, valid, total);
  HOLDS(is(out, 2 * lane + 7) && took_total());
  warp.ScanPartial(input, out, other, op, valid);
  HOLDS(is(out, 2 * lane + 2) && (is(other, 2 * lane) || (lane == 0 && is_valid)));
  warp.ScanPartial(input, out, other, 7, op, valid);
  HOLDS(is(out, 2 * lane + 9) && is(other, 2 * lane + 7));
}

template <int Lanes>
__global__ void scan_partial_warps(int* failed_line, int valid) {
  scan_valid_lanes<Lanes>(failed_line, valid, plus{});
  scan_valid_lanes<Lanes>(failed_line, valid, positive_sum{failed_line});
}

// NOLINTBEGIN(readability-redundant-typename): C++17 needs it.
template <class Key, class Bits>
constexpr bool has_bits = std::is_same_v<typename BFEDigitExtractor<Key>::UnsignedBits, Bits> &&
                          std::is_same_v<typename ShiftDigitExtractor<Key>::UnsignedBits, Bits>;
// NOLINTEND(readability-redundant-typename)

static_assert(has_bits<char, unsigned char> && has_bits<long, unsigned long> &&
              has_bits<long long, unsigned long long>);
static_assert(has_bits<__half, unsigned short> && has_bits<float, unsigned> && has_bits<double, unsigned long long>);

template <class T>
std::string printed(const T& value) {
  std::ostringstream text;
  text << value;
  return text.str();
}

using wide_pair = KeyValuePair<std::int64_t, double>;

struct holds_pair {
  wide_pair pair;
  int count;
};

static_assert(std::is_trivial_v<wide_pair> && wide_pair(1, 2.5).value == 2.5);
static_assert(
    !detail::may_read_memory<wide_pair, holds_pair, KeyValuePair<int, wide_pair>, KeyValuePair<int, double2>>);
static_assert(detail::may_read_memory<KeyValuePair<int, const char*>>);

}  // namespace

TEST_CASE("Methods take CUB's explicit template arguments", "[block]") {
  std::vector<int> places(2 * threads);
  for (int place = 0; place < 2 * threads; ++place) places[place] = place;
  const device_buffer<int> numbers(places);
  require_all_hold(name_template_arguments, numbers.data());
}

TEST_CASE("Sorts take a partial tile without a filler, and their direction as a tag", "[block]") {
  require_all_hold(sort_in_newer_forms);
}

TEST_CASE("A storage converts to its collective", "[block]") { require_all_hold(convert_storage); }

TEST_CASE("A storage may lie wherever CUB's may", "[block]") {
#ifdef __SANITIZE_ADDRESS__  // That build also stops at a reference that is less aligned than its type.
  require_all_hold(place_storage_like_items, 4);
#else
  require_all_hold(place_storage_like_items, GENERATE(0, 1, 2, 3));
#endif
}

TEST_CASE("WarpReduce finds extrema, and takes a range in each lane", "[warp]") {
  require_all_hold(reduce_ranges<32>);
  require_all_hold(reduce_ranges<8>);
}

TEST_CASE("WarpScan's partial calls neither read nor write the other lanes' items", "[warp]") {
  const int valid = GENERATE(-1, 0, 1, 5, 31, 32, 40);
  CAPTURE(valid);
  require_all_hold(scan_partial_warps<32>, valid);
  require_all_hold(scan_partial_warps<8>, valid);
}

TEST_CASE("Pairs and algorithms print as CUB's do", "[block]") {
  CHECK(printed(KeyValuePair<int, float>(1, 2.5F)) == "(1,2.5)");
  CHECK(printed(BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED) == "BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED");
  CHECK(printed(BLOCK_STORE_STRIPED) == "BLOCK_STORE_STRIPED");
  CHECK(printed(BLOCK_SCAN_WARP_SCANS) == "BLOCK_SCAN_WARP_SCANS");
  CHECK(printed(BLOCK_REDUCE_RAKING) == "BLOCK_REDUCE_RAKING");
  CHECK(printed(WARP_LOAD_DIRECT) == "WARP_LOAD_DIRECT");
  CHECK(printed(WARP_STORE_TRANSPOSE) == "WARP_STORE_TRANSPOSE");
}

TEST_CASE("ArgIndexInputIterator has an arrow", "[block]") {
  const int items[] = {5, 6, 7};
  const ArgIndexInputIterator<const int*> indexed(items, 1);
  CHECK(indexed->key == 1);
  CHECK((indexed + 1)->value == 7);
  CHECK(printed(indexed).empty());
}

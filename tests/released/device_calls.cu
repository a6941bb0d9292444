// Every overload of every Device* class, with each way to spell a stream.
#include <cub_ext/cub_ext.cuh>

#include "program.cuh"

// NOLINTBEGIN(modernize-use-nullptr): 0 is one of the spellings.

using namespace released;
namespace args = cub_ext::args;

static_assert(CUB_EXT_VERSION >= 100 &&
              CUB_EXT_VERSION == CUB_EXT_MAJOR_VERSION * 100000 + CUB_EXT_MINOR_VERSION * 100 + CUB_EXT_PATCH_VERSION);

struct own_stream {
  operator cudaStream_t() const { return cudaStreamPerThread; }
};

struct mark_index {
  int* out;
  __host__ __device__ void operator()(int index) const { out[index] = index + 1; }
};

struct mark_point {
  int* out;
  __host__ __device__ void operator()(int index, int row, int column) const { out[index] = 10 * row + column; }
};

struct mark_item {
  int* out;
  __host__ __device__ void operator()(int item) const { out[item] = 1; }
};

namespace {

/// The same arrays as pointers.
struct pointers {
  explicit pointers(arrays& in)
      : a(raw(in.a)),
        b(raw(in.b)),
        values(raw(in.values)),
        flags(raw(in.flags)),
        offsets(raw(in.offsets)),
        x(raw(in.x)),
        y(raw(in.y)),
        z(raw(in.z)),
        count(raw(in.count)),
        total(raw(in.total)) {}
  int *a, *b, *values, *flags, *offsets, *x, *y, *z, *count;
  std::int64_t* total;
};

using call = cudaError_t (*)(void*, std::size_t&, const pointers&);
using result = ints arrays::*;

cudaError_t run_both_phases(call function, const pointers& on) {
  std::size_t bytes = 0;
  CUB_EXT_TRY(function(nullptr, bytes, on));
  thrust::device_vector<char> storage(bytes);
  CUB_EXT_TRY(function(raw(storage), bytes, on));
  return cudaDeviceSynchronize();
}

void check(int line, result which, const std::vector<int>& expected, std::initializer_list<call> spellings) {
  for (const call function : spellings) {
    arrays fresh;
    expect(run_both_phases(function, pointers(fresh)) == cudaSuccess, "the call succeeds", line);
    expect(starts_with(fresh.*which, expected), "the result is right", line);
  }
}

constexpr cuda::std::plus<> plus{};
constexpr cuda::std::less<> less{};
constexpr cuda::std::equal_to<> equal{};

}  // namespace

#define LIST(...) {__VA_ARGS__}
#define ONE(function, ...) \
  [](void* storage, std::size_t& bytes, const pointers& p) { return cub_ext::function(storage, bytes, __VA_ARGS__); }
#define NO_STORAGE(function, ...)                                             \
  [](void* storage, std::size_t& bytes, const pointers& p) {                  \
    bytes = 1;                                                                \
    return storage == nullptr ? cudaSuccess : cub_ext::function(__VA_ARGS__); \
  }
#define STREAMS(FORM, ...)              \
  {FORM(__VA_ARGS__),                   \
   FORM(__VA_ARGS__, 0),                \
   FORM(__VA_ARGS__, nullptr),          \
   FORM(__VA_ARGS__, {}),               \
   FORM(__VA_ARGS__, cudaStreamLegacy), \
   FORM(__VA_ARGS__, own_stream{})}

/// After the call, the array `which` starts with `expected`.
#define GIVES(which, expected, ...) check(__LINE__, &arrays::which, LIST expected, STREAMS(ONE, __VA_ARGS__))
/// The same for just the call as it is written.
#define SHORT(which, expected, ...) check(__LINE__, &arrays::which, LIST expected, {ONE(__VA_ARGS__)})
#define EITHER_WAY(which, expected, ...) \
  GIVES(which, expected, __VA_ARGS__);   \
  check(__LINE__, &arrays::which, LIST expected, STREAMS(NO_STORAGE, __VA_ARGS__))

namespace {

void scans() {
  GIVES(x, (0, 1, 2, 4, 7), DeviceScan::ExclusiveSum, p.a, p.x, 5);
  GIVES(a, (0, 1, 2, 4, 7), DeviceScan::ExclusiveSum, p.a, 5);
  GIVES(x, (3, 4, 5, 7, 10), DeviceScan::ExclusiveScan, p.a, p.x, plus, 3, 5);
  // In place, release 0.1 takes a stream of 0 for the size, and does not compile.
  SHORT(a, (3, 4, 5, 7, 10), DeviceScan::ExclusiveScan, p.a, plus, 3, 5);
  SHORT(a, (3, 4, 5, 7, 10), DeviceScan::ExclusiveScan, p.a, plus, 3, 5, nullptr);
  SHORT(a, (3, 4, 5, 7, 10), DeviceScan::ExclusiveScan, p.a, plus, 3, 5, {});
  GIVES(x, (5, 6, 7, 9, 12), DeviceScan::ExclusiveScan, p.a, p.x, plus, cub_ext::FutureValue<int>(p.values), 5);
  SHORT(a, (5, 6, 7, 9, 12), DeviceScan::ExclusiveScan, p.a, plus, cub_ext::FutureValue(p.values), 5, own_stream{});
  GIVES(x, (1, 2, 4, 7, 10), DeviceScan::InclusiveSum, p.a, p.x, std::size_t{5});
  GIVES(a, (1, 2, 4, 7, 10), DeviceScan::InclusiveSum, p.a, 5U);
  GIVES(x, (1, 2, 4, 7, 10), DeviceScan::InclusiveScan, p.a, p.x, plus, 5);
  GIVES(a, (1, 2, 4, 7, 10), DeviceScan::InclusiveScan, p.a, plus, 5);
  GIVES(x, (4, 5, 7, 10, 13), DeviceScan::InclusiveScanInit, p.a, p.x, plus, 3, 5);
  SHORT(x, (0, 5, 0, 0, 2), DeviceScan::ExclusiveSumByKey, p.a, p.values, p.x, 5);
  GIVES(x, (0, 5, 0, 0, 2), DeviceScan::ExclusiveSumByKey, p.a, p.values, p.x, 5, equal);
  SHORT(x, (1, 6, 1, 1, 3), DeviceScan::ExclusiveScanByKey, p.a, p.values, p.x, plus, 1, 5);
  GIVES(x, (1, 6, 1, 1, 3), DeviceScan::ExclusiveScanByKey, p.a, p.values, p.x, plus, 1, 5, {});
  SHORT(x, (5, 9, 9, 2, 11), DeviceScan::InclusiveSumByKey, p.a, p.values, p.x, 5);
  GIVES(x, (5, 9, 9, 2, 11), DeviceScan::InclusiveSumByKey, p.a, p.values, p.x, 5, {});
  SHORT(x, (5, 9, 9, 2, 11), DeviceScan::InclusiveScanByKey, p.a, p.values, p.x, plus, 5);
  GIVES(x, (5, 9, 9, 2, 11), DeviceScan::InclusiveScanByKey, p.a, p.values, p.x, plus, 5, equal);
  GIVES(x, (0, 1, 2, 4, 7, 10), DeviceScan::SizesToOffsets, p.a, p.x, p.total, 5);
}

void segmented_scans() {
#define SEGMENTS p.a, p.x, p.offsets, p.offsets + 1
  GIVES(x, (0, 1, 0, 2, 5), DeviceSegmentedScan::ExclusiveSegmentedSum, SEGMENTS, 2);
  GIVES(x, (0, 1, 0, 2, 5), DeviceSegmentedScan::ExclusiveSegmentedSum, SEGMENTS, p.offsets, 2);
  GIVES(x, (1, 2, 2, 5, 8), DeviceSegmentedScan::InclusiveSegmentedSum, SEGMENTS, 2);
  GIVES(x, (1, 2, 2, 5, 8), DeviceSegmentedScan::InclusiveSegmentedSum, SEGMENTS, p.offsets, 2);
  GIVES(x, (1, 2, 1, 3, 6), DeviceSegmentedScan::ExclusiveSegmentedScan, SEGMENTS, 2, plus, 1);
  GIVES(x, (1, 2, 1, 3, 6), DeviceSegmentedScan::ExclusiveSegmentedScan, SEGMENTS, p.offsets, 2, plus, 1);
  GIVES(x, (1, 2, 2, 5, 8), DeviceSegmentedScan::InclusiveSegmentedScan, SEGMENTS, 2, plus);
  GIVES(x, (1, 2, 2, 5, 8), DeviceSegmentedScan::InclusiveSegmentedScan, SEGMENTS, p.offsets, 2, plus);
  GIVES(x, (2, 3, 3, 6, 9), DeviceSegmentedScan::InclusiveSegmentedScanInit, SEGMENTS, 2, plus, 1);
  GIVES(x, (2, 3, 3, 6, 9), DeviceSegmentedScan::InclusiveSegmentedScanInit, SEGMENTS, p.offsets, 2, plus, 1);
}

void selections() {
  GIVES(x, (5, 9, 9, 0), DeviceSelect::If, p.values, p.x, p.count, 5, is_odd{});
  GIVES(values, (5, 9, 9), DeviceSelect::If, p.values, p.count, 5, is_odd{});
  GIVES(x, (4, 2, 9, 0), DeviceSelect::Flagged, p.values, p.flags, p.x, p.count, 5);
  GIVES(values, (4, 2, 9), DeviceSelect::Flagged, p.values, p.flags, p.count, 5);
  GIVES(x, (4, 2, 9, 0), DeviceSelect::FlaggedIf, p.values, p.flags, p.x, p.count, 5, is_odd{});
  GIVES(values, (4, 2, 9), DeviceSelect::FlaggedIf, p.values, p.flags, p.count, 5, is_odd{});
  GIVES(x, (1, 2, 3, 0), DeviceSelect::Unique, p.a, p.x, p.count, 5);
  GIVES(x, (1, 2, 3, 0), DeviceSelect::Unique, p.a, p.x, p.count, 5, equal);
  GIVES(a, (1, 2, 3), DeviceSelect::Unique, p.a, p.count, 5);
  GIVES(a, (1, 2, 3), DeviceSelect::Unique, p.a, p.count, 5, equal);
  GIVES(y, (5, 9, 2, 0), DeviceSelect::UniqueByKey, p.a, p.values, p.x, p.y, p.count, 5);
  GIVES(y, (5, 9, 2, 0), DeviceSelect::UniqueByKey, p.a, p.values, p.x, p.y, p.count, 5, equal);
}

void partitions() {
  GIVES(x, (5, 9, 9, 2, 4), DevicePartition::If, p.values, p.x, p.count, 5, is_odd{});
  GIVES(x, (4, 2, 9, 9, 5), DevicePartition::Flagged, p.values, p.flags, p.x, p.count, 5);
  GIVES(x, (4, 2, 9, 9, 5), DevicePartition::FlaggedIf, p.values, p.flags, p.x, p.count, 5, is_odd{});
  GIVES(values, (5, 9, 9, 2, 4), DevicePartition::If, p.values, p.count, 5, is_odd{});
  GIVES(values, (4, 2, 9, 9, 5), DevicePartition::Flagged, p.values, p.flags, p.count, 5);
  GIVES(values, (4, 2, 9, 9, 5), DevicePartition::FlaggedIf, p.values, p.flags, p.count, 5, is_odd{});
  GIVES(count, (3, 1), DevicePartition::If, p.values, p.x, p.y, p.z, p.count, 5, is_odd{}, is_two{});
  GIVES(y, (4, 2, 0), DevicePartition::IfCopy, p.values, p.x, p.y, p.count, 5, is_odd{});
  GIVES(y, (5, 9, 0), DevicePartition::FlaggedCopy, p.values, p.flags, p.x, p.y, p.count, 5);
  GIVES(y, (5, 9, 0), DevicePartition::FlaggedIfCopy, p.values, p.flags, p.x, p.y, p.count, 5, is_odd{});
  GIVES(values, (5, 9, 9, 4, 2), DevicePartition::StableIf, p.values, p.count, 5, is_odd{});
  GIVES(values, (4, 2, 9, 5, 9), DevicePartition::StableFlagged, p.values, p.flags, p.count, 5);
  GIVES(values, (4, 2, 9, 5, 9), DevicePartition::StableFlaggedIf, p.values, p.flags, p.count, 5, is_odd{});
}

using pair = cub_ext::KeyValuePair<int, int>;
static_assert(std::is_same_v<pair::Key, decltype(pair::key)> && std::is_same_v<pair::Value, decltype(pair::value)>);

void reductions() {
  GIVES(x, (30), DeviceReduce::Reduce, p.values, p.x, 5, plus, 1);
  GIVES(x, (59), DeviceReduce::TransformReduce, p.values, p.x, 5, plus, twice{}, 1);
  GIVES(x, (29), DeviceReduce::Sum, p.values, p.x, 5);
  GIVES(x, (2), DeviceReduce::Min, p.values, p.x, 5);
  GIVES(x, (9), DeviceReduce::Max, p.values, p.x, 5);
  GIVES(x, (2, 3), DeviceReduce::ArgMin, p.values, p.x, p.x + 1, 5);
  GIVES(x, (2, 3), DeviceReduce::ArgMin, p.values, p.x, p.x + 1, 5, less);
  GIVES(x, (3, 2), DeviceReduce::ArgMin, p.values, reinterpret_cast<pair*>(p.x), 5);
  GIVES(x, (9, 2), DeviceReduce::ArgMax, p.values, p.x, p.x + 1, 5);
  GIVES(x, (9, 2), DeviceReduce::ArgMax, p.values, p.x, p.x + 1, 5, less);
  GIVES(x, (2, 9), DeviceReduce::ArgMax, p.values, reinterpret_cast<pair*>(p.x), 5);
  GIVES(x, (2, 3, 9, 2), DeviceReduce::ArgMinMax, p.values, p.x, p.x + 1, p.x + 2, p.x + 3, 5);
  GIVES(x, (2, 3, 9, 2), DeviceReduce::ArgMinMax, p.values, p.x, p.x + 1, p.x + 2, p.x + 3, 5, less);
  GIVES(x, (2, 3, 9, 4), DeviceReduce::ArgMinLastMax, p.values, p.x, p.x + 1, p.x + 2, p.x + 3, 5);
  GIVES(x, (2, 3, 9, 4), DeviceReduce::ArgMinLastMax, p.values, p.x, p.x + 1, p.x + 2, p.x + 3, 5, less);
  GIVES(y, (9, 9, 11, 0), DeviceReduce::ReduceByKey, p.a, p.x, p.values, p.y, p.count, plus, 5);
  GIVES(y, (9, 9, 11, 0), DeviceReduce::ReduceByKey, p.a, p.x, p.values, p.y, p.count, plus, 5, equal);
  GIVES(y, (2, 1, 2, 0), DeviceRunLengthEncode::Encode, p.a, p.x, p.y, p.count, 5);
  GIVES(x, (0, 3, 0), DeviceRunLengthEncode::NonTrivialRuns, p.a, p.x, p.y, p.count, 5);
}

void merges() {
#define KEYS p.a, 5, p.b, 5, p.x
#define PAIRS p.a, p.values, 5, p.b, p.flags, 5, p.x, p.y
#define SORTED(which, expected, ...)         \
  SHORT(which, expected, __VA_ARGS__);       \
  GIVES(which, expected, __VA_ARGS__, less); \
  GIVES(which, expected, __VA_ARGS__, {})
  SORTED(x, (1, 1, 1, 2, 3, 3, 3, 4, 4, 6), DeviceMerge::MergeKeys, KEYS);
  SORTED(y, (5, 4, 0, 9, 2, 9, 1, 0, 3, 1), DeviceMerge::MergePairs, PAIRS);
  SORTED(x, (1, 1, 2, 3, 3, 4, 4, 6, 0), DeviceSetOperations::Union, KEYS, p.count);
  SORTED(y, (5, 4, 9, 2, 9, 0, 3, 1, 0), DeviceSetOperations::UnionPairs, PAIRS, p.count);
  GIVES(y, (5, 4, 9, 3, 9, 0, 3, 1, 0), DeviceSetOperations::UnionPairs, PAIRS, p.count, less, plus);
  SORTED(x, (1, 3, 0), DeviceSetOperations::Intersection, KEYS, p.count);
  SORTED(y, (5, 2, 0), DeviceSetOperations::IntersectionPairs, PAIRS, p.count);
  GIVES(y, (5, 3, 0), DeviceSetOperations::IntersectionPairs, PAIRS, p.count, less, plus);
  SORTED(x, (1, 2, 3, 0), DeviceSetOperations::Difference, KEYS, p.count);
  SORTED(y, (4, 9, 9, 0), DeviceSetOperations::DifferencePairs, PAIRS, p.count);
  SORTED(x, (1, 2, 3, 4, 4, 6, 0), DeviceSetOperations::SymmetricDifference, KEYS, p.count);
  SORTED(y, (4, 9, 9, 0, 3, 1, 0), DeviceSetOperations::SymmetricDifferencePairs, PAIRS, p.count);
}

void for_each() {
  using grid = cuda::std::extents<int, 2, 2>;
  EITHER_WAY(x, (1, 2, 3, 0), DeviceFor::Bulk, 3, mark_index{p.x});
  EITHER_WAY(a, (2, 2, 3, 3, 3), DeviceFor::ForEachN, p.a, 3, increment{});
  EITHER_WAY(a, (2, 2, 3, 3, 3), DeviceFor::ForEach, p.a, p.a + 3, increment{});
  EITHER_WAY(x, (0, 1, 0, 1, 1), DeviceFor::ForEachCopyN, p.b, 3, mark_item{p.x});
  EITHER_WAY(x, (0, 1, 0, 1, 1), DeviceFor::ForEachCopy, p.b, p.b + 3, mark_item{p.x});
  EITHER_WAY(x, (0, 1, 10, 11, 0), DeviceFor::ForEachInExtents, grid{}, mark_point{p.x});
}

void wrappers() {
  GIVES(x, (1, 2, 0), DeviceScan::InclusiveSum, p.a, p.x, args::deferred(p.offsets + 1, args::bounds(0, 5)));
  GIVES(x, (6, 7), DeviceScan::InclusiveScanInit, p.a, p.x, plus, args::deferred<int*, args::no_bounds>(p.values), 5);
  GIVES(values, (15), DeviceScan::ExclusiveScan, p.a, p.x, plus, args::carry(p.values), 5);
  GIVES(x, (0, 5, 9, 9, 0), DeviceSelect::If, p.values, p.x, args::append(p.a), 5, is_odd{});
  GIVES(x, (5, 9, 0), DeviceSelect::If, p.values, args::bounded(p.x, 2), p.count, 5, is_odd{});
  GIVES(x, (1, 2, 0), DeviceSelect::Flagged, p.a, args::bitmask(p.values), p.x, p.count, 5);
  GIVES(x, (1, 0), DeviceSelect::Flagged, p.a, args::bitmask(p.values, 1), p.x, p.count, 5);
  GIVES(x, (29), DeviceReduce::Sum, args::accumulate_as<double>(p.values), p.x, 5);
}

}  // namespace

int main() {
  return run([] {
    for (const auto family : {scans, segmented_scans, selections, partitions, reductions, merges, for_each, wrappers})
      family();
  });
}

// NOLINTEND(modernize-use-nullptr)

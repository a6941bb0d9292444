// The device-wide calls that release 0.2 added, other than sorts, from the three front ends. Also its environments
// and its small types.
#include <thrust/device_allocator.h>

#include <cuda/std/mdspan>

#include "forms.cuh"

using namespace released;
namespace args = cub_ext::args;

namespace {

constexpr cuda::std::plus<> plus{};
constexpr cuda::std::minus<> minus{};
constexpr cuda::std::less<> less{};

using pair = cub_ext::KeyValuePair<int, int>;

pair* as_pairs(int* items) { return reinterpret_cast<pair*>(items); }

struct seven {
  __host__ __device__ int operator()() const { return 7; }
};

struct mark_rank {
  int* out;
  __host__ __device__ void operator()(std::int64_t item, std::int64_t segment, std::int64_t rank) const {
    out[item] = static_cast<int>(10 * segment + rank);
  }
};

struct mark_point {
  int* out;
  __host__ __device__ void operator()(int index, int row, int column) const { out[index] = 10 * row + column; }
};

void segments() {
#define SEGMENTS p.values, p.x, 2, p.offsets, p.offsets + 1
#define RANGES args::counted(v.offsets.data(), 2), v.offsets.data() + 1
  GIVES(x, (10, 21), DeviceSegmentedReduce::Reduce, SEGMENTS, plus, 1);
  GIVES(x, (9, 20), DeviceSegmentedReduce::Sum, SEGMENTS);
  GIVES(x, (9, 11), DeviceSegmentedReduce::Sum, p.values, p.x, 2, 2);
  GIVES(x, (4, 2), DeviceSegmentedReduce::Min, SEGMENTS);
  GIVES(x, (5, 9), DeviceSegmentedReduce::Max, SEGMENTS);
  GIVES(x, (1, 4, 1, 2), DeviceSegmentedReduce::ArgMin, p.values, as_pairs(p.x), 2, p.offsets, p.offsets + 1);
  GIVES(x, (0, 5, 0, 9), DeviceSegmentedReduce::ArgMax, p.values, as_pairs(p.x), 2, p.offsets, p.offsets + 1);
  GIVES(x, (0, 1, 10, 11, 12), DeviceExpand::ForEach, p.offsets, 2, mark_rank{p.x});
  GIVES(x, (4, 2, 2, 2, 9, 0), DeviceExpand::Repeat, p.values, p.flags, p.x, p.total, 5);
  LEAVES(x, (10, 21), cub_ext::segmented_reduce(v.values, v.x, RANGES, 1));
  LEAVES(x, (10, 12), cub_ext::segmented_reduce(v.values, v.x, 2, 2, 1, plus));
  LEAVES(x, (1, 4, 1, 2), cub_ext::segmented_arg_min(v.values, as_pairs(p.x), RANGES));
  LEAVES(x, (0, 5, 0, 9), cub_ext::segmented_arg_max(v.values, as_pairs(p.x), RANGES));
  LEAVES(x, (0, 1, 10, 11, 12), cub_ext::expand(v.offsets, 2, mark_rank{p.x}));
  LEAVES(x, (4, 2, 2, 2, 9, 0), cub_ext::repeat(v.values, v.flags, v.x, v.total));
}

void searches() {
#define A_IN_B p.b, 5, p.a, 5
  GIVES(x, (3), DeviceFind::FindIf, p.values, p.x, is_two{}, 5);
  SHORT(x, (0, 0, 1, 1, 1), DeviceFind::LowerBound, A_IN_B, p.x);
  GIVES(x, (1, 1, 1, 2, 2), DeviceFind::UpperBound, A_IN_B, p.x, less);
  GIVES(y, (1, 1, 1, 2, 2), DeviceFind::EqualRange, A_IN_B, p.x, p.y, less);
  GIVES(x, (0, 0, 1, 1, 1), DeviceFind::LowerBoundSortedValues, A_IN_B, p.x, less);
  GIVES(x, (1, 1, 1, 2, 2), DeviceFind::UpperBoundSortedValues, A_IN_B, p.x, less);
  GIVES(y, (1, 1, 1, 2, 2), DeviceFind::EqualRangeSortedValues, A_IN_B, p.x, p.y, less);
  GIVES(x, (0, 0, 2, 3, 5), DeviceFind::SortedKeysToOffsets, p.a, p.x, 5, 4);
  LEAVES(x, (3), cub_ext::find_if(v.values, v.x, is_two{}));
  LEAVES(x, (0, 0, 1, 1, 1), cub_ext::lower_bound(v.b, v.a, v.x));
  LEAVES(x, (1, 1, 1, 2, 2), cub_ext::upper_bound(v.b, v.a, v.x));
  LEAVES(y, (1, 1, 1, 2, 2), cub_ext::equal_range(v.b, v.a, v.x, v.y));
  LEAVES(x, (0, 0, 1, 1, 1), cub_ext::lower_bound_sorted_values(v.b, v.a, v.x));
  LEAVES(x, (1, 1, 1, 2, 2), cub_ext::upper_bound_sorted_values(v.b, v.a, v.x));
  LEAVES(y, (1, 1, 1, 2, 2), cub_ext::equal_range_sorted_values(v.b, v.a, v.x, v.y));
  LEAVES(x, (0, 0, 2, 3, 5), cub_ext::sorted_keys_to_offsets(v.a, v.x, 4));
}

void joins() {
#define SIDES p.a, 5, p.b, 5
  SHORT(x, (0, 1, 3, 4, 0), DeviceJoin::Inner, SIDES, p.x, p.y, p.total);
  GIVES(y, (0, 0, -1, 1, 1), DeviceJoin::Left, SIDES, p.x, p.y, p.total, less);
  GIVES(x, (0, 1, 3, 4, 0), DeviceJoin::Semi, SIDES, p.x, p.count, less);
  GIVES(x, (2, 0), DeviceJoin::Anti, SIDES, p.x, p.count, less);
  LEAVES(y, (0, 0, 1, 1, 0), cub_ext::inner_join(v.a, v.b, v.x, v.y, v.total); EXPECT(v.total[0] == 4));
  LEAVES(y, (0, 0, -1, 1, 1), cub_ext::left_join(v.a, v.b, v.x, v.y, v.total));
  LEAVES(x, (0, 1, 3, 4, 0), cub_ext::semi_join(v.a, v.b, v.x, v.count));
  LEAVES(x, (2, 0), cub_ext::anti_join(v.a, v.b, v.x, v.count));
}

void transforms() {
  using grid = cuda::std::extents<int, 2, 2>;
  GIVES(x, (2, 2, 4, 6, 6), DeviceTransform::Transform, p.a, p.x, 5, twice{});
  GIVES(x, (2, 4, 6, 7, 9), DeviceTransform::Transform, cuda::std::make_tuple(p.a, p.b), p.x, 5, plus);
  GIVES(x, (2, 2, 0, 6, 6), DeviceTransform::TransformIf, p.a, p.x, 5, is_odd{}, twice{});
  GIVES(x, (2, 2, 4, 6, 6), DeviceTransform::TransformStableArgumentAddresses, p.a, p.x, 5, twice{});
  GIVES(x, (7, 7, 0), DeviceTransform::Generate, p.x, 2, seven{});
  GIVES(x, (8, 8, 0), DeviceTransform::Fill, p.x, 2, 8);
  GIVES(x, (0, 10, 1, 11), DeviceFor::ForEachInLayout, cuda::std::layout_left::mapping<grid>(), mark_point{p.x});
  SHORT(x, (5, -1, 5, -7, 7), DeviceAdjacentDifference::SubtractLeftCopy, p.values, p.x, 5);
  GIVES(x, (1, -5, 7, -7, 9), DeviceAdjacentDifference::SubtractRightCopy, p.values, p.x, 5, minus);
  GIVES(values, (5, -1, 5, -7, 7), DeviceAdjacentDifference::SubtractLeft, p.values, 5, minus);
  GIVES(values, (1, -5, 7, -7, 9), DeviceAdjacentDifference::SubtractRight, p.values, 5, minus);
  LEAVES(x, (2, 2, 4, 6, 6), cub_ext::transform(v.a, v.x, twice{}));
  LEAVES(a, (8, 8, 8, 8, 8), cub_ext::fill(v.a, 8));
  LEAVES(x, (5, -1, 5, -7, 7), cub_ext::adjacent_difference(v.values, v.x));
}

/// The first two values, and then the first item of `b`.
struct two_ranges {
  explicit two_ranges(pointers& p) : from{p.values, p.b}, to{p.x, p.x + 2} {}

  thrust::device_vector<int*> from, to;
  ints items{2, 1}, bytes{8, 4};
};

void copies() {
  using grid = cuda::std::extents<int, 2, 2>;
  using by_rows = cuda::std::mdspan<int, grid>;
  using by_columns = cuda::std::mdspan<int, grid, cuda::std::layout_left>;
  GIVES(x, (5, 9, 4, 2, 0), DeviceCopy::Copy, by_rows(p.values), by_columns(p.x));
  LEAVES(x, (5, 4, 1, 0), two_ranges in(p);
         EXPECT(cub_ext::DeviceMemcpy::Batched(raw(in.from), raw(in.to), raw(in.bytes), 2) == cudaSuccess));
  LEAVES(x, (5, 4, 1, 0), two_ranges in(p);
         EXPECT(cub_ext::DeviceCopy::Batched(raw(in.from), raw(in.to), raw(in.items), 2) == cudaSuccess));
  LEAVES(x, (5, 4, 1, 0), two_ranges in(p); cub_ext::batched_copy(in.from, in.items, in.to));
}

template <class T>
cuda::std::array<T, 2> both(T first, T second) {
  return {first, second};
}

void histograms() {
  GIVES(x, (2, 3, 0), DeviceHistogram::HistogramEven, p.values, p.x, 3, 0, 10, 5);
  GIVES(x, (2, 1, 0), DeviceHistogram::HistogramRange, p.a, p.x, 3, p.offsets, 3);
  GIVES(x, (2, 2, 0), DeviceHistogram::HistogramEven, p.values, p.x, 3, 0, 10, 2, 2, 3 * sizeof(int));
  LEAVES(x, (0, 2, 2, 0),
         EXPECT(cub_ext::DeviceHistogram::MultiHistogramEven<2, 2>(p.values, both(p.x, p.x + 2), both(3, 3), both(0, 0),
                                                                   both(10, 10), 2) == cudaSuccess));
  LEAVES(x, (1, 1, 1, 1),
         EXPECT(cub_ext::DeviceHistogram::MultiHistogramRange<2, 2>(
                    p.a, both(p.x, p.x + 2), both(3, 3), both<const int*>(p.offsets, p.offsets), 2) == cudaSuccess));
  LEAVES(count, (2, 3), cub_ext::histogram_even(v.values, v.count, 0, 10));
  LEAVES(count, (2, 3), cub_ext::histogram_range(v.a, v.offsets, v.count));
}

/// The columns `values` and `b`. The bits of 5, the first value, are the validity mask of `b`.
struct table {
  explicit table(pointers& p)
      : columns{{p.values, p.x, sizeof(int)},
                {p.b, p.y, sizeof(int), reinterpret_cast<std::uint32_t*>(p.values),
                 reinterpret_cast<std::uint32_t*>(p.z)}} {}

  cub_ext::Column columns[2];
};

void columns() {
  GIVES(y, (3, 4, 6, 0), DeviceColumns::Filter, table(p).columns, p.flags, p.count, 5);
  GIVES(x, (5, 9, 0), DeviceColumns::Filter, table(p).columns, args::bitmask(p.values), p.count, 5);
  GIVES(x, (4, 4, 9, 2, 2), DeviceColumns::Gather, table(p).columns, p.a, 5, 5);
  LEAVES(x, (4, 2, 9, 0), cub_ext::filter_columns(table(p).columns, v.flags, 5, v.count));
  LEAVES(z, (0b00100), cub_ext::gather_columns(table(p).columns, v.a, 5));

  pointers p;
  const cub_ext::Column column = table(p).columns[1];
  EXPECT(column.d_in == p.b && column.d_out == p.y && column.item_bytes == sizeof(int) && column.validity_offset == 0);
  EXPECT(column.d_validity_in != nullptr && column.d_validity_out != nullptr);
}

void environments() {
  GIVES(x, (1, 2, 4, 7, 10), DeviceScan::InclusiveSum, p.a, p.x, 5);
  GIVES(x, (29), DeviceReduce::Sum, p.values, p.x, 5);
  GIVES(x, (9), DeviceReduce::Sum, p.values, p.x, args::deferred(p.offsets + 1));
  GIVES(x, (5, 9, 9, 0), DeviceSelect::If, p.values, p.x, p.count, 5, is_odd{});

  pointers p;
  counting_resource resource;
  EXPECT(cub_ext::DeviceReduce::Sum(p.values, p.x, 5, resource) == cudaSuccess);
  EXPECT(cub_ext::DeviceReduce::Sum(p.a, p.x + 1, 5, cub_ext::env(cudaStreamLegacy, resource)) == cudaSuccess);
  EXPECT(cub_ext::DeviceReduce::Sum(p.b, p.x + 2, 5, {}) == cudaSuccess);
  EXPECT(thrust::reduce(thrust_ext::par(resource), p.flags, p.flags + 5) == 5);
  EXPECT(starts_with(p.v.x, {29, 10, 18}));
  EXPECT(resource.allocations >= 3 && resource.blocks_out == 0);
}

void small_types() {
  pointers p;
  const cub_ext::ArgIndexInputIterator<int*, int> numbered(p.values);
  EXPECT(cub_ext::DeviceReduce::Reduce(numbered, as_pairs(p.x), 5, cub_ext::ArgMin{}, pair{0, 99}) == cudaSuccess);
  EXPECT(starts_with(p.v.x, {3, 2}));
  EXPECT(cub_ext::ArgMax{}(pair{4, 9}, pair{2, 9}) == pair{2, 9} && pair{1, 2} != pair{2, 1});

  cub_ext::Uninitialized<pair> room;
  room.Alias() = pair{1, 2};
  EXPECT(room.Alias().value == 2 && cub_ext::NullType{} == cub_ext::NullType{});
}

void thrust_calls() {
#define THRUST(name, ...) thrust::name(thrust_ext::par, __VA_ARGS__)
  LEAVES(x, (0, 0, 1, 1, 1), THRUST(lower_bound, ALL(b), ALL(a), AT(x)));
  LEAVES(x, (1, 1, 1, 2, 2), THRUST(upper_bound, ALL(b), ALL(a), AT(x)));
  LEAVES(x, (1, 1, 0, 1, 1), THRUST(binary_search, ALL(b), ALL(a), AT(x)));
  LEAVES(x, (4, 4, 9, 2, 2), THRUST(gather, ALL(a), AT(values), AT(x)));
  LEAVES(x, (5, -1, 5, -7, 7), THRUST(adjacent_difference, ALL(values), AT(x)));

  arrays v;
  EXPECT(THRUST(lower_bound, ALL(b), 4) == AT(b) + 2 && THRUST(upper_bound, ALL(b), 4) == AT(b) + 4);
  EXPECT(THRUST(binary_search, ALL(b), 6) && THRUST(equal_range, ALL(b), 4).second == AT(b) + 4);
  EXPECT(THRUST(find, ALL(values), 9) == AT(values) + 2 && THRUST(find_if, ALL(values), is_two{}) == AT(values) + 3);
  EXPECT(THRUST(find_if_not, ALL(values), is_odd{}) == AT(values) + 1);
  EXPECT(THRUST(any_of, ALL(a), is_two{}) && !THRUST(all_of, ALL(a), is_odd{}) && THRUST(none_of, ALL(b), is_two{}));
  EXPECT(!THRUST(equal, ALL(a), AT(b)) && THRUST(mismatch, ALL(a), AT(b)).first == AT(a) + 1);
  EXPECT(THRUST(is_sorted, ALL(a)) && THRUST(is_sorted_until, ALL(values)) == AT(values) + 1);
}

void adopted_policies() {
#ifdef __CUDACC__  // Thrust has its CUDA policies only with nvcc.
  arrays v;
  EXPECT(thrust::reduce(thrust_ext::adopt(thrust_ext::par_nosync), ALL(values)) == 29);
  thrust::device_allocator<char> allocator;
  const auto on_stream = thrust_ext::adopt(thrust::cuda::par.on(cudaStreamPerThread));
  EXPECT(get_stream(on_stream) == cudaStreamPerThread);
  EXPECT(thrust::reduce(on_stream, ALL(values)) == 29);
  EXPECT(thrust::reduce(thrust_ext::adopt(thrust::cuda::par_nosync(allocator)), ALL(values)) == 29);
#endif
}

}  // namespace

int main() {
  return run([] {
    for (const auto family : {segments, searches, joins, transforms, copies, histograms, columns, environments,
                              small_types, thrust_calls, adopted_policies}) {
      family();
    }
  });
}

// The device-wide calls that release 0.3 added, by their `Device*` names and their one-call names. Every expected
// value follows from the manual. The calls share few types, so that the program builds quickly.
#include <array>
#include <climits>
#include <cuda/std/mdspan>
#include <limits>

#include "../0.2/forms.cuh"

using namespace released;
namespace args = cub_ext::args;
namespace per_group = cub_ext::per_group;

namespace {

constexpr cuda::std::plus<> plus{};

/// A sequential sum of these loses the small items.
constexpr std::array<float, 5> cancelling{0x1p30F, 2, 1, 0.5F, -0x1p30F};

/// The bits of floating-point results, which land in the arrays of integers.
constexpr int one = 0x3f800000, two_and_a_half = 0x40200000, three_and_a_half = 0x40600000;

float* as_floats(int* items) { return reinterpret_cast<float*>(items); }

/// Puts `items` in the array `z`.
float* floats(pointers& p, const std::array<float, 5>& items = cancelling) {
  EXPECT(cudaMemcpy(p.z, items.data(), sizeof(items), cudaMemcpyHostToDevice) == cudaSuccess);
  return as_floats(p.z);
}

/// The keys of `values` are 1 0 1 2 1.
struct modulo_four {
  __host__ __device__ int operator()(int item) const { return item % 4; }
};

struct by_modulo_four {
  __host__ __device__ bool operator()(int a, int b) const { return a % 4 < b % 4; }
};

// As a matrix, `values` has the rows 5 4 and 9 2.
void axes() {
#define DOWN cub_ext::AxisShape{1, 2, 2}
#define ACROSS cub_ext::AxisShape{2, 2, 1}
  using by_columns = cuda::std::mdspan<int, cuda::std::extents<int, 2, 2>, cuda::std::layout_left>;
  GIVES(x, (5, 4, 14, 6, 0), DeviceAxisScan::InclusiveSum, p.values, p.x, {1, 2, 2});
  GIVES(x, (0, 5, 0, 9), DeviceAxisScan::ExclusiveSum, p.values, p.x, ACROSS);
  GIVES(x, (5, 9, 9, 11), DeviceAxisScan::InclusiveScan, by_columns(p.values), by_columns(p.x), 0, plus);
  GIVES(x, (6, 5, 15, 7), DeviceAxisScan::InclusiveScanInit, p.values, p.x, DOWN, plus, 1);
  GIVES(x, (1, 1, 6, 5), DeviceAxisScan::ExclusiveScan, p.values, p.x, DOWN, plus, 1);
  GIVES(x, (15, 7, 0), DeviceAxisReduce::Reduce, p.values, p.x, DOWN, plus, 1);
  GIVES(x, (14, 6, 0), DeviceAxisReduce::Sum, by_columns(p.values), p.x, 1);
  GIVES(x, (4, 2), DeviceAxisReduce::Min, p.values, p.x, ACROSS);
  GIVES(x, (9, 4), DeviceAxisReduce::Max, p.values, p.x, DOWN);
  GIVES(y, (0, 1), DeviceAxisReduce::ArgMin, p.values, p.x, p.y, DOWN);
  GIVES(y, (1, 0), DeviceAxisReduce::ArgMax, p.values, p.x, p.y, DOWN);
  LEAVES(x, (5, 4, 14, 6), cub_ext::inclusive_axis_scan(p.values, p.x, DOWN));
  LEAVES(x, (1, 6, 1, 10), cub_ext::exclusive_axis_scan(p.values, p.x, ACROSS, 1));
  LEAVES(x, (10, 12), cub_ext::axis_reduce(p.values, p.x, ACROSS, 1));
  LEAVES(y, (0, 1), cub_ext::axis_arg_min(p.values, p.x, p.y, DOWN));
  LEAVES(x, (9, 4), cub_ext::axis_arg_max(p.values, p.x, p.y, DOWN));
}

// The offsets 0 2 5 are clamped to the two rows, so the second segment is empty.
void segments_of_rows() {
#define ROWS p.values, p.x, 2, 2, 2, p.offsets
  GIVES(x, (15, 7, 1, 1, 0), DeviceSegmentedRowReduce::Reduce, ROWS, plus, 1);
  GIVES(x, (14, 6, 0, 0), DeviceSegmentedRowReduce::Sum, ROWS);
  GIVES(x, (5, 2, INT_MAX, INT_MAX), DeviceSegmentedRowReduce::Min, ROWS);
  GIVES(x, (9, 4, INT_MIN, INT_MIN), DeviceSegmentedRowReduce::Max, ROWS);
  LEAVES(x, (15, 7, 1, 1), cub_ext::segmented_row_reduce(v.values, v.x, 2, 2, 2, v.offsets, 1));
}

// By `flags`, the three groups are 5 9, 4 9 and nothing. The value 2 is skipped.
void scatters() {
  GIVES(x, (14, 13, 0, 0), DeviceScatter::Sum, p.flags, p.values, p.x, 5, 3);
  GIVES(b, (15, 16, 4, 4), DeviceScatter::Sum, p.flags, p.values, args::combine_into(p.b), 5, 3);
  GIVES(x, (5, 4, INT_MAX), DeviceScatter::Min, p.flags, p.values, p.x, 5, 3);
  GIVES(x, (9, 9, INT_MIN), DeviceScatter::Max, p.flags, p.values, p.x, 5, 3);
  GIVES(y, (0, 1, -1), DeviceScatter::ArgMin, p.flags, p.values, p.x, p.y, 5, 3);
  GIVES(y, (2, 4, -1), DeviceScatter::ArgMax, p.flags, p.values, p.x, p.y, 5, 3);
  GIVES(count, (1), DeviceScatter::Count, args::count_skipped(p.flags, p.count), p.x, 5, 3);
  GIVES(x, (15, 14, 1), DeviceScatter::Reduce, p.flags, p.values, p.x, 5, 3, plus, 1);
  LEAVES(x, (14, 13, 0), cub_ext::scatter_sum(v.flags, v.values, v.x, 3));
  LEAVES(x, (5, 4, INT_MAX), cub_ext::scatter_min(v.flags, v.values, v.x, 3));
  LEAVES(x, (9, 9, INT_MIN), cub_ext::scatter_max(v.flags, v.values, v.x, 3));
  LEAVES(x, (5, 4, INT_MAX), cub_ext::scatter_arg_min(v.flags, v.values, v.x, v.y, 3));
  LEAVES(y, (2, 4, -1), cub_ext::scatter_arg_max(v.flags, v.values, v.x, v.y, 3));
  LEAVES(x, (2, 2, 0, 0), cub_ext::scatter_count(v.flags, v.x, 3));
  LEAVES(x, (15, 14, 1), cub_ext::scatter_reduce(v.flags, v.values, v.x, 3, 1));
}

// By `a`, both rows go to the second of two groups.
void row_scatters() {
  GIVES(x, (0, 0, 14, 6), DeviceRowScatter::Sum, p.a, p.values, p.x, 2, 2, 2);
  GIVES(x, (INT_MAX, INT_MAX, 5, 2), DeviceRowScatter::Min, p.a, p.values, p.x, 2, 2, 2);
  GIVES(x, (INT_MIN, INT_MIN, 9, 4), DeviceRowScatter::Max, p.a, p.values, p.x, 2, 2, 2);
  GIVES(y, (-1, -1, 0, 1), DeviceRowScatter::ArgMin, p.a, p.values, p.x, p.y, 2, 2, 2);
  GIVES(y, (-1, -1, 1, 0), DeviceRowScatter::ArgMax, p.a, p.values, p.x, p.y, 2, 2, 2);
  GIVES(x, (1, 1, 15, 7), DeviceRowScatter::Reduce, p.a, p.values, p.x, 2, 2, 2, plus, 1);
  LEAVES(x, (1, 1, 15, 7), cub_ext::scatter_row_reduce(args::counted(p.a, 2), v.values, v.x, 2, 2, 1));
}

void exact_sums() {
#define WEIGHTS floats(p), as_floats(p.x)
#define BINS args::counted(as_floats(p.x), 2)
  GIVES(x, (three_and_a_half), DeviceReduce::ExactSum, WEIGHTS, 5);
  GIVES(x, (three_and_a_half, 0), DeviceScatter::Sum, p.y, WEIGHTS, 5, 2);
  GIVES(x, (two_and_a_half, one), DeviceWeightedHistogram::HistogramEven, p.values, WEIGHTS, 3, 0, 10, 5);
  GIVES(x, (0, two_and_a_half), DeviceWeightedHistogram::HistogramRange, p.values, WEIGHTS, 3, p.offsets, 5);
  LEAVES(x, (three_and_a_half), cub_ext::exact_sum(args::counted(floats(p), 5), as_floats(p.x)));
  LEAVES(x, (two_and_a_half, one), cub_ext::weighted_histogram_even(v.values, floats(p), BINS, 0, 10));
  LEAVES(x, (0, two_and_a_half), cub_ext::weighted_histogram_range(v.values, floats(p), v.offsets, BINS));
}

// By `flags`, the keys 0, 1 and 3 have the values 5 9, 4 9 and 2.
void groups() {
#define SEVERAL                                                                       \
  cuda::std::make_tuple(per_group::count(p.y), per_group::minimum(p.values, p.y + 3), \
                        per_group::maximum(p.values, p.y + 6), cub_ext::per_row::group_number(p.z))
  GIVES(x, (2, 4, 5, 9, 0), DeviceGroupBy::Distinct, p.values, p.x, p.count, 5);
  GIVES(y, (1, 1, 1, 2, 0), DeviceGroupBy::Count, p.values, p.x, p.y, p.count, 5);
  GIVES(y, (14, 13, 2, 0), DeviceGroupBy::Aggregate, p.flags, p.x, per_group::sum(p.values, p.y), p.count, 5);
  GIVES(y, (14, 13, 2, 0), DeviceGroupBy::Aggregate, p.flags, p.x, per_group::reduce(p.values, p.y, plus), p.count, 5);
  GIVES(y, (2, 2, 1, 5, 4, 2, 9, 9, 2), DeviceGroupBy::Aggregate, p.flags, p.x, SEVERAL, p.count, 5);
  LEAVES(x, (2, 4, 5, 9, 0), cub_ext::distinct(v.values, v.x, v.count); EXPECT(v.count[0] == 4));
  LEAVES(y, (1, 1, 1, 2, 0), cub_ext::value_counts(v.values, v.x, v.y, v.count));
  LEAVES(z, (0, 1, 0, 2, 1), cub_ext::group_by(v.flags, v.x, SEVERAL, v.count));
}

void hash_joins() {
#define SIDES p.flags, 5, p.a, 5
  GIVES(x, (1, 1, 3, 3, 4, 4, 0), DeviceHashJoin::Inner, SIDES, p.x, p.y, p.total);
  GIVES(y, (-1, 0, 1, -1, 3, 4, 0, 1), DeviceHashJoin::Left, SIDES, p.x, p.y, p.total);
  GIVES(x, (1, 3, 4, 0), DeviceHashJoin::Semi, SIDES, p.x, p.count);
  GIVES(x, (0, 2, 0), DeviceHashJoin::Anti, SIDES, p.x, p.count);
  GIVES(x, (0, 1, 0, 1, 1), DeviceHashJoin::Contains, SIDES, p.x);
  LEAVES(y, (0, 1, 3, 4, 0, 1), cub_ext::inner_hash_join(v.flags, v.a, v.x, v.y, v.total); EXPECT(v.total[0] == 6));
  LEAVES(x, (0, 1, 1, 2, 3, 3, 4, 4), cub_ext::left_hash_join(v.flags, v.a, v.x, v.y, v.total));
  LEAVES(x, (1, 3, 4, 0), cub_ext::semi_hash_join(v.flags, v.a, v.x, v.count); EXPECT(v.count[0] == 3));
  LEAVES(x, (0, 2, 0), cub_ext::anti_hash_join(v.flags, v.a, v.x, v.count));
  LEAVES(x, (0, 1, 0, 1, 1), cub_ext::is_in(v.flags, v.a, v.x));
}

// In order, `values` is 2 4 5 9 9. Its segments are 4 5 and 2 9 9.
void ranks() {
#define SEGMENTS 5, 2, p.offsets, p.offsets + 1
#define RANGES args::counted(p.offsets, 2), p.offsets + 1
  using method = cub_ext::quantile_method;
  GIVES(x, (5, 0), DeviceRank::Select, p.values, p.x, 5, 2, cuda::std::less<>{});
  SHORT(y, (3, 4, 2), DeviceRank::ArgSelect, p.values, p.x, p.y, 5, std::array{0, 4, 3});
  GIVES(x, (7), DeviceRank::Quantiles, p.values, p.x, 5, 0.625, method::linear);
  GIVES(x, (5), DeviceRank::Median, p.values, p.x, 5);
  SHORT(x, (5, 9), DeviceSegmentedRank::Select, p.values, p.x, SEGMENTS, 1);
  SHORT(y, (1, 1), DeviceSegmentedRank::ArgSelect, p.values, p.x, p.y, 2, 2, 0);
  GIVES(x, (4, 2), DeviceSegmentedRank::Quantiles, p.values, p.x, SEGMENTS, 0.25, method::lower);
  GIVES(x, (2, 4), DeviceSegmentedRank::Median, p.b, p.x, 2, 2);
  LEAVES(x, (2, 9), cub_ext::select_ranks(v.values, v.x, std::array{0, 4}));
  LEAVES(y, (1), cub_ext::arg_select_ranks(v.values, v.x, v.y, 1));
  LEAVES(x, (5), cub_ext::median(v.values, v.x));
  LEAVES(x, (9), cub_ext::quantiles(v.values, v.x, 0.625, method::higher));
  LEAVES(x, (5, 9), cub_ext::segmented_select_ranks(v.values, v.x, RANGES, 1));
  LEAVES(x, (5, 9), cub_ext::segmented_quantiles(v.values, v.x, RANGES, 0.25, method::higher));

  arrays v;
  cub_ext::nth_element(v.values, 2);
  EXPECT(v.values[0] < 5 && v.values[1] < 5 && v.values[2] == 5 && v.values[3] == 9 && v.values[4] == 9);
}

void sorts() {
  GIVES(x, (4, 5, 9, 9, 2), DeviceRadixSort::SortBy, p.values, p.x, 5, modulo_four{});
  GIVES(x, (2, 5, 9, 9, 4), DeviceRadixSort::SortByDescending, p.values, p.x, 5, modulo_four{});
  GIVES(x, (1, 0, 2, 4, 3), DeviceRadixSort::ArgSortBy, p.values, p.x, 5, modulo_four{});
  GIVES(x, (3, 0, 2, 4, 1), DeviceRadixSort::ArgSortByDescending, p.values, p.x, 5, modulo_four{});
  GIVES(x, (4, 5, 2, 9, 0), DeviceSegmentedSort::SortKeys, p.values, p.x, 2, 2);
  GIVES(y, (3, 1, 4, 4, 0), DeviceSegmentedSort::SortPairs, p.values, p.x, p.b, p.y, 2, 2);
  GIVES(y, (1, 0, 1, 0), DeviceSegmentedSort::ArgSortDescending, p.flags, p.x, p.y, 2, 2);
  LEAVES(values, (4, 5, 9, 9, 2), cub_ext::sort_by(v.values, modulo_four{}));
  LEAVES(x, (3, 0, 2, 4, 1), cub_ext::arg_sort_by(v.values, v.x, modulo_four{}, cuda::std::greater<>{}));
  LEAVES(values, (4, 5, 2, 9, 9), cub_ext::sort_rows(v.values, 2, 2));
  LEAVES(b, (3, 1, 4, 4, 6), cub_ext::sort_rows_by_key(v.values, v.b, 2, 2));
}

void orders() {
  static constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  GIVES(x, (2, 5, 9, 0), DeviceTopK::MaxKeys, p.values, p.x, 5, 3, by_modulo_four{});
  GIVES(y, (2, 4, 3), DeviceTopK::ArgMax, floats(p, {1, 2, -nan, 3, nan}), as_floats(p.x), p.y, 5, 3,
        cub_ext::nan_greatest<>{});
  LEAVES(x, (4, 5, 9, 0), cub_ext::top_k(v.values, v.x, 3, by_modulo_four{}));
}

static_assert(cub_ext::DeviceRadixSort::can_serve::SortKeys<const float*, float*, int>);
static_assert(cub_ext::DeviceReduce::can_serve::ExactSum<const float*, float*, int>);
static_assert(!cub_ext::DeviceReduce::can_serve::ExactSum<const double*, double*, int>);

}  // namespace

int main() {
  return run([] {
    for (const auto family :
         {axes, segments_of_rows, scatters, row_scatters, exact_sums, groups, hash_joins, ranks, sorts, orders}) {
      family();
    }
  });
}

// The one-call functions that pipelines.cu and the examples leave out pass each argument to the right place.
#include <cub_ext/device/one_call.cuh>

#include "support/draws.cuh"

using namespace test;
namespace args = cub_ext::args;
using ints = device_buffer<int>;

struct under {
  int limit;
  __host__ __device__ bool operator()(int item) const { return item < limit; }
};

struct square {
  __host__ __device__ int operator()(int item) const { return item * item; }
};

struct negate_in_place {
  __host__ __device__ void operator()(int& item) const { item = -item; }
};

TEST_CASE("One call scans by key and by segment, finds runs, and visits items", "[one call]") {
  const ints keys(std::vector{7, 8, 8, 8, 9});
  const ints values(std::vector{1, 2, 3, 4, 5});
  const ints offsets(std::vector{0, 2, 5});
  const ints out(5);
  cub_ext::inclusive_scan_by_key(keys, values, out);
  require_only(out, {1, 2, 5, 9, 5});
  cub_ext::exclusive_segmented_scan(values, out, args::counted(offsets.data(), 2), offsets.data() + 1, 10);
  require_only(out, {10, 11, 10, 13, 17});
  cub_ext::for_each(values, negate_in_place{});
  require_only(values, {-1, -2, -3, -4, -5});

  const ints starts(5);
  const ints lengths(5);
  const ints count(1);
  cub_ext::non_trivial_runs(keys, starts, lengths, count);
  require_only(starts, {1});
  require_only(lengths, {3});
  require_only(count, {1});
}

TEST_CASE("One call scatters, weighs samples, and sums exactly", "[one call]") {
  const ints indices(std::vector{1, 0, 1, 1});
  const ints values(std::vector{5, 7, 2, 9});
  const ints out(2);
  const ints positions(2);
  cub_ext::scatter_sum(indices, values, out, 2);
  require_only(out, {7, 16});
  cub_ext::scatter_count(indices, args::combine_into(out.data()), 2);
  require_only(out, {8, 19});
  cub_ext::scatter_min(indices, values, out, 2);
  require_only(out, {7, 2});
  cub_ext::scatter_max(indices, values, out, 2);
  require_only(out, {7, 9});
  cub_ext::scatter_arg_min(indices, values, out, positions, 2);
  require_only(positions, {1, 2});
  cub_ext::scatter_arg_max(indices, values, out, positions, 2);
  require_only(positions, {1, 3});
  cub_ext::scatter_reduce(indices, values, out, 2, 100);
  require_only(out, {107, 116});
  cub_ext::scatter_row_reduce(args::counted(indices.data() + 1, 2), values, out, 2, 1, 100);
  require_only(out, {105, 107});
  cub_ext::weighted_histogram_even(indices, values, out, 0, 4);
  require_only(out, {23, 0});
  cub_ext::weighted_histogram_range(indices, values, ints(std::vector{0, 1, 2}), out);
  require_only(out, {7, 16});
  REQUIRE_THROWS_AS(cub_ext::scatter_sum(indices, values, out, 3), std::length_error);

  const device_buffer<float> total(1);
  cub_ext::exact_sum(device_buffer<float>(std::vector{1e30F, 1.0F, -1e30F}), total);
  require_only(total, {1});
}

TEST_CASE("One call scans and reduces along an axis, and reduces segments of rows", "[one call]") {
  const ints in(std::vector{1, 20, 3, 10, 2, 30});
  const cuda::std::mdspan<int, cuda::std::dextents<int, 2>> matrix(in.data(), 2, 3);
  const ints out(6);
  cub_ext::inclusive_axis_scan(in, out, {1, 2, 3});
  require_only(out, {1, 20, 3, 11, 22, 33});
  cub_ext::exclusive_axis_scan(matrix, out, 1, 100);
  require_only(out, {100, 101, 121, 100, 110, 112});
  cub_ext::segmented_row_reduce(in, out, 2, 3, 2, ints(std::vector{0, 0, 2}), 100);
  require_only(out, {100, 100, 100, 111, 122, 133});

  const ints values(3);
  const ints indices(3);
  cub_ext::axis_reduce(in, values, {1, 2, 3}, 100);
  require_only(values, {111, 122, 133});
  cub_ext::axis_arg_min(matrix, values, indices, 0);
  require_only(values, {1, 2, 3});
  require_only(indices, {0, 1, 0});
  cub_ext::axis_arg_max(in, values, indices, {1, 2, 3});
  require_only(values, {10, 20, 30});
  require_only(indices, {1, 0, 1});
  REQUIRE_THROWS_AS(cub_ext::axis_reduce(matrix, ints(2), 0, 100), std::length_error);
  REQUIRE_THROWS_AS(cub_ext::inclusive_axis_scan(in, out, {1, 3, 3}), std::length_error);
}

TEST_CASE("One call partitions into separate outputs", "[one call]") {
  const ints in(std::vector{5, 1, 4, 2, 3});
  const ints first(5);
  const ints second(5);
  const ints counts(2);
  SECTION("by a predicate") {
    cub_ext::partition_copy(in, first, second, counts, under{3});
    require_only(second, {5, 4, 3});
    require_only(counts, {2});
  }
  SECTION("by flags") {
    cub_ext::partition_copy_flagged(in, ints(std::vector{0, 1, 0, 1, 0}), first, second, counts);
    require_only(second, {5, 4, 3});
    require_only(counts, {2});
  }
  SECTION("three ways") {
    const ints rest(5);
    cub_ext::three_way_partition(in, first, second, rest, counts, under{3}, under{4});
    require_only(second, {3});
    require_only(rest, {5, 4});
    require_only(counts, {2, 1});
  }
  require_only(first, {1, 2});
}

TEST_CASE("One call transforms and reduces, and finds extrema", "[one call]") {
  const ints in(std::vector{5, 6, 2, 9, 7});
  const ints out(9);
  int* const slot = out.data();
  cub_ext::transform_reduce(in, slot, square{}, 1000);
  cub_ext::arg_min(in, slot + 1, slot + 2);
  cub_ext::arg_max(in, slot + 3, slot + 4);
  cub_ext::arg_min_max(in, slot + 5, slot + 6, slot + 7, slot + 8, cuda::std::greater<>{});
  require_only(out, {1195, 2, 2, 9, 3, 9, 3, 2, 2});
}

TEST_CASE("One call merges pairs, and takes intersections and differences", "[one call]") {
  const ints a(std::vector{1, 4, 6});
  const ints a_values(std::vector{10, 40, 60});
  const ints b(std::vector{4, 7});
  const ints b_values(std::vector{2, 3});
  const ints keys(5);
  const ints values(5);
  const ints count(1);
  SECTION("merge_by_key") {
    cub_ext::merge_by_key(a, a_values, b, b_values, keys, values);
    require_only(keys, {1, 4, 4, 6, 7});
    require_only(values, {10, 40, 2, 60, 3});
  }
  SECTION("set_intersection") {
    cub_ext::set_intersection(a, b, keys, count);
    require_only(keys, {4});
    require_only(count, {1});
  }
  SECTION("set_difference_by_key") {
    cub_ext::set_difference_by_key(a, a_values, b, b_values, keys, values, count);
    require_only(keys, {1, 6});
    require_only(values, {10, 60});
    require_only(count, {2});
  }
  SECTION("set_symmetric_difference") {
    cub_ext::set_symmetric_difference(a, b, keys, count);
    require_only(keys, {1, 6, 7});
    require_only(count, {3});
  }
  SECTION("set_symmetric_difference_by_key") {
    cub_ext::set_symmetric_difference_by_key(a, a_values, b, b_values, keys, values, count);
    require_only(keys, {1, 6, 7});
    require_only(values, {10, 60, 3});
    require_only(count, {3});
  }
}

TEST_CASE("One call transforms, fills, subtracts, copies and counts", "[one call]") {
  const ints in(std::vector{1, 2, 2, 7});
  const ints out(4);
  cub_ext::transform(in, out, square{});
  require_only(out, {1, 4, 4, 49});
  cub_ext::adjacent_difference(in, out);
  require_only(out, {1, 1, 0, 5});
  cub_ext::fill(out, 9);
  const device_buffer<int*> from(std::vector{in.data() + 2}), to(std::vector{out.data() + 1});
  cub_ext::batched_copy(from, in, to);
  require_only(out, {9, 2, 9, 9});
  REQUIRE_THROWS_AS(cub_ext::transform(in, ints(3), square{}), std::length_error);

  const ints counters(2);
  cub_ext::histogram_even(in, counters, 0, 8);
  require_only(counters, {3, 1});
  cub_ext::histogram_range(in, ints(std::vector{0, 2, 5}), counters);
  require_only(counters, {1, 2});
  REQUIRE_THROWS_AS(cub_ext::histogram_range(in, ints(2), counters), std::length_error);
}

TEST_CASE("One call filters and gathers columns", "[one call]") {
  const ints in(std::vector{10, 20, 30}), out(3), count(1), numbers(std::vector{2, 0, 1});
  const cub_ext::Column columns[] = {{in.data(), out.data(), sizeof(int)}};
  cub_ext::filter_columns(columns, numbers, 3, count);
  require_only(out, {10, 30});
  require_only(count, {2});
  cub_ext::gather_columns(columns, numbers, 3);
  require_only(out, {30, 10, 20});
}

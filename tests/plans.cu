// Plans are plain values, so these tests can ask for those of sizes and devices that they could not run.
#include <cub_ext/dispatch/top_k.cuh>

#include "support/harness.cuh"

namespace {

namespace ours = cub_ext::detail;
using ours::sort_route;

constexpr ours::device_properties hopper{132, 227 * 1024};
constexpr ours::device_properties turing{40, 64 * 1024};

template <class Key>
using column = ours::moved_column<const Key*, Key*>;
template <class Key>
using radix_keys = ours::sort_problem<column<Key>, ours::no_values, ours::radix_order<Key, ours::whole_key>>;
using compared_pairs =
    ours::sort_problem<column<double>, column<int>, ours::comparator_order<double, cuda::std::less<>>>;

template <class Key>
sort_route radix_route(std::int64_t size, int bits = 8 * sizeof(Key), bool is_on_device = false) {
  return ours::plan_sort<radix_keys<Key>>({size, is_on_device, ours::divide_up(bits, ours::digit_bits)}, hopper).route;
}

}  // namespace

TEST_CASE("A sort's route follows from its size and its digits", "[plans]") {
  CHECK(radix_route<std::uint32_t>(5000) == sort_route::ranks);
  CHECK(radix_route<std::uint32_t>(5000, 32, /*is_on_device=*/true) == sort_route::ranks);
  CHECK(radix_route<std::uint32_t>(10000) == sort_route::medium);
  CHECK(radix_route<std::uint32_t>(10000, 8) == sort_route::digits);
  CHECK(radix_route<std::uint32_t>(1 << 20) == sort_route::medium);
  CHECK(radix_route<std::uint32_t>(1 << 21) == sort_route::digits_or_buckets);
  CHECK(radix_route<std::uint32_t>(1 << 20, 16) == sort_route::digits);
  CHECK(radix_route<std::uint32_t>(1 << 24) == sort_route::digits);
  CHECK(radix_route<std::uint32_t>(1 << 25) == sort_route::sampled_digits);
  CHECK(radix_route<std::uint64_t>(1 << 20) == sort_route::medium);
  CHECK(radix_route<std::uint64_t>(1 << 21) == sort_route::sampled_digits);
  CHECK(ours::plan_sort<compared_pairs>({100000}, hopper).route == sort_route::runs);
  CHECK(ours::plan_sort<compared_pairs>({200000}, hopper).route == sort_route::levels);
}

TEMPLATE_TEST_CASE("Every launch of a sort fits its device, and its runs and tiles cover the items", "[plans]",
                   radix_keys<std::uint16_t>, radix_keys<float>, radix_keys<std::int64_t>, compared_pairs) {
  const ours::device_properties device = GENERATE(hopper, turing);
  constexpr int digits =
      TestType::order_type::has_digits ? ours::divide_up<int>(8 * sizeof(typename TestType::key), ours::digit_bits) : 0;
  for (std::int64_t size = 1; size < std::int64_t{1} << 38; size += size / 5 + 1) {
    CAPTURE(device.shared_bytes, size);
    const ours::sort_plan plan = ours::plan_sort<TestType>({size, false, digits}, device);
    for (const ours::looping_grid& grid :
         {plan.runs.grid, plan.ranking, plan.medium.sampling, plan.medium.ordering, plan.medium.collecting,
          plan.levels.finish, plan.levels.split.grid, plan.levels.classify, plan.digits.counting, plan.digits.passes}) {
      REQUIRE(grid.shared_bytes <= device.shared_bytes);
      REQUIRE(grid.threads <= 1024);
    }
    REQUIRE(plan.tables.are_countable);
    REQUIRE(plan.levels.count <= ours::most_levels);
    REQUIRE(plan.levels.split.most_tiles * plan.shape.tile_items >= size);
    if (plan.route == sort_route::runs) REQUIRE(std::int64_t{plan.runs.items} << plan.runs.merges >= size);
    if (plan.route == sort_route::medium) {
      const ours::medium_plan& medium = plan.medium;
      REQUIRE(std::int64_t{medium.ordering.blocks} * medium.tile_items >= size);
      REQUIRE(medium.ordering.blocks <= medium.collecting.threads);
      REQUIRE(medium.ordering.blocks * (medium.buckets + 1) <= plan.tables.medium_starts);
    }
  }
}

TEST_CASE("A top-k filters long segments, and sorts only many results", "[plans]") {
  const auto shape_of = [](std::int64_t size, std::int64_t k, bool needs_order) {
    return ours::shape_selection({1, size, k, needs_order, /*is_ragged=*/false}, {});
  };
  CHECK_FALSE(shape_of(10000, 10, true).has_filter());
  CHECK(shape_of(1 << 24, 10, true).is_grouped);
  CHECK(shape_of(1 << 24, 10, true).end == ours::selection_end::ranked);
  CHECK(shape_of(1 << 24, 5000, true).end == ours::selection_end::kept);
  CHECK(shape_of(1 << 24, 5000, true).room >= 5000);
  CHECK(shape_of(1 << 24, 5000, false).end == ours::selection_end::written);
  CHECK_FALSE(shape_of(1 << 24, 5000, false).is_sorted_after);
}

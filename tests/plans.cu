// Plans are plain values, so these tests can ask for those of sizes and devices that they could not run.
#include <cub_ext/dispatch/top_k.cuh>

#include "support/harness.cuh"

namespace {

namespace ours = cub_ext::detail;
using ours::sort_route;

constexpr ours::device_properties hopper{132, 227 * 1024};
constexpr ours::device_properties turing{40, 64 * 1024, 1024};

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

namespace {

using float_column = decltype(ours::batch_of_one(static_cast<float*>(nullptr), static_cast<float*>(nullptr)));
using one_number = decltype(ours::as_segment_numbers(1));
using top_floats =
    ours::top_k_problem<float_column, ours::no_values, ours::candidate_order<ours::number_keys<float, true>, int>,
                        one_number, one_number>;

ours::selection_plan plan_of_top(std::int64_t segments, std::int64_t size, std::int64_t k, bool needs_order = true,
                                 ours::device_properties device = hopper) {
  constexpr std::int64_t most_ranked = 4096;
  ours::selection_request request{segments, size, k, std::min(k, most_ranked)};
  request.keeps_first = ours::end_of_top_k(size, k, most_ranked, needs_order) == ours::selection_end::ranked;
  return ours::plan_selection<top_floats>(request, device);
}

}  // namespace

TEST_CASE("A top-k gives a segment lanes, a warp, a block or filters, by its length", "[plans]") {
  CHECK(plan_of_top(1000, 20, 4).lane_bits == 5);
  CHECK(plan_of_top(1000, 256, 8).longest_for_warp == 256);
  CHECK(plan_of_top(1000, 10000, 100).blocks.grid.threads == 320);
  CHECK(plan_of_top(1000, 10000, 100).filters.count == 0);
  CHECK(plan_of_top(1, 1 << 28, 100).filters.each[0].shape.is_grouped());
  CHECK(plan_of_top(1, 1 << 28, 100).filters.count == 1);
  CHECK(plan_of_top(1, 16384, 2048).blocks.grid.threads == 1024);  // The segment is one tile.
  CHECK(plan_of_top(1, 1 << 28, 1 << 27, /*needs_order=*/false).filters.count > 1);
}

TEST_CASE("The blocks of a small top-k leave room for a resident kernel", "[plans]") {
  STATIC_CHECK(1024 * ours::guest_registers(1024) == 64 * ours::most_guest_finish_threads);
  for (const std::int64_t size : {10000, 100000, 1000000}) {
    for (const std::int64_t k : {std::int64_t{500}, size / 2}) {
      const ours::selection_plan plan = plan_of_top(1, size, k, /*needs_order=*/true, turing);
      CHECK(plan.blocks.grid.threads <= ours::most_guest_finish_threads);
      CHECK(plan.filters.finish.grid.threads <= ours::most_guest_finish_threads);
      for (const ours::filter_plan& filter : plan.filters.each)
        CHECK(filter.windows.threads <= ours::most_guest_finish_threads);
    }
  }
}

TEST_CASE("The tables of a top-k fit its plan, and never shrink as its size or k grows", "[plans]") {
  const auto candidates_of = [](const ours::selection_plan& plan, std::int64_t segments) {
    std::int64_t total = plan.filters.samples;
    for (int filter = 0; filter < plan.filters.reserved; ++filter)
      total += segments * plan.filters.each[filter].unit_room;
    for (int filter = 0; filter < plan.filters.count; ++filter) {
      const ours::filter_shape& shape = plan.filters.each[filter].shape;
      REQUIRE(segments * shape.sides * shape.samples <= plan.filters.samples);
    }
    for (const ours::group_plan& groups : {plan.warps, plan.blocks, plan.filters.finish})
      REQUIRE(groups.grid.shared_bytes <= ours::max_shared_bytes);
    return total;
  };
  for (const std::int64_t segments : {1, 17, 300}) {
    for (const bool needs_order : {false, true}) {
      for (std::int64_t size = 1; size < INT_MAX / 2; size += size / 3 + 1) {
        for (std::int64_t k = 1; k <= size; k += k / 2 + 1) {
          CAPTURE(segments, needs_order, size, k);
          const auto candidates = [&](std::int64_t own_segments, std::int64_t own_size, std::int64_t own_k) {
            return candidates_of(plan_of_top(own_segments, own_size, own_k, needs_order), own_segments);
          };
          const std::int64_t own = candidates(segments, size, k);
          REQUIRE(own <= candidates(segments + 1, size, k));
          REQUIRE(own <= candidates(segments, size + size / 50 + 1, k));
          REQUIRE(own <= candidates(segments, size, std::min(k + k / 50 + 1, size)));
        }
      }
    }
  }
}

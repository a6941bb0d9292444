// Functions that may look things up get other tiles and another order of calls, but the same results.
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <algorithm>
#include <numeric>

#include <cub_ext/cub_ext.cuh>

#include "support/counted_look_up.cuh"
#include "support/draws.cuh"

using namespace test;
using cub_ext::detail::may_read_memory;
namespace args = cub_ext::args;

struct wide_limits {
  std::int64_t low;
  double high;
};

struct string_view {
  int length;
  const char* letters;
};

static_assert(!may_read_memory<int*, compose, key_below, same_key, by_key, wide_limits, cuda::std::plus<>>);
static_assert(!may_read_memory<decltype(fancy_4::in(std::declval<device_buffer<std::uint32_t>>()))>);
static_assert(may_read_memory<looking_up<by_key>> && may_read_memory<string_view>);
static_assert(may_read_memory<thrust::permutation_iterator<int*, int*>>);
static_assert(!may_read_memory<decltype(thrust::make_zip_iterator(thrust::device_ptr<int>{}, static_cast<int*>(nullptr),
                                                                  thrust::counting_iterator<int>(0)))>);
static_assert(may_read_memory<decltype(thrust::make_zip_iterator(static_cast<int*>(nullptr),
                                                                 thrust::permutation_iterator<int*, int*>{}))>);

TEMPLATE_TEST_CASE("Selections and partitions ask about each item once, and keep the order", "[lookups]", bytes_1,
                   bytes_4, bytes_12) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto items = random.items<item>(random.size<item>());
    const key_below first{static_cast<unsigned>(random.below(17))};
    const key_below second{static_cast<unsigned>(random.below(17))};
    std::vector<item> parts[3];
    for (const item& each : items) parts[first(each) ? 0 : second(each) ? 1 : 2].push_back(each);
    const device_buffer<item> in(items, random.shift());
    const device_buffer<item> out[] = {device_buffer<item>(items.size()), device_buffer<item>(items.size()),
                                       device_buffer<item>(items.size()), device_buffer<item>(items.size())};
    const device_buffer<int> count(2);
    const witness user;
    const auto watched = [&](key_below plain) { return looking_up{key_below{plain.sixteenths, user.get()}}; };
    RUN(DeviceSelect::If, in.data(), out[3].data(), count.data(), items.size(), watched(first));
    require_only(out[3], parts[0]);
    RUN(DevicePartition::If, in.data(), out[0].data(), out[1].data(), out[2].data(), count.data(), items.size(),
        watched(first), watched(second));
    for (int part = 0; part < 3; ++part) require_only(out[part], parts[part]);
    REQUIRE(user.predicate_calls() == 3 * items.size() - parts[0].size());
  });
}

TEST_CASE("Selections are right where their tiles change length, in the storage of any larger call", "[lookups]") {
  namespace detail = cub_ext::detail;
  constexpr int row = detail::lookup_tile.warps * detail::warp_threads;
  constexpr int row_of_each_tile = row * detail::most_short_tiles;
  constexpr int longest_short = row_of_each_tile * detail::most_short_rows;
  const int size = GENERATE_COPY(row * detail::most_lone_short_rows, row_of_each_tile, longest_short);
  const int beyond = GENERATE(0, 1);
  CAPTURE(size, beyond);

  draw random(1);
  const auto items = random.runs<std::uint32_t>(size + beyond, 3);
  const key_below keep{7};
  std::vector<std::uint32_t> kept;
  std::copy_if(items.begin(), items.end(), std::back_inserter(kept), keep);
  std::vector<std::uint32_t> firsts;
  std::unique_copy(items.begin(), items.end(), std::back_inserter(firsts), same_key{});

  const device_buffer<std::uint32_t> in(items);
  const device_buffer<std::uint32_t> out(items.size());
  const device_buffer<int> count(1);
  const auto select = [&](void* storage, std::size_t& bytes) {
    const int asked = storage == nullptr ? longest_short + 1 : size + beyond;
    return cub_ext::DeviceSelect::If(storage, bytes, in.data(), out.data(), count.data(), asked, looking_up{keep});
  };
  run_two_phase(select);
  REQUIRE(count.front() == static_cast<int>(kept.size()));
  require_only(out, kept);

  RUN(DeviceSelect::Unique, in.data(), in.data(), count.data(), items.size(), looking_up{same_key{}});
  REQUIRE(count.front() == static_cast<int>(firsts.size()));
  REQUIRE(first_difference(in.to_host(firsts.size()), firsts) == -1);
}

TEMPLATE_TEST_CASE("Selections with short tiles take flags and sizes on the device, append, and stop at a bound",
                   "[lookups]", bytes_1, bytes_4) {
  using flag = typename TestType::item;
  using item = std::uint32_t;
  for_each_draw([](draw& random) {
    const auto items = random.items<item>(random.size<item>());
    const auto flags = random.runs<flag>(items.size(), random.run_length());
    const key_below keep{static_cast<unsigned>(random.below(17))};
    std::vector<item> expected = random.items<item>(random.below(40));
    const std::size_t earlier = expected.size();
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (keep(flags[index])) expected.push_back(items[index]);
    }

    // The capacity decides the length of the tiles.
    const std::size_t capacity = items.size() + (random.chance(2) ? 0 : random.below(300000));
    const device_buffer<int> size(std::vector{static_cast<int>(items.size())});
    const args::deferred on_device(size.data(), args::bounds(0, static_cast<std::int64_t>(capacity)));
    const device_buffer<item> in(items, random.shift());
    const device_buffer<flag> flags_in(flags, random.shift());
    const std::size_t room = random.chance(2) ? expected.size() : earlier + random.below(expected.size() - earlier + 1);
    std::vector<item> before(expected.begin(), expected.begin() + static_cast<std::ptrdiff_t>(earlier));
    before.resize(room);
    const device_buffer<item> out(before, random.shift());
    const device_buffer<int> count(std::vector{static_cast<int>(earlier)});
    RUN(DeviceSelect::FlaggedIf, in.data(), flags_in.data(), args::bounded(out.data(), static_cast<std::int64_t>(room)),
        args::append(count.data()), on_device, looking_up{keep});
    REQUIRE(count.front() == static_cast<int>(expected.size()));
    expected.resize(room);
    require_only(out, expected);
  });
}

TEMPLATE_TEST_CASE("Keyed calls find the same runs", "[lookups]", bytes_4, bytes_12) {
  using item = typename TestType::item;
  for_each_draw([](draw& random) {
    const auto keys = random.runs<item>(random.size<item>(), random.run_length());
    const auto values = random.items<std::uint32_t>(keys.size());
    std::vector<std::uint32_t> firsts;
    std::vector<std::uint32_t> totals;
    std::vector<std::uint32_t> scanned;
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (index > 0 && same_key{}(keys[index - 1], keys[index])) {
        totals.back() = compose{}(totals.back(), values[index]);
      } else {
        firsts.push_back(values[index]);
        totals.push_back(values[index]);
      }
      scanned.push_back(totals.back());
    }
    const device_buffer<item> in(keys, random.shift());
    const device_buffer<std::uint32_t> values_in(values, random.shift());
    const device_buffer<item> keys_out(keys.size());
    const device_buffer<std::uint32_t> out(keys.size());
    const device_buffer<int> count(1);
    const witness user;
    const looking_up equal{same_key{user.get()}};
    const compose op{user.get()};
    RUN(DeviceSelect::UniqueByKey, in.data(), values_in.data(), keys_out.data(), out.data(), count.data(), keys.size(),
        equal);
    require_only(out, firsts);
    RUN(DeviceReduce::ReduceByKey, in.data(), keys_out.data(), values_in.data(), out.data(), count.data(), op,
        keys.size(), equal);
    require_only(out, totals);
    RUN(DeviceScan::InclusiveScanByKey, in.data(), values_in.data(), out.data(), op, keys.size(), equal);
    require_only(out, scanned);
  });
}

TEST_CASE("Merges and set operations give the same items", "[lookups]") {
  using item = std::uint32_t;
  for_each_draw([](draw& random) {
    const auto distinct = 1 + random.below(60000);
    const auto first = random.sorted<item>(random.size<item>(), distinct);
    const auto second = random.sorted<item>(random.size<item>(), distinct);
    const device_buffer<item> first_in(first, random.shift());
    const device_buffer<item> second_in(second, random.shift());
    const device_buffer<item> out(first.size() + second.size());
    const device_buffer<int> count(1);
    const witness user;
    const looking_up less{by_key{user.get()}};
    std::vector<item> expected;
    std::set_union(first.begin(), first.end(), second.begin(), second.end(), std::back_inserter(expected), by_key{});
    RUN(DeviceSetOperations::Union, first_in.data(), first.size(), second_in.data(), second.size(), out.data(),
        count.data(), less);
    require_only(out, expected);
    expected.resize(out.size());
    std::merge(first.begin(), first.end(), second.begin(), second.end(), expected.begin(), by_key{});
    RUN(DeviceMerge::MergeKeys, first_in.data(), first.size(), second_in.data(), second.size(), out.data(), less);
    require_only(out, expected);
  });
}

TEST_CASE("Floating-point bits are the same through a permutation", "[lookups]") {
  for_each_draw([](draw& random) {
    const auto items = random.fractions<float>(random.size<float>());
    const device_buffer<float> in(items);
    const device_buffer<float> plain(items.size() + 3);
    const device_buffer<float> permuted(items.size() + 3);
    const device_buffer<int> count(std::vector{static_cast<int>(items.size())});
    const cub_ext::args::deferred on_device(count.data(), cub_ext::args::bounds(0, count.front() + 5000));
    const auto same_order = thrust::make_permutation_iterator(in.data(), thrust::counting_iterator<int>(0));
    const auto scan_and_reduce = [&](auto first, float* out) {
      RUN(DeviceScan::InclusiveScan, first, out + 3, own_sum{}, items.size());
      RUN(DeviceReduce::Reduce, first, out, items.size(), own_sum{}, 0.0F);
      RUN(DeviceReduce::Sum, first, out + 1, items.size());
      RUN(DeviceReduce::Sum, first, out + 2, on_device);
    };
    scan_and_reduce(in.data(), plain.data());
    scan_and_reduce(same_order, permuted.data());
    require_only(permuted, plain.to_host());
  });
}

TEST_CASE("Floating-point bits do not depend on what an equality seems to hold", "[lookups]") {
  for_each_draw([](draw& random) {
    const auto items = random.fractions<float>(random.size<float>());
    const device_buffer<float> in(items);
    const device_buffer<std::uint32_t> keys(random.runs<std::uint32_t>(items.size(), random.run_length()));
    const device_buffer<std::uint32_t> keys_out(items.size());
    const device_buffer<int> count(1);
    const auto results_with = [&](auto equal) {
      const device_buffer<float> out(2 * items.size());
      RUN(DeviceScan::InclusiveSumByKey, keys.data(), in.data(), out.data(), items.size(), equal);
      RUN(DeviceReduce::ReduceByKey, keys.data(), keys_out.data(), in.data(), out.data() + items.size(), count.data(),
          cuda::std::plus<>{}, items.size(), equal);
      return out.to_host(items.size() + count.front());
    };
    REQUIRE(first_difference(results_with(same_key{}), results_with(looking_up{same_key{}})) == -1);
  });
}

TEST_CASE("A reduction through a look-up reads each item once, wherever its size is given", "[lookups]") {
  for_each_draw([](draw& random) {
    const auto items = random.items<std::uint32_t>(random.size<std::uint32_t>());
    const auto size = static_cast<int>(items.size());
    std::vector<int> rows(size);
    std::iota(rows.begin(), rows.end(), 0);
    const device_buffer<std::uint32_t> values(items);
    const device_buffer<int> stored_rows(rows, random.shift());
    const device_buffer<unsigned> reads{std::vector<unsigned>(size)};
    const device_buffer<int> count(std::vector{size});
    const device_buffer<std::uint32_t> out(4);
    const counted_look_up<std::uint32_t> look_up{values.data(), reads.data()};
    const auto reduce_with = [&](auto op) {
      const std::uint32_t initial = format<std::uint32_t>::make(5, 3);
      const thrust::counting_iterator<int> counted(0);
      const cub_ext::args::deferred bounded(count.data(), cub_ext::args::bounds(0, 3 * size + 7));
      const cub_ext::args::deferred unbounded(count.data());
      RUN(DeviceReduce::TransformReduce, counted, out.data(), size, op, look_up, initial);
      RUN(DeviceReduce::TransformReduce, stored_rows.data(), out.data() + 1, size, op, look_up, initial);
      RUN(DeviceReduce::TransformReduce, counted, out.data() + 2, bounded, op, look_up, initial);
      RUN(DeviceReduce::TransformReduce, counted, out.data() + 3, unbounded, op, look_up, initial);
      require_only(out, std::vector(4, std::accumulate(items.begin(), items.end(), initial, op)));
    };
    reduce_with(cuda::std::plus<>{});
    reduce_with(compose{});
    require_only(reads, std::vector<unsigned>(size, 8));
  });
}

// Joins of unsorted keys.
#include <limits>
#include <map>
#include <set>

#include <cub_ext/device/one_call.cuh>

#include "support/any_keys.cuh"

namespace {

using namespace test;
namespace args = cub_ext::args;

struct row_pairs {
  std::vector<int> left, right;
};

template <class Key>
row_pairs joined(const std::vector<Key>& left, const std::vector<Key>& right, bool keeps_unmatched) {
  std::map<Key, std::vector<int>> rows_of;
  for (std::size_t row = 0; row < right.size(); ++row) rows_of[right[row]].push_back(static_cast<int>(row));
  row_pairs pairs;
  for (std::size_t row = 0; row < left.size(); ++row) {
    std::vector<int> matches = rows_of[left[row]];
    if (matches.empty() && keeps_unmatched) matches.push_back(-1);
    pairs.left.insert(pairs.left.end(), matches.size(), static_cast<int>(row));
    pairs.right.insert(pairs.right.end(), matches.begin(), matches.end());
  }
  return pairs;
}

template <class Key>
struct two_sides {
  explicit two_sides(draw& random)
      : kinds(1 + random.below(std::size_t{2} << random.below(14))),
        left(unsorted_keys<Key>(random, random.size<std::int64_t>() / 4, kinds)),
        right(right_keys(random, kinds)),
        d_left(left, random.shift()),
        d_right(right, random.shift()),
        plan(table_planning(random)) {}

  /// Every second time, no key repeats.
  static std::vector<Key> right_keys(draw& random, std::size_t kinds) {
    const std::size_t count = random.chance(8) ? 0 : random.below(std::min<std::size_t>(2 * kinds + 9, 6000));
    std::vector<Key> keys = unsorted_keys<Key>(random, count, kinds);
    if (random.chance(2)) {
      std::set<Key> seen;
      const auto is_repeat = [&](const Key& key) { return !seen.insert(key).second; };
      keys.erase(std::remove_if(keys.begin(), keys.end(), is_repeat), keys.end());
    }
    return keys;
  }

  std::size_t kinds;
  std::vector<Key> left, right;
  device_buffer<Key> d_left, d_right;
  planning plan;
};

}  // namespace

TEST_CASE("Hash joins list pairs by left row and then by right row, as far as there is room", "[hash_join]") {
  for_each_draw([](draw& random) {
    const two_sides<int> in(random);
    const bool keeps_unmatched = random.chance(2);
    const std::size_t left_size = std::min<std::size_t>(in.left.size(), random.chance(2) ? 100 : 3000);
    std::vector<int> left = in.left;
    left.resize(left_size);
    row_pairs expected = joined(left, in.right, keeps_unmatched);
    const std::size_t pairs = expected.left.size();
    const std::size_t room = std::min<std::size_t>(random.chance(3) ? pairs / 2 : pairs, 50000);
    const device_buffer<int> lefts(room + 3), rights(room + 3);
    const device_buffer<std::int64_t> count(1);
    const device_buffer<std::size_t> sizes(std::vector<std::size_t>{left_size, in.right.size()});
    const args::deferred num_left(sizes.data(), args::bounds(0, static_cast<std::int64_t>(in.left.size())));
    const args::deferred num_right(sizes.data() + 1, args::bounds(0, 7000));
    const args::bounded left_out(lefts.data(), static_cast<std::int64_t>(room));
    const args::bounded right_out(rights.data(), static_cast<std::int64_t>(room));
    if (keeps_unmatched) {
      RUN(DeviceHashJoin::Left, in.d_left.data(), num_left, in.d_right.data(), num_right, left_out, right_out,
          count.data(), in.plan);
    } else {
      RUN(DeviceHashJoin::Inner, in.d_left.data(), num_left, in.d_right.data(), num_right, left_out, right_out,
          count.data(), in.plan);
    }
    REQUIRE(count.front() == static_cast<std::int64_t>(pairs));
    expected.left.resize(room);
    expected.right.resize(room);
    require_only(lefts, expected.left);
    require_only(rights, expected.right);
  });
}

TEMPLATE_TEST_CASE("Semi joins, anti joins and flags agree on which left keys are on the right", "[hash_join]", int,
                   std::int64_t, wide_key) {
  for_each_draw([](draw& random) {
    const two_sides<TestType> in(random);
    std::vector<TestType> sorted = in.right;
    std::sort(sorted.begin(), sorted.end());
    std::vector<char> flags;
    std::vector<int> rows[2];
    for (const TestType& key : in.left) {
      const int is_there = std::binary_search(sorted.begin(), sorted.end(), key) ? 1 : 0;
      rows[is_there].push_back(static_cast<int>(flags.size()));
      flags.push_back(static_cast<char>(is_there));
    }
    const std::size_t size = in.left.size();
    const device_buffer<char> found_flags(size);
    RUN(DeviceHashJoin::Contains, in.d_left.data(), size, in.d_right.data(), in.right.size(), found_flags.data(),
        in.plan);
    require_only(found_flags, flags);

    if constexpr (std::is_same_v<TestType, int>) {
      const device_buffer<int> matched(size), unmatched(size), counts(2);
      RUN(DeviceHashJoin::Anti, in.d_left.data(), size, in.d_right.data(), in.right.size(), unmatched.data(),
          counts.data(), in.plan);
      RUN(DeviceHashJoin::Semi, in.d_left.data(), size, in.d_right.data(), in.right.size(), matched.data(),
          counts.data() + 1, in.plan);
      require_only(unmatched, rows[0]);
      require_only(matched, rows[1]);
      REQUIRE(counts.to_host() == std::vector<int>{static_cast<int>(rows[0].size()), static_cast<int>(rows[1].size())});
    }
  });
}

TEST_CASE("A hash join appends its pairs, whether or not a right key repeats", "[hash_join]") {
  const device_buffer<int> left(std::vector{5, 9}), right(std::vector{7, 5, 5});
  const device_buffer<std::int64_t> lefts(5), rights(5), count(std::vector<std::int64_t>{0});
  for (const std::size_t right_size : {2, 3}) {
    RUN(DeviceHashJoin::Left, left.data(), 2, right.data(), right_size, lefts.data(), rights.data(),
        args::append(count.data()));
  }
  REQUIRE(count.front() == 5);
  REQUIRE(lefts.to_host() == std::vector<std::int64_t>{0, 1, 0, 0, 1});
  REQUIRE(rights.to_host() == std::vector<std::int64_t>{1, -1, 1, 2, -1});
}

TEST_CASE("The two zeros match, and so do NaNs with the same bits", "[hash_join]") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const device_buffer<float> left(std::vector{0.0F, nan, -nan, 1.0F}), right(std::vector{nan, -0.0F});
  const device_buffer<char> flags(4);
  RUN(DeviceHashJoin::Contains, left.data(), left.size(), right.data(), right.size(), flags.data());
  REQUIRE(flags.to_host() == std::vector<char>{1, 1, 0, 0});
}

TEST_CASE("The keys whose hashes mark empty slots are found like any others", "[hash_join]") {
  cub_ext::detail::keys_setting setting{};
  REQUIRE_CUDA(cub_ext::detail::get_secret(setting.secret));
  const auto scramble = setting.scramble<std::uint32_t>();
  const std::vector<int> keys{static_cast<int>(scramble.undo(0)), static_cast<int>(scramble.undo(~0U))};
  const device_buffer<int> both(keys);
  for (const int place : {0, 1}) {
    const device_buffer<char> flags(2);
    RUN(DeviceHashJoin::Contains, both.data(), std::size_t{2}, both.data() + place, std::size_t{1}, flags.data());
    REQUIRE(flags.to_host() == std::vector<char>{place == 0, place == 1});
  }
}

TEST_CASE("The one-call hash joins give what their names say", "[hash_join]") {
  const device_buffer<int> left(std::vector{4, 1}), right(std::vector{2, 4}), lefts(2), rights(2);
  const device_buffer<std::int64_t> count(1);
  const device_buffer<char> flags(2);
  cub_ext::inner_hash_join(left, right, lefts, rights, count);
  REQUIRE(rights.to_host(count.front()) == std::vector{1});
  cub_ext::left_hash_join(left, right, lefts, rights, count);
  REQUIRE(rights.to_host(count.front()) == std::vector{1, -1});
  cub_ext::anti_hash_join(left, right, lefts, count);
  REQUIRE(lefts.to_host(count.front()) == std::vector{1});
  cub_ext::semi_hash_join(left, right, lefts, count);
  REQUIRE(lefts.to_host(count.front()) == std::vector{0});
  cub_ext::is_in(left, right, flags);
  REQUIRE(flags.to_host() == std::vector<char>{1, 0});
}

TEST_CASE("A hash join refuses negative sizes, and a right side that an answer cannot number", "[hash_join]") {
  const auto ask = [](std::int64_t num_left, std::int64_t num_right) {
    int* const keys = nullptr;
    char* const flags = nullptr;
    std::size_t bytes = 0;
    return cub_ext::DeviceHashJoin::Contains(nullptr, bytes, keys, num_left, keys, num_right, flags);
  };
  REQUIRE(ask(-1, 1) == cudaErrorInvalidValue);
  REQUIRE(ask(1, -1) == cudaErrorInvalidValue);
  REQUIRE(ask(1, std::int64_t{INT_MAX} + 1) == cudaErrorInvalidValue);
  REQUIRE(ask(std::int64_t{1} << 33, INT_MAX) == cudaSuccess);
}

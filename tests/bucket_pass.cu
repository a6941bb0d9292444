// The stable pass by itself, with buckets and columns that no sort has.
#include <cub_ext/agent/bucket/problems/digits.cuh>
#include <cub_ext/device/call_forms.cuh>

#include "support/sorts.cuh"

using namespace test;
using cub_ext::detail::make_column;
using cub_ext::detail::most_buckets;

namespace {

struct remainder_buckets {
  static constexpr bool are_stored = false;
  static constexpr bool runs_users_code = false;

  unsigned count;

  __host__ __device__ unsigned operator()(std::uint32_t key) const { return key % count; }
};

/// A column of items that are their own numbers.
template <class T>
struct numbered_column {
  std::vector<T> items;
  device_buffer<T> in, out;

  numbered_column(draw& random, std::size_t size)
      : items(numbered<T>(size)), in(items, random.shift()), out(size, random.shift()) {}
};

/// Splits random keys and a column of each of the `Others`. `bucket_of` says on the host what `buckets` does.
template <class... Others, class Buckets, class BucketOf>
void check_pass(draw& random, Buckets buckets, BucketOf bucket_of) {
  const planning plan = random_planning(random);
  const std::size_t size = sort_size(random, (4 + ... + sizeof(Others)));
  const std::vector<std::uint64_t> bits = key_bits(random, size, 32);
  const std::vector<std::uint32_t> keys(bits.begin(), bits.end());
  const device_buffer<std::uint32_t> keys_in(keys, random.shift());
  const device_buffer<std::uint32_t> keys_out(size, random.shift());
  const device_buffer<unsigned long long> totals(most_buckets);

  std::vector<unsigned long long> expected_totals(most_buckets);
  for (const std::uint32_t key : keys) ++expected_totals[bucket_of(key)];
  const auto order =
      stable_order(size, [&](std::size_t a, std::size_t b) { return bucket_of(keys[a]) < bucket_of(keys[b]); });

  const auto check = [&](const auto&... others) {
    run_two_phase([&](void* storage, std::size_t& bytes) {
      return cub_ext::detail::split_into_buckets(
          cub_ext::detail::context_in(plan, storage, bytes), buckets, totals.data(), static_cast<std::int64_t>(size),
          make_column(keys_in.data(), keys_out.data()), make_column(others.in.data(), others.out.data())...);
    });
    require_only(totals, expected_totals);
    require_in_order(keys_out, keys, order);
    (require_in_order(others.out, others.items, order), ...);
  };
  check(numbered_column<Others>(random, size)...);
}

template <class... Others>
void check_remainders() {
  for_each_draw([](draw& random) {
    const remainder_buckets buckets{1 + static_cast<unsigned>(random.below(most_buckets))};
    check_pass<Others...>(random, buckets, buckets);
  });
}

}  // namespace

TEST_CASE("A pass is stable, and moves any number of columns alike", "[bucket]") {
  using widest_staged = record<std::uint32_t, 8>;
  check_remainders<>();
  check_remainders<std::uint8_t, std::uint64_t, std::uint16_t>();
  // The second of these no longer fits the stage, and the third is too wide for it.
  check_remainders<widest_staged, widest_staged, bytes_48::item, std::uint32_t>();
}

TEST_CASE("A digit may have fewer bits than a byte", "[bucket]") {
  constexpr int width = 5;
  for_each_draw([](draw& random) {
    const auto bit = static_cast<int>(random.below(32));
    const cub_ext::detail::digit_buckets<std::uint32_t, cub_ext::detail::whole_key, width> buckets({}, bit, 32, 0);
    check_pass<std::uint32_t>(random, buckets, [=](std::uint32_t key) { return (key >> bit) % (1U << width); });
  });
}

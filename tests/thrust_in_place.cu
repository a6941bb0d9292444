// Outputs that overwrite an input, where Thrust's manual forbids it but its kernels give the right result.
#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"

using namespace test;
using word = std::uint32_t;
using counts = std::pair<std::ptrdiff_t, std::ptrdiff_t>;

namespace {

/// Runs `call(policy, a, b, out_a, out_b, size)` on the host with outputs of their own, and on the device with the
/// inputs as its outputs. `a` and `b` are sorted. The call returns how many items it wrote to each output.
template <class Call>
void compare_in_place(Call call) {
  for_each_draw([&](draw& random) {
    const std::size_t size = random.size<word>();
    auto a = random.sorted<word>(size, 1 + size / random.run_length());
    auto b = random.sorted<word>(size, 1 + size / random.run_length());
    const device_buffer in_a(a, random.shift()), in_b(b, random.shift());
    std::vector<word> out_a(size), out_b(size);
    const counts written = call(thrust::seq, a.data(), b.data(), out_a.data(), out_b.data(), size);
    REQUIRE(call(thrust_ext::par, in_a.data(), in_b.data(), in_a.data(), in_b.data(), size) == written);
    out_a.resize(written.first);
    out_b.resize(written.second);
    REQUIRE(first_difference(in_a.to_host(out_a.size()), out_a) == -1);
    REQUIRE(first_difference(in_b.to_host(out_b.size()), out_b) == -1);
  });
}

/// Holds for about half of the items, whatever their keys.
struct by_tag {
  __host__ __device__ bool operator()(word item) const { return format<word>::tag(item) % 4 == 1; }
};

}  // namespace

TEST_CASE("copy_if may write over its stencil", "[thrust]") {
  compare_in_place([](auto policy, word* a, word* b, word* /*out_a*/, word* out_b, std::size_t size) {
    return counts(0, thrust::copy_if(policy, a, a + size, b, out_b, by_tag{}) - out_b);
  });
}

TEST_CASE("partition_copy may write over its items and its stencil", "[thrust]") {
  compare_in_place([](auto policy, word* a, word* b, word* out_a, word* out_b, std::size_t size) {
    const auto ends = thrust::partition_copy(policy, a, a + size, b, out_a, out_b, by_tag{});
    return counts(ends.first - out_a, ends.second - out_b);
  });
}

TEST_CASE("reduce_by_key may write over its keys and its values", "[thrust]") {
  compare_in_place([](auto policy, word* a, word* b, word* out_a, word* out_b, std::size_t size) {
    const auto ends = thrust::reduce_by_key(policy, a, a + size, b, out_a, out_b);
    return counts(ends.first - out_a, ends.second - out_b);
  });
}

TEST_CASE("set_intersection and set_difference may write over their first range", "[thrust]") {
  compare_in_place([](auto policy, word* a, word* b, word* out_a, word* /*out_b*/, std::size_t size) {
    return counts(thrust::set_intersection(policy, a, a + size, b, b + size, out_a, by_key{}) - out_a, 0);
  });
  compare_in_place([](auto policy, word* a, word* b, word* out_a, word* /*out_b*/, std::size_t size) {
    return counts(thrust::set_difference(policy, a, a + size, b, b + size, out_a, by_key{}) - out_a, 0);
  });
}

TEST_CASE("A search may write over its needles", "[thrust]") {
  const int size = GENERATE(1000, cub_ext::detail::least_guided_needles + 1000);
  draw random(1);
  std::vector<int> multiples(size), needles(size), expected(size);
  for (int index = 0; index < size; ++index) {
    multiples[index] = 3 * index;
    needles[index] = static_cast<int>(random.below(3 * size - 2));
    expected[index] = (needles[index] + 2) / 3;
  }
  const device_buffer range(multiples), data(needles);
  thrust::lower_bound(thrust_ext::par, range.data(), range.data() + size, data.data(), data.data() + size, data.data());
  require_only(data, expected);
}

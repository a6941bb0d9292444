// Every name and arity that the policy covers gives stock Thrust's result, from our kernels.
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <numeric>

#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"
#include "support/launches.cuh"
#include "support/repeated.cuh"

#if defined(THRUST_EXT_ROUTE) || defined(THRUST_EXT_RUN) || defined(THRUST_EXT_COUNT)
#error "thrust_ext's macros leak"
#endif

using namespace test;
using word = std::uint32_t;

struct halve {
  __host__ __device__ word operator()(word item) const { return item / 2; }
};

struct increment {
  __host__ __device__ void operator()(word& item) const { ++item; }
};

/// A copy of its bytes is a different item.
struct counts_copies {
  int copies;

  __host__ __device__ counts_copies(const counts_copies& other) : copies(other.copies + 1) {}
  __host__ __device__ operator int() const { return copies; }
};

namespace {

constexpr int n = 9000;

/// A call's arrays, side by side: sorted `a` and `b`, random `r`, and the outputs `x` and `y`.
std::vector<word> arrays() {
  draw random(1);
  std::vector<word> all;
  for (int copy = 0; copy < 2; ++copy) {
    for (const word key : random.sorted<word>(n, n / 2)) all.push_back(format<word>::make(format<word>::key(key), 1));
  }
  for (const word item : random.items<word>(n)) all.push_back(item);
  all.resize(7 * n);
  return all;
}

/// What a call returned, with iterators as offsets.
template <class Result, class It>
std::vector<std::int64_t> describe(const Result& result, It base) {
  if constexpr (std::is_arithmetic_v<Result>) {
    return {static_cast<std::int64_t>(result)};
  } else if constexpr (std::is_same_v<Result, It>) {
    return {result - base};
  } else {
    return {result.first - base, result.second - base};
  }
}

/// Runs `call(policy, arrays)` under our policy and on the host. In place, items past the returned end are unspecified.
template <class Call>
void compare_with_host(Call call, bool shrinks = false) {
  static const std::vector<word> start = arrays();
  std::vector<word> expected = start;
  const auto expected_result = describe(call(thrust::seq, expected.data()), expected.data());
  const device_buffer<word> data(start);
  const thrust::device_ptr<word> base(data.data());
  require_launches(1, 3, [&] { REQUIRE(describe(call(thrust_ext::par, base), base) == expected_result); });
  auto found = data.to_host();
  for (const std::int64_t end : expected_result) {
    for (std::int64_t index = end; shrinks && index < (end / n + 1) * n; ++index) found[index] = expected[index];
  }
  REQUIRE(first_difference(found, expected) == -1);
}

}  // namespace

#define COMPARE(shrinks, name, ...)                                                   \
  SECTION(#name "(" #__VA_ARGS__ ")") {                                               \
    compare_with_host(                                                                \
        [](auto policy, auto a) {                                                     \
          [[maybe_unused]] const auto b = a + n, r = b + n, x = r + n, y = x + 2 * n; \
          return thrust::name(policy, __VA_ARGS__);                                   \
        },                                                                            \
        shrinks);                                                                     \
  }
#define SAME(...) COMPARE(false, __VA_ARGS__)
#define SAME_UP_TO_THE_END(...) COMPARE(true, __VA_ARGS__)

constexpr key_below some{7};
constexpr word one = 1U << 16;  // A real item, with key 0.

TEST_CASE("Copying, removing and unique", "[thrust]"){
    SAME(copy_if, r, r + n, x, some) SAME(copy_if, a, a + n, r, x, some) SAME(remove_copy, a, a + n, x, one + 5)
        SAME(remove_copy_if, r, r + n, x, some) SAME(remove_copy_if, a, a + n, r, x, some)
            SAME_UP_TO_THE_END(remove, a, a + n - 1, one + 5) SAME_UP_TO_THE_END(remove_if, r, r + n, some)
                SAME_UP_TO_THE_END(remove_if, a, a + n, r, some) SAME_UP_TO_THE_END(unique, a, a + n)
                    SAME_UP_TO_THE_END(unique, a, a + n, same_key{}) SAME_UP_TO_THE_END(unique_by_key, a, a + n, r)
                        SAME_UP_TO_THE_END(unique_by_key, a, a + n, r, same_key{}) SAME(unique_copy, a, a + n, x)
                            SAME(unique_copy, a, a + n, x, same_key{}) SAME(unique_by_key_copy, a, a + n, r, x, y)
                                SAME(unique_by_key_copy, a, a + n, r, x, y, same_key{}) SAME(unique_count, a, a + n)
                                    SAME(unique_count, a, a + n, same_key{})}

TEST_CASE("Partitions", "[thrust]"){
    SAME(stable_partition, r, r + n, some) SAME(stable_partition, a, a + n, r, some)
        SAME(partition_copy, r, r + n, x, y, some) SAME(partition_copy, a, a + n, r, x, y, some)
            SAME(stable_partition_copy, r, r + n, x, y, some) SAME(stable_partition_copy, a, a + n, r, x, y, some)}

TEST_CASE("partition leaves the rejected items reversed, as Thrust's CUDA system does", "[thrust]") {
  for_each_draw([](draw& random) {
    auto items = random.items<word>(random.size<word>());
    const device_buffer<word> data(items, random.shift());
    const device_buffer<word> stencil(items);
    word* const last = data.data() + items.size();
    const word* middle = nullptr;
    require_launches(1, 3, [&] {
      middle = random.chance(2) ? thrust::partition(thrust_ext::par, data.data(), last, some)
                                : thrust::partition(thrust_ext::par, data.data(), last, stencil.data(), some);
    });
    const auto rejected = std::stable_partition(items.begin(), items.end(), some);
    std::reverse(rejected, items.end());
    REQUIRE(middle - data.data() == rejected - items.begin());
    require_only(data, items);
  });
}

TEST_CASE("Scans", "[thrust]"){
    SAME(inclusive_scan, r, r + n, x) SAME(inclusive_scan, r, r + n, r, compose{})
        SAME(inclusive_scan, r, r + n, x, one + 5, compose{}) SAME(exclusive_scan, r, r + n, x)
            SAME(exclusive_scan, r, r + n, x, one) SAME(exclusive_scan, r, r + n, r, one + 5, compose{})
                SAME(transform_inclusive_scan, r, r + n, x, halve{},
                     cuda::std::plus<>{}) SAME(transform_inclusive_scan, r, r + n, x, halve{}, one, cuda::std::plus<>{})
                    SAME(transform_exclusive_scan, r, r + n, x, halve{}, one,
                         cuda::std::plus<>{}) SAME(inclusive_scan_by_key, a, a + n, r, x)
                        SAME(inclusive_scan_by_key, a, a + n, r, x,
                             cuda::std::equal_to<>{}) SAME(inclusive_scan_by_key, a, a + n, r, x, same_key{}, compose{})
                            SAME(exclusive_scan_by_key, a, a + n, r, x) SAME(exclusive_scan_by_key, a, a + n, r, x, one)
                                SAME(exclusive_scan_by_key, a, a + n, r, x, one, cuda::std::equal_to<>{})
                                    SAME(exclusive_scan_by_key, a, a + n, r, x, one + 5, same_key{}, compose{})}

TEST_CASE("Reductions and for-each", "[thrust]"){
    SAME(inner_product, a, a + n, r, one + 5) SAME(inner_product, a, a + n, r, one, compose{}, compose{})
        SAME(reduce, r, r + n) SAME(reduce, r, r + n, one) SAME(reduce, r, r + n, one + 5, compose{})
            SAME(transform_reduce, r, r + n, halve{}, std::int64_t{3}, cuda::std::plus<>{})
                SAME(count, a, a + n, one + 5) SAME(count_if, r, r + n, some) SAME(reduce_by_key, a, a + n, r, x, y)
                    SAME(reduce_by_key, a, a + n, r, x, y, cuda::std::equal_to<>{})
                        SAME(reduce_by_key, a, a + n, r, x, y, same_key{}, compose{}) SAME(min_element, r, r + n)
                            SAME(min_element, r, r + n, by_key{}) SAME(max_element, r, r + n)
                                SAME(max_element, a, a + n, by_key{}) SAME(minmax_element, r, r + n)
                                    SAME(minmax_element, a, a + n, by_key{}) SAME(for_each, r, r + n, increment{})
                                        SAME(for_each_n, r, n, increment{})}
#define SAME_WITH_AND_WITHOUT_LESS(name, ...) \
  SAME(name, a, a + n, b, b + n, __VA_ARGS__) \
  SAME(name, a, a + n, b, b + n - 99, __VA_ARGS__, cuda::std::less<>{})

TEST_CASE("Merges and set operations", "[thrust]"){
    SAME_WITH_AND_WITHOUT_LESS(merge, x) SAME_WITH_AND_WITHOUT_LESS(set_union, x)
        SAME_WITH_AND_WITHOUT_LESS(set_intersection, x) SAME_WITH_AND_WITHOUT_LESS(set_difference, x)
            SAME_WITH_AND_WITHOUT_LESS(set_symmetric_difference, x) SAME_WITH_AND_WITHOUT_LESS(merge_by_key, r, a, x, y)
                SAME_WITH_AND_WITHOUT_LESS(set_union_by_key, r, a, x, y)
                    SAME_WITH_AND_WITHOUT_LESS(set_intersection_by_key, r, x, y)
                        SAME_WITH_AND_WITHOUT_LESS(set_difference_by_key, r, a, x, y)
                            SAME_WITH_AND_WITHOUT_LESS(set_symmetric_difference_by_key, r, a, x, y)}

// clang-format off
#define SAME_SEARCHES(name)                                                            \
  SAME(name, a, a + n, one + 99) SAME(name, a, a + n, 0U, cuda::std::less<>{})         \
  SAME(name, a, a + n, b, b + n, x) SAME(name, a, a + n, r, r + n, x, by_key{})

TEST_CASE("Searches", "[thrust]") {
  SAME_SEARCHES(lower_bound) SAME_SEARCHES(upper_bound) SAME_SEARCHES(binary_search)
  SAME(equal_range, a, a + n, word{a[n / 2]}) SAME(equal_range, a, a + n, ~0U, cuda::std::less<>{})
  SAME(find, r, r + n, word{r[n / 2]}) SAME(find, r, r + n, 0U)
  SAME(find_if, a, a + n, some) SAME(find_if_not, a, a + n, some)
  SAME(any_of, r, r + n, some) SAME(any_of, r, r + n, key_below{0})
  SAME(all_of, r, r + n, some) SAME(all_of, r, r + n, key_below{16})
  SAME(none_of, r, r + n, some) SAME(none_of, r, r + n, key_below{0})
  SAME(equal, a, a + n, a) SAME(equal, a, a + n, b, same_key{})
  SAME(mismatch, a, a + n, b) SAME(mismatch, x, x + 2 * n, y, same_key{})
  SAME(is_sorted, a, a + n) SAME(is_sorted, a, a + n + 1, by_key{})
  SAME(is_sorted_until, a, b + n) SAME(is_sorted_until, r, r + n, by_key{})
}

TEST_CASE("Differences and gathers", "[thrust]") {
  SAME(adjacent_difference, r, r + n, x) SAME(adjacent_difference, r, r + n, r, compose{})
  SAME(gather, thrust::counting_iterator<int>(7), thrust::counting_iterator<int>(n), r, x) SAME(gather, y, y + n, r, x)
}
// clang-format on

TEST_CASE("Differences have the type of the items, and gathers take zip iterators", "[thrust]") {
  const device_buffer narrow(std::vector<std::uint8_t>{2, 0, 1});
  const device_buffer<int> wide(3), places(3);
  thrust::adjacent_difference(thrust_ext::par, narrow.data(), narrow.data() + 3, wide.data());
  require_only(wide, {2, 254, 1});
  thrust::gather(thrust_ext::par, narrow.data(), narrow.data() + 3,
                 thrust::make_zip_iterator(narrow.data(), thrust::counting_iterator<int>(10)),
                 thrust::make_zip_iterator(wide.data(), places.data()));
  require_only(wide, {1, 2, 0});
  require_only(places, {12, 10, 11});
}

TEST_CASE("A gather takes a map of any numbers, and makes no copies of items that would notice", "[thrust]") {
  const device_buffer map(std::vector<float>{2, 0, 1});
  const device_buffer in(std::vector{2, 0, 1});
  const device_buffer<int> out(3);
  thrust::gather(thrust_ext::par, map.data(), map.data() + 3, thrust::device_pointer_cast(in.data()), out.data());
  require_only(out, {1, 2, 0});
  thrust::gather(thrust_ext::par, thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(3),
                 reinterpret_cast<const counts_copies*>(in.data()), out.data());
  require_only(out, {2, 0, 1});
}

TEST_CASE("Many needles are searched for with scratch", "[thrust]") {
  const thrust::counting_iterator<int> zero(0);
  constexpr int count = cub_ext::detail::least_guided_needles;
  const device_buffer<std::uint8_t> found(count);
  require_launches(3, 3, [&] {
    thrust::binary_search(thrust_ext::par, zero + 1000, zero + 299000, zero, zero + count, found.data());
  });
  std::vector<std::uint8_t> expected(count);
  std::fill(expected.begin() + 1000, expected.begin() + 299000, 1);
  require_only(found, expected);
}

#if THRUST_VERSION >= 300100
TEST_CASE("reduce_into leaves its result on the device", "[thrust]") {
  const device_buffer<word> data(std::vector<word>{1, 2, 3});
  const device_buffer<word> out(3);
  require_launches(3, 3, [&] {
    thrust::reduce_into(thrust_ext::par, data.data(), data.data() + 3, out.data());
    thrust::reduce_into(thrust_ext::par, data.data(), data.data() + 3, out.data() + 1, 10U);
    thrust::reduce_into(thrust_ext::par, data.data(), data.data() + 3, out.data() + 2, 10U, cuda::std::multiplies<>{});
  });
  require_only(out, {6, 16, 60});
}
#endif

TEST_CASE("Scans accumulate in the type of the items or of the initial value", "[thrust]") {
  const thrust::device_vector<std::uint8_t> ones(std::vector<std::uint8_t>(260, 1));
  const device_buffer<int> sums(260);
  thrust::inclusive_scan(thrust_ext::par, ones.begin(), ones.end(), sums.data());
  REQUIRE(sums.to_host().back() == 4);
  const device_buffer<float> fractions(std::vector{1.5F, 1.5F, 1.5F});
  thrust::exclusive_scan(thrust_ext::par, fractions.data(), fractions.data() + 3, fractions.data(), 0);
  require_only(fractions, {0, 1, 2});
}

TEST_CASE("Empty inputs return their iterators unmoved", "[thrust]") {
  word* const none = nullptr;
  REQUIRE(thrust::copy_if(thrust_ext::par, none, none, none, some) == none);
  REQUIRE(thrust::merge(thrust_ext::par, none, none, none, none, none) == none);
  REQUIRE(thrust::min_element(thrust_ext::par, none, none) == none);
  REQUIRE(thrust::reduce(thrust_ext::par, none, none, one) == one);
  REQUIRE(thrust::unique_count(thrust_ext::par, none, none) == 0);
  REQUIRE(thrust::lower_bound(thrust_ext::par, none, none, one) == none);
  REQUIRE(thrust::find(thrust_ext::par, none, none, one) == none);
  REQUIRE(thrust::is_sorted(thrust_ext::par, none, none));
}

struct first_is_odd {
  template <class Tuple>
  __host__ __device__ bool operator()(const Tuple& pair) const {
    return cuda::std::get<0>(pair) % 2 == 1;
  }
};

TEST_CASE("Zip, counting, permutation, reverse, transform and discard iterators work as inputs and outputs",
          "[thrust]") {
  std::vector<int> numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0);
  const device_buffer<int> in(numbers);
  const device_buffer<int> odd(n / 2);
  const device_buffer<int> mirrored(n / 2);
  const thrust::counting_iterator<int> zero(0);
  const auto pairs = thrust::make_zip_iterator(
      zero, thrust::make_permutation_iterator(thrust::make_reverse_iterator(in.data() + n), zero));
  const auto outputs = thrust::make_zip_iterator(odd.data(), thrust::make_reverse_iterator(mirrored.data() + n / 2));
  REQUIRE(thrust::copy_if(thrust_ext::par, pairs, pairs + n, outputs, first_is_odd{}) - outputs == n / 2);
  REQUIRE(odd.to_host().back() == n - 1);

  const device_buffer<int> merged(n);
  const auto rows = thrust::make_zip_iterator(odd.data(), zero);
  thrust::merge(thrust_ext::par, rows, rows + n / 2, thrust::make_zip_iterator(mirrored.data(), zero),
                thrust::make_zip_iterator(mirrored.data(), zero) + n / 2,
                thrust::make_zip_iterator(merged.data(), thrust::make_discard_iterator()));
  require_only(merged, numbers);

  const device_buffer<int> lengths(n);
  thrust::reduce_by_key(thrust_ext::par, zero, zero + n, repeated(3), thrust::make_discard_iterator(), lengths.data());
  require_only(lengths, std::vector<int>(n, 3));
  REQUIRE(thrust::max_element(thrust_ext::par, pairs, pairs + n) - pairs == n - 1);
}

struct counting_allocator {
  using value_type = std::int32_t;
  int live = 0, total = 0;

  thrust::device_ptr<value_type> allocate(std::size_t count) {
    void* memory = nullptr;
    REQUIRE_CUDA(cudaMalloc(&memory, count * sizeof(value_type)));
    ++live, ++total;
    return thrust::device_ptr<value_type>(static_cast<value_type*>(memory));
  }

  void deallocate(thrust::device_ptr<value_type> memory, std::size_t /*count*/) {
    --live;
    cudaFree(memory.get());
  }
};

TEST_CASE("A stream and an allocator chain in either order", "[thrust]") {
  counting_allocator allocator;
  const device_buffer<word> data(std::vector<word>{1, 2, 3});
  const auto stream_first = thrust_ext::par.on(cudaStreamPerThread)(allocator);
  const auto allocator_first = thrust_ext::par_nosync(allocator).on(cudaStreamPerThread);
  REQUIRE(get_stream(stream_first) == cudaStreamPerThread);
  REQUIRE(get_stream(allocator_first) == cudaStreamPerThread);
  REQUIRE(thrust::reduce(stream_first, data.data(), data.data() + 3) == 6);
  REQUIRE(thrust::reduce(allocator_first, data.data(), data.data() + 3) == 6);
  REQUIRE((allocator.total == 2 && allocator.live == 0));
}

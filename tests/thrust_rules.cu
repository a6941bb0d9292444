// Thrust's rules for default operators, for what functions see, and for results, as its CUDA system applies them.
#include <cuda_fp8.h>
#include <thrust/device_ptr.h>
#include <thrust/iterator/zip_iterator.h>

#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"
#include "support/launches.cuh"

using namespace test;
using thrust_ext::par;

/// Its own operators act on the number. The specialisations below all do something else.
struct key {
  int number;

  __host__ __device__ key(int number = 0) : number(number) {}
  __host__ __device__ bool operator<(const key& other) const { return number < other.number; }
  __host__ __device__ bool operator==(const key& other) const { return number == other.number; }
  __host__ __device__ key operator+(const key& other) const { return number + other.number; }
};

/// Has no operators at all.
struct bare_key {
  int number;
};

#if THRUST_VERSION >= 300000
#define OPERATORS cuda::std
#else
#define OPERATORS thrust
#endif

template <>
struct OPERATORS::less<key> {
  __host__ __device__ bool operator()(const key& a, const key& b) const { return a.number > b.number; }
};

template <>
struct OPERATORS::equal_to<key> {
  __host__ __device__ bool operator()(const key& a, const key& b) const { return a.number / 10 == b.number / 10; }
};

template <>
struct OPERATORS::plus<key> {
  __host__ __device__ key operator()(const key& a, const key& b) const { return a.number | b.number; }
};

template <>
struct OPERATORS::minus<key> {
  __host__ __device__ key operator()(const key& a, const key& b) const { return a.number ^ b.number; }
};

template <>
struct OPERATORS::less<bare_key> {
  __host__ __device__ bool operator()(bare_key a, bare_key b) const { return a.number > b.number; }
};

template <>
struct OPERATORS::less<__nv_fp8_e4m3> {
  __host__ __device__ bool operator()(__nv_fp8_e4m3 a, __nv_fp8_e4m3 b) const { return a.__x > b.__x; }
};

namespace {

/// Keys on the device.
struct keys : device_buffer<key> {
  keys(std::initializer_list<key> items) : device_buffer<key>(std::vector<key>(items)) {}

  key* begin() const { return data(); }
  key* end() const { return data() + size(); }
  bool start_with(const std::vector<key>& expected) const { return to_host(expected.size()) == expected; }
};

}  // namespace

static_assert(cub_ext::detail::is_radix_order<thrust_ext::detail::typed_less<float>, float>);
static_assert(cub_ext::detail::is_built_in<cuda::std::less, thrust_ext::detail::typed_less<short>, short>);
static_assert(cub_ext::detail::is_integer_sum<thrust_ext::detail::typed_plus<int>, int>);

TEST_CASE("Sorts, extrema and set operations use a specialisation of less", "[thrust]") {
  const keys a{1, 3, 2}, b{4, 3}, out{0, 0, 0, 0, 0};
  REQUIRE(thrust::min_element(par, a.begin(), a.end()) == a.begin() + 1);
  REQUIRE(thrust::max_element(par, a.begin(), a.end()) == a.begin());
  REQUIRE(thrust::minmax_element(par, a.begin(), a.end()).first == a.begin() + 1);
  REQUIRE(thrust::is_sorted_until(par, a.begin(), a.end()) == a.begin() + 1);
  thrust::sort(par, a.begin(), a.end());
  REQUIRE(a.start_with({3, 2, 1}));
  REQUIRE(thrust::is_sorted(par, a.begin(), a.end()));
  thrust::set_union(par, a.begin(), a.end(), b.begin(), b.end(), out.begin());
  REQUIRE(out.start_with({4, 3, 2, 1, 0}));
}

TEST_CASE("A key needs no operator of its own, and a small float's specialisation is no plain less", "[thrust]") {
  const device_buffer numbers(std::vector{1, 3, 2});
  auto* const bare = reinterpret_cast<bare_key*>(numbers.data());
  REQUIRE(thrust::min_element(par, bare, bare + 3) == bare + 1);

  const device_buffer bits(std::vector<std::uint8_t>{1, 3, 2});
  auto* const floats = reinterpret_cast<__nv_fp8_e4m3*>(bits.data());
  thrust::stable_sort(par, floats, floats + 3);
  require_only(bits, {3, 2, 1});
}

TEST_CASE("Runs, comparisons, reductions and differences use specialisations of their operators", "[thrust]") {
  const keys a{11, 13, 25}, b{10, 10, 30}, out{0, 0, 0}, values{0, 0, 0};
  REQUIRE(thrust::equal(par, a.begin(), a.begin() + 2, b.begin()));
  REQUIRE(thrust::mismatch(par, a.begin(), a.end(), b.begin()).first == a.begin() + 2);
  REQUIRE(thrust::unique_count(par, a.begin(), a.end()) == 2);
  REQUIRE(thrust::unique_copy(par, a.begin(), a.end(), out.begin()) == out.begin() + 2);
  REQUIRE(thrust::reduce(par, a.begin(), a.end()).number == 31);
  thrust::reduce_by_key(par, a.begin(), a.end(), a.begin(), out.begin(), values.begin());
  REQUIRE(values.start_with({15, 25, 0}));
  thrust::adjacent_difference(par, a.begin(), a.end(), out.begin());
  REQUIRE(out.start_with({11, 6, 20}));
  REQUIRE(thrust::unique_by_key(par, b.begin(), b.end(), out.begin()).first == b.begin() + 2);
  REQUIRE(thrust::unique(par, a.begin(), a.end()) == a.begin() + 2);
}

TEST_CASE("Merges, searches and scans use the key's own operators", "[thrust]") {
  const keys a{11, 13, 25}, b{12}, out{0, 0, 0, 0};
  thrust::merge(par, a.begin(), a.end(), b.begin(), b.end(), out.begin());
  REQUIRE(out.start_with({11, 12, 13, 25}));
  REQUIRE(thrust::lower_bound(par, a.begin(), a.end(), key(13)) == a.begin() + 1);
  REQUIRE(thrust::find(par, a.begin(), a.end(), key(13)) == a.begin() + 1);
  REQUIRE(thrust::count(par, a.begin(), a.end(), key(13)) == 1);
  thrust::inclusive_scan(par, a.begin(), a.end(), out.begin());
  REQUIRE(out.start_with({11, 24, 49}));
  thrust::inclusive_scan_by_key(par, a.begin(), a.end(), a.begin(), out.begin());
  REQUIRE(out.start_with({11, 13, 25}));
}

TEST_CASE("Two ranges compare as the first one's type, and a value keeps its own", "[thrust]") {
  const device_buffer floats(std::vector{0.1F, 0.5F});
  const device_buffer doubles(std::vector{0.1, 0.5});
  float* const first = floats.data();
  REQUIRE(thrust::equal(par, first, first + 2, doubles.data()));
  REQUIRE(!thrust::equal(par, doubles.data(), doubles.data() + 2, first));
  REQUIRE(thrust::count(par, first, first + 2, 0.1) == 0);
  REQUIRE(thrust::find(par, first, first + 2, 0.1) == first + 2);
  REQUIRE(!thrust::binary_search(par, first, first + 2, 0.1));
  REQUIRE(thrust::remove(par, first, first + 2, 0.1) == first + 2);

  const device_buffer<float> common(2);
  thrust::set_intersection(par, first, first + 2, doubles.data(), doubles.data() + 2, common.data());
  require_only(common, {0.1F, 0.5F});

  // These two doubles are one float, but keys are compared before they are converted for the output.
  const device_buffer close(std::vector{0.1, double{0.1F}});
  const auto ends =
      thrust::reduce_by_key(par, close.data(), close.data() + 2, first, common.data(), thrust::make_discard_iterator());
  REQUIRE(ends.first == common.data() + 2);
}

#if THRUST_VERSION >= 300500
TEST_CASE("mismatch with two ends stops at the end of the shorter range", "[thrust]") {
  const keys a{11, 13, 25}, b{10, 10, 30};
  require_launches(2, 2, [&] {
    REQUIRE(thrust::mismatch(par, a.begin(), a.end(), b.begin(), b.begin() + 1).first == a.begin() + 1);
    REQUIRE(thrust::mismatch(par, a.begin(), a.end(), b.begin(), b.end(), cuda::std::equal_to<>{}).second == b.begin());
  });
}
#endif

/// Whether the second item lies `steps` places after the first.
struct lie_apart {
  std::ptrdiff_t steps;

  __host__ __device__ bool operator()(const int& a, const int& b) const { return &b - &a == steps; }
};

struct copy_across {
  template <class Row>
  __host__ __device__ bool operator()(Row row, int item) const {
    cuda::std::get<1>(row) = cuda::std::get<0>(row) + item;
    return true;
  }
};

TEST_CASE("A predicate on two items sees the items themselves", "[thrust]") {
  constexpr int size = 10000;
  const device_buffer items(std::vector(size, 1));
  const thrust::device_ptr<int> first(items.data());
  REQUIRE(thrust::equal(par, first, first + size - 7, first + 7, lie_apart{7}));
  REQUIRE(thrust::unique_count(par, first, first + size, lie_apart{1}) == 1);
  REQUIRE(thrust::is_sorted_until(par, first, first + size, lie_apart{-1}) == first + 1);

  const device_buffer<int> sums(size);
  const auto rows = thrust::make_zip_iterator(first, thrust::device_pointer_cast(sums.data()));
  REQUIRE(thrust::equal(par, rows, rows + size, first, copy_across{}));
  require_only(sums, std::vector(size, 2));
}

/// Points into itself.
struct inner_number {
  int room;
  int* place = &room;

  __host__ __device__ inner_number(int number) : room(number) {}
  __host__ __device__ inner_number(const inner_number& other) : room(*other.place) {}
  inner_number& operator=(const inner_number&) = delete;
};

/// Counts the living objects that kernels have made.
struct counted {
  int* living = nullptr;

  __host__ __device__ explicit counted(int* living) : living(living) { count(1); }
  __host__ __device__ counted(const counted& other) : living(other.living) { count(1); }
  counted& operator=(const counted&) = delete;
  __host__ __device__ ~counted() { count(-1); }

  __host__ __device__ void count([[maybe_unused]] int change) const {
#if defined(__CUDA_ARCH__) || !defined(__CUDACC__)
    *living += change;
#endif
  }
};

template <class T, class Argument>
struct construct_result {
  T* result;
  Argument argument;

  __device__ void operator()(int /*index*/) const { ::new (static_cast<void*>(result)) T(argument); }
};

/// Returns a `T` that a kernel has made from `argument`, in the way that a reduction's result is returned.
template <class T, class Argument>
T result_from(Argument argument) {
  const auto call = [&](void* storage, std::size_t& bytes, cudaStream_t stream, T* result) {
    return cub_ext::DeviceFor::Bulk(storage, bytes, 1, construct_result<T, Argument>{result, argument}, stream);
  };
  return thrust_ext::detail::run_for<T>(par, "result_from", call);
}

TEST_CASE("A result reaches the host by its copy constructor, and the kernel's object is destroyed", "[thrust]") {
  const inner_number number = result_from<inner_number>(7);
  REQUIRE((number.place == &number.room && number.room == 7));

  const device_buffer living(std::vector{0});
  result_from<counted>(living.data());
  REQUIRE(living.front() == 0);
}

/// Runs what calls inside kernels run, on the numbers 1, 1, 2, 0 and the keys 1, 3 and 2.
__global__ void run_sequential(int* items, key* some_keys, std::int64_t* results) {
  namespace sequential = thrust_ext::detail::sequential;
  int* const last = items + 4;
  results[0] = sequential::count(items, last, 1);
  results[1] = sequential::find(items, last, 2) - items;
  results[2] = sequential::find_if_not(items, last, thrust_ext::detail::equal_to_value<int>{1}) - items;
  results[3] = sequential::unique_count(items, last, cuda::std::equal_to<>{});
  results[4] = sequential::is_sorted_until(items, last, cuda::std::less<>{}) - items;
  results[5] = sequential::mismatch(items, last - 1, items + 1).second - items;
  results[6] = sequential::mismatch(items, last, items, items + 2).first - items;
  results[7] = sequential::equal(items, last, items) ? 1 : 0;
  const cuda::std::less<> less;
  results[8] = sequential::equal_range(items, last - 1, 1, less).second - items;
  results[9] = sequential::binary_search(items, last - 1, 3, less) ? 1 : 0;
  sequential::lower_bound(items, last - 1, items + 2, last, results + 10, less);
  sequential::binary_search(items, last - 1, items + 2, last, results + 12, less);
  results[14] = sequential::remove(items, last, 1) - items;
  sequential::merge(some_keys, some_keys + 2, some_keys + 2, some_keys + 3, some_keys + 3);
}

TEST_CASE("Calls inside a kernel follow the same rules", "[thrust]") {
  const device_buffer items(std::vector{1, 1, 2, 0});
  const keys some_keys{1, 3, 2, 0, 0, 0};
  const device_buffer<std::int64_t> results(15);
  run_kernel(run_sequential, 1, 1, items.data(), some_keys.data(), results.data());
  require_only(results, {2, 2, 2, 3, 3, 2, 2, 1, 2, 0, 2, 0, 1, 0, 2});
  REQUIRE(some_keys.start_with({1, 3, 2, 1, 2, 3}));
}

// The library compiles beside the macros, the names and the namespaces that large programs have.
#define THRUST_CUB_WRAPPED_NAMESPACE wrapped
#define min(a, b) a macro
#define max(a, b) a macro
#define emit
#define signals
#define slots
#include <cub_ext/cub.cuh>
#include <thrust_ext/thrust_ext.cuh>
#undef min
#undef max
#undef emit
#undef signals
#undef slots

#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/reverse.h>
#include <thrust/sort.h>

#include "../support/harness.cuh"

namespace thrust = wrapped::thrust;

namespace user {

struct item {
  int value;
  __host__ __device__ item operator+(const item& other) const { return {value + other.value}; }
  __host__ __device__ bool operator==(const item& other) const { return value == other.value; }
  __host__ __device__ bool operator<(const item& other) const { return value < other.value; }
};

#define EVERYDAY(name)          \
  template <class... Arguments> \
  void name(Arguments&&...) = delete;
EVERYDAY(length)
EVERYDAY(unwrap)
EVERYDAY(clamp)
EVERYDAY(just)
EVERYDAY(shuffle)
EVERYDAY(launch)
EVERYDAY(run)

struct by_real_part {
  __host__ __device__ bool operator()(thrust::complex<float> a, thrust::complex<float> b) const {
    return a.real() < b.real();
  }
};

}  // namespace user

TEST_CASE("Functions beside a user's item are left alone", "[neighbours]") {
  thrust::device_vector<user::item> items(std::vector<user::item>{{1}, {0}, {2}});
  user::item* const first = items.data().get();
  thrust::inclusive_scan(thrust_ext::par, first, first + 3, first);
  REQUIRE(thrust::unique(thrust_ext::par, first, first + 3) == first + 2);
  REQUIRE(thrust::max_element(thrust_ext::par, first, first + 2) == first + 1);
  REQUIRE(static_cast<user::item>(items[1]).value == 3);
}

TEST_CASE("Our algorithms and stock ones take Thrust's own types under our policy", "[neighbours]") {
  using complex = thrust::complex<float>;
  thrust::device_vector<complex> items(std::vector<complex>{{2, 0}, {1, 5}});
  thrust::stable_sort(thrust_ext::par, items.begin(), items.end(), user::by_real_part{});
  thrust::reverse(thrust_ext::par, items.begin(), items.end());
  REQUIRE(static_cast<complex>(items[1]).imag() == 5);
}

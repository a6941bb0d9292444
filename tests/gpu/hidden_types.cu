// Calls serve functions and iterators whose types nvcc's host pass cannot see.
#include <cub_ext/cub.cuh>

#include "support/draws.cuh"

using namespace test;

namespace {

struct doubles {
  template <class T>
  __device__ auto operator()(T item) const {
    return 2 * item;
  }
};

struct is_odd {
  template <class T>
  __device__ auto operator()(T item) const {
    return item % 2 != 0;
  }
};

template <class T>
struct deduced_output {
  using value_type = T;
  T* items;

  __device__ decltype(auto) operator[](std::int64_t index) const { return items[index]; }
  __device__ decltype(auto) operator*() const { return *items; }
  __host__ __device__ deduced_output operator+(std::int64_t steps) const { return {items + steps}; }
};

struct point {
  int x, y;
};

}  // namespace

TEST_CASE("Device functions may return auto", "[hidden]") {
  const device_buffer<int> in(std::vector{1, 2, 3});
  const device_buffer<int> out(3);
  const device_buffer<int> count(1);
  RUN(DeviceSelect::If, in.data(), deduced_output<int>{out.data()}, deduced_output<int>{count.data()}, 3, is_odd{});
  REQUIRE(count.front() == 2);
  require_only(out, {1, 3});
  RUN(DeviceTransform::Transform, in.data(), out.data(), 3, doubles{});
  require_only(out, {2, 4, 6});
}

TEST_CASE("A device lambda need not name a result that no kernel's type depends on", "[hidden]") {
  const device_buffer<int> in(std::vector{1, 2, 3});
  const device_buffer<point> points(3);
  const auto mirror = [] __device__(int item) { return point{item, -item}; };
  const auto by_y = [] __device__(const auto& a, const auto& b) { return a.y < b.y; };
  RUN(DeviceTransform::Transform, in.data(), points.data(), 3, mirror);
  RUN(DeviceMergeSort::SortKeys, points.data(), 3, by_y);
  REQUIRE(points.front().x == 3);
}

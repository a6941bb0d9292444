// Selections by predicates that defeat a guess: some hold a pointer to very little, and some only seem to hold one.
#include <cub/device/device_select.cuh>

#include <cub_ext/device/device_select.cuh>

#include "sizes.cuh"

namespace {

using namespace bench;

constexpr int polygon_corners = 12;

/// Counts the edges that a ray from the point crosses.
struct in_polygon {
  const float2* corners;
  int count;

  __host__ __device__ bool operator()(float2 point) const {
    bool is_inside = false;
    for (int corner = 0, previous = count - 1; corner < count; previous = corner++) {
      const float2 a = corners[corner];
      const float2 b = corners[previous];
      if ((a.y > point.y) != (b.y > point.y) && point.x < (b.x - a.x) * (point.y - a.y) / (b.y - a.y) + a.x)
        is_inside = !is_inside;
    }
    return is_inside;
  }
};

template <class T, class Predicate>
void select(const std::string& name, const buffer<T>& in, Predicate predicate) {
  const buffer<T> out(in.size());
  const buffer<std::int64_t> count(1);
  sweep("select/" + name, in.size(),
        OURS_AND_CUB(DeviceSelect::If, in.data(), out.data(), count.data(), in.size(), predicate), {out, count});
}

void rows(int size) {
  const buffer<float2> star(polygon_corners, [] __device__(std::int64_t corner) {
    const float radius = corner % 2 == 0 ? 500 : 300;
    const float angle = 2 * static_cast<float>(corner) / polygon_corners;
    return float2{500 + radius * cospif(angle), 500 + radius * sinpif(angle)};
  });
  const buffer<float2> points(size, [] __device__(std::int64_t index) {
    return float2{uniform<float>{1000, 1}(index), uniform<float>{1000, 2}(index)};
  });
  select("points in a polygon", points, in_polygon{star.data(), polygon_corners});

  const buffer<int> numbers(size, uniform<int>{100});
  int limit = 50;  // NOLINT(misc-const-correctness): a constant would not be captured.
  select("capturing lambda", numbers, [=] __host__ __device__(int item) { return item < limit; });
  const buffer<int> table(1 << 14, uniform<int>{100});
  fill(numbers, uniform<int>{1 << 14});
  const int* const entries = table.data();
  select("64 KB table", numbers, [=] __host__ __device__(int item) { return entries[item] < limit; });
}

}  // namespace

void bench::run_all() {
  for_each_size(rows);
  print_worst_rows();
}

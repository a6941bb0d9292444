// Reductions of items that are looked up or computed, as graph and dataframe programs have them.
#include <cub/device/device_reduce.cuh>

#include <cub_ext/device/device_reduce.cuh>

#include "sizes.cuh"

namespace {

using namespace bench;

constexpr int vertices = 250000;

/// The degree of a vertex, or zero for a hole in the frontier.
template <class T>
struct degree {
  const int* offsets;
  __host__ __device__ T operator()(int vertex) const {
    return static_cast<T>(vertex < 0 ? 0 : offsets[vertex + 1] - offsets[vertex]);
  }
};

template <class T>
struct degree_at {
  const int* frontier;
  degree<T> of;
  __host__ __device__ T operator()(std::size_t place) const { return of(frontier[place]); }
};

struct greater_of {
  __host__ __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};

struct product_at {
  const float *first, *second;
  __host__ __device__ float operator()(int row) const { return first[row] * second[row]; }
};

struct as_wide {
  __host__ __device__ std::int64_t operator()(int item) const { return item; }
};

template <class In, class Operator, class Transform>
void reduce(const std::string& name, In in, int size, Operator op, Transform transform) {
  using result = decltype(transform(0));
  const buffer<result> out(1);
  sweep("reduce/" + name, size,
        OURS_AND_CUB(DeviceReduce::TransformReduce, in, out.data(), size, op, transform, result{}), {rounded(out)});
}

void rows(int size) {
  constexpr cuda::std::plus<> plus;
  const buffer<int> frontier(size, [] __device__(std::int64_t place) {
    return random_bits(~place) % 4 == 0 ? uniform<int>{vertices}(place) : -1;
  });
  const buffer<int> offsets(vertices + 1, rising{1});
  const thrust::counting_iterator<std::size_t> places(0);
  const degree_at<int> degrees{frontier.data(), {offsets.data()}};
  reduce("degrees by place", places, size, plus, degrees);
  reduce("degrees by vertex", frontier.data(), size, plus, degrees.of);
  reduce("greatest degree", row_numbers, size, greater_of{}, degrees);
  reduce("degrees as floats", row_numbers, size, plus, degree_at<float>{frontier.data(), {offsets.data()}});
  const buffer<float> factors(2 * std::int64_t{size}, uniform<float>{4});
  reduce("dot product", row_numbers, size, plus, product_at{factors.data(), factors.data() + size});
  reduce("counted numbers", row_numbers, size, plus, as_wide{});
}

}  // namespace

void bench::run_all() {
  for_each_size(rows);
  print_worst_rows();
}

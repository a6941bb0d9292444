// Reductions by a program's own operator, through iterators that make wide items of narrow ones.
#include <cub/device/device_reduce.cuh>

#include <cub_ext/device/device_reduce.cuh>

#include "../support/functors.cuh"
#include "sizes.cuh"

namespace {

using namespace bench;

struct box {
  float least_x, least_y, most_x, most_y;
  __host__ __device__ box operator+(const box& other) const {
    return {fminf(least_x, other.least_x), fminf(least_y, other.least_y), fmaxf(most_x, other.most_x),
            fmaxf(most_y, other.most_y)};
  }
};

struct box_of_reference {
  __host__ __device__ box operator()(const float2& point) const { return {point.x, point.y, point.x, point.y}; }
};

struct moments {
  double count, mean, squares;
  __host__ __device__ moments operator+(const moments& other) const {
    const double both = count + other.count;
    const double delta = other.mean - mean;
    const double weight = both != 0 ? other.count / both : 0;
    return {both, mean + delta * weight, squares + other.squares + delta * delta * count * weight};
  }
};

struct one_sample {
  __host__ __device__ moments operator()(float sample) const { return {1, sample, 0}; }
};

/// The result is compared as several of `Number`.
template <class Number, class In, class Operator, class T>
void reduce(const std::string& name, In in, int size, Operator op, T initial) {
  const buffer<Number> out(sizeof(T) / sizeof(Number));
  sweep("reduce/" + name, size,
        OURS_AND_CUB(DeviceReduce::Reduce, in, reinterpret_cast<T*>(out.data()), size, op, initial), {rounded(out)});
}

void rows(int size) {
  constexpr cuda::std::plus<> plus;
  const buffer<float> numbers(2 * std::int64_t{size}, uniform<float>{1 << 24});
  const auto* const pairs = reinterpret_cast<const float2*>(numbers.data());
  reduce<double>("gradients", thrust::make_transform_iterator(pairs, widen_gradient{}), size, plus, gradient{});
  reduce<float>("bounding box", thrust::make_transform_iterator(pairs, box_of_reference{}), size, plus, box{});
  reduce<double>("mean and variance", thrust::make_transform_iterator(numbers.data(), one_sample{}), size, plus,
                 moments{});
  reduce<int>("arg-max by a zip", thrust::make_zip_iterator(numbers.data(), row_numbers), size, best_score{},
              scored{-1, 0});
}

}  // namespace

void bench::run_all() {
  for_each_size(rows);
  print_worst_rows();
}

// The sums of a least-squares fit: a transform makes many products of each row's few numbers.
#include <cub/device/device_reduce.cuh>

#include <cub_ext/device/device_reduce.cuh>

#include "sizes.cuh"

namespace {

using namespace bench;

constexpr int row_numbers_each = 7;
constexpr int most_rows = 30000000;

template <int Count>
struct products {
  const unsigned* numbers;
  std::int64_t row_stride, column_stride;

  __host__ __device__ counters<Count> operator()(int row) const {
    const auto at = [&](int column) { return numbers[row * row_stride + column * column_stride]; };
    counters<Count> made{};
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int index = 0; index < Count; ++index)
      made.of[index] = at(index % row_numbers_each) * at(index / row_numbers_each);
    return made;
  }
};

template <int Count>
void rows(int size) {
  const buffer<unsigned> numbers(std::int64_t{row_numbers_each} * size, uniform<unsigned>{1 << 30});
  const buffer<counters<Count>> out(1);
  const auto row = [&](const std::string& layout, products<Count> transform) {
    sweep("reduce/" + std::to_string(Count) + " products/" + layout, size,
          OURS_AND_CUB(DeviceReduce::TransformReduce, row_numbers, out.data(), size, cuda::std::plus<>{}, transform,
                       counters<Count>{}),
          {out});
  };
  row("rows", {numbers.data(), row_numbers_each, 1});
  row("columns", {numbers.data(), 1, size});
}

}  // namespace

void bench::run_all() {
  for_each_size(rows<29>, most_rows);
  for_each_size(rows<43>, most_rows);
  print_worst_rows();
}

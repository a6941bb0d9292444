// The bits of the inexact floating-point results that release 0.3 added. A GPU and the simulator give the same digests.
#include <cub_ext/device/device_axis_reduce.cuh>
#include <cub_ext/device/device_axis_scan.cuh>
#include <cub_ext/device/device_row_scatter.cuh>
#include <cub_ext/device/device_segmented_row_reduce.cuh>

#include "../program.cuh"

using namespace released;

namespace {

constexpr int rows = 20000;
constexpr int width = 6;
constexpr int size = rows * width;
constexpr int groups = 5;

/// A matrix of fractions whose sums round. Its segments and its groups have from one row to most of them.
struct matrix {
  thrust::device_vector<float> items;
  thrust::device_vector<float> results = thrust::device_vector<float>(size);
  ints offsets{0, 1, 30, 300, 3000, rows};
  ints group_of_row;

  matrix() {
    std::uint64_t state = 1;
    const auto draw = [&] {
      state = state * 6364136223846793005 + 1442695040888963407;
      return static_cast<int>(state >> 40);
    };
    std::vector<float> fractions(size);
    for (float& fraction : fractions) fraction = static_cast<float>(draw()) * 0x1p-24F;
    std::vector<int> numbers(rows);
    for (int& number : numbers) number = std::min(draw() % 100, groups - 1);
    items = fractions;
    group_of_row = numbers;
  }

  float* in() { return raw(items); }
  float* out() { return raw(results); }
};

/// Compares the FNV-1a hash of all outputs. What the call does not write is zero.
void check(int line, std::uint64_t expected, cudaError_t (*call)(matrix&)) {
  matrix arrays;
  expect(call(arrays) == cudaSuccess, "the call succeeds", line);
  std::vector<unsigned char> bytes(size * sizeof(float));
  EXPECT(cudaMemcpy(bytes.data(), arrays.out(), bytes.size(), cudaMemcpyDeviceToHost) == cudaSuccess);
  std::uint64_t digest = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) digest = (digest ^ byte) * 0x100000001b3;
  expect(digest == expected, "the bits are those of release 0.3", line);
}

#define CALL(digest, ...) check(__LINE__, digest, [](matrix& m) { return cub_ext::__VA_ARGS__; })

void calls() {
  CALL(0x11145714e3133e36, DeviceAxisScan::InclusiveSum(m.in(), m.out(), {1, rows, width}));
  CALL(0x4f18a9513e0910b2, DeviceAxisScan::ExclusiveSum(m.in(), m.out(), {400, 300, 1}));
  CALL(0x6423c9839673019e, DeviceAxisReduce::Sum(m.in(), m.out(), {1, rows, width}));
  CALL(0xacd9cf3f1230f833, DeviceAxisReduce::Sum(m.in(), m.out(), {400, 300, 1}));
  CALL(0x17ad1c198ab05d7d, DeviceSegmentedRowReduce::Sum(m.in(), m.out(), rows, width, groups, raw(m.offsets)));
  CALL(0x7d506ac7fc73e924, DeviceRowScatter::Sum(raw(m.group_of_row), m.in(), m.out(), rows, width, groups));
}

}  // namespace

int main() { return run(calls); }

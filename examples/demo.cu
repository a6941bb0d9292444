// Filters, scans and merges a million numbers, once from each of the library's three front ends.
#include <algorithm>
#include <numeric>
#include <random>

#include <cub_ext/cub_ext.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "example.cuh"

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 == 1; }
};

void print(const char* label, const std::vector<int>& items) {
  std::printf("%-8s %8zu items:", label, items.size());
  std::for_each_n(items.begin(), 8, [](int item) { std::printf(" %d", item); });
  std::printf(" ... %d\n", items.back());
}

int main() {
  return example::run([] {
    std::vector<int> digits(1000000);
    std::mt19937 random(1);
    std::generate(digits.begin(), digits.end(), [&] { return random() % 10; });
    const thrust::device_vector<int> input = digits;
    thrust::device_vector<int> odd(input.size());
    thrust::device_vector<int> count(1);

    // One call, with ranges. The count stays on the device until we ask for it.
    cub_ext::copy_if(input, odd, count, is_odd{});
    odd.resize(count[0]);

    // CUB's calls: the first asks how much storage the second needs.
    thrust::device_vector<int> sums(odd.size());
    std::size_t bytes = 0;
    if (cub_ext::DeviceScan::InclusiveSum(nullptr, bytes, odd.data(), sums.data(), odd.size()) != cudaSuccess)
      return false;
    thrust::device_vector<char> storage(bytes);
    if (cub_ext::DeviceScan::InclusiveSum(storage.data().get(), bytes, odd.data(), sums.data(), odd.size()) !=
        cudaSuccess)
      return false;

    // Thrust's calls, under our policy.
    thrust::device_vector<int> merged(2 * sums.size());
    thrust::merge(thrust_ext::par, sums.begin(), sums.end(), sums.begin(), sums.end(), merged.begin());

    print("input", digits);
    print("odd", example::to_host(odd, odd.size()));
    print("sums", example::to_host(sums, sums.size()));
    print("merged", example::to_host(merged, merged.size()));

    digits.erase(std::stable_partition(digits.begin(), digits.end(), is_odd{}), digits.end());
    std::inclusive_scan(digits.begin(), digits.end(), digits.begin());
    std::vector<int> expected(2 * digits.size());
    std::merge(digits.begin(), digits.end(), digits.begin(), digits.end(), expected.begin());
    return example::to_host(merged, merged.size()) == expected;
  });
}

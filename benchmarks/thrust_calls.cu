// Thrust calls under our policy, beside the same calls under the stock one: as it comes, and with pooled scratch.
#include <thrust/device_ptr.h>

#include <thrust_ext/thrust_ext.cuh>

#include "support/inputs.cuh"
#include "support/warm_thrust.cuh"

namespace {

using namespace bench;

void at_size(std::int64_t size) {
  const buffer<int> random_items(size);
  const buffer<int> sorted_items(size);
  const buffer<int> other_items(size);
  const buffer<int> out_items(size);
  const buffer<int> more_items(size);
  fill(random_items, uniform<int>{4});
  fill_sorted(sorted_items, one_in<int>{4});
  fill_sorted(other_items, [] __device__(std::int64_t index) { return one_in<int>{4}(~index); });
  const thrust::device_ptr<int> random(random_items.data());
  const thrust::device_ptr<int> sorted(sorted_items.data());
  const thrust::device_ptr<int> other(other_items.data());
  const thrust::device_ptr<int> out(out_items.data());
  const thrust::device_ptr<int> more(more_items.data());

  // Each call returns how many items it wrote, beside the `read` that it must read. A reduction returns its sum.
  std::int64_t* returned = nullptr;
  check(cudaMallocHost(&returned, sizeof(*returned)));
  const auto both = [&](const std::string& name, std::int64_t read, auto algorithm) {
    const auto against = [&](const std::string& row_name, auto stock) {
      measure({size == large ? "thrust/" + row_name : "sweep/thrust " + row_name + "/" + std::to_string(size),
               [&] { *returned = algorithm(thrust_ext::par); },
               [&] { *returned = algorithm(stock); },
               {out_items, more_items, {returned, 1}},
               [&] { return 4.0 * static_cast<double>(read + (name == "reduce" ? 0 : *returned)); },
               size == large ? timing::bandwidth : timing::waiting});
    };
    against(name + ", pooled peer", thrust::cuda::par(pool_allocator{}));
    if (size != large) against(name + ", plain peer", thrust::device);
  };
  const std::int64_t half = size / 2;
  both("exclusive_scan", size,
       [&](auto policy) { return thrust::exclusive_scan(policy, random, random + size, out) - out; });
  both("inclusive_scan", size,
       [&](auto policy) { return thrust::inclusive_scan(policy, random, random + size, out) - out; });
  both("copy_if", size,
       [&](auto policy) { return thrust::copy_if(policy, random, random + size, out, below<int>{2}) - out; });
  both("unique_copy", size, [&](auto policy) { return thrust::unique_copy(policy, sorted, sorted + size, out) - out; });
  both("reduce_by_key", 2 * size, [&](auto policy) {
    return 2 * (thrust::reduce_by_key(policy, sorted, sorted + size, random, out, more).first - out);
  });
  both("reduce", size, [&](auto policy) { return thrust::reduce(policy, random, random + size); });
  both("merge", 2 * half,
       [&](auto policy) { return thrust::merge(policy, sorted, sorted + half, other, other + half, out) - out; });
  both("set_union", 2 * half,
       [&](auto policy) { return thrust::set_union(policy, sorted, sorted + half, other, other + half, out) - out; });
  check(cudaFreeHost(returned));
}

}  // namespace

void bench::run_all() {
  for (const std::int64_t size : {std::int64_t{1000}, std::int64_t{30000}, std::int64_t{1000000}, large}) at_size(size);
}

// Sizes on the device, bounded outputs and explicit accumulators.
#include <cuda_fp16.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_select.cuh>

#include <cub_ext/cub_ext.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;
namespace args = cub_ext::args;

/// The peer here is our own call with the count at its capacity. The one with the count on the host checks it.
void device_sizes() {
  const buffer<int> in(large);
  const buffer<int> out(large);
  const buffer<std::int64_t> sizes(2);
  const buffer<std::int64_t> count(1);
  fill_sorted(in, one_in<int>{4});
  for (const int divisor : {1, 2}) {
    fill(sizes, [=] __device__(std::int64_t index) { return large / divisor / (index == 0 ? 100 : 1); });
    const auto compare = [&](const std::string& name, auto bind) {
      const auto size = [&](int slot) { return args::deferred(sizes.data() + slot, args::bounds(0, large / divisor)); };
      row timed{
          "count at 1% of capacity/" + name, bind(size(0)), bind(size(1)), {out, count}, exactly(0), timing::compute};
      timed.reference = bind(sizes.front());
      measure(timed);
    };
#define COMPARE(name, ...)                                                                           \
  compare(name, [&](auto size) {                                                                     \
    return two_phase([&, size](void* storage, std::size_t& bytes) { return cub_ext::__VA_ARGS__; }); \
  })
    if (divisor == 1) {
      COMPARE("scan", DeviceScan::ExclusiveSum(storage, bytes, in.data(), out.data(), size));
      COMPARE("unique", DeviceSelect::Unique(storage, bytes, in.data(), out.data(), count.data(), size));
      COMPARE("sum", DeviceReduce::Sum(storage, bytes, in.data(), out.data(), size));
    } else {
      int* const second = in.data() + 1000;
      COMPARE("merge", DeviceMerge::MergeKeys(storage, bytes, in.data(), size, second, size, out.data()));
      COMPARE("difference",
              DeviceSetOperations::Difference(storage, bytes, in.data(), size, second, size, out.data(), count.data()));
    }
  }
}

struct to_float {
  __host__ __device__ float operator()(__half item) const { return item; }
};

void options() {
  const buffer<int> in(large);
  const buffer<int> out(large + 1);
  const buffer<std::int64_t> count(1);
  fill(in, uniform<int>{4});
  measure({"bounded select/i32/50% kept",
           OURS(DeviceSelect::If, in.data(), args::bounded(out.data(), large), count.data(), large, below<int>{2}),
           CUB(DeviceSelect::If, in.data(), out.data(), count.data(), large, below<int>{2}),
           {out, count},
           counted(4.0 * large, 4, count)});
  measure({"sizes to offsets/i32",
           OURS(DeviceScan::SizesToOffsets, in.data(), out.data(), count.data(), large - 1),
           CUB(DeviceScan::ExclusiveSum, in.data(), out.data(), large),
           {out},
           exactly(8.0 * large)});
  const buffer<int> carry(1);
  measure(
      {"scan with a carry/i32",
       OURS(DeviceScan::ExclusiveScan, in.data(), out.data(), cuda::std::plus<>{}, args::carry(carry.data()), large),
       CUB(DeviceScan::ExclusiveSum, in.data(), out.data(), large),
       {out},
       exactly(8.0 * large),
       timing::bandwidth,
       [&] { fill(carry, one_in<int>{0}); }});
  const buffer<__half> halves(large);
  const buffer<__half> sums(large);
  fill(halves, one_in<__half>{8192});
  measure(
      {"scan/f16 in f32",
       OURS(DeviceScan::InclusiveSum, args::accumulate_as<float>(halves.data()), sums.data(), large),
       CUB(DeviceScan::InclusiveSum, thrust::make_transform_iterator(halves.data(), to_float{}), sums.data(), large),
       {sums},
       exactly(4.0 * large)});
}

}  // namespace

void bench::run_all() {
  device_sizes();
  options();
}

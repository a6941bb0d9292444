// The time of a call from one item up, beside CUB's and an empty launch.
#include <cub/device/device_merge.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/cub_ext.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

void at_size(int size) {
  const buffer<int> random(size);
  const buffer<int> sorted(size);
  const buffer<int> other_sorted(size);
  const buffer<bool> flags(size);
  const buffer<int> out(size);
  const buffer<int> more(size);
  const buffer<std::int64_t> count(1);
  fill(random, uniform<int>{4});
  fill(flags, one_in<bool>{2});
  fill_sorted(sorted, one_in<int>{4});
  fill_sorted(other_sorted, [] __device__(std::int64_t index) { return one_in<int>{4}(~index); });
  const auto sweep = [&](const std::string& name, const call& ours, const call& peer) {
    measure({"sweep/" + name + "/" + std::to_string(size),
             ours,
             peer,
             {out, more, count},
             exactly(0),
             timing::back_to_back});
  };
  sweep("scan", OURS_AND_CUB(DeviceScan::ExclusiveSum, random.data(), out.data(), size));
  sweep("select", OURS_AND_CUB(DeviceSelect::If, random.data(), out.data(), count.data(), size, below<int>{2}));
  sweep("flagged select",
        OURS_AND_CUB(DeviceSelect::Flagged, random.data(), flags.data(), out.data(), count.data(), size));
  sweep("partition", OURS_AND_CUB(DevicePartition::If, random.data(), out.data(), count.data(), size, below<int>{2}));
  sweep("unique", OURS_AND_CUB(DeviceSelect::Unique, sorted.data(), out.data(), count.data(), size));
  sweep("scan by key", OURS_AND_CUB(DeviceScan::InclusiveSumByKey, sorted.data(), random.data(), out.data(), size));
  sweep("reduce by key", OURS_AND_CUB(DeviceReduce::ReduceByKey, sorted.data(), out.data(), random.data(), more.data(),
                                      count.data(), cuda::std::plus<>{}, size));
  sweep("sum", OURS_AND_CUB(DeviceReduce::Sum, random.data(), out.data(), size));
  sweep("merge", OURS_AND_CUB(DeviceMerge::MergeKeys, sorted.data(), size - size / 2, other_sorted.data(), size / 2,
                              out.data()));
}

}  // namespace

void bench::run_all() {
  for (const int size : {1, 100, 1000, 4000, 16000, 64000, 250000, 1000000, 4000000, 16000000, 64000000}) at_size(size);
}

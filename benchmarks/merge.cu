// Merges of two inputs of equal size.
#include <cub/device/device_merge.cuh>

#include <cub_ext/device/device_merge.cuh>

#include "support/sorted_pair.cuh"

namespace {

using namespace bench;

template <class T>
void merges(const std::string& type) {
  const sorted_pair<T> data;
  const auto size = static_cast<int>(data.first.size());
  const auto keys = [&](const std::string& name) {
    measure({name,
             OURS_AND_CUB(DeviceMerge::MergeKeys, data.first.data(), size, data.second.data(), size, data.out.data()),
             {data.out},
             exactly(4.0 * size * sizeof(T))});
  };
  keys("merge/" + type);
  measure({"merge/" + type + "+" + type,
           OURS_AND_CUB(DeviceMerge::MergePairs, data.first.data(), data.first_values.data(), size, data.second.data(),
                        data.second_values.data(), size, data.out.data(), data.values_out.data()),
           {data.out, data.values_out},
           exactly(8.0 * size * sizeof(T))});
  fill(data.first, one_in<T>{0});
  keys("merge/" + type + "/disjoint");
}

}  // namespace

void bench::run_all() {
  merges<int>("i32");
  merges<std::int64_t>("i64");
}

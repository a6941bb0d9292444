// Every kind of partition, with half of the items selected.
#include <thrust/execution_policy.h>
#include <thrust/partition.h>

#include <cub/device/device_partition.cuh>

#include <cub_ext/device/device_partition.cuh>

#include "support/inputs.cuh"
#include "support/warm_thrust.cuh"

namespace {

using namespace bench;

template <class T>
struct fixture {
  fixture() { fill(in, uniform<T>{100}); }

  buffer<T> in{large}, out{large};
  buffer<std::int64_t> counts{2};
  below<T> half{50};
};

template <class T>
void two_way(const std::string& name) {
  if (!wanted(name)) return;
  const fixture<T> data;
  measure({name,
           OURS_AND_CUB(DevicePartition::If, data.in.data(), data.out.data(), data.counts.data(), large, data.half),
           {data.out, data.counts},
           exactly(2.0 * large * sizeof(T))});
}

void other_forms() {
  const fixture<int> data;
  const buffer<int> second(large);
  const buffer<int> third(large);
  const buffer<bool> flags(large);
  fill(flags, one_in<bool>{2});
  int* const in = data.in.data();
  int* const out = data.out.data();
  std::int64_t* const counts = data.counts.data();
  measure({"flagged partition/i32",
           OURS_AND_CUB(DevicePartition::Flagged, in, flags.data(), out, counts, large),
           {data.out, data.counts},
           exactly(9.0 * large)});
  measure({"three-way partition/i32",
           OURS_AND_CUB(DevicePartition::If, in, out, second.data(), third.data(), counts, large, below<int>{33},
                        below<int>{66}),
           {data.out, second, third, data.counts},
           exactly(8.0 * large)});
  measure(with_returned_count(
      {"two-output partition/i32",
       OURS(DevicePartition::IfCopy, in, out, second.data(), counts, large, data.half),
       {},
       {data.out, second},
       exactly(8.0 * large)},
      [&] { return thrust::partition_copy(warm_thrust(), in, in + large, out, second.data(), data.half).first - out; },
      data.counts));
  measure(with_returned_count(
      {"stable partition in place/i32",
       OURS(DevicePartition::StableIf, out, counts, large, data.half),
       {},
       {data.out},
       exactly(8.0 * large),
       timing::bandwidth,
       [&] { fill(data.out, uniform<int>{100}); }},
      [&] { return thrust::stable_partition(warm_thrust(), out, out + large, data.half) - out; }, data.counts));
}

}  // namespace

void bench::run_all() {
  two_way<std::uint8_t>("partition/u8");
  two_way<std::uint16_t>("partition/u16");
  two_way<int>("partition/i32");
  two_way<std::int64_t>("partition/i64");
  other_forms();
}

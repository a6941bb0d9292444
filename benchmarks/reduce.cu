// Reductions and for-each.
#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>

#include <cub_ext/device/device_for.cuh>
#include <cub_ext/device/device_reduce.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

template <class T>
void reductions(const std::string& type) {
  const buffer<T> in(large);
  const buffer<T> out(1);
  const buffer<std::int64_t> index(1);
  const auto traffic = exactly(1.0 * large * sizeof(T));
  fill(in, one_in<T>{64});  // Mostly zero, so that sums are exact and can be compared with CUB's.
  measure({"sum/" + type, OURS_AND_CUB(DeviceReduce::Sum, in.data(), out.data(), large), {out}, traffic});
  fill(in, uniform<T>{1000000});
  measure({"min/" + type, OURS_AND_CUB(DeviceReduce::Min, in.data(), out.data(), large), {out}, traffic});
  measure({"arg-max/" + type,
           OURS_AND_CUB(DeviceReduce::ArgMax, in.data(), out.data(), index.data(), large),
           {out, index},
           traffic});
}

struct increment {
  __device__ void operator()(int& item) const { ++item; }
};

}  // namespace

void bench::run_all() {
  reductions<std::uint8_t>("u8");
  reductions<std::int8_t>("i8");
  reductions<std::int16_t>("i16");
  reductions<int>("i32");
  reductions<float>("f32");
  reductions<double>("f64");
  const buffer<int> items(large);
  measure({"for-each/i32",
           OURS_AND_CUB(DeviceFor::ForEachN, items.data(), large, increment{}),
           {items},
           exactly(8.0 * large)});
}

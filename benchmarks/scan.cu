// Scans, with and without keys.
#include <cub_ext/device/device_scan.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

/// The map x -> scale * x + shift. Composing them does not commute.
struct affine {
  std::uint64_t scale, shift;
};

struct compose {
  __device__ affine operator()(const affine& a, const affine& b) const {
    return {a.scale * b.scale, a.shift * b.scale + b.shift};
  }
};

/// Floating-point items are mostly zero, so that their sums are exact and can be compared with CUB's.
template <class T>
void sum(const std::string& name, int in_shift = 0, int out_shift = 0) {
  if (!wanted(name)) return;
  const buffer<T> in(large + in_shift);
  const buffer<T> out(large + out_shift);
  std::is_integral_v<T> ? fill(in, uniform<T>{100}) : fill(in, one_in<T>{64});
  measure({name,
           OURS_AND_CUB(DeviceScan::ExclusiveSum, in.data() + in_shift, out.data() + out_shift, large),
           {out},
           exactly(2.0 * large * sizeof(T))});
}

void own_operator(const std::string& name) {
  if (!wanted(name)) return;
  const buffer<affine> in(large_of<affine>);
  const buffer<affine> out(in.size());
  fill(in, [] __device__(std::int64_t index) { return affine{random_bits(index) | 1, random_bits(~index)}; });
  measure({name,
           OURS_AND_CUB(DeviceScan::InclusiveScan, in.data(), out.data(), compose{}, in.size()),
           {out},
           exactly(2 * in.size() * sizeof(affine))});
}

void by_key(const std::string& name, unsigned mean) {
  if (!wanted(name)) return;
  const buffer<int> keys(large);
  const buffer<int> in(large);
  const buffer<int> out(large);
  fill_sorted(keys, one_in<int>{mean});
  fill(in, uniform<int>{4});
  measure({name,
           OURS_AND_CUB(DeviceScan::InclusiveSumByKey, keys.data(), in.data(), out.data(), large),
           {out},
           exactly(12.0 * large)});
}

}  // namespace

void bench::run_all() {
  sum<std::uint8_t>("scan/u8");
  sum<std::int8_t>("scan/i8");
  sum<std::uint16_t>("scan/u16");
  sum<unsigned>("scan/u32");
  sum<float>("scan/f32");
  sum<std::uint64_t>("scan/u64");
  sum<double>("scan/f64");
  sum<unsigned>("scan/u32/off alignment", 1, 3);
  own_operator("scan/16-byte/own operator");
  by_key("scan by key/i32/runs of 4", 4);
  by_key("scan by key/i32/runs of 256", 256);
  by_key("scan by key/i32/one run", 0);
}

// Set operations beside Thrust's, since CUB has none.
#include <thrust/set_operations.h>

#include <cub_ext/device/device_set_operations.cuh>

#include "support/sorted_pair.cuh"
#include "support/warm_thrust.cuh"

#define KEYS_ROW(name, Function, function)                                                                       \
  measure(with_returned_count(                                                                                   \
      {name,                                                                                                     \
       OURS(DeviceSetOperations::Function, a, a_size, b, b_size, data.out.data(), data.count.data()),            \
       {},                                                                                                       \
       {data.out},                                                                                               \
       counted(1.0 * (a_size + b_size) * sizeof(T), sizeof(T), data.count)},                                     \
      [&] {                                                                                                      \
        return thrust::function(warm_thrust(), a, a + a_size, b, b + b_size, data.out.data()) - data.out.data(); \
      },                                                                                                         \
      data.count))

namespace {

using namespace bench;

template <class T>
void keys(const sorted_pair<T>& data, const std::string& suffix, bool all_four = true) {
  T* const a = data.first.data();
  T* const b = data.second.data();
  const std::int64_t a_size = data.first.size();
  const std::int64_t b_size = data.second.size();
  KEYS_ROW("intersection/" + suffix, Intersection, set_intersection);
  KEYS_ROW("difference/" + suffix, Difference, set_difference);
  if (!all_four) return;
  KEYS_ROW("union/" + suffix, Union, set_union);
  KEYS_ROW("symmetric difference/" + suffix, SymmetricDifference, set_symmetric_difference);
}

template <class T>
void pairs(const sorted_pair<T>& data, const std::string& suffix) {
  T* const a = data.first.data();
  T* const b = data.second.data();
  T* const a_values = data.first_values.data();
  T* const b_values = data.second_values.data();
  T* const out = data.out.data();
  T* const values_out = data.values_out.data();
  const std::int64_t size = data.first.size();
  measure(with_returned_count(
      {"union/" + suffix,
       OURS(DeviceSetOperations::UnionPairs, a, a_values, size, b, b_values, size, out, values_out, data.count.data()),
       {},
       {data.out, data.values_out},
       counted(4.0 * size * sizeof(T), 2 * sizeof(T), data.count)},
      [&] {
        return thrust::set_union_by_key(warm_thrust(), a, a + size, b, b + size, a_values, b_values, out, values_out)
                   .first -
               out;
      },
      data.count));
  measure(with_returned_count(
      {"intersection/" + suffix,
       OURS(DeviceSetOperations::IntersectionPairs, a, a_values, size, b, b_values, size, out, values_out,
            data.count.data()),
       {},
       {data.out, data.values_out},
       counted(3.0 * size * sizeof(T), 2 * sizeof(T), data.count)},
      [&] {
        return thrust::set_intersection_by_key(warm_thrust(), a, a + size, b, b + size, a_values, out, values_out)
                   .first -
               out;
      },
      data.count));
}

template <class T>
void interleaved(const std::string& type) {
  const sorted_pair<T> data;
  keys(data, type);
  pairs(data, type + "+" + type);
}

void extreme_inputs() {
  const sorted_pair<int> data;
  fill_sorted(data.second, random_gap<int>{7, 1});
  keys(data, "i32/identical");
  fill(data.first, [] __device__(std::int64_t index) { return static_cast<int>(index - large); });
  keys(data, "i32/disjoint");
  fill_sorted(data.first, one_in<int>{4});
  fill_sorted(data.second, [] __device__(std::int64_t index) { return one_in<int>{4}(~index); });
  keys(data, "i32/runs of 4");
  fill(data.first, one_in<int>{0});
  fill(data.second, one_in<int>{0});
  keys(data, "i32/all equal");
}

}  // namespace

void bench::run_all() {
  interleaved<int>("i32");
  interleaved<std::int64_t>("i64");
  extreme_inputs();
  for (const int ratio : {64, 128, 4096}) {
    keys(sorted_pair<int>(large / ratio, large), "i32/sizes 1:" + std::to_string(ratio), false);
  }
}

// Radix sorts, called directly and through Thrust.
#include <thrust/sort.h>

#include <cub/device/device_radix_sort.cuh>

#include <cub_ext/device/device_radix_sort.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/sort_keys.cuh"
#include "support/warm_thrust.cuh"

namespace {

using namespace bench;

template <class Key, bool Pairs>
void sort(const std::string& name, keys shape, int size = large, int bits = 8 * sizeof(Key)) {
  if (!wanted(name)) return;
  const unsorted<Key> data(size, Pairs, shape);
  const Key* const in = data.in.data();
  const unsigned* const values = data.values_in.data();
  const auto bind = [&](auto library, auto count) {
    return two_phase([=, &data](void* storage, std::size_t& bytes) {
      if constexpr (Pairs) {
        return library.SortPairs(storage, bytes, in, data.out.data(), values, data.values_out.data(), count, 0, bits);
      } else {
        return library.SortKeys(storage, bytes, in, data.out.data(), count, 0, bits);
      }
    });
  };
  // CUB's speed depends on the type of the size.
  data.measure(name, bind(cub_ext::DeviceRadixSort{}, size),
               faster(bind(cub::DeviceRadixSort{}, size), bind(cub::DeviceRadixSort{}, std::int64_t{size})));
}

template <class Key, bool Pairs>
void shapes(const std::string& type, std::initializer_list<keys> list) {
  for (const keys shape : list) sort<Key, Pairs>("radix sort/" + type + "/" + name_of(shape), shape);
}

template <class Key, bool Pairs>
void integers(const std::string& type) {
  shapes<Key, Pairs>(type,
                     {keys::uniform, keys::ascending, keys::nearly_ascending, keys::descending, keys::all_equal,
                      keys::two_values, keys::few_bits, keys::thousand_values, keys::crowded, keys::ids, keys::zipf});
  for (const int size : {1 << 10, 3000, 1 << 13, 20000, 1 << 16, 300000, 1 << 20, 5000000, 1 << 24, 50000000})
    sort<Key, Pairs>("sweep/radix sort, " + type + "/" + std::to_string(size), keys::uniform, size);
  for (const int size : {5000, 3000000}) {
    for (const keys shape : {keys::two_values, keys::few_bits, keys::crowded})
      sort<Key, Pairs>("radix sort/" + type + "/" + name_of(shape) + ", " + std::to_string(size) + " items", shape,
                       size);
  }
}

template <class Key, bool Pairs>
void through_thrust(const std::string& name) {
  if (!wanted(name)) return;
  const unsorted<Key> data(large, Pairs, keys::uniform);
  const auto under = [&](auto policy) -> call {
    return [&, policy] {
      if constexpr (Pairs) {
        thrust::sort_by_key(policy, data.out.data(), data.out.data() + large, data.values_out.data());
      } else {
        thrust::sort(policy, data.out.data(), data.out.data() + large);
      }
    };
  };
  measure({name,
           under(thrust_ext::par_nosync),
           under(warm_thrust()),
           {data.out, data.values_out},
           exactly(0),
           timing::compute,
           [&] {
             fill(data.out, sort_key<Key>{keys::uniform, large});
             fill(data.values_out, position{});
           }});
}

}  // namespace

void bench::run_all() {
  integers<std::uint32_t, false>("u32");
  integers<std::uint32_t, true>("u32 pairs");
  integers<std::uint64_t, false>("u64");
  integers<std::uint64_t, true>("u64 pairs");
  shapes<std::uint64_t, false>("u64", {keys::edges});
  shapes<std::uint64_t, true>("u64 pairs", {keys::edges});
  sort<std::uint64_t, true>("radix sort/u64 pairs/10M of a tile and a depth", keys::tile_and_depth, 10000000, 45);
  shapes<std::uint16_t, false>("u16", {keys::uniform, keys::two_values});
  shapes<float, false>("f32", {keys::normal});
  shapes<float, true>("f32 pairs", {keys::normal});
  shapes<double, false>("f64", {keys::normal});
  shapes<double, true>("f64 pairs", {keys::normal});
  through_thrust<std::uint32_t, false>("radix sort/thrust/u32");
  through_thrust<std::uint64_t, true>("radix sort/thrust/u64 pairs");
}

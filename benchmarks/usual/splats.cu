// Splat binning as most people write it with CUB and Thrust.
#include <thrust/binary_search.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/transform.h>

#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "../support/warm_thrust.cuh"
#include "usual.cuh"

namespace {

using namespace bench;
using namespace splats;

struct tiles_touched {
  rectangle_of touched;
  __host__ __device__ int operator()(int splat) const { return area{}(touched(splat)); }
};

struct first_key_of {
  __host__ __device__ std::uint64_t operator()(std::uint64_t tile) const { return tile << 32; }
};

/// Depths are positive, so their bits order as they do.
struct write_keys {
  rectangle_of touched;
  const float* depths;
  const int* offsets;
  std::uint64_t* keys;
  int* splats;

  __device__ void operator()(int splat) const {
    const rectangle tiles = touched(splat);
    const unsigned depth = __float_as_uint(depths[splat]);
    int entry = offsets[splat];
    for (int row = tiles.top; row < tiles.top + tiles.rows; ++row) {
      for (int column = tiles.left; column < tiles.left + tiles.columns; ++column, ++entry) {
        keys[entry] = first_key_of{}(row * touched.view.columns() + column) | depth;
        splats[entry] = splat;
      }
    }
  }
};

/// A thread for each splat writes its entries, and one sort orders them by tile and depth.
struct usual_binning : usual_program {
  usual_binning(const scene& in, bins& out) : usual_program(out.capacity), in(in), out(out) { offsets.set_front(0); }

  void operator()() {
    const auto policy = warm_thrust();
    const rectangle_of touched{raw(in.discs), in.view};
    thrust::transform(policy, row_numbers, row_numbers + in.size, counts.data(), tiles_touched{touched});
    WITH_STORAGE(cub::DeviceScan::InclusiveSum, counts.data(), offsets.data() + 1, in.size);
    const int entries = read_count(offsets.data() + in.size);
    check(entries <= out.capacity ? cudaSuccess : cudaErrorMemoryAllocation);
    check(
        cub::DeviceFor::Bulk(in.size, write_keys{touched, raw(in.depths), offsets.data(), keys.data(), splats.data()}));
    WITH_STORAGE(cub::DeviceRadixSort::SortPairs, keys.data(), sorted_keys.data(), splats.data(), raw(out.listed),
                 entries, 0, 32 + example::bits_below(in.view.tiles()));
    const auto first_keys = thrust::make_transform_iterator(row_numbers, first_key_of{});
    thrust::lower_bound(policy, sorted_keys.data(), sorted_keys.data() + entries, first_keys,
                        first_keys + in.view.tiles() + 1, raw(out.ranges));
  }

  const scene& in;
  bins& out;
  count_reader read_count;
  buffer<int> counts{in.size}, offsets{in.size + 1}, splats{out.capacity};
  buffer<std::uint64_t> keys{out.capacity}, sorted_keys{out.capacity};
};

}  // namespace

call bench::usual_splat_binning(this_build /*build*/, const scene& in, bins& out) {
  return [binning = std::make_shared<usual_binning>(in, out)] { (*binning)(); };
}

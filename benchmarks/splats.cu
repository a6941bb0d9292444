// The binning of examples/splats.cuh: as most people write it, and as an expert would with CCCL.
#include "../examples/splats.cuh"

#include <thrust/binary_search.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include "support/programs.cuh"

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
template <class Library>
struct usual_binning : host_program {
  usual_binning(const scene& in, bins& out) : host_program(out.capacity), in(in), out(out) { offsets.set_front(0); }

  void operator()() {
    const auto policy = Library::policy();
    const rectangle_of touched{raw(in.discs), in.view};
    thrust::transform(policy, row_numbers, row_numbers + in.size, counts.data(), tiles_touched{touched});
    WITH_STORAGE(Library::Scan::InclusiveSum, counts.data(), offsets.data() + 1, in.size);
    const int entries = read_count(offsets.data() + in.size);
    check(entries <= out.capacity ? cudaSuccess : cudaErrorMemoryAllocation);
    check(Library::For::Bulk(in.size, write_keys{touched, raw(in.depths), offsets.data(), keys.data(), splats.data()}));
    WITH_STORAGE(Library::RadixSort::SortPairs, keys.data(), sorted_keys.data(), splats.data(), raw(out.listed),
                 entries, 0, 32 + example::bits_below(in.view.tiles()));
    const auto first_keys = thrust::make_transform_iterator(row_numbers, first_key_of{});
    thrust::lower_bound(policy, sorted_keys.data(), sorted_keys.data() + entries, first_keys,
                        first_keys + in.view.tiles() + 1, raw(out.ranges));
  }

  const scene& in;
  bins& out;
  buffer<int> counts{in.size}, offsets{in.size + 1}, splats{out.capacity};
  buffer<std::uint64_t> keys{out.capacity}, sorted_keys{out.capacity};
};

/// The example's plan. Its one trip to the host hides behind the expansion, and it times its choices.
struct expert_binning : workspace, host_program {
  expert_binning(const scene& in, bins& out) : workspace(in, out), host_program(out.capacity) {
    thrust::sequence(positions.begin(), positions.end());
    count = maybe_captured([this] { sort_and_count(); });
    expand = fastest_expansion(raw(offsets), in.size, writer());
  }

  void sort_and_count() {
    WITH_STORAGE(cub::DeviceRadixSort::SortPairs, raw(in.depths), raw(sorted_depths), raw(positions), raw(order),
                 in.size, 0, 32);
    thrust::transform(thrust::cuda::par_nosync.on(stream), raw(order), raw(order) + in.size, raw(rectangles),
                      rectangle_of{raw(in.discs), in.view});
    WITH_STORAGE(cub::DeviceScan::InclusiveSum, thrust::make_transform_iterator(raw(rectangles), area{}),
                 raw(offsets) + 1, in.size);
  }

  void operator()() {
    count();
    const int entries = std::min(read_count(raw(offsets) + in.size, expand), out.capacity);
    WITH_STORAGE(cub::DeviceRadixSort::SortPairs, raw(tiles), raw(sorted_tiles), raw(splats), raw(out.listed), entries,
                 0, tile_bits);
    thrust::lower_bound(warm_thrust(), raw(sorted_tiles), raw(sorted_tiles) + entries, row_numbers,
                        row_numbers + in.view.tiles() + 1, raw(out.ranges));
  }

  column<int> positions = column<int>(in.size);
  call count, expand;
};

}  // namespace

void bench::run_all() {
  const std::string name = "program/splat binning, 3M at 1080p";
  if (!program_wanted(name)) return;
  const scene in(3000000, {1920, 1080});
  bins out(in, 6 * in.size);
  usual_binning<stock_library> stock(in, out);
  usual_binning<drop_in_library> drop_in(in, out);
  expert_binning best(in, out);
  binning ours(in, out);
  example::replay graph(std::ref(ours));
  measure_program(name, std::ref(stock), std::ref(drop_in), std::ref(best), std::ref(graph),
                  {{raw(out.listed), out.listed.size()}, {raw(out.ranges), out.ranges.size()}});
}

// The binning of examples/splats.cuh, beside the usual code and beside the best that CCCL can do.
#include "../examples/splats.cuh"

#include <thrust/sequence.h>

#include <cub/thread/thread_search.cuh>

#include "support/programs.cuh"

namespace {

using namespace bench;
using namespace splats;

struct write_rectangle {
  const int* order;
  rectangle_of touched;
  rectangle* rectangles;

  __device__ void operator()(int place) const { rectangles[place] = touched(order[place]); }
};

struct find_range {
  const std::uint16_t* sorted_tiles;
  int entries;
  int* ranges;

  __device__ void operator()(int tile) const { ranges[tile] = cub::LowerBound(sorted_tiles, entries, tile); }
};

/// The example's plan. Its one trip to the host hides behind the expansion.
struct expert_binning : workspace, expert_program {
  expert_binning(const scene& in, bins& out) : workspace(in, out), expert_program(out.capacity) {
    thrust::sequence(positions.begin(), positions.end());
    count = as_call([this](const cub_stream& where) { sort_and_count(where); });
    expand = as_call(fastest_expansion(raw(offsets), in.size, out.capacity, writer()));
  }

  void operator()() {
    count();
    const int entries = std::min(read_count(raw(offsets) + in.size, expand), out.capacity);
    CALL_ON(on_default, cub::DeviceRadixSort::SortPairs, raw(tiles), raw(sorted_tiles), raw(splats), raw(out.listed),
            entries, 0, tile_bits);
    on_default.for_each(in.view.tiles() + 1, find_range{raw(sorted_tiles), entries, raw(out.ranges)});
  }

  void sort_and_count(const cub_stream& where) {
    CALL_ON(where, cub::DeviceRadixSort::SortPairs, raw(in.depths), raw(sorted_depths), raw(positions), raw(order),
            in.size, 0, 32);
    where.for_each(in.size, write_rectangle{raw(order), {raw(in.discs), in.view}, raw(rectangles)});
    CALL_ON(where, cub::DeviceScan::InclusiveSum, thrust::make_transform_iterator(raw(rectangles), area{}),
            raw(offsets) + 1, in.size);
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
  const call stock = usual_splat_binning(stock_build{}, in, out);
  const call drop_in = usual_splat_binning(overlay_build{}, in, out);
  expert_binning best(in, out);
  binning ours(in, out);
  example::replay graph(std::ref(ours));

  const std::vector<output> outputs{{raw(out.listed), out.listed.size()}, {raw(out.ranges), out.ranges.size()}};
  measure_program(name + ", drop-in", drop_in, stock, outputs);
  measure_program(name + ", one graph against stock", std::ref(graph), stock, outputs);
  measure_program(name + ", one graph against the best", std::ref(graph), std::ref(best), outputs);
}

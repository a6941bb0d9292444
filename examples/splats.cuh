// Bins Gaussian splats for a rasteriser. The number of entries stays on the device, so that a frame is one CUDA graph.
//
// The usual way sorts the entries by tile and depth at once. Sorts are stable, so this one sorts the splats by depth,
// and then the several times as many entries by tile alone.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <cub_ext/cub_ext.cuh>

#include "replay.cuh"
#include "splat_scene.cuh"

namespace splats {

namespace args = cub_ext::args;

/// Lists one of the tiles of the splat that has this place in the order of depth.
struct write_entry {
  const int* order;
  const rectangle* rectangles;
  screen view;
  int capacity;
  std::uint16_t* tiles;
  int* splats;

  __device__ void operator()(std::int64_t entry, std::int64_t place, std::int64_t rank) const {
    const int tile = example::read_only(rectangles + place).tile(static_cast<unsigned>(rank), view);
    const int splat = example::read_only(order + place);
    if (entry >= capacity) return;
    tiles[entry] = static_cast<std::uint16_t>(tile);
    splats[entry] = splat;
  }
};

/// What the stages hand to each other.
struct workspace {
  workspace(const scene& in, bins& out) : in(in), out(out) {}

  write_entry writer() { return {raw(order), raw(rectangles), in.view, out.capacity, raw(tiles), raw(splats)}; }

  const scene& in;
  bins& out;
  int tile_bits = example::bits_below(in.view.tiles());
  column<float> sorted_depths = column<float>(in.size);
  column<int> order = column<int>(in.size), offsets = column<int>(in.size + 1), splats = column<int>(out.capacity);
  column<rectangle> rectangles = column<rectangle>(in.size);
  column<std::uint16_t> tiles = column<std::uint16_t>(out.capacity), sorted_tiles = tiles;
};

struct binning : workspace {
  using workspace::workspace;

  void operator()(const cub_ext::env& where) {
    example::check(
        cub_ext::DeviceRadixSort::ArgSort(raw(in.depths), raw(sorted_depths), raw(order), in.size, 0, 32, where));
    cub_ext::transform(order, rectangles, rectangle_of{raw(in.discs), in.view}, where);
    cub_ext::sizes_to_offsets(args::counted(thrust::make_transform_iterator(raw(rectangles), area{}), in.size), offsets,
                              out.entries, where);
    cub_ext::expand(offsets, in.size, writer(), where);

    const auto entries = args::first(sorted_tiles, raw(out.entries));
    example::check(cub_ext::DeviceRadixSort::SortPairs(raw(tiles), raw(sorted_tiles), raw(splats), raw(out.listed),
                                                       entries.size(), 0, tile_bits, where));
    cub_ext::sorted_keys_to_offsets(entries, out.ranges, in.view.tiles(), where);
  }
};

}  // namespace splats

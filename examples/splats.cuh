// Bins Gaussian splats for a rasteriser: for each tile of the screen, the splats that touch it, nearest first. The
// number of entries stays on the device, so that a frame is one CUDA graph.
//
// The usual way sorts the entries by tile and depth at once. Sorts are stable, so this one sorts the splats by depth,
// and then the several times as many entries by tile alone.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <cmath>

#include <cub_ext/cub_ext.cuh>

#include "columns.cuh"
#include "replay.cuh"

namespace splats {

namespace args = cub_ext::args;
using example::column;
using example::raw;

inline constexpr int tile_pixels = 16;

struct screen {
  int width, height;  ///< In pixels. There must be at most 2^16 tiles.

  __host__ __device__ int columns() const { return (width + tile_pixels - 1) / tile_pixels; }
  __host__ __device__ int rows() const { return (height + tile_pixels - 1) / tile_pixels; }
  __host__ __device__ int tiles() const { return columns() * rows(); }
};

/// A projected splat, in pixels.
struct disc {
  float x, y, radius;
};

/// A share of about (5 / r)^2.5 have a radius above r, so most touch a few tiles, and a few fill the screen.
struct random_disc {
  screen view;

  __host__ __device__ disc operator()(std::int64_t index) const {
    const auto share = [=](unsigned seed) {
      return static_cast<float>(1 + example::random_below{1 << 24, seed}(index)) / (1 << 24);
    };
    return {share(1) * static_cast<float>(view.width), share(2) * static_cast<float>(view.height),
            5 * powf(share(3), -0.4F)};
  }
};

struct random_depth {
  __host__ __device__ float operator()(std::int64_t index) const {
    return 0.2F + static_cast<float>(example::random_below{1 << 24, 4}(index)) * (100.0F / (1 << 24));
  }
};

struct scene {
  scene(int size, screen view) : size(size), view(view) {}

  int size;
  screen view;
  column<disc> discs = example::tabulated(size, random_disc{view});
  column<float> depths = example::tabulated(size, random_depth{});
};

/// Tile t has the splats from `listed[ranges[t]]` to `listed[ranges[t + 1] - 1]`.
struct bins {
  bins(const scene& in, int capacity) : capacity(capacity), listed(capacity), ranges(in.view.tiles() + 1) {}

  int capacity;
  column<int> listed, ranges;
  column<std::int64_t> entries =
      column<std::int64_t>(1);  ///< If there are more than `capacity`, the farthest are lost.
};

/// The tiles that a disc's bounding box touches.
struct alignas(8) rectangle {
  std::uint16_t left, top, columns, rows;

  __host__ __device__ int tile(unsigned rank, screen view) const {
    return static_cast<int>((top + rank / columns) * view.columns() + left + rank % columns);
  }
};

struct rectangle_of {
  const disc* discs;
  screen view;

  __host__ __device__ rectangle operator()(int splat) const {
    const auto edge = [](float pixel, int step, int last) {
      return static_cast<std::uint16_t>(
          fminf(fmaxf(floorf(pixel / tile_pixels) + static_cast<float>(step), 0), static_cast<float>(last)));
    };
    const auto [x, y, radius] = discs[splat];
    const std::uint16_t left = edge(x - radius, 0, view.columns());
    const std::uint16_t top = edge(y - radius, 0, view.rows());
    return {left, top, static_cast<std::uint16_t>(edge(x + radius, 1, view.columns()) - left),
            static_cast<std::uint16_t>(edge(y + radius, 1, view.rows()) - top)};
  }
};

struct area {
  __host__ __device__ int operator()(rectangle tiles) const { return tiles.columns * tiles.rows; }
};

/// Lists one of the tiles of the splat that has this place in the order of depth.
struct write_entry {
  const int* order;
  const rectangle* rectangles;
  screen view;
  int capacity;
  std::uint16_t* tiles;
  int* splats;

  __host__ __device__ void operator()(std::int64_t entry, std::int64_t place, std::int64_t rank) const {
    if (entry >= capacity) return;
    const rectangle touched = rectangles[place];
    const int splat = order[place];
    tiles[entry] = static_cast<std::uint16_t>(touched.tile(static_cast<unsigned>(rank), view));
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
    example::replay::check(
        cub_ext::DeviceRadixSort::ArgSort(raw(in.depths), raw(sorted_depths), raw(order), in.size, 0, 32, where));
    cub_ext::transform(order, rectangles, rectangle_of{raw(in.discs), in.view}, where);
    cub_ext::sizes_to_offsets(args::counted(thrust::make_transform_iterator(raw(rectangles), area{}), in.size), offsets,
                              out.entries, where);
    cub_ext::expand(offsets, in.size, writer(), where);

    const auto entries = args::first(sorted_tiles, raw(out.entries));
    example::replay::check(cub_ext::DeviceRadixSort::SortPairs(raw(tiles), raw(sorted_tiles), raw(splats),
                                                               raw(out.listed), entries.size(), 0, tile_bits, where));
    cub_ext::sorted_keys_to_offsets(entries, out.ranges, in.view.tiles(), where);
  }
};

}  // namespace splats

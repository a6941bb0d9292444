// What the binning of Gaussian splats reads and writes: for each tile of the screen, it lists the splats that touch
// that tile, nearest first.
#pragma once

#include <cmath>

#include "columns.cuh"

namespace splats {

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

}  // namespace splats

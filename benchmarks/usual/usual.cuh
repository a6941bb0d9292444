// The whole programs as most people write them.
//
// Each is built twice: as it is, and with the overlay. The second build is a shared library that binds to its own
// symbols, or the linker would pick one version of each Thrust call for both.
#pragma once

#include <thrust/iterator/counting_iterator.h>

#include <memory>

#include "../../examples/dataframe_tables.cuh"
#include "../../examples/splat_scene.cuh"
#include "../support/count_reader.cuh"

/// Calls `function` with the `storage` in scope.
#define WITH_STORAGE(function, ...)                             \
  do {                                                          \
    std::size_t bytes = storage.size();                         \
    bench::check(function(storage.data(), bytes, __VA_ARGS__)); \
  } while (false)

namespace bench {

struct stock_build {};
struct overlay_build {};

/// The overlay defines this macro, so a build that it did not take over fails to link.
#ifdef CUB_EXT_OVERLAY
using this_build = overlay_build;
#else
using this_build = stock_build;
#endif

call usual_dataframe_job(stock_build build, const dataframe::tables& in, dataframe::results& out);
call usual_dataframe_job(overlay_build build, const dataframe::tables& in, dataframe::results& out);
call usual_splat_binning(stock_build build, const splats::scene& in, splats::bins& out);
call usual_splat_binning(overlay_build build, const splats::scene& in, splats::bins& out);

struct usual_program {
  /// Its storage serves a sort of so many pairs.
  explicit usual_program(std::int64_t most_items) : storage(14 * most_items + (16 << 20)) {}

  buffer<char> storage;
  thrust::counting_iterator<int> row_numbers{0};
};

}  // namespace bench

// The seam's grid barrier. It stands apart because its header takes seconds to compile.
#pragma once

#include <cub_ext/util/seam.cuh>

#ifndef CUB_EXT_SEAM_HEADER

#include <cooperative_groups.h>

namespace cub_ext::detail {

/// A barrier over a grid launched `all_at_once`.
CUB_EXT_DEVICE void sync_grid() { cooperative_groups::this_grid().sync(); }

}  // namespace cub_ext::detail

#endif

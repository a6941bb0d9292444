// How the kernels of a call with many launches follow one another.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// Every kernel of a sort or a top-k starts with this. The next may then start early, and wait here in its turn.
///
/// Invariant: when this returns, all earlier kernels have ended, since each of them waited here too. The last kernel of
/// a call releases nothing, as the kernel after it is not ours and may not wait.
CUB_EXT_DEVICE void follow_previous_kernel(bool is_last = false) {
  if (!is_last) release_next_grid();
  wait_for_previous_grid();
}

CUB_EXT_DETAIL_END

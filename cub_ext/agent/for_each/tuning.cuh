// Every number that the for-each kernel is tuned by. TUNING_METHOD
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// MEASURED_for_threads
inline constexpr int for_each_threads = 256;

/// How many items a thread has in flight. MEASURED_for_items
inline constexpr int for_each_items = 4;

/// Up to this size a thread has one item, so that costly functions fill the device. It is two waves on an H100.
/// MEASURED_for_small
inline constexpr int for_each_small_size = 1 << 19;

/// How much a warp copies when a partition in place takes its rejected items back. MEASURED_rejoin
inline constexpr int rejoin_bytes = 2048;

CUB_EXT_DETAIL_END

// `DeviceSegmentedRadixSort`, under the name of CUB's header.
#pragma once

#include <cub_ext/device/device_segmented_sort.cuh>

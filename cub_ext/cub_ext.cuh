// Everything in cub_ext that needs no library beyond the CUDA toolkit's headers.
#pragma once

#include <cub_ext/device/device_for.cuh>
#include <cub_ext/device/device_merge.cuh>
#include <cub_ext/device/device_partition.cuh>
#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_run_length_encode.cuh>
#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/device/device_select.cuh>
#include <cub_ext/device/device_set_operations.cuh>

#pragma once

#include <cub_ext/device/device_axis_scan.cuh>
#include <cub_ext/device/device_scan.cuh>

#include "calls.hpp"
#include "storage.hpp"

namespace cub_ext_python {

template <class In, class Out, class Operator>
void scan_lines(const context& where, In in, Out out, AxisShape shape, Operator op) {
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    if (shape.outer == 1 && shape.inner == 1)
      return cub_ext::DeviceScan::InclusiveScan(storage, bytes, in, out, op, shape.length, where.stream);
    return cub_ext::DeviceAxisScan::InclusiveScan(storage, bytes, in, out, shape, op, where.stream);
  });
}

}  // namespace cub_ext_python

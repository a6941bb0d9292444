// The commonest top-k has kernels that know its order.
#include "selections.cuh"

namespace cub_ext_python {

void greatest_floats(const context& where, const float* in, float* values, std::int64_t* positions, std::int64_t rows,
                     int length, int k) {
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceBatchedTopK::ArgMax(storage, bytes, rows_of(in, length), rows_of(values, k),
                                              rows_of(positions, k), length, k, rows, cub_ext::nan_greatest<>{},
                                              where.stream);
  });
}

}  // namespace cub_ext_python

#include "sort_keys.cuh"

namespace cub_ext_python {

template void sort_keys(const context&, const std::int64_t*, std::int64_t*, std::int64_t*, std::int64_t, std::int64_t,
                        bool);

}  // namespace cub_ext_python

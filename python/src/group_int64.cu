#include "group_keys.cuh"

namespace cub_ext_python {

template void group_keys(const context&, const std::int64_t*, std::int64_t*, std::int64_t*, std::int64_t*,
                         std::int64_t*, std::int64_t, std::int64_t);

}  // namespace cub_ext_python

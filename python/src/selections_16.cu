#include "selections.cuh"

namespace cub_ext_python {

template struct selections<std::uint16_t>;

}  // namespace cub_ext_python

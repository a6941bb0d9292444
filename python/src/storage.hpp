#pragma once

#include "arrays.hpp"

namespace cub_ext_python {

/// Takes `call(storage, bytes)` through its two phases. An allocator's own exception reaches the caller.
template <class Call>
void with_storage(const context& where, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const temporary storage(where, dtype::uint8, static_cast<std::int64_t>(bytes));
  check(call(storage.data, bytes));
}

}  // namespace cub_ext_python

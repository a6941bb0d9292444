#pragma once

#include <cub_ext/device/device_group_by.cuh>

#include "storage.hpp"
#include "typed.hpp"

namespace cub_ext_python {

template <class Key>
void group_keys(const context& where, const Key* in, Key* distinct, std::int64_t* counts, std::int64_t* inverse,
                std::int64_t* total, std::int64_t count, std::int64_t capacity) {
  const cub_ext::args::bounded keys_out(distinct, capacity);
  const cub_ext::args::bounded counts_out(counts, capacity);
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    if (inverse == nullptr)
      return cub_ext::DeviceGroupBy::Count(storage, bytes, in, keys_out, counts_out, total, count, where.stream);
    const auto aggregates =
        cuda::std::make_tuple(cub_ext::per_group::count(counts_out), cub_ext::per_row::group_number(inverse));
    return cub_ext::DeviceGroupBy::Aggregate(storage, bytes, in, keys_out, aggregates, total, count, where.stream);
  });
}

}  // namespace cub_ext_python

// Positions in a sorted array.
#include <cub_ext/device/device_find.cuh>

#include "calls.hpp"
#include "numbers.cuh"
#include "storage.hpp"

namespace cub_ext_python {
namespace {

/// Whether an item lies before a value's place. NaNs are the greatest.
struct lies_before {
  bool passes_equals;

  template <class T>
  CUB_EXT_HOST_DEVICE bool operator()(T item, T value) const {
    if (is_nan(value)) return passes_equals || !is_nan(item);
    return passes_equals ? item <= value : item < value;
  }
};

template <class T>
void search_as(dtype type, const context& where, array sorted, array values, array out, std::int64_t length,
               std::int64_t count, bool right) {
  const input_as items(where, sorted, type, length);
  const input_as sought(where, values, type, count);
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceFind::LowerBound(storage, bytes, items.as<const T>(), length, sought.as<const T>(), count,
                                           out.as<std::int64_t>(), lies_before{right}, where.stream);
  });
}

}  // namespace

void search_sorted(const context& where, array sorted, array values, array out, std::int64_t length, std::int64_t count,
                   bool right) {
  if (count == 0) return;
  const output_as places(where, out, dtype::int64, count);
  const auto run = [&](auto* search, dtype type) { search(type, where, sorted, values, places, length, count, right); };
  if (sorted.type == dtype::float64) {
    run(&search_as<double>, dtype::float64);
  } else if (is_floating(sorted.type)) {
    run(&search_as<float>, dtype::float32);
  } else if (sorted.type == dtype::uint64) {
    run(&search_as<std::uint64_t>, dtype::uint64);
  } else if (sorted.type == dtype::int64 || sorted.type == dtype::uint32) {
    run(&search_as<std::int64_t>, dtype::int64);
  } else {
    run(&search_as<std::int32_t>, dtype::int32);
  }
  places.finish();
}

}  // namespace cub_ext_python

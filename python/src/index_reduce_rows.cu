// Reductions of whole rows by their group numbers.
#include <cub_ext/device/device_row_scatter.cuh>

#include "indices.cuh"
#include "operators.cuh"
#include "storage.hpp"
#include "typed.hpp"

namespace cub_ext_python {

void index_reduce_rows(const context& where, array in, const std::int64_t* indices, array out, std::int64_t rows,
                       std::int64_t width, std::int64_t groups, operation op, bool is_strict) {
  using scatter = cub_ext::DeviceRowScatter;
  using cub_ext::args::combine_into;
  const auto numbers = checked_indices(indices, is_strict);
  const auto add = [&](auto zero) {
    using item = decltype(zero);
    with_storage(where, [&](void* storage, std::size_t& bytes) {
      return scatter::Sum(storage, bytes, numbers, in.as<const item>(), combine_into(out.as<item>()), rows, width,
                          groups, where.stream);
    });
  };
  if (op == operation::sum && in.type == out.type) {
    if (in.type == dtype::float16) return add(__half{});
    if (in.type == dtype::bfloat16) return add(__nv_bfloat16{});
    if (in.type == dtype::float32) return add(float{});
  }

  const dtype accumulator = accumulator_of(out.type);
  const input_as items(where, in, accumulator, rows * width);
  const output_as results(where, out, accumulator, groups * width);
  results.load();
  with_accumulator(accumulator, [&](auto zero) {
    using item = decltype(zero);
    with_storage(where, [&](void* storage, std::size_t& bytes) {
      return scatter::Reduce(storage, bytes, numbers, items.as<const item>(), combine_into(results.as<item>()), rows,
                             width, groups, any_operator(op, out.type), zero, where.stream);
    });
  });
  results.finish();
}

}  // namespace cub_ext_python

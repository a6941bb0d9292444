// Reductions of single items by their group numbers.
#include "indices.cuh"
#include "operators.cuh"
#include "storage.hpp"
#include "typed.hpp"

namespace cub_ext_python {
namespace {

template <class T>
void reduce_items(const context& where, array in, const std::int64_t* indices, array out, std::int64_t count,
                  std::int64_t groups, operation op, bool is_strict) {
  using scatter = cub_ext::DeviceScatter;
  const auto numbers = checked_indices(indices, is_strict);
  const T* const items = in.as<T>();
  const auto results = cub_ext::args::combine_into(out.as<T>());
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    if (op == operation::minimum)
      return scatter::Min(storage, bytes, numbers, items, results, count, groups, where.stream);
    if (op == operation::maximum)
      return scatter::Max(storage, bytes, numbers, items, results, count, groups, where.stream);
    return scatter::Sum(storage, bytes, numbers, items, results, count, groups, where.stream);
  });
}

}  // namespace

void index_reduce(const context& where, array in, array indices, array out, std::int64_t rows, std::int64_t width,
                  std::int64_t groups, operation op, bool is_strict) {
  if (rows == 0 || width == 0) return;
  const input_as wide_indices(where, indices, dtype::int64, rows);
  const auto* const numbers = wide_indices.as<const std::int64_t>();
  const bool compares_unsigned = out.type == dtype::uint64 && op != operation::sum;
  if (width > 1 || op == operation::product || compares_unsigned)
    return index_reduce_rows(where, in, numbers, out, rows, width, groups, op, is_strict);

  const dtype accumulator = accumulator_of(out.type);
  const input_as items(where, in, accumulator, rows);
  const output_as results(where, out, accumulator, groups);
  results.load();
  with_accumulator(accumulator, [&](auto zero) {
    using item = std::conditional_t<std::is_integral_v<decltype(zero)>, std::int64_t, decltype(zero)>;
    reduce_items<item>(where, items, numbers, results, rows, groups, op, is_strict);
  });
  results.finish();
}

}  // namespace cub_ext_python

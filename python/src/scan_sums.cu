// Cumulative sums. The common pairs of types take one pass, and the others are converted to one of those.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "scan_lines.cuh"
#include "typed.hpp"

namespace cub_ext_python {
namespace {

template <class In, class Accumulator = In, class Out = Accumulator>
void add_up(const context& where, array in, array out, AxisShape shape) {
  scan_lines(where, cub_ext::args::accumulate_as<Accumulator>(in.as<const In>()), out.as<Out>(), shape,
             cuda::std::plus<>{});
}

void add_up_integers(const context& where, array in, array out, AxisShape shape) {
  const bool stays_narrow = is_integer(out.type) && bytes_of(out.type) <= 4 && bytes_of(in.type) == 4;
  const output_as sums(where, out, stays_narrow ? dtype::int32 : dtype::int64, items_of(shape));
  if (stays_narrow) {
    add_up<std::uint32_t>(where, in, sums, shape);
  } else if (in.type == dtype::boolean) {
    add_up<bool, std::uint64_t>(where, in, sums, shape);
  } else if (in.type == dtype::int32) {
    add_up<std::int32_t, std::uint64_t>(where, in, sums, shape);
  } else {
    add_up<std::uint64_t>(where, input_as(where, in, dtype::int64, items_of(shape)), sums, shape);
  }
  sums.finish();
}

}  // namespace

void scan_sums(const context& where, array in, array out, AxisShape shape) {
  if (out.type == dtype::float16) return add_up<__half, float, __half>(where, in, out, shape);
  if (out.type == dtype::bfloat16) return add_up<__nv_bfloat16, float, __nv_bfloat16>(where, in, out, shape);
  if (out.type == dtype::float32) return add_up<float>(where, in, out, shape);
  if (out.type == dtype::float64) return add_up<double>(where, in, out, shape);
  add_up_integers(where, in, out, shape);
}

void scan(const context& where, array in, array out, AxisShape shape, operation op) {
  if (items_of(shape) == 0) return;
  // An integer that is narrowed after a sum or a product has the bits that narrowing before it would give.
  const bool wraps_alike = !is_floating(in.type) && is_integer(out.type) && op <= operation::product;
  if (in.type != out.type && !wraps_alike) {
    convert(where, in, out, items_of(shape));
    in = out;
  }
  if (op == operation::sum) return scan_sums(where, in, out, shape);
  scan_others(where, in, out, shape, op);
}

}  // namespace cub_ext_python

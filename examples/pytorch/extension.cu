// The operators in `torch.ops.cub_ext`, on PyTorch's current stream and with its caching allocator.
#include <ATen/Dispatch.h>
#include <ATen/OpMathType.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include <cub_ext/cub_ext.cuh>

namespace {

namespace args = cub_ext::args;

struct torch_memory {
  static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    return c10::cuda::CUDACachingAllocator::raw_alloc_with_stream(bytes, stream);
  }
  static void deallocate(cudaStream_t /*stream*/, void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    c10::cuda::CUDACachingAllocator::raw_delete(memory);
  }
};

cub_ext::env current_env() {
  static torch_memory memory;
  return {c10::cuda::getCurrentCUDAStream().stream(), memory};
}

at::Tensor dense_vector(const at::Tensor& tensor, const char* name) {
  TORCH_CHECK(tensor.dim() == 1, name, " takes a vector, but the tensor has ", tensor.dim(), " dimensions");
  return tensor.contiguous();
}

/// The running sums of a floating-point vector, with the same bits on every run. 16-bit items are summed in `float`.
at::Tensor cumsum(const at::Tensor& vector) {
  const c10::cuda::CUDAGuard device(vector.device());
  const at::Tensor in = dense_vector(vector, "cumsum");
  at::Tensor out = at::empty(in.sizes(), in.options());
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, in.scalar_type(), "cumsum", [&] {
    const auto items = args::accumulate_as<at::opmath_type<scalar_t>>(in.const_data_ptr<scalar_t>());
    cub_ext::inclusive_scan(args::counted(items, in.numel()), out.mutable_data_ptr<scalar_t>(), {}, current_env());
  });
  return out;
}

/// Counts first, so that the result holds no more memory than it needs.
at::Tensor masked_select(const at::Tensor& tensor, const at::Tensor& mask) {
  TORCH_CHECK(mask.scalar_type() == at::kBool && mask.sizes() == tensor.sizes() && mask.device() == tensor.device(),
              "the mask must be of bools, with the tensor's shape and on its device");
  const c10::cuda::CUDAGuard device(tensor.device());
  const at::Tensor in = tensor.contiguous();
  const at::Tensor dense_mask = mask.contiguous();
  const args::counted flags(dense_mask.const_data_ptr<bool>(), in.numel());
  const at::Tensor count = at::empty({1}, in.options().dtype(at::kLong));
  cub_ext::reduce(flags, count.mutable_data_ptr<std::int64_t>(), std::int64_t{0}, {}, current_env());
  at::Tensor out = at::empty({count.item<std::int64_t>()}, in.options());
  const auto select_as = [&](auto word) {  // Only the size of an item matters.
    if (in.element_size() != sizeof(word)) return false;
    cub_ext::copy_flagged(args::counted(static_cast<const decltype(word)*>(in.const_data_ptr()), in.numel()), flags,
                          static_cast<decltype(word)*>(out.mutable_data_ptr()), count.mutable_data_ptr<std::int64_t>(),
                          current_env());
    return true;
  };
  TORCH_CHECK(
      select_as(std::int8_t{}) || select_as(std::int16_t{}) || select_as(std::int32_t{}) || select_as(std::int64_t{}),
      "masked_select takes items of 1, 2, 4 or 8 bytes");
  return out;
}

/// Calls `function` with a pointer to the items. Each type of key adds seconds to the build, so there are only two.
template <class Function>
void with_keys(const at::Tensor& keys, Function function) {
  if (keys.scalar_type() == at::kFloat) return function(keys.const_data_ptr<float>());
  TORCH_CHECK(keys.scalar_type() == at::kLong, "keys must be float32 or int64, but are ", keys.scalar_type());
  function(keys.const_data_ptr<std::int64_t>());
}

/// Room for `size` of a vector's keys, and for their positions.
struct keys_and_positions {
  keys_and_positions(const at::Tensor& vector, std::int64_t size)
      : keys(at::empty({size}, vector.options())), positions(at::empty({size}, vector.options().dtype(at::kLong))) {}

  template <class Key>
  std::pair<Key*, std::int64_t*> pointers(const Key* /*like*/) const {
    return {keys.mutable_data_ptr<Key>(), positions.mutable_data_ptr<std::int64_t>()};
  }

  at::Tensor keys, positions;
};

/// As `torch.sort` with `stable=True`, except that a NaN whose sign bit is set counts as the least key.
std::tuple<at::Tensor, at::Tensor> sort(const at::Tensor& vector, bool descending) {
  using radix = cub_ext::DeviceRadixSort;
  const c10::cuda::CUDAGuard device(vector.device());
  const at::Tensor in = dense_vector(vector, "sort");
  const keys_and_positions out(in, in.numel());
  with_keys(in, [&](const auto* keys) {
    const auto [sorted, positions] = out.pointers(keys);
    constexpr int bits = 8 * sizeof(*keys);
    C10_CUDA_CHECK(descending ? radix::ArgSortDescending(keys, sorted, positions, in.numel(), 0, bits, current_env())
                              : radix::ArgSort(keys, sorted, positions, in.numel(), 0, bits, current_env()));
  });
  return {out.keys, out.positions};
}

at::Tensor argsort(const at::Tensor& vector, bool descending) { return std::get<1>(sort(vector, descending)); }

/// The first `k` of what `sort` gives, so ties go to the earlier position on every run.
std::tuple<at::Tensor, at::Tensor> topk(const at::Tensor& vector, std::int64_t k, bool largest) {
  const c10::cuda::CUDAGuard device(vector.device());
  const at::Tensor in = dense_vector(vector, "topk");
  TORCH_CHECK(k >= 0 && k <= in.numel(), "k is ", k, ", but the vector has ", in.numel(), " items");
  const keys_and_positions out(in, k);
  with_keys(in, [&](const auto* keys) {
    const auto [top, positions] = out.pointers(keys);
    C10_CUDA_CHECK(largest ? cub_ext::DeviceTopK::ArgMax(keys, top, positions, in.numel(), k, current_env())
                           : cub_ext::DeviceTopK::ArgMin(keys, top, positions, in.numel(), k, current_env()));
  });
  return {out.keys, out.positions};
}

/// The lower bound of each value in an ascending vector, or with `right` the upper. Neither may hold a NaN.
at::Tensor searchsorted(const at::Tensor& vector, const at::Tensor& values, bool right) {
  TORCH_CHECK(values.scalar_type() == vector.scalar_type() && values.device() == vector.device(),
              "the values must have the vector's type, and be on its device");
  const c10::cuda::CUDAGuard device(vector.device());
  const at::Tensor in = dense_vector(vector, "searchsorted");
  const at::Tensor dense_values = values.contiguous();
  at::Tensor out = at::empty(values.sizes(), values.options().dtype(at::kLong));
  with_keys(in, [&](const auto* keys) {
    const args::counted range(keys, in.numel());
    const args::counted sought(static_cast<decltype(keys)>(dense_values.const_data_ptr()), values.numel());
    if (right) return cub_ext::upper_bound(range, sought, out.mutable_data_ptr<std::int64_t>(), {}, current_env());
    cub_ext::lower_bound(range, sought, out.mutable_data_ptr<std::int64_t>(), {}, current_env());
  });
  return out;
}

}  // namespace

TORCH_LIBRARY(cub_ext, library) {
  library.def("cumsum(Tensor vector) -> Tensor");
  library.def("masked_select(Tensor tensor, Tensor mask) -> Tensor");
  library.def("sort(Tensor vector, bool descending=False) -> (Tensor, Tensor)");
  library.def("argsort(Tensor vector, bool descending=False) -> Tensor");
  library.def("topk(Tensor vector, int k, bool largest=True) -> (Tensor, Tensor)");
  library.def("searchsorted(Tensor vector, Tensor values, bool right=False) -> Tensor");
}

TORCH_LIBRARY_IMPL(cub_ext, CUDA, library) {
  library.impl("cumsum", &cumsum);
  library.impl("masked_select", &masked_select);
  library.impl("sort", &sort);
  library.impl("argsort", &argsort);
  library.impl("topk", &topk);
  library.impl("searchsorted", &searchsorted);
}

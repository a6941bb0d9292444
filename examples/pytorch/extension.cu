// `torch.ops.cub_ext.cumsum` and `masked_select`, on PyTorch's current stream and with its caching allocator.
#include <ATen/Dispatch.h>
#include <ATen/OpMathType.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDACachingAllocator.h>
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

/// The running sums of a floating-point vector, with the same bits on every run. 16-bit items are summed in `float`.
at::Tensor cumsum(const at::Tensor& vector) {
  TORCH_CHECK(vector.dim() == 1, "cumsum takes a vector, but the tensor has ", vector.dim(), " dimensions");
  const c10::cuda::CUDAGuard device(vector.device());
  const at::Tensor in = vector.contiguous();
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

}  // namespace

TORCH_LIBRARY(cub_ext, library) {
  library.def("cumsum(Tensor vector) -> Tensor");
  library.def("masked_select(Tensor tensor, Tensor mask) -> Tensor");
}

TORCH_LIBRARY_IMPL(cub_ext, CUDA, library) {
  library.impl("cumsum", &cumsum);
  library.impl("masked_select", &masked_select);
}

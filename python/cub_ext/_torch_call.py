"""Calls on PyTorch's tensors, with its current stream and its allocator."""

from typing import TYPE_CHECKING, Any

import torch

from ._arrays import IS_SIMULATED, Array, Call, Shape
from ._dtypes import BYTES, FLOATS, DType, dtype_named

if TYPE_CHECKING:
    from ._core import Place

DEVICE_TYPE = "cpu" if IS_SIMULATED else "cuda"
TORCH_DTYPES: tuple[torch.dtype, ...] = tuple(getattr(torch, dtype.name) for dtype in DType)
DTYPES = dict(zip(TORCH_DTYPES, DType, strict=True))


def place_of(tensor: torch.Tensor) -> "Place":
    if IS_SIMULATED:
        return 0, 0, None, None
    # The public forms of these functions would add several microseconds to each call.
    device = tensor.get_device()
    stream = torch._C._cuda_getCurrentRawStream(device)
    release = torch._C._cuda_cudaCachingAllocator_raw_delete
    if device == torch._C._cuda_getDevice():
        return device, stream, torch._C._cuda_cudaCachingAllocator_raw_alloc, release
    return device, stream, lambda size, stream: torch.cuda.caching_allocator_alloc(size, device, stream), release


def new_tensor(like: torch.Tensor, shape: Shape, dtype: torch.dtype) -> torch.Tensor:
    """As `torch.empty`, which in deterministic mode would take the time to fill the tensor."""
    if not torch.are_deterministic_algorithms_enabled():
        return torch.empty(size=shape, dtype=dtype, device=like.device)
    storage = torch.UntypedStorage(torch.Size(shape).numel() * dtype.itemsize, device=like.device)
    return torch.empty(0, dtype=dtype, device=like.device).set_(storage).resize_(shape)


class TorchCall(Call[torch.Tensor]):
    def __init__(self, first: torch.Tensor, argument: str) -> None:
        if not (first.is_cpu if IS_SIMULATED else first.is_cuda):
            raise ValueError(f"{argument} must be on a CUDA device, but is on {first.device}")
        self.first = first
        self.place = place_of(first)
        self.needs_gradient: str | None = None

    def read(self, source: Any, argument: str) -> Array:
        if source is not self.first:
            if not isinstance(source, torch.Tensor):
                raise TypeError(f"{argument} must be a torch.Tensor as the other arrays are, not {type(source)}")
            if source.device != self.first.device:
                raise ValueError(f"{argument} is on {source.device}, but the other arrays are on {self.first.device}")
        if source.layout is not torch.strided or source.is_nested:
            raise TypeError(f"{argument} must be a strided tensor, and neither sparse nor nested")
        dtype = DTYPES[source.dtype] if source.dtype in DTYPES else dtype_named(source.dtype, argument)
        if source.requires_grad and torch.is_grad_enabled():
            self.needs_gradient = argument
        source = source.resolve_neg()
        address = source.data_ptr()
        if address == 0 and source.numel() > 0:
            raise TypeError(f"{argument} has no memory of its own")
        if address % BYTES[dtype] != 0:
            raise ValueError(f"{argument} is not aligned to its items' size")
        return Array(address, dtype, tuple(source.shape), None if source.is_contiguous() else source.stride(), source)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        tensor = new_tensor(self.first, shape, TORCH_DTYPES[dtype])
        return Array(tensor.data_ptr(), dtype, shape, None, tensor)

    def result(self, array: Array) -> torch.Tensor:
        if self.needs_gradient and array.dtype in FLOATS:
            raise RuntimeError(
                f"{self.needs_gradient} requires a gradient: import cub_ext.torch and use torch.ops.cub_ext, "
                "or detach it"
            )
        if array.strides is not None or array.size != array.owner.numel():
            array = self.copy(array, self.empty(array.shape, array.dtype))
        tensor: torch.Tensor = array.owner
        return tensor if tensor.shape == array.shape else tensor.resize_(array.shape)

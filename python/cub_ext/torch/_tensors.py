"""What the servers of the switch ask about tensors."""

import math
import warnings

import torch
from torch import Tensor

from .._dtypes import DType
from .._torch_call import DTYPES

# PyTorch's kernels refuse most other types, and have to say so.
INTEGERS = (torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64)
FLOATS = (torch.float16, torch.bfloat16, torch.float32, torch.float64)
NUMBERS = frozenset(INTEGERS + FLOATS)
INDEX_TYPES = (torch.int32, torch.int64)

# Releases that have named tensors give their names to results inside the kernels.
has_names = getattr(Tensor, "has_names", lambda tensor: False)


def items(tensor: Tensor) -> tuple[int, DType]:
    """A dense tensor, for the compiled module."""
    return tensor.data_ptr(), DTYPES[tensor.dtype]


def is_plain(tensor: Tensor) -> bool:
    return tensor.dtype in NUMBERS and not has_names(tensor)


def lines_of(tensor: Tensor, dim: int) -> tuple[int, int, int] | None:
    """The number of items before, along and after a dimension, or None if the tensor does not have it."""
    shape = tensor.shape or (1,)
    if not -len(shape) <= dim < len(shape):
        return None
    dim %= len(shape)
    return math.prod(shape[:dim]), shape[dim], math.prod(shape[dim + 1 :])


def end_of(tensor: Tensor) -> int:
    if tensor.is_contiguous():
        return tensor.data_ptr() + tensor.nbytes
    last = sum((extent - 1) * stride for extent, stride in zip(tensor.shape, tensor.stride(), strict=True))
    return tensor.data_ptr() + (last + 1) * tensor.itemsize


def may_overlap(first: Tensor, second: Tensor) -> bool:
    return first.data_ptr() < end_of(second) and second.data_ptr() < end_of(first)


def is_expanded(tensor: Tensor) -> bool:
    """Whether several items share an address, in the way that PyTorch notices."""
    if tensor.is_contiguous():
        return False
    return any(extent > 1 and stride == 0 for extent, stride in zip(tensor.shape, tensor.stride(), strict=True))


def accepts(out: Tensor, dtype: torch.dtype, like: Tensor) -> bool:
    """Whether PyTorch would take `out` for a result of that type."""
    return out.dtype is dtype and out.device == like.device and not is_expanded(out) and not has_names(out)


def takes_directly(out: Tensor, shape: tuple[int, ...], dtype: torch.dtype, source: Tensor) -> bool:
    """Whether a kernel that reads `source` can write to `out`. An empty `out` gets its shape first."""
    if not accepts(out, dtype, source):
        return False
    if out.numel() == 0:
        out.resize_(shape)
    return out.shape == shape and out.is_contiguous() and not may_overlap(out, source)


def deliver(result: Tensor, out: Tensor) -> Tensor:
    """Copies a result to an output that `accepts` it, whatever its shape and strides."""
    if out.shape != result.shape:
        if out.numel() > 0:
            shapes = f"it had shape {list(out.shape)}, which does not match the required {list(result.shape)}"
            warnings.warn(f"An output with one or more elements was resized since {shapes}", stacklevel=1)
        out.resize_(result.shape)
    return out.copy_(result)

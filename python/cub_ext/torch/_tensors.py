"""What the servers of the switch ask about tensors."""

import warnings

import torch
from torch import Tensor

from .._dtypes import DType
from .._torch_call import DTYPES


def items(tensor: Tensor) -> tuple[int, DType]:
    """A dense tensor, for the compiled module."""
    return tensor.data_ptr(), DTYPES[tensor.dtype]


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


def accepts(out: Tensor, dtype: torch.dtype) -> bool:
    """Whether PyTorch would take `out` for a result of that type."""
    return out.dtype is dtype and not is_expanded(out)


def deliver(result: Tensor, out: Tensor) -> Tensor:
    """Copies a result to an output that `accepts` it, whatever its shape and strides."""
    if out.shape != result.shape:
        if out.numel() > 0:
            shapes = f"it had shape {list(out.shape)}, which does not match the required {list(result.shape)}"
            warnings.warn(f"An output with one or more elements was resized since {shapes}", stacklevel=1)
        out.resize_(result.shape)
    return out.copy_(result)

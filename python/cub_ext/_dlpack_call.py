"""Calls on any other array that speaks DLPack.

Such an array tells neither its framework's stream nor when its memory may be used again. So the call runs on the
default stream, which DLPack orders after the array's producer, and waits for it before returning.
"""

import math
import sys
from typing import Any, NamedTuple

from . import _core
from ._arrays import Array, Call, Shape, view_of
from ._dtypes import BYTES, FLOATS, SIGNED, UNSIGNED, DType, dtype_named

DLPACK_CUDA_MANAGED = 13

# DLPack's code for each type, and its number of bits.
CODES = {dtype: 0 for dtype in SIGNED} | {dtype: 1 for dtype in UNSIGNED} | {dtype: 2 for dtype in FLOATS}
CODES |= {DType.bfloat16: 4, DType.bool: 6}
DTYPES = {(code, 8 * BYTES[dtype]): dtype for dtype, code in CODES.items()}


def device_of(source: Any, argument: str) -> int:
    if not (hasattr(source, "__dlpack__") and hasattr(source, "__dlpack_device__")):
        raise TypeError(f"{argument} must be an array that speaks DLPack, but is a {type(source).__name__}")
    device_type, device = source.__dlpack_device__()
    if device_type not in (_core.DEVICE_TYPE, DLPACK_CUDA_MANAGED):
        raise ValueError(f"{argument} must be on a CUDA device, but its DLPack device type is {int(device_type)}")
    return int(device)


class Imported(NamedTuple):
    """Keeps an array's memory alive."""

    source: Any
    shape: Shape
    memory: object


def import_array(source: Any, argument: str) -> Array:
    try:
        address, code, bits, shape, strides, memory = _core.import_array(source)
    except RuntimeError:
        raise TypeError(f"{argument} cannot be read through DLPack") from None
    if (code, bits) not in DTYPES:
        found = getattr(source, "dtype", "another")
        raise TypeError(f"{argument} must have a boolean, integer or real floating-point type, but has {found}")
    if address % (bits // 8) != 0:
        raise ValueError(f"{argument} is not aligned to its items' size")
    owner = Imported(source, tuple(shape), memory)
    return view_of(Array(address, DTYPES[code, bits], (), None, owner), owner.shape, tuple(strides))


class PooledCall(Call[Any]):
    """Takes its temporary arrays from our pool, since its framework lends no allocator."""

    def __init__(self) -> None:
        self.scratch: list[_core.PooledMemory] = []

    def __exit__(self, *error: object) -> None:
        for memory in self.scratch:
            memory.release()

    def temporary(self, shape: Shape, dtype: DType) -> Array:
        self.scratch.append(_core.PooledMemory(self.place, math.prod(shape) * BYTES[dtype]))
        return Array(self.scratch[-1].address, dtype, shape, None, None)


class DLPackCall(PooledCall):
    def __init__(self, first: Any, argument: str) -> None:
        super().__init__()
        self.first = first
        self.place = device_of(first, argument), 0, None, None
        self.namespace = first.__array_namespace__() if hasattr(first, "__array_namespace__") else None
        self.in_use: list[Array] = []

    def __exit__(self, *error: object) -> None:
        try:
            _core.synchronize(self.place)
        finally:
            super().__exit__(*error)

    def read(self, source: Any, argument: str) -> Array:
        device = device_of(source, argument)
        if device != self.place[0]:
            raise ValueError(f"{argument} is on device {device}, but the other arrays are on device {self.place[0]}")
        self.in_use.append(import_array(source, argument))
        return self.in_use[-1]

    def result_dtype(self, dtype: DType) -> DType:
        """JAX has no 64-bit types unless it is told to."""
        if self.namespace is None:
            return dtype
        return dtype_named(self.namespace.result_type(getattr(self.namespace, dtype.name)), "the result")

    def empty(self, shape: Shape, dtype: DType) -> Array:
        if self.result_dtype(dtype) is not dtype:
            return self.temporary(shape, dtype)
        if self.namespace is None:
            made = _core.new_array(self.place[0], shape, CODES[dtype], 8 * BYTES[dtype])
        else:
            made = self.namespace.empty(shape, dtype=getattr(self.namespace, dtype.name), device=self.first.device)
        return self.read(made, "the result")

    def result(self, array: Array) -> Any:
        if array.owner is None or array.strides is not None or array.owner.shape != array.shape:
            array = self.copy(array, self.empty(array.shape, self.result_dtype(array.dtype)))
        made = array.owner.source
        package = sys.modules.get(type(self.first).__module__.partition(".")[0])
        if self.namespace is None and package is not None and hasattr(package, "from_dlpack"):
            _core.synchronize(self.place)
            return package.from_dlpack(made)
        return made

"""Calls on CuPy's arrays, with its current stream and its allocator."""

import functools
from typing import Any, Self

import cupy

from ._arrays import Array, Call, Shape
from ._dtypes import BYTES, DType, dtype_named

known_dtype = functools.cache(dtype_named)


class Scratch:
    """CuPy's memory goes back to its pool when the last reference to it does."""

    def __init__(self) -> None:
        self.held: dict[int, object] = {}

    def allocate(self, size: int, _stream: int) -> int:
        memory = cupy.cuda.alloc(size)
        self.held[memory.ptr] = memory
        return int(memory.ptr)


class CuPyCall(Call[Any]):
    def __init__(self, first: Any, argument: str) -> None:
        self.device = cupy.cuda.Device(first.device.id)
        scratch = Scratch()
        self.place = (
            self.device.id,
            cupy.cuda.get_current_stream(self.device.id).ptr,
            scratch.allocate,
            scratch.held.pop,
        )

    def __enter__(self) -> Self:
        self.device.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self.device.__exit__(*error)

    def read(self, source: Any, argument: str) -> Array:
        if not isinstance(source, cupy.ndarray):
            raise TypeError(f"{argument} must be a cupy.ndarray as the other arrays are, not {type(source)}")
        if source.device.id != self.device.id:
            raise ValueError(f"{argument} is on {source.device}, but the other arrays are on {self.device}")
        dtype = known_dtype(source.dtype, argument)
        item_bytes = BYTES[dtype]
        if any(number % item_bytes != 0 for number in (source.data.ptr, *source.strides)):
            raise ValueError(f"{argument} is not aligned to its items' size")
        strides = None if source.flags.c_contiguous else tuple(stride // item_bytes for stride in source.strides)
        return Array(source.data.ptr, dtype, source.shape, strides, source)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        array = cupy.empty(shape, dtype.name)
        return Array(array.data.ptr, dtype, shape, None, array)

    def result(self, array: Array) -> Any:
        if array.strides is not None or array.size != array.owner.size:
            array = self.copy(array, self.empty(array.shape, array.dtype))
        return array.owner if array.owner.shape == array.shape else array.owner.reshape(array.shape)

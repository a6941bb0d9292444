"""Arrays as the functions see them, whichever framework they come from."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, Self, TypeVar

from . import _core
from ._dtypes import BYTES, INTEGERS, DType

if TYPE_CHECKING:
    from ._core import Place

Shape = tuple[int, ...]

DLPACK_CPU = 1
IS_SIMULATED = _core.DEVICE_TYPE == DLPACK_CPU

# Stands for an optional array that is left out.
NO_ITEMS = (0, DType.int64)


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...


ArrayT = TypeVar("ArrayT", bound=SupportsDLPack)


def dense_strides(shape: Shape) -> Shape:
    strides = []
    stride = 1
    for extent in reversed(shape):
        strides.append(stride)
        stride *= extent
    return tuple(reversed(strides))


class Array(NamedTuple):
    """A view of memory on the device. Without `strides`, which count items, it is dense and row-major."""

    address: int
    dtype: DType
    shape: Shape
    strides: Shape | None
    owner: Any

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def reshaped(self, shape: Shape) -> "Array":
        """The first items of a dense array."""
        return Array(self.address, self.dtype, shape, None, self.owner)

    def strided(self, shape: Shape, strides: Shape | None, first: int = 0) -> "Array":
        return Array(self.address + first * BYTES[self.dtype], self.dtype, shape, strides, self.owner)

    def at_least_1d(self) -> "Array":
        return self if self.shape else self.reshaped((1,))

    def permuted(self, axes: Sequence[int]) -> "Array":
        if list(axes) == sorted(axes):
            return self
        strides = self.strides or dense_strides(self.shape)
        return view_of(self, tuple(self.shape[axis] for axis in axes), tuple(strides[axis] for axis in axes))

    def moved(self, axis: int, destination: int) -> "Array":
        """As `numpy.moveaxis`, for axes that are not negative."""
        if axis == destination:
            return self
        axes = list(range(len(self.shape)))
        axes.insert(destination, axes.pop(axis))
        return self.permuted(axes)

    def first_along_last_axis(self, count: int) -> "Array":
        return view_of(self, (*self.shape[:-1], count), self.strides or dense_strides(self.shape))

    def around(self, axis: int) -> tuple[int, int, int]:
        """The number of items before, along and after an axis."""
        return math.prod(self.shape[:axis]), self.shape[axis], math.prod(self.shape[axis + 1 :])

    def shape_with(self, axis: int, extent: int) -> Shape:
        return (*self.shape[:axis], extent, *self.shape[axis + 1 :])


def view_of(array: Array, shape: Shape, strides: Shape) -> Array:
    """Leaves out strides that say no more than the shape."""
    steps = zip(shape, strides, dense_strides(shape), strict=True)
    is_dense = 0 in shape or all(extent == 1 or stride == dense for extent, stride, dense in steps)
    return array.strided(shape, None if is_dense else strides)


class Call(ABC, Generic[ArrayT]):
    """One call of a function: where it runs, and how it reads and makes its framework's arrays."""

    place: "Place"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:  # noqa: B027 Most frameworks order their memory by the stream.
        pass

    @abstractmethod
    def read(self, source: Any, argument: str) -> Array:
        """Views one of the caller's arrays. All must be of one kind, and on one device."""

    @abstractmethod
    def empty(self, shape: Shape, dtype: DType) -> Array:
        """A new dense array, which may become a result."""

    @abstractmethod
    def result(self, array: Array) -> ArrayT:
        """The framework's form of an array from `empty`, or a dense copy of a view of one."""

    def temporary(self, shape: Shape, dtype: DType) -> Array:
        return self.empty(shape, dtype)

    def read_integers(self, source: object, argument: str) -> Array:
        """Reads a dense vector of integers."""
        array = self.read(source, argument)
        if array.dtype not in INTEGERS:
            raise TypeError(f"{argument} must have an integer type, but has {array.dtype.name}")
        if len(array.shape) > 1:
            raise ValueError(f"{argument} must have one dimension, but has the shape {array.shape}")
        return self.dense(array.at_least_1d())

    def copy(self, array: Array, out: Array) -> Array:
        _core.copy(self.place, array, out, array.shape, array.strides or dense_strides(array.shape))
        return out

    def dense(self, array: Array, dtype: DType | None = None) -> Array:
        """The array itself, if it is dense and has that type. Otherwise a copy that is."""
        if dtype is None:
            dtype = array.dtype
        if array.strides is None and dtype is array.dtype:
            return array
        return self.copy(array, self.temporary(array.shape, dtype))

    def flat(self, array: Array, dtype: DType | None = None) -> Array:
        return self.dense(array, dtype).reshaped((array.size,))

    def full(self, shape: Shape, dtype: DType, value: float) -> Array:
        array = self.empty(shape, dtype)
        _core.fill(self.place, array, array.size, value)
        return array


class StandIn:
    """Takes an array's place among a function's arguments, if the call has been chosen beforehand."""

    def __init__(self, call: Call[Any], source: object) -> None:
        self.call = call
        self.source = source

"""The distinct items of an array, in ascending order."""

import math
from typing import Any, Generic, NamedTuple

from . import _arguments, _core
from ._arrays import NO_ITEMS, Array, ArrayT, Call
from ._dtypes import DType, Operation
from ._frameworks import begin, entry_point

# More `float32` items need 64-bit keys to tell their NaNs apart, so it pays to look for a NaN first.
MOST_NUMBERED_NANS = 2**24 - 2


class UniqueCountsResult(NamedTuple, Generic[ArrayT]):
    values: ArrayT
    counts: ArrayT


class UniqueInverseResult(NamedTuple, Generic[ArrayT]):
    values: ArrayT
    inverse_indices: ArrayT


class UniqueAllResult(NamedTuple, Generic[ArrayT]):
    values: ArrayT
    indices: ArrayT
    inverse_indices: ArrayT
    counts: ArrayT


def first_indices(call: Call[Any], inverse: Array, groups: int) -> Array:
    """The first index of each group, or the number of items for a group that has none."""
    if groups > _arguments.MOST_GROUPS:
        raise ValueError(f"return_index serves up to {_arguments.MOST_GROUPS} distinct items, but there are {groups}")
    positions = call.temporary(inverse.shape, DType.int64)
    _core.number_items(call.place, positions, inverse.size)
    first = call.full((groups,), DType.int64, inverse.size)
    _core.index_reduce(call.place, positions, inverse, first, inverse.size, 1, groups, Operation.MINIMUM, False)
    return first


@entry_point
def unique(
    x: ArrayT,
    /,
    *,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    equal_nan: bool = True,
    size: int | None = None,
    fill_value: float = 0,
) -> Any:
    """Returns the distinct items of the flattened array in ascending order, or a tuple that starts with them.

    The tuple goes on with what is asked for: each one's first index, each item's index among the distinct ones, and
    how often each occurs. Both zeros count as +0.0. With `equal_nan`, all NaNs count as one.

    With `size`, the call does not wait. It returns the least `size` distinct items, and pads them with `fill_value`.
    Padding has a count of 0, and its first index is the size of `x`.

    >>> cub_ext.unique(cp.array([7, 3, 7]), return_counts=True, size=3, fill_value=-1)
    (array([ 3,  7, -1]), array([1, 2, 0]))
    """
    call, array = begin(x, "x")
    with call:
        items = call.dense(array)
        if size is None:
            values, counts = call.empty((items.size,), items.dtype), call.empty((items.size,), DType.int64)
            if not equal_nan and items.dtype is DType.float32 and items.size > MOST_NUMBERED_NANS:
                equal_nan = not math.isnan(_core.summarize(call.place, items, items.size)[0])
        else:
            shape = (_arguments.count(size, "size"),)
            values = call.full(shape, items.dtype, _arguments.item(fill_value, "fill_value", items.dtype))
            counts = call.full(shape, DType.int64, 0)
        inverse = call.empty(items.shape, DType.int64) if return_index or return_inverse else None
        total = call.temporary((), DType.int64)
        outputs = values, counts, inverse or NO_ITEMS, total
        _core.unique(call.place, items, *outputs, items.size, values.size, bool(equal_nan))
        if size is None:
            shape = (_core.read_integer(call.place, total),)

        results = [values.reshaped(shape)]
        if inverse is not None and return_index:
            results.append(first_indices(call, inverse, shape[0]))
        if inverse is not None and return_inverse:
            results.append(inverse)
        if return_counts:
            results.append(counts.reshaped(shape))
        return call.result(results[0]) if len(results) == 1 else tuple(call.result(each) for each in results)


def unique_values(x: ArrayT, /, *, size: int | None = None, fill_value: float = 0) -> ArrayT:
    """Returns the distinct items in ascending order. As the array API says, each NaN is distinct. See `unique`.

    >>> cub_ext.unique_values(cp.array([7, 3, 7]))
    array([3, 7])
    """
    values: ArrayT = unique(x, equal_nan=False, size=size, fill_value=fill_value)
    return values


def unique_counts(x: ArrayT, /, *, size: int | None = None, fill_value: float = 0) -> UniqueCountsResult[ArrayT]:
    """Returns `unique_values`, and how often each occurs.

    >>> cub_ext.unique_counts(cp.array([7, 3, 7]))
    UniqueCountsResult(values=array([3, 7]), counts=array([1, 2]))
    """
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False, size=size, fill_value=fill_value))


def unique_inverse(x: ArrayT, /, *, size: int | None = None, fill_value: float = 0) -> UniqueInverseResult[ArrayT]:
    """Returns `unique_values`, and in the shape of `x` each item's index among them.

    >>> cub_ext.unique_inverse(cp.array([7, 3, 7]))
    UniqueInverseResult(values=array([3, 7]), inverse_indices=array([1, 0, 1]))
    """
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False, size=size, fill_value=fill_value))


def unique_all(x: ArrayT, /, *, size: int | None = None, fill_value: float = 0) -> UniqueAllResult[ArrayT]:
    """Returns `unique_values`, each one's first index in the flattened array, the inverse indices and the counts.

    >>> cub_ext.unique_all(cp.array([7, 3, 7])).indices
    array([1, 0])
    """
    wanted = {"return_index": True, "return_inverse": True, "return_counts": True}
    return UniqueAllResult(*unique(x, **wanted, equal_nan=False, size=size, fill_value=fill_value))

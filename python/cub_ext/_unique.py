"""The distinct items of an array, in ascending order."""

import math
from typing import Any, Generic, NamedTuple

from . import _arguments, _core
from ._arrays import NO_ITEMS, Array, ArrayT, Call
from ._dtypes import DType, Operation
from ._frameworks import begin, entry_point
from ._reductions import slices_along

# More `float32` items need 64-bit keys to tell their NaNs apart, so it pays to look for a NaN first.
MOST_NUMBERED_NANS = 2**24 - 3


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


def group(
    call: Call[Any], items: Array, size: int | None, padding: float, has_inverse: bool, equal_nan: bool
) -> tuple[Array, Array | None, Array]:
    """Returns the distinct items, the inverse indices and the counts."""
    if size is None:
        values, counts = call.empty((items.size,), items.dtype), call.empty((items.size,), DType.int64)
        if not equal_nan and items.dtype is DType.float32 and items.size > MOST_NUMBERED_NANS:
            equal_nan = not math.isnan(_core.summarize(call.place, items, items.size)[0])
    else:
        size = _arguments.count(size, "size")
        values, counts = call.full((size,), items.dtype, padding), call.full((size,), DType.int64, 0)
    inverse = call.empty(items.shape, DType.int64) if has_inverse else None
    total = call.temporary((), DType.int64)
    _core.unique(call.place, items, values, counts, inverse or NO_ITEMS, total, items.size, values.size, equal_nan)
    if size is None:
        size = _core.read_integer(call.place, total)
    return values.reshaped((size,)), inverse, counts.reshaped((size,))


def first_indices(call: Call[Any], inverse: Array, groups: int) -> Array:
    """The first index of each group, or the number of items for a group that has none."""
    if groups > _arguments.INT32_MAX:
        raise ValueError(f"x has {groups} distinct items, and for their indices the limit is {_arguments.INT32_MAX}")
    positions = call.temporary(inverse.shape, DType.int64)
    _core.number_items(call.place, positions, inverse.size)
    first = call.full((groups,), DType.int64, inverse.size)
    _core.index_reduce(call.place, positions, inverse, first, inverse.size, 1, groups, Operation.MINIMUM, False)
    return first


def ranks_of(call: Call[Any], items: Array, equal_nan: bool) -> Array:
    """Each item's index among the distinct ones."""
    ranks, total = call.temporary(items.shape, DType.int64), call.temporary((), DType.int64)
    _core.unique(call.place, items, (0, items.dtype), NO_ITEMS, ranks, total, items.size, 0, equal_nan)
    return ranks


def keys_of_slices(call: Call[Any], slices: Array, equal_nan: bool) -> Array:
    """One integer for each slice, which orders as the slice's items do from first to last.

    Items become their 32-bit ranks. Two neighbours then read as one 64-bit integer, which halves the width each round.
    """
    _, rows, width = slices.around(0)
    if slices.size > _arguments.INT32_MAX:
        raise ValueError(f"x has {slices.size} items, and with an axis the limit is {_arguments.INT32_MAX}")
    if slices.size == 0:
        return call.full((rows,), DType.int64, 0)
    keys = ranks_of(call, slices, equal_nan)
    keys = keys.strided((rows, width), (width, -1), first=width - 1)  # An integer's later half counts more.
    while width > 1:
        halves = call.dense(keys, DType.int32)
        if width % 2 == 1:
            odd, halves = halves, call.temporary((rows, width + 1), DType.int32)
            _core.prepend(call.place, odd, halves, (rows, width, 1), 0)
        width = (width + 1) // 2
        keys = halves._replace(dtype=DType.int64, shape=(rows, width))
        if width > 1:
            keys = ranks_of(call, keys, equal_nan)
    return call.flat(keys)


@entry_point
def unique(
    x: ArrayT,
    /,
    *,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    equal_nan: bool = True,
    size: int | None = None,
    fill_value: float = 0,
) -> Any:
    """Returns the distinct items of the flattened array in ascending order, or a tuple that starts with them.

    The tuple goes on with what is asked for: each one's first index, each item's index among the distinct ones, and
    how often each occurs. Both zeros count as +0.0. With `equal_nan`, all NaNs count as one. With an `axis`, the
    slices along it take the place of the items, and are ordered by their items from first to last.

    With `size`, the call does not wait. It returns the least `size` distinct items, and pads them with `fill_value`.
    Padding has a count of 0, and a first index that is one past the last.

    >>> cub_ext.unique(cp.array([7, 3, 7]), return_counts=True, size=3, fill_value=-1)
    (array([ 3,  7, -1]), array([1, 2, 0]))
    """
    call, array = begin(x, "x")
    with call:
        padding = 0 if size is None else _arguments.item(fill_value, "fill_value", array.dtype)
        if axis is None:
            found = group(call, call.dense(array), size, padding, return_index or return_inverse, bool(equal_nan))
        else:
            slices, axis = slices_along(call, array, axis)
            found = group(call, keys_of_slices(call, slices, bool(equal_nan)), size, 0, True, True)
        values, inverse, counts = found
        indices = first_indices(call, inverse, values.size) if inverse and (return_index or axis is not None) else None
        if indices is not None and axis is not None:
            values = call.empty(slices.shape_with(0, indices.size), slices.dtype)
            _core.take(call.place, slices, indices, values, slices.around(0), indices.size, padding)
            values = values.moved(0, axis)

        asked = (values, True), (indices, return_index), (inverse, return_inverse), (counts, return_counts)
        results = tuple(call.result(each) for each, is_asked in asked if is_asked and each is not None)
        return results[0] if len(results) == 1 else results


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

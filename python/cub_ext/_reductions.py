"""Reductions of the slices of an array by segment, or by a group number for each."""

import math
from typing import Any, Literal

from . import _arguments, _core
from ._arrays import Array, ArrayT, Call
from ._dtypes import FLOATS, DType, Operation, identity_of
from ._frameworks import begin, entry_point

Reduction = Literal["sum", "prod", "min", "max", "mean"]

OPERATIONS = {
    "sum": Operation.SUM,
    "prod": Operation.PRODUCT,
    "min": Operation.MINIMUM,
    "max": Operation.MAXIMUM,
    "mean": Operation.SUM,
}

MOST_INDEXED_SLICES = 2**32 - 1


def result_dtype(dtype: DType, reduce: str) -> DType:
    if reduce == "mean" and dtype not in FLOATS:
        return DType.float64
    return DType.int64 if dtype is DType.bool and reduce in ("sum", "prod") else dtype


def dtype_before_division(dtype: DType) -> DType:
    """The type of a mean's sums."""
    return dtype if dtype is DType.float64 else DType.float32


def slices_along(call: Call[Any], array: Array, axis: int) -> tuple[Array, int]:
    """Returns a dense array whose first axis is `axis`, and that axis's number."""
    axis = _arguments.axis_number(axis, len(array.shape))
    return call.dense(array.at_least_1d().moved(axis, 0)), axis


def reduce_segments(call: Call[Any], slices: Array, bounds: Array, are_lengths: bool, reduce: str) -> Array:
    _, rows, width = slices.around(0)
    segments = bounds.size if are_lengths else bounds.size - 1
    offsets = call.temporary((segments + 1,), DType.int64)
    _core.make_offsets(call.place, bounds, offsets, segments, rows, are_lengths)

    operation = OPERATIONS[reduce]
    out = call.empty(slices.shape_with(0, segments), result_dtype(slices.dtype, reduce))
    totals = call.temporary(out.shape, dtype_before_division(out.dtype)) if reduce == "mean" else out
    start = identity_of(operation, out.dtype)
    _core.segment_reduce(call.place, slices, offsets, totals, rows, width, segments, operation, start)
    if reduce == "mean":
        _core.average(call.place, totals, offsets, out, segments, width, True, math.nan)
    return out


@entry_point
def segment_reduce(
    x: ArrayT,
    /,
    reduce: Reduction = "sum",
    *,
    offsets: ArrayT | None = None,
    lengths: ArrayT | None = None,
    axis: int = 0,
) -> ArrayT:
    """Reduces each segment of the slices along an axis to one slice. The call never waits.

    Segment i lies between `offsets[i]` and `offsets[i + 1]`, or has `lengths[i]` slices and follows segment i - 1.
    Segments are cut at the array's ends, and an offset counts as no less than the one before it. The result has the type
    of `x`, but a sum or a product of booleans is `int64`, and a mean of integers `float64`. An empty segment gives the
    reduction's identity, or NaN for a mean. A NaN wins a minimum or a maximum.

    >>> cub_ext.segment_reduce(cp.array([1, 2, 3, 4, 5]), offsets=cp.array([0, 2, 2, 5]))
    array([ 3,  0, 12])
    """
    _arguments.choice(reduce, "reduce", OPERATIONS)
    if (offsets is None) == (lengths is None):
        raise TypeError("pass either offsets or lengths")
    call, array = begin(x, "x")
    with call:
        slices, axis = slices_along(call, array, axis)
        bounds = call.read_integers(lengths, "lengths") if offsets is None else call.read_integers(offsets, "offsets")
        if offsets is not None and bounds.size == 0:
            raise ValueError("offsets must have at least one item")
        return call.result(reduce_segments(call, slices, bounds, offsets is None, reduce).moved(0, axis))


def count_groups(call: Call[Any], indices: Array, argument: str) -> int:
    """Waits for the greatest index, and returns one more."""
    if indices.size == 0:
        return 0
    least, greatest, _ = _core.summarize(call.place, indices, indices.size)
    if least < 0 or greatest >= _arguments.INT32_MAX:
        found = least if least < 0 else greatest
        raise ValueError(f"{argument} must be between 0 and {_arguments.INT32_MAX - 1}, but has {found}")
    return int(greatest) + 1


def reduce_groups(call: Call[Any], slices: Array, indices: Array, out: Array, operation: Operation) -> None:
    _, rows, width = slices.around(0)
    if rows > MOST_INDEXED_SLICES:
        raise ValueError(f"x has {rows} slices along the axis, and the limit is {MOST_INDEXED_SLICES}")
    _core.fill(call.place, out, out.size, identity_of(operation, out.dtype))
    _core.index_reduce(call.place, slices, indices, out, rows, width, out.shape[0], operation, False)


@entry_point
def index_reduce(
    x: ArrayT, indices: ArrayT, /, reduce: Reduction = "sum", *, size: int | None = None, axis: int = 0
) -> ArrayT:
    """Reduces the slices along an axis into groups: slice i goes to group `indices[i]`.

    With `size` groups, the call does not wait, and skips indices that are out of range. Otherwise the greatest index
    gives their number. Types and empty groups are as in `segment_reduce`. The sums of a `float32` vector are exact until
    they are rounded once.

    >>> cub_ext.index_reduce(cp.array([1.0, 5.0, 2.0]), cp.array([2, 0, 2]), size=4)
    array([5., 0., 3., 0.])
    """
    _arguments.choice(reduce, "reduce", OPERATIONS)
    call, array = begin(x, "x")
    with call:
        slices, axis = slices_along(call, array, axis)
        numbers = call.read_integers(indices, "indices")
        if numbers.size != slices.shape[0]:
            raise ValueError(f"indices has {numbers.size} items, but x has {slices.shape[0]} along the axis")
        if size is None:
            size = count_groups(call, numbers, "indices")
        groups = _arguments.count(size, "size", most=_arguments.INT32_MAX)

        out = call.empty(slices.shape_with(0, groups), result_dtype(slices.dtype, reduce))
        totals = call.temporary(out.shape, dtype_before_division(out.dtype)) if reduce == "mean" else out
        reduce_groups(call, slices, numbers, totals, OPERATIONS[reduce])
        if reduce == "mean":
            counts = call.temporary((groups,), DType.int64)
            _core.count_indices(call.place, numbers, counts, numbers.size, groups)
            _core.average(call.place, totals, counts, out, groups, slices.around(0)[2], False, math.nan)
        return call.result(out.moved(0, axis))

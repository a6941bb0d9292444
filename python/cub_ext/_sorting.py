"""Sorts, top-k and quantiles. All count every NaN as the greatest number, and give a tie to the earlier item."""

import math
import numbers
from collections.abc import Sequence
from typing import Any, Generic, Literal, NamedTuple

from . import _arguments, _core
from ._arrays import NO_ITEMS, Array, ArrayT, Call, Shape
from ._dtypes import FLOATS, DType
from ._frameworks import begin, entry_point

# Shorter rows are quicker to sort than to select ranks from.
SHORTEST_RANKED_ROW = 512

QuantileMethod = Literal["linear", "lower", "higher", "nearest", "midpoint"]


class TopKResult(NamedTuple, Generic[ArrayT]):
    values: ArrayT
    indices: ArrayT


class Rows(Generic[ArrayT]):
    """An array as dense rows along one axis, or with `None` as one row."""

    def __init__(self, call: Call[ArrayT], array: Array, axis: int | None) -> None:
        self.call = call
        self.is_scalar = axis is not None and not array.shape
        self.axis = 0 if axis is None else _arguments.axis_number(axis, len(array.shape))
        array = call.flat(array) if axis is None else array.at_least_1d()
        self.items = call.dense(array.moved(self.axis, len(array.shape) - 1))
        self.count = math.prod(self.items.shape[:-1])
        self.length = self.items.shape[-1]

    def empty(self, length: int, dtype: DType) -> Array:
        return self.call.empty((*self.items.shape[:-1], length), dtype)

    def sort(self, values: Array | None, positions: Array | None, descending: bool) -> None:
        outputs = values or NO_ITEMS, positions or NO_ITEMS
        _core.sort(self.call.place, self.items, *outputs, self.count, self.length, bool(descending), False)

    def result(self, rows: Array) -> ArrayT:
        """Puts the axis back in its place."""
        if self.is_scalar and rows.size == 1:
            return self.call.result(rows.reshaped(()))
        return self.call.result(rows.moved(len(rows.shape) - 1, self.axis))


@entry_point
def sort(x: ArrayT, /, *, axis: int | None = -1, descending: bool = False, stable: bool = True) -> ArrayT:
    """Sorts along an axis, or with `axis=None` the flattened array. NaNs are the greatest items.

    `stable` is there for the array API. -0.0 may come before +0.0, and a NaN may lose its sign bit.

    >>> cub_ext.sort(cp.array([[3, 1, 2], [9, 7, 8]]), descending=True)
    array([[3, 2, 1],
           [9, 8, 7]])
    """
    call, array = begin(x, "x")
    with call:
        rows = Rows(call, array, axis)
        values = rows.empty(rows.length, array.dtype)
        rows.sort(values, None, descending)
        return rows.result(values)


@entry_point
def argsort(x: ArrayT, /, *, axis: int | None = -1, descending: bool = False, stable: bool = True) -> ArrayT:
    """Returns the indices that sort along an axis. Equal items keep their order, whatever `stable` is.

    >>> cub_ext.argsort(cp.array([30, 10, 30, 20]))
    array([1, 3, 0, 2])
    """
    call, array = begin(x, "x")
    with call:
        rows = Rows(call, array, axis)
        positions = rows.empty(rows.length, DType.int64)
        rows.sort(None, positions, descending)
        return rows.result(positions)


def sort_with_indices(x: ArrayT, axis: int, descending: bool) -> tuple[ArrayT, ArrayT]:
    call, array = begin(x, "x")
    with call:
        rows = Rows(call, array, axis)
        values, positions = rows.empty(rows.length, array.dtype), rows.empty(rows.length, DType.int64)
        rows.sort(values, positions, descending)
        return rows.result(values), rows.result(positions)


@entry_point
def top_k(
    x: ArrayT, k: int, /, *, axis: int | None = -1, mode: Literal["largest", "smallest"] = "largest"
) -> TopKResult[ArrayT]:
    """Returns the first `k` items of a stable sort along an axis, and their indices. NaNs are the largest items.

    >>> cub_ext.top_k(cp.array([5, 9, 2, 9, 7]), 3)
    TopKResult(values=array([9, 9, 7]), indices=array([1, 3, 4]))
    """
    largest = _arguments.choice(mode, "mode", ("largest", "smallest")) == "largest"
    call, array = begin(x, "x")
    with call:
        rows = Rows(call, array, axis)
        k = _arguments.count(k, "k", most=rows.length)
        if rows.length <= _arguments.INT32_MAX:  # The kernels of top-k have 32-bit positions.
            values, positions = rows.empty(k, array.dtype), rows.empty(k, DType.int64)
            _core.top_k(call.place, rows.items, values, positions, rows.count, rows.length, k, largest)
        else:
            values, positions = rows.empty(rows.length, array.dtype), rows.empty(rows.length, DType.int64)
            rows.sort(values, positions, largest)
            values, positions = values.first_along_last_axis(k), positions.first_along_last_axis(k)
        return TopKResult(rows.result(values), rows.result(positions))


class Point(NamedTuple):
    """A quantile lies at `weight` between the items at two ranks."""

    lower: int
    upper: int
    weight: float


def point_at(fraction: float, length: int, method: str) -> Point:
    position = fraction * (length - 1)
    lower, upper = math.floor(position), math.ceil(position)
    if method == "linear":
        return Point(lower, upper, position - lower)
    if method == "midpoint":
        return Point(lower, upper, 0.5)
    rank = {"lower": lower, "higher": upper, "nearest": round(position)}[method]
    return Point(rank, rank, 0.0)


def read_fractions(q: Any) -> tuple[list[float], Shape]:
    """Returns the fractions, and the shape that they put in front of the result's."""
    given = q.tolist() if hasattr(q, "tolist") else q
    if not isinstance(given, numbers.Real | Sequence):
        raise TypeError(f"q must be a number or a sequence of numbers, but is a {type(q).__name__}")
    fractions = [_arguments.real(each, "q") for each in (given if isinstance(given, Sequence) else [given])]
    if not all(0 <= fraction <= 1 for fraction in fractions):
        raise ValueError(f"q must be between 0 and 1, but is {given}")
    return fractions, (len(fractions),) if isinstance(given, Sequence) else ()


def read_axes(axis: int | Sequence[int] | None, rank: int) -> list[int]:
    if axis is None:
        return list(range(rank))
    axes = [_arguments.axis_number(each, rank) for each in (axis if isinstance(axis, Sequence) else [axis])]
    if len(set(axes)) < len(axes):
        raise ValueError(f"axis has a repeated number: {axis}")
    return sorted(axes) if rank > 0 else []


def ranked_columns(call: Call[Any], items: Array, points: Sequence[Point]) -> tuple[Array, Sequence[Point]]:
    """Returns ascending rows that hold the points' items, and the points among them. A NaN would end its row."""
    rows, length = items.shape
    last_rank = [length - 1] if items.dtype in FLOATS else []
    ranks = sorted({*(point.lower for point in points), *(point.upper for point in points), *last_rank})
    if len(ranks) > _core.MOST_RANKS or not SHORTEST_RANKED_ROW <= length <= _arguments.INT32_MAX:
        ascending = call.temporary(items.shape, items.dtype)
        _core.sort(call.place, items, ascending, NO_ITEMS, rows, length, False, False)
        return ascending, points
    chosen, positions = (call.temporary((rows, len(ranks)), dtype) for dtype in (items.dtype, DType.int64))
    _core.select_ranks(call.place, items, chosen, positions, rows, length, ranks)
    return chosen, [Point(ranks.index(lower), ranks.index(upper), weight) for lower, upper, weight in points]


@entry_point
def quantiles(
    x: ArrayT, fractions: list[float], front: Shape, axis: int | Sequence[int] | None, method: str, keepdims: bool
) -> ArrayT:
    call, array = begin(x, "x")
    with call:
        reduced = read_axes(axis, len(array.shape))
        kept = [number for number in range(len(array.shape)) if number not in reduced]
        rows, length = (math.prod(array.shape[number] for number in axes) for axes in (kept, reduced))
        kept_shape = [array.shape[number] for number in kept]
        shape_with_ones = [extent if number in kept else 1 for number, extent in enumerate(array.shape)]
        interpolates = method in ("linear", "midpoint")
        dtype = DType.float64 if interpolates and array.dtype not in FLOATS else array.dtype
        out = call.empty((*front, *(shape_with_ones if keepdims else kept_shape)), dtype)

        if length == 0 and out.size > 0:
            if dtype not in FLOATS:
                raise ValueError(f"x has no items along the axis, and {dtype.name} has no NaN to say so")
            _core.fill(call.place, out, out.size, math.nan)
        elif out.size > 0:
            items = call.dense(array.permuted(kept + reduced)).reshaped((rows, length))
            columns, points = ranked_columns(call, items, [point_at(each, length, method) for each in fractions])
            for number, point in enumerate(points):
                part = out.strided((rows,), None, first=number * rows)
                if dtype in FLOATS:
                    _core.interpolate(call.place, columns, part, rows, columns.shape[1], *point)
                else:
                    call.copy(columns.strided((rows,), (columns.shape[1],), first=point.lower), part)
        return call.result(out)


def quantile(
    x: ArrayT,
    q: float | Sequence[float],
    /,
    *,
    axis: int | Sequence[int] | None = None,
    method: QuantileMethod = "linear",
    keepdims: bool = False,
) -> ArrayT:
    """Returns NumPy's quantiles over some axes, by default all. A sequence `q` gives the result's first axis.

    The quantile of items that include a NaN is NaN. Integers give `float64` under "linear" and "midpoint".

    >>> cub_ext.quantile(cp.array([7, 1, 9, 3, 5]), [0.5, 0.625])
    array([5., 6.])
    """
    _arguments.choice(method, "method", ("linear", "lower", "higher", "nearest", "midpoint"))
    return quantiles(x, *read_fractions(q), axis, method, keepdims)


def median(x: ArrayT, /, *, axis: int | Sequence[int] | None = None, keepdims: bool = False) -> ArrayT:
    """Returns the quantile at 0.5. As in NumPy, an even number of items gives the mean of the middle two.

    >>> cub_ext.median(cp.array([[7, 1, 9, 3], [2, 8, 4, 4]]), axis=1)
    array([5., 4.])
    """
    return quantile(x, 0.5, axis=axis, keepdims=keepdims)

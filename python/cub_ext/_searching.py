"""Searches in a sorted array, and tests for membership."""

import numbers
from typing import Any, Literal

from . import _arguments, _core
from ._arrays import Array, ArrayT, Call
from ._dtypes import FLOATS, DType, common_dtype, limits_of
from ._frameworks import begin, entry_point


def read_array_or_number(call: Call[Any], source: Any, argument: str, beside: DType) -> Array:
    """A number takes the other array's type if that is of its kind and holds it."""
    if not isinstance(source, numbers.Real):
        return call.read(source, argument)
    if beside in FLOATS:
        return call.full((), beside, float(source))
    if isinstance(source, numbers.Integral):
        for dtype in (beside, DType.int64, DType.uint64):
            least, greatest = limits_of(dtype)
            if least <= int(source) <= greatest:
                return call.full((), dtype, int(source))
    return call.full((), DType.float64, float(source))


@entry_point
def searchsorted(
    x1: ArrayT, x2: ArrayT | float, /, *, side: Literal["left", "right"] = "left", sorter: ArrayT | None = None
) -> ArrayT:
    """Returns, for each item of `x2`, the first or the last index at which it could join the ascending vector `x1`.

    NaNs are the greatest items. If `x1` is not sorted, `sorter` must hold the indices that sort it.

    >>> cub_ext.searchsorted(cp.array([10, 20, 20, 30]), cp.array([20, 5, 35]), side="right")
    array([3, 0, 4])
    """
    right = _arguments.choice(side, "side", ("left", "right")) == "right"
    call, ascending = begin(x1, "x1")
    with call:
        if len(ascending.shape) != 1:
            raise ValueError(f"x1 must have one dimension, but has the shape {ascending.shape}")
        values = read_array_or_number(call, x2, "x2", ascending.dtype)
        dtype = common_dtype(ascending.dtype, values.dtype)
        ascending = call.dense(ascending, dtype)
        if sorter is not None:
            order = call.read_integers(sorter, "sorter")
            if order.shape != ascending.shape:
                raise ValueError(f"sorter has {order.size} items, but x1 has {ascending.size}")
            unsorted, ascending = ascending, call.temporary(ascending.shape, dtype)
            _core.take(call.place, unsorted, order, ascending, (1, order.size, 1), order.size, 0)
        out = call.empty(values.shape, DType.int64)
        _core.search_sorted(call.place, ascending, call.dense(values, dtype), out, ascending.size, values.size, right)
        return call.result(out)


@entry_point
def isin(x1: ArrayT, x2: ArrayT | float, /, *, invert: bool = False) -> ArrayT:
    """Returns whether each item of `x1` equals any of `x2`, or with `invert` none. A NaN equals nothing.

    >>> cub_ext.isin(cp.array([1, 2, 3, 4]), cp.array([4, 2, 7]))
    array([False,  True, False,  True])
    """
    call, items = begin(x1, "x1")
    with call:
        tests = read_array_or_number(call, x2, "x2", items.dtype)
        if tests.size > _arguments.INT32_MAX:
            raise ValueError(f"x2 has {tests.size} items, and the limit is {_arguments.INT32_MAX}")
        dtype = common_dtype(items.dtype, tests.dtype)
        out = call.empty(items.shape, DType.bool)
        inputs = call.dense(items, dtype), call.dense(tests, dtype)
        _core.contains(call.place, *inputs, out, items.size, tests.size, bool(invert))
        return call.result(out)

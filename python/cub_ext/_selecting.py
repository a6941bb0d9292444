"""Functions that drop or repeat items. Each waits to learn its result's size, unless it is given `size`."""

import numbers
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _arguments, _core
from ._arrays import NO_ITEMS, Array, ArrayT, Call, dense_strides
from ._dtypes import DType
from ._frameworks import begin, entry_point

if TYPE_CHECKING:
    from ._core import Items, Place

    # `_core.compress` or `_core.repeat`.
    Selection = Callable[[Place, Items, Items, Items, int, int], None]

NO_POSITION = -1


def new_output(call: Call[Any], count: int, dtype: DType, padding: float | None) -> Array:
    return call.empty((count,), dtype) if padding is None else call.full((count,), dtype, padding)


def select_along(
    call: Call[Any], select: "Selection", items: Array, axis: int, amounts: Array, count: int, padding: float | None
) -> Array:
    """Takes each slice along an axis as often as `amounts` says, up to `count` slices."""
    outer, _, inner = lines = items.around(axis)
    if outer == inner == 1:
        out = new_output(call, count, items.dtype, padding)
        select(call.place, items, amounts, out, amounts.size, count)
        return out.reshaped(items.shape_with(axis, count))
    positions = new_output(call, count, DType.int64, None if padding is None else NO_POSITION)
    select(call.place, NO_ITEMS, amounts, positions, amounts.size, count)
    out = call.empty(items.shape_with(axis, count), items.dtype)
    _core.take(call.place, items, positions, out, lines, count, padding or 0)
    return out


def along_axis(call: Call[Any], array: Array, axis: int | None) -> tuple[Array, int]:
    if axis is None:
        return call.flat(array), 0
    return call.dense(array.at_least_1d()), _arguments.axis_number(axis, len(array.shape))


def write_coordinates(call: Call[Any], flags: Array, out: list[Array], padding: int | None) -> None:
    """Writes the indices of the true flags along each axis, as far as there is room."""
    count = out[0].size
    positions = out[0] if len(out) == 1 else call.temporary((count,), DType.int64)
    if padding is not None:
        _core.fill(call.place, positions, count, padding if len(out) == 1 else NO_POSITION)
    _core.compress(call.place, NO_ITEMS, flags, positions, flags.size, count)
    if len(out) > 1:
        for indices, stride, extent in zip(out, dense_strides(flags.shape), flags.shape, strict=True):
            _core.unravel(call.place, positions, indices, count, stride, extent, padding or 0)


@entry_point
def nonzero(x: ArrayT, /, *, size: int | None = None, fill_value: int = -1) -> tuple[ArrayT, ...]:
    """Returns the indices of the items that are not zero, in row-major order, as one vector for each axis.

    With `size`, the call does not wait. It returns the first `size` indices, and pads them with `fill_value`.

    >>> cub_ext.nonzero(cp.array([[0, 5], [7, 0]]), size=3)
    (array([ 0,  1, -1]), array([ 1,  0, -1]))
    """
    call, array = begin(x, "x")
    with call:
        flags = call.dense(array.at_least_1d(), DType.bool)
        padding = None if size is None else int(_arguments.item(fill_value, "fill_value", DType.int64))
        count = _core.count_true(call.place, flags, flags.size) if size is None else _arguments.count(size, "size")
        out = [call.empty((count,), DType.int64) for _ in flags.shape]
        write_coordinates(call, flags, out, padding)
        return tuple(call.result(indices) for indices in out)


@entry_point
def compress(
    condition: ArrayT, x: ArrayT, /, *, axis: int | None = None, size: int | None = None, fill_value: float = 0
) -> ArrayT:
    """Returns the slices along an axis for which the vector `condition` is true. Without an axis, `x` is flattened.

    A shorter `condition` drops the remaining slices. With `size`, the call does not wait. It returns the first `size`
    slices that it keeps, and pads them with `fill_value`.

    >>> cub_ext.compress(cp.array([True, False, True]), cp.array([[1, 2], [3, 4], [5, 6]]), axis=0)
    array([[1, 2],
           [5, 6]])
    """
    call, array = begin(x, "x")
    with call:
        items, axis = along_axis(call, array, axis)
        flags = call.dense(call.read(condition, "condition").at_least_1d(), DType.bool)
        if len(flags.shape) != 1:
            raise ValueError(f"condition must have one dimension, but has the shape {flags.shape}")
        if flags.size > items.shape[axis]:
            raise IndexError(f"condition has {flags.size} items, but x has only {items.shape[axis]} along the axis")
        padding = None if size is None else _arguments.item(fill_value, "fill_value", items.dtype)
        count = _core.count_true(call.place, flags, flags.size) if size is None else _arguments.count(size, "size")
        return call.result(select_along(call, _core.compress, items, axis, flags, count, padding))


def total_repeats(call: Call[Any], repeats: Array) -> int:
    """Waits for their sum."""
    if repeats.size == 0:
        return 0
    least, greatest, total = _core.summarize(call.place, repeats, repeats.size)
    if least < 0:
        raise ValueError(f"repeats must not be negative, but has {least}")
    if greatest * repeats.size >= 2**63:
        raise ValueError(f"repeats has {greatest}, which is too many")
    return int(total)


@entry_point
def repeat(
    x: ArrayT, repeats: ArrayT | int, /, *, axis: int | None = None, size: int | None = None, fill_value: float = 0
) -> ArrayT:
    """Repeats each slice along an axis. Without an axis, `x` is flattened.

    `repeats` is one number, or a vector with one for each slice. With `size`, the call does not wait. It returns the
    first `size` slices, pads them with `fill_value`, and takes a negative number in `repeats` for zero.

    >>> cub_ext.repeat(cp.array([7, 8, 9]), cp.array([2, 0, 3]))
    array([7, 7, 9, 9, 9])
    """
    call, array = begin(x, "x")
    with call:
        items, axis = along_axis(call, array, axis)
        outer, length, inner = items.around(axis)
        if isinstance(repeats, numbers.Real):
            times = _arguments.count(repeats, "repeats")
            if size is None:
                out = call.empty(items.shape_with(axis, length * times), items.dtype)
                return call.result(call.copy(items.strided((outer * length, times, inner), (inner, 0, 1)), out))
            amounts = call.full((length,), DType.int64, times)
        else:
            amounts = call.read_integers(repeats, "repeats")
            if amounts.size == 1:
                amounts = call.dense(amounts.strided((length,), (0,)))
            if amounts.size != length:
                raise ValueError(f"repeats has {amounts.size} items, but x has {length} along the axis")
        padding = None if size is None else _arguments.item(fill_value, "fill_value", items.dtype)
        count = total_repeats(call, amounts) if size is None else _arguments.count(size, "size")
        return call.result(select_along(call, _core.repeat, items, axis, amounts, count, padding))

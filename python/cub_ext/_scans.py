"""Running sums, products and extremes along an axis."""

from . import _arguments, _core
from ._arrays import ArrayT
from ._dtypes import FLOATS, UNSIGNED, DType, Operation, dtype_named, identity_of
from ._frameworks import begin, entry_point


def result_dtype(dtype: DType, operation: Operation) -> DType:
    if dtype in FLOATS or operation in (Operation.MINIMUM, Operation.MAXIMUM):
        return dtype
    if operation is Operation.LOG_SUM_EXP:
        return DType.float64
    return DType.uint64 if dtype in UNSIGNED else DType.int64


@entry_point
def scan(x: ArrayT, operation: Operation, axis: int | None, dtype: object = None, with_initial: bool = False) -> ArrayT:
    call, array = begin(x, "x")
    with call:
        if axis is None and len(array.shape) > 1:
            raise ValueError(f"axis is required, as x has {len(array.shape)} dimensions")
        axis = _arguments.axis_number(0 if axis is None else axis, len(array.shape))
        out_dtype = result_dtype(array.dtype, operation) if dtype is None else dtype_named(dtype, "dtype")
        items = call.dense(array.at_least_1d())
        outer, length, inner = lines = items.around(axis)
        if not with_initial:
            out = call.empty(items.shape, out_dtype)
            _core.scan(call.place, items, out, lines, operation)
            return call.result(out)

        out = call.empty(items.shape_with(axis, length + 1), out_dtype)
        initial = identity_of(operation, out_dtype)
        if outer == 1:
            _core.fill(call.place, out, inner, initial)
            _core.scan(call.place, items, out.strided(items.shape, None, first=inner), lines, operation)
        else:
            scanned = call.temporary(items.shape, out_dtype)
            _core.scan(call.place, items, scanned, lines, operation)
            _core.prepend(call.place, scanned, out, lines, initial)
        return call.result(out)


def extremes_with_indices(x: ArrayT, operation: Operation, axis: int) -> tuple[ArrayT, ArrayT]:
    """Returns the running minimum or maximum, and the last index at which it stands."""
    call, array = begin(x, "x")
    with call:
        items = call.dense(array.at_least_1d())
        lines = items.around(_arguments.axis_number(axis, len(array.shape)))
        if lines[1] > _arguments.INT32_MAX:
            raise ValueError(f"x has {lines[1]} items along the axis, and the limit is {_arguments.INT32_MAX}")
        values, positions = call.empty(array.shape, array.dtype), call.empty(array.shape, DType.int64)
        _core.scan_extremes(call.place, items, values, positions, lines, operation)
        return call.result(values), call.result(positions)


def cumulative_sum(
    x: ArrayT, /, *, axis: int | None = None, dtype: object = None, include_initial: bool = False
) -> ArrayT:
    """Returns the running sums along an axis, which only a vector may leave out.

    The items are first converted to `dtype`. By default, integers and booleans become 64-bit integers. Sums of 16-bit
    floats are kept in `float32` until they are written. With `include_initial`, a zero comes first.

    >>> cub_ext.cumulative_sum(cp.array([3, 1, 4]), include_initial=True)
    array([0, 3, 4, 8])
    """
    return scan(x, Operation.SUM, axis, dtype, include_initial)


def cumulative_prod(
    x: ArrayT, /, *, axis: int | None = None, dtype: object = None, include_initial: bool = False
) -> ArrayT:
    """Returns the running products along an axis. The arguments are those of `cumulative_sum`, and a one comes first.

    >>> cub_ext.cumulative_prod(cp.array([[1, 2], [3, 4]]), axis=0)
    array([[1, 2],
           [3, 8]])
    """
    return scan(x, Operation.PRODUCT, axis, dtype, include_initial)


def cumulative_min(x: ArrayT, /, *, axis: int | None = None) -> ArrayT:
    """Returns the least item so far along an axis. From a NaN on, that is NaN.

    >>> cub_ext.cumulative_min(cp.array([3, 4, 1, 2]))
    array([3, 3, 1, 1])
    """
    return scan(x, Operation.MINIMUM, axis)


def cumulative_max(x: ArrayT, /, *, axis: int | None = None) -> ArrayT:
    """Returns the greatest item so far along an axis. From a NaN on, that is NaN.

    >>> cub_ext.cumulative_max(cp.array([3, 1, 4, 2]))
    array([3, 3, 4, 4])
    """
    return scan(x, Operation.MAXIMUM, axis)


def cumulative_logsumexp(x: ArrayT, /, *, axis: int | None = None) -> ArrayT:
    """Returns `log(cumulative_sum(exp(x)))` along an axis, without overflow. Integers give `float64`.

    >>> cub_ext.cumulative_logsumexp(cp.array([1000.0, 1000.0])).round(3)
    array([1000.   , 1000.693])
    """
    return scan(x, Operation.LOG_SUM_EXP, axis)

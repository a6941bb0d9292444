"""Counts, and sums of weights, by number and by bin."""

import itertools
import math
import numbers
from collections.abc import Sequence
from typing import Any

from . import _arguments, _core
from ._arrays import NO_ITEMS, Array, ArrayT, Call
from ._dtypes import FLOATS, DType, Operation, common_dtype
from ._frameworks import begin, entry_point
from ._reductions import count_groups, reduce_groups

NARROW_FLOATS = (DType.float16, DType.bfloat16, DType.float32)


def float_dtype_for(dtype: DType) -> DType:
    return DType.float32 if dtype in NARROW_FLOATS else DType.float64


def read_weights(call: Call[Any], weights: object, samples: Array) -> Array:
    array = call.read(weights, "weights")
    if array.shape != samples.shape:
        raise ValueError(f"weights has the shape {array.shape}, but x has {samples.shape}")
    return call.flat(array)


@entry_point
def bincount(x: ArrayT, /, weights: ArrayT | None = None, minlength: int = 0, *, size: int | None = None) -> ArrayT:
    """Returns how often each number from zero up occurs in a vector of integers, or the sum of its `weights`.

    Floating-point weights of up to 32 bits give `float32` sums, which are exact until they are rounded once. Other
    weights give `float64`. With `size` bins, the call does not wait, and skips numbers that are out of range.

    >>> cub_ext.bincount(cp.array([2, 0, 2]), minlength=4)
    array([1, 0, 2, 0])
    """
    call, array = begin(x, "x")
    with call:
        if array.dtype in FLOATS:
            raise TypeError(f"x must have an integer type, but has {array.dtype.name}")
        if len(array.shape) > 1:
            raise ValueError(f"x must have one dimension, but has the shape {array.shape}")
        minlength = _arguments.count(minlength, "minlength", most=_arguments.INT32_MAX)
        amounts = None if weights is None else read_weights(call, weights, array)
        indices = call.flat(array)
        if size is None:
            size = max(minlength, count_groups(call, indices, "x"))
        bins = _arguments.count(size, "size", most=_arguments.INT32_MAX)

        if amounts is None:
            out = call.empty((bins,), DType.int64)
            _core.count_indices(call.place, indices, out, indices.size, bins)
        else:
            out = call.empty((bins,), float_dtype_for(amounts.dtype))
            reduce_groups(call, amounts, indices, out, Operation.SUM)
        return call.result(out)


def outer_edges(call: Call[Any], samples: Array, given: tuple[float, float] | None) -> tuple[float, float]:
    if given is not None:
        if not isinstance(given, Sequence) or len(given) != 2:
            raise TypeError(f"range must be a pair of numbers, but is {given!r}")
        first, last = (_arguments.real(edge, "range") for edge in given)
    elif samples.size == 0:
        first, last = 0.0, 1.0
    else:
        first, last, _ = _core.summarize(call.place, samples, samples.size)
    if not (first <= last and math.isfinite(last - first)):
        argument = "the range of x" if given is None else "range"
        raise ValueError(f"{argument} must be finite and ascending, but is [{first}, {last}]")
    return (first - 0.5, last + 0.5) if first == last else (first, last)


def read_edges(call: Call[Any], bins: Any, samples: DType) -> Array:
    """Returns a copy of the edges, in a type that holds the samples too."""
    if isinstance(bins, Sequence):
        listed = [_arguments.real(edge, "bins") for edge in bins]
        if not all(lower <= upper for lower, upper in itertools.pairwise(listed)):
            raise ValueError("bins must be ascending")
        edges = call.empty((len(listed),), DType.float64)
        _core.upload(call.place, edges, listed)
    else:
        given = call.read(bins, "bins")
        edges = call.copy(given, call.empty(given.shape, float_dtype_for(common_dtype(given.dtype, samples))))
    if len(edges.shape) != 1 or not 2 <= edges.size <= _arguments.INT32_MAX:
        raise ValueError(f"bins must be a number or a vector of two edges or more, but has the shape {edges.shape}")
    return edges


@entry_point
def histogram(
    x: ArrayT,
    /,
    bins: int | Sequence[float] | ArrayT = 10,
    range: tuple[float, float] | None = None,
    *,
    weights: ArrayT | None = None,
) -> tuple[ArrayT, ArrayT]:
    """Returns how many items lie in each bin, or the sum of their `weights`, and the bins' edges.

    `bins` is the ascending edges, or a number of bins that divide `range` evenly. Only if neither gives the outer edges
    does the call wait, for the least and the greatest item. A bin includes its lower edge, and the last also its upper.
    Sums have the types that `bincount` gives, but those of integers are `int64`.

    >>> cub_ext.histogram(cp.array([0.5, 2.5, 2.0, 3.0]), 3, (0, 3))
    (array([1, 0, 3]), array([0., 1., 2., 3.]))
    """
    call, array = begin(x, "x")
    with call:
        amounts = None if weights is None else read_weights(call, weights, array)
        if isinstance(bins, numbers.Real):
            count = _arguments.count(bins, "bins", most=_arguments.INT32_MAX - 1)
            if count == 0:
                raise ValueError("bins must be positive")
            samples = call.flat(array, float_dtype_for(array.dtype))
            first, last = outer_edges(call, samples, range)
            if first == last:
                raise ValueError(f"range is too narrow to divide into bins at {first}")
            edges = call.empty((count + 1,), samples.dtype)
            _core.even_edges(call.place, edges, count, first, last)
            bins_per_unit = count / (last - first)
        else:
            samples = call.flat(array)
            edges = read_edges(call, bins, array.dtype)
            bins_per_unit = 0.0

        dtype = float_dtype_for(amounts.dtype) if amounts is not None and amounts.dtype in FLOATS else DType.int64
        out = call.empty((edges.size - 1,), dtype)
        _core.histogram(call.place, samples, amounts or NO_ITEMS, edges, out, samples.size, out.size, bins_per_unit)
        return call.result(out), call.result(edges)

"""Checks of the arguments that are no arrays. Each error names its argument."""

import numbers
import operator
from collections.abc import Collection
from typing import Any

from ._dtypes import FLOATS, DType, limits_of

# Some kernels number groups, or the items of a line, with 32-bit integers.
INT32_MAX = 2**31 - 1


class AxisError(ValueError, IndexError):
    """An axis is out of range. As NumPy's, this is both a `ValueError` and an `IndexError`."""


def integer(value: Any, argument: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{argument} must be an integer, but is a {type(value).__name__}") from None


def count(value: object, argument: str, most: int = 2**56) -> int:
    found = integer(value, argument)
    if not 0 <= found <= most:
        raise ValueError(f"{argument} must be between 0 and {most}, but is {found}")
    return found


def axis_number(axis: object, rank: int) -> int:
    """As in PyTorch, a zero-dimensional array has the axis 0 or -1."""
    found = integer(axis, "axis")
    axes = max(rank, 1)
    if not -axes <= found < axes:
        raise AxisError(f"axis {found} is out of bounds for an array of dimension {rank}")
    return found % axes


def choice(value: object, argument: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{argument} must be one of {', '.join(map(repr, choices))}, but is {value!r}")
    return value


def real(value: object, argument: str) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{argument} must be a real number, but is a {type(value).__name__}")
    return float(value)


def item(value: Any, argument: str, dtype: DType) -> float:
    """A number that an item of `dtype` can hold."""
    number = real(value, argument)
    if dtype in FLOATS:
        return number
    least, greatest = limits_of(dtype)
    if not (number.is_integer() and least <= int(value) <= greatest):
        raise ValueError(f"{argument} is {value}, which {dtype.name} cannot hold")
    return int(value)

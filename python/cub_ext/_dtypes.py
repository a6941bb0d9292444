"""The types of items, and the operations on them. The compiled module has the same numbers for both."""

import math
from enum import IntEnum


class DType(IntEnum):
    """The members have NumPy's names."""

    bool = 0
    uint8 = 1
    uint16 = 2
    uint32 = 3
    uint64 = 4
    int8 = 5
    int16 = 6
    int32 = 7
    int64 = 8
    float16 = 9
    bfloat16 = 10
    float32 = 11
    float64 = 12


class Operation(IntEnum):
    SUM = 0
    PRODUCT = 1
    MINIMUM = 2
    MAXIMUM = 3
    LOG_SUM_EXP = 4


BYTES = (1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8)
UNSIGNED = (DType.uint8, DType.uint16, DType.uint32, DType.uint64)
SIGNED = (DType.int8, DType.int16, DType.int32, DType.int64)
INTEGERS = UNSIGNED + SIGNED
FLOATS = (DType.float16, DType.bfloat16, DType.float32, DType.float64)


def dtype_named(dtype: object, argument: str) -> DType:
    """Takes a type of any framework, or its name."""
    if dtype is int or dtype is float:
        return DType.int64 if dtype is int else DType.float64
    name = str(getattr(dtype, "__name__", dtype)).rpartition(".")[2]
    if name not in DType.__members__:
        raise TypeError(f"{argument} must have a boolean, integer or real floating-point type, but has {name}")
    return DType[name]


def limits_of(dtype: DType) -> tuple[float, float]:
    """The least and the greatest value."""
    bits = 8 * BYTES[dtype]
    if dtype in FLOATS:
        return -math.inf, math.inf
    if dtype in SIGNED:
        return -(1 << bits - 1), (1 << bits - 1) - 1
    return 0, 1 if dtype is DType.bool else (1 << bits) - 1


def identity_of(operation: Operation, dtype: DType) -> float:
    """What an operation gives for no items."""
    least, greatest = limits_of(dtype)
    return (0, 1, greatest, least, -math.inf)[operation]


def common_dtype(first: DType, second: DType) -> DType:
    """NumPy's `result_type`."""
    narrow, wide = sorted((first, second), key=lambda dtype: (dtype in FLOATS, BYTES[dtype], dtype))
    if narrow is wide or narrow is DType.bool:
        return wide
    if wide in FLOATS:
        needed_bytes = BYTES[narrow] if narrow in FLOATS and BYTES[narrow] < BYTES[wide] else 2 * BYTES[narrow]
        if needed_bytes <= BYTES[wide]:
            return wide
        return DType.float32 if needed_bytes == 4 else DType.float64
    if (narrow in SIGNED) == (wide in SIGNED) or (wide in SIGNED and BYTES[wide] > BYTES[narrow]):
        return wide
    return next((dtype for dtype in SIGNED if BYTES[dtype] > BYTES[wide]), DType.float64)

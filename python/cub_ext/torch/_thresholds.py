"""Where our kernels beat PyTorch's.

The rules come from `benchmarks/pytorch_switch.py sweep --always`, on an H200 with PyTorch 2.11. A figure in a comment is
PyTorch's time on the GPU over ours. Most served calls take the host 10 to 30 microseconds longer, so a rule asks for
a saving of about that much. The items are not known beforehand, so a rule must hold for the least favourable ones.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from .._dtypes import Operation

# As `torch.are_deterministic_algorithms_enabled`, without a call in Python.
is_deterministic = torch._C._get_deterministic_algorithms

# Set by `enable`.
serves_all = False

# The types that reductions and most scans take without a pass that converts them.
DIRECT_TYPES = (torch.float32, torch.float64, torch.int64)
NARROW_FLOATS = (torch.float16, torch.bfloat16, torch.float32)


class Server(NamedTuple):
    """A call whose argument number `sized` has too few items is handed over at once, which costs the host least."""

    serve: Callable[..., Any]
    least_items: float
    least_if_deterministic: float | None = None
    sized: int = 0


def sort_pays(rows: int, length: int, dtype: torch.dtype) -> bool:
    """PyTorch sorts many rows of 1,024 or 2,048 items well: 0.97 for 16-bit keys. Long rows of bytes gain 0.75."""
    count = rows * length
    if dtype.itemsize == 1:
        return serves_all or length <= 128 or count <= 1 << 16
    return serves_all or count <= 1 << 20 or not 512 < length <= (2048 if dtype.itemsize == 2 else 1024)


def top_k_pays(rows: int, length: int, k: int, is_sorted: bool, dtype: torch.dtype) -> bool:
    """We always sort the results. For a quarter of a long row, unsorted, that gains 0.6."""
    if dtype.itemsize == 1 or (rows * length < 1 << 18 and length < 8192):
        return serves_all
    return serves_all or k <= 1024 or (is_sorted and dtype.itemsize >= 4)


def rank_pays(outer: int, length: int, inner: int) -> bool:
    """PyTorch gives each row one block. Up to 2^18 items in short rows gain 0.5 to 1.5."""
    return serves_all or length >= 1 << 15 or (inner == 1 and outer * length >= 1 << 22)


def whole_median_pays(count: int, dtype: torch.dtype) -> bool:
    """PyTorch sorts, which is quick for narrow keys."""
    return serves_all or dtype.itemsize >= 4 or count >= 1 << 22


def lines_pay(outer: int, length: int, inner: int, is_direct: bool) -> bool:
    """PyTorch walks each line with a few threads, so it needs many lines. It walks many columns at the speed of a copy."""
    if inner > 1:
        return serves_all or (length >= 256 and (is_direct or outer * inner <= 1 << 14))
    return serves_all or length >= 1024 or outer * length >= (1 << 20 if is_direct else 1 << 22)


def scan_pays(operation: Operation, lines: tuple[int, int, int], source: torch.dtype, result: torch.dtype) -> bool:
    """PyTorch gives a single line to CUB. At 2^24 items, sums gain 1.4 to 3, and products 0.55 to 0.87."""
    outer, length, inner = lines
    is_direct = source is result and (
        result in DIRECT_TYPES or (operation is Operation.SUM and result in NARROW_FLOATS)
    )
    if outer == inner == 1:
        return serves_all or (is_direct and operation is not Operation.PRODUCT and length >= 1 << 24)
    return lines_pay(outer, length, inner, is_direct)


def search_pays(length: int, dtype: torch.dtype) -> bool:
    """Ascending values gain up to 3.7. Random ones gain about 1, and 0.96 in a sequence of 4,096."""
    return serves_all or (dtype.itemsize >= 4 and not 256 < length < 1 << 16)


def isin_pays(count: int, test_count: int) -> bool:
    """PyTorch compares each item with each of a few tests: four gain 0.5 up to 2^20 items."""
    return serves_all or test_count >= 64 or (test_count >= 4 and count >= 1 << 22)


def unique_pays(count: int, has_inverse: bool, dtype: torch.dtype) -> bool:
    """Many distinct 32-bit items gain 0.9 alone, and with the inverse 0.7 at 2^22 items."""
    return serves_all or dtype.itemsize == 8 or (dtype.itemsize == 4 and has_inverse and count >= 1 << 24)


def repeat_pays(dtype: torch.dtype) -> bool:
    """Our positions have 64 bits."""
    return serves_all or dtype is torch.int64


def bincount_pays(count: int, dtype: torch.dtype, has_weights: bool) -> bool:
    """With as many bins as items, weights gain 0.6, and 32-bit numbers 0.9."""
    return serves_all or (dtype is torch.int64 and not has_weights and count >= 1 << 24)


def segments_pay(rows: int, width: int, segments: int, dtype: torch.dtype) -> bool:
    """PyTorch gives a segment of items one block, and a column of a segment of rows one thread."""
    if width == 1:
        return serves_all or (segments >= 1 << 16 and (dtype in DIRECT_TYPES or rows <= 256 * segments))
    return serves_all or (dtype in DIRECT_TYPES and rows >= 1000 * segments)


def scatter_pays(rows: int, width: int, groups: int, reduce: str, dtype: torch.dtype, has_wide_atomics: bool) -> bool:
    """For dense rows, against PyTorch's atomics on evenly spread indices. Sums of items into a million groups gain 0.5.

    PyTorch's `scatter_add` has wide atomics, which add rows twice as fast as those of `index_add`.
    """
    adds = reduce in ("sum", "mean")
    if dtype not in DIRECT_TYPES and not (adds and dtype in NARROW_FLOATS):
        return False
    if width == 1:
        sorts = reduce == "prod" or (adds and dtype is torch.float64)
        return not sorts and (groups <= 1 << 14 if adds else rows >= 16 * groups)
    if rows * width < (1 << 26 if adds and has_wide_atomics else 1 << 24):
        return False
    are_crowded, are_wide = rows >= 16 * groups, width >= 128
    if reduce == "sum" and dtype in NARROW_FLOATS and not has_wide_atomics:
        return are_wide or (are_crowded and width >= 16)
    return are_crowded and are_wide

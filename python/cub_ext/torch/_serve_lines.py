"""The servers of operators that work along one dimension: sorts, top-k, ranks and scans."""

from functools import partial

import torch
from torch import Tensor

from .. import _core
from .._arguments import INT32_MAX
from .._dtypes import Operation
from .._torch_call import new_tensor, place_of
from . import _thresholds
from ._tensors import (
    FLOATS,
    NUMBERS,
    accepts,
    deliver,
    has_names,
    is_plain,
    items,
    lines_of,
    may_overlap,
    takes_directly,
)
from ._thresholds import DIRECT_TYPES, Server, is_deterministic

Pair = tuple[Tensor, Tensor]

# On a GPU, PyTorch sorts by the items' bits. Only an unstable sort of short rows has every NaN as the greatest.
LONGEST_COMPARED_ROW = 32


def dense_rows(self: Tensor, dim: int) -> tuple[int, int] | None:
    """The number and the length of the rows, if they lie end to end."""
    lines = lines_of(self, dim)
    if lines is None or lines[2] != 1 or lines[1] > INT32_MAX or not self.is_contiguous() or not is_plain(self):
        return None
    return lines[:2]


def pair_for(self: Tensor, shape: tuple[int, ...], values: Tensor | None, indices: Tensor | None) -> Pair | None:
    """New tensors for values and their indices, or the caller's if a kernel can write to those."""
    if values is None or indices is None:
        return new_tensor(self, shape, self.dtype), new_tensor(self, shape, torch.int64)
    fit = takes_directly(values, shape, self.dtype, self) and takes_directly(indices, shape, torch.int64, self)
    return (values, indices) if fit and not may_overlap(values, indices) else None


def sort(
    self: Tensor,
    *,
    stable: bool | None,
    dim: int = -1,
    descending: bool = False,
    values: Tensor | None = None,
    indices: Tensor | None = None,
) -> Pair | None:
    if (rows := dense_rows(self, dim)) is None or not _thresholds.sort_pays(*rows, self.dtype):
        return None
    if (out := pair_for(self, self.shape, values, indices)) is None:
        return None
    if values is None and out[0].stride() != self.stride():  # PyTorch keeps even the strides of extents of one.
        for tensor in out:
            tensor.as_strided_(self.shape, self.stride())
    nans_by_sign = self.is_cuda and (bool(stable) or rows[1] > LONGEST_COMPARED_ROW)
    _core.sort(place_of(self), items(self), items(out[0]), items(out[1]), *rows, descending, nans_by_sign)
    return out


def topk(
    self: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    values: Tensor | None = None,
    indices: Tensor | None = None,
) -> Pair | None:
    if (rows := dense_rows(self, dim)) is None or self.dim() == 0 or not 0 <= k <= rows[1]:
        return None
    if not _thresholds.top_k_pays(*rows, k, sorted, self.dtype):
        return None
    shape = list(self.shape)
    shape[dim] = k
    if (out := pair_for(self, tuple(shape), values, indices)) is None:
        return None
    _core.top_k(place_of(self), items(self), items(out[0]), items(out[1]), *rows, k, largest)
    return out


def item_at_rank(
    self: Tensor, k: int | None, dim: int, keepdim: bool = False, *, values: Tensor, indices: Tensor
) -> Pair | None:
    """Serves `kthvalue`, or without a `k` the median, which is NaN if any item is."""
    is_needed = is_deterministic()  # PyTorch's choice among ties varies.
    if (lines := lines_of(self, dim)) is None or not is_plain(self):
        return None
    outer, length, inner = lines
    rank = (length - 1) // 2 if k is None else k - 1
    if not 0 <= rank < length <= INT32_MAX or not (is_needed or _thresholds.rank_pays(*lines)):
        return None
    if not accepts(values, self.dtype, self) or not accepts(indices, torch.int64, self) or may_overlap(values, self):
        return None
    shape = list(self.shape)
    if shape:
        dim %= len(shape)
        shape[dim : dim + 1] = [1] if keepdim else []
    rows = self.movedim(dim, -1).contiguous()
    out = pair_for(self, tuple(shape), values, indices) or pair_for(self, tuple(shape), None, None)
    assert out is not None
    _core.select_rank(place_of(self), items(rows), items(out[0]), items(out[1]), outer * inner, length, rank, k is None)
    return out if out[0] is values else (deliver(out[0], values), deliver(out[1], indices))


def kthvalue(self: Tensor, k: int, dim: int = -1, keepdim: bool = False, **out: Tensor) -> Pair | None:
    return item_at_rank(self, k, dim, keepdim, **out)


def median_along(self: Tensor, dim: int, keepdim: bool = False, **out: Tensor) -> Pair | None:
    return item_at_rank(self, None, dim, keepdim, **out)


def median(self: Tensor) -> Tensor | None:
    count = self.numel()
    if not 0 < count <= INT32_MAX or not is_plain(self) or not _thresholds.whole_median_pays(count, self.dtype):
        return None
    dense = self.contiguous()
    value, index = new_tensor(self, (), self.dtype), new_tensor(self, (), torch.int64)
    _core.select_rank(place_of(self), items(dense), items(value), items(index), 1, count, (count - 1) // 2, True)
    return value


def scan(
    operation: Operation, self: Tensor, dim: int, *, dtype: torch.dtype | None = None, out: Tensor | None = None
) -> Tensor | None:
    if (lines := lines_of(self, dim)) is None or has_names(self):
        return None
    if dtype is None:
        dtype = out.dtype if out is not None else self.dtype if self.dtype in FLOATS else torch.int64
    if dtype not in NUMBERS or not (self.dtype in NUMBERS or self.dtype is torch.bool):
        return None
    # PyTorch's scan of a single line groups its items as the blocks happen to finish.
    is_needed = lines[0] == lines[2] == 1 and dtype in FLOATS and is_deterministic()
    if not is_needed and not _thresholds.scan_pays(operation, lines, self.dtype, dtype):
        return None

    is_in_place = out is self and dtype is self.dtype and self.is_contiguous()
    if out is not None and (is_in_place or takes_directly(out, self.shape, dtype, self)):
        result = out
    elif out is None or (is_needed and accepts(out, dtype, self)):
        result = new_tensor(self, self.shape, dtype)
    else:
        return None
    dense = self.contiguous()
    _core.scan(place_of(self), items(dense), items(result), lines, operation)
    return result if out is None or out is result else deliver(result, out)


def scan_in_place(operation: Operation, self: Tensor, dim: int, *, dtype: torch.dtype | None = None) -> Tensor | None:
    return scan(operation, self, dim, dtype=dtype, out=self)


def logcumsumexp(self: Tensor, dim: int, *, out: Tensor | None = None) -> Tensor | None:
    return scan(Operation.LOG_SUM_EXP, self, dim, dtype=self.dtype, out=out) if self.dtype in FLOATS else None


def running_extremes(operation: Operation, self: Tensor, values: Tensor, indices: Tensor, dim: int) -> Pair | None:
    if (lines := lines_of(self, dim)) is None or lines[1] > INT32_MAX or not is_plain(self):
        return None
    if (
        not _thresholds.lines_pay(*lines, self.dtype in DIRECT_TYPES)
        or pair_for(self, self.shape, values, indices) is None
    ):
        return None
    dense = self.contiguous()
    _core.scan_extremes(place_of(self), items(dense), items(values), items(indices), lines, operation)
    return values, indices


SERVERS = {
    **dict.fromkeys(("sort.stable", "sort.values_stable"), Server(sort, 1 << 12)),
    **dict.fromkeys(("topk", "topk.values"), Server(topk, 1 << 13)),
    "kthvalue.values": Server(kthvalue, 1 << 15, least_if_deterministic=0),
    "median.dim_values": Server(median_along, 1 << 15, least_if_deterministic=0),
    "median": Server(median, 1 << 12),
    **dict.fromkeys(("cumsum", "cumsum.out"), Server(partial(scan, Operation.SUM), 1 << 12, least_if_deterministic=0)),
    "cumsum_": Server(partial(scan_in_place, Operation.SUM), 1 << 12, least_if_deterministic=0),
    **dict.fromkeys(
        ("cumprod", "cumprod.out"), Server(partial(scan, Operation.PRODUCT), 1 << 12, least_if_deterministic=0)
    ),
    "cumprod_": Server(partial(scan_in_place, Operation.PRODUCT), 1 << 12, least_if_deterministic=0),
    **dict.fromkeys(("_logcumsumexp", "_logcumsumexp.out"), Server(logcumsumexp, 1 << 12, least_if_deterministic=0)),
    "_cummin_helper": Server(partial(running_extremes, Operation.MINIMUM), 1 << 12),
    "_cummax_helper": Server(partial(running_extremes, Operation.MAXIMUM), 1 << 12),
}

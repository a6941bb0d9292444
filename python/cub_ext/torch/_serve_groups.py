"""The servers of operators that reduce by group: scatters, counts and segments."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .. import _core
from .._arguments import INT32_MAX
from .._dtypes import Operation, identity_of
from .._frameworks import begin
from .._reductions import MOST_INDEXED_SLICES, OPERATIONS, reduce_segments
from .._torch_call import DTYPES, new_tensor, place_of
from . import _thresholds
from ._tensors import (
    FLOATS,
    INDEX_TYPES,
    INTEGERS,
    accepts,
    deliver,
    has_names,
    is_expanded,
    is_plain,
    items,
    may_overlap,
)
from ._thresholds import Server, is_deterministic

LEAST_SCATTERED_ITEMS = 1 << 22

SCATTER_OPERATIONS = {
    "sum": Operation.SUM,
    "prod": Operation.PRODUCT,
    "amin": Operation.MINIMUM,
    "amax": Operation.MAXIMUM,
    "mean": Operation.SUM,
}


class Scatter(NamedTuple):
    """Slice i of `source` along `dim` goes to slice `indices[i]` of the result.

    Unless `indices` is a vector, it has the shape of `source` and says that for each item.
    """

    dim: int
    indices: Tensor
    source: Tensor
    reduce: str
    include_self: bool


def is_valid(self: Tensor, dim: int, index: Tensor, source: Tensor) -> bool:
    """The checks that all scatters share."""
    rank = max(self.dim(), 1)
    return (
        source.dtype is self.dtype
        and index.dtype in INDEX_TYPES
        and source.device == index.device == self.device
        and source.dim() == self.dim()
        and -rank <= dim < rank
        and is_plain(self)
        and not (has_names(index) or has_names(source))
    )


def by_slice(self: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str, include_self: bool) -> Scatter | None:
    """Reads the arguments of `index_add` and `index_reduce`."""
    if not is_valid(self, dim, index, source) or index.dim() > 1:
        return None
    source = source if source.dim() > 0 else source.unsqueeze(0)
    dim %= source.dim()
    if source.shape != (*self.shape[:dim], index.numel(), *self.shape[dim + 1 :]):
        return None
    return Scatter(dim, index if index.dim() > 0 else index.unsqueeze(0), source, reduce, include_self)


def by_item(self: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str, include_self: bool) -> Scatter | None:
    """Reads the arguments of `scatter_add` and `scatter_reduce`. An index that is expanded from a vector is one again."""
    if not is_valid(self, dim, index, source) or index.dim() != self.dim():
        return None
    if self.dim() == 0:
        return Scatter(0, index.unsqueeze(0), source.unsqueeze(0), reduce, include_self)
    dim %= self.dim()
    shape, strides = index.shape, index.stride()
    others = [axis for axis in range(len(shape)) if axis != dim]
    if source.shape != shape:
        if any(extent > room for extent, room in zip(shape, source.shape, strict=True)):
            return None
        source = source.as_strided(shape, source.stride())
    if any(shape[axis] > self.shape[axis] for axis in others):
        return None
    if others and all(shape[axis] == 1 or (strides[axis] == 0 and shape[axis] > 0) for axis in others):
        index = index.as_strided((shape[dim],), (strides[dim],))
    return Scatter(dim, index, source, reduce, include_self)


def combine_rows(target: Tensor, index: Tensor, source: Tensor, reduce: str, include_self: bool) -> None:
    """Combines rows into rows. All three tensors are dense, and `index` is a vector."""
    operation = SCATTER_OPERATIONS[reduce]
    place, rows, groups = place_of(target), index.numel(), target.shape[0]
    counts = None
    if reduce == "mean" or not include_self:
        counts = new_tensor(target, (groups, *[1] * (target.dim() - 1)), torch.int64)
        _core.count_indices(place, items(index), items(counts), rows, groups)
        if not include_self:
            target.masked_fill_(counts > 0, identity_of(operation, DTYPES[target.dtype]))
    width = source.numel() // rows
    _core.index_reduce(place, items(source), items(index), items(target), rows, width, groups, operation, True)
    if counts is not None and reduce == "mean":
        divisors = counts.add_(1) if include_self else counts.clamp_(min=1)
        target.div_(divisors, rounding_mode=None if target.dtype in FLOATS else "floor")


def combine(target: Tensor, scatter: Scatter) -> None:
    """Brings the dimension to the front. Items that have their own indices become rows of one item."""
    dim, index, source, reduce, include_self = scatter
    if source.numel() == 0:
        return
    shape = (*source.shape[:dim], target.shape[dim] if target.dim() > 0 else 1, *source.shape[dim + 1 :])
    if target.shape != shape:
        target = target.as_strided(shape, target.stride() or (1,))
    if dim > 0:
        target, source = target.movedim(dim, 0), source.movedim(dim, 0)
    dense = target.contiguous()
    if index.dim() == 1:
        combine_rows(dense, index.contiguous(), source.contiguous(), reduce, include_self)
    else:
        rows = index.movedim(dim, 0).flatten(1).long().clamp(-1, dense.shape[0])
        flat_index = torch.arange(rows.shape[1], device=index.device).add(rows, alpha=rows.shape[1])
        combine_rows(dense.view(-1), flat_index.flatten().contiguous(), source.contiguous(), reduce, include_self)
    if dense is not target:
        target.copy_(dense)


def pays(self: Tensor, scatter: Scatter, groups: int, has_wide_atomics: bool) -> bool:
    """In deterministic mode PyTorch's sums sort each item, and take 1.8 times as long as ours or more."""
    dim, index, source, reduce, _ = scatter
    if _thresholds.serves_all or (reduce in ("sum", "mean") and is_deterministic()):
        return True
    if dim != 0 or index.dim() != 1 or source.numel() < LEAST_SCATTERED_ITEMS or self.shape[1:] != source.shape[1:]:
        return False
    rows = index.numel()
    are_dense = self.is_contiguous() and source.is_contiguous()
    return are_dense and _thresholds.scatter_pays(
        rows, source.numel() // rows, groups, reduce, self.dtype, has_wide_atomics
    )


def run(
    self: Tensor, scatter: Scatter | None, out: Tensor | None, is_refused: bool, has_wide_atomics: bool = False
) -> Tensor | None:
    """`out` is `self` for a call in place. `is_refused` says that PyTorch has no kernel for this mode."""
    if scatter is None or scatter.reduce not in SCATTER_OPERATIONS:
        return None
    dim, index, source, _, _ = scatter
    groups = self.numel() if index.dim() > 1 or self.dim() == 0 else self.shape[dim]
    if groups > INT32_MAX or index.numel() > MOST_INDEXED_SLICES or (groups == 0 and source.numel() > 0):
        return None
    if not is_refused and not pays(self, scatter, groups, has_wide_atomics):
        return None
    if out is None:
        out = self.clone(memory_format=torch.contiguous_format)
    elif is_expanded(out) or may_overlap(out, index) or may_overlap(out, source):
        return None
    elif out is not self:
        if not accepts(out, self.dtype, self) or may_overlap(out, self):
            return None
        deliver(self, out)
    combine(out, scatter)
    return out


def index_add(
    self: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Any = 1, out: Tensor | None = None
) -> Tensor | None:
    if alpha != 1:
        return None
    return run(self, by_slice(self, dim, index, source, "sum", True), out, is_refused=False)


def index_reduce(
    self: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
    out: Tensor | None = None,
) -> Tensor | None:
    if reduce == "sum":
        return None
    return run(self, by_slice(self, dim, index, source, reduce, include_self), out, is_refused=is_deterministic())


def scatter_reduce(
    self: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor,
    reduce: str = "sum",
    *,
    include_self: bool = True,
    out: Tensor | None = None,
) -> Tensor | None:
    is_refused = reduce == "prod" and is_deterministic()
    return run(self, by_item(self, dim, index, src, reduce, include_self), out, is_refused, has_wide_atomics=True)


def in_place(serve: Callable[..., Tensor | None], self: Tensor, *arguments: Any, **options: Any) -> Tensor | None:
    return serve(self, *arguments, **options, out=self)


def bincount(self: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor | None:
    is_refused = weights is not None and is_deterministic()
    if self.dim() != 1 or self.dtype not in INTEGERS or has_names(self):
        return None
    count = self.numel()
    if weights is not None and (weights.shape != self.shape or weights.device != self.device or not is_plain(weights)):
        return None
    if not 0 <= minlength <= INT32_MAX or count > MOST_INDEXED_SLICES:
        return None
    if not is_refused and not _thresholds.bincount_pays(count, self.dtype, weights is not None):
        return None
    if count == 0:
        return self.new_zeros(minlength, dtype=torch.int64)
    place, indices = place_of(self), self.contiguous()
    least, greatest, _ = _core.summarize(place, items(indices), count)
    if least < 0 or greatest >= INT32_MAX:
        return None
    bins = max(minlength, greatest + 1)
    if weights is None:
        out = new_tensor(self, (bins,), torch.int64)
        _core.count_indices(place, items(indices), items(out), count, bins)
        return out
    out = self.new_zeros(bins, dtype=torch.float32 if weights.dtype is torch.float32 else torch.float64)
    amounts = weights.contiguous()
    _core.index_reduce(place, items(amounts), items(indices), items(out), count, 1, bins, Operation.SUM, False)
    return out


def histc(self: Tensor, bins: int = 100, min: Any = 0, max: Any = 0, *, out: Tensor | None = None) -> Tensor | None:
    """Serves only where PyTorch refuses. It rounds as PyTorch's kernel does, so that each item gets the same bin."""
    if not is_deterministic() or self.dtype not in (torch.float32, torch.float64) or not 0 < bins <= INT32_MAX:
        return None
    if has_names(self) or (out is not None and not accepts(out, self.dtype, self)):
        return None
    samples = self.flatten()
    ends = torch.tensor([min, max], dtype=self.dtype, device="cpu")
    if ends[0] == ends[1] and samples.numel() > 0:
        ends = torch.stack(samples.aminmax()).cpu()
    if ends[0] == ends[1]:
        ends = torch.stack([ends[0] - 1, ends[1] + 1])
    lower, upper = ends.tolist()
    if not -math.inf < lower < upper < math.inf:
        return None
    span = samples.new_full((1,), (ends[1] - ends[0]).item())  # PyTorch would multiply by a number's reciprocal.
    numbers = ((samples - lower) * bins / span).long().clamp_(max=bins - 1)
    numbers = torch.where((samples >= lower) & (samples <= upper), numbers, -1).contiguous()
    counts = new_tensor(self, (bins,), torch.int64)
    _core.count_indices(place_of(self), items(numbers), items(counts), numbers.numel(), bins)
    return counts.to(self.dtype) if out is None else deliver(counts, out)


def segment_reduce(
    data: Tensor,
    reduce: str,
    *,
    lengths: Tensor | None = None,
    indices: Tensor | None = None,
    offsets: Tensor | None = None,
    axis: int = 0,
    unsafe: bool = False,
    initial: Any = None,
) -> Tensor | None:
    bounds = lengths if offsets is None else offsets
    if bounds is None or indices is not None or reduce not in OPERATIONS or data.dtype not in FLOATS:
        return None
    if data.dim() == 0 or axis not in (0, -data.dim()) or has_names(data) or isinstance(initial, complex):
        return None
    if bounds.dim() != 1 or bounds.dtype not in INDEX_TYPES or bounds.device != data.device or bounds.numel() == 0:
        return None
    if data.numel() == 0 or not _thresholds.segments_pay(
        data.shape[0], data.numel() // data.shape[0], bounds.numel(), data.dtype
    ):
        return None
    call, array = begin(data.detach(), "data")
    dense_bounds = call.read_integers(bounds, "lengths")
    if offsets is None and not unsafe:
        least, _, total = _core.summarize(call.place, dense_bounds, dense_bounds.size)
        if least < 0 or total != data.shape[0]:
            return None
    start = None if initial is None else float(initial)
    return call.result(reduce_segments(call, call.dense(array), dense_bounds, offsets is None, reduce, start))


def scatter_server(serve: Callable[..., Tensor | None], sized: int) -> Server:
    return Server(serve, LEAST_SCATTERED_ITEMS, least_if_deterministic=0, sized=sized)


SERVERS = {
    **dict.fromkeys(("index_add", "index_add.out"), scatter_server(index_add, sized=3)),
    "index_add_": scatter_server(partial(in_place, index_add), sized=3),
    **dict.fromkeys(("index_reduce", "index_reduce.out"), scatter_server(index_reduce, sized=3)),
    "index_reduce_": scatter_server(partial(in_place, index_reduce), sized=3),
    **dict.fromkeys(("scatter_add", "scatter_add.out"), scatter_server(scatter_reduce, sized=2)),
    **dict.fromkeys(("scatter_reduce.two", "scatter_reduce.two_out"), scatter_server(scatter_reduce, sized=2)),
    **dict.fromkeys(
        ("scatter_add_", "scatter_reduce_.two"), scatter_server(partial(in_place, scatter_reduce), sized=2)
    ),
    "bincount": Server(bincount, 1 << 24, least_if_deterministic=0),
    **dict.fromkeys(("histc", "histc.out"), Server(histc, math.inf, least_if_deterministic=0)),
    "segment_reduce": Server(segment_reduce, 1 << 12),
}

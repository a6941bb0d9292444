"""The servers that are written in Python: reductions by index, and `histc`.

A server takes the arguments of one of PyTorch's operators, and returns the result. For a call that PyTorch would refuse
it returns None, so that errors are PyTorch's own. python/src/switch/serve_groups.hpp decides which calls come here.
Their tensors lie on one device, have types that we serve, and have no names.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .. import _core
from .._arguments import INT32_MAX
from .._dtypes import Operation, identity_of
from .._reductions import MOST_INDEXED_SLICES
from .._torch_call import DTYPES, new_tensor, place_of
from ._tensors import accepts, deliver, is_expanded, items, may_overlap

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
        and index.dtype in (torch.int32, torch.int64)
        and source.dim() == self.dim()
        and -rank <= dim < rank
        and self.dtype is not torch.bool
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
        target.div_(divisors, rounding_mode=None if target.is_floating_point() else "floor")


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


def run(self: Tensor, scatter: Scatter | None, out: Tensor | None) -> Tensor | None:
    """`out` is `self` for a call in place."""
    if scatter is None or scatter.reduce not in SCATTER_OPERATIONS:
        return None
    dim, index, source, _, _ = scatter
    groups = self.numel() if index.dim() > 1 or self.dim() == 0 else self.shape[dim]
    if groups > INT32_MAX or index.numel() > MOST_INDEXED_SLICES or (groups == 0 and source.numel() > 0):
        return None
    if out is None:
        out = self.clone(memory_format=torch.contiguous_format)
    elif is_expanded(out) or may_overlap(out, index) or may_overlap(out, source):
        return None
    elif out is not self:
        if not accepts(out, self.dtype) or may_overlap(out, self):
            return None
        deliver(self, out)
    combine(out, scatter)
    return out


def index_add(
    self: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Any = 1, out: Tensor | None = None
) -> Tensor | None:
    """The compiled switch sends only calls whose `alpha` is one."""
    return run(self, by_slice(self, dim, index, source, "sum", True), out)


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
    return run(self, by_slice(self, dim, index, source, reduce, include_self), out)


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
    return run(self, by_item(self, dim, index, src, reduce, include_self), out)


def in_place(serve: Callable[..., Tensor | None], self: Tensor, *arguments: Any, **options: Any) -> Tensor | None:
    return serve(self, *arguments, **options, out=self)


def histc(self: Tensor, bins: int = 100, min: Any = 0, max: Any = 0, *, out: Tensor | None = None) -> Tensor | None:
    """It rounds as PyTorch's kernel does, so that each item gets the same bin."""
    if not 0 < bins <= INT32_MAX or (out is not None and not accepts(out, self.dtype)):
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


SERVERS: dict[str, Callable[..., Tensor | None]] = {
    **dict.fromkeys(("index_add", "index_add.out"), index_add),
    "index_add_": partial(in_place, index_add),
    **dict.fromkeys(("index_reduce", "index_reduce.out"), index_reduce),
    "index_reduce_": partial(in_place, index_reduce),
    **dict.fromkeys(("scatter_add", "scatter_add.out", "scatter_reduce.two", "scatter_reduce.two_out"), scatter_reduce),
    **dict.fromkeys(("scatter_add_", "scatter_reduce_.two"), partial(in_place, scatter_reduce)),
    **dict.fromkeys(("histc", "histc.out"), histc),
}

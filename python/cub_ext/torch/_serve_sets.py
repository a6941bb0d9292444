"""The servers of operators that search, select and repeat."""

import torch
from torch import Tensor

import cub_ext

from .. import _core
from .._arguments import INT32_MAX
from .._arrays import NO_ITEMS
from .._torch_call import new_tensor, place_of
from . import _thresholds
from ._tensors import INDEX_TYPES, INTEGERS, has_names, is_plain, items
from ._thresholds import Server


def are_alike(first: Tensor, second: Tensor) -> bool:
    return first.dtype is second.dtype and first.device == second.device and is_plain(first) and is_plain(second)


def searchsorted(
    sorted_sequence: Tensor,
    self: Tensor,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor | None:
    if sorted_sequence.dim() != 1 or sorter is not None or not are_alike(sorted_sequence, self):
        return None
    length = sorted_sequence.numel()
    is_side_valid = side is None or side == "right" or (side == "left" and not right)
    if not is_side_valid or not (self.is_contiguous() and sorted_sequence.is_contiguous()) or length >= INT32_MAX:
        return None
    if not _thresholds.search_pays(length, self.dtype):
        return None
    out = new_tensor(self, self.shape, torch.int32 if out_int32 else torch.int64)
    inputs = items(sorted_sequence), items(self)
    _core.search_sorted(place_of(self), *inputs, items(out), length, self.numel(), right or side == "right")
    return out


def bucketize(self: Tensor, boundaries: Tensor, *, out_int32: bool = False, right: bool = False) -> Tensor | None:
    return searchsorted(boundaries, self, out_int32=out_int32, right=right)


def isin(
    elements: Tensor, test_elements: Tensor, *, assume_unique: bool = False, invert: bool = False
) -> Tensor | None:
    if not are_alike(elements, test_elements) or test_elements.numel() > INT32_MAX:
        return None
    if not _thresholds.isin_pays(elements.numel(), test_elements.numel()):
        return None
    return cub_ext.isin(elements, test_elements, invert=invert)


def unique_with_counts(
    self: Tensor, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False
) -> tuple[Tensor, Tensor, Tensor] | None:
    """Floating-point items stay with PyTorch, which orders NaNs by their bits and keeps the sign of a zero."""
    if self.dtype not in INTEGERS or has_names(self) or not 0 < self.numel() <= INT32_MAX:
        return None
    if not _thresholds.unique_pays(self.numel(), return_inverse, self.dtype):
        return None
    results = cub_ext.unique(self, return_inverse=return_inverse, return_counts=return_counts)
    values, *others = results if return_inverse or return_counts else [results]
    inverse = others[0] if return_inverse else new_tensor(self, (0,), torch.int64)
    counts = others[-1] if return_counts else new_tensor(self, (0,), torch.int64)
    return values, inverse, counts


def unique(self: Tensor, sorted: bool = True, return_inverse: bool = False) -> tuple[Tensor, Tensor] | None:
    results = unique_with_counts(self, sorted, return_inverse)
    return None if results is None else results[:2]


def masked_select(self: Tensor, mask: Tensor) -> Tensor | None:
    if mask.dtype is not torch.bool or mask.shape != self.shape or mask.device != self.device:
        return None
    if not (self.is_contiguous() and mask.is_contiguous()) or not is_plain(self):
        return None
    if has_names(mask):
        return None
    place = place_of(self)
    count = _core.count_true(place, items(mask), mask.numel())
    out = new_tensor(self, (count,), self.dtype)
    _core.compress(place, items(self), items(mask), items(out), mask.numel(), count)
    return out


def repeat_interleave(repeats: Tensor, *, output_size: int | None = None) -> Tensor | None:
    """Given the size, PyTorch checks it on the device. Our kernel cannot."""
    count = repeats.numel()
    if output_size is not None or repeats.dim() != 1 or repeats.dtype not in INDEX_TYPES:
        return None
    if not 0 < count <= INT32_MAX or has_names(repeats) or not _thresholds.repeat_pays(repeats.dtype):
        return None
    place, dense = place_of(repeats), repeats.contiguous()
    least, greatest, total = _core.summarize(place, items(dense), count)
    if least < 0 or greatest > INT32_MAX:
        return None
    out = new_tensor(repeats, (total,), torch.int64)
    _core.repeat(place, NO_ITEMS, items(dense), items(out), count, total)
    return out.to(repeats.dtype)


SERVERS = {
    "searchsorted.Tensor": Server(searchsorted, 1 << 24, sized=1),
    "bucketize.Tensor": Server(bucketize, 1 << 24),
    "isin.Tensor_Tensor": Server(isin, 1 << 12),
    "_unique": Server(unique, 1 << 22),
    "_unique2": Server(unique_with_counts, 1 << 22),
    "masked_select": Server(masked_select, 1 << 20),
    "repeat_interleave.Tensor": Server(repeat_interleave, 1 << 18),
}

"""The gradients of the operators. They are made of operators, so they can be compiled and differentiated again.

Where several gradients meet in one item, `index_reduce` adds them, so that they repeat bit for bit.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

ours = torch.ops.cub_ext


class Outline(NamedTuple):
    """What is left of a tensor whose values no gradient needs."""

    shape: torch.Size


def of_gather(gradient: Tensor, indices: Tensor, length: int) -> Tensor:
    """For values that were gathered from rows of some `length`, at indices that may repeat."""
    rows = math.prod(indices.shape[:-1])
    starts = torch.arange(rows, device=indices.device).reshape(*indices.shape[:-1], 1) * length
    summed: Tensor = ours.index_reduce(gradient.reshape(-1), (indices + starts).reshape(-1), "sum", rows * length)
    return summed.reshape(*indices.shape[:-1], length)


def of_running_extreme(gradient: Tensor, indices: Tensor, dim: int) -> Tensor:
    if gradient.dim() == 0:
        return gradient
    return of_gather(gradient.movedim(dim, -1), indices.movedim(dim, -1), indices.shape[dim]).movedim(-1, dim)


def of_quantiles(gradient: Tensor, x: Tensor, fractions: list[float], dim: int, method: str) -> Tensor:
    if x.dim() == 0:
        return gradient.sum()
    if x.numel() == 0 or not fractions:
        return torch.zeros_like(x)
    rows = x.movedim(dim, -1)
    length = rows.shape[-1]
    positions = torch.stack([x.new_full((), fraction, dtype=torch.float64) for fraction in fractions]) * (length - 1)
    roundings: dict[str, Callable[[Tensor], Tensor]] = {
        "lower": torch.floor,
        "higher": torch.ceil,
        "nearest": torch.round,
    }
    if method in roundings:
        positions = roundings[method](positions)
    lower, upper = positions.floor(), positions.ceil()
    weights = (torch.full_like(positions, 0.5) if method == "midpoint" else positions - lower).to(gradient.dtype)
    indices = ours.argsort(rows).index_select(-1, torch.cat([lower, upper]).long())
    each = gradient.movedim(0, -1)
    return of_gather(torch.cat([each * (1 - weights), each * weights], -1), indices, length).movedim(-1, dim)


def sums_from_end(items: Tensor, dim: int) -> Tensor:
    sums: Tensor = ours.cumulative_sum(items.flip(dim), dim)
    return sums.flip(dim)


def of_running_product(gradient: Tensor, x: Tensor, products: Tensor, dim: int) -> Tensor:
    """Items before a line's first zero divide its products. That zero counts as a one, and later items get nothing."""
    is_zero = x == 0
    zeros_so_far = ours.cumulative_sum(is_zero, dim)
    is_first_zero = is_zero & (zeros_so_far == 1)
    before = sums_from_end(gradient * products, dim) / x.masked_fill(is_zero, 1)
    at_zero = sums_from_end(gradient * ours.cumulative_prod(x.masked_fill(is_first_zero, 1), dim), dim)
    return torch.where(zeros_so_far == 0, before, torch.where(is_first_zero, at_zero, 0))


def of_running_log_sum_exp(gradient: Tensor, x: Tensor, results: Tensor, dim: int) -> Tensor:
    """Sums `gradient * exp(x - result)` over later results. Each sign is summed by itself, in logarithms."""

    def part(has_sign: Tensor) -> Tensor:
        logarithms = torch.where(has_sign, gradient.abs().masked_fill(~has_sign, 1).log() - results, -math.inf)
        return torch.exp(ours.cumulative_logsumexp(logarithms.flip(dim), dim).flip(dim) + x)

    return part(gradient > 0) - part(gradient < 0)


def spread(of_groups: Tensor, indices: Tensor, groups: int, dim: int) -> Tensor:
    """Gives each slice its group's. A slice that is in no group gets zeros."""
    shape = [1 if axis == dim % of_groups.dim() else of_groups.shape[axis] for axis in range(of_groups.dim())]
    padded = torch.cat([of_groups, of_groups.new_zeros(shape)], dim)
    indices = indices.reshape(-1).long()
    return padded.index_select(dim, torch.where((indices >= 0) & (indices < groups), indices, groups))


def of_groups(
    gradient: Tensor, x: Tensor | Outline, results: Tensor | Outline, indices: Tensor, reduce: str, dim: int
) -> Tensor:
    """For a reduction of slices by their group numbers. Items that tie for an extreme share its gradient."""
    groups = results.shape[dim]

    def over_group(items: Tensor, reduction: str = "sum") -> Tensor:
        return spread(ours.index_reduce(items, indices, reduction, groups, dim), indices, groups, dim)

    shares = spread(gradient, indices, groups, dim)
    if reduce == "mean":
        sizes = spread(ours.bincount(indices.reshape(-1), None, 0, groups), indices, groups, 0)
        shares = (shares.movedim(dim, -1) / sizes.clamp(min=1)).movedim(-1, dim)
    elif reduce != "sum":
        assert isinstance(x, Tensor) and isinstance(results, Tensor)
        slices = torch.atleast_1d(x)
        if reduce == "prod":
            is_zero = slices == 0
            factors = slices.masked_fill(is_zero, 1)
            has_other_zero = over_group(is_zero) > is_zero
            shares = torch.where(has_other_zero, 0, shares * over_group(factors, "prod") / factors)
        else:
            is_extreme = (slices == spread(results, indices, groups, dim)) | slices.isnan()
            shares = torch.where(is_extreme, shares / over_group(is_extreme).clamp(min=1), 0)
    return shares.reshape(x.shape)


def segment_numbers(offsets: Tensor | None, lengths: Tensor | None, slices: int) -> Tensor:
    """The segment of each slice. One that lies before all has -1, and one after them their number."""
    if lengths is not None:
        ends = ours.cumulative_sum(lengths.reshape(-1).long().clamp(0, slices))
        numbers: Tensor = ours.searchsorted(ends, torch.arange(slices, device=ends.device), True)
        return numbers
    assert offsets is not None
    ascending = ours.cumulative_max(offsets.reshape(-1).long())[0]
    numbers = ours.searchsorted(ascending, torch.arange(slices, device=ascending.device), True)
    return numbers - 1


def bin_numbers(samples: Tensor, edges: Tensor) -> Tensor:
    """The last bin includes its upper edge."""
    samples = samples.reshape(-1).to(edges.dtype)
    return torch.where(samples == edges[-1], edges.shape[0] - 2, ours.searchsorted(edges, samples, True) - 1)

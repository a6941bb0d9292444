"""Defines `torch.ops.cub_ext`: for each operator its kernel, the shapes that `torch.compile` needs, and its gradient."""

import math
from collections.abc import Callable, Sequence
from typing import Any, cast

import torch
from torch import Tensor
from torch._library.custom_ops import CustomOpDef

import cub_ext

from .. import _arguments, _counting, _reductions, _scans, _sorting
from .._dtypes import DType, Operation, common_dtype, dtype_named
from .._torch_call import TORCH_DTYPES
from . import _gradients
from ._gradients import Outline

ours = torch.ops.cub_ext


def operator(kernel: Callable[..., Any]) -> CustomOpDef:
    return torch.library.custom_op(f"cub_ext::{kernel.__name__}", kernel, mutates_args=())


def gradient_of(
    defined: CustomOpDef, *, argument: int = 0, needs_values: Callable[..., bool] = lambda *inputs: False
) -> Callable[[Callable[..., Tensor]], Callable[..., Tensor]]:
    """Registers `formula(gradient, *inputs, *results)`, which gives one argument's gradient from the first result's.

    Unless the formula `needs_values` for these inputs, it gets an `Outline` of each floating-point tensor. Those tensors
    may then be freed or overwritten before the backward pass.
    """

    def setup_context(ctx: Any, inputs: Sequence[Any], output: Any) -> None:
        everything = [*inputs, *(output if isinstance(output, tuple) else [output])]
        keeps_floats = needs_values(*inputs)
        tensors = [each if isinstance(each, Tensor) else None for each in everything]
        ctx.save_for_backward(
            *(each if each is None or keeps_floats or not each.is_floating_point() else None for each in tensors)
        )
        ctx.others = [Outline(each.shape) if isinstance(each, Tensor) else each for each in everything]
        ctx.input_count = len(inputs)

    def register(formula: Callable[..., Tensor]) -> Callable[..., Tensor]:
        def backward(ctx: Any, gradient: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
            kept = [
                other if saved is None else saved for saved, other in zip(ctx.saved_tensors, ctx.others, strict=True)
            ]
            found = formula(gradient, *kept) if ctx.needs_input_grad[argument] else None
            return tuple(found if number == argument else None for number in range(ctx.input_count))

        defined.register_autograd(backward, setup_context=setup_context)
        return formula

    return register


def always(*inputs: object) -> bool:
    return True


def dtype_of(x: Tensor) -> DType:
    return dtype_named(x.dtype, "x")


def shape_with(x: Tensor, dim: int | None, extent: Any) -> list[Any]:
    """The shape of `x` with another extent along `dim`, or with None that of a vector."""
    if dim is None:
        return [extent]
    shape = list(x.shape) or [1]
    shape[_arguments.axis_number(dim, x.dim())] = extent
    return shape


def size_or_unknown(size: int | None) -> Any:
    return torch.library.get_ctx().new_dynamic_size() if size is None else size


def with_indices(x: Tensor, shape: Sequence[Any]) -> tuple[Tensor, Tensor]:
    return x.new_empty(shape), x.new_empty(shape, dtype=torch.int64)


# ---- Sorts and ranks.


@operator
def sort(x: Tensor, dim: int = -1, descending: bool = False) -> tuple[Tensor, Tensor]:
    return _sorting.sort_with_indices(x, dim, descending)


@sort.register_fake
def _(x: Tensor, dim: int = -1, descending: bool = False) -> tuple[Tensor, Tensor]:
    return with_indices(x, x.shape)


@gradient_of(sort)
def _(gradient: Tensor, x: Outline, dim: int, descending: bool, _: Outline, indices: Tensor) -> Tensor:
    return gradient.new_zeros(x.shape).scatter(dim, indices, gradient)


@operator
def argsort(x: Tensor, dim: int = -1, descending: bool = False) -> Tensor:
    return cub_ext.argsort(x, axis=dim, descending=descending)


@argsort.register_fake
def _(x: Tensor, dim: int = -1, descending: bool = False) -> Tensor:
    return x.new_empty(x.shape, dtype=torch.int64)


@operator
def top_k(x: Tensor, k: int, dim: int = -1, largest: bool = True) -> tuple[Tensor, Tensor]:
    values, indices = cub_ext.top_k(x, k, axis=dim, mode="largest" if largest else "smallest")
    return values, indices


@top_k.register_fake
def _(x: Tensor, k: int, dim: int = -1, largest: bool = True) -> tuple[Tensor, Tensor]:
    return with_indices(x, [] if x.dim() == 0 and k == 1 else shape_with(x, dim, k))


@gradient_of(top_k)
def _(gradient: Tensor, x: Outline, k: int, dim: int, largest: bool, _: Outline, indices: Tensor) -> Tensor:
    return gradient.new_zeros(x.shape).scatter(dim, indices, gradient)


@operator
def quantile(x: Tensor, q: list[float], dim: int = -1, method: str = "linear") -> Tensor:
    return cub_ext.quantile(x, q, axis=dim, method=cast(_sorting.QuantileMethod, method))


@quantile.register_fake
def _(x: Tensor, q: list[float], dim: int = -1, method: str = "linear") -> Tensor:
    reduced = _arguments.axis_number(dim, x.dim())
    dtype = torch.float64 if method in ("linear", "midpoint") and not x.is_floating_point() else x.dtype
    return x.new_empty([len(q), *x.shape[:reduced], *x.shape[reduced + 1 :]], dtype=dtype)


@gradient_of(quantile, needs_values=always)
def _(gradient: Tensor, x: Tensor, q: list[float], dim: int, method: str, _: Tensor) -> Tensor:
    return _gradients.of_quantiles(gradient, x, q, dim, method)


composites = torch.library.Library("cub_ext", "FRAGMENT")
composites.define("median(Tensor x, int dim=-1) -> Tensor")
composites.impl("median", lambda x, dim=-1: ours.quantile(x, [0.5], dim).squeeze(0), "CompositeImplicitAutograd")


# ---- Scans.


def scanned(x: Tensor, operation: Operation, dim: int) -> Tensor:
    """As in PyTorch, the result has the shape of `x`, and all integers become `int64`."""
    dtype = torch.int64 if operation is not Operation.LOG_SUM_EXP and not x.is_floating_point() else None
    return _scans.scan(x, operation, dim, dtype).resize_(x.shape)


def fake_sums(x: Tensor, dim: int = -1) -> Tensor:
    return x.new_empty(x.shape, dtype=x.dtype if x.is_floating_point() else torch.int64)


@operator
def cumulative_sum(x: Tensor, dim: int = -1) -> Tensor:
    return scanned(x, Operation.SUM, dim)


@gradient_of(cumulative_sum)
def _(gradient: Tensor, x: Outline, dim: int, _: Outline) -> Tensor:
    return _gradients.sums_from_end(gradient, dim)


@operator
def cumulative_prod(x: Tensor, dim: int = -1) -> Tensor:
    return scanned(x, Operation.PRODUCT, dim)


@gradient_of(cumulative_prod, needs_values=always)
def _(gradient: Tensor, x: Tensor, dim: int, products: Tensor) -> Tensor:
    return _gradients.of_running_product(gradient, x, products, dim)


cumulative_sum.register_fake(fake_sums)
cumulative_prod.register_fake(fake_sums)


@operator
def cumulative_logsumexp(x: Tensor, dim: int = -1) -> Tensor:
    return scanned(x, Operation.LOG_SUM_EXP, dim)


@cumulative_logsumexp.register_fake
def _(x: Tensor, dim: int = -1) -> Tensor:
    return x.new_empty(x.shape, dtype=x.dtype if x.is_floating_point() else torch.float64)


@gradient_of(cumulative_logsumexp, needs_values=always)
def _(gradient: Tensor, x: Tensor, dim: int, results: Tensor) -> Tensor:
    return _gradients.of_running_log_sum_exp(gradient, x, results, dim)


@operator
def cumulative_min(x: Tensor, dim: int = -1) -> tuple[Tensor, Tensor]:
    return _scans.extremes_with_indices(x, Operation.MINIMUM, dim)


@operator
def cumulative_max(x: Tensor, dim: int = -1) -> tuple[Tensor, Tensor]:
    return _scans.extremes_with_indices(x, Operation.MAXIMUM, dim)


for running_extreme in (cumulative_min, cumulative_max):

    @running_extreme.register_fake
    def _(x: Tensor, dim: int = -1) -> tuple[Tensor, Tensor]:
        return with_indices(x, x.shape)

    @gradient_of(running_extreme)
    def _(gradient: Tensor, x: Outline, dim: int, _: Outline, indices: Tensor) -> Tensor:
        return _gradients.of_running_extreme(gradient, indices, dim)


# ---- Searches.


@operator
def searchsorted(ascending: Tensor, values: Tensor, right: bool = False) -> Tensor:
    return cub_ext.searchsorted(ascending, values, side="right" if right else "left")


@searchsorted.register_fake
def _(ascending: Tensor, values: Tensor, right: bool = False) -> Tensor:
    return values.new_empty(values.shape, dtype=torch.int64)


@operator
def isin(x: Tensor, tests: Tensor, invert: bool = False) -> Tensor:
    return cub_ext.isin(x, tests, invert=invert)


@isin.register_fake
def _(x: Tensor, tests: Tensor, invert: bool = False) -> Tensor:
    return x.new_empty(x.shape, dtype=torch.bool)


@operator
def unique(x: Tensor, size: int | None = None, fill_value: float = 0.0) -> tuple[Tensor, Tensor, Tensor]:
    wanted = {"return_inverse": True, "return_counts": True, "equal_nan": False}
    values, inverse, counts = cub_ext.unique(x, **wanted, size=size, fill_value=fill_value)
    return values, inverse, counts


@unique.register_fake
def _(x: Tensor, size: int | None = None, fill_value: float = 0.0) -> tuple[Tensor, Tensor, Tensor]:
    values, counts = with_indices(x, [size_or_unknown(size)])
    return values, x.new_empty(x.shape, dtype=torch.int64), counts


# ---- Selections.


@operator
def nonzero(x: Tensor, size: int | None = None, fill_value: int = -1) -> list[Tensor]:
    return list(cub_ext.nonzero(x, size=size, fill_value=fill_value))


@nonzero.register_fake
def _(x: Tensor, size: int | None = None, fill_value: int = -1) -> list[Tensor]:
    count = size_or_unknown(size)
    return [x.new_empty([count], dtype=torch.int64) for _ in range(max(x.dim(), 1))]


@operator
def compress(
    condition: Tensor, x: Tensor, dim: int | None = None, size: int | None = None, fill_value: float = 0.0
) -> Tensor:
    return cub_ext.compress(condition, x, axis=dim, size=size, fill_value=fill_value)


@compress.register_fake
def _(condition: Tensor, x: Tensor, dim: int | None = None, size: int | None = None, fill_value: float = 0.0) -> Tensor:
    return x.new_empty(shape_with(x, dim, size_or_unknown(size)))


@gradient_of(compress, argument=1, needs_values=always)
def _(gradient: Tensor, condition: Tensor, x: Tensor, dim: int | None, *others: Any) -> Tensor:
    length = x.numel() if dim is None else torch.atleast_1d(x).shape[dim]
    (positions,) = ours.nonzero(condition, others[-1].shape[dim or 0])
    summed: Tensor = ours.index_reduce(gradient, positions, "sum", length, dim or 0)
    return summed.reshape(x.shape)


@operator
def repeat(
    x: Tensor, repeats: Tensor, dim: int | None = None, size: int | None = None, fill_value: float = 0.0
) -> Tensor:
    return cub_ext.repeat(x, repeats, axis=dim, size=size, fill_value=fill_value)


@repeat.register_fake
def _(x: Tensor, repeats: Tensor, dim: int | None = None, size: int | None = None, fill_value: float = 0.0) -> Tensor:
    return x.new_empty(shape_with(x, dim, size_or_unknown(size)))


@gradient_of(repeat)
def _(gradient: Tensor, x: Outline, repeats: Tensor, dim: int | None, *_: Any) -> Tensor:
    length = math.prod(x.shape) if dim is None or not x.shape else x.shape[dim]
    summed: Tensor = ours.segment_reduce(gradient, "sum", None, repeats.expand(length), dim or 0)
    return summed.reshape(x.shape)


# ---- Counts and reductions.


def fake_totals(x: Tensor, weights: Tensor | None, bins: Any) -> Tensor:
    return x.new_empty([bins], dtype=torch.int64 if weights is None else float_dtype_for(dtype_of(weights)))


def float_dtype_for(dtype: DType) -> torch.dtype:
    return TORCH_DTYPES[_counting.float_dtype_for(dtype)]


@operator
def bincount(x: Tensor, weights: Tensor | None = None, minlength: int = 0, size: int | None = None) -> Tensor:
    return cub_ext.bincount(x, weights, minlength, size=size)


@bincount.register_fake
def _(x: Tensor, weights: Tensor | None = None, minlength: int = 0, size: int | None = None) -> Tensor:
    return fake_totals(x, weights, size_or_unknown(size))


@gradient_of(bincount, argument=1)
def _(gradient: Tensor, x: Tensor, weights: Outline, minlength: int, size: int | None, totals: Outline) -> Tensor:
    return _gradients.spread(gradient, x, totals.shape[0], 0).reshape(x.shape)


@operator
def histogram(x: Tensor, edges: Tensor, weights: Tensor | None = None) -> Tensor:
    return cub_ext.histogram(x, edges, weights=weights)[0]


@histogram.register_fake
def _(x: Tensor, edges: Tensor, weights: Tensor | None = None) -> Tensor:
    return fake_totals(x, weights if weights is not None and weights.is_floating_point() else None, edges.shape[0] - 1)


@gradient_of(histogram, argument=2, needs_values=always)
def _(gradient: Tensor, x: Tensor, edges: Tensor, *_: Any) -> Tensor:
    edges = edges.to(float_dtype_for(common_dtype(dtype_of(x), dtype_of(edges))))
    return _gradients.spread(gradient, _gradients.bin_numbers(x, edges), edges.shape[0] - 1, 0).reshape(x.shape)


def fake_groups(x: Tensor, reduce: str, dim: int, groups: Any) -> Tensor:
    return x.new_empty(shape_with(x, dim, groups), dtype=TORCH_DTYPES[_reductions.result_dtype(dtype_of(x), reduce)])


@operator
def segment_reduce(
    x: Tensor, reduce: str = "sum", offsets: Tensor | None = None, lengths: Tensor | None = None, dim: int = 0
) -> Tensor:
    return cub_ext.segment_reduce(x, cast(_reductions.Reduction, reduce), offsets=offsets, lengths=lengths, axis=dim)


@segment_reduce.register_fake
def _(
    x: Tensor, reduce: str = "sum", offsets: Tensor | None = None, lengths: Tensor | None = None, dim: int = 0
) -> Tensor:
    if offsets is not None:
        return fake_groups(x, reduce, dim, offsets.numel() - 1)
    if lengths is None:
        raise TypeError("pass either offsets or lengths")
    return fake_groups(x, reduce, dim, lengths.numel())


@gradient_of(segment_reduce, needs_values=lambda x, reduce, *_: reduce not in ("sum", "mean"))
def _(
    gradient: Tensor,
    x: Tensor | Outline,
    reduce: str,
    offsets: Tensor | None,
    lengths: Tensor | None,
    dim: int,
    results: Tensor | Outline,
) -> Tensor:
    numbers = _gradients.segment_numbers(offsets, lengths, (x.shape or (1,))[dim])
    return _gradients.of_groups(gradient, x, results, numbers, reduce, dim)


@operator
def index_reduce(x: Tensor, indices: Tensor, reduce: str = "sum", size: int | None = None, dim: int = 0) -> Tensor:
    return cub_ext.index_reduce(x, indices, cast(_reductions.Reduction, reduce), size=size, axis=dim)


@index_reduce.register_fake
def _(x: Tensor, indices: Tensor, reduce: str = "sum", size: int | None = None, dim: int = 0) -> Tensor:
    return fake_groups(x, reduce, dim, size_or_unknown(size))


@gradient_of(index_reduce, needs_values=lambda x, indices, reduce, *_: reduce not in ("sum", "mean"))
def _(
    gradient: Tensor,
    x: Tensor | Outline,
    indices: Tensor,
    reduce: str,
    size: int | None,
    dim: int,
    results: Tensor | Outline,
) -> Tensor:
    return _gradients.of_groups(gradient, x, results, indices, reduce, dim)

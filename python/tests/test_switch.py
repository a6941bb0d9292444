"""Programs give the same with the switch as without it."""

import contextlib
import itertools
import subprocess
import sys
import threading
import warnings
from unittest import mock

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import DEVICE, Placement, axis_of, generators, layouts, random_items, shapes

import cub_ext.torch
from cub_ext import _core

FLOATS = ["float16", "bfloat16", "float32", "float64"]
INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]
NUMBERS = INTEGERS + FLOATS


@contextlib.contextmanager
def switched(always=True):
    """Yields a list that at the end gets the name of each operator that we served, in alphabetical order."""
    served, before = [], cub_ext.torch.served_calls()
    cub_ext.torch.enable(always=always)
    try:
        yield served
    finally:
        cub_ext.torch.disable()
        served.extend(sorted((cub_ext.torch.served_calls() - before).elements()))


@contextlib.contextmanager
def deterministic_mode():
    torch.use_deterministic_algorithms(True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)


def outcome(program):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            results = program()
        except (RuntimeError, IndexError, ValueError, TypeError) as error:
            return error
    return [results] if isinstance(results, torch.Tensor) else list(results)


def compare(program, mode=contextlib.nullcontext, **tolerances):
    """Returns the operators that we served, or None if PyTorch raises an error."""
    expected = outcome(program)
    with switched() as served, mode():
        found = outcome(program)
    if isinstance(expected, Exception) and "INTERNAL ASSERT FAILED" in str(expected):
        return None  # PyTorch has no answer to compare with.
    if isinstance(expected, Exception):
        assert (type(found), str(found).splitlines()[0]) == (type(expected), str(expected).splitlines()[0])
        return None
    if isinstance(found, Exception):
        raise found
    for ours, theirs in zip(found, expected, strict=True):
        torch.testing.assert_close(ours, theirs, equal_nan=True, **(tolerances or {"rtol": 0, "atol": 0}))
        assert ours.numel() == 0 or ours.stride() == theirs.stride()
    return served


def tensor_of(rng, shape, dtype, kind, layout="dense"):
    if dtype != "bfloat16":
        return Placement("torch", layout)(random_items(rng, shape, dtype, kind))
    upper_halves = (random_items(rng, shape, "float32", kind).view("int32") >> 16).astype("int16")
    return Placement("torch", layout)(upper_halves).view(torch.bfloat16)


@st.composite
def tensors(draw, dtypes=NUMBERS, kinds=("ties", "special", "wide"), shape=None):
    rng = draw(generators)
    return tensor_of(
        rng, draw(shapes() if shape is None else shape), rng.choice(dtypes), rng.choice(kinds), draw(layouts)
    )


def ints(items):
    return torch.tensor(items, device=DEVICE)


def some_dim(rng, x):
    return -1 if rng.random() < 0.5 else axis_of(rng, x)


@given(tensors(), generators, st.booleans())
def test_stable_sort(x, rng, descending):
    dim = some_dim(rng, x)

    def program():
        values, indices = torch.sort(x, dim=dim, descending=descending, stable=True)
        return values, indices, values.signbit() & ~values.isnan()

    compare(program)


@pytest.mark.parametrize("length", [20, 32, 33, 128, 3000, 5000])
@pytest.mark.parametrize("dtype", FLOATS)
def test_sorts_put_nans_where_pytorch_does(length, dtype):
    x = tensor_of(np.random.default_rng(1), (2, length), dtype, "special")
    x[:, :2] = tensor_of(np.random.default_rng(1), (1,), dtype, "ties").fill_(torch.nan).copysign(ints([1, -1]))
    for descending, stable in itertools.product((False, True), repeat=2):
        assert compare(lambda down=descending, stable=stable: x.sort(descending=down, stable=stable).values) == [
            "sort.stable"
        ]


@given(tensors(), generators, st.booleans())
def test_topk(x, rng, largest):
    dim = some_dim(rng, x)
    length = torch.atleast_1d(x).shape[dim]
    k = int(rng.choice([0, 1, 5, length // 2, length])) if x.dim() else 1  # On a GPU, none of one leaves garbage.

    def program():
        values, indices = torch.topk(x, k, dim, largest)
        ascending = torch.atleast_1d(indices).cpu().numpy().copy()
        ascending.sort(dim)
        assert (np.diff(ascending, axis=dim) > 0).all()
        # PyTorch sorts its results, which on a GPU may put negative NaNs at the other end.
        return [cub_ext.sort(each, axis=dim) for each in (values, x.gather(dim, indices))] + [indices * 0]

    compare(program)


@given(tensors(), generators, st.booleans())
def test_kthvalue_and_median(x, rng, keepdim):
    dim = some_dim(rng, x)
    k = int(rng.integers(torch.atleast_1d(x).shape[dim] + 1))

    def by_value(values, indices):
        return values, x.gather(dim, indices if keepdim or x.dim() == 0 else indices.unsqueeze(dim)), indices * 0

    compare(lambda: by_value(*torch.kthvalue(x, k, dim, keepdim)))
    compare(lambda: by_value(*torch.median(x, dim, keepdim)))
    compare(
        lambda: torch.median(x.masked_fill(x.isnan(), torch.nan) if x.is_floating_point() else x)
    )  # On a GPU, PyTorch misses a negative NaN.


@given(tensors(["bool", *NUMBERS], ["whole"]), generators, st.sampled_from(["cumsum", "cumprod"]))
def test_cumsum_and_cumprod(x, rng, name):
    x = x[tuple(slice(3000) for _ in x.shape)] if x.dtype is torch.bfloat16 else x  # PyTorch's sums stay exact.
    dim = axis_of(rng, x)
    dtype = [None, None, torch.int32, torch.int16][rng.integers(4)]
    compare(lambda: getattr(torch, name)(x, dim, dtype=dtype))
    compare(lambda: getattr(x.clone(), f"{name}_")(dim))


@given(tensors(), generators, st.sampled_from([torch.cummin, torch.cummax]))
def test_cummin_and_cummax(x, rng, function):
    dim = axis_of(rng, x)
    compare(lambda: function(x, dim))


@given(tensors(["float32", "float64", "int32"], ["ties", "wide"]), generators)
def test_logcumsumexp(x, rng):
    x = x[tuple(slice(5000) for _ in x.shape)]  # PyTorch's sums drift.
    dim = axis_of(rng, x)
    compare(lambda: torch.logcumsumexp(x, dim), rtol=1e-3, atol=1e-3)


@given(tensors(), generators, st.booleans(), st.booleans())
def test_searches(x, rng, right, narrow):
    tests = x.flatten()[:: int(rng.choice([3, 50]))]
    ascending = tests[~tests.isnan()].sort().values
    compare(lambda: torch.searchsorted(ascending, x, right=right, out_int32=narrow))
    compare(lambda: torch.bucketize(x, ascending, right=right, out_int32=narrow))
    compare(lambda: torch.isin(x, tests, invert=right))


@given(tensors(["bool", "float32", *INTEGERS], ["ties", "wide"]), st.booleans(), st.booleans())
def test_unique(x, with_inverse, with_counts):
    compare(lambda: torch.unique(x, return_inverse=with_inverse, return_counts=with_counts))


@given(tensors(), generators)
def test_selections(x, rng):
    mask = tensor_of(rng, x.shape, "bool", "ties")
    repeats = ints(rng.integers(0, 4, x.numel())).to([torch.int32, torch.int64][rng.integers(2)])
    compare(lambda: x.masked_select(mask))
    compare(lambda: (x.repeat_interleave(repeats), torch.repeat_interleave(repeats)))


def draw_scatter(rng, shape, layout, reduce):
    dtype, kind = rng.choice(NUMBERS), "special" if reduce in ("amin", "amax") else "whole"
    source = tensor_of(rng, tuple(min(extent, 3000) for extent in shape), dtype, kind, layout)
    dim = 0 if rng.random() < 0.5 else axis_of(rng, source)
    groups = int(rng.choice([30, 200])) if source.dim() else 1
    target_shape = tuple(groups if axis == dim % source.dim() else extent for axis, extent in enumerate(source.shape))
    target = tensor_of(rng, target_shape, dtype, kind, "transposed" if rng.random() < 0.2 else "dense")
    index = ints(rng.integers(0, groups, source.shape[dim] if source.dim() else ()))
    return target, dim, index, source, groups


def tolerances_of(reduce):
    return {"rtol": 2**-7, "atol": 0} if reduce == "mean" else {}


@given(shapes(), layouts, generators, st.sampled_from(["sum", "prod", "amin", "amax", "mean"]), st.booleans())
def test_index_add_and_index_reduce(shape, layout, rng, reduce, include_self):
    target, dim, index, source, _ = draw_scatter(rng, shape, layout, reduce)
    index = index.int() if rng.random() < 0.3 else index
    if reduce == "mean" and target.itemsize == 1:  # PyTorch's counts would wrap around.
        target, source = target.long(), source.long()
    if reduce == "sum":
        compare(lambda: (target.index_add(dim, index, source), target.clone().index_add_(dim, index, source)))
    else:
        arguments, options = (dim, index, source, reduce), {"include_self": include_self}
        compare(lambda: target.index_reduce(*arguments, **options), deterministic_mode, **tolerances_of(reduce))
        compare(lambda: target.clone().index_reduce_(*arguments, **options), **tolerances_of(reduce))


@given(shapes(), layouts, generators, st.sampled_from(["sum", "prod", "amin", "amax", "mean"]), st.booleans())
def test_scatter_add_and_scatter_reduce(shape, layout, rng, reduce, include_self):
    target, dim, index, source, groups = draw_scatter(rng, shape, layout, reduce)
    if reduce == "mean" and target.itemsize == 1:
        target, source = target.long(), source.long()
    if source.dim() > 0 and rng.random() < 0.5:
        index = index.reshape([len(index) if axis == dim % source.dim() else 1 for axis in range(source.dim())])
        index = index.expand_as(source)
    else:
        index = ints(rng.integers(0, groups, [max(extent - rng.integers(2), 0) for extent in source.shape]))
    arguments, options = (dim, index, source, reduce), {"include_self": include_self}
    compare(lambda: target.scatter_reduce(*arguments, **options), deterministic_mode, **tolerances_of(reduce))
    compare(lambda: target.clone().scatter_reduce_(*arguments, **options), **tolerances_of(reduce))
    if reduce == "sum":
        compare(lambda: target.scatter_add(dim, index, source))


@given(tensors(["bool", *NUMBERS], ["ties", "wide"]), generators, st.sampled_from([torch.int32, torch.int64]))
def test_the_last_of_equal_indices_wins_a_scatter(source, rng, index_type):
    dim = axis_of(rng, source)
    shape = list(source.shape)
    length = 1
    if shape:
        shape[dim] = length = int(rng.integers(1, 2 * shape[dim] + 2))
    target = tensor_of(rng, shape, str(source.dtype).removeprefix("torch."), "ties")
    index = ints(rng.integers(0, length, source.shape)).to(index_type)
    expected = target.cpu().scatter(dim, index.cpu(), source.cpu())  # A CPU writes in order.
    with switched() as served, deterministic_mode():
        results = target.scatter(dim, index, source), target.clone().scatter_(dim, index, source)
    assert served == (["scatter.src", "scatter_.src"] if source.numel() > 0 else [])
    assert all(torch.equal(found.cpu(), expected) for found in results)


@given(tensors(INTEGERS, ["ties"], shapes(1, 1)), generators, st.sampled_from([0, 400]))
def test_bincount(x, rng, minlength):
    weights = tensor_of(rng, x.shape, rng.choice(NUMBERS), "whole")
    compare(lambda: torch.bincount(x, minlength=minlength))
    compare(lambda: torch.bincount(x.abs(), minlength=minlength))
    compare(lambda: torch.bincount(x.abs(), weights, minlength), deterministic_mode)


@given(tensors(["float32", "float64"], ["ties", "wide"]), st.sampled_from([(0, 0), (-3, 3), (-70.5, 90.25)]))
def test_histc_in_deterministic_mode(x, ends):
    assert compare(lambda: torch.histc(x, 8 if DEVICE == "cpu" else 21, *ends), deterministic_mode) == ["histc"]


@given(
    shapes(least_rank=1), generators, st.sampled_from(["sum", "prod", "min", "max", "mean"]), st.sampled_from([None, 2])
)
def test_segment_reduce(shape, rng, reduce, initial):
    x = tensor_of(rng, tuple(min(extent, 3000) for extent in shape), rng.choice(FLOATS), "whole")
    offsets = ints([0, *np.sort(rng.integers(0, len(x) + 1, 20)), len(x)])
    bounds = {"offsets": offsets} if rng.random() < 0.5 else {"lengths": offsets.diff()}
    compare(lambda: torch.segment_reduce(x, reduce, **bounds, initial=initial), **tolerances_of(reduce))


def distinct_floats():
    return (torch.arange(1.0, 25.0, device=DEVICE) * 7 % 29).reshape(4, 6)


def empty(dtype=torch.float32):
    return torch.empty(0, dtype=dtype, device=DEVICE)


def pair():
    return empty(), empty(torch.int64)


# Each takes `distinct_floats()` and a vector of four indices. The key is the operator that we must serve.
CALLS = {
    "sort.stable": lambda x, i: x.sort(),
    "sort.values_stable": lambda x, i: torch.sort(x, out=pair()),
    "topk": lambda x, i: x.topk(2),
    "topk.values": lambda x, i: torch.topk(x, 2, out=pair()),
    "kthvalue": lambda x, i: x.kthvalue(2, 0),
    "kthvalue.values": lambda x, i: torch.kthvalue(x, 2, 0, out=pair()),
    "median": lambda x, i: x.median(),
    "median.dim": lambda x, i: x.median(1),
    "median.dim_values": lambda x, i: torch.median(x, 1, out=pair()),
    "cumsum": lambda x, i: x.cumsum(0),
    "cumsum.out": lambda x, i: torch.cumsum(x, 0, out=empty(torch.float64)),
    "cumsum_": lambda x, i: x.clone().cumsum_(1),
    "cumprod": lambda x, i: x.cumprod(0),
    "cumprod.out": lambda x, i: torch.cumprod(x, 0, out=empty()),
    "cumprod_": lambda x, i: x.clone().cumprod_(0),
    "_logcumsumexp": lambda x, i: x.logcumsumexp(0),
    "_logcumsumexp.out": lambda x, i: torch.logcumsumexp(x, 0, out=empty()),
    "cummin": lambda x, i: x.cummin(0),
    "cummin.out": lambda x, i: torch.cummin(x, 1, out=pair()),
    "cummax": lambda x, i: x.cummax(1),
    "cummax.out": lambda x, i: torch.cummax(x, 0, out=pair()),
    "searchsorted.Tensor": lambda x, i: torch.searchsorted(x[0, :4], x, side="right"),
    "bucketize.Tensor": lambda x, i: torch.bucketize(x, x[0, :4]),
    "isin.Tensor_Tensor": lambda x, i: torch.isin(x, x[1]),
    "_unique": lambda x, i: torch._unique(i, return_inverse=True),
    "_unique2": lambda x, i: i.unique(return_counts=True),
    "masked_select": lambda x, i: x.masked_select(x > 9),
    "repeat_interleave.Tensor": lambda x, i: x.repeat_interleave(i, 0),
    "index_add": lambda x, i: x.index_add(0, i, x * 2),
    "index_add.out": lambda x, i: torch.index_add(x, 0, i, x * 2, out=empty()),
    "index_add_": lambda x, i: x.clone().index_add_(0, i, x),
    "index_reduce": lambda x, i: x.index_reduce(0, i, x * 2, "amax"),
    "index_reduce.out": lambda x, i: torch.index_reduce(x, 0, i, x * 2, "mean", out=empty()),
    "index_reduce_": lambda x, i: x.clone().index_reduce_(0, i, x, "prod"),
    "scatter_add": lambda x, i: x.scatter_add(0, i[:, None].expand_as(x), x * 2),
    "scatter_add.out": lambda x, i: torch.scatter_add(x, 1, i[None], x * 2, out=empty()),
    "scatter_add_": lambda x, i: x.clone().scatter_add_(0, i[:, None].expand_as(x), x),
    "scatter_reduce.two": lambda x, i: x.scatter_reduce(0, i[:, None], x * 2, "amin", include_self=False),
    "scatter_reduce.two_out": lambda x, i: torch.scatter_reduce(x, 0, i[:, None], x * 2, "prod", out=empty()),
    "scatter_reduce_.two": lambda x, i: x.clone().scatter_reduce_(0, i[:, None].expand_as(x), x, "mean"),
    "scatter.src": lambda x, i: x.scatter(0, x.argsort(0), x * 2),
    "scatter.src_out": lambda x, i: torch.scatter(x, 1, x.argsort(1), x * 2, out=empty()),
    "scatter_.src": lambda x, i: x.clone().scatter_(1, x.argsort(1)[:, :3], x[:, 3:]),
    "bincount": lambda x, i: i.bincount(x[:, 0].detach()),
    "histc": lambda x, i: x.detach().histc(4, 0, 32),
    "histc.out": lambda x, i: torch.histc(x, 4, 0, 32, out=torch.ones(7, device=DEVICE)),
    "segment_reduce": lambda x, i: torch.segment_reduce(x, "max", lengths=ints([1, 3])),
}


@pytest.mark.parametrize("name", [name for name, _, _ in _core.switched_operators()])
def test_each_operator_is_served_in_deterministic_mode(name):
    x, i = distinct_floats(), ints([2, 0, 2, 1])
    assert name in compare(lambda: CALLS[name](x, i), deterministic_mode, rtol=1e-5, atol=0)


WITHOUT_GRADIENT = ("out", "values", "Tensor", "unique", "unique2", "bincount", "histc", "values_stable")


@pytest.mark.parametrize("name", [name for name in CALLS if not name.endswith(WITHOUT_GRADIENT)])
def test_gradients_are_pytorchs(name):
    def program():
        x = distinct_floats().requires_grad_()
        result = CALLS[name](x, ints([2, 0, 2, 1]))
        values = result if isinstance(result, torch.Tensor) else result[0]
        return torch.autograd.grad(values.square().sum(), x)

    assert name in compare(program, rtol=1e-4, atol=1e-4)


UNUSUAL_CALLS = [
    lambda x, i: x.sort(2),
    lambda x, i: (x * 1j).sort(),
    lambda x, i: torch.sort(x, out=(empty(), empty())),
    lambda x, i: torch.sort(x, out=(x, empty(torch.int64))),
    lambda x, i: torch.sort(x, out=(torch.ones(6, 4, device=DEVICE).t(), ints([1]))),
    lambda x, i: x[:1].sort(),
    lambda x, i: x.topk(7),
    lambda x, i: x.topk(-1),
    lambda x, i: (x > 9).topk(1)[0],
    lambda x, i: x.kthvalue(0),
    lambda x, i: x[:, :0].median(1),
    lambda x, i: x[:0].median(1),
    lambda x, i: x[:0].median(),
    lambda x, i: torch.median(x, 1, out=(torch.ones(8, device=DEVICE)[::2], ints([1, 2]))),
    lambda x, i: x.cumsum(-3),
    lambda x, i: x.cumsum_(0, dtype=torch.float64),
    lambda x, i: x[:1].expand(3, 6).cumsum_(0),
    lambda x, i: torch.cumsum(x, 0, dtype=torch.float64, out=empty()),
    lambda x, i: torch.cumsum(x, 0, out=empty(torch.int32)),
    lambda x, i: torch.logcumsumexp(x, 0, out=empty(torch.float64)),
    lambda x, i: torch.searchsorted(x[0, :4], x, side="left", right=True),
    lambda x, i: torch.searchsorted(x[0, :4], i),
    lambda x, i: torch.isin(x > 1, x > 2),
    lambda x, i: x.masked_select(x[0] > 9),
    lambda x, i: x.masked_select(x),
    lambda x, i: (i - 1).bincount(),
    lambda x, i: i.bincount(x[0]),
    lambda x, i: x.index_add(1, i, x),
    lambda x, i: x.index_add(0, i, x.double()),
    lambda x, i: x.index_add(0, i.float(), x),
    lambda x, i: x.index_add(0, i, x, alpha=2),
    lambda x, i: x.index_add_(0, i, x),
    lambda x, i: x[:1].expand(4, 6).index_add_(0, i, x * 2),
    lambda x, i: x.index_reduce(0, i, x, "sum"),
    lambda x, i: x.scatter_add(0, i, x),
    lambda x, i: x.scatter_add(0, i.repeat(2)[None], x),
    lambda x, i: x.scatter_reduce(0, i[None], x, "most"),
    lambda x, i: x.scatter_(0, x.argsort(0), x),
    lambda x, i: x.scatter(0, x.argsort(0), x.double()),
    lambda x, i: x.scatter(0, x.argsort(0)[:, :2], x),
    lambda x, i: x.scatter(2, x.argsort(0), x),
    lambda x, i: x.index_add(0, i.cpu(), x),
    lambda x, i: torch.cummax(x, 0, out=(empty(torch.float64), empty(torch.int64))),
    lambda x, i: x.cummax(2),
    lambda x, i: x.cumsum(0, dtype=torch.complex64),
    lambda x, i: x.kthvalue(7),
    lambda x, i: i.to(torch.uint16).topk(1),
    lambda x, i: torch.segment_reduce(x, "most", lengths=ints([4])),
    lambda x, i: torch.segment_reduce(x, "sum", lengths=ints([4]), initial=0.5),
    lambda x, i: torch.segment_reduce(x, "sum", lengths=i),
    lambda x, i: torch.segment_reduce(x.long(), "sum", lengths=ints([4])),
]


@pytest.mark.parametrize("call", UNUSUAL_CALLS)
def test_unusual_and_wrong_calls_end_as_in_pytorch(call):
    compare(lambda: call(distinct_floats(), ints([2, 0, 2, 1])))


@pytest.mark.skipif(DEVICE == "cuda", reason="it would end the process's use of the GPU: see test_gpu.py")
@pytest.mark.parametrize("width", [1, 6])
def test_an_index_out_of_range_is_an_error(width):
    x = distinct_floats()[:, :width].contiguous()
    with switched(), pytest.raises(RuntimeError, match="CUDA error"):
        x.index_add(0, ints([0, 1, 4, 2]), x)
    with switched(), pytest.raises(RuntimeError, match="CUDA error"):
        x.scatter(0, ints([0, 1, -1, 2])[:, None].expand_as(x), x)


def test_deterministic_mode_keeps_small_calls_from_kernels_that_vary_or_refuse():
    x, i = distinct_floats(), ints([2, 0, 2, 1])
    with switched(always=False) as served, deterministic_mode():
        x.flatten()[::2].cumprod_(0), x[0].cumsum(0), x[0].logcumsumexp(0), x.median(0), x[0, 0].median(0)
        (
            x.histc(),
            i.bincount(x[:, 0]),
            x.index_reduce(1, i[:0], x[:, :0], "amin"),
            x.scatter_reduce(1, i[None], x, "prod"),
        )
        i.histc() if DEVICE == "cuda" else None  # Only a GPU has it for integers.
    scans = ["cumprod_", "cumsum", "_logcumsumexp"]
    scatters = ["index_reduce", "scatter_reduce.two"]
    assert served == sorted([*scans, *["median.dim"] * 2, "histc", "bincount", *scatters])


def test_small_calls_stay_with_pytorch():
    with switched(always=False) as served:
        for call in CALLS.values():
            outcome(lambda call=call: call(distinct_floats(), ints([2, 0, 2, 1])))
    assert served == []


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda x: x.view(4, -1).sort(), ["sort.stable"]),
        (lambda x: x.topk(5), ["topk"]),
        (lambda x: x.topk(4000, sorted=False), []),
        (lambda x: x.view(4, -1).cumsum(1), ["cumsum"]),
        (lambda x: x.view(4, -1).cumsum(0), []),
        (lambda x: x.cumprod(0), []),
        (lambda x: x.index_add(0, x.long(), x), []),
    ],
)
def test_thresholds_decide_who_serves(call, expected):
    with switched(always=False) as served:
        call(torch.ones(8192, device=DEVICE))
    assert served == expected


def test_only_the_servers_of_scatters_and_histc_run_python():
    def package_frames(call, always):
        files = set()
        with switched(always):
            sys.setprofile(lambda frame, event, argument: files.add(frame.f_code.co_filename))
            try:
                outcome(lambda: call(x, i))
            finally:
                sys.setprofile(None)
        return [file for file in files if file.startswith(cub_ext.__path__[0])]

    x, i = distinct_floats(), ints([2, 0, 2, 1])
    for name, call in CALLS.items():
        assert package_frames(call, always=False) == [], name
        assert bool(package_frames(call, always=True)) == name.startswith(
            ("index_", "scatter_add", "scatter_reduce")
        ), name


@pytest.mark.parametrize("name", CALLS)
def test_a_served_call_keeps_no_reference(name):
    x, i = distinct_floats(), ints([2, 0, 2, 1])
    with switched(), deterministic_mode():
        results = outcome(lambda: CALLS[name](x, i))
    assert [each._use_count() for each in (x, i, *results)] == [1] * (2 + len(results))


def test_an_unknown_binary_interface_switches_nothing():
    before = torch._C._dispatch_dump("aten::topk")
    with mock.patch.object(torch.Tensor, "_cdata", 1), pytest.raises(RuntimeError, match="cannot read the arguments"):
        cub_ext.torch.enable()
    assert not cub_ext.torch.is_enabled() and torch._C._dispatch_dump("aten::topk") == before


def test_enable_is_silent():
    program = "import cub_ext.torch; cub_ext.torch.enable()"
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")


def test_disable_takes_our_kernels_out():
    before = torch._C._dispatch_dump("aten::topk")
    with switched() as served:
        cub_ext.torch.enable(always=True)
        assert torch._C._dispatch_dump("aten::topk") != before
    distinct_floats().topk(1)
    assert served == [] and not cub_ext.torch.is_enabled() and torch._C._dispatch_dump("aten::topk") == before


def test_inference_mode_and_parameters():
    with torch.inference_mode():
        assert compare(lambda: distinct_floats().cumsum_(0).sort()) == ["cumsum_", "sort.stable"]
    assert compare(lambda: torch.nn.Parameter(distinct_floats()).topk(2)) == ["topk"]


def test_compiled_programs_reach_us_inside_graphs_and_at_their_breaks():
    graphs = []

    def backend(graph, inputs):
        graphs.append(graph)
        return graph.forward

    def program(x):
        return cub_ext.cumulative_sum((x + 1).unique() * 2).topk(2).values

    x, expected = ints([2, 0, 2, 1]), [12, 6]
    with switched() as served:
        assert torch.compile(program, backend=backend)(x).tolist() == expected
    assert served == ["_unique2", "topk"]
    assert not any("cub_ext/_" in (node.stack_trace or "") for graph in graphs for node in graph.graph.nodes)


def test_switching_while_another_thread_calls():
    x, stop, failures = distinct_floats(), threading.Event(), []
    expected = x.cumsum(0)

    def keep_calling():
        while not stop.is_set():
            results = outcome(lambda: x.cumsum(0))
            failures.extend([] if isinstance(results, list) and torch.equal(results[0], expected) else [results])

    thread = threading.Thread(target=keep_calling)
    thread.start()
    for _ in range(30):
        with switched():
            stop.wait(0.002)
    stop.set()
    thread.join()
    assert failures == []

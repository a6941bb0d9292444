"""`torch.ops.cub_ext`: PyTorch's own checks of an operator, gradients, and the type that NumPy lacks."""

import pytest
import torch
from support import DEVICE, needs_gpu

import cub_ext.torch  # noqa: F401 It defines the operators.

ours = torch.ops.cub_ext


def tensor(items, **options):
    return torch.tensor(items, device=DEVICE, **options)


def matrix(dtype=torch.float64):
    items = [[0.5, -1.25, 2.0], [1.5, 3.0, -0.75], [-2.5, 0.25, 1.0], [0.125, -3.5, 1.75]]
    return tensor(items, dtype=dtype, requires_grad=True)


def with_zeros():
    return tensor(
        [[2.0, 0.0, 0.0], [3.0, 4.0, 0.0], [0.0, 5.0, 1.5], [1.25, 0.5, 2.5]], dtype=torch.float64
    ).requires_grad_()


def vector():
    return matrix().detach()[:, 0].requires_grad_()


REDUCTIONS = ["sum", "prod", "min", "max", "mean"]

# Each gives an operator's arguments.
DIFFERENTIABLE = {
    "sort": lambda: (matrix(), 0, True),
    "top_k": lambda: (matrix(), 2, -1, False),
    "quantile": lambda: (matrix(), [0.0, 0.4], 0),
    "quantile/nearest": lambda: (matrix(), [0.4], 1, "nearest"),
    "median": lambda: (matrix(), 0),
    "cumulative_sum": lambda: (matrix(), 0),
    "cumulative_prod": lambda: (with_zeros(), 0),
    "cumulative_logsumexp": lambda: (matrix(), 1),
    "cumulative_min": lambda: (matrix(), 0),
    "cumulative_max": lambda: (matrix(), 1),
    "compress": lambda: (tensor([True, False, True]), matrix(), 0),
    "compress/size": lambda: (tensor([True, False, True]), matrix(), None, 4),
    "repeat": lambda: (matrix(), tensor([2, 0, 3]), 1),
    "repeat/size": lambda: (vector(), tensor([2]), None, 5),
    "bincount": lambda: (tensor([1, 0, 1, 7]), vector(), 0, 3),
    "histogram": lambda: (tensor([0.5, 2.0, 9.0, 1.0]), tensor([0.0, 1.0, 2.0]), vector()),
    "segment_reduce/lengths": lambda: (matrix(), "sum", None, tensor([2, 0]), 1),
    "bincount/unsized": lambda: (tensor([1, 0, 1, 7]), vector()),
    "index_reduce/unsized": lambda: (matrix(), tensor([1, 1, 0, 1]), "mean"),
    "index_reduce/zeros": lambda: (with_zeros(), tensor([1, 1, 0, 1]), "prod"),
    **{f"segment_reduce/{name}": lambda name=name: (matrix(), name, tensor([1, 3, 4])) for name in REDUCTIONS},
    **{f"index_reduce/{name}": lambda name=name: (matrix(), tensor([1, 0, 1, 5]), name, 2) for name in REDUCTIONS},
}

OTHERS = {
    "argsort": lambda: (matrix().detach(), 0),
    "searchsorted": lambda: (tensor([0.0, 1.0]), matrix().detach(), True),
    "isin": lambda: (tensor([[1, 2], [3, 4]]), tensor([2, 3])),
    "unique": lambda: (tensor([[3, 1], [3, 3]]),),
    "unique/size": lambda: (tensor([3, 1, 3]), 4, -1),
    "nonzero": lambda: (tensor([[0, 1], [3, 0]]),),
    "bincount/counts": lambda: (tensor([1, 0, 1]),),
    "histogram/counts": lambda: (tensor([1, 0, 1]), tensor([0, 1, 2])),
    "cumulative_sum/bytes": lambda: (tensor([1, 2], dtype=torch.uint8),),
    "cumulative_sum/scalar": lambda: (tensor(2.0, requires_grad=True),),
    "top_k/scalar": lambda: (tensor(2.0, requires_grad=True), 1),
    "sort/empty": lambda: (torch.ones(2, 0, device=DEVICE, requires_grad=True),),
}


def operator_of(case):
    return getattr(ours, case.partition("/")[0]).default


@pytest.mark.parametrize("case", [*DIFFERENTIABLE, *OTHERS])
def test_opcheck(case):
    torch.library.opcheck(operator_of(case), (DIFFERENTIABLE | OTHERS)[case]())


def test_every_operator_is_checked():
    defined = {
        name.partition("::")[2] for name in torch._C._dispatch_get_all_op_names() if name.startswith("cub_ext::")
    }
    assert defined == {case.partition("/")[0] for case in DIFFERENTIABLE | OTHERS}


@pytest.mark.parametrize("case", DIFFERENTIABLE)
def test_gradients_match_finite_differences(case):
    assert torch.autograd.gradcheck(operator_of(case), DIFFERENTIABLE[case](), fast_mode=True)


def test_items_that_tie_for_an_extreme_share_its_gradient():
    x = tensor([2.0, 2.0, 1.0], requires_grad=True)
    ours.index_reduce(x, tensor([0, 0, 0]), "max").sum().backward()
    assert x.grad.tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize("backend", ["aot_eager", pytest.param("inductor", marks=needs_gpu)])
def test_compile_needs_no_graph_break(backend):
    def program(x, groups):
        best = ours.top_k(ours.cumulative_sum(x, 0), 2)[0]
        return ours.index_reduce(best.sin(), groups, "mean", 2).sum()

    x, groups = matrix(), tensor([1, 0, 1, 1])
    results = [function(x, groups) for function in (program, torch.compile(program, fullgraph=True, backend=backend))]
    torch.testing.assert_close(results[0], results[1])
    torch.testing.assert_close(*(torch.autograd.grad(result, x) for result in results))


@pytest.mark.parametrize("length", [9, 1500])
def test_bfloat16_gives_what_float32_does(length):
    x = torch.randint(-3, 4, (3, length), generator=torch.Generator().manual_seed(1)).to(DEVICE, torch.bfloat16)
    x[1, 2], x[1, 4], x[2, 5] = -torch.nan, -0.0, torch.inf
    groups = torch.arange(length, device=DEVICE) % 5
    calls = [
        lambda x: ours.sort(x, 1, True),
        lambda x: ours.top_k(x, 4),
        lambda x: [cub_ext.sort(x), ours.median(x), ours.cumulative_sum(x), ours.isin(x, x[1, :5])],
        lambda x: ours.cumulative_max(x),
        lambda x: ours.unique(x),
        lambda x: [ours.searchsorted(cub_ext.sort(x[1]), x), ours.repeat(x, groups, 1), *ours.nonzero(x)],
        lambda x: [ours.index_reduce(x, groups, "sum", 5, 1), ours.index_reduce(x[0], groups, "mean")],
        lambda x: [ours.segment_reduce(x, "max", None, groups[:5], 1)],
    ]
    for call in calls:
        for found, wide in zip(call(x), call(x.float()), strict=True):
            expected = wide.bfloat16() if wide.is_floating_point() else wide
            torch.testing.assert_close(found, expected, rtol=0, atol=0, equal_nan=True)

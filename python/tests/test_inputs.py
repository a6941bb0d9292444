"""Unusual and wrong arguments."""

import doctest
import operator
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from support import DEVICE, Placement, array_module, to_host

import cub_ext

FUNCTIONS = [name for name in cub_ext.__all__ if name.islower()]


@pytest.fixture(params=["torch", "numpy-like"])
def place(request):
    return Placement(request.param, "dense")


@pytest.mark.parametrize("name", [*FUNCTIONS, "torch.enable", "torch.served_calls"])
def test_examples_in_docstrings(name):
    function = operator.attrgetter(name)(cub_ext)
    names = {"cub_ext": cub_ext, "cp": array_module(), "torch": torch}
    examples = doctest.DocTestParser().get_doctest(function.__doc__, names, name, None, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted > 0 and results.failed == 0


WRONG_CALLS = [
    (lambda x, i: cub_ext.sort([3, 1]), TypeError, "x must be an array"),
    (lambda x, i: cub_ext.sort(x, axis=2), IndexError, "axis 2"),
    (lambda x, i: cub_ext.argsort(x, axis=-3), ValueError, "axis -3"),
    (lambda x, i: cub_ext.sort(x, axis=1.0), TypeError, "axis"),
    (lambda x, i: cub_ext.sort(x * 1j), TypeError, "x must have .* complex"),
    (lambda x, i: cub_ext.top_k(x, 4), ValueError, "k must be between 0 and 3"),
    (lambda x, i: cub_ext.top_k(x, -1), ValueError, "k must"),
    (lambda x, i: cub_ext.top_k(x, 1, mode="most"), ValueError, "mode"),
    (lambda x, i: cub_ext.quantile(x, 1.5), ValueError, "q must"),
    (lambda x, i: cub_ext.quantile(x, float("nan")), ValueError, "q must"),
    (lambda x, i: cub_ext.quantile(x, None), TypeError, "q must"),
    (lambda x, i: cub_ext.quantile(x, 0.5, axis=(0, -2)), ValueError, "axis"),
    (lambda x, i: cub_ext.quantile(i[:0], 0.5, method="lower"), ValueError, "x has no items"),
    (lambda x, i: cub_ext.cumulative_sum(x), ValueError, "axis"),
    (lambda x, i: cub_ext.cumulative_sum(i, dtype="text"), TypeError, "dtype"),
    (lambda x, i: cub_ext.searchsorted(x, i), ValueError, "x1"),
    (lambda x, i: cub_ext.searchsorted(i, [1]), TypeError, "x2"),
    (lambda x, i: cub_ext.searchsorted(i, i, side="up"), ValueError, "side"),
    (lambda x, i: cub_ext.searchsorted(i, i, sorter=i[:1]), ValueError, "sorter"),
    (lambda x, i: cub_ext.unique(i, size=-1), ValueError, "size"),
    (lambda x, i: cub_ext.unique(i, size=2, fill_value=0.5), ValueError, "fill_value"),
    (lambda x, i: cub_ext.compress(x, x), ValueError, "condition"),
    (lambda x, i: cub_ext.compress(x[0], x, axis=0), IndexError, "condition"),
    (lambda x, i: cub_ext.repeat(x, -1), ValueError, "repeats"),
    (lambda x, i: cub_ext.repeat(x, 1.5), TypeError, "repeats"),
    (lambda x, i: cub_ext.repeat(x, i, axis=1), ValueError, "repeats has 2"),
    (lambda x, i: cub_ext.repeat(x, i - 1, axis=0), ValueError, "repeats must not be negative"),
    (lambda x, i: cub_ext.repeat(x, i + 2**62, axis=0), ValueError, "repeats"),
    (lambda x, i: cub_ext.bincount(x[0]), TypeError, "x must have an integer"),
    (lambda x, i: cub_ext.bincount(i - 1), ValueError, "x must be between"),
    (lambda x, i: cub_ext.bincount(i + 2**40), ValueError, "x must be between"),
    (lambda x, i: cub_ext.bincount(i, x[0]), ValueError, "weights"),
    (lambda x, i: cub_ext.histogram(x, 0), ValueError, "bins"),
    (lambda x, i: cub_ext.histogram(x, [2, 1]), ValueError, "bins"),
    (lambda x, i: cub_ext.histogram(x, 3, (1, 0)), ValueError, "range"),
    (lambda x, i: cub_ext.histogram(x * float("nan")), ValueError, "range of x"),
    (lambda x, i: cub_ext.segment_reduce(x), TypeError, "offsets or lengths"),
    (lambda x, i: cub_ext.segment_reduce(x, offsets=i[:0]), ValueError, "offsets"),
    (lambda x, i: cub_ext.segment_reduce(x, lengths=x[0]), TypeError, "lengths"),
    (lambda x, i: cub_ext.index_reduce(x, i, "any"), ValueError, "reduce"),
    (lambda x, i: cub_ext.index_reduce(x, i, axis=1), ValueError, "indices"),
    (lambda x, i: cub_ext.index_reduce(x, i - 1), ValueError, "indices"),
]


@pytest.mark.parametrize(("call", "error", "message"), WRONG_CALLS)
def test_an_error_names_its_argument(place, call, error, message):
    with pytest.raises(error, match=message):
        call(place(np.ones((2, 3))), place([0, 1]))


def test_tensors_that_we_cannot_read():
    x = torch.ones(3, device=DEVICE)
    with pytest.raises(ValueError, match="x must be on a CUDA device"):
        cub_ext.sort(x.to("meta"))
    with pytest.raises(ValueError, match="x2 is on meta"):
        cub_ext.isin(x, x.to("meta"))
    with pytest.raises(TypeError, match="x2 must be a torch.Tensor"):
        cub_ext.isin(x, np.ones(3))
    with pytest.raises(TypeError, match="x must be a strided"):
        cub_ext.sort(x.to_sparse())
    with pytest.raises(RuntimeError, match="x requires a gradient"):
        cub_ext.sort(x.requires_grad_())


def test_indices_out_of_range_touch_nothing_else(place):
    x, wild = place(np.arange(1.0, 5.0)), place([-(2**62), 1, 2**62, 2**32 + 1])
    rows = place(np.arange(1.0, 5.0).repeat(8).reshape(4, 8))
    place.check(cub_ext.index_reduce(x, wild, size=2), [0.0, 2.0])
    place.check(cub_ext.index_reduce(rows, wild, size=2), [[0.0] * 8, [2.0] * 8])
    place.check(cub_ext.bincount(wild, size=2), [0, 1])
    place.check(cub_ext.segment_reduce(x, offsets=wild), [1.0, 9.0, 0.0])
    place.check(cub_ext.segment_reduce(rows, offsets=place([3, 1, 9])), [[0.0] * 8, [4.0] * 8])
    place.check(cub_ext.segment_reduce(x, lengths=wild), [0.0, 1.0, 9.0, 0.0])
    place.check(cub_ext.repeat(x, wild, size=3), [2.0, 3.0, 3.0])
    assert 0 <= cub_ext.searchsorted(x, 2.5, sorter=wild) <= 4


def test_broadcast_arrays_and_arrays_of_many_dimensions():
    xp = array_module()
    read_only = xp.broadcast_to(xp.array([3, 1, 2]), (2, 3))
    assert to_host(cub_ext.sort(read_only)).tolist() == [[1, 2, 3]] * 2
    items = np.arange(2**7).reshape((2,) * 7)
    assert np.array_equal(to_host(cub_ext.cumulative_sum(xp.array(items).T, axis=3)), items.T.cumsum(3))


def test_a_negated_view_is_read_by_its_values():
    negated = torch.tensor([1 + 2j, 1 + 1j], device=DEVICE).conj().imag
    assert cub_ext.sort(negated).tolist() == [-2, -1]


class OnlyDLPack:
    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, **options):
        return self.tensor.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()


@pytest.mark.parametrize("dtype", [torch.bool, torch.bfloat16, torch.int64])
def test_an_array_that_only_speaks_dlpack_gets_such_an_array_back(dtype):
    x = torch.tensor([[3, 0, 2], [0, 5, 4]], device=DEVICE).to(dtype).t()
    assert torch.equal(torch.from_dlpack(cub_ext.sort(OnlyDLPack(x), axis=0)), x.float().sort(0).values.to(dtype))


def test_calls_from_many_threads():
    def work(seed):
        x = torch.randint(100, (3000,), generator=torch.Generator().manual_seed(seed)).to(DEVICE)
        return torch.equal(cub_ext.sort(x), x.sort().values) and torch.equal(cub_ext.bincount(x), x.bincount())

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(work, range(16)))


def test_importing_the_package_imports_no_framework():
    program = "import sys, cub_ext; sys.exit(bool({'torch', 'cupy', 'jax', 'numpy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_package_has_its_headers_and_its_types():
    assert Path(cub_ext.get_include(), "thrust_ext", "thrust_ext.cuh").is_file()
    assert all((Path(cub_ext.__file__).parent / name).is_file() for name in ("py.typed", "_core.pyi"))

"""Draws arrays, and takes them to the frameworks and back. On the simulator, the device is the CPU."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
import torch
from hypothesis import strategies as st

from cub_ext._arrays import IS_SIMULATED

DEVICE = "cpu" if IS_SIMULATED else "cuda"
needs_gpu = pytest.mark.skipif(IS_SIMULATED, reason="needs a GPU")

INTEGERS = ["uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"]
FLOATS = ["float16", "float32", "float64"]
DTYPES = ["bool", *INTEGERS, *FLOATS]

# They lie around the sizes at which the calls change their plans.
LENGTHS = [0, 1, 2, 5, 33, 200, 700, 5000] + ([] if IS_SIMULATED else [20_000, 150_000])
MOST_ITEMS = 12_000 if IS_SIMULATED else 400_000


def array_module():
    """The framework that has NumPy's functions."""
    return np if IS_SIMULATED else pytest.importorskip("cupy")


def to_host(array):
    if isinstance(array, torch.Tensor):
        return array.cpu().numpy()
    return array.get() if hasattr(array, "get") else np.asarray(array)


@dataclass
class Placement:
    """A framework, and how an array lies in its memory."""

    framework: str
    layout: str

    def upload(self, items):
        if self.framework == "torch":
            return torch.from_numpy(items.copy()).to(DEVICE)
        return array_module().array(items)

    def __call__(self, items):
        items = np.asarray(items)
        if items.ndim == 0 or self.layout == "dense":
            return self.upload(items)
        if self.layout == "transposed":
            return self.upload(items.swapaxes(0, -1).copy()).swapaxes(0, -1)
        if self.layout == "reversed" and self.framework != "torch":
            return self.upload(items[::-1].copy())[::-1]
        if self.layout == "shifted":
            return self.upload(np.concatenate([np.zeros(1, items.dtype), items.ravel()]))[1:].reshape(items.shape)
        return self.upload(np.repeat(items, 2, axis=-1))[..., ::2]

    def check(self, found, expected, **tolerances):
        assert type(found) is type(self.upload(np.zeros(1)))
        found, expected = to_host(found), np.asarray(expected)
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
        if tolerances:
            np.testing.assert_allclose(found, expected, **tolerances)
        else:
            np.testing.assert_array_equal(found, expected)


layouts = st.sampled_from(["dense", "dense", "transposed", "reversed", "shifted", "stepped"])
placements = st.builds(Placement, st.sampled_from(["torch", "numpy-like"]), layouts)
generators = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def shapes(draw, least_rank=0, most_rank=3):
    rng = draw(generators)
    rank = draw(st.sampled_from([rank for rank in (1, 2, 3, 2, 0) if least_rank <= rank <= most_rank]))
    shape = [int(rng.choice([1, 2, 3, 7, 16, 0], p=[0.15, 0.2, 0.25, 0.2, 0.15, 0.05])) for _ in range(rank)]
    if rank > 0:
        axis = rng.integers(rank)
        shape[axis] = 1
        shape[axis] = int(rng.choice([each for each in LENGTHS if each * math.prod(shape) <= MOST_ITEMS]))
    return tuple(shape)


def random_items(rng, shape, dtype, kind):
    """ "ties" are a few values, "special" ones include the type's ends, and "whole" ones have exact sums and products."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.4)
    if kind == "whole":
        values = [1, -1, 0] if dtype.kind == "f" else [1, -1, 0, 3, 101]
        weights = np.array([1, 1, 0.002, 0.1, 0.1][: len(values)])
        return np.asarray(rng.choice(values, shape, p=weights / weights.sum())).astype(dtype)
    if kind == "ties":
        return np.asarray(rng.integers(-3, 4, shape)).astype(dtype)
    if dtype.kind == "f":
        info = np.finfo(dtype)
        items = np.asarray(rng.standard_normal(shape) * 100).astype(dtype)
        special = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, info.max, info.min, info.smallest_subnormal]
    else:
        info = np.iinfo(dtype)
        items = np.asarray(rng.integers(info.min, info.max, shape, dtype, endpoint=True))
        special = [info.min, info.max, 0]
    if kind == "special":
        items = np.where(
            rng.random(shape) < rng.choice([0.01, 0.4]), rng.choice(np.array(special, dtype), shape), items
        )
    return np.asarray(items, dtype)


@st.composite
def arrays(draw, dtypes=DTYPES, kinds=("ties", "special", "special", "wide"), shape=None):
    rng = draw(generators)
    shape = draw(shapes() if shape is None else shape)
    return random_items(rng, shape, rng.choice(dtypes), rng.choice(kinds))


def axis_of(rng, items):
    rank = max(items.ndim, 1)
    longest = int(np.argmax(items.shape)) if items.ndim else 0
    return int(rng.choice([longest, longest - rank, rng.integers(rank)]))

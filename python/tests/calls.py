"""A call of each family, with its inputs."""

import numpy as np
import torch
from support import DEVICE, to_host

import cub_ext

SIZE = 3000 if DEVICE == "cpu" else 300_000
GROUPS = 1000

# None of these waits. Each takes floats, and as many indices.
CALLS = {
    "sort": lambda x, i: cub_ext.sort(x),
    "argsort": lambda x, i: cub_ext.argsort(x.reshape(100, -1), axis=0),
    "top_k": lambda x, i: cub_ext.top_k(x, 50).indices,
    "quantile": lambda x, i: cub_ext.quantile(x, [0.1, 0.5]),
    "cumulative_sum": lambda x, i: cub_ext.cumulative_sum(x, include_initial=True),
    "cumulative_logsumexp": lambda x, i: cub_ext.cumulative_logsumexp(x),
    "searchsorted": lambda x, i: cub_ext.searchsorted(cub_ext.sort(x), x),
    "isin": lambda x, i: cub_ext.isin(i, i[:50]),
    "unique": lambda x, i: cub_ext.unique_all(i, size=GROUPS).indices,
    "unique of rows": lambda x, i: cub_ext.unique(i.reshape(-1, 3), axis=0, size=GROUPS),
    "nonzero": lambda x, i: cub_ext.nonzero(i.reshape(100, -1), size=SIZE)[1],
    "compress": lambda x, i: cub_ext.compress(i, x, size=SIZE),
    "repeat": lambda x, i: cub_ext.repeat(x, i, size=SIZE),
    "bincount": lambda x, i: cub_ext.bincount(i, x, size=GROUPS),
    "histogram": lambda x, i: cub_ext.histogram(x, 100, (-2, 2))[0],
    "segment_reduce": lambda x, i: cub_ext.segment_reduce(x, "mean", lengths=i[:500]),
    "index_reduce": lambda x, i: cub_ext.index_reduce(x.reshape(-1, 30), i[: SIZE // 30], size=GROUPS),
}


def host_inputs(seed):
    rng = np.random.default_rng(seed)
    return rng.standard_normal(SIZE, "float32"), rng.integers(0, GROUPS, SIZE)


def tensors(seed):
    return [torch.from_numpy(each).to(DEVICE) for each in host_inputs(seed)]


def assert_same(found, expected):
    np.testing.assert_array_equal(to_host(found), to_host(expected))

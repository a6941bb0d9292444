"""JAX's arrays, which have 32-bit indices unless it is told otherwise."""

import numpy as np
import pytest
from calls import CALLS, assert_same, host_inputs, tensors
from support import needs_gpu

import cub_ext

jax = pytest.importorskip("jax")
jnp = jax.numpy


def jax_inputs(seed):
    x, i = host_inputs(seed)
    return jnp.asarray(x), jnp.asarray(i.astype("int32"))


@pytest.mark.parametrize("name", CALLS)
def test_calls_alone_and_under_jit(name):
    found = CALLS[name](*jax_inputs(1))
    assert isinstance(found, jax.Array) and found.dtype.itemsize <= 4
    assert_same(found, CALLS[name](*tensors(1)))
    compiled = jax.jit(lambda x, i: -CALLS[name](x * 2, i).astype("float32"))
    for seed in (2, 3):
        x, i = tensors(seed)
        assert_same(compiled(*jax_inputs(seed)), -CALLS[name](x * 2, i).float())


def test_calls_that_wait_work_outside_jit_alone():
    x = jnp.asarray([7, 3, 7])
    found = cub_ext.unique_all(x)
    assert all(isinstance(each, jax.Array) and each.dtype == "int32" for each in found)
    assert [each.tolist() for each in found] == [[3, 7], [1, 0], [1, 0, 1], [1, 2]]
    with pytest.raises(TypeError, match="needs size="):
        jax.jit(cub_ext.unique_values)(x)


def test_results_that_wait_are_new_arrays():
    first, second = (cub_ext.bincount(jnp.zeros(1, "int32"), jnp.full(1, weight)) for weight in (1.0, 2.0))
    assert (first.tolist(), second.tolist(), jnp.zeros(1).tolist(), jnp.empty(1).shape) == ([1], [2], [0], (1,))


def test_vmap_and_64_bit_types():
    rows = np.array([[3, 1, 2], [5, 6, 4]])
    assert jax.vmap(cub_ext.argsort)(jnp.asarray(rows)).tolist() == [[1, 2, 0], [2, 0, 1]]
    with jax.enable_x64():
        assert cub_ext.argsort(jnp.asarray(rows, "int32")).dtype == "int64"
        assert cub_ext.cumulative_sum(jnp.asarray([2**40, 1])).tolist() == [2**40, 2**40 + 1]


def test_bfloat16_empty_and_zero_dimensional_arrays():
    assert cub_ext.sort(jnp.asarray([2, 1], jnp.bfloat16)).tolist() == [1, 2]
    assert cub_ext.sort(jnp.zeros((2, 0))).shape == (2, 0)
    assert cub_ext.bincount(jnp.zeros(0, "int32"), size=2).tolist() == [0, 0]
    assert cub_ext.median(jnp.asarray(2.0)).tolist() == 2


def test_errors_name_their_arguments():
    x = jnp.ones(3)
    with pytest.raises(ValueError, match="k must be"):
        cub_ext.top_k(x, 4)
    with pytest.raises(TypeError, match="x2 must be"):
        cub_ext.isin(x, [1.0])
    with pytest.raises(TypeError, match="x must have"):
        cub_ext.sort(x * 1j)


@needs_gpu
def test_an_array_on_the_host_is_refused():
    with pytest.raises(ValueError, match="x must be on a CUDA device"):
        cub_ext.sort(jax.device_put(np.ones(3), jax.devices("cpu")[0]))

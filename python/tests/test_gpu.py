"""What the simulator cannot show: streams, graphs, allocators, large arrays, and the frameworks that need a GPU."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from support import needs_gpu, to_host

import cub_ext

pytestmark = needs_gpu

SIZE = 300_000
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
    return [torch.from_numpy(each).cuda() for each in host_inputs(seed)]


def assert_same(found, expected):
    np.testing.assert_array_equal(to_host(found), to_host(expected))


def keep_busy(stream):
    with torch.cuda.stream(stream):
        torch.cuda._sleep(50_000_000)


@pytest.mark.parametrize("name", CALLS)
def test_calls_follow_pytorchs_stream_and_do_not_wait(name):
    fresh, inputs, stream = tensors(1), tensors(2), torch.cuda.Stream()
    with torch.cuda.stream(stream):
        stream.wait_stream(torch.cuda.default_stream())
        expected = CALLS[name](*fresh)
        CALLS[name](*inputs)  # The allocator now has the memory.
        keep_busy(stream)
        torch._foreach_copy_(inputs, fresh)
        found = CALLS[name](*inputs)
        assert not stream.query()
        assert_same(found, expected)


@pytest.mark.parametrize("name", CALLS)
def test_calls_follow_cupys_stream_and_do_not_wait(name):
    cp = pytest.importorskip("cupy")
    expected = CALLS[name](*tensors(1))
    with cp.cuda.Stream(non_blocking=True) as stream:
        fresh, inputs = ([cp.array(each) for each in host_inputs(seed)] for seed in (1, 2))
        CALLS[name](*inputs), CALLS[name](*inputs)
        keep_busy(torch.cuda.ExternalStream(stream.ptr))
        for target, source in zip(inputs, fresh, strict=True):
            target.data.copy_from_device_async(source.data, source.nbytes)
        found = CALLS[name](*inputs)
        assert isinstance(found, cp.ndarray) and not stream.done
        assert_same(found, expected)


@pytest.mark.parametrize("name", CALLS)
def test_a_graph_replays_on_new_items(name):
    inputs, graph = tensors(1), torch.cuda.CUDAGraph()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda.synchronize()
        graph.capture_begin()
        found = CALLS[name](*inputs)
        graph.capture_end()
    for seed in (2, 3):
        torch._foreach_copy_(inputs, tensors(seed))
        graph.replay()
        assert_same(found, CALLS[name](*inputs))


def test_cupy_captures_calls():
    cp = pytest.importorskip("cupy")
    with cp.cuda.Stream(non_blocking=True) as stream:
        x = cp.array(host_inputs(1)[0])
        stream.begin_capture()
        found = cub_ext.sort(x)
        graph = stream.end_capture()
        x.set(host_inputs(2)[0])
        graph.launch(stream)
        assert_same(found, np.sort(host_inputs(2)[0]))


def test_a_call_that_would_wait_says_so_in_a_capture():
    x = tensors(1)[1]
    with torch.cuda.graph(torch.cuda.CUDAGraph()), pytest.raises(RuntimeError, match="pass size="):
        cub_ext.nonzero(x)


def test_the_switch_runs_in_a_graph():
    (x, i), graph = tensors(1), torch.cuda.CUDAGraph()

    def program():
        return x.sort().values.topk(9).values, torch.zeros(GROUPS, device="cuda").index_add_(0, i, x.round()).cumsum(0)

    cub_ext.torch.enable(always=True)
    try:
        with torch.cuda.graph(graph):
            found = program()
    finally:
        cub_ext.torch.disable()
    x.copy_(tensors(2)[0])
    graph.replay()
    torch.testing.assert_close(found, program(), rtol=0, atol=0)


@pytest.mark.parametrize("name", CALLS)
def test_results_repeat_bit_for_bit(name):
    inputs = tensors(1)
    first = CALLS[name](*inputs).view(torch.uint8)
    assert all(torch.equal(CALLS[name](*inputs).view(torch.uint8), first) for _ in range(20))


def test_scratch_comes_from_pytorchs_allocator_and_goes_back():
    x = torch.rand(1 << 22, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    cub_ext.sort(x)
    assert torch.cuda.max_memory_allocated() >= before + 2 * x.nbytes
    assert torch.cuda.memory_allocated() == before


def test_a_lack_of_scratch_is_cupys_own_error():
    cp = pytest.importorskip("cupy")
    x, pool = cp.zeros(1 << 22, "float32"), cp.cuda.MemoryPool()
    pool.set_limit(size=x.nbytes * 3 // 2)  # Room for the result alone.
    with cp.cuda.using_allocator(pool.malloc), pytest.raises(cp.cuda.memory.OutOfMemoryError):
        cub_ext.sort(x)


def test_arrays_on_the_host_are_refused():
    for items in (np.ones(3), torch.ones(3)):
        with pytest.raises(ValueError, match="x must be on a CUDA device"):
            cub_ext.sort(items)


@pytest.mark.parametrize("name", CALLS)
def test_jax_gets_its_own_arrays_with_32_bit_indices(name):
    jax = pytest.importorskip("jax")
    x, i = host_inputs(1)
    found = CALLS[name](jax.numpy.asarray(x), jax.numpy.asarray(i.astype("int32")))
    assert isinstance(found, jax.Array) and found.dtype.itemsize <= 4
    assert_same(found, CALLS[name](*tensors(1)))


def test_jax_results_are_new_arrays():
    jnp = pytest.importorskip("jax.numpy")
    first, second = (cub_ext.median(jnp.asarray(np.float32([number]))) for number in (1, 2))
    assert (float(first), float(second), float(jnp.zeros(()))) == (1, 2, 0)
    assert cub_ext.sort(jnp.asarray([2, 1], jnp.bfloat16)).tolist() == [1, 2]


def test_arrays_of_more_than_2_to_the_31_items():
    count = 2**31 + 5
    if torch.cuda.mem_get_info()[0] < 20 * count:
        pytest.skip("needs 43 GB")
    x = torch.zeros(count, dtype=torch.uint8, device="cuda")
    x[-2] = 9
    assert cub_ext.nonzero(x)[0].tolist() == [count - 2]
    assert cub_ext.bincount(x, size=10).tolist() == [count - 1, *[0] * 8, 1]
    assert cub_ext.sort(x)[-2:].tolist() == [0, 9]
    assert cub_ext.cumulative_sum(x.view(torch.bool).fill_(True))[-1] == count
    torch.cuda.empty_cache()


def test_many_float32_items_keep_their_nans_apart():
    x = torch.ones(2**24 + 9, device="cuda")
    assert cub_ext.unique_values(x).tolist() == [1]
    x[0] = x[-1] = torch.nan
    assert cub_ext.unique_counts(x).counts.tolist() == [len(x) - 2, 1, 1]


def test_the_switch_fails_on_an_index_out_of_range_as_pytorch_does():
    program = """if True:
        import torch, cub_ext.torch
        cub_ext.torch.enable(always=True)
        torch.zeros(4, device="cuda").index_add_(0, torch.tensor([4], device="cuda"), torch.ones(1, device="cuda"))
        torch.cuda.synchronize()"""
    errors = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "device-side assert triggered" in errors and "cub_ext: block" in errors

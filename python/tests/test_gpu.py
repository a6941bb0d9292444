"""What the simulator cannot show: streams, graphs, allocators, large arrays, and CuPy."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from calls import CALLS, GROUPS, assert_same, host_inputs, tensors
from support import needs_gpu

import cub_ext

pytestmark = needs_gpu


def keep_busy(stream):
    with torch.cuda.stream(stream):
        torch.cuda._sleep(100_000_000)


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

"""Builds the extension, checks it against PyTorch, and times the two. Needs a GPU.

The timings are rows for benchmarks/report.py.
"""

import statistics
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from torch.utils import cpp_extension

HERE = Path(__file__).resolve().parent
ours = torch.ops.cub_ext


def check(size: int, dtype: torch.dtype) -> None:
    items = torch.randn(size + 1, device="cuda").to(dtype)[1:]  # Off alignment.
    mask = torch.rand(size, device="cuda") < 0.3
    assert torch.equal(ours.masked_select(items, mask), torch.masked_select(items, mask))
    sums = ours.cumsum(items)
    exact = items.cpu().double().cumsum(0)
    torch.testing.assert_close(sums.cpu().double(), exact, rtol=torch.finfo(dtype).eps, atol=0.01)
    assert all(torch.equal(ours.cumsum(items), sums) for _ in range(20))


def same(found: Sequence[torch.Tensor], expected: Sequence[torch.Tensor]) -> bool:
    return all(torch.equal(a, b) for a, b in zip(found, expected, strict=True))


def check_order(size: int, dtype: torch.dtype) -> None:
    keys = torch.randint(-300, 300, (size + 1,), device="cuda").to(dtype)[1:]  # With ties, and off alignment.
    for descending in (False, True):
        values, positions = torch.sort(keys, stable=True, descending=descending)
        assert same(ours.sort(keys, descending), (values, positions))
        assert torch.equal(ours.argsort(keys, descending), positions)
        for k in (0, min(size, 100), size // 3):
            assert same(ours.topk(keys, k, descending), (values[:k], positions[:k]))
    ascending = torch.sort(keys[: (size + 1) // 2]).values
    for right in (False, True):
        assert torch.equal(ours.searchsorted(ascending, keys, right), torch.searchsorted(ascending, keys, right=right))


def microseconds(call: Callable[[], object]) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    call()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) * 1000


def measure(name: str, call: Callable[[], object], peer: Callable[[], object], agrees: bool) -> None:
    times = [(microseconds(call), microseconds(peer)) for _ in range(15)]
    medians = [f"{statistics.median(column):.2f}" for column in zip(*times, strict=True)]
    print(f"pytorch/{name}", "compute", *medians, 0, 0, "same" if agrees else "DIFFERENT", sep="\t")


def measure_order(label: str, keys: torch.Tensor) -> None:
    """PyTorch's sorts are stable here, as ours are. Its top-k may choose other positions among ties."""
    sort, peer_sort = partial(ours.sort, keys), partial(torch.sort, keys, stable=True)
    measure(f"sort, {label}", sort, peer_sort, same(sort(), peer_sort()))
    argsort, peer_argsort = partial(ours.argsort, keys), partial(torch.argsort, keys, stable=True)
    measure(f"argsort, {label}", argsort, peer_argsort, torch.equal(argsort(), peer_argsort()))
    top, peer_top = partial(ours.topk, keys, 100), partial(torch.topk, keys, 100)
    values, positions = top()
    measure(f"topk of 100, {label}", top, peer_top, same((values, keys[positions]), [peer_top()[0]] * 2))
    ascending = sort()[0]
    search, peer_search = partial(ours.searchsorted, ascending, keys), partial(torch.searchsorted, ascending, keys)
    measure(f"searchsorted, {label}", search, peer_search, torch.equal(search(), peer_search()))


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("This needs a GPU, and there is none.")
    cpp_extension.load(
        "cub_ext_torch",
        [str(HERE / "extension.cu")],
        extra_include_paths=[str(HERE.parents[1])],
        is_python_module=False,
    )
    torch.manual_seed(1)
    with torch.cuda.stream(torch.cuda.Stream()):
        for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64):
            for size in (0, 1, 1000, 3_000_000):
                check(size, dtype)
        for dtype in (torch.float32, torch.int64):
            for size in (0, 1, 1000, 3_000_000):
                check_order(size, dtype)
    for dtype, label in ((torch.float32, "f32"), (torch.bfloat16, "bf16")):
        items = torch.randn(2**27, device="cuda", dtype=dtype)
        mask = items > 0
        exact = items.double().cumsum(0)
        is_close = torch.allclose(ours.cumsum(items).double(), exact, rtol=torch.finfo(dtype).eps, atol=1.0)
        measure(f"cumsum, {label}", partial(ours.cumsum, items), partial(torch.cumsum, items, 0), is_close)
        select, peer = partial(ours.masked_select, items, mask), partial(torch.masked_select, items, mask)
        measure(f"masked_select, {label}", select, peer, torch.equal(select(), peer()))
    measure_order("f32", torch.randn(2**27, device="cuda"))
    measure_order("i64", torch.randint(-(2**61), 2**61, (2**27,), device="cuda"))


if __name__ == "__main__":
    main()

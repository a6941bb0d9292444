"""Builds the extension, checks it against PyTorch, and times the two. Needs a GPU.

The timings are rows for benchmarks/report.py.
"""

import statistics
import sys
from collections.abc import Callable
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


def microseconds(call: Callable[[], torch.Tensor]) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    call()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) * 1000


def measure(name: str, call: Callable[[], torch.Tensor], peer: Callable[[], torch.Tensor], agrees: bool) -> None:
    times = [(microseconds(call), microseconds(peer)) for _ in range(15)]
    medians = [f"{statistics.median(column):.2f}" for column in zip(*times, strict=True)]
    print(f"pytorch/{name}", "compute", *medians, 0, 0, "same" if agrees else "DIFFERENT", sep="\t")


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
    for dtype, label in ((torch.float32, "f32"), (torch.bfloat16, "bf16")):
        items = torch.randn(2**27, device="cuda", dtype=dtype)
        mask = items > 0
        exact = items.double().cumsum(0)
        is_close = torch.allclose(ours.cumsum(items).double(), exact, rtol=torch.finfo(dtype).eps, atol=1.0)
        measure(f"cumsum, {label}", partial(ours.cumsum, items), partial(torch.cumsum, items, 0), is_close)
        select, peer = partial(ours.masked_select, items, mask), partial(torch.masked_select, items, mask)
        measure(f"masked_select, {label}", select, peer, torch.equal(select(), peer()))


if __name__ == "__main__":
    main()

"""Times unchanged PyTorch code with and without `cub_ext.torch.enable()`. Needs a GPU, and the package installed.

operators  Large calls without the thresholds, and their results' agreement.
programs   A training step of PyTorch Geometric, and sampling from logits.
host       What small calls cost the host.
sweep      Thousands of shapes, as tab-separated rows, and then the worst. With --always, this shows where the
           thresholds in python/src/switch/thresholds.hpp belong.
"""

import argparse
import contextlib
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import torch
from torch import Tensor

import cub_ext.torch

Program = Callable[[], Any]
Case = tuple[str, Program]

LARGE = 1 << 26
SWEPT_SIZES = [1 << bits for bits in range(12, 25, 2)]
CYCLES_PER_MICROSECOND = 2000


class Times(NamedTuple):
    """Microseconds for one call. If the call waits for the GPU, both include the other's work."""

    gpu: float
    host: float


def time_batch(program: Program, calls: int, head_start: float) -> Times:
    """The GPU sleeps for the `head_start`, so that it does not have to wait for the host."""
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.cuda._sleep(int(head_start * CYCLES_PER_MICROSECOND))
    start.record()
    began = time.perf_counter()
    for _ in range(calls):
        program()
    host = (time.perf_counter() - began) * 1e6
    stop.record()
    stop.synchronize()
    return Times(start.elapsed_time(stop) * 1000 / calls, host / calls)


def time_program(program: Program, batches: int, *, waits: bool = False) -> Times:
    """The medians of some batches of calls. Slow programs get fewer calls."""
    program()
    first = time_batch(program, 1, 0)
    if first.gpu > 1000 * batches:
        return first
    calls = max(1, min(8, int(300 / first.gpu)))
    head_start = 0 if waits else 1.5 * calls * first.host + 30
    times = [time_batch(program, calls, head_start) for _ in range(batches)]
    return Times(statistics.median(each.gpu for each in times), statistics.median(each.host for each in times))


@contextlib.contextmanager
def setting(*, switched: bool = False, always: bool = False, deterministic: bool = False) -> Iterator[None]:
    torch.use_deterministic_algorithms(deterministic)
    if switched:
        cub_ext.torch.enable(always=always)
    yield
    cub_ext.torch.disable()
    torch.use_deterministic_algorithms(False)


def numbers(shape: tuple[int, ...], dtype: torch.dtype = torch.float32) -> Tensor:
    if dtype.is_floating_point:
        return torch.randn(shape, device="cuda", dtype=dtype)
    return torch.randint(torch.iinfo(dtype).min, torch.iinfo(dtype).max, shape, device="cuda", dtype=dtype)


def indices(count: int, groups: int, spread: str = "even") -> Tensor:
    """A "zipf" group's share falls with one over its rank. Its number is random."""
    if spread == "zipf":
        ranks = (groups + 1) ** torch.rand(count, device="cuda", dtype=torch.float64)
        return torch.randperm(groups, device="cuda")[(ranks.long() - 1).clamp_(0, groups - 1)]
    if spread == "sorted":
        return torch.arange(count, device="cuda") * groups // count
    return torch.randint(groups, (count,), device="cuda")


def segment_lengths(count: int, segments: int) -> Tensor:
    return indices(count, segments).bincount(minlength=segments)


def index_add(rows: int, width: int, groups: int, spread: str, dtype: torch.dtype = torch.float32) -> Program:
    trailing = (width,) if width > 1 else ()
    target = torch.zeros(groups, *trailing, device="cuda", dtype=dtype)
    return partial(target.index_add, 0, indices(rows, groups, spread), numbers((rows, *trailing), dtype))


# ---- Large calls.


def large_cases() -> Iterator[Case]:
    x = numbers((LARGE,))
    yield "`sort` of `int64` ids below a million", partial(torch.sort, indices(LARGE, 10**6), stable=True)
    yield "`sort` of floats", partial(torch.sort, x, stable=True)
    yield "`sort` of rows of 8,192", partial(torch.sort, x.view(-1, 8192), stable=True)
    yield "`topk`, 100 of all", lambda: x.topk(100).values
    yield "`topk`, 8 of each row of 256", lambda: x.view(-1, 256).topk(8).values
    yield "`median`", x.median
    yield "`kthvalue`", lambda: x.kthvalue(LARGE // 3).values
    yield "`cumsum` of rows of 32", partial(x.view(-1, 32).cumsum, 1)
    yield "`cumsum` along the first axis, 4,096 wide", partial(x.view(-1, 4096).cumsum, 0)
    yield "`cummax`", partial(x.cummax, 0)
    lengths = segment_lengths(LARGE, LARGE // 64)
    yield "`segment_reduce`, about 64 each", partial(torch.segment_reduce, x, "sum", lengths=lengths, unsafe=True)
    yield "`repeat_interleave`, about 64 each", partial(torch.repeat_interleave, lengths)
    yield "`masked_select` of half", partial(x.masked_select, x > 0)
    yield "`searchsorted` in a million", partial(torch.searchsorted, x[: 10**6].sort().values, x)
    yield "`index_add` into a million, even", index_add(LARGE, 1, 10**6, "even")
    yield "`index_add` into a million, Zipf", index_add(LARGE, 1, 10**6, "zipf")
    yield "`index_add` of 524,288 rows of 128 into 16,384, Zipf", index_add(1 << 19, 128, 1 << 14, "zipf")
    few = indices(LARGE, 1000)
    yield "`unique` of 1,000 values, with inverse and counts", partial(few.unique, True, True, True)
    yield "`isin` 1,000 values", partial(torch.isin, indices(LARGE, 10**6), indices(1000, 10**6))
    yield "`bincount` of 1,000 values", few.bincount


def time_operators() -> None:
    print("| Call | PyTorch | Ours | Deterministic mode: PyTorch | Ours |\n" + "|---" * 5 + "|")
    for name, program in large_cases():
        columns, expected = [], program()
        for deterministic, switched in product((False, True), repeat=2):
            with setting(switched=switched, always=True, deterministic=deterministic):
                columns.append(f"{time_program(program, batches=9).gpu:,.0f}")
                if switched:  # PyTorch's own sums of millions of floats are this far off.
                    torch.testing.assert_close(
                        program(), expected, rtol=1e-3, atol=0.5 if "index_add" in name else 0.01
                    )
        print(f"| {name} | {' | '.join(columns)} |")


# ---- Whole programs.


def training_step(layer_name: str) -> Program:
    """Two layers on a graph of 100,000 nodes and 2 million edges, whose degrees follow a power law."""
    from torch_geometric import nn

    nodes, edge_count, features, classes = 100_000, 2_000_000, 128, 16
    edges = torch.stack([indices(edge_count, nodes, "zipf"), indices(edge_count, nodes, "zipf")])
    x, labels = numbers((nodes, features)), indices(nodes, classes)
    layer = getattr(nn, layer_name)
    layers = torch.nn.ModuleList([layer(features, features), layer(features, classes)]).cuda()
    optimizer = torch.optim.Adam(layers.parameters())

    def step() -> None:
        optimizer.zero_grad()
        logits = layers[1](layers[0](x, edges).relu(), edges)
        torch.nn.functional.cross_entropy(logits, labels).backward()
        optimizer.step()

    return step


def sample(logits: Tensor, k: int = 50, p: float = 0.9) -> Tensor:
    """Filters by top-k and then by top-p, each over the whole vocabulary, as text generation commonly does."""
    logits = logits.masked_fill(logits < logits.topk(k).values[:, -1:], -torch.inf)
    ascending, order = logits.sort()
    is_dropped = ascending.softmax(-1).cumsum(-1) <= 1 - p
    is_dropped[:, -1] = False
    logits = logits.masked_fill(is_dropped.scatter(1, order, is_dropped), -torch.inf)
    return torch.multinomial(logits.softmax(-1), 1)


def time_programs() -> None:
    print(
        "| Program | PyTorch | With the switch | Deterministic PyTorch | Deterministic, with the switch |\n"
        + "|---" * 5
        + "|"
    )
    programs = {f"Training step, `{name}`": training_step(name) for name in ("GCNConv", "SAGEConv")}
    for dtype in (torch.float32, torch.bfloat16):
        programs[f"Sampling from 64 x 151,936 `{name_of(dtype)}` logits"] = partial(
            sample, numbers((64, 151_936), dtype) * 3
        )
    for name, program in programs.items():
        columns = []
        for deterministic, switched in product((False, True), repeat=2):
            with setting(switched=switched, deterministic=deterministic):
                program()
                columns.append(f"{time_program(program, batches=21, waits=True).gpu:,.0f}")
        print(f"| {name} | {' | '.join(columns)} |")


# ---- The sweep. A name is a family, and then the numbers that its threshold gets.


def name_of(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def row_shapes(size: int) -> list[tuple[int, int]]:
    lengths = [length for length in (8, 32, 128, 512, 1024, 2048, 4096, 8192, 32768, 262144) if length < size]
    return [(size // length, length) for length in [*lengths, size]]


def order_cases(size: int) -> Iterator[Case]:
    for dtype in (torch.float32, torch.bfloat16, torch.float64, torch.uint8, torch.int32, torch.int64):
        items = numbers((size,), dtype)
        for rows, length in row_shapes(size):
            x, shape = items.view(rows, length), f"{name_of(dtype)} {rows} {length}"
            yield f"sort {shape}", x.sort
            if dtype in (torch.float32, torch.bfloat16, torch.int64):
                for k in sorted({k for k in (1, 8, 64, 1024) if k < length} | {length // 2}):
                    yield f"topk {shape} {k}", partial(x.topk, k)
                yield f"topk_unsorted {shape} {length // 4}", partial(x.topk, length // 4, largest=False, sorted=False)
                if length <= 262144:
                    yield f"median {shape}", partial(x.median, 1)
            if dtype is torch.float32:
                masked = x.masked_fill(x < 2, -torch.inf)
                yield f"sort_masked {shape}", masked.sort
                yield f"sort_of_few {shape}", x.round().sort
                yield (
                    f"topk_ascending {shape} {min(length // 2, 64)}",
                    partial(x.sort().values.topk, min(length // 2, 64)),
                )
        yield f"whole_median {name_of(dtype)} 1 {size}", items.median


def scan_cases(size: int) -> Iterator[Case]:
    kinds = [("cumsum", torch.float32), ("cumsum", torch.bfloat16), ("cumsum", torch.int64), ("cumprod", torch.float32)]
    kinds += [
        ("cumprod", torch.bfloat16),
        ("logcumsumexp", torch.float32),
        ("cummax", torch.float32),
        ("cummax", torch.int32),
    ]
    for (name, dtype), length in product(kinds, (2, 8, 32, 256, 2048, 16384, 131072, size)):
        if length > size or (name == "cummax" and length > 262144):
            continue
        items = numbers((size,), dtype)
        for inner in {1, min(16, size // length), size // length} if length <= 16384 else {1}:
            x = items.view(-1, length, inner)
            yield f"{name} {name_of(dtype)} {len(x)} {length} {inner}", partial(getattr(x, name), 1)


def set_cases(size: int) -> Iterator[Case]:
    for dtype, other in product((torch.float32, torch.int64), (4, 64, 4096, 1 << 18, size)):
        x, tests = numbers((size,), dtype), numbers((other,), dtype).sort().values
        yield f"searchsorted {name_of(dtype)} {size} {other}", partial(torch.searchsorted, tests, x)
        yield (
            f"searchsorted_ascending {name_of(dtype)} {size} {other}",
            partial(torch.searchsorted, tests, x.sort().values),
        )
        yield f"isin {name_of(dtype)} {size} {other}", partial(torch.isin, x, tests)
    for dtype, distinct in product((torch.int32, torch.int64), (100, 10_000, size)):
        x, shape = indices(size, distinct).to(dtype), f"{name_of(dtype)} {size} {distinct}"
        yield f"unique {shape}", x.unique
        yield f"unique_inverse {shape}", partial(x.unique, return_inverse=True)
        yield f"bincount {shape}", x.bincount
        yield f"bincount_weights {shape}", partial(x.bincount, numbers((size,)))
    for percent in (1, 50, 100):
        mask = indices(size, 100) < percent
        yield f"masked_select float32 {size} {percent}", partial(numbers((size,)).masked_select, mask)
    for each in (1, 4, 64, 1024):
        lengths = segment_lengths(size, size // each)
        yield f"repeat int64 {len(lengths)} {each}", partial(torch.repeat_interleave, lengths)
    for dtype, width, each in product((torch.float32, torch.bfloat16), (1, 4, 64), (2, 32, 1024)):
        rows = size // width
        if rows >= each:
            offsets = torch.nn.functional.pad(segment_lengths(rows, rows // each).cumsum(0), (1, 0))
            x = numbers((rows, width) if width > 1 else (rows,), dtype)
            yield (
                f"segments {name_of(dtype)} {rows} {width} {each}",
                partial(torch.segment_reduce, x, "sum", offsets=offsets),
            )


def scatter_cases(size: int) -> Iterator[Case]:
    size *= 4
    for width, each, spread in product((1, 4, 16, 128, 1024), (1, 16, 256, 16384), ("even", "sorted")):
        rows = size // width
        if rows < each:
            continue
        groups = rows // each
        index = indices(rows, groups, spread)
        for dtype in (torch.float32, torch.bfloat16, torch.int64) if each < 16384 else (torch.float32,):
            source = numbers((rows, width) if width > 1 else (rows,), dtype)
            target = source.new_zeros(groups, *source.shape[1:])
            expanded = index[:, None].expand_as(source) if width > 1 else index
            shape = f"{name_of(dtype)} {rows} {width} {groups} {spread}"
            yield f"index_add {shape}", partial(target.index_add_, 0, index, source)
            if dtype is torch.float32:
                yield f"scatter_add {shape}", partial(target.scatter_add_, 0, expanded, source)
                yield f"scatter_max {shape}", partial(target.scatter_reduce_, 0, expanded, source, "amax")


WAITING = re.compile("unique|bincount|masked_select|repeat|isin")


# The switch's promise: how many times as long a call may take on the GPU, and how many microseconds longer on the host.
MOST_GPU_RATIO = 1.05
MOST_HOST_EXCESS = 6

# The host's speed drifts. So a case that breaks the promise gets up to so many rounds, and the least times count.
MOST_ROUNDS = 5


class Comparison(NamedTuple):
    stock: Times
    ours: Times
    is_served: bool

    @property
    def gpu_ratio(self) -> float:
        return self.ours.gpu / self.stock.gpu

    @property
    def host_excess(self) -> float:
        return self.ours.host - self.stock.host

    def breaks_promise(self) -> bool:
        return self.gpu_ratio > MOST_GPU_RATIO or self.host_excess > MOST_HOST_EXCESS

    def least_with(self, other: "Comparison") -> "Comparison":
        stock = Times(min(self.stock.gpu, other.stock.gpu), min(self.stock.host, other.stock.host))
        ours = Times(min(self.ours.gpu, other.ours.gpu), min(self.ours.host, other.ours.host))
        return Comparison(stock, ours, self.is_served)


def compare(programs: dict[str, Program], always: bool, deterministic: bool) -> dict[str, Comparison]:
    def time_case(name: str) -> Times:
        return time_program(programs[name], batches=3, waits=bool(WAITING.match(name)))

    with setting(deterministic=deterministic):
        stock = {name: time_case(name) for name in programs}
    comparisons = {}
    with setting(switched=True, always=always, deterministic=deterministic):
        for name in programs:
            served_before = cub_ext.torch.served_calls()
            ours = time_case(name)
            comparisons[name] = Comparison(stock[name], ours, cub_ext.torch.served_calls() != served_before)
    return comparisons


def confirmed(name: str, program: Program, comparison: Comparison, deterministic: bool) -> Comparison:
    """Times both sides of a case that breaks the promise again, one right after the other."""
    for _ in range(MOST_ROUNDS - 1):
        if not comparison.breaks_promise():
            break
        comparison = comparison.least_with(compare({name: program}, False, deterministic)[name])
    return comparison


def print_worst(title: str, comparisons: dict[str, Comparison]) -> None:
    slower = sorted((each.gpu_ratio, name) for name, each in comparisons.items() if each.gpu_ratio > MOST_GPU_RATIO)
    later = sorted(
        (each.host_excess, name) for name, each in comparisons.items() if each.host_excess > MOST_HOST_EXCESS
    )
    print(f"Of {len(comparisons)} cases that are {title}, {len(slower)} take over 5% longer on the GPU.")
    for ratio, name in reversed(slower[-10:]):
        print(f"  {ratio:.2f} times: {name}")
    print(f"{len(later)} take over {MOST_HOST_EXCESS} microseconds longer on the host.")
    for excess, name in reversed(later[-10:]):
        print(f"  {excess:.1f} more: {name}")


def sweep(pattern: str, always: bool, deterministic: bool) -> None:
    print("case", "PyTorch: GPU", "ours: GPU", "PyTorch: host", "ours: host", "served", sep="\t")
    results: dict[str, Comparison] = {}
    for cases, size in product((order_cases, scan_cases, set_cases, scatter_cases), SWEPT_SIZES):
        if not re.search(pattern, f"{cases.__name__} {size}"):
            continue
        programs = dict(cases(size))
        found = compare(programs, always, deterministic)
        if not always:
            found = {name: confirmed(name, programs[name], first, deterministic) for name, first in found.items()}
        for name, (stock, ours, is_served) in found.items():
            print(name, *(f"{each:.1f}" for each in (stock.gpu, ours.gpu, stock.host, ours.host)), is_served, sep="\t")
        results |= found
    print_worst("handed over", {name: each for name, each in results.items() if not each.is_served})
    print_worst("served", {name: each for name, each in results.items() if each.is_served})


def small_cases() -> Iterator[Case]:
    x, index = numbers((8, 32)), indices(8, 8)
    yield "`sort`, handed over", x.sort
    yield "`topk`, handed over", partial(x.topk, 4)
    yield "`cumsum`, handed over", partial(x.cumsum, 1)
    yield "`median`, handed over", partial(x.median, 1)
    yield "`index_add_`, handed over", partial(x.clone().index_add_, 0, index, x)
    yield "`scatter_add_`, handed over", partial(x.clone().scatter_add_, 0, index[:, None], x)
    few, ids = indices(256, 100), indices(4096, 100)
    yield "`unique`, handed over", few.unique
    yield "`bincount`, handed over", few.bincount
    yield "`isin`, handed over", partial(torch.isin, few, few[:4])
    yield "`repeat_interleave`, handed over", partial(torch.repeat_interleave, few)
    rows = numbers((4, 8192))
    yield "`sort`, served", rows.sort
    yield "`topk`, served", partial(rows.topk, 4)
    yield "`cumsum`, served", partial(rows.cumsum, 1)
    yield "`cummax`, served", partial(rows.cummax, 1)
    yield "`unique`, served", ids.unique
    yield "`bincount`, served", ids.bincount
    yield "`repeat_interleave`, served", partial(torch.repeat_interleave, ids)
    yield "`isin`, served", partial(torch.isin, ids, ids[:100])


def time_small_calls() -> None:
    print("| Small call, on the host | PyTorch | With the switch |\n|---|---|---|")
    for name, program in small_cases():
        times: dict[bool, list[float]] = {False: [], True: []}
        for switched in (False, True) * 5:  # The two take turns, and the least time counts, as the host is noisy.
            with setting(switched=switched):
                times[switched] += [time_batch(program, 20, 0).host for _ in range(4)]
        print(f"| {name} | {min(times[False]):.1f} | {min(times[True]):.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["operators", "programs", "host", "sweep"])
    parser.add_argument(
        "--only", default="", help="a pattern for the sweep's families and sizes, such as 'scan.* 4096'"
    )
    parser.add_argument("--always", action="store_true", help="sweep without the thresholds")
    parser.add_argument("--deterministic", action="store_true", help="sweep in PyTorch's deterministic mode")
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("This needs a GPU, and there is none.")
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}. Times are in microseconds.")
    parts: dict[str, Callable[[], None]] = {
        "operators": time_operators,
        "programs": time_programs,
        "host": time_small_calls,
    }
    parts["sweep"] = partial(sweep, arguments.only, arguments.always, arguments.deterministic)
    for part in arguments.parts:
        parts[part]()


if __name__ == "__main__":
    main()

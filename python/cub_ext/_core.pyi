"""The compiled module. python/src/calls.hpp says what each call does. None checks its arguments."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

# A device, a stream, and an allocator's `allocate(bytes, stream)` and `release(address)`, or None for the pool.
Place: TypeAlias = tuple[int, int, Callable[[int, int], int] | None, Callable[[int], object] | None]
# An address and a DType. Further items are ignored.
Items: TypeAlias = tuple[int, int, *tuple[Any, ...]]
AxisShape: TypeAlias = tuple[int, int, int]

VERSION: str
DEVICE_TYPE: int
MOST_RANKS: int
# On this device calls do nothing. Those that would wait for a result raise BlockingIOError.
NO_DEVICE: int

class PooledMemory:
    def __init__(self, place: Place, size: int, /) -> None: ...
    @property
    def address(self) -> int: ...
    def release(self) -> None: ...

def import_array(source: object, /) -> tuple[int, int, int, list[int], list[int], object]: ...
def new_array(device: int, shape: Sequence[int], code: int, bits: int, /) -> Any: ...
def read_integer(place: Place, cell: Items, /) -> int: ...
def upload(place: Place, out: Items, values: Sequence[float], /) -> None: ...
def synchronize(place: Place, /) -> None: ...
def copy(place: Place, items: Items, out: Items, shape: Sequence[int], strides: Sequence[int], /) -> None: ...
def fill(place: Place, out: Items, count: int, value: float, /) -> None: ...
def number_items(place: Place, out: Items, count: int, /) -> None: ...
def take(
    place: Place, items: Items, positions: Items, out: Items, shape: AxisShape, count: int, absent: float, /
) -> None: ...
def prepend(place: Place, items: Items, out: Items, shape: AxisShape, first: float, /) -> None: ...
def unravel(
    place: Place, positions: Items, out: Items, count: int, stride: int, extent: int, absent: int, /
) -> None: ...
def sort(
    place: Place,
    items: Items,
    values: Items,
    positions: Items,
    rows: int,
    length: int,
    descending: bool,
    nans_by_sign: bool,
    /,
) -> None: ...
def top_k(
    place: Place, items: Items, values: Items, positions: Items, rows: int, length: int, k: int, largest: bool, /
) -> None: ...
def select_ranks(
    place: Place, items: Items, values: Items, positions: Items, rows: int, length: int, ranks: Sequence[int], /
) -> None: ...
def select_rank(
    place: Place, items: Items, values: Items, positions: Items, rows: int, length: int, rank: int, nan_wins: bool, /
) -> None: ...
def interpolate(
    place: Place, items: Items, out: Items, rows: int, length: int, lower: int, upper: int, weight: float, /
) -> None: ...
def scan(place: Place, items: Items, out: Items, shape: AxisShape, operation: int, /) -> None: ...
def scan_extremes(
    place: Place, items: Items, values: Items, positions: Items, shape: AxisShape, operation: int, /
) -> None: ...
def make_offsets(
    place: Place, bounds: Items, offsets: Items, segments: int, rows: int, are_lengths: bool, /
) -> None: ...
def segment_reduce(
    place: Place,
    items: Items,
    offsets: Items,
    out: Items,
    rows: int,
    width: int,
    segments: int,
    operation: int,
    initial: float,
    /,
) -> None: ...
def index_reduce(
    place: Place,
    items: Items,
    indices: Items,
    out: Items,
    rows: int,
    width: int,
    groups: int,
    operation: int,
    is_strict: bool,
    /,
) -> None: ...
def average(
    place: Place,
    sums: Items,
    counts: Items,
    out: Items,
    groups: int,
    width: int,
    are_offsets: bool,
    of_nothing: float,
    /,
) -> None: ...
def summarize(place: Place, items: Items, count: int, /) -> tuple[Any, Any, Any]: ...
def count_indices(place: Place, indices: Items, out: Items, count: int, groups: int, /) -> None: ...
def even_edges(place: Place, edges: Items, bins: int, first: float, last: float, /) -> None: ...
def histogram(
    place: Place,
    samples: Items,
    weights: Items,
    edges: Items,
    out: Items,
    count: int,
    bins: int,
    bins_per_unit: float,
    /,
) -> None: ...
def search_sorted(
    place: Place, items: Items, values: Items, out: Items, length: int, count: int, right: bool, /
) -> None: ...
def contains(
    place: Place, items: Items, tests: Items, out: Items, count: int, test_count: int, invert: bool, /
) -> None: ...
def unique(
    place: Place,
    items: Items,
    values: Items,
    counts: Items,
    inverse: Items,
    total: Items,
    count: int,
    capacity: int,
    nans_are_equal: bool,
    /,
) -> None: ...
def count_true(place: Place, flags: Items, count: int, /) -> int: ...
def compress(place: Place, items: Items, flags: Items, out: Items, count: int, capacity: int, /) -> None: ...
def repeat(place: Place, items: Items, repeats: Items, out: Items, count: int, capacity: int, /) -> None: ...

# python/src/switch/switch.hpp says what these do.
def switched_operators() -> list[tuple[str, int, int]]: ...
def register_probe(name: str, key: int, /) -> None: ...
def register_switch(device_key: int, python_key: int, /) -> None: ...
def unregister_kernels() -> None: ...
def ignore_thresholds(ignores: bool, /) -> None: ...

"""Calls on JAX's arrays, also under `jax.jit`.

JAX lends its stream only to a callback inside a compiled program, whose results' shapes must be known beforehand. So a
function runs twice: once as a rehearsal without a device, which finds those shapes, and then in the callback. A
function that has to wait for the device cannot be rehearsed. It runs as it does for any DLPack array.
"""

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import jax
from jax.experimental.buffer_callback import buffer_callback

from . import _core
from ._arrays import IS_SIMULATED, Array, Call, Shape, StandIn
from ._dlpack_call import PooledCall, device_of, import_array
from ._dtypes import DType, dtype_named

PLATFORM = "cpu" if IS_SIMULATED else "gpu"


def result_dtype(dtype: DType) -> DType:
    """JAX has no 64-bit types unless it is told to."""
    return dtype_named(jax.dtypes.canonicalize_dtype(dtype.name), "the result")


def source_of(stand_in: object, argument: str) -> Any:
    if not isinstance(stand_in, StandIn):
        raise TypeError(f"{argument} must be a jax.Array as the other arrays are, not {type(stand_in)}")
    return stand_in.source


class Rehearsal(Call[Any]):
    """Notes the results, and gives their numbers in their place."""

    def __init__(self) -> None:
        self.place = _core.NO_DEVICE, 0, None, None
        self.made: list[Array] = []
        self.results: list[jax.ShapeDtypeStruct] = []
        self.result_made_by: dict[int, int] = {}  # For each call of `empty` whose array is a result as it stands.

    def read(self, source: Any, argument: str) -> Array:
        outline = source_of(source, argument)
        return Array(0, dtype_named(outline.dtype, argument), outline.shape, None, None)

    def temporary(self, shape: Shape, dtype: DType) -> Array:
        return Array(0, dtype, shape, None, None)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        self.made.append(Array(0, dtype, shape, None, len(self.made)))
        return self.made[-1]

    def result(self, array: Array) -> int:
        number, dtype = len(self.results), result_dtype(array.dtype)
        self.results.append(jax.ShapeDtypeStruct(array.shape, dtype.name))
        if array.strides is None and dtype is array.dtype and array.size == self.made[array.owner].size:
            self.result_made_by[array.owner] = number
        return number


class Performance(PooledCall):
    """Takes the steps of a rehearsal, on JAX's stream and into its buffers."""

    def __init__(self, rehearsal: Rehearsal, device: int, stream: int, results: Sequence[object]) -> None:
        super().__init__()
        self.place = device, stream, None, None
        self.result_made_by = rehearsal.result_made_by
        self.results = [import_array(buffer, "the result") for buffer in results]
        self.made = self.finished = 0

    def read(self, source: Any, argument: str) -> Array:
        return import_array(source_of(source, argument), argument)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        number = self.result_made_by.get(self.made)
        self.made += 1
        return self.temporary(shape, dtype) if number is None else self.results[number].reshaped(shape)

    def result(self, array: Array) -> None:
        if self.finished not in self.result_made_by.values():
            self.copy(array, self.results[self.finished])
        self.finished += 1


@functools.lru_cache(maxsize=512, typed=True)
def compile_call(
    function: Callable[..., Any], structure: Any, has_x64: bool, *leaves: Any
) -> Callable[..., Any] | None:
    """`leaves` are the arguments, with an outline for each array. Returns a function of the arrays, or None."""

    def call_with(call: Call[Any], arrays: Sequence[object]) -> Any:
        remaining = iter(arrays)
        filled = [StandIn(call, next(remaining)) if isinstance(leaf, jax.ShapeDtypeStruct) else leaf for leaf in leaves]
        arguments, options = jax.tree.unflatten(structure, filled)
        return function(*arguments, **options)

    rehearsal = Rehearsal()
    try:
        numbers = call_with(rehearsal, [leaf for leaf in leaves if isinstance(leaf, jax.ShapeDtypeStruct)])
    except BlockingIOError:
        return None

    def perform(context: Any, results: Sequence[object], *arrays: object) -> None:
        device = device_of(arrays[0], "x")
        call_with(Performance(rehearsal, device, 0 if IS_SIMULATED else context.stream, results), arrays)

    def program(*arrays: jax.Array) -> Any:
        results = buffer_callback(perform, rehearsal.results, vmap_method="sequential")(*arrays)
        return jax.tree.map(results.__getitem__, numbers)

    compiled: Callable[..., Any] = jax.jit(program)
    return compiled


def is_on_one_gpu(array: jax.Array) -> bool:
    return [device.platform for device in array.devices()] == [PLATFORM]


def run(function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    leaves, structure = jax.tree.flatten((arguments, options))
    arrays = [leaf for leaf in leaves if isinstance(leaf, jax.Array)]
    known = [array for array in arrays if not isinstance(array, jax.core.Tracer)]
    outlines = [
        jax.ShapeDtypeStruct(leaf.shape, leaf.dtype) if isinstance(leaf, jax.Array) else leaf for leaf in leaves
    ]
    if all(isinstance(leaf, Hashable) for leaf in outlines) and all(map(is_on_one_gpu, known)):
        program = compile_call(function, structure, result_dtype(DType.int64) is DType.int64, *outlines)
        if program is not None:
            return program(*arrays)
        if len(known) < len(arrays):
            raise TypeError("under a transformation such as jax.jit, this call needs size= or range=")
    return function(*arguments, **options)

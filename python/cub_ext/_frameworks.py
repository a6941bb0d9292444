"""Finds the framework of a call's first array. A framework is imported only once one of its arrays is seen."""

import functools
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from ._arrays import Array, ArrayT, Call, StandIn

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


@functools.cache
def packages_of(kind: type) -> set[str]:
    """The packages that define a class and its bases."""
    return {base.__module__.partition(".")[0] for base in kind.__mro__}


@functools.cache
def call_type_for(kind: type) -> Callable[[Any, str], Call[Any]]:
    if kind is StandIn:
        return lambda stand_in, _: stand_in.call
    packages = packages_of(kind)
    if "torch" in packages and hasattr(kind, "data_ptr"):
        from ._torch_call import TorchCall

        return TorchCall
    if "cupy" in packages and hasattr(kind, "__dlpack__"):
        from ._cupy_call import CuPyCall

        return CuPyCall
    from ._dlpack_call import DLPackCall

    return DLPackCall


def begin(source: ArrayT, argument: str) -> tuple[Call[ArrayT], Array]:
    """Starts a call on the device and the stream of its first array, and reads that array."""
    kind: type = type(source)
    call = call_type_for(kind)(source, argument)
    return call, call.read(source, argument)


def entry_point(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Keeps `torch.compile` from tracing a function, and lets JAX run it if the first argument is one of its arrays."""

    @functools.wraps(function)
    def routed(*arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        result: Result
        torch = sys.modules.get("torch")
        if torch is not None and torch.compiler.is_compiling():
            result = torch.compiler.disable(function)(*arguments, **options)
            return result
        kind: type = type(arguments[0] if arguments else None)
        if packages_of(kind).isdisjoint(("jax", "jaxlib")):
            return function(*arguments, **options)
        from ._jax_call import run

        result = run(function, arguments, options)
        return result

    return routed

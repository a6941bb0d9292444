"""Finds the framework of a call's first array. A framework is imported only once one of its arrays is seen."""

import functools
from collections.abc import Callable
from typing import Any

from ._arrays import Array, ArrayT, Call


@functools.cache
def call_type_for(kind: type) -> Callable[[Any, str], Call[Any]]:
    packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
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

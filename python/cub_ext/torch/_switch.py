"""Puts our kernels in front of PyTorch's own, in its dispatcher.

The kernels are compiled, in python/src/switch. Each serves a call, hands it over to the kernel that was there before,
or sends it to a server in Python.
"""

import threading
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

import torch
from torch import DispatchKey
from torch._C._dynamo.eval_frame import _FrameAction, _FrameExecStrategy, set_code_exec_strategy

from .. import _core
from .._torch_call import DEVICE_TYPE
from ._serve_groups import SERVERS

DEVICE_KEY = getattr(DispatchKey, DEVICE_TYPE.upper())

# The servers in Python are registered for a device that has no tensors, so only our compiled kernels reach them.
PYTHON_KEY = DispatchKey.PrivateUse3

lock = threading.Lock()
library: torch.library.Library | None = None
served_in_python: Counter[str] = Counter()

# Another thread may be inside a kernel when it is taken out of the dispatcher. These keep them alive.
kept_kernels: list[object] = []


def kernel_of(name: str, key: DispatchKey) -> Any:
    kernel = torch.library.get_kernel(name, key)
    kept_kernels.append(kernel)
    return kernel


def check_binary_interface() -> None:
    """Raises a `RuntimeError` unless our compiled kernels can read the arguments that this PyTorch passes."""
    probes = torch.library.Library("cub_ext_probe", "FRAGMENT")
    try:
        probes.define("probe(Tensor x, int address, bool flag, int? nothing, float real, str text) -> ()")
        # PyTorch warns about the first kernel that replaces another. From compiled code, no filter could stop that.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message="(?s).*Overriding a previously registered kernel")
            for _ in range(2):
                probes.impl("probe", torch.library.fallthrough_kernel, "CPU", allow_override=True)
        _core.register_probe("cub_ext_probe::probe", DispatchKey.CPU.value)
        x = torch.empty(0, device="cpu")
        probe = torch.library.get_kernel("cub_ext_probe::probe", DispatchKey.CPU)
        probe.call_boxed(torch.DispatchKeySet(DispatchKey.CPU), x, x._cdata, True, None, 0.5, "probe")
    finally:
        _core.unregister_kernels()
        probes._destroy()
    for name, argument_count, _ in _core.switched_operators():
        packet, _, overload = name.partition(".")
        if len(torch._C._get_schema(f"aten::{packet}", overload).arguments) != argument_count:
            raise RuntimeError(f"the switch does not know the arguments that {name} has in this PyTorch")


def python_kernel(name: str, stock: Any) -> Callable[..., Any]:
    serve = SERVERS[name]

    def kernel(keys: torch.DispatchKeySet, /, *arguments: Any, **options: Any) -> Any:
        result = serve(*arguments, **options)
        if result is None:
            return stock.call_boxed(keys, *arguments, **options)
        served_in_python[name] += 1
        return result

    # At a graph break, `torch.compile` would trace the kernel. `torch.compiler.disable` would add to each call's time.
    set_code_exec_strategy(kernel.__code__, _FrameExecStrategy(_FrameAction.SKIP, _FrameAction.SKIP))
    return kernel


def register() -> torch.library.Library:
    check_binary_interface()
    python_kernels = torch.library.Library("aten", "IMPL")
    for name, _, _ in _core.switched_operators():
        stock = kernel_of(f"aten::{name}", DEVICE_KEY)
        if name in SERVERS:
            python_kernels.impl(name, python_kernel(name, stock), PYTHON_KEY.name, with_keyset=True)
            kernel_of(f"aten::{name}", PYTHON_KEY)
    _core.register_switch(DEVICE_KEY.value, PYTHON_KEY.value)
    return python_kernels


def enable(*, always: bool = False) -> None:
    """Sends PyTorch's own operators on CUDA tensors to our kernels, in all threads, wherever that is faster.

    Results are PyTorch's, but for the grouping of floating-point numbers and the choice among ties. With `always`, we
    also serve the calls that PyTorch runs faster, which makes their results repeat bit for bit. A release of PyTorch
    whose binary interface we do not know raises a `RuntimeError`, and nothing is switched.

    >>> cub_ext.torch.enable()
    >>> cub_ext.torch.is_enabled()
    True
    >>> cub_ext.torch.disable()
    """
    global library
    with lock:
        _core.ignore_thresholds(bool(always))
        if library is None:
            library = register()


def disable() -> None:
    """Undoes `enable`. PyTorch's own kernels are back in the dispatcher, with no cost left behind."""
    global library
    with lock:
        _core.unregister_kernels()
        if library is not None:
            library._destroy()
        library = None


def is_enabled() -> bool:
    """Says whether the last of `enable` and `disable` was `enable`."""
    return library is not None


def served_calls() -> Counter[str]:
    """Counts the calls that the switch has served in this process, by PyTorch's name for the operator.

    >>> before = cub_ext.torch.served_calls()
    >>> cub_ext.torch.enable(always=True)
    >>> best = torch.from_dlpack(cp.arange(5.0)).topk(2)
    >>> cub_ext.torch.disable()
    >>> cub_ext.torch.served_calls() - before
    Counter({'topk': 1})
    """
    return Counter({name: calls for name, _, calls in _core.switched_operators()}) + served_in_python

"""Puts our kernels in front of PyTorch's own, in its dispatcher.

A *server* takes the arguments of one of PyTorch's operators. It returns the result, or None to hand the call to the
kernel that was there before. It hands over whatever PyTorch would refuse, so that errors are PyTorch's own.
"""

import threading
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch._C._dynamo.eval_frame import _FrameAction, _FrameExecStrategy, set_code_exec_strategy

from .._torch_call import DEVICE_TYPE
from . import _serve_groups, _serve_lines, _serve_sets, _thresholds
from ._thresholds import Server, is_deterministic

SERVERS = _serve_lines.SERVERS | _serve_sets.SERVERS | _serve_groups.SERVERS

DISPATCH_KEY = DEVICE_TYPE.upper()

lock = threading.Lock()
library: torch.library.Library | None = None

# Another thread may be inside one of our kernels when it is taken out of the dispatcher. These keep them alive.
registered_kernels: list[object] = []


def kernel_in_front_of(stock: Any, server: Server, returns_nothing: bool) -> Callable[..., Any]:
    hand_over = stock.call_boxed
    serve, least_items, least_if_deterministic, sized = server
    if least_if_deterministic is None:
        least_if_deterministic = least_items

    def kernel(keys: torch.DispatchKeySet, /, *arguments: Any, **options: Any) -> Any:
        least = least_if_deterministic if is_deterministic() else least_items
        if arguments[sized].numel() >= least or _thresholds.serves_all:
            result = serve(*arguments, **options)
            if result is not None:
                return None if returns_nothing else result
        return hand_over(keys, *arguments, **options)

    # At a graph break, `torch.compile` would trace the kernel. `torch.compiler.disable` would add to each call's time.
    set_code_exec_strategy(kernel.__code__, _FrameExecStrategy(_FrameAction.SKIP, _FrameAction.SKIP))
    return kernel


def register() -> torch.library.Library:
    overrides = torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="(?s).*Overriding a previously registered kernel")
        for name, server in SERVERS.items():
            stock = torch.library.get_kernel(f"aten::{name}", DISPATCH_KEY)
            kernel = kernel_in_front_of(stock, server, returns_nothing=name.endswith("_helper"))
            overrides.impl(name, kernel, DISPATCH_KEY, with_keyset=True, allow_override=True)
            registered_kernels.append(torch.library.get_kernel(f"aten::{name}", DISPATCH_KEY))
    return overrides


def enable(*, always: bool = False) -> None:
    """Sends PyTorch's own operators on CUDA tensors to our kernels, in all threads, wherever that is faster.

    Results are PyTorch's, but for the grouping of floating-point numbers and the choice among ties. With `always`, we
    also serve the calls that PyTorch runs faster, which makes their results repeat bit for bit.

    >>> cub_ext.torch.enable()
    >>> cub_ext.torch.is_enabled()
    True
    >>> cub_ext.torch.disable()
    """
    global library
    with lock:
        _thresholds.serves_all = always
        if library is None:
            library = register()


def disable() -> None:
    """Undoes `enable`. PyTorch's own kernels are back in the dispatcher, with no cost left behind."""
    global library
    with lock:
        if library is not None:
            library._destroy()
        library = None


def is_enabled() -> bool:
    """Says whether the last of `enable` and `disable` was `enable`."""
    return library is not None

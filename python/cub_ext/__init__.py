"""Fast, repeatable sorts, scans, searches and reductions for CUDA arrays of PyTorch, CuPy, JAX and other frameworks.

The functions follow NumPy and the array API standard, and return the caller's kind of array. Their examples use CuPy,
as `cp`. `cub_ext.torch` has operators with gradients, and a switch for unchanged PyTorch programs.
"""

import importlib
from pathlib import Path
from types import ModuleType

from . import _core
from ._arguments import AxisError
from ._counting import bincount, histogram
from ._reductions import index_reduce, segment_reduce
from ._scans import cumulative_logsumexp, cumulative_max, cumulative_min, cumulative_prod, cumulative_sum
from ._searching import isin, searchsorted
from ._selecting import compress, nonzero, repeat
from ._sorting import TopKResult, argsort, median, quantile, sort, top_k
from ._unique import (
    UniqueAllResult,
    UniqueCountsResult,
    UniqueInverseResult,
    unique,
    unique_all,
    unique_counts,
    unique_inverse,
    unique_values,
)

__version__ = _core.VERSION

__all__ = [
    "AxisError",
    "TopKResult",
    "UniqueAllResult",
    "UniqueCountsResult",
    "UniqueInverseResult",
    "argsort",
    "bincount",
    "compress",
    "cumulative_logsumexp",
    "cumulative_max",
    "cumulative_min",
    "cumulative_prod",
    "cumulative_sum",
    "get_include",
    "histogram",
    "index_reduce",
    "isin",
    "median",
    "nonzero",
    "quantile",
    "repeat",
    "searchsorted",
    "segment_reduce",
    "sort",
    "top_k",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


def get_include() -> str:
    """Returns the folder to put on nvcc's include path, for `<cub_ext/cub_ext.cuh>` and `<thrust_ext/thrust_ext.cuh>`.

    >>> from pathlib import Path
    >>> Path(cub_ext.get_include(), "cub_ext", "cub_ext.cuh").is_file()
    True
    """
    return str(Path(_core.__file__).parent / "include")


def __getattr__(name: str) -> ModuleType:
    """Imports PyTorch only for those who use `cub_ext.torch`."""
    if name == "torch":
        return importlib.import_module(".torch", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""PyTorch's side of cub_ext. Importing it defines the operators in `torch.ops.cub_ext`.

`enable()` sends a program's own calls of `torch.sort`, `index_add_` and the like to our kernels.
"""

from . import _operators  # noqa: F401 It defines the operators.
from ._switch import disable, enable, is_enabled, served_calls

__all__ = ["disable", "enable", "is_enabled", "served_calls"]

"""Where our kernels are faster than PyTorch's. `benchmarks/pytorch_switch.py --sweep` measures that."""

import torch

is_deterministic = torch.are_deterministic_algorithms_enabled

# Set by `enable`.
serves_all = False

# We serve no smaller call for the sake of speed. Servers test this first, so that small calls are handed over quickly.
LEAST_ITEMS = 1 << 12


def is_small(tensor: torch.Tensor) -> bool:
    return tensor.numel() < LEAST_ITEMS and not serves_all


def pays(*_: object) -> bool:
    return True


sort_pays = top_k_pays = rank_pays = scan_pays = extremes_pay = search_pays = unique_pays = isin_pays = pays
nonzero_pays = masked_select_pays = repeat_pays = bincount_pays = scatter_pays = segments_pay = pays

"""Inputs and checksums, equal to those of arrays.go."""

import torch
from torch import Tensor

DEVICE = "cuda"

# Torch computes with signed integers. Their products wrap to the same bits.
GOLDEN = 0x9E3779B97F4A7C15 - 2**64


def shift_right_unsigned(z: Tensor, bits: int) -> Tensor:
    return (z >> bits) & ((1 << (64 - bits)) - 1)


def noise(seed: int, n: int) -> Tensor:
    z = (torch.arange(n, dtype=torch.int64, device=DEVICE) + (seed << 40)) * GOLDEN
    z = (z ^ shift_right_unsigned(z, 32)) * GOLDEN
    return shift_right_unsigned(z, 11).double() * 2.0**-53


def filled(n: int, value: float) -> Tensor:
    return torch.full((n,), value, dtype=torch.float64, device=DEVICE)


def uniform(n: int, seed: int, lo: float, hi: float) -> Tensor:
    return lo + (hi - lo) * noise(seed, n)


def dot(x: Tensor, y: Tensor) -> Tensor:
    """Unlike torch.dot, which may call a library, this fuses with its neighbours."""
    return (x * y).sum()


def checksum(x: Tensor) -> float:
    return float(dot(x, 1 + noise(0, len(x))))

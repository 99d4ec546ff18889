"""One iteration is compiled, not the whole solve, which would be unrolled and take minutes."""

import torch
from arrays import checksum, dot, filled, uniform
from harness import compiled, serve
from padded_rows import POISSON_DIAGONAL, Matrix, mul, poisson
from torch import Tensor

State = tuple[Tensor, Tensor, Tensor, Tensor]


@compiled
def start(inv_diag: Tensor, b: Tensor) -> State:
    z = inv_diag * b
    return torch.zeros_like(b), b, z, dot(b, z)


@compiled
def iterate(a: Matrix, inv_diag: Tensor, x: Tensor, r: Tensor, p: Tensor, rz: Tensor) -> State:
    q = mul(a, p)
    alpha = rz / dot(p, q)
    r = r - alpha * q
    z = inv_diag * r
    next_rz = dot(r, z)
    return x + alpha * p, r, z + next_rz / rz * p, next_rz


class CG:
    def __init__(self, size: int, steps: int) -> None:
        self.a, self.iterations = poisson(size), steps
        self.inv_diag, self.b = filled(size**3, 1 / POISSON_DIAGONAL), uniform(size**3, 1, 0, 1)

    def run(self) -> None:
        x, r, p, rz = start(self.inv_diag, self.b)
        for _ in range(self.iterations):
            x, r, p, rz = iterate(self.a, self.inv_diag, x, r, p, rz)
        self.x, self.rz = x, float(rz)

    def results(self) -> list[float]:
        return [self.rz, checksum(self.x)]


serve(CG)

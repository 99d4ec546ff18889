"""One iteration is compiled, not the whole solve, which would be unrolled and take minutes."""

import torch
from arrays import checksum, dot, uniform
from harness import compiled, serve
from padded_rows import Matrix, mul, poisson
from torch import Tensor

State = tuple[Tensor, Tensor, Tensor, Tensor]


@compiled
def start(b: Tensor) -> State:
    # Given one tensor under three names, iterate would be compiled a second time.
    return torch.zeros_like(b), b.clone(), b.clone(), dot(b, b)


@compiled
def iterate(a: Matrix, b: Tensor, x: Tensor, r: Tensor, p: Tensor, rho: Tensor) -> State:
    v = mul(a, p)
    alpha = rho / dot(b, v)
    s = r - alpha * v
    t = mul(a, s)
    omega = dot(t, s) / dot(t, t)
    r = s - omega * t
    next_rho = dot(b, r)
    beta = next_rho / rho * alpha / omega
    return x + alpha * p + omega * s, r, r + beta * (p - omega * v), next_rho


class BiCGStab:
    def __init__(self, size: int, steps: int) -> None:
        self.a, self.b, self.iterations = poisson(size), uniform(size**3, 1, 0, 1), steps

    def run(self) -> None:
        x, r, p, rho = start(self.b)
        for _ in range(self.iterations):
            x, r, p, rho = iterate(self.a, self.b, x, r, p, rho)
        self.x = x

    def results(self) -> list[float]:
        return [checksum(self.x)]


serve(BiCGStab)

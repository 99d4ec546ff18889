from arrays import checksum, dot, uniform
from harness import compiled, serve
from torch import Tensor

SCALAR = 0.42


@compiled
def chain(a: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    b = SCALAR * a
    c = a + b
    a = b + SCALAR * c
    return a, b, c, dot(a, b)


class Stream:
    def __init__(self, size: int, steps: int) -> None:
        self.a = uniform(size, 1, 1, 2)

    def run(self) -> None:
        self.a, self.b, self.c, ab = chain(self.a)
        self.ab = float(ab)

    def results(self) -> list[float]:
        return [self.ab, checksum(self.a), checksum(self.b), checksum(self.c)]


serve(Stream)

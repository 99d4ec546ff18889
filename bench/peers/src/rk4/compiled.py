from arrays import checksum, uniform
from harness import compiled, serve
from torch import Tensor

H = 0.1


def amplitude_rates(y: Tensor, growth: Tensor) -> Tensor:
    return y * (growth - y * y)


@compiled
def step(y: Tensor, growth: Tensor) -> Tensor:
    k1 = amplitude_rates(y, growth)
    k2 = amplitude_rates(y + H / 2 * k1, growth)
    k3 = amplitude_rates(y + H / 2 * k2, growth)
    k4 = amplitude_rates(y + H * k3, growth)
    return y + H / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


class RK4:
    def __init__(self, size: int, steps: int) -> None:
        self.y, self.growth = uniform(size, 1, 0.1, 1), uniform(size, 2, 1, 2)

    def run(self) -> None:
        self.y = step(self.y, self.growth)

    def results(self) -> list[float]:
        return [checksum(self.y)]


serve(RK4)

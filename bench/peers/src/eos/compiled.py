import torch
from arrays import checksum, uniform
from harness import compiled, serve
from torch import Tensor

REST_DENSITY, BULK_MODULUS, SHOCK_SLOPE, GRUNEISEN = 2.7, 0.76, 1.34, 2


@compiled
def state(density: Tensor, momentum: Tensor, energy: Tensor) -> tuple[Tensor, Tensor]:
    velocity = momentum / density
    internal = energy - 0.5 * momentum * velocity
    strain = density * (1 / REST_DENSITY) - 1
    softening = 1 - (SHOCK_SLOPE - 1) * strain
    linear = BULK_MODULUS * strain
    cold = torch.where(strain > 0, linear * (1 + strain) / (softening * softening), linear)
    pressure = cold + GRUNEISEN * internal
    return pressure, torch.sqrt((BULK_MODULUS + (GRUNEISEN + 1) * pressure) / density)


class EquationOfState:
    def __init__(self, size: int, steps: int) -> None:
        self.conserved = uniform(size, 1, 2.2, 3.2), uniform(size, 2, -1, 1), uniform(size, 3, 1, 2)

    def run(self) -> None:
        self.pressure, self.sound_speed = state(*self.conserved)

    def results(self) -> list[float]:
        return [checksum(self.pressure), checksum(self.sound_speed)]


serve(EquationOfState)

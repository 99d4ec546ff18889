"""The matrix of csr.go. torch.compile takes no sparse tensors, so every row is padded to the same length."""

import torch
from arrays import DEVICE
from torch import Tensor

POISSON_DIAGONAL = 6.0

# The columns and the values, each indexed by place in the row and then by row.
Matrix = tuple[Tensor, Tensor]


def poisson(side: int) -> Matrix:
    row = torch.arange(side**3, dtype=torch.int32, device=DEVICE)
    columns, values = [row], [torch.full_like(row, POISSON_DIAGONAL, dtype=torch.float64)]
    for stride in (1, side, side * side):
        coordinate = row // stride % side
        for offset, inside in ((-stride, coordinate > 0), (stride, coordinate < side - 1)):
            columns.append(torch.where(inside, row + offset, row))
            values.append(-inside.double())
    return torch.stack(columns), torch.stack(values)


def mul(a: Matrix, x: Tensor) -> Tensor:
    columns, values = a
    return (values * x[columns]).sum(0)

"""The encoders of the paper's baselines (section 7.1). Each is called like `TreeLSTM`."""

import torch
from torch import Tensor, nn

ROUNDS = 4


def _mean(values: Tensor, present: Tensor) -> Tensor:
    return (values * present[..., None]).sum(1) / present.sum(1, keepdim=True)


class BagEncoder(nn.Module):
    """Enc-Dec: the relations as a bag, without the graph."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, 2 * size)

    def forward(self, relations: Tensor, parents: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        state, cell = self.output(_mean(relations, present)).chunk(2, -1)
        return torch.cat([torch.tanh(state)[:, None], relations[:, 1:]], 1), cell


class GraphStateLSTM(nn.Module):
    """G2S (Song et al. 2018): all nodes exchange states with their neighbours, and the mean starts the decoder."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.inputs = nn.Linear(2 * size, 4 * size)
        self.neighbours = nn.Linear(2 * size, 4 * size, bias=False)

    def forward(self, relations: Tensor, parents: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        rows = torch.arange(parents.shape[1], device=parents.device)
        down = (parents[:, None] == rows[:, None]).float()
        gates = self.inputs(torch.cat([relations, down @ relations], -1))
        state = cell = torch.zeros_like(relations)
        for _ in range(ROUNDS):
            around = torch.cat([down.transpose(1, 2) @ state, down @ state], -1)
            input_, forget, output, update = (gates + self.neighbours(around)).chunk(4, -1)
            cell = torch.sigmoid(forget) * cell + torch.sigmoid(input_) * torch.tanh(update)
            state = torch.sigmoid(output) * torch.tanh(cell)
        return torch.cat([_mean(state, present)[:, None], state[:, 1:]], 1), _mean(cell, present)

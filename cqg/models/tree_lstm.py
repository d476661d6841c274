"""The child-sum Tree-LSTM of Tai, Socher and Manning (2015): the paper's Eq. 1."""

import torch
from torch import Tensor, nn

from cqg.models.relations import gather_rows


def _climb(gates: Tensor, forget: Tensor, is_child: Tensor, recurrent: Tensor) -> tuple[Tensor, Tensor]:
    """Visits the rows last to first, so that children come before their parent.

    Each row sends its parent U h for the gates i, o and u, and its own f * c, where f comes from the
    parent's input and the row's own h. (The paper's supplement swaps the inputs of f and o.)
    """
    size = forget.shape[2]
    messages = torch.zeros_like(torch.cat([gates[:, :1], forget[:, :1]], 2))
    states = torch.zeros_like(forget[:, :1])
    cell = states
    for step in range(gates.shape[1]):
        row = gates.shape[1] - 1 - step
        received = is_child[:, row : row + 1, row + 1 :] @ messages
        input_, output, update = (gates[:, row : row + 1] + received[:, :, : 3 * size]).chunk(3, 2)
        cell = torch.sigmoid(input_) * torch.tanh(update) + received[:, :, 3 * size :]
        state = torch.sigmoid(output) * torch.tanh(cell)
        sent = state @ recurrent
        kept = torch.sigmoid(forget[:, row : row + 1] + sent[:, :, 3 * size :]) * cell
        messages = torch.cat([torch.cat([sent[:, :, : 3 * size], kept], 2), messages], 1)
        states = torch.cat([state, states], 1)
    return states[:, :-1], cell[:, 0]


class TreeLSTM(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.gates = nn.Linear(size, 3 * size)
        self.forget = nn.Linear(size, size)
        self.recurrent = nn.Parameter(torch.empty(size, 4 * size).uniform_(-(size**-0.5), size**-0.5))

    def forward(self, relations: Tensor, parents: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """relations [B, N, H] and parents [B, N] to every row's state [B, N, H] and the root's cell [B, H]."""
        rows = torch.arange(parents.shape[1], device=parents.device)
        is_child = nn.functional.pad((parents[:, None] == rows[:, None]).float(), (0, 1))
        # Tracing would freeze the number of rows; a scripted loop becomes ONNX's Loop.
        climb = torch.jit.script(_climb) if torch.jit.is_tracing() else _climb
        return climb(self.gates(relations), gather_rows(self.forget(relations), parents), is_child, self.recurrent)

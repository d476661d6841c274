"""Lets the beam search drive a PyTorch model."""

import torch

from cqg import _core
from cqg.models.architectures import Network
from cqg.runtime.search import SCORES, STATE, Ids, Weights


class TorchModel:
    batch_size = 128

    def __init__(self, model: Network) -> None:
        self.model = model
        self.device = model.words.weight.device

    @torch.no_grad()
    def decode(self, arrays: dict[str, Ids], search: _core.BeamSearch) -> Weights | None:
        memory = self.model.encode(**{name: torch.from_numpy(array).to(self.device) for name, array in arrays.items()})
        while len((live := search.live())[0]):
            out = self.model.step(memory, *(torch.from_numpy(ids).to(self.device) for ids in live))
            memory |= {name: out["next_" + name] for name in STATE if name in memory}
            search.advance(*(out[name].cpu().numpy() for name in SCORES))
        return memory["mixture"].cpu().numpy() if "mixture" in memory else None

"""Lets the beam search drive a PyTorch model."""

import torch

from cqg import _core
from cqg.models.architectures import Network
from cqg.models.decoder import Memory
from cqg.runtime.features import END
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
            self.advance(search, out, torch.from_numpy(arrays["tokens"][live[0]]).to(self.device))
        return memory["mixture"].cpu().numpy() if "mixture" in memory else None

    def advance(self, search: _core.BeamSearch, out: Memory, written: torch.Tensor) -> None:
        search.advance(*(out[name].cpu().numpy() for name in SCORES))


class Sampling(TorchModel):
    """Draws each token at random, and hands the search that one alone. Use it with a beam of 1."""

    batch_size = 512
    min_probability = 0.02  # rarer tokens are mostly noise

    def advance(self, search: _core.BeamSearch, out: Memory, written: torch.Tensor) -> None:
        words, weights, sources = (out[name] for name in SCORES)
        shares = torch.cat([words * weights, torch.zeros_like(sources)], 1)
        shares.scatter_add_(1, written.clamp(min=0), sources * (written >= 0))
        shares[:, :END] = 0
        top, tokens = shares.topk(8)
        top[:, 1:] *= top[:, 1:] >= self.min_probability
        # The others follow at a distance, for where the search refuses the drawn token.
        top.scatter_(1, torch.multinomial(top + 1e-12, 1), 1.0)
        search.advance_top(tokens.cpu().numpy(), top.clamp(min=1e-3).cpu().numpy())

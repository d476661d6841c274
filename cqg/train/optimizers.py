"""The optimizers of a run, and their one cycle of learning rates."""

from typing import Any

import torch
from torch import nn

from cqg.train.config import TrainConfig

WARM_UP = 0.08  # of all steps
MAX_GRADIENT = 2.0


class Optimizers:
    def __init__(self, model: nn.Module, config: TrainConfig) -> None:
        self.model = model
        # Tables are left to AdamW: few of their rows have a gradient in any one step.
        inner = {
            name: weight
            for owner, module in model.named_modules()
            if config.muon_rate and isinstance(module, nn.Linear | nn.LSTM) and owner != "output"
            for name, weight in module.named_parameters(owner)
            if weight.dim() == 2
        }
        others = [weight for name, weight in model.named_parameters() if name not in inner]
        adam = torch.optim.AdamW(others, weight_decay=config.weight_decay, betas=(0.9, 0.98), fused=True)
        self.peaks: dict[str, tuple[torch.optim.Optimizer, float]] = {"optimizer": (adam, config.learning_rate)}
        if inner:
            self.peaks["muon"] = torch.optim.Muon(inner.values(), weight_decay=config.weight_decay), config.muon_rate

    def step(self, done: float) -> None:
        """`done` is the share of the run that has passed."""
        nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT)
        for optimizer, peak in self.peaks.values():
            optimizer.param_groups[0]["lr"] = peak * min(done / WARM_UP, (1.005 - done) / (1 - WARM_UP))
            optimizer.step()
            optimizer.zero_grad()

    def state(self) -> dict[str, Any]:
        return {name: optimizer.state_dict() for name, (optimizer, _) in self.peaks.items()}

    def load(self, state: dict[str, Any]) -> None:
        for name, (optimizer, _) in self.peaks.items():
            optimizer.load_state_dict(state[name])

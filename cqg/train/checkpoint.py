"""Checkpoints: tensors and plain data, so that loading one runs no code."""

import pickle
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import orjson
import torch

from cqg.models.cog2q import CoG2Q
from cqg.models.config import ModelConfig
from cqg.records.writing import replacing
from cqg.runtime.assets import Assets

CHECKPOINT_VERSION = 1
BEST, LAST = "best.pt", "last.pt"


@dataclass
class Checkpoint:
    model: CoG2Q
    assets: Assets
    progress: dict[str, Any]  # what a resumed run needs: the configuration, the epoch, the optimizer

    def save(self, path: Path) -> None:
        stored = {
            "version": CHECKPOINT_VERSION,
            "model": asdict(self.model.config),
            "assets": orjson.dumps(self.assets.to_dict()).decode(),
            "weights": self.model.state_dict(),
            "progress": self.progress,
        }
        with replacing(path) as partial:
            torch.save(stored, partial)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        """`path` may be a run's folder, which stands for its best checkpoint."""
        path = path / BEST if path.is_dir() else path
        try:
            stored = torch.load(path, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError, IndexError):
            raise ValueError(f"{path} is not a cqg checkpoint") from None
        version = stored.get("version") if isinstance(stored, dict) else None
        if version != CHECKPOINT_VERSION:
            raise ValueError(f"{path} has checkpoint format {version}, and this release reads {CHECKPOINT_VERSION}")
        assets = Assets.from_dict(orjson.loads(stored["assets"]))
        model = CoG2Q(ModelConfig(**stored["model"]), assets.vocabulary)
        model.load_state_dict(stored["weights"])
        return cls(model.eval(), assets, stored["progress"])

"""Checkpoints: tensors and plain data, so that loading one runs no code."""

import math
import pickle
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import orjson
import torch

from cqg.models.architectures import Network, build_network
from cqg.models.config import ModelConfig
from cqg.records.writing import replacing
from cqg.runtime.assets import Assets, style_of_format_2
from cqg.runtime.features import Vocabulary

CHECKPOINT_VERSION = 3  # 1 had no style; 1 and 2 had no Tree-LSTM in a compact model, and a smaller phrase notation
BEST, LAST = "best.pt", "last.pt"


@dataclass
class Checkpoint:
    model: Network
    assets: Assets
    progress: dict[str, Any]  # what a resumed run needs: the configuration, the epoch, the optimizer

    def save(self, path: Path) -> None:
        stored = {
            "version": CHECKPOINT_VERSION,
            "model": asdict(self.model.config),
            "assets": orjson.dumps(self.assets.to_dict()).decode(),
            "style": self.assets.style.hex(),
            "weights": self.model.state_dict(),
            "progress": self.progress,
        }
        with replacing(path) as partial:
            torch.save(stored, partial)

    def copy_into(self, model: Network, vocabulary: Vocabulary) -> None:
        """Starts a model from this one. It may have more parts, and more words and symbols."""
        weights, fresh, own = self.model.state_dict(), model.state_dict(), self.assets.vocabulary
        written, symbols = (vocabulary.words[: vocabulary.writable], own.word_ids), (vocabulary.symbols, own.symbol_ids)
        tables = {"words.weight": (vocabulary.words, own.word_ids)}
        tables |= {name: written for name in ("decoder.bias", "output.weight", "output.bias") if name in weights}
        tables |= {name: symbols for name in ("relations.symbols.weight", "symbols.weight") if name in weights}
        try:
            for name, (entries, ids) in tables.items():
                rows = [
                    (new, ids[entry])
                    for new, entry in enumerate(entries)
                    if ids.get(entry, math.inf) < len(weights[name])
                ]
                fresh[name][[new for new, _ in rows]] = weights.pop(name)[[old for _, old in rows]]
            model.load_state_dict(weights, strict=False)
        except RuntimeError:
            raise ValueError("the sizes in [model] differ from those of the model in `init`") from None

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        """`path` may be a run's folder, which stands for its best checkpoint."""
        path = path / BEST if path.is_dir() else path
        try:
            stored = torch.load(path, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError, IndexError):
            raise ValueError(f"{path} is not a cqg checkpoint") from None
        version = stored.get("version") if isinstance(stored, dict) else None
        if version not in range(1, CHECKPOINT_VERSION + 1):
            raise ValueError(
                f"{path} has checkpoint format {version}, and this release reads up to {CHECKPOINT_VERSION}"
            )
        style = bytes.fromhex(stored.get("style", ""))
        assets = Assets.from_dict(orjson.loads(stored["assets"]), style_of_format_2(style) if version == 2 else style)
        model = build_network(ModelConfig.stored(stored["model"], stored["version"]), assets.vocabulary)
        model.load_state_dict(stored["weights"])
        return cls(model.eval(), assets, stored["progress"])

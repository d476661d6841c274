"""A training run's TOML configuration."""

import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from cqg.data.corpus import DataConfig
from cqg.models.config import ModelConfig

Section = TypeVar("Section")


@dataclass(frozen=True)
class TrainConfig:
    seed: int = 1
    epochs: int = 20
    patience: int = 8  # epochs without a better dev BLEU before training stops; 0 keeps the last epoch instead
    batch_size: int = 64
    learning_rate: float = 3e-3  # the peak of one cycle
    muon_rate: float = 0.0  # if set, the inner matrices learn by Muon at this peak: it takes far fewer steps
    bfloat16: bool = False  # for the products in training: faster on processors that have it, slower on others
    weight_decay: float = 0.05
    coverage: float = 0.1  # the weight of the coverage loss
    init: str = ""  # a checkpoint or bundle to start from, or "default" for the default bundle


@dataclass(frozen=True)
class SearchConfig:
    """Stored with the model. csrc/search.h explains each."""

    beam: int = 5
    margin: float = 1e9
    min_probability: float = 1e-4
    coverage_bonus: float = 0.0
    length_penalty: float = 1.0
    require_slots: bool = True


@dataclass(frozen=True)
class Config:
    data: DataConfig = field(default_factory=DataConfig)
    model: ModelConfig = field(default_factory=ModelConfig)
    train: TrainConfig = field(default_factory=TrainConfig)
    search: SearchConfig = field(default_factory=SearchConfig)


def read_settings(path: Path) -> dict[str, dict[str, Any]]:
    """A file's sections, laid over those of the file that it `extends`."""
    try:
        own = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not TOML: {error}") from None
    base = read_settings(path.parent / own.pop("extends")) if "extends" in own else {}
    for name, section in own.items():
        if not isinstance(section, dict) or name not in get_type_hints(Config):
            raise ValueError(f"{path}: `{name}` is not a section; there are {', '.join(get_type_hints(Config))}")
    return base | {name: base.get(name, {}) | section for name, section in own.items()}


def make_config(settings: dict[str, dict[str, Any]]) -> Config:
    return Config(
        **{name: _section(type_, name, settings.get(name, {})) for name, type_ in get_type_hints(Config).items()}
    )


def _section(type_: type[Section], name: str, values: dict[str, Any]) -> Section:
    hints = get_type_hints(type_)
    for key, value in values.items():
        if key not in hints:
            raise ValueError(f"[{name}] has no setting `{key}`; it has {', '.join(f.name for f in fields(type_))}")  # type: ignore[arg-type]
        hint = hints[key]
        if get_origin(hint) is Literal:
            if value not in get_args(hint):
                raise ValueError(f"[{name}] {key} must be one of {', '.join(get_args(hint))}, not {value!r}")
        elif not isinstance(value, (int, float) if hint is float else get_origin(hint) or hint):
            raise ValueError(f"[{name}] {key} must be of type {hint.__name__}, not {value!r}")
        elif isinstance(value, int | float) and value < (
            key in ("epochs", "batch_size", "beam", "hidden", "embedding")
        ):
            raise ValueError(f"[{name}] {key} cannot be {value}")
    return type_(**values)

"""Which model to build. The defaults are the paper's CoG2Q."""

from dataclasses import dataclass
from typing import Any, Literal

ENCODERS_OF = {"cog2q": ("tree", "graph", "bag"), "compact": ("tree", "rounds")}


@dataclass(frozen=True)
class ModelConfig:
    architecture: Literal["cog2q", "compact"] = "cog2q"  # "compact" ignores `passage`, `names`, `memory`, `hide`
    embedding: int = 300  # of words, types and predicates
    hidden: int = 500  # of relation encodings, the encoder and the decoder
    attention: int = 100  # of the attention's own layer
    passage: int = 300  # of the words that can be copied
    dropout: float = 0.3
    encoder: Literal["tree", "graph", "bag", "rounds"] = "tree"  # CoG2Q, G2S, Enc-Dec, passing messages
    names: Literal["lstm", "mean", "none"] = "lstm"  # how the names of types and predicates are read
    memory: Literal["relations", "context", "none"] = "relations"  # what the decoder attends to
    inverse: bool = True  # whether inverse predicates are features
    # What the decoder may copy from. "new_labels" are those of relations that it has not learned.
    copy: Literal["nothing", "labels", "new_labels", "sub_questions"] = "nothing"
    sub_questions: int = 1  # CoGSub2Q reads one, CoGSub^m2Q several
    hide: float = 0.0  # the share of predicates and types that training presents as unknown

    def __post_init__(self) -> None:
        if self.encoder not in ENCODERS_OF[self.architecture]:
            offered = ", ".join(ENCODERS_OF[self.architecture])
            raise ValueError(f"[model] encoder must be one of {offered} for {self.architecture}, not {self.encoder!r}")

    @classmethod
    def stored(cls, settings: dict[str, Any], version: int) -> "ModelConfig":
        """From a bundle or checkpoint. Before format 3, a compact model passed messages whatever its `encoder` said."""
        if version < 3 and settings.get("architecture") == "compact":
            settings = settings | {"encoder": "rounds"}
        return cls(**settings)

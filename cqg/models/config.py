"""Which model to build. The defaults are the paper's CoG2Q."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ModelConfig:
    architecture: Literal["cog2q", "compact"] = "cog2q"  # the compact one reads only the sizes, `dropout` and `copy`
    embedding: int = 300  # of words, types and predicates
    hidden: int = 500  # of relation encodings, the encoder and the decoder
    attention: int = 100  # of the attention's own layer
    passage: int = 300  # of the words that can be copied
    dropout: float = 0.3
    encoder: Literal["tree", "graph", "bag"] = "tree"  # CoG2Q, G2S, Enc-Dec
    names: Literal["lstm", "mean", "none"] = "lstm"  # how the names of types and predicates are read
    memory: Literal["relations", "context", "none"] = "relations"  # what the decoder attends to
    inverse: bool = True  # whether inverse predicates are features
    copy: Literal["nothing", "labels", "new_labels", "sub_questions"] = "nothing"
    sub_questions: int = 1  # CoGSub2Q reads one, CoGSub^m2Q several
    hide: float = 0.0  # the share of predicates and types that training presents as unknown

"""The model that a configuration describes."""

from typing import TypeAlias

from cqg.models.cog2q import CoG2Q
from cqg.models.compact import Compact
from cqg.models.config import ModelConfig
from cqg.runtime.features import Vocabulary

Network: TypeAlias = CoG2Q | Compact


def build_network(config: ModelConfig, vocabulary: Vocabulary) -> Network:
    return Compact(config, vocabulary) if config.architecture == "compact" else CoG2Q(config, vocabulary)

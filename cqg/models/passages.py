"""Encodes what the decoder may copy: sub-questions (Eq. 12), or the words of the query's own labels."""

import torch
from torch import Tensor, nn

from cqg.models.config import ModelConfig
from cqg.models.relations import BoundedEmbedding, gather_rows
from cqg.runtime.features import PADDING, TAGS

# Added to a score to rule it out. A softmax over nothing is then no NaN, and no share is a slow, denormal number.
MASKED = -50.0


def mask_scores(present: Tensor) -> Tensor:
    return (1 - present.float()) * MASKED


class SubQuestionEncoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.lstm = nn.LSTM(config.embedding, config.passage, batch_first=True)

    def forward(self, embedded: Tensor, words: Tensor, memory: Tensor) -> Tensor:
        """embedded [B, M, L, E] to h^(Q) [B, M, L, passage]."""
        states = self.lstm(embedded.flatten(0, 1))[0]
        return states.view(embedded.shape[0], embedded.shape[1], embedded.shape[2], -1)


class LabelEncoder(nn.Module):
    """A label's word is known by itself, its place in the label and its relation."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.word = nn.Linear(config.embedding, config.passage)
        self.tags = BoundedEmbedding(TAGS, config.passage)
        self.relation = nn.Linear(config.hidden, config.passage, bias=False)

    def forward(self, embedded: Tensor, words: Tensor, memory: Tensor) -> Tensor:
        relations = gather_rows(self.relation(memory), words[:, 0, :, 2])[:, None]
        return torch.tanh(self.word(embedded) + self.tags(words[..., 1]) + relations)


class SubQuestionScorer(nn.Module):
    """The two-level attention that weighs several sub-questions (Eq. 20 to 22).

    As printed, both scores are linear, and the root's term would cancel in the softmax. So each has a tanh layer.
    """

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.root = nn.Linear(config.hidden, 2 * config.attention)
        self.keys = nn.ModuleList(nn.Linear(config.passage, config.attention, bias=False) for _ in range(2))
        self.scores = nn.Parameter(torch.randn(2, config.attention) * config.attention**-0.5)

    def forward(self, states: Tensor, words: Tensor, root: Tensor) -> Tensor:
        """states [B, M, L, passage] and root [B, H] to a_m [B, M]."""
        present = words[..., 0] != PADDING
        for_words, for_questions = self.root(root)[:, None].chunk(2, -1)
        scores = torch.tanh(self.keys[0](states) + for_words[:, None]) @ self.scores[0]
        questions = ((scores + mask_scores(present)).softmax(-1)[:, :, None] @ states)[:, :, 0]
        scores = torch.tanh(self.keys[1](questions) + for_questions) @ self.scores[1]
        return (scores + mask_scores(present[:, :, 0])).softmax(-1)

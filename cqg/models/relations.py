"""Encodes each relation from the features of the paper's Table 2."""

import torch
from torch import Tensor, nn

from cqg.models.config import ModelConfig
from cqg.runtime.features import DELIMITER, FEATURES, NAME_FIELDS, PADDING, UNKNOWN

DEPTHS = 8  # csrc/pack.cpp counts no further


class BoundedEmbedding(nn.Embedding):
    """Every matrix product in these models takes inputs within [-1, 1], so int8 needs no calibration."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=0.1)

    def forward(self, ids: Tensor) -> Tensor:
        return torch.tanh(4 * super().forward(ids))

    def or_sources(self, tokens: Tensor, sources: Tensor, writable: int) -> Tensor:
        """A word is read as its embedding; a slot or a copied unknown word as the vector in `sources`."""
        is_word = (tokens < writable).float()[..., None]
        return is_word * self(tokens.clamp(max=writable - 1)) + (1 - is_word) * sources


def gather_rows(values: Tensor, rows: Tensor) -> Tensor:
    """values [B, N, D] at rows [B, K], with -1 read as 0: [B, K, D]."""
    offsets = torch.arange(values.shape[0], device=rows.device)[:, None] * values.shape[1]
    return nn.functional.embedding(rows.clamp(min=0) + offsets, values.flatten(0, 1))


class RelationEncoder(nn.Module):
    def __init__(self, config: ModelConfig, symbols: int) -> None:
        super().__init__()
        self.config = config
        self.symbols = BoundedEmbedding(symbols, config.embedding)
        self.depths = BoundedEmbedding(DEPTHS, config.embedding)
        if config.names == "lstm":
            self.name_lstm = nn.LSTM(config.embedding, config.embedding, batch_first=True)
        name_vectors = {"lstm": 1, "mean": NAME_FIELDS, "none": 0}[config.names]
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear((len(FEATURES) - 2 + name_vectors) * config.embedding, config.hidden)

    def forward(self, features: Tensor, names: Tensor, words: BoundedEmbedding) -> Tensor:
        """features [B, N, F] and names [B, N, W] to e^(r) [B, N, hidden]."""
        identities = features[..., 2:-1]
        if self.training and self.config.hide:
            hidden = torch.rand(*identities.shape[:2], 1, device=features.device) < self.config.hide
            identities = identities.masked_fill(hidden & (identities > UNKNOWN + 1), UNKNOWN)
        # The role, the node's kind and the depth are few enough to share a vector. The depth tells the question node.
        place = (self.symbols(features[..., :2]).sum(2) + self.depths(features[..., -1])) / 3
        parts = [place, self.symbols(identities).flatten(2)]
        if self.config.names != "none":
            parts.append((self._read_names if self.config.names == "lstm" else self._average_names)(names, words))
        return torch.tanh(self.output(self.dropout(torch.cat(parts, -1))))

    def _read_names(self, names: Tensor, words: BoundedEmbedding) -> Tensor:
        """The LSTM's state after the joined names."""
        flat = names.flatten(0, 1)
        if self.training:
            flat, places = flat.unique(dim=0, return_inverse=True)
        last = gather_rows(self.name_lstm(words(flat))[0], (flat != PADDING).sum(1, keepdim=True) - 1)[:, 0]
        return (last[places] if self.training else last).view(names.shape[0], names.shape[1], -1)

    def _average_names(self, names: Tensor, words: BoundedEmbedding) -> Tensor:
        """Each name's mean word: about as good as the LSTM, at a small part of its cost."""
        ends = names == DELIMITER
        fields = torch.arange(NAME_FIELDS, device=names.device)[:, None]
        member = ((ends.long().cumsum(-1)[:, :, None] == fields) & ~ends[:, :, None]).float()
        return ((member / member.sum(-1, keepdim=True).clamp(min=1)) @ words(names)).flatten(2)

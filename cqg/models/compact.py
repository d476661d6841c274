"""The default bundle's model: CoG2Q's plan with fewer and cheaper operations.

The encoder is the child-sum Tree-LSTM, attention is a dot product without coverage, and one softmax covers words,
slots and copied words. B trees, N rows, L words to copy, T steps, H hidden units.
"""

import torch
from torch import Tensor, nn

from cqg.models.config import ModelConfig
from cqg.models.decoder import Memory, lstm_step
from cqg.models.passages import mask_scores
from cqg.models.relations import DEPTHS, BoundedEmbedding, gather_rows
from cqg.models.tree_lstm import TreeLSTM
from cqg.runtime.features import FEATURES, PADDING, START, TAGS, Vocabulary
from cqg.runtime.search import SCORES

ROUNDS = 3  # of the encoder "rounds"
PLACES = 16  # rows beyond them share the last one


class Compact(nn.Module):
    def __init__(self, config: ModelConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config, self.writable = config, vocabulary.writable
        size, width, key = config.hidden, config.embedding, config.attention
        self.words = BoundedEmbedding(len(vocabulary.words), width)
        self.symbols = nn.Embedding(len(vocabulary.symbols), width)
        self.depths, self.places, self.tags = (nn.Embedding(count, width) for count in (DEPTHS, PLACES, TAGS))
        for table in (self.symbols, self.depths, self.places, self.tags):
            nn.init.normal_(table.weight, std=0.1)
        self.shared = nn.Parameter(0.1 * torch.randn(width))  # for each row that has this row's slot
        self.relations = nn.Linear(len(FEATURES) * width, size)
        if config.encoder == "rounds":
            self.rounds = nn.ModuleList(nn.Linear(size, 3 * size) for _ in range(ROUNDS))
        else:
            self.tree, self.around = TreeLSTM(size), nn.Linear(4 * size, size)
        self.start = nn.Linear(size, 2 * size)
        # Of a row: the attention's key and value, what its words know of it, and itself as a source.
        self.rows = nn.Linear(size, key + 3 * width)
        self.sources = nn.Linear(width, key, bias=False)
        self.lstm = nn.LSTM(width, size, batch_first=True)
        self.project = nn.Linear(size, key + size)
        self.context = nn.Linear(width, size, bias=False)
        self.hidden = nn.Linear(size, width + key)
        self.output = nn.Linear(width, vocabulary.writable)
        self.dropout = nn.Dropout(config.dropout)

    def encode(self, features: Tensor, names: Tensor, parents: Tensor, words: Tensor, tokens: Tensor) -> Memory:
        """Takes the arrays of `_core.Batch`."""
        size, width, key = self.config.hidden, self.config.embedding, self.config.attention
        present, rows = features[..., 0] != PADDING, torch.arange(parents.shape[1], device=parents.device)
        place = self.depths(features[..., -1]) + self.places(rows.clamp(max=PLACES - 1))
        slots = tokens[:, : parents.shape[1], None]
        place = place + ((slots == slots.transpose(1, 2)) & (slots >= 0)).float().sum(2, keepdim=True) * self.shared
        sums = self.relations(torch.tanh(3 * torch.cat([self.symbols(features[..., :-1]).flatten(2), place], -1)))
        if self.config.encoder == "rounds":
            sums = self._exchanged(sums, parents)
        else:
            sums = self._climbed(sums, parents, present)
        states = self.dropout(torch.tanh(sums))
        weights = present.float()[:, None]
        state, cell = self.start(((weights / weights.sum(2, keepdim=True)) @ states)[:, 0]).split(size, -1)
        keys, values, for_words, own = self.rows(states).split([key, width, width, width], -1)
        labels = words[:, 0]
        copies = self.words(labels[..., 0]) + 3 * self.tags(labels[..., 1]) + gather_rows(for_words, labels[..., 2])
        inputs = torch.tanh(torch.cat([own, copies], 1))
        return {
            "state": torch.tanh(state),
            "cell": cell + 0,
            "keys": keys.transpose(1, 2) * key**-0.5,
            "values": torch.tanh(values),
            "row_mask": mask_scores(present),
            "copy_keys": self.sources(inputs).transpose(1, 2),
            "copy_mask": mask_scores(tokens >= 0),
            "inputs": inputs,
        }

    def _climbed(self, sums: Tensor, parents: Tensor, present: Tensor) -> Tensor:
        """The Tree-LSTM tells a row what lies below it. Its parent's state and the root's tell it the rest."""
        relations = self.dropout(torch.tanh(sums))
        states, _ = self.tree(relations, parents, present)
        around = [relations, states, gather_rows(states, parents), states[:, :1].expand_as(states)]
        return sums + self.around(torch.cat(around, -1))

    def _exchanged(self, sums: Tensor, parents: Tensor) -> Tensor:
        """Each row passes messages to its parent and children, a few times over."""
        is_parent = (parents[:, :, None] == torch.arange(parents.shape[1], device=parents.device)).float()
        for layer in self.rounds:
            own, down, up = layer(self.dropout(torch.tanh(sums))).split(self.config.hidden, -1)
            sums = sums + own + is_parent @ down + is_parent.transpose(1, 2) @ up
        return sums

    def predict(self, states: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """states [B, T, H] to the scores of words and sources [B, T, V + N + L], and the attention [B, T, N]."""
        query, own = self.project(states).split([self.config.attention, self.config.hidden], -1)
        attention = (query @ memory["keys"] + memory["row_mask"][:, None]).softmax(-1)
        hidden = self.dropout(torch.tanh(own + self.context(attention @ memory["values"])))
        output, query = self.hidden(hidden).split([self.config.embedding, self.config.attention], -1)
        sources = query @ memory["copy_keys"] + memory["copy_mask"][:, None]
        return torch.cat([self.output(torch.tanh(output)), sources], -1), attention

    def step(self, memory: Memory, owners: Tensor, origins: Tensor, tokens: Tensor) -> Memory:
        """As `CoG2Q.step`."""
        sources = owners * memory["inputs"].shape[1] + (tokens - self.writable).clamp(min=0)
        inputs = self.words.or_sources(tokens, memory["inputs"].flatten(0, 1)[sources], self.writable)
        state, cell = lstm_step(self.lstm, inputs, memory["state"][origins], memory["cell"][origins])
        own = {name: memory[name][owners] for name in ("keys", "values", "row_mask", "copy_keys", "copy_mask")}
        scores, attention = self.predict(state[:, None], own)
        shares = scores.flatten(1).softmax(-1)
        parts = shares[:, : self.writable], torch.ones_like(state[:, :1]), shares[:, self.writable :]
        return dict(zip(SCORES, parts)) | {"next_state": state, "next_cell": cell, "attention": attention.flatten(1)}

    def loss(self, batch: dict[str, Tensor], targets: Tensor) -> tuple[Tensor, Tensor]:
        """The negative log likelihood, summed over the tokens. There is no coverage loss."""
        memory, present = self.encode(**batch), targets != PADDING
        previous = nn.functional.pad(targets[:, :-1], (1, 0), value=START)
        inputs = self.words.or_sources(previous, gather_rows(memory["inputs"], previous - self.writable), self.writable)
        states = self.lstm(
            self.dropout(inputs), (memory["state"][None].contiguous(), memory["cell"][None].contiguous())
        )
        scores = self.predict(self.dropout(states[0]), memory)[0].float().log_softmax(-1)
        written = scores.gather(2, targets.clamp(max=self.writable - 1)[..., None])
        ways = torch.cat([written, scores[..., self.writable :]], -1)
        writes = torch.cat([(targets < self.writable)[..., None], batch["tokens"][:, None] == targets[..., None]], -1)
        return -ways.masked_fill(~writes, -1e4).logsumexp(-1)[present].sum(), torch.zeros(())

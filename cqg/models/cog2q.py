"""CoG2Q and its extensions: one model, whose configuration chooses the encoder and what is copied."""

import torch
from torch import Tensor, nn

from cqg.models.baselines import BagEncoder, GraphStateLSTM
from cqg.models.config import ModelConfig
from cqg.models.decoder import Decoder, Memory, Prediction, lstm_step
from cqg.models.passages import LabelEncoder, SubQuestionEncoder, SubQuestionScorer, mask_scores
from cqg.models.relations import BoundedEmbedding, RelationEncoder, gather_rows
from cqg.models.tree_lstm import TreeLSTM
from cqg.runtime.features import PADDING, START, Vocabulary
from cqg.runtime.search import SCORES, STATE

ENCODERS = {"tree": TreeLSTM, "graph": GraphStateLSTM, "bag": BagEncoder}


class CoG2Q(nn.Module):
    def __init__(self, config: ModelConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config = config
        self.writable = vocabulary.writable
        self.words = BoundedEmbedding(len(vocabulary.words), config.embedding)
        self.relations = RelationEncoder(config, len(vocabulary.symbols))
        self.encoder = ENCODERS[config.encoder](config.hidden)
        self.dropout = nn.Dropout(config.dropout)
        if config.memory == "context":
            self.context = nn.Linear(3 * config.hidden, config.hidden)
        # Of each source: its key, its part of the output layer, and what the decoder reads after writing it.
        self.sizes = [config.attention, config.embedding + 2, config.embedding]
        self.rows = nn.Linear(config.hidden, sum(self.sizes))
        if config.copy != "nothing":
            self.passages = LabelEncoder(config) if config.copy == "labels" else SubQuestionEncoder(config)
            self.positions = nn.Linear(config.passage, sum(self.sizes))
        if config.sub_questions > 1:
            self.scorer = SubQuestionScorer(config)
        self.decoder = Decoder(config, vocabulary.writable)

    def encode(self, features: Tensor, names: Tensor, parents: Tensor, words: Tensor, tokens: Tensor) -> Memory:
        """Takes the arrays of `_core.Batch`. Everything that does not depend on the step is computed here."""
        present = features[..., 0] != PADDING
        relations = self.relations(features, names, self.words)
        states, cell = self.encoder(self.dropout(relations), parents, present.float())
        if self.config.memory == "context":
            around = torch.cat([relations, states, gather_rows(relations, parents)], -1)
            relations = torch.tanh(self.context(self.dropout(around)))
        keys, values, inputs = self.rows(self.dropout(relations)).split(self.sizes, -1)
        has_slot = tokens[:, : parents.shape[1]] >= 0
        can_copy = (tokens[:, parents.shape[1] :] >= 0).view(words.shape[0], words.shape[1], -1)
        # A gate stays shut where there is nothing behind it.
        can_point = has_slot.float().amax(1)[:, None].expand_as(can_copy[:, :, 0])
        gates = mask_scores(torch.stack([can_point, can_copy.float().amax(2)], -1))
        memory = {
            "state": states[:, 0],
            "cell": cell,
            "coverage": torch.zeros_like(present, dtype=cell.dtype),
            "keys": keys,
            "values": values,
            "row_mask": mask_scores(present),
            "slot_mask": mask_scores(has_slot),
            "gate_mask": gates,
        }
        if self.config.copy != "nothing":
            embedded = self.words(words[..., 0])
            passages = self.passages(self.dropout(embedded), words, relations)
            memory["copy_keys"], memory["copy_values"], read = self.positions(passages).split(self.sizes, -1)
            memory["copy_mask"] = mask_scores(can_copy)
            inputs = torch.cat([inputs, (read + embedded).flatten(1, 2)], 1)
            if self.config.sub_questions > 1:
                memory["mixture"] = self.scorer(passages, words, states[:, 0])
        return memory | {"inputs": torch.tanh(inputs)}

    def forward(self, memory: Memory, targets: Tensor) -> Prediction:
        """The distribution at each step of targets [B, T], given the targets before it."""
        previous = nn.functional.pad(targets[:, :-1], (1, 0), value=START)
        inputs = self.dropout(
            self.words.or_sources(previous, gather_rows(memory["inputs"], previous - self.writable), self.writable)
        )
        states = self.decoder.lstm(inputs, (memory["state"][None].contiguous(), memory["cell"][None].contiguous()))[0]
        return self.decoder(inputs, states, memory, self.words)

    def step(self, memory: Memory, owners: Tensor, origins: Tensor, tokens: Tensor) -> Memory:
        """Extends R hypotheses: each belongs to the tree `owners` and continues row `origins` of the step before."""
        sources = owners * memory["inputs"].shape[1] + (tokens - self.writable).clamp(min=0)
        inputs = self.words.or_sources(tokens, memory["inputs"].flatten(0, 1)[sources], self.writable)
        state, cell = lstm_step(self.decoder.lstm, inputs, memory["state"][origins], memory["cell"][origins])
        own = {
            name: value[origins if name in STATE else owners]
            for name, value in memory.items()
            if name not in ("state", "cell", "inputs")
        }
        *scores, attention = (part.flatten(1) for part in self.decoder.step(inputs, state, own, self.words))
        outputs = dict(zip(SCORES, scores))
        return outputs | {"next_state": state, "next_cell": cell, "next_coverage": own["coverage"] + attention}

    def loss(self, batch: dict[str, Tensor], targets: Tensor) -> tuple[Tensor, Tensor]:
        """The negative log likelihood (Eq. 9) and the coverage loss (Eq. 10), each summed over the tokens."""
        prediction = self(self.encode(**batch), targets)
        written = prediction.words.gather(2, targets.clamp(max=self.writable - 1)[..., None])[..., 0]
        copied = (prediction.sources * (batch["tokens"][:, None] == targets[..., None])).sum(-1)
        probability = written * prediction.word_weight * (targets < self.writable) + copied
        attention = prediction.attention
        repeated = torch.minimum(attention, attention.cumsum(1) - attention).sum(-1)
        present = targets != PADDING
        return -(probability + 1e-12).log()[present].sum(), repeated[present].sum()

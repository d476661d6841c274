"""The LSTM decoder: attention with coverage, the placeholder gate, copying and the mixture (Eq. 2 to 8, 13 to 19, 23).

B trees, N rows, M passages of L words, T steps, V writable words; E, H and A are the embedding, hidden and
attention sizes. The output layer has a tanh of width E and shares the word embeddings.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from cqg.models.config import ModelConfig
from cqg.models.relations import BoundedEmbedding

Memory = dict[str, Tensor]  # what the encoder hands the decoder: see CoG2Q.encode


class Prediction(NamedTuple):
    """P(w) is `words` times `word_weight`, plus the `sources` that write w."""

    words: Tensor  # [B, T, V]
    word_weight: Tensor  # [B, T]
    sources: Tensor  # [B, T, N + M * L]
    attention: Tensor  # [B, T, N]


def lstm_step(lstm: nn.LSTM, inputs: Tensor, state: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """One step, as a single matrix product."""
    weight_x, weight_h, bias_x, bias_h = lstm.all_weights[0]
    gates = torch.cat([inputs, state], 1) @ torch.cat([weight_x, weight_h], 1).T + (bias_x + bias_h)
    input_, forget, update, output = gates.split(lstm.hidden_size, 1)
    cell = torch.sigmoid(forget) * cell + torch.sigmoid(input_) * torch.tanh(update)
    return torch.sigmoid(output) * torch.tanh(cell), cell


class Decoder(nn.Module):
    def __init__(self, config: ModelConfig, writable: int) -> None:
        super().__init__()
        self.config = config
        self.writable = writable
        self.copies = config.copy != "nothing"
        self.lstm = nn.LSTM(config.embedding, config.hidden, batch_first=True)
        self.dropout = nn.Dropout(config.dropout)
        # From [x, h]: the attention's query, the copy attention's, and the output layer with the two gates.
        self.sizes = [config.attention, config.attention, config.embedding + 2]
        self.project = nn.Linear(config.embedding + config.hidden, sum(self.sizes))
        self.scores = nn.Parameter(torch.randn(2, config.attention) * config.attention**-0.5)
        self.coverage = nn.Parameter(torch.zeros(config.attention))
        self.bias = nn.Parameter(torch.zeros(writable))

    def score(self, hidden: Tensor, which: int) -> Tensor:
        """onnxruntime multiplies by a one-column matrix ten times faster than by a vector."""
        return (hidden @ self.scores[which : which + 1].T).flatten(-2)

    def attend(self, query: Tensor, memory: Memory, coverage: Tensor) -> Tensor:
        """One step's query [B, A] and the coverage so far [B, N] to its scores [B, N] (Eq. 3 and 4)."""
        hidden = torch.tanh(memory["keys"] + query[:, None] + coverage[:, :, None] * self.coverage)
        return self.score(hidden, 0) + memory["row_mask"]

    def forward(self, inputs: Tensor, states: Tensor, memory: Memory, words: BoundedEmbedding) -> Prediction:
        """All steps at once: inputs [B, T, E] and states [B, T, H]. Only the coverage needs a loop."""
        queries, copy_queries, outputs = self.project(torch.cat([inputs, self.dropout(states)], -1)).split(
            self.sizes, -1
        )
        steps, coverage = [], memory["coverage"]
        for query in queries.unbind(1):
            steps.append(self.attend(query, memory, coverage))
            coverage = coverage + steps[-1].softmax(-1)
        return self.predict(torch.stack(steps, 1), copy_queries, outputs, memory, words)

    def step(self, inputs: Tensor, state: Tensor, memory: Memory, words: BoundedEmbedding) -> Prediction:
        """One step, from inputs [B, E] and state [B, H]."""
        joined = torch.cat([inputs, state], -1) @ self.project.weight.T + self.project.bias
        query, copy_query, output = joined.split(self.sizes, -1)
        return self.predict(
            self.attend(query, memory, memory["coverage"])[:, None], copy_query[:, None], output[:, None], memory, words
        )

    def predict(
        self, scores: Tensor, copy_query: Tensor, output: Tensor, memory: Memory, words: BoundedEmbedding
    ) -> Prediction:
        """The attention's scores [B, T, N] and the state's projections to the next token's distribution."""
        attention = scores.softmax(-1)
        pointer = (scores + memory["slot_mask"][:, None]).softmax(-1)
        if self.config.memory != "none":
            output = output + attention @ memory["values"]
        output = output[:, None]  # [B, M, T, E + 2] from here on
        if self.copies:
            hidden = torch.tanh(memory["copy_keys"][:, :, None] + copy_query[:, None, :, None])
            copying = (self.score(hidden, 1) + memory["copy_mask"][:, :, None]).softmax(-1)
            output = output + copying @ memory["copy_values"]
        output, gates = output.split([self.config.embedding, 2], -1)
        slot, copy = torch.sigmoid(gates + memory["gate_mask"][:, :, None]).split([1, 1], -1)
        vocabulary = (self.dropout(torch.tanh(output)) @ words.weight[: self.writable].T + self.bias).softmax(-1)

        rest = 1 - slot
        weight, copy = rest * (1 - copy), rest * copy
        if self.config.sub_questions > 1:
            share = memory["mixture"][:, :, None, None]
            slot, weight, copy = (share * slot).sum(1, keepdim=True), share * weight, share * copy
            vocabulary, weight = (weight * vocabulary).sum(1, keepdim=True), weight.sum(1, keepdim=True)
            vocabulary = vocabulary / weight.clamp(min=1e-7)
        copied = (copy * copying).transpose(1, 2).flatten(2) if self.copies else copy.flatten(1, 2)
        sources = torch.cat([slot.flatten(1, 2) * pointer, copied], -1)
        return Prediction(vocabulary.flatten(1, 2), weight.flatten(1), sources, attention)

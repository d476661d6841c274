"""The PyTorch models, untrained."""

import pytest
import torch

from cqg.export.verify import random_batch
from cqg.graph import Schema
from cqg.models.architectures import build_network
from cqg.models.config import ModelConfig
from cqg.models.tree_lstm import TreeLSTM
from cqg.runtime.assets import Assets
from cqg.runtime.features import SPECIAL_WORDS, START, Vocabulary
from cqg.runtime.search import STATE

VOCABULARY = Vocabulary([*SPECIAL_WORDS, *"abcdefghijkl"], 10, list("01234567"), {})
VARIANTS = [
    {},
    {"encoder": "bag"},
    {"encoder": "graph"},
    {"memory": "none"},
    {"names": "none"},
    {"names": "mean", "memory": "context", "copy": "labels"},
    {"copy": "sub_questions"},
    {"copy": "sub_questions", "sub_questions": 3},
]


def build(passages=None, **options):
    torch.manual_seed(0)
    config = ModelConfig(embedding=8, hidden=12, attention=6, passage=10, **options)
    assets = Assets(VOCABULARY, Schema(), None, config.copy, True, passages or config.sub_questions)
    batch = {name: torch.from_numpy(array) for name, array in random_batch(assets, 5, 4, seed=1).arrays().items()}
    targets = torch.tensor([[5, VOCABULARY.writable + 1, 7, 3]] * 5)
    return build_network(config, VOCABULARY).eval(), batch, targets


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_the_distribution_sums_to_one(options):
    model, batch, targets = build(**options)
    words, weight, sources, _ = model(model.encode(**batch), targets)
    total = words.sum(-1) * weight + (sources * (batch["tokens"] >= 0)[:, None]).sum(-1)
    torch.testing.assert_close(total, torch.ones_like(total))


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_steps_equal_the_training_pass(options):
    model, batch, targets = build(**options)
    memory = model.encode(**batch)
    whole, rows, previous = model(memory, targets), torch.arange(5), torch.full((5,), START)
    for at in range(targets.shape[1]):
        out = model.step(memory, rows, rows, previous)
        torch.testing.assert_close(out["word_shares"], whole.words[:, at])
        torch.testing.assert_close(out["source_shares"], whole.sources[:, at])
        memory, previous = memory | {name: out["next_" + name] for name in STATE}, targets[:, at]


def test_the_compact_models_steps_equal_its_training_pass():
    model, batch, targets = build(architecture="compact", copy="labels")
    memory, rows, previous, total = model.encode(**batch), torch.arange(5), torch.full((5,), START), 0
    for target in targets.T:
        out = model.step(memory, rows, rows, previous)
        written = out["word_shares"][rows, target.clamp(max=model.writable - 1)] * (target < model.writable)
        total -= (written + (out["source_shares"] * (batch["tokens"] == target[:, None])).sum(1)).log().sum()
        memory, previous = memory | {"state": out["next_state"], "cell": out["next_cell"]}, target
    torch.testing.assert_close(total, model.loss(batch, targets)[0])


def test_a_mixture_of_one_sub_question_is_cogsub2q():
    mixture, batch, targets = build(passages=1, copy="sub_questions", sub_questions=3)
    single, _, _ = build(copy="sub_questions")
    assert not single.load_state_dict(mixture.state_dict(), strict=False).missing_keys
    torch.testing.assert_close(*(tuple(model(model.encode(**batch), targets)) for model in (mixture, single)))


def test_tree_lstm_follows_tai_et_al():
    torch.manual_seed(0)
    lstm, inputs, parents = TreeLSTM(4), torch.randn(1, 6, 4), [-1, 0, 0, 1, 1, -1]  # the last row is padding
    recurrent, recurrent_forget = lstm.recurrent.split([12, 4], 1)

    def node(j):
        children = [node(k) for k, parent in enumerate(parents) if parent == j]
        i, o, u = (lstm.gates(inputs[0, j]) + sum((h for h, _ in children), torch.zeros(4)) @ recurrent).chunk(3)
        c = i.sigmoid() * u.tanh() + sum(
            (lstm.forget(inputs[0, j]) + h @ recurrent_forget).sigmoid() * c for h, c in children
        )
        return o.sigmoid() * c.tanh(), c

    states, cell = lstm(inputs, torch.tensor([parents]), torch.ones(1, 6))
    torch.testing.assert_close((states[0, 0], cell[0]), node(0))

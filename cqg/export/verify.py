"""Checks exported graphs against PyTorch, on trees of other sizes than they were traced with."""

import random

import numpy as np
import torch

from cqg import _core
from cqg.export import graphs
from cqg.models.architectures import Network
from cqg.runtime.assets import Assets
from cqg.runtime.features import DELIMITER, END, FEATURES, NAME_FIELDS, TAGS
from cqg.runtime.search import LIVE, SCORES, STATE
from cqg.runtime.sessions import DeviceModel, HostModel

STEPS = 6


class ExportError(RuntimeError):
    """An exported graph does not compute what the model does."""


def random_batch(assets: Assets, trees: int, rows: int, seed: int) -> _core.Batch:
    rng, vocabulary = random.Random(seed), assets.vocabulary

    def words(count: int) -> list[_core.Word]:
        ids = [rng.randrange(END + 1, len(vocabulary.words)) for _ in range(count)]
        return [_core.Word(vocabulary.words[id_], id_, rng.randrange(1, TAGS)) for id_ in ids]

    def features() -> _core.Features:
        names = [id_ for _ in range(NAME_FIELDS) for id_ in (rng.randrange(END + 1, len(vocabulary.words)), DELIMITER)]
        return _core.Features([rng.randrange(1, len(vocabulary.symbols)) for _ in FEATURES[1:]], names, words(2), [])

    def tree(size: int) -> _core.Tree:
        passages = (
            [words(size + 2) for _ in range(min(assets.sub_questions, size))] if assets.copy == "sub_questions" else []
        )
        parents, slots = (
            [rng.randrange(row) if row else -1 for row in range(size)],
            [row // 2 if row % 2 else -1 for row in range(size)],
        )
        return _core.Tree(parents, slots, [features() for _ in range(size)], passages, assets.copy.endswith("labels"))

    return _core.Batch([tree(max(2, rows - index % 3)) for index in range(trees)], vocabulary.writable)


@torch.no_grad()
def verify(model: Network, assets: Assets, exported: HostModel | DeviceModel, tolerance: float) -> None:
    """Feeds both the same tokens, and raises ExportError if any probability differs by more than `tolerance`."""
    on_device = isinstance(exported, DeviceModel)
    encode, step = (graphs.encode_for_device, graphs.step_for_device) if on_device else (graphs.encode, graphs.step)
    for trees, rows in ((1, 2), (7, 6)):
        batch = random_batch(assets, trees, rows, seed=rows)
        search = _core.BeamSearch(batch, [([], [])] * trees, _core.SearchOptions(beam=3, require_slots=False))
        arrays = batch.arrays() | ({"allowed": search.allowed_words()} if on_device else {})
        expected = encode(model, {name: torch.from_numpy(array) for name, array in arrays.items()})
        actual = dict(
            zip(
                exported.memory_names,
                exported.encoder.run(None, {name: arrays[name] for name in exported.encoder_inputs}),
            )
        )
        for _ in range(STEPS):
            live = dict(zip(LIVE, search.live()))
            if not len(live["owners"]):
                break
            wanted = step(model, expected | {name: torch.from_numpy(ids) for name, ids in live.items()})
            got = dict(
                zip(
                    wanted,
                    exported.step.run(list(wanted), {name: actual[name] for name in exported.step_inputs} | live),
                )
            )
            if not on_device:  # a word's share matters only as far as words have any weight
                wanted["word_shares"], got["word_shares"] = (
                    wanted["word_shares"] * wanted["word_weights"],
                    got["word_shares"] * got["word_weights"],
                )
            for name in ("top_probabilities",) if on_device else SCORES:
                if not (difference := np.abs(wanted[name].numpy() - got[name]).max()) <= tolerance:
                    raise ExportError(
                        f"the exported `{name}` differ from PyTorch's by {difference:.2g}, more than {tolerance}"
                    )
            expected |= {name: wanted["next_" + name] for name in STATE if name in expected}
            actual |= {name: got["next_" + name] for name in STATE if name in expected}
            if on_device:
                search.advance_top(wanted["top_tokens"].numpy(), wanted["top_probabilities"].numpy())
            else:
                search.advance(
                    wanted["word_shares"].numpy(),
                    np.ones(len(live["owners"]), np.float32),
                    wanted["source_shares"].numpy(),
                )

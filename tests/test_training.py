"""Train, export, generate."""

import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import torch
from conftest import ROOT

from cqg.data import phrased_lexicon, recipe
from cqg.data.corpus import DataConfig, read_pairs
from cqg.data.pairs import as_question
from cqg.data.paper import build_paper_corpus
from cqg.data.recipe import build_corpus
from cqg.export import bundle, precision
from cqg.export.verify import ExportError
from cqg.grammar.placeholders import to_template
from cqg.models.checkpoint import Checkpoint
from cqg.models.stepper import TorchModel
from cqg.runtime import Generator
from cqg.runtime.bundle import BUNDLE_VERSION, DEFAULT_BUNDLE
from cqg.train import loop
from cqg.train.batches import Batcher
from cqg.train.config import make_config, read_settings

QUERIES = [tiny.query(first, second, "Zed") for first in tiny.NOUNS for second in tiny.NOUNS if first != second]
EXPECTED = "Who is the keeper of the writer of Zed?"


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    tiny.write_data(folder)
    torch.set_num_threads(1)
    return folder


@pytest.fixture(scope="module")
def run(toy):
    sections = tiny.settings().items()
    (toy / "tiny.toml").write_text(
        "".join(f"[{name}]\n" + "".join(f"{k} = {v!r}\n" for k, v in own.items()) for name, own in sections)
    )
    subprocess.run(
        [sys.executable, "-m", "cqg.train", toy / "tiny.toml", "--data", toy, "--output", toy / "run"], check=True
    )
    return toy / "run"


def test_a_tiny_model_learns_exports_and_generates(run, tmp_path):
    subprocess.run([sys.executable, ROOT / "export" / "to_onnx.py", run / "best.pt", tmp_path / "bundle"], check=True)
    (result,) = Generator(bundle=tmp_path / "bundle").generate(QUERIES[:1])
    assert (result.question, result.method) == (EXPECTED, "model")
    assert list((run / "tensorboard").iterdir())
    original, restored = (
        Checkpoint.load(run).model.state_dict(),
        bundle.read_back(tmp_path / "bundle").model.state_dict(),
    )
    torch.testing.assert_close(restored, original, atol=2e-3, rtol=2e-3)


@pytest.mark.parametrize(
    "model",
    [
        {},
        {"copy": "nothing", "names": "lstm", "memory": "relations"},
        {"architecture": "compact", "copy": "new_labels"},
        {"architecture": "compact", "copy": "new_labels", "encoder": "rounds"},
        {"copy": "sub_questions"},
        {"copy": "sub_questions", "sub_questions": 3},
    ],
    ids=str,
)
def test_onnx_equals_pytorch_token_for_token(toy, tmp_path, model):
    checkpoint = loop.train(tiny.settings(**model), toy, tmp_path / "run")
    bundle.export_bundle(tmp_path / "run", tmp_path / "bundle", "fp32")
    simple = toy / "simple.jsonl" if model.get("copy") == "sub_questions" else None
    onnx, pytorch = (Generator(bundle=tmp_path / "bundle", simple_questions=simple, device="cpu") for _ in range(2))
    pytorch.devices.usual = TorchModel(checkpoint.model)
    records = [*QUERIES, tiny.query("author", "editor", "Zed"), tiny.query("editor", "critic", "Zed")]
    results = onnx.generate(records, n=3)
    assert [result.questions for result in results] == [result.questions for result in pytorch.generate(records, n=3)]
    assert sum(result.method == "model" for result in results) >= len(QUERIES) / 2
    assert all(result.question for result in results)
    if simple:
        ranked = next(result for result in results if result.method == "model").sub_questions
        weights = [entry["weight"] for entry in ranked]
        assert (len(ranked), sum(weights), weights) == (
            model.get("sub_questions", 1),
            pytest.approx(1),
            sorted(weights, reverse=True),
        )
        (own,) = onnx.generate([{"sparql": QUERIES[0], "sub_question": "So who is the writer of Zed?"}])
        assert [entry["question"] for entry in own.sub_questions] == ["So who is the writer of …?"]


@pytest.mark.parametrize("muon_rate", [0.0, 0.01])
def test_a_killed_run_resumes_to_the_same_weights(toy, tmp_path, monkeypatch, muon_rate):
    settings = tiny.settings(epochs=3)
    settings["train"]["muon_rate"] = muon_rate
    loop.train(settings, toy, tmp_path / "whole")
    train_epoch = loop._Run.train_epoch
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(loop._Run, "train_epoch", lambda self, epoch: train_epoch(self, epoch) / (epoch != 2))
        loop.train(settings, toy, tmp_path / "killed")
    loop.train(settings, toy, tmp_path / "killed")
    whole, resumed = (Checkpoint.load(tmp_path / name / "last.pt").model.state_dict() for name in ("whole", "killed"))
    torch.testing.assert_close(resumed, whole, atol=0, rtol=0)
    with pytest.raises(ValueError, match="another configuration"):
        loop.train(tiny.settings(epochs=4), toy, tmp_path / "killed")


def test_training_stops_early(toy, tmp_path, monkeypatch):
    scores = iter([5, 9, 8, 7, 99])
    monkeypatch.setattr(loop._Run, "evaluate", lambda self: {"dev/bleu": next(scores)})
    settings = tiny.settings()
    settings["train"]["patience"] = 2
    assert loop.train(settings, toy, tmp_path).progress["epoch"] == 2
    assert Checkpoint.load(tmp_path / "last.pt").progress["epoch"] == 4


def test_fine_tuning_the_default_bundle(toy, tmp_path):
    loop.train(read_settings(ROOT / "configs" / "fine-tune.toml"), toy, tmp_path / "run")
    bundle.export_bundle(tmp_path / "run", tmp_path / "bundle")
    before, after = (
        Generator(bundle=folder).generate(QUERIES[:1])[0].question for folder in (DEFAULT_BUNDLE, tmp_path / "bundle")
    )
    assert before != after == EXPECTED


def test_export_fails_where_the_graph_differs(run, tmp_path, monkeypatch):
    monkeypatch.setattr(precision, "MIN_WEIGHTS", 16)
    monkeypatch.setattr(precision, "INPUT_SCALE", 1e-4)
    with pytest.raises(ExportError, match="differ from PyTorch"):
        bundle.export_bundle(run, tmp_path / "bundle")
    assert not (tmp_path / "bundle").exists()


def test_a_checkpoint_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "bad.pt").write_bytes(pickle.dumps(Trap(), protocol=2))
    with pytest.raises(ValueError, match="not a cqg checkpoint"):
        Checkpoint.load(tmp_path / "bad.pt")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("version", range(1, BUNDLE_VERSION + 1))
def test_every_format_still_opens(tmp_path, version):
    stored = Path(__file__).parent / "formats" / str(version)
    bundle.export_bundle(stored / "best.pt", tmp_path / "bundle")
    for folder in (stored / "bundle", tmp_path / "bundle"):
        assert Generator(bundle=folder).generate(QUERIES[:1])[0].question == EXPECTED


def test_dev_questions_may_not_share_a_seed_with_training(toy):
    with pytest.raises(ValueError, match="seeds of pairs.jsonl are also in the training data"):
        build_corpus(DataConfig(train=["pairs.jsonl"], dev="pairs.jsonl"), toy, None, True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": {"hiden": 3}}, "no setting `hiden`"),
        ({"model": {"encoder": "cnn"}}, "one of tree"),
        ({"train": {"epochs": "3"}}, "type int"),
        ({"train": {"epochs": 0}}, "cannot be 0"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        make_config(settings)


@pytest.mark.parametrize("path", sorted((ROOT / "configs").rglob("*.toml")), ids=lambda path: path.stem)
def test_committed_configurations_load(path):
    assert make_config(read_settings(path)).train.epochs > 0


def test_the_default_data_holds_no_seed_of_cwq_dev(data, cwq_dev):
    settings = read_settings(ROOT / "configs" / "default.toml")
    settings["data"]["train"].remove("cwq")  # its own training part, by far the largest
    read = read_pairs(make_config(settings).data, data, None)
    seeds = {pair.example.seed for pair in read.train}
    assert len(seeds) > 3000
    assert seeds.isdisjoint(record["webqsp_ID"] for record in cwq_dev)


def test_a_model_learns_from_the_grammar(data, tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "STYLE_ROUNDS", 1)
    monkeypatch.setattr(phrased_lexicon, "MIN_FAMILIAR", 1)
    settings = read_settings(ROOT / "configs" / "default.toml")
    settings["data"]["constructed_wikidata"] = 300
    settings["data"] |= {"train": ["webqsp"], "constructed": 500}
    settings["model"] |= {"embedding": 32, "hidden": 64}
    settings["train"] |= {"epochs": 12, "batch_size": 32, "bfloat16": False}
    loop.train(settings, data, tmp_path / "run")
    bundle.export_bundle(tmp_path / "run", tmp_path / "bundle")
    record = {"sparql": "SELECT ?x { ns:m.1 ns:people.person.place_of_birth ?x }", "names": {"m.1": "Ada"}}
    (result,) = Generator(bundle=tmp_path / "bundle").generate([record], n=3)
    assert (result.question, result.method, len(result.questions)) == ("Where was Ada born?", "model", 3)


def test_the_papers_split_shares_no_shape(data):
    corpus = build_paper_corpus(make_config(read_settings(ROOT / "configs" / "paper" / "cog2q.toml")).data, data)
    train, dev, test = ({pair.shape for pair in part} for part in (corpus.train, corpus.dev, corpus.test))
    assert len(train | dev | test) == len(train) + len(dev) + len(test)
    assert len(test) / len(train) == pytest.approx(15 / 70, rel=0.15)
    batcher = Batcher(corpus, real_sub_questions=True)
    matched = [batcher.index.sample(shape, 1, random.Random(0)) for shape in test]
    assert sum(map(bool, matched)) > 0.9 * len(test)


@pytest.mark.parametrize(
    ("command", "question"),
    [
        ("list the authors of X", "who are the authors of X"),
        ("show me all the papers written by X", "what are the papers written by X"),
        ("mention the primary affiliation of X", "what is the primary affiliation of X"),
        ("name one paper by X", "name one paper by X"),
        ("who wrote X", "who wrote X"),
    ],
)
def test_a_persons_command_is_learned_as_a_question(command, question):
    assert as_question(to_template(command, ["X"])) == to_template(question, ["X"])

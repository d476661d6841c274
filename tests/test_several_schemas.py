"""--schema given more than once, through every command that takes it."""

import json
from pathlib import Path

import apache_beam as beam
import pytest
from apache_beam.testing.util import assert_that, equal_to
from graphs import PREFIXES

from beam_jobs import augment as beam_augment
from beam_jobs import generate as beam_generate
from beam_jobs.transforms import GenerateQuestions
from cqg.augment.job import Job, Sampling
from cqg.cli import main
from cqg.graph import Schema
from cqg.records import read_records

EX = "http://example.org/"
QUERY = f"PREFIX : <{EX}> SELECT ?x {{ ?x :P1 :Ada ; :P2 :Oslo }}"
FILES = {
    "first.ttl": PREFIXES + ':P1 a owl:ObjectProperty ; rdfs:label "coach" .',
    "second.ttl": PREFIXES + ':P2 a owl:ObjectProperty ; rdfs:label "depot" .',
    "phrases.toml": f'[phrases]\n"{EX}P2" = ["{{s}} is parked in {{o}}"]',
    "guardian.ttl": PREFIXES + ':P1 a owl:ObjectProperty ; rdfs:label "guardian" .',
    "tutor.json": json.dumps({"predicates": {EX + "P1": {"label": "tutor"}}}),
    "in.jsonl": json.dumps({"sparql": QUERY}),
    "graph.ttl": PREFIXES
    + "\n".join(
        f':r{n} a :Robot ; rdfs:label "Robo {n}x" ; :P1 :p{n % 10} ; :P2 :c{n % 7} .'
        f':p{n % 10} rdfs:label "Ada {n % 10}y" . :c{n % 7} rdfs:label "Oslo {n % 7}z" .'
        for n in range(40)
    ),
}
ALL = ["--schema", "first.ttl", "--schema", "second.ttl", "--schema", "phrases.toml"]
ONE_WORKER = ["--direct_num_workers", "1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def questions(pattern):
    return " ".join(row["question"] for path in Path().glob(pattern) for row in read_records(path))


@pytest.mark.parametrize(
    ("run", "arguments"),
    [
        (main, ["generate", "in.jsonl", "-o", "out/all.jsonl"]),
        (main, ["augment", "graph.ttl", "--count", "30", "-o", "out"]),
        (beam_generate.main, ["--input", "in.jsonl", "--output", "out/all", *ONE_WORKER]),
        (beam_augment.main, ["graph.ttl", "--count", "30", "--output", "out", *ONE_WORKER]),
    ],
)
def test_every_file_counts_in_the_questions(run, arguments):
    Path("out").mkdir()
    assert not run([*arguments, *ALL])
    assert "coach" in questions("out/*.jsonl")
    assert "parked in" in questions("out/*.jsonl")


def test_explain_names_and_sample(capsys):
    assert main(["explain", QUERY, *ALL]) == 0
    assert "parked in" in capsys.readouterr().out
    assert main(["names", "in.jsonl", *ALL[:2]]) == 0
    assert "1 ids lacked a name" in capsys.readouterr().err
    assert main(["names", "in.jsonl", *ALL]) == 0
    assert "0 ids lacked a name" in capsys.readouterr().err
    assert main(["sample", "graph.ttl", "--count", "30", *ALL]) == 0
    assert {":P1", ":P2"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("source", ["in.jsonl", "graph.ttl"])
def test_phrases(source):
    assert main(["phrases", source, "-o", "new.toml", *ALL]) == 0
    assert all(words in Path("new.toml").read_text() for words in ("coach", "parked in"))


@pytest.mark.parametrize("command", [["generate", "in.jsonl"], ["augment", "graph.ttl", "--count", "30"]])
@pytest.mark.parametrize(
    ("earlier", "later", "label"),
    [
        ("first.ttl", "guardian.ttl", "guardian"),
        ("guardian.ttl", "first.ttl", "coach"),
        ("first.ttl", "tutor.json", "tutor"),
        ("tutor.json", "first.ttl", "coach"),
    ],
)
def test_the_later_file_wins(command, earlier, later, label):
    assert main([*command, "-o", "out.jsonl", "--schema", earlier, "--schema", "second.ttl", "--schema", later]) == 0
    assert [word for word in ("coach", "guardian", "tutor") if word in questions("out.jsonl")] == [label]


@pytest.mark.parametrize("command", [["generate", "in.jsonl"], ["sample", "graph.ttl"]])
def test_no_schema_file_is_overwritten(command):
    assert main([*command, "-o", "tutor.json", "--schema", "tutor.json", *ALL]) == 2
    assert Path("tutor.json").read_text() == FILES["tutor.json"]


@pytest.mark.parametrize("schema", ["first.ttl", Path("first.ttl"), ["guardian.ttl", Path("first.ttl")]])
def test_python_takes_one_path_or_several(schema):
    assert Job(Sampling(("graph.ttl",), schema=schema)).view.graph.label(EX + "P1") == "coach"
    with beam.Pipeline(runner="FnApiRunner") as pipeline:
        rows = pipeline | beam.Create([f"SELECT ?x {{ ?x <{EX}P1> <{EX}Ada> }}"]) | GenerateQuestions(schema=schema)
        assert_that(rows["questions"] | beam.Map(lambda row: "coach" in row["question"]), equal_to([True]))


def test_a_later_file_adds_to_a_predicate_that_it_knows_by_its_local_name(tmp_path):
    (tmp_path / "a.json").write_text('{"predicates": {"http://example.org/P1": {"label": "tutor", "range": "Person"}}}')
    (tmp_path / "b.json").write_text('{"predicates": {"P1": {"label": "mentor"}}}')
    schema = Schema.load_all([tmp_path / "a.json", tmp_path / "b.json"])
    facts = schema.facts(schema.key(("http://example.org/P1", "P1")))
    assert (facts.label, facts.range) == ("mentor", "Person")

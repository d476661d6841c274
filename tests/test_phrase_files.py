"""`cqg phrases`. The language model is a stub on loopback, unless CQG_TEST_LLM has a server's address."""

import json
import os
import socket
import tomllib

import pytest

from cqg.cli import main
from cqg.phrases.suggestions import usable_phrases
from cqg.phrases.survey import Predicate
from cqg.records.reading import holds_queries
from cqg.runtime import Generator

EX = "http://example.org/"
PREFIX = f"PREFIX : <{EX}> "
QUERIES = [
    PREFIX + "SELECT ?x { ?x a :Robot ; :calibratedBy :emp1042 ; :dockingBay :North }",
    PREFIX + "SELECT ?x { :Hal :dockingBay ?x }",
    PREFIX + "SELECT ?x { :Hal :P1234 ?x }",
    "SELECT",
]


@pytest.fixture
def phrases(write_lines, tmp_path):
    """Runs the command, and gives the file's entries by local name."""
    queries, output = write_lines("in.jsonl", map(json.dumps, QUERIES)), tmp_path / "phrases.toml"

    def run(*options, inputs=(queries,), status=0):
        assert main(["phrases", *inputs, "-o", str(output), *options]) == status
        return {key.removeprefix(EX): own for key, own in tomllib.loads(output.read_text())["phrases"].items()}

    return run


def test_a_phrase_file_is_edited_and_used(phrases, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(socket.socket, "connect", None)  # nothing leaves the machine
    entries, path = phrases(), tmp_path / "phrases.toml"
    assert list(entries) == ["dockingBay", "calibratedBy"]
    assert entries["dockingBay"][0] == "{o} is the docking bay of {s}"
    assert f"# docking bay, queries: 2\n# {Generator().generate(QUERIES[1:2])[0].question}\n" in path.read_text()
    assert f"want of a label, such as {EX}P1234\n1 records cannot" in capsys.readouterr().err

    edited = path.read_text().split(f'"{EX}dockingBay"')[0] + f'"{EX}dockingBay" = ["{{s}} parks [in] {{o}}"]  # mine\n'
    path.write_text(edited)
    assert phrases() == entries | {"dockingBay": ["{s} parks [in] {o}"]}
    assert path.read_text().startswith(edited)
    assert "park" in Generator(schema=path).generate(QUERIES[1:2])[0].question


def test_phrases_for_a_graph(phrases, write_lines, tmp_path, capsys):
    robots = ["Hal", "Eve", "Kit", "Max", "Zed", "Ava"]
    lines = [
        f"@prefix : <{EX}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        ':P1 rdfs:label "charger" .',
    ]
    lines += [
        f':{name} rdfs:label "{name}" ; :P1 :Dock_{name}, :Dock_Two_{name} ; :mass {n} .'
        for n, name in enumerate(robots)
    ]
    graph = write_lines("graph.ttl", lines)
    entries = phrases(inputs=[graph])
    assert list(entries) == ["P1", "mass"]
    assert "charger" in entries["P1"][0]
    assert "# charger, triples: 12\n# What" in (tmp_path / "phrases.toml").read_text()
    with (tmp_path / "phrases.toml").open("a") as file:
        file.write('"charger" = ["{o} charges {s}"]\n"chrager" = ["{o} charges {s}"]\n')
    schema = ["--schema", str(tmp_path / "phrases.toml")]
    assert main(["augment", graph, *schema, "--count", "5", "-o", str(tmp_path / "data")]) == 0
    assert "match nothing in the graph: 1\n  chrager\n" in capsys.readouterr().out


def test_the_bundles_phrases_are_turned_for_an_inverse(phrases, write_lines):
    keys = "people.person.place_of_birth", "location.location.people_born_here"
    entries = phrases(inputs=[write_lines("a.rq", [f"SELECT ?x {{ ns:m.1 ns:{key} ?x }}" for key in keys])])
    assert [next(own[:3] for own in entries[key] if " was born" in own) for key in keys] == ["{s}", "{o}"]


@pytest.mark.parametrize(
    ("name", "text", "is_queries"),
    [
        ("a.csv", "id,query\n1,x", True),
        ("a.txt", QUERIES[0], True),
        ("a.csv", "Ada,knows,Bo", False),
        ("a.ttl", "", False),
    ],
)
def test_queries_are_told_from_graphs(write_lines, name, text, is_queries):
    assert holds_queries(write_lines(name, [text])) == is_queries


@pytest.mark.parametrize("text", ["not TOML", '[phrases]\n[predicates]\n"a" = {}'])
def test_another_file_is_left_as_it_is(write_lines, tmp_path, capsys, text):
    output = write_lines("other.toml", [text])
    assert main(["phrases", write_lines("a.rq", QUERIES[:1]), "-o", output]) == 2
    assert "left as it is" in capsys.readouterr().err
    assert (tmp_path / "other.toml").read_text() == text + "\n"


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("1. X docks at Y.", "* {s} docks at {o}"),
        ('- "{o} sheltered {s}"', "* {o} sheltered/shelter {s}"),
        ("Y is the docking bay of X.", None),
        ("X is the docking bay of Y.", None),
        ("X docks there.", None),
        ("X docks at Y with X.", None),
        ("X is not far from Y.", None),
        ("X robot of Y", None),
        ("The bay of X is Y.", None),
        ('X docks at Y"] evil = ["', None),
    ],
)
def test_only_a_new_statement_with_both_roles_is_kept(line, kept):
    predicate = Predicate("bay", "docking bay", 1, 0, "", ("{o} is the docking bay of {s}",))
    assert usable_phrases(f"Sure!\n{line}\n{line}", predicate) == ([kept] if kept else [])


def reply(text):
    return 200, {}, {"choices": [{"message": {"content": text}}]}


def test_a_model_is_asked_once_for_each_predicate_even_after_a_failure(phrases, stub_server, monkeypatch, capsys):
    monkeypatch.setenv("CQG_LLM_API_KEY", "key")
    drafts = phrases()
    url, seen = stub_server([reply("<think>X eats Y</think>X docks at Y."), (401, {}, "no credit"), reply("No idea.")])
    wanted = drafts | {"dockingBay": [*drafts["dockingBay"], "* {s} docks at {o}"]}
    assert phrases("--llm", url, "--llm-model", "small", status=2) == wanted
    assert "no credit" in capsys.readouterr().err
    assert phrases("--llm", url + "/v1/") == phrases("--llm", url) == wanted
    assert [request.path for request in seen] == ["/v1/chat/completions"] * 3
    assert (json.loads(seen[0].body)["model"], seen[0].headers["Authorization"]) == ("small", "Bearer key")
    assert b"calibrated by" in seen[2].body
    assert not any(b"Hal" in request.body for request in seen)


@pytest.mark.skipif("CQG_TEST_LLM" not in os.environ, reason="CQG_TEST_LLM names no server")
def test_a_real_model(phrases, tmp_path):
    drafts = phrases()
    assert phrases("--llm", os.environ["CQG_TEST_LLM"]) != drafts
    assert len(Generator(schema=tmp_path / "phrases.toml").generate(QUERIES[1:2], n=8)[0].questions) > 1

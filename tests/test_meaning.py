"""Queries whose meaning is easy to lose: each gets a question that keeps it, or an error that names the construct."""

import random
import re
from pathlib import Path

import pytest
from queries import PREFIX, drawn_wording, holds, plain_wording, select

from cqg import _core
from cqg.grammar.phrasebook import Phrasebook
from cqg.grammar.template import Template
from cqg.graph import ShapeReader
from cqg.records import read_records
from cqg.runtime import Generator
from cqg.runtime.bundle import Bundle

NAMES = {"Q1": "Kim", "Q2": "Reform Club", "Q3": "Lee", "Q4": "Fields Medal", "Q5": "Chile", "Q6": "windmill"}
MEANINGS = re.findall(r"^([A-Z].*)\n  (.*)", Path(__file__).with_name("meanings.txt").read_text(), re.MULTILINE)
READER = ShapeReader(Bundle.open().assets.schema, NAMES)
PHRASEBOOK = Phrasebook(READER.schema)


@pytest.mark.parametrize(("query", "expected"), MEANINGS, ids=range(len(MEANINGS)))
def test_the_plain_wording(query, expected):
    shape, slots = READER.read(PREFIX + query)
    tree = READER.tree(shape)
    casing = {word: cased for node in tree for word, cased in PHRASEBOOK.casing(node.relation).items()}
    assert Template(plain_wording(tree, PHRASEBOOK), 0, casing).fill(slots) == expected


def test_every_further_wording_holds_every_name_and_value(generator):
    records = [{"sparql": PREFIX + query, "names": NAMES} for query, _ in MEANINGS]
    for record, result in zip(records, generator.generate(records, n=8)):
        assert result.questions
        slots = READER.read(record["sparql"])[1]
        assert all(holds(question, slot) for slot in slots for question in result.questions), result.questions


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (select("?x a :Ship ; :owner :Kim . ?y a :Ship ; :owner :Lee"), "joins to the answer"),
        (select("?x :port :Lima { ?x :owner :Kim } UNION { ?x :captain ?c } :Lee :coach ?c"), "joins to the answer"),
        (select("?x a :Ship OPTIONAL { ?x :owner ?o OPTIONAL { ?o :coach ?c } } FILTER (!BOUND(?c))"), "!BOUND"),
        (select("?x a :Ship OPTIONAL { ?x :owner ?o } MINUS { ?o :coach :Kim }"), "may be unbound"),
        (select("{ SELECT ?x { ?x a :Ship } LIMIT 2 }", head="(COUNT(?x) AS ?n)"), "LIMIT"),
        (select("?y p:P2043 ?s . ?s psv:P2043 ?v . ?v psv:P2043 ?w . ?w wikibase:quantityAmount ?x"), "value node"),
        (select("?x :motto ?m FILTER (LCASE(?m) = ?m)"), "with itself"),
        (select("?x a/rdfs:subClassOf* :Ship MINUS { ?x a :Ship }"), "with and without its subclasses"),
    ],
)
def test_what_no_question_can_say_is_refused(generator, query, cause):
    assert cause in generator.generate([query])[0].error


@pytest.mark.parametrize(
    ("pattern", "wording", "fault"),
    [
        ("ns:m.1 {0}/{0} ?x", ("who", "are", "the", "children", "of", 0), "2 times"),
        ("ns:m.1 {0} ?x", ("is", 0, "a", "child"), "kind of question"),
    ],
)
def test_a_confident_but_wrong_wording_of_the_model_is_not_used(monkeypatch, pattern, wording, fault):
    generator = Generator(names={"m.1": "Kim"}, device="cpu")
    monkeypatch.setattr(_core.BeamSearch, "results", lambda *_: [[(wording, -0.001)]])
    (result,) = generator.generate([select(pattern.format("ns:people.person.children"))])
    assert result.method == "literal"
    assert result.tokens != wording
    assert fault in result.fault


@pytest.mark.parametrize(
    ("file", "share"),
    [
        ("wikidata/measure/spinach", 0.8),
        ("wikidata/learn/qald", 0.98),
        ("graphs/ck25.queries", 0.96),
        ("graphs/acme.queries", 0.9),
    ],
)
def test_real_queries_are_answered(generator, data, file, share):
    results = generator.generate(read_records(data / f"{file}.jsonl.gz"))
    assert sum(result.error is None for result in results) >= share * len(results)


def test_no_choice_drops_a_name():
    for query, _ in MEANINGS:
        tree = READER.tree(READER.read(PREFIX + query)[0])
        rng = random.Random(0)
        for draw in range(40):
            tokens = drawn_wording(tree, PHRASEBOOK, rng, is_command=draw % 4 == 0)
            assert {node.slot for node in tree if node.slot >= 0} <= set(tokens), query


def test_the_model_drops_no_relation_that_needs_no_word(generator):
    query = "SELECT ?x { ?x wdt:P39 ?y . ?y wdt:P279 wd:Q1 . ?x wdt:P569 ?d FILTER (YEAR(?d) = 1945) }"
    (result,) = generator.generate([{"sparql": query, "names": {"Q1": "president"}}])
    assert re.search("serv|position|office", result.question)

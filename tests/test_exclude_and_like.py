"""Other people's queries: to keep clear of, and to follow."""

import re

import pytest
from graphs import SHOP, bodies, body, names, sample, store_of, written, wrong_answers

from cqg.augment.exclusion import Exclusions
from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.view import View
from cqg.cli import main
from cqg.graph.parser import parse
from cqg.records import read_records

PREFIX = "PREFIX : <http://example.org/> "
IN_SHOP = "PREFIX : <http://example.org/shop/> "
FACTS = """:ada rdfs:label "Ada Berg" ; :birthPlace :Lima ; :email "ada@example.org" ; :mentor :bob .
:bob rdfs:label "Bob" ; :birthPlace :Lima . :birthPlace owl:inverseOf :birthPlaceOf ."""


@pytest.mark.parametrize(
    "pattern",
    [
        ":ada :birthPlace ?x . ?x a :City",
        ":ada :birthPlace ?y . ?y rdfs:label ?x",
        '?p rdfs:label "Ada Berg"@en ; :birthPlace ?x',
        '?p rdfs:label ?n ; :birthPlace ?x FILTER (LCASE(STR(?n)) = "ada berg")',
        '?p rdfs:label ?n ; :birthPlace ?x FILTER CONTAINS(?n, "Ada")',
        '?p :email "ada@example.org" ; :birthPlace ?x',
        "VALUES ?p { :ada } ?p :birthPlace ?x",
        "BIND (:ada AS ?p) ?p :birthPlace ?x",
        "?p :birthPlace ?x FILTER (?p IN (:ada, :eve))",
        ":ada :home|:birthPlace ?x",
        "?x ^:birthPlace :ada",
        "?x :birthPlaceOf :ada",
        ":ada :alias?/:birthPlace/:country ?x",
        ":ada ?relation ?x",
        "GRAPH ?g { { SELECT ?x { OPTIONAL { :ada :birthPlace ?x } } } } FILTER (MD5(?g) > RAND())",
    ],
)
def test_exclude_knows_a_question_in_any_spelling(tmp_path, write_lines, pattern):
    view = View(KnowledgeGraph([written(tmp_path, FACTS)]))
    excluded = Exclusions(write_lines("test.rq", [f"{PREFIX}SELECT ?x {{ {pattern} }}"]), view)
    assert parse(PREFIX + "SELECT ?place { :ada :birthPlace ?place }") in excluded
    assert parse(PREFIX + "ASK { :ada :birthPlace :Lima }") in excluded
    assert parse(PREFIX + "SELECT ?place { :bob :birthPlace ?place }") not in excluded


def test_exclude_keeps_out_all_that_a_test_set_touches_and_reports_it(tmp_path, write_lines, capsys):
    patterns = ["?x :worksIn :sales ; a :Employee", '?x :country "Japan"', "?x a :Product ; :price ?p FILTER (?p > 3)"]
    test_set = write_lines("test.rq", [f"{IN_SHOP}SELECT ?x {{ {pattern} }}" for pattern in patterns])
    touching = [
        r":worksIn :sales|:sales .*\} \?employee :worksIn",
        '"Japan"',
        r"\{ \?product a :Product \. \?product :price",
    ]
    before, after = (bodies(sample(SHOP, tmp_path, *options)) for options in ([], ["--exclude", test_set]))
    assert all(re.search(pattern, before) and not re.search(pattern, after) for pattern in touching)
    assert ":worksIn :support" in after
    assert re.search(r"--exclude has 3 queries, .* left out for it: [1-9]\d+", capsys.readouterr().err)


def test_exclude_covers_the_parts_of_a_decomposition(tmp_path, write_lines):
    test_set = write_lines("test.rq", [IN_SHOP + "SELECT ?x { :employee-1 :salary ?x }"])
    options = ["--decompose", "--mix", "composition=1", "--only", "manager,salary"]
    runs = sample(SHOP, tmp_path, *options), sample(SHOP, tmp_path, *options, "--exclude", test_set)
    before, after = (bodies([part for own in run for part in own["decomposition"]["parts"]]) for run in runs)
    touching = "{ :employee-1 } ?earlier :salary"
    assert touching in before and touching not in after


def test_an_unreadable_test_query_stops_the_run(write_lines, capsys):
    assert main(["sample", SHOP, "--exclude", write_lines("test.jsonl", [{"id": "q7", "sparql": "SELECT {"}])]) == 2
    assert "test.jsonl, q7: " in capsys.readouterr().err


def test_exclude_covers_grailqa(data, tmp_path):
    path = data / "grailqa" / "grailqa_train_sample.json.gz"
    excluded = Exclusions(path, View(KnowledgeGraph([SHOP])))
    checked = 0
    for record in read_records(path):
        nodes = {node["nid"]: node for node in record["graph_query"]["nodes"]}
        for edge in record["graph_query"]["edges"]:
            ends = [
                f"ns:{own['id']}" if own["node_type"] == "entity" else "?x"
                for own in map(nodes.get, (edge["start"], edge["end"]))
            ]
            if ends.count("?x") == 1:
                checked += 1
                assert parse(f"SELECT ?x {{ {ends[0]} ns:{edge['relation']} {ends[1]} }}") in excluded
    assert checked > 700


@pytest.mark.parametrize(
    ("query", "shape"),
    [
        ("SELECT ?x { :someone :manager/:worksIn ?x }", r":employee-\d+ :manager/:worksIn \?x"),
        (
            'SELECT ?x { ?x :supplier/:country ?c ; :price ?p FILTER (?c = "A" || ?c = "B") FILTER (?p < 1) }',
            r'\?c = "(\w+)" \|\| \?c = "(?!\1)\w+"\) FILTER \(\?p < \d+\)',
        ),
        (
            "SELECT ?x ?phone { ?x :worksIn :nowhere OPTIONAL { ?x :phone ?phone } }",
            r":worksIn :[a-z]+ \. OPTIONAL \{ \?x :phone \?phone \. \}",
        ),
        (
            "SELECT ?x { ?x :category :none ; :price ?p ; :weight_g ?w } ORDER BY (?p / ?w) LIMIT 2",
            r"ORDER BY ASC\(\?p / \?w\) LIMIT \d+",
        ),
        (
            'SELECT ?x { SERVICE <urn:elsewhere> { ?x :productName ?n FILTER CONTAINS(?n, "Zzzz") } }',
            r"^(?!.*SERVICE).*CONTAINS",
        ),
    ],
)
def test_like_refills_a_query_from_the_graph(tmp_path, write_lines, query, shape):
    records = sample(SHOP, tmp_path, "--count", "4", "--like", write_lines("like.rq", [IN_SHOP + query]))
    assert len({record["sparql"] for record in records}) == 4
    assert all(re.search(shape, body(record)) for record in records)
    assert wrong_answers(store_of(SHOP), records) == []


def test_like_leaves_out_a_ranking_with_a_tie(tmp_path, write_lines):
    graph = written(
        tmp_path, ":A :in :Red ; :age 3 . :B :in :Red ; :age 3 . :Cy :in :Blue ; :age 4 . :D :in :Blue ; :age 5 ."
    )
    like = write_lines("like.rq", [PREFIX + "SELECT ?x { ?x :in :Team ; :age ?a } ORDER BY ?a LIMIT 1"])
    assert [names(own) for own in sample(graph, tmp_path, "--like", like) if "?x" in own["sparql"]] == [["Cy"]]


def test_like_says_what_it_could_not_follow_and_takes_its_kind(tmp_path, write_lines, capsys):
    queries = [
        {"id": "sums", "sparql": PREFIX + "SELECT ?k (SUM(?v) AS ?s) { ?x :agent ?k ; :premium ?v } GROUP BY ?k"},
        {"id": "broken", "sparql": "SELECT {"},
        {"id": "fine", "sparql": IN_SHOP + "SELECT ?x { :someone :salary ?x }"},
    ]
    records = sample(SHOP, tmp_path, "--count", "20", "--like", write_lines("like.jsonl", queries))
    assert sorted(record["kind"] for record in records) == ["group"] * 10 + ["simple"] * 10
    report = capsys.readouterr().err
    assert (
        "1 of 3 queries were followed" in report
        and "sums: the graph has no ex:agent" in report
        and "broken: " in report
    )


def test_like_follows_ck25(data, tmp_path, capsys):
    graphs = data / "graphs"
    sample(str(graphs / "ck25.ttl.gz"), tmp_path, "--count", "100", "--like", str(graphs / "ck25.queries.jsonl.gz"))
    assert int(re.search(r"--like: (\d+) of 50", capsys.readouterr().err)[1]) >= 42

"""Which queries are drawn from a graph. Every answer is checked against a real SPARQL engine."""

import re
import subprocess
import sys
from collections import Counter

import pytest
from graphs import SHOP, bodies, body, names, sample, store_of, turtle, untidy, written, wrong_answers

from cqg.augment.engine import execute
from cqg.augment.kinds import KINDS
from cqg.augment.prefixes import Prefixes
from cqg.augment.printing import to_sparql
from cqg.augment.trees import rewritten
from cqg.cli import main
from cqg.graph.parser import parse
from cqg.graph.syntax import Constant


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    return written(tmp_path_factory.mktemp("graph"), turtle())


@pytest.fixture(scope="module")
def shop_records(tmp_path_factory):
    return sample(SHOP, tmp_path_factory.mktemp("shop"), "--decompose")


def test_an_engine_gives_the_same_answers(shop_records, people, tmp_path):
    assert {record["kind"] for record in shop_records} == set(KINDS)
    assert len({record["sparql"] for record in shop_records}) == len(shop_records)
    assert {names(record)[0] for record in shop_records if record["kind"] == "yes_no"} == {"true", "false"}
    assert wrong_answers(store_of(SHOP), shop_records) == []
    records = sample(people, tmp_path, "--count", "600", "--decompose")
    assert ":job" in bodies(records) and "gYear" in bodies(records)
    assert wrong_answers(store_of(people), records) == []


def test_answers_are_exact_on_an_untidy_graph(tmp_path):
    graph = written(tmp_path, untidy(0))
    assert wrong_answers(store_of(graph), sample(graph, tmp_path, "--count", "2000", "--decompose")) == []


@pytest.mark.parametrize(
    "construct",
    [
        r':country "Norway"',
        r":discontinued true",
        r"YEAR\(\?hireDate\) >= \d+ && YEAR",
        r'\?orderDate >= "2024-\d\d-01"\^\^xsd:date &&',
        r'CONTAINS\(LCASE\(\?productName\), "[a-z]+"\)',
        r"FILTER NOT EXISTS \{ \?employee :phone \?phone \. \}",
        r"VALUES \?category \{ :\w+ :\w+ \}",
        r"ORDER BY DESC\(\?price\) LIMIT [35]",
        r"SELECT \?department \(COUNT\(DISTINCT \?employee\) AS \?employeeCount\) .* GROUP BY \?department",
        r"\(SUM\(\?salary\) AS \?totalSalary\)",
        r"\(AVG\(\?price\) AS \?averagePrice\) .* GROUP BY",
        r"HAVING \(COUNT",
        r"SELECT DISTINCT \?price \?weight",
        r"SELECT DISTINCT \?department WHERE \{ \?department a :Department \. \}",
        r"SELECT DISTINCT \?quantity WHERE \{ :order-\d+ :line \?line \. \?line :product :product-\d+ \.",
    ],
)
def test_what_people_ask_of_a_company_graph(shop_records, construct):
    assert re.search(construct, bodies(shop_records))


def test_a_class_counts_its_subclasses(shop_records):
    counts = {body(record): names(record) for record in shop_records if record["kind"] == "class"}
    pattern = "WHERE { ?employee a/rdfs:subClassOf* :Employee . }"
    assert counts["SELECT (COUNT(DISTINCT ?employee) AS ?employeeCount) " + pattern] == ["20"]


def test_neither_the_ontology_nor_images_are_asked_about(shop_records):
    asked = bodies(shop_records).replace("a/rdfs:subClassOf*", "a")
    assert not re.search("rdfs:|owl:|:photo", asked)
    assert not any(name in ("Employee", "Manager") for record in shop_records for name in names(record))


def test_only_queries_worth_asking(people, tmp_path):
    store = store_of(people)
    for record in sample(people, tmp_path, "--count", "400", "--decompose"):
        sparql, answers = record["sparql"], {answer["id"] for answer in record["answers"]}
        assert answers.isdisjoint(record["names"])
        if record["kind"] == "conjunction":
            assert all({own["id"] for own in part["answers"]} > answers for part in record["decomposition"]["parts"])
        if record["kind"] == "comparative":
            assert len(execute(store, re.sub(r"FILTER .*", "", sparql))) > len(answers)
        if record["kind"] == "superlative":
            key = re.search(r"ORDER BY .*?(\?\w+)", sparql)[1]
            assert len(execute(store, re.sub(r"DISTINCT \?\w+", key, sparql).replace("LIMIT 1", "LIMIT 2"))) == 2


def test_a_relation_that_can_be_guessed_is_not_asked(tmp_path):
    facts = "".join(f":p{n} :currency :Euro ; :twin :p{n if n else 1} .\n" for n in range(120))
    asked = bodies(sample(written(tmp_path, turtle() + facts), tmp_path, "--count", "400"))
    assert "mentor" in asked and "currency" not in asked and "twin" not in asked


def test_the_seed_fixes_the_file():
    command = [sys.executable, "-m", "cqg.cli", "sample", SHOP, "--count", "300", "--seed"]
    first, again, other = (subprocess.run([*command, seed], capture_output=True, check=True).stdout for seed in "112")
    assert first == again != other


def test_the_mix_and_a_graph_that_runs_dry(people, tmp_path, capsys):
    records = sample(people, tmp_path, "--count", "40", "--mix", "composition=3, yes/no=1")
    assert Counter(record["kind"] for record in records) == {"composition": 30, "yes_no": 10}
    assert 100 < len(sample(people, tmp_path, "--count", "9999", "--mix", "simple=1", status=1)) < 9999
    assert "the graph has too few" in capsys.readouterr().err


def test_only_and_skip(tmp_path, capsys):
    def predicates(*options):
        asked = bodies(sample(SHOP, tmp_path, "--count", "100", *options))
        return set(
            re.findall(r"(?<!a)(?<!\*) :([a-z]\w+) (?=[?:\"tf])", re.sub(r"VALUES .*?\}|(\{|\.) :\S+", "", asked))
        )

    assert predicates("--only", "price,:category") == {"price", "category"}
    assert {"salary", "worksIn"} <= predicates("--only", ":Employee") - {"price", "country", "supplier"}
    assert not predicates("--only", ":Employee") & {"price", "country", "supplier"}
    assert not predicates("--skip", "salary", "--skip", "Supplier") & {"salary", "supplier", "country"}
    assert main(["sample", SHOP, "--skip", "salery"]) == 2
    assert "--skip salery: the graph has no such" in capsys.readouterr().err


def test_skip_takes_a_namespace(tmp_path):
    graph = written(tmp_path, "@prefix hr: <http://example.org/hr/> . :Ada :mentor :Bob ; hr:grade 7 ; :team hr:Red .")
    asked = bodies(sample(graph, tmp_path, "--skip", "hr:"))
    assert "mentor" in asked and "hr:" not in asked and "team" not in asked


def test_text_in_many_languages_is_asked_for_in_english(tmp_path):
    graph = written(tmp_path, ':Oslo :motto "United"@en , "Samlet"@no . :Rome :motto "Eternal"@en , "Eterna"@it .')
    records = sample(graph, tmp_path, "--mix", "simple=1")
    assert sorted(map(names, records)) == [["Eternal"], ["United"]]
    assert wrong_answers(store_of(graph), records) == []


def test_a_graphs_text_stays_text_in_a_query(tmp_path):
    graph = written(tmp_path, r':Ada :motto "x\" . } # \\u0041" . :Bob :motto "plain" .')
    records = sample(graph, tmp_path, "--mix", "value=1")
    assert sorted(map(names, records)) == [["Ada"], ["Bob"]]
    assert wrong_answers(store_of(graph), records) == []


def test_wikidata_statements_are_facts(tmp_path):
    spaces = {"wd": "entity/", "s": "entity/statement/", "p": "prop/", "ps": "prop/statement/", "pq": "prop/qualifier/"}
    text = "".join(f"@prefix {prefix}: <http://www.wikidata.org/{path}> . " for prefix, path in spaces.items())
    text += "@prefix wb: <http://wikiba.se/ontology#> . "
    text += 'wd:P1 rdfs:label "member of"@en . wd:P2 rdfs:label "start time"@en .'
    for n, (name, rank) in enumerate([("Alba", "Normal"), ("Borea", "Preferred"), ("Calla", "Deprecated")], 1):
        text += f"""wd:Q{n} rdfs:label "{name}"@en ; p:P1 s:Q{n}-a . wd:Q9 rdfs:label "The League"@en .
            s:Q{n}-a a wb:Statement ; wb:rank wb:{rank}Rank ; ps:P1 wd:Q9 ; pq:P2 "195{n}-01-01"^^xsd:date ."""
    records = sample(written(tmp_path, text), tmp_path, "--count", "99", status=1)
    assert wrong_answers(store_of(tmp_path / "graph.ttl"), records) == []
    assert sorted(names(record) for record in records if "pq:P2" in record["sparql"]) == [
        ["1951-01-01"],
        ["1952-01-01"],
    ]
    assert all("ps:P1" in record["sparql"] for record in records)
    assert "wb:" not in bodies(records) and "Calla" not in str(records)
    assert {"member of", "start time"} <= {name for record in records for name in record["names"].values()}


@pytest.mark.parametrize(
    "query",
    [
        "SELECT (ROUND(AVG(?a - (?b - 1)) * 100) / 100 AS ?c) { ?x dbo:a ?a, ?b } GROUP BY ?x HAVING (COUNT(*) > 1)",
        'ASK { ?x ^dbo:a/(dbo:b|dbo:c)+ _:y FILTER (!(?x IN (1, "a\\"b"@en)) && (?x || !BOUND(?z)) && -?x < 2) }',
        "SELECT * { { SELECT ?x { ?x a [] } LIMIT 2 OFFSET 1 } "
        "UNION { VALUES (?x ?y) { (1 UNDEF) } } MINUS { ?x ?p 1 } }",
        'SELECT (GROUP_CONCAT(DISTINCT ?y; SEPARATOR = ",") AS ?z) '
        "{ OPTIONAL { ?x dbo:a ?y } BIND (xsd:integer(?y) AS ?n) }",
    ],
)
def test_printing_a_query_keeps_its_tree(query):
    def tree(sparql):
        plain = rewritten(parse(sparql), lambda part: part._replace(term=-1) if type(part) is Constant else part)
        return re.sub(r"'(\[\d+\]|_:\w+)'", "blank", repr(plain))

    assert tree(to_sparql(parse(query), Prefixes({})).sparql) == tree(query)

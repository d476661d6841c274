"""Sampling from a graph. Every answer is checked against a real SPARQL engine."""

import json
import random
import re
import subprocess
import sys
from collections import Counter

import pyarrow.parquet
import pytest
from pyoxigraph import RdfFormat, Store

from cqg.augment import knowledge
from cqg.augment.engine import execute
from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.queries import KINDS
from cqg.cli import main
from cqg.records import read_records


def turtle():
    rng = random.Random(0)
    lines = [
        "@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        "@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .",
    ]
    names = (
        "".join(rng.choices("bcdfgklmnprstv", k=3)).title() + rng.choice(["ora", "elle", "und"]) for _ in range(999)
    )
    for n in range(25):
        lines.append(
            f':c{n} a :City ; rdfs:label "{next(names)}"@en , "x"@de ; :country :k{n % 6} ;'
            f" :population {rng.randrange(10**6)} ."
        )
    lines += [f':k{n} rdfs:label "{next(names)}" ; :capital :c{n} .' for n in range(6)]
    for n in range(120):
        lines.append(
            f':p{n} a :Person ; rdfs:label "{next(names)}" ; :birthPlace :c{rng.randrange(25)} ;'
            f" :mentor :p{rng.randrange(120)} ;"
        )
        lines.append(
            f':birthYear "{rng.randrange(1900, 2000)}"^^xsd:gYear ; :height {rng.uniform(1.5, 2):.2f} ;'
            f" :job [ :employer :o{rng.randrange(15)} ] ."
        )
    lines += [
        f':o{n} rdfs:label "{next(names)}" ; :basedIn :c{n} ; :foundingDate "19{50 + n}-03-04"^^xsd:date .'
        for n in range(15)
    ]
    return "\n".join(lines)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    path = tmp_path_factory.mktemp("graph") / "graph.ttl"
    path.write_text(turtle())
    return str(path)


@pytest.fixture(scope="module")
def store():
    store = Store()
    store.load(turtle(), RdfFormat.TURTLE)
    return store


def sample(graph, tmp_path, *options, status=0):
    assert main(["sample", graph, "-o", str(tmp_path / "out.jsonl"), *options]) == status
    return list(read_records(tmp_path / "out.jsonl"))


def ids(answers):
    return sorted(answer["id"] for answer in answers)


def test_an_engine_gives_the_same_answers(graph, store, tmp_path, generator):
    records = sample(graph, tmp_path, "--count", "600", "--decompose")
    assert len({record["sparql"] for record in records}) == len({record["id"] for record in records}) == 600
    assert {record["kind"] for record in records} == set(KINDS)
    assert {record["answers"][0]["id"] for record in records if record["kind"] == "yes_no"} == {"true", "false"}
    assert any("/job>" in record["sparql"] for record in records)
    for record in records:
        for query in (record, *record["decomposition"]["parts"]):
            assert execute(store, query["sparql"]) == ids(query["answers"]) != []
    assert [result.error for result in generator.generate(records)] == [None] * 600


def test_only_queries_worth_asking(graph, store, tmp_path):
    for record in sample(graph, tmp_path, "--count", "400", "--decompose"):
        sparql, answers, parts = record["sparql"], ids(record["answers"]), record["decomposition"]["parts"]
        assert len(answers) <= 20
        assert set(answers).isdisjoint(record["names"])
        if record["kind"] == "conjunction":
            assert all(set(ids(part["answers"])) > set(answers) for part in parts)
        if record["kind"] == "comparative":
            assert len(execute(store, re.sub(r"FILTER .*\)", "", sparql))) > len(answers)
        if record["kind"] == "superlative":
            assert len(set(execute(store, sparql.replace("DISTINCT ?x", "?value").replace("LIMIT 1", "LIMIT 2")))) == 2


def test_the_seed_fixes_the_file(graph):
    command = [sys.executable, "-m", "cqg.cli", "sample", graph, "--count", "150", "--seed"]
    first, again, other = (subprocess.run([*command, seed], capture_output=True, check=True).stdout for seed in "112")
    assert first == again != other


def test_the_mix_and_a_graph_that_runs_dry(graph, tmp_path, capsys):
    records = sample(graph, tmp_path, "--count", "40", "--mix", "composition=3, yes/no=1")
    assert Counter(record["kind"] for record in records) == {"composition": 30, "yes_no": 10}
    assert 100 < len(sample(graph, tmp_path, "--count", "9999", "--mix", "simple=1", status=1)) < 9999
    assert "the graph has too few" in capsys.readouterr().err


def test_like_follows_a_datasets_shapes(graph, tmp_path, write_lines):
    like = write_lines(
        "like.rq", ["PREFIX : <http://example.org/> SELECT ?x { :Someone :birthPlace ?c . ?c :country ?x }"]
    )
    for record in sample(graph, tmp_path, "--count", "30", "--like", like):
        assert re.findall(r"/(\w+)> \?", record["sparql"]) == ["birthPlace", "country"]


def test_exclude_keeps_out_a_query_and_its_extensions(graph, tmp_path, write_lines):
    def touching(records):
        return [
            record["kind"]
            for record in records
            if re.search(r"/birthPlace> <http://example.org/c[0-4]>", record["sparql"])
        ]

    queries = [f"PREFIX : <http://example.org/> SELECT ?who {{ ?who :birthPlace :c{n} }}" for n in range(5)]
    assert len(set(touching(sample(graph, tmp_path, "--count", "600")))) > 2
    assert touching(sample(graph, tmp_path, "--count", "600", "--exclude", write_lines("test.rq", queries))) == []


@pytest.mark.parametrize(
    "text",
    [
        "Ada\tworks at\tAcme Ltd\nAda\tage\t36\n",
        "\ufeffMy graph;;\r\nObject;Subject;Predicate\r\nAcme Ltd;Ada;works at\r\n;;\r\n36;Ada;age\r\n",
    ],
)
def test_tables_of_triples(tmp_path, text):
    (tmp_path / "graph.csv").write_bytes(text.encode())
    graph = KnowledgeGraph([tmp_path / "graph.csv"])
    ada = "<http://example.org/Ada>"
    assert [graph.name(node) for step in graph.steps(ada) for node in graph.follow(ada, step)] == ["36", "Acme Ltd"]


def test_a_broken_graph_names_its_line(write_lines, capsys):
    assert main(["sample", write_lines("bad.nt", ["<urn:a> <urn:b> <urn:c> .", "<urn:a> oops"]), "--count", "1"]) == 2
    assert "line 2" in capsys.readouterr().err


def test_fb15k_layout(data, tmp_path):
    folder = data / "fb15k-237"
    records = sample(
        str(folder / "valid.txt.gz"), tmp_path, "--count", "200", "--names", str(folder / "FB15k_mid2name.txt.gz")
    )
    store = KnowledgeGraph([folder / "valid.txt.gz"]).store
    assert all(execute(store, record["sparql"]) == ids(record["answers"]) for record in records)
    assert not any("_" in name for record in records for name in record["names"].values())


def test_augment_splits_by_seed_and_varies_its_wording(graph, tmp_path):
    assert main(["augment", graph, "--count", "400", "-o", str(tmp_path), "--decompose", "--format", "parquet"]) == 0
    parts = [pyarrow.parquet.read_table(tmp_path / f"{name}.parquet").to_pylist() for name in ("train", "dev", "test")]
    seeds = [{row["seed"] for row in rows} for rows in parts]
    assert sum(map(len, parts)) == 400
    assert len(set.union(*seeds)) == sum(map(len, seeds))
    for row in parts[0]:
        names = [name for id_, name in json.loads(row["names"]).items() if re.search(r"/[cpko]\d+$", id_)]
        assert all(name in row["question"] for name in names)
        assert all(part["question"].endswith("?") for part in json.loads(row["decomposition"])["parts"])


def test_the_beam_job_makes_distinct_records_in_cwq_layout(graph, tmp_path):
    from beam_jobs.augment import main as beam_main

    beam_main(
        [
            graph,
            "--count",
            "200",
            "--shards",
            "3",
            "--output",
            str(tmp_path),
            "--format",
            "cwq",
            "--direct_num_workers",
            "1",
        ]
    )
    rows = [row for path in tmp_path.glob("*-of-*.json") for row in read_records(path)]
    assert len({row["ID"] for row in rows}) == len(rows) == 200
    assert rows[0].keys() >= {"question", "sparql", "webqsp_ID", "compositionality_type"}
    assert rows[0]["answers"][0].keys() == {"answer", "answer_id", "aliases"}


def test_a_graph_on_disk_gives_the_same_records(graph, tmp_path, monkeypatch):
    def sampled(name):
        assert main(["sample", graph, "--count", "60", "--seed", "1", "-o", str(tmp_path / name)]) == 0
        return (tmp_path / name).read_text()

    in_memory = sampled("memory.jsonl")
    monkeypatch.setattr(knowledge, "MAX_BYTES_IN_MEMORY", 0)
    assert KnowledgeGraph([graph])._folder and sampled("disk.jsonl") == in_memory


def test_a_relation_that_can_be_guessed_is_not_asked(tmp_path):
    facts = "".join(f":p{n} :currency :Euro ; :sameAs :p{n if n else 1} .\n" for n in range(120))
    (tmp_path / "graph.ttl").write_text(turtle() + facts)
    assert main(["sample", str(tmp_path / "graph.ttl"), "--count", "400", "-o", str(tmp_path / "out.jsonl")]) == 0
    queries = " ".join(record["sparql"] for record in read_records(tmp_path / "out.jsonl"))
    assert "mentor" in queries and "currency" not in queries and "sameAs" not in queries

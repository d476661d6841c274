"""Graphs are read as they are published, and a table's cells as they are written."""

import bz2
import gzip
import lzma

import pytest
from graphs import SHOP, bodies, names, sample, written, wrong_answers
from pyoxigraph import RdfFormat, Store, parse, serialize

from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.loading import read_graph
from cqg.cli import main
from cqg.records.rdf import Skipped

COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


def facts(*paths, **options):
    graph = KnowledgeGraph(paths, **options)
    pairs = [(iri, *pair) for iri in graph.index.predicates for pair in graph.index.pairs(iri)]
    return sorted((graph.name(one) or "", graph.label(iri), graph.name(other) or "") for iri, one, other in pairs)


@pytest.mark.parametrize(
    ("name", "format_"),
    [
        ("g.nt.gz", RdfFormat.N_TRIPLES),
        ("g.nq.xz", RdfFormat.N_QUADS),
        ("g.TTL.bz2", RdfFormat.TURTLE),
        ("g.trig", RdfFormat.TRIG),
        ("g.n3", RdfFormat.N3),
        ("g.rdf", RdfFormat.RDF_XML),
        ("g.jsonld", RdfFormat.JSON_LD),
        ("dump.gz", RdfFormat.N_TRIPLES),
        ("g.txt", RdfFormat.TURTLE),
        ("g.owl", RdfFormat.RDF_XML),
        ("g.owl", RdfFormat.TURTLE),
    ],
)
def test_every_syntax_compressed_or_not(tmp_path, name, format_):
    content = serialize(parse(path=SHOP), format=format_)
    (tmp_path / name).write_bytes(COMPRESS.get(name.rpartition(".")[2], bytes)(content))
    assert facts(tmp_path / name) == facts(SHOP)


def test_several_files_and_named_graphs_make_one_graph(tmp_path):
    first = written(tmp_path, "\ufeff<a:Ada> <a:job> _:b <a:g> .\n_:b <a:firm> <a:Acme> <a:h> .\n", "a.nq")
    second = written(tmp_path, "<a:Bob>\t<a:job>\t_:b\t.\n_:b\t<a:firm>\t<a:Cobalt>\t.\n", "b")
    graph = KnowledgeGraph([first, second])
    assert len({job for _, job in graph.index.pairs("a:job")}) == 2  # _:b is each file's own
    assert len(graph.index) == 4


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("g.nt", '<a:Ada> <a:knows> <a:B b> .\n<a:Ada> <a:knows> <a:Bob> .\n'
         '<a:Ada> <a:age> "3" .\nnoise\n<a:Ada> <a:x> "y" .\n', [1, 4]),
        ("g.ttl", ':Ada :x "y"@abcdefghijkl , "y" ;\n :knows <a:"B"> , :Bob ;\n :age "3" .', [3, 4]),
        ("g.csv", "Ada,knows,Bob\nAda,knows\nAda,age,3\nAda,x,y\nAda,knows,<a:%>\n", [2, 5]),
    ],
)  # fmt: skip
def test_a_fault_costs_only_its_own_triple_and_is_reported(tmp_path, capsys, name, text, lines):
    path = written(tmp_path, text, name)
    assert facts(path) == [("Ada", "age", "3"), ("Ada", "knows", "Bob"), ("Ada", "x", "y")]
    assert sample(path, tmp_path)
    report = capsys.readouterr().err
    assert "skipped: 2" in report and all(f"line {line} " in report for line in lines)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.nt", "<urn:a> <urn:b> <urn:c> .\n<urn:a> oops\n", "is not N-Triples: Parser error at line 2"),
        ("g.ttl", ":a :b :c .\n:a oops:b :c .", "is not Turtle: Parser error at line 4"),
        ("g.rdf", "<a><b>", "is not RDF/XML"),
        ("g.csv", "name,age\nAda,36\n", "line 1 lacks a subject, a predicate or an object"),
        ("g.nt.gz", "plain", "not compressed as its name says"),
        ("g.ttl", "", "nothing in the graph has a name"),
    ],
)
def test_a_file_that_is_no_graph_is_refused_with_the_cause(tmp_path, capsys, name, text, message):
    assert main(["sample", written(tmp_path, text, name)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "Ada\tworks at\tAcme Ltd\nAda\tage\t36\n",
        "Ada|works at|Acme Ltd\nAda|age|36\n",
        "\ufeffMy graph;;\r\nObject;Subject;Predicate\r\nAcme Ltd;Ada;works at\r\n;;\r\n36;Ada;age\r\n",
    ],
)
def test_tables_of_triples(tmp_path, text):
    (tmp_path / "graph.csv").write_bytes(text.encode())
    assert facts(tmp_path / "graph.csv") == [("Ada", "age", "36"), ("Ada", "works at", "Acme Ltd")]


def test_a_cells_text_is_its_name(tmp_path):
    cells = {
        "zip": "02134",
        "phone": "+4790000000",
        "version": "2.10",
        "tool": "PowerShell",
        "site": "https://example.org/ada/home",
        "band": "AC/DC",
        "folder": "/usr/lib",
        "room": "C14",
        "tag": "#snake_case",
        "joined": "10/12/2015",
        "nickname": '"Red" Berg',
    }
    path = written(tmp_path, "".join(f"Kim\t{column}\t{cell}\n" for column, cell in cells.items()), "g.tsv")
    assert facts(path) == sorted(("Kim", column, cell) for column, cell in cells.items())
    records = sample(path, tmp_path, "--mix", "simple=1")
    assert {name for record in records for name in names(record)} == {"Kim", *cells.values()}
    assert "2.10" in [record["answers"][0]["id"] for record in records]


def test_one_code_makes_codes_of_a_predicates_numbers(tmp_path):
    path = written(tmp_path, "Ada,district,0150\nBob,district,5003\nAda,age,36\nBob,age,41.5\n", "g.csv")
    types = {
        quad.object.value: quad.object.datatype.value.rpartition("#")[2] for quad in read_graph(path, {}, Skipped())
    }
    assert types == {"0150": "string", "5003": "string", "36": "integer", "41.5": "decimal"}


def test_freebase_subsets_with_several_objects_in_a_cell(tmp_path):
    site = "www.freebase.com"
    path = written(tmp_path, f"{site}/m/01\t{site}/music/band/members\t{site}/m/02 {site}/m/03\n", "fb.txt")
    found = facts(path, names={"m.01": "Duo", "m.02": "Ada", "m.03": "Bob"})
    assert found == [("Duo", "members", "Ada"), ("Duo", "members", "Bob")]


def test_fb15k_layout(data, tmp_path):
    graph, table = data / "fb15k-237" / "valid.txt.gz", data / "fb15k-237" / "FB15k_mid2name.txt.gz"
    records = sample(str(graph), tmp_path, "--count", "200", "--names", str(table))
    store = Store()
    store.extend(read_graph(graph, {}, Skipped()))
    assert wrong_answers(store, records) == [] and "ns:m." in bodies(records)
    assert not any("_" in name for record in records for name in record["names"].values())

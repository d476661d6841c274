"""Users' files, as they really come."""

import csv
import gzip
import json

import pyarrow.parquet
import pytest

from cqg.cli import main
from cqg.records import BadRecord, fields, open_writer, read_records

A, B = "SELECT ?x { ?x dbo:a dbr:Å , dbr:B }", "ASK { dbr:C dbo:d dbr:E ; dbo:f 1 }"
ROWS = [{"id": "1", "sparql": A}, {"id": "2", "sparql": B}]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
FILES = {
    "plain.jsonl": LINES,
    "windows.jsonl": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "lines.json": LINES,
    "array.json": json.dumps(ROWS, indent=1),
    "array.jsonl": json.dumps(ROWS),
    "wrapped.json": json.dumps({"version": 1, "questions": ROWS}),
    "other-names.jsonl": LINES.replace('"sparql"', '"SPARQL_Query"').replace('"id"', '"QID"'),
    "plain.csv": f'id,sparql\n1,"{A}"\n2,{B}\n',
    "excel.csv": f'\ufeffsep=;\r\nMy queries;\r\n;\r\n ID ;Query;\r\n1;{A};\r\n;;\r\n2;"{B}";\r\n',
    "tabs.TSV": f"query\tid\n{A}\t1\n\n{B}\t2",
    "no-extension": f"id\tsparql\n1\t{A}\n2\t{B}\n",
}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_records(tmp_path, name, zipped):
    path = tmp_path / (name + ".gz" * zipped)
    path.write_bytes(gzip.compress(FILES[name].encode()) if zipped else FILES[name].encode())
    assert [(fields.id_of(record), fields.query_and_names(record)[0]) for record in read_records(path)] == [
        ("1", A),
        ("2", B),
    ]


@pytest.mark.parametrize(
    ("name", "text", "queries"),
    [
        ("one.rq", f"# a\n\n{A.replace('{', '{' + chr(10))}\n", 1),
        ("two.rq", f"{A}\n{B}\n", 2),
        ("column.csv", f"sparql\n{A}\n", 1),
    ],
)
def test_files_of_bare_queries(tmp_path, generator, name, text, queries):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert [result.error for result in generator.generate(read_records(tmp_path / name))] == [None] * queries


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b'{"sparql": "x"}\n{oops\n{"sparql": "y"}\n', "line 2 is not JSON"),
        ("a.jsonl", b'{"sparql": "x"}\n{"sparql": "\xe9"}\n{"sparql": "y"}\n', "line 2 is not UTF-8"),
        ("a.jsonl", b'{"sparql": "x"}\n17\n{"sparql": "y"}\n', "line 2 is neither"),
        ("a.csv", b"id,sparql\n1,x\n2,a,b\n3,y\n", "line 3 has 3 cells"),
        ("a.csv", b"id,sparql\n1,x\n2,\xe9\n3,y\n", "line 3 is not UTF-8"),
    ],
)
def test_a_bad_line_costs_only_itself(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    first, bad, last = read_records(tmp_path / name)
    assert (first["sparql"], last["sparql"]) == ("x", "y")
    assert cause in bad.error


def test_a_cut_off_gzip_file_says_so(tmp_path):
    content = gzip.compress("".join(json.dumps({"sparql": A, "id": n}) + "\n" for n in range(5000)).encode())
    (tmp_path / "a.jsonl.gz").write_bytes(content[: len(content) // 2])
    *records, last = read_records(tmp_path / "a.jsonl.gz")
    assert [record["id"] for record in records] == list(range(len(records))) != []
    assert isinstance(last, BadRecord)
    assert "cut off" in last.error


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"a,b\n1,2\n", "no header"),
        ("a.csv", b"id,sparql,id\n", "two columns"),
        ("a.json", b"[{", "not JSON"),
        ("a.csv", "id,sparql\n".encode("utf-16"), "not UTF-8"),
        ("a.parquet", b"x", "Parquet"),
        ("a.xlsx", b"PK", "does not read .xlsx"),
        ("a.yaml", b"a: [", "not YAML"),
        ("a.gz", b"plain", "not a gzip"),
    ],
)
def test_an_unreadable_file_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        list(read_records(tmp_path / name))


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv.gz", "parquet"])
def test_written_files_read_back(tmp_path, extension):
    rows = [{"id": "1", "sparql": 'a,\n"b"'}, {"id": "2", "sparql": "ü", "names": {"Q1": "Ünï"}}]
    with open_writer(tmp_path / f"out.{extension}") as write:
        for batch in (rows[:1], [], rows[1:]):
            write(batch)
    found = [fields.query_and_names(record) for record in read_records(tmp_path / f"out.{extension}")]
    assert [(query, names or None) for query, names in found] == [(row["sparql"], row.get("names")) for row in rows]


def test_parquet_keeps_types_and_mixed_columns(tmp_path):
    with open_writer(tmp_path / "out.parquet") as write:
        write([{"id": 1, "score": 0, "questions": []}])
        write([{"id": "b", "score": 0.5, "questions": ["q"]}])
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pydict() == {
        "id": ["1", "b"],
        "score": [0, 0.5],
        "questions": [[], ["q"]],
    }


def test_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    with open_writer(tmp_path / "out.csv") as write:
        write([{"a": "=cmd()", "b": "-12.5", "c": "@x"}])
    with open(tmp_path / "out.csv") as file:
        assert list(csv.reader(file))[1] == ["'=cmd()", "-12.5", "'@x"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_writer(tmp_path / "out.jsonl") as write:
        write(ROWS)
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.jsonl", "old")]


QUESTION = "What country is Oslo in?"
OSLO = "SELECT ?x { wd:Q585 wdt:P17 ?x }"
TRANSLATED = [{"language": "de", "string": "Wo liegt Oslo?"}, {"language": "en", "string": QUESTION}]
BENCHMARKS = {
    "qald.json": json.dumps(
        {
            "dataset": {"id": "a"},
            "questions": [{"id": 7, "question": TRANSLATED, "query": {"sparql": OSLO}, "answers": []}],
        }
    ),
    "lcquad2.json": json.dumps(
        [
            {
                "uid": 7,
                "NNQT_question": "<country>",
                "sparql_dbpedia18": "x",
                "sparql_wikidata": OSLO,
                "question": QUESTION,
            }
        ]
    ),
    "text2sparql.yml": f"""---
dataset:
  id: https://example.org/
questions:
  - id: 7
    question:
      en: {QUESTION}
      de: Wo liegt Oslo?
    features: [SELECT]
    query:
      sparql: |
        {OSLO}
""",
}


@pytest.mark.parametrize("name", BENCHMARKS)
def test_benchmarks_are_read_as_they_are(write_lines, capsys, name):
    source, names = write_lines(name, [BENCHMARKS[name]]), write_lines("names.tsv", ["Q585\tOslo", "P17\tcountry"])
    assert main(["generate", source, "--names", names]) == 0
    printed = capsys.readouterr().out
    row = json.loads(printed)
    assert (row["id"], row["reference"], "Oslo" in row["question"]) == (7, QUESTION, True)
    assert ("Wo liegt" in printed) == ("Wo liegt" in BENCHMARKS[name])
    assert fields.field(next(read_records(source)), "question") == QUESTION


@pytest.mark.parametrize("pattern", ["cwq/*dev*", "webqsp/*test*", "lcquad/*", "grailqa/*"])
def test_the_datasets_own_layouts(data, generator, entity_names, pattern):
    record = next(read_records(next(data.glob(pattern))))
    query, names = fields.query_and_names(record)
    assert generator.generate([{"sparql": query, "names": names or entity_names}])[0].question
    assert fields.field(record, "question")

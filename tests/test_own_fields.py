"""A record's own fields come out as they went in, and no command writes over its input."""

import datetime
import json
import os
import shutil
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest
from conftest import ROOT

from cqg.cli import main
from cqg.records import open_writer, open_writers, read_records

QUERY = "SELECT ?x { dbr:Oslo dbo:country ?x }"
NANOSECONDS = 1_700_000_000_123_456_789
NUMBERS = ["123456789012345678901234567891", "18446744073709551616", "-9223372036854775809", "0.1234567890123456789012"]


def generate(source, output, *options):
    assert main(["generate", str(source), "-o", str(output), *options]) == 0
    return list(read_records(output))


@pytest.mark.parametrize("source", ["jsonl", "json"])
@pytest.mark.parametrize("target", ["jsonl", "csv", "parquet"])
def test_long_numbers_keep_their_digits(write_lines, tmp_path, source, target):
    lines = [f'{{"id": {number}, "sparql": "{QUERY}", "more": {{"n": [{number}, 0.5]}}}}' for number in NUMBERS]
    path = write_lines(f"in.{source}", lines if source == "jsonl" else [f"[{','.join(lines)}]"])
    rows = generate(path, tmp_path / f"out.{target}")
    assert [Decimal(row["id"]) for row in rows] == list(map(Decimal, NUMBERS))
    assert all(number in str(row["more"]) for number, row in zip(NUMBERS, rows))


@pytest.mark.parametrize(
    ("own", "options", "kept"),
    [
        ({"method": "crowd", "score": 5}, [], {"previous_method": "crowd", "score": 5}),
        ({"score": 5, "previous_score": 4}, ["--details"], {"previous_previous_score": 5, "previous_score": 4}),
        ({"questions": ["A?"], "spans": 1}, ["-n", "2"], {"previous_questions": ["A?"], "spans": 1}),
        (
            {"Question": "A?", "reference": "B", "previous_reference": "C"},
            [],
            {"reference": "A?", "previous_previous_reference": "B", "previous_reference": "C"},
        ),
        (
            {"method": "model", "score": 0.3, "question": "A?", "reference": "paper 7", "questions": ["b"]},
            [],
            {"previous_method": "model", "score": 0.3, "reference": "A?", "previous_reference": "paper 7"},
        ),
        (  # cqg's own output, read again
            {"method": "model", "question": "A?", "reference": "B?", "spans": []},
            [],
            {"previous_question": "A?", "reference": "B?", "previous_spans": []},
        ),
    ],
)
def test_a_field_with_one_of_cqgs_names_moves_aside(write_lines, tmp_path, own, options, kept):
    (row,) = generate(write_lines("in.jsonl", [{"sparql": QUERY, **own}]), tmp_path / "out.jsonl", *options)
    assert row.items() >= kept.items()
    assert all(value in row.values() for value in own.values())
    assert "Oslo" in row["question"]


@pytest.fixture
def typed(tmp_path):
    time = pyarrow.timestamp("ns")
    columns = {
        "uid": (2**63 + 5, pyarrow.uint64()),
        "sparql": (QUERY, pyarrow.large_string()),
        "score": (3, pyarrow.int8()),
        "weight": (0.1, pyarrow.float32()),
        "nothing": (None, pyarrow.int64()),
        "blob": (b"\0\xff", pyarrow.binary()),
        "price": (Decimal("1.10"), pyarrow.decimal128(9, 2)),
        "day": (datetime.date(2020, 1, 2), pyarrow.date32()),
        "kind": ("a", pyarrow.dictionary(pyarrow.int32(), pyarrow.string())),
        "names": ({"Q1": "Rome"}, pyarrow.map_(pyarrow.string(), pyarrow.string())),
        "point": ({"a": 1}, pyarrow.struct([("a", pyarrow.int16())])),
        "time": (NANOSECONDS, time),
        "zoned": (NANOSECONDS, pyarrow.timestamp("ns", "UTC")),
        "clock": (123_456_789, pyarrow.time64("ns")),
        "took": (1, pyarrow.duration("ns")),
        "visits": ([{"at": NANOSECONDS}], pyarrow.list_(pyarrow.struct([("at", time)]))),
    }
    table = pyarrow.table({name: pyarrow.array([value], type_) for name, (value, type_) in columns.items()})
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    return tmp_path / "in.parquet"


def test_parquet_columns_keep_their_types(typed, tmp_path):
    generate(typed, tmp_path / "out.parquet", "--details")
    before, after = (pyarrow.parquet.read_table(path) for path in (typed, tmp_path / "out.parquet"))
    sources = {name: name for name in before.column_names if name != "score"} | {"previous_score": "score", "id": "uid"}
    assert [name for name, source in sources.items() if not after[name].equals(before[source])] == []
    assert after["score"].type == pyarrow.float64()

    assert main(["split", str(typed), "-o", str(tmp_path), "--format", "parquet", "--shares", "1", "0", "0"]) == 0
    assert pyarrow.parquet.read_table(tmp_path / "train.parquet").equals(before)


def test_parquet_values_as_json(typed, tmp_path):
    (row,) = generate(typed, tmp_path / "out.jsonl")
    wanted = {"id": 2**63 + 5, "time": "2023-11-14T22:13:20.123456789", "blob": "AP8=", "price": 1.1, "took": 1}
    assert row.items() >= wanted.items()


def test_a_long_integer_among_floats_is_not_rounded(tmp_path):
    with open_writer(tmp_path / "out.parquet") as write:
        write([{"n": 2**53 + 1, "list": [2**53 + 1], "sparse": 2**53 + 1}])
        write([{"n": 0.5, "list": [0.5]}])
    assert list(read_records(tmp_path / "out.parquet")) == [
        {"n": str(2**53 + 1), "list": f"[{2**53 + 1}]", "sparse": 2**53 + 1},
        {"n": "0.5", "list": "[0.5]", "sparse": None},
    ]


def test_the_parts_of_a_dataset_share_their_columns(tmp_path):
    paths = [tmp_path / f"{part}.parquet" for part in ("train", "dev", "test")]
    with open_writers(paths) as (train, dev, _):
        train([{"a": 1, "b": None}])
        dev([{"b": [2], "a": 0.5}])
    assert len({pyarrow.parquet.read_schema(path) for path in paths}) == 1
    assert [list(read_records(path)) for path in paths] == [[{"a": 1, "b": None}], [{"a": 0.5, "b": [2]}], []]


@pytest.mark.parametrize("name", ["out.xlsx", "out.jsonl.zst", "out.yaml.gz"])
def test_no_file_gets_the_name_of_a_format_that_it_is_not_in(write_lines, tmp_path, capsys, name):
    assert main(["generate", write_lines("in.rq", [QUERY]), "-o", str(tmp_path / name)]) == 2
    assert "does not write" in capsys.readouterr().err
    assert os.listdir(tmp_path) == ["in.rq"]


@pytest.mark.parametrize(
    "command",
    [
        "explain q.rq --html q.rq",
        "explain q.rq --names n.tsv --html ./n.tsv",
        "explain q.rq --bundle bundle --html bundle/bundle.json",
        "augment g.ttl --count 1 --schema s.json -o s.json",
        "sample g.ttl --count 1 --names s.json --names n.tsv -o n.tsv",
        "generate q.rq --names n.tsv --names s.json -o link.tsv",
        "generate out.errors.jsonl -o out",
        "index-names n.sqlite n.sqlite",
    ],
)
def test_no_command_overwrites_its_input(write_lines, tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    texts = {"q.rq": QUERY, "n.tsv": "Q1\tRome", "s.json": "{}", "g.ttl": "<A> <knows> <B> .", "n.sqlite": ""}
    for name, text in (texts | {"out.errors.jsonl": json.dumps(QUERY)}).items():
        write_lines(name, [text])
    os.symlink("n.tsv", "link.tsv")
    os.mkdir("bundle")
    shutil.copy(ROOT / "cqg/runtime/default_bundle/bundle.json", "bundle")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    before = contents()
    assert main(command.split()) == 2
    assert "overwrite" in capsys.readouterr().err
    assert contents() == before

"""`cqg split` and `cqg augment` write parts that `cqg audit` finds no leak between."""

import json
from itertools import combinations

import pytest
from graphs import SHOP, lines, sample

from cqg.cli import main
from cqg.records.splits import PARTS, audit


def leaks(folder, extension="jsonl"):
    paths = [folder / f"{part}.{extension}" for part in PARTS]
    return sum(audit(one, other)["leaked_test_records"] for one, other in combinations(paths, 2))


def test_split_keeps_respelled_queries_and_equal_questions_together(write_lines, tmp_path):
    rows = [{"sparql": f"SELECT ?x {{ dbr:Town_{n} dbo:country ?x }}", "question": f"Q{n}?"} for n in range(60)]
    rows += [{"sparql": f"select ?uri WHERE {{ ?uri ^dbo:country dbr:Town_{n} . }}"} for n in range(60)]
    rows += [{"sparql": f"ASK {{ dbr:Town_{n} dbo:p dbr:A }}", "question": f"q{n}", "seed": n} for n in range(60)]
    assert main(["split", write_lines("all.jsonl", rows), "-o", str(tmp_path)]) == 0
    sizes = [len(lines(tmp_path / f"{part}.jsonl")) for part in PARTS]
    assert sum(sizes) == 180 and min(sizes) > 0 and leaks(tmp_path) == 0


def test_split_passes_its_audit_on_lcquad(data, tmp_path):
    assert main(["split", str(data / "lcquad" / "train-data.json.gz"), "-o", str(tmp_path)]) == 0
    assert main(["audit", str(tmp_path / "train.jsonl"), str(tmp_path / "test.jsonl")]) == 0


PART = {"sparql": "SELECT ?y { dbr:Ada dbo:mentor ?y }", "question": "Who taught Ada?"}


@pytest.mark.parametrize(
    ("train", "shared"),
    [
        ({"decomposition": {"parts": [PART | {"question": "Other?"}]}}, "shared_queries"),
        ({"decomposition": json.dumps({"parts": [{"sparql": "ASK {}", "seed": "b"}]})}, "shared_seeds"),
        ({"question": "who taught Ada"}, "duplicate_questions"),
        ({"question": "Other?", "questions": ["Other?", "Who taught Ada?"]}, "duplicate_questions"),
    ],
)
def test_audit_fails_on_a_leak_between_different_seeds(write_lines, capsys, train, shared):
    train = write_lines("train.jsonl", [{"seed": "a", "sparql": "SELECT ?x { dbr:Bob dbo:age ?x }"} | train])
    assert main(["audit", train, write_lines("test.jsonl", [PART | {"seed": "b"}]), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert (report[shared], report["leaked_test_records"]) == (1, 1)


def test_no_part_of_a_decomposition_crosses_the_split(tmp_path):
    assert main(["augment", SHOP, "--count", "900", "--decompose", "--shares", "2", "1", "1", "-o", str(tmp_path)]) == 0
    train, test = lines(tmp_path / "train.jsonl"), lines(tmp_path / "test.jsonl")
    parts = [part for record in train for part in record["decomposition"]["parts"]]
    assert len(parts) > 100 and any(record["kind"] == "conjunction" for record in test)
    assert {own["question"] for own in train + parts}.isdisjoint(record["question"] for record in test)
    assert {own.get("seed") for own in train + parts}.isdisjoint(record["seed"] for record in test)
    assert leaks(tmp_path) == 0


def test_sampled_decompositions_can_be_split_later(tmp_path):
    sample(SHOP, tmp_path, "--count", "500", "--decompose")
    assert main(["split", str(tmp_path / "out.jsonl"), "-o", str(tmp_path), "--seed", "5", "--format", "parquet"]) == 0
    assert leaks(tmp_path, "parquet") == 0

"""The commands, as users call them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from cqg.cli import main
from cqg.records import read_records
from cqg.runtime import Generator

QUERY = "SELECT ?x { dbr:Oslo dbo:country ?x }"


def test_generate_keeps_fields_and_sorts_good_from_bad(write_lines, tmp_path):
    source = write_lines(
        "in.jsonl",
        [
            {"ID": 7, "sparql": QUERY, "question": "Old?", "extra": [1]},
            "{oops",
            {"query": QUERY},
            {"id": "x", "sparql": "ASK"},
        ],
    )
    output = tmp_path / "out.jsonl"
    assert main(["generate", source, "-o", str(output), "-n", "2", "--details"]) == 1
    first, second = read_records(output)
    assert first.items() >= {"id": 7, "ID": 7, "reference": "Old?", "extra": [1]}.items()
    assert first["method"] in ("model", "literal")
    assert first["questions"][0] == first["question"] == second["question"]
    assert (first["spans"][0]["text"], len(second["id"])) == ("Oslo", 16)
    errors = list(read_records(f"{output}.errors.jsonl"))
    assert [(list(row), row["input"]) for row in errors] == [
        (["id", "error", "input"], text) for text in ("{oops", {"id": "x", "sparql": "ASK"})
    ]

    again = tmp_path / "again.jsonl"
    assert main(["generate", str(output), "-o", str(again)]) == 0
    assert next(read_records(again))["reference"] == "Old?"
    assert main(["generate", str(again), "-o", str(output)]) == 0
    assert not Path(f"{output}.errors.jsonl").exists()


def test_vary_and_styles_reach_the_generator(write_lines, capsys):
    queries = [QUERY.replace("Oslo", f"Town_{letter}") for letter in "ABCDEFGH"]
    assert main(["generate", write_lines("in.rq", queries), "--vary", "--styles", "command,keywords"]) == 0
    questions = [json.loads(line)["question"] for line in capsys.readouterr().out.splitlines()]
    varied, plain = Generator(vary=True, styles=["command", "keywords"]), Generator(vary=True)
    assert questions == [result.question for result in varied.generate(queries)]
    assert questions != [result.question for result in plain.generate(queries)]


def test_standard_streams():
    text = json.dumps({"sparql": QUERY}) + "\nnonsense\n"
    done = subprocess.run(
        [sys.executable, "-m", "cqg.cli", "generate", "-"], input=text, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "Oslo" in json.loads(done.stdout)["question"]
    assert json.loads(done.stderr)["input"] == "nonsense"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--names", "missing.tsv"], "missing.tsv"),
        (["--bundle", "."], "not a bundle"),
        (["-n", "0"], "-n must be"),
        (["-o", "in.jsonl"], "overwrite"),
        (["--errors", "out.jsonl"], "named twice"),
        (["-o", "/dev/full"], "No space left"),
    ],
)
def test_a_run_that_cannot_be_done_exits_2_and_writes_nothing(
    write_lines, tmp_path, monkeypatch, capsys, options, cause
):
    write_lines("in.jsonl", [{"sparql": QUERY}])
    monkeypatch.chdir(tmp_path)
    assert main(["generate", "in.jsonl", "-o", "out.jsonl", *options]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_names_from_a_database(write_lines, tmp_path, capsys):
    database = str(tmp_path / "names.sqlite")
    assert main(["index-names", write_lines("names.tsv", ["Q585\tOslo"]), database]) == 0
    assert main(["generate", write_lines("in.rq", ["SELECT ?x { wd:Q585 dbo:country ?x }"]), "--names", database]) == 0
    assert "Oslo" in json.loads(capsys.readouterr().out)["question"]


def test_explain(write_lines, tmp_path, capsys):
    query = "SELECT ?x { ?x dbo:director wd:Q1 ; dbo:budget ?b FILTER (?b > 9) }"
    page = tmp_path / "page.html"
    assert main(["explain", query, "--names", write_lines("names.tsv", ["Q1\t<script>Ada"]), "--html", str(page)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.count("<script>Ada") for line in lines if "director→" in line] == [2]
    assert any("└─ > 9" in line for line in lines)
    assert "&lt;script&gt;Ada" in page.read_text()
    assert "<script>" not in page.read_text()


def test_a_split_by_seed_passes_the_audit_and_a_split_by_row_does_not(write_lines, tmp_path, capsys):
    rows = [
        {"webqsp_ID": f"s{n // 4}", "sparql": f"SELECT ?x {{ ns:m.{n} ns:a.b.c ?x }}", "question": f"Q{n % 200}?"}
        for n in range(400)
    ]
    assert main(["split", write_lines("all.jsonl", rows), "-o", str(tmp_path / "parts")]) == 0
    parts = [str(tmp_path / "parts" / f"{name}.jsonl") for name in ("train", "dev", "test")]
    sizes = [len(list(read_records(part))) for part in parts]
    assert sum(sizes) == 400
    assert 280 < sizes[0] < 360
    assert main(["audit", parts[0], parts[2]]) == 0
    capsys.readouterr()
    assert main(["audit", write_lines("a.jsonl", rows[:202]), write_lines("b.jsonl", rows[201:]), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert (
        report.items()
        >= {"shared_seeds": 1, "shared_queries": 1, "duplicate_questions": 199, "shared_shapes": 1}.items()
    )


def test_without_a_seed_the_query_is_its_own(write_lines):
    assert main(["audit", write_lines("a.rq", [QUERY]), write_lines("b.rq", [QUERY.replace("?x", "?y")])]) == 1


def test_evaluate(write_lines, capsys):
    rows = [{"id": 1, "question": "Who wrote the book Emma?", "reference": "who wrote the book emma ?"}]
    assert main(["evaluate", write_lines("out.jsonl", rows)]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["bleu4"], scores["rouge_l"]) == (100, 100)
    assert "tok:13a" in scores["signature"]
    gold = write_lines("gold.jsonl", [rows[0], {"id": 2, "question": "Unanswered?"}])
    assert main(["evaluate", write_lines("out.jsonl", rows), "--references", gold]) == 0
    assert json.loads(capsys.readouterr().out)["rouge_l"] == 50

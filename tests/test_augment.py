"""From a graph to a dataset's folder, in each format, and through Beam."""

import os
import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from conftest import ROOT
from graphs import SHOP, augment, lines, store_of, written

from cqg.augment.engine import execute
from cqg.augment.layouts import EXTENSIONS
from cqg.augment.report import is_vague_question
from cqg.cli import main
from cqg.records import read_records
from cqg.records.splits import PARTS

LOAD = (
    "import datasets, sys; print([[len(own) for own in datasets.load_dataset(path).values()] for path in sys.argv[1:]])"
)


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    return augment(SHOP, tmp_path_factory.mktemp("all"))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("formats")
    for format_ in EXTENSIONS:
        assert main(["augment", SHOP, "--count", "300", "--format", format_, "-o", str(root / format_)]) == 0
    return root


def test_questions_are_distinct_and_have_their_names_and_nouns(records):
    assert len({record["question"].lower() for record in records}) == len(records) > 1500
    for record in records:
        entities = [name for iri, name in record["names"].items() if re.search(r"-\d+$", iri)]
        assert all(name.lower() in record["question"].lower() for name in entities), record["question"]
    assert sum(map(is_vague_question, records)) < 0.05 * len(records)
    assert any(record["question"].startswith("Who") for record in records if ":worksIn :sales" in record["sparql"])


def test_queries_of_one_shape_are_worded_in_several_ways(records):
    alike = [own for own in records if re.search(r"\{\s*:employee-\d+ :worksIn \?\w+ \.\s*\}", own["sparql"])]
    assert len({re.sub(r"[A-Z]\w+ [A-Z]\w+", "", own["question"]) for own in alike}) > 1


def test_chat_rows_have_the_schema_a_question_and_its_query(folders):
    store = store_of(SHOP)
    for row in lines(folders / "chat" / "train.jsonl"):
        assert list(row) == ["messages"]
        assert [message["role"] for message in row["messages"]] == ["system", "user", "assistant"]
        system, _, query = (message["content"] for message in row["messages"])
        assert execute(store, query)
        assert set(re.findall(r"PREFIX .*|(?<=[ /])\w*:[\w-]+", query)) <= {
            *re.findall(r"PREFIX .*|\w*:[\w-]+", system)
        }
    assert main(["audit", str(folders / "chat" / "train.jsonl"), str(folders / "chat" / "test.jsonl")]) == 0


def test_n_gives_several_questions_and_a_chat_row_for_each(tmp_path):
    records = augment(SHOP, tmp_path, "--count", "40", "-n", "3")
    questions = [question for record in records for question in record["questions"]]
    assert 40 < len(set(questions)) == len(questions) <= 120
    rows = augment(SHOP, tmp_path, "--count", "40", "-n", "3", "--format", "chat")
    assert sorted(row["messages"][1]["content"] for row in rows) == sorted(questions)


def test_hugging_face_loads_each_format(folders, tmp_path):
    pytest.importorskip("datasets")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    command = [sys.executable, "-c", LOAD, *(folders / format_ for format_ in EXTENSIONS)]
    printed = subprocess.run(command, env=offline, stdout=subprocess.PIPE, text=True, check=True).stdout
    sizes = [len(lines(folders / "jsonl" / f"{part}.jsonl")) for part in PARTS]
    assert sum(sizes) == 300 and printed.strip() == str([sizes] * len(EXTENSIONS))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_report_shows_the_mix_and_what_was_left_out(folders):
    text = Page(folders / "jsonl" / "report.html").text
    assert all(own in text for own in ("300 records", "superlative", ":hireDate", "SELECT", "images", ":photo"))
    assert "| `train.jsonl` |" in (folders / "jsonl" / "README.md").read_text(encoding="utf-8")


def test_a_graphs_text_stays_text_in_the_report_and_the_card(tmp_path):
    graph = written(
        tmp_path, ':a rdfs:label "<img src=x>" ; :mayor :b . :b rdfs:label "<b>Bo" . :mayor rdfs:label "<i>boss" .'
    )
    assert main(["augment", graph, "-o", str(tmp_path)]) == 0
    page = Page(tmp_path / "report.html")
    assert "<img src=x>" in page.text and page.tags.isdisjoint({"img", "b", "i"})
    card = (tmp_path / "README.md").read_text(encoding="utf-8").splitlines()
    assert all(line.startswith("    ") for line in card if "<img" in line or "<b>" in line)


def test_a_users_own_readme_is_kept(tmp_path, capsys):
    (tmp_path / "README.md").write_text("Mine")
    for count in ("5", "6"):
        assert main(["augment", SHOP, "--count", count, "-o", str(tmp_path)]) == 0
    assert (tmp_path / "README.md").read_text() == "Mine" and "is left as it is" in capsys.readouterr().err
    assert "6 records" in Page(tmp_path / "report.html").text


def test_the_tutorial(tmp_path, monkeypatch):
    command, row = re.findall(r"```\n(.*?)\n```", (ROOT / "docs" / "augment.md").read_text(encoding="utf-8"), re.S)[:2]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    assert main(command.split()[1:]) == 0
    system, _, query = re.split(r"\s*^\[\w+\]\n", row, flags=re.M)[1:]
    rows = [row["messages"] for part in PARTS for row in lines(f"data/{part}.jsonl")]
    assert (system, query) in [(own[0]["content"], own[2]["content"]) for own in rows]


def test_the_beam_job_gives_the_same_records(tmp_path):
    from beam_jobs.augment import main as beam_main

    options = [SHOP, "--count", "200", "--shards", "3", "--format", "cwq"]
    beam_main([*options, "--output", str(tmp_path / "beam"), "--direct_num_workers", "1"])
    assert main(["augment", *options, "-o", str(tmp_path / "cli")]) == 0
    rows = []
    for part in PARTS:
        own = [row for path in tmp_path.glob(f"beam/{part}-*.json") for row in read_records(path)]
        assert sorted(own, key=str) == sorted(read_records(tmp_path / "cli" / f"{part}.json"), key=str)
        rows += own
    assert len({row["ID"] for row in rows}) == len({row["question"] for row in rows}) == 200
    assert rows[0].keys() >= {"question", "sparql", "webqsp_ID", "compositionality_type"}
    assert rows[0]["answers"][0].keys() >= {"answer", "answer_id", "aliases"}

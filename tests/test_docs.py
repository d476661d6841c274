"""The manual's examples run, and its links lead somewhere."""

import gzip
import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT
from graphs import turtle

from cqg.cli import main
from cqg.graph import Schema
from cqg.runtime import Generator
from cqg.runtime.bundle import DEFAULT_BUNDLE

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)]


@pytest.mark.parametrize("code", blocks("python"), ids=range(len(blocks("python"))))
def test_python_examples(code):
    exec(code, {})


@pytest.mark.parametrize("session", blocks("console"), ids=range(len(blocks("console"))))
def test_commands_print_what_the_manual_shows(session, capsys):
    command, *shown = session.splitlines()
    assert main(shlex.split(command)[2:]) == 0
    printed = capsys.readouterr().out.splitlines()
    assert [line for line in printed if "score" not in line] == [line for line in shown if "score" not in line]


def test_the_readme_shows_real_questions():
    shown = re.findall(r"^(SELECT .*)\n  → (.*)", PAGES[0].read_text(), re.M)
    results = Generator().generate([query for query, _ in shown])
    assert shown and [result.question for result in results] == [question for _, question in shown]


def test_command_lines(tmp_path, monkeypatch, write_lines):
    """All but those with a part to fill in, which need the datasets, a cloud project or the paper's models."""
    monkeypatch.chdir(tmp_path)
    schema, pair = (next(block for block in blocks("json") if key in block) for key in ('"mediators"', '"question"'))
    records = [json.loads(pair.replace("Billing", f"Unit{letter}")) for letter in "abcdefghijklmnopqrstuvwxyz"]
    (tmp_path / "my_data").mkdir()
    for name in ("queries.jsonl", "records.jsonl", "my_data/pairs.jsonl"):
        write_lines(name, [json.loads(pair), *records])
    write_lines("names.tsv", ["m.1\tOne"])
    (tmp_path / "names.tsv.gz").write_bytes(gzip.compress(b"m.1\tOne\n"))
    (tmp_path / "graph.ttl").write_text(turtle())
    (tmp_path / "schema.json").write_text(schema)
    assert Schema.load("schema.json").phrases
    for name in ("configs", "examples", "export"):
        (tmp_path / name).symlink_to(ROOT / name)
    shutil.copytree(DEFAULT_BUNDLE, "my_bundle")
    lines = [line for page in PAGES for line in re.findall(r"^(?:cqg|python) .*", page.read_text(), re.M)]
    lines = [line for line in lines if not re.search(r"[A-Z]{4}|URL|[A-Z]{3}\.|runs/default|, ", line)]
    assert len(lines) >= 10
    for program, *arguments in (shlex.split(line) for line in lines):
        status = main(arguments) if program == "cqg" else subprocess.run([sys.executable, *arguments]).returncode
        assert status == 0, arguments


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.S), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_and_their_anchors(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"

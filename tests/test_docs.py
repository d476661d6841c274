"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest
from conftest import ROOT

from cqg.cli import main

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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []

"""cqg explain"""

import argparse
import os
import sys
from html import escape
from pathlib import Path

from cqg.cli.options import add_model_arguments
from cqg.records.writing import replacing
from cqg.runtime import Generator
from cqg.runtime.explanation import Explanation, explain

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{question}</title>
<style>
  body {{ font: 16px/1.5 system-ui, sans-serif; margin: 2rem; color: #1c2430 }}
  h1 {{ font-size: 1.4rem }} div {{ overflow-x: auto }} table {{ border-collapse: collapse }}
  th, td {{ padding: .25rem .3rem; font-size: .9rem; font-weight: normal }}
  td {{ text-align: center; border: 1px solid #dde2e8 }}
  tbody th {{ text-align: left; white-space: pre; font-family: ui-monospace, monospace }}
  pre {{ background: #f3f5f8; padding: 1rem; white-space: pre-wrap }}
</style>
<h1>{question}</h1>
<p>{summary}. A dot marks a word that says the constraint.{shading}</p>
<div><table><thead><tr><th></th>{words}</tr></thead><tbody>{rows}</tbody></table></div>
<pre>{sparql}</pre></html>
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="the SPARQL text, a file that holds it, or - for standard input")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page, with the model's attention")
    add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    sparql = sys.stdin.read() if arguments.query == "-" else arguments.query
    if "{" not in sparql and arguments.query != "-" and (" " not in sparql or os.path.exists(sparql)):
        sparql = Path(sparql).read_text(encoding="utf-8-sig")
    explanation = explain(
        Generator(names=arguments.names, schema=arguments.schema, bundle=arguments.bundle, device="cpu"), sparql
    )
    print(_as_text(explanation))
    if arguments.html:
        with replacing(arguments.html) as partial:
            partial.write_text(_as_page(explanation, sparql), encoding="utf-8")
    return 0


def _summary(explanation: Explanation) -> str:
    result = explanation.result
    return (
        f"By the model, with a score of {result.score:.2f}" if result.method == "model" else _by_grammar(result.fault)
    )


def _by_grammar(fault: str | None) -> str:
    return f"By the grammar. The model's wording was rejected: {fault}" if fault else "By the grammar"


def _as_text(explanation: Explanation) -> str:
    width = max(len(line.branches + line.text) for line in explanation.lines)
    tree = [
        f"{line.branches + line.text:{width}}   {' … '.join(explanation.words[at] for at in line.said_by)}".rstrip()
        for line in explanation.lines
    ]
    lines = [str(explanation.result.question), _summary(explanation), "", *tree]
    # A name must not be able to send the terminal its own escape codes.
    return "\n".join("".join(c if c.isprintable() else repr(c)[1:-1] for c in line) for line in lines)


def _as_page(explanation: Explanation, sparql: str) -> str:
    rows = ""
    for line in explanation.lines:
        weights = line.attention or [0.0] * len(explanation.words)
        cells = "".join(
            f'<td style="background: rgb(47 129 247 / {0.75 * weight:.2f})">{"●" * (at in line.said_by)}</td>'
            for at, weight in enumerate(weights)
        )
        rows += f"<tr><th>{escape(line.branches + line.text)}</th>{cells}</tr>\n"
    return PAGE.format(
        question=escape(str(explanation.result.question)),
        summary=escape(_summary(explanation)),
        shading=" The shading is the model's attention as it wrote each word."
        if explanation.lines[0].attention
        else "",
        words="".join(f"<th>{escape(word)}</th>" for word in explanation.words),
        rows=rows,
        sparql=escape(sparql),
    )

"""report.html: one page without scripts, that shows what is in a dataset and what is not."""

from collections.abc import Iterable, Mapping
from html import escape

from cqg.augment.card import MARK
from cqg.augment.report import Note, Report, answers_in_short

MAX_BARS = 40
MAX_DETAILS = 200
MAX_TO_LOOK_AT = 15
STYLE = """
:root { color-scheme: light dark; --bar: #3b78c2; --faint: #8882; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; }
table { border-collapse: collapse; width: 100%; }
th { text-align: left; }
td, th { padding: .3rem .8rem .3rem 0; vertical-align: top; }
td, li, p, pre { overflow-wrap: anywhere; }
td:first-child, .rows td:nth-child(2) { min-width: 7rem; }
.rows tr { border-bottom: 1px solid var(--faint); }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(19rem, 1fr)); gap: 0 3rem; }
.plot td { padding-block: .1rem; vertical-align: middle; }
.plot td:nth-child(2) { width: 45%; }
.bar { background: var(--bar); height: .9rem; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
pre { background: var(--faint); padding: .6rem; white-space: pre-wrap; font-size: 13px; }
summary { cursor: pointer; }
"""


def report_page(report: Report) -> str:
    uses = sorted(report.uses.items(), key=lambda item: -item[1].records)
    unused = tuple(report.short(iri) for iri, use in uses if not use.records)
    notes = [*report.left_out(), *report.unasked()]
    if unused:
        notes.append(Note(f"Predicates that no query happened to use: {len(unused)}", unused))
    sizes = ", ".join(f"{count} rows in {part}" for part, count in report.parts.items())
    return f"""<!DOCTYPE html>
<!-- {MARK} -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Dataset report</title>
<style>{STYLE}</style>
<h1>Dataset report</h1>
<p>{escape(report.headline())}: {sizes}.<br>{escape(report.names().text)}.</p>
<div class="plots">
<section><h2>Records of each kind</h2>{_plot(dict(report.kinds.most_common()))}</section>
<section><h2>Records with each predicate</h2>{_plot({report.short(iri): use.records for iri, use in uses})}</section>
</div>
<h2>Wording to look at</h2>
{_to_look_at(report)}
<h2>What was left out</h2>
{"".join(map(_note, notes)) or "<p>Nothing.</p>"}
<h2>Examples</h2>
<p>Click a question to see its query.</p>
{_examples(report)}
</html>
"""


def _plot(counts: Mapping[str, int]) -> str:
    most = max([1, *counts.values()])
    rows = [
        f'<tr><td>{escape(name)}<td><div class="bar" style="width: {100 * count / most:.1f}%"></div>'
        f'<td class="number">{count}'
        for name, count in list(counts.items())[:MAX_BARS]
    ]
    more = f"<p>And {len(counts) - MAX_BARS} more.</p>" if len(counts) > MAX_BARS else ""
    return f'<table class="plot">{"".join(rows)}</table>{more}'


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML already."""
    body = "".join(f"<tr><td>{'<td>'.join(row)}\n" for row in rows)
    return f'<table class="rows"><tr><th>{"<th>".join(header)}\n{body}</table>'


def _to_look_at(report: Report) -> str:
    rows = []
    for iri in report.to_look_at()[:MAX_TO_LOOK_AT]:
        use = report.uses[iri]
        cells = report.short(iri), report.graph.label(iri), use.vague, use.literal, use.question
        rows.append([escape(str(cell)) for cell in cells])
    if not rows:
        return "<p>No predicate stands out.</p>"
    return (
        "<p>These predicates have the most questions that say “something” or “thing”, or that the grammar wrote in "
        "the model's place. A label or a phrase in <code>--schema</code> changes all of a predicate's questions.</p>"
        + _table(("Predicate", "Label", "Vague", "By the grammar", "Example"), rows)
    )


def _note(note: Note) -> str:
    if not note.details:
        return f"<p>{escape(note.text)}</p>\n"
    items = "".join(f"<li>{escape(detail)}" for detail in note.details[:MAX_DETAILS])
    more = "<li>…" if len(note.details) > MAX_DETAILS else ""
    return f"<details><summary>{escape(note.text)}</summary><ul>{items}{more}</ul></details>\n"


def _examples(report: Report) -> str:
    rows = []
    for kind, _ in report.kinds.most_common():
        for record in report.examples[kind]:
            question = f"<summary>{escape(record['question'])}</summary><pre>{escape(record['sparql'])}</pre>"
            rows.append((kind, f"<details>{question}</details>", escape(answers_in_short(record))))
    return _table(("Kind", "Question", "Answers"), rows)

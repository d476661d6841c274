"""A dataset's README.md, in the form that Hugging Face reads."""

from pathlib import Path
from textwrap import indent

from cqg.augment.layouts import EXTENSIONS
from cqg.augment.report import Report, printable

MARK = "Written by cqg augment"  # a file without it is the user's own, and is never replaced
SPLITS = {"train": "train", "dev": "validation", "test": "test"}
ROWS = {
    "chat": "Each row has `messages`: the relevant part of the schema, a question, and its query.",
    "cwq": "The rows have the layout of ComplexWebQuestions.",
}
OWN_ROWS = (
    "Each row has a `question`, its `sparql` query, the `names` of the IRIs in that, the `answers` that the graph "
    "gives, the query's `kind`, and the `seed` question that it grew from."
)


def dataset_card(report: Report, format_: str) -> str:
    files = {part: f"{part}.{EXTENSIONS[format_]}" for part in SPLITS}
    # `datasets` refuses a split without rows.
    splits = "".join(f"  - split: {SPLITS[part]}\n    path: {files[part]}\n" for part in SPLITS if report.parts[part])
    sizes = "".join(f"| `{files[part]}` | {report.parts[part]} |\n" for part in SPLITS)
    kinds = "".join(f"| {kind} | {count} |\n" for kind, count in report.kinds.most_common())
    sampling = report.job.sampling
    source = [f"Graph: {', '.join(Path(path).name for path in sampling.graphs)}", f"Seed: {sampling.seed}"]
    notes = [note.text for note in (report.names(), *report.left_out(), *report.unasked())]
    first = next((own[0] for own in report.examples.values()), {"question": "", "sparql": ""})
    return f"""---
language:
- en
task_categories:
- text-generation
- question-answering
tags:
- sparql
- text-to-sparql
- synthetic
configs:
- config_name: default
  data_files:
{splits}---
<!-- {MARK} -->

# Questions and SPARQL queries

{report.headline()}. {ROWS.get(format_, OWN_ROWS)}

{_as_code([first["question"], "", *first["sparql"].splitlines()])}

| File | Rows |
| --- | --- |
{sizes}
The queries that grew from one simple question are all in one file.

| Kind | Records |
| --- | --- |
{kinds}
## Source

The queries were sampled from a knowledge graph, and a program wrote their questions. No person has checked them: read
some before you train on them. The rows hold the graph's names and facts, so its licence and its secrecy apply to them.

{_as_code(source + notes)}
"""


def _as_code(lines: list[str]) -> str:
    """Indented, so that nothing in a graph's text can end the block."""
    return indent("\n".join(map(printable, lines)), "    ")

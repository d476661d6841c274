"""Reads the public datasets, gzipped or as downloaded, from anywhere under one folder."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import ftfy

from cqg.graph.names import FREEBASE
from cqg.records import BadRecord, RecordError, fields, read_names
from cqg.records.simple_questions import read_question_records

FILES = {
    "cwq": "ComplexWebQuestions_train.json*",
    "cwq-dev": "ComplexWebQuestions_dev.json*",
    "webqsp": "WebQSP.t[re]*.json*",
    "simplequestions": "annotated_fb_data_train.txt*",
    "simplequestions-all": "annotated_fb_data_*.txt*",
    "lcquad": "train-data.json*",
    "grailqa": "grailqa_*train*.json*",
}


class Example(NamedTuple):
    id: str
    sparql: str
    question: str
    names: Mapping[str, str] | None
    seed: str
    source: str


def find_files(data: Path, pattern: str) -> list[Path]:
    paths = sorted(path for path in data.rglob(pattern) if ".partial." not in path.name)
    if not paths:
        raise FileNotFoundError(f"there is no {pattern} under {data}")
    return paths


def read_examples(data: Path, source: str) -> Iterator[Example]:
    """`source` is a dataset's name, or a file in `data` whose records have `sparql` and `question`."""
    for path in find_files(data, FILES.get(source, source)):
        for number, record in enumerate(read_question_records(path), 1):
            try:
                if isinstance(record, BadRecord):
                    raise RecordError(record.error)
                sparql, names = fields.query_and_names(record)
                question = fields.field(record, "question")
                if not isinstance(question, str):
                    raise RecordError("it has no `question`")
            except RecordError as error:
                raise ValueError(f"{path}, record {number}: {error}") from None
            question = question if question.isascii() else ftfy.fix_text(question)
            yield Example(str(fields.id_of(record)), sparql, question, names, fields.seed_of(record), source)


def read_entity_names(data: Path) -> dict[str, str]:
    """Every `*names.tsv` under `data`. SimpleQuestions' are lower-cased mentions, so the others win."""
    paths = sorted(data.rglob("*names.tsv*"), key=lambda path: ("subject" not in path.name, path))
    return {id_.removeprefix(FREEBASE): name for path in paths for id_, name in read_names(path).items()}

"""Reads the public datasets, gzipped or as downloaded, from anywhere under one folder."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import ftfy
import orjson

from cqg.graph import Schema, freebase, wikidata
from cqg.records import BadRecord, RecordError, fields, read_names
from cqg.records.files import open_binary
from cqg.records.simple_questions import read_question_records

FILES = {
    "cwq": "ComplexWebQuestions_train.json*",
    "cwq-dev": "ComplexWebQuestions_dev.json*",
    "webqsp": "WebQSP.train.json*",
    "webqsp-all": "WebQSP.t[re]*.json*",
    "wwq-test": "wwq.test.jsonl*",
    "simplequestions": "annotated_fb_data_train.txt*",
    "simplequestions-all": "annotated_fb_data_*.txt*",
    "lcquad": "train-data.json*",
    "grailqa": "grailqa_*train*.json*",
}
RANGES = {"time": "xsd:dateTime", "quantity": "xsd:decimal"}  # by Wikidata's datatype


class Example(NamedTuple):
    id: str
    sparql: str
    question: str
    names: Mapping[str, str] | None
    seed: str
    source: str


def find_files(data: Path, pattern: str, is_needed: bool = True) -> list[Path]:
    paths = sorted(path for path in data.rglob(pattern) if ".partial." not in path.name)
    if is_needed and not paths:
        raise FileNotFoundError(f"there is no {pattern} under {data}")
    return paths


def read_examples(data: Path, source: str, is_needed: bool = True) -> Iterator[Example]:
    """`source` is a dataset's name, or a file in `data` whose records have `sparql` and `question`."""
    for path in find_files(data, FILES.get(source, source), is_needed):
        for number, record in enumerate(read_question_records(path), 1):
            try:
                if isinstance(record, BadRecord):
                    raise RecordError(record.error)
                sparql, names = fields.query_and_names(record)
                question = fields.field(record, "question") or record.get("gold")  # as in wwq.test.jsonl
                if not isinstance(question, str):
                    raise RecordError("it has no `question`")
            except RecordError as error:
                raise ValueError(f"{path}, record {number}: {error}") from None
            question = question if question.isascii() else ftfy.fix_text(question)
            yield Example(str(fields.id_of(record)), sparql, question, names, fields.seed_of(record), source)


def read_entity_names(data: Path) -> dict[str, str]:
    """Every `*names.tsv` under `data`. SimpleQuestions' are lower-cased mentions, so the others win."""
    paths = sorted(data.rglob("*names.tsv*"), key=lambda path: ("subject" not in path.name, path))
    return {id_.removeprefix(freebase.NAMESPACE): name for path in paths for id_, name in read_names(path).items()}


def read_wikidata_properties(data: Path, name: str) -> Schema:
    """From an object whose `properties` have a `label` and a `datatype` under each id."""
    with open_binary(find_files(data, name + "*")[0]) as stream:
        properties = orjson.loads(stream.read())["properties"]
    predicates = {}
    for id_, own in properties.items():
        range_ = "" if own["datatype"].startswith("wikibase") else RANGES.get(own["datatype"], "xsd:string")
        predicates[wikidata.DIRECT + id_] = {"label": own["label"], "range": range_}
    return Schema(predicates)

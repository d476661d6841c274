"""SimpleQuestions' own layout: subject, predicate, object and question on each line."""

from collections.abc import Iterator
from pathlib import Path

from cqg.records.fields import BadRecord, Record
from cqg.records.files import as_text, open_binary
from cqg.records.reading import read_records

HOST = "www.freebase.com/"


def read_question_records(path: str | Path) -> Iterator[Record | BadRecord]:
    """Reads this layout, or any that `read_records` does."""
    with open_binary(path) as stream:
        is_own_layout = stream.read(len(HOST)) == HOST.encode()
    return _read_triples(path) if is_own_layout else read_records(path)


def _read_triples(path: str | Path) -> Iterator[Record | BadRecord]:
    with open_binary(path) as stream:
        for number, line in enumerate(as_text(stream), 1):
            cells = line.rstrip("\r\n").split("\t")
            if len(cells) >= 4:
                subject, predicate = (cell.removeprefix(HOST).replace("/", ".") for cell in cells[:2])
                yield {"sparql": f"SELECT ?x WHERE {{\nns:{subject} ns:{predicate} ?x\n}}", "question": cells[3]}
            elif line.strip():
                yield BadRecord(f"line {number} has fewer than four cells", line)

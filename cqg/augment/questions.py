"""Words the records, and sees to it that no question comes twice."""

from collections import Counter
from collections.abc import Sequence

from cqg.augment.examples import Example, Row
from cqg.records.splits import EARLIER, plain_question
from cqg.runtime import Generator

REPEATED = "another query has the same question"


def parts_of(record: Row) -> list[Row]:
    return record["decomposition"]["parts"] if "decomposition" in record else []


def add_questions(generator: Generator, examples: Sequence[Example], n: int | None = None) -> list[str | None]:
    """Words each record and its parts. Returns, for each, why it cannot be worded; or None."""
    records = [example.record for example in examples]
    worded = [(place, own) for place, record in enumerate(records) for own in (record, *parts_of(record))]
    queries = [{"sparql": own.get("asked") or examples[place].asked, "names": own["names"]} for place, own in worded]
    errors: list[str | None] = [None] * len(records)
    for (place, own), result in zip(worded, generator.stream(queries, n or 1)):
        errors[place] = errors[place] or result.error
        own["question"], own["method"] = result.question, result.method
        if n and own is records[place]:
            own["questions"] = result.questions
    return errors


class Questions:
    """Those that have been asked. A part's may come again, with the same answers and the same seed."""

    def __init__(self, generator: Generator, n: int | None, left_out: Counter[str]) -> None:
        self.generator, self.n, self.left_out = generator, n, left_out
        self._meanings: dict[int, int] = {}  # by the hash of a question, that of its answers and seed
        self._of_records: set[int] = set()

    def add_to(self, examples: Sequence[Example]) -> list[bool]:
        """Words the records, and says which of them to keep."""
        kept = []
        for example, error in zip(examples, add_questions(self.generator, examples, self.n)):
            kept.append(not error and self._claim(example.record))
            if not kept[-1]:
                self.left_out[f"it cannot be worded ({error})" if error else REPEATED] += 1
        return kept

    def _claim(self, record: Row) -> bool:
        parts = [part for part in parts_of(record) if EARLIER not in part["names"]]
        claims = [(_key(own["question"]), _meaning(own)) for own in (record, *parts)]
        own_key, own_meaning = claims[0]
        if own_key in self._of_records or any(self._meanings.get(key, meaning) != meaning for key, meaning in claims):
            return False
        if any(key == own_key for key, _ in claims[1:]):
            return False
        self._meanings.update(claims)
        if self.n:
            record["questions"] = [
                own for own in record["questions"] if _key(own) == own_key or _key(own) not in self._meanings
            ]
            self._meanings.update((_key(own), own_meaning) for own in record["questions"])
            self._of_records.update(map(_key, record["questions"]))
        self._of_records.add(own_key)
        return True


def _key(question: str) -> int:
    return hash(plain_question(question))


def _meaning(row: Row) -> int:
    return hash((row["seed"], *(answer["id"] for answer in row["answers"])))

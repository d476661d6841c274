"""Simple questions, indexed by predicate: the paper's pseudo sub-questions (Definition 2)."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Generic, TypeVar

from cqg.grammar.placeholders import to_template
from cqg.grammar.template import Tokens
from cqg.graph import QueryError, Shape, ShapeReader
from cqg.graph.shape import predicates_of
from cqg.records import BadRecord, RecordError, fields
from cqg.records.simple_questions import read_question_records

Question = TypeVar("Question")


class SubQuestionIndex(Generic[Question]):
    def __init__(self, questions: Iterable[tuple[Shape, Question]]) -> None:
        self._groups: dict[frozenset[str], list[Question]] = {}
        self._by_predicate: dict[str, list[frozenset[str]]] = {}
        for shape, question in questions:
            if predicates := frozenset(predicates_of(shape)):
                if predicates not in self._groups:
                    self._by_predicate.setdefault(min(predicates), []).append(predicates)
                self._groups.setdefault(predicates, []).append(question)

    def groups(self, shape: Shape) -> list[list[Question]]:
        """The questions all of whose predicates are in `shape`, grouped by those predicates."""
        own = predicates_of(shape)
        return [self._groups[group] for key in sorted(own) for group in self._by_predicate.get(key, ()) if group <= own]

    def sample(self, shape: Shape, count: int, rng: random.Random) -> list[Question]:
        """Up to `count` at random. Every question is as likely to come first; the rest spread over the groups."""
        order = sorted(self.groups(shape), key=lambda group: rng.expovariate(len(group)))
        groups = [rng.sample(group, min(count, len(group))) for group in order]
        return [group[place] for place in range(count) for group in groups if place < len(group)][:count]


def read_simple_questions(path: str | Path, reader: ShapeReader) -> list[tuple[Shape, Tokens]]:
    """WebQSP, SimpleQuestions, or any records with `sparql` and `question`. Those without names are left out."""
    questions, problem = [], "it is empty"
    for record in read_question_records(path):
        try:
            if isinstance(record, BadRecord):
                raise RecordError(record.error)
            shape, slots = reader.read(*fields.query_and_names(record))
            if not isinstance(question := fields.field(record, "question"), str):
                raise RecordError("a record has no `question`")
            questions.append((shape, to_template(question, [slot.text for slot in slots])))
        except (QueryError, RecordError) as error:
            problem = str(error)
    if not questions:
        raise ValueError(f"{path} holds no usable simple question: {problem}")
    return questions

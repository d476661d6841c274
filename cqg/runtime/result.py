"""What the generator says of one record."""

from cqg.grammar.template import Span, Template, Tokens
from cqg.graph import Slot
from cqg.runtime.writer import Wording


class Result:
    """Either `question` or `error` is None."""

    def __init__(self, wording: Wording | None, slots: list[Slot], error: str | None, pick: int, n: int) -> None:
        """`pick` is any number that chooses among the wordings, and `n` how many of them `questions` holds."""
        if wording is not None and wording.error:
            error, wording = wording.error, None
        self._pick = wording.natural[pick % len(wording.natural)] if wording is not None and pick else 0
        self.question: str | None = None if wording is None else wording.templates[self._pick].fill(slots)
        self.error, self._wording, self._count = error, wording, n
        texts: list[str] = []
        for slot in slots:
            texts.append(slot.text)
            texts.append(slot.value)
        self._texts = tuple(texts)  # one plain tuple, which the garbage collector soon forgets

    @property
    def _slots(self) -> list[Slot]:
        return [Slot(self._texts[at], self._texts[at + 1]) for at in range(0, len(self._texts), 2)]

    @property
    def _templates(self) -> list[Template]:
        """The best ones. That of `question` is always among them."""
        if self._wording is None:
            return []
        templates, count = self._wording.templates, self._count
        return templates[:count] if self._pick < count else [*templates[: count - 1], templates[self._pick]]

    @property
    def tokens(self) -> Tokens:
        """The question's template: its words, and the number of each slot."""
        return self._wording.templates[self._pick].tokens if self._wording else ()

    @property
    def scored(self) -> list[tuple[str, float]]:
        """Each question with its score."""
        slots = self._slots
        return [(own.fill(slots), own.score) for own in self._templates]

    @property
    def questions(self) -> list[str]:
        """Up to n different questions, best first."""
        slots = self._slots
        return list(dict.fromkeys([own.fill(slots) for own in self._templates]))

    @property
    def method(self) -> str | None:
        """ "model", or "literal" for a wording by the grammar."""
        if not self._wording:
            return None
        return "model" if self._wording.templates[self._pick].score else "literal"

    @property
    def fault(self) -> str | None:
        """Why the check rejected the model's wording, if it did."""
        return self._wording.fault if self._wording else None

    @property
    def score(self) -> float | None:
        """The model's mean probability for a word of the question, from 0 to 1. The grammar's wordings have 0."""
        return self._wording.templates[self._pick].score if self._wording else None

    @property
    def spans(self) -> list[Span]:
        """Where each entity and value stands in `question`."""
        return self._wording.templates[self._pick].spans(self._slots) if self._wording else []

    @property
    def sub_questions(self) -> list[dict[str, object]]:
        """The simple questions that the model drew on, as it ranked them, with "…" for each name."""
        ranked = self._wording.sub_questions if self._wording else []
        blanks = [Slot("…", "")]
        return [
            {
                "question": Template(tuple(t if isinstance(t, str) else 0 for t in tokens), 0, {}).fill(blanks),
                "weight": weight,
            }
            for tokens, weight in ranked
        ]

    def _key(self) -> tuple[object, ...]:
        return self.error, self.questions, self.method, self.score, self.spans

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self._key() == other._key()

    def __repr__(self) -> str:
        return f"Result(error={self.error!r})" if self.error else f"Result({self.question!r}, method={self.method!r})"

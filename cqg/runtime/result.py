"""What the generator says of one record."""

from collections.abc import Sequence

from cqg.graph import Slot
from cqg.runtime.writer import Wording
from cqg.wording.template import Span, Template, Tokens


class Result:
    """Either `question` or `error` is None."""

    __slots__ = ("question", "error", "_wording", "_flat")

    def __init__(self, wording: Wording | None, slots: Sequence[Slot] = (), error: str | None = None) -> None:
        self.question: str | None = wording.templates[0].fill(slots) if wording else None
        self.error = error
        self._wording = wording
        self._flat: tuple[str, ...] = sum(slots, ())  # one plain tuple, which the garbage collector soon forgets

    @property
    def _slots(self) -> list[Slot]:
        return list(map(Slot, self._flat[::2], self._flat[1::2]))

    @property
    def tokens(self) -> Tokens:
        """The question's template: its words, and the number of each slot."""
        return self._wording.templates[0].tokens if self._wording else ()

    @property
    def scored(self) -> list[tuple[str, float]]:
        """Each question with its score."""
        return [(own.fill(self._slots), own.score) for own in self._wording.templates] if self._wording else []

    @property
    def questions(self) -> list[str]:
        """Up to n different questions, best first."""
        return list(dict.fromkeys(question for question, _ in self.scored))

    @property
    def method(self) -> str | None:
        """ "model", or "literal" where no wording by the model passed the check."""
        return self._wording.method if self._wording else None

    @property
    def score(self) -> float | None:
        """The model's mean probability for a word of the question, from 0 to 1. The grammar's wordings have 0."""
        return self._wording.templates[0].score if self._wording else None

    @property
    def spans(self) -> list[Span]:
        """Where each entity and value stands in `question`."""
        return self._wording.templates[0].spans(self._slots) if self._wording else []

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

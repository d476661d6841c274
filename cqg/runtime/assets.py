"""All that a model needs beside its weights. Checkpoints and bundles store the same."""

from dataclasses import asdict, dataclass, field
from typing import Any

from cqg.graph import Schema
from cqg.runtime.features import Vocabulary
from cqg.wording.lexicon import Lexicon


@dataclass
class Assets:
    vocabulary: Vocabulary
    schema: Schema
    lexicon: Lexicon | None  # without one, as in the paper, the search has no rules on words and there is no check
    copy: str
    use_inverse: bool
    sub_questions: int = 1
    search: dict[str, Any] = field(default_factory=dict)  # for _core.SearchOptions

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Assets":
        parts: dict[str, Any] = {"vocabulary": Vocabulary(**stored["vocabulary"]), "schema": Schema(**stored["schema"])}
        parts["lexicon"] = stored["lexicon"] and Lexicon(**stored["lexicon"])
        return cls(**stored | parts)

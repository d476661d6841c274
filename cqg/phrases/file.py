"""The phrase file. It is changed as text, so that its owner's edits and comments stay as they are."""

import json
import tomllib
from collections.abc import Sequence
from pathlib import Path

from cqg.phrases.survey import Predicate
from cqg.records.writing import replacing

HEAD = """\
# How cqg words each predicate. Edit this file, and pass it as --schema.
# {s} is the subject and {o} the object. Write a verb in the past with its base form: "{o} founded/found {s}".
# A phrase that starts with "* " is loose, and serves only for further questions. cqg's manual has the whole notation.
# The grammar, not the model, words a query with any of these predicates. Delete the entries that you do not need.

[phrases]
"""


class PhraseFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.text = (path.read_text(encoding="utf-8-sig") if path.is_file() else "") or HEAD
            tables = tomllib.loads(self.text)
        except ValueError as error:
            raise ValueError(f"{path} is not a phrase file, and is left as it is: {error}") from None
        # An entry goes at the end of the text, and so into whichever table comes last.
        if list(tables)[-1:] != ["phrases"] or "[phrases]" not in self.text:
            raise ValueError(f"{path} must end with its table [phrases], and is left as it is")
        self.keys = set(tables["phrases"])

    def add(self, predicate: Predicate) -> None:
        self.text = self.text.rstrip("\n") + "\n" + _entry(predicate)
        self.keys.add(predicate.key)

    def is_untouched(self, predicate: Predicate) -> bool:
        """Whether its entry is still as `add` wrote it: neither edited, nor with a model's suggestions."""
        return _entry(predicate) in self.text

    def suggest(self, predicate: Predicate, phrases: Sequence[str]) -> None:
        remark = (
            "# A language model's suggestions. Check them:" if phrases else "# A language model had nothing to add."
        )
        self.text = self.text.replace(_entry(predicate), _entry(predicate, [remark, *map(_item, phrases)]))

    def save(self) -> None:
        with replacing(self.path) as partial:
            partial.write_text(self.text, encoding="utf-8")


def _entry(predicate: Predicate, more: Sequence[str] = ()) -> str:
    counts = (("queries", predicate.queries), ("triples", predicate.triples))
    comments = [
        ", ".join([predicate.label, *(f"{what}: {count}" for what, count in counts if count)]),
        predicate.question,
    ]
    lines = [
        *(f"# {''.join(filter(str.isprintable, comment))}" for comment in comments if comment),
        f"{_quoted(predicate.key)} = [",
        *(f"  {line}" for line in (*map(_item, predicate.phrases), *more)),
        "]",
    ]
    return "\n" + "\n".join(lines) + "\n"


def _item(phrase: str) -> str:
    return _quoted(phrase) + ","


def _quoted(text: str) -> str:
    """TOML takes JSON's strings, except for one control character."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")

"""Scores the first statement drafted from a label, with no phrasebook, against people's sentences in Rel2Text."""

import gzip
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import orjson

from benchmarks.common import parser_for, save
from cqg.evaluate import metrics
from cqg.grammar.drafts import draft_phrases

TRIPLE = re.compile(r"<head> (.*) <rel> (.*) <tail> (.*)")
WORDINGS: dict[str, Callable[[str], str]] = {
    "label_alone": lambda label: f"{{s}} {label} {{o}}",
    "label_as_noun": lambda label: f"the {label} of {{s}} is {{o}}",
    "drafted": lambda label: draft_phrases(label)[0],
    "drafted_noun_first": lambda label: noun_first(draft_phrases(label)[0]),
}


class Example(NamedTuple):
    subject: str
    label: str
    object: str
    sentence: str


def read_examples(data: Path, part: str) -> list[Example]:
    path = next(data.rglob(f"rel2text.{part}.json*"))
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    examples = []
    for record in orjson.loads(content)["data"]:
        if triple := TRIPLE.fullmatch(record["in"]):
            examples.append(Example(triple[1], triple[2], triple[3], record["out"]))
    return examples


def noun_first(phrase: str) -> str:
    """The notation fixes the order of a noun statement, which people mostly write the other way round."""
    return re.sub(r"^\{o\} is (the .*)", r"\1 is {o}", phrase)


def sentence(phrase: str, example: Example) -> str:
    text = re.sub(r"^(\{[so]\} \w+)/\w+", r"\1", phrase)  # the base form after a past
    text = re.sub(r"\[(\w+)\]", r"\1", text)
    return re.sub(r"\{([so])!?\}", lambda role: example.subject if role[1] == "s" else example.object, text) + "."


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--train", action="store_true", help="score the part to develop on; it is only printed")
    arguments = parser.parse_args()
    examples = read_examples(arguments.data, "train" if arguments.train else "dev")
    references = [[example.sentence] for example in examples]
    bleu = {}
    for name, wording in WORDINGS.items():
        sentences = [sentence(wording(example.label), example) for example in examples]
        bleu[name] = round(metrics.bleu(sentences, references, tokenized=False)[0], 2)
    figures = {"sentences": len(examples), "labels": len({example.label for example in examples}), "bleu": bleu}
    if arguments.train:
        print(figures)
    else:
        save("labels", figures, timed=False)


if __name__ == "__main__":
    main()

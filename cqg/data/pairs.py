"""Training pairs: a shape with a template that says it."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile
from typing import NamedTuple

from cqg import english
from cqg.data.datasets import Example
from cqg.grammar.notation import COMMAND_VERBS
from cqg.grammar.placeholders import to_template
from cqg.grammar.template import Tokens
from cqg.graph import QueryError, Shape, ShapeReader, freebase

COMMANDS = COMMAND_VERBS | english.word_set("mention state report enumerate enlist identify get return")
WORDING_SEEDS = 8  # an entity is worded if this many seeds have it, and most of their questions do not name it


class Pair(NamedTuple):
    shape: Shape
    tokens: Tokens
    example: Example


def make_pairs(examples: Iterable[Example], reader: ShapeReader, skipped: Counter[str]) -> Iterator[Pair]:
    for example in examples:
        try:
            shape, slots = reader.read(example.sparql, example.names)
        except QueryError as error:
            skipped[str(error).partition(":")[0].partition(" for ")[0]] += 1
            continue
        if tokens := to_template(example.question, [slot.text for slot in slots]):
            yield Pair(shape, tokens, example)


def as_question(tokens: Tokens) -> Tokens:
    """A model writes questions, so "list the authors of X" teaches it "who are the authors of X"."""
    rest = tokens[2:] if tokens[1:2] == ("me",) else tokens[1:]
    if tokens[0] not in COMMANDS or rest[:1] not in (("the",), ("all",)):
        return tokens
    rest = tuple(dropwhile(("all", "the").__contains__, rest))
    noun = tuple(map(str, takewhile(lambda word: isinstance(word, str) and word not in english.FUNCTION_WORDS, rest)))
    if not noun:
        return tokens
    noun = noun[: english.head(noun) + 1]
    return (
        "who" if english.is_person_noun(noun) else "what",
        "are" if english.is_plural(noun[-1]) else "is",
        "the",
        *rest,
    )


def learn_wording_entities(examples: Iterable[Example], reader: ShapeReader) -> dict[str, list[str]]:
    """The entities that change the wording instead of appearing in it: gender Male is "father" or "son"."""
    seeds: dict[tuple[str, str], set[str]] = defaultdict(set)
    unnamed: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for example in examples:
        try:
            shape, slots = reader.read(example.sparql, example.names)
        except QueryError:
            continue
        for node in reader.tree(shape):
            if node.relation.kind == "entity" and node.relation.label and not node.relation.inverted:
                name, iri = slots[node.slot].text, slots[node.slot].value
                key = node.relation.predicate, iri.removeprefix(freebase.NAMESPACE)
                seeds[key].add(example.seed)
                unnamed[key].append(name.lower() not in example.question.lower())
    wording: dict[str, list[str]] = defaultdict(list)
    for (predicate, entity), misses in sorted(unnamed.items()):
        own = seeds[predicate, entity]
        # A name that is merely misspelled or shortened comes with a new seed each time; a wording is part of its seed.
        if len(own) >= WORDING_SEEDS and sum(misses) >= 0.8 * len(misses) and len(misses) >= 2 * len(own):
            wording[predicate].append(entity)
    return dict(wording)


def fraction_of(key: str) -> float:
    """A number from 0 to 1 that is fixed for each key, for splits that no ordering or seed can change."""
    return zlib.crc32(key.encode()) / 2**32


def group_by_shape(pairs: list[Pair]) -> list[list[Pair]]:
    groups: dict[object, list[Pair]] = {}
    for pair in pairs:
        groups.setdefault(pair.shape, []).append(pair)
    return list(groups.values())

"""Finds the names that people call a graph's things by."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from cqg.augment.classes import Classes
from cqg.augment.index import Hop, spread
from cqg.augment.loading import LoadedGraph
from cqg.augment.prefixes import Prefixes, namespace_of
from cqg.augment.terms import UNREADABLE, Sort, is_literal, read_value
from cqg.graph import Names, QueryError, freebase, wikidata
from cqg.graph.names import entity_name, look_up
from cqg.graph.ontology import LABELS, language_rank, local_name, words_of
from cqg.records.rdf import BASE_IRI

SAMPLE = 200  # things of a class, from which is judged how it is named
NAME_WORDS = ("name", "label", "pref label", "preferred label")
OWN_NAME = re.compile(r"(full|display|official|preferred|legal|common|company|business|organi[sz]ation) name|fn")
FIRST_NAME, LAST_NAME = re.compile(r"(first|given) ?name|forename"), re.compile(r"(last|family) ?name|surname")
IDENTIFIER_WORDS = ("id", "identifier", "number", "no", "code", "key")
NUMBERED = re.compile(r"([A-Za-z]*)[_ -]?([0-9]+)")
SERIAL = re.compile(r"[0-9]{5}|(?<![A-Za-z0-9])[0-9]+[_-][0-9]+(?![A-Za-z0-9])")
PLAIN_WORDS = re.compile(r"[^\W\d][^\d@]*")
DIGIT = re.compile("[0-9]")
STATEMENTS = (wikidata.SITE + "entity/statement/", wikidata.SITE + "value/", wikidata.SITE + "reference/")
TABLE, CELL, IRI = "--names", "the table's cells", "IRIs"  # the sources of names that are no predicates


class Name(NamedTuple):
    text: str
    source: str  # a predicate, several with spaces between, or one of TABLE, CELL and IRI


class Custom(NamedTuple):
    """How the things of one class are named."""

    sources: tuple[tuple[str, ...], ...] = ()  # best first: one predicate, or those of a first and a last name
    identifier: str = ""  # for things without names, a predicate with a number that people would quote
    reads_iris: bool = True
    is_mediator: bool = False  # its things only tie the parts of one fact together


class Namer:
    """`chosen` are the predicates of --name-predicate. `is_hidden` tells the nodes that must stay nameless."""

    def __init__(
        self,
        loaded: LoadedGraph,
        prefixes: Prefixes,
        classes: Classes,
        tables: tuple[Names, ...],
        chosen: Sequence[tuple[str, ...]],
        is_hidden: Callable[[int], bool],
    ) -> None:
        self.index, self.cells, self.prefixes, self.classes = loaded.index, loaded.cells, prefixes, classes
        self.tables, self.chosen, self.is_hidden = tables, chosen, is_hidden
        self._words = {iri: words_of(local_name(iri)).lower().removeprefix("has ") for iri in self.index.predicates}
        self._words[freebase.NAMESPACE + "type.object.name"] = "name"
        self.custom = lru_cache(None)(self._find_custom)
        self._labelled_namespaces = self._find_labelled_namespaces()
        self.name = lru_cache(1 << 18)(self._name)
        self.sources: Counter[str] = Counter()  # how many things each has named
        self.namesakes = self._find_namesakes()

    def from_table(self, iri: str) -> str | None:
        if not self.tables:
            return None
        spellings = (*wikidata.label_spellings(self.prefixes.spellings(iri)), unquote(iri.removeprefix(BASE_IRI)))
        return look_up(spellings, self.tables)

    def is_naming(self, predicate: str) -> bool:
        return any(predicate in source.split() for source in self.sources) or self._words[predicate] in NAME_WORDS

    def text(self, node: int, predicate: str) -> str | None:
        """The node's value in the language that suits best."""
        terms = [self.index.terms[end] for end in self.index.follow(node, Hop(predicate))]
        values = [read_value(term) for term in terms if is_literal(term)]
        texts = [(language_rank(own.language), " ".join(own.text.split())) for own in values if own.text.strip()]
        return min(texts)[1] if texts else None

    def _name(self, node: int) -> str | None:
        """A thing's name or a literal's text. None for a node that no question could name."""
        if is_literal(term := self.index.terms[node]):
            return read_value(term).text or None
        found = self._find(node)
        return found.text if found else None

    def _find(self, node: int) -> Name | None:
        if not self.index.is_iri(node) or self.is_hidden(node):
            return None
        iri = self.index.iri(node)
        if name := self.from_table(iri):
            return Name(name, TABLE)
        class_ = self.classes.narrowest(node)
        custom = self.custom(class_)
        if custom.is_mediator or iri.startswith(STATEMENTS):
            return None
        repeating = None
        for source in custom.sources:
            if name := self._value(node, source):
                if self.chosen or not _repeats_id(name, iri):
                    return Name(name, " ".join(source))
                repeating = repeating or Name(name, " ".join(source))
        if repeating:
            return repeating
        if iri.startswith(BASE_IRI) and any(node in cells for cells in self.cells):
            return Name(unquote(iri.removeprefix(BASE_IRI)), CELL)
        if custom.identifier and (code := self.text(node, custom.identifier)):
            return Name(f"{self.classes.ontology.noun(class_)} {code}", custom.identifier)
        name = self._read_iri(iri, class_) if custom.reads_iris and not UNREADABLE.fullmatch(iri) else None
        # Among things that have names, an IRI such as staff-ada@example.org is the id of one that lacks its own.
        if name and (PLAIN_WORDS.fullmatch(name) or class_ or namespace_of(iri) not in self._labelled_namespaces):
            return Name(name, IRI)
        return None

    def _value(self, node: int, source: tuple[str, ...]) -> str | None:
        parts = [self.text(node, predicate) for predicate in source]
        return " ".join(filter(None, parts)) if all(parts) else None

    def _read_iri(self, iri: str, class_: str) -> str | None:
        """floor_3 is "floor 3" if it is a floor, and vav_R1 is "VAV R1"."""
        noun = self.classes.ontology.noun(class_) if class_ else ""
        numbered = NUMBERED.fullmatch(local_name(iri))
        if noun and numbered and numbered[1].lower() in noun.lower().replace(" ", "") and len(numbered[1]) != 1:
            return f"{noun} {numbered[2]}"
        try:
            name = " ".join(entity_name(self.prefixes.spellings(iri)).split())
        except QueryError:
            return None
        return noun + name[len(noun) :] if noun and name.startswith(noun.lower() + " ") else name

    def _candidates(self, class_: str) -> list[tuple[tuple[str, ...], bool]]:
        """The sources that may name a class's things, best first, and whether each must prove to tell them apart."""
        if self.chosen:
            return [(source, False) for source in self.chosen]
        nouns = [self.classes.ontology.noun(own).lower() for own in self.classes.ontology.ancestors(class_) if own]
        nouns += [noun.rpartition(" ")[2] for noun in nouns]

        def called(*words: str) -> list[str]:
            return [iri for iri in self.index.predicates if self._words[iri] in words and iri not in LABELS]

        def matching(pattern: re.Pattern[str]) -> list[str]:
            return [iri for iri in self.index.predicates if pattern.fullmatch(self._words[iri])]

        names = [iri for iri in LABELS if iri in self._words] + called(*NAME_WORDS)
        names += called(*(f"{noun} {word}" for noun in nouns for word in ("name", "label")))
        pairs = [(first, last) for first in matching(FIRST_NAME) for last in matching(LAST_NAME)]
        titles = called("title", "headline", *(f"{noun} {word}" for noun in nouns for word in ("title", "description")))
        if not class_:  # without classes, productName can only be told by its last word
            titles += [iri for iri in matching(re.compile(r"\w+ name")) if not any(iri in pair for pair in pairs)]
        return [
            *(((iri,), False) for iri in names),
            *((pair, False) for pair in pairs),
            *(((iri,), True) for iri in dict.fromkeys(matching(OWN_NAME) + titles)),
        ]

    def _find_custom(self, class_: str) -> Custom:
        things = spread(self.classes.members(class_), SAMPLE) if class_ else []
        sources, named = [], set[int]()
        for source, must_prove in self._candidates(class_):
            sample = things or spread(np.unique(self.index.starts(Hop(source[0]))), SAMPLE)
            names = {node: name for node in sample if (name := self._value(node, source))}
            tells_apart = len(set(names.values())) >= 0.9 * len(names)
            is_made_up = sum(self._is_made_up(node, name) for node, name in names.items()) >= 0.8 * len(names)
            if self.chosen or (names and not is_made_up and (tells_apart or not must_prove)):
                sources.append(source)
                named.update(names)
            elif not names and not must_prove:  # a few things outside the sample may have one
                sources.append(source)
        if not class_:
            return Custom(tuple(sources))
        iris = [self.index.iri(node) for node in things if self.index.is_iri(node)]
        if 2 * (sum(node in named for node in things) + sum(bool(self.from_table(iri)) for iri in iris)) >= len(things):
            return Custom(
                tuple(sources), reads_iris=2 * sum(bool(DIGIT.search(local_name(iri))) for iri in iris) < len(iris)
            )
        return self._custom_without_names(class_, things, tuple(sources))

    def _custom_without_names(self, class_: str, things: list[int], sources: tuple[tuple[str, ...], ...]) -> Custom:
        locals_ = [local_name(self.index.iri(node)) for node in things if self.index.is_iri(node)]
        readable = [node for node in things if self.index.is_iri(node) and self._read_iri(self.index.iri(node), class_)]
        serials = [own for own in locals_ if SERIAL.search(own) and not NUMBERED.fullmatch(own)]
        reads_iris = 2 * len(readable) >= len(things) and 2 * len(serials) < len(things)
        has_words = reads_iris and 2 * sum(bool(NUMBERED.fullmatch(own)) for own in locals_) < len(things)
        identifier = "" if has_words else self._identifier(class_, things)
        is_unshared = all(self.index.degree(node, inverted=True) <= 1 for node in things)
        # An address or a price is one thing's own, and holds only values.
        is_detail = all(
            self.index.degree(node, inverted=True) == 1 and self._holds_only_values(node) for node in things
        )
        is_mediator = is_unshared and not has_words and (is_detail or not (reads_iris or identifier))
        return Custom(sources, identifier, reads_iris, is_mediator and any(map(self._ends, things)))

    def _identifier(self, class_: str, things: list[int]) -> str:
        noun = self.classes.ontology.noun(class_).lower()
        words = [
            own for word in IDENTIFIER_WORDS for own in (f"{noun} {word}", f"{noun.rpartition(' ')[2]} {word}", word)
        ]
        for predicate in (iri for iri in self.index.predicates if self._words[iri] in words):
            codes = {self.text(node, predicate) for node in set(things)}
            if len(codes) == len(set(things)) and all(code and len(code) <= 20 for code in codes):
                return predicate
        return ""

    def _ends(self, node: int) -> list[str]:
        """The terms that a node leads to, but for its classes and labels."""
        hops = [hop for hop in self.index.hops(node) if not hop.inverted and hop.predicate != self.classes.predicate]
        hops = [hop for hop in hops if self._words[hop.predicate] not in NAME_WORDS]
        return [self.index.terms[end] for hop in hops for end in self.index.follow(node, hop)]

    def _holds_only_values(self, node: int) -> bool:
        return bool(ends := self._ends(node)) and all(map(is_literal, ends))

    def _is_made_up(self, node: int, name: str) -> bool:
        """A label that a program put together from the id and the numbers, such as "product-21" or "3.72 EUR"."""
        values = [read_value(term) for term in self._ends(node) if is_literal(term)]
        short = [own.text for own in values if own.sort is not Sort.TEXT or not re.search("[a-z]", own.text)]
        nouns = [self.classes.ontology.noun(class_) for class_ in self.classes.of(node)]
        return _repeats_id(name, " ".join([self.index.iri(node), *short, *nouns]))

    def _find_labelled_namespaces(self) -> set[str]:
        counts: Counter[tuple[str, bool]] = Counter()
        for node in filter(self.index.is_iri, spread(np.arange(len(self.index.terms)), 5000)):
            sources = self.custom(self.classes.narrowest(node)).sources
            counts[namespace_of(self.index.iri(node)), any(self._value(node, source) for source in sources)] += 1
        return {namespace for namespace, _ in counts if counts[namespace, True] > counts[namespace, False]}

    def _find_namesakes(self) -> frozenset[int]:
        """The things that share their name with another, so that a question about one would be about all."""
        hashes = np.zeros(len(self.index.terms), np.int64)
        for node in range(len(hashes)):
            if found := self._find(node):
                hashes[node] = hash(found.text.casefold())
                self.sources[found.source] += 1
        values, counts = np.unique(hashes[hashes != 0], return_counts=True)
        return frozenset(np.flatnonzero(np.isin(hashes, values[counts > 1])).tolist())


def _tokens(text: str) -> set[str]:
    """Words and numbers, the numbers without zeros at their ends: 3.5 is also written 3,50."""
    return {token.strip("0") for token in re.findall(r"[^\W\d_]+|[0-9]+", words_of(text).lower())} - {""}


def _repeats_id(name: str, id_: str) -> bool:
    """Whether a name with a number says no more than the id. Without a number, it is the id that repeats the name."""
    return bool(DIGIT.search(name)) and _tokens(name) <= _tokens(unquote(id_))

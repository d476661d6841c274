"""Keeps clear of a test set, by what its queries touch: their entities, and the relations beside those.

However a query is spelled, it names its entity and the relation, so no query needs to be understood. Where in doubt,
this excludes.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from cqg.augment.index import Hop
from cqg.augment.trees import TEXT_TESTS, find, first_predicates, predicates_in, read_queries, tested
from cqg.augment.view import View
from cqg.graph.ontology import local_name, words_of
from cqg.graph.syntax import Bind, Call, Constant, Expression, Select, Triple, Values

NAMING = re.compile(r"(name|label|title|alias)$")
MAX_IDENTIFIED = 3  # a value that so few things have, such as an e-mail address, stands for them


class Handle(NamedTuple):
    """How a query points at a thing or a text."""

    kind: str  # "iri"; "text" for a whole name or value; or "part" of one. Texts are in lower case
    text: str


Touch = tuple[Handle, str | None]  # with a relation's key, or None for any


class Exclusions:
    def __init__(self, path: str | Path, view: View) -> None:
        self.view = view
        self.queries = 0
        self._touches: set[Touch] = set()
        self._parts: dict[str | None, list[str]] = defaultdict(list)  # of texts, by relation
        self._general: set[frozenset[str]] = set()  # of each query that names nothing, what it is about
        for name, query in read_queries(path):
            if isinstance(query, str):
                raise ValueError(f"{path}, {name}: {query}")
            self.queries += 1
            touches = self._touched(query)
            self._touches |= touches
            if not touches and (topic := self._relations(query) or self._classes(query)):
                self._general.add(topic)
        for handle, relation in self._touches:
            if handle.kind == "part":
                self._parts[relation].append(handle.text)

    def describe(self) -> str:
        things = {handle for handle, _ in self._touches}
        return (
            f"{self.queries} queries, which touch {len(self._touches)} relations of {len(things)} entities and texts, "
            f"and {len(self._general)} topics without any"
        )

    def __contains__(self, query: Select) -> bool:
        touches = self._touched(query)
        if not touches:
            topic = self._relations(query) | self._classes(query)
            return any(general <= topic for general in self._general)
        for handle, relation in touches:
            node = self.view.index.node_of(handle.text) if handle.kind == "iri" else None
            name = handle.text if node is None else (self.view.graph.name(node) or "").casefold()
            for own in (relation, None):
                if (handle, own) in self._touches or (Handle("text", name), own) in self._touches:
                    return True
                if any(part in name for part in self._parts.get(own, ())):
                    return True
        return False

    def _relations(self, query: Select) -> frozenset[str]:
        predicates = [
            own for own in predicates_in(query) if not self.view.is_type_predicate(own) and not _is_naming(own)
        ]
        return frozenset(map(self.view.relation_key, predicates))

    def _classes(self, query: Select) -> frozenset[str]:
        typing = [own for own in find(query, Triple) if any(map(self.view.is_type_predicate, predicates_in(own)))]
        listed = [own.text for own in find(tuple(find(query, Values)), Constant)]
        return frozenset([own.object.text for own in typing if isinstance(own.object, Constant)] + listed)

    def _touched(self, query: Select) -> set[Touch]:
        triples, bound = find(query, Triple), _bound(query)

        def handles(end: Expression) -> list[Handle]:
            return _handles(end) if isinstance(end, Constant) else bound[end] if isinstance(end, str) else []

        for subject, predicate, object_ in triples:  # entities that are found by their names
            if isinstance(subject, str):
                texts = [own for own in handles(object_) if own.kind != "iri"]
                for iri in first_predicates(predicate, backwards=True) if texts else ():
                    bound[subject] += texts if iri is None or _is_naming(iri) else []
                    bound[subject] += self._identified(object_, iri)
        touches: set[Touch] = set()
        for subject, predicate, object_ in triples:
            for end, is_object in ((subject, False), (object_, True)):
                for iri in first_predicates(predicate, is_object):
                    if iri is None or not (is_object and self.view.is_type_predicate(iri)):
                        key = None if iri is None else self.view.relation_key(iri)
                        touches.update((handle, key) for handle in handles(end))
        return touches

    def _identified(self, value: Expression, predicate: str | None) -> list[Handle]:
        """The things of the graph that a value stands for."""
        if not isinstance(value, Constant) or predicate is None:
            return []
        index = self.view.index
        nodes = [index.nodes.get(f'"{value.text}"{language}') for language in ("", "@en")]
        things = [own for node in nodes if node is not None for own in index.follow(node, Hop(predicate, True))]
        if len(things) > MAX_IDENTIFIED and not _is_naming(predicate):
            return []
        return [Handle("iri", index.iri(thing)) for thing in things]


def _is_naming(predicate: str) -> bool:
    return bool(NAMING.search(words_of(local_name(predicate))))


def _handles(constant: Constant) -> list[Handle]:
    if constant.kind == "iri":
        return [Handle("iri", constant.text)]
    is_text = constant.kind == "literal" and constant.datatype.rpartition("#")[2] in ("", "string")
    return [Handle("text", constant.text.casefold())] if is_text else []


def _bound(query: Select) -> dict[str, list[Handle]]:
    """What VALUES, BIND and filters say that each variable is."""
    bound: dict[str, list[Handle]] = defaultdict(list)
    for values in find(query, Values):
        for row in values.rows:
            for variable, cell in zip(values.variables, row):
                bound[variable] += _handles(cell) if cell else []
    for bind in find(query, Bind):
        bound[bind.variable] += _handles(bind.value) if isinstance(bind.value, Constant) else []
    for call in find(query, Call):
        variable, constants = tested(call)
        for constant in constants:
            if call.name in ("=", "IN", "SAMETERM"):
                bound[variable] += _handles(constant)
                if constant.text.startswith("http"):  # STR(?x) = "http://..."
                    bound[variable].append(Handle("iri", constant.text))
            elif call.name in TEXT_TESTS and (part := constant.text.casefold().strip("^$")):
                bound[variable].append(Handle("part", part))
    return bound

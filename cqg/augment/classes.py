"""The classes of a graph's things, with their subclasses."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from cqg.augment.index import Hop, TripleIndex
from cqg.augment.scope import VOCABULARIES
from cqg.graph import wikidata
from cqg.graph.ontology import ANYTHING, RDFS, Ontology
from cqg.graph.syntax import RDF_TYPE, Constant, Element, Path, Triple, Values

SUBCLASS_PREDICATES = {wikidata.INSTANCE_OF: wikidata.SUBCLASS_OF}  # others have RDFS's


class Classes:
    """Classes are IRIs. `type_predicates` may give them; the one that the graph uses most does."""

    def __init__(self, index: TripleIndex, ontology: Ontology, type_predicates: Sequence[str]) -> None:
        self.index, self.ontology = index, ontology
        sizes = {predicate: self._sizes(predicate) for predicate in (RDF_TYPE, *type_predicates)}
        self.predicate = max(sizes, key=lambda predicate: sum(sizes[predicate].values()))
        self._type = Hop(self.predicate)
        self._direct_sizes = sizes[self.predicate]
        self._iris = {index.nodes[f"<{iri}>"]: iri for iri in self._direct_sizes}
        self.subclass_predicate = SUBCLASS_PREDICATES.get(self.predicate, RDFS + "subClassOf")
        self._stated = Ontology()  # the subclasses that a query on the graph can follow, unlike those of --schema
        for child, parent in index.pairs(self.subclass_predicate):
            if index.is_iri(child) and index.is_iri(parent) and index.iri(parent) not in ANYTHING:
                self._stated.parents.setdefault(index.iri(child), []).append(index.iri(parent))
        ontology.parents = self._stated.parents | ontology.parents
        self.below: dict[str, list[str]] = defaultdict(list)  # of each class, those with things of their own
        for class_ in self._direct_sizes:
            for ancestor in ontology.ancestors(class_):
                self.below[ancestor].append(class_)
        self.below = dict(self.below)
        self._typed = self._with_class(list(self._iris))
        self.members = lru_cache(256)(self._members)
        self.size = lru_cache(None)(lambda class_: len(self.members(class_)))
        self._type_path = lru_cache(None)(self._find_type_path)

    def _sizes(self, predicate: str) -> dict[str, int]:
        nodes, counts = np.unique(self.index.starts(Hop(predicate, True)), return_counts=True)
        found = {self.index.iri(node): count for node, count in zip(nodes.data, counts.data) if self.index.is_iri(node)}
        return {iri: count for iri, count in found.items() if not iri.startswith(VOCABULARIES) and iri not in ANYTHING}

    def of(self, node: int) -> list[str]:
        """The classes that the graph gives a node."""
        return [self._iris[class_] for class_ in self.index.follow(node, self._type) if class_ in self._iris]

    def narrowest(self, node: int) -> str:
        return min(self.of(node), key=self._direct_sizes.__getitem__, default="")

    def _members(self, class_: str) -> np.ndarray:
        return self._with_class([self.index.nodes[f"<{own}>"] for own in self.below.get(class_, ())])

    def _with_class(self, nodes: list[int]) -> np.ndarray:
        return np.unique(self.index.starts(self._type)[np.isin(self.index.starts(self._type.back), nodes)])

    def has(self, node: int, class_: str) -> bool:
        return any(own in self.below[class_] for own in self.of(node))

    def matches_once(self, class_: str) -> bool:
        """Whether `patterns` finds each thing in one way only, as a sum needs."""
        return sum(self._direct_sizes[own] for own in self.below[class_]) == self.size(class_)

    def covering(self, nodes: np.ndarray) -> str:
        """The narrowest class of all the nodes that have one, if most have. Otherwise ""."""
        typed = nodes[np.isin(nodes, self._typed)]
        if not len(typed) or 2 * len(typed) < len(nodes):
            return ""
        above = [ancestor for class_ in self.of(int(typed[0])) for ancestor in self.ontology.ancestors(class_)]
        common = [own for own in above if self.size(own) >= len(typed) and np.isin(typed, self.members(own)).all()]
        return min(common, key=self.size, default="")

    def _find_type_path(self, class_: str) -> Constant | Path | None:
        type_ = Constant("iri", self.predicate)
        if self.below[class_] == [class_]:
            return type_
        if all(class_ in self._stated.ancestors(own) for own in self.below[class_]):
            return Path("/", (type_, Path("*", (Constant("iri", self.subclass_predicate),))))
        return None

    def is_plain(self, class_: str) -> bool:
        """Whether a query can name the class itself, and need not list its subclasses."""
        return self._type_path(class_) is not None

    def patterns(self, variable: str, class_: str) -> tuple[Element, ...]:
        """They match the class's things and those of its subclasses, on an engine that infers nothing."""
        if path := self._type_path(class_):
            return (Triple(variable, path, Constant("iri", class_)),)
        subclasses = tuple((Constant("iri", own),) for own in self.below[class_])
        type_ = variable + "Type"
        return Values((type_,), subclasses), Triple(variable, Constant("iri", self.predicate), type_)

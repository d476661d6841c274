"""Other people's queries in the sampler's terms: to follow their shapes, or to keep clear of them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cqg import _core
from cqg.augment.knowledge import Hop, reverse
from cqg.augment.queries import Query
from cqg.data.splits import sound_records
from cqg.graph import QueryError, Schema
from cqg.graph.builder import build_graph
from cqg.graph.names import FREEBASE
from cqg.graph.query_graph import ORDERINGS
from cqg.records import RecordError, fields

Hops = tuple[Hop, ...]
KIND_OF = {
    "ask": "yes_no",
    "count": "count",
    "max": "superlative",
    "min": "superlative",
    **dict.fromkeys(ORDERINGS, "comparative"),
}


class Outline(NamedTuple):
    kind: str
    chains: tuple[tuple[str, Hops], ...]  # each entity, with the hops from it to the answer
    attribute: Hops


def outline(sparql: str) -> Outline:
    key, terms = _core.mask(sparql)
    graph = build_graph(key)
    iris = [graph.terms.iri(at) if term is None else term and term[0] for at, term in enumerate(terms)]
    paths: dict[int, Hops] = {0: ()}
    kind, attribute = "", paths[0]
    for _ in graph.nodes:
        for source, operator, target, predicates in graph.edges:
            if (source in paths) != (target in paths):
                near, far = (source, target) if source in paths else (target, source)
                paths[far] = (*paths[near], *(Hop(graph.terms.iri(term), near == target) for term in predicates[:1]))
                if operator in KIND_OF and not kind:
                    kind, attribute = KIND_OF[operator], paths[near]
    entities = [
        (constant, paths[at])
        for at, (constant, _, _) in enumerate(graph.nodes)
        if constant and constant.datatype == "iri"
    ]
    chains = [(f"<{iris[constant.term]}>", reverse(path)) for constant, path in entities if path]
    if not kind:
        kind = "conjunction" if len(chains) > 1 else "composition" if chains and len(chains[0][1]) > 1 else "simple"
    if kind == "yes_no" and len(chains) == 1:  # it can be read from either end
        chains += [(f"<{iris[constant.term]}>", reverse(chains[0][1])) for constant, path in entities if not path]
    return Outline(kind, tuple(chains), attribute)


def read_outlines(path: str | Path, strict: bool) -> Iterator[Outline]:
    """A valid query that the sampler could not write is passed over. With `strict`, an unreadable one is an error."""
    for number, record in enumerate(sound_records(path), 1):
        try:
            yield outline(fields.query_and_names(record)[0])
        except (QueryError, RecordError) as error:
            if strict and not str(error).startswith("not supported"):
                raise ValueError(f"{path}, record {number}: {error}") from None


class Exclusions:
    """Tells the queries that equal or extend one in an evaluation set. Where in doubt, it excludes."""

    def __init__(self, path: str | Path, schema: Schema) -> None:
        self._schema = schema
        self._by_chain: dict[tuple[str, Hops], list[set[tuple[str, Hops]]]] = defaultdict(list)
        for kind, chains, _ in read_outlines(path, strict=True):
            own = {(entity, self._canonical(hops)) for entity, hops in chains}
            for needed in [{chain} for chain in own] if kind == "yes_no" else [own] if own else []:
                self._by_chain[min(needed)].append(needed)

    def _canonical(self, hops: Hops) -> Hops:
        """A predicate and its inverse are one relation."""
        keys = [(predicate.removeprefix(FREEBASE), inverted) for predicate, inverted in hops]
        return tuple(
            min(Hop(key, inverted), Hop(self._schema.facts(key).inverse or key + "~", not inverted))
            for key, inverted in keys
        )

    def __contains__(self, query: Query) -> bool:
        chains = [(chain.entity, chain.hops) for chain in query.chains]
        if query.kind == "yes_no":
            chains.append((query.value, reverse(chains[0][1])))
        # A path may go on past the answer: up another chain, or along the attribute.
        onward = [reverse(hops) for _, hops in chains] + [query.attribute]
        paths = {(entity, self._canonical(hops + more)) for entity, hops in chains for more in onward}
        prefixes = {(entity, hops[:size]) for entity, hops in paths for size in range(1, len(hops) + 1)}
        return any(needed <= prefixes for prefix in prefixes for needed in self._by_chain.get(prefix, ()))

"""The queries that the sampler makes, and their standard SPARQL."""

import hashlib
from itertools import count
from typing import NamedTuple

from cqg.augment.knowledge import Hop, Step

KINDS = ("simple", "composition", "conjunction", "comparative", "superlative", "count", "yes_no")


class Chain(NamedTuple):
    """Relations that lead from an entity to the answer."""

    entity: str
    steps: tuple[Step, ...]

    @property
    def hops(self) -> tuple[Hop, ...]:
        return tuple([hop for step in self.steps for hop in step])


class Query(NamedTuple):
    kind: str
    chains: tuple[Chain, ...]  # the answers are where they all lead; the first one's first step is the seed
    attribute: Step = ()  # of the answers, for a comparative or superlative
    operator: str = ""  # "<", ">", "ASC" or "DESC"
    value: str = ""  # to compare with, or the entity that a yes/no question asks about

    @property
    def seed(self) -> str:
        return digest(Query("simple", (Chain(self.chains[0].entity, self.chains[0].steps[:1]),)).sparql)

    @property
    def sparql(self) -> str:
        variables = (f"?y{number}" for number in count(1))
        paths = [(chain.entity, chain.hops, self.value if self.kind == "yes_no" else "?x") for chain in self.chains]
        triples = []
        for start, hops, end in [*paths, ("?x", self.attribute, "?value")]:
            for number, (predicate, inverted) in enumerate(hops, 1):
                node = end if number == len(hops) else next(variables)
                triples.append(f"{node} <{predicate}> {start} ." if inverted else f"{start} <{predicate}> {node} .")
                start = node
        pattern = " ".join(triples)
        if self.kind == "comparative":
            # The standard orders no years, but four digits order as text.
            test = "STR(?value) {} STR({})" if self.value.endswith("#gYear>") else "?value {} {}"
            pattern += f" FILTER ({test.format(self.operator, self.value)})"
        if self.kind == "superlative":
            return (
                f"SELECT DISTINCT ?x WHERE {{ {pattern} }} ORDER BY {self.operator}({self.value or '?value'}) LIMIT 1"
            )
        head = {"count": "SELECT (COUNT(DISTINCT ?x) AS ?count)", "yes_no": "ASK"}.get(self.kind, "SELECT DISTINCT ?x")
        return f"{head} WHERE {{ {pattern} }}"


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()

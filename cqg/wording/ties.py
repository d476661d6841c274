"""Which of the phrasebook's patterns can say a relation, or a mediator with all its parts."""

from collections.abc import Callable, Hashable, Iterator
from itertools import combinations
from typing import Literal, NamedTuple

from cqg.graph import Relation, Shape
from cqg.graph.query_graph import ORDERINGS
from cqg.graph.shape import children_of, type_words
from cqg.graph.values import TIME_KINDS
from cqg.wording.english import is_participle
from cqg.wording.lexicon import label_words
from cqg.wording.operators import holds_time
from cqg.wording.phrasebook import (
    ADJUNCT,
    IDIOM,
    LABEL,
    MODIFIER,
    OPEN_IDIOM,
    PREMODIFIER,
    RANK,
    STATEMENT,
    Pattern,
    Phrasebook,
    Spot,
    role_in_mediator,
)

# What a clause is wanted as: a question's main clause, a predicate of the node, a modifier of its noun, or that noun.
Use = Literal["main", "predicate", "modifier", "head"]
MARKS = {"main": (STATEMENT, IDIOM, OPEN_IDIOM), "modifier": (STATEMENT, MODIFIER, PREMODIFIER)}


class Tie(NamedTuple):
    patterns: tuple[Pattern, ...]
    own: str  # the parent's role
    parts: dict[str, int]  # the row in each other role
    during: int  # the row that says when it holds, or 0
    label: tuple[str, ...]  # of the predicate, or of the one that leads into the mediator


class Ties:
    def __init__(self, shape: Shape, relations: list[Relation], phrasebook: Phrasebook) -> None:
        self.shape, self.relations, self.phrasebook = shape, relations, phrasebook
        self.children = children_of(shape)
        self._fitting: dict[int, dict[Hashable, list[Pattern]]] = {}
        slots = [row[4] for row in shape if row[3] == "entity"]
        self.repeated = {at for at, row in enumerate(shape) if row[3] == "entity" and slots.count(row[4]) > 1}
        self.ties = {row: tie for row in range(1, len(shape)) if (tie := self._tie(row))}
        # Of two rows that differ only in one part, the first says both: "borders both A and B".
        self.twins: dict[int, int] = {}  # from the first one's part to the second one's
        self.merged: set[int] = set()
        for first, second in (pair for own in self.children for pair in combinations(own, 2)):
            self._merge(first, second)

    def _merge(self, first: int, second: int) -> None:
        one, other = self.ties.get(first), self.ties.get(second)
        if not one or not other or one[:2] != other[:2] or other.during or one.during or len(one.parts) != 1:
            return
        if one.label != other.label and any(LABEL in pattern.words for pattern in one.patterns):
            return
        if one.parts.keys() != other.parts.keys() or not self.merged.isdisjoint((first, second)):
            return
        (part,), (twin,) = one.parts.values(), other.parts.values()
        if self.state(part) != "named":
            first, second, part, twin = second, first, twin, part
        is_taken = part in self.twins or twin in self.twins
        if not is_taken and self.relations[part].kind == "entity" and self.state(twin) in ("named", "node"):
            self.twins[part] = twin
            if self._best(first, "predicate", (), False):
                self.merged.add(second)
            else:
                del self.twins[part]

    def having(self, row: int, *operators: str) -> list[int]:
        return [child for child in self.children[row] if self.relations[child].operator in operators]

    def _tie(self, row: int) -> Tie | None:
        relation = self.relations[row]
        if not relation.is_mediator:
            patterns, own, other = self.phrasebook.of_relation(relation)
            return Tie(patterns, own, {other: row}, 0, label_words(relation)) if patterns else None
        own, parts, during = role_in_mediator(relation, leads_in=True), {}, 0
        for child in self.children[row]:
            part = self.relations[child]
            role = role_in_mediator(part, leads_in=False)
            role += "2" * (role == own)
            if part.operator == "during" and part.kind and not during:
                during = child
            elif part.kind == "class" and part.words == type_words(relation.node_type):
                continue
            elif part.operator or len(part.labels) != 1 or part.kind == "class" or role in parts:
                return None
            else:
                parts[role] = child
        if relation.operator or len(relation.labels) != 1 or any(other[5] == row for other in self.shape):
            return None
        patterns = self.phrasebook.of_mediator(relation, tuple(self.relations[part] for part in parts.values()))
        label = label_words(self.relations[parts.get("s", row)])
        return Tie(patterns, own, parts, during, label) if patterns else None

    def state(self, row: int) -> Literal["named", "compared", "ranked", "value", "node"]:
        relation, children = self.relations[row], self.children[row]
        if row in self.twins or row in self.repeated:
            return "node"
        if not children and relation.kind:
            return "named"
        if children and children == self.having(row, *ORDERINGS, "within"):
            return "compared"
        if ranks := self.having(row, "max", "min"):
            return "ranked" if len(children) == 1 and not self.relations[ranks[0]].kind else "value"
        is_value = holds_time(relation) or relation.node_type.startswith("type.") or self.having(row, *ORDERINGS)
        return "value" if is_value else "node"

    def _takes(self, spot: Spot, row: int) -> bool:
        relation, state = self.relations[row], self.state(row)
        if spot.takes[0] == "=":
            return relation.words.lower() == spot.takes[1:]
        if spot.takes == "rank":
            return state == "ranked" and holds_time(relation)
        if state == "ranked":
            return bool(spot.preposition) if holds_time(relation) else spot.takes == "amount"
        if state == "compared":
            is_time = holds_time(relation) or self.relations[self.children[row][0]].kind in TIME_KINDS
            return spot.takes != "name" and bool(spot.preposition) == is_time
        return state == "named" or (state == "node" and spot.takes != "name")

    def is_attribute(self, tie: Tie, pattern: Pattern) -> bool:
        """Whether the parent stands last in "{o} is the capital of {s}", and so has a capital."""
        return bool(pattern.noun) and pattern.words[-1] == pattern.spots.get(tie.own) and pattern.about in tie.parts

    def adjuncts(self, tie: Tie, role: str) -> list[Pattern]:
        return [
            pattern
            for pattern in tie.patterns
            if pattern.mark == ADJUNCT
            and role in pattern.spots
            and self._takes(pattern.spots[role], tie.parts[role])
            and (self.state(tie.parts[role]) != "ranked" or len(pattern.words) == 1)
        ]

    def _can_say(self, tie: Tie, pattern: Pattern) -> bool:
        own, is_attribute = pattern.spots.get(tie.own), self.is_attribute(tie, pattern)
        if pattern.only not in ("", tie.own) or not (pattern.mark or (own and own.takes == "anything")):
            return False
        # Nothing has "a currency used in", or "A and B as its capital".
        if is_attribute and (is_participle(str(pattern.noun[-1])) or tie.parts[pattern.about] in self.twins):
            return False
        for role, row in tie.parts.items():
            spot = pattern.spots.get(role)
            if not spot and (row in self.twins or role in ("s", "o") or pattern.mark == PREMODIFIER):
                return False
            if spot and not (is_attribute and role == pattern.about):
                is_measure = spot.takes == "amount" and "is" in pattern.words and pattern.words[-2] != spot
                if not self._takes(spot, row) or (is_measure and self.state(row) == "ranked"):  # "the most meters tall"
                    return False
        return not (pattern.mark == PREMODIFIER and tie.during)

    def _cost(self, tie: Tie, pattern: Pattern) -> int | None:
        """How much of the pattern stays vague, or is left to labels. None if it cannot say the tie."""
        vague = [spot for role, spot in pattern.spots.items() if role not in (*tie.parts, tie.own, RANK)]
        if vague and (len(vague) > 1 or vague[0].takes != "anything" or pattern.mark or "o" in tie.parts):
            return None
        if not self._can_say(tie, pattern):
            return None
        inner = [tie.parts.get(spot.role, 0) for spot in pattern.words[1:-1] if isinstance(spot, Spot)]
        is_swallowed = pattern.mark not in (IDIOM, OPEN_IDIOM) and any(map(self._is_described, filter(None, inner)))
        unsaid = sum(not self.adjuncts(tie, role) for role in tie.parts if role not in pattern.spots)
        return 4 * len(vague) + 2 * unsaid + is_swallowed + (LABEL in pattern.words)

    def _is_described(self, row: int) -> bool:
        return bool(self.children[row]) and self.state(row) == "node"

    def fitting(self, row: int, use: Use, marks: tuple[str, ...] = (), has_rank: bool = False) -> list[Pattern]:
        """The patterns that say a row best, in the phrasebook's order."""
        if row not in self.ties:
            return []
        if row not in self._fitting:
            self._fitting[row] = self.phrasebook.fitted(self._outline(row))
        known, key = self._fitting[row], (use, marks, has_rank)
        if key not in known:
            known[key] = self._best(row, *key)
        return known[key]

    def _outline(self, row: int) -> Hashable:
        """All that decides which patterns fit."""
        tie, relations = self.ties[row], self.relations
        tests = [relations[self.children[part][0]].kind if self.children[part] else None for part in tie.parts.values()]
        parts = [(relations[part], self.state(part), part in self.twins) for part in tie.parts.values()]
        return relations[row], tie.during and relations[tie.during].kind, *parts, *tests

    def _best(self, row: int, use: Use, marks: tuple[str, ...], has_rank: bool) -> list[Pattern]:
        tie = self.ties[row]
        costs = [
            (cost, pattern)
            for pattern in tie.patterns
            if pattern.mark in (marks or MARKS.get(use, (STATEMENT,)))
            and (RANK in pattern.spots) == has_rank
            and (cost := self._cost(tie, pattern)) is not None
        ]
        least = min((cost for cost, _ in costs), default=0)
        patterns = [pattern for cost, pattern in costs if cost == least]
        if use == "head":
            return [pattern for pattern in patterns if pattern.noun and pattern.about == tie.own]
        for is_better in self._preferences(row, use):
            patterns = list(filter(is_better, patterns)) or patterns
        return patterns

    def _preferences(self, row: int, use: Use) -> Iterator[Callable[[Pattern], object]]:
        """Each one narrows the choice, unless it would leave nothing."""
        tie = self.ties[row]
        times = [self.state(part) for part in tie.parts.values() if holds_time(self.relations[part])]
        if use == "predicate":
            yield lambda p: p.about == tie.own or self.is_attribute(tie, p)
        elif use == "modifier" and any(map(self._is_described, tie.parts.values())):  # a long subject is hard to read
            yield lambda p: p.about == tie.own or self.is_attribute(tie, p) or _is_place(p, tie.own)
        # Not "the person that X was edited by", nor "the place where X is".
        yield lambda p: p.about == tie.own or p.words[-2:] != ("by", p.spots[tie.own])
        if use == "modifier":
            yield lambda p: p.about == tie.own or p.words[1:] != ("is", p.spots[tie.own])
        if "ranked" in times and self.relations[row].is_mediator:  # "the first president" says it best
            yield lambda p: (p.noun and p.about == tie.own) or len(p.spots) > len(tie.parts) or p.mark
        if "ranked" not in times and times:  # "was born in" before "has a date of birth in"
            yield lambda p: not self.is_attribute(tie, p)
        if tie.during or (times and self.relations[row].is_mediator):
            is_past = not tie.during or self.relations[tie.during].kind != "now"
            yield lambda p: p.is_past == is_past or p.mark == PREMODIFIER


def _is_place(pattern: Pattern, role: str) -> bool:
    return bool(pattern.spots[role].preposition) and len(pattern.words) > 3

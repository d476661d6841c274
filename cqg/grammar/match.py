"""Facts: which patterns can say a relation, or a mediator with all its parts."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import Final, Literal, NamedTuple

from cqg import english
from cqg.grammar.notation import (
    ADJUNCT,
    BESIDE_ROLES,
    CLASS,
    CLASSES,
    IDIOM,
    LABEL,
    MODIFIER,
    OPEN_IDIOM,
    PREMODIFIER,
    RANK,
    SCALE,
    STATEMENT,
    Pattern,
    Spot,
)
from cqg.graph import Node, Relation

# What a clause is wanted as: a question's main clause, a predicate of the node, a modifier of its noun, or that noun.
Use = Literal["main", "predicate", "modifier", "head"]
MARKS: Final = {"main": (STATEMENT, IDIOM, OPEN_IDIOM), "modifier": (STATEMENT, MODIFIER, PREMODIFIER)}
# A name or value; tests against values; the largest or smallest; another use of a value; any other thing.
State = Literal["named", "compared", "ranked", "value", "node"]
MEASURE_ADJECTIVES: Final = english.word_set("tall high long wide deep thick old heavy big large away")
VAGUE_ROLE, ADJUNCT_BY_LABEL, VALUE_AS_THING = 4, 2, 3  # what each costs


class Filler(NamedTuple):
    """All that patterns need to know of the node in a role."""

    state: State
    is_time: bool = False
    is_described: bool = False  # its phrase ends in modifiers
    is_twin: bool = False  # it is two names: "A and B"
    is_counted: bool = False  # it is a number of things: "more than 3 films"
    words: str = ""  # of a wording entity
    kind: str = ""  # its relation's, or "country" for an entity whose name has an adjective
    is_bare: bool = False  # it is just "something", which a pattern may leave out
    is_long: bool = False  # it has a noun of its own, and then a relative clause


class Fact:
    def __init__(
        self,
        patterns: tuple[Pattern, ...],
        own: str,
        parts: dict[str, Node],
        fillers: dict[str, Filler],
        label: english.Words,
        fitted: Callable[[Hashable], dict[Hashable, list[Pattern]]],
        mediator: Node | None = None,
        during: Node | None = None,
        repeat: str = "",
        key: str = "",
        is_statement: bool = False,
        is_phrased: bool = True,
    ) -> None:
        self.patterns = patterns
        self.own = own  # the role of the node that it is said of; empty if it is said for its own sake
        self.parts = parts  # the node in each other role
        self.fillers = fillers
        self.label = label  # of the predicate, or of the one that leads into the mediator
        self.fitted = fitted  # the phrasebook's memory of what fits
        self.mediator = mediator
        self.during = during
        self.extras: list[Node] = []  # a mediator's negations and OPTIONALs
        self.repeat = repeat  # an operator beside the predicate that its patterns do not say
        self.key = key  # of its phrases, unless it is a mediator
        self.is_statement = is_statement  # of Wikidata
        self.is_phrased = is_phrased  # the phrasebook has it
        self._adjuncts: list[Pattern] | None = None
        self._known: dict[Hashable, list[Pattern]] | None = None

    @property
    def is_now(self) -> bool:
        return self.during is not None and self.during.relation.kind == "now"

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Those that a pattern says."""
        return tuple([node for node in (self.mediator, self.during, *self.parts.values()) if node is not None])

    def turned(self, role: str, node: Node, filler: Filler) -> Fact:
        """The same fact, said of the node in `role`. `node` takes the role that it was said of."""
        parts = {own: part for own, part in self.parts.items() if own != role}
        fillers = {own: self.fillers[own] for own in parts}
        if self.own:
            parts[self.own], fillers[self.own] = node, filler
        fact = Fact(
            self.patterns,
            role,
            parts,
            fillers,
            self.label,
            self.fitted,
            self.mediator,
            self.during,
            self.repeat,
            self.key,
            self.is_statement,
            self.is_phrased,
        )
        fact.extras = self.extras
        return fact

    def fitting(self, use: Use, marks: tuple[str, ...] = (), is_draw: bool = False, beside: str = "") -> list[Pattern]:
        """The patterns that say it best, in the phrasebook's order. `beside` is RANK or CLASS, for such idioms."""
        if self._known is None:
            during = self.during and self.during.relation.kind
            outline = self.patterns, self.own, during, self.repeat, bool(self.extras)
            self._known = self.fitted((*outline, bool(self.mediator), *self.fillers.items()))
        patterns = self._known.get((use, marks, is_draw, beside))
        if patterns is None:
            patterns = _best(self, use, marks or MARKS.get(use, (STATEMENT,)), is_draw, beside)
            self._known[use, marks, is_draw, beside] = patterns
        return patterns

    def is_attribute(self, pattern: Pattern) -> bool:
        """Whether the node stands last in "{o} is the capital of {s}", and so has a capital."""
        return bool(pattern.noun) and pattern.words[-1] == pattern.spots.get(self.own) and pattern.about in self.parts

    def adjuncts(self, role: str, is_draw: bool = False) -> list[Pattern]:
        if self._adjuncts is None:
            self._adjuncts = [pattern for pattern in self.patterns if pattern.mark == ADJUNCT]
        filler = self.fillers[role]
        return [
            pattern
            for pattern in self._adjuncts
            if pattern.suits(is_draw)
            and role in pattern.spots
            and len(pattern.spots) == 1
            and _spot_cost(pattern.spots[role], filler) == 0
            and (filler.state != "ranked" or len(pattern.words) == 1)
        ]

    def scale(self) -> Pattern | None:
        """The adjectives for more and less of the relation's value."""
        is_plain = not (self.mediator or self.repeat)
        scales = [own for own in self.patterns if own.mark == SCALE and own.about == self.own and not own.is_loose]
        return scales[0] if scales and is_plain else None

    def noun_of(self, role: str) -> english.Words:
        """What the node in a role is to the other: "capital"."""
        nouns = (own.noun for own in self.patterns if own.noun and own.about == role and not own.is_loose)
        plain = (noun for noun in nouns if all(type(word) is str and word != LABEL for word in noun))
        return tuple(map(str, next(plain, ())))


def _spot_cost(spot: Spot, filler: Filler) -> int | None:
    if spot.takes[0] == "=":
        return 0 if filler.words.lower() == spot.takes[1:] else None
    if spot.takes == "rank":
        return 0 if filler.state == "ranked" and filler.is_time else None
    if spot.takes == "adjective":
        return 0 if filler.state == "named" and filler.kind == "country" else None
    if filler.state == "named":
        return 0
    if spot.takes == "name" or (filler.state == "node" and spot.takes == "amount" and filler.is_described):
        return None
    if filler.state == "ranked":
        is_fit = spot.preposition == "on" if filler.is_time else spot.takes == "amount"
    elif filler.state == "compared":
        is_fit = spot.preposition == "on" if filler.is_time else not spot.preposition
    else:
        is_fit = filler.state == "node"
    return 0 if is_fit else None if spot.takes == "amount" else VALUE_AS_THING


def _is_owner(pattern: Pattern, spot: Spot) -> bool:
    at = pattern.words.index(spot)
    return pattern.words[at + 1 : at + 2] == ("'s",)


def _is_whole(fact: Fact, idiom: Pattern) -> bool:
    """Few idioms of a statement can take more words. One for a search box holds only names."""
    if idiom.is_terse and any(filler.state != "named" for filler in fact.fillers.values()):
        return False
    if not (fact.is_statement or idiom.is_terse):
        return True
    return not fact.during and all(role in idiom.spots or role in ("s", "o") for role in fact.fillers)


def _breaks_phrase(pattern: Pattern, spot: Spot, filler: Filler) -> bool:
    """A description before "'s" would give it to its last name, and two names do not agree with an idiom's verb."""
    at = pattern.words.index(spot)
    if _is_owner(pattern, spot):
        return filler.is_described or filler.is_twin
    return filler.is_twin and bool(pattern.mark) and at > 0 and pattern.words[at - 1] in ("is", "was", "does", "has")


def _is_adjective(words: tuple[str | Spot, ...]) -> bool:
    return len(words) == 1 and words[0] in MEASURE_ADJECTIVES


def _cost(fact: Fact, pattern: Pattern) -> int | None:
    """How much of the pattern stays vague, or is left to labels. None if it cannot say the fact."""
    own, is_attribute = pattern.spots.get(fact.own), fact.is_attribute(pattern)
    is_gap = own and own.takes == "anything"
    if pattern.only not in ("", fact.own) or not (pattern.mark or is_gap or not fact.own):
        return None
    if own and not pattern.mark and pattern.words[2:3] == (own,) and _is_adjective(pattern.words[3:]):
        return None  # not "What is Ada tall?"
    if own and not pattern.mark and _is_owner(pattern, own):
        return None  # not "Who is Bo 's father?"
    if pattern.mark in (IDIOM, OPEN_IDIOM) and not _is_whole(fact, pattern):
        return None
    if fact.repeat and "direct" in pattern.words:
        return None
    if pattern.mark and (fact.repeat or fact.extras or (pattern.mark == PREMODIFIER and fact.during)):
        return None
    beside = BESIDE_ROLES if pattern.mark else ()
    vague = [
        spot for role, spot in pattern.spots.items() if not (role in fact.parts or role == fact.own or role in beside)
    ]
    if vague and (len(vague) > 1 or vague[0].takes != "anything" or pattern.mark or vague[0].role[1:].isdigit()):
        return None
    cost = pattern.cost + VAGUE_ROLE * len(vague) + (LABEL in pattern.words)
    if is_attribute and fact.fillers[pattern.about].is_twin:
        return None  # nothing has "A and B as its capital"
    if is_attribute and english.is_participle(str(pattern.noun[-1])):
        cost += VALUE_AS_THING  # nor "a currency used"
    for role, filler in fact.fillers.items():
        spot = pattern.spots.get(role)
        if spot is None and filler.is_bare and role in ("s", "o") and fact.mediator and pattern.spots:
            continue
        if spot is None:
            if filler.is_twin or filler.is_counted or role in ("s", "o") or pattern.mark == PREMODIFIER:
                return None
            # A phrase that holds a qualifier says it better than one that has it added.
            cost += int(fact.is_statement) + (0 if fact.adjuncts(role) else ADJUNCT_BY_LABEL)
        elif not (is_attribute and role == pattern.about):
            if _breaks_phrase(pattern, spot, filler):
                return None
            is_measure = spot.takes == "amount" and "is" in pattern.words and pattern.words[-2] != spot
            if (own_cost := _spot_cost(spot, filler)) is None or (is_measure and filler.state == "ranked"):
                return None  # "the most meters tall"
            is_swallowed = (
                filler.is_described and spot in pattern.words[1:-1] and pattern.mark not in (IDIOM, OPEN_IDIOM)
            )
            cost += own_cost + is_swallowed + (filler.is_bare and role in ("s", "o") and bool(fact.mediator))
        elif filler.state != "named" and fact.mediator and role == "o":
            cost += filler.is_described  # its qualifiers follow it
    if fact.repeat == "if any" and not is_attribute:
        cost += VALUE_AS_THING
    return cost


def _beside(pattern: Pattern) -> str:
    """What an idiom says beside its fact."""
    if pattern.mark not in (IDIOM, OPEN_IDIOM):
        return ""
    return RANK if RANK in pattern.spots else CLASS if CLASS in pattern.spots or CLASSES in pattern.spots else ""


def _best(fact: Fact, use: Use, marks: tuple[str, ...], is_draw: bool, beside: str) -> list[Pattern]:
    costs = [
        (cost, pattern)
        for pattern in fact.patterns
        if pattern.mark in marks
        and pattern.suits(is_draw)
        and _beside(pattern) == beside
        and (cost := _cost(fact, pattern)) is not None
    ]
    least = min((cost for cost, _ in costs), default=0)
    patterns = [pattern for cost, pattern in costs if cost == least]
    if use == "head":
        return [pattern for pattern in patterns if pattern.noun and pattern.about == fact.own and not fact.repeat]
    for is_better in _preferences(fact, use):
        patterns = list(filter(is_better, patterns)) or patterns
    # Where no style knows better, "works as a painter" comes before "has painter as their occupation".
    is_named = all(filler.state == "named" or filler.is_twin for filler in fact.fillers.values())
    if is_named and any(map(fact.is_attribute, patterns[:1])):
        patterns.sort(key=lambda own: (fact.is_attribute(own), not (use == "modifier" and own.mark == MODIFIER)))
    return patterns


def _preferences(fact: Fact, use: Use) -> Iterator[Callable[[Pattern], object]]:
    """Each one narrows the choice, unless it would leave nothing."""
    own, fillers = fact.own, fact.fillers.values()
    if not own:
        yield lambda p: p.about == "s"
        return
    times = [filler.state for filler in fillers if filler.is_time]
    if use == "predicate" or any(filler.is_counted for filler in fillers):
        yield lambda p: p.about == own or fact.is_attribute(p)
    elif use == "modifier" and any(filler.is_described for filler in fillers):  # a long subject is hard to read
        yield lambda p: p.about == own or fact.is_attribute(p) or (p.spots[own].preposition and len(p.words) > 3)
    # Not "the person that X was edited by", nor "the place where X is".
    yield lambda p: p.about == own or p.words[-2:] != ("by", p.spots[own])
    yield lambda p: p.about == own or p.mark or fact.is_attribute(p) or not _has_noun_of(p, own)
    is_direct = fact.is_statement or not fact.mediator
    if use != "modifier" and any(filler.kind in ("entity", "country") for filler in fillers) and is_direct:
        # "What did Ada write?" and not "What has the writer Ada?"
        yield lambda p: not (fact.is_attribute(p) or _has_noun_for_name(p, own))
    yield lambda p: p.mark or not _is_adjective(p.words[3:])  # not "is more than 300 tall"
    if any(filler.kind == "number" for filler in fillers) and not fact.mediator:
        yield lambda p: not _has_noun_for_name(p, own)  # not "has the torque 160"
    if use == "main" and any(filler.is_long for filler in fillers) and not fact.mediator:
        yield lambda p: type(p.words[-1]) is Spot and p.words[-1] != p.spots.get(own)  # a long phrase comes last
    if use == "modifier":
        yield lambda p: p.about == own or p.words[1:] != ("is", p.spots[own])
    if "ranked" in times and fact.mediator:  # "the first president" says it best
        yield lambda p: (p.noun and p.about == own) or len(p.spots) > len(fact.parts) or p.mark
    if times and "ranked" not in times:  # "was born in" before "has a date of birth in"
        yield lambda p: not fact.is_attribute(p)
    if fact.during or (times and fact.mediator):
        is_past = not fact.during or fact.during.relation.kind != "now"
        yield lambda p: p.is_past == is_past or p.mark == PREMODIFIER


def _has_noun_for_name(pattern: Pattern, role: str) -> bool:
    """As "{s} has the track {o!}" and "{s} has {o} as a part" have."""
    is_bare = (
        pattern.words[2:3] == ("the",)
        and isinstance(pattern.words[-1], Spot)
        and pattern.words[-2] not in english.PREPOSITIONS
    )
    return pattern.about == role and pattern.words[1:2] == ("has",) and (is_bare or pattern.words[3:4] == ("as",))


def _has_noun_of(pattern: Pattern, role: str) -> bool:
    """As "What does Oslo have a population of?" has."""
    return (
        str(pattern.words[1]).startswith("ha") and pattern.words[pattern.words.index(pattern.spots[role]) - 1] == "of"
    )


def is_flag(relation: Relation) -> bool:
    return relation.kind == "boolean" and bool(relation.label) and not relation.operator and not relation.inverted

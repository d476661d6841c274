"""The relations that the phrasebook can word, as ways to go on from a node of each type."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from cqg.grammar.notation import ADJUNCT, NOUN, Pattern
from cqg.grammar.phrasebook import ANY_MEDIATOR, Phrasebook
from cqg.graph import Schema

SHORT_LINK_WEIGHT = 4


class Step(NamedTuple):
    """A predicate followed in one direction, to a node of a type."""

    key: str
    inverted: bool
    type: str
    worded: str = ""  # the wording entity that must stand there


Link: TypeAlias = tuple[Step, ...]  # one step, or a step into a mediator and those out of it


def step_along(schema: Schema, key: str, inverted: bool) -> Step:
    facts = schema.facts(key)
    return Step(key, inverted, facts.domain if inverted else facts.range)


def start_of(schema: Schema, link: Link) -> str:
    return step_along(schema, link[0].key, not link[0].inverted).type


def phrased_links(schema: Schema, is_measured: Callable[[str], bool]) -> dict[str, list[Link]]:
    """By the type that they start from. `is_measured` chooses among the many predicates that share a mediator."""
    phrasebook = Phrasebook(schema)
    roles: dict[str, dict[str, str]] = defaultdict(dict)
    typed = {key: facts for key, facts in schema.predicates.items() if facts.get("domain")}
    for key, facts in typed.items():
        roles[facts.get("domain", "")][key.rpartition(".")[2].lower()] = key
    found: list[Link] = []
    for key, facts in typed.items():
        type_, is_phrased = facts.get("range", ""), key in schema.phrases
        if not schema.is_mediator(type_):
            found += [(step_along(schema, key, inverted),) for inverted in (False, True) if is_phrased]
        elif type_ in schema.phrases and not facts.get("inverse") and (is_phrased or is_measured(key)):
            links = _through_mediator(phrasebook, roles[type_] | {"s": key}, (key, type_))
            found += [link for link in links if any(step.key == key for step in link)]
    for type_ in filter(schema.is_mediator, schema.phrases):
        found += _through_mediator(phrasebook, roles[type_], (type_,))
    by_start: dict[str, list[Link]] = defaultdict(list)
    for link in dict.fromkeys(found):
        by_start[start_of(schema, link)] += [link] * (SHORT_LINK_WEIGHT if len(link) <= 2 else 1)
    return dict(by_start)


def _through_mediator(phrasebook: Phrasebook, keys: dict[str, str], entries: tuple[str, ...]) -> Iterator[Link]:
    """From each role of each pattern to its other roles, alone and with each adjunct. `keys` are by role."""

    def steps(pattern: Pattern) -> list[Step]:
        takes = {pattern.only: ""} | {role: spot.takes for role, spot in pattern.spots.items()}
        own = [(keys.get(role.removesuffix("2"), ""), role, what) for role, what in sorted(takes.items()) if role]
        if not all(key for key, _, _ in own):
            return []
        return [
            step_along(phrasebook.schema, key, role == "s")._replace(worded=what[1:] if what.startswith("=") else "")
            for key, role, what in own
        ]

    patterns = [pattern for entry in (*entries, ANY_MEDIATOR) for pattern in phrasebook.patterns(entry)]
    adjuncts = sorted({step for pattern in patterns if pattern.mark == ADJUNCT for step in steps(pattern)})
    for own in (steps(pattern) for pattern in patterns if pattern.mark not in (ADJUNCT, NOUN)):
        unused = [[step] for step in adjuncts if len(own) <= 2 and all(step.key != other.key for other in own)]
        for at, first in enumerate(own):
            for extra in ([], *unused):
                if not first.worded and (rest := sorted(own[:at] + own[at + 1 :] + extra)):
                    yield step_along(phrasebook.schema, first.key, not first.inverted), *rest

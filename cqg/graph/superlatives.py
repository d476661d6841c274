"""Two roundabout ways to ask for the largest: equal to a MAX over the same pattern, and an IF that picks one of two."""

from typing import Any

from cqg.graph.patterns import Aggregate, Link, Pattern, Ranking, Value, is_call, mentions, substituted
from cqg.graph.selection import Selection
from cqg.graph.syntax import Call, Constant

CHOICE, MEASURE = "?choice#", "?measure#"


def rank_by_extreme(selection: Selection) -> None:
    pattern = selection.pattern
    for test in [test for test in pattern.tests if is_call(test, "=")]:
        value, extreme = sorted(test.arguments, key=lambda side: type(side) is Aggregate)
        if type(extreme) is not Aggregate or extreme.name not in ("MAX", "MIN") or extreme.over.keys:
            continue
        rest = Pattern(pattern.links, [other for other in pattern.tests if other is not test], pattern.unions)
        if (
            type(value) is str
            and not selection.ranking
            and _is_same(rest, value, extreme.over.pattern, extreme.argument)
        ):
            pattern.tests = rest.tests
            selection.ranking = Ranking(((value, extreme.name == "MAX"),), 1, 0)


def _is_same(one: Pattern, value: str, other: Pattern, argument: Value) -> bool:
    """Whether two patterns differ only in their variables' names, and in tests that two of those differ."""
    if one.unions or other.unions or other.optionals or other.rankings or type(argument) is not str:
        return False
    return _outline(one, value) == _outline(other, argument)


def _outline(pattern: Pattern, value: str) -> list[str]:
    names: dict[Any, Any] = dict.fromkeys(mentions(pattern), "")
    names[value] = "value"
    for _ in range(len(names)):  # each round tells variables apart by more of their surroundings
        links = [
            link._replace(subject=names.get(link.subject, link.subject), object=names.get(link.object, link.object))
            for link in pattern.links
        ]
        around = {
            name: sorted(repr((name == link.subject, own)) for link, own in zip(pattern.links, links) if name in link)
            for name in names
        }
        names = {name: str(hash((names[name], *around[name]))) for name in names}
    tests = [test for test in pattern.tests if not (is_call(test, "!=") and len(mentions(test)) == 2)]
    if any(type(test) is not Call or any(type(part) is Pattern for part in test.arguments) for test in tests):
        return [str(id(pattern))]
    return sorted([*names.values(), *(repr(substituted(test, names)) for test in tests)])


def rank_by_choice(selection: Selection) -> None:
    """IF(?a > ?b, A, B), where ?a and ?b are the same measure of A and of B."""
    (name, column), *others = selection.columns.items()
    pattern = selection.pattern
    if others or selection.ranking or not is_call(column, "IF") or len(pattern.parts()) != 2:
        return
    test, *things = column.arguments
    if len(pattern.links) != 2 or not is_call(test, "<", ">", "<=", ">=") or things[0] == things[1]:
        return
    owners = {link.object: link.subject for link in pattern.links if type(link.subject) is Constant and not link.repeat}
    compared, predicate = [owners.get(side) for side in test.arguments], pattern.links[0].predicate
    if compared in (things, things[::-1]) and pattern.links[1].predicate == predicate:
        selection.pattern = Pattern([Link(CHOICE, predicate, MEASURE)], [Call("VALUES", (CHOICE, *things))])
        selection.columns = {name: CHOICE}
        selection.ranking = Ranking(((MEASURE, (test.name[0] == ">") == (compared == things)),), 1, 0)

"""Splits a grouped pattern into what it says of each group's keys, and what each aggregate runs over."""

from cqg.graph.patterns import (
    Aggregate,
    Collection,
    Operand,
    Pattern,
    Value,
    components,
    is_call,
    joined,
    mentions,
    nested,
    possibly_bound,
    surely_bound,
    within,
)
from cqg.graph.syntax import AGGREGATES, Call, unsupported


def aggregate_calls(values: list[Value]) -> list[Call]:
    return list(dict.fromkeys(part for value in values for part in within(value) if is_call(part, *AGGREGATES)))


def split_groups(pattern: Pattern, keys: list[str], calls: list[Call]) -> tuple[Pattern, dict[Call, Aggregate]]:
    """The keys' own pattern, and an aggregate for each call."""
    arguments = {call: _argument(call, pattern, keys) for call in calls}
    # An argument ties together the parts that it draws on.
    ties = [Pattern(tests=[argument]) for argument in arguments.values()]
    groups = components(pattern.parts() + ties, lambda name: name not in keys)
    is_collected = [any(part in ties for part in members) for _, members in groups]
    collections: dict[Pattern, Collection] = {}
    own = Pattern()
    for (names, members), collected in zip(groups, is_collected):
        part = joined(member for member in members if member not in ties)
        if collected:
            collection = _collection(part, [key for key in keys if key in names])
            collections |= {tie: collection for tie in members if tie in ties}
        elif not names.isdisjoint(keys):
            own.absorb(part)
    for (names, members), collected in zip(groups, is_collected):
        if not collected and names.isdisjoint(keys):  # at most a name joins it to the rest
            collections[ties[0]].pattern.absorb(joined(members))
    aggregates = {
        call: Aggregate(call.name, argument, call.distinct and call.name in ("SUM", "AVG"), collections[tie])
        for (call, argument), tie in zip(arguments.items(), ties)
    }
    if keys:
        own.tests.append(Call("GROUPED", (*keys, *aggregates.values())))
    return own, aggregates


def _collection(pattern: Pattern, keys: list[Operand]) -> Collection:
    if len(pattern.optionals) == 1 == len(pattern.parts()):
        return Collection(pattern.optionals[0], keys, may_be_empty=True)
    if not surely_bound(pattern).union(*(mentions(test) for test in pattern.tests)).issuperset(keys):
        raise unsupported("GROUP BY a variable that may be unbound")
    return Collection(pattern, keys)


def _argument(call: Call, pattern: Pattern, keys: list[str]) -> Value:
    if any(is_call(part, *AGGREGATES) for argument in call.arguments for part in within(argument)):
        raise unsupported("an aggregate within an aggregate")
    names = mentions(call.arguments[0]) if call.arguments else []
    if not set(keys).issuperset(names):
        return call.arguments[0]
    if call.name != "COUNT" or (call.distinct and names):
        raise unsupported(f"{call.name} of what is the same throughout a group")
    return _counted(pattern, keys)


def _counted(pattern: Pattern, keys: list[str]) -> str:
    """The variable that COUNT(*) counts: the one in which the matches differ."""
    candidates = sorted(surely_bound(pattern).difference(keys)) or sorted(possibly_bound(pattern).difference(keys))
    links = [link for part in nested(pattern) for link in part.links]
    is_subject = {link.subject for link in links}.__contains__
    is_object = {link.object for link in links}.__contains__
    beside_key = {end for link in links if link.subject in keys or link.object in keys for end in link}.__contains__
    for is_better in (lambda name: name[0] == "?", is_subject, beside_key, lambda name: not is_object(name)):
        candidates = list(filter(is_better, candidates)) or candidates
    if len(candidates) != 1:
        raise unsupported("COUNT(*) where it is unclear which variable is counted; name it")
    return candidates[0]


def with_aggregates(value: Value, aggregates: dict[Call, Aggregate]) -> Value:
    if type(value) is not Call:
        return value
    if value.name in AGGREGATES:
        return aggregates[value]
    return value._replace(arguments=tuple(with_aggregates(argument, aggregates) for argument in value.arguments))

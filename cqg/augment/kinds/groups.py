"""Sums, averages and counts: of a set of things, or for each group of them."""

from collections.abc import Callable
from statistics import fmean

from cqg.augment import engine
from cqg.augment.drafts import Cell, Draft, Things, compared, count_of, number, prefixed_variable, require
from cqg.augment.kinds.measures import is_close, round_number, scale
from cqg.augment.relations import Relation
from cqg.augment.terms import FLOATS, Sort
from cqg.augment.view import Measured
from cqg.augment.walker import MAX_ANSWERS, MAX_ROWS, Walker
from cqg.graph.syntax import XSD, Call, Column, Constant, Expression, Group, Order, Select

WORDS = {"SUM": "total", "AVG": "average", "MIN": "min", "MAX": "max"}
ESTIMATES: dict[str, Callable[[list[float]], float]] = {"SUM": sum, "AVG": fmean, "MIN": min, "MAX": max}


def _function_for(walk: Walker, relation: Relation) -> str:
    """Nobody adds up heights, or averages years."""
    if relation.is_year:
        return walk.pick(("MIN", "MAX"))
    return walk.pick(
        ("AVG", "AVG", "AVG", "MIN", "MAX", "SUM", "SUM") if relation.is_additive else ("AVG", "AVG", "MIN", "MAX")
    )


def _column(walk: Walker, function: str, variable: str, values: list[Measured]) -> Column:
    """A sum of floating-point numbers depends on their order, and so on the engine. One of decimals does not."""
    operand: Expression = variable
    if function in ("SUM", "AVG") and any(walk.view.value(own.node).datatype in FLOATS for own in values):
        operand = Call("FUNCTION", (Constant("iri", XSD + "decimal"), variable))
    return Column(Call(function, (operand,)), prefixed_variable(WORDS[function], variable))


def _exactly(walk: Walker, function: str, values: list[Measured]) -> Cell:
    """Of values in rising order."""
    if function in ("MIN", "MAX"):
        return walk.view.cell(values[0 if function == "MIN" else -1].node)
    result = engine.aggregate(function, [walk.view.index.terms[own.node] for own in values])
    require(result)
    return Cell(result, result)


def aggregate(walk: Walker) -> Draft:
    """What is the average price of a coil?"""
    things, relation, values = scale(walk, sorts=(Sort.NUMBER,))
    function = _function_for(walk, relation)
    require(len(values) > 2 and (things.is_single or function in ("MIN", "MAX")))
    about = walk.by(things, relation)
    about = about._replace(key=(about.key, function))
    walk.check_new(about.key)
    variable, patterns = walk.value_of(things, relation)
    column = _column(walk, function, variable, values)
    return Draft(
        Select("SELECT", (column,), Group(things.patterns + patterns)), [(_exactly(walk, function, values),)], about
    )


def _is_key(relation: Relation) -> bool:
    """Many things share each of its ends, and a thing has few of them."""
    return relation.sort in (Sort.THING, Sort.TEXT) and relation.is_category and relation.breadth < 3


def group(walk: Walker) -> Draft:
    """How many employees does each department have? Which has the most? Which have more than 5?"""
    things = walk.some(whole=0.7)
    key = walk.relation_from(things, _is_key)
    groups = walk.view.grouped(things.members, key)
    require(len(groups) > 1 and sum(map(len, groups.values())) >= 1.5 * len(groups))
    require(walk.graph.hidden.isdisjoint(things.members))
    require(walk.view.noun_at(key.hops[-1]))
    variable, patterns = walk.value_of(things, key)
    about = walk.by(things, key)
    # A subset, a key and a measure together are more than anyone asks in one sentence.
    if things.mentions or walk.chance(0.4):
        column = Column(count_of(things.variable), things.variable + "Count")
        sizes = {node: float(len(set(own))) for node, own in groups.items()}

        def result(node: int) -> Cell:
            return Cell(str(int(sizes[node])), str(int(sizes[node])))
    else:
        relation = walk.relation_from(things, lambda own: own.sort is Sort.NUMBER and own.is_measure)
        function = _function_for(walk, relation)
        require(things.is_single or function in ("MIN", "MAX"))
        values = _values_by_group(walk, things, relation, groups)
        measure, more = walk.value_of(things, relation)
        patterns += more
        column = _column(walk, function, measure, walk.view.measured(things.members, relation))
        sizes = {node: ESTIMATES[function]([value.size for value in own]) for node, own in values.items()}
        about = walk.by(about._replace(key=(about.key, function)), relation)

        def result(node: int) -> Cell:
            return _exactly(walk, function, values[node])

    query = Select("SELECT", (Column(variable), column), Group(things.patterns + patterns), (Column(variable),))
    query, shown = _some_groups(walk, query, sizes)
    about = about._replace(
        key=(about.key, bool(query.having), query.limit, query.order_by[:1] and query.order_by[0].descending)
    )
    walk.check_new(about.key)
    require(len({walk.view.cell(node).id for node in groups}) == len(groups))  # not "red" beside "red"@en
    cells = walk.cells(about, shown)
    if len(query.columns) == 1:
        return Draft(query, [(cell,) for cell in cells], about)
    return Draft(query, [(cell, result(node)) for cell, node in zip(cells, shown)], about)


def _values_by_group(
    walk: Walker, things: Things, relation: Relation, groups: dict[int, list[int]]
) -> dict[int, list[Measured]]:
    keys_of: dict[int, list[int]] = {}
    for key, own in groups.items():
        for thing in own:
            keys_of.setdefault(thing, []).append(key)
    values: dict[int, list[Measured]] = {}
    for value in walk.view.measured(things.members, relation):
        for key in keys_of.get(value.thing, ()):
            values.setdefault(key, []).append(value)
    require(len(values) > 1)
    return values


def _some_groups(walk: Walker, query: Select, sizes: dict[int, float]) -> tuple[Select, list[int]]:
    """All groups with their figures, the first few by them, or those past a limit."""
    key, column = query.columns
    assert isinstance(column.value, Call)
    ranking = sorted(sizes, key=lambda node: (-sizes[node], node))
    if len(ranking) <= MAX_ROWS and walk.chance(0.5):
        return query, ranking
    require(column.value.name in ("COUNT", "SUM", "AVG"))  # the group with the largest maximum is just a superlative
    if walk.chance(0.7):
        is_descending, size = walk.chance(0.8), walk.pick((1, 1, 1, 3, 5))
        # The fewest would be none, and those have no group.
        require(len(ranking) >= 2 * size and (is_descending or column.value.name == "AVG"))
        if not is_descending:
            ranking.reverse()
        require(not is_close(sizes[ranking[size - 1]], sizes[ranking[size]]))
        order = (Order(column.value, is_descending),)
        return query._replace(columns=(key,), order_by=order, limit=size), ranking[:size]
    limit = round_number(sizes[walk.pick(ranking[1:MAX_ANSWERS])], 1)
    shown = [node for node in ranking if sizes[node] > float(limit)]
    require(0 < len(shown) <= min(MAX_ANSWERS, len(ranking) - 1))
    require(limit != "1")
    require(column.value.name == "COUNT" or not any(is_close(size, float(limit)) for size in sizes.values()))
    return query._replace(columns=(key,), having=(compared(column.value, ">", number(limit)),)), shown

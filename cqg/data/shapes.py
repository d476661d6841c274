"""Made-up shapes: walks over the phrasebook, and real shapes recombined."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cqg import _core
from cqg.data.links import Link, Step, phrased_links, start_of
from cqg.graph import Node, Row, Shape, ShapeReader
from cqg.graph.shape import SEPARATOR, type_words

TIME, NUMBER, TEXT = "type.datetime", "type.float", "type.text"
VALUE_TYPES = {TIME: TIME, NUMBER: NUMBER, "type.int": NUMBER}  # any other that starts with "type." is text
PERSON = "people.person"
# Of the many predicates that share one mediator, such as a dated number, these are those that people ask about.
COMMON_MEASURES = (
    "location.statistical_region.",
    "location.hud_foreclosure_area.estimated_number",
    "education.university.",
    "business.business_operation.",
    "organization.",
    "film.",
    "base.schemastaging.person_extra.",
)


class Branch(NamedTuple):
    """A row with all that is below it."""

    edge: str
    inverted: bool = False
    node: str = ""
    below: tuple["Branch", ...] = ()


def to_shape(branches: Iterable[Branch]) -> Shape:
    """In the order that a query of that form would have."""
    links: list[tuple[int, int, bool]] = []
    edges, nodes = [], [""]
    pending = [(0, branch) for branch in branches]
    for parent, (edge, inverted, node, below) in pending:
        links.append((len(nodes), parent, False) if inverted else (parent, len(nodes), False))
        pending += [(len(nodes), branch) for branch in below]
        edges.append(edge)
        nodes.append(node)
    values = [str(at) if node and SEPARATOR not in node and node != "now" else "" for at, node in enumerate(nodes)]
    return _core.Graph(links, [-1] * len(nodes)).linearize(edges, nodes, values, Row)[0]


def _branch_at(shape: Shape, node: Node, below: Iterable[Branch] | None = None) -> Branch:
    row = shape[node.index]
    below = (_branch_at(shape, child) for child in node.children) if below is None else below
    return Branch(row.edge, row.inverted, row.node, tuple(below))


def _types_at(node: Node) -> list[str]:
    own = [child.relation.parent_type for child in node.children if child.relation.kind != "class"]
    return [type_ for type_ in dict.fromkeys((*own, node.relation.node_type)) if type_ not in ("", "common.topic")]


def _things(tree: list[Node]) -> list[Node]:
    """The variables that stand for things."""
    variables = [node for node in tree if node.is_variable and (node.relation.label or not node.index)]
    return [own for own in variables if not (own.relation.is_mediator or own.relation.node_type.startswith("type."))]


class ShapeMaker:
    """It walks the predicates that have types and phrases, but not those that are `barred`."""

    def __init__(self, reader: ShapeReader, real: Iterable[Shape], barred: Collection[str], rng: random.Random) -> None:
        self.reader, self.schema, self.rng, self.real = reader, reader.schema, rng, list(real)
        self.seen: dict[str, list[Branch]] = defaultdict(list)  # by a node's type, what real queries say of it
        self.companions: dict[str, list[str]] = defaultdict(list)  # by type, those that the same node has had
        for shape in self.real:
            self._remember(shape)
        used = {node.relation.predicate for shape in self.real for node in reader.tree(shape)}

        def is_measured(key: str) -> bool:
            return key in used or (key not in barred and key.startswith(COMMON_MEASURES) and key.count("_") < 5)

        self.links = phrased_links(self.schema, is_measured)
        self.by_start = list(self.links.values())
        self.all_links = [link for links in self.by_start for link in links]
        domains = {type_words(facts.get("domain", "")) for facts in self.schema.predicates.values()}
        self.classes = sorted(words for words in domains if re.fullmatch(r"[a-z]{3,}( [a-z]{3,})?", words))
        self.phrased_classes = [
            key for key, own in self.schema.phrases.items() if own[0][0] == "=" and not set(".:") & set(key)
        ]

    def _remember(self, shape: Shape) -> None:
        for node in _things(self.reader.tree(shape)):
            types = _types_at(node)
            for type_ in types:
                self.seen[type_] += [_branch_at(shape, child) for child in node.children if child.relation.label]
                self.companions[type_] += [other for other in types if other not in self.companions[type_]]

    def _edge(self, step: Step, node: str = "", below: tuple[Branch, ...] = ()) -> Branch:
        """In either spelling."""
        key, inverted, inverse = step.key, step.inverted, self.schema.facts(step.key).inverse
        if inverse in self.schema.predicates and self.rng.random() < 0.5:
            key, inverted = inverse, not inverted
        return Branch(self.reader.edge_label(key), inverted, node, below)

    def _value(self, step: Step) -> Branch:
        rng, type_ = self.rng, VALUE_TYPES.get(step.type, TEXT)
        kind = {TIME: rng.choice(("date", "year")), NUMBER: "number"}.get(type_) or rng.choice(
            ("text", "text", "number")
        )
        operator = rng.choices(("", "<", ">", "<=", ">=", "within", "max", "min"), (5, 3, 3, 1, 1, 1, 3, 3))[0]
        if not operator or kind == "text":
            return self._edge(step, kind)
        if operator in ("max", "min"):
            kind = rng.choices(("", "rank", "count"), (8, 1, 1))[0]
        elif operator == "within":
            kind = "range" if kind == "number" else rng.choice(("dates", "year", "year"))
        return self._edge(step, "", (Branch(operator, False, kind),))

    def _end(self, step: Step, depth: int) -> Branch:
        rng = self.rng
        if step.worded or step.type == "people.gender":
            return self._edge(step, f"wording{SEPARATOR}{(step.worded or rng.choice(('male', 'female'))).title()}")
        if step.type.startswith("type."):
            return self._value(step)
        choice = rng.random()
        if choice < (0.36, 0.14, 0.0)[depth]:
            return self._edge(step, "", self._about(step.type, depth + 1, rng.choices((1, 2), (5, 1))[0]))
        return self._edge(step, *(("", (Branch("one of", False, "entity"),) * 2) if choice > 0.98 else ("entity",)))

    def _link(self, type_: str) -> Link:
        rng = self.rng
        types = [type_, *self.companions[type_], *([PERSON] * 4 if self.schema.is_person(type_) else ())]
        links = self.links.get(rng.choice((type_, rng.choice(types)))) or self.links.get(type_)
        return rng.choice(links if links and rng.random() > 0.05 else self.all_links)

    def _branch(self, link: Link, depth: int) -> Branch:
        if len(link) == 1:
            return self._end(link[0], depth)
        deep = self.rng.randrange(1, len(link))
        below = tuple(self._end(step, depth if at == deep else 2) for at, step in enumerate(link[1:], 1))
        is_dated = any(
            f"{link[0].type}.{role}" in self.schema.predicates for role in ("from", "start_date", "from_date")
        )
        if is_dated and self.rng.random() < 0.2:
            below += (Branch("during", False, self.rng.choice(("now", "now", "year", "year", "date"))),)
        return self._edge(link[0], "", below)

    def _about(self, type_: str, depth: int, count: int, first: Link = ()) -> tuple[Branch, ...]:
        rng = self.rng
        links = [first or self._link(type_), *(self._link(type_) for _ in range(count - 1))]
        if count > 1 and rng.random() < 0.12:
            links[-1] = links[0]
        branches = [self._branch(link, depth if not at else max(depth, 1)) for at, link in enumerate(links)]
        if self.schema.type_predicates and rng.random() < 0.16:
            others = self.phrased_classes if self.phrased_classes and rng.random() < 0.2 else self.classes
            words = type_words(type_) if rng.random() < 0.5 or not others else rng.choice(others)
            branches.append(
                Branch(self.reader.edge_label(self.schema.type_predicates[0]), False, f"class{SEPARATOR}{words}")
            )
        return tuple(branches)

    def walk(self) -> Shape:
        rng = self.rng
        first = rng.choice(rng.choice(self.by_start) if rng.random() < 0.3 else self.all_links)
        type_, choice = start_of(self.schema, first), rng.random()
        if type_.startswith("type."):
            return to_shape([self._branch(first, 0)])
        if choice < 0.05:
            return to_shape([Branch("ask", False, "entity", (self._branch(first, 1),))])
        branches = self._about(type_, 0, rng.choices((1, 2, 3), (10, 8, 1))[0], first)
        if choice < 0.16:
            return to_shape([Branch("count", True, "", branches)])
        return to_shape([*branches, Branch("!=", False, "entity")] if choice > 0.98 else branches)

    def recombined(self) -> Shape:
        """A real shape, in which one node gains or changes one thing that is said of it."""
        rng, shape = self.rng, self.rng.choice(self.real)
        tree = self.reader.tree(shape)
        target = rng.choice(_things(tree))
        pool = self.seen.get(rng.choice(_types_at(target) or [""])) or []

        def rebuilt(node: Node) -> list[Branch]:
            own = [_branch_at(shape, child, rebuilt(child)) for child in node.children]
            if node is target and pool:
                if own and rng.random() < (0.9 if node.index or len(own) > 1 else 0.4):
                    own.pop(rng.randrange(len(own)))
                own.append(rng.choice(pool))
            return own

        return to_shape(rebuilt(tree[0]))

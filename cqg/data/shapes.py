"""Made-up shapes: walks over the phrasebook and over unknown labels, and real shapes recombined."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cqg import _core
from cqg.data.labels import Labels
from cqg.data.links import Link, Step, phrased_links, start_of
from cqg.graph import Shape, ShapeReader
from cqg.graph.shape import SEPARATOR, children_of, foreign_edge, type_words
from cqg.wording.english import TIME_LABEL

TIME, NUMBER, TEXT = "type.datetime", "type.float", "type.text"
VALUE_TYPES = {TIME: TIME, NUMBER: NUMBER, "type.int": NUMBER}  # any other that starts with "type." is text
SAME = "\n"  # after it, a node has a name that other nodes share
PERSON = "people.person"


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
    values = [
        node.partition(SAME)[2] or str(at) if node and SEPARATOR not in node and node != "now" else ""
        for at, node in enumerate(nodes)
    ]
    kinds = [node.partition(SAME)[0] for node in nodes]
    return _core.Graph(links, [-1] * len(nodes)).linearize(edges, kinds, values)[0]


def _branches(shape: Shape, row: int) -> tuple[Branch, ...]:
    return tuple(Branch(*shape[child][1:4], _branches(shape, child)) for child in children_of(shape)[row])


class ShapeMaker:
    """Without `real` shapes and phrases in the reader's schema, it makes only shapes over unknown labels."""

    def __init__(self, reader: ShapeReader, labels: Labels, real: Iterable[Shape] = ()) -> None:
        self.reader, self.schema, self.labels, self.rng = reader, reader.schema, labels, labels.rng
        self.real = list(real)
        self.seen: dict[str, list[Branch]] = defaultdict(list)  # by a node's type, what real queries say of it
        self.companions: dict[str, list[str]] = defaultdict(list)  # by type, those that the same node has had
        for shape in self.real:
            self._remember(shape)
        used = {relation.predicate for shape in self.real for relation in reader.relations(shape)}
        self.links = phrased_links(self.schema, lambda key: key in used or labels.is_common(key))
        self.by_start = list(self.links.values())
        self.all_links = [link for links in self.by_start for link in links]

    def _types_at(self, shape: Shape, row: int) -> list[str]:
        relations = self.reader.relations(shape)
        own = [relations[child].parent_type for child in children_of(shape)[row] if relations[child].kind != "class"]
        return [type_ for type_ in dict.fromkeys((*own, relations[row].node_type)) if type_ not in ("", "common.topic")]

    def _nodes(self, shape: Shape) -> list[int]:
        """The variables that stand for things."""
        return [
            row
            for row, relation in enumerate(self.reader.relations(shape))
            if not (relation.kind or relation.is_mediator or relation.node_type.startswith("type."))
            and (relation.labels or not row)
        ]

    def _remember(self, shape: Shape) -> None:
        for row in self._nodes(shape):
            types = self._types_at(shape, row)
            for type_ in types:
                self.seen[type_] += [branch for branch in _branches(shape, row) if SEPARATOR in branch.edge]
                self.companions[type_] += [other for other in types if other not in self.companions[type_]]

    def _edge(self, step: Step, node: str = "", below: tuple[Branch, ...] = ()) -> Branch:
        """In either spelling."""
        key, inverted, inverse = step.key, step.inverted, self.schema.facts(step.key).inverse
        if inverse in self.schema.predicates and self.rng.random() < 0.5:
            key, inverted = inverse, not inverted
        edge = foreign_edge(key[4:]) if key.startswith("urn:") else self.reader.edge_label(key)
        return Branch(edge, inverted, node, below)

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

    def _foreign_link(self, is_root: bool) -> Link:
        rng, labels = self.rng, self.labels
        if labels.phrased and rng.random() < 0.22:
            label = rng.choice(labels.phrased)
            is_time = bool(TIME_LABEL.search(label))
            return (Step(f"urn:{label}", rng.random() < (0.25 * is_root if is_time else 0.5), TIME * is_time),)
        type_ = rng.choices(("", TIME, NUMBER, TEXT), (15, 2, 3, 1))[0]
        form = "noun" if type_ else rng.choices(("noun", "state", "verb"), (6, 2, 2))[0]
        inverted = rng.random() < (0.1 * is_root if type_ else 0.5)
        return (Step(f"urn:{labels.pick(form, type_ == TIME)}", inverted, "" if inverted else type_),)

    def _link(self, type_: str, is_root: bool) -> Link:
        rng = self.rng
        if not type_ or rng.random() < 0.06:
            return self._foreign_link(is_root)
        types = [type_, *self.companions[type_], *[PERSON] * 4 * self.schema.is_person(type_)]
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
        links = [first or self._link(type_, False), *(self._link(type_, False) for _ in range(count - 1))]
        if count > 1 and rng.random() < 0.12:
            links[-1] = links[0]
        branches = [self._branch(link, depth if not at else max(depth, 1)) for at, link in enumerate(links)]
        if rng.random() < (0.16 if type_ else 0.3 if depth else 0.5):
            words = type_words(type_) if type_ and rng.random() < 0.5 else self.labels.pick_class()
            edge = self.reader.edge_label(self.schema.type_predicates[0]) if type_ else foreign_edge("type")
            branches.append(Branch(edge, False, f"class{SEPARATOR}{words}"))
        return tuple(branches)

    def walk(self, is_foreign: bool) -> Shape:
        rng = self.rng
        first = (
            self._foreign_link(True)
            if is_foreign
            else rng.choice(rng.choice(self.by_start) if rng.random() < 0.3 else self.all_links)
        )
        type_ = "" if is_foreign else start_of(self.schema, first)
        if type_.startswith("type.") or (is_foreign and first[0].inverted and TIME_LABEL.search(first[0].key)):
            return to_shape([self._branch((first[0]._replace(type=first[0].type * (not is_foreign)), *first[1:]), 0)])
        choice = rng.random()
        if choice < 0.05:
            return to_shape([Branch("ask", False, "entity", (self._branch(first, 1),))])
        branches = self._about(type_, 0, rng.choices((1, 2, 3), (10, 8, 1))[0], first)
        if choice < 0.16:
            return to_shape([Branch("count", True, "", branches)])
        return to_shape([*branches, *[Branch("!=", False, "entity")] * (choice > 0.98)])

    def recombined(self) -> Shape:
        """A real shape, in which one node gains or changes one thing that is said of it."""
        rng, shape = self.rng, self.rng.choice(self.real)
        target = rng.choice(self._nodes(shape))
        pool = self.seen.get(rng.choice(self._types_at(shape, target) or [""])) or []

        def rebuilt(row: int) -> tuple[Branch, ...]:
            own = [
                Branch(*shape[c][1:3], shape[c][3] + f"{SAME}slot {shape[c][4]}" * (shape[c][4] >= 0), rebuilt(c))
                for c in children_of(shape)[row]
            ]
            if row == target and pool:
                if own and rng.random() < (0.9 if row or len(own) > 1 else 0.4):
                    own.pop(rng.randrange(len(own)))
                own.append(rng.choice(pool))
            return tuple(own)

        return to_shape(rebuilt(0))

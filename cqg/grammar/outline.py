"""What holds of a tree whichever wording is chosen: its facts, and what is said together or only in passing."""

from collections import Counter
from itertools import combinations
from typing import Final

from cqg import english
from cqg.grammar.match import Fact, Filler, State, is_flag
from cqg.grammar.notation import LABEL
from cqg.grammar.phrasebook import Phrasebook, label_words, role_in_mediator
from cqg.graph import Node, wikidata
from cqg.graph.expressions import ATTRIBUTES
from cqg.graph.shape import type_words
from cqg.graph.tree import ORDERINGS, PERIODS, SCOPES

DERIVED: Final = frozenset(ATTRIBUTES.values())
COMPARISONS: Final = (*ORDERINGS, "within")
OPERANDS: Final = (
    "column",
    "argument",
    "order",
)  # edges whose operators start so lead to a value that is only referred to


def is_class(node: Node) -> bool:
    """Whether an edge gives its parent a class, or one of several."""
    relation, options = node.relation, node.children
    if not relation.label or relation.inverted or relation.operator or node.references:
        return False
    if relation.kind == "class":
        return not options
    return bool(options) and all(own.operator == "one of" and own.relation.kind == "class" for own in options)


def is_comparison(node: Node) -> bool:
    return node.operator in COMPARISONS or (node.operator == "=" and node.relation.kind in ("year", "date"))


def is_link(node: Node) -> bool:
    """Whether patterns say the edge that leads to a node."""
    relation = node.relation
    return (bool(relation.label) and not is_class(node) and not is_flag(relation)) or relation.operator in DERIVED


class Outline:
    """`countries` are the slots whose names have an adjective."""

    def __init__(self, tree: list[Node], phrasebook: Phrasebook, countries: tuple[int, ...] = ()) -> None:
        self.tree, self.phrasebook, self.countries = tree, phrasebook, countries
        self.facts: dict[Node, Fact] = {}
        self.counted_facts: dict[Node, Fact] = {}  # of mediators that are counted: "how many times"
        self.roles: dict[Node, tuple[Fact, str]] = {}  # of each node that is part of a fact
        self.absorbed: set[Node] = set()  # they are said only where they are referred to: "its height"
        self.unlike: dict[Node, list[tuple[Node, Node]]] = {}  # the others that a node differs from, with each test
        self.twins: dict[Node, Node] = {}  # "borders A and B": from the first name to the second
        self.pairs: dict[Node, list[Node]] = {}  # "at least two children": from the first to all else that this says
        self.silent: set[Node] = set()  # another node's clause says them
        self.referred = {node for node in tree if node.references}
        if self.referred:
            self._find_unlike()
            self._find_absorbed()
        for node in tree[1:]:
            if _is_counted(node) and self.is_mediator(node):
                if fact := self.mediator_fact(node):
                    self.counted_facts[node] = fact
                    self.roles |= {part: (fact, role) for role, part in fact.parts.items()}
            elif is_link(node) and node not in self.roles and node not in self.absorbed:
                self._add_fact(node)
        for node in tree:
            if len(node.children) > 1:
                for first, second in combinations(node.children, 2):
                    self._merge(first, second)

    def _find_unlike(self) -> None:
        """That two things differ is said at whichever comes later."""
        for test in [node for node in self.tree if node.operator == "!=" and node.original and not node.children]:
            one, other = test.parent, test.meant
            is_plain = all(
                own.is_variable and own.meant is own and not own.relation.is_mediator for own in (one, other)
            )
            if is_plain and one is not other and one.scope is other.scope:
                self.unlike.setdefault(one, []).append((other, test))
                self.unlike.setdefault(other, []).append((one, test))
                self.silent.add(test)
        self.referred |= self.unlike.keys()

    def _find_absorbed(self) -> None:
        owners = {node: _owner_and_label(node) for node in self.tree[1:] if node.is_variable and is_link(node)}
        rivals = Counter(owners.values())
        mediators = sum(node.relation.is_mediator for node in self.tree)
        for node in reversed(self.tree):
            below = [own for own in node.children if not self._is_own_class(own) and own.operator != "language"]
            if not self.absorbed.issuperset(below) or node in self.unlike:
                continue
            if node.operator == "optional":
                # Its values are there or missing together, which "(if any)" after each would not say.
                asked = [own for own in node.subtree() if own.references and own.scope is node]
                if len(below) == 1 == len(asked):
                    self.absorbed.add(node)
            elif node in owners and rivals[owners[node]] == 1 and self.attribute_noun(node):
                if node.relation.is_mediator:
                    continue
                is_in_mediator = self.is_mediator(node.parent.meant)
                if is_in_mediator and (mediators > 1 or node.relation.predicate.startswith(wikidata.VALUE)):
                    continue
                is_shown = any(
                    own.scope is node.scope or own.operator.startswith(OPERANDS) and _is_top(own)
                    for own in node.references
                )
                if is_shown or any(child.operator != "optional" for child in below):
                    self.absorbed.update(node.subtree())
        # What an OPTIONAL holds can be said in passing only if all of it can.
        for node in self.tree:
            if node.operator == "optional" and node not in self.absorbed:
                self.absorbed.difference_update(node.children)
        # A name of which nothing else is said needs no sentence.
        for node in self.tree:
            is_named = node.relation.kind == "entity" and node.operator in ("where", "ask")
            if is_named and node.children and self.absorbed.issuperset(node.children):
                self.silent.add(node)

    def _is_own_class(self, node: Node) -> bool:
        """ "Its policy" needs no word that it is a policy."""
        return (
            is_class(node) and is_link(node.parent) and label_words(node.relation) == self.attribute_noun(node.parent)
        )

    def attribute_noun(self, node: Node) -> tuple[str, ...]:
        """What a node is to its parent, if a noun says that."""
        if node.operator and node.operator not in DERIVED and not (node.operator == "if any" and node.children):
            return ()
        entry = self.phrasebook.of_relation(node.relation)
        return Fact(entry.patterns, "", {}, {}, (), self.phrasebook.fitted).noun_of(entry.node_role)

    def is_mediator(self, node: Node) -> bool:
        is_mediator = self.phrasebook.schema.is_mediator
        return node.relation.is_mediator or any(is_mediator(child.relation.parent_type) for child in node.children)

    def spoken(self, node: Node) -> list[Node]:
        """The children that are not said in passing."""
        if not (self.absorbed or self.silent):
            return node.children
        return [child for child in node.children if child not in self.absorbed and child not in self.silent]

    def state(self, node: Node) -> State:
        relation, children = node.relation, self.spoken(node)
        if node in self.twins or node in self.pairs or node.original:
            return "node"
        if relation.kind:
            return "node" if children else "named"
        is_alone = node not in self.referred and len(children) == len(node.children)
        if is_alone and children and all(map(is_comparison, children)):
            return "compared"
        if ranks := node.having("max", "min"):
            is_plain = is_alone and len(children) == 1 and not ranks[0].relation.kind and not ranks[0].children
            return "ranked" if is_plain else "value"
        return "value" if self.is_value(node) else "node"

    def is_value(self, node: Node) -> bool:
        """Whether a variable is known to hold a date, a number or a text."""
        kind_of = self.phrasebook.schema.kind_of
        if node.relation.is_time or node.having(*COMPARISONS) or kind_of(node.relation.node_type) == "value":
            return True
        for edge in (child.relation for child in node.children if child.relation.inverted and child.relation.label):
            if (
                kind_of(edge.parent_type) == "value"
                or english.is_time_label(edge.reading)
                or english.is_number_label(edge.reading)
            ):
                return True
        return False

    def is_described(self, node: Node) -> bool:
        """Whether a node's phrase ends in modifiers."""
        children = self.spoken(node)
        classes = [] if node.relation.kind or node.original else [child for child in children if is_class(child)][:1]
        return len(children) > len(classes) + len(node.having("one of"))

    def filler(self, node: Node) -> Filler:
        state, relation = self.state(node), node.relation
        is_time = relation.is_time or (state == "compared" and node.children[0].relation.is_time)
        is_described = state in ("node", "value") and self.is_described(node)
        return Filler(
            state,
            is_time,
            is_described,
            is_twin=node in self.twins,
            is_counted=node in self.pairs,
            words=relation.words,
            kind=relation.kind if node.slot not in self.countries else "country",
            is_bare=node.is_variable and not node.children and (not node.references or self.is_asked_next(node)),
            is_long=is_described and any(map(is_class, node.children)) and not node.relation.parent_type,
        )

    def is_asked_next(self, node: Node) -> bool:
        """Whether a statement's value is only the second of two columns, whose first is a qualifier of it."""
        asked, root = node.parent.parent, self.tree[0]
        if not node.relation.predicate.startswith(wikidata.VALUE) or asked.operator != "each" or node.children:
            return False
        columns = [own.meant for own in root.children if own is not asked]
        return columns == [asked, node] and len(node.references) == 1 and len(asked.children) == 1

    def _add_fact(self, node: Node) -> None:
        relation = node.relation
        fact = self.mediator_fact(node) if relation.is_mediator and node.is_variable and not node.references else None
        if not fact:
            # A mediator's own predicates name the roles in it: "the actor in a performance whose film is X".
            is_against = (
                self.is_mediator(node.parent) if relation.inverted else relation.is_mediator and bool(node.children)
            )
            patterns, own, role, key = self.phrasebook.of_relation(relation, is_against)
            fact = Fact(
                patterns, own, {role: node}, {role: self.filler(node)}, label_words(relation), self.phrasebook.fitted
            )
            fact.key = key
            fact.is_phrased = bool(key)
            if relation.label and not key.endswith(relation.operator or "\0"):
                fact.repeat = relation.operator
            if not relation.operator and node.scope.operator == "not" and self._is_repeated(relation.predicate):
                fact.repeat = "once"
        self.facts[node] = fact
        self.roles |= {part: (fact, role) for role, part in fact.parts.items()}
        self.roles |= {part: (fact, "") for extra in fact.extras for part in _parts_of_extra(extra)}

    def _is_repeated(self, predicate: str) -> bool:
        return any(node.relation.predicate == predicate and node.operator in ("+", "*") for node in self.tree)

    def mediator_fact(self, node: Node) -> Fact | None:
        """A mediator with all its parts. One that no predicate leads to is said for its own sake, as in a count."""
        entering = node.relation if node.relation.label else None
        own = role_in_mediator(entering, leads_in=True) if entering else ""
        fact = Fact((), own, {}, {}, (), self.phrasebook.fitted, mediator=node)
        for child in self.spoken(node):
            part = child.relation
            role = role_in_mediator(part, leads_in=False)
            role += "2" if role == own and node.relation.node_type != wikidata.STATEMENT else ""
            is_extra = part.operator in ("not", "optional") and list(map(_is_plain_part, child.children)) == [True]
            is_own_type = part.kind == "class" and part.words == type_words(node.relation.node_type)
            if part.operator in PERIODS and part.kind and not fact.during:
                fact.during = child
            elif (
                is_extra or is_own_type or (part.operator == "if any" and node.relation.node_type == wikidata.STATEMENT)
            ):
                fact.extras.append(child)
            elif part.operator or not is_link(child) or role in fact.parts or role == own:
                return None
            else:
                fact.parts[role], fact.fillers[role] = child, self.filler(child)
        if entering and entering.operator:
            return None
        leaving = tuple(part.relation for part in fact.parts.values())
        fact.label = label_words(fact.parts.get("s", node).relation)
        edges = {own: entering} | {role: part.relation for role, part in fact.parts.items()}
        ends = [edge for role in "so" if (edge := edges.get(role))]
        if claim := next((edge for edge in ends if wikidata.is_of_statement(edge.predicate)), None):
            if len({wikidata.split_property(edge.predicate)[1] for edge in ends}) > 1:
                return None
            unsaid = [*(part for extra in fact.extras for part in _parts_of_extra(extra)), *node.children]
            others = [role_in_mediator(part.relation, leads_in=False) for part in unsaid if part.relation.label]
            roles = tuple(sorted({*edges, *others} - {"s", "o", ""}))
            fact.is_statement = True
            fact.patterns = self.phrasebook.of_statement(claim, roles, entering if own not in ("s", "o") else None)
        else:
            fact.patterns = self.phrasebook.of_mediator(entering, leaving)
        return fact if fact.patterns and fact.fitting("predicate") else None

    def _merge(self, first: Node, second: Node) -> None:
        """Of two facts that differ only in one part, the first may say both."""
        one, other = self.facts.get(first), self.facts.get(second)
        if not one or not other or one.own != other.own or len(one.parts) != 1:
            return
        if one.patterns is not other.patterns and not (one.key and one.key == other.key):
            return
        if one.parts.keys() != other.parts.keys() or first in self.silent or second in self.silent:
            return
        if any(fact.during or fact.extras or fact.repeat for fact in (one, other)):
            return
        if one.label != other.label and any(LABEL in pattern.words for pattern in one.patterns):
            return
        ((role, part),), (twin,) = one.parts.items(), other.parts.values()
        if part in self.twins or part in self.pairs:
            return
        are_names = all(own.relation.kind == "entity" and not own.children for own in (part, twin))
        if not are_names and not self._are_two_of_a_kind(part, twin):
            return
        filler = Filler("node", is_twin=are_names, is_counted=not are_names)
        both = one.turned(one.own, part, filler)
        both.parts, both.fillers = one.parts, {role: filler}
        if not both.fitting("predicate"):
            return
        self.facts[first] = both
        self.silent.add(second)
        if are_names:
            self.twins[part] = twin
        else:
            self.pairs[part] = [*second.subtree(), *part.having("!=")]
            del self.unlike[part], self.unlike[twin]

    def _are_two_of_a_kind(self, one: Node, other: Node) -> bool:
        if [own for own, _ in self.unlike.get(one, ())] != [other] or len(self.unlike[other]) > 1:
            return False
        classes = [[child.relation for child in self.spoken(own)] for own in (one, other)]
        is_plain = all(relation.kind == "class" for relation in classes[0]) and len(classes[0]) <= 1
        is_bare = self.absorbed.isdisjoint(one.children + other.children)
        return is_plain and is_bare and classes[0] == classes[1] and len(one.references + other.references) == 1


def _owner_and_label(node: Node) -> tuple[object, str, bool]:
    owner = node.parent.meant
    return owner if owner.slot < 0 else owner.slot, node.relation.label or node.operator, node.relation.inverted


def _parts_of_extra(extra: Node) -> list[Node]:
    return [extra] if extra.operator == "if any" else extra.children


def _is_plain_part(node: Node) -> bool:
    return is_link(node) and not node.operator and not node.relation.inverted


def _is_top(node: Node) -> bool:
    return node.scope.operator not in SCOPES


def _is_counted(node: Node) -> bool:
    is_all_of_count = (
        node.operator == "over" and node.parent.relation.words == "COUNT" and len(node.parent.children) == 1
    )
    return (node.operator == "count" or is_all_of_count) and node.is_variable and not node.references

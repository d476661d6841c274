"""References to nodes, computed values, aggregates, and the sentences that test them."""

from itertools import groupby
from typing import Final

from cqg.english import Words
from cqg.grammar.outline import is_link
from cqg.grammar.plan import clauses, facts, nouns, phrases
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Clause, Closed, Coordination, Form, NounPhrase, Once, Part, Parts, Reference, Text
from cqg.graph import Node
from cqg.graph.expressions import ATTRIBUTES
from cqg.graph.syntax import AGGREGATES, unsupported

KINDS: dict[str, Parts] = {
    "ISIRI": ("an", "IRI"),
    "ISURI": ("an", "IRI"),
    "ISBLANK": ("a", "blank", "node"),
    "ISLITERAL": ("a", "literal"),
    "ISNUMERIC": ("a", "number"),
    "UNKNOWN": ("unknown",),
}
IF_ANY: Final = ("(", "if", "any", ")")
# A number stands for that argument.
FUNCTIONS: dict[tuple[str, int], Parts] = {
    ("-", 1): ("minus", 0),
    ("-", 2): (0, "minus", 1),
    ("/", 2): (0, "divided", "by", 1),
    ("ABS", 1): ("the", "absolute", "value", "of", 0),
    ("ROUND", 1): (0, ",", "rounded"),
    ("FLOOR", 1): (0, ",", "rounded", "down"),
    ("CEIL", 1): (0, ",", "rounded", "up"),
    ("LCASE", 1): (0, "in", "lower", "case"),
    ("UCASE", 1): (0, "in", "upper", "case"),
    ("SUBSTR", 2): ("the", "part", "of", 0, "from", "character", 1),
    ("SUBSTR", 3): ("the", 2, "characters", "of", 0, "from", "character", 1),
    ("STRBEFORE", 2): ("the", "part", "of", 0, "before", 1),
    ("STRAFTER", 2): ("the", "part", "of", 0, "after", 1),
    ("DATE_DIFF", 3): ("the", "time", "from", 0, "to", 1, ",", "in", "units", "of", 2),
} | {(name, 1): ("the", *words.split(), "of", 0) for name, words in ATTRIBUTES.items()}
RESULTS: Final = {"-": "difference", "/": "ratio", "DATE_DIFF": "time"}
LISTS: Final = {"+": ("sum",), "*": ("product",), "CONCAT": ("concatenation",), "COALESCE": ("first", "known", "value")}
TESTS: dict[str, Parts] = {
    "<": ("is", "less", "than"),
    "<=": ("is", "at most"),
    ">": ("is", "greater", "than"),
    ">=": ("is", "at least"),
    "=": ("is",),
    "!=": ("is", "other than"),
    "CONTAINS": ("contains",),
    "STRSTARTS": ("starts", "with"),
    "STRENDS": ("ends", "with"),
    "REGEX": ("matches", "the", "pattern"),
}
TESTS_OF_TIME: Final = {
    "<": ("is", "before"),
    "<=": ("is", "no later than"),
    ">": ("is", "after"),
    ">=": ("is", "no earlier than"),
}
LOGIC: Final = ("&&", "||", "!", "IN", "BOUND", *TESTS, *KINDS)
AGGREGATE_WORDS: Final = {"SUM": "total", "AVG": "average", "MAX": "maximum", "MIN": "minimum"}
AGGREGATE_NOUNS: Final = {
    "COUNT": "number",
    "MAX": "maximum",
    "MIN": "minimum",
    "SAMPLE": "example",
    "GROUP_CONCAT": "list",
}


def arguments(function: Node) -> list[Node]:
    return [child for child in function.children if child.operator.startswith("argument")]


def collection(aggregate: Node) -> Node:
    return aggregate.having("over", "over any")[0]


def name_of(node: Node) -> str:
    """Of the function that a node is or refers to; empty for any other."""
    return node.meant.relation.words if node.meant.relation.kind == "function" else ""


def is_aggregate(node: Node) -> bool:
    return name_of(node).partition(" ")[0] in AGGREGATES


def is_time(node: Node) -> bool:
    if name_of(node) in ("MAX", "MIN"):
        return is_time(arguments(node.meant)[0])
    return node.meant.relation.is_time


def reference(plan: Planning, node: Node) -> Part:
    """What a reference stands for."""
    original = node.meant
    if original is node.parent.meant and node.relation.label and not node.parent.relation.is_mediator:
        return Text(("itself",), (node,))
    return Text((mention(plan, original),), (node,))


def mention(plan: Planning, node: Node) -> Part:
    if node in plan.stand_ins:
        return plan.stand_ins[node]
    if node.relation.kind == "function":
        return phrases.phrase(plan, node)
    if node.relation.kind:
        return nouns.full_name(plan, node, may_have_noun=False)
    if node in plan.outline.absorbed:
        return attributes(plan, [node])
    return Text((Reference(node), *IF_ANY)) if _may_be_missing(node) else Reference(node)


def _may_be_missing(node: Node) -> bool:
    """Whether the node lies in an OPTIONAL or a branch, and is asked for from outside."""
    scope = node.scope
    return scope.operator in ("optional", "or") and any(scope not in _ancestors(own) for own in node.references)


def _ancestors(node: Node) -> list[Node]:
    return [] if node.parent is node else [node.parent, *_ancestors(node.parent)]


def own_noun(plan: Planning, node: Node) -> Words:
    """An attribute's noun, without the words that its owner's has said: "the amount of its payment"."""
    noun, owner = plan.outline.attribute_noun(node), node.parent.meant
    said = plan.outline.attribute_noun(owner) if owner in plan.outline.absorbed else ()
    return noun[len(said) :] if len(noun) > len(said) and noun[: len(said)] == said else noun


def attributes(
    plan: Planning,
    nodes: list[Node],
    before: Parts = (),
    determiner: Parts | None = None,
    is_plural: bool | None = None,
) -> Part:
    """Absorbed nodes of one owner: "its name and age", "the name and age of that person"."""
    owner, outline = nodes[0].parent.meant, plan.outline
    listed = []
    for node in nodes:
        passed = [node.parent] if node.parent.operator == "optional" else []
        passed += [own for child in node.children if child.relation.kind for own in child.subtree()]
        languages = [part for own in node.having("language") for part in ("in", own.slot)]
        missing = IF_ANY if _may_be_missing(node) else ()
        listed.append(
            Text((NounPhrase(own_noun(plan, node), is_plural=is_plural), *languages, *missing), (node, *passed))
        )
    own = Coordination("and", tuple(listed), has_commas=True)
    if outline.is_mediator(owner) and owner in outline.facts and outline.facts[owner].mediator:
        return Text((*(("the",) if determiner is None else determiner), *before, own))
    if owner is plan.subject and owner not in plan.stand_ins and owner.is_variable:
        return Text((*((Reference(owner, is_possessive=True),) if determiner is None else determiner), *before, own))
    is_name = owner.relation.kind == "entity" and determiner is None and len(nodes) > 1 and not before
    if is_name and plan.choose(owner, "owner of several", "'s", "of") == "'s":
        return Text((mention(plan, owner), "'s", own))
    return Text((*(("the",) if determiner is None else determiner), *before, own, "of", mention(plan, owner)))


def listing(plan: Planning, nodes: list[Node]) -> Part:
    """Values in a row. Neighbours that are attributes of one thing share one mention of it."""

    def owner(node: Node) -> Node:
        return node.meant.parent.meant if node.meant in plan.outline.absorbed else node

    parts = []
    for _, neighbours in groupby(nodes, owner):
        own = list(neighbours)
        if own[0].meant in plan.outline.absorbed:
            parts.append(Text((attributes(plan, [node.meant for node in own]),), tuple(own)))
        else:
            parts.append(operand(plan, own[0]) if len(nodes) > 1 else phrases.phrase(plan, own[0]))
    if len(parts) < len(nodes) and len(parts) > 1:  # lists within a list
        return Text((*(own for part in parts[:-1] for own in (Closed(part), ",", "and")), parts[-1]))
    return Coordination("and", tuple(parts), has_commas=True)


def operand(plan: Planning, node: Node) -> Part:
    """Within another value, one that has several parts stands in brackets."""
    own, name = phrases.phrase(plan, node), name_of(node)
    is_single = not name or is_aggregate(node) or name in ATTRIBUTES or node.operator.startswith("column")
    return own if is_single else Text(("(", own, ")"))


def function(plan: Planning, node: Node) -> Part:
    name, own = node.relation.words, arguments(node)
    if is_aggregate(node):
        return aggregate(plan, node)
    if name in LOGIC:
        return Text(("whether", sentence(plan, node)), is_clause=True)
    if name == "IF":
        parts: Parts = (
            operand(plan, own[1]),
            "if",
            Closed(sentence(plan, own[0])),
            ",",
            "and",
            "otherwise",
            operand(plan, own[2]),
        )
        return Text(parts, (node,))
    if name in LISTS:
        inner: list[Node] = [node]
        while name in "+*" and not own[0].original and name_of(own[0]) == name and not own[0].references:
            inner.append(own[0])
            own = arguments(own[0]) + own[1:]
        if name == "*" and len(own) == 2:
            parts = (Closed(operand(plan, own[0])), "times", operand(plan, own[1]))
        else:
            parts = ("the", *LISTS[name], "of", listing(plan, own))
        return Once(node, LISTS[name][-1:], Text(parts, tuple(inner)))
    words = FUNCTIONS[name, len(own)]
    filled = [operand(plan, own[word]) if isinstance(word, int) else word for word in words]
    text = Text((*map(Closed, filled[:-1]), filled[-1]), (node,))
    return text if name in ATTRIBUTES else Once(node, (RESULTS.get(name, "result"),), text)


def naming_edge(plan: Planning, member: Node) -> Node | None:
    """The edge from a member to its group's key, if the key's noun comes from it, and so has said it."""
    for child in member.children:
        if child.original and child.original.operator in ("root", "each") and not child.children and is_link(child):
            noun = plan.outline.attribute_noun(child)
            if noun and nouns.key_noun(plan, child.original) == noun and child.original is plan.key:
                return child
    return None


def members(plan: Planning, over: Node, determiner: Parts = ("the",), is_plural: bool = True) -> Part:
    """The things that an aggregate runs over."""
    member = over.meant if over.original and over.original.operator.startswith("over") else over
    if not member.is_variable:
        said = phrases.phrase(plan, member)
    else:
        key = naming_edge(plan, member) if determiner == ("the",) else None
        if key and key not in plan.taken:  # "its orders"
            plan.taken.add(key)
            determiner = (Text((Reference(key.meant, is_possessive=True),), (key,)),)
        own = phrases.described(plan, member, determiner, is_plural)
        if own.determiner == ("the",) and not (own.modifiers or own.complement):
            own.determiner = () if key else ("all",)
        said = Once(member, own.noun, own, is_plural=True)
    return Text((Closed(said), *IF_ANY) if over.operator == "over any" else (said,), (over,))


def aggregate(plan: Planning, node: Node, determiner: Parts = ("the",), counted: str = "number") -> Part:
    name, _, distinct = node.relation.words.partition(" ")
    over, own = collection(node), arguments(node)
    member = over.meant if over.original and over.original.operator.startswith("over") else over
    word = AGGREGATE_WORDS.get(name, "")
    if own and name in ("MAX", "MIN") and is_time(own[0]):
        word = "latest" if name == "MAX" else "earliest"
    noun = AGGREGATE_NOUNS.get(name, word)
    different = ("the", "different", "values", "of") if distinct else ()
    parts: Parts
    if not own:
        times = _times(plan, member) if member is over else None
        parts = (
            *determiner,
            counted,
            "of",
            Text(("times", "that", times), is_clause=True) if times else members(plan, over, ()),
        )
    elif own[0].meant is member:
        parts = (*determiner, noun, "of", *different, Text((members(plan, over),), (own[0],)))
    elif _is_attribute_of(plan, own[0].meant, member.meant):
        plan.stand_ins[member.meant], before = members(plan, over), plan.stand_ins.get(member.meant)
        if word and not distinct:
            said = attributes(plan, [own[0].meant], (word,), determiner)
        else:
            said = Text(
                (*determiner, noun, "of", attributes(plan, [own[0].meant], different[1:2], ("the",), is_plural=True))
            )
        del plan.stand_ins[member.meant]
        plan.stand_ins |= {member.meant: before} if before else {}
        parts = (Text((said,), (own[0],)),)
    else:
        values = ("values", "of") if name == "COUNT" else different
        parts = (*determiner, noun, ",", "over", members(plan, over), ",", "of", *values, phrases.phrase(plan, own[0]))
    return Once(node, (noun,), Text(parts, (node,)))


def across(plan: Planning, node: Node, determiner: Parts, measure: Parts = ()) -> Part | None:
    """A total or an average as the subject's own: "a total price of more than 5 across its orders"."""
    over, own = collection(node), arguments(node)
    value = own[0].meant if own else node
    if node.relation.words not in AGGREGATE_WORDS or value not in plan.outline.absorbed or value.parent is not over:
        return None
    if value.children or is_time(value):
        return None
    word = AGGREGATE_WORDS[node.relation.words]
    parts = (*determiner, word, *own_noun(plan, value), *measure, "across", members(plan, over))
    return Once(node, (word,), Text(parts, (node, own[0], value)))


def _times(plan: Planning, statement: Node) -> Part | None:
    """A counted mediator, as the sentence that holds so many times."""
    clause = whole_fact(plan, statement)
    return clause and Text((clause.subject, Form(clause, "predicate")))


def whole_fact(plan: Planning, statement: Node) -> Clause | None:
    """A mediator that is counted, said with all its roles. None if it is no mediator, or no pattern says it."""
    fact = plan.outline.counted_facts.get(statement)
    if not fact:
        return None
    return facts.statement(plan, fact, plan.pattern(statement, "main phrase", plan.fitting(fact, "predicate")))


def _is_attribute_of(plan: Planning, node: Node, owner: Node) -> bool:
    while node in plan.outline.absorbed:
        node = node.parent.meant
        if node is owner:
            return True
    return False


def statement(plan: Planning, node: Node) -> tuple[Part, Clause] | None:
    """A test as a subject and a clause, unless it joins or negates other tests."""
    name, own, says = name_of(node), arguments(node.meant), (node, node.meant)
    if not name:
        return phrases.phrase(plan, node), Clause("is", ("true",))
    if name in ("&&", "||", "!"):
        return None
    if name not in LOGIC:
        return operand(plan, node), Clause("is", ("true",))
    subject = phrases.phrase(plan, own[0])
    if name == "BOUND" or name in KINDS:
        return subject, Clause("is", KINDS.get(name, ("known",)), says=says)
    if name == "IN":
        if len(own) == 1:
            raise unsupported("IN with an empty list")
        return subject, Clause("is", (Coordination("or", tuple(operand(plan, value) for value in own[1:])),), says=says)
    verb, *rest = TESTS_OF_TIME[name] if name in TESTS_OF_TIME and any(map(is_time, own)) else TESTS[name]
    return subject, Clause(verb, (*rest, phrases.phrase(plan, own[1])), says=says)


def sentence(plan: Planning, node: Node) -> Part:
    """A condition, or a part of the pattern that hangs from no other, as a whole sentence."""
    if node.operator in ("where", "ask") and not name_of(node):
        return sentence_about(plan, node)
    if plain := statement(plan, node):
        return Text((plain[0], Form(plain[1], "predicate")))
    name = name_of(node)
    parts = [sentence(plan, own) for own in arguments(node.meant)]
    if name == "!":
        return Text(("it", "is", "not", "true", "that", "(", parts[0], ")"), (node, node.meant))
    inner = [
        Text(("(", part, ")")) if name_of(own) in ("&&", "||") else Closed(part)
        for own, part in zip(arguments(node.meant), parts)
    ]
    joined = tuple(word for part in inner for word in ("and" if name == "&&" else "or", part))[1:]
    return Text(joined, (node, node.meant))


def sentence_about(plan: Planning, node: Node) -> Part:
    if node.is_variable:
        return Text(("there", "is", phrases.described(plan, node, ("a",))))
    subject = reference(plan, node) if node.original else nouns.full_name(plan, node)
    predicates = phrases.coordinated(
        plan, node, clauses.predicates_of(plan, node), getattr(subject, "is_plural", False)
    )
    return Text((subject, predicates), is_clause=True)

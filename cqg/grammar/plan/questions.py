"""The whole question: for a node, for a count, for yes or no, or for a table of values."""

from dataclasses import replace

from cqg.grammar.forms import is_plural
from cqg.grammar.plan import clauses, expressions, groups, nouns, phrases
from cqg.grammar.plan.frames import Asking
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Clause, Closed, Form, Part, Parts, Question, Text, is_plain_noun
from cqg.grammar.template import COMMAND_END
from cqg.graph import Node

COMMANDS = ("name", "list", "give me", "tell me", "find", "show me")


def plan_question(plan: Planning, is_command: bool = False) -> Question:
    """A command is planned only where the question asks for one node, or counts it."""
    root = plan.outline.tree[0]
    says = (root, *plan.outline.silent.intersection(node for node in plan.outline.tree if node.relation.kind))
    mark = ""
    if root.having("each") or any(child.operator.startswith("column") for child in root.children):
        parts = _table(plan, root)
    elif _is_yes_or_no(root):
        parts = _yes_or_no(plan, root)
    else:
        counted = root.having("count")
        plan.subject = plan.key = node = counted[0] if counted else root
        closing = _closing(plan, root)
        if is_command and not root.having("as") and node not in plan.outline.counted_facts:
            parts, mark = (*_command(plan, node, bool(counted)), *closing), COMMAND_END
        else:
            parts = (*_for_node(plan, node, bool(counted)), *closing)
    return Question(parts, plan.subject, says, mark)


def _is_yes_or_no(node: Node) -> bool:
    """Its root is no thing, so whatever is said there is a sentence of its own."""
    return any(
        child.operator == "ask" or (child.meant is node.meant and _is_yes_or_no(child))
        for child in node.children
        if not child.original
    )


def _closing(plan: Planning, root: Node) -> Parts:
    """A limit, a ranking that no clause can say, and the language of the answer's names."""
    parts = [Text((",", "giving", "at most", limit.slot), (limit,)) for limit in root.having("limit")]
    for top in root.having("top"):
        if plan.subject is None or not groups.is_superlative(plan, top):
            plan.taken.add(top)
            parts.append(groups.order(plan, top))
    return *parts, *(Text((",", "with", "names", "in", own.slot), (own,)) for own in root.having("names in"))


def _for_node(plan: Planning, node: Node, is_count: bool) -> Parts:
    if clause := expressions.whole_fact(plan, node):
        return "how many", "times", Form(replace(clause, subject=None), "inverted", subject=clause.subject)
    opening: Parts = ()
    if names := phrases.excluded(plan, node):
        plan.taken.update(phrases.exclusions(node))
        # At the end, it could be taken for part of a description there.
        is_simple = not any(child.is_variable and not child.relation.is_mediator for child in phrases.told(plan, node))
        place = plan.choose(node, "exclusion", "first", "last") if is_simple else "first"
        if place == "last":
            return *_asked(plan, node, is_count), ",", *names
        opening = (*names, ",")
    return *opening, *_asked(plan, node, is_count)


def _asked(plan: Planning, node: Node, is_count: bool) -> Parts:
    asking = Asking(plan, node, is_count)
    functions = node.having("as")
    return asking.for_attribute(functions[0]) if functions else asking.question()


def _command(plan: Planning, node: Node, is_count: bool) -> Parts:
    if is_count:
        opening = plan.choose(node, "command", "count the", "give the number of", "find the number of").split()
        return *opening, phrases.described(plan, node, (), is_plural=True)
    is_one = any(map(clauses.is_ranking, phrases.told(plan, node))) or plan.outline.is_value(node)
    verb = plan.choose(node, "command", *(COMMANDS[2:] if plan.outline.is_value(node) else COMMANDS))
    many = not is_one and (verb == "list" or not phrases.is_unique(plan, node))
    return *("name" if verb == "list" and is_one else verb).split(), phrases.described(
        plan, node, ("the",), many or None
    )


def _yes_or_no(plan: Planning, root: Node) -> Parts:
    told = phrases.told(plan, root)
    only = told[0] if len(told) == 1 else None
    if only and only.operator == "ask" and only.is_variable:
        plan.subject = only
        return "is", "there", phrases.described(plan, only, ("a",))
    if only and (plain := _statement(plan, only)):
        return _asked_whether(plan, only, *plain)
    return "is", "it", "true", "that", _sentences(plan, root)


def _asked_whether(plan: Planning, node: Node, subject: Part, clause: Clause) -> Parts:
    frames = ["inverted"] if clause.gap else ["inverted", "true that"]
    # "Is the area of Chile 5?" takes an attribute that is plainly a value or a name.
    noun = clause.whose[: clause.whose.index("is")] if "is" in clause.whose else ()
    if noun and not clause.is_negated and not clause.gap and is_plain_noun(noun):
        frames += ["attribute", "attribute that"]
    frame = plan.choose(node, "whether", *frames)
    if frame == "inverted":
        return (Form(clause, "inverted", is_person=False, subject=subject),)
    if frame == "true that":
        return "is", "it", "true", "that", subject, Form(clause, "predicate", is_plural(subject))
    attribute, value = Text(("the", *noun, "of", subject), clause.says), clause.whose[len(noun) + 1 :]
    is_amount = any(own.relation.kind == "number" and not own.operator for own in node.subtree())
    if frame == "attribute":
        if any(own.relation.kind == "entity" for own in node.subtree() if own is not node):  # not "of Chile Santiago"
            attribute = Text((subject, "'s", *noun), clause.says)
        return "is", attribute, *(("equal", "to") if is_amount else ()), *value
    return "is", "it", "true", "that", attribute, "equals" if is_amount else "is", *value


def _statement(plan: Planning, node: Node) -> tuple[Part, Clause] | None:
    """One subject and one clause, which can be turned into a question."""
    if node.operator in ("where", "ask") and expressions.name_of(node):
        return expressions.statement(plan, node)
    if node.operator == "not" and len(node.children) == 1 and node.children[0].operator == "ask":
        (inner,) = node.children
        plain = _statement(plan, inner)
        clause = plain and clauses.negated(plain[1], inner.children[0])
        return (plain[0], replace(clause, says=(*clause.says, node))) if plain and clause else None
    if node.operator != "ask" or node.is_variable or expressions.name_of(node):
        return None
    told = phrases.told(plan, node)
    if len(told) != 1 or told[0].operator in ("either", "optional"):
        return None
    return nouns.full_name(plan, node), clauses.predicate(plan, told[0])


def _sentences(plan: Planning, scope: Node) -> Part:
    parts = [_sentence(plan, child) for child in phrases.told(plan, scope)]
    return Text((*(own for part in parts[:-1] for own in (part, ",", "and", "that")), parts[-1]), (scope,))


def _sentence(plan: Planning, node: Node) -> Part:
    if node.operator == "not":
        if (plain := _statement(plan, node)) and not plain[1].gap:
            return Text((plain[0], Form(plain[1], "predicate", is_plural(plain[0]))))
        return Text(("it", "is", "not", "true", "that", "(", _sentences(plan, node), ")"))
    if node.operator == "either":
        branches = [
            Text(("(", _sentences(plan, own), ")"))
            if len(own.children) > 1 or own.having("either")
            else _sentences(plan, own)
            for own in node.children
        ]
        joined = [own for part in branches for own in (",", "or", "else", part)]
        return Text(("either", *joined[3:]), (node,))
    return expressions.sentence(plan, node)


def _table(plan: Planning, root: Node) -> Parts:
    subjects = root.having("each")
    columns = [child for child in root.children if child.operator.startswith("column")]
    variables = [own for own in subjects if own.is_variable]
    plan.subject = plan.key = subject = variables[0] if len(variables) == 1 else None
    closing = _closing(plan, root)
    conditions = [
        own
        for own in plan.outline.spoken(root)
        if own.operator in ("where", "top", "not", "either") and own not in plan.taken
    ]
    given = [own for own in subjects if not own.is_variable and phrases.told(plan, own)]
    opening: Parts = tuple(
        part for own in given for part in ("given", "that", expressions.sentence_about(plan, own), ",")
    )
    named = Text((), tuple(own for own in subjects if not own.is_variable))
    if subject:
        plan.added[subject] = conditions
        return named, *opening, *_for_subject(plan, subject, columns), *closing
    for at, own in enumerate(variables):
        opening += (
            "and" if at else "for",
            Closed(phrases.described(plan, own, ("each",)))
            if at + 1 < len(variables)
            else phrases.described(plan, own, ("each",)),
        )
    if variables:
        opening += (",",)
    for own in conditions:
        opening += ("where", _sentence(plan, own), ",")
    is_implied = [own.meant for own in columns[: len(variables)]] == variables and len(columns) > len(variables)
    asked = columns[len(variables) :] if is_implied else columns
    return named, *opening, Text(_what(plan, asked), tuple(columns[: len(columns) - len(asked)])), *closing


def _what(plan: Planning, columns: list[Node]) -> Parts:
    are_people = all(own.original and nouns.is_person(plan, own) for own in columns)
    return "who" if are_people else "what", "are" if len(columns) > 1 else "is", expressions.listing(plan, columns)


def _for_subject(plan: Planning, subject: Node, columns: list[Node]) -> Parts:
    outline = plan.outline
    is_selected = columns[0].meant is subject
    asked = columns[1:] if is_selected else columns
    selected = Text((), (columns[0],) if is_selected else ())
    is_grouped = any(expressions.is_aggregate(own) for column in asked for own in column.meant.subtree())
    if is_selected and (plan.added[subject] or not is_grouped):
        return selected, *_for_node(plan, subject, False), ",", "and", *_what(plan, asked)
    is_ranked = any(map(clauses.is_ranking, phrases.told(plan, subject)))
    each = ("the",) if is_ranked else ("each",)
    if is_selected and (parts := _for_each_group(plan, subject, asked)):
        return selected, *parts
    if all(own.meant in outline.absorbed and own.meant.parent.meant is subject for own in asked) and not is_selected:
        plan.stand_ins[subject] = phrases.described(plan, subject, each)
        return _what(plan, asked)
    is_unnamed = is_grouped and not is_selected and not any(own.meant in outline.absorbed for own in asked)
    aside = ("(", "without", "naming", "it", ")") if is_unnamed else ()
    return selected, "for", phrases.described(plan, subject, each), *aside, ",", *_what(plan, asked)


def _for_each_group(plan: Planning, key: Node, asked: list[Node]) -> Parts:
    """The short way, where one fact joins each member to a key of which nothing else is said: "… per department"."""
    is_bare = not (phrases.told(plan, key) or key.having("one of")) and plan.outline.absorbed.isdisjoint(key.children)
    if not is_bare or len(key.references) != 2 or len(asked) != 1 or not expressions.is_aggregate(asked[0]):
        return ()
    over = expressions.collection(asked[0].meant)
    reference = next(own for own in key.references if not own.operator.startswith("column"))
    holder = reference.parent.parent if reference.parent.relation.is_mediator else reference.parent
    if holder is not over or over.operator != "over" or not over.is_variable:
        return ()
    opening: Parts = ()
    closing: Parts = ()
    if expressions.naming_edge(plan, over):
        plan.taken.add(reference)
        if phrases.told(plan, over):
            opening = (Text(("for", phrases.bare_phrase(plan, key, ("each",)), ","), (reference,)),)
        else:
            closing = (Text((phrases.bare_phrase(plan, key, ("per",)),), (reference,)),)
    else:
        plan.stand_ins[key] = phrases.described(plan, key, ("each",))
    if expressions.name_of(asked[0]) == "COUNT" and not expressions.arguments(asked[0].meant):
        plan.subject = over
        return *opening, Text(_for_node(plan, over, True), (asked[0],)), *closing
    return *opening, *_what(plan, asked), *closing

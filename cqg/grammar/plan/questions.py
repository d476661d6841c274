"""The whole question: for a node, for a count, for yes or no, or for a table of values."""

from typing import Final

from cqg.grammar.forms import is_plural
from cqg.grammar.plan import clauses, expressions, groups, nouns, phrases, tables
from cqg.grammar.plan.frames import Asking
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Clause, Form, Part, Parts, Question, Text, is_plain_noun
from cqg.grammar.template import COMMAND_END
from cqg.graph import Node

COMMANDS: Final = ("name", "list", "give me", "tell me", "find", "show me")
REQUESTS: Final = ("can you tell me", "do you know")  # commands that end as questions do


def plan_question(plan: Planning, is_command: bool = False) -> Question:
    """A command is planned only where the question asks for one node, or counts it."""
    root = plan.outline.tree[0]
    says = (root, *plan.outline.silent.intersection(node for node in plan.outline.tree if node.relation.kind))
    mark = ""
    if root.having("each") or any(child.operator.startswith("column") for child in root.children):
        parts = tables.table(plan, root)
    elif _is_yes_or_no(root):
        parts = _yes_or_no(plan, root)
    else:
        counted = root.having("count")
        plan.subject = plan.key = node = counted[0] if counted else root
        if not counted and (few := _a_few(plan, root)):
            return Question(few, root, says)
        ending = closing(plan, root)
        # Not "List the things that …".
        is_vague = is_command and plan.is_draw and not (nouns.noun_of(plan, node) or phrases.has_head(plan, node))
        if is_command and not is_vague and not root.having("as") and node not in plan.outline.counted_facts:
            parts = (*_command(plan, node, bool(counted)), *ending)
            mark = "" if parts[1] == "you" else COMMAND_END
        else:
            parts, mark = (*for_node(plan, node, bool(counted)), *ending), plan.mark
    return Question(parts, plan.subject, says, mark)


def _is_yes_or_no(node: Node) -> bool:
    """Its root is no thing, so whatever is said there is a sentence of its own."""
    return any(
        child.operator == "ask" or (child.meant is node.meant and _is_yes_or_no(child))
        for child in node.children
        if not child.original
    )


def closing(plan: Planning, root: Node) -> Parts:
    """A limit, a ranking that no clause can say, and the language of the answer's names."""
    parts = [Text((",", "giving", "at most", limit.slot), (limit,)) for limit in root.having("limit")]
    for top in root.having("top"):
        if plan.subject is None or not groups.is_superlative(plan, top):
            plan.taken.add(top)
            parts.append(groups.order(plan, top))
    return *parts, *(Text((",", "with", "names", "in", own.slot), (own,)) for own in root.having("names in"))


def for_node(plan: Planning, node: Node, is_count: bool) -> Parts:
    if clause := expressions.whole_fact(plan, node):
        return "how many", "times", Form(clause.with_subject(None), "inverted", subject=clause.subject)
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


def _a_few(plan: Planning, root: Node) -> Parts:
    """ "Can you name up to 5 rivers in Chile?", for a limit that takes any few."""
    limits = root.having("limit")
    if not limits or root.having("as", "top", "names in", "one of", "!=") or not phrases.told(plan, root):
        return ()
    if not (nouns.noun_of(plan, root) or phrases.has_head(plan, root)):
        return ()
    amount = Text(("up", "to", limits[0].slot), (limits[0],))
    return "can", "you", plan.choose(root, "few", "name", "list"), phrases.described(plan, root, (amount,), True)


def _command(plan: Planning, node: Node, is_count: bool) -> Parts:
    if is_count:
        opening = plan.choose(node, "command", "count the", "give me the number of").split()
        return *opening, phrases.described(plan, node, (), is_plural=True)
    if top := phrases.leaders_of(plan, node):
        return *plan.choose(node, "command", *COMMANDS).split(), phrases.leaders(plan, node, top, "the")
    is_value = plan.outline.is_value(node)
    is_one = is_value or any(map(clauses.is_ranking, phrases.told(plan, node))) or phrases.is_unique(plan, node)
    verbs = COMMANDS[2:] if is_value else tuple([verb for verb in COMMANDS if verb != "list" or not is_one])
    verb = plan.choose(node, "command", *verbs, *(REQUESTS if plan.is_draw and is_one else ()))
    return *verb.split(), phrases.described(plan, node, ("the",), None if is_one else True)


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
        is_name = [own.relation.kind for own in node.subtree()[1:]] == ["entity"]
        frames = ["role", *frames] if is_name and not plan.is_styled else [*frames, "attribute", "attribute that"]
    frame = plan.choose(node, "whether", *frames)
    if frame == "inverted":
        return (Form(clause, "inverted", is_person=False, subject=subject),)
    if frame == "true that":
        return "is", "it", "true", "that", subject, Form(clause, "predicate", is_plural(subject))
    attribute, value = Text(("the", *noun, "of", subject), clause.says), clause.whose[len(noun) + 1 :]
    if frame == "role":  # "Is Ada the mayor of Oslo?"
        return "is", *value, attribute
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
        return (plain[0], clause.but(says=(*clause.says, node))) if plain and clause else None
    if node.operator != "ask" or node.is_variable or expressions.name_of(node):
        return None
    told = phrases.told(plan, node)
    if len(told) != 1 or told[0].operator in ("either", "optional"):
        return None
    return nouns.full_name(plan, node), clauses.predicate(plan, told[0])


def _sentences(plan: Planning, scope: Node) -> Part:
    parts = [sentence(plan, child) for child in phrases.told(plan, scope)]
    return Text((*(own for part in parts[:-1] for own in (part, ",", "and", "that")), parts[-1]), (scope,))


def sentence(plan: Planning, node: Node) -> Part:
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

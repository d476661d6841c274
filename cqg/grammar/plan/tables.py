"""Questions for several values at once, or for a value of each of several things."""

from cqg import english
from cqg.grammar.match import Fact
from cqg.grammar.notation import ADJUNCT, NOUN, STATEMENT
from cqg.grammar.phrasebook import role_in_mediator
from cqg.grammar.plan import clauses, expressions, nouns, phrases, questions
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Closed, Coordination, Parts, Text
from cqg.graph import Node


def table(plan: Planning, root: Node) -> Parts:
    subjects = root.having("each")
    columns = [child for child in root.children if child.operator.startswith("column")]
    variables = [own for own in subjects if own.is_variable]
    plan.subject = plan.key = subject = variables[0] if len(variables) == 1 else None
    closing = questions.closing(plan, root)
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
        opening += ("where", questions.sentence(plan, own), ",")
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
        plan.is_followed_up = bool(_follow_ups(plan, subject, asked))
        question = questions.for_node(plan, subject, False)
        return selected, *question, ",", "and", *(_follow_ups(plan, subject, asked) or _what(plan, asked))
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


def _follow_ups(plan: Planning, subject: Node, columns: list[Node]) -> Parts:
    """What else is asked of the statement that the subject is part of, in few words: "when", "for what work"."""
    said = [_follow_up(plan, subject, column.meant) for column in columns]
    if not all(said) or len(set(said)) < len(said):
        return ()
    return (Coordination("and", tuple(Text(own, (c, c.meant)) for own, c in zip(said, columns)), has_commas=True),)


def _follow_up(plan: Planning, subject: Node, node: Node) -> Parts:
    statement, outline = node.parent, plan.outline
    fact = outline.facts.get(statement)
    if not fact or statement.parent is not subject or not fact.mediator or node.children or not node.is_variable:
        return ()
    if node not in outline.absorbed:
        noun = nouns.noun_of(plan, node)
        if outline.is_asked_next(node):
            return _for_value(plan, fact, node)
        return ("which", *noun) if noun and fact.parts.get("o") is node else ()
    role, noun = role_in_mediator(node.relation, leads_in=False), outline.attribute_noun(node)
    is_person = nouns.PERSON in [own.words for own in fact.patterns if own.mark == NOUN and own.about == role]
    for adjunct in fact.patterns:
        *before, spot = adjunct.words
        if adjunct.mark != ADJUNCT or adjunct.is_loose or adjunct.spots.keys() != {role} or isinstance(spot, str):
            continue
        if node.relation.is_time and subject.is_time:  # "When did it start, and until when?" would not do
            return ("when", "did", "that", noun[0]) if noun[0] in ("start", "end") else ()
        if before and before[0] not in english.ALL_PREPOSITIONS:
            return ("from", "when") if before == ["starting"] else _what_is(fact, noun, is_person)
        if node.relation.is_time:
            return *before, "when"
        if spot.preposition:
            return *before, "where"
        if len(before) == 1 and before[0] not in ("after", "before") and not english.is_person_noun(noun):
            return (before[0], "whom") if is_person else (before[0], "what", *noun)
    return _what_is(fact, noun, is_person)


def _for_value(plan: Planning, fact: Fact, value: Node) -> Parts:
    """ "And which team?" If the question has not spoken of the value, "and for which team?" """
    noun, is_person = nouns.noun_of(plan, value), nouns.is_person(plan, value)
    is_telling = noun not in ((), nouns.PERSON)
    if value in plan.phrases:
        return ("which", *noun) if is_telling else ("who" if is_person else "what",)
    plain = [own for own in fact.patterns if own.mark == STATEMENT and own.about == "s" and "o" in own.spots]
    for pattern in [own for own in plain if not own.is_loose and own.words[1] != "has"][:3]:
        spot = pattern.spots["o"]
        before = spot.preposition or pattern.words[pattern.words.index(spot) - 1]
        if before in ("for", "at", "to", "with") and (is_telling or is_person):
            return (before, "which", *noun) if is_telling else (before, "whom")
    return _what_is(fact, fact.noun_of("o") or noun or fact.label, is_person)


def _what_is(fact: Fact, noun: english.Words, is_person: bool) -> Parts:
    is_past = any(pattern.is_past for pattern in fact.fitting("main")[:1])
    return "who" if is_person or english.is_person_noun(noun) else "what", "was" if is_past else "is", "the", *noun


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
        return *opening, Text(questions.for_node(plan, over, True), (asked[0],)), *closing
    return *opening, *_what(plan, asked), *closing

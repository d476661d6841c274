"""Fills a pattern with the parts of its fact."""

from typing import Final

from cqg import english
from cqg.english.respelling import ADJECTIVE
from cqg.grammar.forms import PLURALS, ending
from cqg.grammar.match import Fact
from cqg.grammar.notation import (
    BESIDE_ROLES,
    COMMAND_VERBS,
    IDIOM,
    LABEL,
    NOUN,
    OPEN_IDIOM,
    PREMODIFIER,
    STATEMENT,
    Pattern,
    Spot,
)
from cqg.grammar.outline import is_comparison
from cqg.grammar.plan import clauses, comparisons, nouns, phrases
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import (
    Clause,
    Closed,
    Ending,
    Form,
    Fragment,
    Gap,
    NounPhrase,
    Part,
    Parts,
    Pronoun,
    Reference,
    Text,
)
from cqg.grammar.template import CASUAL_END, COMMAND_END
from cqg.graph import Node

REPEATS: Final = {
    "once": ("directly",),
    "+": ("directly", "or", "indirectly"),
    "*": ("(", "in", "zero", "or", "more", "steps", ")"),
    "?": ("(", "in", "at most", "one", "step", ")"),
    "if any": ("(", "if", "at", "all", ")"),
}


def say(plan: Planning, fact: Fact, pattern: Pattern) -> Clause | Fragment:
    if pattern.mark == STATEMENT:
        return statement(plan, fact, pattern)
    return fragment(plan, fact, pattern)


def fragment(plan: Planning, fact: Fact, pattern: Pattern, beside: Part = None) -> Fragment:
    """Of a pattern that is no statement. `beside` fills an idiom's place for a class, or for "first" or "last"."""
    _, extra = _adjuncts(plan, fact, pattern)
    words: Parts = pattern.words
    if beside:
        words = tuple([beside if isinstance(word, Spot) and word.role in BESIDE_ROLES else word for word in words])
    if pattern.mark == PREMODIFIER and isinstance(words[0], Spot) and words[0].takes == "rank":
        return Fragment(phrases.ORDINAL, Text((comparisons.ordinal(plan, fact.parts[words[0].role]),), fact.nodes))
    if pattern.mark in (IDIOM, OPEN_IDIOM):
        plan.mark = CASUAL_END if pattern.is_terse else COMMAND_END if pattern.words[0] in COMMAND_VERBS else ""
    parts = _ending(plan, fact, words, (*extra, "now") if fact.is_now else extra)
    if pattern.mark in (IDIOM, OPEN_IDIOM):
        parts = _agreeing(parts, beside)
    return Fragment(pattern.mark, Text(parts, fact.nodes))


def _agreeing(parts: Parts, asked: Part) -> Parts:
    """An idiom is written for one thing, and may be about several: "where are films by Ada set"."""
    agreed = list(parts)
    for at, part in enumerate(parts):
        if at and isinstance(part, NounPhrase) and part.is_plural and part is not asked:
            verb = at - 1 if _is_singular_verb(parts[at - 1]) else at + 1
            if verb < len(parts) and _is_singular_verb(parts[verb]):
                agreed[verb] = PLURALS[parts[verb]]
            agreed[at:] = ["their" if own == "its" else own for own in agreed[at:]]
    return tuple(agreed)


def _is_singular_verb(part: Part) -> bool:
    return type(part) is str and part in PLURALS


def statement(plan: Planning, fact: Fact, pattern: Pattern) -> Clause:
    before, extra = _adjuncts(plan, fact, pattern)
    is_now, says = fact.is_now, fact.nodes
    words: Parts = pattern.words
    if "its" in words:
        words = tuple([Pronoun.POSSESSIVE if word == "its" else word for word in words])
    if fact.is_attribute(pattern):
        noun = (*(("current",) if is_now else ()), *_filled(plan, fact, pattern.noun))
        clause = attribute(plan, fact.parts[pattern.about], noun, pattern.words[2] == "the", before)
        if fact.repeat == "if any":
            rest = Text(("either", "no", *noun, "or", *clause.rest))
            clause = clause.but(rest=(rest,), whose=())
        elif fact.repeat:
            clause = clause.but(adverb=REPEATS[fact.repeat], whose=())
        whose = clause.whose and _followed(clause.whose, extra)
        return clause.but(rest=_followed(clause.rest, extra), whose=whose, says=(*clause.says, *says))
    clause = _verb(pattern, is_now)
    clause.says, clause.adverb = says, (*pattern.adverb, *REPEATS.get(fact.repeat, ()))
    if is_now and pattern.noun:
        before = (*before, "current")
    elif is_now and not _is_open(fact, words[-1]) and plan.choose(says[0], "now", "currently", "now") == "now":
        extra = (*extra, "now")
    elif is_now:
        clause.adverb += ("currently",)
    if pattern.about == fact.own and pattern.noun:
        article = "the" if before else pattern.words[2]
        complement = _ending(plan, fact, words[-2:], extra)
        clause.role = NounPhrase(_filled(plan, fact, pattern.noun), (article,), before, complement)
    elif pattern.about == fact.own and fact.own:
        clause.rest = _ending(plan, fact, words[2:], extra)
    else:
        _around_gap(plan, fact, clause, (*words[:3], *before, *words[3:]), extra)
    return clause


def _verb(pattern: Pattern, is_now: bool) -> Clause:
    verb, _, base = str(pattern.words[1]).partition("/")
    if is_now and (base or verb == "was"):
        return Clause(english.conjugate(base or "be", "present"), ())
    return Clause(
        verb if pattern.about or base else english.conjugate(verb, "present"), (), base=base
    )  # "people speak"


def _around_gap(plan: Planning, fact: Fact, clause: Clause, words: Parts, extra: Parts) -> None:
    """Completes a clause whose subject is another than the node. A fact that is said for its own sake has no gap."""
    clause.subject = Text(words[:1], is_plural=True) if isinstance(words[0], str) else _spot(plan, fact, words[0])
    if not fact.own:
        clause.rest = _ending(plan, fact, words[2:], extra)
        return
    at, spot = next((at, own) for at, own in enumerate(words) if isinstance(own, Spot) and own.role == fact.own)
    clause.rest = _filled(
        plan, fact, words[2:at], is_followed=any(isinstance(own, Spot) for own in words[at + 1 :]) or bool(extra)
    )
    clause.tail = _ending(plan, fact, words[at + 1 :], extra)
    clause.gap = Gap(spot.preposition, spot.preposition and ("when" if spot.preposition == "on" else "where"))


def _is_open(fact: Fact, word: Part) -> bool:
    return isinstance(word, Spot) and word.role in fact.fillers and fact.fillers[word.role].is_described


def _followed(parts: Parts, more: Parts) -> Parts:
    return (*parts[:-1], Closed(parts[-1]), *more) if parts and more else (*parts, *more)


def _ending(plan: Planning, fact: Fact, words: Parts, extra: Parts) -> Parts:
    """What is added goes before a last phrase that would swallow it: "in 2010 for the team that"."""
    if extra and words and _is_open(fact, words[-1]):
        moved = 2 if len(words) > 1 and words[-2] in english.PREPOSITIONS else 1 if words[-1].preposition else 0
        if moved:
            return (
                *_followed(_filled(plan, fact, words[:-moved]), _followed(extra, _filled(plan, fact, words[-moved:]))),
            )
    return _followed(_filled(plan, fact, words), extra)


def _filled(plan: Planning, fact: Fact, words: Parts, is_followed: bool = False) -> Parts:
    parts: list[Part] = []
    for at, word in enumerate(words, 1):
        if not isinstance(word, Spot):
            parts += fact.label if word == LABEL else (word,)
        elif _is_open(fact, word) and (is_followed or any(isinstance(own, Spot) for own in words[at:])):
            parts.append(Closed(_spot(plan, fact, word)))
        else:
            parts.append(_spot(plan, fact, word, is_first=at == 1))
    return tuple(parts)


def _spot(plan: Planning, fact: Fact, spot: Spot, is_first: bool = False) -> Part:
    """`is_first` says that it comes right after the verb."""
    preposition = (spot.preposition,) if spot.preposition else ()
    if spot.role not in fact.parts:
        known = [own.words for own in fact.patterns if own.mark == NOUN and own.about == spot.role and not own.spots]
        noun = known[0] if known else () if spot.role in "so" else spot.role.rstrip("2").split("_")
        return Text((*preposition, NounPhrase(tuple(map(str, noun)), ("a",))))
    node, filler = fact.parts[spot.role], fact.fillers[spot.role]
    if spot.takes[0] == "=":
        return Text((), (node,))
    if spot.takes == "adjective":
        return Text((ADJECTIVE, node.slot), (node,))
    is_fit = spot.preposition == "on" if filler.is_time else not spot.preposition
    if filler.state == "compared" and is_fit:
        return comparisons.tests(plan, node, "amount" if spot.takes == "amount" else "object" if is_first else "value")
    if filler.state == "ranked" and (is_fit if filler.is_time else spot.takes == "amount"):
        return comparisons.ranking_adverb(plan, node)
    if preposition and node.relation.kind in ("year", "date"):
        preposition = ("in",) if node.relation.kind == "year" else ("on",)
    elif preposition == ("on",) and node.relation.kind == "number":  # a year without its datatype
        preposition = ("in",)
    if twin := plan.outline.twins.get(node):
        both = ("both",) if node.scope.operator == "not" else plan.choose(node, "both", "both", "").split()
        names = phrases.phrase(plan, node), "and", phrases.phrase(plan, twin)
        return Text((*preposition, *both, *names), (twin, twin.parent) if fact.mediator else (), is_plural=True)
    own = nouns.bare_name(plan, node) if spot.takes == "name" else phrases.phrase(plan, node)
    return Text((*preposition, own)) if preposition else own


def _adjuncts(plan: Planning, fact: Fact, pattern: Pattern) -> tuple[Parts, Parts]:
    """For the parts that a pattern leaves out: words for its noun, and words for its end."""
    before: Parts = ()
    found: list[tuple[bool, Part]] = []
    for role, node in fact.parts.items():
        if role in pattern.spots or role in ("s", "o"):  # a pattern leaves these out only where they say nothing
            continue
        options = {adjunct.key: adjunct for adjunct in fact.adjuncts(role, plan.is_draw)}
        if options and pattern.noun and fact.fillers[role].state == "ranked":
            before += (comparisons.ordinal(plan, node),)
        elif options:
            found.append((node.relation.is_time, Text(_filled(plan, fact, plan.pick(node, "adjunct", options).words))))
        else:
            found.append((node.relation.is_time, _by_label(plan, ("with",), node, role)))
    for extra in fact.extras:
        if extra.operator == "if any":
            opening: Parts = ("with", "either", "no", *plan.outline.attribute_noun(extra), "or")
            found.append((True, _by_label(plan, opening, extra, "")))
            continue
        opening = ("without",) if extra.operator == "not" else ("optionally", "with")
        found.append(
            (True, Text((_by_label(plan, opening, extra.children[0], ""),) if extra.children else (), (extra,)))
        )
    if fact.during and fact.during.relation.kind != "now":
        found.append((True, comparisons.comparison(plan, fact.during)))
    found.sort(key=lambda entry: (ending(entry[1]) == Ending.CLAUSE, entry[0]))
    parts = [part for _, part in found]
    return before, (*map(Closed, parts[:-1]), *parts[-1:])


def _by_label(plan: Planning, opening: Parts, node: Node, role: str) -> Text:
    noun = plan.outline.attribute_noun(node) or tuple(role.rstrip("2").split("_"))
    clause = attribute(plan, node, noun, True)
    return Text((*opening, *("the" if part is Pronoun.POSSESSIVE else part for part in clause.rest)), clause.says)


def attribute(plan: Planning, node: Node, noun: Parts, is_only: bool, before: Parts = ()) -> Clause:
    """The parent has this node as its `noun`."""
    outline = plan.outline
    if node in plan.counted or node in outline.pairs:
        counted = phrases.phrase(plan, node)
        if not counted.noun or not nouns.class_of(node):
            return Clause("has", (counted.but(noun=noun),))
        return Clause(
            "has",
            (counted,)
            if counted.noun == noun
            else (Closed(counted), "as", Pronoun.POSSESSIVE, NounPhrase(noun, is_plural=True)),
        )
    if not node.is_variable or type(phrases.phrase(plan, node) if node.having("one of") else None) is Text:
        return _named_attribute(plan, node, (*before, *noun), is_only)
    children = outline.spoken(node)
    whole = phrases.bare_phrase(plan, node, ("a",)).but(noun=noun, before=before)
    if len(children) == 1 and children[0].operator in ("max", "min"):
        whole.determiner, whole.is_plural = (
            (comparisons.superlative(plan, children[0]),),
            comparisons.is_one_of(plan, children[0]) or None,
        )
        return Clause(
            "has", (whole, "overall") if children[0].children else (whole,), says=tuple(children[0].subtree())
        )
    if children and all(map(is_comparison, children)):
        tests = comparisons.tests(plan, node)
        whole.complement = *plan.choose(node, "of", *comparisons.links_to(tests)).split(), tests
        is_plain = node not in outline.referred and len(children) == len(node.children)
        return Clause("has", (whole,), whose=(*before, *noun, "is", tests) if is_plain else ())
    if len(children) == 1 and not before and (tested := _by_text_test(plan, node, noun)):
        return tested
    class_, said = nouns.class_of(node), clauses.predicates_by_child(plan, node)
    if class_ and nouns.class_noun(plan, class_) != noun:
        said = {class_: clauses.predicate(plan, class_)} | said
    whose: Parts = ()
    if (
        len(said) == 1
        and not whole.complement
        and node not in outline.referred
        and outline.absorbed.isdisjoint(node.children)
    ):
        (only,) = said.values()
        if not only.gap:
            whose = (Text((*before, *noun), whole.says), Form(only, "predicate", False, whole.is_person))
    whole.modifiers = phrases.relatives(plan, node, dict(said))
    return Clause("has", (whole,), whose=whose)


def _by_text_test(plan: Planning, node: Node, noun: Parts) -> Clause | None:
    """ "Has "x" in its title", or of a name just "starts with "x"". None for the plain way."""
    test, *others = node.children
    if others or node in plan.outline.referred or test.relation.kind != "piece" or test.children or not plan.is_draw:
        return None
    ways = ["plain", "in its"] if test.operator == "contains" else ["plain"]
    if noun in nouns.NAMES and test.operator in ("starts", "ends"):
        ways.append("itself")
    way = plan.choose(node, "tested text", *ways)
    if way == "in its":
        return Clause("has", (phrases.phrase(plan, test), "in", Pronoun.POSSESSIVE, *noun), says=(node,))
    if way == "itself":
        return clauses.predicate(plan, test).but(says=(node, test))
    return None


def _named_attribute(plan: Planning, node: Node, noun: Parts, is_only: bool) -> Clause:
    relation = node.relation
    if (
        node.original
        and node.meant not in plan.stand_ins
        and node.meant.operator in ("root", "each")
        and not node.children
        and nouns.key_noun(plan, node.meant)[-len(noun) :] == noun
    ):
        # Not "has that department as its department".
        return Clause("has", (Text((Reference(node.meant, needs_noun=True),), (node,)),))
    is_plain = bool(relation.kind) and not plan.outline.spoken(node)
    value = nouns.full_name(plan, node, may_have_noun=False) if is_plain else phrases.phrase(plan, node)
    forms: dict[str, Parts] = {}
    if is_plain and relation.kind in ("number", "date", "year"):
        forms["of"] = (NounPhrase(noun, ("a",), complement=("in" if relation.kind == "year" else "of", value)),)
    elif is_only:
        forms["as its"] = value, "as", Pronoun.POSSESSIVE, *noun
    if is_plain and relation.kind in ("text", "piece"):
        forms = {"the": ("the", *noun, value), "of": ("a", *noun, "of", value)}
    elif is_plain and relation.kind == "entity":
        name = nouns.bare_name(plan, node)
        forms = forms or {"as a": (value, "as", "a", *noun)}
        if plan.is_styled:
            forms |= {word: ("a", *noun, word, name) for word in ("named", "called")} | {"the": ("the", *noun, name)}
    rest = plan.pick(node, "attribute", forms or {"": (value, "as", "a", *noun)})
    return Clause("has", rest, whose=(*noun, "is", value) if is_only else ())

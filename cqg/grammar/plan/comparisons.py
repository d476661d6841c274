"""Comparisons and superlatives."""

from typing import Final, Literal

from cqg.grammar.match import Fact, Use
from cqg.grammar.operators import operator_words
from cqg.grammar.plan import nouns, phrases
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Clause, Closed, Fragment, Parts, Text
from cqg.graph import Node

# "a size larger than", "priced at more than", "more than 3 rooms", "earns more than"
Place = Literal["attribute", "value", "amount", "object"]
COMPARATIVES: Final = {
    "less": ("less than", "lower than", "smaller than", "under", "below"),
    "more": ("more than", "greater than", "higher than", "larger than", "over", "above"),
    "before": ("before", "prior to", "earlier than"),
    "after": ("after", "later than"),
}
OF_AMOUNTS: Final = {"less": ("fewer than", "less than", "under"), "more": ("more than", "over")}
OF_SIZE: Final = ("lower than", "smaller than", "greater than", "higher than", "larger than")  # no verb's object
SUPERLATIVES: Final = {
    "largest": ("largest", "highest", "biggest", "greatest"),
    "smallest": ("smallest", "lowest"),
    "latest": ("latest", "most recent"),
    "earliest": ("earliest",),
}
ADVERBS: Final = {"latest": ("most recently", "last"), "earliest": ("first", "earliest")}
ORDINALS: Final = {"latest": ("most recent", "last", "latest"), "earliest": ("first", "earliest")}
LASTING: Final = {"lasting into": ("during", "in"), "lasting past": ("at some point in", "in", "during")}
# A later time is less long ago.
AGO: Final = {">=": ("at most",), "<": ("more", "than"), "<=": ("at least",), "=": ("exactly",)}


def operator_word(node: Node) -> str:
    return next(iter(operator_words(node.relation, node.parent.meant.is_time)), "")


def comparison(plan: Planning, node: Node, place: Place = "attribute") -> Text:
    is_amount = place == "amount"
    word, kind, operator = operator_word(node), node.relation.kind, node.relation.directed
    if kind in ("ago", "years ago"):
        if operator == ">":
            return Text(
                ("in", "the", "last", node.slot, "years")
                if kind == "years ago"
                else ("within", "the", "past", node.slot),
                (node,),
            )
        return Text((*AGO[operator], nouns.bare_name(plan, node)))
    if operator in LASTING:
        said = plan.choose(node, "lasting", *LASTING[operator][: None if plan.is_draw else 1])
        return Text((*said.split(), nouns.bare_name(plan, node)))
    if word in COMPARATIVES:
        options = OF_AMOUNTS.get(word, (word,)) if is_amount else COMPARATIVES[word]
        if place == "object" or (not plan.is_styled and place != "attribute"):
            options = tuple(option for option in options if option not in OF_SIZE)
        if node.parent.relation.is_rank and word in ("more", "less"):
            options = (f"{word} than",)
        if kind in ("", "function"):  # "over the budget of X" is no comparison
            options = tuple(option for option in options if option not in ("over", "above", "under", "below"))
        words: Parts = tuple(
            plan.choose(node, "comparative of amounts" if is_amount else "comparative", *options).split()
        )
    else:
        words = (word,) if word else ("in",) if kind == "year" else ("on",) if kind == "date" else ("equal", "to")
    return Text((*words, phrases.phrase(plan, node)), (node,))


def tests(plan: Planning, node: Node, place: Place = "attribute") -> Text:
    """All the comparisons of a value: "more than 5 and less than 9"."""
    own = [comparison(plan, test, place) for test in sorted(plan.outline.spoken(node), key=_is_upper_bound)]
    return Text((*(part for test in own[:-1] for part in (Closed(test), "and")), own[-1]), (node,))


def _is_upper_bound(test: Node) -> bool:
    return test.relation.directed in ("<", "<=")


def links_to(said: Text) -> tuple[str, ...]:
    """What can stand between a noun and its tests: "a height of more than 5"."""
    first = said.parts[0].part if isinstance(said.parts[0], Closed) else said.parts[0]
    word = first.parts[0]
    return ("of",) if word in ("more", "less", "at least", "at most") else ("",)


def graded(plan: Planning, top: Node, words: Parts) -> Text:
    """ "The largest", "the second largest" or "one of the 3 largest", by what the node `top` holds."""
    place = (top.slot,) if top.slot >= 0 and top not in plan.counted else ()
    return Text((*(("one", "of") if is_one_of(plan, top) else ()), "the", *place, *words), (top,))


def is_one_of(plan: Planning, top: Node) -> bool:
    """Whether a ranking takes the first few, and the noun does not say how many."""
    return top.relation.kind == "count" and top not in plan.counted


def superlative(plan: Planning, node: Node) -> Text:
    words = SUPERLATIVES[operator_word(node)]
    if node.parent.relation.is_rank and not node.parent.is_time:
        return graded(plan, node, ("numerically", words[0]))
    if not plan.is_styled and not node.parent.is_time:  # these suit any measure: a rate, a price, a population
        words = ("highest", "largest") if node.operator == "max" else ("lowest", "smallest")
    return graded(plan, node, (plan.choose(node, "superlative", *words),))


def ordinal(plan: Planning, time: Node) -> Text:
    (top,) = time.children
    return Text((plan.choose(time, "ordinal", *ORDINALS[operator_word(top)]),), (time, top))


def ranking_adverb(plan: Planning, value: Node) -> Text:
    """ "First" for a time, and "the most" for an amount."""
    (top,) = value.children
    word = operator_word(top)
    words = (
        (plan.choose(value, "adverb", *ADVERBS[word]),)
        if word in ADVERBS
        else ("the", "most" if word == "largest" else "fewest")
    )
    return Text(words, (value, top))


def adjective(fact: Fact, is_more: bool, is_superlative: bool) -> Parts:
    scale = fact.scale()
    return tuple(str(scale.words[(0 if is_more else 2) + is_superlative]).split()) if scale else ()


def by_adjective(plan: Planning, node: Node, fact: Fact, use: Use) -> Clause | Fragment | None:
    """ "Is taller than 2" or "the tallest", where the relation has such words and the choice falls on them."""
    if (
        use == "head"
        or len(node.children) != 1
        or node in plan.outline.referred
        or not node.is_variable
        or not fact.scale()
    ):
        return None
    (test,) = node.children
    operator, says = test.relation.directed, (node, test)
    if operator in ("max", "min") and not test.children:
        if plan.choose(node, "adjective", "yes", "no") == "no":
            return None
        text = graded(plan, test, adjective(fact, operator == "max", is_superlative=True))
        if use == "modifier" and not is_one_of(plan, test):
            return Fragment(phrases.ORDINAL, Text(text.parts[1:], says))
        return Clause("is", (text,), says=says)
    if (
        operator in ("<", ">")
        and test.relation.kind == "number"
        and len(adjective(fact, operator == ">", is_superlative=False)) == 1  # not "better funded than 70"
        and plan.choose(node, "adjective", "no", "yes") == "yes"
    ):
        words = adjective(fact, operator == ">", is_superlative=False)
        return Clause("is", (*words, "than", phrases.phrase(plan, test)), says=says)
    return None

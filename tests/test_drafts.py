"""Phrases drafted from a label alone."""

import re
from itertools import combinations, product

import pytest

from cqg.grammar.drafts import draft_phrases, flag_phrase

# The first phrase, and some of the others.
DRAFTS = {
    "mentor": ["{o} is the mentor of {s}", "{o} = person"],
    "mentor of": ["{s} is a mentor of {o}"],
    "feeds": ["{s} feeds {o}", "{o} is fed by {s}"],
    "owns": ["{s} owns {o}", "{o} is owned by {s}"],
    "wrote": ["{s} wrote/write {o}", "{o} was written by {s}"],
    "belongs to order": ["{s} belongs to the order {o!}", "{s} belongs to {o}", "{o} = order"],
    "sold by agent": ["{s} is sold by the agent {o!}", "{s} is sold by {o}", "{o} sold/sell {s}", "{o} = agent"],
    "part of": ["{s} is part of {o}", "{o} has {s} as a part"],
    "has part": ["{o} is a part of {s}", "{s} has {o} as a part"],
    "member of sports team": ["{s} is a member of the sports team {o!}", "{s} is a member of {o}", "{o} = sports team"],
    "contains territorial entity": ["{s} contains the territorial entity {o!}", "{o} = territorial entity"],
    "founder": ["{o} is the founder of {s}", "{o} founded/found {s}"],
    "depth": ["{o} is the depth of {s}", "{o} ? how deep is {s}", "{s} ^ deeper, deepest, shallower, shallowest"],
    "price": ["{o} is the price of {s}", "{o} ? how expensive is {s}"],
    "cost": ["{o} is the cost of {s}", "* {o} ? how expensive is {s}"],
    "weight g": ["{o} is the weight in g of {s}"],
    "width mm": ["{o} is the width in mm of {s}", "{o} ? how wide is {s} in mm"],
    "number of employees": ["{o} is the number of employees of {s}", "{s} has {o} employees"],
    "release date": ["{o} is the release date of {s}", "{s} was released [on] {o}"],
    "release year": ["{o} is the release year of {s}", "* {s} was released [on] {o}"],
    "place of birth": ["{o} is the place of birth of {s}", "{s} was born [in] {o}"],
    "created at": ["{s} was created [on] {o}", "{o} is the creation date of {s}"],
    "located in": ["{s} is located [in] {o}"],
    "published in": ["{s} is published in {o}"],
    "from": ["{s} is from {o}"],
    "to": ["{s} goes to {o}"],
    "against": ["{s} is against {o}"],
    "music by": ["{s} has music by {o}"],
    "children": ["{o} is a child of {s}"],
    "award received": ["{o} is the award received by {s}"],
    "same as": ["{s} is the same as {o}"],
    "is capital of": ["{s} is the capital of {o}"],
    "does not have part": ["{s} does not have the part {o!}"],
    "can be used for": ["{s} is able to be used for {o}"],
    "template has topic": ["{s} is a template that has the topic {o!}"],
    "field of this occupation": ["{o} is the field of the occupation {s!}", "{s} = occupation"],
    "regulates (molecular biology)": ["{s} regulates {o} in the sense of molecular biology"],
    "located in/on feature": ["{s} is located in or on the feature {o!}"],
    "Google Books ID": ["{o} is the Google Books ID of {s}"],
    "{}": ["{s} is related to {o}"],
}
# Each piece is tried before and after each other one.
WORDS = "is has of by to the not does can number date this directly founded owns part 日本 X"
PIECES = [*WORDS.split(), *'({["|/*=?~+', ""]


@pytest.mark.parametrize("label", DRAFTS)
def test_drafts(label: str) -> None:
    phrases = draft_phrases(label)
    assert phrases[0] == DRAFTS[label][0]
    assert set(DRAFTS[label]) <= set(phrases)


@pytest.mark.parametrize(
    ("label", "wrong"),
    [("investor", "invests"), ("player", "plays"), ("file location", "filed"), ("record date", "recorded")],
)
def test_nothing_doubtful_is_derived(label: str, wrong: str) -> None:
    assert wrong not in " ".join(draft_phrases(label))


def test_different_labels_share_no_exact_phrase() -> None:
    exact = {
        label: {phrase for phrase in draft_phrases(label) if not phrase.startswith("* ") and " = " not in phrase}
        for label in DRAFTS
    }
    assert [(one, other) for one, other in combinations(DRAFTS, 2) if exact[one] & exact[other]] == []


def test_any_label_gives_well_formed_phrases() -> None:
    for pieces in product(PIECES, repeat=2):
        label = " ".join(pieces)
        phrases = draft_phrases(label)
        assert re.match(r"\{[so]\} [a-z]", phrases[0]), label
        assert sorted(re.findall(r"\{([so])!?\}", phrases[0])) == ["o", "s"], label
        for phrase in phrases:
            assert not re.search(r'[{}()\[\]|"/]', re.sub(r"\{[so]!?\}|\[(in|on|at)\]|\w/\w", "", phrase)), label
        assert flag_phrase(label)


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        ("is active", "is active"),
        ("discontinued", "is discontinued"),
        ("published", "is published"),
        ("has garden", "has a garden"),
        ("has parking", "has parking"),
        ("in stock", "is in stock"),
        ("requires approval", "requires approval"),
        ("vegan", "is vegan"),
        ("free", "is free"),
        ("bestseller", "is a bestseller"),
        ("is gift", "is a gift"),
        ("premium member", "is a premium member"),
        ("pets allowed", "has pets allowed"),
        ("can fly", "is able to fly"),
        ("active flag", "is active"),
    ],
)
def test_flags(label: str, phrase: str) -> None:
    assert flag_phrase(label) == phrase

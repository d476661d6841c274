"""Values, placeholders, the literal wording and the check."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from queries import PREFIX, plain_wording, random_query, select

from cqg.check.faults import Candidate, first_fault, unsaid
from cqg.check.lexicon import Lexicon
from cqg.english import stem, tokenize
from cqg.grammar.phrasebook import Phrasebook, label_words
from cqg.grammar.placeholders import to_template
from cqg.grammar.template import Template
from cqg.graph import Schema, ShapeReader
from cqg.graph.values import describe_value

READER, PHRASEBOOK = ShapeReader(Schema()), Phrasebook(Schema())


@pytest.mark.parametrize(
    ("text", "datatype", "expected"),
    [
        ("1999", "datetime", ("year", "1999")),
        ("1999", "", ("number", "1999")),
        ("1999-02", "gyearmonth", ("year", "February 1999")),
        ("1999-02-03T00:00:00Z", "datetime", ("date", "February 3, 1999")),
        ("1999-02-03T14:05:09", "datetime", ("date", "February 3, 1999 at 14:05:09")),
        ("1999-02-03-08:00", "date", ("date", "February 3, 1999")),
        ("-0044", "gyear", ("year", "45 BC")),
        ("1999-13-03", "date", ("text", "1999-13-03")),
        ("22 22", "rank", ("rank", "22nd")),
    ],
)
def test_values(text, datatype, expected):
    assert describe_value(text, datatype) == expected


@pytest.mark.parametrize(
    ("question", "slots", "expected"),
    [
        ("Who is Rihanna's father?", ["Rihanna"], ("who", "is", 0, "'s", "father")),
        ("Where is Austrailia ?", ["Australia"], ("where", "is", 0)),
        ('Who wrote "Emma"?', ["Emma"], ("who", "wrote", "<quote>", 0)),
        (
            "Whom did Obama marry on 10/3/1992?",
            ["October 3, 1992", "Barack Obama"],
            ("whom", "did", 1, "marry", "on", 0),
        ),
        ("Is York in New York?", ["York", "New York"], ("is", 0, "in", 1)),
        ("What has 122,000 people?", ["122000", "Oslo"], ("what", "has", 0, "people")),
    ],
)
def test_placeholders(question, slots, expected):
    assert to_template(question, slots) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (select(":Ada :birthPlace ?x"), "What is the birth place of Ada?"),
        (select(":Ada :worksFor ?x"), "What does Ada work for?"),
        (select("?x a :Engine ; :builtBy :Ada"), "Which engines were built by Ada?"),
        (select("?x a :City ; :twin :Oslo", head="COUNT(?x)"), "How many cities have the twin Oslo?"),
        (select("?x a :City ; :area ?a", "ORDER BY ?a LIMIT 1 OFFSET 2"), "Which city has the third lowest area?"),
        (select("?x a :Person ; :child ?c", "GROUP BY ?x HAVING (COUNT(?c) >= 3)"), "Who has at least 3 children?"),
        (select("?x a :City MINUS { ?x :mayor ?m }"), "Which cities have no mayor?"),
        (
            select("?x a :Film ; :director ?p ; :writer ?p"),
            "Which films have a director who is the writer of that film?",
        ),
        (select("?x :musicBy :Ada"), "What has music by Ada?"),
        (select("?x a :City"), "Which cities are there?"),
        (
            select("?x :birthPlace ?a ; :deathPlace ?b FILTER (?a != ?b)"),
            "What has a death place and has a birth place other than that death place?",
        ),
        (
            select("?c :capital :Oslo { ?c :ally ?x } UNION { ?x :supplies ?c }"),
            "What either is the ally of something that has the capital Oslo,"
            " or supplies something that has the capital Oslo?",
        ),
        (select('?x :weight "5"^^<http://dbpedia.org/datatype/kilogram>'), "What has a weight of 5 kilogram?"),
        (PREFIX + "ASK { :Ada a :Engineer }", "Is Ada an engineer?"),
        (PREFIX + "ASK { :Ada :knows :Bo }", "Does Ada know Bo?"),
    ],
)
def test_literal_wording(query, expected):
    shape, slots = READER.read(query)
    assert Template(plain_wording(READER.tree(shape), PHRASEBOOK), 0, {}).fill(slots) == expected


@given(st.integers())
def test_the_literal_wording_says_every_slot_and_label(seed):
    shape, slots = READER.read(random_query(seed))
    tree = READER.tree(shape)
    tokens = plain_wording(tree, PHRASEBOOK)
    assert {token for token in tokens if isinstance(token, int)} == set(range(len(slots)))
    stems = {stem(token.replace("born", "birth"))[:5] for token in tokens if isinstance(token, str)}
    assert all(stem(label_words(node.relation)[0])[:5] in stems for node in tree if node.relation.label), tokens


@pytest.mark.parametrize(
    ("pattern", "wording", "passes"),
    [
        (":A :mentor ?x", "who is the mentor of 0", True),
        (":A :mentor ?x", "whose mentor is 0", False),
        (":A :mentor ?x", "who is the teacher of 0", False),
        (":A :mentor ?x", "is 0 a mentor", False),
        ("?x :mentor :A", "who has 0 as their mentor", True),
        ("?x :mentor :A", "who is 0 's mentor", False),
        ("?x :ownedBy :A", "what is 0 owned by", False),
        (":A :mentor ?y . ?y :mentor ?x", "who is the mentor of 0", False),
        (":A :mentor ?y . ?y :mentor ?x", "who is the mentor of the mentor of 0", True),
        (":A :mentor ?y . ?y :rival ?x", "who is the rival of the mentor of 0", True),
        (":A :mentor ?y . ?y :rival ?x", "who is the mentor of the rival of 0", False),
        ("?x :size ?n FILTER (?n < 5)", "what has a size below 0", True),
        ("?x :size ?n FILTER (?n < 5)", "what has a size above 0", False),
        ("?x :size ?n FILTER (?n < 5)", "what has a size of 0", False),
        ("?x :size ?n FILTER (?n < 9 && ?n > 5)", "what has a size above 0 and below 1", False),
        ("?x :age 4 ; :size ?n FILTER (?n < 5)", "what has an age of 0 and a size below 1", True),
        ("?x :age 4 ; :size ?n FILTER (?n < 5)", "what has an age below 1 and a size of 0", False),
        (
            "?x :basedIn :A ; :supplies [ :price 5 ]",
            "what is based in 0 and supplies something that has a price of 1",
            True,
        ),
        ("?x :basedIn :A ; :supplies [ :price 5 ]", "what supplies something based in 0 and has a price of 1", False),
    ],
)
def test_the_check(pattern, wording, passes):
    shape, _ = READER.read(select(pattern))
    tokens = tuple(int(token) if token.isdigit() else token for token in tokenize(wording))
    tree, lexicon = READER.tree(shape), Lexicon()
    fault = unsaid(tokens, tree, lexicon.rules(tree)) or first_fault(Candidate(tokens), tree, lexicon)
    assert (not fault) == passes, fault

"""The phrasebook's notation, and the grammar's choices."""

import json
import random

import pytest
from queries import PREFIX, drawn_wording, plain_wording, select

from cqg.data.shapes import ShapeMaker
from cqg.data.style import Reference, learn_style
from cqg.grammar.operators import NUMBER, TIME, operator_words
from cqg.grammar.outline import Outline
from cqg.grammar.phrasebook import Phrasebook, read_phrase_files
from cqg.grammar.style import Wordings
from cqg.grammar.template import Template
from cqg.graph import Schema, ShapeReader, Slot, freebase
from cqg.runtime import Generator
from cqg.runtime.bundle import Bundle

JOB = {"domain": "Job"}
SCHEMA = Schema(
    predicates={
        "boss": {"domain": "Person", "range": "Person"},
        "office": {"domain": "Person", "range": "City"},
        "hired": {"domain": "Person", "range": "xsd:date"},
        "staff": {"domain": "Firm", "range": "type.int"},
        "job": {"domain": "Person", "range": "Job", "inverse": "holder"},
        "holder": JOB | {"range": "Person", "inverse": "job"},
        "firm": JOB | {"range": "Firm"},
        "title": JOB | {"range": "Title"},
        "from": JOB | {"range": "xsd:date"},
    },
    mediators=["Job"],
    people=["Person"],
    phrases={
        "boss": ["{o} is the boss of {s}", "{s} reports to {o}"],
        "office": ["{s} works [in] {o}"],
        "hired": ["{s} joined/join [on] {o}", "{s} < {o^}"],
        "staff": ["{s} has {o} employees"],
        "Job": ["{holder} (worked/work|works) for {firm}", "+ as {title!}", "+ starting [on] {from}"],
        "Person": ["= employee"],
        "Firm": ["= company", "= <the> {}"],
        "City": ["= city"],
    },
)
READER, PHRASEBOOK = ShapeReader(SCHEMA), Phrasebook(SCHEMA)


def wordings(query, draws=300):
    shape, slots = READER.read(query)
    tree, rng = READER.tree(shape), random.Random(0)
    return {Template(drawn_wording(tree, PHRASEBOOK, rng, is_draw=False), 0, {}).fill(slots) for _ in range(draws)}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (select(":Ada :boss ?x"), "Who is the boss of Ada?"),
        (select("?x :boss :Ada"), "Who reports to Ada?"),
        (select(":Ada :office ?x"), "Where does Ada work?"),
        (select(":Ada :hired ?x"), "When did Ada join?"),
        (select(":Ada :boss ?y . ?y :office ?x"), "Where does Ada's boss work?"),
        (select("?x :office :Oslo , :Rome"), "Who works in both Oslo and Rome?"),
        (select('?x :hired ?d FILTER (?d < "2001-02-03"^^xsd:date)'), "Who joined before February 3, 2001?"),
        (select("?x :staff ?n FILTER (?n < 9)"), "Which companies have fewer than 9 employees?"),
        (select("?x :staff ?n", "ORDER BY DESC(?n) LIMIT 1"), "Which company has the most employees?"),
        (select("?x :job [ :firm :Bank_of_Oslo ; :title :Clerk ]"), "Who worked for the Bank of Oslo as Clerk?"),
        (select(":Ada :job [ :firm ?x ]"), "Which companies did Ada work for?"),
        (select("?x :job [ :title :Clerk ]"), "Who worked for a firm as Clerk?"),
        (select("?x :office :Oslo FILTER (?x != :Ada)"), "Other than Ada, who works in Oslo?"),
        (select("?x a :Boss ; :office :Oslo"), "Which bosses work in Oslo?"),
        (select("?x a :Boss . :Ada :boss ?x"), "Who is the boss of Ada?"),
        (select("?x :office :Oslo", head="COUNT(?x)"), "How many employees work in Oslo?"),
        ("PREFIX : <http://example.org/> ASK { :Ada :office :Oslo }", "Does Ada work in Oslo?"),
    ],
)
def test_phrases_in_the_literal_wording(query, expected):
    shape, slots = READER.read(query)
    assert Template(plain_wording(READER.tree(shape), PHRASEBOOK), 0, {}).fill(slots) == expected


def test_the_choices():
    assert wordings(select("?x :office :Oslo ; :hired ?d", "ORDER BY ?d LIMIT 1")) >= {
        "Which employee who works in Oslo joined first?",
        "Who was the first employee who works in Oslo?",
        "Of the employees who work in Oslo, who joined earliest?",
    }
    assert wordings(select(":Ada :boss ?x")).isdisjoint(wordings(select("?x :boss :Ada")))


def test_the_longest_chain_is_worded():
    chain = " . ".join(f"?v{at} :boss ?v{at + 1}" for at in range(38))
    shape, _ = READER.read(select(f":Ada :boss ?v0 . {chain} . ?v38 :boss ?x"))
    assert plain_wording(READER.tree(shape), PHRASEBOOK).count("boss") == 40


def test_a_style_learns_the_choices_that_people_make():
    shape, slots = READER.read(select("?x :boss :Ada"))
    weights = learn_style({shape: [Reference("What employees report to Ada?", slots)] * 8}, READER, rounds=40)
    tokens = Wordings(Outline(READER.tree(shape), PHRASEBOOK), weights).best()
    assert Template(tokens, 0, {}).fill(slots) == "What employees report to Ada?"


def test_every_choice_says_every_slot_and_operator_and_no_other_operator():
    reader = ShapeReader(Bundle.open().assets.schema.extended(read_phrase_files()))
    phrasebook, rng = Phrasebook(reader.schema), random.Random(0)
    maker = ShapeMaker(reader, [], set(), rng)
    opposite = {"<": ">", ">": "<", "max": "min", "min": "max"}
    for _ in range(3000):
        tree = reader.tree(maker.walk())
        tokens = drawn_wording(tree, phrasebook, rng)
        assert {token for token in tokens if isinstance(token, int)} == {node.slot for node in tree} - {-1}
        operators = [(node.relation, node.parent.relation) for node in tree if node.operator in opposite]
        for own, parent in operators:
            assert not set(operator_words(own, parent.is_time)).isdisjoint(tokens)
            if len(operators) == 1:
                flipped = {table[opposite[own.operator]][0] for table in (NUMBER, TIME)}
                assert flipped.isdisjoint(tokens)


@pytest.mark.parametrize(
    ("token", "name", "expected"),
    [
        ("<the>", "United Kingdom", "the United Kingdom"),
        ("<the>", "University of Oslo", "the University of Oslo"),
        ("<the>", "Goiás", "Goiás"),
        ("<the>", "The Hague", "The Hague"),
        ("<them>", "Boston Red Sox", "the Boston Red Sox"),
        ("<them>", "Arsenal F.C.", "Arsenal F.C."),
        ("the", "The Times", "The Times"),
        ("a", "Engineer", "an Engineer"),
        ("a", "MBA", "an MBA"),
        ("a", "University", "a University"),
    ],
)
def test_a_name_decides_its_article(token, name, expected):
    template, slots = Template(("is", "it", token, 0), 0, {}), [Slot(name, "")]
    (span,) = template.spans(slots)
    assert template.fill(slots) == f"Is it {expected}?"
    assert template.fill(slots)[span["start"] : span["end"]] == name


def test_a_users_phrases_win_over_the_model(tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps({"phrases": {"rpt": ["{s} files KPI reports with {o}"]}}))
    generator = Generator(schema=tmp_path / "schema.json")
    (result,) = generator.generate([select(":Ada :rpt ?x")])
    assert (result.question, result.method) == ("What does Ada file KPI reports with?", "literal")


@pytest.mark.parametrize(
    ("phrases", "cause"),
    [
        ("{s} likes {o}", "a list of texts"),
        (["likes"], "lacks a role"),
        (["{s} (likes {o}"], "stray bracket"),
        (["{s} likes {x}"], "needs just the roles"),
        (["{s} likes {s}"], "a role twice"),
        (["the boss of {s} is {o}"], "does not begin with a role"),
        (["{s} " + "(a|b) " * 30 + "{o}"], "more than 64"),
    ],
)
def test_a_wrong_phrase_is_named(tmp_path, phrases, cause):
    (tmp_path / "schema.json").write_text(json.dumps({"phrases": {"likes": phrases}}))
    with pytest.raises(ValueError, match=cause):
        Generator(schema=tmp_path / "schema.json")


def test_every_key_of_the_phrasebook_is_in_the_schema():
    schema = Bundle.open().assets.schema.extended(book := read_phrase_files())
    known = {name for key, facts in schema.predicates.items() for name in (key, *facts.values())}
    assert [key for key in book.phrases if freebase.is_own_key(key) and " " not in key and key not in known] == []
    for key in book.phrases:
        Phrasebook(schema).check(key)


def test_any_phrase_is_refused_or_says_both_names(count=4000):
    rng = random.Random(0)
    marks = ["", "", "", "{s} ~", "{o} <", "{o} ?", "{s} ?+", "{o} :", "{o} =", "=", "+"]
    words = ["{s}", "{o}", "{s}", "{o}", "{o!}", "{o^}", "{s=x}", "{}", "{rank}", "[in]", "[on]", '"', "'s"]
    words += ["is", "the", "of", "once", "likes", "ate/eat", "people", "named"]
    patterns = [":A :p ?x", "?x :p :A", "?x :p :A , :B", ":A :p ?y . ?y :p ?x ; :q :B", "?x :p ?y FILTER (?y > 1)"]
    queries = [*map(select, patterns), select("?x :q :A ; :p ?y", "ORDER BY ?y LIMIT 1"), PREFIX + "ASK { :A :p :B }"]
    shapes = [READER.read(query)[0] for query in queries]
    for _ in range(count):
        phrases = [" ".join([rng.choice(marks), *rng.choices(words, k=rng.randint(1, 5))])]
        phrasebook = Phrasebook(Schema(phrases={"p": phrases}))
        try:
            phrasebook.check("p")
        except ValueError:
            continue
        for shape in shapes:
            tokens = drawn_wording(READER.tree(shape), phrasebook, rng)
            assert {token for token in tokens if isinstance(token, int)} == {row.slot for row in shape} - {-1}, phrases


@pytest.mark.parametrize(
    ("range_", "comparison"),
    [
        *((name, "before") for name in ("xsd:date", "Date", "dateTime", "xsd:dateTimeStamp", "Timestamp", "Year")),
        *((name, "before") for name in ("time:Instant", "Time", "rdfs:Literal", "xsd:string", "xsd:integer", "")),
        ("type.int", "less than"),
    ],
)
def test_a_date_is_compared_as_one_however_the_schema_names_its_range(range_, comparison):
    schema = Schema(predicates={"founded": {"domain": "Firm", "range": range_}})
    reader = ShapeReader(schema)
    shape, slots = reader.read(select("?x :founded ?d . :Acme :founded ?e FILTER (?d < ?e)"))
    tokens = plain_wording(reader.tree(shape), Phrasebook(schema))
    assert comparison in Template(tokens, 0, {}).fill(slots)


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ([], "an object"),
        ({"predicate": {}}, "predicate"),
        ({"predicates": ["boss"]}, "predicates"),
        ({"predicates": {"boss": "Person"}}, "boss"),
        ({"predicates": {"boss": {"domain": 7}}}, "boss"),
        ({"mediators": "Job"}, "mediators"),
        ({"wording": {"gender": 7}}, "wording"),
    ],
)
def test_a_malformed_schema_is_named(tmp_path, schema, cause):
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    with pytest.raises(ValueError, match=f"schema.json is not a schema.*{cause}"):
        Generator(schema=tmp_path / "schema.json")


def test_several_schema_files_count_and_the_later_wins(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"phrases": {"rw": ["{s} rows {o}"], "tw": ["{s} tows {o}"]}}))
    (tmp_path / "b.toml").write_text('[phrases]\ntw = ["{s} moors {o}"]')
    generator = Generator(schema=[tmp_path / "a.json", tmp_path / "b.toml"])
    results = generator.generate([select(":Ada :rw ?x"), select(":Ada :tw ?x")])
    assert [result.question for result in results] == ["What does Ada row?", "What does Ada moor?"]


def test_a_wording_does_not_depend_on_what_was_worded_before():
    reader = ShapeReader(Bundle.open().assets.schema)
    maker = ShapeMaker(reader, [], set(), random.Random(1))
    trees = [reader.tree(maker.walk()) for _ in range(3000)]
    one, other = Phrasebook(reader.schema), Phrasebook(reader.schema)
    assert [plain_wording(tree, one) for tree in trees] == [plain_wording(tree, other) for tree in trees[::-1]][::-1]

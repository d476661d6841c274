"""Further wordings: idioms, spellings and styles."""

import re

import pytest
from queries import PREFIX

from cqg.english.respelling import DAY_FIRST, IN_GROUPS, IN_WORDS, ISO_DATE, RESPELLINGS
from cqg.graph import Schema
from cqg.runtime import Generator

PHRASES = {
    "school": [
        "{s} studied/study [at] {o}",
        "{o} ? where did {s} go to college {class=university}",
        "{o} ? what {classes} has {s} been to",
        "{o} ? {s} education",
        "{o} = school",
    ],
    "land": ["{s} is from {o}", "{s} < {o*}"],
}


@pytest.fixture(scope="module")
def phrased():
    return Generator(schema=Schema(phrases=PHRASES), device="cpu")


def ask(generator, pattern, n=20):
    return generator.generate([f"{PREFIX} SELECT ?x {{ {pattern} }}"], n)[0].questions


def test_an_idiom_for_a_class_is_used_for_that_class_alone(phrased):
    assert ask(phrased, ":Ada :school ?x . ?x a :University")[0] == "Where did Ada go to college?"
    others = ask(phrased, ":Ada :school ?x . ?x a :Seminary")
    assert others[0] == "What seminaries has Ada been to?"
    assert all("seminar" in question for question in others)
    assert not any("college" in question or "been to" in question for question in ask(phrased, ":Ada :school ?x"))


def test_words_for_a_search_box_are_casual_and_hold_only_a_name(phrased):
    assert "Ada education" in ask(phrased, ":Ada :school ?x")[1:]
    assert not any("education" in own for own in ask(phrased, ":Ada :boss ?y . ?y :school ?x"))
    formal = Generator(schema=Schema(phrases=PHRASES), styles="question", device="cpu")
    assert all(question.endswith("?") and "education" not in question for question in ask(formal, ":Ada :school ?x"))


def test_only_a_country_becomes_an_adjective_and_never_in_the_first_question(phrased):
    first, *further = ask(phrased, "?x a :Poet ; :land :Italy")
    assert "Italy" in first
    assert any("Italian poet" in question for question in further)
    assert all(
        "from Narnia" in question or "Narnia" in question for question in ask(phrased, "?x a :Poet ; :land :Narnia")
    )
    nested = ask(phrased, "?x a :Seminary MINUS { ?y a :Poet ; :land :Italy ; :school ?x }", 40)
    assert any("an Italian poet" in question for question in nested)
    assert not any("a Italian" in question for question in nested)


def test_spans_hold_the_spelling_that_the_question_has():
    generator = Generator(schema=Schema(phrases=PHRASES), vary=True, device="cpu")
    query = PREFIX + 'SELECT ?x { ?x a :Poet ; :land :Italy ; :birthDate "1990-05-03"^^xsd:date } #'
    results = generator.generate([query + str(number) for number in range(60)])
    texts = {span["text"] for result in results for span in result.spans}
    assert texts & {"3 May 1990", "1990-05-03"}
    assert all(own.question[span["start"] : span["end"]] == span["text"] for own in results for span in own.spans)


@pytest.mark.parametrize(
    ("token", "text", "expected"),
    [
        (DAY_FIRST, "May 3, 1990", "3 May 1990"),
        (ISO_DATE, "May 3, 1990", "1990-05-03"),
        (ISO_DATE, "May 3, 1990 at 10:30", "May 3, 1990 at 10:30"),
        (ISO_DATE, "March 15, 44 BC", "March 15, 44 BC"),
        (IN_GROUPS, "1234567", "1,234,567"),
        (IN_GROUPS, "1990", "1990"),
        (IN_GROUPS, "012345", "012345"),
        (IN_WORDS, "2500000", "2.5 million"),
        (IN_WORDS, "2550000", "2,550,000"),
        (IN_WORDS, "999900000000000", "999.9 trillion"),
    ],
)
def test_another_spelling_has_the_same_value(token, text, expected):
    assert RESPELLINGS[token](text) == expected


def test_queries_of_a_common_shape_share_their_first_question_but_not_all_others(generator):
    records = [{"sparql": f"SELECT ?x {{ wd:Q{at} wdt:P106 ?x }}", "names": {f"Q{at}": "Ada"}} for at in range(1, 40)]
    results = generator.generate(records, 8)
    assert len({result.question for result in results}) == 1
    assert {len(result.questions) for result in results} == {8}
    assert len({question for result in results for question in result.questions}) > 24
    assert Generator(cache=0, device="cpu").generate(records[::-1], 8)[::-1] == results
    for varied, result in zip(Generator(vary=True, device="cpu").generate(records), results):
        assert varied.question in result.questions


def test_every_entry_of_the_phrasebook_words_its_plain_queries(generator):
    """In both directions and with a class, in all the ways that it has."""
    keys = [key for key in generator.reader.schema.phrases if re.fullmatch(r"P\d+|dbo:\w+|[a-z]+( [a-z]+)*", key)]
    predicates = [f"wdt:{key}" if key[0] == "P" else key if ":" in key else ":" + key.replace(" ", "_") for key in keys]
    patterns = [":Ada {} ?x", "?x {} :Ada", ":Ada {} ?x . ?x a :Gadget", "?x {} :Ada ; a :Gadget"]
    queries = [f"{PREFIX} SELECT ?x {{ {own.format(key)} }}" for key in predicates for own in patterns]
    for query, result in zip(queries, generator.stream(queries, 10)):
        assert result.questions or "no name for the predicate" in result.error, query
        assert all("Ada" in own and not re.search(r"[{}<>]", own) for own in result.questions) or "P31 " in query, query


@pytest.mark.parametrize("label", ["rank", "ranking", "chartPosition", "priority"])
@pytest.mark.parametrize("test", ["FILTER (?r > 3) }", "FILTER (?r < 3) }", "} ORDER BY DESC(?r) LIMIT 1"])
def test_a_rank_is_never_high_or_low(generator, label, test):
    (result,) = generator.generate([f"{PREFIX} SELECT ?x {{ ?x a :Team ; :{label} ?r {test}"], 30)
    assert result.questions
    assert [own for own in result.questions if re.search("high|low|above|below|over|under", own)] == []


@pytest.mark.parametrize(
    ("phrases", "pattern", "expected"),
    [
        ({"P57": ["{o} helmed/helm {s}"]}, "wd:Q1 wdt:P57 ?x", "helmed"),
        ({"director": ["{o} helmed/helm {s}"]}, "wd:Q1 wdt:P57 ?x", "helmed"),
        ({"P166": ["{s} bagged/bag {o}"]}, "wd:Q1 p:P166 [ ps:P166 ?x ; pq:P585 '2001'^^xsd:gYear ]", "bag"),
        ({"film": ["= flick"]}, "?x wdt:P57 wd:Q1 ; wdt:P31 wd:Q2", "flick"),
    ],
)
def test_a_users_phrases_win_over_what_the_model_has_learned(generator, phrases, pattern, expected):
    record = {"sparql": f"SELECT ?x {{ {pattern} }}", "names": {"Q1": "Ada", "Q2": "film"}}
    assert generator.generate([record])[0].method == "model"
    assert expected in Generator(schema=Schema(phrases=phrases), device="cpu").generate([record])[0].question


def test_a_stiff_phrase_is_never_a_further_wording():
    generator = Generator(schema=Schema(phrases={"land": ["% {s} hails from {o}", "{s} (is|comes) from {o}"]}))
    first, *further = ask(generator, "?x a :Poet ; :land :Narnia")
    assert "hail" in first
    assert len(further) > 5
    assert not any("hail" in question for question in further)


def test_a_noun_may_hold_a_name(generator):
    held = "ns:government.government_position_held."
    office = f"[ {held}jurisdiction_of_office ns:m.1 ; {held}basic_title ns:m.2 ]"
    pattern = f"?y ns:government.politician.government_positions_held {office} ; ns:people.person.place_of_birth ns:m.3"
    names = {"m.1": "Oslo", "m.2": "Mayor", "m.3": "Bergen"}
    (result,) = generator.generate(
        [{"sparql": f"SELECT ?x {{ {pattern} ; ns:people.person.children ?x }}", "names": names}], 40
    )
    assert any("the Mayor of Oslo" in question for question in result.questions)
    assert all(name in question for name in names.values() for question in result.questions)


def test_several_owners_are_asked_about_in_the_plural(generator):
    first, *further = ask(generator, "?p a :Product ; :manufacturer :Acme ; :price ?x")
    assert first == "What are the prices of products made by Acme?"
    assert any("much are products" in question for question in further)
    assert not any(re.search("(is|does) products", question) for question in further)


def test_three_things_said_of_one_subject_are_a_list(generator):
    questions = ask(generator, "?x :owns :Rex ; :feeds :Tom ; :visits :Oslo", 40)
    assert any(re.search(r"\w+, \w+ \w+ and \w+ \w+\??$", question) for question in questions)
    assert not any(question.count(" and ") > 1 for question in questions if "that" not in question)


def test_a_noun_is_not_said_twice_after_a_name(generator):
    (result,) = generator.generate([{"sparql": "SELECT ?x { ?x wdt:P1884 wd:Q1 }", "names": {"Q1": "red hair"}}], 8)
    assert result.question == "Who has red hair?"
    assert not any("hair hair" in question for question in result.questions)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("p:P69 [ ps:P69 wd:Q2 ; pq:P812 ?a ; pq:P512 ?b ]", "What did Ada study at Bo, and what was the degree?"),
        ("p:P54 [ ps:P54 ?b ; pq:P1350 ?a ]", "How many games did Ada play, and for which team?"),
        ("p:P40 [ ps:P40 wd:Q2 ; pq:P569 ?a ; pq:P25 ?b ]", "When was Ada's child Bo born, and who was the mother?"),
    ],
)
def test_a_second_column_of_a_statement_is_asked_for_briefly(generator, statement, expected):
    record = {"sparql": f"SELECT ?a ?b {{ wd:Q1 {statement} }}", "names": {"Q1": "Ada", "Q2": "Bo"}}
    assert generator.generate([record])[0].question == expected


@pytest.mark.parametrize("n", [1, 2, 8, 12])
def test_a_varied_question_is_among_the_questions(n):
    queries = [f"SELECT ?x {{ dbr:Ada dbo:birthPlace ?x }} # {number}" for number in range(40)]
    results = Generator(vary=True, device="cpu").generate(queries, n)
    assert len({result.question for result in results}) > 4
    assert all(result.question in result.questions and len(result.questions) <= n for result in results)


def test_a_stiff_noun_is_never_in_a_further_wording():
    phrases = {"land": ["{s} (is|comes) from {o}", "% {o} = realm", "{o} = country"]}
    first, *further = ask(Generator(schema=Schema(phrases=phrases)), ":Ada :land ?x")
    assert "realm" in first
    assert any("countr" in question for question in further)
    assert not any("realm" in question for question in further)

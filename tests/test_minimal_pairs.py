"""Queries that differ in one thing get questions that differ in that thing, on seen and unseen predicates."""

import re

import pytest
from queries import PREFIX

PREDICATES = {
    "freebase": {
        "p": "ns:film.film.directed_by",
        "q": "ns:film.film.produced_by",
        "n": "ns:film.film.netflix_id",
        "d": "ns:film.film.initial_release_date",
    },
    "dbpedia": {"p": "dbo:director", "q": "dbo:producer", "n": "dbo:budget", "d": "dbo:releaseDate"},
    "unseen": {"p": ":calibrator", "q": ":vettedBy", "n": ":torqueRating", "d": ":recallDate"},
}
MORE = "more|greater|higher|larger|bigger|over|above|longer|exceed"
LESS = "less|fewer|lower|smaller|under|below|shorter"
MOST = "largest|biggest|highest|greatest|most|longest|maximum|best funded"
LEAST = "smallest|lowest|least|fewest|shortest|minimum|cheapest"
DAY = "(March 4, 2002|4 March 2002|2002-03-04)"
NUMBER = "SELECT ?x {{ ?x {p} :Ada ; {n} ?n "
DATE = "SELECT ?x {{ ?x {p} :Ada ; {d} ?d "
GROUPED = "SELECT ?x {{ ?y {p} ?x }} GROUP BY ?x "
# Each query, and what its question must match.
PATTERNS = {
    "plain": ("SELECT ?x {{ ?x {p} :Ada }}", "Ada"),
    "reversed": ("SELECT ?x {{ :Ada {p} ?x }}", "Ada"),
    "other predicate": ("SELECT ?x {{ ?x {q} :Ada }}", "Ada"),
    "both": ("SELECT ?x {{ ?x {p} :Ada ; {q} :Bo }}", "Ada.*Bo|Bo.*Ada"),
    "both, swapped": ("SELECT ?x {{ ?x {p} :Bo ; {q} :Ada }}", "Ada.*Bo|Bo.*Ada"),
    "hop": ("SELECT ?x {{ ?y {p} :Ada ; {q} ?x }}", "Ada"),
    "class": ("SELECT ?x {{ ?x a :Gadget ; {p} :Ada }}", "gadget"),
    "equal": (NUMBER + "FILTER (?n = 70) }}", "70"),
    "unequal": (NUMBER + "FILTER (?n != 70) }}", "(not|other than) 70"),
    "more": (NUMBER + "FILTER (?n > 70) }}", f"({MORE}).* 70"),
    "less": (NUMBER + "FILTER (70 > ?n) }}", f"({LESS}).* 70"),
    "at least": (NUMBER + "FILTER (?n >= 70) }}", "(at least|no less than|or equal to) 70"),
    "at most": (NUMBER + "FILTER (?n <= 70) }}", "(at most|no more than|or equal to) 70"),
    "closed range": (NUMBER + "FILTER (?n >= 70 && ?n <= 90) }}", "between 70 and 90"),
    "open range": (NUMBER + "FILTER (?n > 70 && ?n < 90) }}", f"(?=.*({MORE})\\D* 70)(?=.*({LESS})\\D* 90)"),
    "outside": (NUMBER + "FILTER (?n < 70 || ?n > 90) }}", f"({LESS})\\D* 70.* or .*({MORE})\\D* 90"),
    "before": (DATE + 'FILTER (?d < "2002-03-04"^^xsd:date) }}', f"(before|prior to|earlier than) {DAY}"),
    "after": (DATE + 'FILTER (?d > "2002-03-04"^^xsd:date) }}', f"(after|later than) {DAY}"),
    "from": (DATE + "FILTER (YEAR(?d) >= 2002) }}", "(or after|no earlier than) 2002"),
    "in a year": (DATE + "FILTER (YEAR(?d) = 2002) }}", "2002"),
    "largest": (NUMBER + "}} ORDER BY DESC(?n) LIMIT 1", MOST),
    "smallest": (NUMBER + "}} ORDER BY ?n LIMIT 1", LEAST),
    "top three": (NUMBER + "}} ORDER BY DESC(?n) LIMIT 3", f"3 .*({MOST})"),
    "second": (NUMBER + "}} ORDER BY DESC(?n) OFFSET 1 LIMIT 1", f"second ({MOST})"),
    "any five": ("SELECT ?x {{ ?x {p} :Ada }} LIMIT 5", "(at most|up to) 5"),
    "latest": (DATE + "}} ORDER BY DESC(?d) LIMIT 1", "latest|last|recent|newest"),
    "earliest": (DATE + "}} ORDER BY ?d LIMIT 1", "earliest|first|oldest"),
    "count": ("SELECT (COUNT(?x) AS ?c) {{ ?x {p} :Ada }}", "how many|count the|the number of"),
    "average": ("SELECT (AVG(?n) AS ?c) {{ ?x {p} :Ada ; {n} ?n }}", "average"),
    "total": ("SELECT (SUM(?n) AS ?c) {{ ?x {p} :Ada ; {n} ?n }}", "total"),
    "above average": (
        NUMBER + "{{ SELECT (AVG(?m) AS ?a) {{ ?y {n} ?m }} }} FILTER (?n > ?a) }}",
        "(more|greater|higher|larger) than the average",
    ),
    "most": (GROUPED + "ORDER BY DESC(COUNT(?y)) LIMIT 1", "the most"),
    "fewest": (GROUPED + "ORDER BY COUNT(?y) LIMIT 1", "the fewest"),
    "having": (GROUPED + "HAVING (COUNT(?y) > 2)", "(more than|over) 2"),
    "ask": ("ASK {{ :Bo {p} :Ada }}", "^(Is|Was|Does|Did) "),
    "ask, reversed": ("ASK {{ :Ada {p} :Bo }}", "^(Is|Was|Does|Did) "),
    "either value": ("SELECT ?x {{ ?x {p} ?y VALUES ?y {{ :Ada :Bo }} }}", "Ada.* or .*Bo|Bo.* or .*Ada"),
    "union": ("SELECT ?x {{ {{ ?x {p} :Ada }} UNION {{ ?x {q} :Bo }} }}", "Ada.* or .*Bo|Bo.* or .*Ada"),
    "not": ("SELECT ?x {{ ?x {p} :Ada FILTER NOT EXISTS {{ ?x {q} :Bo }} }}", "Ada.* not .*Bo|not .*Bo.*Ada"),
    "other than": ("SELECT ?x {{ ?x {p} :Ada FILTER (?x != :Bo) }}", "(ther than|not|besides|except) Bo"),
    "more than another": (NUMBER + ". :Bo {n} ?m FILTER (?n > ?m) }}", "(more|greater|higher|larger) than .*Bo"),
    "less than another": (NUMBER + ". :Bo {n} ?m FILTER (?n < ?m) }}", "(less|lower|smaller) than .*Bo"),
    "difference": (NUMBER + ". :Bo {n} ?m FILTER (?n - ?m > 70) }}", f"minus .*Bo.* ({MORE})\\D* 70"),
    "contains": (
        "SELECT ?x {{ ?x {p} :Ada ; rdfs:label ?l FILTER CONTAINS(?l, 'sun') }}",
        '(contain|include)s? "sun"|"sun" in (its|their) name',
    ),
    "starts": ("SELECT ?x {{ ?x {p} :Ada ; rdfs:label ?l FILTER STRSTARTS(?l, 'sun') }}", '(start|begin)s? with "sun"'),
    "transitive": ("SELECT ?x {{ ?x {p}+ :Ada }}", "indirectly"),
    "optional column": ("SELECT ?x ?n {{ ?x {p} :Ada OPTIONAL {{ ?x {n} ?n }} }}", "and .*(its|their) .*if any"),
}


@pytest.fixture(scope="module", params=PREDICATES)
def questions(request, generator):
    queries = [PREFIX + query.format(**PREDICATES[request.param]) for query, _ in PATTERNS.values()]
    return {
        name: result.questions or [result.error] for name, result in zip(PATTERNS, generator.generate(queries, n=3))
    }


@pytest.mark.parametrize("name", PATTERNS)
def test_every_question_says_its_constraint(questions, name):
    assert questions[name][0].endswith("?")
    for question in questions[name]:
        assert re.search(PATTERNS[name][1], question, re.IGNORECASE), question


def test_no_two_queries_share_their_question(questions):
    best = [own[0] for own in questions.values()]
    assert [question for question in best if best.count(question) > 1] == []


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (":Ada :calibrator ?x", r"calibrators? (of|for) Ada|Ada's calibrator"),
        ("?x :calibrator :Ada", r"Ada as (its|a|the|their) calibrator|(whose|has|have|with) .*calibrator.* Ada"),
        (":Ada :vettedBy ?x", r"Ada .*vetted by( what)?\W?$|vets? Ada"),
        ("?x :vettedBy :Ada", r"vetted by Ada|Ada vet"),
        (":Ada :defersTo ?x", r"Ada defers? to( what)?\W?$"),
        ("?x :defersTo :Ada", r"defers? to Ada"),
    ],
)
def test_unseen_predicates_keep_their_direction(generator, pattern, expected):
    (result,) = generator.generate([f"{PREFIX} SELECT ?x {{ {pattern} }}"], n=5)
    assert [question for question in result.questions if not re.search(expected, question)] == []

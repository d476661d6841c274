"""What does and does not change a query's shape."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from queries import PREFIX, random_parts, select

from cqg import _core
from cqg.graph import QueryError, Schema, ShapeReader
from cqg.graph.shape import Row

READER = ShapeReader(Schema())
WINDOW = """?x ns:a.b.post ?y .
    FILTER(NOT EXISTS {{?y ns:a.from ?a}} ||
        EXISTS {{?y ns:a.from ?b . FILTER(xsd:datetime(?b) <= "{1}"^^xsd:dateTime) }})
    FILTER(NOT EXISTS {{?y ns:a.to ?c}} ||
        EXISTS {{?y ns:a.to ?d . FILTER(xsd:datetime(?d) >= "{0}"^^xsd:dateTime) }})"""


@given(st.integers())
def test_variable_names_and_triple_order_change_nothing(seed):
    rng = random.Random(seed)
    parts = random_parts(rng)
    names = dict(zip("0123", rng.sample(["?a", "$b", "?c", "?answer"], 4)))
    other = re.sub(
        r"\?v(\d)", lambda found: names[found[1]], select("\n".join(rng.sample(parts, len(parts))), head="?v0")
    )
    assert READER.read(other) == READER.read(select(" ".join(parts), head="?v0"))


SAME = [
    ("?x :p :A", "?x <http://example.org/p> <http://example.org/A> . # a comment\n"),
    ("?x :p :A", "?x :p :A . ?x :p :A"),
    ("?x :p :A", ":A ^:p ?x"),
    ("?x :p :A", "?x :p ?y VALUES ?y { :A }"),
    ("?x :p :A", "?x :p ?y FILTER (?y = :A)"),
    ("?x :p :A", "?x :p :A FILTER (?x != <http://example.org/A>)"),
    ("?x :p :A", "?x :p :A filter (!isLiteral(?x) OR lang(?x) = '' OR langMatches(lang(?x), 'en'))"),
    ("?x :p :A", "?x :p :A OPTIONAL { ?x :q ?unused }"),
    ("?x :p 5", "?x :p 5 FILTER (?x != 5)"),
    ("?x :p :A", "GRAPH ?g { ?x :p :A }"),
    ("?x :p :A", "SERVICE <http://example.org/s> { ?x :p :A }"),
    ("?x :p :A", "{ SELECT DISTINCT ?x { ?x :p :A } }"),
    ("?x :p :A . ?x :q :B . ?x :q :C", "?x :p :A ; :q :B , :C"),
    ("?x :p ?y . ?y :q :A", "?x :p [ :q :A ]"),
    ("?x :p ?y . ?y :q :A", "?x :p/:q :A"),
    ("?x :p ?y . ?y :q :A", "?x :p ?y FILTER EXISTS { ?y :q :A }"),
    ("?x a :City", "?x rdf:type/rdfs:subClassOf* :City"),
    ("?x :size ?n FILTER (?n > 5)", "?x :size ?n FILTER (5 < xsd:integer(?n))"),
    ("?x :size ?n FILTER (?n > 5)", "?x :size ?n FILTER (!(?n <= 5))"),
    ("?x :size ?n FILTER (?n > 5)", "?x :size ?n BIND (xsd:float(?n) AS ?m) FILTER (?m > 5 && lang(?n) = 'en')"),
    ("?x :size ?n FILTER (?n > 5)", "OPTIONAL { ?x :size ?n } FILTER (?n > 5)"),
    ("?x :p ?a ; :q ?b FILTER (?a > ?b)", "?x :p ?a ; :q ?b FILTER (?b - ?a < 0)"),
    ("?x :p ?y FILTER (?y IN (:A, :B))", "?x :p ?y FILTER (?y = :B || ?y = :A)"),
    ("?x :p ?y FILTER (?y IN (:A, :B))", "{ ?x :p :A } UNION { ?x :p :B }"),
    ("?x :p|:q :A", "{ ?x :q :A } UNION { ?x :p :A }"),
    ("?x :p :A FILTER NOT EXISTS { ?x :q ?y }", "?x :p :A MINUS { ?x :q ?y }"),
    ("?x :p :A FILTER NOT EXISTS { ?x :q ?y }", "?x :p :A OPTIONAL { ?x :q ?y } FILTER (!BOUND(?y))"),
    ("?x :p ?t FILTER (STRSTARTS(?t, 'ab'))", "?x :p ?t FILTER regex(?t, '^ab')"),
]


@pytest.mark.parametrize(("plain", "other"), SAME)
def test_spellings_of_one_query_agree(plain, other):
    assert READER.read(select(other)) == READER.read(select(plain))


@pytest.mark.parametrize("head", ["COUNT(?x)", "DISTINCT COUNT(?x)", "count(DISTINCT ?x) as ?n", "(COUNT(*) AS ?n)"])
def test_virtuoso_counts(head):
    assert READER.read(select("?x :p :A", head=head)) == READER.read(select("?x :p :A", head="(COUNT(?x) AS ?n)"))


def test_maximum_over_the_same_pattern_is_a_superlative():
    nested = select("?x a :City ; :size ?n { SELECT (MAX(?m) AS ?n) { ?y a :City ; :size ?m } }")
    assert READER.read(nested) == READER.read(select("?x a :City ; :size ?n", "ORDER BY DESC(?n) LIMIT 1"))


def test_names_and_values_are_slots_not_shape():
    (first, first_slots), (second, second_slots) = (
        READER.read(select(f"?x :p :{name} ; :size ?n FILTER (?n > {size})"))
        for name, size in (("Oslo", 5), ("Lima", 7.5))
    )
    assert first == second
    assert [[slot.text for slot in slots] for slots in (first_slots, second_slots)] == [["Oslo", "5"], ["Lima", "7.5"]]


@pytest.mark.parametrize(
    ("start", "end", "kind", "slots"),
    [
        ("2010-01-01", "2010-12-31", "year", ["2010"]),
        ("2015-08-10", "2015-08-10", "now", []),
        ("2001-09-03", "2001-09-03", "date", ["September 3, 2001"]),
        ("2010-01-01", "2011-12-31", "dates", ["January 1, 2010 and December 31, 2011"]),
    ],
)
def test_time_windows(start, end, kind, slots):
    shape, found = READER.read(select(WINDOW.format(start, end)))
    assert (shape[-1].edge, shape[-1].node, [slot.text for slot in found]) == ("during", kind, slots)


def test_a_window_on_another_graph_keeps_its_dates_and_its_ends():
    shape, slots = READER.read(select(WINDOW.format("2015-08-10", "2015-08-10").replace("ns:a.", ":")))
    assert {"<=", ">="} <= {row.edge for row in shape}
    assert {slot.text for slot in slots} == {"August 10, 2015"}


def test_a_plan_is_shared_only_by_queries_that_agree_on_what_decided_it():
    tests = [f"LANG(?n) = '{code}'" for code in ("en", "de")] + [f"regex(?n, '{own}')" for own in ("^ab", "ab$", "ab")]
    queries = [select(f"?x :motto ?n FILTER ({test})", head="?n") for test in tests]
    alone = [ShapeReader(Schema(), cache=0).read(query) for query in queries]
    assert [READER.read(query) for query in queries * 2] == alone * 2
    assert len({shape for shape, _ in alone}) == len(queries)


def test_the_date_for_now_is_an_ordinary_date_outside_a_window():
    assert READER.read(select('?x :birthDate "2015-08-10"^^xsd:date'))[1][0].text == "August 10, 2015"


def test_a_node_known_by_its_label_is_an_entity():
    shape, slots = READER.read(select('?x :maker [ rdfs:label "Ada L."@en ]'))
    assert (shape, slots[0].text) == (READER.read(select("?x :maker :Ada"))[0], "Ada L.")


def test_a_year_compared_with_an_iri_leaves_the_iri_an_entity():
    assert READER.read(select("?x :p ?d FILTER (YEAR(?d) > :Ada)"))[1][0].text == "Ada"


def test_a_cycle_ends_in_a_duplicate():
    shape, _ = READER.read(select("?x :p ?y . ?y :q ?z . ?z :r ?x"))
    assert len(shape) == 4
    assert [row.same_as >= 0 for row in shape] == [False, False, False, True]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "empty"),
        ("hello", "expected SELECT or ASK"),
        ("SELECT ?x WHERE { ?x dbo:p dbr:A", "not valid SPARQL"),
        ("SELECT ?x WHERE { ?x my:p ?y }", "'my:' is not declared"),
        ("SELECT ?x WHERE { ?x dbo:p 'open }", "closing quote"),
        (select("?x :p ns:m.06mt91"), "no name for the entity ns:m.06mt91"),
        (select("?x wdt:P57 :A"), "no name for the predicate wdt:P57"),
        (select("?x a wd:Q5"), "no name for the class wd:Q5"),
        (select("?y :p :A"), "?x is not in the pattern"),
        (select("?x :p :A FILTER (?n > 1)"), "?n is not in the pattern"),
        (select("?x ?p :A", head="?p"), "variable predicate"),
        (select("?x ?p :A . :B ?p ?x"), "variable predicate"),
        (select("?x ?p :A", head="COUNT(*)"), "variable predicate"),
        (select("?x :p :A . ?y :q :B"), "joins to the answer"),
        (select("GRAPH ?g { ?x :p :A }", head="?g"), "GRAPH"),
        (select("?x :p :A SERVICE wikibase:around { ?x :q ?y }"), "SERVICE"),
        (select("?x !:p :A"), "negated property path"),
        (select("?x :p ?n FILTER (MD5(?n) = 'a')"), "MD5"),
        (select("?x :p ?n FILTER (:near(?n))"), "example.org/near"),
        (select("?x :p ?d FILTER (?d >= :A && ?d <= 5)"), "a range between IRIs"),
        (select("?x :p :A", "OFFSET 3"), "OFFSET"),
        (select("?x :p :A { SELECT ?x { ?x :q ?n } ORDER BY ?n LIMIT 1 }"), "narrows further"),
        (PREFIX + "DESCRIBE :A", "DESCRIBE"),
        (select("?x :p :A # " + "long " * 30000), "longer than 100000 bytes"),
        (select("{" * 40 + "?x :p :A" + "}" * 40), "nested more than 32"),
        (select("?x " + "/".join([":p"] * 41) + " :A"), "more than 40 relations and operators in one chain"),
        (select(" ".join(f"?x :p{n}x :A ." for n in range(201))), "more than 200 relations"),
        (select("?x :p ?n FILTER (" + "?n - " * 2000 + "1 > 2)"), "too long"),
    ],
    ids=lambda value: value[-40:],
)
def test_refusals_name_their_cause(query, cause):
    with pytest.raises(QueryError, match=re.escape(cause)):
        READER.read(query)


def test_names_by_iri_prefix_or_local_name_and_the_record_wins():
    reader = ShapeReader(
        Schema(), {"http://www.wikidata.org/entity/Q1": "full", "wd:Q2": "prefixed", "Q3": "local", "P9": "link"}
    )
    query = "SELECT ?x { ?x wdt:P9 wd:Q1 , wd:Q2 , <http://www.wikidata.org/entity/Q3> }"
    assert [slot.text for slot in reader.read(query)[1]] == ["full", "prefixed", "local"]
    shape, slots = reader.read(query, {"Q1": "own", "wd:P9": "tie"})
    assert (slots[0].text, reader.tree(shape)[1].relation.label) == ("own", "tie")
    assert reader.tree(reader.read(query)[0])[1].relation.label == "link"


def test_the_core_refuses_a_malformed_graph():
    with pytest.raises(ValueError, match="lacks"):
        _core.Graph([(0, 2, False)], [-1, -1])
    with pytest.raises(ValueError, match="not connected"):
        _core.Graph([], [-1, -1]).linearize([], ["", ""], ["", ""], Row)

"""Whatever the text, a record gets a question or an error: no crash, and no other exception."""

import random
import re
import tarfile

from hypothesis import given, settings
from hypothesis import strategies as st
from queries import PREFIX, holds, random_parts, random_query, select
from test_minimal_pairs import PATTERNS
from test_shapes import SAME

from cqg import _core
from cqg.data.links import phrased_links
from cqg.graph import QueryError
from cqg.graph.syntax import RECORDS

PIECES = [
    *"{}()[].;,<>\"'\\#?$:@^|/*+!=-\n\0é ",
    "\\u",
    "\\U0011",
    "'''",
    "PREFIX",
    "BASE",
    "1e",
    "a",
    "_:b",
    "ns:m.",
    "\ud800",
]
WORDS = [
    "UNION",
    "OPTIONAL",
    "FILTER",
    "NOT EXISTS",
    "MINUS",
    "VALUES ?x",
    "COUNT(?x)",
    "?x",
    "?y",
    "0",
    "{ }",
    "true",
    "||",
    "&&",
    "IN ()",
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_masking_any_text(text):
    try:
        key, terms = _core.mask(text)
    except QueryError as error:
        assert str(error)
    else:
        assert key.count(b"\0") == len(terms)


@settings(max_examples=1000)
@given(st.lists(st.sampled_from([*PIECES, *WORDS, "SELECT", "ASK", " ", " ", "<a>", "'a'"])).map("".join))
def test_parsing_any_text(text):
    for query in (text, f"SELECT ?x {{ {text} }}", f"ASK {{ FILTER ({text}) }}"):
        try:
            syntax, terms = _core.parse(query, RECORDS)
        except QueryError as error:
            assert str(error)
        else:
            assert syntax.form in ("SELECT", "ASK")
            assert len(terms) == len(_core.mask(query)[1])


def test_mutated_queries(generator):
    rng = random.Random(0)
    sources = [random_query(seed) for seed in range(20)] + [select(other) for _, other in SAME]
    sources += [query.format(p=":maker", q=":owner", n=":weight", d=":launchDate") for query, _ in PATTERNS.values()]
    tokens = [
        re.findall(r"""[?:\w.]*\w|"[^"]*"|'[^']*'|[<>!]=|\|\||&&|\^\^|\S""", query.removeprefix(PREFIX))
        for query in sources
    ]
    mutants = []
    for _ in range(6000):
        own = rng.choice(tokens)[:]
        for _ in range(rng.randint(1, 2)):
            at, other = rng.randrange(len(own)), rng.choice(tokens)
            start = rng.randrange(len(other))
            own[at : at + rng.choice((0, 1, 1, 4))] = rng.choice(
                ([], [rng.choice(WORDS)], other[start : start + rng.choice((1, 4, 7))])
            )
            own = own or ["ASK"]
        mutants.append(PREFIX + " ".join(own))
    results = generator.generate(mutants)
    assert all(bool(result.question) != bool(result.error) for result in results)
    assert sum(bool(result.question) for result in results) > 200


def random_expression(rng, names, depth):
    if not depth or rng.random() < 0.3:
        return rng.choice([*names, *names, "5", '"a"', "NOW()"])
    form = rng.choice(["({} - {})", "({} - {})", "YEAR({})", "STRLEN({})", "COUNT({})", "MAX({})", "AVG({})"])
    return form.format(*(random_expression(rng, names, depth - 1) for _ in range(2)))


def random_test(rng, names, depth):
    left, right = (random_expression(rng, names, 2) for _ in range(2))
    if not depth or rng.random() < 0.6:
        return rng.choice(
            [
                f"{left} {rng.choice(['<', '>=', '=', '!='])} {right}",
                f"CONTAINS({left}, {right})",
                f"{left} IN (1, {right})",
            ]
        )
    inner = [random_test(rng, names, depth - 1) for _ in range(2)]
    return rng.choice(["!({})", "({} || {})", "({} && {})", "NOT EXISTS {{ ?v0 :rival ?v1 FILTER ({}) }}"]).format(
        *inner
    )


def test_random_operators(generator, count=3000):
    rng, queries = random.Random(0), []
    for _ in range(count):
        pattern = " ".join(random_parts(rng))
        names = sorted(set(re.findall(r"\?\w+", pattern)))
        head = rng.choice(["?v0", "?v0", f"?v0 {rng.choice(names)}", f"({random_expression(rng, names, 2)} AS ?out)"])
        rest = rng.choice(
            [
                "",
                "",
                f"GROUP BY ?v0 HAVING ({random_test(rng, names, 0)})",
                f"ORDER BY ({random_expression(rng, names, 2)}) LIMIT 2",
            ]
        )
        queries.append(select(f"{pattern} FILTER ({random_test(rng, names, 2)})", rest, head))
    results = generator.generate(queries)
    assert all(bool(result.question) != bool(result.error) for result in results)
    assert sum(bool(result.question) for result in results) > count / 10


def test_w3c_syntax_suite(generator, data):
    with tarfile.open(data / "w3c-sparql-syntax.tar.gz") as archive:
        files = {
            member.name: archive.extractfile(member).read().decode()
            for member in archive
            if member.name.endswith((".rq", ".ttl"))
        }
    invalid = {
        f"{name.rpartition('/')[0]}/{action}"
        for name, text in files.items()
        if name.endswith("manifest.ttl")
        for action in re.findall(r"mf:NegativeSyntaxTest(?:11)?\b.*?mf:action\s+<([^>]+)>", text, re.S)
    }
    queries = {name: text for name, text in files.items() if name.endswith(".rq")}
    results = dict(zip(queries, generator.generate(queries.values())))
    assert len(invalid) >= 80
    answered = [name.rpartition("/")[2] for name in invalid if name in results and results[name].question]
    assert answered == ["syntax-SELECTscope2.rq"]  # an alias that reuses a variable, as Virtuoso allows
    valid = [name for name in queries if name not in invalid]
    assert len(valid) >= 200
    for name in valid:
        _core.parse(queries[name], RECORDS)
    assert all(result.question or result.error for result in results.values())


def test_every_construct_over_phrased_predicates(generator, count=1500):
    """Mediators and phrases in places where no real query has them: each question still holds every name."""
    rng, schema = random.Random(0), generator.reader.schema
    links = [link for own in phrased_links(schema, lambda key: False).values() for link in own]
    sources = [PREFIX + query.format(p=":maker", q=":owner", n=":weight", d=":date") for query, _ in PATTERNS.values()]
    queries = []
    for seed in range(count):
        keys = [step.key for link in rng.sample(links, rng.randint(1, 2)) for step in link]
        query = rng.choice((rng.choice(sources), random_query(seed)))
        queries.append(re.sub(r"(?<= )(dbo)?:[a-z]\w+", lambda _, own=keys: f"ns:{rng.choice(own)}", query))
    for query, result in zip(queries, generator.generate(queries, n=3)):
        slots = generator.reader.read(query)[1]
        assert all(holds(question, slot) for slot in slots for question in result.questions), query

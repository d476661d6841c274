"""Queries that can have different answers never get the same question. pyoxigraph says which differ."""

import random
import re
from collections import defaultdict

import pytest
from pyoxigraph import Literal, NamedNode, Quad, Store

EXAMPLE, WIKIDATA = "http://example.org/", "http://www.wikidata.org/"
SPACES = {"": EXAMPLE, "p": WIKIDATA + "prop/", "ps": WIKIDATA + "prop/statement/", "pq": WIKIDATA + "prop/qualifier/"}
PREFIXES = "".join(f"PREFIX {name}: <{iri}> " for name, iri in SPACES.items())
PEOPLE = ["Ida", "Jon", "Kim", "Leo", "Mia", "Ned"]
TIES = ["supplies", "rival", "locatedIn", "sponsor"]
MEASURES = ["weight", "budget"]
LANGUAGES = ["de", "fr"]
CLAIMS, QUALIFIERS = ["P54", "P166"], ["P1350", "P1351"]


def random_store(seed):
    rng, store = random.Random(seed), Store()
    share = rng.choice([0.15, 0.3, 0.5])

    def add(subject, predicate, object_):
        store.add(Quad(subject, NamedNode(predicate), object_))

    for name in PEOPLE:
        node, others = NamedNode(EXAMPLE + name), [NamedNode(EXAMPLE + own) for own in PEOPLE if own != name]
        for other in others:
            for tie in TIES:
                if rng.random() < share:
                    add(node, EXAMPLE + tie, other)
            for claim in (claim for claim in CLAIMS for _ in range(2) if rng.random() < share):
                statement = NamedNode(f"{EXAMPLE}statement{rng.random()}")
                add(node, SPACES["p"] + claim, statement)
                add(statement, SPACES["ps"] + claim, other)
                for qualifier in rng.sample(QUALIFIERS, rng.randrange(3)):
                    add(statement, SPACES["pq"] + qualifier, Literal(rng.randrange(10)))
        for measure in rng.sample(MEASURES, rng.choice([1, 2, 2])):
            add(node, EXAMPLE + measure, Literal(rng.randrange(10)))
        for language in rng.sample([*LANGUAGES, "en"], rng.randrange(4)):
            add(node, EXAMPLE + "motto", Literal(name, language=language))
        if rng.random() < 0.6:
            add(node, "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", NamedNode(EXAMPLE + "Firm"))
    return store


class Writer:
    def __init__(self, rng):
        self.rng, self.made = rng, 0

    def new(self, letter):
        self.made += 1
        return f"?{letter}{self.made}"

    def condition(self, things, depth):
        rng, thing = self.rng, self.rng.choice(things)
        other = rng.choice([":Ida", ":Jon", self.new("v"), self.new("v"), rng.choice(things)])
        match rng.choice(["tie"] * 4 + ["class", "measure", "language", "claim", "claim"] + ["nested"] * (3 - depth)):
            case "class":
                return f"{thing} a :Firm ."
            case "measure":
                value = self.new("n")
                return f"{thing} :{rng.choice(MEASURES)} {value} . FILTER({value} {rng.choice('<>')} 5)"
            case "language":
                text = self.new("t")
                return f"{thing} :motto {text} . FILTER(LANG({text}) = '{rng.choice(LANGUAGES)}')"
            case "nested" if depth < 2:
                first, second = (self.pattern([thing], depth + 1) for _ in range(2))
                return rng.choice([f"FILTER NOT EXISTS {{ {first} }}", f"{{ {first} }} UNION {{ {second} }}"])
            case "claim" if other != thing:
                claim, statement, value = rng.choice(CLAIMS), self.new("s"), self.new("n")
                text = f"{thing} p:{claim} {statement} . {statement} ps:{claim} {other} ."
                text += f" {statement} pq:{rng.choice(QUALIFIERS)} {value} . FILTER({value} {rng.choice('<>')} 5)"
            case _:
                text = "{1} :{0} {2} .".format(rng.choice(TIES), *rng.sample([thing, other], 2))
        things += [other] if other.startswith("?v") and other not in things else []
        return text

    def pattern(self, things, depth):
        things.append(first := self.new("v"))
        opening = "{1} :{0} {2} .".format(self.rng.choice(TIES), *self.rng.sample([things[0], first], 2))
        return " ".join([opening, *(self.condition(things, depth) for _ in range(self.rng.randrange(3 - depth)))])

    def query(self):
        rng, things = self.rng, ["?v0"]
        body = self.pattern(things, 0)
        other = rng.choice(things[1:])
        measured = f"{body} {other} :{rng.choice(MEASURES)} ?n0 ."
        return rng.choice(
            [
                f"SELECT ?v0 {{ {body} }}",
                f"ASK {{ {body} }}",
                f"SELECT ?v0 ?n0 {{ {measured} }}",
                f"SELECT ?v0 ?n0 {{ {body} OPTIONAL {{ {other} :weight ?n0 . }} }}",
                f"SELECT (MAX(?n0) AS ?a) {{ {measured} }}",
                f"SELECT ?v0 (MAX(?n0) AS ?a) {{ {measured} }} GROUP BY ?v0",
                f"SELECT ?v0 (COUNT(DISTINCT {other}) AS ?a) {{ {body} }} GROUP BY ?v0",
                f"SELECT ?v0 {{ {body} }} GROUP BY ?v0 HAVING (COUNT(DISTINCT {other}) > 1)",
                f"SELECT ?v0 {{ {measured} }} GROUP BY ?v0 HAVING (MAX(?n0) > 5)",
            ]
        )


def near_misses(query, rng):
    """The query with one small thing changed."""
    things = sorted(set(re.findall(r"\?v\d+", query)))
    changes = {
        r"(\?v\d+) (:[a-z]\w+) (\?v\d+|:[A-Z]\w+) \.": lambda found: f"{found[3]} {found[2]} {found[1]} .",
        r"\?v\d+": lambda found: rng.choice(things),
        r"\?s\d+(?= pq)": lambda found: rng.choice(re.findall(r"\?s\d+", query)),
        r"FILTER\((\?|LANG\()[^=)]*\)( = '..'\))?|OPTIONAL|NOT ": lambda found: "",
        r" [<>] ": lambda found: " >= ",
        r"'de'|'fr'": lambda found: "'de'" if "fr" in found[0] else "'fr'",
        r"MAX": lambda found: "MIN",
        r"(\S+ \S+ \S+ \.) \}(?! UNION| GROUP|$)": lambda found: f"}} {found[1]}",
    }
    for pattern, change in changes.items():
        for found in re.finditer(pattern, query):
            yield query[: found.start()] + change(found) + query[found.end() :]


def answers(query, stores):
    results = (store.query(PREFIXES + query) for store in stores)
    return [bool(own) if query.startswith("ASK") else {tuple(map(str, row)) for row in own} for own in results]


def collisions(generator, seed, count, n):
    rng = random.Random(seed)
    sources = [Writer(rng).query() for _ in range(count)]
    queries = list(dict.fromkeys(own for query in sources for own in (query, *near_misses(query, rng))))
    results = generator.generate([PREFIXES + query for query in queries], n)
    sharing = defaultdict(list)
    for query, result in zip(queries, results):
        for question in result.questions:
            sharing[question].append(query)
    stores, found, known = [random_store(own) for own in range(12)], [], {}
    for question, own in sharing.items():
        for query in own if len(own) > 1 else ():
            try:
                known[query] = known.get(query) or answers(query, stores)
            except SyntaxError:  # a form that only other engines take
                continue
            if known[query] != known.get(own[0], known[query]):
                found.append((question, own[0], query))
    return found, sum(result.error is None for result in results) / len(results), len(known)


@pytest.mark.parametrize("seed", [1, 2])
def test_different_answers_get_different_questions(generator, seed):
    found, answered, compared = collisions(generator, seed, count=120, n=4)
    assert found == []
    assert answered > 0.6
    assert compared > 20

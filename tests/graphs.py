"""Graphs to sample from, and what the tests of sampling share."""

import json
import random
import re
from pathlib import Path

from pyoxigraph import Store

from cqg.augment.engine import execute, stored_rows
from cqg.cli import main

SHOP = str(Path(__file__).parents[1] / "examples" / "shop.ttl")
PREFIXES = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def turtle():
    rng = random.Random(0)
    lines = [
        "@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        "@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .",
    ]
    names = (
        "".join(rng.choices("bcdfgklmnprstv", k=3)).title() + rng.choice(["ora", "elle", "und"]) for _ in range(999)
    )
    for n in range(25):
        lines.append(
            f':c{n} a :City ; rdfs:label "{next(names)}"@en , "x"@de ; :country :k{n % 6} ;'
            f" :population {rng.randrange(10**6)} ."
        )
    lines += [f':k{n} rdfs:label "{next(names)}" ; :capital :c{n} .' for n in range(6)]
    for n in range(120):
        lines.append(
            f':p{n} a :Person ; rdfs:label "{next(names)}" ; :birthPlace :c{rng.randrange(25)} ;'
            f" :mentor :p{rng.randrange(120)} ;"
        )
        lines.append(
            f':birthYear "{rng.randrange(1900, 2000)}"^^xsd:gYear ; :height {rng.uniform(1.5, 2):.2f} ;'
            f" :job [ :employer :o{rng.randrange(15)} ] ."
        )
    lines += [
        f':o{n} rdfs:label "{next(names)}" ; :basedIn :c{n} ; :foundingDate "19{50 + n}-03-04"^^xsd:date .'
        for n in range(15)
    ]
    return "\n".join(lines)


def untidy(seed):
    """A graph with what real ones have: several classes and values for one thing, mixed datatypes, gaps, no names."""
    rng = random.Random(seed)
    values = {
        "rating": lambda: rng.choice(
            [f"{rng.randrange(40) / 4}e0", f"{rng.randrange(9)}.50", f'"0{rng.randrange(9)}"^^xsd:int']
        ),
        "cost": lambda: f'"{rng.uniform(0, 50):.2f}"^^xsd:{rng.choice(["float", "double"])}',
        "seen": lambda: f'"20{rng.randrange(10, 15)}-0{rng.randrange(1, 9)}-01T10:00:00.000+00:00"^^xsd:dateTime',
        "opened": lambda: f'"{rng.randrange(1990, 2000)}-0{rng.randrange(1, 9)}-1{rng.randrange(9)}"^^xsd:date',
        "size": lambda: str(rng.randrange(-5, 30)) if rng.random() < 0.98 else '"unknown"',
        "colour": lambda: rng.choice(['"red"', '"red"@en', '"blue"', '"deep blue"', '"green"']),
        "active": lambda: rng.choice(["true", "false", '"1"^^xsd:boolean']),
        "owner": lambda: f":t{rng.randrange(8)}",
        "partner": lambda: f":t{rng.randrange(90)}",
        "offer": lambda: f"[ :amount {rng.randrange(20)} ; :seller :t{rng.randrange(8)} ]",
    }
    facts = [":Shop rdfs:subClassOf :Site . :Depot rdfs:subClassOf :Site ."]
    for n in range(90):
        facts += [
            f":t{n} a {class_} ." for class_ in rng.sample([":Shop", ":Depot", ":Site"], rng.choice([1, 1, 1, 2]))
        ]
        if rng.random() < 0.97:
            name = rng.choice(["North ", "Lower ", "Grand "]) + "".join(rng.choices("abcdefgh", k=5))
            facts.append(f':t{n} rdfs:label "{name}" .')
        for predicate, value in values.items():
            facts += [f":t{n} :{predicate} {value()} ." for _ in range(rng.choice([0, 1, 1, 1, 1, 1, 1, 2]))]
    return "\n".join(facts)


def written(folder, text, name="graph.ttl"):
    """Turtle gets the usual prefixes."""
    (folder / name).write_text(PREFIXES + text if name.endswith(".ttl") else text, encoding="utf-8")
    return str(folder / name)


def lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def sample(graph, folder, *options, status=0):
    assert main(["sample", graph, "-o", str(folder / "out.jsonl"), *options]) == status
    return lines(folder / "out.jsonl")


def augment(graph, folder, *options):
    assert main(["augment", graph, "-o", str(folder / "all.jsonl"), *options]) == 0
    return lines(folder / "all.jsonl")


def store_of(path):
    store = Store()
    store.load(path=path)
    return store


def wrong_answers(store, records):
    """The queries, and their parts, for which an engine gives other rows than those stored."""
    queries = [own for record in records for own in (record, *record.get("decomposition", {}).get("parts", ()))]
    rows = [(own["sparql"], stored_rows(own["answers"])) for own in queries]
    return [
        sparql for sparql, own in rows if not own or sorted(own, key=repr) != sorted(execute(store, sparql), key=repr)
    ]


def body(record):
    """A record's query on one line, without its prefixes."""
    return " ".join(re.sub("PREFIX .*", "", record["sparql"]).split())


def bodies(records):
    return "\n".join(map(body, records))


def names(record):
    return [answer["name"] for answer in record["answers"]]

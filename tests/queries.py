"""Queries for the tests: one way to write them briefly, and a seeded source of random ones."""

import random

from cqg.english.respelling import ADJECTIVE, RESPELLINGS, country_adjectives
from cqg.grammar.outline import Outline
from cqg.grammar.style import Draw, Wordings

PREFIX = "PREFIX : <http://example.org/> "
PREDICATES = [
    "dbo:director",
    "dbo:birthPlace",
    ":worksFor",
    ":ownedBy",
    ":supplies",
    ":mentor",
    "ns:people.person.parents",
]
ENTITIES = ["dbr:Ada_Lovelace", "dbr:Oslo", "dbr:Acme", "dbr:Kyoto"]


def select(pattern, rest="", head="?x"):
    return f"{PREFIX}SELECT {head} WHERE {{ {pattern} }} {rest}"


def random_parts(rng: random.Random):
    """The triples and filters of a connected pattern on ?v0, ?v1, ..., which may hold cycles and repeated entities."""
    size = rng.randint(1, 4)
    links = [(f"?v{rng.randrange(node)}", f"?v{node}") for node in range(1, size)]
    links += [(f"?v{rng.randrange(size)}", rng.choice(ENTITIES)) for _ in range(rng.randint(1, 3))]
    if size > 1 and rng.random() < 0.3:
        links.append(tuple(f"?v{node}" for node in rng.sample(range(size), 2)))
    parts = ["{1} {0} {2} .".format(rng.choice(PREDICATES), *rng.sample(link, 2)) for link in links]
    if rng.random() < 0.4:
        parts += [
            f"?v{rng.randrange(size)} :height ?h .",
            f"FILTER (?h {rng.choice(['<', '>='])} {rng.randint(1, 99)})",
        ]
    if rng.random() < 0.2:
        parts.append(f"FILTER NOT EXISTS {{ ?v{rng.randrange(size)} :rival dbr:Zenith }}")
    return parts


def random_query(seed):
    return select(" ".join(random_parts(random.Random(seed))), head="?v0")


def freebase_records():
    """Each way to reach a country, with each thing to ask of it: queries of the kind that the default model words."""
    ways = [
        "capital",
        "national_anthem",
        "official_language",
        "currency_used",
        "form_of_government",
        "languages_spoken",
    ]
    return [
        {
            "sparql": f"SELECT ?x {{ ?y ns:location.country.{way} ns:m.1 ; ns:location.country.{asked} ?x }}",
            "names": {"m.1": "Ada"},
        }
        for way in ways
        for asked in ways
        if way != asked
    ]


def plain_wording(tree, phrasebook):
    """With the first option of every choice."""
    return Wordings(Outline(tree, phrasebook), {}).best()


def drawn_wording(tree, phrasebook, rng, is_draw=True, is_command=False):
    """With every choice at random."""
    wordings = Wordings(Outline(tree, phrasebook), {})
    return wordings.by(Draw(wordings.style, rng, 99.0, {}), is_draw, is_command)


def holds(question, slot):
    """Whether a question has a name or value, in any of its spellings."""
    spellings = {respell(slot.text) for token, respell in RESPELLINGS.items() if token != ADJECTIVE}
    return any(own in question for own in (slot.text, country_adjectives().get(slot.text, slot.text), *spellings))

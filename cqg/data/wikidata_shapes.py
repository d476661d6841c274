"""Made-up Wikidata queries. Its properties have no types to walk along, so any may meet any other."""

import random
import re
from itertools import accumulate
from typing import Any

from cqg import english
from cqg.grammar.notation import NOUN
from cqg.grammar.phrasebook import Phrasebook
from cqg.graph import Schema, Shape, ShapeReader, wikidata
from cqg.graph.schema import PredicateFacts
from cqg.graph.syntax import XSD

PROPERTY = re.compile(r"P\d+")
TIME_QUALIFIERS = ("P580", "P582", "P585")
SHARED_QUALIFIERS = ("P1365", "P1366", "P459", "P1545", "P518", "P1013", "P3831")  # they suit many properties
DATE, YEAR = f'"2001-02-03"^^<{XSD}date>', f'"2001"^^<{XSD}gYear>'
FLATNESS = 40  # the phrase files have the commonest first, and a property's weight is 1 / sqrt(its place + this)


class WikidataMaker:
    def __init__(self, schema: Schema, rng: random.Random) -> None:
        self.reader, self.rng = ShapeReader(schema, cache=0), rng
        phrasebook = Phrasebook(schema)
        known = [key for key in schema.phrases if PROPERTY.fullmatch(key) and self._facts(key).label]
        self.properties = [key for key in known if wikidata.DIRECT + key != wikidata.INSTANCE_OF]
        self._of_things = [key for key in self.properties if not self._facts(key).range]
        self._of_amounts = [key for key in self.properties if re.search("decimal|date", self._facts(key).range)]
        self._weights = list(accumulate((at + FLATNESS) ** -0.5 for at in range(len(self.properties))))
        self._qualifiers: dict[str, list[str]] = {}  # by property, those that its own phrases say
        for key in self._of_things:
            roles = {role.upper() for pattern in phrasebook.patterns(key) for role in pattern.spots}
            if own := sorted(role for role in roles if PROPERTY.fullmatch(role) and self._facts(role).label):
                self._qualifiers[key] = own
        self._qualified = list(self._qualifiers)
        self._classes = [
            key for key, own in schema.phrases.items() if own[0][0] == NOUN and key.replace(" ", "").isalpha()
        ]
        # Any noun will do for a class that is only copied.
        labels = {self._facts(key).label for key in known} | {key for key in schema.phrases if " " in key}
        plain = sorted(label for label in labels if re.fullmatch(r"[a-z]+( [a-z]+){0,3}", label))
        self._nouns = [
            label for label in plain if english.analyze(label).form == "noun" and label not in schema.phrases
        ]
        self._of_values = [
            iri.removeprefix(wikidata.DIRECT)
            for iri, facts in sorted(schema.predicates.items())
            if iri.startswith(wikidata.DIRECT) and facts.get("range") and facts.get("label")
        ]
        self._of_numbers = [key for key in self._of_values if "decimal" in self._facts(key).range]
        self._variables = 0

    def _facts(self, key: str) -> PredicateFacts:
        return self.reader.schema.facts(wikidata.DIRECT + key)

    def _pick(self, keys: list[str]) -> str:
        return self.rng.choices(keys, cum_weights=self._weights[: len(keys)])[0]

    def _variable(self) -> str:
        self._variables += 1
        return f"?v{self._variables}"

    def _entity(self) -> str:
        return f"<urn:thing:Name{chr(ord('a') + int(self._variable()[2:]))}>"

    def _value(self, key: str) -> str:
        range_ = self._facts(key).range
        if not range_:
            return self._entity()
        return self.rng.choice((DATE, YEAR, YEAR)) if "date" in range_ else '"text"' if "string" in range_ else "70"

    def _tested(self, variable: str, key: str) -> str:
        """Of a variable that holds a value."""
        value = self._value(key)
        if "text" in value or (value == "70" and self.rng.random() < 0.15):
            value = '"text"'
            return f"FILTER(CONTAINS({variable}, {value}))"
        if value == YEAR:
            return f"FILTER(YEAR({variable}) {self.rng.choice('==<>')} 2001)"
        return f"FILTER({variable} {self.rng.choice('=<>')} {value})"

    def _link(self, node: str, is_far: bool = False) -> str:
        """A relation between a node and a name or value, or with `is_far` a thing that has such a relation."""
        key = self._pick(self._of_things if is_far or self.rng.random() < 0.7 else self.properties)
        if self._facts(key).range:
            value = self._variable()
            return f"{node} wdt:{key} {value} . {self._tested(value, key)}"
        other = self._variable() if is_far else self._entity()
        link = f"{other} wdt:{key} {node} ." if self.rng.random() < 0.5 else f"{node} wdt:{key} {other} ."
        return f"{link} {self._link(other)} {self._class(other, 0.2)}" if is_far else link

    def _class(self, node: str, chance: float = 1.0) -> str:
        return f"{node} wdt:P31 wd:Q{node[2:] or 0} ." if self.rng.random() < chance else ""

    def _attribute(self) -> str:
        """Of a name, or of the thing that a name leads to."""
        if self.rng.random() < 0.45:
            return f"{self._entity()} wdt:{self._pick(self.properties)} ?x"
        owner = self._variable()
        return (
            f"{self._entity()} wdt:{self._pick(self._of_things)} {owner} . {owner} wdt:{self._pick(self.properties)} ?x"
        )

    def _statement(self) -> str:
        rng = self.rng
        if rng.random() < 0.7:
            key = self._pick(self._qualified)
            qualifier = rng.choice([*self._qualifiers[key] * 2, *TIME_QUALIFIERS])
        else:
            key = self._pick(self.properties[:300])
            qualifier = rng.choice(rng.choice((TIME_QUALIFIERS, TIME_QUALIFIERS, SHARED_QUALIFIERS)))
        ends = [self._entity(), self._value(key), self._value(qualifier)]
        asked, test = rng.choices(range(3), (1, 4, 4))[0], ""
        if asked != 2 and self._facts(qualifier).range and rng.random() < 0.8:
            ends[2] = "?value"
            test = self._tested("?value", qualifier)
        ends[asked] = "?x"
        return f"{ends[0]} p:{key} ?s . ?s ps:{key} {ends[1]} ; pq:{qualifier} {ends[2]} . {test}"

    def _named(self) -> str:
        test = self.rng.choice(("CONTAINS", "STRSTARTS"))
        link = self._link("?x") if self.rng.random() < 0.8 else ""
        return f'{self._class("?x")} {link} ?x rdfs:label ?name FILTER({test}(?name, "text"))'

    def _ranked(self) -> str:
        key = self._pick(self._of_amounts)
        link = self._link("?x") if self.rng.random() < 0.6 else ""
        order, limit = self.rng.choice(("ASC", "DESC")), self.rng.choice((1, 5))
        return f"SELECT ?x {{ {self._class('?x')} {link} ?x wdt:{key} ?n }} ORDER BY {order}(?n) LIMIT {limit}"

    def _query(self) -> str:
        choice = self.rng.random()
        if choice < 0.015:  # these two take any property, with or without phrases
            key = self.rng.choice(self._of_numbers)
            return f"ASK {{ {self._entity()} wdt:{key} ?value . {self._tested('?value', key)} }}"
        if choice < 0.04:
            key = self.rng.choice(self.rng.choice((self._of_values, self._of_values, self._of_numbers)))
            return f"SELECT ?x {{ {self._entity()} wdt:{key} ?x }}"
        if choice < 0.1:
            return f"ASK {{ {self._link(self._entity())} }}"
        if choice < 0.15:
            return f"SELECT (COUNT(?x) AS ?n) {{ {self._link('?x')} {self._class('?x', 0.25)} }}"
        if choice < 0.185:
            return self._ranked()
        if choice < 0.46:
            pattern = self._attribute()
        elif choice < 0.65:
            pattern = f"{self._link('?x')} {self._class('?x', 0.7)}"
        elif choice < 0.78:
            pattern = f"{self._link('?x')} {self._link('?x')} {self._class('?x', 0.25)}"
        elif choice < 0.83:
            pattern = f"{self._link('?x', is_far=True)} {self._class('?x', 0.3)}"
        else:
            pattern = self._statement() if choice < 0.95 else self._named()
        return f"SELECT ?x {{ {pattern} }}"

    def record(self) -> dict[str, Any]:
        """A query, with the names of its classes."""
        self._variables, rng = 0, self.rng
        query = self._query()
        names = {id_: rng.choice(rng.choice((self._classes, self._nouns))) for id_ in re.findall(r"Q\d+", query)}
        return {"sparql": query, "names": names}

    def shape(self) -> Shape:
        return self.reader.read(**self.record())[0]

"""Wikidata's conventions: statements, value nodes, ranks and the label service."""

import re
from functools import lru_cache
from typing import Final

from cqg.graph.languages import is_usual
from cqg.graph.names import Spellings
from cqg.graph.patterns import Link, Operand, Pattern, Uses, nested
from cqg.graph.syntax import (
    RDF_TYPE,
    RDFS,
    Call,
    Constant,
    Element,
    Filter,
    Group,
    Optional,
    Select,
    Source,
    Triple,
    unsupported,
)
from cqg.graph.terms import Terms

SITE: Final = "http://www.wikidata.org/"
ONTOLOGY: Final = "http://wikiba.se/ontology#"
DIRECT, CLAIM = SITE + "prop/direct/", SITE + "prop/"
VALUE, QUALIFIER = SITE + "prop/statement/", SITE + "prop/qualifier/"
INSTANCE_OF: str = DIRECT + "P31"
SUBCLASS_OF: str = DIRECT + "P279"
PERIOD: Final = (QUALIFIER + "P580", QUALIFIER + "P582")  # when a statement starts and ends
STATEMENT: Final = ONTOLOGY + "Statement"  # the type of every statement's node, which is a mediator
LABEL_SERVICE: Final = ONTOLOGY + "label"
COMPUTING_SERVICES: Final = (ONTOLOGY, "http://www.bigdata.com/")
SERVED: Final = {
    "AltLabel": "http://www.w3.org/2004/02/skos/core#altLabel",
    "Label": RDFS + "label",
    "Description": "http://schema.org/description",
}
PROPERTY: Final = re.compile(rf"({re.escape(CLAIM)}(?:[\w/-]+/)?)(P\d+)")
VALUE_NODES: Final = {
    f"{space}{kind}/": space for space in (VALUE, QUALIFIER) for kind in ("value", "value-normalized")
}  # each with the space of the plain values
PLAIN_VALUES: Final = (ONTOLOGY + "quantityAmount", ONTOLOGY + "timeValue")
# What else a statement has, by its label. Each is worded as a qualifier.
DETAILS: Final = {
    ONTOLOGY + "quantityUnit": "unit",
    ONTOLOGY + "quantityLowerBound": "lower bound",
    ONTOLOGY + "quantityUpperBound": "upper bound",
    ONTOLOGY + "timePrecision": "date precision",
    ONTOLOGY + "timeCalendarModel": "calendar",
    ONTOLOGY + "geoLatitude": "latitude",
    ONTOLOGY + "geoLongitude": "longitude",
    ONTOLOGY + "geoGlobe": "globe",
    ONTOLOGY + "rank": "statement rank",
    "http://www.w3.org/ns/prov#wasDerivedFrom": "reference",
}


@lru_cache(1 << 16)
def split_property(iri: str) -> tuple[str, str]:
    """The namespace and the id of one of a property's predicates. Both are empty for any other IRI."""
    found = PROPERTY.fullmatch(iri) if iri.startswith(CLAIM) else None
    return (found[1], found[2]) if found else ("", "")


def is_indirect(iri: str) -> bool:
    """Whether it is one of a property's predicates, but not the one that leads straight to the value."""
    return iri.startswith(CLAIM) and not iri.startswith(DIRECT)


def is_of_statement(iri: str) -> bool:
    """Whether a predicate leads into a statement or out of one."""
    return iri in DETAILS or split_property(iri)[0] in (CLAIM, VALUE, QUALIFIER)


def label_spellings(spellings: Spellings) -> Spellings:
    """Wikidata has one label for wdt:P57, p:P57 and pq:P57, and files it under wd:P57."""
    if not spellings[0].startswith(SITE):
        return spellings
    local = spellings[-1]
    others = [prefix + local for prefix in ("wd:", SITE + "entity/", "wdt:", DIRECT, "ps:", "pq:", "p:")]
    return *spellings[:-1], *others, local


def simplify_statements(pattern: Pattern, uses: Uses, terms: Terms) -> set[Operand]:
    """Leaves a statement's node only where more than its value is asked of it. Returns the nodes that stay."""
    parts = list(nested(pattern))
    for part in parts:
        for link in [link for link in part.links if _says_best_rank(link, terms)]:
            part.links.remove(link)
            uses[link.subject] -= 1
    _skip_value_nodes(parts, uses)
    statements = set()
    for part in parts:
        for claim in [link for link in part.links if split_property(link.predicate.text)[0] == CLAIM]:
            if claim.repeat:
                raise unsupported(f"the path operator '{claim.repeat}' on statements")
            id_ = split_property(claim.predicate.text)[1]
            values = [link for link in part.links if (link.subject, link.predicate.text) == (claim.object, VALUE + id_)]
            is_bare = not any(link.subject == claim.object for own in parts for link in own.links)
            if is_bare or (len(values) == 1 and uses[claim.object] == 2):
                value = values[0].object if values else claim.object
                part.links = [link for link in part.links if link != claim and link not in values]
                part.links.append(Link(claim.subject, Constant("iri", DIRECT + id_), value))
            else:
                statements.add(claim.object)
    return statements


def _says_best_rank(link: Link, terms: Terms) -> bool:
    if link.predicate.text != RDF_TYPE or not isinstance(link.object, Constant):
        return False
    type_ = terms.text(link.object)
    if type_.startswith(CLAIM + "novalue/"):
        raise unsupported('a "no value" statement')
    return type_ == ONTOLOGY + "BestRank"


def _skip_value_nodes(parts: list[Pattern], uses: Uses) -> None:
    """What a value node holds becomes the statement's own."""
    entries = [(part, link) for part in parts for link in part.links]
    for part, entry in entries:
        space, id_ = split_property(entry.predicate.text)
        if space not in VALUE_NODES:
            continue
        plain = Constant("iri", VALUE_NODES[space] + id_)
        held = [(own, link) for own, link in entries if link.subject == entry.object]
        if uses[entry.object] > 1 + len(held):
            raise unsupported("a value node that is selected or tested")
        if entry not in part.links:
            raise unsupported("a value node within another")
        part.links.remove(entry)
        if not any(own is part for own, _ in held):
            held.append((part, Link(entry.subject, plain, entry.object)))
        uses[entry.subject] += len(held) - 1
        for own, link in held:
            is_plain = link.predicate == plain or link.predicate.text in PLAIN_VALUES
            if not is_plain and VALUE_NODES[space] == QUALIFIER:
                raise unsupported("a detail of a qualifier's value, such as its precision")
            own.links = [other for other in own.links if other != link]
            own.links.append(Link(entry.subject, plain if is_plain else link.predicate, link.object))


def _variables(syntax: object) -> list[str]:
    if type(syntax) is str:
        return [syntax] if syntax[:1] == "?" and len(syntax) > 1 else []
    if not isinstance(syntax, tuple) or type(syntax) is Constant or _is_label_service(syntax):
        return []
    return [name for part in syntax if part for name in _variables(part)]


def _is_label_service(element: object) -> bool:
    return type(element) is Source and type(element.name) is Constant and element.name.text == LABEL_SERVICE


def with_served_labels(select: Select, terms: Terms) -> tuple[Select, dict[str, str], str]:
    """Spells out what the label service binds.

    Also gives the thing that each label stands for, and the language, if it is not English.
    """
    services = [own for own in select.where.elements if type(own) is Source and _is_label_service(own)]
    outputs = select.columns + select.group_by + select.order_by
    asked = {name for output in outputs for name in _variables(output.value)}
    if not services and not any(name.endswith("Label") for name in asked):
        return select, {}, ""
    in_pattern = set(_variables(select.where)) | {column.alias for column in select.columns}
    served: dict[str, tuple[str, str]] = {}
    for name in sorted(asked - in_pattern):
        if ending := next((ending for ending in SERVED if name.endswith(ending)), ""):
            served[name] = name.removesuffix(ending), SERVED[ending]
    codes: list[str] = []
    of_names: list[Element] = []
    for service in services:
        if isinstance(service.name, Constant):
            terms.text(service.name)  # the plan depends on it
        for triple in service.pattern.elements:
            match triple:
                case Triple(str(thing), Constant() as predicate, str(name)):
                    served[name] = thing, terms.text(predicate)
                case Triple(Constant(), Constant(), str()):
                    of_names.append(triple)
                case Triple(_, _, Constant() as languages):
                    codes += re.findall(r"[a-z][\w-]*", re.sub(r"\[.*?\]", "", terms.text(languages)))
    foreign = codes[0] if codes and not is_usual(codes[0]) else ""
    elements = of_names.copy()
    for name, (thing, iri) in served.items():
        # A label that is only shown has its language said once, for the whole answer.
        tests = [Filter(Call("=", (Call("LANG", (name,)), Constant("literal", foreign))))]
        triple = Triple(thing, Constant("iri", iri), name)
        elements.append(Optional(Group((triple, *(tests if foreign and name in in_pattern else ())))))
    things = {name: thing for name, (thing, iri) in served.items() if iri == SERVED["Label"]}
    is_shown = bool(of_names) or not served.keys().isdisjoint(_variables(select.columns))
    language = foreign if is_shown else ""
    return select._replace(where=Group((*select.where.elements, *elements))), things, language

"""What a graph's ontology and data say of its names, classes and predicates."""

import re

import pytest
from graphs import SHOP, augment, bodies, names, sample, store_of, written, wrong_answers

from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.view import View
from cqg.cli import main
from cqg.graph import Schema

EX = "http://example.org/"
OTHER_PREFIXES = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix schema: <https://schema.org/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix dct: <http://purl.org/dc/terms/> .
"""
ONTOLOGY = """
:Crew a owl:Class ; rdfs:subClassOf foaf:Person . :Pilot rdfs:subClassOf :Crew . :Steward rdfs:subClassOf :Crew .
:p1 a owl:ObjectProperty ; rdfs:label "Heimat"@de , "Home Base"@en ; rdfs:range :Airport ; owl:inverseOf :p2 ;
    rdfs:domain [ owl:unionOf ( :Pilot :Steward ) ] .
:span a owl:DatatypeProperty ; rdfs:label "span (m)" ; schema:domainIncludes :Plane .
:PlaneShape sh:targetClass :Plane ; sh:property [ sh:path :p3 ; sh:name "maker" ; sh:class :Company ] .
"""


@pytest.mark.parametrize(
    ("facts", "name"),
    [
        (':e1 rdfs:label "Rom"@enm , "Rome"@en , "Roma"@it .', "Rome"),
        (':e1 rdfs:label "Ada"@mul , "Ада"@ru .', "Ada"),
        (':e1 rdfs:label "Colour"@en-GB , "Farbe" .', "Colour"),
        (':e1 rdfs:label "Farbe"@de .', None),
        (':e1 skos:prefLabel "Ada" ; skos:altLabel "A" .', "Ada"),
        (':e1 schema:name "Ada" .', "Ada"),
        (':e1 foaf:name "Ada" .', "Ada"),
        (':e1 dct:title "Emma" .', "Emma"),
        (':e1 a :Product ; rdfs:label "e1" ; :productName "Chai" .', "Chai"),
        (':e1 rdfs:label "e1" ; :productName "Chai" .', "Chai"),
        (':e1 a :Employee ; :title "Clerk" ; foaf:givenName "Ada" ; foaf:familyName "Berg" .', "Ada Berg"),
        (':e1 a :Customer ; :contactName "Ada" ; :companyName "Acme" .', "Acme"),
        (':e1 a :Claim ; :claimNumber "7731" ; :against :Acme .', "claim 7731"),
        (':e1 a :Mission ; rdfs:label "Apollo 11" .', "Apollo 11"),
    ],
)
def test_names_as_people_give_them(tmp_path, facts, name):
    graph = KnowledgeGraph([written(tmp_path, OTHER_PREFIXES + facts)])
    assert graph.name(graph.index.node_of(EX + "e1")) == name


def test_the_names_that_were_used_are_reported_and_can_be_chosen(tmp_path, capsys):
    records = sample(SHOP, tmp_path, "--count", "200")
    assert ":productName (32), :firstName + :lastName (20)" in capsys.readouterr().err
    assert not any("product-" in name for own in records for name in (*names(own), *own["names"].values()))
    records = sample(SHOP, tmp_path, "--count", "50", "--name-predicate", "lastName+firstName", "--only", "manager")
    assert "Okafor Amara" in str(records)
    assert main(["sample", SHOP, "--name-predicate", "nick"]) == 2
    assert "--name-predicate nick: the graph has no such predicate" in capsys.readouterr().err


def test_things_that_share_a_name_are_not_named_and_are_counted(tmp_path, capsys):
    graph = written(
        tmp_path, ':a rdfs:label "Newport" ; :mayor :Ada . :b rdfs:label "newport" ; :mayor :Bob . :Hull :mayor :Cy .'
    )
    records = augment(graph, tmp_path)
    assert "share a name, and so are named in no question: 2" in capsys.readouterr().out
    assert "Hull" in str([record["question"] for record in records])
    assert not any("newport" in record["question"].lower() for record in records)


def test_two_relations_with_one_wording_give_one_question(tmp_path, capsys):
    graph = written(tmp_path, ":Hull <a:mayor> :Ada ; <b:mayor> :Bob .")
    records = augment(graph, tmp_path, "--mix", "simple=1", "-n", "4")
    questions = [question for record in records for question in {record["question"], *record["questions"]}]
    assert len(questions) == len(set(questions))
    assert re.search(r"left out for their questions: \d", capsys.readouterr().out) or len(records) == 4


def test_a_schema_from_rdfs_owl_and_shacl(tmp_path):
    schema = Schema.load(written(tmp_path, OTHER_PREFIXES + ONTOLOGY))
    assert schema.facts(EX + "p1") == ("home base", EX + "Crew", EX + "Airport", EX + "p2")
    assert schema.facts(EX + "p2") == ("", EX + "Airport", EX + "Crew", EX + "p1")
    assert schema.facts(EX + "p3") == ("maker", EX + "Plane", EX + "Company", "")
    assert schema.facts(EX + "span") == ("span", EX + "Plane", "", "")
    assert schema.is_person(EX + "Pilot") and not schema.is_person(EX + "Plane")


def test_generate_takes_an_ontology(tmp_path, write_lines, capsys):
    queries = write_lines("q.rq", [f"SELECT ?x {{ ?x <{EX}p1> <{EX}Gatwick> }}"])
    assert main(["generate", queries, "--schema", written(tmp_path, OTHER_PREFIXES + ONTOLOGY)]) == 0
    assert re.search(r'"question":"(Who|Wh\w+ crew).*(home base|Gatwick).*(home base|Gatwick)', capsys.readouterr().out)
    assert main(["generate", queries, "--schema", written(tmp_path, "oops")]) == 2
    assert "graph.ttl is not a schema" in capsys.readouterr().err


def test_subclasses_that_only_the_schema_knows_are_listed_in_the_query(tmp_path):
    graph = written(tmp_path, ":Ada a :Pilot ; :p1 :Luton . :Bob a :Steward ; :p1 :Luton . :Cy a :Pilot ; :p1 :Orly .")
    ontology = written(tmp_path, OTHER_PREFIXES + ONTOLOGY, "ontology.ttl")
    records = sample(graph, tmp_path, "--schema", ontology, "--mix", "class=1")
    assert "VALUES ?crewType { :Pilot :Steward }" in bodies(records) and ["3"] in map(names, records)
    assert wrong_answers(store_of(graph), records) == []


def test_types_are_inferred_from_the_data(tmp_path):
    schema = View(KnowledgeGraph([SHOP])).schema
    assert schema.facts(EX + "shop/soldBy")[1:3] == (EX + "shop/Order", EX + "shop/Employee")
    assert schema.facts(EX + "shop/hireDate").range.endswith("#date")
    assert schema.is_person(EX + "shop/Manager") and not schema.is_person(EX + "shop/Supplier")
    table = written(tmp_path, "Ada,birth place,Oslo\nAda,team,Reds\nReds,budget,5\nOslo,population,7\n", "g.csv")
    schema = View(KnowledgeGraph([table])).schema
    assert schema.is_person(schema.facts(EX + "team").domain)
    assert [schema.facts(EX + name).domain.rpartition(":")[2] for name in ("budget", "population")] == ["team", "place"]


def test_a_class_whose_labels_only_repeat_its_values_is_a_mediator(tmp_path):
    facts = "".join(
        f":{name} :price :price-{name}-{n}0000 . :price-{name}-{n}0000 a :Price ; "
        f'rdfs:label "{n},50 EUR" ; :amount {n}.5 ; :unit "EUR" .\n'
        for n, name in enumerate(["Lamp", "Pump", "Bell"], 1)
    )
    graph = written(tmp_path, facts)
    assert View(KnowledgeGraph([graph])).schema.mediators == [EX + "Price"]
    assert ":Lamp :price ?price . ?price :amount ?amount" in bodies(sample(graph, tmp_path))


def test_a_schema_in_json_wins_over_what_is_inferred(tmp_path):
    schema = written(tmp_path, '{"predicates": {"weight_g": {"label": "mass"}}}', "schema.json")
    records = sample(SHOP, tmp_path, "--schema", schema, "--only", "weight_g", "--count", "5", "--mix", "simple=1")
    assert {record["names"][EX + "shop/weight_g"] for record in records} == {"mass"}

"""The layouts of a dataset's rows: cqg's own, ComplexWebQuestions', and chat messages."""

import json
from collections import defaultdict
from functools import lru_cache

from cqg.augment.examples import Example, Row
from cqg.augment.index import Hop
from cqg.augment.inference import INFERRED
from cqg.augment.printing import declarations
from cqg.augment.view import View
from cqg.graph.syntax import RDF_TYPE

EXTENSIONS = {"jsonl": "jsonl", "parquet": "parquet", "cwq": "json", "chat": "jsonl"}
INSTRUCTION = "Write a SPARQL query that answers the question. Reply with the query only."
MAX_PREDICATES = 20  # in a system message: the query's own, and others of the same classes to choose from


class Layout:
    def __init__(self, format_: str, view: View) -> None:
        self.format = format_
        self._excerpts = SchemaExcerpts(view) if format_ == "chat" else None

    def rows(self, example: Example) -> list[Row]:
        """One, but for chat, which has a row for each question."""
        record = example.record
        if self._excerpts is None:
            return [_in_cwq_layout(record) if self.format == "cwq" else record]
        system = {"role": "system", "content": self._excerpts.message(example.iris)}
        answer = {"role": "assistant", "content": record["sparql"]}
        questions = record.get("questions") or [record["question"]]
        return [{"messages": [system, {"role": "user", "content": question}, answer]} for question in questions]


def _in_cwq_layout(record: Row) -> Row:
    answers = []
    for answer in record["answers"]:
        further = {"columns": answer["columns"]} if "columns" in answer else {}
        answers.append({"answer": answer["name"], "answer_id": answer["id"], "aliases": [], **further})
    renamed = {"ID": record["id"], "webqsp_ID": record["seed"], "compositionality_type": record["kind"]}
    others = {name: value for name, value in record.items() if name not in ("id", "seed", "kind", "answers")}
    return renamed | {"answers": answers} | others


class SchemaExcerpts:
    """What a model must be told to write a query: the classes and predicates around it, and its entities' IRIs."""

    def __init__(self, view: View) -> None:
        self.view, self.graph = view, view.graph
        self._by_type: dict[str, list[str]] = defaultdict(list)  # the predicates that join each, commonest first
        for iri in sorted(view.relations.predicates, key=lambda iri: (-len(view.index.starts(Hop(iri))), iri)):
            for type_ in self._types(iri):
                self._by_type[type_].append(iri)
        self._schema = lru_cache(4096)(self._describe)

    def message(self, iris: list[str]) -> str:
        vocabulary = frozenset(filter(self.view.is_vocabulary, iris))
        entities = {iri: name for iri in sorted(iris) if iri not in vocabulary and (name := self.view.name_of(iri))}
        schema, shown = self._schema(vocabulary)
        lines = [f"{self._short(iri)} {_quoted(name)}" for iri, name in entities.items()]
        sections = [
            INSTRUCTION,
            declarations([*shown, *iris], self.graph.prefixes).rstrip(),
            schema,
            _section("Entities", lines),
        ]
        return "\n\n".join(filter(None, sections))

    def _types(self, predicate: str) -> list[str]:
        facts = self.view.facts(predicate)
        return [own for own in dict.fromkeys((facts.domain, facts.range)) if own and "XMLSchema#" not in own]

    def _describe(self, vocabulary: frozenset[str]) -> tuple[str, list[str]]:
        """The text, and the IRIs in it. All is in alphabetical order, so that no place gives the answer away."""
        below, ontology = self.view.classes.below, self.graph.ontology
        predicates = sorted(iri for iri in vocabulary if iri not in below and not self.view.is_type_predicate(iri))
        types = sorted(vocabulary & below.keys()) + [type_ for iri in predicates for type_ in self._types(iri)]
        others = [iri for type_ in types for own in ontology.ancestors(type_) for iri in self._by_type.get(own, ())]
        chosen = list(dict.fromkeys(predicates + others))[: max(MAX_PREDICATES, len(predicates))]
        classes = {type_ for type_ in (*types, *(own for iri in chosen for own in self._types(iri))) if type_ in below}
        classes.update(own for class_ in list(classes) for own in below[class_][:5])
        class_lines = []
        for class_ in sorted(classes):
            parents = [self._short(parent) for parent in ontology.parents.get(class_, ()) if parent in classes]
            above = f" {self._short(self.view.classes.subclass_predicate)} {', '.join(parents)}" if parents else ""
            class_lines.append(self._labelled(class_) + above)
        shown, property_lines = [*chosen, *classes], []
        if any(parent in classes for class_ in classes for parent in ontology.parents.get(class_, ())):
            shown.append(self.view.classes.subclass_predicate)
        title = "Classes"
        if classes and self.view.classes.predicate != RDF_TYPE:
            shown.append(self.view.classes.predicate)
            title = f"Classes, by {self._short(self.view.classes.predicate)}"
        for iri in sorted(chosen):
            facts = self.view.facts(iri)
            roles = {"from": facts.domain, "to": facts.range}
            shown += [type_ for type_ in roles.values() if "/" in type_]
            joined = " ".join(f"{word} {self._type(type_)}" for word, type_ in roles.items() if type_)
            property_lines.append(f"{self._labelled(iri)} {joined}".rstrip())
        sections = _section(title, class_lines), _section("Properties", property_lines)
        return "\n\n".join(filter(None, sections)), shown

    def _short(self, iri: str) -> str:
        return self.graph.prefixes.shorten(iri)[0]

    def _labelled(self, iri: str) -> str:
        label = self.graph.label(iri)
        return f"{self._short(iri)} {_quoted(label)}" if label else self._short(iri)

    def _type(self, type_: str) -> str:
        """A type that is no class of the graph gets its noun, as no query can name it."""
        return self._short(type_) if "/" in type_ and not type_.startswith(INFERRED) else self.view.type_noun(type_)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _section(title: str, lines: list[str]) -> str:
    return "\n".join([f"{title}:", *lines]) if lines else ""

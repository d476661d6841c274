"""The data as the paper prepares it (section 3). It splits CWQ anew, so its models are never shipped."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import fyzz
from fyzz.yappsparser.parser import FyzzParserSyntaxError

from cqg import _core
from cqg.data.corpus import Corpus, DataConfig
from cqg.data.datasets import Example, read_entity_names, read_examples
from cqg.data.pairs import Pair, fraction_of, group_by_shape, make_pairs
from cqg.data.vocabulary import build_vocabulary, common_words
from cqg.grammar.template import QUOTE
from cqg.graph import Schema, Shape, ShapeReader, freebase
from cqg.runtime.assets import Assets
from cqg.runtime.sub_questions import SubQuestionIndex

SHARES = (0.7, 0.15, 0.15)
QUESTIONS_PER_SHAPE = 6  # in training; the test counts each shape once, however many questions it has
TRIPLE = re.compile(r"^\s*((?:\?|ns:)\S+ ns:\S+ .*?)\s*\.?\s*$", re.M)


def triples_only(sparql: str) -> str:
    """fyzz rejects every filter of these datasets, so the paper's graphs hold the triples alone."""
    return f"PREFIX ns: <{freebase.NAMESPACE}> SELECT ?x WHERE {{ {' . '.join(TRIPLE.findall(sparql))} . }}"


def _parsable(examples: Iterator[Example]) -> Iterator[Example]:
    verdicts: dict[bytes, bool] = {}
    for example in examples:
        if "#MANUAL" in example.sparql:
            continue
        sparql = triples_only(example.sparql)
        structure = _core.mask(sparql)[0].partition(b"\0")[0]
        if structure not in verdicts:
            try:
                verdicts[structure] = bool(fyzz.parse(sparql).where)
            except FyzzParserSyntaxError:
                verdicts[structure] = False
        if verdicts[structure]:
            yield example._replace(sparql=sparql)


@lru_cache(4)
def paper_pairs(data: Path, schema_path: str, *sources: str) -> tuple[list[Pair], Schema]:
    reader = ShapeReader(Schema.load(data / schema_path), read_entity_names(data))
    pairs = (
        pair for source in sources for pair in make_pairs(_parsable(read_examples(data, source)), reader, Counter())
    )
    return [
        pair._replace(tokens=tuple(token for token in pair.tokens if token != QUOTE)) for pair in pairs
    ], reader.schema


def split_by_sub_question(groups: list[list[Pair]], sub_shape: dict[str, Shape]) -> list[list[list[Pair]]]:
    """Train, dev and test. Groups whose sub-questions have one shape stay together."""
    families: dict[Shape, list[list[Pair]]] = {}
    for group in groups:
        families.setdefault(Counter(sub_shape[pair.example.seed] for pair in group).most_common(1)[0][0], []).append(
            group
        )
    parts: list[list[list[Pair]]] = [[] for _ in SHARES]
    for shape in sorted(families, key=lambda shape: fraction_of(repr(tuple(map(tuple, shape))))):
        min(zip(parts, SHARES), key=lambda entry: len(entry[0]) / entry[1])[0].extend(families[shape])
    return parts


def _capped(groups: list[list[Pair]]) -> list[Pair]:
    return [
        pair
        for group in groups
        for pair in sorted(group, key=lambda p: fraction_of(p.example.id))[:QUESTIONS_PER_SHAPE]
    ]


@lru_cache(2)
def _scenario(data: Path, schema_path: str, simple_source: str, min_count: int) -> Corpus:
    complex_pairs, schema = paper_pairs(data, schema_path, "cwq", "cwq-dev")
    sub_shape = {pair.example.seed: pair.shape for pair in paper_pairs(data, schema_path, "webqsp-all")[0]}
    parts = split_by_sub_question(group_by_shape([p for p in complex_pairs if p.example.seed in sub_shape]), sub_shape)
    simple = paper_pairs(data, schema_path, "webqsp-all" if simple_source == "webqsp" else simple_source)[0]
    if simple_source != "webqsp":  # the paper's footnote 5
        index = SubQuestionIndex((pair.shape, pair) for pair in simple)
        parts = [[group for group in part if index.groups(group[0].shape)] for part in parts]
        matched = {
            id(questions): questions for part in parts for group in part for questions in index.groups(group[0].shape)
        }
        simple = [pair for questions in matched.values() for pair in questions]
    train, known = _capped(parts[0]), _capped(parts[0]) + _capped(group_by_shape(simple))
    vocabulary = build_vocabulary(known, ShapeReader(schema), common_words(known, min_count), True)
    dev, test = ([pair for group in part for pair in group] for part in parts[1:])
    return Corpus(train, dev, Assets(vocabulary, schema, None, "nothing", True), simple, test)


def build_paper_corpus(config: DataConfig, data: Path) -> Corpus:
    corpus = _scenario(data, config.schema, config.simple_questions, config.min_count)
    if config.add_simple_questions:
        return replace(corpus, train=corpus.train + _capped(group_by_shape(corpus.simple)))
    return corpus

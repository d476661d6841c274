"""Reads the pairs that a model is trained on, with none that leaks into a test."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from cqg.data.datasets import Example, read_entity_names, read_examples, read_wikidata_properties
from cqg.data.pairs import Pair, fraction_of, learn_wording_entities, make_pairs
from cqg.grammar.phrasebook import read_phrase_files
from cqg.graph import Schema, ShapeReader
from cqg.graph.shape import predicates_of
from cqg.runtime.assets import Assets

HELD_OUT_QUESTIONS, HELD_OUT_PREDICATES = 0.1, 0.15  # of LC-QuAD and of GrailQA, for benchmarks/quality.py


@dataclass(frozen=True)
class DataConfig:
    protocol: Literal["product", "paper"] = "product"  # "paper" splits and prepares CWQ as the paper does
    train: list[str] = field(default_factory=lambda: ["cwq"])  # datasets by name, or files in the data folder
    dev: str = ""  # without one, `dev_share` of the first training set's seeds are held back
    dev_share: float = 0.03
    schema: str = ""  # a file or folder in the data folder
    wikidata: str = ""  # a file of Wikidata's properties there, whose labels and datatypes join the schema
    phrasebook: bool = False  # whether the schema gets cqg's own phrases
    now: str = ""  # this and the next join the schema: see `Schema`
    type_predicates: list[str] = field(default_factory=list)
    own_wordings: bool = True  # the model learns the pairs' own questions; else they only set the grammar's style
    min_count: int = 5  # of a word that the decoder can write
    per_predicate: int = 4  # SimpleQuestions taken for each predicate
    constructed: int = 0  # made-up shapes, which the grammar words
    constructed_wikidata: int = 0  # the same for Wikidata's properties; it needs `wikidata` and `phrasebook`
    simple_questions: str = ""  # the dataset that sub-questions come from
    sub_questions: Literal["real", "pseudo"] = "pseudo"  # which ones training sees
    add_simple_questions: bool = False  # the paper's "+ data"


@dataclass
class Corpus:
    train: list[Pair]
    dev: list[Pair]
    assets: Assets
    simple: list[Pair] = field(default_factory=list)  # to draw sub-questions from
    test: list[Pair] = field(default_factory=list)


def load_schema(config: DataConfig, data: Path) -> Schema:
    schema = Schema.load(data / config.schema) if config.schema else Schema()
    schema = schema.extended(read_wikidata_properties(data, config.wikidata)) if config.wikidata else schema
    schema = schema.extended(read_phrase_files()) if config.phrasebook else schema
    return schema.extended(Schema(type_predicates=config.type_predicates, now=config.now))


def held_out(pairs: list[Pair], schema: Schema) -> list[Pair]:
    """A tenth of LC-QuAD, and the GrailQA questions with a share of those predicates that CWQ and WebQSP lack."""
    needed = {key for pair in pairs if pair.example.source in ("cwq", "webqsp") for key in predicates_of(pair.shape)}
    needed |= {schema.facts(key).inverse for key in needed}
    return [
        pair
        for pair in pairs
        if (pair.example.source == "lcquad" and fraction_of(pair.example.sparql) < HELD_OUT_QUESTIONS)
        or (
            pair.example.source == "grailqa"
            and (own := predicates_of(pair.shape)).isdisjoint(needed)
            and fraction_of(min(own, default="")) < HELD_OUT_PREDICATES
        )
    ]


def _read_training_examples(config: DataConfig, data: Path) -> tuple[list[Example], list[Example]]:
    examples = [example for source in config.train for example in read_examples(data, source)]
    if config.dev:
        dev = list(read_examples(data, config.dev))
        complex_seeds = {e.seed for e in examples if e.source != "webqsp"}
        if shared := sorted(complex_seeds & {example.seed for example in dev}):
            raise ValueError(
                f"{len(shared)} seeds of {config.dev} are also in the training data, "
                f"such as {shared[0]!r}: `cqg split` avoids that"
            )
    else:
        dev = [e for e in examples if e.source == config.train[0] and fraction_of(e.seed) < config.dev_share]
    barred = {example.seed for example in dev}
    if "webqsp" in config.train or config.simple_questions == "webqsp":
        barred |= {example.seed for example in read_examples(data, "cwq-dev")}
        # WikiWebQuestions, on which cqg is measured too, has WebQSP's questions word for word.
        tested = {e.question.casefold() for e in read_examples(data, "wwq-test", is_needed=False)}
        examples = [e for e in examples if e.source != "webqsp" or e.question.casefold() not in tested]
    if config.simple_questions and config.simple_questions not in config.train:
        examples += read_examples(data, config.simple_questions)
    return [e for e in examples if e.seed not in barred], dev


class Reading(NamedTuple):
    train: list[Pair]
    dev: list[Example]
    test: list[Pair]
    simple: list[Pair]
    barred: set[str]  # the predicates of `test` that no training may see
    reader: ShapeReader
    skipped: Counter[str]


def read_pairs(config: DataConfig, data: Path, assets: Assets | None) -> Reading:
    examples, dev = _read_training_examples(config, data)
    names, schema = read_entity_names(data), load_schema(config, data)
    if assets:
        schema = assets.schema.extended(schema)
    else:
        schema.wording = learn_wording_entities(examples, ShapeReader(schema, names))
    reader, skipped = ShapeReader(schema, names), Counter[str]()
    pairs = list(make_pairs(examples, reader, skipped))
    tests = held_out(pairs, schema)
    barred = {key for pair in tests if pair.example.source == "grailqa" for key in predicates_of(pair.shape)}
    barred |= {schema.facts(key).inverse for key in barred}
    test_queries = {pair.example.sparql for pair in tests}
    pairs = [p for p in pairs if p.example.sparql not in test_queries and barred.isdisjoint(predicates_of(p.shape))]
    simple = [pair for pair in pairs if pair.example.source == config.simple_questions]
    pairs = _thinned([pair for pair in pairs if pair.example.source in config.train], config.per_predicate)
    return Reading(pairs, dev, tests, simple, barred, reader, skipped)


def _thinned(pairs: list[Pair], limit: int) -> list[Pair]:
    """SimpleQuestions has thousands of questions for some predicates, and would drown the rest."""
    taken: Counter[object] = Counter()
    kept = []
    for pair in pairs:
        taken[pair.shape] += pair.example.source.startswith("simplequestions")
        if not pair.example.source.startswith("simplequestions") or taken[pair.shape] <= limit:
            kept.append(pair)
    return kept

"""The training data of a model that is meant to be shipped: sorted by the check, with no pair that leaks."""

import logging
import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from cqg.data import constructed
from cqg.data.datasets import Example, read_entity_names, read_examples
from cqg.data.labels import Labels
from cqg.data.lexicon import learn_lexicon, with_familiar
from cqg.data.pairs import Pair, fraction_of, learn_wording_entities, make_pairs
from cqg.data.phrasebooks import read_phrasebook
from cqg.data.repairs import repaired
from cqg.data.vocabulary import build_vocabulary, common_words
from cqg.graph import Schema, ShapeReader
from cqg.graph.shape import predicates_of
from cqg.runtime.assets import Assets
from cqg.runtime.features import JOINT
from cqg.wording import check
from cqg.wording.english import WH_WORDS
from cqg.wording.familiarity import as_presented
from cqg.wording.lexicon import Lexicon
from cqg.wording.operators import RESERVED

log = logging.getLogger(__name__)
LOOSE_ROOT = (-1, "root", False, "loose", -1, -1)
HELD_OUT = 0.1  # of LC-QuAD's questions and GrailQA's predicates, for benchmarks/quality.py


@dataclass(frozen=True)
class DataConfig:
    protocol: Literal["product", "grammar", "paper"] = "product"
    train: list[str] = field(default_factory=lambda: ["cwq"])  # datasets by name, or files in the data folder
    dev: str = ""  # without one, `dev_share` of the first training set's seeds are held back
    dev_share: float = 0.03
    share: float = 1.0  # of CWQ's and WebQSP's seeds to use
    schema: str = ""  # a file or folder in the data folder
    now: str = ""
    type_predicates: list[str] = field(default_factory=list)
    min_count: int = 5  # of a word that the decoder can write
    per_predicate: int = 4  # SimpleQuestions taken for each predicate
    constructed: int = 0  # made-up shapes for "grammar"; else pairs for each edit, and more with unknown predicates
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
    real: int = 0  # how many of `train`, from its start, people wrote


def load_schema(config: DataConfig, data: Path) -> Schema:
    schema = Schema.load(data / config.schema) if config.schema else Schema()
    schema = schema.extended(read_phrasebook()) if config.protocol == "grammar" else schema
    return schema.extended(Schema(type_predicates=config.type_predicates, now=config.now))


def held_out(pairs: list[Pair], schema: Schema) -> list[Pair]:
    """A tenth of LC-QuAD, and the GrailQA questions with a tenth of those predicates that CWQ and WebQSP lack."""
    needed = {key for pair in pairs if pair.example.source in ("cwq", "webqsp") for key in predicates_of(pair.shape)}
    needed |= {schema.facts(key).inverse for key in needed}
    return [
        pair
        for pair in pairs
        if (pair.example.source == "lcquad" and fraction_of(pair.example.sparql) < HELD_OUT)
        or (
            pair.example.source == "grailqa"
            and (own := predicates_of(pair.shape)).isdisjoint(needed)
            and fraction_of(min(own, default="")) < 1.5 * HELD_OUT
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
    if config.simple_questions and config.simple_questions not in config.train:
        examples += read_examples(data, config.simple_questions)
    return [e for e in examples if e.seed not in barred and is_in_share(e, config.share)], dev


def is_in_share(example: Example, share: float) -> bool:
    return example.source not in ("cwq", "webqsp") or fraction_of("share" + example.seed) < share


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
    pairs = _thinned([pair for pair in pairs if pair.example.source in config.train], config.per_predicate * 3)
    return Reading(pairs, dev, tests, simple, barred, reader, skipped)


def build_corpus(config: DataConfig, data: Path, assets: Assets | None, use_inverse: bool) -> Corpus:
    """With `assets`, those of a model to go on from, what it knows is kept and added to."""
    pairs, dev, tests, simple, barred, reader, skipped = read_pairs(config, data, assets)
    known = assets.lexicon if assets and assets.lexicon else Lexicon()
    words = list(dict.fromkeys([*known.words, *common_words(pairs, config.min_count)]))
    lexicon = learn_lexicon(pairs, reader, words)
    lexicon = known.extended(lexicon)
    faithful, loose = _sort_by_check([repaired(pair, reader, lexicon) for pair in pairs], reader, lexicon, skipped)
    lexicon = known.extended(with_familiar(lexicon, faithful, loose, reader))
    presented = [
        p._replace(shape=as_presented(p.shape, reader.relations(p.shape), lexicon) or p.shape) for p in faithful
    ]
    faithful, _ = _sort_by_check(presented, reader, lexicon, skipped)
    train = _thinned(faithful, config.per_predicate)
    if not train:
        raise ValueError(f"no training pair can be used: {dict(skipped) or 'the files are empty'}")
    made = _construct(train, reader, lexicon, barred, config.constructed)
    log.info("faithful pairs: %s, and %d constructed", dict(Counter(p.example.source for p in train)), len(made))
    log.info("others: %s", dict(skipped))
    # They still teach English. The mark, which no query has, keeps the model from copying their faults.
    train += [
        pair._replace(shape=(LOOSE_ROOT, *pair.shape[1:])) for pair in loose if pair.example.source in ("cwq", "webqsp")
    ]
    real = len(train)
    train += made

    pieces = [word for word in assets.vocabulary.words if JOINT in word] if assets else []
    vocabulary = build_vocabulary(train, reader, words + pieces, use_inverse, real)
    vocabulary = vocabulary.with_inputs_of(assets.vocabulary) if assets else vocabulary
    dev_pairs = list(make_pairs(dev, reader, Counter())) or train[:200]
    return Corpus(
        train, dev_pairs, Assets(vocabulary, reader.schema, lexicon, "labels", use_inverse), simple, tests, real
    )


def _construct(pairs: list[Pair], reader: ShapeReader, lexicon: Lexicon, barred: set[str], each: int) -> list[Pair]:
    if not each:
        return []
    rng = random.Random(0)
    labels = Labels(pairs, reader, barred, rng)
    edited = list(constructed.edited_pairs(pairs, reader, each, rng))
    relabelled = list(constructed.relabelled_pairs(pairs + edited, reader, labels, 6 * each))
    passing, _ = _sort_by_check(edited + relabelled, reader, lexicon, Counter())
    return [*passing, *constructed.literal_pairs(pairs[0], reader, labels, 8 * each)]


def _thinned(pairs: list[Pair], limit: int) -> list[Pair]:
    """SimpleQuestions has thousands of questions for some predicates, and would drown the rest."""
    taken: Counter[object] = Counter()
    kept = []
    for pair in pairs:
        taken[pair.shape] += pair.example.source.startswith("simplequestions")
        if not pair.example.source.startswith("simplequestions") or taken[pair.shape] <= limit:
            kept.append(pair)
    return kept


def _sort_by_check(
    pairs: list[Pair], reader: ShapeReader, lexicon: Lexicon, faults: Counter[str]
) -> tuple[list[Pair], list[Pair]]:
    """The pairs that pass the check, and the others. A model that imitates dropped constraints drops them too."""
    passing: list[Pair] = []
    failing: list[Pair] = []
    for pair in pairs:
        relations = reader.relations(pair.shape)
        rules = lexicon.rules(pair.shape, relations)
        extra = check.invented(pair.tokens, rules)
        fault = check.unsaid(pair.tokens, pair.shape, rules) or check.misplaced(
            pair.tokens, pair.shape, relations, lexicon
        )
        if len(extra) > 2 or not RESERVED.isdisjoint(extra):
            fault = fault or "it says more than the query"
        if (
            pair.tokens[0] in ("name", "list", "give", "tell")
            or sum(t in WH_WORDS - {"which", "who", "whose", "where", "whom"} for t in pair.tokens) > 2
        ):
            fault = fault or "it is not one question"
        (failing if fault else passing).append(pair)
        faults.update([fault] if fault else [])
    return passing, failing

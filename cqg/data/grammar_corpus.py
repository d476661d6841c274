"""The default bundle's training data: the grammar's wordings, in the style of people's questions, of many shapes."""

import gzip
import logging
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import orjson

from cqg.data.corpus import Corpus, DataConfig, read_pairs
from cqg.data.datasets import Example
from cqg.data.labels import Labels
from cqg.data.pairs import Pair, fraction_of
from cqg.data.phrased_lexicon import PhrasedLexicon
from cqg.data.shapes import ShapeMaker
from cqg.data.style import Reference, learn_style
from cqg.data.vocabulary import phrased_vocabulary
from cqg.graph import Shape, ShapeReader
from cqg.graph.shape import foreign_edge, predicates_of
from cqg.runtime.assets import Assets
from cqg.wording import check
from cqg.wording.familiarity import is_plain
from cqg.wording.lexicon import label_words
from cqg.wording.literal import Grammar
from cqg.wording.phrasebook import Phrasebook
from cqg.wording.style import Styled, Weights

log = logging.getLogger(__name__)
STYLE_ROUNDS = 3
SHARES = {"recombined": 0.3, "phrased": 0.42, "unknown": 0.28}  # of the made-up shapes
DEV_PAIRS = 2000


def build_grammar_corpus(config: DataConfig, data: Path) -> Corpus:
    if not (config.schema and config.type_predicates):
        raise ValueError('the protocol "grammar" needs Freebase\'s `schema` and `type_predicates`, as in default.toml')
    read = read_pairs(config, data, None)
    reader = read.reader
    questions: dict[Shape, list[Reference]] = defaultdict(list)
    for shape, _, example in read.train:
        questions[shape].append(Reference(example.question, reader.read(example.sparql, example.names)[1]))
    weights = learn_style(questions, reader, STYLE_ROUNDS)
    return worded_corpus(config, questions, weights, reader, Labels(read.train, reader, read.barred, random.Random(0)))


def worded_corpus(
    config: DataConfig, questions: dict[Shape, list[Reference]], weights: Weights, reader: ShapeReader, labels: Labels
) -> Corpus:
    phrasebook, words = Phrasebook(reader.schema), PhrasedLexicon()

    def worded(shape: Shape, source: str) -> Iterator[Pair]:
        if labels.barred.isdisjoint(predicates_of(shape)) and (presented := _presented(shape, reader, phrasebook)):
            styled = Styled(presented, reader.relations(presented), phrasebook, weights, labels.rng)
            words.add(styled.grammar, tokens := styled.wording())
            yield Pair(presented, tokens, Example("", "", "", None, "", source))

    real = [(pair, len(own)) for shape, own in questions.items() for pair in worded(shape, "real")]
    maker = ShapeMaker(reader, labels, [pair.shape for pair, _ in real if "urn:" not in repr(pair.shape)])
    makers: dict[str, Callable[[], Shape]] = {
        "recombined": maker.recombined,
        "phrased": lambda: maker.walk(is_foreign=False),
        "unknown": lambda: maker.walk(is_foreign=True),
    }
    pairs = [pair for pair, count in real for _ in range(math.ceil(count**0.5))]
    for source, share in SHARES.items():
        pairs += [pair for _ in range(int(share * config.constructed)) for pair in worded(makers[source](), source)]

    vocabulary = phrased_vocabulary(pairs, reader, words.known)
    lexicon = words.lexicon(vocabulary.words[: vocabulary.writable])
    passing, faults = [], Counter[str | None]()
    for pair in pairs:
        relations = reader.relations(pair.shape)
        rules = lexicon.rules(pair.shape, relations)
        fault = check.unsaid(pair.tokens, pair.shape, rules)
        copyable = {word for relation in relations for word in label_words(relation)}
        if any(token[0].isdigit() and token not in copyable for token in pair.tokens if isinstance(token, str)):
            fault = "a number is in no label"
        faults[fault] += 1
        passing += [] if fault else [pair]
    log.info("pairs: %s; faults: %s", dict(Counter(pair.example.source for pair in passing)), dict(faults))
    held_back = [fraction_of(repr(pair.shape)) < min(DEV_PAIRS / len(passing), 0.1) for pair in passing]
    dev = [pair for pair, is_dev in zip(passing, held_back) if is_dev and pair.example.source != "real"]
    train = [pair for pair, is_dev in zip(passing, held_back) if not is_dev or pair.example.source == "real"]
    style = gzip.compress(orjson.dumps(weights), mtime=0)
    return Corpus(train, dev, Assets(vocabulary, reader.schema, lexicon, "new_labels", True, style=style))


def _presented(shape: Shape, reader: ShapeReader, phrasebook: Phrasebook) -> Shape | None:
    """With every relation that has no phrases reduced to its label. None for a shape that is not the model's."""
    relations = reader.relations(shape)
    if len(shape) < 2 or not is_plain(shape, relations) or sum(row[1] in ("max", "min") for row in shape) > 1:
        return None
    grammar, rows = Grammar(shape, relations, phrasebook), list(shape)
    for row, relation in enumerate(relations):
        is_in_mediator = relations[shape[row][0]].is_mediator and row > 0
        if relation.is_mediator and not grammar.fitting(row, "predicate") and row not in grammar.merged:
            return None
        has_own = relation.predicate in reader.schema.phrases or relation.inverse in reader.schema.phrases
        if relation.labels and not (relation.is_mediator or is_in_mediator or has_own or relation.kind == "class"):
            rows[row] = (shape[row][0], foreign_edge(relation.labels[0]), *shape[row][2:])
    return tuple(rows)

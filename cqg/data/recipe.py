"""The training data of a model that is meant to be used: the grammar's wordings, and people's that pass the check."""

import logging
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from cqg.check.familiarity import is_copied, is_plain
from cqg.check.faults import Candidate, first_fault, unsaid
from cqg.check.lexicon import Lexicon
from cqg.data.corpus import Corpus, DataConfig, Reading, read_pairs
from cqg.data.datasets import Example
from cqg.data.lexicon import learn_lexicon, with_familiar
from cqg.data.pairs import Pair, as_question, fraction_of, make_pairs
from cqg.data.phrased_lexicon import PhrasedLexicon
from cqg.data.shapes import ShapeMaker
from cqg.data.style import Reference, learn_style
from cqg.data.vocabulary import build_vocabulary, common_words, written_words
from cqg.data.wikidata_shapes import WikidataMaker
from cqg.grammar.operators import RESERVED
from cqg.grammar.outline import Outline
from cqg.grammar.phrasebook import Phrasebook, label_words
from cqg.grammar.signatures import entry_key
from cqg.grammar.style import Weights, Wordings
from cqg.graph import Node, QueryError, Relation, Shape, ShapeReader
from cqg.graph.shape import predicates_of
from cqg.runtime.assets import Assets, pack_style, unpack_style
from cqg.runtime.features import JOINT, inflections

log = logging.getLogger(__name__)
STYLE_ROUNDS = 3
RECOMBINED = 0.42  # the share of made-up shapes that vary a real one
DEV_PAIRS = 2000
FINE_TUNING_PAIRS = 600  # at least, in an epoch
MADE_UP = Example("", "", "", None, "", "grammar")


def build_corpus(config: DataConfig, data: Path, start: Assets | None, use_inverse: bool) -> Corpus:
    """With `start`, the assets of a model to go on from, what it knows is kept and added to."""
    read = read_pairs(config, data, start)
    reader, known = read.reader, start.lexicon if start and start.lexicon else Lexicon()
    style = start.style if start else _learn_style(read) if config.phrasebook else b""
    peoples, learned = _peoples_pairs(read, known, config.min_count) if config.own_wordings else ([], Lexicon())
    teacher = _Teacher(reader, dict(unpack_style(style)), read.barred, learned)
    taught = teacher.pairs(Counter(pair.shape for pair in read.train), config.constructed)
    taught += teacher.wikidata_pairs(config.constructed_wikidata)
    if not peoples and not taught:
        raise ValueError(f"no training pair can be used: {dict(read.skipped) or 'the files are empty'}")

    def is_known(relation: Relation) -> bool:
        return entry_key(relation) in teacher.words.known or known.knows(relation) or learned.knows(relation)

    old_words = start.vocabulary.words[: start.vocabulary.writable] if start else []
    words = list(dict.fromkeys([*old_words, *learned.words, *written_words(taught, reader, is_known)]))
    lexicon = known.extended(learned).extended(teacher.words.lexicon([own for own in words if JOINT not in own]))
    taught = [pair for pair in taught if _is_writable(pair, reader.tree(pair.shape), lexicon)]
    log.info("pairs: %d by people, %d by the grammar; left out: %s", len(peoples), len(taught), dict(read.skipped))
    vocabulary = build_vocabulary(peoples + taught, reader, words, use_inverse, is_known)
    vocabulary = vocabulary.with_inputs_of(start.vocabulary) if start else vocabulary

    dev = list(make_pairs(read.dev, reader, Counter()))
    if not dev and taught:
        real, share = {pair.shape for pair in read.train}, min(DEV_PAIRS / len(taught), 0.1)
        held_back = {p.shape for p in taught if p.shape not in real and fraction_of(repr(p.shape)) < share}
        dev, taught = [p for p in taught if p.shape in held_back], [p for p in taught if p.shape not in held_back]
    if start and peoples:  # their words and predicates start from nothing, so a few pairs must come up more often
        peoples *= math.ceil(FINE_TUNING_PAIRS / len(peoples))
    assets = Assets(vocabulary, reader.schema, lexicon, "labels", use_inverse, style=style)
    return Corpus(peoples + taught, dev or (peoples + taught)[:200], assets, read.simple, read.test)


def _learn_style(read: Reading) -> bytes:
    questions: dict[Shape, list[Reference]] = defaultdict(list)
    for shape, _, example in read.train:
        questions[shape].append(Reference(example.question, read.reader.read(example.sparql, example.names)[1]))
    return pack_style(learn_style(questions, read.reader, STYLE_ROUNDS))


def _peoples_pairs(read: Reading, known: Lexicon, min_count: int) -> tuple[list[Pair], Lexicon]:
    """Those that pass the check, and their words. A model that imitates dropped constraints drops them too."""
    reader = read.reader
    pairs = [own._replace(tokens=as_question(own.tokens)) for own in read.train if is_plain(reader.tree(own.shape))]
    learned = learn_lexicon(pairs, reader, list(dict.fromkeys([*known.words, *common_words(pairs, min_count)])))
    lexicon, writable = known.extended(learned), set(learned.words)
    passing: list[Pair] = []
    failing: list[Pair] = []
    new_words: dict[str, set[str]] = defaultdict(set)
    for pair in pairs:
        tree = reader.tree(pair.shape)
        rules = lexicon.rules(tree)
        new = {word for word in pair.tokens if isinstance(word, str)}.difference(*rules.allowed, *rules.required)
        fault = unsaid(pair.tokens, tree, rules) or first_fault(Candidate(pair.tokens), tree, lexicon)
        if not fault and not RESERVED.isdisjoint(new):
            fault = "it has the word of an operator that the query lacks"
        if not fault and not writable.issuperset(new):
            fault = "it has a name, a number or a rare word that the query lacks"
        if fault:
            read.skipped[fault] += 1
            failing.append(pair)
            continue
        passing.append(pair)
        for key in filter(None, (entry_key(node.relation) for node in tree)):
            new_words[key] |= new
    related = Lexicon(learned.words, related={key: sorted(words) for key, words in new_words.items()})
    return passing, with_familiar(learned.extended(related), passing, failing, reader)


class _Teacher:
    """The grammar words real and made-up shapes, where all their relations have phrases and people teach none."""

    def __init__(self, reader: ShapeReader, style: Weights, barred: set[str], learned: Lexicon) -> None:
        self.reader, self.style, self.barred, self.learned = reader, style, barred, learned
        self.phrasebook, self.words = Phrasebook(reader.schema), PhrasedLexicon()

    def pairs(self, real: Counter[Shape], constructed: int) -> list[Pair]:
        worded = list(self._worded(real))
        pairs = [pair for pair in worded for _ in range(math.ceil(real[pair.shape] ** 0.5))]
        if constructed:
            rng = random.Random(0)
            maker = ShapeMaker(self.reader, [pair.shape for pair in worded], self.barred, rng)
            recombined = int(RECOMBINED * constructed) if worded else 0
            pairs += self._worded(maker.recombined() for _ in range(recombined))
            pairs += self._worded(maker.walk() for _ in range(constructed - recombined) if maker.all_links)
        return pairs

    def wikidata_pairs(self, count: int) -> list[Pair]:
        if not count:
            return []
        maker = WikidataMaker(self.reader.schema, random.Random(0))
        if not maker.properties:
            raise ValueError("[data] constructed_wikidata needs `wikidata` and `phrasebook`")
        return list(self._worded(maker.shape() for _ in range(count)))

    def _worded(self, shapes: Iterable[Shape]) -> Iterator[Pair]:
        for shape in shapes:
            tree = self.reader.tree(shape)
            if len(tree) < 2 or not is_plain(tree) or not self.barred.isdisjoint(predicates_of(shape)):
                continue
            wordings = Wordings(Outline(tree, self.phrasebook), self.style)
            facts = wordings.outline.facts.values()
            if not all(fact.is_phrased for fact in facts) and not is_copied(tree, self.phrasebook):
                continue
            if any(self.learned.is_from_people(node.relation) for node in tree):
                continue
            try:
                tokens = wordings.best()
            except QueryError:
                continue
            if "(" not in tokens:
                self.words.add(wordings.outline, tokens)
                yield Pair(shape, tokens, MADE_UP)


def _is_writable(pair: Pair, tree: list[Node], lexicon: Lexicon) -> bool:
    """Whether the search could write a wording. It takes a number only from a label."""
    copyable = {word for node in tree for word in (*label_words(node.relation), *inflections(node.relation))}
    has_number = any(token[0].isdigit() and token not in copyable for token in pair.tokens if isinstance(token, str))
    return not has_number and not unsaid(pair.tokens, tree, lexicon.rules(tree))

"""Learns which words say which relation, by word alignment (IBM model 1)."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from cqg.check.familiarity import contexts
from cqg.check.lexicon import GENERAL, SUPERLATIVES, Lexicon, implicit_key, says_nothing
from cqg.data.pairs import Pair
from cqg.english import is_participle, singular
from cqg.grammar.operators import RESERVED
from cqg.grammar.signatures import entry_key
from cqg.graph import Relation, Schema, ShapeReader
from cqg.graph.shape import type_words

MIN_PAIRS = 8  # a relation seen less often is said by its label
MIN_FAMILIAR = 2
CUE_SHARE = 0.3  # of a word's uses beside a relation, how many the relation must explain
TELLING_SHARE = 0.7  # or: of all the word's uses, how many must be beside the relation
SURE_SHARE = 0.03  # of a relation's questions, how many must have a cue for the check to take it
IMPLICIT_SHARE = 0.5  # of a relation's questions, how many may lack any cue before it needs none
RELATED_SEEDS = 3
ROUNDS = 8

Sentence = tuple[list[str], list[str]]  # sources, and the words that they may explain


def learn_lexicon(pairs: list[Pair], reader: ShapeReader, words: list[str]) -> Lexicon:
    usable = (set(words) - RESERVED - GENERAL - _modifiers(reader.schema)) | {"where", "when"}
    relation_of: dict[str, Relation] = {}
    candidates: list[tuple[str, Relation, Relation, list[str]]] = []
    typed: list[Sentence] = []
    pooled: list[Sentence] = []
    for pair in pairs:
        nodes = [node for node in reader.tree(pair.shape) if entry_key(node.relation)]
        linked = [(node.relation, node.parent.relation, bool(node.having(*SUPERLATIVES))) for node in nodes]
        relations = [relation for relation, _, _ in linked]
        relation_of |= {entry_key(relation): relation for relation in relations}
        said = sorted(word for word in usable.intersection(pair.tokens) if isinstance(word, str))
        candidates += [(key, link[0], link[1], said) for link in linked if (key := implicit_key(*link))]
        typed.append(
            (sorted({name for r in relations for name in (r.parent_type, r.node_type, entry_key(r))} | {""}), said)
        )
        pooled.append(
            (sorted({_pool(r) for r, parent, _ in linked if r.words or not says_nothing(r, parent)} | {""}), said)
        )

    uses = Counter(source for sources, _ in typed for source in sources)
    seeds = [pair.example.seed for pair in pairs]
    by_pool, counts = _cues(
        pooled, {_pool(relation): relation for relation in relation_of.values()}, set(reader.schema.mediators), seeds
    )
    cues = {key: by_pool.get(_pool(relation_of[key]), []) for key in sorted(relation_of) if uses[key] >= MIN_PAIRS}
    related = _related(typed, uses, seeds)

    lexicon = Lexicon(words, cues, [], related)
    own_cues = cache(lexicon.own_cues)
    seen, lacking = Counter(key for key, *_ in candidates), Counter[str]()
    for key, relation, parent, said in candidates:
        lacking[key] += own_cues(relation).isdisjoint(said) and not (
            parent.is_mediator and own_cues(parent).intersection(said)
        )
    implicit = sorted(key for key in seen if lacking[key] >= max(IMPLICIT_SHARE * seen[key], 2 * MIN_PAIRS))
    beside = Counter((source, word) for sources, said in typed for source in sources for word in said)
    sure = {
        key: [word for word in own if _is_sure(relation_of[key], word, counts, beside, uses)]
        for key, own in cues.items()
    }
    related |= {
        key: sorted({*related.get(key, ()), *(word for word in own if not _is_verb(word))}) for key, own in cues.items()
    }
    return Lexicon(words, sure, implicit, related)


def with_familiar(lexicon: Lexicon, faithful: list[Pair], loose: list[Pair], reader: ShapeReader) -> Lexicon:
    """Adds the places in which enough people have worded each relation. A question with a fault counts for a third."""
    uses: dict[str, float] = defaultdict(float)
    for pairs, weight in ((faithful, 1.0), (loose, 1 / 3)):
        for pair in pairs:
            for context in set(contexts(reader.tree(pair.shape))):
                uses[context] += weight
    # Without types, a predicate has only its examples to show its direction.
    familiar = [
        context for context, count in uses.items() if count >= (MIN_PAIRS if "://" in context else MIN_FAMILIAR)
    ]
    return replace(lexicon, familiar=sorted(familiar))


def _modifiers(schema: Schema) -> set[str]:
    """Nouns that narrow a type, as in "baseball team". Unless a label has one, it would be a guess."""
    names = [
        type_words(type_).split()
        for type_ in {facts.get("domain", "") for facts in schema.predicates.values()}
        if type_
    ]
    heads = Counter(name[-1] for name in names if name)
    leading = Counter(word for name in names for word in name[:-1])
    return {
        word
        for word, count in leading.items()
        if count >= 8 * max(heads[word], 1) and not word.endswith(("al", "ous", "ary", "ive"))
    }


def _is_verb(word: str) -> bool:
    return word.endswith("ing") or is_participle(word)


def _is_sure(
    relation: Relation,
    word: str,
    counts: Counter[tuple[str, str]],
    beside: Counter[tuple[str, str]],
    uses: Counter[str],
) -> bool:
    """Whether a cue says the relation on its own: it is usual there, and not as usual wherever the same type is."""
    met, own_uses = counts[_pool(relation), word], counts[_pool(relation), ""]
    types = [type_ for type_ in (relation.parent_type, relation.node_type) if type_]
    goes_with_type = any(beside[t, word] - met >= max(10, 0.08 * (uses[t] - own_uses)) for t in types)
    return met >= SURE_SHARE * own_uses and (
        not goes_with_type or is_participle(word) or met >= 0.25 * counts["", word]
    )


def _pool(relation: Relation) -> str:
    """The same words say a relation in both directions."""
    return entry_key(relation) if relation.words else min(relation.predicate, relation.inverse or relation.predicate)


def _seed_counts(sentences: list[Sentence], seeds: list[str]) -> Counter[tuple[str, str]]:
    links = {
        (source, word, seed) for (sources, said), seed in zip(sentences, seeds) for source in sources for word in said
    }
    return Counter(link[:2] for link in links)


def _cues(
    pooled: list[Sentence], relation_of: dict[str, Relation], mediators: set[str], seeds: list[str]
) -> tuple[dict[str, list[str]], Counter[tuple[str, str]]]:
    """Each pool's possible cues, and how often it meets each word; the empty word counts its uses."""
    explained, together = _align(pooled)
    seed_counts = _seed_counts(pooled, seeds)
    holding: dict[str, set[int]] = defaultdict(set)
    saying: dict[str, set[int]] = defaultdict(set)
    for index, (pools, said) in enumerate(pooled):
        for pool in pools:
            holding[pool].add(index)
        for word in said:
            saying[word].add(index)

    def belongs_to_neighbour(pool: str, word: str) -> bool:
        """ "Featuring" comes with a film's id only because the film's cast does, and comes with the cast anyway."""
        met = holding[pool] & saying[word]
        for other, count in Counter(other for index in met for other in pooled[index][0]).items():
            # The relations of one mediator say it together.
            if (
                other not in ("", pool)
                and count >= 0.5 * len(met)
                and not _ends(relation_of[pool], mediators) & _ends(relation_of[other], mediators)
            ):
                alone = holding[other] - holding[pool]
                if len(alone) >= MIN_PAIRS and len(alone & saying[word]) / len(alone) >= 0.3 * count / len(
                    holding[other] & holding[pool]
                ):
                    return True
        return False

    cues: dict[str, list[str]] = defaultdict(list)
    for (pool, word), count in sorted(explained.items()):
        met, everywhere = together[pool, word], together["", word]
        if not pool or met < max(2, 0.01 * len(holding[pool])):
            continue
        # "Country" comes with every relation of a country, and so says none of them.
        types = " ".join(map(type_words, (relation_of[pool].parent_type, relation_of[pool].node_type)))
        is_explained = (
            count >= CUE_SHARE * met and count >= (0.25 if singular(word) in types.split() else 0.03) * everywhere
        )
        is_telling = met >= TELLING_SHARE * everywhere and seed_counts[pool, word] >= RELATED_SEEDS
        if (is_explained or is_telling) and not belongs_to_neighbour(pool, word):
            cues[pool].append(word)
    return cues, together + Counter({(pool, ""): len(own) for pool, own in holding.items()})


def _ends(relation: Relation, mediators: set[str]) -> set[str]:
    return {relation.parent_type, relation.node_type} & mediators


def _related(typed: list[Sentence], uses: Counter[str], seeds: list[str]) -> dict[str, list[str]]:
    explained, together = _align(typed)
    seed_counts = _seed_counts(typed, seeds)
    related: dict[str, list[str]] = defaultdict(list)
    for (source, word), count in sorted(explained.items()):
        is_common = seed_counts[source, word] >= RELATED_SEEDS or together[source, word] >= max(3, 0.1 * uses[source])
        # A verb states a fact of its own, so it needs a relation that explains it well. A type never does.
        share = (0.3 if " " in source else 2) if _is_verb(word) else 0.06
        if (
            source
            and word not in GENERAL
            and is_common
            and count >= share * together[source, word]
            and uses[source] >= MIN_PAIRS
        ):
            related[source].append(word)
    return dict(related)


def _align(sentences: list[Sentence]) -> tuple[dict[tuple[str, str], float], Counter[tuple[str, str]]]:
    """For each source and word: how often the source explains the word, and how often they meet."""
    links = [(source, word) for sources, said in sentences for word in said for source in sources]
    together = Counter(links)
    number = {link: index for index, link in enumerate(together)}
    link_ids = np.array([number[link] for link in links], dtype=np.int64)
    widths = np.array([len(sources) for sources, said in sentences for _ in said], dtype=np.int64)
    token_ids = np.repeat(np.arange(len(widths)), widths)
    source_ids = np.unique([source for source, _ in together], return_inverse=True)[1]
    counts: np.ndarray = np.ones(len(together))
    for _ in range(ROUNDS if links else 0):
        # The added count keeps a rare relation from explaining every word beside it.
        weights = (counts / (np.bincount(source_ids, counts) + 10)[source_ids])[link_ids]
        counts = np.bincount(link_ids, weights / np.bincount(token_ids, weights)[token_ids], len(together))
    return dict(zip(together, counts.tolist())), together

"""The lexicon of a model that learns from the grammar: each relation may use the words that its phrases have used."""

from collections import Counter, defaultdict
from functools import cache

from cqg import english
from cqg.check.familiarity import contexts
from cqg.check.lexicon import GENERAL, Lexicon, content_words, phrased_key
from cqg.grammar.notation import LABEL, NOUN, Pattern
from cqg.grammar.operators import RESERVED
from cqg.grammar.outline import Outline
from cqg.grammar.phrasebook import label_words
from cqg.grammar.signatures import entry_key
from cqg.grammar.template import Tokens
from cqg.graph import Relation

MIN_FAMILIAR = 4  # wordings of a relation in one place
FRAME_WORDS = english.word_set("among names someone thing things people person place location date dates or")
Table = tuple[frozenset[str], frozenset[str]]  # all the words of some patterns, and those that tell their relation


@cache
def _forms(word: str) -> frozenset[str]:
    parts = word.split("/")
    return frozenset(
        f
        for part in parts
        for f in (part, english.singular(part), english.plural(part), english.conjugate(part, "present"))
    )


@cache
def _words_of(words: tuple[object, ...]) -> frozenset[str]:
    return frozenset(form for word in words if isinstance(word, str) for form in _forms(word))


class PhrasedLexicon:
    def __init__(self) -> None:
        self.related: dict[str, set[str]] = defaultdict(set)
        self.cues: dict[str, set[str]] = defaultdict(set)
        self.implicit: set[str] = set()
        self.contexts: Counter[str] = Counter()
        self.known: set[str] = set()  # the entry keys of all that has phrases
        self._tables: dict[tuple[int, tuple[str, ...]], tuple[tuple[Pattern, ...], Table]] = {}

    def _table(self, patterns: tuple[Pattern, ...], label: tuple[str, ...]) -> Table:
        key = id(patterns), label  # patterns cannot be hashed; the entry holds them, so their id is not used again
        if key not in self._tables:
            nouns: set[str] = set()
            others: set[str] = set()
            for pattern in patterns:
                own = _words_of((*pattern.words, *pattern.adverb, *(label if LABEL in pattern.words else ())))
                (nouns if pattern.mark == NOUN else others).update(own)
            self._tables[key] = patterns, (frozenset(nouns | others), frozenset(content_words(others - GENERAL)))
        return self._tables[key][1]

    def add(self, outline: Outline, tokens: Tokens) -> None:
        used = {token for token in tokens if isinstance(token, str)} - GENERAL
        left = set(used)
        for node in outline.tree:
            relation = node.relation
            fact = outline.facts.get(node) or outline.roles.get(node, (None,))[0]
            nouns = outline.phrasebook.of_class(relation.words)
            label_forms = _words_of(tuple(label_words(relation)))
            if relation.label and relation.kind != "class" and fact and fact.is_phrased:
                words, telling = self._table(fact.patterns, fact.label)
                said = used & (words | label_forms)
                self._note(relation, said, used & telling, bool(node.children))
                left -= said
            elif relation.kind == "class" and nouns:
                said = used & self._table(nouns, ())[0]
                self._note(relation, said, said, False)
                left -= said
            else:
                left -= label_forms
            for type_ in (relation.parent_type, relation.node_type):
                type_forms = _words_of(tuple(english.tokenize(type_.rpartition(".")[2].replace("_", " "))))
                if said := used & (self._table(outline.phrasebook.patterns(type_), ())[0] | type_forms):
                    self.related[type_] |= said
                    left -= said
        # What remains belongs to no relation, as "among" does.
        self.related[""] |= (left - RESERVED) & FRAME_WORDS
        self.contexts.update(set(contexts(outline.tree, outline.phrasebook)))

    def _note(self, relation: Relation, said: set[str], telling: set[str], has_children: bool) -> None:
        self.known.add(entry_key(relation))
        self.related[entry_key(relation)] |= said
        self.cues[phrased_key(relation, has_children)] |= telling
        if not telling or relation.is_mediator or relation.kind == "wording":
            self.implicit.add(phrased_key(relation, has_children))

    def lexicon(self, words: list[str]) -> Lexicon:
        return Lexicon(
            words,
            related={key: sorted(own) for key, own in sorted(self.related.items())},
            familiar=sorted(context for context, count in self.contexts.items() if count >= MIN_FAMILIAR),
            phrased={key: [] if key in self.implicit else sorted(own) for key, own in sorted(self.cues.items())},
        )

"""The lexicon of a model that learns from the grammar: each relation may use the words that its phrases have used."""

from collections import Counter, defaultdict
from functools import cache

from cqg.graph import Relation
from cqg.runtime.features import JOINT, SPECIAL_WORDS
from cqg.wording import english
from cqg.wording.familiarity import contexts
from cqg.wording.lexicon import GENERAL, Lexicon, content_words, entry_key, label_words, phrased_key
from cqg.wording.literal import Grammar
from cqg.wording.operators import RESERVED
from cqg.wording.phrasebook import LABEL, NOUN, Pattern
from cqg.wording.template import Tokens

MIN_FAMILIAR = 4  # wordings of a relation in one place
FRAME_WORDS = english.word_set("among names thing things people person place location date dates or")
Table = tuple[frozenset[str], frozenset[str]]  # all the words of some patterns, and those that tell their relation


@cache
def _forms(word: str) -> frozenset[str]:
    parts = word.split("/")
    return frozenset(f for part in parts for f in (part, english.singular(part), english.third_person(part)))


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
                own = _words_of((*pattern.words, *pattern.adverb, *label * (LABEL in pattern.words)))
                (nouns if pattern.mark == NOUN else others).update(own)
            self._tables[key] = patterns, (frozenset(nouns | others), frozenset(content_words(others - GENERAL)))
        return self._tables[key][1]

    def add(self, grammar: Grammar, tokens: Tokens) -> None:
        shape, relations = grammar.shape, grammar.relations
        used = {token for token in tokens if isinstance(token, str)} - GENERAL
        left = set(used)
        for row, relation in enumerate(relations):
            tie = grammar.ties.get(row) or grammar.roles.get(row, (None,))[0]
            nouns = grammar.phrasebook.of_class(relation.words)
            label_forms = _words_of(tuple(label_words(relation)))
            if relation.labels and relation.kind != "class" and tie:
                words, telling = self._table(tie.patterns, tie.label)
                said = used & (words | label_forms)
                self._note(relation, said, used & telling, bool(grammar.children[row]))
                left -= said
            elif relation.kind == "class" and nouns:
                said = used & self._table(nouns, ())[0]
                self._note(relation, said, said, False)
                left -= said
            else:
                left -= label_forms
            for type_ in (relation.parent_type, relation.node_type):
                type_forms = _words_of(tuple(english.tokenize(type_.rpartition(".")[2].replace("_", " "))))
                if said := used & (self._table(grammar.phrasebook.patterns(type_), ())[0] | type_forms):
                    self.related[type_] |= said
                    left -= said
        # What remains belongs to no relation, as "among" does.
        self.related[""] |= (left - RESERVED) & FRAME_WORDS
        for row in grammar.repeated:
            self.related[entry_key(relations[row])] |= used & {"same", "person"}
        self.contexts.update(set(contexts(shape, relations)))

    def _note(self, relation: Relation, said: set[str], telling: set[str], has_children: bool) -> None:
        self.known.add(entry_key(relation))
        self.related[entry_key(relation)] |= said
        self.cues[phrased_key(relation, has_children)] |= telling
        if not telling or relation.is_mediator or relation.kind == "wording":
            self.implicit.add(phrased_key(relation, has_children))

    def lexicon(self, words: list[str]) -> Lexicon:
        familiar = [
            context
            for context, count in self.contexts.items()
            if count >= MIN_FAMILIAR and not context.startswith(("urn:", "^urn:"))
        ]
        return Lexicon(
            [word for word in words[len(SPECIAL_WORDS) :] if JOINT not in word],
            related={key: sorted(own) for key, own in sorted(self.related.items())},
            familiar=sorted(set(familiar) - {""}),
            phrased={key: [] if key in self.implicit else sorted(own) for key, own in sorted(self.cues.items())},
        )

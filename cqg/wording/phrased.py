"""Clauses from the phrasebook's patterns."""

from abc import ABC, abstractmethod
from dataclasses import replace

from cqg.wording import english
from cqg.wording.articles import PLURAL_THE
from cqg.wording.clause import Clause, joined
from cqg.wording.english import PREPOSITIONS
from cqg.wording.operators import holds_time, operator_words
from cqg.wording.phrasebook import LABEL, NOUN, PREMODIFIER, RANK, STATEMENT, Pattern, Spot
from cqg.wording.rows import Rows
from cqg.wording.template import Tokens
from cqg.wording.ties import Tie

ORDINAL = "^"  # marks a clause that is one word before the noun: "the latest film"
COMPARATIVES = {
    "less": ("less than", "lower than", "smaller than", "under", "below"),
    "more": ("more than", "greater than", "higher than", "larger than", "over", "above"),
    "before": ("before", "prior to", "earlier than"),
    "after": ("after", "later than"),
}
OF_AMOUNTS = {"less": ("fewer than", "less than", "under"), "more": ("more than", "over")}
ADVERBS = {"latest": ("most recently", "last"), "earliest": ("first", "earliest")}
ORDINALS = {"latest": ("most recent", "last", "latest"), "earliest": ("first", "earliest")}


class Phrased(Rows, ABC):
    @abstractmethod
    def phrase(self, row: int) -> Tokens:
        """The row's node as a noun phrase."""

    @abstractmethod
    def attribute_clause(self, row: int, noun: Tokens, is_only: bool = True) -> Clause:
        """The parent has this row as its `noun`."""

    def operator_word(self, row: int) -> str:
        return next(iter(operator_words(self.relations[row], self.relations[self.shape[row][0]])), "")

    def comparison(self, row: int, is_amount: bool = False) -> Tokens:
        word, kind = self.operator_word(row), self.relations[row].kind
        if word in COMPARATIVES:
            is_amount = is_amount or not (self.relations[self.shape[row][0]].labels or word in ("before", "after"))
            options = OF_AMOUNTS.get(word, (word,)) if is_amount else COMPARATIVES[word]
            if not self.relations[row].kind:  # "over the budget of X" is no comparison
                options = tuple(option for option in options if option not in ("over", "above", "under", "below"))
            return *self.choose(row, "comparative" + " of amounts" * is_amount, *options).split(), *self.phrase(row)
        words = (word,) if word else ("in",) if kind == "year" else ("on",) if kind == "date" else ("equal", "to")
        return *words, *self.phrase(row)

    def ordinal(self, row: int) -> str:
        """For the row of a time that is ranked."""
        return self.choose(row, "ordinal", *ORDINALS[self.operator_word(self.children[row][0])])

    def _filled(self, tie: Tie, spot: Spot) -> Tokens:
        preposition = (spot.preposition,) if spot.preposition else ()
        if spot.role not in tie.parts:
            nouns = [p.words for p in tie.patterns if p.mark == NOUN and p.about == spot.role and not p.spots]
            return *preposition, "a", *map(str, nouns[0] if nouns else spot.role.rstrip("2").split("_"))
        row = tie.parts[spot.role]
        state, relation = self.state(row), self.relations[row]
        if spot.takes[0] == "=":
            return ()
        if state == "compared":
            return joined([self.comparison(test, spot.takes == "amount") for test in self.children[row]])
        if state == "ranked":
            word = self.operator_word(self.children[row][0])
            if holds_time(relation):
                return (self.choose(row, "adverb", *ADVERBS[word]),)
            return "the", "most" if word == "largest" else "fewest"
        if preposition and relation.kind in ("year", "date"):
            preposition = ("in",) if relation.kind == "year" else ("on",)
        if row in self.twins:
            both = self.choose(row, "both", "both", "").split()
            return *preposition, *both, *self.phrase(row), "and", *self.phrase(self.twins[row])
        return *preposition, *(self.name(row) if spot.takes == "name" else self.phrase(row))

    def _said(self, tie: Tie, words: tuple[str | Spot, ...]) -> Tokens:
        tokens: Tokens = ()
        for word in words:
            tokens += self._filled(tie, word) if isinstance(word, Spot) else tie.label if word == LABEL else (word,)
        return tokens

    def _adjuncts(self, tie: Tie, pattern: Pattern) -> tuple[Tokens, Tokens, bool]:
        """For the parts that a pattern leaves out: words for its noun, words for its end, and if those are open."""
        before: Tokens = ()
        parts: list[tuple[bool, bool, Tokens]] = []
        for role, row in tie.parts.items():
            if role in pattern.spots:
                continue
            if options := {adjunct.key: adjunct for adjunct in self.adjuncts(tie, role)}:
                if pattern.noun and self.state(row) == "ranked":
                    before += (self.ordinal(row),)
                    continue
                words = self._said(tie, self.pick(row, "adjunct", options).words)
            else:
                form, label, is_object = self.label(row)
                noun = label if form == "noun" and not is_object else tuple(role.rstrip("2").split("_"))
                words = "with", *self.attribute_clause(row, noun).rest
            parts.append(
                (self.state(row) == "node" and not self.is_simple(row), holds_time(self.relations[row]), words)
            )
        if tie.during and self.relations[tie.during].kind != "now":
            parts.append((False, True, self.comparison(tie.during)))
        parts.sort(key=lambda part: part[:2])
        return before, tuple(token for *_, words in parts for token in words), any(part[0] for part in parts)

    def phrased(self, row: int, pattern: Pattern, rank: str = "") -> Clause:
        tie = self.ties[row]
        before, extra, is_open = self._adjuncts(tie, pattern)
        is_now = bool(tie.during) and self.relations[tie.during].kind == "now"
        noun = (*before, *("current",) * is_now, *self._said(tie, pattern.noun)) if pattern.noun else ()
        if self.is_attribute(tie, pattern):
            clause = self.attribute_clause(tie.parts[pattern.about], noun, pattern.words[2] == "the")
            return replace(clause, rest=clause.rest + extra, whose=clause.whose and clause.whose + extra)
        words = tuple(rank if isinstance(word, Spot) and word.role == RANK else word for word in pattern.words)
        if pattern.mark == PREMODIFIER and isinstance(words[0], Spot) and words[0].takes == "rank":
            return Clause("", (self.ordinal(tie.parts[words[0].role]),), mark=ORDINAL)
        ends_open = self._is_open(tie, words[-1])
        if pattern.mark != STATEMENT:
            rest = self._ending(tie, words, extra + ("now",) * is_now)
            return Clause("", rest, is_open=is_open or ends_open, mark=pattern.mark)
        verb, _, base = str(words[1]).partition("/")
        verb = verb if pattern.about or base else english.third_person(verb)  # "people speak"
        clause = Clause(verb, (), is_open=is_open or ends_open, base=base, adverb=pattern.adverb)
        clause = clause.in_present() if is_now else clause
        if noun:
            words = (*words[:2], "the" if before else words[2], *words[-2:])
        elif is_now and not ends_open and self.choose(row, "now", "currently", "now") == "now":
            extra += ("now",)
        elif is_now:
            clause.adverb += ("currently",)
        if pattern.about == tie.own:
            clause.rest = self._ending(tie, words[2:], extra)
            clause.noun, clause.owner = noun, self._said(tie, words[-1:]) if noun and not (extra or self.twins) else ()
        else:
            self._around_gap(clause, tie, words, extra)
        clause.rest = (*clause.rest[:1], *noun, *clause.rest[1:])
        return clause

    def _around_gap(self, clause: Clause, tie: Tie, words: tuple[str | Spot, ...], extra: Tokens) -> None:
        """Completes a clause whose subject is another than the node."""
        at, gap = next((at, w) for at, w in enumerate(words) if isinstance(w, Spot) and w.role == tie.own)
        subject = tie.parts.get(words[0].role, 0) if isinstance(words[0], Spot) else 0
        clause.subject = self._said(tie, words[:1])
        clause.has_plural_subject = clause.subject[0] in (PLURAL_THE, "people", "they") or subject in self.twins
        clause.rest = (*self._said(tie, words[2:at]), *gap.preposition.split())
        clause.tail = self._ending(tie, words[at + 1 :], extra)
        clause.is_open = clause.is_open or bool(subject and not self.is_simple(subject))
        clause.wh = gap.preposition and ("when" if gap.preposition == "on" else "where")

    def _is_open(self, tie: Tie, word: str | Spot) -> bool:
        row = tie.parts.get(word.role) if isinstance(word, Spot) else None
        return row is not None and self.state(row) == "node" and not self.is_simple(row)

    def _ending(self, tie: Tie, words: tuple[str | Spot, ...], extra: Tokens) -> Tokens:
        """What is added goes before a last phrase that would swallow it: "in 2010 for the team that"."""
        at, last = len(words), words[-1] if words else ""
        if extra and isinstance(last, Spot) and self._is_open(tie, last):
            at -= 2 if at > 1 and words[-2] in PREPOSITIONS else bool(last.preposition)
        return *self._said(tie, words[:at]), *extra, *self._said(tie, words[at:])

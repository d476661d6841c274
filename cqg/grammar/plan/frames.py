"""The ways to ask for a node: how the question opens, which clause is its main one, and where the others go."""

from cqg import english
from cqg.grammar.forms import ending, is_plural
from cqg.grammar.match import Fact
from cqg.grammar.notation import CLASS, CLASSES, IDIOM, OPEN_IDIOM, PREMODIFIER, RANK, STATEMENT, Pattern
from cqg.grammar.plan import clauses, comparisons, facts, links, nouns, phrases
from cqg.grammar.plan.planning import Planning
from cqg.grammar.signatures import signature
from cqg.grammar.syntax import (
    BE,
    Clause,
    Coordination,
    Ending,
    Form,
    Fragment,
    NounPhrase,
    Part,
    Parts,
    Text,
    is_plain_noun,
)
from cqg.graph import Node
from cqg.graph.expressions import ATTRIBUTES


class Asking:
    """Asks which things a node can be, or with `is_count` how many."""

    def __init__(self, plan: Planning, node: Node, is_count: bool = False) -> None:
        self.plan = plan
        self.node = node
        self.is_count = is_count

    def question(self) -> Parts:
        plan, node = self.plan, self.node
        told, options = phrases.told(plan, node), node.having("one of")
        if options and told and not self.is_count and not nouns.class_of(node):
            return self._among_options(told)
        if not told and not options:
            if self.is_count or nouns.class_of(node) or plan.outline.absorbed:
                return (
                    phrases.bare_phrase(plan, node, ("how many" if self.is_count else "which",), True),
                    "are",
                    "there",
                )
            return self._pronoun(), "is", phrases.described(plan, node)
        if options:
            said = clauses.predicates_of(plan, node)
            return self._opening(node, self.is_count), phrases.coordinated(plan, node, said, self.is_count)
        ranked = [child for child in told if not self.is_count and clauses.is_ranking(child)][:1]
        if ranked and (special := self._leaders(ranked[0]) or self._first_time(ranked[0], told)):
            return special
        # By default the main clause is the one that ranks, or else the longest.
        mains: dict[str, Node] = {}
        for child in sorted(told, key=lambda own: (own not in ranked, *self._place_as_main(own))) if told[1:] else told:
            key = signature(plan.outline, child) if told[1:] else ""
            mains[f"{key} {len(mains)}" if key in mains else key] = child
        main = next(iter(mains.values())) if plan.outline.referred else plan.pick(node, "main", mains)
        if ranked and (late := self._with_late_ranking(main, ranked[0], told)):
            return late
        return self._around(ranked[0] if ranked else main, told)

    def _place_as_main(self, child: Node) -> tuple[bool, bool, bool, bool, int]:
        """One that could give the node its noun is better used for that. A gap reads worst in a relative clause."""
        plan = self.plan
        if plan.is_styled:
            return not _refers(child), True, clauses.is_closed(plan, child), False, -child.index
        gives_noun = not nouns.class_of(self.node) and links.can_head(plan, self.node, child)
        are_short = all(links.is_short(plan, own) for own in phrases.told(plan, self.node))
        has_gap = are_short and links.is_object(plan, child) and not links.gives_good_noun(plan, self.node, child)
        return not _refers(child), not has_gap, clauses.is_closed(plan, child), gives_noun, -child.index

    def _leaders(self, ranked: Node) -> Parts:
        """ "What are the 3 tallest towers in Oslo?" Empty unless the first few are asked for."""
        plan, node, fact = self.plan, self.node, self.plan.outline.facts.get(ranked)
        if not (top := phrases.leaders_of(plan, node)):
            return ()
        frames = ("what are", "which") if fact and fact.scale() else ("which", "what are")
        if plan.choose(top, "leaders", *frames) == "what are":
            return self._pronoun(), "are", phrases.leaders(plan, node, top, "the")
        plan.taken.add(ranked)
        group = phrases.leaders(plan, node, top, "which")
        return group, self._after_noun(clauses.predicate(plan, ranked), many=True)

    def _first_time(self, top: Node, told: list[Node]) -> Parts:
        """ "When did Ada first win a prize?" Empty unless the earliest or latest time of one event is asked for."""
        plan, event = self.plan, next((child for child in told if child is not top), top)
        fact = plan.outline.facts.get(event)
        if top.operator not in ("max", "min") or top.relation.kind or top.children or len(told) != 2 or not fact:
            return ()
        timed = self._timed(fact)
        if not timed or self._has_complement() or plan.outline.referred or nouns.class_of(self.node):
            return ()
        clause = facts.statement(plan, fact, plan.pattern(event, "main phrase", timed))
        clause.adverb = (Text(("last" if top.operator == "max" else "first",), (top,)), *clause.adverb)
        return self._wh("when"), Form(clause, "fronted")

    def _timed(self, fact: Fact | None) -> list[Pattern]:
        """The statements in which "when" can stand for the node."""
        patterns = self.plan.fitting(fact, "main", (STATEMENT,))
        return [own for own in patterns if fact and own.spots[fact.own].preposition == "on"]

    def _wh(self, word: str) -> Text:
        """A question word that stands for the node by itself."""
        return Text(tuple(word.split()), (self.node,))

    def _pronoun(self) -> Text:
        return self._wh("who" if nouns.is_person(self.plan, self.node) else "what")

    def _has_complement(self) -> bool:
        return bool(phrases.complement(self.plan, self.node))

    def _opening(self, main: Node, many: bool, needs_noun: bool = False, clause: Clause | None = None) -> Part:
        """The question word, with the node's noun unless that only repeats the main `clause`."""
        plan, node = self.plan, self.node
        if self.is_count:
            counted = phrases.bare_phrase(plan, node, ("how many",), True)
            is_repeated = clause is not None and not nouns.class_of(node) and phrases.repeats_verb(counted.noun, clause)
            return counted.but(noun=nouns.PERSON) if is_repeated and english.is_person_noun(counted.noun) else counted
        whole, options, is_person = (
            phrases.bare_phrase(plan, node, (), many or None),
            ["which", "what"],
            nouns.is_person(plan, node),
        )
        needs_noun = needs_noun or bool(nouns.key_noun(plan, node))
        if (whole.noun == nouns.PERSON or not nouns.class_of(node)) and not (needs_noun or many or whole.complement):
            if is_person:
                is_telling = whole.noun not in ((), nouns.PERSON)
                is_repeated = clause is not None and phrases.repeats_verb(whole.noun, clause)
                options = ["bare", *options] if is_telling and not is_repeated else ["bare"]
            elif not nouns.role_nouns(plan, node):
                options = [*options, "bare"] if whole.noun else ["bare"]
        word = plan.choose(main, f"opening {'who' if is_person else 'what'} {needs_noun}", *options)
        if word == "bare":
            return self._bare(whole.says)
        return whole.but(determiner=(word,))

    def _bare(self, says: tuple[Node, ...] = ()) -> Text:
        """ "Who" or "what", in place of the node's noun."""
        is_person = nouns.is_person(self.plan, self.node)
        silent = NounPhrase((), node=self.node, says=(self.node, *says), is_person=is_person, is_silent=True)
        return Text(("who" if is_person else "what", silent))

    def _is_many(self, main: Node, said: list[Clause | Fragment]) -> bool:
        """Whether to ask for the answers in the plural."""
        plan, node = self.plan, self.node
        if self.is_count or not nouns.noun_of(plan, node) or any(map(clauses.is_ranking, phrases.told(plan, node))):
            return self.is_count
        is_singular = any(
            isinstance(own, Clause) and own.verb in BE and own.rest[:1] in (("a",), ("the",)) for own in said
        )
        if not plan.is_styled:  # only a style knows where the other number is usual
            has_class, told = bool(nouns.class_of(node)), phrases.told(plan, node)
            is_who = nouns.noun_of(plan, node) == nouns.PERSON
            if is_singular or phrases.is_unique(plan, node) or is_who or (not has_class and len(told) > 1):
                return False
            numbers = ("one", "many") if not has_class and nouns.is_person(plan, node) else ("many", "one")
            return plan.choose(main, "number", *numbers) == "many"
        return not is_singular and plan.choose(main, "number", "one", "many") == "many"

    def _after_noun(self, clause: Clause, many: bool) -> Form:
        return Form(clause, "asked" if clause.gap else "predicate", many, nouns.is_person(self.plan, self.node))

    def _plain(self, main: Node, clause: Clause, many: bool, is_all: bool = False) -> Parts:
        """With `is_all`, nothing else is said of the node, and "where" or "when" can stand for it."""
        plan, node, wh = self.plan, self.node, clause.gap.wh if clause.gap else ""
        forms = ["stranded"]
        if wh and is_all and not self.is_count and not nouns.class_of(node) and not self._has_complement():
            if wh == "where" and not plan.is_styled and nouns.noun_of(plan, node) in nouns.EMPTY_NOUNS:
                return self._wh(wh), Form(clause, "fronted")  # not "in what place"
            forms = [wh] if wh == "when" else [wh, *forms]
        if wh and nouns.noun_of(plan, node) and (clause.rest or clause.verb not in BE):
            forms.append("fronted")
        if plan.is_draw and forms[0] == "when":
            forms += ["on what date", "what date"]
        if plan.is_draw and is_all and clause.gap and wh != "when" and not clause.tail and self._can_echo(main, clause):
            forms.append("echo")
        form = plan.choose(main, "gap", *forms)
        if form == "echo":
            return (Form(clause, "echo", subject=self._opening(main, many, needs_noun=True)),)
        if form == "stranded":
            return self._opening(main, many, clause=clause), self._after_noun(clause, many)
        if form == "fronted" and clause.gap:
            return clause.gap.preposition, self._opening(main, many, True), Form(clause, "fronted")
        return self._wh(form), Form(clause, "fronted")

    def _can_echo(self, main: Node, clause: Clause) -> bool:
        """Whether the question word can stay at the end: "Oslo is the capital of which country?" """
        is_short = clauses.is_closed(self.plan, main) and not (self._has_complement() or self.plan.outline.twins)
        return is_short and bool(clause.rest) and nouns.noun_of(self.plan, self.node) not in nouns.EMPTY_NOUNS

    def _sole(self, main: Node, clause: Clause) -> Parts:
        plan, node = self.plan, self.node
        if clause.role and phrases.is_named_by(plan, node, clause):
            if not self.is_count:
                return self._role(main, clause)
            link, *owner = clause.role.complement
            if link == "of" and len(owner) == 1 and not self._has_complement():
                counted = phrases.as_head(self._opening(main, True), clause, ("how many",)).but(complement=())
                return counted, "do" if is_plural(owner[0]) else "does", owner[0], "have"
        is_light = not clause.gap or (clauses.is_closed(plan, main) and (clause.verb not in BE or bool(clause.rest)))
        is_phrased = main in plan.outline.facts and not clauses.is_ranking(main)
        # "What is the album by Ada?" says that there is one, so only a style may choose it, and no draw.
        if not self.is_count and plan.is_styled and is_phrased and is_light and nouns.noun_of(plan, node):
            frame = plan.choose(main, "frame", "plain", "what is the", "what is the name of the")
            if frame != "plain":
                whole = phrases.with_modifiers(plan, node, phrases.bare_phrase(plan, node, ("the",)), {main: clause})
                return (*frame.split()[:-1], whole) if "name" in frame else (self._pronoun(), "is", whole)
        return self._plain(main, clause, self._is_many(main, [clause]), is_all=True)

    def _role(self, main: Node, clause: Clause) -> Parts:
        """Asks for "the capital of X"."""
        plan, role = self.plan, clause.role
        assert role
        is_plain = is_plain_noun(role.noun)
        can_be_many = is_plain and not clauses.is_ranking(main) and english.inflect(role.noun, True) != role.noun
        numbers: tuple[str, ...] = ("one", "many") if role.determiner == ("the",) else ("many", "one")
        if not plan.is_styled:  # only a style knows where the other number is usual
            has_owners = isinstance(role.complement[-1], NounPhrase) and role.complement[-1].is_plural
            numbers = ("many",) if has_owners and not english.is_mass_noun(str(role.noun[-1])) else numbers[:1]
        many = can_be_many and plan.choose(main, "roles", *numbers) == "many"
        whole = phrases.as_head(
            phrases.bare_phrase(plan, self.node, (), many or None), clause, ("the",) if many else None
        )
        frames, is_value = ["of"], plan.outline.is_value(self.node)
        is_brief = clauses.is_closed(plan, main) and is_plain
        if (
            not is_value
            and "name" not in role.noun
            and (plan.is_styled or (is_brief and english.is_person_noun(role.noun)))
        ):
            frames.append("name")
        if owned := phrases.possessive(plan, main, whole):
            frames.append("'s")
        frame, verb = (
            plan.choose(main, "role frame", *frames),
            {"is": "are", "was": "were"}[clause.verb] if many else clause.verb,
        )
        if frame == "'s":
            return self._pronoun(), verb, owned
        if frame == "name":
            return "what", verb, "the", "names" if many else "name", "of", whole
        return self._pronoun(), verb, whole

    def _around(self, main: Node, told: list[Node]) -> Parts:
        plan, node = self.plan, self.node
        others = [child for child in told if child is not main]
        if not others and (idiom := self._idiom_with_class(main)):
            return (idiom,)
        marks = [STATEMENT]
        is_needed_later = (node in plan.outline.referred or plan.outline.absorbed) and not plan.is_followed_up
        if not (self.is_count or nouns.class_of(node) or self._has_complement() or is_needed_later):
            marks += [OPEN_IDIOM] if clauses.is_closed(plan, main) else []
            marks += [] if others else [IDIOM]
        is_entangled = not plan.outline.unlike.keys().isdisjoint(main.subtree())  # it would make a clumsy subject
        clause = clauses.predicate(plan, main) if is_entangled else clauses.clause(plan, main, "main", tuple(marks))
        if isinstance(clause, Fragment):
            return Text((clause.text,), (node,)), *self._trailing(others, False)
        if not others:
            return self._sole(main, clause)
        link = plan.choose(main, "link", *links.links_for(plan, node, main, clause, others, self.is_count))
        if link == "and":
            return self._coordinated(main, [*(clauses.predicate(plan, other) for other in others), clause])
        if link == "after":
            many = self._is_many(main, [clause])
            return *self._plain(main, clause, many), *self._trailing(others, many)
        head = next(own for own in others if links.can_head(plan, self.node, own)) if link == "head" else None
        said = {child: clauses.clause(plan, child, "modifier") for child in others if child is not head}
        for child, own in said.items():
            if clause.gap and isinstance(own, Clause) and own.gap and not own.gap.wh:  # two gaps are hard to read
                said[child] = clauses.predicate(plan, child)
        if link == "among":
            return self._among(main, clause, said)
        many = not head and self._is_many(main, [clause, *said.values()])
        if not head and len(said) == 1 and (role := self._role_with_own_noun(*said.values())):
            whole = phrases.bare_phrase(plan, node, (), many or None)
            asked = phrases.as_head(whole, role, ("how many" if self.is_count else "which",))
            return asked, self._after_noun(clause, many)
        if head:
            word = plan.choose(main, "opening with head", "which", "what")
            whole = phrases.as_head(phrases.bare_phrase(plan, node, ()), clauses.predicate(plan, head, "head"), (word,))
        else:
            whole = self._opening(main, many, needs_noun=True)
        return phrases.with_modifiers(plan, node, whole, said), self._after_noun(clause, many)

    def _role_with_own_noun(self, said: Clause | Fragment) -> Clause | None:
        """It takes the noun's place: "which former team of Ada", and not "which team that is a former team of Ada"."""
        if self.plan.is_styled or not isinstance(said, Clause) or not said.role or not said.role.complement:
            return None
        is_same = said.role.noun[-1:] == nouns.noun_of(self.plan, self.node)[-1:]
        return (
            said
            if is_same and phrases.is_closed_role(said) and phrases.is_named_by(self.plan, self.node, said)
            else None
        )

    def _idiom_with_class(self, main: Node) -> Text | None:
        """ "Where did Ada go to college?" An idiom for the very class comes first."""
        plan, node, fact = self.plan, self.node, self.plan.outline.facts.get(main)
        class_ = nouns.class_of(node)
        if not (class_ and fact) or self.is_count or self._has_complement() or plan.outline.referred:
            return None
        fitting = plan.fitting(fact, "main", (IDIOM,), CLASS)
        takes = "=" + class_.relation.words.lower()
        special = [own for own in fitting if CLASS in own.spots and own.spots[CLASS].takes == takes]
        general = [own for own in fitting if CLASSES in own.spots or own.spots[CLASS].takes[0] != "="]
        if not special and not general:
            return None
        keys = [*(own.key for own in special + general), "a statement", "another statement"]
        key = plan.choose(main, "idiom with class", *keys)
        idiom = next((own for own in fitting if own.key == key), None)
        if idiom is None:
            return None
        noun = () if idiom in special else phrases.bare_phrase(plan, node, (), CLASSES in idiom.spots or None)
        return facts.fragment(plan, fact, idiom, noun or Text((), (node, class_))).text

    def _among(self, main: Node, clause: Clause, said: phrases.Said) -> Parts:
        plan, node = self.plan, self.node
        group = phrases.with_modifiers(plan, node, phrases.bare_phrase(plan, node, ("the",), True), said)
        word, asked = plan.choose(main, "among", "among", "of", "which of"), self._after_noun(clause, False)
        if word == "which of":
            return "which", "of", group, asked
        return word, group, ",", "who" if group.is_person else "which", asked

    def _among_options(self, told: list[Node]) -> Parts:
        plan, node = self.plan, self.node
        options = Text((phrases.options(plan, node), *phrases.complement(plan, node)), (node,))
        fact, value = plan.outline.facts.get(told[0]), told[0]
        is_duel = len(node.having("one of")) == 2 and len(told) == 1 and fact and plan.outline.state(value) == "ranked"
        if is_duel and fact and (words := comparisons.adjective(fact, value.children[0].operator == "max", False)):
            return (Text(("which", "is", *words, ",", options), (value, *value.children)),)
        return (
            "which",
            "of",
            options,
            phrases.coordinated(plan, node, [clauses.predicate(plan, child) for child in told]),
        )

    def _with_late_ranking(self, main: Node, ranked: Node, told: list[Node]) -> Parts:
        """A ranking holds among all that meet the rest, so it is an ordinal before the noun or else comes last."""
        plan, node, fact = self.plan, self.node, self.plan.outline.facts.get(ranked)
        others = [child for child in told if child not in (main, ranked)]
        ordinals = (
            [own for own in plan.fitting(fact, "modifier") if own.mark == PREMODIFIER] if main is not ranked else []
        )
        if fact and ordinals:
            ordinal: Clause | Fragment = facts.say(plan, fact, ordinals[0])
        elif ranked.operator in ("max", "min") or (fact and fact.scale() and nouns.noun_of(plan, node)):
            ordinal = clauses.clause(plan, ranked, "modifier")
        else:
            return ()
        if not isinstance(ordinal, Fragment) or ordinal.mark != phrases.ORDINAL:
            return ()
        main_fact = plan.outline.facts.get(main)
        is_bare = ordinals and not (
            others or nouns.class_of(node) or self._has_complement() or node in plan.outline.referred
        )
        idioms = plan.fitting(main_fact, "main", (IDIOM,), RANK) if is_bare else []
        if main_fact and (idiom := plan.pick(main, "ranking", {"ordinal": None} | {own.key: own for own in idioms})):
            return (Text((facts.fragment(plan, main_fact, idiom, ordinal.text).text,), (node,)),)
        plan.taken.add(ranked)
        whole = phrases.described(plan, node, ("the",))
        tense = plan.choose(main, "tense", "is", "was") if ordinals else "is"
        return self._pronoun(), tense, whole.but(before=(ordinal.text, *whole.before))

    def _trailing(self, others: list[Node], many: bool) -> Parts:
        """Relative clauses that follow the whole question."""
        plan, is_person = self.plan, nouns.is_person(self.plan, self.node)
        forms = [Form(clauses.predicate(plan, child).but(whose=()), "that", many, is_person) for child in others]
        if len(forms) > 1:
            return phrases.relatives(
                plan, self.node, {child: form.clause for child, form in zip(others, forms)}, many, may_stack=False
            )
        return tuple(forms)

    def _coordinated(self, main: Node, said: list[Clause]) -> Parts:
        plan, node = self.plan, self.node
        many = self._is_many(main, [*said])
        if not plan.is_styled and not many and len(said) == 2 and (both := clauses.both_roles(*said)):
            return self._opening(main, many) if nouns.class_of(node) or self._has_complement() else self._bare(), both
        forms = [Form(own, "predicate", many, nouns.is_person(plan, node)) for own in said]
        is_free = len(said) == 2 and not plan.outline.referred and not node.having("not")
        if is_free and all(ending(form) < Ending.CLAUSE for form in forms):
            ordered = plan.pick(main, "order", {"main last": forms, "main first": forms[::-1]})
            return self._opening(main, many), Coordination("and", tuple(ordered))
        return self._opening(main, many), phrases.coordinated(plan, node, said, many)

    def for_attribute(self, function: Node) -> Parts:
        """Asks for a function of the node, such as its year."""
        plan, words = self.plan, ATTRIBUTES[function.relation.words].split()
        told = phrases.told(plan, self.node)
        fact = plan.outline.facts.get(told[0]) if len(told) == 1 == len(self.node.children) - 1 else None
        timed = self._timed(fact)
        if fact and timed and words[0] in ("year", "month") and self.node not in plan.outline.referred:
            clause = facts.statement(plan, fact, plan.pattern(told[0], "main phrase", timed))
            opening = plan.choose(function, "opening", "in what", "what", "in which", "which").split()
            return Text((*opening, *words), (self.node, function)), Form(clause, "fronted")
        return Text(("what", "is", "the", *words, "of"), (function,)), phrases.described(plan, self.node)


def _refers(node: Node) -> bool:
    """Such a clause comes last, after the node that it refers to."""
    return any(own.original and own.original.index for own in node.subtree())

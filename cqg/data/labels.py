"""Labels of each form to stand in for real ones, from the schema and the data."""

import random
import re

from cqg.data.pairs import Pair
from cqg.graph import ShapeReader
from cqg.graph.shape import type_words
from cqg.wording import english
from cqg.wording.english import PREPOSITIONS, VERBS
from cqg.wording.lexicon import GENERAL
from cqg.wording.operators import RESERVED
from cqg.wording.phrasebook import NOUN

COMMON_MEASURES = (
    "location.statistical_region.",
    "location.hud_foreclosure_area.estimated_number",
    "education.university.",
    "business.business_operation.",
    "organization.",
    "film.",
    "base.schemastaging.person_extra.",
)


class Labels:
    def __init__(self, pairs: list[Pair], reader: ShapeReader, barred: set[str], rng: random.Random) -> None:
        self.rng, self.barred = rng, barred
        facts = [reader.schema.facts(key) for key in sorted(reader.schema.predicates.keys() - barred)]
        seen = {label for pair in pairs for relation in reader.relations(pair.shape) for label in relation.labels}
        labels = sorted(
            {fact.label for fact in facts}
            | seen
            | VERBS
            | {f"{verb} {p}" for verb in VERBS for p in ("for", "to", "in")}
        )
        self.by_form: dict[tuple[str, bool], list[str]] = {}
        for label in labels:
            if re.fullmatch(r"[a-z]{2,}( [a-z]{2,}){0,3}", label) and (RESERVED | GENERAL - PREPOSITIONS).isdisjoint(
                label.split()
            ):
                self.by_form.setdefault((english.analyze(label)[0], bool(english.TIME_LABEL.search(label))), []).append(
                    label
                )
        phrases = {
            key: own for key, own in reader.schema.phrases.items() if key.replace(" ", "").isalpha() or "/" in key
        }
        self.phrased_classes = [key for key, own in phrases.items() if own[0].startswith(NOUN)]
        self.phrased = [key for key in phrases if key not in self.phrased_classes]
        self.classes = sorted(
            {w for fact in facts if re.fullmatch(r"[a-z]{3,}( [a-z]{3,})?", w := type_words(fact.domain))}
        )

    def pick(self, form: str, is_time: bool = False) -> str:
        pool = self.by_form.get((form, is_time)) or ["date" if is_time else "maker"]
        label = min(self.rng.choice(pool), self.rng.choice(pool), key=len)
        if form == "verb" and self.rng.random() < 0.5:
            return "zz" + label  # there are few verbs, and the model must not know them all
        return (
            " ".join(english.inflect(tuple(label.split()), False))
            if form == "noun" and self.rng.random() < 0.8
            else label
        )

    def pick_class(self) -> str:
        is_phrased = self.phrased_classes and self.rng.random() < 0.2
        return self.rng.choice(self.phrased_classes if is_phrased else self.classes or ["thing"])

    def is_common(self, key: str) -> bool:
        """Whether a measure is one that graphs often have, and that no test holds out."""
        return key not in self.barred and key.startswith(COMMON_MEASURES) and key.count("_") < 5

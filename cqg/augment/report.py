"""What a run made and what it left out: the facts that the terminal, the dataset card and the page show."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from cqg.augment.examples import Example, Row
from cqg.augment.job import EXCLUDED, Job
from cqg.augment.naming import CELL, IRI, TABLE
from cqg.augment.unmatched import unmatched_keys

VAGUE = re.compile(r"(?i)\b(some|any)?things?\b")
EXAMPLES_KEPT = 3  # of each kind
LINES_SHOWN = 10  # of a long list, in the terminal


class Note(NamedTuple):
    """One thing to know, with any details."""

    text: str
    details: tuple[str, ...] = ()


@dataclass
class Use:
    """Of one predicate."""

    records: int = 0
    vague: int = 0  # questions that say "something" or "thing"
    literal: int = 0  # questions that the grammar wrote, not the model
    question: str = ""  # the shortest of the worst

    def add(self, record: Row, is_vague: bool) -> None:
        question = record.get("question", "")
        is_first_vague = is_vague and not self.vague
        if is_first_vague or not self.question or (is_vague == bool(self.vague) and len(question) < len(self.question)):
            self.question = question
        self.records += 1
        self.vague += is_vague
        self.literal += record.get("method") == "literal"


@dataclass
class Report:
    job: Job
    kinds: Counter[str] = field(default_factory=Counter)
    parts: Counter[str] = field(default_factory=Counter)  # rows, by side of the split
    uses: dict[str, Use] = field(default_factory=dict)
    examples: dict[str, list[Row]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.graph = self.job.view.graph
        self.uses = {iri: Use() for iri in sorted(self.job.view.relations.predicates)}

    def add(self, batch: list[Example]) -> None:
        for record, iris, _ in batch:
            self.kinds[record["kind"]] += 1
            if self.kinds[record["kind"]] <= EXAMPLES_KEPT:
                self.examples.setdefault(record["kind"], []).append(record)
            is_vague = is_vague_question(record)
            for iri in iris:
                if iri in self.uses:
                    self.uses[iri].add(record, is_vague)

    def short(self, iri: str) -> str:
        return self.graph.prefixes.shorten(iri)[0]

    def headline(self) -> str:
        used = sum(bool(use.records) for use in self.uses.values())
        return f"{self.kinds.total()} records, with {used} of the {len(self.uses)} predicates that can be asked about"

    def to_look_at(self) -> list[str]:
        """Predicates, by how many of their questions are vague, and then by how many the grammar had to write."""
        doubtful = [iri for iri, use in self.uses.items() if use.vague or use.literal]
        return sorted(doubtful, key=lambda iri: (-self.uses[iri].vague, -self.uses[iri].literal))

    def names(self) -> Note:
        def shown(source: str) -> str:
            return source if source in (TABLE, CELL, IRI) else " + ".join(map(self.short, source.split()))

        sources = self.graph.namer.sources.most_common()
        return Note("Names come from " + ", ".join(f"{shown(source)} ({count})" for source, count in sources))

    def left_out(self) -> list[Note]:
        """What the user's files and options have to do with. `unasked` has the rest."""
        graph, job, notes = self.graph, self.job, []
        if skipped := graph.loaded.skipped.count:
            notes.append(
                Note(
                    f"Faults in the files, whose triples were skipped: {skipped}", tuple(graph.loaded.skipped.problems)
                )
            )
        if namesakes := graph.namer.namesakes:
            names = Counter(str(graph.name(node)) for node in sorted(namesakes)[:10_000])
            commonest = ", ".join(name for name, _ in names.most_common(5))
            notes.append(
                Note(f"Things that share a name, and so are named in no question: {len(namesakes)} ({commonest})")
            )
        if unmatched := unmatched_keys(job.view):
            notes.append(Note(f"Keys of --schema that match nothing in the graph: {len(unmatched)}", tuple(unmatched)))
        if job.exclusions:
            notes.append(
                Note(f"--exclude has {job.exclusions.describe()}. Queries left out for it: {job.left_out[EXCLUDED]}")
            )
        if reasons := [(reason, count) for reason, count in job.left_out.most_common() if reason != EXCLUDED]:
            details = tuple(f"{count}: {reason}" for reason, count in reasons)
            notes.append(Note(f"Queries left out for their questions: {sum(count for _, count in reasons)}", details))
        return notes + self._following()

    def _following(self) -> list[Note]:
        job = self.job
        if not job.templates:
            return []
        missed = [f"{name}: {error}" for name, error in job.unreadable.items()]
        for template in job.templates:
            if not job.followed[template]:
                problem = template.problem or "no query like it came up that has answers and can be worded"
                missed += [f"{name}: {problem}. It counts as the kind `{template.kind}`" for name in template.names]
        followed = sum(len(template.names) for template in job.followed)
        return [Note(f"--like: {followed} of {followed + len(missed)} queries were followed", tuple(missed))]

    def unasked(self) -> list[Note]:
        by_reason: dict[str, list[str]] = {}
        for iri, reason in self.job.view.relations.left_out.items():
            by_reason.setdefault(reason, []).append(self.short(iri))
        return [
            Note(f"Predicates not asked about ({reason}): {len(own)}", tuple(sorted(own)))
            for reason, own in by_reason.items()
        ]

    def describe(self) -> str:
        """For the terminal."""
        lines = [self.headline()]
        for kind, count in self.kinds.most_common():
            example = self.examples[kind][0]
            shown = f"{example['question']}  {answers_in_short(example)}" if "question" in example else ""
            lines.append(f"{count:>9}  {kind:12} {shown}".rstrip())
        for note in (self.names(), *self.left_out()):
            lines += [note.text, *(f"  {detail}" for detail in note.details[:LINES_SHOWN])]
            if len(note.details) > LINES_SHOWN:
                lines.append("  …")
        return "\n".join(printable(line) for line in lines)


def is_vague_question(record: Row) -> bool:
    """Whether it says "something" or "thing", outside its names."""
    question = record.get("question", "")
    return bool(VAGUE.search(question)) and not any(map(VAGUE.search, record["names"].values()))


def answers_in_short(record: Row) -> str:
    rows = [" / ".join(str(cell["name"]) for cell in (own, *own.get("columns", ()))) for own in record["answers"][:3]]
    more = len(record["answers"]) - len(rows)
    return ", ".join(rows) + (f" and {more} more" if more else "")


def printable(text: str) -> str:
    """A graph's text must not steer the terminal."""
    return "".join(filter(str.isprintable, text))

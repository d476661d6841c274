"""The two findings of Talmor and Berant's repartitioning paper, with a small QA model."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any

import torch

from benchmarks.common import fb15k, parser_for, save
from benchmarks.qa_model import Example, Pool, Ranker
from cqg.augment import examples as sampled_examples
from cqg.augment.job import Job
from cqg.augment.questions import add_questions
from cqg.data.datasets import read_entity_names, read_examples
from cqg.data.pairs import Pair, fraction_of, make_pairs
from cqg.grammar.placeholders import to_template
from cqg.graph import Schema, ShapeReader
from cqg.runtime import Generator

SEEDS = (1, 2, 3)
SAMPLED = 10_000
LIKE_CWQ = "simple=4,composition=32,conjunction=32,comparative=10,superlative=10,count=6,yes_no=6"


def over_seeds(measure: Callable[[int], torch.Tensor]) -> dict[str, float]:
    scores = [100 * measure(seed).float().mean().item() for seed in SEEDS]
    return {"mean": round(fmean(scores), 1), "std": round(stdev(scores), 1)}


def precision(pool: Pool, training: Sequence[Example], test: Sequence[Example]) -> dict[str, float]:
    return over_seeds(lambda seed: Ranker(pool, training, seed).is_right(test))


def examples(pairs: Sequence[Pair]) -> list[Example]:
    return [(pair.tokens, pair.shape) for pair in pairs]


def word(generator: Generator, records: list[dict[str, Any]]) -> None:
    errors = add_questions(generator, [sampled_examples.Example(own, [], own["sparql"]) for own in records])
    if error := next(filter(None, errors), None):
        raise ValueError(f"a query cannot be worded: {error}")


def worded(reader: ShapeReader, record: dict[str, Any], question: str) -> Example:
    shape, slots = reader.read(record.get("asked", record["sparql"]), record.get("names"))
    return to_template(question, [slot.text for slot in slots]), shape


def inflation(reader: ShapeReader, pairs: list[Pair]) -> dict[str, Any]:
    """A tenth of CWQ train held out: by question, or by seed."""
    pool, figures = Pool([pair.shape for pair in pairs], reader), {}
    for name, key in (
        ("random_split", lambda pair: pair.example.id),
        ("split_by_seed", lambda pair: pair.example.seed),
    ):
        held = [fraction_of(key(pair)) < 0.1 for pair in pairs]
        parts = [examples([pair for pair, is_held in zip(pairs, held) if is_held == side]) for side in (False, True)]
        figures[name] = precision(pool, *parts)
    return figures


def decomposition(reader: ShapeReader, sampled: list[dict[str, Any]]) -> dict[str, Any]:
    """SimpQA picks the whole query. SplitQA is given the sub-questions, and must pick the query of every one."""
    word(Generator(device="cpu", threads=1, vary=True), sampled)
    records = [record for record in sampled if len(record["decomposition"]["parts"]) == 2]
    whole = [worded(reader, record, record["question"]) for record in records]
    parts = [
        [worded(reader, part, part["question"]) for part in record["decomposition"]["parts"]] for record in records
    ]
    pool = Pool([shape for _, shape in (*whole, *(part for own in parts for part in own))], reader)
    is_test = [fraction_of(record["seed"]) < 0.2 for record in records]
    whole_by, parts_by = (
        {side: [x for own, held in zip(source, is_test) if held == side for x in own] for side in (False, True)}
        for source in ([[x] for x in whole], parts)
    )
    figures = {}
    for name, training in (("whole_only", whole_by[False]), ("with_sub_questions", whole_by[False] + parts_by[False])):
        rankers = {seed: Ranker(pool, training, seed) for seed in SEEDS}
        figures[name] = {
            "SimpQA": over_seeds(lambda seed, own=rankers: own[seed].is_right(whole_by[True])),  # type: ignore[misc]
            "SplitQA": over_seeds(lambda seed, own=rankers: own[seed].is_right(parts_by[True]).view(-1, 2).all(1)),  # type: ignore[misc]
        }
    return figures


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    schema = Schema.load(data / "freebase").extended(
        Schema(now="2015-08-10", type_predicates=["common.topic.notable_types"])
    )
    reader = ShapeReader(schema, read_entity_names(data))
    pairs = list(make_pairs(read_examples(data, "cwq"), reader, Counter()))
    sampling = fb15k(data, SAMPLED, mix=LIKE_CWQ, decompose=True)
    sampled = [example.record for batch in Job(sampling).batches() for example in batch]
    figures = {"inflation": inflation(reader, pairs), "decomposition": decomposition(reader, sampled)}
    save("repartition", figures, timed=False)


if __name__ == "__main__":
    main()

"""The transform that turns records into rows with questions."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from beam_jobs.workers import new_cache_hits, shared_generator
from cqg.runtime.generator import CHUNK
from cqg.runtime.options import Options
from cqg.runtime.rows import make_rows

NAMESPACE = "cqg"
ERROR_KINDS = {
    "errors_invalid_sparql": "not valid SPARQL",
    "errors_unsupported": "not supported",
    "errors_missing_name": "no name for",
    "errors_over_limit": "the query (has more|is longer|is nested)|line \\d+ is longer",
    "errors_unreadable": "lines? \\d|item \\d|.* is (cut off|damaged)",
}


class GenerateBatches(beam.DoFn):
    """Takes lists of records, and gives lists of rows: Beam spends more on an element than cqg on a cached query."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options

    def process(self, records: list[Any]) -> Iterator[Any]:
        generator = shared_generator(self.options)
        good, bad = make_rows(generator, records, self.options)
        counts = Counter(
            next((kind for kind, start in ERROR_KINDS.items() if re.match(start, row["error"])), "errors_other")
            for row in bad
        )
        counts.update(records=len(records), questions=len(good), errors=len(bad), cache_hits=new_cache_hits(generator))
        counts.update(literal=sum([row["method"] == "literal" for row in good]))
        for name, count in counts.items():
            Metrics.counter(NAMESPACE, name).inc(count)
        yield good
        if bad:
            yield beam.pvalue.TaggedOutput("errors", bad)


class GenerateQuestions(beam.PTransform):
    """From records or query texts to a dict of two collections, "questions" and "errors".

    Their rows are those of `cqg generate`, and the keywords are its options: names, schema, bundle,
    simple_questions, device, threads, n, vary, styles and details.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self.options = Options(**options)

    def expand(self, records: beam.PCollection) -> dict[str, beam.PCollection]:
        # A GPU is busy only with thousands of shapes at once.
        smallest = CHUNK if self.options.device == "cuda" else 512
        batches = records | beam.BatchElements(min_batch_size=smallest, max_batch_size=CHUNK)
        rows = batches | beam.ParDo(GenerateBatches(self.options)).with_outputs("errors", main="questions")
        return {tag: rows[tag] | f"Unbatch {tag}" >> beam.FlatMap(iter) for tag in ("questions", "errors")}

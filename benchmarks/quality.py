"""Scores a bundle's finished questions on CWQ dev and on the held-out parts of LC-QuAD and GrailQA."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.common import names_file, parser_for, save
from cqg.data.corpus import read_pairs
from cqg.data.datasets import Example, read_examples
from cqg.evaluate import metrics
from cqg.runtime import Generator
from cqg.train.config import make_config, read_settings


def score(generator: Generator, examples: list[Example]) -> dict[str, float]:
    results = generator.generate([{"sparql": example.sparql, "names": example.names} for example in examples])
    scores = metrics.score(
        [r.question or "" for r in results], [[e.question] for e in examples], tokenized=False, meteor=False
    )
    figures = {
        "bleu": scores["bleu4"],
        "rouge_l": scores["rouge_l"],
        "answered": 100 * fmean(result.error is None for result in results),
        "literal": 100 * fmean(result.method == "literal" for result in results),
    }
    return {"questions": len(examples)} | {name: round(value, 2) for name, value in figures.items()}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--bundle", type=Path, help="another than the default; the figures are then only printed")
    arguments = parser.parse_args()
    config = make_config(read_settings(Path("configs/default.toml")))
    sources = replace(config.data, train=[*config.data.train, "lcquad"])
    held_out = [pair.example for pair in read_pairs(sources, arguments.data, None).test]
    sets = {"cwq_dev": list(read_examples(arguments.data, "cwq-dev"))}
    sets |= {source: [example for example in held_out if example.source == source] for source in ("lcquad", "grailqa")}
    generator = Generator(bundle=arguments.bundle, names=names_file(arguments.data), device="cpu")
    figures = {name: score(generator, examples) for name, examples in sets.items()}
    if arguments.bundle:
        print(figures)
    else:
        save("quality", figures, timed=False)


if __name__ == "__main__":
    main()

"""The paper's experiments: trains and tests each row of Tables 3, 4 and 5."""

import logging
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any

import orjson

from cqg.data.pairs import Pair, group_by_shape
from cqg.data.paper import build_paper_corpus, paper_pairs
from cqg.evaluate import metrics
from cqg.models.checkpoint import Checkpoint
from cqg.records.writing import replacing
from cqg.train.batches import Batcher
from cqg.train.config import make_config, read_settings
from cqg.train.decoding import decode, placeholder_text, references_of
from cqg.train.loop import train

log = logging.getLogger(__name__)
METRICS = ("bleu1", "bleu2", "bleu3", "bleu4", "rouge_l", "meteor")
TEST_RUNS = 5
# By table: each row's model and the name of its configuration.
ROWS = {
    3: {
        "CoG2Q": "cog2q",
        "Enc-Dec": "enc-dec",
        "G2S": "g2s",
        "CoG2Q-attn": "cog2q-attn",
        "CoG2Q-inverse": "cog2q-inverse",
        "CoG2Q-names": "cog2q-names",
    },
    4: {
        "SubQ": "subq",
        "CoG2Q": "cog2q",
        "CoG2Q+data": "webq-data",
        "CoGSub2Q-pseudo": "webq-cogsub2q-pseudo",
        "CoGSub2Q": "webq-cogsub2q",
    },
    5: {
        "CoG2Q": "simpq-cog2q",
        "CoG2Q+data": "simpq-data",
        "CoGSub2Q-pseudo": "simpq-cogsub2q-pseudo",
        "CoGSubm2Q": "simpq-cogsubm2q",
    },
}


def score_checkpoint(checkpoint: Checkpoint, settings: dict[str, Any], data: Path) -> dict[str, Any]:
    """The test scores. Where sub-questions are sampled: the mean and deviation of five runs, and each run's."""
    corpus = replace(build_paper_corpus(make_config(settings).data, data), assets=checkpoint.assets)
    groups, batcher = group_by_shape(corpus.test), Batcher(corpus, real_sub_questions=True)
    seeds = range(TEST_RUNS if checkpoint.assets.copy == "sub_questions" else 1)
    runs = [
        metrics.score(decode(checkpoint.model, batcher, groups, seed), references_of(groups), tokenized=True)
        for seed in seeds
    ]
    if len(runs) == 1:
        return runs[0]
    values = {name: [run[name] for run in runs] for name in METRICS if runs[0][name] is not None}
    deviations = {f"{name}_std": stdev(own) for name, own in values.items()}
    if make_config(settings).data.sub_questions == "real":  # an upper bound, which shows whether copying works at all
        told = decode(checkpoint.model, batcher, groups, 0, real=True)
        deviations["bleu4_given_real_sub_question"] = metrics.bleu(told, references_of(groups), tokenized=True)[0]
    return runs[0] | {name: fmean(own) for name, own in values.items()} | deviations | {"runs": values}


def _score_sub_questions(settings: dict[str, Any], data: Path) -> dict[str, Any]:
    """SubQ: the real sub-question, as it stands."""
    corpus = build_paper_corpus(make_config(settings).data, data)
    groups, by_seed = group_by_shape(corpus.test), {pair.example.seed: pair.tokens for pair in corpus.simple}
    return metrics.score(
        [placeholder_text(by_seed[group[0].example.seed]) for group in groups], references_of(groups), tokenized=True
    )


def _run(config: Path, data: Path, output: Path, device: str) -> dict[str, Any]:
    """A row's scores are kept beside its checkpoints, so a second call only reads them."""
    settings, result = read_settings(config), output / config.stem / "test.json"
    if result.exists() and (stored := orjson.loads(result.read_bytes()))["settings"] == settings:
        return stored["scores"]
    log.info("running %s", config)
    if config.stem == "subq":
        scores = _score_sub_questions(settings, data)
    else:
        init = settings.get("train", {}).get("init")  # names a run beside this one
        placed = settings | {"train": settings["train"] | {"init": str(output / init)}} if init else settings
        scores = score_checkpoint(train(placed, data, output / config.stem, device), settings, data)
    write_json(result, {"settings": settings, "scores": scores})
    return scores


def reproduce(configs: Path, data: Path, output: Path, device: str) -> list[dict[str, Any]]:
    from scipy.stats import ttest_1samp

    rows = []
    for table, models in ROWS.items():
        scores = {model: _run(configs / f"{name}.toml", data, output, device) for model, name in models.items()}
        for model, own in scores.items():
            row = {"table": table, "model": model, "config": (configs / f"{models[model]}.toml").as_posix()}
            row |= {
                name: round(value, 2) if isinstance(value, float) else value
                for name, value in own.items()
                if name != "runs"
            }
            for name, values in own.get("runs", {}).items():  # one-tailed, against "+ data"
                row[f"{name}_p"] = round(
                    float(ttest_1samp(values, scores["CoG2Q+data"][name], alternative="greater").pvalue), 5
                )
            rows.append(row)
    return rows


def statistics(configs: Path, data: Path) -> dict[str, Any]:
    """Table 1, and the sizes of the splits."""

    def describe(pairs: list[Pair]) -> dict[str, Any]:
        groups = group_by_shape(pairs)
        sizes = {"relations": [len(group[0].shape) - 1 for group in groups], "questions": list(map(len, groups))}
        return {"samples": len(groups)} | {
            name: [median(own), round(fmean(own), 2), max(own)] for name, own in sizes.items()
        }

    sections = [make_config(read_settings(configs / f"{ROWS[table]['CoG2Q']}.toml")).data for table in (4, 5)]
    corpora = [build_paper_corpus(section, data) for section in sections]
    sets = {
        "WebQ": corpora[0].simple,
        "SimpQ": corpora[1].simple,
        "CompQ": paper_pairs(data, sections[0].schema, "cwq", "cwq-dev")[0],
    }
    splits = {
        name: [len(group_by_shape(part)) for part in (own.train, own.dev, own.test)] for name, own in zip(sets, corpora)
    }
    return {name: describe(pairs) for name, pairs in sets.items()} | {"splits": splits}


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as partial:
        partial.write_bytes(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))

"""The training loop. A run that is killed goes on from its last whole epoch, to the same result."""

import logging
import math
import random
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from cqg.data.corpus import Corpus
from cqg.data.pairs import group_by_shape
from cqg.data.paper import build_paper_corpus
from cqg.data.recipe import build_corpus
from cqg.evaluate.metrics import bleu
from cqg.export.bundle import read_back
from cqg.models.architectures import Network, build_network
from cqg.models.checkpoint import BEST, LAST, Checkpoint
from cqg.runtime.bundle import DEFAULT_BUNDLE, MANIFEST
from cqg.train.batches import Batcher
from cqg.train.config import Config, make_config
from cqg.train.decoding import decode, references_of
from cqg.train.optimizers import Optimizers

log = logging.getLogger(__name__)


def train(settings: dict[str, dict[str, Any]], data: Path, output: Path, device: str = "cpu") -> Checkpoint:
    """Trains into `output`, or goes on with the run there. Returns the best checkpoint."""
    if device == "cuda" and not torch.cuda.is_available():
        raise ValueError("--device cuda needs a GPU and a CUDA build of PyTorch")
    config = make_config(settings)
    start = _starting_point(config.train.init)
    if start:
        config = make_config(
            settings
            | {
                "model": asdict(start.model.config) | settings.get("model", {}),
                "search": start.assets.search | settings.get("search", {}),
            }
        )
    last = Checkpoint.load(output / LAST) if (output / LAST).exists() else None
    if last and last.progress["config"] != asdict(config):
        raise ValueError(f"{output} holds a run with another configuration: choose another --output")
    if last and last.progress["finished"]:
        log.info("the run in %s has finished", output)
        return Checkpoint.load(output)
    corpus = _corpus(config, data, start)
    assets = replace(
        corpus.assets,
        copy=config.model.copy,
        use_inverse=config.model.inverse,
        sub_questions=config.model.sub_questions,
        search=asdict(config.search),
    )
    if last and last.assets.vocabulary != assets.vocabulary:
        raise ValueError(f"the data has changed since the run in {output} began: choose another --output")
    torch.manual_seed(config.train.seed)
    model = last.model if last else build_network(config.model, assets.vocabulary)
    if start and not last:
        start.copy_into(model, assets.vocabulary)
    _Run(config, replace(corpus, assets=assets), model.to(device), output).run(last.progress if last else None)
    return Checkpoint.load(output)


def _starting_point(init: str) -> Checkpoint | None:
    if not init:
        return None
    path = DEFAULT_BUNDLE if init == "default" else Path(init)
    return read_back(path) if (path / MANIFEST).exists() else Checkpoint.load(path)


def _corpus(config: Config, data: Path, start: Checkpoint | None) -> Corpus:
    if config.data.protocol == "paper":
        return build_paper_corpus(config.data, data)
    return build_corpus(config.data, data, start.assets if start else None, config.model.inverse)


class _Run:
    def __init__(self, config: Config, corpus: Corpus, model: Network, output: Path) -> None:
        self.config, self.corpus, self.model, self.output = config, corpus, model, output
        self.batcher = Batcher(corpus, config.data.sub_questions == "real")
        self.device = model.words.weight.device
        self.optimizers = Optimizers(model, config.train)

    def run(self, progress: dict[str, Any] | None) -> None:
        settings = self.config.train
        if progress:
            self.optimizers.load(progress)
            log.info("going on after epoch %d", progress["epoch"])
        progress = progress or {
            "config": asdict(self.config),
            "epoch": 0,
            "best_epoch": 0,
            "best_bleu": -1.0,
            "finished": False,
        }
        with SummaryWriter(str(self.output / "tensorboard"), purge_step=progress["epoch"] + 1) as board:
            while not progress["finished"]:
                epoch = progress["epoch"] = progress["epoch"] + 1
                scores = {"train/loss": self.train_epoch(epoch), **self.evaluate()}
                for name, score in scores.items():
                    board.add_scalar(name, score, epoch)
                log.info("epoch %d: %s", epoch, ", ".join(f"{name} {score:.3f}" for name, score in scores.items()))
                if scores["dev/bleu"] >= progress["best_bleu"] or not settings.patience:
                    progress |= {"best_epoch": epoch, "best_bleu": scores["dev/bleu"]}
                    Checkpoint(self.model, self.corpus.assets, {"epoch": epoch, **scores}).save(self.output / BEST)
                progress["finished"] = epoch >= settings.epochs or epoch - progress["best_epoch"] >= max(
                    settings.patience, 1
                )
                progress |= self.optimizers.state()
                Checkpoint(self.model, self.corpus.assets, progress).save(self.output / LAST)

    def train_epoch(self, epoch: int) -> float:
        settings = self.config.train
        torch.manual_seed(settings.seed * 1000 + epoch)
        batches = self.batcher.batches(
            self.corpus.train, settings.batch_size, random.Random(settings.seed * 1000 + epoch)
        )
        steps = math.ceil(len(self.corpus.train) / settings.batch_size)
        self.model.train()
        total = count = 0.0
        for step, (batch, targets) in enumerate(
            bar := tqdm(batches, f"epoch {epoch}", steps, leave=False, disable=None), 1
        ):
            with torch.autocast(self.device.type, torch.bfloat16, enabled=settings.bfloat16):
                likelihood, coverage = self.loss(batch, targets)
            # Divided by sentences, not tokens: batches are sorted by length, and short ones must not count for more.
            ((likelihood + settings.coverage * coverage) / (15 * settings.batch_size)).backward()
            self.optimizers.step(done=(epoch - 1 + step / steps) / settings.epochs)
            total, count = total + likelihood.item(), count + targets.count_nonzero().item()
            bar.set_postfix(loss=f"{total / count:.3f}", refresh=False)
        return total / count

    def loss(self, batch: dict[str, torch.Tensor], targets: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.model.loss(
            {name: tensor.to(self.device) for name, tensor in batch.items()}, targets.to(self.device)
        )

    @torch.no_grad()
    def evaluate(self) -> dict[str, float]:
        """Loss and BLEU on the dev templates. The paper's protocol groups the questions of one shape."""
        self.model.eval()
        groups = (
            group_by_shape(self.corpus.dev)
            if self.config.data.protocol == "paper"
            else [[pair] for pair in self.corpus.dev]
        )
        dev = [group[0] for group in groups]
        losses = [
            (self.loss(*batch)[0].item(), batch[1].count_nonzero().item())
            for batch in self.batcher.batches(dev, 128, random.Random(0))
        ]
        score, _ = bleu(decode(self.model, self.batcher, groups, seed=0, beam=2), references_of(groups), tokenized=True)
        return {"dev/loss": sum(loss for loss, _ in losses) / sum(count for _, count in losses), "dev/bleu": score}

"""A CoGSub^m2Q bundle to time. A short training gives it questions of the right length."""

from pathlib import Path

from cqg.export.bundle import export_bundle
from cqg.train.config import read_settings
from cqg.train.loop import train

FOLDER = Path("build/cogsubm2q")
EPOCHS = 3


def trained_bundle(data: Path) -> Path:
    if not (FOLDER / "bundle").exists():
        settings = read_settings(Path("configs/paper/simpq-cogsubm2q.toml"))
        settings["train"] |= {"init": "", "epochs": EPOCHS}
        train(settings, data, FOLDER)
        export_bundle(FOLDER, FOLDER / "bundle")
    return FOLDER / "bundle"

"""A bundle: the folder that holds a model's ONNX graphs and its assets. It is data, and loading it runs no code."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from cqg.runtime.assets import Assets

BUNDLE_VERSION = 2  # the first had no style
DEFAULT_BUNDLE = Path(__file__).parent / "default_bundle"
MANIFEST = "bundle.json"
ASSETS = "assets.json.gz"
STYLE = "style.json.gz"
CPU_GRAPHS = ("encoder.onnx", "decoder_step.onnx")
GPU_GRAPHS = ("encoder.fp16.onnx", "decoder_step.fp16.onnx")
FILES = (MANIFEST, ASSETS, STYLE, *CPU_GRAPHS, *GPU_GRAPHS)


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: dict[str, Any]
    assets: Assets

    @classmethod
    def open(cls, folder: str | Path | None = None) -> "Bundle":
        folder = DEFAULT_BUNDLE if folder is None else Path(folder)
        if not (folder / MANIFEST).is_file():
            raise FileNotFoundError(f"{folder} is not a bundle: it has no {MANIFEST}")
        try:
            manifest = orjson.loads((folder / MANIFEST).read_bytes())
            if manifest["version"] in range(1, BUNDLE_VERSION + 1):
                style = (folder / STYLE).read_bytes() if manifest["version"] > 1 else b""
                stored = orjson.loads(gzip.decompress((folder / ASSETS).read_bytes()))
                return cls(folder, manifest, Assets.from_dict(stored, style))
        except (ValueError, KeyError, TypeError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"the bundle {folder} is damaged: {error!r}") from None
        raise ValueError(f"{folder} has bundle format {manifest['version']}, and this release reads up to {BUNDLE_VERSION}")

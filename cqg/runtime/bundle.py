"""A bundle: the folder that holds a model's ONNX graphs and its assets. It is data, and loading it runs no code."""

import gzip
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from cqg.runtime.assets import Assets, style_of_format_2
from cqg.runtime.packed import Packed, pack

BUNDLE_VERSION = 3  # 1 had no style, and its predicates among the assets; for 2, see `ModelConfig.stored`
DEFAULT_BUNDLE = Path(__file__).parent / "default_bundle"
MANIFEST = "bundle.json"
ASSETS = "assets.json.gz"
STYLE = "style.zip"
# The large tables of the assets, each with its owner. Each has a file of its own, which is read as far as it is needed.
TABLES = {
    "predicates": "schema",
    "phrases": "schema",
    "related": "lexicon",
    "phrased": "lexicon",
    "familiar": "lexicon",
}
CPU_GRAPHS = ("encoder.onnx", "decoder_step.onnx")
GPU_GRAPHS = ("encoder.fp16.onnx", "decoder_step.fp16.onnx")
FILES = (MANIFEST, ASSETS, STYLE, *(f"{name}.zip" for name in TABLES), *CPU_GRAPHS, *GPU_GRAPHS)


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
                return cls(folder, manifest, _read_assets(folder, manifest["version"]))
        except (ValueError, KeyError, TypeError, EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise ValueError(f"the bundle {folder} is damaged: {error!r}") from None
        raise ValueError(
            f"{folder} has bundle format {manifest['version']}, and this release reads up to {BUNDLE_VERSION}"
        )


def _read_assets(folder: Path, version: int) -> Assets:
    stored = orjson.loads(gzip.decompress((folder / ASSETS).read_bytes()))
    if version == 1:
        return Assets.from_dict(stored, b"")
    for name, owner in TABLES.items():
        if stored[owner] and name not in stored[owner]:
            stored[owner][name] = Packed((folder / f"{name}.zip").read_bytes())
    if version == 2:
        return Assets.from_dict(stored, style_of_format_2((folder / "style.json.gz").read_bytes()))
    return Assets.from_dict(stored, (folder / STYLE).read_bytes())


def asset_files(assets: Assets) -> dict[str, bytes]:
    stored, files = assets.to_dict(), {STYLE: assets.style}
    for name, owner in TABLES.items():
        table = stored[owner].pop(name) if stored[owner] else {}
        files[f"{name}.zip"] = pack(table if isinstance(table, dict) else dict.fromkeys(table, True))
    return files | {ASSETS: gzip.compress(orjson.dumps(stored), mtime=0)}

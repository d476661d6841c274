"""Writes a checkpoint as a bundle, and reads a bundle back as a model to fine-tune."""

import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

import onnx
import orjson
import torch
from onnx import numpy_helper

from cqg import _core
from cqg.export import graphs
from cqg.export.precision import to_fp16, to_int8
from cqg.export.verify import random_batch, verify
from cqg.models.architectures import build_network
from cqg.models.checkpoint import Checkpoint
from cqg.models.config import ModelConfig
from cqg.runtime.bundle import BUNDLE_VERSION, CPU_GRAPHS, FILES, GPU_GRAPHS, MANIFEST, Bundle, asset_files
from cqg.runtime.search import LIVE
from cqg.runtime.sessions import DeviceModel, HostModel

# The largest difference from PyTorch in any one probability, on random trees.
TOLERANCES = {"fp32": 1e-4, "fp16": 0.05, "int8": 0.25}


def export_bundle(checkpoint: Path, folder: Path, precision: str = "int8") -> None:
    """`precision` is the CPU graphs'. Nothing is written unless every graph agrees with PyTorch."""
    if folder.exists() and not (folder / MANIFEST).exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is neither empty nor a bundle")
    loaded = Checkpoint.load(checkpoint)
    model, assets = loaded.model, loaded.assets
    host, device = _trace(loaded, for_device=False), _trace(loaded, for_device=True)
    verify(model, assets, HostModel(_serialized(host), "cpu"), TOLERANCES["fp32"])
    verify(model, assets, DeviceModel(_serialized(device), "cpu"), TOLERANCES["fp32"])
    files = dict(zip(CPU_GRAPHS, _serialized([to_int8(graph) for graph in host] if precision == "int8" else host)))
    files |= zip(GPU_GRAPHS, _serialized([to_fp16(graph) for graph in device]))
    verify(model, assets, HostModel(tuple(files[name] for name in CPU_GRAPHS), "cpu"), TOLERANCES[precision])
    verify(model, assets, DeviceModel(tuple(files[name] for name in GPU_GRAPHS), "cpu"), TOLERANCES["fp16"])
    files |= asset_files(assets)
    manifest = {"version": BUNDLE_VERSION, "precision": precision, "model": asdict(model.config)}
    files[MANIFEST] = orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as partial:
        for name, content in files.items():
            Path(partial, name).write_bytes(content)
        (folder / MANIFEST).unlink(missing_ok=True)  # a mix of two models must never look like a bundle
        for name in reversed(FILES):
            shutil.move(Path(partial, name), folder / name)


def _serialized(pair: list[onnx.ModelProto]) -> tuple[bytes, ...]:
    return tuple(graph.SerializeToString() for graph in pair)


@torch.no_grad()
def _trace(checkpoint: Checkpoint, for_device: bool) -> list[onnx.ModelProto]:
    encode, step = (graphs.encode_for_device, graphs.step_for_device) if for_device else (graphs.encode, graphs.step)
    batch = random_batch(checkpoint.assets, 3, 4, seed=0)
    search = _core.BeamSearch(batch, [([], [])] * 3, _core.SearchOptions())
    arrays = batch.arrays() | ({"allowed": search.allowed_words()} if for_device else {})
    inputs = {name: torch.from_numpy(array) for name, array in arrays.items()}
    state = encode(checkpoint.model, inputs) | {name: torch.from_numpy(ids) for name, ids in zip(LIVE, search.live())}
    return [
        graphs.trace(checkpoint.model, *traced, fold=not for_device) for traced in ((encode, inputs), (step, state))
    ]


def read_back(folder: Path) -> Checkpoint:
    """The GPU graphs hold every weight under its own name."""
    bundle = Bundle.open(folder)
    config = ModelConfig.stored(bundle.manifest["model"], bundle.manifest["version"])
    model = build_network(config, bundle.assets.vocabulary)
    tensors = [
        tensor for name in GPU_GRAPHS for tensor in onnx.load(folder / name, load_external_data=False).graph.initializer
    ]
    weights = {
        tensor.name.removeprefix("model."): torch.tensor(numpy_helper.to_array(tensor)).float() for tensor in tensors
    }
    model.load_state_dict(model.state_dict() | {name: weights[name] for name in model.state_dict() if name in weights})
    return Checkpoint(model.eval(), bundle.assets, {})

"""The encoder and the decoder step as onnxruntime sessions, on the CPU or on a GPU."""

import ctypes
import io
import logging
import os
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime  # noqa: E402

from cqg import _core  # noqa: E402
from cqg.runtime.bundle import CPU_GRAPHS, GPU_GRAPHS  # noqa: E402
from cqg.runtime.search import LIVE, SCORES, STATE, Ids, Weights  # noqa: E402

log = logging.getLogger(__name__)
DEVICES = ("auto", "cpu", "cuda")
# In shapes. A GPU takes a second to start, and is slower than a core on a small batch.
MIN_GPU_JOB, MIN_GPU_CHUNK = 100_000, 2000
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


def open_session(graph: Path | bytes, device: str = "cpu") -> onnxruntime.InferenceSession:
    """One thread: batches are spread over threads instead, which scales better and changes no sum's order."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # every step has another number of rows
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(graph, options, [PROVIDERS[device]], enable_fallback=0)
    except Exception as error:  # onnxruntime's own errors share no other base
        raise ValueError(f"cannot load {graph if isinstance(graph, Path) else 'the graph'}: {error}") from None


class _Sessions:
    def __init__(self, graphs: tuple[Path | bytes, ...], device: str) -> None:
        self.device = device
        self.encoder, self.step = (open_session(graph, device) for graph in graphs)
        self.encoder_inputs = [argument.name for argument in self.encoder.get_inputs()]
        self.memory_names = [argument.name for argument in self.encoder.get_outputs()]
        self.step_inputs = [argument.name for argument in self.step.get_inputs() if argument.name not in LIVE]
        self.state = [name for name in STATE if name in self.step_inputs]
        self.next_state = ["next_" + name for name in self.state]


class HostModel(_Sessions):
    """Every score goes to the search, which is cheap where they share a memory."""

    batch_size = 96

    def encode(self, arrays: dict[str, Ids]) -> dict[str, Any]:
        return dict(
            zip(self.memory_names, self.encoder.run(None, {name: arrays[name] for name in self.encoder_inputs}))
        )

    def decode(self, arrays: dict[str, Ids], search: _core.BeamSearch) -> Weights | None:
        memory = self.encode(arrays)
        feed, outputs = {name: memory[name] for name in self.step_inputs}, [*SCORES, *self.next_state]
        while len((live := search.live())[0]):
            feed.update(zip(LIVE, live))
            words, weights, sources, *state = self.step.run(outputs, feed)
            feed.update(zip(self.state, state))
            search.advance(words, weights, sources)
        return memory.get("mixture")


class DeviceModel(_Sessions):
    """The memory and the state stay on the device. Only each hypothesis's likeliest tokens come back."""

    batch_size = 2048

    def decode(self, arrays: dict[str, Ids], search: _core.BeamSearch) -> Weights | None:
        binding = self.encoder.io_binding()
        inputs = arrays | {"allowed": search.allowed_words()}
        for name in self.encoder_inputs:
            binding.bind_cpu_input(name, inputs[name])
        for name in self.memory_names:
            binding.bind_output(name, self.device)
        self.encoder.run_with_iobinding(binding)
        memory = dict(zip(self.memory_names, binding.get_outputs()))
        while len((live := search.live())[0]):
            binding = self.step.io_binding()
            for name in self.step_inputs:
                binding.bind_ortvalue_input(name, memory[name])
            for name, ids in zip(LIVE, live):
                binding.bind_cpu_input(name, ids)
            for name in ("top_tokens", "top_probabilities", *self.next_state):
                binding.bind_output(name, self.device if name in self.next_state else "cpu")
            self.step.run_with_iobinding(binding)
            tokens, probabilities, *state = binding.get_outputs()
            memory.update(zip(self.state, state))
            search.advance_top(tokens.numpy(), probabilities.numpy())
        return memory["mixture"].numpy() if "mixture" in memory else None


class Devices:
    """A bundle's model on the device that was asked for. "auto" starts on the CPU, and turns to a GPU for long work."""

    def __init__(self, folder: Path, device: str) -> None:
        if device not in DEVICES:
            raise ValueError(f"device must be one of {', '.join(DEVICES)}, not {device!r}")
        self.folder, self.may_turn = folder, device == "auto"
        self.cpu_graphs = tuple(folder / name for name in CPU_GRAPHS)
        self.gpu = _load_on_gpu(folder) if device == "cuda" else None
        self.usual = self.gpu or HostModel(self.cpu_graphs, "cpu")
        self._decoded = self._latest = 0

    @property
    def name(self) -> str:
        return "cuda" if self.gpu else "cpu"

    def note(self, decoded: int) -> None:
        """How many shapes the latest chunk gave the model."""
        self._decoded, self._latest = self._decoded + decoded, decoded

    def model_for(self, records: int) -> HostModel | DeviceModel:
        """For a chunk of so many records, which will likely have as many new shapes as the one before."""
        is_large = min(records, self._latest) >= MIN_GPU_CHUNK
        if self.may_turn and is_large and self._decoded >= MIN_GPU_JOB:
            self.may_turn = False
            try:
                self.gpu = _load_on_gpu(self.folder)
            except RuntimeError as error:
                log.info("staying on the CPU: %s", error)
        return self.gpu if self.gpu and is_large else self.usual


def _load_on_gpu(folder: Path) -> DeviceModel:
    advice = "install an NVIDIA driver for CUDA 13, and cqg with its extra `cuda`, on Linux x86-64"
    try:  # asking the driver first spares a machine without a GPU the provider's slow, noisy failure
        has_gpu = (
            PROVIDERS["cuda"] in onnxruntime.get_available_providers() and ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
        )
    except OSError:
        has_gpu = False
    if not has_gpu:
        raise RuntimeError(f"no CUDA device was found; {advice}")
    with redirect_stdout(io.StringIO()) as printed:  # it prints its failures, and standard output is for the rows
        onnxruntime.preload_dlls()
    if failures := " ".join(printed.getvalue().split()):
        advice += f" (onnxruntime says: {failures})"
    try:
        model = DeviceModel(tuple(folder / name for name in GPU_GRAPHS), "cuda")
    except ValueError as error:
        raise RuntimeError(f"{error}; {advice}") from None
    if PROVIDERS["cuda"] not in model.step.get_providers():  # onnxruntime falls back without a word
        raise RuntimeError(f"the CUDA libraries did not load; {advice}")
    log.info("using the GPU")
    return model

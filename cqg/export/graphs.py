"""The model as two ONNX graphs, the encoder and one decoder step, dynamic in every size."""

import io
import warnings
from collections.abc import Callable

import onnx
import torch
from torch import Tensor, nn

from cqg.models.architectures import Network
from cqg.models.decoder import Memory
from cqg.runtime.search import LIVE, SCORES

TOP_TOKENS = 12  # that leave the device for each hypothesis
OPSET = 18
TREE_AXES = ("trees", "rows")
PASSAGE_AXES = ("trees", "passages", "width")
AXES = {
    **dict.fromkeys(("features", "names", "parents", "keys", "values", "row_mask", "slot_mask"), TREE_AXES),
    **dict.fromkeys(("words", "copy_keys", "copy_values", "copy_mask"), PASSAGE_AXES),
    **dict.fromkeys(("tokens", "inputs", "source_tokens"), ("trees", "sources")),
    **dict.fromkeys(("gate_mask", "mixture"), PASSAGE_AXES[:2]),
    "names": (*TREE_AXES, "name_words"),
    "same_token": ("trees", "sources", "sources"),
    "coverage": ("previous", "rows"),
    "state": ("previous",),
    "cell": ("previous",),
}
COMPACT_AXES = {"keys": ("trees", "key", "rows"), "copy_keys": ("trees", "key", "sources"), "copy_mask": AXES["tokens"]}


class _Graph(nn.Module):
    """Gives the exporter a function of named tensors as a module."""

    def __init__(self, model: Network, function: Callable[[Network, Memory], Memory], names: list[str]) -> None:
        super().__init__()
        self.model, self.function, self.names = model, function, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(self.model, dict(zip(self.names, inputs))).values())


def encode(model: Network, inputs: Memory) -> Memory:
    return model.encode(**inputs)


def step(model: Network, inputs: Memory) -> Memory:
    return model.step(
        {name: value for name, value in inputs.items() if name not in LIVE}, *(inputs[name] for name in LIVE)
    )


def encode_for_device(model: Network, inputs: Memory) -> Memory:
    """Adds what `step_for_device` needs to sum, for each token, all the ways of writing it."""
    tokens = inputs["tokens"]
    same = ((tokens[:, :, None] == tokens[:, None]) & (tokens[:, None] >= 0)).float()
    is_first = (same.cumsum(2) * same == 1).float() * same  # [B, P, P]: each source's first twin
    # A word that is also a source competes as that source.
    copied = tokens.clamp(min=0) * (tokens < model.writable)
    allowed = inputs["allowed"].float().scatter(1, copied, 0.0)
    memory = model.encode(**{name: value for name, value in inputs.items() if name != "allowed"})
    return memory | {"same_token": is_first, "source_tokens": tokens + 0, "word_mask": allowed}


def step_for_device(model: Network, inputs: Memory) -> Memory:
    extra = {name: inputs[name][inputs["owners"]] for name in ("same_token", "source_tokens", "word_mask")}
    outputs = step(model, {name: value for name, value in inputs.items() if name not in extra})
    words, weights, sources = (outputs.pop(name) for name in SCORES)
    words, tokens = words * weights, extra["source_tokens"]
    is_word = ((tokens >= 0) & (tokens < model.writable)).float() * extra["same_token"].amax(1)
    sources = (sources[:, None] @ extra["same_token"])[:, 0] + is_word * words.gather(
        1, tokens.clamp(0, model.writable - 1)
    )
    probabilities, places = torch.cat([words * extra["word_mask"], sources], 1).topk(TOP_TOKENS)
    chosen = torch.where(places < model.writable, places, tokens.gather(1, (places - model.writable).clamp(min=0)))
    return {"top_tokens": chosen, "top_probabilities": probabilities} | outputs


def trace(model: Network, function: Callable[[Network, Memory], Memory], inputs: Memory, fold: bool) -> onnx.ModelProto:
    """Without `fold`, each weight keeps its name, and can be read back."""
    is_step = "owners" in inputs
    outputs = function(model, inputs)
    known = AXES | (COMPACT_AXES if model.config.architecture == "compact" else {})
    axes = {name: ("live",) if is_step and name in LIVE else known.get(name, ("trees",)) for name in inputs}
    axes |= {name: tuple(f"{name}_{at}" for at in range(value.dim())) for name, value in outputs.items()}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the TorchScript exporter is deprecated, but it alone writes a Loop
        torch.onnx.export(
            _Graph(model, function, list(inputs)).eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            opset_version=OPSET,
            dynamo=False,
            do_constant_folding=fold,
            dynamic_axes={name: dict(enumerate(own)) for name, own in axes.items()},
        )
    graph = onnx.load_from_string(buffer.getvalue())
    onnx.helper.strip_doc_string(graph)  # they hold the exporting machine's paths
    return graph

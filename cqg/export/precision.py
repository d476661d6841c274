"""Lower precisions: int8 for the CPU and fp16 for a GPU."""

import warnings
from collections import Counter
from collections.abc import Iterator

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.transformers.float16 import convert_float_to_float16

# Every input is within [-1, 1], so one fixed scale serves, and no result depends on the rest of its batch.
INPUT_SCALE = 1 / 127
WEIGHT_RANGE = 63  # 7 bits: without VNNI, two products of 8-bit values can overflow their 16-bit sum
MIN_WEIGHTS = 4096


def _graphs(graph: onnx.GraphProto) -> Iterator[onnx.GraphProto]:
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _graphs(attribute.g)


def to_int8(model: onnx.ModelProto) -> onnx.ModelProto:
    """Replaces each product with a weight matrix, and the bias after it. Other tables are stored as fp16."""
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    weights |= {"input_scale": np.array(INPUT_SCALE, np.float32), "input_zero": np.array(128, np.uint8)}
    for graph in reversed(list(_graphs(model.graph))):
        nodes = list(_quantized(list(graph.node), weights))
        del graph.node[:]
        graph.node.extend(nodes)
    used = {name for graph in _graphs(model.graph) for node in graph.node for name in node.input}
    del model.graph.initializer[:]
    for name, value in weights.items():
        if name in used and value.dtype == np.float32 and value.size >= MIN_WEIGHTS:
            model.graph.initializer.append(numpy_helper.from_array(value.astype(np.float16), name + ".fp16"))
            model.graph.node.insert(0, helper.make_node("Cast", [name + ".fp16"], [name], to=TensorProto.FLOAT))
        elif name in used:
            model.graph.initializer.append(numpy_helper.from_array(value, name))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model


def _quantized(nodes: list[onnx.NodeProto], weights: dict[str, np.ndarray]) -> Iterator[onnx.NodeProto]:
    uses = Counter(name for node in nodes for name in node.input)
    adders = {name: node for node in nodes if node.op_type == "Add" for name in node.input if uses[name] == 1}
    fused = set()
    for node in nodes:
        matrix = weights.get(node.input[1]) if node.op_type == "MatMul" else None
        if matrix is None or matrix.ndim != 2 or matrix.size < MIN_WEIGHTS:
            if node.output[0] not in fused:
                yield node
            continue
        name, output, bias = node.input[1], node.output[0], ""
        scale = np.maximum(np.abs(matrix).max(0), 1e-8) / WEIGHT_RANGE
        weights[name + ".int8"], weights[name + ".scale"] = np.round(matrix / scale).astype(np.int8), scale
        if adder := adders.get(output):
            bias = next(
                (other for other in adder.input if other in weights and weights[other].shape == scale.shape), ""
            )
            if bias:
                fused.add(output := adder.output[0])
        yield helper.make_node("QuantizeLinear", [node.input[0], "input_scale", "input_zero"], [output + ".input"])
        inputs = [output + ".input", name + ".int8", "input_scale", name + ".scale", "input_zero", "", bias]
        yield helper.make_node("MatMulIntegerToFloat", inputs, [output], domain="com.microsoft")


def to_fp16(model: onnx.ModelProto) -> onnx.ModelProto:
    with warnings.catch_warnings(action="ignore"):  # it reports each weight that rounds to zero
        return convert_float_to_float16(model, force_fp16_initializers=True, op_block_list=["Range"])

"""How close the decoder comes to this core's rate of int8 matrix products."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from benchmarks.common import seconds
from cqg import _core
from cqg.export.precision import to_int8
from cqg.runtime import Generator
from cqg.runtime.bundle import CPU_GRAPHS, DEFAULT_BUNDLE
from cqg.runtime.search import LIVE
from cqg.runtime.sessions import HostModel, open_session
from cqg.runtime.writer import Request

SIZE, CALLS = 1024, 50


def peak_rate() -> float:
    """Operations a second in one large product."""
    values = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [SIZE, SIZE]) for name in "xy"]
    matrix = np.random.default_rng(0).uniform(-1, 1, (SIZE, SIZE)).astype(np.float32)
    product = helper.make_node("MatMul", ["x", "w"], ["y"])
    graph = helper.make_graph([product], "product", values[:1], values[1:], [numpy_helper.from_array(matrix, "w")])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 18)])
    session = open_session(to_int8(model).SerializeToString())
    return 2 * SIZE**3 / seconds(lambda: session.run(None, {"x": matrix}), CALLS)


def decoder_rate(generator: Generator, queries: list[str]) -> float:
    """The same for the weights in a whole step of a full batch, with the time of all its other operations."""
    model, writer = generator.writer.model, generator.writer
    assert isinstance(model, HostModel)
    attempts = (writer.prepare(Request(generator.reader.read(query)[0], (), 1)) for query in queries)
    problems = [attempt.problem for attempt in attempts if attempt.problem]
    chosen, batch = max(writer.searcher.batches(problems, model.batch_size), key=lambda own: len(own[0]))
    search = _core.BeamSearch(batch, [([], [])] * len(chosen), _core.SearchOptions())
    memory = model.encode(batch.arrays())
    feed = {name: memory[name] for name in model.step_inputs} | dict(zip(LIVE, search.live()))
    tensors = onnx.load(DEFAULT_BUNDLE / CPU_GRAPHS[1]).graph.initializer
    weights = sum(int(np.prod(tensor.dims)) for tensor in tensors if tensor.name.endswith(".int8"))
    return 2 * weights * len(chosen) / seconds(lambda: model.step.run(None, feed), CALLS)

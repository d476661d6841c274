"""Distinct shapes a second end to end on a GPU, and its BLEU against the CPU's."""

from functools import partial

import sacrebleu

from benchmarks.common import distinct_shapes, names_file, parser_for, save, seconds
from cqg.data.datasets import read_examples
from cqg.runtime import Generator
from cqg.runtime.bundle import DEFAULT_BUNDLE, GPU_GRAPHS
from cqg.runtime.sessions import DeviceModel


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--on-cpu", action="store_true", help="run the GPU's graphs on the CPU provider, for their BLEU alone"
    )
    arguments = parser.parse_args()
    names, dev = names_file(arguments.data), list(read_examples(arguments.data, "cwq-dev"))
    cpu, gpu = (
        Generator(names=names, device="cpu"),
        Generator(names=names, device="cpu" if arguments.on_cpu else "cuda"),
    )
    if arguments.on_cpu:
        gpu.devices.usual = DeviceModel(tuple(DEFAULT_BUNDLE / name for name in GPU_GRAPHS), "cpu")
    figures = {
        name: round(
            sacrebleu.corpus_bleu(
                [str(r.question) for r in own.generate([e.sparql for e in dev])],
                [[e.question for e in dev]],
                lowercase=True,
            ).score,
            2,
        )
        for name, own in (("bleu_cpu_graphs", cpu), ("bleu_gpu_graphs", gpu))
    }
    if not arguments.on_cpu:
        queries = distinct_shapes(arguments.data, "train", "dev") * 16
        for device in ("cpu", "cuda"):
            uncached = Generator(names=names, cache=0, device=device)
            figures[f"queries_per_second_{device}"] = round(len(queries) / seconds(partial(uncached.generate, queries)))
    save("gpu_graphs_on_cpu" if arguments.on_cpu else "gpu", figures, timed=not arguments.on_cpu)


if __name__ == "__main__":
    main()

"""Draws docs/speed.svg from the results of speed.py and quality.py."""

import orjson
from matplotlib import pyplot, rcParams

from benchmarks.common import RESULTS

PEER_BLEU = 33.7  # of T5-small, fine-tuned on CWQ train, at beam 5


def main() -> None:
    rates = orjson.loads((RESULTS / "speed.json").read_bytes())["questions_per_second"]
    bleu = orjson.loads((RESULTS / "quality.json").read_bytes())["cwq_dev"]["bleu"]
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cqg"})
    figure, panel = pyplot.subplots(figsize=(7, 3.2), layout="constrained")
    points = {
        "T5-small, beam 5": (rates["peer"], PEER_BLEU, "#555", "#555", -16),
        "T5-small, greedy\n(BLEU not measured)": (rates["peer_greedy"], PEER_BLEU, "#555", "white", 9),
        "cqg, new shapes": (rates["cwq_n1_first_pass"], bleu, "#2f81f7", "#2f81f7", 9),
        "cqg, repeated shapes": (rates["repeated"], bleu, "#2f81f7", "#2f81f7", 9),
    }
    for name, (rate, score, edge, face, shift) in points.items():
        panel.scatter(rate, score, 60, face, edgecolors=edge)
        panel.annotate(name, (rate, score), (0, shift), textcoords="offset points", ha="center")
    panel.axhline(27.0, linestyle="--", color="#999")
    panel.text(12, 27.2, "a second person")
    panel.set(
        xscale="log", xlim=(10, 4e5), ylim=(26, 37), xlabel="questions a second on one core", ylabel="CWQ dev BLEU"
    )
    figure.savefig("docs/speed.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()

"""Draws docs/qa_gain.svg from the results of qa_gain.py."""

import orjson
from matplotlib import pyplot, rcParams

from benchmarks.common import RESULTS

ROWS = {"alone": "alone", "literal": "+ literal", "cqg": "+ cqg", "cqg_and_augment": "+ cqg\n+ augment"}


def main() -> None:
    figures = orjson.loads((RESULTS / "qa_gain.json").read_bytes())
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cqg"})
    figure, panels = pyplot.subplots(1, 2, figsize=(8, 3.2), sharey=True, layout="constrained")
    for panel, share in zip(panels, ("1%", "10%")):
        means, deviations = ([figures[share][row][key] for row in ROWS] for key in ("mean", "std"))
        panel.bar_label(panel.bar(list(ROWS.values()), means, yerr=deviations, color=["#9aa5b1"] * 2 + ["#2f81f7"] * 2))
        panel.axhline(figures["all_of_cwq_train"]["mean"], linestyle="--", color="#555")
        panel.set(title=f"{share} of CWQ train's seeds", ylim=(0, 75))
    panels[0].text(-0.4, figures["all_of_cwq_train"]["mean"] + 2, "all of CWQ train")
    panels[0].set_ylabel("precision@1 on CWQ dev")
    figure.savefig("docs/qa_gain.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()

"""A toy dataset, and settings that learn it in seconds."""

import json

NOUNS = {"author": "writer", "owner": "keeper", "maker": "builder", "pilot": "flyer"}
NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"]


def query(first, second, name):
    return f"PREFIX : <http://example.org/> SELECT ?x {{ :{name} :{first} ?y . ?y :{second} ?x }}"


def write_data(folder):
    complex_ = [
        {
            "sparql": query(first, second, name),
            "question": f"Who is the {NOUNS[second]} of the {NOUNS[first]} of {name}?",
            "seed": f"{first}{name}",
        }
        for first in NOUNS
        for second in NOUNS
        if first != second
        for name in NAMES
    ]
    simple = [
        {
            "sparql": f"PREFIX : <http://example.org/> SELECT ?x {{ :Gus :{label} ?x }}",
            "question": f"{opening} {noun} of Gus?",
        }
        for label, noun in NOUNS.items()
        for opening in ("Who is the", "Which is a")
    ]
    for name, rows in (("pairs.jsonl", complex_), ("simple.jsonl", simple)):
        (folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def settings(epochs=30, **model):
    return {
        "data": {"train": ["pairs.jsonl"], "min_count": 1, "dev_share": 0.1}
        | ({"simple_questions": "simple.jsonl"} if model.get("copy") == "sub_questions" else {}),
        "model": {
            "embedding": 24,
            "hidden": 48,
            "attention": 16,
            "passage": 16,
            "dropout": 0.05,
            "names": "mean",
            "memory": "context",
            "copy": "labels",
        }
        | model,
        "train": {"epochs": epochs, "patience": 99, "batch_size": 8, "learning_rate": 0.02},
    }

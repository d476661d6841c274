"""Trains a model. Run it again with the same arguments to go on after an interruption."""

import argparse
from pathlib import Path

from cqg.train.options import add_training_arguments, set_up


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m cqg.train", description=__doc__)
    parser.add_argument("config", type=Path, help="a TOML file; see configs/")
    add_training_arguments(parser)
    arguments = parser.parse_args()
    try:
        set_up(arguments)
        from cqg.train.config import read_settings
        from cqg.train.loop import train

        best = train(read_settings(arguments.config), arguments.data, arguments.output, arguments.device)
    except ModuleNotFoundError as error:
        parser.exit(2, f"error: training needs {error.name}: install cqg with its extra `train`\n")
    except (ValueError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    print(f"The best checkpoint, of epoch {best.progress['epoch']}, is {arguments.output / 'best.pt'}")


if __name__ == "__main__":
    main()

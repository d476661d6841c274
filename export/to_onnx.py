"""Exports a checkpoint as a bundle, and fails if its graphs differ from PyTorch."""

import argparse
from pathlib import Path

from cqg.export.bundle import export_bundle

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="a checkpoint, or a run's folder for its best one")
    parser.add_argument("bundle", type=Path, help="the folder to write")
    parser.add_argument("--precision", choices=("int8", "fp32"), default="int8", help="of the CPU graphs")
    arguments = parser.parse_args()
    try:
        export_bundle(arguments.checkpoint, arguments.bundle, arguments.precision)
    except (OSError, ValueError, RuntimeError) as error:
        parser.exit(2, f"error: {error}\n")

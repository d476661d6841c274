"""The command-line options of everything that trains."""

import argparse
import logging
from pathlib import Path


def add_training_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the datasets")
    parser.add_argument("--output", type=Path, required=True, help="the folder for checkpoints and TensorBoard logs")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--threads", type=int, default=1, help="for PyTorch on the CPU (default: 1)")


def set_up(arguments: argparse.Namespace) -> None:
    import torch

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("cqg").setLevel(logging.INFO)
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)  # masked scores underflow, and denormals are slow

"""Serving: everything that runs without PyTorch."""

from cqg.runtime.generator import Generator
from cqg.runtime.result import Result

__all__ = ["Generator", "Result"]

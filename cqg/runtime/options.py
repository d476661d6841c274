"""The options that `cqg generate` and the Beam job share."""

from dataclasses import dataclass

from cqg.grammar.variety import DEFAULT_STYLES
from cqg.records.files import as_paths
from cqg.records.writing import paths_in
from cqg.runtime.generator import MAX_QUESTIONS, Generator


@dataclass(frozen=True)
class Options:
    names: tuple[str, ...] = ()  # here and in `schema`, one path or any list of them is taken too
    schema: tuple[str, ...] = ()
    bundle: str | None = None
    simple_questions: str | None = None
    device: str = "auto"
    threads: int | None = None
    n: int | None = None
    details: bool = False
    vary: bool = False
    styles: str = ",".join(DEFAULT_STYLES)

    def __post_init__(self) -> None:
        for name in ("names", "schema"):
            object.__setattr__(self, name, as_paths(getattr(self, name)))
        if self.threads is not None and self.threads < 1:
            raise ValueError("`threads` must be at least 1")
        if self.n is not None and not 1 <= self.n <= MAX_QUESTIONS:
            raise ValueError(f"-n must be from 1 to {MAX_QUESTIONS}, not {self.n}")

    def files(self) -> list[str]:
        return list(paths_in([self.names, self.schema, self.bundle, self.simple_questions]))

    def generator(self) -> Generator:
        return Generator(
            bundle=self.bundle,
            device=self.device,
            threads=self.threads,
            names=self.names,
            schema=self.schema,
            simple_questions=self.simple_questions,
            vary=self.vary,
            styles=self.styles,
        )

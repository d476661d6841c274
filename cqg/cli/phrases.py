"""cqg phrases"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from cqg.cli.options import add_model_arguments
from cqg.phrases.file import PhraseFile
from cqg.phrases.survey import Predicate, Survey
from cqg.records import read_records
from cqg.records.reading import holds_queries
from cqg.runtime import Generator


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="GRAPH_OR_QUERIES", help="as for `cqg augment` or `cqg generate`")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="a .toml file; the entries that it already has are kept"
    )
    add_model_arguments(parser)
    parser.add_argument("--llm", metavar="URL", help="ask this OpenAI-compatible server for more phrases")
    parser.add_argument("--llm-model", metavar="NAME", help="if the server has several")
    parser.add_argument("--timeout", type=float, default=120, metavar="SECONDS", help="for each request (default: 120)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.output.suffix.lower() != ".toml":
        raise ValueError(f"{arguments.output} must end in .toml, so that --schema knows it for a phrase file")
    if arguments.llm_model and not arguments.llm:
        raise ValueError("--llm-model needs --llm")
    file, survey = PhraseFile(arguments.output), _survey(arguments)
    predicates = list(survey.predicates())
    new = [predicate for predicate in predicates if predicate.key not in file.keys]
    for predicate in new:
        file.add(predicate)
    file.save()
    lines = [f"{len(file.keys)} predicates in {file.path}, of which {len(new)} are new"]
    if survey.unlabelled:
        lines.append(f"{len(survey.unlabelled)} are left out for want of a label, such as {min(survey.unlabelled)}")
    if survey.unworded:
        lines.append(f"{survey.unworded} records cannot be worded: `cqg generate` gives the reasons")
    print("\n".join(lines), file=sys.stderr)
    if arguments.llm:
        _ask(arguments, file, list(filter(file.is_untouched, predicates)))
    return 0


def _survey(arguments: argparse.Namespace) -> Survey:
    queries = list(filter(holds_queries, arguments.inputs))
    graphs = tuple(path for path in arguments.inputs if path not in queries)
    names, schema, bundle = arguments.names, arguments.schema, arguments.bundle
    if graphs:
        from cqg.augment.job import Job, Sampling  # slow to import

        view = Job(Sampling(graphs, names=names, schema=schema, bundle=bundle)).view
        survey = Survey(Generator(names=names, schema=view.schema, bundle=bundle, device="cpu"))
        survey.add_graph(view)
    else:
        survey = Survey(Generator(names=names, schema=schema, bundle=bundle, device="cpu"))
    for path in queries:
        survey.add_queries(read_records(path))
    return survey


def _ask(arguments: argparse.Namespace, file: PhraseFile, predicates: Sequence[Predicate]) -> None:
    """The file is saved after each answer, so that none is paid for twice."""
    from tqdm import tqdm

    from cqg.phrases.suggestions import LanguageModel  # slow to import
    from cqg.records.web import ServerError

    model, kept = LanguageModel(arguments.llm, arguments.llm_model, arguments.timeout), 0
    for predicate in tqdm(predicates, unit=" predicates", leave=False, disable=None):
        try:
            phrases = model.suggest(predicate)
        except ServerError as error:
            raise ServerError(f"{error}; run the command again to go on from {predicate.label!a}") from None
        file.suggest(predicate, phrases)
        file.save()
        kept += len(phrases)
    print(f"The model was asked about {len(predicates)} predicates", file=sys.stderr)
    if kept:
        print(f"Read its {kept} phrases before you use the file: only their form has been checked", file=sys.stderr)

"""The `cqg` command. Each subcommand is a module with `add_arguments` and `run`, imported only when it is called."""

import argparse
import os
import signal
import sys
from importlib import import_module

from cqg.cli.guard import guard_inputs
from cqg.collector import collector_paused

COMMANDS = {
    "generate": "write a question for each query in a file",
    "explain": "show a query's tree, and which words say which constraint",
    "names": "list the ids that queries lack names for, and fetch those names",
    "phrases": "write a file of phrases for the predicates of a graph or of queries, to edit",
    "index-names": "turn a large table of names into a database that stays on disk",
    "sample": "draw queries with their answers from a knowledge graph",
    "augment": "sample, word and split training data for question answering",
    "split": "split records into train, dev and test by their seed questions",
    "audit": "report what two files of records share",
    "evaluate": "score questions against references",
    "reproduce": "train and score every model in the paper's tables",
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="cqg", description="Turns SPARQL queries into English questions.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that partial files are removed
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=summary)
            if argv[:1] == [name]:
                with collector_paused():
                    module = import_module(f"cqg.cli.{name.replace('-', '_')}")
                module.add_arguments(command)
                command.set_defaults(run=module.run)
        arguments = parser.parse_args(argv)
        guard_inputs(arguments)
        return arguments.run(arguments)
    except ModuleNotFoundError as error:
        print(f"cqg: error: this command needs {error.name}: install cqg with its extra `train`", file=sys.stderr)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, ValueError, RuntimeError) as error:
        print(f"cqg: error: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2

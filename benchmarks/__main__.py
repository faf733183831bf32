"""Runs one benchmark: a module with `measure(options) -> list[Figure]`, and perhaps `add_options(parser)`."""

import json
import pkgutil
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

from benchmarks.figures import table

names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
names = [name for name in names if name not in ("__main__", "figures", "support")]
if sys.argv[1:2] not in [[name] for name in names]:
    sys.exit(f"Name a benchmark, as in `make bench NAME=engine`. There are: {', '.join(names)}.")
benchmark = import_module(f"benchmarks.{sys.argv[1]}")
parser = ArgumentParser(prog=f"make bench NAME={sys.argv[1]} ARGS=", description=benchmark.__doc__)
parser.add_argument("--json", action="store_true", help="end with one JSON object of the figures")
if hasattr(benchmark, "add_options"):
    benchmark.add_options(parser)
options = parser.parse_args(sys.argv[2:])
figures = benchmark.measure(options)
print(table(figures))
if options.json:
    print(json.dumps({figure.name: figure.value for figure in figures}))

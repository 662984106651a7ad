"""Runs one benchmark, or all of them, and prints the rows as tables or as JSON.

A benchmark is any module or package in this folder that has
`run(arguments: list[str]) -> list[dict[str, object]]`.
"""
import contextlib
import importlib
import itertools
import json
import pkgutil
import sys
from pathlib import Path
from types import ModuleType

from bench.measure import BenchError, Row, progress

USAGE = "usage: ./x bench [NAME] [--json] [ARGUMENTS...]"


def module_names() -> list[str]:
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    return sorted(module.name for module in found if not module.name.startswith("_"))


def load(names: list[str]) -> dict[str, ModuleType]:
    modules = {name: importlib.import_module(f"bench.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}


def usage() -> str:
    summaries = {name: (module.__doc__ or "").strip().partition("\n")[0]
                 for name, module in load(module_names()).items()}
    return "\n".join([USAGE, "", *(f"  {name:<12}{text}" for name, text in summaries.items())])


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "-" if value is None else str(value)


def print_tables(rows: list[Row]) -> None:
    """Neighbouring rows with the same keys make one table."""
    for keys, group in itertools.groupby(rows, key=lambda row: list(row)):
        lines = [keys, *([cell(value) for value in row.values()] for row in group)]
        widths = [max(map(len, column)) for column in zip(*lines)]
        for line in lines:
            print("  ".join(map(str.ljust, line, widths)).rstrip())
        print()


def main(words: list[str]) -> int:
    arguments = [word for word in words if word != "--json"]
    if arguments in (["-h"], ["--help"]):
        print(usage())
        return 0
    wanted = [name for name in module_names() if arguments[:1] in ([], [name])]
    benchmarks = load(wanted)
    if not benchmarks:
        print(f"no benchmark is named {arguments[0]!r}\n{usage()}", file=sys.stderr)
        return 2
    rows: list[Row] = []
    status = 0
    for name, module in benchmarks.items():
        try:
            with contextlib.redirect_stdout(sys.stderr):
                rows += module.run(arguments[1:])
        except BenchError as error:
            progress(f"bench {name}: {error}")
            status = 1
    if "--json" in words:
        print(json.dumps(rows, indent=1))
    else:
        print_tables(rows)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

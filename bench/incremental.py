"""CPU time of `tenure check` after an edit to one function, and after none, beside a cold run."""
import argparse
import random
import re
import statistics
import tempfile
from collections.abc import Iterator

from bench import corpus
from bench.corpus import Project, Unit
from bench.measure import BUILD, BenchError, Measurement, Row, measure, progress
from bench.mutation import copy_of, replace
from bench.outline import functions_of, read_source

# A call or an assignment that fills a line.
STATEMENT = re.compile(r"\s+[\w.>-]+(\(.*\)| = .*);\s*")


def check(project: Project, cache: str, *options: str) -> Measurement:
    return measure([BUILD / "tenure", "check", "--format=json", "-p", project.database, *options],
                   env={"TENURE_CACHE_DIR": cache}, statuses=(0, 1, 2))


def edits(project: Project, chance: random.Random) -> Iterator[str]:
    """Deletes or doubles a statement of a random function, which stays so, and yields its name."""
    units = project.units()
    sizes = [unit.file.stat().st_size for unit in units]
    edited: set[Unit] = set()
    while len(edited) < len(units):
        unit, = chance.choices(units, sizes)
        if unit in edited:
            continue
        edited.add(unit)
        places = [(function.name, function.first_line + at - 1) for function in functions_of(unit)
                  for at, line in enumerate(function.lines)
                  if STATEMENT.fullmatch(line) and function.lines[at - 1].rstrip().endswith(";")]
        if places:
            name, at = chance.choice(places)
            lines = read_source(unit.file).split("\n")
            lines[at:at + 1] = [lines[at]] * chance.choice([0, 2])
            replace(unit.file, "\n".join(lines))
            yield name


def compare(project: Project, cache: str, options: argparse.Namespace) -> Row:
    cold = min(check(project, cache, "--no-cache").cpu_seconds for _ in range(2))
    first = check(project, cache).cpu_seconds
    unchanged = statistics.median(check(project, cache).cpu_seconds for _ in range(5))
    times = []
    names = edits(project, random.Random(options.seed))
    for number, name in zip(range(1, options.edits + 1), names):
        warm = check(project, cache)
        times.append(warm.cpu_seconds)
        progress(f"incremental: {project.name}, {name}: {warm.cpu_seconds:.2f} s")
        if ((options.verify or number == options.edits)
                and warm.stdout != check(project, cache, "--no-cache").stdout):
            raise BenchError(f"the report differs from a cold run's after an edit to {name}")
    edit = statistics.median(times)
    return {"case": project.name, "files": len(project.units()), "cold_s": cold,
            "filling_s": first, "unchanged_s": unchanged, "edit_s": edit,
            "worst_edit_s": max(times), "cold/unchanged": cold / unchanged,
            "cold/edit": cold / edit, "edits": len(times),
            "within_a_tenth": sum(time <= cold / 10 for time in times)}


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench incremental", description=__doc__)
    corpus.add_projects_option(parser, "tmux")
    parser.add_argument("--edits", type=int, default=30, help="how many, each in another file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verify", action="store_true",
                        help="compare with a cold run after every edit, not only the last")
    options = parser.parse_args(arguments)
    rows = []
    for name in options.projects:
        with copy_of(corpus.prepare(name)) as project, tempfile.TemporaryDirectory() as cache:
            rows.append(compare(project, cache, options))
    return rows

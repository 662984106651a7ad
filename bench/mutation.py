"""Faults planted in real projects: a release deleted, doubled, or moved above the last use.

Mutants in functions that do not call one another share a run, in a copy of the project. A mutant is
found when a finding of its kind, minor or not, is new and belongs to it: see `belongs`.
"""
import argparse
import contextlib
import dataclasses
import os
import random
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from bench import corpus
from bench.checkers import (Finding, Location, Peer, Tenure, add_peers_option, add_tenure_options,
                            chosen_tenure)
from bench.corpus import Project
from bench.measure import Row, progress, scratch
from bench.mutants import EXPECTED_KINDS, Mutant, is_release, mutants_of
from bench.outline import Function, functions_of, read_source

# Breaking a release function with this many callers changes what is known all over a project.
CENTRAL_CALLERS = 10
Checker = Callable[[set[Path]], list[Finding]]


class CallGraph:
    """By name: a function calls every function that it mentions."""

    def __init__(self, functions: list[Function]) -> None:
        names = {function.name for function in functions}
        self.callers: dict[str, set[str]] = defaultdict(set)
        for function in functions:
            for name in names.intersection(re.findall(r"\w+", "\n".join(function.lines))):
                self.callers[name].add(function.name)

    def are_neighbours(self, a: str, b: str) -> bool:
        """Also true of a function and itself, since its header mentions it."""
        return a in self.callers[b] or b in self.callers[a]

    def is_central(self, mutant: Mutant) -> bool:
        name = mutant.function.name
        return is_release(name) and len(self.callers[name]) > CENTRAL_CALLERS


def batches(mutants: list[Mutant], graph: CallGraph, size: int) -> list[list[Mutant]]:
    def apart(a: Mutant, b: Mutant) -> bool:
        return not (graph.is_central(a) or graph.is_central(b)
                    or graph.are_neighbours(a.function.name, b.function.name))

    groups: list[list[Mutant]] = []
    for mutant in mutants:
        for group in groups:
            if len(group) < size and all(apart(mutant, other) for other in group):
                group.append(mutant)
                break
        else:
            groups.append([mutant])
    return groups


def belongs(finding: Finding, batch: list[Mutant], graph: CallGraph) -> Mutant | None:
    """The one mutant that explains a new finding.

    That is the only mutant of the run; or else the one in whose function the finding sits; or else
    the only one whose function its path touches, or is called where it sits.
    """
    def holding(places: list[Location]) -> list[Mutant]:
        return [mutant for mutant in batch
                if any(mutant.function.holds(at.file, at.line) for at in places)]

    touched = holding([finding.at]) or holding([at for at, _ in finding.notes])
    called = [mutant for mutant in batch if finding.function in graph.callers[mutant.function.name]]
    suspects = batch if len(batch) == 1 else touched or called
    if len(suspects) == 1 and finding.kind in EXPECTED_KINDS[suspects[0].operator]:
        return suspects[0]
    return None


@contextlib.contextmanager
def copy_of(original: Project, folders: Sequence[str] = ()) -> Iterator[Project]:
    """Made of hard links, so a file in it must be replaced and never written to.

    Its path is the same each time, so that tenure's cache of an earlier run still serves.
    """
    project = Project(original.name, scratch("corpus", ".copies") / original.name)
    with corpus.locked(f"{original.name}.copy"):
        shutil.rmtree(project.folder, ignore_errors=True)
        shutil.copytree(original.folder, project.folder, symlinks=True, copy_function=os.link)
        replace(project.database,
                read_source(original.database).replace(str(original.folder), str(project.folder)))
        if folders:
            project.write_database([
                unit for unit in project.units()
                if any(unit.file.is_relative_to(project.source / folder) for folder in folders)])
        yield project
        shutil.rmtree(project.folder)


def replace(file: Path, text: str) -> None:
    file.unlink()
    file.write_bytes(text.encode("latin-1"))


@contextlib.contextmanager
def planted(batch: list[Mutant]) -> Iterator[set[Path]]:
    originals = {mutant.function.file: read_source(mutant.function.file) for mutant in batch}
    for mutant in batch:
        lines = read_source(mutant.function.file).split("\n")
        mutant.apply(lines)
        replace(mutant.function.file, "\n".join(lines))
    yield set(originals)
    for file, text in originals.items():
        replace(file, text)


def found_by(check: Checker, groups: list[list[Mutant]], graph: CallGraph) -> set[Mutant | None]:
    # A message may change with a mutant elsewhere, so it is no part of what makes a finding new.
    files = {mutant.function.file for batch in groups for mutant in batch}
    before = Counter((finding.kind, finding.at) for finding in check(files))
    found = set()
    for batch in groups:
        with planted(batch) as changed:
            findings = check(changed)
        added = Counter((finding.kind, finding.at) for finding in findings) - before
        found |= {belongs(finding, batch, graph) for finding in findings
                  if (finding.kind, finding.at) in added}
    return found


def checker(project: Project, program: Tenure | Peer) -> Checker:
    if isinstance(program, Peer):
        check = program.check
        return lambda files: check([u for u in project.units() if u.file in files]).findings
    tenure = program
    # A peer reports each exit of a leak apart, so a new exit counts as a new finding here too.
    return lambda _: [dataclasses.replace(finding, at=at)
                      for finding in tenure.findings(project.database, minor=True)
                      for at in (finding.at, *finding.other_exits)]


def score(project: Project, options: argparse.Namespace) -> Iterator[Row]:
    functions = [function for unit in project.units() for function in functions_of(unit)]
    graph = CallGraph(functions)
    candidates = [mutant for function in functions for mutant in mutants_of(function)]
    samples = {}
    for operator in options.operator or EXPECTED_KINDS:
        pool = [mutant for mutant in candidates if mutant.operator == operator]
        if pool:
            samples[operator] = random.Random(options.seed).sample(pool,
                                                                   min(options.count, len(pool)))
    # The operators share their runs too.
    groups = batches([mutant for sample in samples.values() for mutant in sample], graph,
                     options.batch)
    progress(f"{project.name}: {sum(map(len, groups))} mutants in {len(groups)} runs")
    ours = found_by(checker(project, chosen_tenure(options)), groups, graph)
    others = {peer.label: found_by(checker(project, peer), groups, graph) for peer in options.peers}
    for operator, sample in samples.items():
        found = len(ours.intersection(sample))
        if options.list:
            list_missed(project, [mutant for mutant in sample if mutant not in ours])
        counts = {label: len(theirs.intersection(sample)) for label, theirs in others.items()}
        for label, count in counts.items() or [(None, None)]:
            yield {"case": f"{project.name}, {operator}", "peer": label,
                   "speedup": found / count if count else None, "mutants": len(sample),
                   "found": found, "percent": round(100 * found / len(sample)),
                   "peer_found": count}


def list_missed(project: Project, missed: list[Mutant]) -> None:
    for mutant in sorted(missed, key=lambda mutant: (mutant.function.file, mutant.line)):
        file = mutant.function.file
        moved = f" to line {mutant.target_line}" if mutant.operator == "move" else ""
        progress(f"  missed {mutant.operator} {file.relative_to(project.source)}:{mutant.line} "
                 f"{mutant.function.name}: "
                 f"{mutant.statement(read_source(file).split(chr(10)))}{moved}")


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench mutation", description=__doc__)
    corpus.add_projects_option(parser, "core")
    add_peers_option(parser, "")
    add_tenure_options(parser)
    parser.add_argument("--folder", action="append", default=[],
                        help="take these folders for the whole project")
    parser.add_argument("--operator", choices=list(EXPECTED_KINDS), action="append")
    parser.add_argument("--count", type=int, default=50, help="mutants a project and operator")
    parser.add_argument("--batch", type=int, default=100, help="mutants a run; 1 is exact and slow")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="name the mutants that tenure misses")
    options = parser.parse_args(arguments)
    rows: list[Row] = []
    for name in options.projects:
        with copy_of(corpus.prepare(name), options.folder) as project:
            rows += score(project, options)
    return rows

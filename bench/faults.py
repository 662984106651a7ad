"""Faults found: those that maintainers later fixed in the corpus, and the small cases.

A fault is found when a finding of its kind sits in one of its functions and, where its table says
which, names its object. Minor findings count and doubtful ones do not. Of the held-out table, only
the totals are ever shown: a rule that was shaped by one of its misses would spend it.
"""
import argparse
import dataclasses
import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench import corpus
from bench.checkers import (Finding, Peer, Tenure, add_peers_option, add_tenure_options,
                            chosen_tenure)
from bench.corpus import Project, Unit
from bench.fault_tables import TABLES, Fault, table
from bench.measure import ROOT, BenchError, Row, measure, progress
from bench.outline import Function

INPUTS = ROOT / "tests/infer/inputs"
SUITES = [*TABLES, "cases"]
Checker = Tenure | Peer


def placed(findings: list[Finding], functions: list[Function]) -> list[Finding]:
    """A peer's findings in those functions, each with its function's name."""
    return [dataclasses.replace(finding, function=function.name) for finding in findings
            for function in functions if function.holds(finding.at.file, finding.at.line)]


@functools.cache
def project_findings(project: Project, tenure: Tenure) -> list[Finding]:
    return tenure.findings(project.database, minor=True)


@functools.cache
def unit_findings(unit: Unit, peer: Peer) -> list[Finding]:
    return peer.check([unit]).findings


def findings_near(fault: Fault, checker: Checker) -> list[Finding]:
    """The findings in the functions of a fault."""
    project = corpus.prepare(fault.project)
    if isinstance(checker, Peer):
        # A peer looks at one file at a time, so the other files cannot change its answer.
        units = fault.units(project)
        return placed([finding for unit in units for finding in unit_findings(unit, checker)],
                      fault.places(units))
    near = [each for each in project_findings(project, checker) if each.function in fault.functions]
    if all(finding.at.file == project.source / fault.file for finding in near):
        return near
    # Another file may hold one of the functions, or just a namesake such as `main`.
    files = {unit.file for unit in fault.units(project)}
    return [finding for finding in near if finding.at.file in files]


def is_found(fault: Fault, checker: Checker) -> bool:
    if isinstance(checker, Peer):  # its messages need not name the object
        fault = dataclasses.replace(fault, objects=())
    return any(map(fault.is_found_by, findings_near(fault, checker)))


def list_missed(faults: list[Fault], tenure: Tenure) -> None:
    for fault in faults:
        if is_found(fault, tenure):
            continue
        objects = f" of {' '.join(fault.objects)}" if fault.objects else ""
        progress(f"  missed {fault.project} {fault.file} {' '.join(fault.functions)}: "
                 f"{fault.kind}{objects}: {fault.what}")
        for finding in findings_near(fault, tenure):
            progress(f"      has line {finding.at.line}, {finding.kind}: {finding.message}")


def rows_of(title: str, total: int, counts: dict[Checker, int]) -> Iterator[Row]:
    """Tenure's count comes first."""
    (_, ours), *others = counts.items()
    progress(f"{title}: {ours} of {total}")
    peers = {peer.label: count for peer, count in others if isinstance(peer, Peer)}
    for label, theirs in peers.items() or [(None, None)]:
        yield {"case": title, "peer": label, "speedup": ours / theirs if theirs else None,
               "of": total, "tenure": ours, "peer_count": theirs}


def score_table(name: str, tenure: Tenure, options: argparse.Namespace) -> Iterator[Row]:
    faults = table(name)
    # The score of one project would give its rows away, so the held-out table is all or nothing.
    if options.projects and name == "held-out":
        raise BenchError("the held-out table is scored whole: leave out --projects, or use --only")
    if options.projects:
        faults = [fault for fault in faults if fault.project in options.projects]
    if options.list and name != "held-out":
        list_missed(faults, tenure)
    parts = {"all": faults, "leaks": [fault for fault in faults if fault.kind == "leak"],
             "not leaks": [fault for fault in faults if fault.kind != "leak"]}
    for part, rows in parts.items():
        yield from rows_of(f"{name} faults found, {part}", len(rows),
                           {checker: sum(is_found(fault, checker) for fault in rows)
                            for checker in [tenure, *options.peers]})


def units_in(folder: Path, *flags: str) -> list[Unit]:
    if (folder / "packages").exists():
        command = ["pkg-config", "--cflags", *(folder / "packages").read_text().split()]
        flags += tuple(measure(command).stdout.split())
    return [Unit(folder, file, flags) for file in sorted(folder.glob("*.c"))
            if file.name != "driver.c"]


def findings_in(units: list[Unit], checker: Checker) -> list[Finding]:
    if isinstance(checker, Peer):
        return checker.check(units).findings
    with tempfile.TemporaryDirectory() as folder:
        project = Project("case", Path(folder))
        project.write_database(units)
        return checker.findings(project.database, minor=True, cache=Path(folder))


def finds_case(folder: Path, checker: Checker) -> bool:
    kind, *functions = (folder / "expected").read_text().split()
    fault, units = Fault("case", "", tuple(functions), kind), units_in(folder)
    return any(finding.kind == kind
               for finding in placed(findings_in(units, checker), fault.places(units)))


def is_silent(folder: Path, checker: Checker) -> bool:
    return not findings_in(units_in(folder, "-DFIXED"), checker)


def score_cases(tenure: Tenure, options: argparse.Namespace) -> Iterator[Row]:
    cases = sorted((INPUTS / "cases").iterdir())
    numbered = [folder for folder in cases if folder.name[0].isdigit()]
    for title, folders, is_right in [
            ("numbered cases found", numbered, finds_case),
            ("named cases found", [each for each in cases if each not in numbered], finds_case),
            ("fixed cases silent", cases, is_silent),
            ("quiet programs silent", sorted((INPUTS / "quiet").iterdir()), is_silent)]:
        wrong = {checker: [folder.name for folder in folders if not is_right(folder, checker)]
                 for checker in [tenure, *options.peers]}
        yield from rows_of(title, len(folders),
                           {checker: len(folders) - len(names) for checker, names in wrong.items()})
        if options.list and wrong[tenure]:
            progress(f"  not: {' '.join(wrong[tenure])}")


def suite_names(text: str) -> list[str]:
    if not set(text.split(",")) <= set(SUITES):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of {', '.join(SUITES)}")
    return text.split(",")


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench faults", description=__doc__)
    add_peers_option(parser, "clang,gcc,cppcheck")
    add_tenure_options(parser)
    parser.add_argument("--only", type=suite_names, default=SUITES, metavar="A,B",
                        help=f"of {', '.join(SUITES)}")
    parser.add_argument("--projects", type=corpus.project_names, metavar="A,B",
                        help="score only the faults of these projects")
    parser.add_argument("--list", action="store_true",
                        help="name what tenure gets wrong, but for held-out faults")
    options = parser.parse_args(arguments)
    tenure = chosen_tenure(options)
    return [row for name in options.only for row in (
        score_cases(tenure, options) if name == "cases" else score_table(name, tenure, options))]

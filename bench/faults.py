"""Faults found: those that maintainers later fixed in the corpus, and the small cases.

A fault counts as found when a finding of its kind sits in one of its functions.
"""
import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import corpus
from bench.checkers import Finding, Peer, add_peers_option, run_tenure
from bench.corpus import Project, Unit
from bench.measure import ROOT, BenchError, Row, progress
from bench.outline import functions_of

INPUTS = ROOT / "tests/infer/inputs"


@dataclass(frozen=True)
class Fault:
    name: str
    kind: str
    functions: list[str]
    units: list[Unit]  # the files that hold those functions

    def is_among(self, findings: list[Finding]) -> bool:
        places = [function for unit in self.units for function in functions_of(unit)
                  if function.name in self.functions]
        if not places:
            raise BenchError(f"{self.name} is not in this version of the source")
        return any(finding.kind == self.kind and place.holds(finding.at.file, finding.at.line)
                   for finding in findings for place in places)


def known_faults() -> dict[Project, list[Fault]]:
    faults: dict[Project, list[Fault]] = {}
    for line in (ROOT / "bench/known-faults.tsv").read_text().splitlines()[1:]:
        name, file, function, kind, *_ = line.split("\t")
        project = corpus.prepare(name)
        units = [unit for unit in project.units() if unit.file == project.source / file]
        faults.setdefault(project, []).append(Fault(f"{name}:{function}", kind, [function], units))
    return faults


def missed_known_faults(peer: Peer | None) -> list[str]:
    missed = []
    for project, faults in known_faults().items():
        # A peer looks at one file at a time, so the other files cannot change its answer.
        units = list(dict.fromkeys(unit for fault in faults for unit in fault.units))
        findings = (peer.check(units) if peer else run_tenure(project.database)).findings
        missed += [fault.name for fault in faults if not fault.is_among(findings)]
    return missed


def units_in(folder: Path, *flags: str) -> list[Unit]:
    return [Unit(folder, file, flags) for file in sorted(folder.glob("*.c"))
            if file.name != "driver.c"]


def findings_in(units: list[Unit], peer: Peer | None) -> list[Finding]:
    if peer:
        return peer.check(units).findings
    with tempfile.TemporaryDirectory() as folder:
        project = Project("case", Path(folder))
        project.write_database(units)
        return run_tenure(project.database).findings


def missed_cases(folders: list[Path], peer: Peer | None) -> list[str]:
    missed = []
    for folder in folders:
        kind, *functions = (folder / "expected").read_text().split()
        fault = Fault(folder.name, kind, functions, units_in(folder))
        if not fault.is_among(findings_in(fault.units, peer)):
            missed.append(fault.name)
    return missed


def alarmed(folders: list[Path], peer: Peer | None) -> list[str]:
    return [folder.name for folder in folders if findings_in(units_in(folder, "-DFIXED"), peer)]


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench faults", description=__doc__)
    add_peers_option(parser, "clang,gcc,cppcheck")
    parser.add_argument("--list", action="store_true", help="name what tenure gets wrong")
    options = parser.parse_args(arguments)
    cases = sorted((INPUTS / "cases").iterdir())
    numbered = [folder for folder in cases if folder.name[0].isdigit()]
    named = [folder for folder in cases if folder not in numbered]
    quiet = sorted((INPUTS / "quiet").iterdir())
    # Each gives the names of what a checker gets wrong.
    suites: list[tuple[str, int, Callable[[Peer | None], list[str]]]] = [
        ("known faults found", sum(map(len, known_faults().values())), missed_known_faults),
        ("numbered cases found", len(numbered), lambda peer: missed_cases(numbered, peer)),
        ("named cases found", len(named), lambda peer: missed_cases(named, peer)),
        ("fixed cases silent", len(cases), lambda peer: alarmed(cases, peer)),
        ("quiet programs silent", len(quiet), lambda peer: alarmed(quiet, peer)),
    ]
    rows: list[Row] = []
    for title, total, mistakes_of in suites:
        mistakes = mistakes_of(None)
        ours = total - len(mistakes)
        progress(f"{title}: {ours} of {total}")
        if options.list and mistakes:
            progress(f"  not: {' '.join(mistakes)}")
        for peer in options.peers or [None]:
            theirs = total - len(mistakes_of(peer)) if peer else None
            rows.append({"case": title, "peer": peer and peer.label,
                         "speedup": ours / theirs if theirs else None,
                         "of": total, "tenure": ours, "peer_count": theirs})
    return rows

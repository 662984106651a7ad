"""The share of findings that are real, in a seeded sample from the held-out projects.

The sample takes findings from each project in turn, so that one noisy project cannot fill it.
Verdicts are model-labelled and kept in verdicts.tsv. A finding without one is printed as a line to
complete, and counts as not real until then.
"""
import argparse
import hashlib
import itertools
import os
from collections import Counter

from bench import corpus
from bench.checkers import Finding, Location, run_tenure
from bench.corpus import Project
from bench.measure import ROOT, BenchError, Row, progress
from bench.outline import read_source

VERDICTS = ROOT / "bench/verdicts.tsv"
Key = tuple[str, ...]  # project, file:line, function, kind


def position(project: Project, at: Location) -> str:
    return f"{os.path.relpath(at.file, project.source)}:{at.line}"


def key_of(project: Project, finding: Finding) -> Key:
    return project.name, position(project, finding.at), finding.function, finding.kind


def read_verdicts() -> dict[Key, str]:
    verdicts = {}
    for number, line in enumerate(VERDICTS.read_text().splitlines()[1:], 2):
        fields = line.split("\t")
        if len(fields) != 6 or fields[4] not in ("real", "false"):
            raise BenchError(f"{VERDICTS}:{number}: expected six fields, the fifth real or false")
        verdicts[tuple(fields[:4])] = fields[4]
    return verdicts


def shuffled(keys: list[Key], seed: int) -> list[Key]:
    """Ordered by hash, so that most of a sample, and its verdicts, outlast a change of rules."""
    return sorted(keys, key=lambda key: hashlib.sha256(repr((seed, key)).encode()).digest())


def show(project: Project, finding: Finding) -> None:
    for at, message in [(finding.at, finding.message), *finding.notes]:
        source = read_source(at.file).split("\n")[at.line - 1].strip()
        progress(f"    {position(project, at)}: {message}    | {source}")


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench precision", description=__doc__)
    corpus.add_projects_option(parser, "held-out")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print unlabelled findings in full")
    options = parser.parse_args(arguments)
    verdicts = read_verdicts()
    projects = {name: corpus.prepare(name) for name in options.projects}
    findings = {}
    for name, project in projects.items():
        progress(f"precision: {name}")
        findings[name] = {key_of(project, finding): finding
                          for finding in run_tenure(project.database).findings}
    turns = itertools.zip_longest(*(shuffled(list(keys), options.seed)
                                    for keys in findings.values()))
    sample = [key for turn in turns for key in turn if key][:options.count]
    for key in sorted(set(sample) - set(verdicts)):
        progress("\t".join([*key, "?", "?"]))
        if options.show:
            show(projects[key[0]], findings[key[0]][key])

    def row(case: str, names: list[str]) -> Row:
        tally = Counter(verdicts.get(key) for key in sample if key[0] in names)
        return {"case": case, "peer": None, "speedup": None,
                "findings": sum(len(findings[name]) for name in names), "sampled": tally.total(),
                "real": tally["real"], "false": tally["false"], "unlabelled": tally[None],
                "percent_real": round(100 * tally["real"] / tally.total()) if tally else None}

    return [*(row(name, [name]) for name in projects), row("all", list(projects))]

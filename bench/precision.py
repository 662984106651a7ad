"""The share of findings that are real, in seeded samples from the held-out projects.

There are three samples: of the default findings, of those among them that are not leaks, and of the
minor ones. Each takes findings from each project in turn, so that one noisy project cannot fill it.

Verdicts are model-labelled and kept in verdicts.tsv: `real` or `false`, and then whether the
finding is worth fixing. That is `yes`; `minor` if it needs an allocation to fail or comes just
before the process ends; `repeat` if another finding tells the same fault; `no` if it is false; or
`-` if nobody asked. A finding without a verdict is printed as a line to complete, and counts as not
real until then.

With --kept it says instead how many of the findings that have a verdict are still reported.
"""
import argparse
import hashlib
import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import corpus
from bench.checkers import (Finding, Location, Tenure, add_tenure_options, chosen_tenure,
                            is_same_kind)
from bench.corpus import Project
from bench.measure import ROOT, BenchError, Row, progress
from bench.outline import read_source

VERDICTS = ROOT / "bench/verdicts.tsv"
KERNEL_VERDICTS = ROOT / "bench/kernel-verdicts.tsv"
WORTH = {"real": ("yes", "minor", "repeat", "-"), "false": ("no",)}
Key = tuple[str, ...]  # project, file:line, function, kind


@dataclass(frozen=True)
class Verdict:
    truth: str
    worth: str


@dataclass(frozen=True)
class Sample:
    size: int
    takes: Callable[[Finding], bool]


SAMPLES = {
    "default": Sample(100, lambda finding: finding.tier == "default"),
    "not-leaks": Sample(30, lambda finding: finding.tier == "default" and finding.kind != "leak"),
    "minor": Sample(50, lambda finding: finding.tier == "minor"),
}


def position(project: Project, at: Location) -> str:
    return f"{os.path.relpath(at.file, project.source)}:{at.line}"


def key_of(project: Project, finding: Finding) -> Key:
    return project.name, position(project, finding.at), finding.function, finding.kind


def read_verdicts() -> dict[Key, Verdict]:
    return verdicts_in(VERDICTS) | verdicts_in(KERNEL_VERDICTS)


def verdicts_in(file: Path) -> dict[Key, Verdict]:
    verdicts = {}
    for number, line in enumerate(file.read_text().splitlines()[1:], 2):
        fields = line.split("\t")
        if len(fields) != 7 or fields[5] not in WORTH.get(fields[4], ()):
            raise BenchError(f"{file}:{number}: expected seven fields, the fifth and sixth "
                             "`real` and one of yes, minor, repeat, -; or `false` and `no`")
        verdicts[tuple(fields[:4])] = Verdict(*fields[4:6])
    return verdicts


def draw(keys: list[Key], size: int, seed: int) -> list[Key]:
    """Ordered by hash, so that most of a sample, and its verdicts, outlast a change of rules."""
    by_project: dict[str, list[Key]] = {}
    for key in sorted(keys, key=lambda key: hashlib.sha256(repr((seed, key)).encode()).digest()):
        by_project.setdefault(key[0], []).append(key)
    return [key for turn in itertools.zip_longest(*by_project.values()) for key in turn
            if key][:size]


def show(project: Project, finding: Finding) -> None:
    for at, message in [(finding.at, finding.message), *finding.notes]:
        source = read_source(at.file).split("\n")[at.line - 1].strip()
        progress(f"    {position(project, at)}: {message}    | {source}")


def percent(part: int, whole: int) -> int | None:
    return round(100 * part / whole) if whole else None


def findings_of(name: str, tenure: Tenure) -> dict[Key, Finding]:
    progress(f"precision: {name}")
    project = corpus.prepare(name)
    return {key_of(project, finding): finding
            for finding in tenure.findings(project.database, minor=True)}


def score_samples(findings: dict[Key, Finding], options: argparse.Namespace) -> Iterator[Row]:
    verdicts = read_verdicts()
    printed = set(verdicts)
    for name in options.sample or SAMPLES:
        keys = [key for key, finding in findings.items() if SAMPLES[name].takes(finding)]
        sample = draw(keys, options.count or SAMPLES[name].size, options.seed)
        for key in sorted(set(sample) - printed):
            progress("\t".join([*key, "?", "?", "?"]))
            if options.show:
                show(corpus.prepare(key[0]), findings[key])
        printed |= set(sample)
        labels = [verdicts[key] for key in sample if key in verdicts]
        truth, worth = Counter(v.truth for v in labels), Counter(v.worth for v in labels)
        yield {"case": name, "peer": None, "speedup": None, "findings": len(keys),
               "sampled": len(sample), "real": truth["real"], "false": truth["false"],
               "unlabelled": len(sample) - len(labels),
               "percent_real": percent(truth["real"], len(sample)),
               "percent_worth_fixing": percent(worth["yes"], len(sample)),
               "percent_minor": percent(worth["minor"], len(sample))}


def is_kept(key: Key, findings: dict[Key, Finding]) -> bool:
    """Lines move with the rules, and a fault may be told at its cause with its effects listed."""
    project, place, function, kind = key
    file = place.rpartition(":")[0]
    return any(other[0] == project and is_same_kind(kind, finding.kind)
               and (function in finding.affected
                    or (function, file) == (finding.function, other[1].rpartition(":")[0]))
               for other, finding in findings.items())


def score_kept(findings: dict[Key, Finding], options: argparse.Namespace) -> Iterator[Row]:
    truths = {key: verdict.truth for key, verdict in read_verdicts().items()
              if key[0] in options.projects}
    kept = {key for key in truths if is_kept(key, findings)}
    if options.show:
        for key, truth in truths.items():
            if (key in kept) != (truth == "real"):
                progress("\t".join(["remains" if key in kept else "lost", *key]))
    for case, names in [*((name, [name]) for name in options.projects), ("all", options.projects)]:
        had = Counter(truth for key, truth in truths.items() if key[0] in names)
        has = Counter(truths[key] for key in kept if key[0] in names)
        yield {"case": case, "peer": None, "speedup": None, "real": had["real"],
               "still_found": has["real"], "percent": percent(has["real"], had["real"]),
               "false": had["false"], "remaining": has["false"]}


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench precision", description=__doc__)
    parser.add_argument("--projects", type=corpus.project_names, metavar="A,B",
                        help="projects or groups (default: held-out, but --kept has none)")
    add_tenure_options(parser)
    parser.add_argument("--sample", choices=list(SAMPLES), action="append", help="default: all")
    parser.add_argument("--count", type=int, help="findings a sample (default: 100, 30 and 50)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kept", action="store_true", help="look for the labelled findings")
    parser.add_argument("--show", action="store_true", help="print unlabelled findings in full; "
                        "with --kept, the real ones that are lost and the false ones that remain")
    options = parser.parse_args(arguments)
    # A run on the held-out projects spends them, so a forgotten option must not cause one.
    if options.kept and not options.projects:
        parser.error("--kept needs --projects")
    findings = {key: finding for name in options.projects or corpus.project_names("held-out")
                for key, finding in findings_of(name, chosen_tenure(options)).items()}
    return list((score_kept if options.kept else score_samples)(findings, options))

"""Runs tenure and its peers on the same files, and puts what they report into one form.

Peers run with their default settings. They are taken from the conda-forge environment `peers` in
the scratch folder when it is there, and otherwise from Debian.
"""
import argparse
import functools
import json
import os
import re
import shutil
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bench.corpus import Unit
from bench.measure import BUILD, BenchError, Measurement, measure, progress, scratch

PARSER = "clang-19"
SECONDS_A_FILE = 600
DIAGNOSTIC = re.compile(r"^(.+?):(\d+):\d+: (warning|error|note): (.*)$", re.MULTILINE)
# Matched against a peer's message together with the name of its check.
KINDS = {
    "double-free": r"double-f?(free|close)|doubleFree|fd-double-close|(free|release).* released mem"
                   r"|Attempt to release already released",
    "use-after-free": r"use-after-(free|close)|Use of memory after|deallocuse|deallocret"
                      r"|useClosedFile|already closed",
    "leak": r"-leak\]|\[(memleak\w*|resourceLeak|leak\w+)\]|Potential (memory )?leak|never closed",
    "dangling": r"StackAddressEscape|stale-stack-frame|dangling|Dangling|return-local-addr"
                r"|return-stack-address|autoVariables|invalidLifetime|returnLocalVariable",
    "invalid-free": r"free-of-non-heap|free-nonheap|mismatching-dealloc|Argument to '?free"
                    r"|invalidFree|autovarInvalidDeallocation|mismatchAllocDealloc",
}
# One stale pointer shows as any of these, by what the program does with it next.
STALE = {"use-after-free", "double-free", "dangling"}


def is_same_kind(a: str, b: str) -> bool:
    return a == b or {a, b} <= STALE


@dataclass(frozen=True)
class Location:
    file: Path
    line: int


@dataclass(frozen=True)
class Finding:
    kind: str
    at: Location
    message: str
    notes: list[tuple[Location, str]] = field(default_factory=list, compare=False)
    function: str = field(default="", compare=False)  # peers say none of these
    object: str = field(default="", compare=False)
    tier: str = field(default="default", compare=False)
    affected: tuple[str, ...] = field(default=(), compare=False)  # other functions that it breaks
    other_exits: tuple[Location, ...] = field(default=(), compare=False)


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    cpu_seconds: float = 0
    wall_seconds: float = 0
    peak_bytes: int = 0
    functions: int = 0
    skipped: int = 0  # functions for tenure, files for a peer

    def add_cost(self, cost: Measurement) -> None:
        self.cpu_seconds += cost.cpu_seconds
        self.wall_seconds += cost.wall_seconds
        self.peak_bytes = max(self.peak_bytes, cost.peak_bytes)


def run_tenure(database: Path, *options: str, cache: Path | None = None,
               program: Path = BUILD / "tenure", rules_off: str = "") -> Outcome:
    """Checks a project; from cold, unless a folder is given for the cache."""
    env = {"TENURE_RULES_OFF": rules_off, **({"XDG_CACHE_HOME": str(cache)} if cache else {})}
    result = measure([program, "check", "-p", database, "--format", "json", *options,
                      *([] if cache else ["--no-cache"])], cwd=database.parent,
                     statuses=(0, 1, 2), env=env)
    # Status 2 is also that of a skipped function, which is counted instead.
    if not result.stdout or (report := json.loads(result.stdout))["errors"]:
        raise RuntimeError(f"tenure could not check {database}: {result.stderr}")
    outcome = Outcome(functions=report["functions"], skipped=len(report["skipped"]))
    outcome.add_cost(result)

    def locate(file: str, line: int) -> Location:
        return Location((database.parent / file).resolve(), line)

    for entry in report["findings"]:
        at, *notes = [(locate(part["file"], part["line"]), part["message"])
                      for part in [entry, *entry["notes"]]]
        # A build from before tiers can be scored too, and has none of the last four keys.
        outcome.findings.append(Finding(
            entry["kind"], *at, notes, entry["function"], entry.get("object") or "",
            entry.get("tier", "default"),
            tuple(place["function"] for place in entry.get("affected", [])),
            tuple(locate(part["file"], part["line"]) for part in entry.get("other_exits", []))))
    return outcome


@dataclass(frozen=True)
class Tenure:
    """The build that a benchmark of findings scores. Its runs share a cache, as none is timed."""
    program: Path
    has_tiers: bool
    rules_off: str = ""  # heuristics, with commas between

    def findings(self, database: Path, *, minor: bool, cache: Path | None = None) -> list[Finding]:
        """Never the doubtful ones. A build without tiers lists the minor ones in any case."""
        tiers = ["--minor"] if minor and self.has_tiers else []
        return run_tenure(database, *tiers, cache=cache or scratch("cache"),
                          program=self.program, rules_off=self.rules_off).findings


def add_tenure_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tenure", type=Path, default=BUILD / "tenure", metavar="PROGRAM",
                        help="the build to score (default: this one)")
    parser.add_argument("--no-tiers", action="store_true", help="that build has no --minor")


def chosen_tenure(options: argparse.Namespace) -> Tenure:
    return Tenure(options.tenure.resolve(), not options.no_tiers)


@dataclass(frozen=True)
class Peer:
    program: str
    options: tuple[str, ...]
    suffix: str = ""
    accepts: Callable[[Sequence[str]], Sequence[str]] = lambda flags: flags

    @functools.cached_property
    def label(self) -> str:
        version = re.findall(r"\d+\.\d+", measure([self.program, "--version"]).stdout)[0]
        return f"{Path(self.program).name.partition('-')[0]} {version}{self.suffix}"

    def check(self, units: Sequence[Unit]) -> Outcome:
        outcome = Outcome()
        for unit in units:
            result = measure(["timeout", str(SECONDS_A_FILE), self.program, *self.options,
                              *self.accepts(unit.flags), unit.file], cwd=unit.directory,
                             statuses=None)
            outcome.add_cost(result)
            outcome.findings += lifetime_findings(result.stderr, unit.directory)
            if result.status != 0:
                outcome.skipped += 1
                progress(f"{self.label} ended with {result.status} on {unit.file}")
        return outcome


def lifetime_findings(diagnostics: str, directory: Path) -> list[Finding]:
    findings: list[Finding] = []
    notes: list[tuple[Location, str]] = []
    for file, line, level, message in DIAGNOSTIC.findall(diagnostics):
        at = Location((directory / file).resolve(), int(line))
        if level == "note":
            notes.append((at, message))
            continue
        notes = []
        kinds = [kind for kind, words in KINDS.items() if re.search(words, message)]
        findings += [Finding(kind, at, message, notes) for kind in kinds[:1]]
    return findings


def newest(name: str, debian_name: str) -> str:
    program = shutil.which(name, path=scratch("peers") / "bin") or shutil.which(debian_name)
    if not program:
        raise BenchError(f"{debian_name} is not installed")
    return program


def preprocessor_flags(flags: Sequence[str]) -> list[str]:
    joined = re.sub(r"(^|\0)-(I|isystem|iquote)\0", r"\1-I", "\0".join(flags)).replace("-D\0", "-D")
    return [flag for flag in joined.split("\0") if re.match("-[IDU]", flag)]


def peer_named(name: str) -> Peer:
    # conda-forge's compilers bring a C library of their own; the projects need Debian's.
    system = ("--sysroot=/", "-isystem", f"/usr/include/{sysconfig.get_config_var('MULTIARCH')}")
    match name:
        case "parse":
            return Peer(PARSER, ("-fsyntax-only", "-w"), " -fsyntax-only")
        case "clang":
            return Peer(newest("clang", "clang-19"),
                        ("--no-default-config", *system, "--analyze", "--analyzer-output", "text",
                         "-o", os.devnull), " --analyze")
        case "gcc":
            return Peer(newest("gcc", "gcc"),
                        (*system, "-std=gnu17", "-fanalyzer", "-fdiagnostics-plain-output", "-S",
                         "-o", os.devnull), " -fanalyzer")
        case "cppcheck":
            return Peer(newest("cppcheck", "cppcheck"),
                        ("--quiet", "--template={file}:{line}:{column}: warning: {message} [{id}]",
                         "--template-location={file}:{line}:{column}: note: {info}"),
                        accepts=preprocessor_flags)
    raise argparse.ArgumentTypeError(f"{name!r} is not one of parse, clang, gcc, cppcheck")


def add_peers_option(parser: argparse.ArgumentParser, default: str) -> None:
    def peers(text: str) -> list[Peer]:
        return [peer_named(name) for name in text.split(",") if name not in ("", "none")]

    parser.add_argument("--peers", default=default, metavar="A,B", type=peers,
                        help=f"parse, clang, gcc, cppcheck, or none (default: {default or 'none'})")

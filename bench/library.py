"""libtenure's Box, malloc, Rc and Arc against other allocators and Rust; real programs on its heap.

Arguments are the cases to run (by default all; `box`, `malloc`, `programs` and `counted` name
groups), and `--allocator NAME=PATH` for each further malloc library to compare with.
"""
import argparse
import os
from pathlib import Path
from statistics import geometric_mean

from bench.library_harness import (LIBTENURE, PEERS, TENURE_MALLOC, WORKLOADS, Contender, Cost,
                                   allocators, build_c, build_rust, compare, self_timed)
from bench.measure import ROOT, BenchError, Row, measure

BOX_PATTERNS = ["pair", "batch", "long-batch", "trees"]
MALLOC_PATTERNS = [*BOX_PATTERNS, "random", "random-large-heap", "medium", "large", "huge",
                   "realloc", "realloc-large", "remote-free"]
PROGRAMS: dict[str, list[str | Path]] = {
    "python3": ["/usr/bin/python3", WORKLOADS / "records.py"],
    "perl": ["perl", WORKLOADS / "records.pl"],
    "sqlite3": ["sqlite3", ":memory:", f".read '{WORKLOADS / 'records.sql'}'"],
    "lua": ["lua5.4", WORKLOADS / "records.lua"],
    "compiler": ["clang-19", "-O2", "-g", "-S", "-o", "-", "-D_GNU_SOURCE", "-I", ROOT / "include",
                 *(f"--include={path}" for path in sorted(ROOT.glob("lib/heap/*.c"))),
                 "-x", "c", os.devnull],
}


def preloaded(command: list[str | Path], library: Path, outputs: set[str]) -> Contender:
    def contend() -> Cost:
        result = measure(command, env={"LD_PRELOAD": str(library)})
        outputs.add(result.stdout)
        if len(outputs) > 1:
            raise BenchError(f"{command[0]} printed something else on {library}")
        return result.cpu_seconds * 1e3, result.peak_bytes
    return contend


def pattern_rows(cases: list[str], peers: dict[str, Path], plain: Path) -> list[Row]:
    boxed = build_c("allocation", "box", "-DBOX", LIBTENURE)
    rows = []
    for case in cases:
        kind, _, pattern = case.partition("-")
        others = {name: self_timed([plain, pattern], path) for name, path in peers.items()
                  if name != "scudo" or case == "malloc-pair"}
        if case == "box-pair" and (rust := build_rust("box_pair")):
            others["rust"] = self_timed([rust])
        ours = (self_timed([boxed, pattern]) if kind == "box"
                else self_timed([plain, pattern], TENURE_MALLOC))
        rows += compare(case, "ns", ours, others)
    return rows


def program_rows(cases: list[str], peers: dict[str, Path], plain: Path) -> list[Row]:
    for library in [TENURE_MALLOC, *peers.values()]:
        self_timed([plain, "huge"], library)()
    rows = []
    for case in cases:
        outputs: set[str] = set()
        others = {name: preloaded(PROGRAMS[case], path, outputs) for name, path in peers.items()}
        rows += compare(case, "ms", preloaded(PROGRAMS[case], TENURE_MALLOC, outputs), others)
    means: list[Row] = [
        {"case": "programs", "peer": peer,
         **{key: geometric_mean(float(str(row[key])) for row in rows if row["peer"] == peer)
            for key in ("speedup", "tenure_ms", "peer_ms", "memory_ratio")}}
        for peer in peers if len(cases) == len(PROGRAMS)]
    return rows + means


def run(arguments: list[str]) -> list[Row]:
    groups = {
        "box": [f"box-{pattern}" for pattern in BOX_PATTERNS],
        "malloc": [f"malloc-{pattern}" for pattern in MALLOC_PATTERNS],
        "programs": list(PROGRAMS),
        "counted": ["rc-clone", "arc-clone-owner", "arc-hand-off"],
    }
    parser = argparse.ArgumentParser(prog="./x bench library", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE")
    parser.add_argument("--allocator", action="append", default=[], metavar="NAME=PATH")
    options = parser.parse_intermixed_args(arguments)
    known = [*groups, *(case for cases in groups.values() for case in cases)]
    wanted = set(options.cases or groups)
    for name in wanted.difference(known):
        raise BenchError(f"there is no case {name!r}; choose from {', '.join(known)}")
    chosen = {group: [case for case in cases if {case, group} & wanted]
              for group, cases in groups.items()}

    peers = allocators(options.allocator)
    plain = build_c("allocation", "malloc")

    rows = pattern_rows(chosen["box"] + chosen["malloc"], peers, plain)
    if chosen["counted"] and (rust := build_rust("counted")):
        counted = build_c("counted", "counted", "-O3", LIBTENURE)
        for case in chosen["counted"]:
            rows += compare(case, "ns", self_timed([counted, case]),
                            {"rust": self_timed([rust, case])})
    if chosen["programs"]:
        rivals = {name: path for name, path in peers.items()
                  if name == "mimalloc" or name not in PEERS}
        rows += program_rows(chosen["programs"], rivals, plain)
    return rows

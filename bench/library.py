"""libtenure's Box, malloc, Rc and Arc against other allocators and Rust; real programs on its heap.

Arguments are the cases to run (by default all; `box`, `malloc`, `programs` and `counted` name
groups), and `--allocator NAME=PATH` for each further malloc library to compare with.
"""
import argparse
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from bench.library_counted import build_programs
from bench.measure import BUILD, ROOT, BenchError, Row, measure, progress, scratch

WORKLOADS = Path(__file__).with_name("library_workloads")
TENURE_MALLOC = BUILD / "libtenure-malloc.so"
ROUNDS = 5

PEERS = {
    "mimalloc": ("*/libmimalloc.so.?", "libmimalloc2.0"),
    "jemalloc": ("*/libjemalloc.so.?", "libjemalloc2"),
    "tcmalloc": ("*/libtcmalloc_minimal.so.?", "libtcmalloc-minimal4"),
    "scudo": (f"llvm-*/lib/clang/*/lib/linux/libclang_rt.scudo_standalone-{os.uname().machine}.so",
              "libclang-rt-19-dev"),
}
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

Cost = tuple[float, int]  # CPU time and peak bytes
Contender = Callable[[], Cost]


def installed_peers() -> dict[str, Path]:
    peers = {}
    for name, (pattern, package) in PEERS.items():
        found = sorted(Path("/usr/lib").glob(pattern))
        if not found:
            raise BenchError(f"{name} is not installed; Debian's package is {package}")
        peers[name] = found[-1]
    return peers


def build_patterns(name: str, *flags: str | Path) -> Path:
    program = scratch("library") / name
    measure([os.environ.get("CC", "cc"), "-O2", "-D_GNU_SOURCE", "-pthread", "-I", ROOT / "include",
             WORKLOADS / "allocation.c", *flags, "-o", program])
    return program


def self_timed(command: list[str | Path], library: Path | None = None) -> Contender:
    """The loader ignores a preload that it cannot use, so the program says whose malloc it got."""
    def contend() -> Cost:
        result = measure(command, env={"LD_PRELOAD": str(library or "")})
        nanoseconds, _, origin = result.stdout.strip().partition(" ")
        if library and origin != str(library):
            raise BenchError(f"{library} does not replace malloc, which came from {origin}")
        return float(nanoseconds), result.peak_bytes
    return contend


def preloaded(command: list[str | Path], library: Path, outputs: set[str]) -> Contender:
    def contend() -> Cost:
        result = measure(command, env={"LD_PRELOAD": str(library)})
        outputs.add(result.stdout)
        if len(outputs) > 1:
            raise BenchError(f"{command[0]} printed something else on {library}")
        return result.cpu_seconds * 1e3, result.peak_bytes
    return contend


def compare(case: str, unit: str, ours: Contender, peers: dict[str, Contender]) -> list[Row]:
    """Everyone takes turns, and keeps their best time and their least memory."""
    progress(f"library: {case}")
    contenders = [ours, *peers.values()]
    turns = [[contend() for contend in contenders] for _ in range(ROUNDS)]
    (time, peak), *others = [(min(cost[0] for cost in costs), min(cost[1] for cost in costs))
                             for costs in zip(*turns)]
    return [{"case": case, "peer": peer, "speedup": peer_time / time, f"tenure_{unit}": time,
             f"peer_{unit}": peer_time, "memory_ratio": peak / peer_peak}
            for peer, (peer_time, peer_peak) in zip(peers, others)]


def rust_box() -> dict[str, Contender]:
    if not shutil.which("rustc"):
        progress("library: rustc is not installed, so Rust's Box is left out")
        return {}
    program = scratch("library") / "box_pair"
    measure(["rustc", "--edition=2021", "-Copt-level=3", WORKLOADS / "box_pair.rs", "-o", program])
    return {"rust": self_timed([program])}


def pattern_rows(cases: list[str], peers: dict[str, Path], plain: Path) -> list[Row]:
    boxed = build_patterns("box", "-DBOX", BUILD / "lib" / "libtenure.a")
    rows = []
    for case in cases:
        kind, _, pattern = case.partition("-")
        others = {name: self_timed([plain, pattern], path) for name, path in peers.items()
                  if name != "scudo" or case == "malloc-pair"}
        if case == "box-pair":
            others |= rust_box()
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

    further = {}
    for allocator in options.allocator:
        name, _, path = allocator.rpartition("=")
        if not Path(path).is_file():
            raise BenchError(f"there is no allocator at {path}")
        further[name or Path(path).name] = Path(path).resolve()
    peers = installed_peers()
    plain = build_patterns("malloc")

    rows = pattern_rows(chosen["box"] + chosen["malloc"], peers | further, plain)
    if chosen["counted"] and (counted := build_programs()):
        for case in chosen["counted"]:
            rows += compare(case, "ns", self_timed([counted[0], case]),
                            {"rust": self_timed([counted[1], case])})
    if chosen["programs"]:
        rows += program_rows(chosen["programs"], {"mimalloc": peers["mimalloc"], **further}, plain)
    return rows

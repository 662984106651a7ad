"""The cycle collector against CPython's; the generational one against Boehm's, node and the JVM.

Arguments are the cases to run: by default all but `scaling`, which repeats them at ten times the
size with no peer. `choosing` times one workload under each way of owning memory.
"""
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from bench.measure import BUILD, ROOT, BenchError, Row, measure, progress, scratch

WORKLOADS = Path(__file__).with_name("collector_workloads")
ROUNDS = 3
OBJECTS, TREE_DEPTH, SPLAY_NODES = 1_000_000, 18, 100_000

Command = list[str | Path]


@dataclass(frozen=True, order=True)
class Result:
    milliseconds: float  # of CPU, as the program timed itself
    peak_bytes: int
    answer: int


def run_once(command: Command) -> Result:
    done = measure(command)
    milliseconds, answer = done.stdout.split()
    return Result(float(milliseconds), done.peak_bytes, int(answer))


def best_of(commands: list[Command]) -> list[Result]:
    """The commands take turns, and each keeps its best run."""
    turns = [[run_once(command) for command in commands] for _ in range(ROUNDS)]
    return [min(results) for results in zip(*turns)]


def compare(case: str, ours: Command, peers: dict[str, Command]) -> list[Row]:
    mine, *theirs = best_of([ours, *peers.values()])
    if any(result.answer != mine.answer for result in theirs):
        raise BenchError(f"the programs of {case} disagree: {mine}, {theirs}")
    return [{"case": case, "peer": peer, "speedup": result.milliseconds / mine.milliseconds,
             "tenure_ms": mine.milliseconds, "peer_ms": result.milliseconds,
             "tenure_mb": mine.peak_bytes / 1e6, "peer_mb": result.peak_bytes / 1e6}
            for peer, result in zip(peers, theirs)]


@cache
def built(name: str, boehm: bool = False) -> Path:
    program = scratch("collectors") / f"{name}{'-boehm' if boehm else ''}"
    library: Command = ["-DBOEHM", "-lgc"] if boehm else [BUILD / "lib" / "libtenure.a"]
    measure([os.environ.get("CC", "cc"), "-O3", "-pthread", "-I", ROOT / "include",
             WORKLOADS / f"{name}.c", *library, "-o", program])
    return program


def installed(peers: dict[str, Command]) -> dict[str, Command]:
    for name, command in peers.items():
        if not shutil.which(command[0]):
            progress(f"collectors: {command[0]} is not installed, so {name} is left out")
    return {name: command for name, command in peers.items() if shutil.which(command[0])}


def tuned_boehm(name: str, *arguments: str) -> Command:
    """Boehm collects less often the larger its heap, so it starts with tenure's peak memory."""
    peak = run_once([built(name), *arguments]).peak_bytes
    return ["env", f"GC_INITIAL_HEAP_SIZE={peak}", "GC_MARKERS=1", built(name, True), *arguments]


def cycles(fate: str, order: str, case: str) -> list[Row]:
    arguments = [fate, order, str(OBJECTS)]
    return compare(case, [built("cycles"), *arguments],
                   {"cpython": ["/usr/bin/python3", WORKLOADS / "cycles.py", *arguments]})


def trees(case: str) -> list[Row]:
    depth, classes = str(TREE_DEPTH), scratch("collectors")
    rows = compare(case, [built("trees"), depth], installed({
        "boehm": tuned_boehm("trees", depth), "node": ["node", WORKLOADS / "trees.js", depth]}))
    jvm = installed({"jvm": ["java", "-XX:+UseSerialGC", "-cp", classes, "Trees", depth]})
    if jvm:
        measure(["javac", "-d", classes, WORKLOADS / "Trees.java"])
        rows += compare(case, [built("trees"), depth, "warm"], jvm)
    return rows


def splay(figure: str, case: str) -> list[Row]:
    arguments = [figure, str(SPLAY_NODES)]
    peers = {"boehm": tuned_boehm("splay", *arguments)}
    if figure == "total":
        peers["node"] = ["node", WORKLOADS / "splay.js", *arguments]
    return compare(case, [built("splay"), *arguments], installed(peers))


def choosing(case: str) -> list[Row]:
    names = ["stack", "arena", "gc", "box", "rc", "arc"]
    *results, malloc = best_of([[built("choosing"), name] for name in [*names, "malloc"]])
    return [{"case": f"{case}-{name}", "peer": "glibc",
             "speedup": malloc.milliseconds / result.milliseconds,
             "tenure_ns": result.milliseconds * 1e6 / result.answer,
             "peer_ns": malloc.milliseconds * 1e6 / malloc.answer}
            for name, result in zip(names, results)]


def scaling(case: str) -> list[Row]:
    """A speed-up of 1 is linear. The trees are three levels deeper, and count their own nodes."""
    workloads = {f"cycles-{fate}-{order}": (["cycles", fate, order], OBJECTS, 10 * OBJECTS)
                 for fate in ("live", "garbage") for order in ("ordered", "shuffled")}
    workloads["gc-trees"] = (["trees"], TREE_DEPTH, TREE_DEPTH + 3)
    workloads["gc-splay"] = (["splay", "total"], SPLAY_NODES, 10 * SPLAY_NODES)
    rows: list[Row] = []
    for name, ((program, *arguments), *sizes) in workloads.items():
        small, large = (run_once([built(program), *arguments, str(size)]) for size in sizes)
        factor = large.answer / small.answer if program == "trees" else 10
        rows.append({"case": f"{case}-{name}", "peer": "itself",
                     "speedup": factor * small.milliseconds / large.milliseconds,
                     "small_ms": small.milliseconds, "large_ms": large.milliseconds,
                     "small_mb": small.peak_bytes / 1e6, "large_mb": large.peak_bytes / 1e6})
    return rows


CASES: dict[str, Callable[[str], list[Row]]] = {
    "cycles-live": partial(cycles, "live", "ordered"),
    "cycles-garbage": partial(cycles, "garbage", "ordered"),
    "cycles-live-shuffled": partial(cycles, "live", "shuffled"),
    "cycles-garbage-shuffled": partial(cycles, "garbage", "shuffled"),
    "gc-trees": trees,
    "gc-splay": partial(splay, "total"),
    "gc-splay-pause": partial(splay, "pause"),
    "choosing": choosing,
    "scaling": scaling,
}


def run(arguments: list[str]) -> list[Row]:
    for name in set(arguments).difference(CASES):
        raise BenchError(f"there is no case {name!r}; they are {', '.join(CASES)}")
    rows = []
    for case in arguments or [name for name in CASES if name != "scaling"]:
        progress(f"collectors: {case}")
        rows += CASES[case](case)
    return rows

"""libtenure against the fastest peer of each of 49 workloads: malloc, Box, Arc and the collector.

Arguments are the workloads to run (by default all; `main` and `further` name the two sets), and
`--allocator NAME=PATH` for each further malloc library to compare with.
"""
import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from bench.library_harness import (LIBTENURE, TENURE_MALLOC, Contender, allocators, build_c,
                                   build_rust, compare, self_timed)
from bench.measure import BenchError, Row, measure

# A peer that takes this many times as long as another in a trial is not timed again.
OUT_OF_THE_RACE = 1.7
# No single workload can raise the mean by more than this ratio would.
LARGEST_COUNTED_SPEEDUP = 2

Allocators = dict[str, Path]
Field = tuple[Contender, dict[str, Contender]]  # ours, and the peers


def linked(source: str) -> Path:
    return build_c(source, f"{source}-tenure", "-DBOX", LIBTENURE)


def on_each(program: Path, name: str, peers: Allocators) -> dict[str, Contender]:
    return {"glibc": self_timed([program, name]),
            **{peer: self_timed([program, name], path) for peer, path in peers.items()}}


def against_allocators(source: str, name: str, peers: Allocators) -> Field:
    program = build_c(source, source, "-fno-builtin")
    return self_timed([program, name], TENURE_MALLOC), on_each(program, name, peers)


def box_against_allocators(source: str, name: str, peers: Allocators) -> Field:
    return self_timed([linked(source), name]), on_each(build_c(source, source), name, peers)


def against_boehm(source: str, name: str, _: Allocators) -> Field:
    boehm = build_c(source, f"{source}-boehm", "-DBOEHM", "-lgc")
    return self_timed([linked(source), name]), {"boehm": self_timed([boehm, name])}


def against_rust(source: str, name: str, _: Allocators) -> Field:
    rust = build_rust("arcs")
    return self_timed([linked(source), name]), {"rust": self_timed([rust, name])} if rust else {}


SETS: dict[str, dict[str, Callable[[str, str, Allocators], Field]]] = {
    "main": {"sizes": against_allocators, "threads": against_allocators,
             "boxes": box_against_allocators, "collected": against_boehm, "arcs": against_rust},
    "further": {"further": against_allocators, "further_collected": against_boehm,
                "further_arcs": against_rust},
}


def against_fastest(name: str, ours: Contender, peers: dict[str, Contender]) -> Row:
    if len(peers) > 1:
        trials = {peer: contend()[0] for peer, contend in peers.items()}
        peers = {peer: peers[peer] for peer, time in trials.items()
                 if time < OUT_OF_THE_RACE * min(trials.values())}
    return min(compare(name, "ns", ours, peers), key=lambda row: float(str(row["speedup"])))


def summary(name: str, rows: list[Row]) -> Row:
    speedups = [float(str(row["speedup"])) for row in rows]
    return {"set": name, "workloads": len(rows), "slowest": min(speedups), "fastest": max(speedups),
            "capped_mean": geometric_mean(min(each, LARGEST_COUNTED_SPEEDUP) for each in speedups),
            "most_memory": max(float(str(row["memory_ratio"])) for row in rows)}


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench workloads", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD")
    parser.add_argument("--allocator", action="append", default=[], metavar="NAME=PATH")
    options = parser.parse_intermixed_args(arguments)
    peers = allocators(options.allocator)
    del peers["scudo"]
    homes = {name: (group, source) for group, sources in SETS.items() for source in sources
             for name in measure([linked(source)]).stdout.split()}
    wanted = set(options.names or SETS)
    for name in wanted.difference(SETS, homes):
        raise BenchError(f"there is no workload {name!r}; choose from {', '.join([*SETS, *homes])}")

    rows: dict[str, list[Row]] = {group: [] for group in SETS}
    for name, (group, source) in homes.items():
        if {name, group} & wanted:
            ours, others = SETS[group][source](source, name, peers)
            rows[group] += [against_fastest(name, ours, others)] if others else []
    return [*(row for group in SETS for row in rows[group]),
            *(summary(group, rows[group]) for group in SETS if group in wanted)]

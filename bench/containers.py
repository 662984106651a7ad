"""libtenure's map, mutex and channel beside Rust's and GLib's.

Arguments are the cases to run, or their beginnings (by default all). `map-int-1000` fills a map
with that many keys, looks up each and as many absent ones, and removes them all.
`map-shuffled` has string keys, and seeks them in another order than they came in.
"""
import os
from pathlib import Path

from bench.measure import BUILD, ROOT, BenchError, Row, measure, progress, scratch

WORKLOADS = Path(__file__).with_name("container_workloads")
ROUNDS = 3
SIZES = [1000, 100_000, 10_000_000]
CASES = [*(f"map-{keys}-{size}" for keys in ("int", "string") for size in SIZES),
         "map-shuffled-100000", "map-strided-100000",
         "mutex-1", "mutex-4", "channel-0", "channel-1", "channel-4"]


def build() -> dict[str, list[str | Path]]:
    folder = scratch("containers")
    compiler: list[str | Path] = [os.environ.get("CC", "cc"), "-O2", "-pthread", "-I",
                                  ROOT / "include", WORKLOADS / "containers.c"]
    glib = measure(["pkg-config", "--cflags", "--libs", "glib-2.0"]).stdout.split()
    measure([*compiler, BUILD / "lib" / "libtenure.a", "-o", folder / "tenure"])
    measure([*compiler, "-DGLIB", BUILD / "lib" / "libtenure.a", *glib, "-o", folder / "glib"])
    measure(["rustc", "--edition=2021", "-Copt-level=3", "-Ccodegen-units=1",
             WORKLOADS / "containers.rs", "-o", folder / "rust"])
    return {"tenure": [folder / "tenure"], "glib": [folder / "glib"],
            "rust": [folder / "rust", "default"], "rust-same-hash": [folder / "rust", "same"]}


def compare(case: str, programs: dict[str, list[str | Path]]) -> list[Row]:
    """Each program prints a checksum, and the nanoseconds of CPU time for one operation."""
    progress(f"containers: {case}")
    names = list(programs) if case.startswith("map") else ["tenure", "rust"]
    work, _, size = case.rpartition("-")
    times = dict.fromkeys(names, float("inf"))
    peaks, checksums = {}, set()
    for _ in range(1 if int(size) == SIZES[-1] else ROUNDS):
        for name in names:
            result = measure([*programs[name], work, size])
            checksum, nanoseconds = result.stdout.split()
            checksums.add(checksum)
            times[name] = min(times[name], float(nanoseconds))
            peaks[name] = result.peak_bytes
    if len(checksums) > 1:
        raise BenchError(f"the programs disagree on {case}")
    return [{"case": case, "peer": name, "speedup": times[name] / times["tenure"],
             "tenure_ns": times["tenure"], "peer_ns": times[name],
             "memory_ratio": peaks["tenure"] / peaks[name]} for name in names[1:]]


def run(arguments: list[str]) -> list[Row]:
    for word in arguments:
        if not any(f"{case}-".startswith(f"{word}-") for case in CASES):
            raise BenchError(f"there is no case {word!r}; choose from {', '.join(CASES)}")
    programs = build()
    return [row for case in CASES for row in (
        compare(case, programs)
        if not arguments or any(f"{case}-".startswith(f"{word}-") for word in arguments) else [])]

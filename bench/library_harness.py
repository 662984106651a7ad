"""Builds the programs in library_workloads, and times them beside their peers."""
import os
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

from bench.measure import BUILD, ROOT, BenchError, Row, measure, progress, scratch

WORKLOADS = Path(__file__).with_name("library_workloads")
LIBTENURE = BUILD / "lib" / "libtenure.a"
TENURE_MALLOC = BUILD / "libtenure-malloc.so"
ROUNDS = 5

PEERS = {
    "mimalloc": ("*/libmimalloc.so.?", "libmimalloc2.0"),
    "jemalloc": ("*/libjemalloc.so.?", "libjemalloc2"),
    "tcmalloc": ("*/libtcmalloc_minimal.so.?", "libtcmalloc-minimal4"),
    "scudo": (f"llvm-*/lib/clang/*/lib/linux/libclang_rt.scudo_standalone-{os.uname().machine}.so",
              "libclang-rt-19-dev"),
}

Cost = tuple[float, int]  # CPU time and peak bytes
Contender = Callable[[], Cost]


def allocators(further: list[str]) -> dict[str, Path]:
    """The installed peers, and those given as NAME=PATH."""
    peers = {}
    for name, (pattern, package) in PEERS.items():
        found = sorted(Path("/usr/lib").glob(pattern))
        if not found:
            raise BenchError(f"{name} is not installed; Debian's package is {package}")
        peers[name] = found[-1]
    for allocator in further:
        name, _, path = allocator.rpartition("=")
        if not Path(path).is_file():
            raise BenchError(f"there is no allocator at {path}")
        peers[name or Path(path).name] = Path(path).resolve()
    return peers


@cache
def build_c(source: str, name: str, *flags: str | Path) -> Path:
    program = scratch("library") / name
    measure([os.environ.get("CC", "cc"), "-O2", "-D_GNU_SOURCE", "-pthread", "-I", ROOT / "include",
             WORKLOADS / f"{source}.c", *flags, "-o", program])
    return program


@cache
def build_rust(source: str) -> Path | None:
    if not shutil.which("rustc"):
        progress(f"library: rustc is not installed, so what needs {source}.rs is left out")
        return None
    program = scratch("library") / f"{source}-rust"
    measure(["rustc", "--edition=2021", "-Copt-level=3", WORKLOADS / f"{source}.rs", "-o", program])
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

"""The borrow checker beside rustc: verdicts and CPU time on generated functions.

    ./x bench borrow [FUNCTIONS]
"""
import random
from pathlib import Path

from bench.borrow import oracle
from bench.borrow.generator import Writer, random_prototype
from bench.borrow.language import BASICS, Prototype, struct_definitions
from bench.borrow.running import run_accepted
from bench.measure import BenchError, Row, progress, scratch

BATCH = 2000


def verdicts(folder: Path, count: int) -> Row:
    totals = {"accepted": 0, "rejected": 0, "as_polonius": 0, "differences": 0}
    for seed in range(max(1, count // BATCH)):
        comparison = oracle.compare(oracle.write_batch(folder, seed, BATCH))
        for key in totals:
            totals[key] += len(getattr(comparison, key))
        progress("\n".join([f"seed {seed}: {totals}", *comparison.differences]))
    return {"case": "verdicts", "peer": "rust", **totals}


def timing(case: str, batch: oracle.Batch) -> Row:
    ours = min(oracle.run_tenure(batch.c_file).cpu_seconds for _ in range(3))
    theirs = min(oracle.run_rustc(batch.rust_file).cpu_seconds for _ in range(3))
    return {"case": case, "peer": "rust", "speedup": theirs / ours, "seconds": ours,
            "peer_seconds": theirs}


def timings(folder: Path) -> list[Row]:
    batch = oracle.write_batch(folder, 0, BATCH)
    accepted = oracle.compare(batch).accepted
    rows = [timing("all-functions", batch)]
    return rows + [timing("right-functions", oracle.write_batch(folder, 0, BATCH, accepted))]


def long_function(folder: Path, statements: int) -> Row:
    rng = random.Random(statements)
    callees = [random_prototype(rng, f"callee{i}") for i in range(150)]
    writer = Writer(rng, Prototype("long_one", []), callees, releases=True, carelessness=0)
    while len(writer.lines) < statements:
        writer.statements(20)
    file = folder / "long.c"
    file.write_text("#include <stdlib.h>\n#include <tenure/annotations.h>\n"
                    + struct_definitions().c
                    + "".join(f"{callee.c()};\n" for callee in BASICS + callees)
                    + writer.finish().code.c)
    check = min((oracle.run_tenure(file) for _ in range(3)), key=lambda each: each.cpu_seconds)
    return {"case": "long-function", "statements": statements, "seconds": check.cpu_seconds,
            "peak_mb": check.peak_bytes >> 20}


def run(arguments: list[str]) -> list[Row]:
    if len(arguments) > 1 or not all(word.isdigit() for word in arguments):
        raise BenchError("usage: ./x bench borrow [FUNCTIONS]")
    count = int(arguments[0]) if arguments else 10_000
    folder = scratch("borrow")
    return [*timings(folder), *(long_function(folder, size) for size in (1000, 3000, 10_000)),
            verdicts(folder, count),
            {"case": "strict-under-asan", "functions": run_accepted(folder, 0, min(count, 10_000))}]

"""The borrow checker beside rustc: verdicts and CPU time on generated functions.

    ./x bench borrow [FUNCTIONS]
    ./x bench borrow library [FUNCTIONS]    over all of libtenure, judged by AddressSanitizer
"""
from pathlib import Path

from bench.borrow import oracle
from bench.borrow.language import BASICS, struct_definitions
from bench.borrow.library_runs import Outcome, run_batch
from bench.borrow.running import run_accepted
from bench.measure import BenchError, Row, progress, scratch

BATCH = 2000
LONG_PART = """int *tn_own b# = box_int(#);
Holder h# = {b#, {0, 0}};
Point *tn_mut m# = &h#.at;
while (flip())
    m#->x += *best;
View v# = {h#.item, m#, 0};
if (v#.p->x > *best)
    best = v#.r;
show(v#.n);
"""


def verdicts(folder: Path, count: int) -> Row:
    totals = {"accepted": 0, "rejected": 0, "as_polonius": 0, "order_is_open": 0, "differences": 0}
    for seed in range(100, 100 + max(1, count // BATCH)):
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


def long_function(folder: Path, statements: int, live: int) -> Row:
    """A right function, one loop, in which owners and their loans last for `live` parts."""
    body = ""
    for start in range(0, statements // 10, live):
        parts = range(start, start + live)
        body += "".join(LONG_PART.replace("#", str(i)) for i in parts) + "show(*best);\n"
        body += "best = first;\n" + "".join(f"drop_holder(h{i});\n" for i in parts)
    file = folder / "long.c"
    file.write_text(
        "#include <tenure/annotations.h>\n" + struct_definitions().c
        + "".join(f"{callee.c()};\n" for callee in BASICS)
        + "void long_one(int *tn_ref first) { while (flip()) { int *tn_ref best = first;\n"
        + body + "} }\n")
    check = min((oracle.run_tenure(file) for _ in range(3)), key=lambda each: each.cpu_seconds)
    if check.status:
        raise BenchError(f"{file} is right, but has findings")
    return {"case": "long-function", "statements": statements, "live_owners": live,
            "seconds": check.cpu_seconds, "peak_mb": check.peak_bytes >> 20}


def library(folder: Path, count: int) -> Row:
    outcome = Outcome()
    for seed in range(100, 100 + max(1, count // BATCH)):
        run_batch(folder, seed, BATCH, ["gcc", "clang-19"], outcome, refused_to_run=20)
        progress(f"seed {seed}: {dict(outcome.counts)}")
    if outcome.wrong:
        raise BenchError("accepted, yet wrong:\n" + "\n".join(outcome.wrong))
    return {"case": "library-under-asan", **outcome.counts}


def run(arguments: list[str]) -> list[Row]:
    is_library = arguments[:1] == ["library"]
    arguments = arguments[is_library:]
    if len(arguments) > 1 or not all(word.isdigit() for word in arguments):
        raise BenchError("usage: ./x bench borrow [library] [FUNCTIONS]")
    count = int(arguments[0]) if arguments else 10_000
    folder = scratch("borrow")
    if is_library:
        return [library(folder, count)]
    shapes = [(1000, 10), (10_000, 10), (1000, 100), (10_000, 1000)]
    return [*timings(folder), *(long_function(folder, *shape) for shape in shapes),
            verdicts(folder, count),
            {"case": "strict-under-asan", "functions": run_accepted(folder, 0, min(count, 10_000))}]

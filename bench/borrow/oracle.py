"""Compares the checker's verdict on each generated function with rustc's."""
import json
import random
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from bench.borrow.generator import Function, random_function, random_prototype
from bench.borrow.language import BASICS, Prototype, struct_definitions
from bench.measure import BUILD, BenchError, Measurement, measure

# The errors of rustc's borrow checker. Any other means that the generator wrote nonsense.
BORROW_ERRORS = {None, "E0381", "E0382", "E0499", "E0502", "E0503", "E0505", "E0506", "E0507",
                 "E0515", "E0521", "E0594", "E0596", "E0597", "E0621", "E0713", "E0716"}


@dataclass
class Batch:
    """Functions in one C file and one Rust file."""
    callees: list[Prototype]
    functions: list[Function]
    c_file: Path
    rust_file: Path
    rust_starts: list[int]  # the first line of each function


def write_batch(folder: Path, seed: int, count: int, only: set[str] | None = None) -> Batch:
    rng = random.Random(seed)
    callees = [random_prototype(rng, f"callee{i}") for i in range(150)]
    functions = [random_function(rng, f"f{i}", callees) for i in range(count)]
    functions = [each for each in functions if only is None or each.prototype.name in only]
    return write_files(folder / "batch.c", callees, functions)


def write_files(file: Path, callees: list[Prototype], functions: list[Function]) -> Batch:
    structs = struct_definitions()
    c = "#include <tenure/annotations.h>\n" + structs.c
    c += "".join(callee.c() + ";\n" for callee in BASICS + callees)
    rust = "#![allow(warnings)]\n" + structs.rust
    rust += "".join(callee.rust() + " { loop {} }\n" for callee in BASICS + callees)
    starts = accumulate((each.code.rust.count("\n") for each in functions),
                        initial=rust.count("\n") + 1)
    batch = Batch(callees, functions, file, file.with_suffix(".rs"), list(starts))
    batch.c_file.write_text(c + "".join(each.code.c for each in functions))
    batch.rust_file.write_text(rust + "".join(each.code.rust for each in functions))
    return batch


def run_tenure(file: Path, *options: str) -> Measurement:
    return measure([BUILD / "tenure", "check", "--no-cache", "-j1", "--format=json", *options,
                    file], cwd=file.parent, statuses=(0, 1))


def run_rustc(file: Path, *options: str) -> Measurement:
    return measure(["rustc", "--edition=2021", "--crate-type=lib", "--emit=metadata",
                    "--error-format=json", *options, file], cwd=file.parent,
                   env={"RUSTC_BOOTSTRAP": "1"} if options else None, statuses=(0, 1))


def findings_by_function(run: Measurement) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for finding in json.loads(run.stdout)["findings"]:
        kinds.setdefault(finding["function"], []).append(finding["kind"])
    return kinds


def rejected_by_rustc(batch: Batch, *options: str) -> set[str]:
    rejected = set()
    for line in run_rustc(batch.rust_file, *options).stderr.splitlines():
        error = json.loads(line)
        if error["level"] != "error" or not error["spans"]:
            continue
        start = next(span for span in error["spans"] if span["is_primary"])["line_start"]
        if (error["code"] or {}).get("code") not in BORROW_ERRORS or start < batch.rust_starts[0]:
            raise BenchError(f"the generator wrote bad Rust:\n{error['rendered']}")
        rejected.add(batch.functions[bisect_right(batch.rust_starts, start) - 1].prototype.name)
    return rejected


@dataclass
class Comparison:
    accepted: set[str] = field(default_factory=set)  # by both
    rejected: set[str] = field(default_factory=set)
    as_polonius: set[str] = field(default_factory=set)  # accepted, as by -Zpolonius alone
    order_is_open: set[str] = field(default_factory=set)  # right in Rust, which fixes the order
    differences: list[str] = field(default_factory=list)


def compare(batch: Batch) -> Comparison:
    """Leaks do not count, since Rust drops implicitly."""
    ours = {name: kinds for name, kinds in findings_by_function(run_tenure(batch.c_file)).items()
            if set(kinds) != {"leak"}}
    theirs = rejected_by_rustc(batch)
    # Polonius is slow, so it is only asked about the functions in dispute.
    disputed = [each for each in batch.functions
                if each.prototype.name in theirs and each.prototype.name not in ours]
    by_polonius = set()
    if disputed:
        by_polonius = rejected_by_rustc(
            write_files(batch.c_file.with_stem("disputed"), batch.callees, disputed), "-Zpolonius")
    comparison = Comparison()
    for function in batch.functions:
        name = function.prototype.name
        if (name in ours) == (name in theirs):
            (comparison.rejected if name in ours else comparison.accepted).add(name)
        elif name in theirs and name not in by_polonius:
            comparison.as_polonius.add(name)
        elif name in ours and set(ours[name]) <= {"unsequenced", "leak"}:
            comparison.order_is_open.add(name)
        else:
            verdict = f"only tenure rejects {ours[name]}" if name in ours else "only rustc rejects"
            comparison.differences.append(f"{verdict}:\n{function.code.c}{function.code.rust}")
    return comparison

"""Checks generated functions over the whole library, and runs them under AddressSanitizer."""
import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from bench.borrow.library import CONTAINERS, random_function, random_type
from bench.borrow.oracle import findings_by_function, run_tenure
from bench.measure import BUILD, ROOT, BenchError, measure

HERE = Path(__file__).parent
PRELUDE = f'#include "{HERE / "library.h"}"\n'
TYPES = 20  # tried in each batch
# For gcc, then clang. Checks as calls, not inline, find the same and compile much sooner.
QUICK = [["--param=asan-instrumentation-with-call-threshold=0", "-ftrack-macro-expansion=0",
          "-fno-asynchronous-unwind-tables"], ["-fsanitize-address-outline-instrumentation"]]


@dataclass
class Outcome:
    """A fate is `fault`, `leak`, or `panic`: a run-time check of the library ended the program."""
    counts: Counter[str] = field(default_factory=Counter)
    wrong: list[str] = field(default_factory=list)  # accepted, yet with a fault or a leak


def refused(file: Path, text: str) -> set[str]:
    file.write_text(PRELUDE + text)
    return set(findings_by_function(run_tenure(file, "--strict")))


def fates(folder: Path, compiler: str, types: str, functions: dict[str, str]) -> dict[str, str]:
    names = list(functions)
    source, program = folder / "run.c", folder / "run"
    source.write_text(PRELUDE + types + "".join(functions.values())
                      + f"void (*const functions[])(void) = {{{', '.join([*names, '0'])}}};\n")
    flags: list[str | Path] = ["-w", "-I", ROOT / "include", "-fsanitize=address"]
    measure([compiler, *flags, *QUICK["clang" in compiler], "-Dalways_inline=unused", "-c", source,
             "-o", folder / "run.o"])
    measure([compiler, *flags, "-fsanitize=undefined",  # the library may have been built so
             folder / "run.o", HERE / "driver.c", BUILD / "lib" / "libtenure.a", "-o", program])
    options = "symbolize=0:detect_stack_use_after_return=1:detect_leaks=0"
    lines = measure([program], env={"ASAN_OPTIONS": options}).stdout.splitlines()
    return {names[int(number)]: fate for number, fate in map(str.split, lines)}


def run_batch(folder: Path, seed: int, count: int, compilers: list[str], outcome: Outcome,
              refused_to_run: int = 0) -> None:
    """Running some that were refused shows that the generator can write what ASan would catch."""
    rng = random.Random(seed)
    file = folder / "library.c"
    types = {f"Type{i}": random_type(rng, f"Type{i}") for i in range(TYPES)}
    bad = {name.removesuffix("_drop").rpartition("_")[2]
           for name in refused(file, "".join(text for text, _ in types.values()))}
    good = [types[name] for name in types if name not in bad]
    descriptions = "".join(text for text, _ in good)
    containers = CONTAINERS + [container for _, container in good]
    functions = {f"f{i}": random_function(rng, f"f{i}", containers) for i in range(count)}
    rejected = refused(file, descriptions + "".join(functions.values()))
    if rejected - set(functions):
        raise BenchError(f"{file}: {sorted(rejected - set(functions))} should be right")
    sample = [name for name in functions if name in rejected][:refused_to_run]
    chosen = {name: text for name, text in functions.items()
              if name not in rejected or name in sample}
    outcome.counts.update(generated=count, accepted=count - len(rejected), refused_run=len(sample),
                          types=TYPES, accepted_types=len(good))
    found = {(name, fate) for compiler in compilers
             for name, fate in fates(folder, compiler, descriptions, chosen).items()}
    outcome.counts["refused_failing"] += len({name for name, fate in found
                                              if name in rejected and fate != "panic"})
    for name, fate in sorted(found):
        if name not in rejected:
            outcome.counts[fate] += 1
            outcome.wrong += [f"seed {seed}, {fate}:\n{functions[name]}"] * (fate != "panic")

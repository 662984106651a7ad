"""Builds a program from generated functions that `--strict` accepts, and runs it under ASan."""
import random
from pathlib import Path

from bench.borrow.generator import Function, Writer, random_prototype
from bench.borrow.language import (
    BASICS, BOXED, DROPPED, STRUCTS, Prototype, Type, c_type, mangle, owns, struct_definitions)
from bench.borrow.oracle import findings_by_function, run_tenure
from bench.measure import ROOT, BenchError, measure

LAYERS = 3  # the functions of each may call those of the ones before
TURNS = 20  # of the whole program, so that most branches are taken


def drop_body(kind: Type) -> str:
    if kind.target:
        return f"drop_{mangle(kind.target)}(*p0); " * owns(kind.target) + "free(p0);"
    return " ".join(f"drop_{mangle(member)}(p0.{name});"
                    for name, member in STRUCTS[kind.kind].items() if owns(member))


def prelude() -> str:
    bodies = {"flip": "return rand() % 2;", "show": "shown = p0;"}
    bodies |= {f"drop_{mangle(kind)}": drop_body(kind) for kind in DROPPED}
    bodies |= {f"box_{mangle(kind)}": f"{c_type(kind)} *tn_own box = malloc(sizeof *box); "
               "if (!box) abort(); *box = p0; return box;" for kind in BOXED}
    return ("#include <stdlib.h>\n#include <tenure/annotations.h>\nstatic volatile int shown;\n"
            + struct_definitions().c + "".join(f"{basic.c()};\n" for basic in BASICS)
            + "".join(f"{basic.c()} {{ {bodies[basic.name]} }}\n" for basic in BASICS))


def accepted(file: Path, earlier: list[Function], candidates: list[Function]) -> list[Function]:
    file.write_text(prelude() + "".join(each.code.c for each in earlier + candidates))
    rejected = findings_by_function(run_tenure(file, "--strict"))
    if set(rejected) - {each.prototype.name for each in candidates}:
        raise BenchError(f"{file}: a function that was accepted before is rejected")
    return [each for each in candidates if each.prototype.name not in rejected]


def write(rng: random.Random, prototype: Prototype, callees: list[Prototype]) -> Function:
    writer = Writer(rng, prototype, callees, releases=True, carelessness=0.03)
    if not prototype.parameters:
        writer.call_statement()
        writer.hand_loans_to(None)
    writer.statements(rng.randint(2, 14))
    return writer.finish()


def run_accepted(folder: Path, seed: int, count: int) -> int:
    """Returns how many of about `count` functions were accepted, and so built into the program."""
    rng = random.Random(seed)
    file = folder / "program.c"
    functions: list[Function] = []
    for layer in range(LAYERS):
        callees = [each.prototype for each in functions]
        functions += accepted(file, functions, [
            write(rng, random_prototype(rng, f"f{layer}_{i}"), callees)
            for i in range(count // (LAYERS + 1))])
    drivers = accepted(file, functions, [
        write(rng, Prototype(f"drive_{each.prototype.name}", []), [each.prototype])
        for each in functions])
    calls = "".join(f"{driver.prototype.name}();\n" for driver in drivers)
    file.write_text(prelude() + "".join(each.code.c for each in functions + drivers)
                    + f"int main(void) {{ for (int i = 0; i < {TURNS}; i++) {{\n{calls}}} }}\n")
    measure(["cc", "-w", "-g", "-fsanitize=address", f"-I{ROOT / 'include'}", file, "-o",
             folder / "program"])
    measure([folder / "program"], env={"ASAN_OPTIONS": "detect_stack_use_after_return=1"})
    return len(functions) + len(drivers)

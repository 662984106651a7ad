"""The IR means what the C means: interpreted, it leaves the trace of the compiled program."""
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import BUILD

MAIN = """#include <stdio.h>
void run(void);
int trace(long value) { return printf("%ld\\n", value); }
int main(void) { run(); }
"""


def compare(folder, source):
    # The interpreter looks for the worker where an installed tenure would.
    (folder / "libexec" / "tenure").mkdir(parents=True)
    (folder / "libexec" / "tenure" / "tenure-front").symlink_to(BUILD / "tenure-front")
    (folder / "bin").mkdir()
    interpreter = shutil.copy(BUILD / "tests" / "front" / "interpret", folder / "bin")
    (folder / "main.c").write_text(MAIN)
    subprocess.run(["clang-19", "-w", "-fwrapv", source, "main.c"], cwd=folder, check=True)
    compiled = subprocess.check_output([folder / "a.out"], timeout=60).split()
    assert len(compiled) > 100
    assert subprocess.check_output([interpreter, source], timeout=60).split() == compiled


def test_every_construct(tmp_path):
    compare(tmp_path, Path(__file__).parent / "inputs" / "constructs.c")


def test_long_leaps(tmp_path):
    steps = "".join(f"NOTED int v{i} = {i}; if (n == {i}) goto out;\n" for i in range(150))
    (tmp_path / "leaps.c").write_text(f"""
        int trace(long); static void note(int *v) {{ trace(*v); }}
        #define NOTED __attribute__((cleanup(note)))
        static void f(int n) {{ {{ {steps} }} out: trace(-1); }}
        void run(void) {{ for (int n = 0; n < 160; n += 7) f(n); }}""")
    compare(tmp_path, tmp_path / "leaps.c")


class Generator:
    """Programs in which only sequenced operands have effects, and fuel ends every loop."""

    VARIABLES = ["a", "b", "c", "flag", "s.bits", "p->wide", "list[a & 3]", "*cell"]
    TYPES = ["char", "unsigned char", "short", "unsigned", "long", "unsigned long", "_Bool"]

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0

    def number(self):
        self.count += 1
        return self.count

    def pure(self, depth):
        pick = self.random.choice
        if not depth:
            return pick(self.VARIABLES + ["0", "1", "-7", "300u", "sizeof s"])
        x, y = self.pure(depth - 1), self.pure(self.random.randrange(depth))
        return pick([f"({x} {pick('+ - * & | ^ < >= == != && ||'.split())} {y})", f"(!{x})",
                     f"(({pick(self.TYPES)}){x})", f"({x} / (({y} & 7) + 1))", f"(~{x} >> 2)"])

    def effect(self, depth):
        pick = self.random.choice
        if not depth:
            target = pick(self.VARIABLES[1:])
            return pick([f"({target} {pick(['=', '+=', '^=', '*='])} {self.pure(2)})",
                         f"({target})++", f"--{target}", "a++", f"said({self.pure(2)})"])
        x, y, z = (self.effect(self.random.randrange(depth)) for _ in range(3))
        return pick([f"({x} && {y})", f"({x} || {y})", f"({x} ? {y} : {z})", f"({x}, {y})",
                     f"({x} ?: {y})", f"(!{x} == 0)", f"({{ {self.statement(0, False)} +{x}; }})"])

    def statement(self, depth, in_loop):
        pick = self.random.choice
        if not depth:
            return f"said({self.effect(0)});"
        test = self.effect(2)
        kind = pick(["if", "if", "for", "do", "switch", "block", "block", "leave"])
        first, second = (self.statement(depth - 1, in_loop or kind in ("for", "do"))
                         for _ in range(2))
        if kind == "if":
            return f"if ({test}) {{ {first} }} else {second}"
        if kind == "for":
            header = "; ".join(pick(["", self.effect(1)]) for _ in range(3))
            return f"for ({header}) {{ if (fuel-- < 0) break; {first} {second} }}"
        if kind == "do":
            return f"do {{ {first} }} while (fuel-- > 0 && {test});"
        if kind == "switch":
            return f"switch ({test} & 3) {{ case 1: {first} default: {second} case 2 ... 3:; }}"
        if kind == "block":
            return f"{{ NOTED long v = {self.number()}; {first} {second} }}"
        leave = pick(["goto end", "return"] + ["break", "continue"] * 2 * in_loop)
        return f"{{ {first} if ({test}) {leave}; }}"

    def program(self, count):
        text = """int trace(long); static long said(long v) { trace(v); return v; }
            static void note(long *v) { trace(*v); }
            #define NOTED __attribute__((cleanup(note)))
            """
        for i in range(count):
            text += f"""static void f{i}(int a, unsigned char b, long c) {{
                struct {{ int bits : 5; unsigned long wide; }} s = {{.wide = 3}}, *p = &s;
                _Bool flag = 0; short list[4] = {{1, 2}}, *cell = list + 1; int fuel = 9;
                {{ {self.statement(4, False)} }}
                end: trace(a), trace(b), trace(c), trace(flag), trace(s.bits), trace(*cell); }}\n"""
        calls = "".join(f"f{i}({i}, 200, -1), f{i}(0, 0, 0);" for i in range(count))
        return f"{text}void run(void) {{ {calls} }}\n"


@pytest.mark.parametrize("seed", range(4))
def test_random_programs(tmp_path, seed):
    (tmp_path / "random.c").write_text(Generator(seed).program(40))
    compare(tmp_path, tmp_path / "random.c")

"""Misusing a macro is a compile error whose first message says what is wrong."""
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
LINES = (HERE / "inputs" / "misuse.c").read_text().splitlines()
MARKED = [line for line in LINES if "//~" in line]

pytestmark = pytest.mark.parametrize("compiler", ["gcc", "clang-19"])


def compile_with(compiler, marked_line, *flags):
    source = "\n".join(line for line in LINES if line not in MARKED or line == marked_line)
    return subprocess.run([compiler, "-fsyntax-only", "-I", HERE.parent.parent / "include", *flags,
                           "-x", "c", "-"], input=source, capture_output=True, text=True)


@pytest.mark.parametrize("standard", ["gnu11", "c11", "c2x"])
def test_right_use_is_quiet(compiler, standard):
    result = compile_with(compiler, None, f"-std={standard}", "-Wall", "-Wextra", "-Wshadow")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("line", MARKED, ids=lambda line: line.partition(";")[0].strip())
def test_misuse_is_refused(compiler, line):
    errors = re.findall("error: (.*)", compile_with(compiler, line, "-w").stderr)
    assert errors and re.search(line.partition("//~ ")[2], errors[0])


def test_a_match_needs_every_variant_and_other_switches_do_not(compiler):
    def errors(statement):
        source = ("#include <tenure.h>\nTN_ENUM(Sign, (Minus), (Plus));\n"
                  "void f(Sign s) { tn_match(s) { default:; }\n"
                  f"{statement} {{ case Sign_Minus:; }} }}\n")
        return re.findall("error: (.*)", subprocess.run(
            [compiler, "-fsyntax-only", "-I", HERE.parent.parent / "include", "-xc", "-"],
            input=source, capture_output=True, text=True).stderr)

    [error] = errors("tn_match(s)")
    assert "Sign_Plus" in error
    assert not errors("switch (s.tag)")

"""The example interpreter, as real work for the generational collector."""
import os
import subprocess
from pathlib import Path

import pytest

QUEENS = (Path(__file__).resolve().parents[2] / "examples" / "lisp" / "queens.lisp").read_text()


@pytest.fixture
def lisp(build_folder):
    def run(program, **variables):
        return subprocess.run([build_folder / "examples" / "lisp" / "lisp"], input=program,
                              env={**os.environ, **variables}, capture_output=True, text=True)
    return run


def survivor(count):
    position = 0
    for size in range(2, count + 1):
        position = (position + 3) % size
    return position + 1


def test_it_computes(lisp):
    result = lisp(QUEENS)
    assert (result.returncode, result.stdout) == (0, f"352\n{survivor(200000)}\n"), result.stderr


def test_it_computes_under_stress(lisp):
    small = QUEENS.replace("(queens 9)", "(queens 4)").replace("200000", "41")
    result = lisp(small, TENURE_GC="stress,log")
    assert result.stdout == "2\n31\n"
    assert result.stderr.count("compact") > 2000


def test_closures_share_and_change_their_environment(lisp):
    program = """(define (counter) (let ((n 0)) (lambda () (set! n (+ n 1)) n)))
                 (define next (counter)) (next) (print (cons (next) '(a (b))))"""
    assert lisp(program, TENURE_GC="stress").stdout == "(2 a (b))\n"


@pytest.mark.parametrize("program, message", [
    ("(car 1)", "not a pair: 1"), ("(f)", "not defined: f"), ("(/ 1 0)", "out of range"),
    ("(+ 1", "the input ends")])
def test_errors_are_named(lisp, program, message):
    result = lisp(program)
    assert result.returncode == 1 and message in result.stderr

"""The functions of a C file, read from its text, so that no checker has a say in its own score."""
import functools
import re
from dataclasses import dataclass
from pathlib import Path

from bench.corpus import Unit
from bench.measure import measure

NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'"""
                      r"|^[ \t]*#(/\*.*?\*/|\\\n|[^\n])*", re.DOTALL | re.MULTILINE)
CONDITIONAL = re.compile(r"\s*#\s*(if|el|endif)")
# A name, its parameters to two levels of parentheses, and perhaps macros that stand for attributes.
HEADER = re.compile(r"(\w+)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)[\sA-Z_]*$")


@dataclass(frozen=True)
class Function:
    name: str
    file: Path
    first_line: int  # of its name
    lines: tuple[str, ...]  # comments, literals and directives blanked; columns kept

    def holds(self, file: Path, line: int) -> bool:
        return file == self.file and 0 <= line - self.first_line < len(self.lines)


def compiled_lines(unit: Unit) -> set[int]:
    """The numbers of the lines that conditional compilation leaves in."""
    output = measure(["gcc", "-E", "-w", *unit.flags, unit.file], cwd=unit.directory).stdout
    printed = set()
    pieces = re.split(r'(?m)^# (\d+) "(.*)".*\n', output)
    for start, file, text in zip(pieces[1::3], pieces[2::3], pieces[3::3]):
        if file == str(unit.file):
            printed |= {number for number, line in enumerate(text.split("\n"), int(start))
                        if line.strip()}
    # A macro call of several lines is printed as one, so whole branches are judged.
    lines = read_source(unit.file).split("\n")
    edges = [number for number, line in enumerate(lines, 1) if CONDITIONAL.match(line)]
    branches = map(range, [1, *edges], [*edges, len(lines) + 1])
    return {number for branch in branches if not printed.isdisjoint(branch) for number in branch}


def read_source(file: Path) -> str:
    """Every byte is one character, so that writing it back in Latin-1 changes nothing."""
    return file.read_bytes().decode("latin-1")


@functools.cache
def functions_of(unit: Unit) -> list[Function]:
    kept = compiled_lines(unit)
    blanked = NOT_CODE.sub(lambda match: re.sub(r"\S", " ", match[0]), read_source(unit.file))
    lines = [line if number in kept else "" for number, line in enumerate(blanked.split("\n"), 1)]
    code = "\n".join(lines)
    functions = []
    depth = start = 0
    header = None
    for mark in re.finditer(r"[{};]", code):
        if mark[0] == "{" and depth == 0:
            header = HEADER.search(code, start, mark.start())
        depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
        if depth == 0:
            if header:
                first = code.count("\n", 0, header.start())
                last = first + code.count("\n", header.start(), mark.end())
                functions.append(Function(header[1], unit.file, first + 1,
                                          tuple(lines[first:last + 1])))
            start, header = mark.end(), None
    return functions

"""Finds the release calls of a project, and the faults that can be made from each.

A release is known by its name and its shape alone, a statement on a line of its own, so the choice
owes nothing to what tenure infers. No mutant moves a line: findings compare by position.
"""
import re
from collections.abc import Iterator
from dataclasses import dataclass

from bench.outline import Function

STATEMENT = re.compile(r"\s*((?:\(void\)\s*)?(?:\w+(?:\.|->))*(\w+)\s*\((.+)\)\s*;)\s*")
RELEASE = re.compile(r"(?i).*(free|unref|decref|decrRefCount|destroy|dispose|deallocate).*"
                     r"|.*(?-i:Delete)|.*_release|[fp]?close|closedir")
# Named like releases, but about locks, registers of a virtual machine, disk pages or event loops.
LOOKALIKE = re.compile(r"(?i).*(freeze|mutex|(?<!b)lock|cond_|attr_|sem_|assert).*"
                       r"|free(exps?|regs?|Page2?|Space)|luai_userstatefree"
                       r"|sqlite3(Os|BtreeSecure)Delete|uv_(_handle_)?unref|free_and_\w+")
PLACE = re.compile(r"(?:\([\w\s]+\*+\s*\)\s*)?(\w+(?:(?:\.|->)\w+|\[\w+\])*)")
CALL = re.compile(r"\w\(")
ENDS_PROCESS = re.compile(r"\b(_?exit|abort)\s*\(")
NOT_TYPES = r"(?!(?:return|else|goto|case|do|sizeof)\b)"
NUMBERS = re.compile(r"\b(int|long|unsigned|short|s?size_t|u?int\d+_t)\b")
EXPECTED_KINDS = {
    "delete": {"leak"},
    "delete-local": {"leak"},  # those deletions that release a local variable
    "delete-before-store": {"leak"},  # and those from `free(s->f); s->f = other;`
    "double": {"double-free", "use-after-free"},
    "move": {"use-after-free", "double-free"},
}


@dataclass(frozen=True)
class Mutant:
    operator: str
    function: Function
    line: int
    start: int  # the columns of the statement
    end: int
    target_line: int  # where the release stands afterwards

    def statement(self, lines: list[str]) -> str:
        return lines[self.line - 1][self.start:self.end]

    def apply(self, lines: list[str]) -> None:
        text, statement = lines[self.line - 1], self.statement(lines)
        body = statement * 2 if self.operator == "double" else ""
        arguments = statement.removeprefix("(void)").partition("(")[2]
        if self.operator.startswith("delete") and CALL.search(arguments):
            body = f"(void)({arguments}"  # what was to be released is still made, or unlinked
        lines[self.line - 1] = f"{text[:self.start]}{{{body}}}{text[self.end:]}"
        if self.operator == "move":
            target = lines[self.target_line - 1]
            lines[self.target_line - 1] = target[:self.start] + statement + target[self.start:]


def is_release(name: str) -> bool:
    return bool(RELEASE.fullmatch(name)) and not LOOKALIKE.fullmatch(name)


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def same_block(lines: tuple[str, ...], index: int, step: int) -> Iterator[int]:
    """The lines before or after one, as far as they are indented alike."""
    depth = indentation(lines[index])
    for other in range(index + step, len(lines) if step > 0 else 0, step):
        if lines[other].strip():
            if indentation(lines[other]) < depth or lines[other].rstrip().endswith(":"):
                return
            if indentation(lines[other]) == depth:
                yield other


def last_use(lines: tuple[str, ...], index: int, place: str) -> int | None:
    """The nearest statement above, if it follows the pointer or passes it to a function."""
    name = rf"(?<![\w.>&]){re.escape(place)}"
    for other in same_block(lines, index, -1):
        between = "\n".join(lines[other:index])
        if not re.search(rf"{name}\b", between):
            continue
        before = "".join(lines[:other]).rstrip()
        starts_statement = before.endswith((";", "{", "}")) and not re.match(
            r"\s*(else\b|[{}]|while\b.*;)", lines[other])
        uses = re.search(rf"{name}\s*(->|\[)|\w\((?:[^()]*,)?\s*{name}\s*[,)]", lines[other])
        changes = re.search(rf"{name}\s*=[^=]|&{re.escape(place)}\b(?!->)|sizeof|assert", between)
        return other if starts_statement and uses and not changes else None
    return None


def local_type(lines: tuple[str, ...], index: int, name: str) -> str | None:
    """The words of a declaration above that line, unless it is of a parameter or a static."""
    body = "\n".join(lines[:index]).partition("{")[2]
    declarations = re.findall(
        rf"(?:^|[;{{}}]|\bfor\s*\()\s*{NOT_TYPES}((?:\w+\b[\s*]+)+)(?:\w+[^;{{}}]*?,[\s*]*)?"
        rf"{name}\s*(?=[;,]|=[^=])", body)
    if not declarations or re.search(r"\b(static|extern)\b", declarations[-1]):
        return None
    return str(declarations[-1])


def is_local(lines: tuple[str, ...], index: int, place: str, is_alone: bool) -> bool:
    """A number beside another argument is a size or a count, and not what is released."""
    words = local_type(lines, index, place) if re.fullmatch(r"\w+", place) else None
    return words is not None and (is_alone or "*" in words or not NUMBERS.search(words))


def is_stored_next(lines: tuple[str, ...], index: int, place: str) -> bool:
    """Whether that field gets another object in the next statement."""
    following = "\n".join(lines[index + 1:])
    store = re.match(rf"[\s}}]*{re.escape(place)}\s*=(?!=)([^;]*);", following)
    return bool(store and re.search(r"->|\.", place)
                and not re.fullmatch(r"\s*(\(.*\)\s*)?(-?\d+|[A-Z_]+)\s*", store[1]))


def mutants_of(function: Function) -> Iterator[Mutant]:
    lines = function.lines
    for index, line in enumerate(lines):
        call = STATEMENT.fullmatch(line)
        if not call or not is_release(call[2]) or ";" in call[3]:
            continue
        if line.count("(") != line.count(")"):  # the end of a longer statement
            continue
        # What the process holds when it ends is no leak.
        ends = function.name == "main" or any(
            ENDS_PROCESS.match(lines[other].strip()) for other in same_block(lines, index, 1))
        targets = {} if ends else {"delete": index}
        # Only a plain pointer is sure to be stale afterwards: `release(&x)` often resets x.
        arguments = call[3].split(",")
        place = PLACE.fullmatch(arguments[-1].strip()) if len(arguments) <= 2 else None
        if place and not re.fullmatch(r"[A-Z_\d]+", place[1]):
            targets["double"] = index
            if not ends and is_local(lines, index, place[1], len(arguments) == 1):
                targets["delete-local"] = index
            if not ends and is_stored_next(lines, index, place[1]):
                targets["delete-before-store"] = index
            if (use := last_use(lines, index, place[1])) is not None:
                targets["move"] = use
        for operator, target in targets.items():
            yield Mutant(operator, function, function.first_line + index, *call.span(1),
                         function.first_line + target)

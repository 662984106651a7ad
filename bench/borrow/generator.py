"""Writes random functions in C and Rust at once.

The writer keeps a rough idea of what is moved and what is lent, and mostly avoids plain mistakes,
so that about half of the functions are right and the rest are wrong in one or two places.
"""
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bench.borrow.language import (
    ARRAY_LENGTH, BOXED, DEEP, EDIT, HOLDER, INT, NEST, PAIR, POINT, POINTERS, STRUCTS, TREE, VIEW,
    Prototype, Twin, Type, c_type, is_borrow, is_copied, mangle, owns, region_count, rust_type)

VALUES = [INT, INT, POINT, PAIR, HOLDER, TREE, VIEW, EDIT, NEST, DEEP,
          *(Type("own", kind) for kind in BOXED)]
BORROWED = [INT, INT, INT, POINT, POINT, PAIR, HOLDER, TREE, VIEW, EDIT, NEST, Type("own", INT),
            Type("ref", INT), Type("mut", INT)]
CARELESSNESS = 0.012


class Place(NamedTuple):
    text: str  # the same in both languages
    kind: Type
    key: str  # a prefix of the keys of all that lies within it
    through: str  # the weakest pointer on the way: own, mut or ref
    is_parameter: bool


@dataclass
class Loan:
    key: str
    is_exclusive: bool
    holder: str = ""  # none while the statement that takes it is being written


def overlap(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a)


def places_within(place: Place, index: str) -> Iterator[Place]:
    yield place
    kind = place.kind
    if kind.target and kind.kind in POINTERS:
        through = max(place.through, kind.kind, key=("own", "mut", "ref").index)
        inner = [place._replace(text=f"(*{place.text})", kind=kind.target, key=place.key + "*.",
                                through=through)]
    elif kind.target:
        return (yield from places_within(place._replace(
            text=f"{place.text}[{index}]", kind=kind.target, key=place.key + "i."), index))
    else:
        inner = [place._replace(text=f"{place.text}.{name}", kind=member, key=f"{place.key}{name}.")
                 for name, member in STRUCTS.get(kind.kind, {}).items()]
    for part in inner:
        yield from places_within(part, index)


def random_type(rng: random.Random) -> Type:
    if rng.random() < 0.45:
        return rng.choice(VALUES)
    return Type(rng.choice(["ref", "mut"]), rng.choice(BORROWED))


def random_prototype(rng: random.Random, name: str) -> Prototype:
    # Rust takes arguments from left to right; this is the order in which the checker takes them.
    parameters = sorted(
        (random_type(rng) for _ in range(rng.randint(1, 4))),
        key=lambda kind: (kind.kind == "mut", bool(owns(kind) or region_count(kind))))
    prototype = Prototype(name, parameters)
    lenders = [i for i, kind in enumerate(parameters) if region_count(kind)]
    lent = [(i, place) for i in lenders
            for place in places_within(Place("", parameters[i], "", "own", True), "0")
            if place.through != "own" and not region_count(place.kind)
            and place.kind.kind != "array"]
    if lent and rng.random() < 0.55:
        lender, place = rng.choice(lent)
        prototype.result = rng.choice([Type(place.through, place.kind), Type("ref", place.kind),
                                       VIEW if place.kind == POINT else Type("ref", place.kind)])
        if rng.random() < 0.5:
            is_inner = is_borrow(parameters[lender]) and region_count(parameters[lender]) > 1
            prototype.lenders = [(lender, is_inner and rng.random() < 0.4)]
    elif rng.random() < 0.6:
        prototype.result = rng.choice([INT, POINT, HOLDER, Type("own", INT)])
    for i in lenders:
        others = [other for other in lenders if other != i]
        is_store = parameters[i].kind == "mut" and region_count(parameters[i]) > 1
        if is_store and others and rng.random() < 0.5:
            prototype.stores[i] = rng.choice(others)
    return prototype


@dataclass
class Function:
    prototype: Prototype
    code: Twin


class Writer:
    """Writes one function. With `releases`, it also releases what it owns, in C only."""

    def __init__(self, rng: random.Random, prototype: Prototype, callees: list[Prototype],
                 releases: bool, carelessness: float = CARELESSNESS) -> None:
        self.rng, self.prototype, self.callees = rng, prototype, callees
        self.releases, self.carelessness = releases, carelessness
        self.lines: list[Twin] = []
        self.scopes: list[list[list[Place]]] = [[]]  # the places of each variable, its own first
        self.loops: list[int] = []  # the scope of each loop's body
        self.moved: set[str] = set()
        self.loans: list[Loan] = []
        self.stale: set[str] = set()  # variables whose loans have been broken
        self.names = 0
        self.is_returning = False
        for i, kind in enumerate(prototype.parameters):
            self.add_variable(f"p{i}", kind, True)

    def finish(self) -> Function:
        self.leave_function()
        lines = [Twin(self.prototype.c() + " {", self.prototype.rust() + " {"), *self.lines,
                 Twin("}", "}")]
        return Function(self.prototype, Twin("".join(line.c + "\n" for line in lines),
                                             "".join(line.rust + "\n" for line in lines)))

    def emit(self, c: str, rust: str | None = None) -> None:
        indent = "    " * len(self.scopes)
        self.lines.append(Twin(indent + c, indent + (c if rust is None else rust)))

    def add_variable(self, name: str, kind: Type, is_parameter: bool = False) -> Place:
        root = Place(name, kind, name + ".", "own", is_parameter)
        self.scopes[-1].append(list(places_within(root, str(self.rng.randrange(ARRAY_LENGTH)))))
        return root

    def is_whole(self, place: Place) -> bool:
        return not any(overlap(key, place.key) for key in self.moved | self.stale)

    def broken_by(self, place: Place, changes: bool) -> list[Loan]:
        return [loan for loan in self.loans
                if (changes or loan.is_exclusive) and overlap(loan.key, place.key)]

    def hand_loans_to(self, holder: Place | None) -> None:
        for loan in self.loans:
            if not loan.holder and holder and region_count(holder.kind):
                loan.holder = holder.key.partition(".")[0] + "."
        self.loans = [loan for loan in self.loans if loan.holder]

    def pick(self, fits: Callable[[Place], bool], is_wise: Callable[[Place], bool],
             changes: bool = False) -> Place | None:
        is_careless = self.rng.random() < self.carelessness
        variables = [variable for scope in self.scopes for variable in scope]
        self.rng.shuffle(variables)
        for variable in variables:
            found = [place for place in variable if place.kind.kind != "array" and fits(place) and (
                is_careless or is_wise(place)
                and all(loan.holder for loan in self.broken_by(place, changes)))]
            if found:
                place = self.rng.choice(found)
                self.stale |= {loan.holder for loan in self.broken_by(place, changes)
                               if loan.holder and self.rng.random() < 0.8}
                return place
        return None

    def outlasts(self, place: Place) -> bool:
        return not self.is_returning or (place.is_parameter and place.through != "own")

    def borrow(self, kind: Type) -> Twin:
        assert kind.target
        place = self.pick(lambda place: place.kind == kind.target,
                          lambda place: self.is_whole(place) and self.outlasts(place)
                          and (kind.kind == "ref" or place.through != "ref"), kind.kind == "mut")
        place = place or self.declare(kind.target)
        self.loans.append(Loan(place.key, kind.kind == "mut"))
        is_copy = place.key.endswith("*.") and self.rng.random() < 0.8
        return Twin(place.text[2:-1] if is_copy else f"&{place.text}",
                    f"&{'mut ' * (kind.kind == 'mut')}{place.text}")

    def use_place(self, kind: Type) -> Twin | None:
        # Unlike Rust, C may move out through an exclusive borrow if it puts something back.
        place = self.pick(
            lambda place: place.kind == kind and (is_copied(kind) or place.through != "mut"),
            lambda place: self.is_whole(place) and (is_copied(kind) or (
                place.through == "own" and self.is_in_this_loop(place))), not is_copied(kind))
        if place and not is_copied(kind):
            self.moved.add(place.key)
        return Twin(place.text, place.text) if place else None

    def is_in_this_loop(self, place: Place) -> bool:
        scopes = self.scopes[self.loops[-1]:] if self.loops else self.scopes
        return self.rng.random() < 0.1 or any(
            place.key.startswith(variable[0].key) for scope in scopes for variable in scope)

    def call(self, callee: Prototype) -> Twin:
        # Only the first argument may do anything, as only it is evaluated first in both languages.
        arguments = [self.value(kind, int(i == 0)) for i, kind in enumerate(callee.parameters)]
        return Twin(*(f"{callee.name}({', '.join(texts)})" for texts in (
            [argument.c for argument in arguments], [argument.rust for argument in arguments])))

    def construct(self, kind: Type, depth: int) -> Twin:
        if kind == INT:
            number = str(self.rng.randrange(10))
            return Twin(number, number)
        if kind.kind == "own" and kind.target:
            inner = self.value(kind.target, depth - 1)
            return Twin(*(f"box_{mangle(kind.target)}({text})" for text in inner))
        if kind.target:
            return Twin("{{0}}", f"[Point {{ x: 0, y: 0 }}; {ARRAY_LENGTH}]")
        fields = {name: self.construct(member, 0) if member.kind == "array" else
                  self.value(member, depth - 1) for name, member in STRUCTS[kind.kind].items()}
        c = ", ".join(f".{name} = {text.c}" for name, text in fields.items())
        rust = ", ".join(f"{name}: {text.rust}" for name, text in fields.items())
        return Twin(f"({kind.kind}){{{c}}}", f"{kind.kind} {{ {rust} }}")

    def value(self, kind: Type, depth: int = 2) -> Twin:
        """With no depth left, it is a place, a borrow or a number."""
        callees = [callee for callee in self.callees if callee.result == kind]
        if depth > 1 and callees and self.rng.random() < 0.3:
            return self.call(self.rng.choice(callees))
        if is_borrow(kind):
            return self.borrow(kind)
        found = self.use_place(kind) if depth <= 0 or self.rng.random() < 0.6 else None
        if found or depth > 0 or kind == INT:
            return found or self.construct(kind, depth)
        place = self.declare(kind)
        if not is_copied(kind):
            self.moved.add(place.key)
        return Twin(place.text, place.text)

    def declare(self, kind: Type, value: Twin | None = None) -> Place:
        outer_loans = [loan for loan in self.loans if not loan.holder and not value]
        value = value or (self.borrow(kind) if is_borrow(kind) else self.construct(kind, 2))
        self.names += 1
        name = f"v{self.names}"
        c = value.c.removeprefix(f"({kind.kind})") if self.rng.random() < 0.7 else value.c
        self.emit(f"{c_type(kind)} {name} = {c};",
                  f"let mut {name}: {rust_type(kind)} = {value.rust};")
        variable = self.add_variable(name, kind)
        self.hand_loans_to(variable)
        self.loans += [Loan(loan.key, loan.is_exclusive) for loan in outer_loans]
        return variable

    def release(self, place: Place) -> None:
        if not owns(place.kind) or any(place.key.startswith(key) for key in self.moved):
            return
        if self.is_whole(place):
            self.emit(f"drop_{mangle(place.kind)}({place.text});")
        else:
            for part in places_within(place, "0"):
                if part.key.count(".") == place.key.count(".") + 1:
                    self.release(part)
            if place.kind.kind == "own":
                self.emit(f"free({place.text});")
        self.moved.add(place.key)

    def release_scopes(self, first: int) -> None:
        for scope in reversed(self.scopes[first:] if self.releases else []):
            for variable in reversed(scope):
                self.release(variable[0])

    def leave_function(self) -> None:
        result = self.prototype.result
        self.is_returning = bool(result and region_count(result))
        value = self.value(result, 1 + (not self.is_returning)) if result else Twin("", "")
        self.is_returning = False
        if result and self.releases:
            self.names += 1
            self.emit(f"{c_type(result)} r{self.names} = {value.c};")
            value = Twin(f"r{self.names}", "")
        self.release_scopes(0)
        self.emit(f"return {value.c};", f"return {value.rust};")

    def let(self) -> None:
        existing = self.pick(lambda place: place.kind in BORROWED, self.is_whole)
        kind = random_type(self.rng)
        if existing and self.rng.random() < 0.6:
            role = self.rng.choice(["ref", existing.through.replace("own", "mut")])
            kind = Type(role, existing.kind)
        if kind.kind not in POINTERS or self.rng.random() > 0.1:
            self.declare(kind, self.value(kind))
            return
        self.names += 1
        name = f"v{self.names}"
        self.emit(f"{c_type(kind)} {name};", f"let mut {name}: {rust_type(kind)};")
        self.moved.add(self.add_variable(name, kind).key)

    def assign(self) -> None:
        wants_pointer = self.rng.random() < 0.5
        place = self.pick(
            lambda place: place.kind != INT or not wants_pointer,
            lambda place: place.through != "ref"
            and not any(place.key.startswith(key) and place.key != key for key in self.moved)
            and not (place.is_parameter and region_count(place.kind) and self.rng.random() < 0.95),
            True)
        if not place:
            return
        self.is_returning = place.is_parameter and bool(region_count(place.kind))
        value = self.value(place.kind)
        self.is_returning = False
        if self.releases:
            if owns(place.kind):
                held = self.declare(place.kind, value)
                self.moved.add(held.key)
                value = Twin(held.text, held.text)
            self.release(place)
        elif owns(place.kind) and place.through == "mut" and not region_count(place.kind):
            held = self.declare(place.kind, value)
            self.moved.add(held.key)
            value = Twin(held.text, held.text)
            self.emit(f"drop_{mangle(place.kind)}({place.text});", "")
        operator = "+=" if place.kind == INT and self.rng.random() < 0.3 else "="
        self.emit(f"{place.text} {operator} {value.c};", f"{place.text} {operator} {value.rust};")
        self.hand_loans_to(place)
        self.moved = {key for key in self.moved if not key.startswith(place.key)}

    def show(self) -> None:
        through_borrow = self.rng.random() < 0.6
        place = self.pick(lambda place: place.kind == INT
                          and (place.through != "own" or not through_borrow), self.is_whole)
        self.emit(f"show({place.text if place else 0});")

    def call_statement(self) -> None:
        if not self.callees:
            return
        callee = self.rng.choice(self.callees)
        call = self.call(callee)
        if callee.result and (owns(callee.result) or self.rng.random() < 0.8):
            self.declare(callee.result, call)
        else:
            self.emit(call.c + ";", call.rust + ";")

    def drop(self) -> None:
        place = self.pick(lambda place: owns(place.kind) and place.through != "mut",
                          lambda place: self.is_whole(place) and place.through == "own"
                          and self.is_in_this_loop(place), True)
        if place:
            self.emit(f"drop_{mangle(place.kind)}({place.text});")
            self.moved.add(place.key)

    def condition(self, may_read: bool) -> str:
        place = self.pick(lambda place: place.kind == INT, self.is_whole)
        if may_read and place and self.rng.random() < 0.3:
            return f"({place.text} > 4)"
        return "(flip() > 0)"

    def block(self, size: int, may_leave: bool) -> bool:
        """Tells whether its end is reached."""
        self.scopes.append([])
        self.statements(size)
        leaves = may_leave and self.rng.random() < 0.3
        if leaves and self.loops and self.rng.random() < 0.7:
            self.release_scopes(self.loops[-1])
            self.emit(self.rng.choice(["break;", "continue;"]))
        elif leaves:
            self.leave_function()
        else:
            self.release_scopes(len(self.scopes) - 1)
        ending = [variable[0].key for variable in self.scopes.pop()]
        self.stale |= {loan.holder for loan in self.loans if loan.holder and self.rng.random() < 0.8
                       and any(overlap(key, loan.key) for key in ending)}
        self.hand_loans_to(None)
        return not leaves

    def compound(self, size: int) -> None:
        form = self.rng.choice(["if", "if", "else", "while", "scope"])
        before = set(self.moved)
        if form == "while":
            self.emit(f"while {self.condition(not self.releases)} {{")
            self.loops.append(len(self.scopes))
            self.block(size, False)
            self.loops.pop()
            self.moved |= before
        elif form == "scope":
            self.emit("{")
            self.block(size, False)
        else:
            self.emit(f"if {self.condition(True)} {{")
            goes_on = self.block(size, True)
            after, self.moved = self.moved if goes_on else set(), before
            if form == "else":
                self.emit("} else {")
                self.block(self.rng.randint(1, size), False)
            self.moved |= after
        self.emit("}")

    def statements(self, count: int) -> None:
        simple = [self.let, self.assign, self.show, self.call_statement, self.drop]
        while count > 0:
            size = self.rng.randint(1, min(count, 5))
            if len(self.scopes) < 5 and self.rng.random() < 0.2:
                self.compound(size)
                count -= size
            else:
                self.rng.choices(simple, [5, 5, 4, 2, 1])[0]()
                self.hand_loans_to(None)
                count -= 1


def random_function(rng: random.Random, name: str, callees: list[Prototype],
                    releases: bool = False) -> Function:
    writer = Writer(rng, random_prototype(rng, name), callees, releases)
    writer.statements(rng.randint(2, 14))
    return writer.finish()

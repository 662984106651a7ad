"""The types and prototypes of generated programs, spelled in both C and Rust."""
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Optional


class Twin(NamedTuple):
    """The same code in both languages."""
    c: str
    rust: str


class Type(NamedTuple):
    kind: str  # int, own, ref, mut, array, or a struct's name
    target: Optional["Type"] = None


INT = Type("int")
POINT, PAIR, HOLDER, TREE = Type("Point"), Type("Pair"), Type("Holder"), Type("Tree")
VIEW, EDIT, NEST, DEEP = Type("View"), Type("Edit"), Type("Nest"), Type("Deep")
POINTERS = ("own", "ref", "mut")
ARRAY_LENGTH = 3

STRUCTS: dict[str, dict[str, Type]] = {
    "Point": {"x": INT, "y": INT},
    "Pair": {"a": POINT, "items": Type("array", POINT)},
    "Holder": {"item": Type("own", INT), "at": POINT},
    "Tree": {"left": HOLDER, "right": Type("own", HOLDER), "n": INT},
    "View": {"r": Type("ref", INT), "p": Type("ref", POINT), "n": INT},
    "Edit": {"m": Type("mut", INT), "r": Type("ref", INT)},
    "Nest": {"v": VIEW, "e": EDIT, "item": Type("own", INT)},
    "Deep": {"v": Type("mut", VIEW), "n": INT},
}


def parts(kind: Type) -> list[Type]:
    return [kind.target] if kind.target else list(STRUCTS.get(kind.kind, {}).values())


def is_borrow(kind: Type) -> bool:
    return kind.kind in ("ref", "mut")


@cache
def region_count(kind: Type) -> int:
    if kind.target:
        return is_borrow(kind) + region_count(kind.target)
    return int(any(map(region_count, parts(kind))))


@cache
def owns(kind: Type) -> bool:
    return kind.kind == "own" or (not is_borrow(kind) and any(map(owns, parts(kind))))


@cache
def is_copied(kind: Type) -> bool:
    return kind.kind == "ref" or (kind.kind not in POINTERS and all(map(is_copied, parts(kind))))


def mangle(kind: Type) -> str:
    return kind.kind.lower() + (f"_{mangle(kind.target)}" if kind.target else "")


def c_type(kind: Type) -> str:
    # No `const`: the checker, not the compiler, is to reject a write through a shared borrow.
    return f"{c_type(kind.target)} *tn_{kind.kind}" if kind.target else kind.kind


def rust_type(kind: Type, lifetimes: Iterator[str] | None = None) -> str:
    def lifetime() -> str:
        return next(lifetimes) if lifetimes else "'_"

    if kind.target is None:
        name = "i32" if kind == INT else kind.kind
        return f"{name}<{lifetime()}>" if region_count(kind) else name
    if is_borrow(kind):
        return f"&{lifetime()} {'mut ' * (kind.kind == 'mut')}{rust_type(kind.target, lifetimes)}"
    inner = rust_type(kind.target, lifetimes)
    return f"Box<{inner}>" if kind.kind == "own" else f"[{inner}; {ARRAY_LENGTH}]"


def struct_definitions() -> Twin:
    c, rust = [], []
    for name, fields in STRUCTS.items():
        members = " ".join(f"{c_type(kind.target)} {member}[{ARRAY_LENGTH}];"
                           if kind.kind == "array" and kind.target else f"{c_type(kind)} {member};"
                           for member, kind in fields.items())
        c.append(f"typedef struct {{ {members} }} {name};\n")
        same = iter(lambda: "'a", "")
        members = ", ".join(f"{member}: {rust_type(kind, same)}" for member, kind in fields.items())
        derive = "#[derive(Clone, Copy)] " * is_copied(Type(name))
        rust.append(f"{derive}pub struct {rust_type(Type(name), same)} {{ {members} }}\n")
    return Twin("".join(c), "".join(rust))


@dataclass
class Prototype:
    """Parameter i is called `p{i}`. A lender is (i, is_inner), as in `tn_from(*p1)`."""
    name: str
    parameters: list[Type]
    result: Type | None = None
    lenders: list[tuple[int, bool]] | None = None  # of the result; None for the default
    stores: dict[int, int] = field(default_factory=dict)  # what parameter i's target may borrow

    def c(self) -> str:
        written = ""
        if self.lenders is not None:
            names = ", ".join(f"{'*' * is_inner}p{i}" for i, is_inner in self.lenders)
            written = f" tn_from({names or 'static'})"
        parameters = ", ".join(
            f"{c_type(kind)}{f' tn_from(p{self.stores[i]})' if i in self.stores else ''} p{i}"
            for i, kind in enumerate(self.parameters))
        result = c_type(self.result) if self.result else "void"
        return f"{result}{written} {self.name}({parameters or 'void'})"

    def rust(self) -> str:
        regions = [[f"'p{i}_{r}" for r in range(region_count(kind))]
                   for i, kind in enumerate(self.parameters)]
        declared = [region for group in regions for region in group]
        bounds = [f"{longer}: {shorter}" for i, lender in self.stores.items()
                  for longer in regions[lender] for shorter in regions[i][1:]]
        result = ""
        if self.result:
            result = " -> " + rust_type(self.result, iter(["'r"]))
        if self.result and region_count(self.result):
            declared.append("'r")
            everyone = [(i, False) for i in range(len(regions))]
            bounds += [f"{longer}: 'r"
                       for i, is_inner in (everyone if self.lenders is None else self.lenders)
                       for longer in regions[i][is_inner:]]
        parameters = ", ".join(f"mut p{i}: {rust_type(kind, iter(regions[i]))}"
                               for i, kind in enumerate(self.parameters))
        where = f" where {', '.join(bounds)}" if bounds else ""
        return f"pub fn {self.name}<{', '.join(declared)}>({parameters}){result}{where}"


BOXED = [INT, POINT, HOLDER, VIEW]
DROPPED = [Type("own", kind) for kind in BOXED] + [HOLDER, TREE, NEST]

BASICS = [Prototype("flip", [], INT), Prototype("show", [INT])]
BASICS += [Prototype(f"box_{mangle(kind)}", [kind], Type("own", kind)) for kind in BOXED]
BASICS += [Prototype(f"drop_{mangle(kind)}", [kind]) for kind in DROPPED]

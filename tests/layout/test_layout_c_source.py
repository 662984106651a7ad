"""Reading C source: known cases, generated structs against the compilers, and bad input."""
import csv
import itertools
import json
import os
import random

import pytest
from layout_support import (COMPILERS, INPUTS, compile_text, facts, places, refused, report, run,
                            types_of)

SEEDS = range(int(os.environ.get("TENURE_LAYOUT_SEEDS", 1)))
STRUCTS_PER_SEED = 150
INTEGERS = {"char": 8, "short": 16, "int": 32, "long": 64}
SCALARS = [*INTEGERS, "char", "float", "double", "long double", "void *", "_Complex float",
           "__int128", "_Bool", "_Atomic int"]
PAIR = "struct pair { char a; long b; char c; };\n"


def random_field(rng, name, earlier):
    kind = rng.random()
    if kind < 0.3:
        type = rng.choice(list(INTEGERS))
        return f"unsigned {type} {name}:{rng.randint(1, INTEGERS[type])};"
    if kind < 0.38:
        return f"_Alignas({rng.choice([8, 16, 32])}) {rng.choice(list(INTEGERS))} {name};"
    type = rng.choice(earlier if earlier and kind < 0.48 else SCALARS)
    return f"{type} {name}{f'[{rng.randint(1, 7)}]' * (kind > 0.8)};"


class Struct:
    def __init__(self, rng, name, earlier):
        self.name = name
        self.fields = [random_field(rng, f"f{i}", earlier) for i in range(rng.randint(2, 5))]
        self.tail = f"{rng.choice(list(INTEGERS))} tail[];" * (rng.random() < 0.1)
        self.pack = rng.choice([1, 2, 4]) if rng.random() < 0.1 else None
        self.attribute = "__attribute__((aligned(16)))" * (rng.random() < 0.05)

    def text(self, name, fields):
        text = f"struct {self.attribute} {name} {{ {' '.join(fields)} {self.tail} }};\n"
        return f"#pragma pack({self.pack})\n{text}#pragma pack()\n" if self.pack else text

    def probe(self):
        """Prints the struct's facts, finding each bit-field by setting all its bits."""
        type = f"struct {self.name}"
        steps = [f'printf("%zu %zu", sizeof({type}), _Alignof({type}));']
        for i, field in enumerate(self.fields):
            steps.append(f'{{ {type} s; memset(&s, 0, sizeof s); s.f{i}--; '
                         f'bits("f{i}", &s, sizeof s); }}' if ":" in field else
                         f'printf(" f{i}@%zu", offsetof({type}, f{i}));')
        steps += [f'printf(" tail@%zu", offsetof({type}, tail));'] * bool(self.tail)
        return " ".join(steps) + ' puts("");\n'


PROBE = r"""
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include "generated.h"
static void bits(const char *name, const void *object, size_t size) {
    size_t first = 0, count = 0;
    for (size_t i = 0; i < size * 8; i++)
        if (((const unsigned char *)object)[i / 8] >> i % 8 & 1 && !count++)
            first = i;
    printf(" %s@bit%zu+%zu", name, first, count);
}
"""


def generate(seed, folder):
    rng = random.Random(seed)
    structs, nestable = [], []
    for index in range(STRUCTS_PER_SEED):
        structs.append(Struct(rng, f"s{index}", nestable[:15]))
        nestable += [f"struct s{index}"] * (not structs[-1].tail and not structs[-1].pack)
    text = "".join(struct.text(struct.name, struct.fields) for struct in structs)
    (folder / "generated.h").write_text(text)
    return structs


def output_of(folder, compiler, declarations, statements):
    (folder / "probe.c").write_text(f"{PROBE}{declarations}int main(void) {{{statements}}}")
    run(compiler, "-w", "probe.c", "-o", "probe", cwd=folder)
    return run(folder / "probe").splitlines()


def both_readings(tenure, folder, compiler):
    binary = compile_text(folder, "types.c", '#include "generated.h"\n', compiler=compiler)
    return {"source": types_of(tenure, "generated.h"), "DWARF": types_of(tenure, binary)}


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("seed", SEEDS)
def test_layouts_equal_the_compilers(tenure, tmp_path, seed, compiler):
    structs = generate(seed, tmp_path)
    answers = output_of(tmp_path, compiler, "", "".join(struct.probe() for struct in structs))
    wrong = []
    for origin, types in both_readings(tenure, tmp_path, compiler).items():
        for struct, answer in zip(structs, answers, strict=True):
            size, align, offsets = facts(types[struct.name])
            if origin == "DWARF" and struct.pack:  # which DWARF does not record
                align = answer.split()[1]
            if f"{size} {align} {offsets}" != answer:
                wrong.append(f"{origin}: {struct.text('', struct.fields)}"
                             f"{size} {align} {offsets}, not {answer}")
    assert not wrong, f"{len(wrong)} wrong:\n" + "\n".join(wrong[:10])


def count_moves(order):
    """The fields that stay are a longest increasing subsequence."""
    longest = []
    for i, field in enumerate(order):
        longest.append(1 + max((longest[j] for j in range(i) if order[j] < field), default=0))
    return len(order) - max(longest)


@pytest.mark.parametrize("seed", SEEDS)
def test_best_size_and_moves_are_the_least_over_all_orders(tenure, tmp_path, seed):
    structs = generate(seed, tmp_path)
    declarations, statements = "", ""
    for struct in structs:
        orders = list(itertools.permutations(struct.fields))
        names = [f"{struct.name}_{i}" for i in range(len(orders))]
        declarations += "".join(map(struct.text, names, orders))
        sizes = ", ".join(f"sizeof(struct {name})" for name in names)
        declarations += f"size_t {struct.name}[] = {{{sizes}, 0}};\n"
        statements += f'for (size_t *s = {struct.name}; *s; s++) printf("%zu ", *s); puts("");'
    answers = output_of(tmp_path, "gcc", declarations, statements)
    wrong = []
    for origin, types in both_readings(tenure, tmp_path, "gcc").items():
        for struct, answer in zip(structs, answers, strict=True):
            sizes = [int(size) for size in answer.split()]
            orders = itertools.permutations(range(len(struct.fields)))
            least = min(zip(sizes, map(count_moves, orders)))
            found = types[struct.name]["best_size"], types[struct.name].get("moves", 0)
            if found != least and not (origin == "DWARF" and struct.pack):
                wrong.append(f"{origin}: {struct.text('', struct.fields)}{found}, not {least}")
    assert not wrong, f"{len(wrong)} wrong:\n" + "\n".join(wrong[:10])


def test_known_cases(tenure):
    with open(INPUTS / "expected.tsv") as table:
        rows = [row for row in csv.reader(table, delimiter="\t")
                if row[0].endswith((".c", ".h")) and "clang" in row[2]]
    types = types_of(tenure, *{INPUTS / row[0] for row in rows})
    assert len(rows) > 20
    for _, name, _, size, align, offsets in rows:
        assert facts(types[name.removeprefix("struct ")]) == (int(size), int(align), offsets)


@pytest.mark.parametrize("target, size, offsets", [
    ("x86_64-linux-gnu", 32, "c@0 d@8 l@16 p@24"), ("i686-linux-gnu", 20, "c@0 d@4 l@12 p@16"),
    ("thumbv7em-none-eabi", 24, "c@0 d@8 l@16 p@20"), ("avr", 11, "c@0 d@1 l@5 p@9"),
    ("x86_64-pc-windows-msvc", 32, "c@0 d@8 l@16 p@24")])
def test_target(tenure, tmp_path, target, size, offsets):
    (tmp_path / "a.h").write_text("struct s { char c; double d; long l; void *p; };")
    type = types_of(tenure, "a.h", "--target", target)["s"]
    assert (type["size"], places(type)) == (size, offsets)


def test_unknown_target(tenure, tmp_path):
    (tmp_path / "a.h").write_text(PAIR)
    refused(tenure("layout", "a.h", "--target", "no-such-machine"), "no-such-machine")


def test_database_flags_and_filters(tenure, tmp_path):
    (tmp_path / "both.h").write_text("struct sized { char bytes[N]; };")
    for name in "ab":
        (tmp_path / f"{name}.c").write_text(f'#include "both.h"\nstruct {name} {{ int x; }};')
    (tmp_path / "compile_commands.json").write_text(json.dumps([
        {"directory": str(tmp_path), "file": f"{name}.c", "command": f"cc -DN={n} -c {name}.c"}
        for name, n in [("a", 3), ("b", 5)]]))
    for arguments in [["-p", "."], ["."], ["compile_commands.json"]]:
        types = report(tenure, *arguments)["types"]
        listed = sorted((type["name"], type["size"]) for type in types)
        assert listed == [("a", 4), ("b", 4), ("sized", 3), ("sized", 5)]
    assert list(types_of(tenure, "-p", ".", "b.c")) == ["b"]
    assert types_of(tenure, "both.h", "--", "-DN=7")["sized"]["size"] == 7


def test_names_and_system_types(tenure, tmp_path):
    (tmp_path / "a.c").write_text("""#include <time.h>
        typedef struct tag { union { int i; char c; }; struct { char a; long b; } in; } alias;
        typedef struct { int x; } bare;
        void f(void) { struct local { char c; } l; }""")
    assert sorted(types_of(tenure, "a.c")) == ["bare", "local", "tag", "tag::in"]
    asked = types_of(tenure, "a.c", "-t", "struct timespec", "-t", "alias")
    assert {name: type["size"] for name, type in asked.items()} == {"timespec": 16, "alias": 24}


def test_source_and_binary_do_not_differ(tenure, tmp_path):
    binary = compile_text(tmp_path, "a.c", (INPUTS / "bitfields.c").read_text())
    assert tenure("layout", "--diff", "a.c", binary).returncode == 0


def test_a_file_with_errors_is_named_and_the_rest_is_shown(tenure, tmp_path):
    (tmp_path / "good.c").write_text(PAIR)
    (tmp_path / "bad.c").write_text('#include "gone.h"\nstruct doubtful { int x; };')
    for options in [[], ["--type", "pair"]]:
        result = tenure("layout", "good.c", "bad.c", *options)
        assert result.returncode == 2
        assert "pair" in result.stdout and "doubtful" not in result.stdout
        assert "bad.c:1: 'gone.h' file not found; give -I" in result.stderr


def test_nothing_to_show(tenure, tmp_path):
    (tmp_path / "empty.c").write_text("int x;")
    (tmp_path / "folder").mkdir()
    refused(tenure("layout", "empty.c"), "no type")
    refused(tenure("layout", "missing.c"), "missing.c", "No such file")
    refused(tenure("layout", "folder"), "no C file")
    refused(tenure("layout", "-p", "folder"), "compile_commands.json")

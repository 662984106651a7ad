"""Reading binaries: every way of storing DWARF, C++ and Rust, and files that cannot be read."""
import csv
import random
import shutil

import pytest
from layout_support import (COMPILERS, INPUTS, compile_text, facts, needs_rustc, places, refused,
                            report, run, types_of)

with open(INPUTS / "expected.tsv") as table:
    EXPECTED = list(csv.reader(table, delimiter="\t"))[1:]
RECORD = next((int(size), int(align), offsets)
              for file, _, _, size, align, offsets in EXPECTED if file == "record.h")
UNITS = [INPUTS / "unit_a.c", INPUTS / "unit_b.c"]
CPP_COMPILERS = ["g++", "clang++-19"]


@pytest.mark.parametrize("flags", ["-gdwarf-5", "-gdwarf-4 -fdebug-types-section"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_known_cases(tenure, tmp_path, compiler, flags):
    for file in sorted({row[0] for row in EXPECTED}):
        if file == "atomic_members.c" and "dwarf-4" in flags:
            continue  # DWARF 4 cannot say _Atomic
        source = INPUTS / ("unit_a.c" if file == "record.h" else file)
        run(compiler, *flags.split(), "-c", source, "-o", tmp_path / "case.o",
            *["-std=c++20"] * file.endswith(".cpp"))
        types = types_of(tenure, "case.o")
        for _, name, agreeing, size, align, offsets in (row for row in EXPECTED if row[0] == file):
            if compiler[:3] in agreeing:
                assert facts(types[name.removeprefix("struct ")]) == (int(size), int(align),
                                                                      offsets)


def test_best_sizes_of_known_cases(tenure, tmp_path):
    run("gcc", "-g", "-c", INPUTS / "reorder.c", INPUTS / "bitfields.c", cwd=tmp_path)
    types = types_of(tenure, "reorder.o", "bitfields.o")
    best = dict(plain=16, over_aligned=64, fill_aligned=32, arrays=32, flex=16, pack2=14, simd=48,
                cplx=12, holds_packed=10, only_typedef=16, no_long=12, one_bitfield=16,
                scattered=24, zero_width=5)
    assert {name: types[name]["best_size"] for name in best} == best
    assert "unnamed bit-fields" in types["zero_width"]["caveat"]
    assert (types["plain"]["padding"], types["flags"]["padding"]) == (16, 5)


def assert_has_both_units(tenure, binary):
    types = report(tenure, binary)["types"]
    assert sorted(type["name"] for type in types) == ["only_b", "record"]
    record = next(type for type in types if type["name"] == "record")
    assert facts(record) == RECORD
    assert (record["file"].rpartition("/")[2], record["line"]) == ("record.h", 2)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("flags", [
    "-gdwarf-2", "-gdwarf-4", "-gdwarf-5 -gdwarf64", "-g -shared -fPIC", "-g -gz", "-g -r -gz",
    "-g -Wl,--compress-debug-sections=zlib-gnu", "-g -Wl,--compress-debug-sections=zstd",
    "-gdwarf-4 -gsplit-dwarf", "-gdwarf-5 -gsplit-dwarf", "-gdwarf-5 -fdebug-types-section",
    "-gdwarf-4 -fdebug-types-section -gsplit-dwarf",
    "-gdwarf-5 -fdebug-types-section -gsplit-dwarf"])
def test_ways_of_storing(tenure, tmp_path, compiler, flags):
    run(compiler, "-g", *flags.split(), *UNITS, "-o", "program", cwd=tmp_path)
    assert_has_both_units(tenure, "program")


def test_link_time_optimisation(tenure, tmp_path):
    run("gcc", "-g", "-flto", "-c", *UNITS, cwd=tmp_path)
    run("gcc", "-g", "-flto", "unit_a.o", "unit_b.o", "-o", "program", cwd=tmp_path)
    assert_has_both_units(tenure, "program")
    assert_has_both_units(tenure, "unit_b.o")


@pytest.mark.parametrize("mode", ["rcs", "rcsT"])
def test_archives(tenure, tmp_path, mode):
    run("gcc", "-g", "-c", UNITS[0], cwd=tmp_path)
    run("gcc", "-g", "-c", UNITS[1], "-o", "a member with a long name.o", cwd=tmp_path)
    run("gcc", "-c", INPUTS / "frames.c", cwd=tmp_path)
    run("ar", mode, "library.a", *tmp_path.glob("*.o"), cwd=tmp_path)
    assert_has_both_units(tenure, "library.a")
    assert tenure("layout", "library.a").stderr.endswith("frames.o\n")


@pytest.mark.parametrize("flags", [["-flto"], ["--target=x86_64-windows"],
                                   ["--target=arm64-apple-macos"]], ids=str)
@pytest.mark.parametrize("form", ["gnu", "bsd"])
def test_a_member_that_cannot_be_read_is_named(tenure, tmp_path, flags, form):
    plain = compile_text(tmp_path, "a plain member.c", "struct a { int x; } a;")
    other = compile_text(tmp_path, "b.c", "struct b { int x; } b;", *flags, compiler="clang-19")
    run("llvm-ar-19", f"--format={form}", "rcS", "library.a", plain, other, cwd=tmp_path)
    result = tenure("layout", "library.a", "--type", "a")
    assert result.returncode == 2 and "struct a:" in result.stdout
    assert "skipped library.a(b.o)" in result.stderr


@pytest.mark.parametrize("machine", ["avr", "msp430", "hexagon", "mips64", "sparcv9", "powerpc",
                                     "riscv32", "loongarch64", "s390x", "ve", "lanai", "bpf"])
def test_an_object_of_any_machine_is_read_rightly_or_refused(tenure, tmp_path, machine):
    binary = compile_text(tmp_path, "a.c", "struct rec { char a; long b; char c; } r;",
                          f"--target={machine}", compiler="clang-19")
    result = tenure("layout", binary)
    if result.returncode:
        refused(result, "cannot be relocated")
    else:
        assert [field["name"] for field in types_of(tenure, binary)["rec"]["fields"]] == list("abc")


def test_a_machine_whose_alignments_are_not_known_is_said(tenure, tmp_path):
    run("gcc", "-g", *UNITS, "-o", "program", cwd=tmp_path)
    with (tmp_path / "program").open("r+b") as program:
        program.seek(18)
        program.write((42).to_bytes(2, "little"))
    assert "does not know ELF machine 42" in tenure("layout", "program").stderr


@pytest.mark.parametrize("compiler, version", [("gcc", 4), ("clang-19", 4), ("clang-19", 5)])
def test_package_of_split_units(tenure, tmp_path, compiler, version):
    run(compiler, f"-gdwarf-{version}", "-gsplit-dwarf", "-c", *UNITS, cwd=tmp_path)
    run(compiler, "unit_a.o", "unit_b.o", "-o", "program", cwd=tmp_path)
    run("llvm-dwp-19", "unit_a.dwo", "unit_b.dwo", "-o", "elsewhere.dwp", cwd=tmp_path)
    shutil.copy(tmp_path / "unit_a.dwo", tmp_path / "unit_b.dwo")
    refused(tenure("layout", "program"), "unit_b.dwo", "another build")
    (tmp_path / "unit_b.dwo").unlink()
    refused(tenure("layout", "program"), "unit_b.dwo", "missing", "-gsplit-dwarf")
    (tmp_path / "elsewhere.dwp").rename(tmp_path / "program.dwp")
    assert_has_both_units(tenure, "program")


@pytest.mark.parametrize("flags", [[], ["--dwarf-5"]])
def test_dwz(tenure, tmp_path, flags):
    for name in "first", "second":
        run("gcc", "-g", *UNITS, "-o", name, cwd=tmp_path)
        run("gcc", "-g", "-shared", INPUTS / "reorder.c", "-o", f"other-{name}", cwd=tmp_path)
    run("dwz", *flags, "-m", "common.debug", "first", "second", "other-first", "other-second",
        cwd=tmp_path)
    assert_has_both_units(tenure, "first")
    (tmp_path / "common.debug").unlink()
    refused(tenure("layout", "first"), "common.debug", "dwz")


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_debuglink(tenure, tmp_path, build_id):
    run("gcc", "-g", f"-Wl,--build-id={build_id}", *UNITS, "-o", "program", cwd=tmp_path)
    run("objcopy", "--only-keep-debug", "program", "program.debug", cwd=tmp_path)
    run("objcopy", "--strip-debug", "--add-gnu-debuglink=program.debug", "program", cwd=tmp_path)
    assert_has_both_units(tenure, "program")
    run("gcc", "-g", "-shared", INPUTS / "reorder.c", "-o", "program.debug", cwd=tmp_path)
    refused(tenure("layout", "program"), "program.debug", "another build")


def test_build_id(tenure):
    library = run("gcc", "-print-file-name=libc.so.6").strip()
    assert facts(types_of(tenure, library, "--type", "struct iovec")["iovec"]) == (
        16, 8, "iov_base@0 iov_len@8")


@pytest.mark.parametrize("other", ["long b; char a;", "char a; char b[8]; long :0;",
                                   "char a; _Alignas(8) int b;"])
def test_layouts_that_share_name_size_and_place_are_both_listed(tenure, tmp_path, other):
    (tmp_path / "twin.h").write_text("struct twin { FIELDS } __attribute__((aligned(8)));\n")
    objects = [compile_text(tmp_path, f"unit{i}.c", '#include "twin.h"', f"-DFIELDS={fields}")
               for i, fields in enumerate(["char a; long b;", other, "char a; long b;"])]
    run("gcc", "-shared", *objects, "-o", "both.so", cwd=tmp_path)
    for options in [], ["--type", "twin"]:
        assert [type["size"] for type in report(tenure, "both.so", *options)["types"]] == [16, 16]


def test_names_of_unnamed_types(tenure, tmp_path):
    binary = compile_text(tmp_path, "names.c", """typedef const struct { int a; } by_typedef;
        struct outer { struct { char c; long l; } member; union { int i; char d; }; };
        struct { short s; } table[2];
        typedef struct tagged { int t; } tagged_t;""")
    types = types_of(tenure, binary)
    assert set(types) == {"by_typedef", "outer", "outer::member", "(anonymous at names.c:3)",
                          "tagged"}
    assert places(types["outer"]["fields"][1]["layout"]) == "i@0 d@0"
    assert list(types_of(tenure, binary, "--type", "tagged_t")) == ["tagged_t"]


@pytest.mark.parametrize("flags", ["-g", "-gdwarf-4 -fdebug-types-section"])
@pytest.mark.parametrize("compiler", CPP_COMPILERS)
def test_classes(tenure, tmp_path, compiler, flags):
    run(compiler, *flags.split(), INPUTS / "classes.cpp", "-o", tmp_path / "classes")
    types = types_of(tenure, "classes")
    for line in run(tmp_path / "classes").splitlines()[1:]:
        name, size, align, offsets = line.split("\t")
        assert facts(types[name]) == (int(size), int(align), offsets.strip()), name
    assert [field["size"] for field in types["Pointers"]["fields"]] == [1, 8, 16, 8]
    assert [field["offset"] for field in types["Diamond"]["fields"]
            if "vtable" in field["name"]] == [0, 16, 32]
    assert (types["Wasteful"]["size"], types["Wasteful"]["best_size"]) == (48, 40)
    assert types["Guarded"]["false_sharing"] == [{"first": "lock", "second": "count", "align": 64}]
    assert "only declared" in types["Texts"]["caveat"]


@pytest.mark.parametrize("compiler", CPP_COMPILERS)
def test_class_defined_in_another_unit(tenure, tmp_path, compiler):
    head = "namespace n { struct Key { virtual void f(); int id; }; }\n"
    (tmp_path / "user.cpp").write_text(head + "struct User : n::Key { char c; n::Key k; } user;")
    (tmp_path / "home.cpp").write_text(head + "void n::Key::f() {} int main() {}")
    run(compiler, "-g", "user.cpp", "home.cpp", "-o", "program", cwd=tmp_path)
    assert facts(types_of(tenure, "program")["User"]) == (32, 8, "id@8 c@12 k@16")


def test_local_classes_are_qualified(tenure, tmp_path):
    run("g++", "-g", "-c", INPUTS / "same_name.cpp", cwd=tmp_path)
    assert set(types_of(tenure, "same_name.o")) == {"net::Config", "disk::Config", "f::Local"}
    assert len(types_of(tenure, "same_name.o", "--type", "Config")) == 2


@needs_rustc
def test_rust_enums_wide_pointers_and_futures(tenure, tmp_path):
    run("rustc", "--edition=2021", "-g", INPUTS / "enums_and_futures.rs", cwd=tmp_path)
    types = {name.removeprefix("enums_and_futures::"): type
             for name, type in types_of(tenure, "enums_and_futures").items()}
    assert [places(variant) for variant in types["Shape"]["variants"]] == ["", "0@4", "w@8 h@16"]
    assert "Shape::Rect" not in types
    assert facts(types["Wide"]) == (40, 8, "s@0 d@16 o@32")
    assert places(types["&str"]) == "data_ptr@0 length@8"
    outer = types["outer::{async_fn_env#0}"]
    awaited = outer["variants"][3]["fields"][0]
    assert (outer["size"], awaited["size"]) == (1003, 1002)
    assert awaited["type"] == "enums_and_futures::inner::{async_fn_env#0}"


def test_files_that_cannot_be_read(tenure, tmp_path):
    run("gcc", *UNITS, "-o", "bare", cwd=tmp_path)
    run("gcc", "-g1", *UNITS, "-o", "lines", cwd=tmp_path)
    run("gcc", "-g", *UNITS, "-o", "whole", cwd=tmp_path)
    run("clang-19", "-g", "-flto", "-c", UNITS[0], "-o", "bitcode.o", cwd=tmp_path)
    run("ar", "rc", "bare.a", "bare", cwd=tmp_path)
    whole = (tmp_path / "whole").read_bytes()
    for name, content in {"half": whole[:len(whole) // 2], "stub": whole[:20], "empty": b"",
                          "notes": b"hello", "program.exe": b"MZ\0\0"}.items():
        (tmp_path / name).write_bytes(content)
    for name, words in {
            "bare": "no debug information; compile it with -g", "lines": "rather than -g1",
            "bitcode.o": "-flto", "bare.a": "-g", "half": "cut off", "stub": "cut off",
            "empty": "is empty", "notes": "not an ELF", "program.exe": "Windows",
            "absent": "No such file"}.items():
        refused(tenure("layout", name), name, words)
    refused(tenure("layout", "whole", "--type", "nothing"), "nothing")


@pytest.mark.parametrize("command", [["g++", "-g"], ["clang++-19", "-g", "-fdebug-types-section"]])
def test_damaged_entries_are_refused_or_read(tenure, tmp_path, command):
    sources = [INPUTS / name for name in ("base_before_vptr.cpp", "same_name.cpp", "bitfields.c")]
    run(*command, "-w", "-shared", "-fPIC", "-Wl,-z,muldefs",
        "-D_Bool=bool", *sources, "-o", "whole", cwd=tmp_path)
    whole = (tmp_path / "whole").read_bytes()
    spans = [(int(words[3], 16), int(words[4], 16))
             for line in run("readelf", "-SW", tmp_path / "whole").splitlines()
             if ".debug_" in line for words in [line.partition("]")[2].split()]]
    generator = random.Random(1)
    statuses = set()
    for _ in range(100):
        damaged = bytearray(whole)
        for start, size in generator.choices(spans, k=3):
            damaged[start + generator.randrange(size)] = generator.randrange(256)
        (tmp_path / "damaged").write_bytes(damaged)
        result = tenure("layout", "--all", "damaged")
        assert result.stdout if result.returncode == 0 else result.stderr
        statuses.add(result.returncode)
    assert statuses == {0, 2}

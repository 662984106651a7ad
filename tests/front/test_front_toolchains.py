"""A file is read as the compiler that the database names reads it."""
import json
import re
import subprocess

import pytest

from front_support import database, dump, functions, refusal, results, write

VALUE = "int f(void) { return VALUE; }\n"
M4 = "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb"
MACROS = """__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __STDC_VERSION__ __OPTIMIZE__ __PIC__
    __OPTIMIZE_SIZE__ __NO_INLINE__ _OPENMP __clang__ __llvm__ __FAST_MATH__ __SANITIZE_ADDRESS__
    __SSP_STRONG__ __EXCEPTIONS __STDC_HOSTED__ __AVX2__ __ARM_SIZEOF_MINIMAL_ENUM __linux__
    __CHAR_UNSIGNED__ __STRICT_ANSI__ __SIZEOF_LONG__ __SSP__""".split()
FACTS = ["sizeof(enum { A })", "_Generic((int32_t)0, int: 1, long: 2)", "sizeof(int_fast16_t)",
         "_Generic(UINT32_C(0), unsigned: 1, unsigned long: 2)", "sizeof(long double)"]


def project(folder, command, text, **files):
    write(folder, {"a.c": text, "compile_commands.json": database(folder, command), **files})


def warnings(tenure, *arguments, **options):
    result = tenure("check", "--format", "json", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return [warning["message"] for warning in json.loads(result.stdout)["warnings"]]


@pytest.mark.parametrize("compiler", [
    "cc", "gcc -O2 -fopenmp -fstack-protector-strong -fexceptions", "gcc -Os -fPIC -std=c11",
    "gcc -Ofast -mavx2 -fsanitize=address", "gcc -O2 -O0 -fopenmp -fno-openmp", "clang-19 -O1",
    "aarch64-linux-gnu-gcc -O2", M4, f"{M4} -Os -fno-short-enums"])
def test_the_compiler_agrees(tenure, tmp_path, compiler):
    head = "#include <stdint.h>\n" + "".join(
        f"#ifdef {name}\n#define M{name} {name}\n#else\n#define M{name} -1\n#endif\n"
        for name in MACROS)
    facts = [f"M{name}" for name in MACROS] + FACTS
    project(tmp_path, f"{compiler} -c a.c", head + "".join(
        f"long f{i}(void) {{ return {fact}; }}\n" for i, fact in enumerate(facts)))
    values = results(dump(tenure))
    assert len(values) == len(facts)
    claims = "".join(f'_Static_assert({fact} == {value}, "{fact}");\n'
                     for fact, value in zip(facts, values))
    subprocess.run([*compiler.split(), "-fsyntax-only", "-xc", "-"], input=head + claims,
                   text=True, check=True)


@pytest.mark.parametrize("compiler, expression, value", [
    ("gcc-15", "__GNUC__ * 1000000 + __STDC_VERSION__", 15202311),
    ("gcc-15 -std=c99", "__STDC_VERSION__", 199901),
    ("/gone/gcc-4.8", "__GNUC__ * 10 + __GNUC_MINOR__", 48),
    ("gcc-7", "__STDC_VERSION__", 201112),
    ("clang-16", "__clang_major__", 16),
    ("kit/bin/gcc", "__GNUC__ * 10 + __GNUC_MINOR__", 133),
    ("cd kit && env A=1 ../masks/gcc", "__clang__ + 0", None),
    ("/bin/sh libtool --mode=compile c99", "__STDC_VERSION__", 199901),
    ("icx -xCORE-AVX2 -qopenmp", "(__INTEL_LLVM_COMPILER > 0) + __AVX2__ + (_OPENMP > 0)", 3),
    ("clang-cl /nologo /D A=1 /DB#2 -DC=4 /Iinc /FIforced.h /J /c", "A+B+C+D+_WIN32+(char)-1", 271),
    ("clang-cl --target=x86_64-pc-windows-msvc /std:c11 /c --", "sizeof(long)", 4),
])
def test_compilers_that_are_not_run(tenure, tmp_path, compiler, expression, value):
    machine = subprocess.check_output(["gcc", "-dumpmachine"], text=True).strip()
    project(tmp_path, f"{compiler} a.c", f"#define VALUE {expression}\n{VALUE}", **{
        "kit/bin/gcc": "", f"kit/lib/gcc/{machine}/13.3.0/include/omp.h": "", "masks/ccache": "",
        "inc/forced.h": "#define D 8\n"})
    (tmp_path / "masks/gcc").symlink_to("ccache")
    if value is None:
        assert "undeclared identifier '__clang__'" in refusal(tenure).stderr
    else:
        assert results(dump(tenure)) == [value]


HEADERS = """assert complex cpuid ctype fcntl fenv float immintrin inttypes libintl limits math omp
    netinet/in pthread quadmath setjmp signal stdalign stdarg stdatomic stdio stdlib string syslog
    tgmath threads unistd wchar""".split()


@pytest.mark.parametrize("compiler", ["gcc", "gcc-15", "gcc -O2 -D_FORTIFY_SOURCE=2 -fopenmp"])
def test_the_systems_headers_parse_as_gccs(tenure, tmp_path, compiler):
    glib = subprocess.check_output(["pkg-config", "--cflags", "glib-2.0"], text=True).strip()
    own = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    project(tmp_path, f"{compiler} -D_GNU_SOURCE {glib} -I{own} a.c",
            "".join(f"#include <{name}.h>\n" for name in [*HEADERS, "glib"]) + """
            int f(atomic_int *p, double x, _Float64 y) {
                return atomic_load(p) + isnan(x) + sqrt(y) + __builtin_add_overflow_p(*p, 1, 0);
            }""")
    assert warnings(tenure) == []


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
@pytest.mark.parametrize("flags, first_line", [("-O2 -D_FORTIFY_SOURCE=2", ""),
                                               ("-O2", "#define _FORTIFY_SOURCE 2")])
def test_fortification_changes_no_finding(tenure, tmp_path, compiler, flags, first_line):
    text = first_line + """
        #define _GNU_SOURCE
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        void made(void) { char *p; if (asprintf(&p, "x") >= 0) puts(p); }
        void shown(char *p) { free(p); printf("%s", p); }
        void copied(char *p, char *q) { free(p); memcpy(q, p, 1); }
        void asked(void) { puts(getcwd(0, 0)); }"""
    reports = []
    for command in (f"{compiler} a.c", f"{compiler} {flags} a.c"):
        project(tmp_path, command, text)
        reports.append(tenure("check", "--format", "line").stdout)
    assert reports[0] == reports[1] and reports[0].count(": error: ") == 4


def test_what_only_gcc_can_parse(tenure, tmp_path):
    nested = "#ifndef __clang__\nstatic int g(void) { int h(void) { return 0; } }\n#endif\n"
    project(tmp_path, "gcc a.c", '#include "a.h"\nvoid f(void) {}\n', **{"a.h": nested})
    assert ["a.h offers to gcc" in text for text in warnings(tenure)] == [True]
    project(tmp_path, "gcc a.c", nested)
    assert "a.c:2" in refusal(tenure).stderr
    assert warnings(tenure, "--", "-fgnuc-version=4.2.1") == []


def test_a_call_that_would_fail_the_build_ends_no_path(tenure, tmp_path):
    project(tmp_path, "gcc -O2 a.c", """
        __attribute__((noreturn, error("not constant"))) void refuse(void);
        int f(int n) { if (!__builtin_constant_p(n)) refuse(); return 7; }""")
    assert results(dump(tenure)) == [7]


@pytest.mark.parametrize("command, said", [
    ("gcc -fplugin=x.so -fno-tree-vrp -mindirect-branch=thunk", ["-fplugin=x.so"]),
    ("gcc -mfuture -march=future -std=future -mavx2", ["-march=future", "-mfuture", "-std=future"]),
    (f"{M4} -fcf-protection --specs=nosys.specs -specs=nano.specs", ["-specs=nano.specs"]),
    ("/gone/odd-one-elf-gcc-9", ["--target=odd-one-elf"]),
    ("/gone/gcc", ["/gone/gcc"]),
    ("xlc -c", ["xlc"]),
])
def test_what_is_dropped_or_assumed_is_said_once(tenure, tmp_path, command, said):
    write(tmp_path, {"a.c": "", "b.c": "", "compile_commands.json":
                     database(tmp_path, f"{command} a.c", f"{command} b.c")})
    for arguments in ([], ["-p", ".", "b.c"]):
        texts = warnings(tenure, *arguments)
        assert sorted(re.search("`(.*?)`", text)[1] for text in texts) == said


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
@pytest.mark.parametrize("build, files", [
    ("meson setup b && ninja -C b", {
        "meson.build": "project('a', 'c')\nexecutable('a', 'a.c', c_pch: 'pch/all.h')\n"}),
    ("cmake -GNinja -B b && cd b && ninja && ninja -t compdb -x > compile_commands.json", {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(a C)\n"
        "add_custom_command(OUTPUT g.c COMMAND cp ../a.c g.c DEPENDS a.c)\n"
        "add_custom_target(copy ALL DEPENDS g.c)\n"
        "add_executable(a a.c)\ntarget_precompile_headers(a PRIVATE pch/all.h)\n"}),
], ids=["meson", "cmake"])
def test_builds_with_a_precompiled_header(tenure, tmp_path, compiler, build, files):
    write(tmp_path, {"a.c": "int main(void) { return VALUE; }\n",
                     "pch/all.h": "enum { VALUE = 7 };\n", **files})
    subprocess.run(f"export CC={compiler}; {build}", shell=True, cwd=tmp_path, check=True,
                   capture_output=True)
    assert results(dump(tenure, "-p", "b")) == [7] and warnings(tenure, "-p", "b") == []


def test_steps_that_compile_nothing_are_passed_over(tenure, tmp_path):
    entries = json.loads(database(tmp_path, "wc -c a.c", ": && gcc -DVALUE=7 a.c", "cp -u t.c"))
    entries[1]["command"] += " && touch -DVALUE=8"
    entries.append({"directory": str(tmp_path), "command": "", "file": "a.c"})
    write(tmp_path, {"a.c": VALUE, "t.c": "@TEMPLATE@",
                     "compile_commands.json": json.dumps(entries)})
    assert results(dump(tenure)) == [7]


def test_the_arguments_of_sparse(tenure, tmp_path):
    project(tmp_path, "cc -DVALUE=1 a.c", VALUE, **{"inc/k.h": "#define VALUE __aarch64__ + K\n"})
    ir = dump(tenure, *"""-D__linux__ -Wbitwise -Wno-return-void --arch=arm64 -mlittle-endian -m64
        -Wp,-MMD,.a.o.d -nostdinc -I ./inc -include k.h -std=gnu11 -fno-PIE -O2 -pipe -g
        --param=allow-store-data-races=0 --param x=1 -DK=6 a.c""".split())
    assert results(ir) == [7] and functions(ir) == ["f"]
    assert not (tmp_path / ".a.o.d").exists()

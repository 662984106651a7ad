"""--memory: static data, stack frames and locals."""
import json

import pytest
from layout_support import COMPILERS, INPUTS, compile_text, refused, report, run

PROGRAM = """
#include <alloca.h>
char zeroed[4000];
int filled[300] = {1};
const short constant[70] = {2};
_Thread_local long own[9];
__attribute__((noinline)) void use(void *p) { __asm__ volatile("" :: "r"(p) : "memory"); }
__attribute__((noinline)) void grows(int n) { use(alloca(n)); use(0); }
__attribute__((noinline)) long work(long count) {
    char buffer[200];
    static int calls;
    long total = 0;
    for (long i = 0; i < count; i++) { use(buffer); total += buffer[i] + calls++; }
    return total;
}
int main(int argc, char **argv) { grows(argc); return work(argc); }
"""


def by_name(items):
    return {item["name"]: item for item in items}


def build(folder, compiler, *flags):
    (folder / "program.c").write_text(PROGRAM)
    run(compiler, "-g", *flags, "program.c", "-o", "program", cwd=folder)
    return folder / "program"


def test_static_data(tenure, tmp_path):
    memory = report(tenure, "--memory", build(tmp_path, "gcc"))
    assert [tuple(symbol.values()) for symbol in memory["symbols"][:4]] == [
        ("zeroed", 4000, ".bss"), ("filled", 1200, ".data"), ("constant", 140, ".rodata"),
        ("own", 72, ".tbss")]
    sections = by_name(memory["sections"])
    assert [sections[name]["kind"] for name in (".bss", ".data", ".rodata", ".tbss", ".text")] == [
        "zeroed", "data", "read-only", "thread-local", "code"]
    assert "        4000  zeroed (.bss)\n" in tenure("layout", "--memory", "program").stdout


@pytest.mark.parametrize("flags", ["-O2", "-O0", "-O2 -fno-omit-frame-pointer",
                                   "-O2 -fno-asynchronous-unwind-tables", "-O2 -gsplit-dwarf"])
def test_frames_equal_gccs_stack_usage(tenure, tmp_path, flags):
    build(tmp_path, "gcc", "-fstack-usage", *flags.split())
    frames = by_name(report(tenure, "--memory", "program")["frames"])
    for line in next(tmp_path.glob("*.su")).read_text().splitlines():
        place, size, kind = line.split("\t")
        frame = frames[place.rpartition(":")[2]]
        assert frame["dynamic"] == (kind == "dynamic"), line
        assert frame["dynamic"] or frame["size"] == int(size), line


@pytest.mark.parametrize("compiler, fixed", [("gcc", 1024), ("clang-19", 1008)])
def test_red_zone_and_variable_length_arrays(tenure, tmp_path, compiler, fixed):
    run(compiler, "-g", "-O2", INPUTS / "frames.c", "-o", "frames", cwd=tmp_path)
    frames = report(tenure, "--memory", "frames")["frames"]
    assert (frames[0]["name"], frames[0]["size"]) == ("fixed", fixed)
    assert [frame["name"] for frame in frames if frame["dynamic"]] == ["variable"]
    assert by_name(frames)["leaf"]["red_zone"] >= 100


@pytest.mark.parametrize("compiler", COMPILERS)
def test_locals(tenure, tmp_path, compiler):
    def locals_of(level):
        program = build(tmp_path, compiler, level)
        return by_name(report(tenure, "--function", "work", program)["functions"][0]["locals"])

    assert {name: local["place"] for name, local in locals_of("-O0").items()} == dict(
        count="stack", buffer="stack", total="stack", i="stack", calls="static")
    optimised = locals_of("-O2")
    assert (optimised["count"]["place"], optimised["total"]["place"]) == ("register", "register")
    assert "rdi" in optimised["count"]["registers"]
    assert optimised["buffer"]["size"] == 200 and -300 < optimised["buffer"]["offset"] <= -208


def test_cpp_names_are_readable(tenure, tmp_path):
    (tmp_path / "a.cpp").write_text("""namespace n { char table[999]; struct S { int f(); }; }
        int n::S::f() { return 0; } int main() { return n::S().f(); }""")
    run("g++", "-g", "a.cpp", cwd=tmp_path)
    memory = report(tenure, "--memory", "a.out")
    assert memory["symbols"][0]["name"] == "n::table"
    assert set(by_name(memory["frames"])) == {"n::S::f", "main"}


def test_what_cannot_be_shown(tenure, tmp_path):
    refused(tenure("layout", "--function", "absent", build(tmp_path, "gcc")), "`absent`")
    refused(tenure("layout", "--memory", build(tmp_path, "gcc", "-g0")), "-g")


CALLS = {
    "main.c": """void middle(void); int even(int); void (*hook)(void);
        static void leaf(void) { volatile char small[16]; small[0] = 0; }
        int main(int n, char **v) { leaf(); hook(); middle(); return even(n); }""",
    "other.c": """int puts(const char *);
        static __attribute__((noinline)) void leaf(void) { char big[4000] = ""; puts(big); }
        void middle(void) { char some[100] = ""; leaf(); puts(some); }
        int odd(int n);
        int even(int n) { volatile char pad[200]; return n ? odd(n - 1) + pad[0] : 1; }""",
    "odd.c": "int even(int); int odd(int n) { return n ? even(n - 1) * 3 : 0; }"}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_call_chains_and_recursions(tenure, tmp_path, level):
    frames = {}
    for name, text in CALLS.items():
        usage = compile_text(tmp_path, name, text, level, "-fstack-usage").with_suffix(".su")
        for line in usage.read_text().splitlines():
            frames[line.split("\t")[0].rpartition(":")[2]] = int(line.split("\t")[1])
    (tmp_path / "compile_commands.json").write_text(json.dumps([
        {"directory": str(tmp_path), "file": name, "command": f"cc {level} -MD -c {name}"}
        for name in CALLS]))
    files = sorted(tmp_path.iterdir())
    memory = report(tenure, "--memory", "-p", ".", "--stack", 65536)
    assert sorted(tmp_path.iterdir()) == files

    chain = memory["deepest_chain"]
    assert [frame["name"] for frame in chain["frames"]] == ["main", "middle", "leaf"]
    assert chain["size"] == frames["main"] + frames["middle"] + frames["leaf"]
    [recursion] = memory["recursions"]
    assert sorted(recursion["cycle"]) == ["even", "odd"]
    assert recursion["turns"] == 65536 // (frames["even"] + frames["odd"])
    assert (memory["indirect_callers"], memory["outside_functions"]) == (["main"], ["puts"])
    text = tenure("layout", "--memory", "-p", ".", "other.o").stdout
    assert all(title in text for title in ["Sections", "Deepest call chain", "overflows after"])


def test_call_chains_that_cannot_be_found(tenure, tmp_path):
    (tmp_path / "bad.c").write_text("int x = ;")
    (tmp_path / "data.c").write_text("int x;")
    refused(tenure("layout", "--memory", "bad.c"), "cannot compile", "bad.c:1")
    refused(tenure("layout", "--memory", "data.c"), "no function")
    refused(tenure("layout", "--memory", "data.c", "--target", "no-such"), "no-such-gcc")
    refused(tenure("layout", "--function", "f", "data.c"), "binary")

"""--memory: static data, stack frames and locals."""
import pytest
from layout_support import COMPILERS, INPUTS, refused, report, run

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

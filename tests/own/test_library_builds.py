"""libtenure's own tests, built as users build: with other compilers, levels and targets."""
import shutil
import subprocess
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent
ROOT = TESTS.parent
SOURCES = [path for folder in ("heap", "own", "cycle", "gc")
           for path in sorted((ROOT / "lib" / folder).glob("*.c")) if path.name != "malloc.c"]
CROSS = "aarch64-linux-gnu-gcc"


def run(*command, **options):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          timeout=600, **options)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Compiles the library once for each target, as the build folder's may be sanitized."""
    libraries = {}

    def compile_c(compiler, *arguments, cwd):
        result = run(compiler, "-g", "-D_GNU_SOURCE", "-pthread", "-I", ROOT / "include",
                     "-I", TESTS / "own" / "inputs", *arguments, cwd=cwd)
        assert result.returncode == 0, result.stderr

    def build_program(source, compiler, *flags):
        if not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        target = (CROSS if compiler == CROSS else "gcc", *{"-fsanitize=thread"}.intersection(flags))
        if target not in libraries:
            libraries[target] = tmp_path_factory.mktemp("library") / "library.o"
            compile_c(*target, "-O1", "-g0", "-r", *SOURCES, "-o", libraries[target], cwd=ROOT)
        folder = tmp_path_factory.mktemp("program")
        compile_c(compiler, *flags, TESTS / source, libraries[target], cwd=folder)
        return folder / "a.out"

    return build_program


def assert_passes(*command):
    result = run(*command)
    assert (result.returncode, result.stdout) == (0, "passed\n"), result.stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
@pytest.mark.parametrize("level", ["-O0", "-O1", "-Os", "-O3"])
def test_collected_locals_stay_valid_at_any_level(build, compiler, level):
    assert_passes(build("gc/test_gc.c", compiler, level))


@pytest.mark.parametrize("source, only", [("own/test_threads.c", ""), ("own/test_sync.c", ""),
                                          ("gc/test_gc.c", "thread"),
                                          ("cycle/test_cycles.c", "thread")])
def test_threads_do_not_race(build, source, only):
    program = build(source, "gcc", "-O1", "-fsanitize=thread", f'-DONLY_TESTS_NAMED="{only}"')
    assert_passes("setarch", "-R", program)


@pytest.mark.parametrize("source", ["own/test_counted.c", "own/test_threads.c", "own/test_wide.c",
                                    "own/test_collections.c", "cycle/test_cycles.c",
                                    "gc/test_gc.c"])
def test_on_aarch64(build, source):
    """Without a limit, qemu spends seconds on each collected heap's reserved addresses."""
    program = build(source, CROSS, "-O2", "-static")
    assert_passes("prlimit", f"--as={4 << 30}", "qemu-aarch64", program)


@pytest.mark.parametrize("misuse", ["past-the-end", "after-reset"])
def test_address_sanitizer_sees_inside_an_arena(build, misuse):
    program = build("own/inputs/programs.c", "gcc", "-fsanitize=address")
    assert "use-after-poison" in run(program, misuse).stderr


def test_leak_sanitizer_sees_what_collected_objects_own(build):
    assert_passes(build("own/inputs/programs.c", "gcc", "-fsanitize=address"), "collected")


def test_the_collector_is_quiet_under_valgrind(build):
    program = build("own/inputs/programs.c", "gcc", "-O1")
    assert_passes("valgrind", "--error-exitcode=9", program, "collected")


def test_a_collected_heap_opens_under_an_address_limit(build):
    program = build("own/inputs/programs.c", "gcc", "-O1")
    assert_passes("sh", "-c", 'ulimit -v 200000 && exec "$0" collected', program)


def test_dropping_a_long_list_takes_no_memory(build):
    before, after = map(int, run(build("own/inputs/long_list.c", "gcc", "-O1")).stdout.split())
    assert after < before * 1.05


def test_the_environment_asks_for_a_report_of_cycles(build):
    result = run(build("own/inputs/programs.c", "gcc"), "cycle", env={"TENURE_CYCLES": "report"})
    line = "tenure: {} Child.parent -> Parent.children -> Child\n"
    assert result.stderr == (line.format("1 leaked cycle (3 values):")
                             + line.format("2 leaked cycles (6 values):"))

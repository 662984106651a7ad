"""`tenure run`: passing through, refusing, reporting and the quarantine."""
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

INPUTS = Path(__file__).parent / "inputs"
MODES = pytest.mark.parametrize("mode", [[], ["--report"], ["--quarantine"]], ids=str)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run programs")

    def build(source, *flags):
        program = folder / "".join([Path(source).stem, *flags])
        if not program.exists():
            subprocess.run(["g++" if source.endswith(".cpp") else "gcc", "-g", "-w", "-fno-builtin",
                            "-D_GNU_SOURCE", "-pthread", *flags, INPUTS / source, "-o", program],
                           check=True)
        return program

    return build


@pytest.fixture
def report(tenure, tmp_path):
    def run(*command):
        tenure("run", "--report", "--format=json", "--output=report.json", "--", *command)
        return json.loads((tmp_path / "report.json").read_text())

    return run


def marked_lines(source, pattern):
    lines = enumerate((INPUTS / source).read_text().splitlines(), 1)
    return {found[1]: number for number, line in lines if (found := re.search(pattern, line))}


@MODES
def test_streams_arguments_and_status_pass_through(tenure, mode, tmp_path):
    script = 'cat; printf "[%s]" "$@"; echo oops >&2; exit 7'
    result = tenure("run", *mode, "--", "sh", "-c", script, "sh", "--report", "--", "a b",
                    input="in", env={"TMPDIR": str(tmp_path)})
    assert (result.returncode, result.stdout) == (7, "in[--report][--][a b]")
    assert result.stderr.startswith("oops\n") if "--report" in mode else result.stderr == "oops\n"
    assert not list(tmp_path.iterdir())


@MODES
def test_a_signal_reaches_the_command_and_its_death_shows(build_folder, mode):
    command = [build_folder / "tenure", "run", *mode, "sh", "-c", "echo; exec sleep 100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        child.stdout.readline()
        child.terminate()
        assert child.stdout.read() == b""
        assert child.wait() == -signal.SIGTERM


@MODES
def test_the_whole_malloc_family_is_replaced(tenure, built, mode):
    result = tenure("run", *mode, "--", built("family.c"))
    assert result.stdout == ("libtenure-watch.so\n" if mode else "libtenure-malloc.so\n")


@MODES
def test_new_and_delete_are_checked(tenure, built, mode):
    correct = tenure("run", *mode, "--", built("operators.cpp"))
    assert (correct.returncode, correct.stdout) == (0, "handled 1\n")
    faulty = tenure("run", *mode, "--", built("operators.cpp"), "twice")
    assert faulty.returncode == -signal.SIGABRT
    assert faulty.stderr.startswith("tenure: invalid free of 0x")


@pytest.mark.parametrize("mode", [[], ["--report"]], ids=str)
@pytest.mark.parametrize("allocator", ["libjemalloc.so.2", "libtcmalloc_minimal.so.4"])
def test_the_new_of_another_allocator_is_checked_in_a_child(tenure, built, mode, allocator):
    program = built("operators.cpp", "-Wl,--no-as-needed", f"-l:{allocator}")
    result = tenure("run", *mode, "--", "sh", "-c", '"$0" && exec "$0" twice', program)
    assert (result.returncode, result.stdout) == (-signal.SIGABRT, "handled 1\n")
    assert result.stderr.startswith("tenure: invalid free of 0x")


@pytest.mark.parametrize("mode", [[], ["--report"]], ids=str)
@pytest.mark.parametrize("sanitizer", ["address", "leak"])
def test_a_sanitized_child_runs_on_its_own_malloc(tenure, built, mode, sanitizer):
    program = built("figures.c", f"-fsanitize={sanitizer}")
    assert tenure("run", *mode, "--", "sh", "-c", '"$0" _exit', program).returncode == 0


@pytest.mark.parametrize("mode", [[], ["--report"]], ids=str)
def test_forks_among_busy_threads(tenure, built, mode):
    program = built("../../heap/inputs/hardships.c")
    for hardship in ["forks", "forks-beside-streams", "forks-in-handler"]:
        assert tenure("run", *mode, "--", program, hardship).returncode == 0


@pytest.mark.parametrize("flag, reason", [
    ("-static", "statically linked"), ("-static-pie", "statically linked"),
    ("-fsanitize=address", "sanitizer"), ("-Wl,--defsym=malloc=main", "its own malloc")])
def test_a_program_that_would_not_be_checked_is_refused(tenure, built, flag, reason):
    result = tenure("run", "--", built("stale.c", flag), "none", 1)
    assert (result.returncode, result.stdout) == (2, "")
    assert reason in result.stderr


def test_a_script_is_judged_by_its_interpreter(tenure, built, tmp_path):
    shutil.copy(built("stale.c", "-static"), tmp_path / "interpreter")
    script = tmp_path / "script"
    script.write_text("#! ./interpreter none\n")
    script.chmod(0o755)
    assert "interpreter `./interpreter` is statically linked" in tenure("run", script).stderr


def test_a_setuid_program_is_refused(tenure, built, tmp_path):
    program = "/usr/bin/passwd"
    if os.getuid() == 0:
        program = shutil.copy(built("family.c"), tmp_path)
        os.chown(program, 1, 1)
        os.chmod(program, 0o4755)
    if os.statvfs(program).f_flag & os.ST_NOSUID:
        pytest.skip("this file system ignores setuid")
    result = tenure("run", "--", program, "--help")
    assert result.returncode == 2
    assert "is setuid" in result.stderr


@pytest.mark.parametrize("arguments, status, message", [
    ([], 2, "name a command"), (["--"], 2, "name a command"), (["--what", "true"], 2, "--what"),
    (["--format=xml", "true"], 2, "json or sarif"), (["--quarantine-size=0", "true"], 2, "from 1"),
    (["--output=no/file", "true"], 2, "cannot write"), (["--output=/dev/full", "true"], 2, "space"),
    (["--report", "no-such-program"], 127, "no-such-program"), (["/etc/passwd"], 126, "denied")])
def test_mistakes_are_named(tenure, arguments, status, message):
    result = tenure("run", *arguments, env={"LC_ALL": "C"})
    assert result.returncode == status
    assert message in result.stderr


@pytest.mark.parametrize("flags", [["-O0"], ["-O2"], ["-O2", "-no-pie", "-gdwarf-4"]], ids=str)
def test_exactly_the_lost_blocks_are_reported_at_their_lines(report, built, flags):
    process, = report(built("holders.c", *flags))["processes"]
    expected = marked_lines("holders.c", r"/\* lost (\d+)")
    stacks = {str(leak["bytes"]): leak["stack"] for leak in process["unreachable"]["stacks"]}
    assert set(stacks) == set(expected)
    for size, stack in stacks.items():
        frame = next(frame for frame in stack if frame["function"] != "make")
        assert (frame["file"], frame["line"]) == (str(INPUTS / "holders.c"), expected[size])
        assert stack[-1]["function"] == "main" or size == "1006"
    assert sum(leak["indirect_blocks"] for leak in process["unreachable"]["stacks"]) == 1
    assert process["threads"] == 4


@pytest.mark.parametrize("ending", ["return", "_exit", "kill", "fork"])
def test_the_figures_are_exact_however_the_program_ends(report, built, ending):
    summary = report(built("figures.c"), ending)
    process, *children = summary["processes"]
    assert (process["peak_bytes"], process["live_bytes"]) == (900_000, 9 * 900 + 5000)
    assert (process["allocations"], process["live_blocks"]) == (1001, 10)
    assert process["size_classes"] == [
        {"size": 1024, "blocks": 1000, "requested_bytes": 900_000, "held_bytes": 16 * 65536}]
    assert [stack["bytes"] for stack in process["peak_stacks"]] == [900_000]
    assert [child["peak_bytes"] for child in children] == [2_013_100] * (ending == "fork")
    assert summary["minor_page_faults"] > 0
    if ending == "kill":
        assert (summary["signal"], process["unreachable"]) == (signal.SIGKILL, None)
    else:
        assert process["unreachable"]["blocks"] == 0
        assert 1_000_000 < process["main_stack_bytes"] < 1_020_000


def test_the_text_report_covers_children_and_tames_their_names(tenure, built, tmp_path):
    shutil.copy(built("holders.c", "-O0"), tmp_path / "a\x1b[2J\udce9")
    text = tenure("run", "--report", "--", "sh", "-c", "./a*; true").stderr
    line = marked_lines("holders.c", r"/\* lost (\d+)")["1001"]
    frame = f"lose_inlined at {INPUTS}/holders.c:{line}"
    assert f"1001 bytes in 1 block, allocated in\n    {frame}\n" in text
    assert "Memory of ./a?[2J" in text
    for heading in ["peak", "live at exit", "size class", "page faults", "high-water mark"]:
        assert heading in text


def test_the_report_includes_the_blocks_of_a_linked_libtenure(report, tmp_path):
    root = INPUTS.parents[2]
    heap = (root / "lib/heap").glob("*.c")
    subprocess.run(["gcc", "-w", "-D_GNU_SOURCE", "-I", root / "include", *heap,
                    root / "tests/heap/inputs/faults.c", "-o", tmp_path / "linked"], check=True)
    process, = report("./linked", "leak")["processes"]
    assert process["unreachable"]["bytes"] == 200


@pytest.mark.parametrize("misuse, size", [
    ("write", 24), ("write", 5000), ("write", 1 << 20), ("write", 100 << 20),
    ("write-after-realloc", 24), ("write-then-churn", 24), ("free-again", 24)])
def test_the_quarantine_tells_the_story_of_a_stale_pointer(tenure, built, misuse, size):
    result = tenure("run", "--quarantine", "--", built("stale.c"), misuse, size)
    assert result.returncode == -signal.SIGABRT
    assert re.match(f"tenure: (write after free at|invalid free of) {result.stdout.strip()}:",
                    result.stderr)
    for event, line in marked_lines("stale.c", r"/\* (\w+) \*/").items():
        if event != "detected" or misuse == "free-again":
            assert f"  {event} in\n    main at {INPUTS}/stale.c:{line}\n" in result.stderr


@pytest.mark.parametrize("size", [24, 100 << 20])
def test_the_quarantine_is_silent_about_a_correct_program(tenure, built, size):
    result = tenure("run", "--quarantine", "--", built("stale.c"), "none", size)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif("TENURE_TEST_CPYTHON" not in os.environ,
                    reason="takes a minute: set TENURE_TEST_CPYTHON, with libpython3.11-testsuite")
def test_cpython_passes_its_own_tests_of_threads_fork_and_containers(tenure):
    suites = ["thread", "threading", "threading_local", "threadedtempfile", "queue", "fork1",
              "wait3", "wait4", "list", "tuple", "dict", "set", "deque", "bytes", "array", "heapq",
              "collections", "ordered_dict", "weakref", "gc"]
    # A shell has its background jobs ignore SIGINT, which test_threading needs.
    result = tenure("run", "--", "env", "--default-signal=INT", "/usr/bin/python3", "-m", "test",
                    *(f"test_{suite}" for suite in suites), env={"PYTHONMALLOC": "malloc"})
    assert f"All {len(suites)} tests OK" in result.stdout, result.stdout + result.stderr

"""`tenure run` as a test gate: its status, suppressions, signals, descriptors and SARIF."""
import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "inputs/gated.c"
LINES = {found[1]: number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
         if (found := re.search(r"/\* (\w+) \*/", line))}
LEAKED = 23


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("gated programs") / "gated"
    subprocess.run(["gcc", "-g", "-w", "-fno-builtin", "-pthread", SOURCE, "-o", path], check=True)
    return path


@pytest.fixture
def gate(tenure):
    return lambda *arguments, **options: tenure("run", "--fail-on-leak", *arguments, **options)


def test_a_clean_run_is_silent_and_keeps_its_status(gate, program):
    for command, status in [([program], 0), (["sh", "-c", "exit 77"], 77)]:
        result = gate("--descriptors", *command)
        assert (result.returncode, result.stderr) == (status, "")


@pytest.mark.parametrize("script", ['exec "$0" lose', '"$0" lose; true', '"$0" fork lose',
                                    '"$0" fork lose _exit', '"$0" lose fork _exit'])
def test_a_leak_in_any_process_fails_the_run_once(gate, program, script):
    result = gate("sh", "-c", script, program)
    assert result.returncode == LEAKED
    assert result.stderr.count(f"lose_list at {SOURCE}:{LINES['lose']}\n") == 1
    assert "tenure: 1 leak\n" in result.stderr


def test_a_child_that_misuses_the_heap_fails_the_run(gate, program):
    assert gate(program, "fork", "misuse").returncode == LEAKED


def test_what_was_not_searched_is_not_clean(gate, program, tmp_path):
    killed = gate("sh", "-c", '"$0" kill; true', program)
    assert killed.returncode == 0
    assert "1 process did not reach the search" in killed.stderr
    assert gate("env", "-u", "LD_PRELOAD", program, "lose").returncode == 2
    assert gate(program, "kill").returncode == -signal.SIGKILL


@pytest.mark.parametrize("number, words, status", [
    (signal.SIGTERM, ["lose"], LEAKED), (signal.SIGINT, ["lose"], LEAKED),
    (signal.SIGTERM, ["lose", "handle"], LEAKED), (signal.SIGTERM, [], -signal.SIGTERM)])
def test_a_server_is_searched_as_it_is_stopped(build_folder, program, number, words, status):
    command = [build_folder / "tenure", "run", "--fail-on-leak", "--format=json", program]
    with subprocess.Popen([*command, *words, "serve"], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as server:
        server.stdout.readline()
        server.send_signal(number)
        text = server.communicate(timeout=60)[1]
    summary, _ = json.JSONDecoder().raw_decode(text, text.index("{\n"))
    process, = summary["processes"]
    assert (server.returncode, summary["signal"], process["stopped_by"]) == (status, number, number)
    assert process["unreachable"]["bytes"] == (90 if words else 0)


def test_descriptors_and_streams_are_traced_to_their_lines(gate, program, tmp_path):
    assert gate(program, "open").returncode == 0
    with open(SOURCE) as inherited:
        result = gate("--descriptors", "--format=json", "-o", "out", program, "open", "fork",
                      pass_fds=[inherited.fileno()])
    assert result.returncode == LEAKED
    assert "a stream on /dev/zero, opened in\n" in result.stderr
    parent, child = json.loads((tmp_path / "out").read_text())["processes"]
    found = {next(frame["line"] for frame in item["stack"] if frame.get("file") == str(SOURCE)):
             (item["target"].split(":")[0], item["stream"]) for item in parent["left_open"]}
    assert found == {LINES["descriptor"]: ("/dev/null", False), LINES["pipe"]: ("pipe", False),
                     LINES["stream"]: ("/dev/zero", True), LINES["folder"]: ("/", False)}
    assert child["left_open"] == []


def entry(*lines, kind="Memcheck:Leak"):
    return "\n".join(["{", "name", kind, *lines, "}", ""])


@pytest.mark.parametrize("text, matches", [
    ("leak:lose_li", True), ("\ufeff# why\r\n\r\n leak:^lose_*t$\r\n", True),
    ("leak:gated.c", True), ("leak:programs*/gated$", True), ("leak:^ose_list", False),
    ("leak:lose$", False), ("leak:valgrind", False),
    (entry("fun:calloc", "fun:lose_list", "fun:main"), True), (entry("...", "fun:ma?n"), True),
    (entry("fun:*alloc", "obj:*/gated"), True), (entry("fun:calloc", "fun:main"), False),
    (entry("fun:lose_list"), False), (entry("...", f"src:gated.c:{LINES['lose']}"), True),
    (entry("...", "src:gated.c:1"), False), (entry("match-leak-kinds: reachable", "..."), False),
    (entry("write(buf)", "...", kind="Memcheck:Param"), False)])
def test_suppressions(gate, program, tmp_path, text, matches):
    (tmp_path / "known").write_text(text)
    result = gate("--suppressions=known", program, "lose")
    assert result.returncode == (0 if matches else LEAKED)
    assert ("1 suppressed" in result.stderr) == matches


def test_the_suppressions_that_valgrind_writes_match_just_their_leaks(gate, program, tmp_path):
    log = subprocess.run(["valgrind", "-q", "--leak-check=full", "--gen-suppressions=all", program,
                          "text"], capture_output=True, text=True).stderr
    (tmp_path / "known").write_text("".join(re.findall(r"^\{.*?^\}\n", log, re.M | re.S)))
    assert gate("--suppressions=known", program, "text").returncode == 0
    assert "1 leak, 2 suppressed" in gate("--suppressions=known", program, "text", "lose").stderr


@pytest.mark.parametrize("text, message", [
    ("\nrace:x", "known:2: expected `leak:"), ("leak:", "known:1: "), ("{\nname\n", "a kind"),
    (entry("func:x"), "known:4: expected `fun:`"), (entry(), "a frame"),
    (entry("...")[:-2], "expected `}`")])
def test_a_bad_suppression_is_named_before_the_run(gate, tmp_path, text, message):
    (tmp_path / "known").write_text(text)
    result = gate("--suppressions=known", "echo", "ran")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_sarif_has_each_leak_and_fault_at_its_line(tenure, program, tmp_path):
    (tmp_path / "known").write_text("leak:leave_open")
    tenure("run", "--format=sarif", "--descriptors", "--suppressions=known", "-o", "%p.sarif",
           "sh", "-c", '"$0" lose open; "$0" misuse; true', program)
    log, = tmp_path.glob("[0-9]*.sarif")
    run, = json.loads(log.read_text())["runs"]
    places = {result["ruleId"]: result["locations"][0]["physicalLocation"]
              for result in run["results"]}
    assert len(run["results"]) == 2
    assert {rule: place["region"]["startLine"] for rule, place in places.items()} == {
        "leak": LINES["lose"], "invalid-free": LINES["misuse"]}
    assert places["leak"]["artifactLocation"]["uri"].endswith("inputs/gated.c")


def test_it_wraps_the_tests_of_meson_and_ctest(build_folder, tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    shutil.copy(SOURCE, tmp_path)
    (tmp_path / "meson.build").write_text(
        "project('p', 'c')\nprogram = executable('gated', 'gated.c', c_args: '-w')\n"
        "test('tidy', program)\ntest('leaky', program, args: 'lose')\n")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.15)\nproject(p C)\nenable_testing()\n"
        "add_executable(gated gated.c)\nadd_test(NAME tidy COMMAND gated)\n"
        "add_test(NAME leaky COMMAND gated lose)\n")
    wrapper = [str(build_folder / "tenure"), "run", "--fail-on-leak", "--"]
    run("meson", "setup", "m")
    log = run("meson", "test", "-C", "m", "--wrapper", " ".join(f"'{word}'" for word in wrapper))
    assert re.search(r"tidy +OK", log) and re.search(r"leaky +FAIL .* 23", log)
    run("cmake", "-B", "c", "-DCMAKE_CROSSCOMPILING_EMULATOR=" + ";".join(wrapper))
    run("cmake", "--build", "c")
    log = run("ctest", "--test-dir", "c")
    assert re.search(r"tidy \.+ +Passed", log) and re.search(r"leaky \.+\*+Failed", log)

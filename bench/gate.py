"""`tenure run` beside valgrind as the wrapper of real test suites, under Meson and CTest.

Arguments are the suites to run; by default all. cJSON leaks nothing, so `cjson-leaking` is a copy
from which one release is deleted. Leaks are compared for each test program, in bytes and blocks.
"""
import json
import re
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

from bench.corpus import prepare
from bench.measure import BUILD, BenchError, Measurement, Row, measure, progress, scratch

GATE = [str(BUILD / "tenure"), "run", "--fail-on-leak"]
VALGRIND = ["valgrind", "--leak-check=full", "--error-exitcode=23",
            "--errors-for-leak-kinds=definite"]
# jose's other tests take minutes under valgrind: they search for primes, or start many processes.
JOSE_TESTS = ["alg_hash", "alg_encr", "alg_comp", "api_jws", "issue75"]

Suite = Callable[[list[str]], Measurement]  # runs the tests under a wrapper, or under none
Leaks = dict[str, tuple[int, int]]  # bytes and blocks, for each program


def fresh_copy(project: str, case: str) -> tuple[Path, Path]:
    """The folders for its source and for its build."""
    shutil.rmtree(scratch("gate", case))
    source = scratch("gate", case) / "src"
    shutil.copytree(prepare(project).source, source, symlinks=True)
    return source, source.with_name("build")


def jose(case: str) -> Suite:
    source, build = fresh_copy("jose", case)
    measure(["meson", "setup", build, source])
    measure(["ninja", "-C", build])
    return lambda wrapper: measure(
        ["meson", "test", "-C", build, "--no-rebuild", "--timeout-multiplier=10", *JOSE_TESTS,
         *(["--wrapper", shlex.join(wrapper)] if wrapper else [])], statuses=None)


def cjson(case: str) -> Suite:
    source, build = fresh_copy("cjson", case)
    if case == "cjson-leaking":
        library, release = source / "cJSON.c", "global_hooks.deallocate(item->string);"
        library.write_text(library.read_text().replace(release, "", 1))
    configure: list[str | Path] = ["cmake", "-S", source, "-B", build, "-DENABLE_CJSON_UTILS=ON",
                                   "-DCMAKE_BUILD_TYPE=Debug", "-DENABLE_CUSTOM_COMPILER_FLAGS=OFF"]
    measure(configure)
    measure(["cmake", "--build", build])

    def run_tests(wrapper: list[str]) -> Measurement:
        """The tests name their programs by path, so the gate runs CTest itself. valgrind is spared
        that by the project's own setting for it."""
        inner, outer = (wrapper, []) if wrapper[:1] == VALGRIND[:1] else ([], wrapper)
        measure([*configure, f"-DMEMORYCHECK_COMMAND={''.join(inner[:1])}",
                 f"-DMEMORYCHECK_COMMAND_OPTIONS={';'.join(inner[1:])}"])
        return measure([*outer, "ctest", "--test-dir", build], statuses=None)
    return run_tests


def tenure_leaks(logs: Path) -> Leaks:
    return {Path(process["program"]).name: (lost["bytes"], lost["blocks"])
            for log in logs.glob("*.json") for process in json.loads(log.read_text())["processes"]
            if (lost := process["unreachable"]) is not None}


def valgrind_leaks(logs: Path) -> Leaks:
    leaks = {}
    for log in logs.glob("*.log"):
        text = log.read_text().replace(",", "")
        lost = re.findall(r"(?:definitely|indirectly) lost: (\d+) bytes in (\d+) blocks", text)
        leaks[Path(re.findall(r"Command: (\S+)", text)[0]).name] = (
            sum(int(size) for size, _ in lost), sum(int(blocks) for _, blocks in lost))
    return leaks


def compare(case: str, suite: Suite) -> Row:
    logs = scratch("gate", case, "logs")
    plain, gated = suite([]), suite([*GATE, "--"])
    if plain.status:
        raise BenchError(f"the tests of {case} fail by themselves:\n{plain.stdout[-2000:]}")
    peer = suite([*VALGRIND, f"--log-file={logs}/%p.log"])
    suite([*GATE, "--format=json", f"--output={logs}/%p.json", "--"])
    ours, theirs = tenure_leaks(logs), valgrind_leaks(logs)
    differing = [name for name in theirs if ours.get(name) != theirs[name]]
    for name in differing:
        progress(f"gate: {name} leaks {ours.get(name)} here, and {theirs[name]} under valgrind")
    return {"suite": case, "programs": len(theirs), "same_leaks": len(theirs) - len(differing),
            "leaking": sum(blocks > 0 for _, blocks in theirs.values()),
            "leaked_blocks": sum(blocks for _, blocks in theirs.values()),
            "same_verdict": bool(gated.status) == bool(peer.status),
            "plain_s": plain.cpu_seconds, "tenure_s": gated.cpu_seconds,
            "valgrind_s": peer.cpu_seconds, "speedup": peer.cpu_seconds / gated.cpu_seconds}


SUITES = {"jose": jose, "cjson": cjson, "cjson-leaking": cjson}


def run(arguments: list[str]) -> list[Row]:
    for name in set(arguments).difference(SUITES):
        raise BenchError(f"there is no suite {name!r}; they are {', '.join(SUITES)}")
    if not shutil.which(VALGRIND[0]):
        raise BenchError("valgrind is not installed")
    return [compare(case, SUITES[case](case)) for case in arguments or SUITES]

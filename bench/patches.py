"""How many findings get a patch, what that costs, and whether the patched projects still work.

`--sample N` prints N seeded patches to read. `--build` applies all the patches to a copy of each
project that has a suite here, and runs that suite.
"""
import argparse
import json
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from bench import corpus
from bench.corpus import Project
from bench.measure import BUILD, Row, measure, progress

# The unpacked source has been built with a compiler that only records its arguments.
AUTOTOOLS = "make -s clean; make -s CFLAGS=-O0; make -s CFLAGS=-O0 check"
# Each needs no network.
SUITES = {
    "file": AUTOTOOLS,
    "jq": AUTOTOOLS,
    "lcms": AUTOTOOLS,
    "libnvme": "meson setup ../b -Dpython=false -Dlibdbus=disabled; meson test -C ../b",
    "oniguruma": f"autoreconf -fi; ./configure --disable-shared; {AUTOTOOLS}",
}


def check(project: Project, cache: str, *options: str) -> tuple[str, float]:
    result = measure([BUILD / "tenure", "check", "-p", project.database, *options],
                     cwd=project.source, statuses=(0, 1), env={"XDG_CACHE_HOME": cache})
    return result.stdout, result.cpu_seconds


def passes_its_tests(project: Project, diff: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "src"
        shutil.copytree(project.source, source, symlinks=True)
        subprocess.run(["patch", "-s", "-p1"], input=diff, text=True, cwd=source, check=True)
        result = measure(["bash", "-ec", SUITES[project.name]], cwd=source, statuses=None)
    if result.status:
        progress(result.stdout[-2000:] + result.stderr[-2000:])
    return not result.status


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench patches", description=__doc__)
    corpus.add_projects_option(parser, "core")
    parser.add_argument("--minor", action="store_true")
    parser.add_argument("--sample", type=int, default=0, metavar="N")
    parser.add_argument("--build", action="store_true")
    options = parser.parse_args(arguments)
    tiers = ["--minor"] if options.minor else []
    rows: list[Row] = []
    patches = []
    for name in options.projects:
        project = corpus.prepare(name)
        with tempfile.TemporaryDirectory() as cache:
            _, cold = check(project, cache, *tiers)
            report = Path(cache) / "report.json"
            diff, more = check(project, cache, *tiers, "--fix", "--format=json", "-o", str(report))
            findings = json.loads(report.read_text())["findings"]
        patched = [finding for finding in findings if "patch" in finding]
        patches += [(name, finding) for finding in patched]
        is_built = options.build and name in SUITES and diff
        rows.append({"case": name, "findings": len(findings), "patched": len(patched),
                     "check_cpu_seconds": cold, "fix_cpu_seconds": more,
                     "tests_pass": passes_its_tests(project, diff) if is_built else None})
    for name, finding in random.Random(1).sample(patches, min(options.sample, len(patches))):
        progress(f"{name} {finding['file']}:{finding['line']} {finding['function']}: "
                 f"{finding['message']}\n{finding['patch']}")
    return rows

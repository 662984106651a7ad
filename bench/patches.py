"""How many findings get a patch, what that costs, and whether the patched projects still work.

`--sample N` prints N seeded patches to read. `--build` takes a copy of each project that has a
suite here, and runs that suite before and after `--fix --write`.
"""
import argparse
import json
import random
import shutil
import tempfile
from pathlib import Path

from bench import corpus
from bench.corpus import Project
from bench.measure import BUILD, Row, measure, progress

# The unpacked source has been built with a compiler that only records its arguments.
AUTOTOOLS = ("make -s clean", "make -s CFLAGS=-O0; make -s CFLAGS=-O0 check")
# How to set each up, and how to build and test it. None needs a network.
SUITES = {
    "file": AUTOTOOLS,
    "jq": AUTOTOOLS,
    "lcms": AUTOTOOLS,
    "libnvme": ("meson setup ../suite -Dpython=false -Dlibdbus=disabled", "meson test -C ../suite"),
    "oniguruma": ("autoreconf -fi; ./configure --disable-shared", AUTOTOOLS[1]),
}


def check(project: Project, cache: str, *options: str) -> float:
    """Returns the CPU time."""
    result = measure([BUILD / "tenure", "check", "-p", project.database, *options],
                     cwd=project.source, statuses=(0, 1), env={"XDG_CACHE_HOME": cache})
    return result.cpu_seconds


def succeeds(project: Project, script: str) -> bool:
    result = measure(["bash", "-ec", script], cwd=project.source, statuses=None)
    if result.status:
        progress(result.stdout[-2000:] + result.stderr[-2000:])
    return not result.status


def test_patched_copy(project: Project, tiers: list[str]) -> Row:
    set_up, suite = SUITES[project.name]
    with tempfile.TemporaryDirectory() as folder:
        copy = Project(project.name, Path(folder) / project.name)
        shutil.copytree(project.folder, copy.folder, symlinks=True)
        copy.database.write_text(
            project.database.read_text().replace(str(project.folder), str(copy.folder)))
        before = succeeds(copy, f"{set_up}; {suite}")
        texts = {unit.file: unit.file.read_bytes() for unit in copy.units()}
        check(copy, folder, *tiers, "--fix", "--write")
        return {"files_patched": sum(file.read_bytes() != text for file, text in texts.items()),
                "passed_before": before, "passes_after": succeeds(copy, suite)}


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
            cold = check(project, cache, *tiers)
            report = Path(cache) / "report.json"
            more = check(project, cache, *tiers, "--fix", "--format=json", "-o", str(report))
            findings = json.loads(report.read_text())["findings"]
        patched = [finding for finding in findings if "patch" in finding]
        patches += [(name, finding) for finding in patched]
        is_built = options.build and name in SUITES and patched
        rows.append({"case": name, "findings": len(findings), "patched": len(patched),
                     "check_cpu_seconds": cold, "fix_cpu_seconds": more,
                     **(test_patched_copy(project, tiers) if is_built else {})})
    for name, finding in random.Random(1).sample(patches, min(options.sample, len(patches))):
        progress(f"{name} {finding['file']}:{finding['line']} {finding['function']}: "
                 f"{finding['message']}\n{finding['patch']}")
    return rows

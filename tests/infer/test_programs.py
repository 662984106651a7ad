"""Small whole programs: each case has one fault that -DFIXED corrects; quiet ones have none.

A case's `expected` file gives the kind and the functions where a finding counts. A `missed` file
beside it says why the checker does not find the fault there. `driver.c` shows the fault to the
sanitizer, and is kept from the checker. `packages` names the libraries that it needs.
"""
import os
import re
from pathlib import Path

import pytest
from judges import INPUTS, findings_in, package_flags, run_sanitized

CASES = sorted((INPUTS / "cases").iterdir())
QUIET = sorted((INPUTS / "quiet").iterdir())
SANITIZER_WORDS = {
    "leak": "detected memory leaks|descriptor leaked",
    "use-after-free": "heap-use-after-free",
    "double-free": "attempting double-free|descriptor closed twice|heap-use-after-free",
    "dangling": "stack-use-after-(return|scope)",
    "invalid-free": "not malloc|SEGV",
}
# These judge the inputs and not the checker, so they need to run only when an input changes.
judges_inputs = pytest.mark.skipif(not os.environ.get("TENURE_TEST_INPUTS"),
                                   reason="set TENURE_TEST_INPUTS=1 to run the inputs themselves")


def each(folders):
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: folder.name)


def sources(folder):
    return sorted(file for file in folder.glob("*.c") if file.name != "driver.c")


def flags(folder, *options):
    listing = folder / "packages"
    packages = listing.read_text().split() if listing.exists() else []
    return package_flags(packages, "--cflags", *options)


def brief(findings):
    return [f"{Path(f['file']).name}:{f['line']} {f['function']} {f['kind']}: {f['message']}"
            for f in findings]


@each(CASES)
def test_fault_is_found(tenure, folder):
    kind, *functions = (folder / "expected").read_text().split()
    findings = findings_in(tenure, sources(folder), *flags(folder))
    found = any(f["kind"] == kind and f["function"] in functions for f in findings)
    if (folder / "missed").exists():
        assert not found, "no longer missed: delete the file `missed`"
    else:
        assert found, brief(findings)


@each(CASES)
def test_fixed_version_is_silent(tenure, folder):
    assert brief(findings_in(tenure, sources(folder), "-DFIXED", *flags(folder))) == []


@each(QUIET)
def test_correct_program_is_silent(tenure, folder):
    assert brief(findings_in(tenure, sources(folder))) == []


@judges_inputs
@each(CASES)
def test_sanitizer_sees_the_fault_and_the_fix(tmp_path, folder):
    kind = (folder / "expected").read_text().split()[0]
    files = sorted(folder.glob("*.c"))
    libraries = flags(folder, "--libs")
    assert re.search(SANITIZER_WORDS[kind], run_sanitized(tmp_path, files, *libraries).stderr)
    fixed = run_sanitized(tmp_path, files, "-DFIXED", *libraries)
    assert fixed.returncode == 0, fixed.stderr


@judges_inputs
@each([folder for folder in QUIET if (folder / "driver.c").exists()])
def test_sanitizer_accepts_the_correct_program(tmp_path, folder):
    result = run_sanitized(tmp_path, sorted(folder.glob("*.c")))
    assert result.returncode == 0, result.stderr

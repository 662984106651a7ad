"""The two opinions that the tests of inference compare: the checker's, and a sanitizer's."""
import json
import os
import subprocess
from pathlib import Path

INPUTS = Path(__file__).parent / "inputs"
# Stale pointers on the stack would hide leaks from the scan at exit.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "detect_stack_use_after_return=1:allocator_may_return_null=1:symbolize=0",
    "LSAN_OPTIONS": "use_stacks=0:use_registers=0",
}


def package_flags(packages, *options):
    return subprocess.run(["pkg-config", *options, *packages], check=True, text=True,
                          capture_output=True).stdout.split() if packages else []


def findings_in(tenure, files, *flags):
    """Checks files as one program, all of which must be analysed."""
    result = tenure("check", "--no-cache", "--minor", "--format", "json", *files, "--", *flags)
    assert result.returncode in (0, 1), result.stderr
    report = json.loads(result.stdout)
    assert (report["files"], report["skipped"]) == (len(files), [])
    assert result.returncode == bool(report["findings"])
    return report["findings"]


def run_sanitized(folder, files, *flags):
    """Builds files into the folder as one program under AddressSanitizer, and runs it."""
    program = folder / "program"
    subprocess.run(["gcc", "-w", "-fsanitize=address", "-Wl,--wrap=close", *files,
                    INPUTS / "descriptors.c", *flags, "-o", program], check=True)
    return subprocess.run([program], stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="replace", env={**os.environ, **SANITIZER_OPTIONS}, timeout=120)

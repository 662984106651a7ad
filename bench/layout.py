"""`tenure layout` against pahole, on Debian's debug builds and its cloud kernel.

The kernel's debug package (300 MB) is fetched with `apt-get download` on the first run. Arguments
pick cases by name; a path to a binary is a case too.
"""
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from bench.measure import BUILD, BenchError, Measurement, Row, measure, progress, scratch

LIBRARIES = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH"))
KERNEL_PACKAGE = re.compile(r"^linux-image-6\.1\.0-(\d+)-cloud-\w+-dbg", re.MULTILINE)
ROUNDS = 5
SECONDS_FOR_ONE_ROUND = 3.0
# One type that comes early in the kernel, one late, and one that it does not have.
KERNEL_TYPES = ["task_struct", "xdp_sock", "no_such_type"]


def kernel() -> Path:
    folder = scratch("layout")
    if not any(folder.glob("**/vmlinux-*")):
        listing = measure(["apt-cache", "search", "--names-only", "cloud.*-dbg"]).stdout
        found = max(KERNEL_PACKAGE.finditer(listing), key=lambda match: int(match[1]), default=None)
        if not found:
            raise BenchError("apt knows no linux-image-6.1.0-*-cloud-*-dbg; run apt-get update")
        progress(f"fetching {found[0]}")
        measure(["apt-get", "download", found[0]], cwd=folder)
        package = next(folder.glob("*.deb"))
        with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", package], stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as archive:
            subprocess.run(["tar", "x", "--wildcards", "--occurrence", "*/boot/vmlinux-*"],
                           stdin=archive.stdout, cwd=folder, check=True)
        package.unlink()
    return next(folder.glob("**/vmlinux-*"))


def binary_of(case: str) -> Path:
    installed = {
        "python3.11-dbg": Path("/usr/bin/python3.11d"),
        "libc6-dbg": LIBRARIES / "libc.so.6",
        "libstdc++6-12-dbg": LIBRARIES / "debug/libstdc++.so.6",
    }
    path = kernel() if case == "kernel" else installed.get(case, Path(case))
    if not path.exists():
        raise BenchError(f"{path} is missing; install the packages of packages/bench.txt")
    return path


def fastest_of_each(commands: Sequence[Sequence[str | Path]],
                    statuses: Sequence[int] = (0,)) -> list[Measurement]:
    """Runs the commands in turns. Slow ones get fewer rounds."""
    rounds: list[list[Measurement]] = []
    while len(rounds) < ROUNDS:
        rounds.append([measure(command, statuses=statuses) for command in commands])
        if len(rounds) > 1 and rounds[0][0].cpu_seconds > SECONDS_FOR_ONE_ROUND:
            break
    return [min(runs, key=attrgetter("cpu_seconds")) for runs in zip(*rounds)]


def row(case: str, ours: Measurement, theirs: Measurement) -> Row:
    return {
        "case": case, "peer": "pahole", "speedup": theirs.cpu_seconds / ours.cpu_seconds,
        "cpu_seconds": ours.cpu_seconds, "peer_cpu_seconds": theirs.cpu_seconds,
        "peak_mb": ours.peak_bytes / 1e6, "peer_peak_mb": theirs.peak_bytes / 1e6,
    }


def all_types(case: str) -> list[Row]:
    binary = binary_of(case)
    tenure: list[str | Path] = [BUILD / "tenure", "layout", binary]
    pahole, text, as_json = fastest_of_each(
        [["pahole", "-F", "dwarf", binary], [*tenure, "--all"], [*tenure, "--format", "json"]])
    return [row(f"{case}, all types", text, pahole), row(f"{case}, all as JSON", as_json, pahole)]


def one_type() -> Row:
    """pahole stops at the first type of the name, so its time depends on where that is."""
    commands: list[list[str | Path]] = []
    for name in reversed(KERNEL_TYPES):
        commands += [["pahole", "-F", "dwarf", "-C", name, kernel()],
                     [BUILD / "tenure", "layout", "--type", name, kernel()]]
    runs = fastest_of_each(commands, statuses=(0, 1, 2))
    pahole, ours = (max(runs[first::2], key=lambda run: run.cpu_seconds) for first in (0, 1))
    return row("kernel, one type, worst case", ours, pahole)


def run(arguments: list[str]) -> list[Row]:
    if not shutil.which("pahole"):
        raise BenchError("pahole is missing; install the packages of packages/bench.txt")
    rows: list[Row] = []
    for case in arguments or ["python3.11-dbg", "libc6-dbg", "libstdc++6-12-dbg", "kernel", "one"]:
        progress(f"layout: {case}")
        rows += [one_type()] if case == "one" else all_types(case)
    return rows

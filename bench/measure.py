"""What every benchmark needs: the cost of a command, and a folder outside the repository."""
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TENURE_BUILD", ROOT / "build")).resolve()

Row = dict[str, object]


class BenchError(Exception):
    """A benchmark cannot go on. The driver prints the message without a traceback."""


@dataclass(frozen=True)
class Measurement:
    """The cost of a command together with every child that it waited for."""
    cpu_seconds: float  # user and system
    wall_seconds: float
    peak_bytes: int  # resident, of the largest single process
    status: int  # 128 + N after signal N
    stdout: str
    stderr: str


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def scratch(*parts: str) -> Path:
    """Creates and returns a folder below TENURE_BENCH_DIR, by default in the user's cache."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("TENURE_BENCH_DIR") or cache / "tenure-bench").joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def measure(command: Sequence[str | Path], *, cwd: str | Path | None = None,
            env: Mapping[str, str] | None = None,
            statuses: Sequence[int] | None = (0,)) -> Measurement:
    """Runs a command with `env` added. A status outside `statuses` is an error; None takes any."""
    words = [str(word) for word in command]
    with (tempfile.TemporaryFile("w+", errors="replace") as stdout,
          tempfile.TemporaryFile("w+", errors="replace") as stderr,
          tempfile.NamedTemporaryFile("r") as peak):
        # A child inherits its parent's peak memory across exec, so a direct child of Python never
        # measures below Python's own size. GNU time is small, and `env` keeps a preload out of it.
        settings = [f"{name}={value}" for name, value in (env or {}).items()]
        launcher = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak.name}"]
        start = time.perf_counter()
        child = subprocess.Popen([*launcher, *(["env", *settings] if settings else []), *words],
                                 cwd=cwd, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        _, raw_status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(raw_status)
        stdout.seek(0)
        stderr.seek(0)
        result = Measurement(usage.ru_utime + usage.ru_stime, wall, int(peak.read() or 0) * 1024,
                             child.returncode, stdout.read(), stderr.read())
    if statuses is not None and result.status not in statuses:
        raise BenchError(
            f"{shlex.join(words)} ended with {result.status}:\n{result.stderr[-2000:]}")
    return result

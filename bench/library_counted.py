"""Rc and Arc against Rust's: the group `counted` of the library benchmark."""
import os
import shutil
from pathlib import Path

from bench.measure import BUILD, ROOT, measure, progress, scratch

WORKLOADS = Path(__file__).with_name("library_workloads")


def build_programs() -> tuple[Path, Path] | None:
    """Ours and Rust's. Each takes a case's name, and prints nanoseconds for one operation."""
    if not shutil.which("rustc"):
        progress("library: rustc is not installed, so Rc and Arc are left out")
        return None
    ours, rust = scratch("library") / "counted", scratch("library") / "counted-rust"
    measure([os.environ.get("CC", "cc"), "-O3", "-pthread", "-I", ROOT / "include",
             WORKLOADS / "counted.c", BUILD / "lib" / "libtenure.a", "-o", ours])
    measure(["rustc", "--edition=2021", "-Copt-level=3", WORKLOADS / "counted.rs", "-o", rust])
    return ours, rust

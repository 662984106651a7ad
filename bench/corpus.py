"""Unpacks real C projects from Debian's source packages and writes their compilation databases.

    python3 -m bench.corpus [NAME | GROUP]...

Each project gets a folder below the scratch folder, with `src` and `compile_commands.json`.
"""
import argparse
import contextlib
import fcntl
import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.measure import ROOT, BenchError, measure, progress, scratch
from bench.recipes import GROUPS, RECIPES, Recipe

TOOLS = "dpkg-dev pkg-config cmake meson autoconf automake libtool bison flex"
FLAGS_WITH_VALUE = ("-isystem", "-idirafter", "-include", "-iquote", "-I", "-D")

# make goes on past failures, since a rule that runs one of the empty programs cannot succeed.
# The recorder stands in for libtool too, which would take most of the time.
PRELUDE = """
with_cmake() { cmake -S . -B ../build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"; }
with_meson() {
    meson setup ../build --wrap-mode=nodownload "$@"
    ninja -C ../build -t targets all | sed -n 's/\\.h: CUSTOM_COMMAND.*/.h/p' |
        xargs -r ninja -C ../build
}
with_python() {
    local files=()
    while [ "$1" != -- ]; do files+=("$1"); shift; done
    for file in "${files[@]}"; do
        "$RECORDER" $(pkg-config --cflags python3) "${@:2}" -c "$file" -o /dev/null
    done
}
with_make() { make -k CC="$RECORDER" LIBTOOL="$RECORDER" "$@" || true; }
"""


@dataclass(frozen=True)
class Unit:
    """One entry of a compilation database."""
    directory: Path
    file: Path
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Project:
    name: str
    folder: Path

    @property
    def source(self) -> Path:
        return self.folder / "src"

    @property
    def database(self) -> Path:
        return self.folder / "compile_commands.json"

    def units(self) -> list[Unit]:
        return [Unit(Path(entry["directory"]), Path(entry["file"]), tuple(entry["arguments"][1:-2]))
                for entry in json.loads(self.database.read_text())]

    def write_database(self, units: list[Unit]) -> None:
        entries = [{"directory": str(unit.directory), "file": str(unit.file),
                    "arguments": ["cc", *unit.flags, "-c", str(unit.file)]} for unit in units]
        self.database.write_text(json.dumps(entries, indent=1))


def install(packages: list[str]) -> None:
    listing = measure(["dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n"]).stdout
    missing = [name for name in packages if f"{name} installed" not in listing.splitlines()]
    if not missing:
        return
    if os.geteuid() != 0:
        raise BenchError(f"first run: sudo apt-get install {' '.join(missing)}")
    apt = ["apt-get", "-qq", "-oDPkg::Lock::Timeout=300"]
    measure([*apt, "install", "-y", "--no-install-recommends", *missing],
            env={"DEBIAN_FRONTEND": "noninteractive"})


@contextlib.contextmanager
def locked(name: str) -> Iterator[None]:
    """Several runs may share the corpus."""
    with (scratch("corpus", ".locks") / name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@functools.cache
def source_apt() -> list[str]:
    """An apt-get command with source lists of its own, so that the system's stay as they are."""
    parts = scratch("corpus", ".apt")
    (parts / "lists/partial").mkdir(parents=True, exist_ok=True)
    system = Path("/etc/apt")
    for path in [*system.glob("sources.list"), *system.glob("sources.list.d/*")]:
        sources = re.sub(r"(?m)^(Types: )?deb(?= |$)( deb-src)?", r"\1deb-src", path.read_text())
        (parts / path.name).write_text(sources)
    apt = ["apt-get", "-qq", "-oDir::Etc::SourceList=/dev/null", f"-oDir::Etc::SourceParts={parts}",
           f"-oDir::State::Lists={parts}/lists", f"-oDir::Cache={parts}"]
    with locked(".apt"):
        measure([*apt, "update"])
    return apt


def compile_commands(project: Project) -> Iterator[tuple[str, list[str]]]:
    """The folder and the arguments of each compiler run that a recipe came upon."""
    for database in project.folder.glob("build/compile_commands.json"):
        for entry in json.loads(database.read_text()):
            yield entry["directory"], shlex.split(entry["command"])
    for record in sorted(project.folder.glob("records/*")):
        directory, *words = record.read_text().split("\0")
        yield directory, words


def portable_flags(words: list[str], recipe: Recipe) -> Iterator[str]:
    """Only what changes the meaning of the source, so that every peer accepts the command."""
    for word, following in zip(words, [*words[1:], ""]):
        if word in FLAGS_WITH_VALUE:
            yield from (word, following)
        elif word and re.fullmatch(rf"-[IDU].+|-std=.*|-pthread|{recipe.flags}", word, re.S):
            yield word


def find_units(project: Project) -> list[Unit]:
    units: dict[Path, Unit] = {}
    for directory, words in compile_commands(project):
        sources = [word for word in words if word.endswith(".c") and not word.startswith("-")]
        if len(sources) != 1:
            continue
        file = Path(os.path.normpath(Path(directory, sources[0])))
        below = os.path.relpath(file, project.source)
        recipe = RECIPES[project.name]
        if re.fullmatch(recipe.keep, below) and file.is_file():
            flags = tuple(portable_flags(words, recipe))
            units.setdefault(file, Unit(Path(directory), file, flags))
    return [units[file] for file in sorted(units)]


def set_up(project: Project) -> None:
    recipe = RECIPES[project.name]
    progress(f"{project.name}: setting up from Debian's {recipe.package}")
    install([*TOOLS.split(), *recipe.needs.split()])
    shutil.rmtree(project.folder, ignore_errors=True)
    records = project.folder / "records"
    records.mkdir(parents=True)
    measure([*source_apt(), "source", recipe.package], cwd=project.folder)
    next(project.folder.glob(f"{recipe.package}-*/")).rename(project.source)
    shutil.rmtree(project.source / ".pc", ignore_errors=True)
    log = project.folder / "recipe.log"
    with log.open("w") as output:
        status = subprocess.call(
            ["bash", "-ec", PRELUDE + recipe.script], cwd=project.source, stdin=subprocess.DEVNULL,
            stdout=output, stderr=output,
            env={**os.environ, "RECORDS": str(records),
                 "RECORDER": str(ROOT / "bench/record-compiler")})
    units = find_units(project)
    if status != 0 or not units:
        raise BenchError(f"{project.name} could not be configured: see {log}")
    project.write_database(units)


def prepare(name: str) -> Project:
    """The project of that name, set up first if it is not there yet."""
    project = Project(name, scratch("corpus") / name)
    with locked(name):
        if not project.database.exists():
            set_up(project)
    return project


def project_names(text: str) -> list[str]:
    """Expands a comma-separated list of projects and groups."""
    names = [name for word in text.split(",") for name in GROUPS.get(word, [word])]
    for name in names:
        if name not in RECIPES:
            raise argparse.ArgumentTypeError(
                f"{name!r} is not one of {', '.join([*GROUPS, *RECIPES])}")
    return names


def add_projects_option(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--projects", type=project_names, default=default, metavar="A,B",
                        help=f"projects, or the groups {', '.join(GROUPS)} (default: {default})")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.corpus")
    parser.add_argument("projects", type=project_names, nargs="*", default=[project_names("core")])
    status = 0
    for name in (name for names in parser.parse_args().projects for name in names):
        try:
            project = prepare(name)
            print(f"{name}: {len(project.units())} files in {project.folder}", flush=True)
        except BenchError as error:
            progress(str(error))
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())

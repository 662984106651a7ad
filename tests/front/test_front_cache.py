"""The cache saves work, and never changes a result."""
import os
import random
import resource
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from front_support import database, dump, results, write

# clang runs the pragma, which writes to standard error, each time that it parses the file.
SOURCE = """#include <value.h>
#pragma clang __debug macro VALUE
int f(void) { return VALUE; }
"""


class Project:
    def __init__(self, tenure, folder):
        self.tenure, self.folder, self.cache = tenure, folder / "project", folder / "cache"
        self.write({"a.c": SOURCE, "b.c": SOURCE, "low/value.h": "#define VALUE 1\n"})
        self.set_flags("")

    def write(self, files):
        write(self.folder, files)

    def set_flags(self, flags):
        self.write({"compile_commands.json": database(
            self.folder, *(f"cc -Ihigh/deep -Ilow {flags} {name}" for name in ("a.c", "b.c")))})

    def check(self, *arguments, env=None, **options):
        """What the functions return, and how many files were parsed."""
        result = self.tenure("check", "--dump-ir", *arguments, cwd=self.folder,
                             env={"TENURE_CACHE_DIR": str(self.cache), **(env or {})}, **options)
        return results(result.stdout), result.stderr.count("MacroState")

    def blobs(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]


@pytest.fixture
def project(tenure, tmp_path):
    return Project(tenure, tmp_path)


def test_only_what_changed_is_parsed(project):
    assert project.check("--no-cache") == ([1, 1], 2) and not project.cache.exists()
    assert project.check() == ([1, 1], 2)
    assert project.check() == ([1, 1], 0)
    assert project.check("--no-cache") == ([1, 1], 2)
    project.write({"b.c": SOURCE.replace("return ", "return -"), "unrelated.h": ""})
    assert project.check() == ([1, -1], 1)
    project.set_flags("-DOTHER")
    assert project.check() == ([1, -1], 2)


def test_an_edit_that_keeps_size_and_date(project):
    header = project.folder / "low" / "value.h"
    before = header.stat()
    project.check()
    header.write_text("#define VALUE 2\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.check() == ([2, 2], 2)


def test_a_header_that_appears(project):
    project.check()
    project.write({"high/deep/value.h":
                   '#if __has_include("more.h")\n'
                   '#define VALUE 3\n#else\n#define VALUE 2\n#endif\n'})
    assert project.check() == ([2, 2], 2)
    project.write({"low/more.h": ""})
    assert project.check() == ([3, 3], 2)
    (project.folder / "low" / "more.h").unlink()
    assert project.check() == ([2, 2], 2)


def test_the_include_path_of_the_environment(project):
    project.write({"low/value.h": "#include <more.h>\n", "x/more.h": "#define VALUE 5\n",
                   "y/more.h": "#define VALUE 6\n"})
    assert project.check(env={"CPATH": "x"})[0] == [5, 5]
    assert project.check(env={"CPATH": "y"})[0] == [6, 6]


def test_a_restored_cache_serves_a_fresh_checkout(project, tmp_path):
    project.check()
    for folder in (project.folder, project.cache):
        folder.rename(tmp_path / "saved")
        shutil.copytree(tmp_path / "saved", folder, copy_function=shutil.copyfile)
        shutil.rmtree(tmp_path / "saved")
    assert project.check() == ([1, 1], 0)


@pytest.mark.parametrize("spoil", [
    lambda data: b"", lambda data: data[:len(data) // 2], lambda data: data + b"\0",
    lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:]])
def test_damage_is_repaired(project, spoil):
    project.check()
    for blob in project.blobs():
        blob.write_bytes(spoil(blob.read_bytes()))
    assert project.check() == ([1, 1], 2)
    assert project.check() == ([1, 1], 0)


def test_a_cache_that_cannot_be_written(project):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert project.check(preexec_fn=limit_files) == ([1, 1], 2)
    shutil.rmtree(project.cache, ignore_errors=True)
    project.cache.write_text("not a folder")
    assert project.check() == ([1, 1], 2)


def test_runs_at_once(project):
    with ThreadPoolExecutor(4) as pool:
        assert [found for found, _ in pool.map(lambda _: project.check(), range(8))] == [[1, 1]] * 8
    assert project.check() == ([1, 1], 0)


def test_the_size_limit_drops_old_blobs_and_nothing_else(project):
    for shard in "0123456789abcdef":
        write(project.cache, {f"{shard}/notes.txt": "mine", f"{shard}/{'0' * 32}": "." * 65_000})
    project.check(env={"TENURE_CACHE_MB": "1"})
    assert sum(blob.stat().st_size for blob in project.blobs()) <= 1 << 20
    assert len(list(project.cache.glob("*/" + "0" * 32))) in (14, 15)
    assert len(list(project.cache.glob("*/notes.txt"))) == 16
    assert project.check() == ([1, 1], 0)


def test_random_edits_give_what_a_cold_run_gives(tenure, tmp_path):
    chance = random.Random(1)
    names = ["x.h", "y.h", "z.h"]
    sources = [f"f{i}.c" for i in range(5)]

    def header(name):
        later = [f'#include "{other}"\n' for other in names
                 if other > name and chance.random() < .5]
        return (f"#pragma once\n{''.join(later)}#undef VALUE\n"
                f"#define VALUE {chance.randrange(99)}\n/*{'.' * 900_000}*/\n")

    def source():
        return f'#include "{chance.choice(names[:2])}"\nint f(void) {{ return VALUE; }}\n'

    write(tmp_path, {**{f"low/{name}": header(name) for name in names},
                     **{name: source() for name in sources}})
    for _ in range(15):
        arguments = [*sources, "--", "-Ihigh", "-Ilow"]
        assert dump(tenure, *arguments) == dump(tenure, "--no-cache", *arguments)
        name, folder = chance.choice(names), chance.choice([".", "high", "low"])
        if folder != "low" and (tmp_path / folder / name).exists():
            (tmp_path / folder / name).unlink()
        elif chance.random() < .7:
            write(tmp_path, {f"{folder}/{name}": header(name)})
        else:
            write(tmp_path, {chance.choice(sources): source()})

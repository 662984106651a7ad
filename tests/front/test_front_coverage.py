"""Whatever the user asks about is analysed, refused or counted."""
import json
import os
import subprocess

import pytest

from front_support import database, write


def faulty(name, prefix=""):
    return f"{prefix}void {name}(void) {{ char *p = malloc(SIZE); free(p); free(p); }}\n"


HEAD = "#include <stdlib.h>\n"


def check(tenure, *arguments, status, **options):
    result = tenure("check", "--format", "json", *arguments, **options)
    assert result.returncode == status, result.stderr
    report = json.loads(result.stdout)
    report["found"] = sorted(finding["function"] for finding in report["findings"])
    report["closing"] = result.stderr.splitlines()[-1]
    return report


@pytest.fixture
def tree(tmp_path):
    write(tmp_path, {
        "Makefile": "", "src/a.c": HEAD + '#include "late.h"\n#include "part.c"\n',
        "src/part.c": "size_t part = SIZE;\n", "src/late.h": faulty("late", "static "),
        "src/new.c": HEAD + faulty("fresh"), "src/alone.h": HEAD + faulty("alone", "static "),
        "lib/b.c": "", "port/other.c": HEAD + faulty("other"), "cxx/app.cpp": "", "notes.txt": "",
        "build/CMakeCache.txt": "", "build/probe.c": "?",
        "build/compile_commands.json":
            database(tmp_path, "cc -DSIZE=1+1 lib/b.c", "cc -DSIZE=1 src/a.c", "c++ cxx/app.cpp")})
    return tmp_path


def test_files_outside_the_build_are_counted(tenure, tree):
    report = check(tenure, status=0)
    assert (report["files"], report["files_not_in_database"], report["cxx_files"]) == (2, 2, 1)
    assert "2 files not in the database; 1 C++ file not checked" in report["closing"]
    report = check(tenure, "-p", "build", "src", status=0)
    assert (report["files_not_in_database"], report["cxx_files"]) == (1, 0)


@pytest.mark.parametrize("named, found", [
    ("src/new.c", ["fresh"]), ("port", ["other"]), ("src/late.h", ["late"]),
    ("src/alone.h", ["alone"]), ("src/part.c", [])])
def test_what_is_named_is_checked(tenure, tree, named, found):
    assert check(tenure, "-p", "build", named, status=len(found))["found"] == found


@pytest.mark.parametrize("arguments", [["-p", "build", "cxx/app.cpp"], ["-p", "build", "cxx"],
                                       ["cxx/app.cpp"], ["-p", "build", "notes.txt"]])
def test_what_is_not_c_is_refused(tenure, tree, arguments):
    assert " C" in check(tenure, *arguments, status=2)["errors"][0]["message"]


def test_a_file_that_is_new_since_the_revision_is_checked(tenure, tree):
    subprocess.run("git init -q && git add . && git rm -q --cached src/new.c && "
                   "git -c user.name=t -c user.email=t@example.com commit -qm first",
                   shell=True, cwd=tree, check=True)
    report = check(tenure, "--since", "HEAD", status=1)
    assert report["found"] == ["fresh"] and report["files_not_in_database"] == 1


def test_a_database_above_is_used(tenure, tree):
    assert check(tenure, status=0, cwd=tree / "src")["files"] == 2
    assert check(tenure, status=0, cwd=tree / "cxx")["files"] == 2
    assert "no file is named" in tenure("check", cwd=tree / "port").stderr
    assert check(tenure, "src", status=0)["files"] == 1
    report = check(tenure, "new.c", status=1, cwd=tree / "src")
    assert (report["found"], report["files"]) == (["fresh"], 1)
    for arguments in (["--no-database", "src/new.c"], ["port/other.c"]):
        assert "'SIZE'" in check(tenure, *arguments, status=2)["errors"][0]["message"]


def test_a_file_is_checked_in_each_way_that_it_is_built(tenure, tmp_path):
    write(tmp_path, {
        "a.c": HEAD + "void same(void) {}\n"
        "void drop(void *p) {\n#ifndef KEEP\nfree(p);\n#endif\n}\n"
        "#ifdef SIZE\n" + faulty("sized") + "#endif\n",
        "b.c": HEAD + "void drop(void *);\nvoid twice(void *p) { drop(p); free(p); }\n",
        "c.c": HEAD + "void drop(void *);\nvoid once(void *p) { drop(p); free(p); }\n",
        "compile_commands.json": database(
            tmp_path, "cc a.c", "cc -fPIC a.c", "cc -DSIZE=1 a.c", "cc -DKEEP a.c", "cc -DB b.c",
            "cc -DKEEP c.c")})
    report = check(tenure, status=1)
    assert (report["found"], report["files"], report["functions"]) == (["sized", "twice"], 3, 6)


@pytest.mark.parametrize("ensure_ascii", [False, True])
def test_names_that_are_not_utf_8(tenure, tmp_path, ensure_ascii):
    folder = os.fsdecode(b"caf\xe9 \xf0\x9f\x92\x80")
    entries = [{"directory": folder, "file": "é.c", "command": f"cc '-I../{folder}/inc' é.c"}]
    write(tmp_path, {f"{folder}/é.c": HEAD + "#include <size.h>\n" + faulty("f"),
                     f"{folder}/inc/size.h": "#define SIZE 1\n", "compile_commands.json":
                     os.fsencode(json.dumps(entries, ensure_ascii=ensure_ascii))})
    assert check(tenure, status=1)["found"] == ["f"]


def test_a_guess_between_two_headers_is_said(tenure, tmp_path):
    write(tmp_path, {"arm/config.h": "", "x86/config.h": "", "x86/only.h": "",
                     "src/a.c": '#include "only.h"\n#include "config.h"\n'})
    (warning,) = check(tenure, ".", status=0)["warnings"]
    assert "is guessed to be x86/config.h, but may be arm/config.h" in warning["message"]
    assert check(tenure, ".", "--", "-Iarm", status=0)["warnings"] == []


def test_each_of_many_folders_gets_the_headers_that_it_needs(tenure, tmp_path):
    count = 50
    write(tmp_path, {
        **{f"m{i}/m{i}.h": f'#pragma once\n#include "m{i // 2}.h"\nint f{i}(void);\n'
           for i in range(count)},
        **{f"m{i}/m.c": f'#include "m{(i + 1) % count}.h"\nint (*p)(void) = f0;\n'
           for i in range(count)}})
    assert check(tenure, ".", status=0)["files"] == count


def test_a_relative_cache_home_is_ignored(tenure, tmp_path):
    write(tmp_path, {"p/a.c": ""})
    check(tenure, "a.c", status=0, cwd=tmp_path / "p",
          env={"XDG_CACHE_HOME": "relative", "HOME": str(tmp_path)})
    assert os.listdir(tmp_path / "p") == ["a.c"] and (tmp_path / ".cache/tenure").is_dir()

"""What one checkout has parsed serves another, through the cache or through `tenure parse`."""
import shutil
import subprocess

import pytest

from front_support import database, write

# clang prints this when it parses the file.
MARK = "#pragma clang __debug macro NULL\n"
FILES = {
    "inc/drop.h": "#include <stdlib.h>\nstruct { char *p; } box;\nvoid drop(void *);\n"
                  "static inline void twice(void *p) { free(p); free(p); }\n",
    "src/a.c": f'#include "drop.h"\n{MARK}void drop(void *p) {{ free(p); }}\n'
               "const char *name(void) { twice(box.p); return __FILE__; }\n",
    "src/b.c": f'#include "../inc/drop.h"\n{MARK}void f(void *p) {{ drop(p); twice(p); }}\n',
    "src/c d.c": f"#include <stddef.h>\n{MARK}int broken = ;\n",
    "build/empty": "",
}


def checkout(folder):
    write(folder, {**FILES, "build/compile_commands.json": database(
        folder / "build", *(f"gcc -I{folder}/inc ../src/{name}.c" for name in ("a", "b", "c_d"))
    ).replace('"../src/c_d.c"', '"../src/c d.c"')})
    return folder


def report(tenure, folder, *arguments):
    result = tenure("check", "--format", "json", *arguments, cwd=folder)
    assert "double-free" in result.stdout and "expected expression" in result.stdout
    return result.stdout, result.stderr.count("MacroState")


def test_the_cache_serves_a_checkout_elsewhere(tenure, tmp_path):
    first, second = checkout(tmp_path / "one"), checkout(tmp_path / "deeper/two")
    expected, parses = report(tenure, first)
    assert parses == 3
    shutil.rmtree(first)
    assert report(tenure, second) == (expected, 0)
    moved = tenure("check", "--dump-ir", cwd=second)
    fresh = tenure("check", "--dump-ir", "--no-cache", cwd=second)
    assert moved.stdout == fresh.stdout and str(first) not in moved.stdout

    write(second, {"src/b.c": "\n" + FILES["src/b.c"]})
    assert report(tenure, second) == (report(tenure, second, "--no-cache")[0], 1)
    write(second, {"src/drop.h": FILES["inc/drop.h"]})
    assert report(tenure, second) == (report(tenure, second, "--no-cache")[0], 1)


def test_a_header_beside_the_checkout_is_the_new_ones(tenure, tmp_path):
    for side in ("one", "two"):
        write(tmp_path / side, {"p/a.c": '#include "../h.h"\n', "h.h": "#include <stdlib.h>\n"
                                "void f(void *p) { free(p); free(p); }\n"})
        found = tenure("check", "--format", "line", "a.c", cwd=tmp_path / side / "p").stdout
        assert (tmp_path / side / "p" / found.split(":")[0]).resolve() == tmp_path / side / "h.h"


NINJA = """
rule parse
  command = {tenure} parse --no-cache -p build $in -o $out --depfile $out.d
  depfile = $out.d
build out/a.parsed: parse src/a.c
build out/b.parsed: parse src/b.c
build out/c.parsed: parse src/c$ d.c
"""


def test_shards_from_two_checkouts_give_the_report_of_one_run(tenure, tmp_path, build_folder):
    def ninja(folder, *targets):
        write(folder, {"build.ninja": NINJA.format(tenure=build_folder / "tenure")})
        return subprocess.run(["ninja", *targets], cwd=folder, check=True, text=True,
                              capture_output=True).stdout.count("MacroState")

    first, second, third = (checkout(tmp_path / name) for name in ("one", "two", "three"))
    assert ninja(first, "out/a.parsed", "out/c.parsed") == 2 and ninja(second, "out/b.parsed") == 1
    expected, _ = report(tenure, third, "--no-cache")
    shards = ["--no-cache", "--parsed", first / "out", "--parsed", second / "out/b.parsed"]
    assert report(tenure, third, *shards) == (expected, 0)

    write(first, {"inc/drop.h": FILES["inc/drop.h"] + "\n"})
    assert ninja(first, "out/a.parsed", "out/c.parsed") == 1
    stale, parses = report(tenure, third, *shards)
    assert parses == 1 and "had to be parsed here" in stale


def test_a_file_is_parsed_with_the_flags_of_its_command(tenure, tmp_path):
    write(tmp_path, {"a.c": f"{MARK}int a = A;\n", "b.c": "int b = A;\n"})
    for name in "ab":
        assert tenure("parse", "--no-cache", f"{name}.c", "-o", f"{name}.parsed", "--",
                      "-DA").returncode == 0
    result = tenure("check", "--no-cache", "--parsed", ".", "a.c", "b.c", "--", "-DA")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("arguments, cause", [
    (["parse", "a.c"], "-o"),
    (["parse", "a.c", "-o", "a.c"], "over the source file a.c"),
    (["parse", "gone.c", "-o", "out"], "gone.c"),
    (["check", "--parsed", "a.c", "a.c"], "not written by `tenure parse`"),
    (["check", "--parsed", "gone", "a.c"], "gone"),
])
def test_bad_arguments(tenure, tmp_path, arguments, cause):
    write(tmp_path, {"a.c": "int a_long_enough_name;\n"})
    result = tenure(*arguments)
    assert result.returncode == 2 and cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.c"]

"""The commands that change files change all of them or none, and nothing but their text."""
import os
import random
import resource
import subprocess

import pytest

TEXT = ("#include <stdlib.h>\nstruct NAME {\n  char a;\n  long b;\n  char c;\n};\n"
        "char *make_NAME(void) { return malloc(1); }\n")
COMMANDS = pytest.mark.parametrize("command", [["annotate"], ["layout", "--fix"]], ids=str)


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / f"{name}.c" for name in "ab"]
    for path in paths:
        path.write_text(TEXT.replace("NAME", path.stem))
    return paths


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@COMMANDS
def test_mode_owner_and_links_are_kept(tenure, tmp_path, files, command):
    def identity():
        status = files[0].stat()
        return status.st_mode, status.st_uid, status.st_gid, status.st_ino, status.st_nlink

    if os.getuid() == 0:
        os.chown(files[0], 12, 34)
    files[0].chmod(0o2775)
    os.link(files[0], tmp_path / "hard")
    (tmp_path / "soft.c").symlink_to("a.c")
    before, old = identity(), contents(tmp_path)
    assert tenure(*command, "--write", "soft.c").returncode == 0
    new = contents(tmp_path)
    assert identity() == before and (tmp_path / "soft.c").is_symlink()
    assert new.keys() == old.keys() and new["hard"] == new["a.c"] != old["a.c"]


@COMMANDS
def test_one_read_only_file_stops_all(tenure, tmp_path, files, command):
    files[1].chmod(0o444)
    before = contents(tmp_path)
    result = tenure(*command, "--write", ".")
    assert result.returncode == 2 and "b.c is read-only" in result.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("room", [-1, 10], ids=["for the copy", "for the new text"])
def test_a_write_that_fails_undoes_the_others(tenure, tmp_path, files, room):
    files[1].write_text(files[1].read_text() + "\n" * 2000)
    before, limit = contents(tmp_path), files[1].stat().st_size + room
    result = tenure("annotate", "--no-cache", "--write", ".", preexec_fn=lambda:
                    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert result.returncode == 2 and "nothing was written" in result.stderr
    assert contents(tmp_path) == before


def test_a_result_that_does_not_parse_is_not_written(tenure, tmp_path, files):
    files[1].write_text(files[1].read_text() + '_Static_assert(__LINE__ == 8, "moved");\n')
    before = contents(tmp_path)
    result = tenure("annotate", "--write", ".")
    assert result.returncode == 2 and "would not parse" in result.stderr
    assert contents(tmp_path) == before


@COMMANDS
@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "-p1", "--binary"]], ids=str)
def test_the_diff_gives_what_is_written(tenure, build_folder, tmp_path, command, tool):
    rng = random.Random(5)
    names = ["plain.c", "with space.c", 'with "quote".c', "caf\xe9.c"]
    for index, (name, line_end) in enumerate(zip(names, ["\n", "\r\n", "\r", "\n"])):
        text = "".join(TEXT.replace("NAME", f"s{index}_{part}") + "\n" * rng.randrange(9)
                       for part in range(8))
        (tmp_path / name).write_bytes(text.rstrip().replace("\n", line_end).encode())
    before = contents(tmp_path)
    diff = subprocess.run([build_folder / "tenure", *command, "."], cwd=tmp_path, check=True,
                          env={**os.environ, "TENURE_CACHE_DIR": f"{tmp_path}.cache"},
                          capture_output=True).stdout
    subprocess.run(tool, input=diff, cwd=tmp_path, check=True, capture_output=True)
    patched = contents(tmp_path)
    for name, text in before.items():
        (tmp_path / name).write_bytes(text)
    assert tenure(*command, "--write", ".").returncode == 0
    assert contents(tmp_path) == patched and all(patched[name] != before[name] for name in names)
    assert b"\n" not in patched[names[2]]

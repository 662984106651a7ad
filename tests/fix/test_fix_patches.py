"""What `--fix` makes of small faulty programs.

A file in inputs/mended is a program as a diff: the lines that a patch must remove and add are
marked. One in inputs/refused has a finding for which each simple patch would be wrong.
"""
import json
import subprocess
from pathlib import Path

import pytest
from infer.judges import package_flags

INPUTS = Path(__file__).parent / "inputs"
PRELUDE = '#include "prelude.h"\n'
FLAGS = ("--", f"-I{INPUTS}", *package_flags(["gio-2.0"], "--cflags-only-I"))


def side(case, dropped):
    lines = case.read_text().splitlines(keepends=True)
    return PRELUDE + "".join(line[1:] for line in lines if line[0] != dropped)


def cases(folder):
    return pytest.mark.parametrize("case", sorted((INPUTS / folder).iterdir()),
                                   ids=lambda path: path.stem)


@cases("mended")
def test_a_fault_is_mended_as_its_neighbours_are_written(tenure, tmp_path, case):
    source = tmp_path / "a.c"
    source.write_text(side(case, "+"))
    result = tenure("check", "--minor", "--fix", "--write", source, *FLAGS)
    assert source.read_text() == side(case, "-")
    assert result.returncode == 0, result.stderr
    subprocess.run(["gcc", "-fsyntax-only", "-Wall", "-Werror", "-Wdeclaration-after-statement",
                    *FLAGS[1:], source], check=True)


@cases("refused")
def test_a_patch_that_could_do_harm_is_not_offered(tenure, tmp_path, case):
    (tmp_path / "a.c").write_text(PRELUDE + case.read_text())
    result = tenure("check", "--minor", "--doubtful", "--fix", "--format=json", "a.c", *FLAGS)
    findings = json.loads(result.stdout)["findings"]
    assert findings
    assert [finding["patch"] for finding in findings if "patch" in finding] == []


@pytest.mark.parametrize("name", ["unbraced-if", "braces-below", "release-moved-down",
                                  "jump-to-clean-up", "value-uses-the-object"])
def test_a_file_keeps_its_mark_line_ends_and_encoding(tenure, tmp_path, name):
    def saved(dropped):
        text = "/* caf\xe9 */ " + side(INPUTS / "mended" / f"{name}.diff", dropped)
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode("latin-1")

    source = tmp_path / "a file.c"
    source.write_bytes(saved("+"))
    tenure("check", "--fix", "--write", source, *FLAGS)
    assert source.read_bytes() == saved("-")

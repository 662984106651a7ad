"""No option that names an output can destroy an input of the same run."""
import json
import os

import pytest

FILES = {
    "a.c": '#include <stdlib.h>\n#include "table.def"\nint f(void) { return FIRST; }\n',
    "table.def": "#define FIRST 1\n",
    "forced.inc": "#define FORCED 1\n",
    "flags.rsp": "-include forced.inc\n",
    "tenure.ini": "[tenure]\nversion = 1\nmodels = own.model\n",
    "own.model": "# nothing yet\n",
}


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "compile_commands.json").write_text(json.dumps(
        [{"directory": str(tmp_path), "file": "a.c", "command": "cc @flags.rsp -c a.c"}]))
    (tmp_path / "soft").symlink_to("a.c")
    os.link(tmp_path / "a.c", tmp_path / "hard")
    return tmp_path


def spared(path, run):
    before = path.read_bytes()
    result = run()
    assert result.returncode == 2 and "write over" in result.stderr, result.stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", [*list(FILES)[1:], "compile_commands.json", "soft", "hard"])
def test_check(tenure, project, name):
    for options in [["--no-cache", "-o"], ["-o"], ["-o"], ["--write-baseline"]]:
        spared(project / name, lambda: tenure("check", *options, name))


@pytest.mark.parametrize("options", [["-o"], ["-o", "a.parsed", "--depfile"]])
def test_parse_spares_a_source_that_it_does_not_read(tenure, project, options):
    (project / "b.c").write_text("int b;\n")
    spared(project / "b.c", lambda: tenure("parse", *options, "b.c", "a.c"))


def test_the_two_outputs_of_parse_are_two_files(tenure, project):
    result = tenure("parse", "a.c", "-o", "out", "--depfile", "out")
    assert result.returncode == 2 and "both name out" in result.stderr


def test_the_object_file_of_a_compiler_command_is_left_alone(tenure, project):
    result = tenure("check", "-c", "a.c", "-o", "a.o")
    assert result.returncode == 0 and "0 findings" in result.stdout
    assert not (project / "a.o").exists()


def test_a_baseline_is_an_input_but_may_be_written_again(tenure, project):
    for _ in range(2):
        assert tenure("check", "--write-baseline", "old").returncode == 0
        assert tenure("check", "-o", "report").returncode == 0
    spared(project / "old", lambda: tenure("check", "--baseline", "old", "-o", "old"))


@pytest.mark.parametrize("command", [["cat", "data"], ["dd", "if=data"], ["sh", "-c", "cat da*"]])
def test_run_spares_what_the_program_reads(tenure, tmp_path, command):
    (tmp_path / "data").write_text("precious\n")
    spared(tmp_path / "data", lambda: tenure("run", "-o", "data", "--", *command))


def test_run_spares_the_program_and_its_standard_input(tenure, tmp_path):
    program = tmp_path / "program"
    program.write_text("#!/bin/sh\n")
    program.chmod(0o755)
    spared(program, lambda: tenure("run", "-o", "program", "--", "./program"))
    with program.open() as text:
        spared(program, lambda: tenure("run", "-o", "program", "--", "cat", stdin=text))


def test_run_replaces_an_earlier_report(tenure, tmp_path):
    (tmp_path / "report").write_text("x" * 100000)
    assert tenure("run", "--format", "json", "-o", "report", "--", "true").returncode == 0
    assert json.loads((tmp_path / "report").read_text())

"""The shipped models agree with the libraries that they describe.

Each file in inputs/libraries has functions named fault_* and fine_*. The checker must report just
the marked lines, and the real library, under AddressSanitizer, must fail in just the fault_* ones.
"""
import os
import re
import subprocess
from pathlib import Path

import pytest
from infer.judges import SANITIZER_OPTIONS, findings_in, package_flags
from marks import INPUTS, marked_in, placed

MODELS = Path(__file__).resolve().parents[2] / "models"
FILES = sorted((INPUTS / "libraries").glob("*.c"))
each_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
DRIVER = """#include <string.h>
void __lsan_disable(void), __lsan_enable(void), set_up(void) __attribute__((weak));
int main(int count, char **arguments) {
    __lsan_disable();
    if (set_up) set_up();
    __lsan_enable();
    %s
}
"""


def packages(file):
    return re.search(r"packages:(.*)\*/", file.read_text())[1].split()


@each_file
def test_findings_are_those_marked(tenure, file):
    findings = findings_in(tenure, [file], *package_flags(packages(file), "--cflags"))
    assert placed(findings) == marked_in(file)
    assert {f["function"] for f in findings} == set(re.findall(r"fault_\w+", file.read_text()))


@each_file
def test_library_fails_where_the_checker_says(tmp_path, file):
    names = re.findall(r"^void ((?:fault|fine)_\w+)", file.read_text(), re.M)
    calls = "".join(f'void {name}(void); if (!strcmp(arguments[1], "{name}")) {name}();\n'
                    for name in names)
    (tmp_path / "main.c").write_text(DRIVER % calls)
    subprocess.run(["gcc", "-w", "-fsanitize=address", file, "main.c",
                    *package_flags(packages(file), "--cflags", "--libs")], cwd=tmp_path, check=True)
    environment = {**os.environ, **SANITIZER_OPTIONS, "G_SLICE": "always-malloc",
                   "PYTHONMALLOC": "malloc"}
    results = {name: subprocess.run([tmp_path / "a.out", name], env=environment, text=True,
                                    capture_output=True, errors="replace") for name in names}
    assert {name: result.stderr for name, result in results.items()
            if ("Sanitizer" in result.stderr) != name.startswith("fault_")} == {}


@pytest.mark.parametrize("name, flags", [("kernel/driver.c", ["-D__KERNEL__"]),
                                         ("kernel/services.c", ["-D__KERNEL__"]),
                                         ("rtos/firmware.c", [])])
def test_systems_that_cannot_be_run_here(tenure, name, flags):
    assert placed(findings_in(tenure, [INPUTS / name], *flags)) == marked_in(INPUTS / name)


def test_field_with_a_reference_must_drop_it(tenure):
    findings = findings_in(tenure, [INPUTS / "fields.c"], *package_flags(["python3"], "--cflags"))
    assert placed(findings) == marked_in(INPUTS / "fields.c")
    assert "`guest`" in findings[0]["message"]


def test_generated_models_are_current(tmp_path):
    subprocess.run([MODELS / "generate.py", tmp_path], check=True)
    assert ({file.name: file.read_text() for file in tmp_path.iterdir()}
            == {file.name: file.read_text() for file in (MODELS / "generated").iterdir()})

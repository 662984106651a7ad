"""Each file or folder in inputs/rules is a program whose findings are marked on their lines.

    puts(name); //~ use-after-free
    puts(name); //~ missed use-after-free

A line has one marker for each finding. A missed fault is real, and must stay silent until its
marker is changed. A finding on an unmarked line fails the test.
"""
import re
from pathlib import Path

import pytest
from judges import INPUTS, findings_in

RULES = INPUTS / "rules"
KINDS = {"leak", "use-after-free", "double-free", "dangling", "invalid-free"}


def marked_findings(files):
    for file in files:
        for number, line in enumerate(file.read_text().splitlines(), 1):
            for missed, kind in re.findall(r"//~ *(missed )?(\S*)", line):
                assert kind in KINDS, f"{file}:{number}: unknown kind {kind!r}"
                if not missed:
                    yield file.name, number, kind


@pytest.mark.parametrize("path", sorted(RULES.iterdir()), ids=lambda path: path.name)
def test_findings_are_those_marked(tenure, path):
    files = sorted(path.glob("*.[ch]")) if path.is_dir() else [path]
    findings = findings_in(tenure, [file for file in files if file.suffix == ".c"])
    found = sorted((Path(f["file"]).name, f["line"], f["kind"]) for f in findings)
    assert found == sorted(marked_findings(files)), [f["message"] for f in findings]


@pytest.mark.parametrize("careless, careful, expected", [(3, 0, 3), (10, 0, 10), (10, 20, 10)])
def test_every_careless_caller_is_reported(tenure, tmp_path, careless, careful, expected):
    source = tmp_path / "callers.c"
    source.write_text(
        "#include <stdlib.h>\nstatic char *make(void) { return malloc(8); }\n"
        + "".join(f"void careless_{i}(void) {{ make(); }}\n" for i in range(careless))
        + "".join(f"void careful_{i}(void) {{ free(make()); }}\n" for i in range(careful)))
    assert len(findings_in(tenure, [source])) == expected

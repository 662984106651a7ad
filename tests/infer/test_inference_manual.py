"""Each example in docs/inference.md gives the findings that are printed below it."""
import re

import pytest

from conftest import ROOT

PAGE = (ROOT / "docs/inference.md").read_text()
EXAMPLES = re.findall(r"```c\n([^`]*)```\n\n((?:    (\w+\.c):.*\n)+)", PAGE)
HEADERS = ["-include", "stdio.h", "-include", "stdlib.h", "-include", "string.h"]


def test_every_example_shows_its_findings():
    assert len(EXAMPLES) == PAGE.count("```c\n") > 0


@pytest.mark.parametrize("source, shown, name", EXAMPLES, ids=[each[2] for each in EXAMPLES])
def test_example(tenure, tmp_path, source, shown, name):
    (tmp_path / name).write_text(source)
    result = tenure("check", "--minor", "--format", "line", name, "--", *HEADERS)
    assert result.stdout.splitlines() == [line.strip() for line in shown.splitlines()]

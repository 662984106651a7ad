"""Each C program in the library's manual compiles without a warning, and succeeds."""
import re
import subprocess
from pathlib import Path

import pytest

from conftest import BUILD

ROOT = Path(__file__).resolve().parent.parent.parent
PAGES = {page: (ROOT / "docs" / f"{page}.md").read_text() for page in ("library", "collectors")}
PROGRAMS = {f"{page}-{number}": source for page, text in PAGES.items()
            for number, source in enumerate(re.findall("```c\n(.*?)```", text, re.S))}


@pytest.mark.parametrize("name", PROGRAMS)
def test_runs_and_leaks_nothing(name, tmp_path):
    subprocess.run(["gcc", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined",
                    "-fno-sanitize-recover", "-I", ROOT / "include", "-o", tmp_path / "example",
                    "-x", "c", "-", "-x", "none", BUILD / "lib" / "libtenure.a"],
                   input=PROGRAMS[name], text=True, check=True)
    subprocess.run([tmp_path / "example"], input="a\nb\n", text=True, check=True)

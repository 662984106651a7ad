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


SESSIONS = [
    ("json", ' {"a": [1, -2.5e1, true, null, "x\\n"],\r\n "b": {}} ', 0,
     '{"a":[1,-25,true,null,"x\\n"],"b":{}}\n'),
    ("json", '{"a": [1, {"b": ["c" 2]}]}', 1, ""),
    ("json", "[" * 100_000, 1, ""),
    ("lru", "put a 1\nput b 2\nput c 3\nget a\nput d 4 5\nget b\nput a 6\nget a\nget d\n", 0,
     "1\n(none)\n6\n4 5\n"),
    ("pool", "", 0, "78498\n"),
]


@pytest.mark.parametrize("name, text, status, output", SESSIONS,
                         ids=[session[0] for session in SESSIONS])
def test_examples_run(name, text, status, output):
    result = subprocess.run([BUILD / "examples" / f"{name}-example"], input=text, text=True,
                            capture_output=True)
    assert (result.returncode, result.stdout) == (status, output)
    assert result.stderr.startswith("expected") == bool(status)


@pytest.mark.parametrize("name", ["json", "lru", "pool"])
def test_examples_are_proved(tenure, name):
    source = ROOT / "examples" / name / f"{name}.c"
    assert "tn_unsafe" not in source.read_text()
    assert tenure("check", "--strict", source).returncode == 0

"""The lint check that keeps the folders in layers."""
import subprocess
import sys
from pathlib import Path

import pytest

TOOL = Path(__file__).parent.parent / "tools/include_cycles.py"


def lint(folder, files):
    for name, included in files.items():
        path = folder / "src" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#include <stdio.h>\n#include "{included}"\n')
    return subprocess.run([sys.executable, TOOL, "src"], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("files", [
    {"a/a.h": "b/b.h", "b/b.h": "a/a.h"},
    {"a/a.h": "b/b.h", "b/b.h": "c/c.h", "c/c.h": "a/a.h"},
    {"a/a.h": "inner/b.h", "a/inner/b.h": "../a.h"},
])
def test_a_cycle_is_shown_with_each_of_its_includes(tmp_path, files):
    result = lint(tmp_path, files)
    assert result.returncode == 1
    assert all(f"src/{name} includes" in result.stderr for name in files)


def test_layers_pass(tmp_path):
    result = lint(tmp_path, {"a/a.h": "b/b.h", "b/b.h": "c.h", "b/c.h": "b/b.h"})
    assert (result.returncode, result.stderr) == (0, "")

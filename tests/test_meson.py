"""Runs each test that Meson knows (those written in C), so that one command counts them all."""
import json
import subprocess

import pytest

from conftest import BUILD

TESTS = json.loads((BUILD / "meson-info" / "intro-tests.json").read_text())


@pytest.mark.parametrize("name", sorted({test["name"] for test in TESTS}))
def test_passes(name):
    result = subprocess.run(
        ["meson", "test", "-C", BUILD, "--no-rebuild", "--print-errorlogs",
         "--timeout-multiplier=10", name],
        capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "runtime error:" not in result.stdout
    if " SKIP " in result.stdout:
        pytest.skip(f"{name} cannot run in this build")

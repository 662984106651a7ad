"""Fixtures for the tests that run the real `tenure` binary."""
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TENURE_BUILD", ROOT / "build")).resolve()


@pytest.fixture
def build_folder():
    return BUILD


@pytest.fixture
def tenure(tmp_path, tmp_path_factory):
    """Runs the binary, by default in the test's own folder, with a cache of its own."""
    cache = tmp_path_factory.mktemp("cache")

    def run(*arguments, cwd=tmp_path, env=None, **options):
        environment = {**os.environ, "XDG_CACHE_HOME": str(cache), **(env or {})}
        result = subprocess.run(
            [BUILD / "tenure", *map(str, arguments)], cwd=cwd, env=environment,
            capture_output=True, text=True, errors="replace", timeout=600, **options)
        assert "Sanitizer" not in result.stderr, result.stderr
        assert "runtime error:" not in result.stderr, result.stderr
        return result

    return run

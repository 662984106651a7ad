"""Generated functions, with rustc and AddressSanitizer as the judges."""
import shutil

import pytest

from bench.borrow import oracle
from bench.borrow.running import run_accepted


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_verdicts_are_those_of_rustc(tmp_path):
    comparison = oracle.compare(oracle.write_batch(tmp_path, seed=1, count=600))
    assert not comparison.differences, comparison.differences[0]
    assert min(len(comparison.accepted), len(comparison.rejected)) > 150


def test_strict_programs_run_clean(tmp_path):
    assert run_accepted(tmp_path, seed=1, count=600) > 100

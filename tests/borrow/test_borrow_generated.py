"""Generated functions, with rustc and AddressSanitizer as the judges."""
import shutil

import pytest

from bench.borrow import oracle
from bench.borrow.library_runs import Outcome, run_batch
from bench.borrow.running import run_accepted


@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
def test_verdicts_are_those_of_rustc(tmp_path):
    comparison = oracle.compare(oracle.write_batch(tmp_path, seed=1, count=600))
    assert not comparison.differences, comparison.differences[0]
    assert len(comparison.order_is_open) < 3
    assert min(len(comparison.accepted), len(comparison.rejected)) > 150


def test_strict_programs_run_clean(tmp_path):
    assert run_accepted(tmp_path, seed=1, count=600) > 100


def test_what_is_accepted_over_the_whole_library_runs_clean(tmp_path):
    outcome = Outcome()
    run_batch(tmp_path, 1, 400, ["gcc"], outcome, refused_to_run=30)
    assert not outcome.wrong, outcome.wrong[0]
    assert outcome.counts["accepted"] > 80 and outcome.counts["refused_failing"] > 5

"""Generated programs, with AddressSanitizer on every input as the judge.

TENURE_TEST_SEEDS=N tries more seeds; pytest's -s shows the counts and the faults missed.
"""
import os

import pytest
from judges import INPUTS, findings_in, run_sanitized
from scenarios import write_program

EVERY_INPUT = INPUTS / "every_input.c"
SCENARIOS = 100
LEAST_SHARE_FOUND = 0.8


@pytest.mark.parametrize("seed", range(int(os.environ.get("TENURE_TEST_SEEDS", 2))))
def test_findings_are_faults_and_most_faults_are_found(tenure, tmp_path, seed):
    texts = write_program(tmp_path, seed, SCENARIOS)
    files = [tmp_path / "helpers.c", tmp_path / "scenarios.c"]
    verdicts = run_sanitized(tmp_path, [*files, EVERY_INPUT], f"-I{tmp_path}")
    assert verdicts.returncode == 0, verdicts.stderr
    faulty = set(map(int, verdicts.stdout.split()))
    assert len(faulty) > SCENARIOS / 5
    assert [texts[number] for number in faulty if "damaged" not in texts[number]] == []

    reported = {int(f["function"].rpartition("_")[2]): f for f in findings_in(tenure, files)}
    print(f"\nseed {seed}: {len(faulty & set(reported))} of {len(faulty)} faults found; "
          f"missed in {files[1]}: {sorted(faulty - set(reported))}")
    false_alarms = sorted(set(reported) - faulty, key=lambda number: len(texts[number]))
    assert not false_alarms, f"{reported[false_alarms[0]]}\n{texts[false_alarms[0]]}"
    assert len(reported) >= LEAST_SHARE_FOUND * len(faulty)

"""Patches for generated programs, with AddressSanitizer on every input as the judge.

TENURE_TEST_SEEDS=N tries more seeds; pytest's -s shows the counts.
"""
import json
import os

import pytest
from infer.judges import INPUTS, run_sanitized
from infer.scenarios import write_program

SCENARIOS = 100
LEAST_SHARE_MENDED = 0.2


@pytest.mark.parametrize("seed", range(int(os.environ.get("TENURE_TEST_SEEDS", 2))))
def test_no_patch_leaves_or_adds_a_fault(tenure, tmp_path, seed):
    texts = write_program(tmp_path, seed, SCENARIOS)
    files = [tmp_path / "helpers.c", tmp_path / "scenarios.c"]

    def reported(*options):
        result = tenure("check", "--minor", "--format=json", *options, *files)
        return {int(finding["function"].rpartition("_")[2])
                for finding in json.loads(result.stdout)["findings"]}

    before = reported("--fix", "--write")
    left = reported()
    verdicts = run_sanitized(tmp_path, [*files, INPUTS / "every_input.c"], f"-I{tmp_path}")
    assert verdicts.returncode == 0, verdicts.stderr
    patched = files[1].read_text().split("void scenario_")[1:]
    changed = {number for number, text in enumerate(texts)
               if f"void scenario_{patched[number]}".strip() != text.strip()}
    print(f"\nseed {seed}: {len(changed)} of {len(before)} scenarios patched, "
          f"{len(before - left)} with no finding left")
    assert left <= before and before - left <= changed <= before
    still_faulty = (changed - left) & set(map(int, verdicts.stdout.split()))
    assert [patched[number] for number in still_faulty] == []
    assert len(before - left) >= LEAST_SHARE_MENDED * len(before)

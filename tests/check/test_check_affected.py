"""A fault in a callee is one finding, which is shown at its callers and can be answered there."""
import json

import pytest

from projects import GROWING, check, functions, write, write_database


def test_every_form_names_the_callers(tenure, tmp_path):
    write(tmp_path, GROWING)
    [finding] = check(tenure, ".", "--minor", status=1)["findings"]
    assert finding["function"] == "grow"
    assert [place["function"] for place in finding["affected"]] == ["one", "two"]
    assert "this affects `one` at use.c:" in tenure("check", ".", "--minor").stdout
    assert "(affects 2 other places)" in tenure("check", ".", "--minor", "--format=line").stdout
    log = json.loads(tenure("check", ".", "--minor", "--format=sarif").stdout)
    assert len(log["runs"][0]["results"][0]["relatedLocations"]) == 2


def test_asking_about_a_caller_shows_it(tenure, tmp_path):
    write(tmp_path, {**GROWING, "other.c": ""})
    write_database(tmp_path, "grow.c", "use.c", "other.c")
    assert functions(check(tenure, "-p.", "use.c", "--minor", status=1)) == ["grow"]
    check(tenure, "-p.", "other.c", "--minor", status=0)


def test_comments_at_the_callers_answer_it(tenure, tmp_path):
    comment = "< 0) { // tenure-ignore leak: the process ends"
    write(tmp_path, {**GROWING, "use.c": GROWING["use.c"].replace("< 0) {", comment)})
    report = check(tenure, ".", "--minor", status=0)
    assert (report["suppressed"], report["warnings"]) == (1, [])


@pytest.mark.parametrize("callers, status", [(["one", "two"], 0), (["two"], 0), (["three"], 1)])
def test_version_1_entries_for_the_callers_answer_it(tenure, tmp_path, callers, status):
    entries = [{"file": "use.c", "function": name, "kind": "leak", "code": "grow(&b)",
                "message": "`b.bytes` is overwritten before it is released"} for name in callers]
    old = {"tenure-baseline": 1, "findings": entries, "errors": [], "unproved": []}
    write(tmp_path, {**GROWING, "old.json": json.dumps(old)})
    report = check(tenure, ".", "--minor", "--baseline=old.json", status=status)
    assert sum("answers nothing" in each["message"] for each in report["warnings"]) == status

"""What was not analysed fails the check, and what a baseline may excuse of that."""
import json

import pytest

from projects import HEADERS, check, commit, functions, leaking, record, write, write_database


def skipped(name):
    """A function that cannot be followed, in a file without an error."""
    return ("#include <setjmp.h>\n#include <tenure/annotations.h>\n"
            f"void {name}(char *tn_own p, jmp_buf back) {{ setjmp(back); free(p); }}\n")


def test_a_skipped_function_fails_the_check_and_is_named(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + skipped("f")})
    result = tenure("check", "--format=line", "a.c")
    assert result.returncode == 2
    assert "skipped `f`" in result.stderr and "the check is incomplete" in result.stderr


@pytest.mark.parametrize("option", ["--baseline=old.json", "--since=HEAD"])
def test_only_a_newly_skipped_function_fails(tenure, tmp_path, option):
    write(tmp_path, {"a.c": HEADERS + skipped("f")})
    record(tenure)
    commit(tmp_path)
    assert [each["old"] for each in check(tenure, ".", option, status=0)["skipped"]] == [True]
    write(tmp_path, {"a.c": HEADERS + skipped("f") + skipped("g")})
    report = check(tenure, ".", option, status=2)
    assert [each["old"] for each in report["skipped"]] == [True, False]


def test_version_1_excuses_a_skipped_function_unless_it_is_annotated(tenure, tmp_path):
    write(tmp_path, {"a.c": "int f(void) { return absent; }\n"})
    record(tenure)
    errors = json.loads((tmp_path / "old.json").read_text())["errors"]
    old = {"tenure-baseline": 1, "findings": [], "errors": errors, "unproved": []}
    write(tmp_path, {"old.json": json.dumps(old), "b.c": HEADERS + skipped("g")})
    check(tenure, "a.c", "--baseline=old.json", status=0)
    check(tenure, ".", "--baseline=old.json", status=2)
    old["unproved"] = [{"file": "b.c", "function": "g"}]
    write(tmp_path, {"old.json": json.dumps(old)})
    check(tenure, ".", "--baseline=old.json", status=0)


def test_no_baseline_excuses_a_file_that_cannot_be_opened(tenure, tmp_path):
    write(tmp_path, {"a.c": ""})
    write_database(tmp_path, "a.c", "gone.c")
    [error] = check(tenure, "--write-baseline=old.json", status=2)["errors"]
    old = json.loads((tmp_path / "old.json").read_text())
    assert old["errors"] == []
    write(tmp_path, {"old.json": json.dumps({**old, "errors": [error]})})
    check(tenure, "--baseline=old.json", status=2)


def test_entries_that_answer_nothing_are_reported(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f") + leaking("g"), "b.c": HEADERS + leaking("h"),
                     "c.c": "int broken(void) { return absent; }\n"})
    record(tenure)
    write(tmp_path, {"a.c": HEADERS + leaking("f"), "c.c": ""})
    (tmp_path / "b.c").unlink()
    warnings = check(tenure, ".", "--baseline=old.json", status=0)["warnings"]
    assert [each["file"] for each in warnings] == ["old.json"] * 4
    assert all(any(name in each["message"] for each in warnings)
               for name in ("`g`", "`h`", "`broken`", "absent"))


@pytest.mark.parametrize("options", [[], ["-p."]])
def test_entries_for_other_files_are_neither_reported_nor_spent(tenure, tmp_path, options):
    text = HEADERS + "static " + leaking("f") + "void *%s = f;"
    write(tmp_path, {"b.c": text % "b"})
    record(tenure)
    write(tmp_path, {"a.c": text % "a"})
    if options:
        write_database(tmp_path, "a.c", "b.c")
    report = check(tenure, *options, "a.c", "--baseline=old.json", status=1)
    assert (functions(report), report["old"], report["warnings"]) == (["f"], 0, [])

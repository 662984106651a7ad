"""`--fix` as a command: its outputs, its exit status, and what decides that a patch is offered."""
import json
import subprocess

import pytest
from check.projects import HEADERS, check, leaking, write, write_database

DANGLING = "int *address(void) { int local = 0; return &local; }\n"


def patches(report):
    return {finding["function"]: finding.get("patch") for finding in report["findings"]}


def test_the_diff_applies_and_nothing_is_written_without_write(tenure, tmp_path):
    files = {"a.c": HEADERS + leaking("one"), "sub dir/b.c": HEADERS + leaking("two") + DANGLING}
    write(tmp_path, files)
    write_database(tmp_path, *files)
    result = tenure("check", "--fix")
    assert result.returncode == 1
    assert "the diff mends 2 of 3 findings" in result.stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files
    assert tenure("check", "--fix", "-j1", "--no-cache").stdout == result.stdout
    subprocess.run(["git", "apply"], input=result.stdout, text=True, cwd=tmp_path, check=True)
    assert patches(check(tenure, "--fix", status=1)) == {"address": None}


def test_write_ends_with_the_status_of_what_is_left(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("one"), "b.c": HEADERS + leaking("two") + DANGLING})
    assert [tenure("check", "--fix", "--write", name).returncode
            for name in ("a.c", "a.c", "b.c")] == [0, 0, 1]
    result = tenure("check", "--write", "a.c")
    assert (result.returncode, result.stderr) == (2, "tenure: --write goes with --fix\n")


def test_only_listed_findings_are_patched(tenure, tmp_path):
    ignored = leaking("two").replace("-1;", "-1; // tenure-ignore leak: on purpose")
    write(tmp_path, {"a.c": HEADERS + leaking("one") + ignored, "b.c": HEADERS + leaking("three")})
    write_database(tmp_path, "a.c", "b.c")
    diff = tenure("check", "-p", ".", "--fix", "a.c").stdout
    assert diff.count("+        free(p);") == 1 and "b.c" not in diff


def test_help_names_a_call_only_with_its_patch(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("one")})
    plain, = check(tenure, "a.c", status=1)["findings"]
    fixed, = check(tenure, "--fix", "a.c", status=1)["findings"]
    assert "free" not in plain["help"] and "patch" not in plain
    assert fixed["help"] == "call `free(p)` before returning"
    assert fixed["patch"] == tenure("check", "--fix", "a.c").stdout


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
def test_the_fixes_of_sarif_give_the_same_text(tenure, tmp_path, ends):
    text = (HEADERS + leaking("one").replace("(fail)", "(fail /* \xe9\U0001f600 */)")
            ).replace("\n", ends)
    write(tmp_path, {"a.c": text})
    log = json.loads(tenure("check", "--fix", "--write", "--format=sarif", "a.c").stdout)
    change, = log["runs"][0]["results"][0]["fixes"][0]["artifactChanges"]
    lines = text.splitlines(keepends=True)
    for replacement in reversed(change["replacements"]):
        region = replacement["deletedRegion"]
        start, end = (sum(map(len, lines[:region[f"{side}Line"] - 1])) + region[f"{side}Column"] - 1
                      for side in ("start", "end"))
        text = text[:start] + replacement["insertedContent"]["text"] + text[end:]
    assert change["artifactLocation"]["uri"] == "a.c"
    assert text.encode() == (tmp_path / "a.c").read_bytes()


def test_a_patch_that_breaks_a_caller_is_refused_and_the_others_stay(tenure, tmp_path):
    taker = ("int take(char *text, int fail) {\n"
             "    if (fail == 1) { free(text); return -1; }\n"
             "    if (fail == 2) return -2;\n"
             "    free(text); return 0;\n}\n")
    callers = ("int take(char *, int);\n"
               "void careless(int n) { take(malloc(1), n); }\n"
               "void careful(int n) { char *p = malloc(1); if (take(p, n) == -2)\n free(p); }\n")
    write(tmp_path, {"a.c": HEADERS + taker + leaking("one"),
                     "b.c": HEADERS + callers + leaking("two")})
    found = patches(check(tenure, "--fix", "--doubtful", "a.c", "b.c", status=1))
    assert {name for name in found if found[name]} == {"one", "two"}
    assert len(found) > 2


def test_a_function_in_a_header_is_patched_once(tenure, tmp_path):
    user = '#include "a.h"\nint use_%s(void) { return one(1); }\n'
    write(tmp_path, {"a.h": HEADERS + "static inline " + leaking("one"),
                     "a.c": user % "a", "b.c": user % "b"})
    assert tenure("check", "--fix", "--write", "a.c", "b.c").returncode == 0
    assert (tmp_path / "a.h").read_text().count("free(p)") == 2
    assert tenure("check", "a.c", "b.c").returncode == 0


TWO_TIERS = """
int count(const char *text) {
    char *p = strdup(text);
    if (!p)
        return -1;
    char *q = strdup(p);
    if (!q)
        return -2;%s
    free(q);
    return 0;
}
"""


@pytest.mark.parametrize("comment, releases", [("", 2), (" // tenure-ignore leak: it ends", 1)])
def test_the_minor_exits_of_a_listed_leak_are_mended_with_it(tenure, tmp_path, comment, releases):
    write(tmp_path, {"a.c": HEADERS + TWO_TIERS % comment})
    finding, = check(tenure, "--fix", "a.c", status=1)["findings"]
    assert finding["other_exits"] == []
    assert finding["patch"].count("free(p);") == releases

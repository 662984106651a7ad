"""Which findings are listed, and what is said of the rest."""
import json

from projects import HEADERS, check, functions, leaking, write

MINOR = """int pair(char **first, char **second) {
    char *a = malloc(1);
    if (!a) return -1;
    char *b = malloc(1);
    if (!b) return -1;
    *first = a; *second = b;
    return 0;
}
"""


def test_a_minor_finding_is_counted_and_passes(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + MINOR})
    result = tenure("check", "a.c")
    assert result.returncode == 0
    assert result.stdout.startswith("0 findings") and "; 1 more with --minor" in result.stdout
    report = check(tenure, "a.c", status=0)
    assert (report["findings"], report["minor"], report["doubtful"]) == ([], 1, 0)


def test_the_option_lists_minor_findings_last(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + MINOR + leaking("f")})
    report = check(tenure, "--minor", "a.c", status=1)
    assert functions(report) == ["f", "pair"] and report["minor"] == 0
    assert [finding["tier"] for finding in report["findings"]] == ["default", "minor"]
    [run] = json.loads(tenure("check", "--minor", "--format=sarif", "a.c").stdout)["runs"]
    assert [(result["level"], result["properties"]["tier"]) for result in run["results"]] == [
        ("error", "default"), ("warning", "minor")]


def test_the_settings_turn_a_tier_on(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + MINOR})
    for line, status in ("minor = true", 1), ("minor = false", 0), ("doubtful = true ", 0):
        write(tmp_path, {"tenure.ini": f"[tenure]\nversion = 1\n{line}\n"})
        check(tenure, "a.c", status=status)
    write(tmp_path, {"tenure.ini": "[tenure]\nversion = 1\nminor = some\n"})
    result = tenure("check", "a.c")
    assert result.returncode == 2 and "`minor` takes true or false" in result.stderr


def test_a_baseline_records_what_is_not_listed(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + MINOR})
    check(tenure, "--write-baseline", "old.json", "a.c", status=0)
    assert check(tenure, "--minor", "--baseline", "old.json", "a.c", status=0)["old"] == 1


def test_a_comment_answers_what_is_not_listed(tenure, tmp_path):
    comment = "(!b) return -1; // tenure-ignore leak: the caller exits"
    write(tmp_path, {"a.c": HEADERS + MINOR.replace("(!b) return -1;", comment)})
    report = check(tenure, "a.c", status=0)
    assert (report["suppressed"], report["minor"], report["warnings"]) == (1, 0, [])

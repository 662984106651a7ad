"""The whole check on inputs far beyond the usual, and on any number of threads."""
import json

import pytest
from scenarios import write_program

HEADER = "#include <stdlib.h>\n"
LEAK = "void leaks(void) { char *p = malloc(1); if (p) *p = 0; }\n"


def holding(body):
    """A function that must carry an owner through the body to see that it is released twice."""
    return f"int huge(int n) {{\nchar *p = malloc(1);\n{body}\nfree(p);\nfree(p);\nreturn n;\n}}\n"


def check(tenure, folder, text, *options, status=1):
    (folder / "huge.c").write_text(HEADER + text + LEAK)
    result = tenure("check", "--no-cache", *options, "huge.c")
    assert result.returncode == status, result.stderr
    return result


def summary(result):
    report = json.loads(result.stdout)
    return ([(f["function"], f["kind"]) for f in report["findings"]],
            [entry["function"] for entry in report["skipped"]])


@pytest.mark.parametrize("body", [
    "switch (n) {\n" + "".join(f"case {i}: n = {i} * n; break;\n" for i in range(10000)) + "}",
    "if (n) {\n" * 2000 + "n++;" + "}" * 2000,
    "".join(f"if (n == {i}) n++; else\n" for i in range(2000)) + ";",
    "while (n--) {\n" * 30 + "}" * 30,
    "n += 3;\n" * 200000,
], ids=["switch", "nested-ifs", "else-ifs", "nested-loops", "statements"])
def test_a_huge_function_is_analysed(tenure, tmp_path, body):
    findings, skipped = summary(check(tenure, tmp_path, holding(body), "--format=json"))
    assert (sorted(findings), skipped) == ([("huge", "double-free"), ("leaks", "leak")], [])


def test_a_chain_of_calls_over_200000_lines(tenure, tmp_path):
    chain = "".join(f"void step{i + 1}(char *p)\n{{\n    step{i}(p);\n}}\n\n" for i in range(40000))
    text = "void step0(char *p) { free(p); }\n" + chain
    text += holding("").replace("free", "step40000", 1)
    findings, skipped = summary(check(tenure, tmp_path, text, "--format=json"))
    assert (sorted(findings), skipped) == ([("huge", "double-free"), ("leaks", "leak")], [])


def test_a_function_past_the_budget_is_listed_and_keeps_its_findings(tenure, tmp_path):
    owners = range(2000)
    text = ("int choose(int);\nvoid huge(char *kept) {\nfree(kept);\nfree(kept);\n"
            + "".join(f"char *p{i} = choose({i}) ? malloc(1) : 0;\n" for i in owners)
            + "".join(f"free(p{i});\n" for i in owners) + "}\n"
            + "void caller(void) { huge(malloc(1)); }\n")
    findings, skipped = summary(check(tenure, tmp_path, text, "--format=json", status=2))
    assert (sorted(findings), skipped) == ([("huge", "double-free"), ("leaks", "leak")], ["huge"])
    assert "1 skipped" in check(tenure, tmp_path, text, status=2).stdout


@pytest.mark.parametrize("line", [
    "{{ char *p{0} = malloc(1); }}\n",
    "char *p{0} = malloc(1);\n",
    "if (choose({0})) {{ char *p{0} = malloc(1); free(p); return 0; }}\n",
], ids=["scopes", "all-at-once", "returns"])
def test_no_finding_is_dropped_for_the_number_of_others(tenure, tmp_path, line):
    text = "int choose(int);\n" + holding("".join(map(line.format, range(2000))))
    findings, _ = summary(check(tenure, tmp_path, text, "--format=json"))
    assert findings.count(("huge", "leak")) == 2000 and ("huge", "double-free") in findings


def ladder(rungs):
    return ("void huge(void) {\n"
            + "".join(f"char *p{i} = malloc(4); if (!p{i}) goto e{i};\n" for i in range(rungs))
            + "".join(f"free(p{i}); e{i}:;\n" for i in reversed(range(rungs))) + "}\n")


@pytest.mark.parametrize("rungs, is_whole", [(300, True), (3000, False)])
def test_objects_that_a_ladder_of_labels_loses_are_counted(tenure, tmp_path, rungs, is_whole):
    result = check(tenure, tmp_path, ladder(rungs), "--format=json")
    assert summary(result) == ([("leaks", "leak")], [])
    coverage = json.loads(result.stdout)["coverage"]
    assert coverage["allocations"] == rungs + 1
    assert (coverage["followed"] == rungs + 1) == is_whole


def test_a_fault_after_thousands_of_string_tests(tenure, tmp_path):
    arms = "".join(f'if (!strcmp(name, "a{i}")) {{ int k = choose({i}); choose(k); }} else\n'
                   for i in range(2000))
    text = "#include <string.h>\nextern char *name;\nint choose(int);\n" + holding(arms + ";")
    findings, skipped = summary(check(tenure, tmp_path, text, "--format=json"))
    assert (sorted(findings), skipped) == ([("huge", "double-free"), ("leaks", "leak")], [])


def test_the_report_is_the_same_on_any_number_of_threads(tenure, tmp_path):
    write_program(tmp_path, seed=0, count=150)
    one, *more = [tenure("check", "--no-cache", "-j", jobs, ".").stdout for jobs in (1, 2, 7)]
    assert one.count("error[") > 30
    assert more == [one, one]


def test_many_objects_and_jumps_do_not_make_their_product_of_exits(tenure, tmp_path):
    body = "".join(f"char *p{i} = malloc(1);\nif (step({i})) goto out;\n" for i in range(150))
    text = f"int step(int);\nint huge(void) {{\n{body}out:\nreturn 0;\n}}\n"
    findings = json.loads(check(tenure, tmp_path, text, "--format=json").stdout)["findings"]
    assert sum(finding["function"] == "huge" for finding in findings) == 150
    assert 150 < sum(len(finding["other_exits"]) for finding in findings) < 2000

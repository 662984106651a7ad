"""Each exit of a leak is answered on its own, and those that are left are one finding."""
import json
import random

import pytest

from projects import HEADERS, check, commit, record, write

LOGGED = '{\nlog_error("no");\nreturn -1;\n}'
STYLES = {
    "plain": "if (step(%d)) return -1;",
    "logged": "if (step(%d)) " + LOGGED,
    "same-guard": "n = step(%d);\nif (n < 0) " + LOGGED,
    "else": "if (step(%d)) n++; else " + LOGGED,
    "case": "switch (step(0)) { case %d: n++; return -1; }",
}


def source(*statements):
    return (HEADERS + "int step(int); void log_error(const char *);\n"
            "int f(int n) {\nchar *p = malloc(1);\n" + "\n".join(statements)
            + "\nfree(p);\nreturn 0;\n}\n")


def exits(report):
    [finding] = report["findings"]
    return [place["line"] for place in [finding, *finding["other_exits"]]]


def lines_with(text, mark):
    return [i + 1 for i, line in enumerate(text.splitlines()) if mark in line]


@pytest.fixture(params=["baseline", "since"])
def gate(request, tenure, tmp_path):
    """Records one text, and checks another against it."""
    def run(old, new, status):
        write(tmp_path, {"a.c": old})
        record(tenure) if request.param == "baseline" else commit(tmp_path)
        write(tmp_path, {"a.c": new})
        option = "--baseline=old.json" if request.param == "baseline" else "--since=HEAD"
        return check(tenure, "a.c", option, status=status)
    return run


def test_the_exits_are_one_finding_in_every_form(tenure, tmp_path):
    write(tmp_path, {"a.c": source(*(STYLES["plain"] % i for i in range(11)))})
    assert exits(check(tenure, "a.c", status=1)) == list(range(5, 16))
    text = tenure("check", "a.c").stdout
    assert text.count("and here too") == 8 and "also at line 14, 15" in text
    assert text.count("error[") == 1 and "1 finding in" in text
    assert "(also at line 6, 7, " in tenure("check", "--format=line", "a.c").stdout


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_the_new_exit_is_the_one_that_is_shown(gate, style):
    old = [style % i for i in (1, 2, 3)]
    for at in range(len(old) + 1):
        new = old[:at] + [(style % 9).replace("return -1;", "return -1; /* NEW */")] + old[at:]
        text = "\n" + source(*new)
        report = gate(source(*old) + f"// {at}\n", text, status=1)
        assert (exits(report), report["old"]) == (lines_with(text, "NEW"), 1)


def test_exits_that_are_shuffled_and_reformatted_are_old(gate):
    old = [style % i for i, style in enumerate(STYLES.values(), 1)]
    new = [text.replace("(", " ( ").replace(";", "; // why\n") for text in old]
    random.Random(1).shuffle(new)
    assert gate(source(*old), source(*new), status=0)["warnings"] == []


@pytest.mark.parametrize("edited", [
    "if (step(1)) return -2;", "if (step(5)) return -1;", "if (step(5)) return -2;",
    "if (step(1)) " + LOGGED, "if (!n) n++; else if (step(1)) return -1;",
])
def test_an_edited_exit_is_old(gate, edited):
    gate(source("if (step(1)) return -1;"), source(edited), status=0)


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_a_mended_exit_does_not_answer_a_new_one(gate, style):
    new = source((style % 2).replace("return -1;", "return -1; /* NEW */"),
                 (style % 1).replace("return -1;", "{ free(p); return -1; }"))
    assert exits(gate(source(style % 1), new, status=1)) == lines_with(new, "NEW")


def test_an_exit_that_gains_a_comment_does_not_answer_a_new_one(gate):
    new = source("if (step(1)) return -1; // tenure-ignore leak: rare", "if (step(1)) return -1;")
    assert exits(gate(source("if (step(1)) return -1;"), new, status=1)) == [6]


def test_a_comment_answers_the_exit_that_it_stands_at(tenure, tmp_path):
    write(tmp_path, {"a.c": source("if (step(1)) return -1; // tenure-ignore leak: rare",
                                   "if (step(2)) return -1;", "if (step(3)) return -1;")})
    report = check(tenure, "a.c", status=1)
    assert (exits(report), report["suppressed"]) == ([6, 7], 1)


@pytest.mark.parametrize("kind", ["use-after-free", "double-free"])
def test_a_comment_answers_all_uses_after_one_release(tenure, tmp_path, kind):
    write(tmp_path, {"a.c": HEADERS + "int f(char *p, int n) {\nfree(p);\n"
                     f"if (n) return p[0]; // tenure-ignore {kind}: shared\nreturn p[1];\n}}\n"})
    assert check(tenure, "a.c", status=0)["warnings"] == []


def first_version(*entries):
    keys = ("function", "kind", "message", "code")
    return json.dumps({"tenure-baseline": 1, "errors": [], "unproved": [],
                       "findings": [{"file": "a.c", **dict(zip(keys, e))} for e in entries]})


@pytest.mark.parametrize("message, code, status", [
    ("`p` is never released", "return-1", 0), ("`p` leaks, in other words", "}", 0),
    ("`holder` is released while it still owns `p`", "}", 0),
    ("the memory is never released", "return-1", 0), ("`q` is never released", "return-1", 1),
])
def test_a_version_1_entry_answers_each_exit_of_its_object(tenure, tmp_path, message, code, status):
    write(tmp_path, {"a.c": source("if (step(1)) return -1;", "if (step(2)) return -2;",
                                   "if (step(3)) p = 0;"),
                     "old.json": first_version(("f", "leak", message, code))})
    report = check(tenure, "a.c", "--baseline=old.json", status=status)
    assert sum("write it again" in each["message"] for each in report["warnings"]) == 1


@pytest.mark.parametrize("message, status", [
    ("`data` is released while it still owns `data->name`", 0),
    ("`list->head` is released while it still owns `list->head->value`", 0),
    ("the field `name` of a `item` is lost", 0),
    ("`it` is released while it still owns `it->other`", 1),
])
def test_a_version_1_entry_may_spell_its_object_differently(tenure, tmp_path, message, status):
    write(tmp_path, {"a.c": HEADERS + "struct item { char *name; };\n"
                     "void f(void) { struct item *it = calloc(1, 8); if (!it) return;\n"
                     "it->name = malloc(1); free(it); }\n",
                     "old.json": first_version(("f", "leak", message, "free(it)"))})
    check(tenure, "a.c", "--baseline=old.json", status=status)


@pytest.mark.parametrize("message, status", [
    ("`copy` is never released", 0), ("the memory from `strdup` is never released", 1)])
def test_a_version_1_entry_may_name_the_variable_of_a_macro(tenure, tmp_path, message, status):
    write(tmp_path, {"a.c": HEADERS + "#define TRY(n) { char *copy = malloc(1); "
                     "if (n) return; free(copy); }\nvoid f(int n) { TRY(n); }\n",
                     "old.json": first_version(("f", "leak", message, "TRY(n)"))})
    check(tenure, "a.c", "--baseline=old.json", status=status)


def test_a_version_1_entry_answers_one_object_of_its_family(tenure, tmp_path):
    write(tmp_path, {
        "a.c": HEADERS + "int f(char *p, char *q) { free(p); free(q);\n*q = 1;\nreturn *p; }\n",
        "old.json": first_version(("f", "double-free", "`p` is released twice", "free(p)"),
                                  ("f", "leak", "`q` is never released", "*q"))})
    [finding] = check(tenure, "a.c", "--baseline=old.json", status=1)["findings"]
    assert "`q`" in finding["message"]


def test_a_new_exit_on_the_line_of_an_old_one(gate):
    old, new = STYLES["plain"] % 1, STYLES["plain"] % 2
    [finding] = gate(source(old), source(f"{old} {new}"), status=1)["findings"]
    assert finding["column"] > len(old) and not finding["other_exits"]


def jumping(*statements, last="free(p);"):
    return (HEADERS + "int step(int);\nint f(int n) {\nchar *p = malloc(1);\n"
            + "\n".join(statements) + f"\n{last}\nout:\nif (n) step(n);\nreturn n;\n}}\n")


def jumps(report):
    """The first is a step of the path, and the others are other exits."""
    [finding] = report["findings"]
    first = [note for note in finding["notes"] if "jumps" in note["message"]]
    return [place["line"] for place in first + finding["other_exits"]]


JUMPS = [f"if (step({i})) goto out;" for i in (1, 2, 3)]


def test_each_jump_to_one_return_is_shown(tenure, tmp_path):
    text = jumping(*JUMPS)
    write(tmp_path, {"a.c": text})
    assert jumps(check(tenure, "a.c", status=1)) == lines_with(text, "goto")


@pytest.mark.parametrize("count", [1, 3])
def test_a_new_jump_to_an_old_return_is_new(gate, count):
    for at in range(count + 1):
        text = jumping(*JUMPS[:at], "if (step(9)) goto out; /* NEW */", *JUMPS[at:count])
        report = gate(jumping(*JUMPS[:count]) + f"// {at}\n", text, status=1)
        assert jumps(report) == lines_with(text, "NEW")


def test_an_old_jump_does_not_answer_the_way_without_one(gate):
    assert jumps(gate(jumping(*JUMPS), jumping(*JUMPS, last=""), status=1)) == []


def test_a_jump_stays_old_when_the_others_are_mended(gate):
    gate(jumping(*JUMPS), jumping(JUMPS[1]), status=0)


def test_a_comment_answers_its_jump_or_all_that_lead_to_it(tenure, tmp_path):
    comment = " // tenure-ignore leak: meant"
    text = jumping(JUMPS[0] + comment, JUMPS[1])
    write(tmp_path, {"a.c": text})
    assert jumps(check(tenure, "a.c", status=1)) == lines_with(text, "step(2)")
    write(tmp_path, {"a.c": jumping(*JUMPS).replace("return n;", "return n;" + comment)})
    assert check(tenure, "a.c", status=0)["warnings"] == []

"""Setting old findings aside: the baseline and comments."""
import json
import random

import pytest

from projects import (HEADERS, check, copy_example, functions, leaking, record, write,
                      write_database)

TWO_LEAKS = HEADERS + """int f(int fail) {
    char *a = malloc(1), *b = malloc(1);
    %s
    if (fail) return -1;
    free(a); free(b); return 0;
}
"""


def test_baseline_survives_moved_lines_and_another_checkout(tenure, tmp_path):
    write(tmp_path / "one", {"src/a.c": HEADERS + leaking("f") + leaking("g"),
                             "src/bad.c": "struct { int x; } s; int f2(void) { return s.y; }\n"})
    record(tenure, cwd=tmp_path / "one")
    assert str(tmp_path) not in (tmp_path / "one/old.json").read_text()
    moved = (tmp_path / "one").rename(tmp_path / "two")
    write(moved, {"src/a.c": HEADERS + leaking("g") + "\n" + leaking("new") + leaking("f")})
    report = check(tenure, ".", "--baseline", "../old.json", status=1, cwd=moved / "src")
    assert (functions(report), report["old"], report["errors"]) == (["new"], 2, [])


def test_baseline_file_does_not_change_when_lines_move(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f") + leaking("g")})
    record(tenure)
    before = (tmp_path / "old.json").read_text()
    write(tmp_path, {"a.c": HEADERS + "\n" + leaking("g") + leaking("f")})
    record(tenure)
    assert (tmp_path / "old.json").read_text() == before


def test_baseline_follows_an_edited_line_and_a_renamed_file(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f"), "b.c": HEADERS + leaking("g")})
    record(tenure)
    write(tmp_path, {"a.c": HEADERS + leaking("f").replace("-1", "-2")})
    (tmp_path / "b.c").rename(tmp_path / "c.c")
    assert check(tenure, ".", "--baseline=old.json", status=0)["old"] == 2


def test_a_baseline_entry_answers_one_finding(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + "static " + leaking("f") + "void *use = f;"})
    record(tenure)
    write(tmp_path, {"0.c": HEADERS + "static " + leaking("f") + "void *use0 = f;"})
    [finding] = check(tenure, ".", "--baseline=old.json", status=1)["findings"]
    assert finding["file"] == "0.c"


def test_baseline_excuses_no_new_parse_error(tenure, tmp_path):
    write(tmp_path, {"a.c": "old_t a;\n"})
    record(tenure)
    assert "1 old error" in tenure("check", ".", "--baseline=old.json").stdout
    write(tmp_path, {"a.c": "old_t a;\nnew_t b;\n"})
    [error] = check(tenure, ".", "--baseline=old.json", status=2)["errors"]
    assert "new_t" in error["message"]


def test_baseline_is_of_the_whole_database(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f"), "b.c": HEADERS + leaking("g")})
    write_database(tmp_path, "a.c", "b.c")
    check(tenure, "-p.", "a.c", "--write-baseline=old.json", status=0)
    check(tenure, "--baseline=old.json", status=0)


def test_baseline_saved_on_windows(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f")})
    record(tenure)
    text = (tmp_path / "old.json").read_text()
    write(tmp_path, {"old.json": text.replace("\n", "\r\n").encode("utf-8-sig")})
    check(tenure, ".", "--baseline=old.json", status=0)


@pytest.mark.parametrize("text, cause", [
    ("{", "old.json:1:"), ("[]", "not a baseline"), ('{"tenure-baseline": 3}', "version 3"),
    ('{"tenure-baseline": 1}', "no list of `findings`"),
    ('{"tenure-baseline": 1, "findings": [{"kind": 1}]}', "entry 1 of `findings` has no `kind`"),
    ("{}".encode("utf-16-le"), "save it as UTF-8"),
])
def test_bad_baseline(tenure, tmp_path, text, cause):
    write(tmp_path, {"a.c": "", "old.json": text})
    result = tenure("check", ".", "--baseline=old.json")
    assert result.returncode == 2 and cause in result.stderr


def test_baseline_replaces_no_other_file(tenure, tmp_path):
    write(tmp_path, {"a.c": "int a;", "b.c": ""})
    assert tenure("check", "--write-baseline", "a.c", "b.c").returncode == 2
    assert (tmp_path / "a.c").read_text() == "int a;"


@pytest.mark.parametrize("line", [
    "if (fail) return -1; // tenure-ignore leak: it is small",
    "if (fail) return -1; /* Tenure-Ignore  LEAK - it is small */",
    "/* tenure-ignore leak: it is small */ if (fail) return -1;",
    "// tenure-ignore leak: it is small,\r\n\r\n// and rare\r\nif (fail) return -1;",
    "/* Why:\n * tenure-ignore leak: it's small\n */\nif (fail) return -1;",
    "if (fail == '\"') return -1; // tenure-ignore leak: it is small",
])
def test_a_comment_suppresses_its_finding(tenure, tmp_path, line):
    write(tmp_path, {"a.c": HEADERS + leaking("f").replace("if (fail) return -1;", line)
                     + leaking("g")})
    report = check(tenure, "a.c", status=1)
    assert (functions(report), report["suppressed"], report["warnings"]) == (["g"], 1, [])


@pytest.mark.parametrize("text, warnings", [
    ("// tenure-ignore leak", ["this suppresses nothing: write `tenure-ignore leak: REASON`"]),
    ("/* tenure-ignore */", ["this suppresses nothing: write `tenure-ignore KIND: REASON`"]),
    ("// tenure-ignore leek: why", ["this suppresses nothing: `leek` is no kind of finding"]),
    ("// tenure-ignore dangling: why", ["this suppression matches no `dangling` finding"]),
    ('(void)"// tenure-ignore leak: why";', []),
    ("// do not tenure-ignore leak: why", []),
])
def test_a_comment_that_suppresses_nothing(tenure, tmp_path, text, warnings):
    write(tmp_path, {"a.c": HEADERS + leaking("f").replace("-1;", "-1; " + text)})
    report = check(tenure, "a.c", status=1)
    assert [(w["line"], w["message"]) for w in report["warnings"]] == [(4, w) for w in warnings]


def test_an_unused_suppression_in_a_header_warns_and_passes(tenure, tmp_path):
    write(tmp_path, {"a.h": "// tenure-ignore leak: fixed since\nstatic inline void f(void) {}\n",
                     "a.c": '#include "a.h"\nvoid g(void) { f(); }\n'})
    result = tenure("check", "a.c")
    assert result.returncode == 0
    assert result.stderr == "a.h:1:4: warning: this suppression matches no `leak` finding\n"


@pytest.mark.parametrize("named, left", [("a", "b"), ("b", "a")])
def test_a_comment_answers_one_finding_of_its_line(tenure, tmp_path, named, left):
    write(tmp_path, {"a.c": TWO_LEAKS % f"// tenure-ignore leak: `{named}` is small"})
    [finding] = check(tenure, "a.c", status=1)["findings"]
    assert f"`{left}`" in finding["message"]


def damaged(generator, text):
    data = bytearray(text)
    for _ in range(generator.randint(1, 4)):
        at = generator.randrange(len(data) + 1)
        data[at:at + generator.choice([0, 1, 9])] = generator.choice(
            [b"", b"\0", b"\r", b"\n", b"\xff", b"\\", b'"', b"[", b"=", b",", b"*/", b"/*", b"**"])
    return bytes(data)


def test_damaged_files_never_crash_it(tenure, tmp_path):
    copy_example(tmp_path)
    record(tenure)
    originals = {
        "old.json": (tmp_path / "old.json").read_bytes(),
        "tenure.ini": b"[tenure]\nversion=1\nexclude=a/**/*.c, b\n[program p]\nfiles=*.c\n",
        "note.c": b"/* tenure-ignore leak: a */ char c = '\\''; // tenure-ignore leak: `b`",
    }
    generator = random.Random(1)
    for name in list(originals) * 10:
        write(tmp_path, {**originals, name: damaged(generator, originals[name])})
        result = tenure("check", ".", "--baseline=old.json", "--format=json")
        assert result.returncode in (0, 1, 2) and "CRITICAL" not in result.stderr
        assert json.loads(result.stdout) if result.stdout else result.stderr.startswith("tenure: ")

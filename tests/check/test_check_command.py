"""The options, exit status and bad input of `tenure check`."""
import json
import os
import pty
import re
import shlex
import subprocess

import pytest

from conftest import ROOT
from projects import HEADERS, check, copy_example, functions, leaking, write, write_database

CLEAN = "int answer(void) { return 42; }\n"


def test_clean_project(tenure, tmp_path):
    write(tmp_path, {"a.c": CLEAN, "empty.c": ""})
    result = tenure("check", ".")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "0 findings in 2 files; 1 function analysed, 0 skipped; " \
        "no allocator recognised\n"


def test_example_has_its_two_faults(tenure, tmp_path):
    copy_example(tmp_path)
    report = check(tenure, ".", status=1)
    assert [(f["kind"], f["file"], f["line"], f["function"]) for f in report["findings"]] == [
        ("use-after-free", "main.c", 11, "add_track"), ("leak", "track.c", 12, "track_parse")]
    assert "track.c" in {note["file"] for note in report["findings"][0]["notes"]}
    assert (report["files"], report["functions"], report["skipped"]) == (3, 7, [])


def test_output_is_the_same_for_any_number_of_jobs(tenure, tmp_path):
    write(tmp_path, {f"{i}.c": HEADERS + leaking(f"f{i}") for i in range(8)})
    outputs = {tenure("check", "--no-cache", jobs, ".").stdout for jobs in ("-j1", "-j2", "-j7")}
    assert len(outputs) == 1 and "8 findings in 8 files" in outputs.pop()


def test_names_filter_the_report_of_a_database(tenure, tmp_path):
    copy_example(tmp_path)
    write_database(tmp_path, "main.c", "text.c", "track.c")
    report = check(tenure, "-p", ".", "main.c", status=1)
    assert (functions(report), report["files"]) == (["add_track"], 3)
    check(tenure, "-p.", "text.c", status=0)


def test_flags_follow_two_dashes(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + "#ifdef ON\n" + leaking("f") + "#endif\n"})
    check(tenure, "a.c", status=0)
    check(tenure, "a.c", "--", "-DON", status=1)


def test_paths_are_relative_only_below_the_current_folder(tenure, tmp_path):
    write(tmp_path, {"src/a.c": HEADERS + leaking("f"), "src-other/note": ""})
    (tmp_path / "link").symlink_to("src")
    for folder, name in (("src", "a.c"), ("link", "a.c"), ("src-other", f"{tmp_path}/src/a.c")):
        report = check(tenure, tmp_path / "src/a.c", status=1, cwd=tmp_path / folder,
                       env={"PWD": str(tmp_path / folder)})
        assert report["findings"][0]["file"] == name


def test_dump_ir(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("lose")})
    result = tenure("check", "--dump-ir", "a.c")
    assert result.returncode == 0 and "lose" in result.stdout and "malloc" in result.stdout


@pytest.mark.parametrize("arguments, cause", [
    (["--format=xml", "a.c"], "--format takes one of text, line, json, sarif, html, not `xml`"),
    (["--color=red", "a.c"], "--color takes one of"),
    (["-j", "many", "a.c"], "many"),
    (["-j-1", "a.c"], "-j takes a number"),
    (["--std=c11", "a.c"], "compiler flags go after `--`"),
    (["missing.c"], "missing.c"),
    (["-p", "nowhere"], "nowhere"),
    (["--config", "none.ini", "a.c"], "none.ini"),
    (["-o", "a.c", "."], "over the source file a.c"),
    (["-o", "no/folder/out", "a.c"], "cannot write no/folder/out"),
    (["-o", "/dev/full", "a.c"], "No space left"),
    (["-fix", "a.c"], "-fix takes two dashes: --fix"),
    (["-model=m.model", "a.c"], "-model takes two dashes: --model=m.model"),
    (["--why=f", "-o", "out", "a.c"], "--why makes no report, so it does not go with --output"),
    (["--why=f", "--fix", "--write", "a.c"], "does not go with --fix"),
    (["--dump-ir", "--write-baseline=old", "a.c"], "does not go with --write-baseline"),
])
def test_bad_arguments(tenure, tmp_path, arguments, cause):
    write(tmp_path, {"a.c": CLEAN})
    result = tenure("check", *arguments)
    assert result.returncode == 2 and cause in result.stderr
    assert (tmp_path / "a.c").read_text() == CLEAN


@pytest.mark.parametrize("text, cause", [
    ('#include "absent.h"\n' + CLEAN, "absent.h"),
    ("int broken(void) { return 1 +; }\n", "expected expression"),
    ("int cut(void) { if (1) {", "expected '}'"),
    (bytes(range(256)), "bad.c"),
])
def test_a_bad_file_is_named_and_the_rest_is_checked(tenure, tmp_path, text, cause):
    write(tmp_path, {"bad.c": text, "good.c": HEADERS + leaking("f")})
    result = tenure("check", ".")
    assert result.returncode == 2
    assert result.stderr.startswith("bad.c:") and cause in result.stderr
    assert "error[leak]" in result.stdout and "the check is incomplete" in result.stdout
    assert check(tenure, ".", status=2)["errors"][0]["file"] == "bad.c"


def test_a_function_with_an_error_is_listed_as_skipped(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + "int broken(void) { return absent; }\n" + leaking("f")})
    report = check(tenure, "a.c", status=2)
    assert [(s["file"], s["function"]) for s in report["skipped"]] == [("a.c", "broken")]
    assert functions(report) == ["f"]
    assert "1 function analysed, 1 skipped" in tenure("check", "a.c").stdout


def test_an_error_in_a_header_is_told_once(tenure, tmp_path):
    write(tmp_path, {"h.h": "unknown_t x;\n", "a.c": '#include "h.h"\n', "b.c": '#include "h.h"\n'})
    assert tenure("check", ".").stderr == (
        "h.h:1:1: error: unknown type name 'unknown_t' (while parsing a.c)\n")


def test_a_file_of_the_database_that_cannot_be_read(tenure, tmp_path):
    write(tmp_path, {"good.c": HEADERS + leaking("f"), "folder.c/x": ""})
    write_database(tmp_path, "gone.c", "folder.c", "good.c")
    report = check(tenure, status=2)
    assert [error["file"] for error in report["errors"]] == ["folder.c", "gone.c"]
    assert functions(report) == ["f"]


def test_a_cut_off_database(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f"), "b.c": CLEAN})
    write_database(tmp_path, "a.c", "b.c")
    database = tmp_path / "compile_commands.json"
    database.write_text(database.read_text()[:-20])
    result = tenure("check")
    assert result.returncode == 2 and "compile_commands.json" in result.stderr
    assert "error[leak]" in result.stdout


@pytest.mark.parametrize("body", [
    "switch (n) {" + "".join(f"case {i}: n = {i} * n; break;\n" for i in range(10000)) + "}",
    "if (n) {" * 3000 + "n++;" + "}" * 3000,
    "n = " + "n + " * 20000 + "1;",
], ids=["switch", "nesting", "sum"])
def test_a_huge_function_does_not_stop_the_rest(tenure, tmp_path, body):
    write(tmp_path, {"huge.c": f"int huge(int n) {{ {body} return n; }}\n",
                     "good.c": HEADERS + leaking("f")})
    result = tenure("check", "--format=line", ".")
    assert "good.c:4:" in result.stdout
    assert result.returncode == 1 or (result.returncode == 2 and "huge.c" in result.stderr)


@pytest.mark.parametrize("marker, command", [
    ("CMakeLists.txt", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"), ("meson.build", "meson setup build"),
    ("Makefile", "bear -- make"), ("configure", "./configure && bear -- make"),
])
def test_advice_without_a_database(tenure, tmp_path, marker, command):
    write(tmp_path, {marker: "", "a.c": '#include "config.h"\n'})
    for arguments in ([], ["."]):
        result = tenure("check", *arguments)
        assert result.returncode == 2 and command in result.stderr


def test_advice_names_the_top_of_the_build(tenure, tmp_path):
    write(tmp_path, {"meson.build": "", "lib/meson.build": "", "lib/io/a.c": '#include "config.h"'})
    assert f"in {tmp_path} run:" in tenure("check", "lib/io/a.c").stderr


def test_advice_uses_the_database_that_is_there(tenure, tmp_path):
    write(tmp_path, {"Makefile": "", "my lib/a.c": "int a = VALUE;", "build/compile_commands.json":
                     json.dumps([{"directory": str(tmp_path), "file": "b.c",
                                  "command": "cc -DVALUE=1"}]), "b.c": ""})
    for folder, paths in ((".", ["my lib"]), (".", ["my lib/a.c"]), ("my lib", ["a.c"])):
        result = tenure("check", *paths, cwd=tmp_path / folder)
        advised = shlex.split(re.search(r"(?m)^    tenure (.*)", result.stderr)[1])
        assert result.returncode == 2 and advised[3:] == paths
        assert tenure(*advised, cwd=tmp_path / folder).returncode == 0


def test_help_on_a_command(tenure):
    assert "--since" in tenure("help", "check").stdout


def on_terminal(build_folder, folder, *options, **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    process = subprocess.Popen([build_folder / "tenure", "check", "--no-cache", ".", *options],
                               cwd=folder, env=environment, stdout=theirs, stderr=theirs)
    with process, open(ours, "rb", 0) as screen:
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError):  # how a terminal says that the other side has closed
            while True:
                shown += screen.read(4096)
    return shown


def test_colour_and_progress_only_on_a_terminal(tenure, build_folder, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f")})
    shown = on_terminal(build_folder, tmp_path)
    assert b"Parsing [" in shown and b"\r\033[K\033[1;31merror[leak]" in shown
    assert b"\033[1" not in on_terminal(build_folder, tmp_path, NO_COLOR="1")
    assert b"\033" not in on_terminal(build_folder, tmp_path, TERM="dumb")
    piped = tenure("check", ".")
    assert "\033" not in piped.stdout + piped.stderr
    assert "\033[1;31m" in tenure("check", "--color=always", ".").stdout


def test_a_diff_is_exact_in_a_pipe_and_only_text_on_a_terminal(tenure, build_folder, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f").replace("(8);", "(8);\t/* \033[2J */\r")})
    assert "(8);\t/* \033[2J */" in tenure("check", "--fix", ".").stdout
    shown = on_terminal(build_folder, tmp_path, "--fix", TERM="dumb").decode()
    assert "(8);\t/* \u241b[2J */\r\n" in shown and "\033" not in shown


@pytest.mark.parametrize("words", [["check", "--why=f"], ["check", "--dump-ir"], ["explain", "f"]])
def test_an_answer_that_cannot_be_written_is_an_error(build_folder, tmp_path, words):
    write(tmp_path, {"a.c": HEADERS + leaking("f")})
    with open("/dev/full", "w") as full:
        result = subprocess.run([build_folder / "tenure", *words, "--no-cache", "a.c"],
                                cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and "cannot write to standard output" in result.stderr


def test_why_takes_a_place_as_a_report_prints_it(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f")})
    plain, with_column = (tenure("check", "--why", at, "a.c") for at in ("a.c:3", "a.c:3:15"))
    assert "`malloc` makes `p`" in plain.stdout and with_column.stdout == plain.stdout


@pytest.mark.parametrize("place", ["f", "a.c:3"])
def test_why_does_not_answer_for_a_function_with_an_error(tenure, tmp_path, place):
    write(tmp_path, {"a.c": HEADERS + leaking("f").replace("-1", "1 +")})
    result = tenure("check", "--why", place, "a.c")
    assert (result.returncode, result.stdout) == (2, "")
    assert "expected expression" in result.stderr and "that was analysed" in result.stderr


NESTED = HEADERS + """
typedef struct page_s {
    struct { char *left; } margins[2];
    union { char *title; long number; };
} Page;
static struct { char *title; } settings;
void clear(Page *page) {
    free(page->margins[0].left);
    free(page->title);
    free(settings.title);
}
"""


@pytest.mark.parametrize("name", ["page_s.margins.left", "page_s.title", "settings.title"])
def test_explain_names_a_record_without_a_name_after_its_holder(tenure, tmp_path, name):
    write(tmp_path, {"a.c": NESTED})
    result = tenure("explain", name, "a.c")
    assert result.stdout.count("declared at") == 1 and "is released in `clear`" in result.stdout


@pytest.mark.parametrize("name", ["Page.title", "page->title", "title"])
def test_explain_lists_the_fields_that_may_be_meant(tenure, tmp_path, name):
    write(tmp_path, {"a.c": NESTED})
    result = tenure("explain", name, "a.c")
    assert result.returncode == 2 and "name: `page_s.title`, `settings.title`\n" in result.stderr


def test_explain(tenure, tmp_path):
    copy_example(tmp_path)
    result = tenure("explain", "track_queue", ".")
    assert result.returncode == 0
    assert result.stdout.startswith("`track_queue`, defined at track.c:25\n")
    assert "releases `track`" in result.stdout
    unknown = tenure("explain", "track_play", ".")
    assert unknown.returncode == 2 and "`track_play`" in unknown.stderr
    assert tenure("explain").returncode == 2


def test_annotate_far_from_the_project_says_so(tenure, tmp_path):
    write(tmp_path, {"project/a.c": HEADERS + "void drop(char *p) { free(p); }", "far/.keep": ""})
    write_database(tmp_path / "project", "a.c")
    result = tenure("annotate", "-p", "../project", cwd=tmp_path / "far")
    assert result.returncode == 2 and "run it in the project" in result.stderr
    assert "tn_own" in tenure("annotate", "../project", cwd=tmp_path / "far").stdout


@pytest.mark.parametrize("page, start, arguments", [
    ("README.md", "error[", ["check"]),
    ("docs/outputs.md", "error[", ["check"]),
    ("docs/outputs.md", "track.c:12:9: error", ["check", "--format=line"]),
    ("docs/check.md", "`track_queue`, ", ["explain", "track_queue"]),
])
def test_the_manual_shows_real_output(tenure, tmp_path, page, start, arguments):
    copy_example(tmp_path)
    text = (ROOT / page).read_text()
    sample = re.match(r"(?s).*?\n(?=```|\n)", text[text.index(start):])[0]
    assert sample in tenure(*arguments, ".").stdout

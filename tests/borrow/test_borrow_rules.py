"""Each input marks the lines that break a rule with `//~ KIND`. No other line may be reported."""
import json
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
INPUTS = sorted((Path(__file__).parent / "inputs").glob("*.c"))
SECTIONS = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", (ROOT / "docs/errors.md").read_text(),
                           re.M | re.S))
SEEN_BY_INFERENCE_TOO = {"combined", "descriptions", "handed_on", "insides", "mistyped", "runtime",
                         "sharing"}
INCLUDES = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "tenure"))


def findings(result):
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)["findings"]


def compile_c(compiler, *arguments, text):
    return subprocess.run([compiler, f"-I{ROOT / 'include'}", "-xc", "-", "-o-", *arguments],
                          input=text, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("file", INPUTS, ids=lambda file: file.stem)
def test_marked_lines_are_reported(tenure, file):
    marked = [(number, kind) for number, line in enumerate(file.read_text().splitlines(), 1)
              for kind in line.partition("//~")[2].split()]
    found = findings(tenure("check", "--format=json", file))
    if file.stem in SEEN_BY_INFERENCE_TOO:
        found = [each for each in found if each["rank"] == "proved"]
    assert sorted((each["line"], each["kind"]) for each in found) == sorted(marked)


def test_every_kind_has_a_page():
    kinds = re.findall(r'\{"([a-z-]+)", "', (ROOT / "src/report/kinds.c").read_text())
    assert kinds == list(SECTIONS)


@pytest.mark.parametrize("kind", SECTIONS)
def test_examples_of_explain(tenure, tmp_path, kind):
    rule, wrong, fixed = re.split(r"^(?:Wrong|Fixed):$", tenure("explain", kind).stdout, flags=re.M)
    assert rule.startswith(kind + "\n")
    for code, expected in ((wrong, {kind}), (fixed, set())):
        (tmp_path / "example.c").write_text(INCLUDES + code)
        found = findings(tenure("check", "--format=json", "example.c"))
        assert {each["kind"] for each in found} == expected, code


def test_a_conflict_tells_where_the_borrow_began_and_is_used(tenure, tmp_path):
    (tmp_path / "a.c").write_text("""#include <tenure/annotations.h>
int growth(int size) {
    const int *tn_ref before = &size;
    size *= 2;
    return *before;
}
""")
    [finding] = findings(tenure("check", "--format=json", "a.c"))
    assert (finding["line"], finding["message"]) == (4, "`size` is changed while it is borrowed")
    assert [(note["line"], note["message"]) for note in finding["notes"]] == [
        (3, "`size` is borrowed here"), (5, "the borrow is used later, here")]


def test_strict_is_an_option_or_for_one_file(tenure, tmp_path):
    (tmp_path / "a.c").write_text("int a(int *p) { return *p; }\n")
    (tmp_path / "b.c").write_text(
        "#include <tenure/annotations.h>\ntn_strict;\nint b(int *p) { return *p; }\n")
    for options, expected in (([], ["b"]), (["--strict"], ["a", "b"])):
        found = findings(tenure("check", "--format=json", *options, "a.c", "b.c"))
        assert [each["function"] for each in found] == expected


def test_what_cannot_be_proved_either_way_fails_the_run(tenure, tmp_path):
    (tmp_path / "a.c").write_text(INCLUDES + """#include <setjmp.h>
void retry(jmp_buf again, char *tn_own text) {
    setjmp(again);
    free(text);
}
tn_strict;
void jump_into_an_array(int length) {
    jmp_buf again;
    {
        char text[length];
        if (setjmp(again))
            text[0] = 0;
    }
    longjmp(again, 1);
}
""")
    result = tenure("check", "--format=json", "a.c")
    assert result.returncode == 2
    assert {each["function"] for each in json.loads(result.stdout)["skipped"]} == {
        "retry", "jump_into_an_array"}


def test_a_closed_library_is_described_in_the_users_file(tenure, tmp_path):
    (tmp_path / "vendor.h").write_text("void *image_open(void);\nvoid image_close(void *image);\n")
    (tmp_path / "vendor-model.h").write_text("""#include <tenure/annotations.h>
void *tn_own image_open(void);
void image_close(void *tn_own image);
""")
    (tmp_path / "tenure.ini").write_text("[tenure]\nversion = 1\nmodels = vendor-model.h\n")
    (tmp_path / "a.c").write_text("""#include "vendor.h"
void show(int is_hidden) {
    void *image = image_open();
    if (is_hidden)
        return;
    image_close(image);
}
""")
    assert [each["line"] for each in findings(tenure("check", "--format=json", "a.c"))] == [5]


COMPUTE = """#include <tenure/annotations.h>
tn_strict;
void compute(const int *tn_ref input, int *tn_mut tn_from(input) output) {
    if (*input > 10)
        *output = 1;
    tn_unsafe if (*input > 5)
        *output *= 2;
}
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_annotations_are_c89_and_change_no_code(compiler):
    flags = ["-std=c89", "-pedantic", "-Wall", "-Werror", "-O2", "-S"]
    bare = re.sub(r"#include.*|tn_strict;|tn_from\(\w+\)|tn_\w+", "", COMPUTE)
    assert compile_c(compiler, *flags, text=COMPUTE) == compile_c(compiler, *flags, text=bare)


def test_restrict_removes_the_reload():
    def loads_of_input(*flags):
        code = compile_c("clang-19", "-O2", "-S", "-emit-llvm", *flags, text=COMPUTE)
        return len(re.findall(r"load i32, ptr %0\b", code))

    assert (loads_of_input(), loads_of_input("-DTN_RESTRICT")) == (2, 1)


@pytest.mark.parametrize("page", ["library", "collectors"])
def test_the_manuals_programs_are_clean(tenure, tmp_path, page):
    programs = re.findall(r"```c\n(#include.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S)
    assert programs
    for program in programs:
        (tmp_path / "a.c").write_text(program)
        assert findings(tenure("check", "--format=json", "a.c")) == []


def test_the_lisp_interpreter_is_clean(tenure):
    assert findings(tenure("check", "--format=json", ROOT / "examples/lisp")) == []


def test_the_tutorial(tenure, tmp_path):
    before = (ROOT / "examples/words/before.c").read_text()
    after = (ROOT / "examples/words/after.c").read_text()
    (tmp_path / "words.c").write_text(before)
    patch = tenure("annotate", "words.c").stdout
    assert "+static void words_free(struct word *tn_own words) {" in patch
    (tmp_path / "words.c").write_text(after)
    assert tenure("check", "words.c").returncode == 0
    fixed, faulty = "puts(winner);\n    words_free(words);", "words_free(words);\n    puts(winner);"
    assert faulty in before
    (tmp_path / "words.c").write_text(after.replace(fixed, faulty))
    finding, _ = tenure("check", "words.c").stdout.split("\n\n")
    assert finding in (ROOT / "docs/tutorial.md").read_text()

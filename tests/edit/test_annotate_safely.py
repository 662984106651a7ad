"""What `annotate --write` leaves must build in every configuration, and check as it did."""
import json
import re
import subprocess
from pathlib import Path

import pytest

HEADER = Path(__file__).resolve().parents[2] / "include/tenure/annotations.h"
MAKE = "void *malloc(unsigned long);\nchar *make(void) { return malloc(1); }\n"


def annotate(tenure, folder, files, *inputs):
    for name, text in files.items():
        (folder / name).write_text(text)
    result = tenure("annotate", "--write", *(inputs or ["a.c"]))
    assert result.returncode == 0, result.stderr
    return result.stderr


def compiles(folder, *flags):
    subprocess.run(["cc", "-Werror", "-pedantic", "-Wundef", "-fsyntax-only", *flags, "a.c"],
                   cwd=folder, check=True)


@pytest.mark.parametrize("standard", ["c89", "c11"])
def test_every_mark_is_defined(tenure, tmp_path, standard):
    annotate(tenure, tmp_path, {"a.c": MAKE})
    with (tmp_path / "a.c").open("a") as source:
        for mark in set(re.findall(r"#define (tn_\w+)", HEADER.read_text())):
            source.write(f"#ifndef {mark}\n#error {mark}\n#endif\n")
        source.write("tn_strict;\nint f(char **tn_out tn_if(result) p, char *tn_ref tn_from(p));\n"
                     f'#include "{HEADER}"\n')
    compiles(tmp_path, f"-std={standard}")


@pytest.mark.parametrize("top", [
    "/* See <tenure.h> and tenure/annotations.h. */\n",
    "#ifdef __TENURE__\n#include <tenure/annotations.h>\n#endif\n",
    "#ifndef OTHER\n#define OTHER\nint other;\n#endif\n",
    "#ifdef __TENURE__\n#define OTHER\nint other;\n#else\nint another;\n#endif\n"])
def test_the_definitions_hold_in_every_configuration(tenure, tmp_path, top):
    annotate(tenure, tmp_path, {"a.c": top + MAKE})
    assert "char *tn_own make" in (tmp_path / "a.c").read_text()
    compiles(tmp_path)
    compiles(tmp_path, "-DOTHER")


@pytest.mark.parametrize("use", [
    "int f(int tn_ref) { return tn_ref + 1; }\n",
    "#ifdef _WIN32\nint tn_out;\n#endif\n",
    "#define TN_TAG 3\n"])
@pytest.mark.parametrize("user", ["a.c", "unbuilt.cpp"])
def test_a_name_that_is_taken_stops_only_its_companions(tenure, tmp_path, use, user):
    files = {"a.h": "char *make(void);\n", "a.c": '#include "a.h"\n' + MAKE,
             "b.c": MAKE.replace("make", "other") + "/* tn_ref */\n"}
    files[user] = files.get(user, '#include "a.h"\n') + use
    said = annotate(tenure, tmp_path, files, "a.c", "b.c")
    assert re.search(rf"{user}:\d+: `(tn|TN)_\w+` is a name", said)
    assert [name for name in files if (tmp_path / name).read_text() != files[name]] == ["b.c"]


def test_a_baseline_and_comments_still_answer(tenure, tmp_path):
    text = """\
#include <stdlib.h>
#include <string.h>
char *copy(const char *text) { return strdup(text); }
void drop(char *text) { free(text); }
int first(const char *text) { return *text; }
int leaks(const char *text) { char *kept = copy(text); return kept != NULL; }
void twice(char *text) { drop(text); drop(text); }
int late(const char *text) { char *kept = copy(text); drop(kept); return *kept; }
"""
    (tmp_path / "a.c").write_text(text)

    def findings():
        return sorted((finding["kind"], finding["message"], finding["fingerprint"]) for finding in
                      json.loads(tenure("check", "a.c", "--format", "json").stdout)["findings"])

    before = findings()
    assert len(before) == 3 and tenure("check", "a.c", "--write-baseline", "old").returncode == 0
    annotate(tenure, tmp_path, {})
    assert "first(const char *tn_ref text)" in (tmp_path / "a.c").read_text()
    assert findings() == before and tenure("check", "a.c", "--baseline", "old").returncode == 0


def test_a_comment_stays_with_the_code_below_it(tenure, tmp_path):
    annotate(tenure, tmp_path, {"a.c": "/* Licence. */\n\n/* About it. */\n" + MAKE})
    text = (tmp_path / "a.c").read_text()
    assert text.startswith("/* Licence. */\n\n#ifdef") and "#endif\n/* About it. */\nvoid" in text

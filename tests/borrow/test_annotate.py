"""`tenure annotate` only inserts; the project still builds, and has no new finding."""
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HEADER = """\
/* A note, caf\xe9. */
#ifndef NOTE_H
#define NOTE_H
#include <stddef.h>

#define EXPORT(type) type

struct note {
    char *<tn_own >text; /* a copy, *never* NULL */
    struct note *see_also;
};

EXPORT(struct note *<tn_own>) note_new(const char *<tn_ref> /* what, and (why) */, int);
void note_free(struct note* <tn_own >note);
size_t note_length(const struct note *<tn_ref >note);
#endif
"""
SOURCE = """\
#define _GNU_SOURCE
#include "note.h"
#include <stdlib.h>
#include <string.h>

struct note *<tn_own>
note_new(const char *<tn_ref >text, int unused)
{
    struct note *note = calloc(1, sizeof *note);
    if (note)
        note->text = strdup(text);
    return note;
}

void note_free(struct note *<tn_own >note) {
    free(note->text);
    free(note);
}

static void blank(char *<tn_mut >text) { *text = 0; }

static void copy_first(char *to, const char *<tn_ref >from) { *to = *from; }

size_t note_length(const struct note *<tn_ref >note) { return strlen(note->text); }"""
DEFINITIONS = """\
#ifdef __TENURE__
#include <tenure/annotations.h>
#elif !defined(tn_out)
#define tn_own
#define tn_ref
#define tn_mut
#define tn_out
#define tn_sink
#define tn_if(condition)
#define tn_unsafe
#define tn_strict struct tn_strict_file_
#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L || \\
    defined(__cplusplus) && __cplusplus >= 201103L || defined(_MSC_VER)
#define tn_from(...)
#else
#define tn_from(lender)
#endif
#endif
"""
WORDS = [f"<tn_{role}{space}>" for role in ("own", "ref", "mut") for space in ("", " ")]


def plain(text):
    for word in WORDS:
        text = text.replace(word, "")
    return text


def annotated(text, last_directive):
    for word in WORDS:
        text = text.replace(word, word[1:-1])
    return text.replace(last_directive, last_directive + DEFINITIONS)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("way", ["write", "patch"])
def test_annotates_every_declaration(tenure, build_folder, tmp_path, line_end, way):
    def saved(text):
        return text.replace("\n", line_end).encode("latin-1")

    folder = tmp_path / "my notes"
    folder.mkdir()
    (folder / "note.h").write_bytes(saved(plain(HEADER)))
    (folder / "note.c").write_bytes(saved(plain(SOURCE)))
    (folder / "note.c").chmod(0o750)
    if way == "write":
        assert tenure("annotate", "--write", folder).returncode == 0
    else:
        patch = subprocess.run([build_folder / "tenure", "annotate", "--no-cache", folder],
                               cwd=tmp_path, capture_output=True, check=True).stdout
        assert (folder / "note.c").read_bytes() == saved(plain(SOURCE))
        subprocess.run(["git", "apply"], input=patch, cwd=tmp_path, check=True)
    assert (folder / "note.h").read_bytes() == saved(annotated(HEADER, "EXPORT(type) type\n"))
    assert (folder / "note.c").read_bytes() == saved(annotated(SOURCE, "#include <string.h>\n"))
    assert (folder / "note.c").stat().st_mode & 0o100
    subprocess.run(["cc", "-std=c89", "-Werror", "-fsyntax-only", folder / "note.c"], check=True)
    assert tenure("check", folder).returncode == 0
    assert tenure("annotate", folder).stdout == ""


def test_an_annotated_header_may_precede_the_real_one(tmp_path):
    (tmp_path / "a.c").write_text(DEFINITIONS + "#include <tenure/annotations.h>\n")
    subprocess.run(["cc", "-Werror", "-fsyntax-only", f"-I{ROOT / 'include'}", tmp_path / "a.c"],
                   check=True)


def test_what_brings_a_finding_is_left_out(tenure, tmp_path):
    (tmp_path / "a.c").write_text("""\
#include <stdlib.h>
static void release(char *text) { free(text); }
void twice_but_never_both(char *text, int early) {
    if (early)
        release(text);
    if (!early)
        release(text);
}
""")
    patch = tenure("annotate", "a.c").stdout
    assert "release(char *tn_own text)" in patch and "both(char *tn_own" not in patch
    assert "both(char *tn_own" in tenure("annotate", "--all", "a.c").stdout


@pytest.mark.parametrize("value, owns", [("NULL", True), ("record->inside", False),
                                         ("record->outside", False), ('"none"', False)])
def test_a_field_that_also_borrows_is_not_an_owner(tenure, tmp_path, value, owns):
    (tmp_path / "a.c").write_text("""\
#include <stdlib.h>
#include <string.h>
struct record { int number; char inside[8]; char *outside; };
struct entry { char *name; };
void entry_copy(struct entry *entry, const char *name) { entry->name = strdup(name); }
void entry_clear(struct entry *entry) { free(entry->name); entry->name = NULL; }
void entry_view(struct entry *entry, struct record *record) { entry->name = VALUE; }
""".replace("VALUE", value))
    assert ("{ char *tn_own name; }" in tenure("annotate", "--all", "a.c").stdout) == owns


def test_a_project_that_does_not_parse_is_left_alone(tenure, tmp_path):
    text = '#include "missing.h"\nint first(const int *p) { return *p; }\n'
    (tmp_path / "a.c").write_text(text)
    result = tenure("annotate", "--write", "a.c")
    assert result.returncode == 2 and "missing.h" in result.stderr
    assert (tmp_path / "a.c").read_text() == text

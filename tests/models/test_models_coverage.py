"""A check says how much it followed, and which unknown functions kept it from following more."""
import json

UNKNOWN_HEAP = """struct job *job_create(void); void job_free(struct job *);
void work(int stop) { struct job *job = job_create(); if (stop) return; job_free(job); }
"""
POSTED = """#include <stdlib.h>
void post(char *), note(char *);
static void send(char *text) { post(text); }
void first(void) { send(malloc(1)); }
void second(void) { post(malloc(1)); }
void third(void) { note(malloc(1)); note(NULL); note(NULL); }
void fourth(void) { free(malloc(1)); }
"""


def test_unknown_functions_are_ranked_by_what_is_lost_to_them(tenure, tmp_path):
    (tmp_path / "a.c").write_text(POSTED)
    assert tenure("check", "a.c").stdout.endswith("; 1 of 4 allocations followed\n")
    for _ in "cold", "cached":
        report = json.loads(tenure("check", "--coverage", "--format", "json", "a.c").stdout)
        assert report["coverage"] == {"allocations": 4, "followed": 1, "unknown_functions": [
            {"function": "post", "lost": 2, "calls": 2, "model": "post (...lent)"},
            {"function": "note", "lost": 1, "calls": 3, "model": "note (...lent)"}]}


def test_listed_lines_are_a_model_to_start_from(tenure, tmp_path):
    (tmp_path / "a.c").write_text(UNKNOWN_HEAP)
    assert "0 of 1 allocation followed" in tenure("check", "a.c").stdout
    *lines, _ = tenure("check", "--coverage", "a.c").stdout.splitlines()
    (tmp_path / "own.model").write_text("\n".join(lines))
    (tmp_path / "tenure.ini").write_text("[tenure]\nversion = 1\nmodels = own.model\n")
    result = tenure("check", "--format", "line", "a.c")
    assert "[leak]" in result.stdout and "1 of 1 allocation followed" in result.stderr


def test_a_program_without_a_known_allocator_is_told_so(tenure, tmp_path):
    (tmp_path / "a.c").write_text("struct job *job_create(void); void job_free(struct job *);\n"
                                  "struct job *job; void start(void) { job = job_create(); }\n"
                                  "void stop(void) { job_free(job); }\n")
    assert "no allocator recognised (see --coverage)" in tenure("check", "a.c").stdout

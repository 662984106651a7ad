"""`tenure check --why` tells what became of objects, and where tracking ended."""
import pytest

SOURCE = """\
#include <stdlib.h>
void pin(char *note);
char *find(const char *key);
void remind(int is_urgent) {
    char *note = malloc(8);
    if (is_urgent)
        pin(note);
    else
        free(note);
}
char *draft(char **board, int row, char *old) {
    board[row] = malloc(8);
    free(old);
    return malloc(8);
}
int peek(void) {
    char *found = find("key");
    char *lost = malloc(8);
    return found == NULL;
}
"""
NOTE = ["a.c:5: `malloc` makes `note`",
        "  line 7: tracking ends: given to a function without source or model (pin)",
        "  line 9: released (free)"]


@pytest.fixture
def why(tenure, tmp_path):
    (tmp_path / "a.c").write_text(SOURCE)
    return lambda *places: tenure("check", *(f"--why={place}" for place in places), "a.c")


@pytest.mark.parametrize("place", ["a.c:5", "./a.c:5", "a.c:9", "remind"])
def test_an_object_is_asked_for_by_its_origin_its_release_or_its_function(why, place):
    result = why(place)
    assert (result.returncode, result.stdout.splitlines()) == (0, NOTE)


@pytest.mark.parametrize("line, words", [
    (12, "line 12: tracking ends: stored in an element"),
    (13, "`free` releases `old`, which is not known to have been made in this function"),
    (14, "line 14: returned"),
    (17, "the result of `find` is not followed as a new object"),
    (18, "nothing holds it any more"),
    (6, "a.c:6: no object is made or released there")])
def test_each_fate_is_told_and_no_finding_is_reported(why, line, words):
    result = why(f"a.c:{line}")
    assert words in result.stdout
    assert (result.returncode, result.stdout.count("a.c:")) == (0, 1)


def test_several_questions_are_answered_in_order(why):
    lines = why("a.c:14", "remind").stdout.splitlines()
    assert lines[0].startswith("a.c:14: ") and lines[-3:] == NOTE


@pytest.mark.parametrize("place, cause", [
    ("a.c:0", "expected FILE:LINE"), ("a.c:five", "expected FILE:LINE"),
    ("b.c:5", "there is no such file"), ("a.c:99", "no function that was analysed"),
    ("pin", "no function that was analysed")])
def test_a_bad_place_is_named(why, place, cause):
    result = why(place)
    assert result.returncode == 2
    assert f"--why {place}: {cause}" in result.stderr


DISMISSED = """\
#include <stdlib.h>
#include <string.h>
struct job { char *name; };
struct job *job_new(void) {
    struct job *job = malloc(sizeof *job);
    if (job) job->name = strdup("idle");
    return job;
}
static void forget_name(struct job *job) { free(job->name); }
void job_rename(struct job *job, const char *name) {
    forget_name(job);
    job->name = strdup(name);
}
void job_free(struct job *job) {
    free(job->name);
    free(job);
}
int job_lose(void) { return job_new() != NULL; }
"""


def test_a_suspicion_that_was_dismissed_is_told_with_its_reason(tenure, tmp_path):
    (tmp_path / "job.c").write_text(DISMISSED)
    lines = tenure("check", "--why=job.c:9", "job.c").stdout.splitlines()
    assert lines[-2:] == [
        "job.c:9: a stale pointer was suspected, of `job->name`",
        "  it is not reported: the callers put it right, or no other function trips over it"]


def test_a_fault_that_is_reported_is_not_told_as_dismissed(tenure, tmp_path):
    (tmp_path / "job.c").write_text(DISMISSED)
    assert "job.c:18" in tenure("check", "job.c").stdout
    assert "suspected" not in tenure("check", "--why=job_lose", "job.c").stdout

"""The names in a headline are the user's, and each stands on a line that is shown."""
import re

import pytest

from projects import HEADERS, check, write

TEXT = """\
struct words {
    char **at;
};
struct child { int id; struct words arguments, environment; };
static void words_start(struct words *words) {
    words->at = calloc(4, 8);
}
static int fetch(int key, char **out) {
    *out = malloc(8);
    return key;
}
int spawn(void) {
    struct child child;
    words_start(&child.environment);
    return 0;
}
int look_up(void) {
    char *entry;
    fetch(1,
          &entry);
    return 0;
}
int plain(void) {
    char *lost;
    lost = malloc(8);
    return 0;
}
"""


@pytest.fixture
def findings(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + TEXT})
    return {each["function"]: each for each in check(tenure, "a.c", status=1)["findings"]}


def declared(finding):
    return [note["message"] for note in finding["notes"] if "declared" in note["message"]]


def test_a_field_of_an_embedded_record_is_spelt_in_full(findings):
    assert findings["spawn"]["object"] == "child.environment.at"


def test_each_name_is_on_a_line_that_is_shown(findings):
    lines = (HEADERS + TEXT).splitlines()
    assert sorted(findings) == ["look_up", "plain", "spawn"]
    for finding in findings.values():
        shown = " ".join(lines[place["line"] - 1] for place in [finding, *finding["notes"]])
        assert set(re.findall(r"\w+", finding["object"])) <= set(re.findall(r"\w+", shown))


def test_a_declaration_is_shown_only_where_no_step_has_the_name(findings):
    assert declared(findings["look_up"]) == ["`entry` is declared here"]
    assert declared(findings["spawn"]) == ["`at` is declared here"]
    assert declared(findings["plain"]) == []

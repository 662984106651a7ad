"""The benchmarks of findings count what they say they count, and keep held-out rows unseen."""
import sys
from pathlib import Path

import pytest
from judges import INPUTS

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from bench import faults, precision, rules  # noqa: E402
from bench.checkers import Finding, Location  # noqa: E402
from bench.corpus import Project, Unit  # noqa: E402
from bench.fault_tables import TUNING_SIDE, Fault, table  # noqa: E402
from bench.measure import BenchError  # noqa: E402
from bench.recipes import HELD_OUT, RECIPES  # noqa: E402

SOURCE = """\
#include <stdlib.h>
int lose(int early) {
    char *text = malloc(4);
    if (early)
        return 1;
    free(text);
    return 0;
}
void twice(char *name) {
    free(name);
    free(name);
}
"""
ROWS = [Fault("cjson", "a.c", ("lose",), "leak", ("text",)),
        Fault("cjson", "a.c", ("lose",), "leak", ("other",), what="another object"),
        Fault("cjson", "b.c", ("lose",), "leak", ("text",), what="a namesake"),
        Fault("cjson", "a.c", ("twice",), "leak", ("name",), what="another kind"),
        Fault("cjson", "a.c", ("lose", "twice"), "use-after-free", ("name",))]


@pytest.fixture
def small_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("TENURE_BENCH_DIR", str(tmp_path))
    project = Project("cjson", tmp_path.resolve() / "corpus/cjson")
    project.source.mkdir(parents=True)
    (project.source / "a.c").write_text(SOURCE)
    (project.source / "b.c").write_text("static int lose(void) { return 0; }\n")
    project.write_database([Unit(project.source, project.source / name, ())
                            for name in ("a.c", "b.c")])
    monkeypatch.setattr(faults, "table", lambda name: ROWS)


@pytest.mark.parametrize("name, is_listed", [("tuning", True), ("held-out", False)])
def test_a_hit_needs_the_function_the_kind_and_the_object(small_corpus, capsys, name, is_listed):
    rows = faults.run(["--peers", "none", "--only", name, "--list"])
    assert [(row["tenure"], row["of"]) for row in rows] == [(2, 5), (1, 4), (1, 1)]
    printed = capsys.readouterr().err
    assert [row.what in printed for row in ROWS if row.what] == [is_listed] * 3
    assert ("cjson" in printed) == is_listed


def test_a_rule_is_worth_what_changes_without_it(small_corpus, monkeypatch):
    project = rules.corpus.prepare("cjson")
    source = project.source / "b.c"
    source.write_text(source.read_text() + (INPUTS / "heuristics/caller-lends.c").read_text())
    tables = {"known": ROWS, "tuning": [Fault("cjson", "b.c", ("preview",), "leak", ("poster",))]}
    monkeypatch.setattr(rules, "table", tables.__getitem__)
    monkeypatch.setattr(precision, "read_verdicts", lambda: {
        ("cjson", "b.c:16", "preview", "leak"): precision.Verdict("real", "yes"),
        ("cjson", "a.c:5", "lose", "leak"): precision.Verdict("false", "no"),
        ("jq", "a.c:5", "lose", "leak"): precision.Verdict("false", "no")})
    rows = rules.run(["--projects", "cjson", "--only", "caller-lends,timers"])
    assert {row["case"]: [row[column] for column in rules.COLUMNS] for row in rows} == {
        "every rule on": [3, 1, 1, 3],
        "without caller-lends": [-1, -1, 0, -1],
        "without timers": [0, 0, 0, 0]}


def test_held_out_faults_are_not_scored_by_project(small_corpus):
    with pytest.raises(BenchError, match="scored whole"):
        faults.run(["--peers", "none", "--only", "held-out", "--projects", "cjson"])


def test_a_field_is_not_the_pointer_to_its_record():
    finding = Finding("leak", Location(Path("a.c"), 1), "`s->items[i].key` is never released")
    assert [Fault("", "", (), "leak", (name,)).has_object_of(finding)
            for name in ("key", "s", "items", "i")] == [True, False, True, False]


def test_the_tables_keep_to_the_split():
    projects = {name: {fault.project for fault in table(name)}
                for name in ("known", "tuning", "held-out")}
    assert projects["known"] | projects["tuning"] <= TUNING_SIDE
    assert projects["held-out"] <= set(RECIPES) - TUNING_SIDE - set(HELD_OUT)
    assert all(fault.objects for name in ("tuning", "held-out") for fault in table(name))


def test_a_sample_takes_from_each_project_in_turn():
    keys = [("noisy", str(number)) for number in range(50)] + [("calm", "1"), ("calm", "2")]
    sample = precision.draw(keys, 6, seed=1)
    assert sorted(key[0] for key in sample) == ["calm"] * 2 + ["noisy"] * 4
    assert sample == precision.draw(keys[::-1], 6, seed=1) != precision.draw(keys, 6, seed=2)


def test_verdicts_are_kept_when_lines_move(small_corpus, tmp_path, monkeypatch):
    assert precision.read_verdicts()
    monkeypatch.setattr(precision, "VERDICTS", tmp_path / "verdicts.tsv")
    precision.VERDICTS.write_text("# header\n"
                                  "cjson\ta.c:70\tlose\tleak\treal\tyes\tmoved\n"
                                  "cjson\tb.c:1\tlose\tleak\treal\t-\tlost\n"
                                  "cjson\ta.c:11\ttwice\tdouble-free\tfalse\tno\tremains\n")
    total = precision.run(["--kept", "--projects", "cjson"])[-1]
    assert [total[key] for key in ("real", "still_found", "false", "remaining")] == [2, 1, 1, 1]
    rows = precision.run(["--projects", "cjson"])
    assert [(row["case"], row["sampled"], row["false"], row["unlabelled"]) for row in rows] == [
        ("default", 2, 1, 1), ("not-leaks", 1, 1, 0), ("minor", 0, 0, 0)]

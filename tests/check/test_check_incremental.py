"""Analyses from the cache give what a cold run gives, and an edit renews few of them."""
import os
import random
import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from projects import HEADERS, check, functions, leaking, write, write_database

FILES, FUNCTIONS = 5, 20
HEADER = HEADERS + """#include <string.h>
struct link { struct link *next; };
struct node { char *name; struct node *next; int refs; struct link all; };
void enlist(struct link *);
static inline void adopt(struct node *n) { enlist(&n->all); }
typedef char *Step(char *p, struct node *n, int flag);
extern Step *hook;
extern char *kept;
void consume(char *);
""" + "".join(f"Step f{number};\n" for number in range(FUNCTIONS))

# F stands for a function of the project.
STATEMENTS = [
    "q = F(p, n, flag);", "q = F(q, n, 0);", "F(q, n, 1);", "F(p, n, flag);",
    "if (flag) return F(p, n, 0);", "q = hook(p, n, flag);", "hook = F;",
    "{ Step *step = flag ? F : F; q = step(q, n, flag); }",
    "q = strdup(p);", "q = malloc(8);", "free(p);", "free(q);", "if (flag) free(p);", "*p = 0;",
    "consume(q);", "if (flag) return q;", "if (!p) return NULL;", "if (flag > 1) abort();",
    "n->name = strdup(p);", "free(n->name);", "free(n);", "n->refs++;",
    "if (!--n->refs) free(n);", "kept = q;", "free(kept);", "{ static char *last; last = q; }",
    "{ struct { char *a; } s = {q}; q = s.a; }", "{ char local[4]; q = local; }",
    "flag = strchr(p, 1) != 0;", "", "/* a line */",
]


class Project:
    def __init__(self, tenure, folder, seed):
        self.tenure, self.folder, self.cache = tenure, folder / "project", folder / "cache"
        self.chance = random.Random(seed)
        self.bodies = [[self.statement(number) for _ in range(3)] for number in range(FUNCTIONS)]
        self.additions = [""] * FILES
        write(self.folder, {"all.h": HEADER})
        write_database(self.folder, *(f"{file}.c" for file in range(FILES)))
        self.save()

    def statement(self, caller):
        """Most calls go to earlier functions, so that there are chains as well as cycles."""
        first, *others = self.chance.choice(STATEMENTS + STATEMENTS[:5]).split("F")
        end = FUNCTIONS if self.chance.random() < 0.2 else max(caller, 1)
        return first + "".join(f"f{self.chance.randrange(end)}{text}" for text in others)

    def save(self):
        for file in range(FILES):
            lines = ['#include "all.h"', self.additions[file], "" if file else "Step *hook;"]
            for number in range(file, FUNCTIONS, FILES):
                lines += [f"char *f{number}(char *p, struct node *n, int flag) {{",
                          "char *q = NULL;", "adopt(n);", *self.bodies[number], "return q;", "}"]
            write(self.folder, {f"{file}.c": "\n".join(lines) + "\n"})

    def edit(self):
        number = self.chance.randrange(FUNCTIONS)
        body = self.bodies[number]
        at = self.chance.randrange(len(body) + 1)
        body[at:at + self.chance.randrange(2)] = [self.statement(number)]
        if self.chance.random() < 0.2:
            self.additions[number % FILES] = self.chance.choice(["", leaking(f"g{number}")])
        self.save()

    def report(self, *arguments, **options):
        return check(self.tenure, *arguments, status=1, cwd=self.folder,
                     env={"TENURE_CACHE_DIR": str(self.cache)}, **options)

    def blobs(self):
        return {path: path.read_bytes() for path in self.cache.rglob("*") if path.is_file()}


@pytest.fixture
def project(tenure, tmp_path):
    return Project(tenure, tmp_path, seed=0)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits(tenure, tmp_path, seed):
    project = Project(tenure, tmp_path, seed)
    reports = set()
    for _ in range(15):
        cold = project.report("--no-cache")
        assert project.report() == cold
        assert project.report() == cold
        every_tier = "--minor", "--doubtful"
        assert project.report(*every_tier) == project.report(*every_tier, "--no-cache")
        reports.add(str([finding["message"] for finding in cold["findings"]]))
        project.edit()
    assert len(reports) > 3


@pytest.mark.parametrize("spoil", [
    lambda data: data[:len(data) // 2],
    lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
    lambda data: None,
], ids=["cut", "flipped", "gone"])
def test_damage_changes_no_result(project, spoil):
    for _ in range(4):
        project.report()
        for path, data in sorted(project.blobs().items()):
            if project.chance.random() < 0.5:
                path.unlink()
                if spoil(data):
                    path.write_bytes(spoil(data))
        project.edit()
        assert project.report() == project.report("--no-cache")


def test_runs_at_once(project):
    for _ in range(2):
        with ThreadPoolExecutor(3) as pool:
            reports = list(pool.map(lambda _: project.report(), range(3)))
        assert reports == [project.report("--no-cache")] * 3
        project.edit()


def test_a_run_that_is_killed_while_it_writes(project, build_folder):
    for written in (1, FILES, FILES + 2):
        project.cache = project.cache.with_name(f"cache{written}")
        environment = {**os.environ, "TENURE_CACHE_DIR": str(project.cache)}
        with subprocess.Popen([build_folder / "tenure", "check"], cwd=project.folder,
                              env=environment, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None and len(list(project.cache.glob("*/*"))) < written:
                pass
            run.kill()
        project.edit()
        assert project.report() == project.report("--no-cache")


def test_a_cache_that_takes_only_some_of_the_news(project):
    project.report()
    sizes = sorted(map(len, project.blobs().values()))
    for limit in sizes[::3]:
        project.edit()
        cramped = project.report(
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        assert cramped == project.report() == project.report("--no-cache")


def test_moved_lines_renew_one_file(project):
    project.report()
    before = project.blobs()
    project.report()
    assert project.blobs() == before
    project.additions[0] = "\n\n" + leaking("added")
    project.save()
    assert project.report() == project.report("--no-cache")
    renewed = [path for path, data in project.blobs().items() if before.get(path) != data]
    assert len(renewed) == 4  # the file's parsed form, its summaries, the faults, and the report


def test_a_finding_follows_lines_that_move_two_calls_down(tenure, tmp_path):
    write(tmp_path, {
        "top.c": "void drop(char *);\nint top(char *p) { drop(p); return *p; }\n",
        "middle.c": "void destroy(char *);\nvoid drop(char *p) { destroy(p); }\n"})
    for blank_lines in (0, 7):
        write(tmp_path, {
            "low.c": HEADERS + "\n" * blank_lines + "void destroy(char *p) { free(p); }\n"})
        report = check(tenure, ".", status=1)
        assert report == check(tenure, ".", "--no-cache", status=1)
        assert f"'line': {2 + blank_lines}" in str(report)


def test_a_field_is_judged_by_what_unchanged_files_do(tenure, tmp_path):
    box = HEADERS + "struct box { char *text; };\n"
    write(tmp_path, {
        "fill.c": box + "void fill(struct box *b) { b->text = malloc(1); }\n",
        "drop.c": box + "void drop(struct box *b) { free(b); }\n"})
    for other, expected in (("", ["drop"]), ("void g(void) {}", ["drop"]),
                            ('void g(struct box *b) { b->text = "x"; }', [])):
        write(tmp_path, {"other.c": box + other})
        assert functions(check(tenure, ".", status=len(expected))) == expected


BOX = HEADERS + "struct box { char *text; int mode; };\n"


@pytest.mark.parametrize("fixed, before, after", [
    ("int load(int n) { char *p = malloc(1); if (n) return -1; free(p); return 0; }",
     "int load(int); int main(int n, char **v) { if (load(n)) exit(1); }",
     "int load(int); int main(int n, char **v) { while (load(n)) n--; }"),
    ("void load(struct box *b) { char *p = malloc(1); if (b->mode == 3) return; free(p); }",
     "void run(struct box *b, int n) { if (n) b->mode = 1; else b->mode = 2; }",
     "void run(struct box *b, int n) { if (n) b->mode = 1; else b->mode = 3; }"),
    ("void set(struct box *b) { if (b->text) b->text = malloc(1); }",
     "void drop(struct box *b) { free(b->text); free(b); }",
     "\n\nvoid drop(struct box *b) { free(b->text); free(b); }"),
], ids=["caller-exits", "field-value", "witness-moves"])
def test_stored_faults_follow_an_edit_to_another_file(tenure, tmp_path, fixed, before, after):
    reports = []
    for other in (before, after):
        write(tmp_path, {"a.c": BOX + fixed + "\n", "b.c": BOX + other + "\n"})
        warm, cold = (tenure("check", "--minor", "--doubtful", *options, ".").stdout
                      for options in ([], ["--no-cache"]))
        assert warm == cold
        reports.append(warm)
    assert reports[0] != reports[1]


def test_settings_are_part_of_the_key(tenure, tmp_path):
    write(tmp_path, {
        "a.c": "char *make(void);\nvoid use(void) { make(); }\n",
        "b.c": HEADERS + "char *make(void) { return malloc(1); }\n"})
    write_database(tmp_path, "a.c", "b.c")
    check(tenure, status=1)
    settings = "[tenure]\nversion = 1\n{}\n[program a]\nfiles = a.c\n"
    write(tmp_path, {"tenure.ini": settings.format("")})
    check(tenure, status=0)
    write(tmp_path, {"tenure.ini": settings.format("models = my.model")})
    for model, status in (("make () -> own:memory\n", 1), ("", 0)):
        write(tmp_path, {"my.model": model})
        check(tenure, status=status)


def test_strictness_is_part_of_the_key(tenure, tmp_path):
    write(tmp_path, {"a.c": "int get(long address) { return *(int *)address; }\n"})
    check(tenure, "a.c", status=0)
    check(tenure, "a.c", "--strict", status=1)
    check(tenure, "a.c", status=0)

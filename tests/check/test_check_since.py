"""--since sees a revision as a checkout of it would be."""
import shutil
import subprocess

import pytest

from conftest import BUILD
from projects import (HEADERS, check, commit, functions, git, leaking, record, write,
                      write_database)

# `use` leaks or not, as its header says. `old` always does, if its file can be parsed.
USER = (HEADERS + '#include "port.h"\nvoid use(void) { char *p = malloc(1); END(p); }\n'
        + leaking("old").replace("8", "SIZE"))
SOUND = "#define SIZE 8\n#define END(p) free(p)\n"
LEAKY = "#define SIZE 8\n#define END(p) (void)0\n"


def new_faults(tenure, *arguments, **options):
    """With an empty cache, then with one that has today's files."""
    cold, warm = (functions(check(tenure, "--since=HEAD", cache, *arguments, status=1, **options))
                  for cache in ("--no-cache", "-j2"))
    assert cold == warm
    return cold


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_since_finds_a_fault_in_a_file_that_did_not_change(tenure, tmp_path):
    user = HEADERS + '#include "b.h"\nvoid use(void) { char *p = malloc(1); done(p); }\n'
    write(tmp_path, {"a.c": user + leaking("old"),
                     "b.h": "static inline void done(char *p) { free(p); }\n"})
    commit(tmp_path)
    assert check(tenure, ".", "--since=HEAD", status=0)["old"] == 1
    write(tmp_path, {"b.h": "static inline void done(char *p) { (void)p; }\n"})
    before = snapshot(tmp_path)
    assert functions(check(tenure, ".", "--since=HEAD", status=1)) == ["use"]
    assert snapshot(tmp_path) == before
    commit(tmp_path)
    assert functions(check(tenure, ".", "--since=HEAD~1", status=1)) == ["use"]
    assert functions(check(tenure, ".", status=1)) == ["use", "old"]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_since_with_a_source_that_another_includes(tenure, tmp_path, is_deleted):
    write(tmp_path, {"all.c": HEADERS + '#include "part.c"\n', "part.c": leaking("old")})
    write_database(tmp_path, "all.c")
    commit(tmp_path)
    write(tmp_path, {"part.c": leaking("old") + leaking("added")})
    if is_deleted:
        write(tmp_path, {"all.c": HEADERS + leaking("old") + leaking("added")})
        (tmp_path / "part.c").unlink()
    assert functions(check(tenure, "--since=HEAD", status=1)) == ["added"]


def test_since_reads_macros_in_the_old_text(tenure, tmp_path):
    """An assertion's return loses nothing, so the revision has no leak that answers the new one."""
    text = HEADERS + """#define my_assert(x) if (!(x)) return -1
int use(int n) { char *p = malloc(1); my_assert(n); free(p); return 0; }
"""
    write(tmp_path, {"a.c": text})
    commit(tmp_path)
    write(tmp_path, {"a.c": text.replace("my_assert(n)", "if (!n) return -1")})
    assert functions(check(tenure, ".", "--since=HEAD", status=1)) == ["use"]


def test_since_with_added_renamed_and_deleted_files(tenure, tmp_path):
    write(tmp_path, {"src/a b.c": '#include "gone.h"\n' + leaking("old") + "int a;\n" * 20,
                     "src/gone.h": HEADERS})
    commit(tmp_path)
    git(tmp_path, "mv", "src/a b.c", "src/renamed.c")
    git(tmp_path, "rm", "src/gone.h")
    write(tmp_path, {"src/renamed.c": HEADERS + leaking("old") + "int a;\n" * 20,
                     "src/added.c": HEADERS + leaking("added")})
    commit(tmp_path)
    write(tmp_path, {"src/untracked.c": HEADERS + leaking("untracked")})
    report = check(tenure, ".", "--since=HEAD~1", status=1, cwd=tmp_path / "src")
    assert functions(report) == ["added", "untracked"]


def test_since_and_a_baseline_do_not_both_spend_one_old_finding(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + "static " + leaking("f") + "void *use = f;"})
    record(tenure)
    commit(tmp_path)
    write(tmp_path, {"b.c": HEADERS + "static " + leaking("f") + "void *use2 = f;"})
    assert functions(check(tenure, ".", "--since=HEAD", "--baseline=old.json", status=1)) == ["f"]


def test_since_with_a_database_that_reaches_the_tree_through_a_link(tenure, tmp_path):
    project = tmp_path / "project"
    write(project, {"a.c": HEADERS + leaking("old")})
    commit(project)
    (tmp_path / "link").symlink_to(project)
    write(project, {"a.c": HEADERS + leaking("old") + leaking("edited"),
                    "b.c": HEADERS + leaking("added")})
    write_database(tmp_path / "link", "a.c", "b.c")
    for _ in ("cold", "cached"):
        report = check(tenure, "--since=HEAD", status=1, cwd=project)
        assert functions(report) == ["edited", "added"]


def test_since_refuses_the_history_of_another_project(tenure, tmp_path):
    write(tmp_path, {"here/note": "", "there/a.c": HEADERS + leaking("f")})
    write_database(tmp_path / "there", "a.c")
    commit(tmp_path / "here")
    result = tenure("check", "-p", "../there", "--since=HEAD", cwd=tmp_path / "here")
    assert result.returncode == 2 and "no source file lies there" in result.stderr


def test_since_excuses_no_parse_error(tenure, tmp_path):
    write(tmp_path, {"a.c": '#include "absent.h"\n'})
    commit(tmp_path)
    check(tenure, ".", "--since=HEAD", status=2)


def test_since_needs_a_repository_and_a_revision(tenure, tmp_path):
    write(tmp_path, {"a.c": ""})
    result = tenure("check", ".", "--since=HEAD",
                    env={"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)})
    assert result.returncode == 2 and "not a git repository" in result.stderr
    commit(tmp_path)
    assert "--since needs git" in tenure("check", ".", "--since=HEAD", env={"PATH": "none"}).stderr
    for name in ("nowhere", "--all"):
        result = tenure("check", ".", f"--since={name}")
        assert result.returncode == 2 and f"no revision `{name}`" in result.stderr


@pytest.mark.parametrize("is_staged", [False, True])
def test_an_added_header_was_not_there(tenure, tmp_path, is_staged):
    write(tmp_path, {"src/a.c": USER, "include/port.h": SOUND})
    commit(tmp_path)
    write(tmp_path, {"src/port.h": LEAKY})
    if is_staged:
        git(tmp_path, "add", ".")
    assert new_faults(tenure, "src", "--", "-Iinclude") == ["use"]


def test_has_include_does_not_see_an_added_header(tenure, tmp_path):
    write(tmp_path, {"a.c": USER, "port.h": '#if __has_include("local.h")\n'
                     f"{LEAKY}#else\n{SOUND}#endif\n"})
    commit(tmp_path)
    write(tmp_path, {"local.h": ""})
    assert new_faults(tenure, "a.c") == ["use"]


def test_a_deleted_header_was_there(tenure, tmp_path):
    write(tmp_path, {"src/a.c": USER, "first/port.h": SOUND, "second/port.h": LEAKY})
    commit(tmp_path)
    shutil.rmtree(tmp_path / "first")
    assert new_faults(tenure, "src", "--", "-Isrc/../first", "-Isecond") == ["use"]


def test_a_folder_of_headers_has_moved(tenure, tmp_path):
    write(tmp_path, {"src/a.c": USER, "inc/port.h": SOUND})
    commit(tmp_path)
    git(tmp_path, "mv", "inc", "include")
    write(tmp_path, {"include/port.h": LEAKY})
    assert new_faults(tenure, "src", "--", "-Iinclude") == ["use"]


@pytest.mark.parametrize("link, ending", [("src/port.h", "/port.h"), ("src/arch", "")])
def test_a_link_led_elsewhere(tenure, tmp_path, link, ending):
    write(tmp_path, {"src/a.c": USER, "one/port.h": SOUND, "two/port.h": LEAKY})
    (tmp_path / link).symlink_to("../one" + ending)
    commit(tmp_path)
    (tmp_path / link).unlink()
    (tmp_path / link).symlink_to("../two" + ending)
    assert new_faults(tenure, "src/a.c", "--", "-Isrc/arch") == ["use"]


def test_a_file_has_become_a_link(tenure, tmp_path):
    write(tmp_path, {"a.c": USER, "port.h": SOUND, "other.h": LEAKY})
    commit(tmp_path)
    (tmp_path / "port.h").unlink()
    (tmp_path / "port.h").symlink_to("other.h")
    assert new_faults(tenure, "a.c") == ["use"]


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_is_marked_as_unchanged(tenure, tmp_path, mark):
    write(tmp_path, {"a.c": USER, "port.h": SOUND})
    commit(tmp_path)
    git(tmp_path, "update-index", mark, "port.h")
    write(tmp_path, {"port.h": LEAKY})
    assert new_faults(tenure, "a.c") == ["use"]


@pytest.mark.parametrize("is_still_on", [True, False])
def test_the_revisions_filters_are_applied(tenure, tmp_path, is_still_on):
    write(tmp_path, {"a.c": USER, "port.h": SOUND, ".gitattributes": "*.h filter=rot\n"})
    git(tmp_path, "init")
    for way in ("clean", "smudge"):
        git(tmp_path, "config", f"filter.rot.{way}", "tr A-Za-z N-ZA-Mn-za-m")
    commit(tmp_path)
    write(tmp_path, {"port.h": LEAKY, **({} if is_still_on else {".gitattributes": ""})})
    assert new_faults(tenure, "a.c") == ["use"]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_submodule_is_seen_at_its_old_commit(tenure, tmp_path, is_committed):
    write(tmp_path, {"a.c": USER, "lib/port.h": SOUND, "lib/b.c": HEADERS + leaking("theirs")})
    commit(tmp_path / "lib")
    commit(tmp_path)
    write(tmp_path, {"lib/port.h": LEAKY, "lib/c.c": HEADERS + leaking("added")})
    if is_committed:
        commit(tmp_path / "lib")
    assert new_faults(tenure, ".") == ["use", "added"]


def test_a_nested_repository_that_the_revision_lacks_is_new(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("old")})
    commit(tmp_path)
    write(tmp_path, {"lib/b.c": HEADERS + leaking("theirs")})
    commit(tmp_path / "lib")
    assert new_faults(tenure, ".") == ["theirs"]


@pytest.mark.parametrize("ignored", ["build\n", ""])
def test_generated_headers_are_read_and_generated_faults_are_new(tenure, tmp_path, ignored):
    write(tmp_path, {"a.c": USER, ".gitignore": ignored})
    commit(tmp_path)
    write(tmp_path, {"build/port.h": SOUND + "static " + leaking("inlined") + "void *f = inlined;",
                     "build/made.c": HEADERS + leaking("made")})
    assert sorted(new_faults(tenure, ".", "--", "-Ibuild")) == ["inlined", "made"]


def test_what_a_generated_function_did_is_not_known(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + "void end(char *);\nvoid use(void) { end(malloc(1)); }\n",
                     "made.c": "void end(char *p) {}\n", ".gitignore": "made.c\n"})
    commit(tmp_path)
    assert new_faults(tenure, ".") == ["use"]


def test_a_unity_build_has_a_past(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("old"), ".gitignore": "all.c\n",
                     "all.c": '#include "a.c"\n'})
    write_database(tmp_path, "all.c")
    commit(tmp_path)
    write(tmp_path, {"a.c": HEADERS + leaking("old") + leaking("added")})
    assert new_faults(tenure) == ["added"]


@pytest.mark.parametrize("has_database", [False, True])
def test_a_deleted_source_was_there(tenure, tmp_path, has_database):
    write(tmp_path, {"a.c": HEADERS, "b.c": HEADERS + leaking("moved")})
    commit(tmp_path)
    (tmp_path / "b.c").unlink()
    write(tmp_path, {"a.c": HEADERS + leaking("moved") + leaking("added")})
    if has_database:
        write_database(tmp_path, "a.c")
    assert new_faults(tenure, ".") == ["added"]


def test_the_hook_of_a_linked_worktree(tmp_path):
    write(tmp_path, {"main/src/a.c": HEADERS + leaking("old")})
    commit(tmp_path / "main")
    hook = tmp_path / "main/.git/hooks/pre-commit"
    write(hook.parent, {hook.name: f"#!/bin/sh\nexec '{BUILD}/tenure' check --since HEAD src\n"})
    hook.chmod(0o755)
    linked, cache = tmp_path / "linked", {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    git(tmp_path / "main", "worktree", "add", linked)
    write(linked, {"src/a.c": HEADERS + leaking("old") + "int more;\n"})
    git(linked, "commit", "-am", "sound", env=cache)
    write(linked, {"src/a.c": HEADERS + leaking("old") + leaking("added")})
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        git(linked, "commit", "-am", "leaky", env=cache)
    assert b"1 new finding" in refusal.value.stderr


def test_a_repository_that_the_environment_names(tenure, tmp_path):
    write(tmp_path, {"tree/src/a.c": HEADERS + leaking("old")})
    commit(tmp_path / "tree")
    (tmp_path / "tree/.git").rename(tmp_path / "data")
    write(tmp_path, {"tree/src/b.c": HEADERS + leaking("added")})
    named = {"GIT_DIR": "data", "GIT_WORK_TREE": "tree"}
    assert new_faults(tenure, "tree/src", env=named) == ["added"]


def test_before_the_first_commit_all_is_new(tenure, tmp_path):
    write(tmp_path, {"full/a.c": HEADERS + leaking("f")})
    git(tmp_path / "full", "init")
    assert new_faults(tenure, "full") == ["f"]
    commit(tmp_path / "full")
    for name in ("HEAD~1", "HEAD^", "0" * 40):
        assert functions(check(tenure, "full", "--since", name, status=1)) == ["f"]
    git(tmp_path / "full", "commit", "--allow-empty", "-m", "second")
    git(tmp_path, "clone", "--depth=1", (tmp_path / "full").as_uri(), "shallow")
    assert "a shallow clone" in tenure("check", "shallow", "--since=HEAD~1").stderr


def test_no_temporary_file_is_left(tenure, tmp_path, tmp_path_factory):
    write(tmp_path, {"a.c": USER, "port.h": SOUND})
    commit(tmp_path)
    write(tmp_path, {"port.h": LEAKY})
    temporary = tmp_path_factory.mktemp("temporary")
    assert new_faults(tenure, "a.c", env={"TMPDIR": str(temporary)}) == ["use"]
    assert not list(temporary.iterdir())

"""tenure.ini."""
import pytest

from projects import HEADERS, check, functions, leaking, write, write_database

START = "[tenure]\nversion = 1\n"


@pytest.mark.parametrize("patterns, left", [
    ("vendor", ["a", "b", "t"]), ("./vendor/", ["a", "b", "t"]), ("src/*.c", ["b", "t", "v"]),
    ("**/test_*.c, vendor", ["a", "b"]), ("src/**/*.c", ["v"]), ("deep", ["a", "b", "t", "v"]),
    ("", ["a", "b", "t", "v"]),
])
def test_excluded_paths(tenure, tmp_path, patterns, left):
    places = {"a": "src/a.c", "b": "src/deep/b.c", "t": "src/deep/test_t.c", "v": "vendor/x/v.c"}
    write(tmp_path, {path: HEADERS + leaking(name) for name, path in places.items()})
    write(tmp_path, {"tenure.ini": f"{START}exclude = {patterns}\n"})
    assert functions(check(tenure, ".", status=1)) == left


def test_an_excluded_file_is_not_parsed_and_an_excluded_header_not_reported(tenure, tmp_path):
    write(tmp_path, {"tenure.ini": START + "exclude = vendor\n", "vendor/bad.c": "nonsense",
                     "vendor/v.h": HEADERS + "static " + leaking("v"),
                     "a.c": '#include "vendor/v.h"\nint f(int n) { return v(n); }\n'})
    assert check(tenure, ".", status=0)["files"] == 1


def test_settings_are_found_from_below_and_from_outside(tenure, tmp_path):
    project = tmp_path / "project"
    write(project, {"tenure.ini": START + "ignore = leak\n", "src/a.c": HEADERS + leaking("f")})
    write_database(project, "src/a.c")
    check(tenure, "a.c", status=0, cwd=project / "src")
    check(tenure, "project/src/a.c", status=0)
    check(tenure, "-p", "project", status=0)
    (project / "src/.git").mkdir()
    check(tenure, "a.c", status=1, cwd=project / "src")
    check(tenure, "a.c", "--config=../tenure.ini", status=0, cwd=project / "src")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_settings_as_people_save_them(tenure, tmp_path, line_end):
    text = line_end.join(["# Ours", "[tenure] ", "  version=1 ", "ignore =\tdangling , Leak,", ""])
    write(tmp_path, {"tenure.ini": text.encode("utf-8-sig"), "a.c": HEADERS + leaking("f")})
    check(tenure, ".", status=0)


def test_baseline_setting(tenure, tmp_path):
    write(tmp_path, {"tenure.ini": START + "baseline = old.json\n",
                     "s/a.c": HEADERS + leaking("f")})
    assert "old.json" in tenure("check", ".").stderr
    check(tenure, ".", "--write-baseline=old.json", status=0)
    check(tenure, ".", status=0, cwd=tmp_path / "s")
    check(tenure, ".", "--no-baseline", status=1)


def test_programs_tell_which_definition_is_linked(tenure, tmp_path):
    write(tmp_path, {
        "main.c": HEADERS + leaking("shared") + "void done(char *);\n"
        "void f(void) { char *p = malloc(1);\ndone(p);\nfree(p); }\n",
        "frees.c": HEADERS + "void done(char *p) { free(p); }\n",
        "looks.c": "void done(char *p) { (void)p; }\n",
        "rest.c": HEADERS + leaking("rest")})
    write_database(tmp_path, "main.c", "frees.c", "looks.c", "rest.c")
    assert functions(check(tenure, status=1)) == ["shared", "rest"]
    write(tmp_path, {"tenure.ini": START + "[program one]\nfiles = main.c, frees.c\n"
                     "[program two]\nfiles = main.c, looks.c\n[program none]\nfiles = x.c\n"})
    report = check(tenure, status=1)
    assert (functions(report), report["functions"]) == (["f", "shared", "rest"], 5)
    assert [w["message"] for w in report["warnings"]] == [
        "[program none] matches no file of the database"]


@pytest.mark.parametrize("name, text", [
    ("closed.model", "db_open (ref) -> own:db\ndb_close (drop:db)\n"),
    ("closed.h", "#include <tenure/annotations.h>\nstruct db;\n"
                 "struct db *tn_own db_open(const char *tn_ref);\n"
                 "void db_close(struct db *tn_own);\n"),
])
def test_models_of_a_closed_library(tenure, tmp_path, name, text):
    write(tmp_path, {"a.c": "struct db *db_open(const char *); void db_close(struct db *);\n"
                            'int f(int n) { struct db *d = db_open("x");\n'
                            "if (n) return 1;\ndb_close(d); return 0; }\n"})
    check(tenure, "a.c", status=0)
    write(tmp_path, {"tenure.ini": f"{START}models = {name}\n", name: text})
    [finding] = check(tenure, "a.c", status=1)["findings"]
    assert (finding["kind"], finding["line"]) == ("leak", 3)


@pytest.mark.parametrize("text, cause", [
    ("", "`version = 1`"),
    ("[tenure]\nversion = 2\nnovelty = 1\n", "it has version 2"),
    ("[tenure]\nversion = 1 # checked\n", "a comment takes a line of its own"),
    (START + "exlude = a\n", "unknown key `exlude`"),
    (START + "exclude[de] = a\n", "unknown key `exclude[de]`"),
    (START + "[programme a]\n", "unknown section [programme a]"),
    (START + "[program a]\n", "lists no `files`"),
    (START + "ignore = leaks\n", "`leaks`"),
    (START + "exclude = a\nexclude = b\n", "`exclude` is set twice"),
    (START + "exclude = a # old\n", "a comment takes a line of its own"),
    (START + 'exclude = "a"\n', "without quotes"),
    (START + "models = gone.model\n", "gone.model"),
    (START + "models = a.c\n", ".h and .model"),
    (START + "nonsense\n", "nonsense"),
])
def test_what_is_not_understood_is_an_error(tenure, tmp_path, text, cause):
    write(tmp_path, {"tenure.ini": text, "a.c": ""})
    result = tenure("check", ".")
    assert result.returncode == 2 and "tenure.ini: " in result.stderr and cause in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_settings_and_models_as_editors_save_them(tenure, tmp_path, encoding, line_end):
    texts = {"tenure.ini": "# ours\n[tenure]\nversion = 1\nmodels = my.model\n",
             "my.model": "# theirs\nmake () -> own:memory\n"}
    write(tmp_path, {name: text.replace("\n", line_end).encode(encoding)
                     for name, text in texts.items()})
    write(tmp_path, {"a.c": "char *make(void);\nvoid use(void) { make(); }\n"})
    assert functions(check(tenure, "a.c", status=1)) == ["use"]

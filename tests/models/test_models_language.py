"""What users say of their functions counts, and shipped models hold only for their own library."""
import json

import pytest

SETTINGS = "[tenure]\nversion = 1\nmodels = own.model\n"


@pytest.fixture
def check(tenure, tmp_path):
    """Writes files, and returns the report on the C among them."""
    def run(files, *options):
        if "own.model" in files:
            files = {**files, "tenure.ini": SETTINGS}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        sources = [name for name in files if name.endswith(".c")]
        result = tenure("check", "--format", "json", *sources, *options)
        assert result.returncode in (0, 1), result.stderr
        return json.loads(result.stdout)
    return run


def faults(report):
    return sorted((f["function"], f["kind"]) for f in report["findings"])


POOL = """static char space[999]; static int used;
%s void give(void *block) { used -= block == space; }
%s void *take(int size) { used += size; return space + used - size; }
"""
POOL_USERS = """int lost(void) { char *p = take(1); return p && *p; }
int stale(void) { char *p = take(1); give(p); return p && *p; }
void fine(void) { give(take(1)); }
"""
POOL_FAULTS = [("lost", "leak"), ("stale", "use-after-free")]


def test_model_wins_over_source(check):
    files = {"a.c": POOL % ("", "") + POOL_USERS}
    assert faults(check(files)) == []
    model = "take (_) -> own:pool\ngive (drop:pool)"
    assert faults(check({**files, "own.model": model})) == POOL_FAULTS


@pytest.mark.parametrize("on_give, on_take", [
    ("", "__attribute__((malloc(give)))"),
    ("__attribute__((ownership_takes(pool, 1)))", "__attribute__((ownership_returns(pool)))"),
])
@pytest.mark.parametrize("has_source", [True, False])
def test_attributes_count(check, on_give, on_take, has_source):
    declarations = f"{on_give} void give(void *);\n{on_take} void *take(int);\n"
    source = POOL % ("", "") if has_source else ""
    assert faults(check({"a.c": declarations + source + POOL_USERS})) == POOL_FAULTS


def test_annotated_prototype_wins_over_source(check):
    header = "#include <tenure/annotations.h>\nvoid *tn_own take(int);\nvoid give(void *tn_own);\n"
    report = check({"pool.c": POOL % ("", ""), "a.c": header + POOL_USERS})
    assert ("lost", "leak") in faults(report)


def test_source_that_bears_an_attribute_out_says_more(check):
    text = """#include <stdlib.h>
    __attribute__((malloc(free))) void *grow(void *p) { return realloc(p, 9) ?: (abort(), p); }
    int stale(char *p) { char *q = grow(p); free(q); return *p; }"""
    assert faults(check({"a.c": text})) == [("stale", "use-after-free")]


def test_held_argument_and_result_that_is_never_null(check):
    text = """#include <stdlib.h>
    __attribute__((ownership_holds(malloc, 1))) void hold(const char *);
    __attribute__((returns_nonnull)) char *name(void);
    void held(void) { hold(malloc(1)); }
    void tested(void) { char *p = malloc(1); if (name()) free(p); }"""
    assert faults(check({"a.c": text})) == []


def test_any_number_of_parameters(check):
    text = (f"void wide({'int, ' * 39}void *); void *make(void);\n"
            f"void twice(void) {{ void *p = make(); wide({'0, ' * 39}p); wide({'0, ' * 39}p); }}")
    model = f"make () -> own:wide\nwide ({'_, ' * 39}drop:wide)"
    assert faults(check({"a.c": text, "own.model": model})) == [("twice", "double-free")]


def test_case_passes_through_a_wrapper(check):
    text = """void *make(void); void end(void *, int);
    static void finish(void *p, int flags) { end(p, flags); }
    void kept(void) { finish(make(), 3); }
    void fine(void) { finish(make(), 4); }"""
    model = "make () -> own:thing\nend (ref, _)\nend (drop:thing, _) if 2&4"
    assert faults(check({"a.c": text, "own.model": model})) == [("kept", "leak")]


def test_pattern_needs_the_right_types(check):
    text = """void *a_new(void); int b_new(void); const char *c_new(void);
    void a(void) { a_new(); }\nvoid b(void) { b_new(); }\nvoid c(void) { c_new(); }"""
    assert faults(check({"a.c": text, "own.model": "*_new () -> own:thing"})) == [("a", "leak")]


def test_edited_model_is_not_answered_from_the_cache(check):
    text = "void *make(void);\nstatic void *wrap(void) { return make(); }\nvoid f(void) { wrap(); }"
    for result, expected in [("own:thing", [("f", "leak")]), ("static", [])]:
        assert faults(check({"a.c": text, "own.model": f"make () -> {result}"})) == expected


@pytest.mark.parametrize("model, unmatched", [
    ("make maek () -> own:thing", [(1, "maek")]),
    ("library things\nmake other () -> own:thing", []),
    ("make ()\nlibrary others\nother ()", [(2, "others")]),
])
def test_model_that_matches_nothing_is_reported(check, model, unmatched):
    text = "void *make(void);\nvoid *f(void) { return make(); }"
    report = check({"a.c": text, "own.model": model})
    assert [(w["line"], w["message"].split("`")[1]) for w in report["warnings"]] == unmatched


@pytest.mark.parametrize("line, cause", [
    ("f (borrow)", "`borrow` does not describe a parameter"),
    ("f (drop)", "`drop` needs a family"),
    ("f (ref:1)", "`ref` takes nothing after a colon"),
    ("f (into:0)", "`into` needs the number of an argument"),
    ("f (out:thing@)", "the name of a field"),
    ("f (format:scanf)", "arguments after a format"),
    ("f (ref", "expected `)`"),
    ("f () own:thing", "expected `->`"),
    ("f () -> mine", "`mine` does not describe a result"),
    ("f () -> ok:fine", "`ok` needs one of"),
    ("f () -> ok", "`ok` needs one of"),
    ("f (_) if 1<0", "`if` needs a test"),
    ("f (_) if", "`if` needs a test"),
    ("f (_) if 1=0", "needs a line without a test"),
    ("(ref)", "expected a function's name"),
    ("counted memory", "in use already"),
    ("f", "expected `NAME (PARAMETERS)`"),
])
def test_wrong_line_is_named(tenure, tmp_path, line, cause):
    for name, text in {"a.c": "", "tenure.ini": SETTINGS, "own.model": f"# ours\n{line}\n"}.items():
        (tmp_path / name).write_text(text)
    result = tenure("check", "a.c")
    assert result.returncode == 2
    assert "own.model:2: " in result.stderr and cause in result.stderr


def test_header_of_the_projects_own_is_no_librarys(check):
    files = {"zlib.h": "void *gzopen(const char *, const char *);"}
    call = 'void f(void) { gzopen("a", "r"); }'
    assert faults(check({**files, "a.c": '#include "zlib.h"\n' + call})) == []
    assert faults(check({"a.c": "#include <zlib.h>\n" + call})) == [("f", "leak")]


def test_librarys_own_source_gets_no_models(check):
    names = [f"RSA_step{i}" for i in range(8)]
    header = "void *RSA_new(void);\n" + "".join(f"void {name}(void);\n" for name in names)
    include = '#include "openssl/rsa.h"\n'
    files = {"openssl/rsa.h": header, "a.c": include + "void f(void) { RSA_new(); }"}
    assert faults(check(files)) == [("f", "leak")]
    definitions = include + "".join(f"void {name}(void) {{}}\n" for name in names)
    assert faults(check({**files, "rsa.c": definitions})) == []


def test_wrappers_own_headers_leave_the_librarys_model_on(check):
    names = [f"wrap_step{i}" for i in range(8)]
    files = {"wrap/openssl/keys.h": "".join(f"void {name}(void);\n" for name in names),
             "keys.c": '#include "wrap/openssl/keys.h"\n'
                       + "".join(f"void {name}(void) {{}}\n" for name in names),
             "a.c": "#include <openssl/bn.h>\nvoid f(void) { BN_new(); }"}
    assert faults(check(files)) == [("f", "leak")]


def test_kernels_models_need_its_macro(check):
    files = {"linux/slab.h": "void *kmalloc(unsigned long, int);",
             "a.c": '#include "linux/slab.h"\nvoid f(void) { kmalloc(1, 0); }'}
    assert faults(check(files)) == []
    assert faults(check(files, "--", "-D__KERNEL__")) == [("f", "leak")]


def test_explain_tells_the_model(tenure, tmp_path):
    (tmp_path / "a.c").write_text('#include <stdio.h>\nFILE *f(int d) { return fdopen(d, "r"); }')
    _, *clauses = tenure("explain", "fdopen", "a.c").stdout.splitlines()
    assert [clause.strip() for clause in clauses] == [
        "returns an owned object, or a failure", "takes over argument 1 when it succeeds",
        "by the model from libc: (own, ref) -> own:file allocates"]

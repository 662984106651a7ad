"""`--fix`: what it rewrites must behave as before, and what may depend on order is refused."""
import json
import random

import pytest
from layout_support import INPUTS, refused, run, types_of

LOOSE = "struct s { char a; long b; char c; };\n"
HEADERS = "".join(f"#include <{name}.h>\n" for name in [
    "stddef", "stdio", "stdlib", "string", "unistd", "pthread", "sys/mman", "sys/uio"])


@pytest.fixture
def fix(tenure, tmp_path):
    """Saves a.c, fixes it in place, and returns its new text and what was said."""
    def rewrite(text, *options):
        source = tmp_path / "a.c"
        source.write_bytes(text.encode("latin-1"))
        result = tenure("layout", "--fix", "--write", "a.c", *options)
        assert result.returncode == 0, result.stderr
        return source.read_bytes().decode("latin-1"), result.stderr
    return rewrite


def test_a_diff_by_default_and_the_same_when_written(tenure, tmp_path):
    before = (INPUTS / "positional_init.c").read_text()
    source = tmp_path / "my limités.c"
    source.write_text(before)
    source.chmod(0o640)
    shown = tenure("layout", "--fix", source.name)
    assert source.read_text() == before and "24 -> 16 bytes" in shown.stderr
    run("git", "apply", "-", input=shown.stdout, cwd=tmp_path)
    patched = source.read_text()
    source.write_text(before)
    source.chmod(0o640)
    (tmp_path / "link.c").symlink_to(source.name)
    assert tenure("layout", "--fix", "--write", "link.c").returncode == 0
    assert source.read_text() == patched
    assert patched.endswith("""    char hard;   /* refuse above this */
    long total;  // bytes
};
struct limit v1 = { .soft = 1, .total = 2, .hard = 3 };
""")
    assert source.stat().st_mode & 0o777 == 0o640 and (tmp_path / "link.c").is_symlink()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.c", source.name]
    assert "No struct would be smaller" in tenure("layout", "--fix", source.name).stderr


@pytest.mark.parametrize("mark, line_end", [("", "\n"), ("\xef\xbb\xbf", "\r\n"), ("", "\r")])
def test_comments_definitions_and_line_ends_are_kept(fix, mark, line_end):
    top = "struct s { // caf\xe9\n\tchar a;\n"
    wide = "\tlong b; /* one;\n\t           two } */\n\tlong d;\n"
    narrow = "\t/* above */\n\tchar c; // beside\n#define C_ON \\\n 1 /* x;\n */\n"
    after, _ = fix(mark + f"{top}{wide}{narrow}}};".replace("\n", line_end))
    assert after == mark + f"{top}{narrow}{wide}}};".replace("\n", line_end)


def test_declarations_of_several_fields_are_split(fix):
    after, _ = fix("struct s {\n  int a;\n  long b;\n  int (*c)(int, int), *d, e;\n};\n")
    assert after == "struct s {\n  int a;\n  int e;\n  long b;\n  int (*c)(int, int), *d;\n};\n"


@pytest.mark.parametrize("before, after", [
    ("struct s v = {1, 2};", "struct s v = {.a = 1, .b = 2};"),
    ("struct s v = {0};", "struct s v = {0};"),
    ("struct s v = {.b = 2, 3};", "struct s v = {.b = 2, .c = 3};"),
    ("struct s v[] = {{1}, [3] = {4, 5}};", "struct s v[] = {{.a = 1}, [3] = {.a = 4, .b = 5}};"),
    ("struct s *p = &(struct s){1, 2};", "struct s *p = &(struct s){.a = 1, .b = 2};"),
    ("struct { struct s in; } v = {{1, 2}};", "struct { struct s in; } v = {{.a = 1, .b = 2}};"),
    ("#define N 2\nstruct s v = {N, N};", "#define N 2\nstruct s v = {.a = N, .b = N};")])
def test_initialisers(fix, before, after):
    text, said = fix(LOOSE + before)
    assert "reordered `s`" in said and text.endswith(after)


@pytest.mark.parametrize("use, reason", [
    ("char f(struct s *p) { return *(char *)p; }", "is cast to or from `char`"),
    ("struct t { long x; }; long f(struct s *p) { return ((struct t *)p)->x; }", "`struct t`"),
    ("size_t n = offsetof(struct s, b);", "offsetof taken of `b`"),
    ("size_t n = (size_t)&((struct s *)0)->b;", "offsetof taken of `b`"),
    ("void f(struct s *p) { fwrite(p, sizeof *p, 1, stdout); }", "raw bytes by `fwrite`"),
    ("void f(struct s *p) { read(0, p, 24); }", "raw bytes by `read`"),
    ("void f(struct s *p) { write(1, &p->b, 9); }", "run of fields"),
    ("void f(struct s *p, char *to) { memcpy(to, p, sizeof *p); }", "raw bytes by `memcpy`"),
    ("void f(struct s *p) { memset(&p->b, 0, 9); }", "run of fields"),
    ("void f(struct s *p) { memset(p, 0, 16); }", "first bytes"),
    ("void f(struct s *p, struct iovec *v) { v->iov_base = p; }", "iov_base"),
    ("void f(struct s *p) { void *q = p, *r; r = q; write(1, r, 24); }", "raw bytes by `write`"),
    ("void put(const void *p, int n) { write(1, p, n); } void f(struct s *p) { put(p, 24); }",
     "raw bytes by `write`"),
    ("int sum(void *p) { char *b = p; return b[8]; } int f(struct s *p) { return sum(p); }",
     "taken for `char`"),
    ("long get(void *p) { struct s *s = p; return s->b; } long f(char *b) { return get(b); }",
     "taken for `char`"),
    ("long f(void *p) { read(0, p, 24); return ((struct s *)p)->b; }", "raw bytes by `read`"),
    ("struct s *f(void) { return mmap(0, 24, 1, 1, 3, 0); }", "memory from `mmap`"),
    ("struct s *f(void) { void *p = mmap(0, 24, 1, 1, 3, 0); return p; }", "memory from `mmap`"),
    ("struct s *device = (struct s *)0x4000;", "fixed address"),
    ("long f(struct s *p) { return (&p->b)[1]; }", "arithmetic on the address of `b`"),
    ("union u { struct s s; char raw[24]; };", "in a union"),
    ("struct o { struct s in; }; void f(struct o *p) { write(1, p, 24); }", "inside `o`"),
    ("struct __attribute__((packed)) o { struct s in; };", "packed"),
    ("void library(struct s *); void f(struct s *p) { library(p); }", "shared with `library`"),
    ("struct s v[] = {1, 2, 3, 4};", "leaves out inner braces"),
    ("struct o { struct s in; } v = {1, 2};", "leaves out inner braces"),
    ("#define S {1, 2, 3}\nstruct s v = S;", "macro"),
    ("#define TWO 1, 2\nstruct s v = {TWO, 3};", "macro"),
    ("#define SAME(...) __VA_ARGS__\nstruct s v = SAME({1, 2});", "macro"),
    ("struct s v = {1,\n#if 0\n2,\n#endif\n3};", "`#if`"),
    ("#ifdef _WIN32\nstruct s v = {1, 2, 3};\n#endif", "text that was not parsed"),
    ('_Static_assert(sizeof(struct s) == 24, "");', "would not compile")])
def test_uses_that_depend_on_order(fix, use, reason):
    after, said = fix(HEADERS + LOOSE + use)
    assert after == HEADERS + LOOSE + use
    assert "refused `s`" in said and reason in said


@pytest.mark.parametrize("use", [
    "struct s *f(struct s *p) { free(p); return calloc(2, sizeof *p); }",
    "void f(struct s *p, struct s *q) { memset(p, 0, sizeof *p); memcpy(p, q, sizeof *p); }",
    "void f(struct s *p, int (*order)(const void *, const void *)) { qsort(p, 2, 24, order); }",
    "void *g(void *p) { return (struct s *)p + 1; } void f(struct s *p) "
    "{ pthread_t t; pthread_create(&t, 0, g, p); }",
    "void f(struct s *p, ...) { __builtin_va_list rest; __builtin_va_start(rest, p); }",
    "void drop(void *p) { free(p); } void f(struct s *p, char *q) { drop(p); drop(q); }",
    "void f(struct s *p) { write(1, &p->b, sizeof p->b); }"])
def test_harmless_uses(fix, use):
    assert "reordered `s`" in fix(HEADERS + LOOSE + use)[1]


@pytest.mark.parametrize("text, reason", [
    ("struct h { char x; }; struct s { struct h a; long b; char c; };"
     "struct s *f(struct h *p) { return (struct s *)p; }", "cast to or from"),
    ("#pragma pack(4)\n" + LOOSE, "packed"),
    ("struct s { char a;\n#ifndef X\nlong b;\n#endif\nchar c; };", "`#if`"),
    ("#define HEAD char a; long b\nstruct s { HEAD; char c; };", "macro"),
    ("struct s { char a; long b; char c; int :3; char d; };", "unnamed bit-field"),
    ("/* Generated by a tool. */\n" + LOOSE, "generated")])
def test_definitions_that_are_left_alone(fix, text, reason):
    after, said = fix(text)
    assert after == text and reason in said


def test_the_start_and_the_tail_stay_where_code_may_rely_on_them(fix):
    after, _ = fix("struct s { int kind; long b; int c; long d; char name[1]; };\n"
                   "int f(struct s *p) { return *(int *)p; }")
    assert "{ int kind; " in after and " char name[1]; }" in after and "b; int c" not in after


def test_the_start_of_a_first_member_stays_too(fix):
    after, _ = fix("struct s { short a; long b; long d; int c; }; struct o { struct s in; };"
                   "short f(struct o *p) { void *any = p; return *(short *)any; }")
    assert after.startswith("struct s { short a; int c; long b; long d; };")


@pytest.mark.parametrize("last, use", [
    ("struct { char text[1]; } in;", ""), ("union { char text[1]; short n; } in;", ""),
    ("char text[3];", "struct s *f(int n) { return malloc(sizeof(struct s) + n); }")])
def test_a_last_array_stays_last_however_it_is_nested(fix, last, use):
    after, said = fix(HEADERS + f"struct s {{ char a; long b; int c; long d; {last} }};{use}")
    assert "reordered `s`" in said and f"{last} }};" in after


def test_c89_gets_no_designators(fix):
    assert "C89" in fix(LOOSE + "struct s v = {1, 2};", "--", "-std=c89")[1]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/s.h").write_text(LOOSE)
    for name in "ab":
        (tmp_path / f"src/{name}.c").write_text(f'#include "s.h"\nstruct s {name} = {{1, 2}};\n')
    (tmp_path / "compile_commands.json").write_text(json.dumps([
        {"directory": str(tmp_path), "file": f"src/{name}.c", "command": "cc -c"}
        for name in "ab"]))
    return tmp_path


def texts(folder):
    return {path.name: path.read_text() for path in (folder / "src").iterdir()}


def test_a_header_changes_with_all_its_users(tenure, project):
    assert tenure("layout", "--fix", "--write", "-p", ".").returncode == 0
    assert types_of(tenure, "-p", ".")["s"]["size"] == 16
    assert all("{.a = 1, .b = 2}" in texts(project)[name] for name in ["a.c", "b.c"])


def test_users_that_are_not_among_the_inputs(tenure, project):
    assert "not among the inputs (src/b.c:2)" in tenure("layout", "--fix", "src/a.c").stderr
    assert "initialiser in src/a.c" in tenure("layout", "--fix", "-p", ".", "src/s.h").stderr
    (project / "tests").mkdir()
    (project / "tests/t.c").write_text('#include "../src/s.h"\nstruct s t = {1, 2};')
    for inputs in [["src"], ["-p", "."]]:
        assert "not among the inputs (tests/t.c:2)" in tenure("layout", "--fix", *inputs).stderr


@pytest.mark.parametrize("name, text", [
    ("meson.build", "install_headers('src/s.h')"),
    ("Makefile.am", "include_HEADERS = \\\n src/s.h"),
    ("CMakeLists.txt", "install(FILES src/s.h DESTINATION include)")])
def test_installed_headers(tenure, project, name, text):
    (project / name).write_text(text)
    assert f"{name} installs it" in tenure("layout", "--fix", ".").stderr
    assert "reordered `s`" in tenure("layout", "--fix", ".", "--private-headers").stderr


@pytest.mark.parametrize("text", ['#ifdef __cplusplus\nextern "C" {}\n#endif',
                                  "#define PLUGIN_API\nPLUGIN_API void start(struct s *);"])
def test_headers_that_are_written_for_others(tenure, project, text):
    (project / "src/s.h").write_text(LOOSE + text)
    assert "installed header" in tenure("layout", "--fix", ".").stderr


def test_a_file_made_from_a_grammar_is_left_alone(fix, tmp_path):
    (tmp_path / "a.y").touch()
    assert "generated" in fix(LOOSE)[1]


def test_nothing_is_written_unless_all_can_be(tenure, project):
    before = texts(project)
    (project / "src/s.h").chmod(0o444)
    refused(tenure("layout", "--fix", "--write", "."), "nothing was written", "read-only")
    assert texts(project) == before


def test_bad_requests(tenure, project):
    refused(tenure("layout", "--fix", ".", "--type", "other"), "no struct `other`")
    refused(tenure("layout", "--fix", "a.out"), "C source")
    refused(tenure("layout", "--write", "."), "--fix")
    (project / "src/b.c").write_text("int x = ;")
    refused(tenure("layout", "--fix", "--write", "."), "b.c:1")


def test_generated_programs_print_the_same(tenure, fix, tmp_path):
    rng = random.Random(7)
    types = ["char", "short", "int", "long", "double", "unsigned"]
    text, prints = "#include <stdio.h>\n", ""
    for index in range(150):
        body, names = "", []
        for _ in range(rng.randint(3, 8)):
            type = rng.choice(types)
            new = [f"f{len(names) + i}" for i in range(rng.choice([1, 1, 2, 3]))]
            names += new
            declarators = [name + ":7" * (type == "unsigned") for name in new]
            body += (rng.choice(["", "\n", "\n\n  /* above; */\n", " "]) +
                     f"{type} {', '.join(declarators)};" +
                     rng.choice(["", " // a, b;\n", " /* } */", f"\n#define D{index}{new[0]} 1\n"]))
        values = ", ".join(str(i + 1) for i in range(rng.randint(1, len(names))))
        text += f"struct s{index} {{{body}}} v{index} = {{{values}}};\n"
        prints += "".join(f'printf("%d ", (int)v{index}.{name});' for name in names)
    text += f"int main(void) {{ {prints} }}\n"

    def behaviour():
        run("gcc", "a.c", "-o", "a", cwd=tmp_path)
        return run(tmp_path / "a")

    (tmp_path / "a.c").write_text(text)
    before, layouts = behaviour(), types_of(tenure, "a.c")
    after, said = fix(text)
    assert " 0 refused" in said and after != text and behaviour() == before
    assert all(after.count(mark) == text.count(mark) for mark in ["above", "// a", "/* }", "#d"])
    assert ({name: type["size"] for name, type in types_of(tenure, "a.c").items()} ==
            {name: type["best_size"] for name, type in layouts.items()})


def test_large_structs_reach_their_best_size_with_few_moves(tenure, fix, tmp_path):
    rng = random.Random(3)
    kinds = ["long f{}", "void *f{}", "int f{}"] * 6 + ["char f{}[41]", "short f{}", "int f{}:5"]
    text = "".join(f"struct s{index} {{\n" +
                   "".join(f"    {rng.choice(kinds).format(i)};\n" for i in range(200)) + "};\n"
                   for index in range(2))
    (tmp_path / "a.c").write_text(text)
    before = types_of(tenure, "a.c")
    fix(text)
    for name, type in types_of(tenure, "a.c").items():
        fields = before[name]["fields"]
        starts = [field.get("bit_offset", field["offset"] * 8) for field in fields]
        holes = sum(start + field.get("bit_size", field["size"] * 8) < following
                    for field, start, following in zip(fields, starts, starts[1:]))
        assert type["size"] == before[name]["best_size"] < before[name]["size"]
        assert before[name]["moves"] <= holes

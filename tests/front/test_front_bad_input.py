"""Bad input is named, the exit status is 2, and the rest is still read. Huge input just works."""
import os
import resource

import pytest

from front_support import database, dump, flawed, functions, refusal, write

GOOD = "int good(void) { return 1; }\n"


def test_an_error_spoils_only_the_functions_that_it_touches(tenure, tmp_path):
    write(tmp_path, {"a.c": """#include "gone.h"
        void free(void *);
        struct partly { Unknown u; char *p; };
        Unknown global;
        Unknown helper(char *);
        void release(Unknown, char *);
        typedef Unknown Alias;
        #define BAD(p) free(p +)
        void syntax(char *p) { free(p }
        void in_macro(char *p) { BAD(p); }
        void member(struct partly *s) { free(s->p); }
        void variable(void) { free(global); }
        void callee(char *p) { helper(p); }
        void argument(char *p) { release(0, p); }
        void alias(char *p) { Alias a = p; }
        """ + GOOD})
    result = refusal(tenure, "a.c")
    assert "a.c:1" in result.stderr and "'gone.h' file not found" in result.stderr
    assert flawed(result.stdout) == ["syntax", "in_macro", "member", "variable", "callee", "alias"]
    assert "call release(0, p)" in result.stdout
    assert "good" in functions(result.stdout)


@pytest.mark.parametrize("make, cause", [
    (lambda path: None, "No such file"),
    (lambda path: path.symlink_to(path), "levels of symbolic links"),
    (os.mkfifo, "not a regular file"),
    (lambda path: path.write_bytes(bytes(range(256)) * 50), "bad.c:"),
    (lambda path: path.write_text(GOOD, "utf-16"), "UTF-16"),
    (lambda path: path.write_text('#include "bad.c"\n'), "nested too deeply"),
    (lambda path: path.write_text("void f(void) { if (1) {"), "expected '}'"),
    (lambda path: path.write_text("#pragma clang __debug parser_crash\n"), "the parser crashed"),
])
def test_one_bad_file_loses_no_other(tenure, tmp_path, make, cause):
    write(tmp_path, {"a.c": GOOD + "/* larger, so it is parsed first */" * 999, "z.c": GOOD})
    make(tmp_path / "bad.c")
    result = refusal(tenure, "-j", "1", "a.c", "bad.c", "z.c")
    assert "bad.c" in result.stderr and cause in result.stderr
    assert functions(result.stdout).count("good") == 2


@pytest.mark.parametrize("spoil, cause", [
    (lambda text: text[:-20], "cut off"),
    (lambda text: text[:-1], "cut off"),
    (lambda text: text + text, "goes on after"),
    (lambda text: text.replace('"file": "b.c"', "file: b.c"), "not valid JSON"),
    (lambda text: text.replace('"file": "b.c"', '"f": 1'), 'no "file"'),
    (lambda text: text.replace('"command": "cc b.c"', '"c": 1'), "neither"),
    (lambda text: text.replace("cc b.c", "cc 'b.c"), "cannot read its command"),
    (lambda text: text.replace("cc b.c", "cc @gone b.c"), "gone: No such file"),
    (lambda text: text.replace("cc b.c", "cc @loop b.c"), "includes itself"),
])
def test_a_damaged_database_gives_what_it_can(tenure, tmp_path, spoil, cause):
    write(tmp_path, {"a.c": GOOD, "b.c": "", "loop": "@loop",
                     "compile_commands.json": spoil(database(tmp_path, "cc a.c", "cc b.c"))})
    result = refusal(tenure)
    assert cause in result.stderr
    assert functions(result.stdout) == ["good"]


@pytest.mark.parametrize("text, cause",
                         [("", "empty"), ("{}", "does not start"), ("[]", "no C file")])
def test_a_database_with_nothing_to_read(tenure, tmp_path, text, cause):
    write(tmp_path, {"compile_commands.json": text})
    assert cause in refusal(tenure).stderr


def body(text):
    return f"""struct s {{ struct s *n; }}; int g(int);
        int f(int x, struct s *p) {{ {text} return x; }}"""


HUGE = {
    "blocks": body("{ int y = g(x);" * 5000 + "}" * 5000),
    "brackets": body("x = " + "g((" * 3000 + "x" + "))" * 3000 + ";"),
    "else-if": body("".join(f"if (x == {i}) g({i}); else\n" for i in range(5000)) + ";"),
    "sum": body("x = x" + " + x" * 20000 + ";"),
    "and": body("if (x" + " && g(x)" * 10000 + ") x++;"),
    "members": body("p = p" + "->n" * 3000 + ";"),
    "switch": body("switch (x) {" + "".join(f"case {i}: return g({i});\n" for i in range(10000))
                   + "}"),
    "labels": body("switch (x) {" + "".join(f"case {i}:\n" for i in range(10000)) + "g(0); }"),
    "gotos": body("".join(f"int v{i} = g(0); if (v{i}) goto out;\n" for i in range(5000)) + "out:"),
    "breaks": body("do {" + "".join(f"int v{i} = 0; if (g(v{i})) break;\n" for i in range(3000))
                   + "} while (g(0));"),
    "lines": body("") + "".join(f"int f{i}(int x)\n{{\nreturn g(x);\n}}\n" for i in range(50000)),
}


@pytest.mark.parametrize("shape", HUGE)
def test_huge_input(tenure, tmp_path, shape):
    write(tmp_path, {"a.c": HUGE[shape]})
    ir = dump(tenure, "--no-cache", "a.c")
    assert "function f " in ir and "flaw" not in ir
    assert len(ir) < 100 * len(HUGE[shape])


@pytest.mark.parametrize("megabytes", [150, 500])
def test_a_cap_on_memory_is_named(tenure, tmp_path, build_folder, megabytes):
    if b"libasan" in (build_folder / "tenure").read_bytes():
        pytest.skip("AddressSanitizer cannot start under a cap on the address space")
    doubling = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(26))
    write(tmp_path, {"a.c": f"#define M0 1,\n{doubling}int all[] = {{M26}};\n"})
    result = refusal(tenure, "a.c", preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_AS, (megabytes << 20, megabytes << 20)))
    assert "a.c: error: memory ran out" in result.stderr

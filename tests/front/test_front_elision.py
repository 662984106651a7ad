"""Leaving out the unused inline functions of a source's headers changes nothing in its IR."""
import pytest

from front_support import dump, functions, refusal, results, write

BULK = "".join(f"static inline int bulk{i}(void) {{ return {i}; }}\n" for i in range(600))
SEVEN = "static inline int seven(void) { return 7; }\n"
CALL = "int f(void) { return seven(); }\n"
# clang runs this whenever it parses the body.
SPY = 'static inline void spy(void) { _Pragma("clang __debug macro SPY") }\n'

# Each has a header, and a source that comes to call `seven`.
USES = {
    "by name": (SEVEN, CALL),
    "through a function": (SEVEN + "static inline int g(void) { return seven(); }\n",
                           "int f(void) { return g(); }"),
    "through a macro": (SEVEN + "#define G \\\n seven()\n", "int f(void) { return G; }"),
    "through a table": (SEVEN + "static int (*const all[])(void) = {seven};\n",
                        "int f(void) { return all[0](); }"),
    "by a function that a macro defines": (
        SEVEN + "#define MAKE(name) static inline int get_##name(void) { return seven(); }\n"
        "MAKE(it)\n", "int f(void) { return get_it(); }"),
    "after a stem": (SEVEN + "#define G(end) se##end()\n", "int f(void) { return G(ven); }"),
    "pasted together": (SEVEN + "#define G(a, b) a##b()\n", "int f(void) { return G(se, ven); }"),
    "pasted at every step": (
        "#define G(a, b) a##b()\n" + SEVEN + "".join(
            f"static inline int step{i}(void) {{ return G({callee}); }}\n"
            for i, callee in enumerate(["se, ven", "ste, p0", "ste, p1"])),
        "int f(void) { return G(ste, p2); }"),
    "renamed": ("#define six seven\n" + SEVEN.replace("seven", "six") + "#undef six\n", CALL),
    "as a clean-up": ("static inline int seven(int *p) { return 7; }\n",
                      "void f(void) { __attribute__((cleanup(seven))) int n; }"),
    "with a macro from an unused body": (
        "static inline void idle(void) {\n#define VALUE 7\n}\n" + SEVEN.replace("7", "VALUE"),
        CALL),
    "among braces that do not pair": (
        "static inline int odd(int n) {\n#if 1\n if (n) {\n#else\n if (!n) {\n#endif\n return 1; }"
        " return 0; }\n" + SEVEN, CALL),
    "after braces in text": (
        "static inline int odd(void) { /* } */ return '}' + \"}\"[0]; }\n" + SEVEN, CALL),
    "after a body that a macro ends": (
        "#define END }\n#define START {\nstatic inline void odd(void) { END\n"
        "static inline int seven(void) START return 7; }\n", CALL),
}


def header_of(text, is_large):
    return '#include "bulk.h"\n' + text if is_large else "\n" + text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", USES)
def test_equals_a_whole_parse(tenure, tmp_path, name, line_end):
    header, source = USES[name]
    dumps = []
    for is_large in (False, True):
        write(tmp_path, {"bulk.h": BULK, "a.c": '#include "a.h"\n' + source,
                         "a.h": header_of(header, is_large).replace("\n", line_end)})
        dumps.append(dump(tenure, "--no-cache", "a.c"))
    assert dumps[0] == dumps[1]
    assert "seven" in functions(dumps[1]) and 7 in results(dumps[1])


@pytest.mark.parametrize("name", ["by name", "through a macro", "after a stem", "pasted together"])
@pytest.mark.parametrize("is_large", [False, True])
def test_an_unused_body_is_parsed_only_where_there_are_few(tenure, tmp_path, name, is_large):
    header, source = USES[name]
    write(tmp_path, {"bulk.h": BULK, "a.h": header_of(SPY + header, is_large),
                     "a.c": '#include "a.h"\n' + source})
    assert tenure("check", "--dump-ir", "a.c").stderr.count("MacroState") == (not is_large)


def test_an_error_in_a_used_body_is_told(tenure, tmp_path):
    write(tmp_path, {"a.h": BULK + SEVEN.replace("7", "missing"), "a.c": '#include "a.h"\n' + CALL})
    assert "a.h:601" in refusal(tenure, "a.c").stderr


def test_a_change_to_a_header_is_seen(tenure, tmp_path):
    for value in (7, 8):
        write(tmp_path, {"a.h": BULK + SEVEN.replace("7", str(value)),
                         "a.c": '#include "a.h"\n' + CALL})
        assert results(dump(tenure, "a.c")) == [value]


def test_a_named_header_is_checked_whole(tenure, tmp_path):
    write(tmp_path, {"a.h": BULK, "a.c": '#include "a.h"\n'})
    assert len(functions(dump(tenure, "a.c", "a.h"))) == 600


def test_the_counter_does_not_show_in_a_macros_variables(tenure, tmp_path):
    header = ("#define JOIN(a, b) a##b\n#define NAME(n) JOIN(__own_, n)\n"
              "static inline int idle(void) { return __COUNTER__; }\n"
              "static inline void used(void) { int NAME(__COUNTER__), __plain2;\n"
              "    static int NAME(__COUNTER__); }\n")
    dumps = []
    for is_large in (False, True):
        write(tmp_path, {"bulk.h": BULK, "a.h": header_of(header, is_large),
                         "a.c": '#include "a.h"\nvoid f(void) { used(); }'})
        dumps.append(dump(tenure, "--no-cache", "a.c"))
    assert dumps[0] == dumps[1]
    assert "__own_" in dumps[0] and "__plain2" in dumps[0]

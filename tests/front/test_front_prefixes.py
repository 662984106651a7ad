"""A project read with shared precompiled prefixes gives the IR of its files read one by one."""
import re

import pytest

from front_support import database, dump, results, write

# Large enough to be worth precompiling.
BULK = "".join(f"int bulk{i}(void);\n" for i in range(300)) + "/*" + "." * 900_000 + "*/\n"
VALUE = "int f(void) { return VALUE; }\n"
SWITCHED = "#ifdef ODD\n#define VALUE 1\n#else\n#define VALUE 2\n#endif\n"
COUNT = 6


def guarded(name, text):
    return f"#ifndef {name}\n#define {name}\n{text}#endif\n"


def plain(i):
    return '#include "common.h"\n' + VALUE


def own_header(i):
    return f'#include "own{i}.h"\n' + VALUE


OWN = {f"own{i}.h": guarded(f"OWN{i}", '#include "common.h"\n') for i in range(COUNT)}

# Each has common.h, the text of the i-th source, other files, and flags.
PROJECTS = {
    "no guard": ("int twice; enum { VALUE = __COUNTER__ };\n", plain, {}, ""),
    "counter": ("enum { A = __COUNTER__ };\n#define VALUE __COUNTER__\n", plain, {}, ""),
    "a flag that matters": (SWITCHED, lambda i: "#define ODD\n" * (i == 1) + plain(i), {}, ""),
    "a flag that does not": (SWITCHED, lambda i: f"#define UNIT{i}\n" + plain(i), {}, ""),
    "a flag pasted together": (
        "#define GLUE(a, b) a##b\n#define COUNT(...) (sizeof #__VA_ARGS__)\n"
        "#define SIZE(x) COUNT(x)\nenum { VALUE = SIZE(GLUE(O, DD)) };\n",
        lambda i: "#define ODD\n" * (i == 1) + plain(i), {}, ""),
    "conditions": (SWITCHED, lambda i: "#if A > \\\n 1 /* \n */\n# define ODD // x\n#endif\n"
                   + plain(i), {}, "-DA=2"),
    "own headers": (SWITCHED, own_header, OWN, ""),
    "a guard that matters": (SWITCHED.replace("ODD", "OWN3"), own_header, OWN, ""),
    "a circle": ("#pragma once\n#define OWN <own2.h>\n#include OWN\n" + SWITCHED, own_header,
                 {**OWN, "own2.h": '#pragma once\n#include "common.h"\n#ifndef VALUE\n'
                  "#define ODD\n#endif\n"}, "-I."),
    "undone flag": ("#undef ODD\n", lambda i: '#include "common.h"\nint x;\n' + SWITCHED + VALUE,
                    {}, "-DODD"),
    "forced header": (SWITCHED, plain, {"forced.h": "enum { ONCE };\n#define ODD\n"},
                      "-include forced.h"),
    "a pushed macro": (
        '#define VALUE 1\n_Pragma("push_macro(\\"VALUE\\")")\n#undef VALUE\n#define VALUE 2\n',
        lambda i: '#include "common.h"\n#pragma pop_macro("VALUE")\n' + VALUE, {}, ""),
    "the depth": ("enum { VALUE = __INCLUDE_LEVEL__ };\n", own_header, OWN, ""),
    "the source's name": ("enum { VALUE = sizeof __BASE_FILE__ };\n", plain, {}, ""),
    "packing": ("#pragma pack(1)\n#define VALUE sizeof(struct { char c; int i; })\n",
                plain, {}, ""),
    "cleanup": ("static void drop(int *p) {}\n#define VALUE 1\n", lambda i: plain(i)
                + "void g(void) { __attribute__((cleanup(drop))) int n; }", {}, ""),
    "standard headers": ("#include <stdio.h>\n#define VALUE EOF\n", lambda i: "".join(
        f"#include <{name}.h>\n" for name in ["errno", "string", "stdlib"][::1 - i % 2 * 2])
        + plain(i) + "void g(void) { free(strdup(strerror(errno))); }", {}, ""),
    "bom and crlf": (SWITCHED, lambda i: "\ufeff" + plain(i).replace("\n", "\r\n"), {}, ""),
    "spliced comment": (SWITCHED, lambda i: "// \\\n#define ODD\n" + plain(i), {}, ""),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_equals_each_file_alone(tenure, tmp_path, name):
    common, source, others, flags = PROJECTS[name]
    files = {f"f{i}.c": source(i) for i in range(COUNT)}
    write(tmp_path, {"common.h": common + BULK, **files, **others})
    flags = ["--", *flags.split()]
    alone = "".join(dump(tenure, "--no-cache", file, *flags) for file in files)
    assert dump(tenure, "--no-cache", *files, *flags) == alone
    assert len(results(alone)) == COUNT


def test_a_shared_header_is_parsed_once(tenure, tmp_path):
    """clang runs this pragma when it parses the header, and not when it loads it."""
    files = {f"f{i}.c": own_header(i) for i in range(COUNT)}
    write(tmp_path, {"common.h": SWITCHED + "#pragma clang __debug macro VALUE\n" + BULK,
                     **files, **OWN})
    (tmp_path / "tmp").mkdir()
    result = tenure("check", "--dump-ir", *files, env={"TMPDIR": str(tmp_path / "tmp")})
    assert result.stderr.count("MacroState") == 1
    assert not list((tmp_path / "tmp").iterdir())
    assert dump(tenure, "--no-cache", *files, env={"TMPDIR": "/nonexistent"}) == result.stdout


OWN_MACROS = {
    "unused": ("#define VALUE UNIT\n", 1),
    "expanded": ("#define INNER UNIT\nenum { VALUE = INNER };\n", None),
    "tested": ("#if UNIT == 1\n#define ODD\n#endif\n" + SWITCHED, None),
    "asked for": (SWITCHED.replace("ODD", "ONLY2"), None),
    "made a string": (
        "#define S(x) #x\n#define T(x) S(x)\nenum { VALUE = sizeof T(ONLY1) };\n", None),
    "pasted": (
        "#define P(a, b) a##b\n#pragma GCC system_header\nenum { VALUE = P(UN, IT) };\n", None),
    "redefined": ("#undef UNIT\n#define UNIT 9\n#define VALUE UNIT\n", None),
    "silenced": ('#pragma clang diagnostic ignored "-Weverything"\n#if UNIT + 0 == 1\n#define ODD\n'
                 "#endif\n" + SWITCHED, None),
}


@pytest.mark.parametrize("name", OWN_MACROS)
def test_files_with_macros_of_their_own(tenure, tmp_path, name):
    common, parses = OWN_MACROS[name]
    files = {f"f{i}.c": plain(i) for i in range(COUNT)}
    write(tmp_path, {"common.h": common + "#pragma clang __debug macro VALUE\n" + BULK, **files,
                     "compile_commands.json": database(
                         tmp_path, *(f"cc -DUNIT={i} -DONLY{i} f{i}.c" for i in range(COUNT)))})
    together = tenure("check", "--dump-ir", "--no-cache")
    assert together.stdout == "".join(dump(tenure, "--no-cache", file) for file in files)
    assert len(results(together.stdout)) == COUNT
    assert parses in (None, together.stderr.count("MacroState"))


def test_equal_names_in_other_folders_are_other_headers(tenure, tmp_path):
    files = {f"{side}/f{i}.c": plain(i) for side in "ab" for i in range(COUNT)}
    write(tmp_path, {**files, "a/common.h": "#define VALUE 1\n" + BULK,
                     "inc/common.h": "#define VALUE 2\n" + BULK, "compile_commands.json":
                     database(tmp_path, *(f"cc -Iinc {file}" for file in files))})
    assert results(dump(tenure)) == [1] * COUNT + [2] * COUNT
    write(tmp_path, {"b/common.h": "#define VALUE 3\n"})
    assert results(dump(tenure)) == [1] * COUNT + [3] * COUNT
    write(tmp_path, {"a/common.h": "#define VALUE 4\n" + BULK})
    assert results(dump(tenure)) == [4] * COUNT + [3] * COUNT


def test_errors_are_told_where_they_are(tenure, tmp_path):
    files = {f"f{i}.c": plain(i) + "int bad = ;" * (i == 2) for i in range(COUNT)}
    write(tmp_path, {"common.h": SWITCHED + BULK, **files})
    assert re.findall(r"f\d.c:\d+", tenure("check", "--dump-ir", *files).stderr) == ["f2.c:3"]

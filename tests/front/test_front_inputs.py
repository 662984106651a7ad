"""Databases, flags, files and folders."""
import json

import pytest

from front_support import database, dump, functions, results, write

VALUE = "int f(void) { return VALUE; }\n"


@pytest.mark.parametrize("command", [
    "cc -DVALUE=7 -c a.c",
    "ccache distcc /usr/bin/gcc-12 -D VALUE=7 -c a.c",
    "cc '-DVALUE=(3 + 4)' a.c",
    "cc -DVALUE=1 -UVALUE -Wp,-MD,deps.d,-DVALUE=7 a.c",
    "cc @outer.rsp a.c",
    "cc -I inc -include value.h a.c",
    "cc -Xclang -include-pch -Xclang gone.pch -Xclang -include -Xclang inc/value.h a.c",
    "cc --include=inc/value.h -Winvalid-pch a.c",
    "gcc -DVALUE=7 -O2 -Werror -Wall -Wlogical-op -fno-tree-vrp -fconserve-stack -flto=4 a.c",
    "gcc -DVALUE=7 -mindirect-branch=thunk -mpreferred-stack-boundary=3 -march=future a.c",
    "gcc -DVALUE=7*__AVX2__ -mavx2 -mno-fp-ret-in-387-at-all --target=x86_64-linux-gnu a.c",
    "gcc -DVALUE=7 -std=gnu2x -specs=none.specs --param max-inline-insns-auto=3 a.c",
    "gcc -DVALUE=7 -std=future a.c",
    "gcc '-DVALUE=((char)-1 > 0 ? 7 : 0)' -funsigned-char a.c",
    "aarch64-linux-gnu-gcc-12 -DVALUE=7*__aarch64__ -include stdio.h -mabi=lp64 a.c",
    "ccache /opt/none/bin/arm-none-eabi-gcc '-DVALUE=sizeof(long)+3' -mcpu=cortex-m4 -mthumb a.c",
    "unheard-of-elf-gcc -DVALUE=7 -mlongcalls a.c",
])
def test_commands(tenure, tmp_path, command):
    write(tmp_path, {"a.c": VALUE, "compile_commands.json": database(tmp_path, command),
                     "inc/value.h": "#define VALUE 7\n", "inc/value.h.gch": "gcc's",
                     "outer.rsp": "\ufeff-Wall\r\n@inner.rsp\r\n", "inner.rsp": '"-DVALUE=3 + 4"'})
    assert results(dump(tenure)) == [7]


def test_a_toolchain_brings_its_own_library(tenure, tmp_path):
    write(tmp_path, {"a.c": "#include <board.h>\n" + VALUE,
                     "kit/arm-none-eabi/include/board.h": "#define VALUE 7\n",
                     "compile_commands.json": database(tmp_path, "kit/bin/arm-none-eabi-gcc a.c")})
    assert results(dump(tenure)) == [7]


def test_nothing_is_written_or_run(tenure, tmp_path):
    write(tmp_path, {"a.c": VALUE, "cc": "#!/bin/sh\ntouch ran\n"})
    write(tmp_path, {"compile_commands.json": database(
        tmp_path, "./cc -DVALUE=7 -MD -MF a.d -MJ a.json -save-temps -ftime-trace -o a.o -fmodules "
        "-fmodules-cache-path=m --serialize-diagnostics a.dia -fplugin=./cc -Wp,-MMD,b.d "
        "-Xclang -dependency-file -Xclang c.d -Xclang -load -Xclang ./cc -wrapper ./cc a.c")})
    (tmp_path / "cc").chmod(0o755)
    before = sorted(tmp_path.iterdir())
    assert results(dump(tenure)) == [7]
    assert sorted(tmp_path.iterdir()) == before


def test_only_c_is_read_and_each_file_once(tenure, tmp_path):
    write(tmp_path, {"a.c": VALUE, "b.cpp": "class A {};", "c.S": "nop", "d.c": "class D {};",
                     "e.inc": VALUE})
    (tmp_path / "link.c").symlink_to("a.c")
    write(tmp_path, {"build/compile_commands.json": database(
        tmp_path, "cc -DVALUE=1 a.c", "cc -DVALUE=1 -fPIC ./build/../a.c", "cc -DVALUE=1 link.c",
        "c++ b.cpp", "cc c.S", "cc -x c++ d.c", "cc -DVALUE=4 -x c e.inc")})
    assert results(dump(tenure)) == [1, 4]


def test_the_users_flags_come_last_and_start_from_the_users_folder(tenure, tmp_path):
    write(tmp_path, {"p/a.c": "#include <mine.h>\n" + VALUE, "inc/mine.h": "#define MINE 2\n",
                     "p/db.json": database(tmp_path / "p", "cc -DVALUE=1 a.c")})
    assert results(dump(tenure, "-p", "p/db.json", "--", "-Iinc", "-DVALUE=MINE")) == [2]


def test_paths_filter_a_database(tenure, tmp_path):
    write(tmp_path, {"a.c": VALUE, "sub/b.c": VALUE, "compile_commands.json":
                     database(tmp_path, "cc -DVALUE=1 a.c", "cc -DVALUE=2 sub/b.c")})
    assert results(dump(tenure, "-p", ".", "sub")) == [2]


def test_a_folder_finds_its_own_headers(tenure, tmp_path):
    write(tmp_path, {"p/src/a.c": '#include <lib/api.h>\n#include "util.h"\n' + VALUE,
                     "p/include/lib/api.h": "#define VALUE HALF * 2\n",
                     "p/util/util.h": "#include <unistd.h>\n#define HALF 4\nvoid g(void) {}\n",
                     "p/win32/unistd.h": "#error\n",
                     "p/.git/x.c": "?", "p/build/CMakeFiles/probe.c": "?"})
    (tmp_path / "p" / "src" / "loop").symlink_to("..")
    ir = dump(tenure, "p")
    assert results(ir) == [8] and functions(ir) == ["g", "f"]


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
}


@pytest.mark.parametrize("form", ["crlf", "bom", "utf-16"])
def test_databases_as_people_save_them(tenure, tmp_path, form):
    entries = [{"directory": ".", "file": "my café/a.c", "arguments": ["cc", "-DVALUE=3 + 4"]}]
    write(tmp_path, {"my café/a.c": VALUE, "compile_commands.json":
                     SAVED[form](json.dumps(entries, indent=1, ensure_ascii=False))})
    assert results(dump(tenure)) == [7]


@pytest.mark.parametrize("form", ["crlf", "bom", "latin-1"])
def test_sources_as_people_save_them(tenure, tmp_path, form):
    text = "void g(int); void e(void) { g(1); }\n"
    text += "/* é */\n#define G \\\n g(2)\nvoid f(void) { G; }\n"
    write(tmp_path, {"a.c": text})
    clean = dump(tenure, "a.c")
    write(tmp_path, {"a.c": SAVED[form](text)})
    assert dump(tenure, "a.c") == clean
    assert functions(clean) == ["e", "f"]


@pytest.mark.parametrize("command, other, value", [
    ("cc -DVALUE=7 a.c", "cc -DVALUE=1 ../lib/a.c", 7),
    ("mystery -DVALUE=7 a.c", "mystery -c b.c", 7),
    ("cc -DVALUE=7 a.h.c", "cc -DVALUE=1 b.c", 7),  # a.c is not there, and has a neighbour's flags
    ("cc -DVALUE=sizeof(__FILE__) a.c", "cc ../../far.c", len("top/src/a.c") + 1),
    ("cc -DVALUE=sizeof(__FILE__) a.c", "cp ../../far.c", len("src/a.c") + 1),
    ("cc -DVALUE=7 -DTEXT='\"}\\\"file\\\": {\"' a.c", "cc -DVALUE=1 b.c", 7),
])
def test_a_large_database_gives_one_file_what_a_small_one_does(tenure, tmp_path, command, other,
                                                               value):
    folder = tmp_path / "top/src"
    for count in (1, 4000):
        padding = [f"{command.split()[0]} -c z{i}.c" for i in range(count)]
        write(folder, {"a.c": "int f(void) { return VALUE; }",
                       "../compile_commands.json": database(folder, *padding, other, command)})
        assert results(dump(tenure, "--no-cache", "top/src/a.c")) == [value]

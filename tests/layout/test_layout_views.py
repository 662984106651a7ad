"""The text, SVG and HTML views, false sharing, and --diff."""
import json
import re
from xml.etree import ElementTree

import pytest
from layout_support import compile_text, facts, refused, types_of

SOURCE = """
struct tight { long a; };
struct loose { char a; double b; unsigned c:3; char big[300]; char e; long f; char g; };
struct padded { long a; char b; };
"""
RUST = "enum Shape { Dot, Circle(f32) } type Pair = (Option<&'static u8>, u8);"


@pytest.fixture
def binary(tmp_path):
    return compile_text(tmp_path, "types.c", SOURCE, f"-fdebug-prefix-map={tmp_path}=.")


def test_table_and_byte_map(tenure, binary):
    assert tenure("layout", binary, "--type", "loose").stdout == """\
struct loose: 336 bytes, aligned to 8; 16 of padding; 16 to gain
  --> ./types.c:3
   offset   size
        0      1  a a          char
        1      7  . (hole)
        8      8  b b          double
     16:0     3b  c c          unsigned int
     16:3     5b  . (hole)
       17    300  d big        char[300]
   ------------- cache line 4
      317      1  e e          char
      318      2  . (hole)
   ------------- cache line 5
      320      8  f f          long int
      328      1  g g          char
      329      7  . (padding)

        0  a....... bbbbbbbb cddddddd dddddddd dddddddd dddddddd dddddddd dddddddd
           (the same for 192 bytes)
      256  dddddddd dddddddd dddddddd dddddddd dddddddd dddddddd dddddddd ddddde..
      320  ffffffff g.......
  = for 320 bytes, move `g`, `b` before `f`

1 type; reordering 1 would gain 16 bytes.
"""


def test_the_most_wasteful_come_first(tenure, binary):
    def shown(*options):
        return re.findall(r"^struct (\w+)", tenure("layout", binary, *options).stdout, re.MULTILINE)

    assert shown("--top", "2") == ["loose", "padded"]
    assert shown("--top", "2", "--all") == ["loose", "padded", "tight"]
    assert shown("--type", "t*t", "--type", "struct padded") == ["padded", "tight"]
    assert len(types_of(tenure, binary, "--top", "1")) == 3


def test_c_struct_under_rusts_rules(tenure, tmp_path):
    binary = compile_text(tmp_path, "t.c",
                          "struct t { char a; short b; char c; }; struct u { int b:1; };")
    assert facts(types_of(tenure, binary, "--repr", "Rust", "-t", "t")["t"]) == (4, 2,
                                                                                 "a@2 b@0 c@3")
    refused(tenure("layout", binary, "--repr", "Rust", "-t", "u"), "bit-fields")


def test_false_sharing(tenure, tmp_path):
    binary = compile_text(tmp_path, "shared.c", """#include <pthread.h>
        #include <stdatomic.h>
        struct near { atomic_long head; char gap[48]; pthread_mutex_t lock; };
        struct far { atomic_long head; char gap[56]; atomic_long tail; };
        struct parted { atomic_long head; _Alignas(64) pthread_mutex_t lock; };""")
    types = types_of(tenure, binary)
    assert [name for name in types if "false_sharing" in types[name]] == ["near"]
    assert "declare the second _Alignas(64)" in tenure("layout", binary, "-t", "near").stdout
    assert "false_sharing" in types_of(tenure, binary, "--cache-line", "128")["parted"]


def test_svg(tenure, tmp_path, binary):
    (tmp_path / "types.rs").write_text(RUST)
    picture = ElementTree.fromstring(tenure("layout", binary, "types.rs", "--format", "svg").stdout)
    boxes = {box[0].text: box for box in picture.iterfind("{*}rect[@x]")}
    hole, double = boxes["(hole): offset 1, size 7"], boxes["b: offset 8, size 8"]
    assert hole.get("class") == "hole"
    assert int(hole.get("x")) + int(hole.get("width")) == int(double.get("x"))
    assert "Circle, when the tag is 1" in picture.itertext()


def test_names_stay_text(tenure, tmp_path):
    name = 'a"b\\c\x1b[31m'
    (tmp_path / "odd.json").write_text(json.dumps(
        {"types": [{"name": name, "size": 0, "align": 1, "fields": []}]}))
    assert list(types_of(tenure, "odd.json")) == ['a"b\\c\u241b[31m']
    assert "\x1b" not in tenure("layout", "odd.json").stdout


def test_saved_json_reads_back_the_same(tenure, tmp_path, binary):
    (tmp_path / "types.rs").write_text(RUST + " type Text = Option<String>;")
    saved = tenure("layout", binary, "types.rs", "--format=json").stdout
    (tmp_path / "saved.json").write_text("\ufeff" + saved)
    assert tenure("layout", "saved.json", "--format=json").stdout == saved


def test_diff(tenure, tmp_path, binary):
    (tmp_path / "old.json").write_text(tenure("layout", binary, "--format=json").stdout)
    same = compile_text(tmp_path, "same.c", "\n\nstruct new { int n; };" + SOURCE)
    result = tenure("layout", "--diff", "old.json", same)
    assert result.returncode == 0
    assert result.stdout == "added: new\n0 of the 3 types in both changed.\n"

    changed = compile_text(tmp_path, "changed.c", SOURCE.replace("long a; char b;",
                                                                 "int b; long a; int c;"))
    result = tenure("layout", "--diff", "old.json", changed)
    assert (result.returncode, result.stdout) == (1, """\
changed: padded
    size 16 -> 24
    b: offset 8 -> 0
    b: size 1 -> 4
    a: offset 0 -> 8
    c: added at offset 16, size 4
1 of the 3 types in both changed.
""")
    assert tenure("layout", "--diff", binary, changed, "--type", "tight").returncode == 0


@pytest.mark.parametrize("old, new, told", [
    ("float b;", "unsigned b;", "b: type float -> unsigned int"),
    ("int b;", "unsigned b;", "b: type int -> unsigned int"),
    ("long b;", "char *b;", "-> char *"),
    ("int *b;", "float *b;", "b: type int * -> float *"),
    ("struct x b;", "struct y b;", "b: type struct x -> struct y"),
    ("char b[4];", "short b[2];", "b: type char[4] -> short"),
    ("int (*b)(int);", "int (*b)(long);", "b: type"),
    ("struct { float c; } b;", "struct { int c; } b;", "b.c: type float -> int"),
    ("real b;", "real b;", "b: type f32 -> i32"),
    ("unsigned b;", "const word b;", None), ("long b;", "long long b;", None)])
@pytest.mark.parametrize("form", ["source", "binary"])
def test_diff_sees_a_fields_type(tenure, tmp_path, old, new, told, form):
    def text(real, field):
        return (f"typedef {real} real; typedef unsigned word; struct x {{ int n; }};"
                f"struct y {{ int n; }}; struct s {{ int a; {field} }};")

    inputs = [compile_text(tmp_path, "old.c", text("float", old)),
              compile_text(tmp_path, "new.c", text("int", new))]
    result = tenure("layout", "--diff", *(inputs if form == "binary" else ["old.c", "new.c"]))
    assert result.returncode == bool(told) and (told or "") in result.stdout, result.stdout


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_every_reader_gives_a_type_the_same_way(tenure, tmp_path, compiler):
    binary = compile_text(tmp_path, "all.c", """
        typedef struct { int n; } plain; typedef plain again; enum e { E }; struct later;
        struct s { long a; unsigned short b[2][3]; _Bool c; enum e d; again e, *f; char g:3;
                   const void *const *h; struct later *i; long double j; _Complex float k;
                   int (*l)(struct s *, const char[], ...); void (*m)(); _Atomic int n;
                   float __attribute__((vector_size(16))) o; union { int x; } p; char q[]; };
        """, compiler=compiler)
    assert tenure("layout", "--diff", "all.c", binary, "-t", "s").returncode == 0


def test_diff_against_json_that_has_only_the_names_of_types(tenure, tmp_path):
    old = compile_text(tmp_path, "old.c", "struct s { long a; float b; };")
    saved = re.sub(r',"underlying":"[^"]*"', "", tenure("layout", old, "--format=json").stdout)
    (tmp_path / "old.json").write_text(saved)
    (tmp_path / "new.c").write_text("typedef int count; struct s { long a; count b; };")
    assert tenure("layout", "--diff", "old.json", "old.c").returncode == 0
    assert "b: type float -> count\n1 of" in tenure("layout", "--diff", "old.json", "new.c").stdout


def test_diff_sees_tags_and_unnamed_members(tenure, tmp_path):
    (tmp_path / "old.rs").write_text("enum E { A, B }")
    (tmp_path / "new.rs").write_text("enum E { B, A }")
    result = tenure("layout", "--diff", "old.rs", "new.rs", "--format=json")
    assert json.loads(result.stdout)["changed"] == [
        {"name": "E", "changes": ["variant B: tag 1 -> 0", "variant A: tag 0 -> 1"]}]
    old = compile_text(tmp_path, "old.c", "struct s { struct { int x, y; }; };")
    new = compile_text(tmp_path, "new.c", "struct s { struct { int y, x; }; };")
    assert tenure("layout", "--diff", old, new).returncode == 1


@pytest.mark.parametrize("text, words", [
    ('{"types": [', "saved.json:1"), ("{}", "no `types`"), ('{"types": []}', "no type"),
    ('{"version": 99, "types": []}', "version 99"), ('{"types": [{"name": "t"}]}', "size"),
    ('{"types": [{"name": "t", "size": 4, "align": 3, "fields": []}]}', "alignment")])
def test_bad_saved_json(tenure, tmp_path, binary, text, words):
    (tmp_path / "saved.json").write_text(text)
    refused(tenure("layout", "--diff", "saved.json", binary), words)


@pytest.mark.parametrize("options, words", [
    (["--format=pdf"], "pdf"), (["--diff"], "two inputs"), (["--cache-line=48"], "power of two"),
    (["--target=arm"], "for source"), (["--memory", "--format=svg"], "text or json")])
def test_bad_options(tenure, binary, options, words):
    refused(tenure("layout", binary, *options), words)
